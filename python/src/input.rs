//! Someone's rows: files, a list, or an Arrow table.

use std::path::PathBuf;

use arrow_array::RecordBatch;
use itertools::Itertools;
use make24::{JsonRows, Observer};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyList, PyString, PyTuple};
use rayon::prelude::*;

use crate::batches::import;
use crate::error::{bad, in_arrow, shown};
use crate::json;
use crate::lines::json_lines;
use crate::run::Failure;

/// Rows are converted so many at a time, between which the work can be stopped.
const STEP_ROWS: usize = 4096;

pub(crate) enum Input {
    /// At least one.
    Files(Vec<PathBuf>),
    Listed(JsonRows),
    /// At least one batch, and what messages call them.
    Arrow(Vec<RecordBatch>, &'static str),
}

impl Input {
    pub(crate) fn of(name: &'static str, value: &Bound<'_, PyAny>) -> PyResult<Self> {
        let empty = || bad!("{name}: there are no rows; give at least one");
        if let Some(files) = files(value) {
            return Ok(Self::Files(files));
        }
        if value.hasattr("__arrow_c_stream__")? {
            let batches = import(value)?;
            let fields = batches.first().ok_or_else(empty)?.schema_ref().fields();
            return match fields.iter().map(|field| field.name()).duplicates().next() {
                Some(twice) => Err(bad!("{name}: two columns are named '{twice}'; rename one")),
                None => Ok(Self::Arrow(batches, name)),
            };
        }
        let rows = value.try_iter().ok().filter(|_| !value.is_instance_of::<PyBytes>());
        let rows = rows.ok_or_else(|| {
            bad!(
                "{name}: cannot read {}; give a path, a list of rows, a dict of columns or a table",
                shown(value)
            )
        })?;
        let mut lines: Vec<u8> = Vec::new();
        for (at, row) in rows.enumerate() {
            json::write(&row?, &mut lines)?;
            lines.push(b'\n');
            if at % STEP_ROWS == STEP_ROWS - 1 {
                // Other threads get their turn.
                value.py().detach(|| ());
                value.py().check_signals()?;
            }
        }
        if lines.is_empty() {
            return Err(empty());
        }
        Ok(Self::Listed(JsonRows::new(name, &String::from_utf8(lines)?)))
    }

    /// Its files, or else its rows. This runs on the job's threads.
    pub(crate) fn readable(
        &self,
        observer: &dyn Observer,
    ) -> Result<(Vec<PathBuf>, Option<JsonRows>), Failure> {
        let (batches, name) = match self {
            Self::Files(files) => return Ok((files.clone(), None)),
            Self::Listed(rows) => return Ok((Vec::new(), Some(rows.clone()))),
            Self::Arrow(batches, name) => (batches, name),
        };
        let steps = batches.iter().flat_map(|batch| {
            let rows = batch.num_rows();
            (0..rows)
                .step_by(STEP_ROWS)
                .map(move |start| batch.slice(start, STEP_ROWS.min(rows - start)))
        });
        let encode = |batch: RecordBatch| -> Result<Vec<u8>, Failure> {
            if observer.is_cancelled() {
                return Err(make24::Error::Cancelled.into());
            }
            Ok(json_lines(&[batch]).map_err(in_arrow)?)
        };
        let parts: Vec<Vec<u8>> =
            steps.collect_vec().into_par_iter().map(encode).collect::<Result<_, _>>()?;
        let lines = itertools::concat(parts);
        Ok((Vec::new(), Some(JsonRows::new(name, str::from_utf8(&lines).map_err(in_arrow)?))))
    }
}

/// A path, or a list of them. In a list, text is a hand unless the first has an extension or names a folder.
fn files(value: &Bound<'_, PyAny>) -> Option<Vec<PathBuf>> {
    if !value.is_instance_of::<PyList>() && !value.is_instance_of::<PyTuple>() {
        return Some(vec![value.extract().ok()?]);
    }
    let first = value.get_item(0).ok()?;
    let path: PathBuf = first.extract().ok()?;
    let has_extension = path
        .extension()
        .is_some_and(|it| it.as_encoded_bytes().first().is_some_and(u8::is_ascii_alphabetic));
    (!first.is_instance_of::<PyString>() || has_extension || path.is_dir())
        .then(|| value.extract().ok())?
}
