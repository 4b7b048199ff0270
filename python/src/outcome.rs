//! What a job on many rows gives to Python.

use std::fmt::Display;
use std::path::PathBuf;

use make24::{Frame, Metric};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::error::in_arrow;
use crate::frames::batches;

/// Figures by name, which become a `dict`.
#[derive(Default)]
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
#[derive(Default, IntoPyObject)]
pub(crate) struct Outcome {
    pub(crate) rows: Option<Batches>,
    pub(crate) tables: Vec<(String, Batches)>,
    /// Where they went, and what the program prints.
    pub(crate) written: Option<(PathBuf, String)>,
    pub(crate) summary: Summary,
    pub(crate) groups: Vec<(String, Summary)>,
}

impl Outcome {
    pub(crate) fn written(
        path: PathBuf,
        text: &dyn Display,
        summary: Vec<(String, Metric)>,
    ) -> Self {
        Self {
            written: Some((path, text.to_string())),
            summary: Summary(summary),
            ..Self::default()
        }
    }

    /// Its rows are those of the `main` table, if there is one.
    pub(crate) fn kept(
        frames: Vec<Frame>,
        main: &str,
        summary: Vec<(String, Metric)>,
    ) -> PyResult<Self> {
        let table =
            |frame: Frame| Ok((frame.name.clone(), Batches(batches(frame).map_err(in_arrow)?)));
        let tables: Vec<(String, Batches)> =
            frames.into_iter().map(table).collect::<PyResult<_>>()?;
        let rows = tables.iter().find(|(name, _)| name == main).map(|(_, rows)| rows.clone());
        Ok(Self { rows, tables, summary: Summary(summary), ..Self::default() })
    }
}
