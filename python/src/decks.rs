//! The jobs that deal their own hands.

use itertools::Itertools;
use make24::{CensusJob, Dataset, DatasetJob, Format, HandSizes, Metric, Rules, SweepJob};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::batches::Batches;
use crate::error::{bad, in_arrow, in_keyword};
use crate::frames::labelled;
use crate::options::Options;
use crate::outcome::Outcome;
use crate::rules::{Setup, deal_rules, with_cards, with_target};
use crate::run::{Runner, Work, guarded};

/// The options of a census or a sweep, if they go together.
fn enumeration<'py>(keywords: &Bound<'py, PyDict>) -> PyResult<Options<'py>> {
    let options = Options::new(keywords)?;
    options.refuse_both("target", "targets")?;
    options.refuse_without("seed", "sample")?;
    Ok(options)
}

/// A table in memory has no data package, so its puzzles carry any rules but the classic ones.
fn with_rules(mut outcome: Outcome, rules: &Rules) -> PyResult<Outcome> {
    let text = rules.row_rules();
    if text != Rules::default().row_rules() {
        let of_puzzles = |name: &str| matches!(name, "hands" | "solutions");
        let tables = outcome.tables.iter_mut().filter(|(name, _)| of_puzzles(name));
        for (_, rows) in tables {
            let batches = rows.0.iter().map(|batch| labelled(batch, "rules", &text));
            *rows = batches.try_collect().map(Batches).map_err(in_arrow)?;
        }
        outcome.rows = outcome.tables.first().map(|(_, hands)| hands.clone());
    }
    Ok(outcome)
}

fn replace(options: &Options<'_>) -> PyResult<bool> {
    options.refuse_without("replace", "out")?;
    options.switch("replace")
}

#[pyfunction]
pub(crate) fn census(keywords: &Bound<'_, PyDict>) -> PyResult<Outcome> {
    guarded(|| {
        let (options, mut job) = (enumeration(keywords)?, CensusJob::default());
        let rules = with_cards(deal_rules(&options)?, options.number("cards")?)?;
        let solver =
            Setup::rated(with_target(rules, options.number("target")?)?, &options)?.solver();
        options.refuse_without("format", "out")?;
        job.formats = options.words("format")?.unwrap_or(job.formats);
        if job.formats.contains(&Format::Html) {
            return Err(bad!(
                "format: a census always writes its page, and html is for a dataset; leave it out"
            ));
        }
        job.only = options.parsed("only")?;
        job.solutions = !options.switch("no_solutions")?;
        job.targets = options.parsed("targets")?;
        job.shard = options.parsed_with("shard", "/")?;
        (job.sample, job.seed) =
            (options.number("sample")?, options.number("seed")?.unwrap_or(job.seed));
        job.replace = replace(&options)?;
        let out = options.path("out")?;
        Runner::new("census", &options)?.run(Work::Parallel, move |observer| {
            let Some(out) = out else {
                let frames = job.frames(&solver, observer)?;
                let outcome = Outcome::kept(frames.tables, "hands", frames.summary)?;
                return Ok(with_rules(outcome, solver.rules())?);
            };
            let report = job.write(&solver, &out, observer)?;
            Ok(Outcome::written(out, &report, report.summary.clone()))
        })
    })
}

#[pyfunction]
pub(crate) fn sweep(keywords: &Bound<'_, PyDict>) -> PyResult<Outcome> {
    guarded(|| {
        let (options, mut job) = (enumeration(keywords)?, SweepJob::default());
        let mut rules = with_cards(deal_rules(&options)?, options.number("cards")?)?;
        // A sweep records only its targets, so the rules keep their own.
        let target = options.number::<u32>("target")?.map(|target| target.to_string());
        if let Some(targets) = options.text("targets")?.or(target) {
            rules = rules.with_targets(&targets).map_err(in_keyword("targets"))?;
        }
        let solver = Setup::new(rules, &options)?.solver();
        job.per_hand = options.switch("per_hand")?;
        job.missed = options.switch("missed")?;
        job.distances = options.switch("distances")?;
        job.shard = options.parsed_with("shard", "/")?;
        (job.sample, job.seed) =
            (options.number("sample")?, options.number("seed")?.unwrap_or(job.seed));
        job.replace = replace(&options)?;
        let out = options.path("out")?;
        Runner::new("sweep", &options)?.run(Work::Parallel, move |observer| {
            let Some(out) = out else {
                let frames = job.frames(&solver, observer)?;
                return Ok(Outcome::kept(frames.tables, "targets", frames.summary)?);
            };
            let report = job.write(&solver, &out, observer)?;
            Ok(Outcome::written(out, &report, report.summary.clone()))
        })
    })
}

fn dataset_job(options: &Options<'_>) -> PyResult<DatasetJob> {
    let size =
        options.parsed("size")?.ok_or_else(|| bad!("size: give a number of rows, or \"all\""))?;
    let mut job = DatasetJob::new(size);
    options.refuse_without("format", "out")?;
    job.formats = options.words("format")?.unwrap_or(job.formats);
    job.targets = options.parsed("targets")?;
    job.seed = options.number("seed")?.unwrap_or(job.seed);
    job.splits = options.parsed("split")?.unwrap_or(job.splits);
    job.hold_out = options.parsed("hold_out")?.unwrap_or(job.hold_out);
    job.unsolvable = options.parsed("unsolvable")?.unwrap_or(job.unsolvable);
    job.tiers = options.words("tier")?.unwrap_or_default();
    job.balance_tiers = options.switch("balance_tiers")?;
    job.tags = options.words("tag")?.unwrap_or_default();
    job.without_tags = options.words("without_tag")?.unwrap_or_default();
    job.difficulty = options.bounds("difficulty")?;
    job.solutions = options.bounds("solutions")?;
    job.exclude = options.paths("exclude")?;
    job.exclude_hands = options.paths("exclude_hands")?;
    if job.exclude.is_empty() {
        options.refuse_both("target", "targets")?;
    }
    job.faces_ten = options.switch("faces_ten")?;
    job.sort = options.parsed("sort")?.unwrap_or(job.sort);
    job.layout = options.parsed("layout")?.unwrap_or(job.layout);
    job.replace = replace(options)?;
    job.template = options.path("template")?;
    Ok(job)
}

/// The rows of each split.
fn sizes(dataset: &Dataset) -> Vec<(String, Metric)> {
    let size = |split: &make24::Split| Metric::Count(split.positions.unwrap_or(split.rows).into());
    dataset.splits.iter().map(|split| (split.name.clone(), size(split))).collect()
}

/// Every split's rows. If there are several, a last column tells them apart.
fn together(splits: &[(String, Batches)]) -> PyResult<Batches> {
    if let [(_, only)] = splits {
        return Ok(only.clone());
    }
    let batches = splits
        .iter()
        .flat_map(|(name, rows)| rows.0.iter().map(|batch| labelled(batch, "split", name)));
    batches.try_collect().map(Batches).map_err(in_arrow)
}

#[pyfunction]
pub(crate) fn dataset(keywords: &Bound<'_, PyDict>) -> PyResult<Outcome> {
    guarded(|| {
        let options = Options::new(keywords)?;
        let (mut job, sizes_of_hands) =
            (dataset_job(&options)?, options.parsed::<HandSizes>("cards")?);
        let cards = sizes_of_hands.as_ref().and_then(|sizes| sizes.iter().exactly_one().ok());
        job.cards = sizes_of_hands.filter(|_| cards.is_none());
        let rules =
            with_target(with_cards(deal_rules(&options)?, cards)?, options.number("target")?)?;
        let (solver, out) = (Setup::rated(rules, &options)?.solver(), options.path("out")?);
        Runner::new("dataset", &options)?.run(Work::Parallel, move |observer| {
            let Some(out) = out else {
                let (frames, dataset) = job.frames(&solver, observer)?;
                let outcome = Outcome::kept(frames.tables, "", sizes(&dataset))?;
                return Ok(Outcome { rows: Some(together(&outcome.tables)?), ..outcome });
            };
            let dataset = job.write(&solver, &out, observer)?;
            Ok(Outcome::written(out, &dataset, sizes(&dataset)))
        })
    })
}
