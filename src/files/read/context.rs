//! What a file says of all its rows: its Hive folders, its data package, and the object around its rows.

use std::path::Path;

use percent_encoding::percent_decode_str;

use super::row::Field;
use crate::files::members::members;
use crate::files::write::job_of;
use crate::game::Moves;
use crate::jobs::tiering::TierScale;

/// How many objects deep a value is looked for.
pub(super) const MOST_DEPTH: usize = 8;
const HIVE_NULL: &str = "__HIVE_DEFAULT_PARTITION__";

/// Values under dotted names. They are read as columns are, and never written.
pub(super) type Context = Vec<(String, Field)>;

/// What a file's place says of it.
pub(super) fn of_path(file: &Path) -> Context {
    let job = job_of(file);
    let moves = job.as_ref().and_then(|job| job.rules.rules().ok()).map(|rules| rules.moves);
    let rules = moves.filter(|&moves| moves != Moves::CLASSIC).map(Moves::to_row_text);
    // With tiers for each size of hand, its model has only the last.
    let model = job
        .filter(|job| job.options.get("tiers").is_none())
        .and_then(|job| job.model?.model().ok());
    let scale =
        model.map(|it| TierScale { model: it.id(), thresholds: it.thresholds() }.to_string());
    let said = [("rules", rules), (TierScale::COLUMN, scale)].into_iter();
    let said =
        said.filter_map(|(name, text)| Some((format!("datapackage.{name}"), Field::Text(text?))));
    said.chain(of_folders(file)).collect()
}

/// The values in folders' names such as `target=100`.
fn of_folders(file: &Path) -> Context {
    let folders = file.ancestors().skip(1).filter_map(|folder| folder.file_name()?.to_str());
    let decoded = |text: &str| percent_decode_str(text).decode_utf8_lossy().into_owned();
    let value =
        |text: &str| if text == HIVE_NULL { Field::Null } else { Field::Text(decoded(text)) };
    let pairs = folders.filter_map(|folder| folder.split_once('='));
    pairs.map(|(name, text)| (decoded(name), value(text))).collect()
}

/// Visits the members of an object and of the objects in it, each with its path. It enters those for
/// which `visit` says so.
pub(super) fn walk(
    object: &str,
    path: &mut Vec<String>,
    visit: &mut impl FnMut(&[String], &str) -> bool,
) {
    if object.starts_with("\"{") {
        return walk(&serde_json::from_str::<String>(object).unwrap_or_default(), path, visit);
    }
    if path.len() == MOST_DEPTH || !object.starts_with('{') {
        return;
    }
    for (name, value) in members(object).unwrap_or_default() {
        path.push(name.into_owned());
        if visit(path, value.get()) {
            walk(value.get(), path, visit);
        }
        path.pop();
    }
}
