//! Writes an enumeration's rows, summaries and page to a folder, from a run or from shards.

use std::fmt;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::seal::{STATISTICS, sealed};
use crate::advice::{Advice, advice};
use crate::error::Result;
use crate::files::Place;
#[cfg(feature = "frames")]
use crate::files::frame::{FrameSet, Frames, Metric, named, refuse_too_large};
use crate::files::page::{Figure, PAGE, Page};
use crate::files::write::csv::to_csv;
use crate::files::write::{Claim, Folder, JobRecord, PACKAGE, Package, Resource, TableSet};
use crate::jobs::table::{Metrics, Summaries, SummaryRows, Table};
use crate::jobs::{Count, Enumeration, Share};
use crate::observer::Observer;
use crate::request::{CensusJob, Format, Shard};
use crate::solver::Solver;
use crate::text::{aligned, counted, rough_bytes};

/// The page, the summaries and the data package, roughly.
const SMALL_FILE_BYTES: f64 = 1e5;
/// The page gives the size of a file from this up.
const LARGE_FILE_BYTES: f64 = 1e6;

/// What a census, a sweep or a merge wrote. If that is a folder, it prints as its headline figures.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Report {
    /// Where the files are. It is empty if the tables are in memory.
    pub folder: PathBuf,
    /// The hands that it covers.
    pub hands: u128,
    /// The deals that give them.
    pub deals: u128,
    /// The pairs of a hand and a target that have a solution.
    pub solvable_puzzles: u128,
    /// The figures of `summary.csv`.
    #[cfg(feature = "frames")]
    pub summary: Vec<(String, Metric)>,
    heading: Vec<String>,
    figures: Vec<Figure>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = self.heading.iter().map(|line| line.replace(char::is_control, " "));
        let figure =
            |figure: &Figure| (figure.label, format!("{} {}", figure.value, figure.detail));
        write!(f, "{}\n\n{}", heading.format("\n"), aligned(self.figures.iter().map(figure)))
    }
}

/// What an enumeration's folder holds.
pub(crate) trait Publish: Enumeration + Sized {
    /// The job that a data package records, given the solver that it records.
    fn recorded(record: &JobRecord, solver: &Solver) -> Result<Self>;

    /// The files of the job's small tables.
    fn summaries(&self) -> &'static [&'static str];

    /// The job as its data package records it.
    fn record(&self) -> JobRecord;

    /// The formats of the job's large tables, if those can hold them.
    fn formats(&self) -> Result<&[Format]>;

    /// The bytes of the files that grow with the job, roughly; nothing if the job is small.
    fn bytes(&self, share: &Share<'_>, tables: &TableSet, shard: Option<Shard>) -> Option<f64>;

    /// Clauses that each end in a comma and a space.
    fn ways_to_write_less(&self) -> Advice;

    /// All the hands, and the number of solvable puzzles.
    fn totals(&self, statistics: &Self::Statistics) -> (Count, u128);

    /// Anything that a user should know about the whole result.
    fn remark(&self, _: &Self::Statistics) -> Option<Advice> {
        None
    }

    fn page(&self, statistics: &Self::Statistics) -> Page;
}

/// A folder to write, and whether any job's results in it may be replaced.
pub(crate) type Out<'a> = (&'a Path, bool);

pub(super) fn take_folder<P: Publish>(
    job: &P,
    tables: &TableSet,
    (out, replace): Out<'_>,
    shard: Option<Shard>,
) -> Result<Folder> {
    let inputs = job.solver().files().collect();
    let folder = Claim { job: &job.record(), shard, inputs, replace }.open(out)?;
    tables.refuse_loss(&folder)?;
    folder.check_ownership(&file_names(job.summaries(), tables, shard)).map(|()| folder)
}

/// The job with all that its folder already has, if that is more. A merge takes only the files of a
/// shard's last run, so a shard writes them all again.
fn widened<P: Publish>(job: &P, folder: &Path) -> Result<Option<P>> {
    let earlier = Package::read(&folder.join(PACKAGE)).ok().flatten();
    let Some(record) = earlier.and_then(|it| job.record().widened(&it.job)) else {
        return Ok(None);
    };
    let mut solver = record.solver()?;
    solver.budget = job.solver().budget;
    P::recorded(&record, &solver).map(Some)
}

/// Runs a job, or one shard of it.
pub(crate) fn write<P: Publish>(
    job: &P,
    (place, replace): (Place<'_>, bool),
    shard: Option<Shard>,
    observer: &dyn Observer,
) -> Result<Report> {
    match place {
        Place::Folder(folder) => write_folder(job, (folder, replace), shard, observer),
        #[cfg(feature = "frames")]
        Place::Memory(frames) => gather(job, frames, shard, observer),
    }
}

#[cfg(feature = "frames")]
fn gather<P: Publish>(
    job: &P,
    frames: &mut Frames,
    shard: Option<Shard>,
    observer: &dyn Observer,
) -> Result<Report> {
    /// Roughly the least that rows take in memory, for each byte that they take as CSV.
    const BYTES_PER_CSV_BYTE: f64 = 1.5;
    let share = job.share(shard)?;
    let (set, plan) = (FrameSet(job.tables()), job.plan(&share)?);
    if let Some(bytes) = job.bytes(&share, &TableSet::new(job.tables(), &[Format::Csv])?, None) {
        refuse_too_large(bytes * BYTES_PER_CSV_BYTE, advice![job.ways_to_write_less(), "or "])?;
    }
    *frames = set.start();
    let statistics = job.run(&share, plan, &set, observer, &mut |batch| frames.add(batch))?;
    let mut summaries =
        Summaries { store: &mut |table, rows| frames.put(table, rows), figures: Vec::new() };
    job.summarise(&statistics, &mut summaries)?;
    Ok(report(job, &statistics, summaries.figures, shard, observer))
}

fn write_folder<P: Publish>(
    job: &P,
    out: Out<'_>,
    shard: Option<Shard>,
    observer: &dyn Observer,
) -> Result<Report> {
    let widened = (shard.is_some() && !out.1).then(|| widened(job, out.0)).transpose()?.flatten();
    let job = widened.as_ref().unwrap_or(job);
    let share = job.share(shard)?;
    let (tables, plan) = (TableSet::new(job.tables(), job.formats()?)?, job.plan(&share)?);
    let folder = take_folder(job, &tables, out, shard)?;
    if let Some(bytes) = job.bytes(&share, &tables, shard) {
        let bytes = SMALL_FILE_BYTES + bytes;
        folder.require_room(
            bytes,
            advice![
                job.ways_to_write_less(),
                "split the job among disks with ",
                CensusJob::SHARD.to("I/N"),
                ", or "
            ],
        )?;
        let (hands, disk) = (counted(share.len(), "hand"), rough_bytes(bytes));
        observer.notice(&format!("{hands}; the results will take roughly {disk} of disk"));
    }
    let mut writers = tables.open(&folder, &job.record())?;
    let statistics = job.run(&share, plan, &tables, observer, &mut |batch| writers.write(batch))?;
    publish(job, &statistics, Draft { resources: writers.finish()?, folder, shard }, observer)
}

/// The files of a job's folder, apart from the data package.
pub(super) fn file_names(
    summaries: &[&str],
    tables: &TableSet,
    shard: Option<Shard>,
) -> Vec<String> {
    let others = summaries.iter().copied().chain([PAGE]).chain(shard.map(|_| STATISTICS));
    tables.file_names().chain(others.map(str::to_owned)).collect()
}

/// A folder, and the files that are ready to be published in it.
pub(super) struct Draft {
    pub(super) folder: Folder,
    pub(super) resources: Vec<Resource>,
    pub(super) shard: Option<Shard>,
}

impl Draft {
    fn put(&mut self, table: &Table, rows: &mut SummaryRows<'_, '_>) -> Result<()> {
        let file = self.folder.put(&format!("{}.csv", table.name), &to_csv(table, rows))?;
        self.resources.push(file.with_table(table, Format::Csv));
        Ok(())
    }

    /// Adds the page, which gets its links, and makes all the files the folder's results.
    fn finish(self, page: &mut Page, record: JobRecord, seal: Option<Vec<u8>>) -> Result<()> {
        let Self { folder, mut resources, shard } = self;
        page.cautions.extend(shard.map(|shard| {
            format!("Shard {shard} only. `make24 merge` joins the shards into the whole result.")
        }));
        let large = |bytes: f64| (bytes >= LARGE_FILE_BYTES).then(|| rough_bytes(bytes));
        let own = resources.iter().map(|file| &file.path[..]).chain([PAGE, STATISTICS]);
        let own = own.collect_vec();
        let links = resources
            .iter()
            .chain(folder.kept(&own))
            .map(|file| (file.path.clone(), large(file.bytes as f64)));
        page.files = links.chain([(PACKAGE.to_owned(), None)]).collect();
        resources.push(folder.put(PAGE, page.to_html().as_bytes())?);
        resources.extend(seal.map(|seal| folder.put(STATISTICS, &seal)).transpose()?);
        folder.publish(Package::new(record, shard, resources))
    }
}

/// Adds the small files to the large tables, and publishes them all.
pub(super) fn publish<P: Publish>(
    job: &P,
    statistics: &P::Statistics,
    mut draft: Draft,
    observer: &dyn Observer,
) -> Result<Report> {
    let mut summaries =
        Summaries { store: &mut |table, rows| draft.put(table, rows), figures: Vec::new() };
    job.summarise(statistics, &mut summaries)?;
    let (figures, mut page) = (summaries.figures, job.page(statistics));
    let (path, shard) = (draft.folder.path().to_owned(), draft.shard);
    let seal = shard.map(|shard| sealed(statistics, job.record(), shard));
    draft.finish(&mut page, job.record(), seal)?;
    let heading = page.brief.heading.into_iter().chain(page.cautions).collect();
    let report = report(job, statistics, figures, shard, observer);
    Ok(Report { folder: path, heading, figures: page.brief.figures, ..report })
}

#[cfg_attr(not(feature = "frames"), allow(unused_variables))]
fn report<P: Publish>(
    job: &P,
    statistics: &P::Statistics,
    figures: Metrics,
    shard: Option<Shard>,
    observer: &dyn Observer,
) -> Report {
    if let Some(remark) = shard.is_none().then(|| job.remark(statistics)).flatten() {
        observer.advise(&remark);
    }
    let (Count { hands, deals }, solvable_puzzles) = job.totals(statistics);
    Report {
        folder: PathBuf::new(),
        hands,
        deals,
        solvable_puzzles,
        #[cfg(feature = "frames")]
        summary: named(figures),
        heading: Vec::new(),
        figures: Vec::new(),
    }
}
