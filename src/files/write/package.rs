//! `datapackage.json`: what made a folder's files, and each file's schema and SHA-256.
//!
//! It is also how make24 knows its own files in a folder, and how `merge` checks a shard.

use std::path::Path;
use std::{fs, io};

use itertools::Itertools;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::additions::{files_of_first_release, keep_additions, list};
use crate::error::{Error, Result, check_format_version, invalid};
use crate::files::digest::digest_of;
use crate::game::{GameFile, Rules};
use crate::jobs::table::{ColumnType, Table};
use crate::load::hex;
use crate::rating::{Model, ModelFile};
use crate::request::{Format, Shard};
use crate::solver::Solver;
use crate::text::{quoted, slug};

pub(crate) const PACKAGE: &str = "datapackage.json";
/// The version of everything in a folder of results: columns, shard statistics and this file.
/// A job is written in the first format that can express it.
const FORMAT_VERSION: i64 = 4;
/// The option of a job that has no ratings, and so no model. It is new in format 3.
const UNRATED: &str = "unrated";
/// The options that format 1 has.
const FIRST_OPTIONS: [&str; 7] =
    ["formats", "only", "solutions", "per_hand", "command", "prompt", "inputs"];
/// The options that choose a job's files and columns, and leave its rows as they are.
const PRESENTATION: [&str; 6] =
    ["formats", "solutions", "fewest_cards", "per_hand", "missed", "distances"];
const PROGRAM: &str = "make24";

/// Everything that decides a folder's contents.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct JobRecord {
    pub(crate) command: String,
    pub(crate) rules: GameFile,
    pub(crate) model: Option<ModelFile>,
    pub(crate) options: Value,
}

impl JobRecord {
    pub(crate) fn new(command: &str, rules: &Rules, model: Option<&Model>, options: Value) -> Self {
        Self {
            command: command.to_owned(),
            // The model holds the thresholds that were used, whichever way they were chosen.
            rules: (&Rules { tiers: None, ..rules.clone() }).into(),
            model: model.map(Into::into),
            options,
        }
    }

    /// The options of a job that was read.
    pub(crate) fn options<T: DeserializeOwned>(&self) -> Result<T> {
        let is_whole =
            self.model.is_some() || self.command == "sweep" || self.options[UNRATED] == true;
        T::deserialize(&self.options).ok().filter(|_| is_whole).ok_or_else(|| {
            invalid!("its data package is damaged; delete that shard and run it again")
        })
    }

    /// The first format that can express it.
    pub(super) fn format_version(&self) -> i64 {
        let mut options = self.options.as_object().into_iter().flatten();
        let is_first = options.all(|(key, _)| FIRST_OPTIONS.contains(&key.as_str()));
        let of_options = match self.command.as_str() {
            "sweep" if self.options["only"].is_string() => 4,
            _ if self.model.as_ref().is_some_and(|model| model.format_version() > 1) => 4,
            _ if self.model.is_some()
                && self.rules.rules().is_ok_and(|it| !it.moves.is_plain()) =>
            {
                4
            }
            _ if self.options[UNRATED] == true => 3,
            _ => 2 - i64::from(is_first),
        };
        of_options.max(self.rules.format_version())
    }

    /// What sets another job apart from this one, if anything.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let differences = [
            (self.command != other.command, "command"),
            (self.rules != other.rules, "rules"),
            (self.model != other.model, "model"),
            (self.options != other.options, "options"),
        ];
        let part = differences.into_iter().find_map(|(differs, part)| differs.then_some(part))?;
        let [ours, theirs] = [self, other].map(|job| json!(job)[part].take());
        let keys = [&ours, &theirs].into_iter().filter_map(Value::as_object).flatten();
        let differs = |key: &&String| *key != "format_version" && ours.get(key) != theirs.get(key);
        let key = keys.map(|(key, _)| key).find(differs).map(|key| format!(", in {}", quoted(key)));
        Some(part.to_owned() + &key.unwrap_or_default())
    }

    /// The same job, whatever its formats and tables.
    pub(super) fn essence(&self) -> Self {
        let mut job = self.clone();
        if let Some(options) = job.options.as_object_mut() {
            options.retain(|key, _| !PRESENTATION.contains(&key.as_str()));
            if let Some(Value::String(command)) = options.get_mut("command")
                && let Some((before, after)) = command.split_once(" --format ")
            {
                *command = format!("{before}{}", after.trim_start_matches(|c| c != ' '));
            }
        }
        job
    }

    /// This job with the formats and tables of an `earlier` run of it too, if that had more.
    pub(crate) fn widened(&self, earlier: &Self) -> Option<Self> {
        let mut job = self.clone();
        for key in PRESENTATION {
            match (&self.options[key], &earlier.options[key]) {
                (Value::Array(own), Value::Array(more)) => {
                    let all = own.iter().chain(more).filter_map(Value::as_str);
                    job.options[key] = all.sorted_unstable().dedup().collect();
                }
                (_, Value::Bool(true)) => job.options[key] = true.into(),
                _ => {}
            }
        }
        (job != *self && self.essence() == earlier.essence()).then_some(job)
    }

    /// A solver with its rules and its model.
    pub(crate) fn solver(&self) -> Result<Solver> {
        let model = self.model.as_ref().map(ModelFile::model).transpose()?;
        Ok(model.into_iter().fold(Solver::new(self.rules.rules()?), Solver::with_model))
    }

    /// The rules, the model's id and the tiers as keys and values, for a database.
    #[cfg(feature = "sqlite")]
    pub(super) fn settings(&self) -> Vec<(String, String)> {
        let mut settings = json!(self.rules);
        settings["model"] = json!(self.model)["id"].take();
        let thresholds = self
            .model
            .as_ref()
            .and_then(|model| model.model().ok())
            .map(|model| model.thresholds());
        settings["tiers"] = json!(thresholds.map(|thresholds| thresholds.as_tiers().to_string()));
        settings["program_version"] = env!("CARGO_PKG_VERSION").into();
        if let Some(estimate) = self.options.get("estimate") {
            settings["estimate"] = estimate.clone();
        }
        let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
        settings
            .as_object()
            .into_iter()
            .flatten()
            .map(|(key, value)| (key.clone(), text(value)))
            .collect()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Maker {
    name: String,
    pub(crate) version: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct ShardRecord {
    index: u64,
    count: u64,
}

#[derive(Debug, Serialize)]
pub(crate) struct Package {
    name: String,
    format_version: i64,
    pub(crate) program: Maker,
    #[serde(flatten)]
    pub(crate) job: JobRecord,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<ShardRecord>,
    /// The resources that make24 wrote. A user may list more.
    files: Vec<String>,
    pub(crate) resources: Vec<Resource>,
    /// The whole of a package that was read.
    #[serde(skip)]
    stored: Value,
}

impl Package {
    pub(crate) fn new(job: JobRecord, shard: Option<Shard>, resources: Vec<Resource>) -> Self {
        Self {
            name: usual_name(&job),
            format_version: job.format_version(),
            program: Maker {
                name: PROGRAM.to_owned(),
                version: env!("CARGO_PKG_VERSION").to_owned(),
            },
            job,
            shard: shard.map(|Shard { index, count }| ShardRecord { index, count }),
            files: resources.iter().map(|resource| resource.path.clone()).collect(),
            resources,
            stored: Value::Null,
        }
    }

    /// Reads a package that make24 wrote, with only its own resources. Nothing if there is no such file.
    pub(crate) fn read(path: &Path) -> Result<Option<Self>> {
        let bytes = match fs::read(path) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other.map_err(|cause| Error::reading(path, &cause))?,
        };
        let foreign = || {
            invalid!(
                "{} is damaged, or make24 did not write it; move it away or choose another folder",
                path.display()
            )
        };
        let stored = parsed(&bytes).ok_or_else(foreign)?;
        let version = stored["format_version"].as_i64().ok_or_else(foreign)?;
        check_format_version(version, FORMAT_VERSION).map_err(|error| error.at(path.display()))?;
        Self::of_stored(stored, version).map(Some).ok_or_else(foreign)
    }

    /// Nothing if it is damaged.
    fn of_stored(stored: Value, format_version: i64) -> Option<Self> {
        let files = match stored.get("files") {
            Some(files) => Vec::deserialize(files).ok()?,
            None => files_of_first_release(&stored),
        };
        let listed = stored["resources"].as_array()?.iter();
        let own = listed.filter(|resource| files.iter().any(|file| resource["path"] == *file));
        let package = Self {
            name: stored["name"].as_str()?.to_owned(),
            format_version,
            program: Maker::deserialize(&stored["program"]).ok()?,
            job: JobRecord::deserialize(&stored).ok()?,
            shard: Option::deserialize(&stored["shard"]).ok()?,
            resources: own.map(Resource::deserialize).try_collect().ok()?,
            files,
            stored,
        };
        let inside = |resource: &Resource| {
            Path::new(&resource.path).file_name().is_some_and(|name| name == resource.path.as_str())
        };
        let shard_is_sound =
            package.shard.is_none_or(|shard| (1..=shard.count).contains(&shard.index));
        (package.resources.iter().all(inside) && shard_is_sound).then_some(package)
    }

    pub(super) fn add(&mut self, resources: impl Iterator<Item = Resource>) {
        for resource in resources {
            self.files.push(resource.path.clone());
            self.resources.push(resource);
        }
    }

    pub(crate) fn shard(&self) -> Option<Shard> {
        self.shard.map(|ShardRecord { index, count }| Shard { index, count })
    }

    /// With all that a user has added to the package that it replaces.
    pub(super) fn to_json(&self, replaced: Option<&Self>) -> Vec<u8> {
        let mut json = json!(self);
        if let Some(old) = replaced {
            if old.name != usual_name(&old.job) {
                json["name"] = json!(old.name);
            }
            keep_additions(&mut json, &old.stored, &old.files);
        }
        let mut bytes = serde_json::to_vec_pretty(&json).expect("a package is plain data");
        bytes.push(b'\n');
        bytes
    }
}

/// Whether a file is one of make24's data packages, of any version, or is listed in the one beside it.
pub(super) fn is_listed(file: &Path) -> bool {
    let bytes = fs::read(file.with_file_name(PACKAGE)).unwrap_or_default();
    let package = parsed(&bytes).unwrap_or_default();
    let resources = list(&package["resources"]);
    let mut names = resources.filter_map(|resource| resource["path"].as_str()).chain([PACKAGE]);
    names.any(|name| file.file_name() == Some(name.as_ref())) && !package.is_null()
}

/// The job that wrote a table, if the data package beside it lists it.
pub(crate) fn job_of(file: &Path) -> Option<JobRecord> {
    let package = Package::read(&file.with_file_name(PACKAGE)).ok()??;
    let is_own = package.files.iter().any(|name| file.file_name() == Some(name.as_ref()));
    is_own.then_some(package.job)
}

/// Nothing unless make24 wrote it.
fn parsed(bytes: &[u8]) -> Option<Value> {
    let package: Value = serde_json::from_str(&encoding_rs::UTF_8.decode(bytes).0).ok()?;
    (package["program"]["name"] == PROGRAM).then_some(package)
}

fn usual_name(job: &JobRecord) -> String {
    format!("{PROGRAM}-{}", job.command)
}

/// One file of a package.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Resource {
    name: String,
    #[serde(rename = "type", default, skip_serializing_if = "Option::is_none")]
    kind: Option<String>,
    pub(crate) path: String,
    format: String,
    pub(crate) bytes: u64,
    pub(super) hash: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    encoding: Option<String>,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    dialect: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    schema: Value,
    /// The schema of each table in a database.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    tables: Value,
}

impl Resource {
    pub(super) fn new(path: &str, bytes: u64, digest: Sha256) -> Self {
        let (stem, format) = path.rsplit_once('.').unwrap_or((path, ""));
        Self {
            name: if format == "csv" {
                stem.to_ascii_lowercase()
            } else {
                format!("{}-{}", stem.to_ascii_lowercase(), slug(format))
            },
            kind: None,
            path: path.to_owned(),
            format: format.to_owned(),
            bytes,
            hash: format!("sha256:{}", hex(&digest.finalize())),
            encoding: None,
            dialect: Value::Null,
            schema: Value::Null,
            tables: Value::Null,
        }
    }

    /// Describes the file at `path`, under the name `name`.
    pub(super) fn of_file(name: &str, path: &Path) -> io::Result<Self> {
        let (bytes, digest) = digest_of(path)?;
        Ok(Self::new(name, bytes, digest))
    }

    /// Whether the file in `folder` still has the recorded contents.
    pub(crate) fn is_intact(&self, folder: &Path) -> io::Result<bool> {
        let path = folder.join(&self.path);
        let found = fs::metadata(&path)?;
        Ok(found.is_file()
            && found.len() == self.bytes
            && Self::of_file(&self.path, &path)?.hash == self.hash)
    }

    /// The names of its columns, or of its tables if it is a database.
    pub(super) fn parts(&self) -> impl Iterator<Item = &str> {
        let fields = list(&self.schema["fields"]).filter_map(|field| field["name"].as_str());
        let tables = self.tables.as_object().into_iter().flatten();
        fields.chain(tables.map(|(name, _)| &name[..]))
    }

    pub(crate) fn with_table(self, table: &Table, format: Format) -> Self {
        // Validators guess a dialect that is not stated, and a hand's spaces mislead them.
        let dialect = if format == Format::Csv {
            json!({"delimiter": ",", "doubleQuote": true, "skipInitialSpace": false})
        } else {
            Value::Null
        };
        let described = Self { schema: schema(table, format), dialect, ..self };
        match format {
            // Frictionless can check a Parquet file's digest only if it is called a plain file.
            Format::Parquet => Self { kind: Some("file".to_owned()), ..described },
            _ => Self {
                kind: Some("table".to_owned()),
                encoding: Some("utf-8".to_owned()),
                ..described
            },
        }
    }

    #[cfg(feature = "sqlite")]
    pub(super) fn with_database(self, tables: &[Table]) -> Self {
        Self {
            tables: tables
                .iter()
                .map(|table| (table.name.clone(), schema(table, Format::Sqlite)))
                .collect(),
            ..self
        }
    }
}

fn schema(table: &Table, format: Format) -> Value {
    let nested = matches!(format, Format::Jsonl | Format::Parquet);
    let fields = table.columns.iter().map(|column| {
        let kind = match column.kind {
            ColumnType::Bool => "boolean",
            ColumnType::Integer => "integer",
            ColumnType::Number => "number",
            ColumnType::List(_) if nested => "array",
            ColumnType::Record(_) if nested => "object",
            _ => "string",
        };
        json!({"name": column.name, "type": kind, "description": column.about})
    });
    json!({"fields": fields.collect::<Value>()})
}
