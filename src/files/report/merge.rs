//! Joins the shards of one census or sweep, after checking every one of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use rayon::prelude::*;

use super::publish::{self, Out, Publish, Report, file_names};
use super::seal::forged_part;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::files::write::{PACKAGE, Package, TableSet};
use crate::jobs::census::Census;
use crate::jobs::sweep::Sweeper;
use crate::observer::Observer;
use crate::request::{CensusJob, Output, Shard};

struct ShardFolder<'a> {
    folder: &'a Path,
    shard: Shard,
    package: Package,
}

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
    found.sort_by_key(|found| found.shard.index);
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

fn join<P: Publish>(
    files: &P,
    found: &[ShardFolder<'_>],
    out: Out<'_>,
    observer: &dyn Observer,
) -> Result<Report> {
    let names =
        file_names(files, &TableSet::new(files.tables(), files.formats()?)?, Some(found[0].shard));
    let checks: Vec<Result<()>> = found
        .par_iter()
        .map(|found| observer.check().and_then(|()| refuse_damaged(found, &names)))
        .collect();
    checks.into_iter().collect::<Result<()>>()?;
    let bytes = found
        .iter()
        .flat_map(|found| &found.package.resources)
        .fold(0, |sum: u64, file| sum.saturating_add(file.bytes));
    publish::join(
        files,
        &found.iter().map(|found| found.folder).collect_vec(),
        bytes,
        out,
        observer,
    )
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
    let mut jobs: BTreeMap<usize, usize> = BTreeMap::new();
    for (i, shard) in found.iter().enumerate() {
        let first_alike =
            jobs.keys().copied().find(|&first| difference(&found[first], shard).is_none());
        *jobs.entry(first_alike.unwrap_or(i)).or_default() += 1;
    }
    let usual =
        &found[jobs.iter().rev().max_by_key(|&(_, count)| count).map_or(0, |(&first, _)| first)];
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
        missing @ ..=10 => Err(unmet!(
            Problem::WrongShards,
            format!("{missing} shards are missing: {named}; run them, and give their folders too")
        )),
        missing => Err(unmet!(
            Problem::WrongShards,
            format!(
                "{missing} shards are missing: {named} and more; run them, and give their folders too"
            )
        )),
    }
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
