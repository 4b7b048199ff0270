//! Arrow's rows as JSON Lines. Arrow's own writer would bring its casts and kernels into the build.

use std::fmt::LowerExp;
use std::io::Write;
use std::ops::Range;

use arrow_array::cast::AsArray;
use arrow_array::timezone::Tz;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, RecordBatch, downcast_integer_array, downcast_run_array,
    downcast_temporal_array,
};
use arrow_schema::{ArrowError, DataType, Fields, IntervalUnit, TimeUnit};
use chrono::SecondsFormat;
use serde::Serialize;

use crate::json::write_text;

type Written = Result<(), ArrowError>;

pub(crate) fn json_lines(batches: &[RecordBatch]) -> Result<Vec<u8>, ArrowError> {
    let mut out: Vec<u8> = Vec::new();
    for batch in batches {
        for row in 0..batch.num_rows() {
            write_record((batch.schema_ref().fields(), batch.columns()), row, &mut out)?;
            out.push(b'\n');
        }
    }
    Ok(out)
}

/// Writes some items between two brackets.
fn write_each(
    items: Range<usize>,
    [open, close]: [u8; 2],
    out: &mut Vec<u8>,
    mut write: impl FnMut(usize, &mut Vec<u8>) -> Written,
) -> Written {
    out.push(open);
    for at in items.clone() {
        out.extend((at > items.start).then_some(b','));
        write(at, out)?;
    }
    out.push(close);
    Ok(())
}

fn write_record(
    (fields, columns): (&Fields, &[ArrayRef]),
    row: usize,
    out: &mut Vec<u8>,
) -> Written {
    write_each(0..fields.len(), *b"{}", out, |at, out| {
        write_text(fields[at].name(), out);
        out.push(b':');
        write(&columns[at], row, out)
    })
}

fn write_list(items: &dyn Array, range: Range<usize>, out: &mut Vec<u8>) -> Written {
    write_each(range, *b"[]", out, |at, out| write(items, at, out))
}

fn write(array: &dyn Array, row: usize, out: &mut Vec<u8>) -> Written {
    let whole = |list: ArrayRef, out: &mut Vec<u8>| write_list(&list, 0..list.len(), out);
    // Bytes may be a reply.
    let bytes = |bytes: &[u8], out: &mut Vec<u8>| write_text(&String::from_utf8_lossy(bytes), out);
    match array.data_type() {
        kind if array.is_null(row) || kind.is_null() => out.extend(b"null"),
        DataType::Boolean => write!(out, "{}", array.as_boolean().value(row))?,
        kind if kind.is_integer() => {
            out.extend(itoa::Buffer::new().format(integer(array, row)).bytes())
        }
        kind if kind.is_numeric() => out.extend(fraction(array, row).bytes()),
        DataType::Utf8 => write_text(array.as_string::<i32>().value(row), out),
        DataType::LargeUtf8 => write_text(array.as_string::<i64>().value(row), out),
        DataType::Utf8View => write_text(array.as_string_view().value(row), out),
        DataType::Binary => bytes(array.as_binary::<i32>().value(row), out),
        DataType::LargeBinary => bytes(array.as_binary::<i64>().value(row), out),
        DataType::BinaryView => bytes(array.as_binary_view().value(row), out),
        DataType::FixedSizeBinary(_) => bytes(array.as_fixed_size_binary().value(row), out),
        DataType::List(_) => {
            let (list, ends) = (array.as_list::<i32>(), array.as_list::<i32>().value_offsets());
            write_list(list.values(), ends[row] as usize..ends[row + 1] as usize, out)?;
        }
        DataType::LargeList(_) => whole(array.as_list::<i64>().value(row), out)?,
        DataType::ListView(_) => whole(array.as_list_view::<i32>().value(row), out)?,
        DataType::LargeListView(_) => whole(array.as_list_view::<i64>().value(row), out)?,
        DataType::FixedSizeList(..) => whole(array.as_fixed_size_list().value(row), out)?,
        DataType::Struct(fields) => write_record((fields, array.as_struct().columns()), row, out)?,
        DataType::Map(..) if array.as_map().key_type().is_string() => {
            let entries = array.as_map().value(row);
            write_each(0..entries.len(), *b"{}", out, |at, out| {
                write(entries.column(0), at, out)?;
                out.push(b':');
                write(entries.column(1), at, out)
            })?;
        }
        DataType::Dictionary(..) => {
            let dictionary = array.as_any_dictionary();
            write(dictionary.values(), integer(dictionary.keys(), row) as usize, out)?;
        }
        DataType::RunEndEncoded(..) => downcast_run_array!(
            array => write(array.values(), array.get_physical_index(row), out)?,
            _ => unreachable!("its ends are integers")
        ),
        kind => match time(array, row) {
            Some(text) => write_text(&text, out),
            None => {
                return Err(ArrowError::JsonError(format!(
                    "a value of the type {kind} cannot be read"
                )));
            }
        },
    }
    Ok(())
}

fn integer(array: &dyn Array, row: usize) -> i128 {
    downcast_integer_array!(array => array.value(row).into(), _ => unreachable!("it is an integer"))
}

/// NaN is null, as pandas means it. Very large and very small numbers are spelled as Arrow's writer has them.
fn float<F: Copy + Into<f64> + LowerExp + Serialize>(number: F) -> String {
    let size = number.into().abs();
    if size == 0.0 || !size.is_finite() || (f64::from(1e-5_f32)..1e10).contains(&size) {
        return serde_json::to_string(&number).expect("it is a number");
    }
    let text = format!("{number:e}");
    if text.contains('.') { text } else { text.replace('e', ".0e") }
}

/// A float or a decimal.
fn fraction(array: &dyn Array, row: usize) -> String {
    match array.data_type() {
        DataType::Float16 => float(array.as_primitive::<Float16Type>().value(row).to_f32()),
        DataType::Float32 => float(array.as_primitive::<Float32Type>().value(row)),
        DataType::Float64 => float(array.as_primitive::<Float64Type>().value(row)),
        DataType::Decimal32(..) => array.as_primitive::<Decimal32Type>().value_as_string(row),
        DataType::Decimal64(..) => array.as_primitive::<Decimal64Type>().value_as_string(row),
        DataType::Decimal128(..) => array.as_primitive::<Decimal128Type>().value_as_string(row),
        _ => array.as_primitive::<Decimal256Type>().value_as_string(row),
    }
}

/// A date, a time or a length of time, as in ISO 8601. Nothing if it is none, or is out of range.
fn time(array: &dyn Array, row: usize) -> Option<String> {
    if let DataType::Duration(unit) = array.data_type() {
        let length = match unit {
            TimeUnit::Second => array.as_primitive::<DurationSecondType>().value_as_duration(row),
            TimeUnit::Millisecond => {
                array.as_primitive::<DurationMillisecondType>().value_as_duration(row)
            }
            TimeUnit::Microsecond => {
                array.as_primitive::<DurationMicrosecondType>().value_as_duration(row)
            }
            TimeUnit::Nanosecond => {
                array.as_primitive::<DurationNanosecondType>().value_as_duration(row)
            }
        };
        return Some(length?.to_string());
    }
    if let DataType::Interval(IntervalUnit::MonthDayNano) = array.data_type() {
        let it = array.as_primitive::<IntervalMonthDayNanoType>().value(row);
        return Some(format!("P{}M{}DT{}S", it.months, it.days, it.nanoseconds as f64 / 1e9));
    }
    let (moment, time) = downcast_temporal_array!(
        array => (array.value_as_datetime(row), array.value_as_time(row)),
        _ => return None
    );
    Some(match array.data_type() {
        DataType::Timestamp(_, Some(zone)) => {
            let local = moment?.and_utc().with_timezone(&zone.parse::<Tz>().ok()?);
            local.to_rfc3339_opts(SecondsFormat::AutoSi, true)
        }
        DataType::Date32 => moment?.date().to_string(),
        DataType::Time32(_) | DataType::Time64(_) => time?.to_string(),
        _ => format!("{:?}", moment?),
    })
}
