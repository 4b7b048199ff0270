//! `shard.json`: a shard's statistics, and the job and the part that they are of.
//!
//! The data package says the same, but people edit that. This file is covered by its SHA-256.

use std::fs;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, invalid};
use crate::files::page::PAGE;
use crate::files::write::JobRecord;
use crate::request::Shard;

pub(super) const STATISTICS: &str = "shard.json";

#[derive(Serialize, Deserialize)]
struct Seal {
    job: JobRecord,
    shard: String,
}

pub(super) fn sealed(statistics: &impl Serialize, job: JobRecord, shard: Shard) -> Vec<u8> {
    #[derive(Serialize)]
    struct Sealed<S> {
        seal: Seal,
        #[serde(flatten)]
        statistics: S,
    }
    let seal = Seal { job, shard: shard.to_string() };
    serde_json::to_vec(&Sealed { seal, statistics }).expect("statistics are plain data")
}

pub(super) fn read_statistics<T: DeserializeOwned>(folder: &Path) -> Result<T> {
    let path = folder.join(STATISTICS);
    let bytes = fs::read(&path).map_err(|cause| Error::reading(&path, &cause))?;
    serde_json::from_slice(&bytes).map_err(|cause| {
        invalid!("{} is damaged ({cause}); delete that shard and run it again", path.display())
    })
}

/// What a data package says of its shard that the shard's files deny, if anything.
pub(super) fn forged_part(folder: &Path, job: &JobRecord, shard: Shard) -> Result<Option<String>> {
    #[derive(Deserialize)]
    struct MaybeSealed {
        seal: Option<Seal>,
    }
    if let MaybeSealed { seal: Some(seal) } = read_statistics(folder)? {
        return Ok(seal
            .job
            .difference(job)
            .or((seal.shard != shard.to_string()).then(|| "number".to_owned())));
    }
    // The first release wrote no seal, but its page is covered too, and has these words.
    let path = folder.join(PAGE);
    let page = fs::read_to_string(&path).map_err(|cause| Error::reading(&path, &cause))?;
    let rules = job.rules.rules()?;
    let targets = match rules.target.filter(|_| job.command == "census") {
        Some(target) => target.to_string(),
        None => rules.targets.to_string(),
    };
    let phrases = [
        (format!(">Shard {shard} only."), "number"),
        (format!("against {targets}</h1>"), "target"),
        (format!("<p>{} cards from {}, ", rules.cards, rules.deck), "rules"),
    ];
    let missing = phrases.into_iter().find(|(phrase, _)| !page.contains(phrase));
    Ok(missing.map(|(_, what)| what.to_owned()))
}
