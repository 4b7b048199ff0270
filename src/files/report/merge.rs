//! Joins the shards of one census or sweep, after checking every one of them.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::publish::{Draft, Out, Publish, Report, file_names, publish, take_folder};
use super::seal::{forged_part, read_statistics};
use crate::advice::Advice;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::files::write::{PACKAGE, Package, TableSet};
use crate::jobs::census::Census;
use crate::jobs::sort_few;
use crate::jobs::sweep::Sweeper;
use crate::observer::Observer;
use crate::request::{CensusJob, Output, Shard};

struct ShardFolder<'a> {
    folder: &'a Path,
    shard: Shard,
    package: Package,
}

#[inline]
pub(crate) fn merge(folders: &[PathBuf], out: Out<'_>, observer: &dyn Observer) -> Result<Report> {
    if folders.is_empty() {
        return Err(unmet!(
            Problem::WrongShards,
            "there are no shards to merge; give their folders"
        ));
    }
    let mut found: Vec<ShardFolder<'_>> =
        folders.iter().map(|folder| open(folder, out.0)).try_collect()?;
    refuse_foreign(&found)?;
    sort_few(&mut found, |found| found.shard.index);
    refuse_gaps(&found)?;
    let record = &found[0].package.job;
    let at_first = |error: Error| error.at(found[0].folder.display());
    let solver = record.solver().map_err(at_first)?;
    match record.command.as_str() {
        "census" => {
            join(&Census::recorded(record, &solver).map_err(at_first)?, &found, out, observer)
        }
        "sweep" => {
            join(&Sweeper::recorded(record, &solver).map_err(at_first)?, &found, out, observer)
        }
        other => {
            Err(at_first(invalid!("it holds a {other}; give the shards of a census or a sweep")))
        }
    }
}

/// Joins shards, given in order, into what a single run writes.
fn join<P: Publish>(
    job: &P,
    found: &[ShardFolder<'_>],
    out: Out<'_>,
    observer: &dyn Observer,
) -> Result<Report> {
    let tables = TableSet::new(job.tables(), job.formats()?)?;
    let names = file_names(job.summaries(), &tables, Some(found[0].shard));
    refuse_any_damaged(found, &names, observer)?;
    let folder = take_folder(job, &tables, out, None)?;
    let files = found.iter().flat_map(|found| &found.package.resources);
    let bytes = files.fold(0, |sum: u64, file| sum.saturating_add(file.bytes));
    folder.require_room(bytes as f64, Advice::default())?;
    let mut writers = tables.open(&folder, &job.record())?;
    let mut total: Option<P::Statistics> = None;
    observer.begin(Some(found.len() as u64), "shards");
    for shard in found {
        let part = read_statistics(shard.folder)?;
        match &mut total {
            Some(total) => P::merge(total, part),
            None => total = Some(part),
        }
        writers.append(shard.folder)?;
        observer.step(1)?;
    }
    let total = total.expect("a job has at least one shard");
    publish(job, &total, Draft { resources: writers.finish()?, folder, shard: None }, observer)
}

fn open<'a>(folder: &'a Path, out: &Path) -> Result<ShardFolder<'a>> {
    let shown = folder.display();
    let Some(package) = Package::read(&folder.join(PACKAGE))? else {
        return Err(unmet!(
            Problem::WrongShards,
            format!(
                "{shown} has no {PACKAGE}, so it is no finished shard; check the path, or run that shard again"
            )
        ));
    };
    if folder.canonicalize().is_ok_and(|folder| out.canonicalize().is_ok_and(|out| out == folder)) {
        return Err(unmet!(
            Problem::PlaceTaken,
            format!("{shown} is both a shard and "),
            Output::OUT,
            "; merge into another folder"
        ));
    }
    match package.shard() {
        Some(shard) => Ok(ShardFolder { folder, shard, package }),
        None => Err(unmet!(
            Problem::WrongShards,
            format!("{shown} holds a whole result, not a shard; give only folders written with "),
            CensusJob::SHARD
        )),
    }
}

/// What sets one shard's job apart from another's, if anything.
fn difference(a: &ShardFolder<'_>, b: &ShardFolder<'_>) -> Option<String> {
    (a.package.job.difference(&b.package.job))
        .or((a.shard.count != b.shard.count).then(|| "number of shards".to_owned()))
        .or((a.package.program != b.package.program).then(|| "version of make24".to_owned()))
}

/// The job that most shards share is taken to be the intended one.
fn refuse_foreign(found: &[ShardFolder<'_>]) -> Result<()> {
    // Each job's first shard, and how many it has.
    let mut jobs: Vec<(&ShardFolder<'_>, usize)> = Vec::new();
    for shard in found {
        match jobs.iter_mut().find(|(first, _)| difference(first, shard).is_none()) {
            Some((_, count)) => *count += 1,
            None => jobs.push((shard, 1)),
        }
    }
    let (usual, _) =
        jobs.into_iter().rev().max_by_key(|&(_, count)| count).expect("there is a shard");
    match found.iter().find_map(|shard| Some((shard, difference(usual, shard)?))) {
        Some((foreign, what)) => Err(unmet!(
            Problem::WrongShards,
            format!(
                "{} belongs to another job than {}: they differ in their {what}; leave it out, or run it again with the same flags",
                foreign.folder.display(),
                usual.folder.display()
            )
        )),
        None => Ok(()),
    }
}

fn refuse_gaps(sorted: &[ShardFolder<'_>]) -> Result<()> {
    if let Some((a, b)) = sorted.iter().tuple_windows().find(|(a, b)| a.shard == b.shard) {
        return Err(unmet!(
            Problem::WrongShards,
            format!(
                "shard {} is repeated, in {} and {}; give it once",
                a.shard,
                a.folder.display(),
                b.folder.display()
            )
        ));
    }
    let count = sorted[0].shard.count;
    let absent =
        |&index: &u64| sorted.binary_search_by_key(&index, |found| found.shard.index).is_err();
    let named = (1..=count).filter(absent).take(10).map(|index| Shard { index, count }).join(", ");
    match count - sorted.len() as u64 {
        0 => Ok(()),
        1 => Err(unmet!(
            Problem::WrongShards,
            format!("shard {named} is missing; run it with "),
            CensusJob::SHARD.to(&named),
            ", and give its folder too"
        )),
        missing => {
            let more = if missing > 10 { " and more" } else { "" };
            let cause = format!("{missing} shards are missing: {named}{more}");
            Err(unmet!(Problem::WrongShards, cause + "; run them, and give their folders too"))
        }
    }
}

/// The error is the first damaged shard's, on any number of threads.
fn refuse_any_damaged(
    found: &[ShardFolder<'_>],
    names: &[String],
    observer: &dyn Observer,
) -> Result<()> {
    let check = |found| observer.check().and_then(|()| refuse_damaged(found, names));
    found.par_iter().map(check).collect::<Vec<Result<()>>>().into_iter().collect()
}

fn refuse_damaged(found: &ShardFolder<'_>, names: &[String]) -> Result<()> {
    for name in names {
        let listed = found.package.resources.iter().find(|resource| resource.path == *name);
        let fault = match listed.map(|resource| resource.is_intact(found.folder)) {
            Some(Ok(true)) => continue,
            Some(Ok(false)) => "does not match its SHA-256".to_owned(),
            Some(Err(cause)) => format!("cannot be read ({cause})"),
            None => format!("is not listed in {PACKAGE}"),
        };
        return Err(invalid!(
            "shard {} in {} is damaged: {name} {fault}; delete that folder and run the shard again",
            found.shard,
            found.folder.display()
        ));
    }
    match forged_part(found.folder, &found.package.job, found.shard)? {
        Some(what) => Err(unmet!(
            Problem::WrongShards,
            format!(
                "{} has been edited: it and the shard's files differ in their {what}; run shard {} again",
                found.folder.join(PACKAGE).display(),
                found.shard
            )
        )),
        None => Ok(()),
    }
}
