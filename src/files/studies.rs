//! A list of further studies for `calibrate`: a TOML file whose keys are that command's options.

use std::path::Path;

use make24_core::load::read_text;
use make24_core::options::Options;
use serde::Deserialize;
use toml::{Table, Value};

use crate::advice::{Mention, Setting};
use crate::error::{Error, Result, invalid};
use crate::request::{CalibrateJob, Command};
use crate::text::{quoted, versioned_toml};

const FORMAT_VERSION: i64 = 1;
/// These belong to the whole fit.
const NO_KEYS: [Setting; 2] = [CalibrateJob::ID, CalibrateJob::ALSO];
const WEIGHT: &str = "weight";
/// The most that a row may count, and the reciprocal of the least.
const MOST_WEIGHT: f64 = 1000.0;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct StudyList {
    #[serde(rename = "format_version")]
    _format_version: Option<i64>,
    #[serde(default)]
    study: Vec<Table>,
}

/// One study of a list.
pub(crate) struct ListedStudy {
    /// Where it is, for a message.
    place: String,
    pub(crate) command: Command<CalibrateJob>,
    /// How much each of its rows counts, against one of the first study's.
    pub(crate) weight: f64,
}

impl ListedStudy {
    /// An error that came of it, with its place.
    pub(crate) fn blame(&self, error: Error) -> Error {
        with_keys(error).at(&self.place)
    }
}

pub(crate) fn read_studies(path: &Path) -> Result<Vec<ListedStudy>> {
    let list = versioned_toml::<StudyList>(&read_text(path)?.0, FORMAT_VERSION);
    let (tables, path) = (list.map_err(|error| error.at(path.display()))?.study, path.display());
    if tables.is_empty() {
        return Err(invalid!("{path}: it lists no study; begin each with a line [[study]]"));
    }
    let read = |(table, number): (&Table, usize)| {
        let place = format!("{path}, study {number}");
        let (command, weight) = study(table).map_err(|error| with_keys(error).at(&place))?;
        Ok(ListedStudy { place, command, weight })
    };
    tables.iter().zip(1..).map(read).collect()
}

/// An error that names keys where it would name flags.
fn with_keys(error: Error) -> Error {
    let Error::Unmet { .. } = error else { return error };
    Error::Invalid(error.spelled(|mention| match mention {
        Mention::Place(setting) | Mention::Setting(setting) => format!("key {}", setting.as_str()),
        other => other.to_string(),
    }))
}

fn study(table: &Table) -> Result<(Command<CalibrateJob>, f64)> {
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let (mut known, mut missing) = (vec![WEIGHT], None);
    let (command, _) = Command::from_texts::<Error>(|option| {
        let key = Some(option.setting).filter(|it| !NO_KEYS.contains(it)).map(Setting::as_str);
        known.extend(key);
        let texts = key.and_then(|key| table.get(key)).map(|value| match value {
            Value::Array(items) => items.iter().map(|item| text(item).into()).collect(),
            one => vec![text(one).into()],
        });
        if option.is_required && texts.as_ref().is_none_or(Vec::is_empty) {
            missing = missing.or(key);
        }
        Ok(texts)
    })?;
    if let Some(key) = table.keys().find(|key| !known.contains(&key.as_str())) {
        return Err(invalid!(
            "there is no key {}; write some of {}",
            quoted(key),
            known.join(", ")
        ));
    }
    if let Some(key) = missing {
        return Err(invalid!("key {key} is missing; every study needs it"));
    }
    let given = table.get(WEIGHT).map_or_else(|| "1".to_owned(), text);
    match given.parse() {
        Ok(weight) if (1.0 / MOST_WEIGHT..=MOST_WEIGHT).contains(&weight) => Ok((command, weight)),
        _ => Err(invalid!(
            "key {WEIGHT} is {}; give a number from {} to {MOST_WEIGHT}",
            quoted(&given),
            1.0 / MOST_WEIGHT
        )),
    }
}
