//! Inspect's `.eval` logs, which are zip archives with a JSON file for each sample.

use std::fs::File;
use std::io::{self, BufReader, Read};

use itertools::Itertools;
use zip::ZipArchive;

use super::limits::{HELD_BYTES, check_held};
use crate::error::{Result, invalid};
use crate::files::members::members;

/// The members of a sample that become columns. The others are its transcript, many times as long.
const KEPT: &[&str] = &["id", "epoch", "target", "metadata", "output", "scores", "error"];

/// Each sample as a JSON object. Nothing if it is another kind of archive.
pub(super) fn samples(archive: &mut ZipArchive<BufReader<File>>) -> Result<Option<Vec<String>>> {
    let names = archive.file_names().flatten().map(|name| name.into_owned()).collect_vec();
    if !names.iter().any(|name| name == "header.json" || name == "_journal/start.json") {
        return Ok(None);
    }
    let mut sample = |name: &str| -> io::Result<String> {
        let sample = io::read_to_string(archive.by_name(name)?.take(HELD_BYTES + 1))?;
        check_held(sample.len() as u64).map_err(io::Error::other)?;
        let kept = members(&sample)?.into_iter().filter(|(key, _)| KEPT.contains(&&key[..]));
        Ok(format!("{{{}}}", kept.map(|(key, value)| format!("\"{key}\":{value}")).join(",")))
    };
    let samples = names.iter().filter(|name| name.starts_with("samples/")).map(|name| {
        sample(name).map_err(|cause| {
            invalid!("it is a log of Inspect whose {name} cannot be read ({cause}); check that it is whole")
        })
    });
    samples.try_collect().map(Some)
}
