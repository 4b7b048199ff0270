//! The files that some paths stand for, where a path may be a folder of parts.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::source::extension;
use crate::advice::Setting;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::text::is_dash;

const DATA: &[&str] = &["csv", "tsv", "jsonl", "ndjson", "json", "parquet", "xlsx", "eval", "txt"];
/// Files that describe a folder's data.
const DESCRIPTIONS: &[&str] =
    &["datapackage.json", "dataset_info.json", "dataset_infos.json", "readme.txt", "license.txt"];

/// The files in the order given, and those of each folder in the order of their names.
pub(crate) fn files_of<'p>(paths: impl IntoIterator<Item = &'p PathBuf>) -> Result<Vec<PathBuf>> {
    let mut files: Vec<PathBuf> = Vec::new();
    for path in paths {
        match path.is_dir() && !is_dash(path) {
            true => files.extend(parts_in(path)?),
            false => files.push(path.clone()),
        }
    }
    let identity = |path: &&PathBuf| fs::canonicalize(path).unwrap_or_else(|_| path.to_path_buf());
    match files.iter().duplicates_by(identity).next() {
        Some(twice) => Err(invalid!("{} is given twice; give it once", twice.display())),
        None => Ok(files),
    }
}

/// Refuses a `second` file, which this setting names, if it and one of the `files` are standard input.
pub(crate) fn refuse_stdin_twice(
    files: &[PathBuf],
    second: Option<&Path>,
    setting: Setting,
) -> Result<()> {
    if files.iter().any(|file| is_dash(file)) && second.is_some_and(is_dash) {
        return Err(unmet!(
            Problem::BadSetting,
            "standard input cannot be both the file and ",
            setting,
            "; save one of them to a file"
        ));
    }
    Ok(())
}

fn parts_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let (mut parts, mut folders): (Vec<PathBuf>, Vec<PathBuf>) =
        (Vec::new(), vec![folder.to_owned()]);
    let mut seen: HashSet<PathBuf> = HashSet::new();
    while let Some(folder) = folders.pop() {
        let failed = |cause: std::io::Error| Error::reading(&folder, &cause);
        // A link may lead back up.
        if !seen.insert(fs::canonicalize(&folder).map_err(failed)?) {
            continue;
        }
        for entry in fs::read_dir(&folder).map_err(failed)? {
            let entry = entry.map_err(failed)?;
            let (path, name) = (entry.path(), entry.file_name().to_string_lossy().to_lowercase());
            // These mark hidden files, Spark's bookkeeping and Excel's locks.
            if name.starts_with(['.', '_', '~']) || DESCRIPTIONS.contains(&&name[..]) {
                continue;
            }
            if path.is_dir() {
                folders.push(path);
            } else if path.metadata().is_ok_and(|file| file.len() == 0) {
                // A job with nothing to write leaves an empty part.
                continue;
            } else if DATA.contains(&&extension(&path)[..]) || name.starts_with("part-") {
                parts.push(path);
            }
        }
    }
    let all: HashSet<&PathBuf> = parts.iter().collect();
    if let Some(packed) = parts
        .iter()
        .find(|part| part.extension().is_some() && all.contains(&part.with_extension("")))
    {
        return Err(invalid!(
            "{} may be a packed copy of the file beside it; name the files to read",
            packed.display()
        ));
    }
    let kinds = parts.iter().map(|part| format!(".{}", extension(part)));
    let kinds = kinds.sorted_unstable().dedup().collect_vec();
    match kinds.len() {
        0 if folder.join("puzzles.sqlite").exists() => Err(invalid!(
            "{} has its rows only in a database, which make24 does not read; write it again as jsonl or csv too",
            folder.display()
        )),
        0 => Err(invalid!(
            "{} is a folder with no data files, such as .csv, .jsonl or .parquet; name the files",
            folder.display()
        )),
        1 => Ok(parts.into_iter().map(with_key).sorted_unstable().map(|(_, part)| part).collect()),
        _ => Err(invalid!(
            "{} holds {} files, which may be copies of the same rows; name the ones to read",
            folder.display(),
            kinds.join(" and ")
        )),
    }
}

/// A path after a key that puts `part-2` before `part-10`.
fn with_key(path: PathBuf) -> (String, PathBuf) {
    let name = path.to_string_lossy();
    let runs = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let padded = runs.map(|run| match run[0].is_ascii_digit() {
        true => format!("{:0>20}", String::from_utf8_lossy(run)),
        false => String::from_utf8_lossy(run).into_owned(),
    });
    (padded.collect(), path)
}
