//! What a job on many rows gives to Python.

use std::fmt::Display;
use std::path::PathBuf;

use make24::{Frame, Frames, Metric};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::error::in_arrow;
use crate::frames::batches;

/// Figures by name, which become a `dict`.
pub(crate) struct Summary(pub(crate) Vec<(String, Metric)>);

impl<'py> IntoPyObject<'py> for Summary {
    type Target = PyDict;
    type Output = Bound<'py, PyDict>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        let figures = PyDict::new(py);
        for (name, metric) in self.0 {
            let value = match metric {
                Metric::Count(count) => count.into_py_any(py)?,
                Metric::Number(value) => value.into_py_any(py)?,
                _ => py.None(),
            };
            figures.set_item(name, value)?;
        }
        Ok(figures)
    }
}

/// It becomes a `dict`. The rows were either kept or written.
#[derive(IntoPyObject)]
pub(crate) struct Outcome {
    pub(crate) rows: Option<Batches>,
    pub(crate) tables: Vec<(String, Batches)>,
    /// Where they went, and what the program prints.
    pub(crate) written: Option<(PathBuf, String)>,
    pub(crate) summary: Summary,
    pub(crate) groups: Vec<(String, Summary)>,
}

impl Outcome {
    /// The rows are at the `path` if there is one. If not, they are those of the first of the `frames`.
    pub(crate) fn new(
        (path, frames): (Option<PathBuf>, Frames),
        text: &dyn Display,
        summary: Vec<(String, Metric)>,
    ) -> PyResult<Self> {
        let table =
            |frame: Frame| Ok((frame.name.clone(), Batches(batches(frame).map_err(in_arrow)?)));
        let tables: Vec<(String, Batches)> =
            frames.tables.into_iter().map(table).collect::<PyResult<_>>()?;
        let (rows, written) = (
            tables.first().map(|(_, rows)| rows.clone()),
            path.map(|path| (path, text.to_string())),
        );
        Ok(Self { rows, tables, written, summary: Summary(summary), groups: Vec::new() })
    }

    /// Its rows are those of this table, if it was kept.
    pub(crate) fn led_by(self, main: &str) -> Self {
        let rows = self.tables.iter().find(|(name, _)| name == main).map(|(_, rows)| rows.clone());
        Self { rows, ..self }
    }
}
