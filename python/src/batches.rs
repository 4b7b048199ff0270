//! The rows of a `make24.Table`, and Arrow's C stream in both directions.

use std::ffi::CStr;

use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{RecordBatch, RecordBatchIterator, StructArray};
use itertools::Itertools;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyCapsule};

use crate::error::{bad, in_arrow};
use crate::frames::joined;
use crate::lines::json_lines;
use crate::run::guarded;
use crate::stored::Stored;

const STREAM: &CStr = c"arrow_array_stream";

/// Arrow batches of one schema. There is at least one.
#[pyclass(frozen, module = "make24._native")]
#[derive(Clone)]
pub(crate) struct Batches(pub(crate) Vec<RecordBatch>);

#[pymethods]
impl Batches {
    /// From a pickle.
    #[new]
    fn new(stored: Vec<Stored>) -> PyResult<Self> {
        let batch = |rows: &Stored| rows.array().map(|rows| StructArray::from(rows).into());
        guarded(|| stored.iter().map(batch).try_collect().map(Self).map_err(in_arrow))
    }

    fn __getnewargs__(&self, py: Python<'_>) -> PyResult<(Vec<Stored>,)> {
        // A copy of a slice has none of the other rows' values.
        let store = |batch| joined(std::slice::from_ref(batch)).map(|rows| Stored::of(&rows));
        guarded(|| {
            py.detach(|| self.0.iter().map(store).try_collect()).map(|all| (all,)).map_err(in_arrow)
        })
    }

    fn __len__(&self) -> usize {
        self.0.iter().map(RecordBatch::num_rows).sum()
    }

    fn columns(&self) -> Vec<String> {
        self.0[0].schema_ref().fields().iter().map(|field| field.name().clone()).collect()
    }

    /// The rows from `start` up to `stop`.
    fn slice(&self, start: usize, stop: usize) -> Self {
        let mut end: usize = 0;
        let parts = self.0.iter().filter_map(|batch| {
            let first = end;
            end += batch.num_rows();
            let (from, to) = (start.max(first), stop.min(end));
            (from < to).then(|| batch.slice(from - first, to - from))
        });
        let parts = parts.collect_vec();
        Self(if parts.is_empty() { vec![self.0[0].slice(0, 0)] } else { parts })
    }

    fn column(&self, place: usize) -> PyResult<Self> {
        self.0.iter().map(|batch| batch.project(&[place])).try_collect().map(Self).map_err(in_arrow)
    }

    /// The rows as JSON Lines.
    fn json<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        guarded(|| Ok(PyBytes::new(py, &json_lines(&self.0).map_err(in_arrow)?)))
    }

    fn stream<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyCapsule>> {
        let reader =
            RecordBatchIterator::new(self.0.clone().into_iter().map(Ok), self.0[0].schema());
        PyCapsule::new_with_value(py, FFI_ArrowArrayStream::new(Box::new(reader)), STREAM)
    }
}

/// The batches that have rows, from anything with `__arrow_c_stream__`.
pub(crate) fn import(table: &Bound<'_, PyAny>) -> PyResult<Vec<RecordBatch>> {
    let (py, capsule) =
        (table.py(), table.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?);
    let stream = capsule.pointer_checked(Some(STREAM))?.cast::<FFI_ArrowArrayStream>();
    // SAFETY: by Arrow's protocol, a capsule of this name points to a stream. `capsule` keeps that alive, and
    // `from_raw` leaves a released one in its place, so that the capsule does not free it again.
    #[allow(unsafe_code, reason = "the C stream has no safe way in")]
    let reader = unsafe { RecordBatchStreamReader::from_raw(stream.as_ptr()) };
    let mut reader = reader
        .map_err(|cause| bad!("this is no table of rows ({cause}); give a table, or a list"))?;
    let mut batches: Vec<RecordBatch> = Vec::new();
    // A query may work out its rows as they are asked for, on threads that need the GIL.
    while let Some(batch) = py.detach(|| reader.next()) {
        py.check_signals()?;
        batches.extend(Some(batch.map_err(in_arrow)?).filter(|batch| batch.num_rows() > 0));
    }
    Ok(batches)
}
