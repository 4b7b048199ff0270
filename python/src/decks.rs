//! The jobs that deal their own hands.

use itertools::Itertools;
use make24::{CensusJob, DatasetJob, Frames, Job, Metric, Observer, Place, Rules, Setting, Solver};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::error::{in_arrow, raised};
use crate::frames::labelled;
use crate::input::Input;
use crate::keywords::{Census, Dataset, Folder, Sweep};
use crate::options::Call;
use crate::outcome::Outcome;
use crate::run::{Failure, Work, guarded};

/// A job's result as the program prints it, and its figures.
type Summary = Result<(String, Vec<(String, Metric)>), Failure>;

/// Writes to the folder that was named, or else to memory.
fn run<J: Job + Send + 'static>(
    call: Call<'_, J, Folder>,
    write: impl FnOnce(J, &Solver, Place<'_>, &dyn Observer) -> Summary + Send + 'static,
) -> PyResult<(Outcome, Rules)> {
    for setting in [CensusJob::FORMAT, CensusJob::REPLACE] {
        call.given.require(setting, Folder::OUT).map_err(raised)?;
    }
    let (solver, job, out) = (call.solver()?, call.command.job, call.more.out);
    call.runner.run(Work::Parallel, move |observer| {
        let mut frames = Frames::default();
        let place = out.as_ref().map_or(Place::Memory(&mut frames), Place::from);
        let (text, summary) = write(job, &solver, place, observer)?;
        Ok((Outcome::new((out, frames), &text, summary)?, solver.rules().clone()))
    })
}

#[pyfunction]
pub(crate) fn census(keywords: &Bound<'_, PyDict>) -> PyResult<Outcome> {
    guarded(|| {
        let (mut outcome, rules) =
            run(Census::new("census", keywords)?, |job, solver, place, observer| {
                Ok(job.write(solver, place, observer).map(|it| (it.to_string(), it.summary))?)
            })?;
        // A table in memory has no data package, so its puzzles carry any rules but the classic ones.
        let text = rules.row_rules();
        let is_labelled = |name: &str| {
            matches!(name, "hands" | "solutions") && text != Rules::default().row_rules()
        };
        for (_, rows) in outcome.tables.iter_mut().filter(|(name, _)| is_labelled(name)) {
            let batches = rows.0.iter().map(|batch| labelled(batch, "rules", &text));
            *rows = batches.try_collect().map(Batches).map_err(in_arrow)?;
        }
        Ok(outcome.led_by("hands"))
    })
}

#[pyfunction]
pub(crate) fn sweep(keywords: &Bound<'_, PyDict>) -> PyResult<Outcome> {
    guarded(|| {
        let (outcome, _) = run(Sweep::new("sweep", keywords)?, |job, solver, place, observer| {
            Ok(job.write(solver, place, observer).map(|it| (it.to_string(), it.summary))?)
        })?;
        Ok(outcome.led_by("targets"))
    })
}

/// Each keyword that excludes is a list of files and tables. A `template` is the prompt's own text.
#[pyfunction]
pub(crate) fn dataset(keywords: &Bound<'_, PyDict>, template: Option<String>) -> PyResult<Outcome> {
    guarded(|| {
        let call = Dataset::new("dataset", keywords)?;
        if !call.given.has(DatasetJob::SIZE) {
            return Err(crate::error::bad!("size: give a number of rows, or \"all\""));
        }
        let mut excluded: Vec<(Setting, Input)> = Vec::new();
        for (setting, sources) in &call.rows {
            for source in sources.try_iter()? {
                excluded.push((*setting, Input::of(setting.as_str(), &source?)?));
            }
        }
        let (mut outcome, _) = run(call, move |mut job, solver, place, observer| {
            (job.exclude, job.exclude_hands, job.template_text) =
                (Vec::new(), Vec::new(), template);
            for (setting, input) in excluded {
                let (files, tables) = match setting {
                    DatasetJob::EXCLUDE => (&mut job.exclude, &mut job.exclude_rows),
                    _ => (&mut job.exclude_hands, &mut job.exclude_hand_rows),
                };
                let (more, rows) = input.readable(observer)?;
                files.extend(more);
                tables.extend(rows);
            }
            let dataset = job.write(solver, place, observer)?;
            let sizes = dataset.splits.iter().map(|split| {
                (split.name.clone(), Metric::Count(split.positions.unwrap_or(split.rows).into()))
            });
            Ok((dataset.to_string(), sizes.collect()))
        })?;
        // If there are several splits, a last column tells their rows apart.
        if outcome.tables.len() > 1 {
            let splits = outcome.tables.iter();
            let batches = splits
                .flat_map(|(name, rows)| rows.0.iter().map(|batch| labelled(batch, "split", name)));
            outcome.rows = Some(batches.try_collect().map(Batches).map_err(in_arrow)?);
        }
        Ok(outcome)
    })
}
