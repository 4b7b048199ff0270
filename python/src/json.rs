//! Python's values as JSON, which is how the library reads rows and messages.

use std::io::Write;

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyMapping, PySequence, PyString, PyTuple,
};

use crate::error::bad;

const MOST_DEPTH: usize = 64;

/// NaN is null, as pandas means it. A value with no counterpart, such as a fraction or a date, is its text.
pub(crate) fn write(value: &Bound<'_, PyAny>, out: &mut Vec<u8>) -> PyResult<()> {
    write_within(MOST_DEPTH, value, out)
}

fn write_within(depth: usize, value: &Bound<'_, PyAny>, out: &mut Vec<u8>) -> PyResult<()> {
    let depth = depth.checked_sub(1).ok_or_else(|| {
        bad!("a value is nested more than {MOST_DEPTH} deep, or holds itself; flatten it")
    })?;
    if let Ok(text) = value.cast::<PyString>() {
        write_text(&text.to_string_lossy(), out);
    } else if let Ok(truth) = value.cast::<PyBool>() {
        write!(out, "{}", truth.is_true())?;
    } else if value.is_instance_of::<PyInt>() {
        match value.extract::<i64>() {
            Ok(whole) => write!(out, "{whole}")?,
            Err(_) => write!(out, "{}", value.str()?)?,
        }
    } else if let Ok(number) = value.cast::<PyFloat>() {
        serde_json::to_writer(out, &number.value()).expect("writing to memory cannot fail");
    } else if value.is_none() {
        out.extend(b"null");
    } else if value.is_instance_of::<PyList>() || value.is_exact_instance_of::<PyTuple>() {
        write_list(depth, value, out)?;
    } else if let Ok(members) = value.cast::<PyDict>() {
        // A copy, since turning a member into text may run any code.
        write_object(depth, &members.copy()?, out)?;
    } else if let Ok(bytes) = value.cast::<PyBytes>() {
        write_text(&String::from_utf8_lossy(bytes.as_bytes()), out);
    } else if let Some(plain) = plain_form(value)? {
        write_within(depth, &plain, out)?;
    } else if value.cast::<PySequence>().is_ok() {
        write_list(depth, value, out)?;
    } else {
        write_text(&value.str()?.to_string_lossy(), out);
    }
    Ok(())
}

/// What another kind of value holds: a named tuple, a dataclass, a mapping, a labelled row of pandas or of a
/// database, a numpy value, or a pydantic model such as an API's response.
fn plain_form<'py>(value: &Bound<'py, PyAny>) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = value.py();
    if value.hasattr(intern!(py, "__dataclass_fields__"))? {
        return py.import("dataclasses")?.call_method1("asdict", (value,)).map(Some);
    }
    if let Some(keys) = value.getattr_opt(intern!(py, "keys"))? {
        let first = keys.call0()?.try_iter()?.next().transpose()?;
        if value.cast::<PyMapping>().is_ok()
            || first.is_some_and(|key| key.is_instance_of::<PyString>())
        {
            return py.get_type::<PyDict>().call1((value,)).map(Some);
        }
    }
    for name in [intern!(py, "tolist"), intern!(py, "_asdict"), intern!(py, "model_dump")] {
        if let Some(method) = value.getattr_opt(name)? {
            return method.call0().map(Some);
        }
    }
    Ok(None)
}

pub(crate) fn write_text(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

fn write_list(depth: usize, items: &Bound<'_, PyAny>, out: &mut Vec<u8>) -> PyResult<()> {
    out.push(b'[');
    for (at, item) in items.try_iter()?.enumerate() {
        out.extend((at > 0).then_some(b','));
        write_within(depth, &item?, out)?;
    }
    out.push(b']');
    Ok(())
}

fn write_object(depth: usize, members: &Bound<'_, PyDict>, out: &mut Vec<u8>) -> PyResult<()> {
    out.push(b'{');
    for (at, (name, member)) in members.iter().enumerate() {
        out.extend((at > 0).then_some(b','));
        write_text(&name.str()?.to_string_lossy(), out);
        out.push(b':');
        write_within(depth, &member, out)?;
    }
    out.push(b'}');
    Ok(())
}
