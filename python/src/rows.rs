//! The jobs that give someone's rows back with more columns.

use std::path::PathBuf;

use make24::{AnalyzeJob, FileOptions, Frame, GradeJob, InMemory, JsonRows, Observer, Output};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::error::{bad, in_arrow};
use crate::frames::{batches, filled};
use crate::input::{Input, Readable};
use crate::options::Options;
use crate::outcome::{Outcome, Summary};
use crate::puzzle::grading;
use crate::rules::{Setup, rules};
use crate::run::{Failure, Runner, Work, guarded};

fn reading(options: &Options<'_>) -> PyResult<FileOptions> {
    options.refuse_both("target_column", "target_last")?;
    let mut reading = FileOptions::default();
    reading.hand_column = options.text("hand_column")?;
    reading.target_column = options.text("target_column")?;
    reading.target_last = options.switch("target_last")?;
    reading.faces_ten = options.switch("faces_ten")?;
    reading.digits = options.switch("digits")?;
    reading.rows = options.text("rows")?;
    reading.input_format = options.parsed("input_format")?;
    reading.keep_formulas = options.switch("keep_formulas")?;
    Ok(reading)
}

fn input(value: &Bound<'_, PyAny>, reading: &FileOptions) -> PyResult<Input> {
    match Input::of("the input", value)? {
        Input::Listed(_) | Input::Arrow(..)
            if reading.input_format.is_some() || reading.rows.is_some() =>
        {
            Err(bad!(
                "input_format= and rows= are for files, and these rows are in memory; leave them out"
            ))
        }
        input => Ok(input),
    }
}

/// A keyword's one file, or else its rows.
fn second_input(
    name: &str,
    input: Option<Input>,
    observer: &dyn Observer,
) -> Result<(Option<PathBuf>, Option<JsonRows>), Failure> {
    Ok(match input.map(|input| input.readable(observer)).transpose()? {
        Some(Readable::Files(files)) if files.len() > 1 => {
            return Err(bad!("{name}: it takes one file; give a folder of them, or a table").into());
        }
        Some(Readable::Files(mut files)) => (files.pop(), None),
        Some(Readable::Rows(rows)) => (None, Some(rows)),
        None => (None, None),
    })
}

fn output(options: &Options<'_>) -> PyResult<Output> {
    options.refuse_without("format", "out")?;
    let mut output = Output::default();
    output.path = options.path("out")?;
    output.format = options.parsed("format")?;
    output.summary = options.path("summary")?;
    Ok(output)
}

/// An Arrow table keeps its own columns, unless its rows are `split`.
fn in_memory(input: &Input, output: &Output, split: bool) -> InMemory {
    let mut keep = InMemory::default();
    keep.summary = output.summary.clone();
    keep.blank_input = matches!(input, Input::Arrow(..)) && !split;
    keep
}

fn kept(frame: Frame, input: &Input, keep: &InMemory, summary: Summary) -> PyResult<Outcome> {
    let rows = batches(frame).and_then(|ours| match input {
        Input::Arrow(theirs, _) if keep.blank_input => filled(&ours, theirs),
        _ => Ok(ours),
    });
    Ok(Outcome { rows: Some(Batches(rows.map_err(in_arrow)?)), summary, ..Outcome::default() })
}

#[pyfunction]
pub(crate) fn analyze(
    puzzles: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Outcome> {
    guarded(|| {
        let options = Options::new(keywords)?;
        let solver = Setup::rated(rules(&options, None)?, &options)?.solver();
        let (mut reading, output) = (reading(&options)?, output(&options)?);
        reading.positions = options.switch("positions")?;
        let (nearest, against) = (options.switch("nearest")?, options.get("against"));
        let runner = Runner::new("analyze", &options)?;
        let (input, against) =
            (input(puzzles, &reading)?, against.map(|it| Input::of("against", it)).transpose()?);
        runner.run(Work::Parallel, move |observer| {
            let mut job = match input.readable(observer)? {
                Readable::Rows(rows) => AnalyzeJob::of_rows(rows),
                Readable::Files(mut files) => {
                    let mut job = AnalyzeJob::new(files.remove(0));
                    job.more_inputs = files;
                    job
                }
            };
            (job.against, job.against_rows) = second_input("against", against, observer)?;
            (job.options, job.nearest) = (reading, nearest);
            let Some(out) = output.path.clone() else {
                let keep = in_memory(&input, &output, false);
                let (frame, audit) = job.frame(&solver, &keep, observer)?;
                return Ok(kept(frame, &input, &keep, Summary(audit.metrics()))?);
            };
            let audit = job.write(&solver, &output, observer)?;
            Ok(Outcome::written(out, &audit, audit.metrics()))
        })
    })
}

#[pyfunction]
pub(crate) fn grade_batch(
    replies: &Bound<'_, PyAny>,
    keywords: &Bound<'_, PyDict>,
) -> PyResult<Outcome> {
    guarded(|| {
        let options = Options::new(keywords)?;
        let solver = Setup::new(rules(&options, None)?, &options)?.solver();
        let (mut reading, output) = (reading(&options)?, output(&options)?);
        reading.answer_column = options.text("answer_column")?;
        let (grading, samples, by) =
            (grading(&options)?, options.switch("samples")?, options.text("by")?);
        let (puzzles, key) = (options.get("puzzles"), options.text("key")?);
        let runner = Runner::new("grade_batch", &options)?;
        let input = input(replies, &reading)?;
        let puzzles = puzzles.map(|it| Input::of("puzzles", it)).transpose()?;
        runner.run(Work::Parallel, move |observer| {
            let mut job = match input.readable(observer)? {
                Readable::Rows(rows) => GradeJob::of_rows(rows),
                Readable::Files(mut files) => {
                    let mut job = GradeJob::new(files.remove(0));
                    job.more_inputs = files;
                    job
                }
            };
            (job.puzzles, job.puzzle_rows) = second_input("puzzles", puzzles, observer)?;
            job.key = key;
            (job.options, job.grading, job.samples, job.by) = (reading, grading, samples, by);
            let (outcome, scores) = match output.path.clone() {
                Some(out) => {
                    let scores = job.write(&solver, &output, observer)?;
                    (Outcome::written(out, &scores, scores.metrics()), scores)
                }
                None => {
                    let keep = in_memory(&input, &output, samples);
                    let (frame, scores) = job.frame(&solver, &keep, observer)?;
                    (kept(frame, &input, &keep, Summary(scores.metrics()))?, scores)
                }
            };
            let groups = scores.groups.into_iter().map(|(name, of)| (name, Summary(of.metrics())));
            Ok(Outcome { groups: groups.collect(), ..outcome })
        })
    })
}
