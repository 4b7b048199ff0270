//! The jobs that give someone's rows back with more columns.

use std::fmt::Display;
use std::path::PathBuf;

use make24::{FileOptions, Frames, Job, JsonRows, Metric, Observer, Outlet, Output};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::error::{bad, in_arrow, raised};
use crate::frames::filled;
use crate::input::Input;
use crate::keywords::{Analyze, GradeBatch};
use crate::options::Call;
use crate::outcome::{Outcome, Summary};
use crate::run::{Failure, Work, guarded};

/// The rows that a call reads, and where they go.
struct Passage {
    input: Input,
    /// The value of the keyword that takes rows, and its name.
    second: (Option<Input>, &'static str),
    output: Output,
    frames: Frames,
    /// An Arrow table keeps its own columns, unless its rows are split.
    keeps_columns: bool,
}

impl Passage {
    fn new<J: Job>(
        (value, splits_rows): (&Bound<'_, PyAny>, bool),
        second: &'static str,
        call: &Call<'_, J, Output>,
    ) -> PyResult<Self> {
        call.given.require(Output::FORMAT, Output::OUT).map_err(raised)?;
        let input = Input::of("the input", value)?;
        let is_of_files =
            call.given.has(FileOptions::INPUT_FORMAT) || call.given.has(FileOptions::ROWS);
        if is_of_files && !matches!(input, Input::Files(_)) {
            return Err(bad!(
                "input_format= and rows= are for files, and these rows are in memory; leave them out"
            ));
        }
        Ok(Self {
            keeps_columns: matches!(input, Input::Arrow(..)) && !splits_rows,
            input,
            second: (call.rows.first().map(|(_, it)| Input::of(second, it)).transpose()?, second),
            output: call.more.clone(),
            frames: Frames::default(),
        })
    }

    /// The keyword's one file, or else its rows.
    fn second(
        &self,
        observer: &dyn Observer,
    ) -> Result<(Option<PathBuf>, Option<JsonRows>), Failure> {
        let (input, name) = &self.second;
        let (mut files, rows) =
            input.as_ref().map(|input| input.readable(observer)).transpose()?.unwrap_or_default();
        match files.len() {
            ..=1 => Ok((files.pop(), rows)),
            _ => Err(bad!("{name}: it takes one file; give a folder of them, or a table").into()),
        }
    }

    fn outlet(&mut self) -> Outlet<'_> {
        match self.output.path {
            Some(_) => (&self.output).into(),
            None => Outlet::in_memory(&self.output, &mut self.frames, self.keeps_columns),
        }
    }

    fn outcome(self, text: &dyn Display, summary: Vec<(String, Metric)>) -> PyResult<Outcome> {
        let mut outcome = Outcome::new((self.output.path, self.frames), text, summary)?;
        outcome.tables.clear();
        if let (Input::Arrow(theirs, _), Some(Batches(ours)), true) =
            (&self.input, &mut outcome.rows, self.keeps_columns)
        {
            *ours = filled(ours, theirs).map_err(in_arrow)?;
        }
        Ok(outcome)
    }
}

#[pyfunction]
pub(crate) fn analyze(
    puzzles: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Outcome> {
    guarded(|| {
        let call = Analyze::new("analyze", keywords)?;
        let (solver, mut passage) =
            (call.solver()?, Passage::new((puzzles, false), "against", &call)?);
        let mut job = call.command.job;
        call.runner.run(Work::Parallel, move |observer| {
            (job.inputs, job.rows) = passage.input.readable(observer)?;
            (job.against, job.against_rows) = passage.second(observer)?;
            let audit = job.write(&solver, passage.outlet(), observer)?;
            Ok(passage.outcome(&audit, audit.metrics())?)
        })
    })
}

#[pyfunction]
pub(crate) fn grade_batch(
    replies: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Outcome> {
    guarded(|| {
        let call = GradeBatch::new("grade_batch", keywords)?;
        let (solver, input) = (call.solver()?, (replies, call.command.job.samples));
        let (mut passage, mut job) = (Passage::new(input, "puzzles", &call)?, call.command.job);
        call.runner.run(Work::Parallel, move |observer| {
            (job.inputs, job.rows) = passage.input.readable(observer)?;
            (job.puzzles, job.puzzle_rows) = passage.second(observer)?;
            let scores = job.write(&solver, passage.outlet(), observer)?;
            let outcome = passage.outcome(&scores, scores.metrics())?;
            let groups = scores.groups.into_iter().map(|(name, of)| (name, Summary(of.metrics())));
            Ok(Outcome { groups: groups.collect(), ..outcome })
        })
    })
}
