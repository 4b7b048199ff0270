//! Rules and models by the name of a built-in one, or by the path of a small text file.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
use itertools::Itertools;
use sha2::{Digest, Sha256};

use crate::advice::Setting;
use crate::error::{Error, Result, invalid};
use crate::game::{RuleChanges, Rules};
use crate::rating::Model;
use crate::running::{Effort, MemorySize, Running};
use crate::solver::{Setup, Solver};
use crate::text::{SourceFile, is_dash};

const MOST_BYTES: usize = 1 << 20;

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).join("")
}

pub fn sha256(bytes: impl AsRef<[u8]>) -> String {
    hex(&Sha256::digest(bytes))
}

/// The encoding of text that starts with these bytes, and has no byte-order mark.
pub fn encoding_of(start: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(start, false);
    // With a Western domain as its hint, it takes Windows-1252 where a few symbols are all there is.
    detector.guess(Some(b"uk"), Utf8Detection::Allow)
}

/// The text of a game, a model or a template, and the record of it that outputs keep. `-` is standard input.
pub fn read_text(path: &Path) -> Result<(String, SourceFile)> {
    let mut bytes: Vec<u8> = Vec::new();
    let mut read = |file: &mut dyn Read| file.take(MOST_BYTES as u64).read_to_end(&mut bytes);
    let count = match is_dash(path) {
        true => read(&mut io::stdin()),
        false => File::open(path).and_then(|mut file| read(&mut file)),
    };
    let refusal = |cause: &str| Err(invalid!("{}: {cause}; check the path", path.display()));
    if count.map_err(|cause| Error::reading(path, &cause))? == MOST_BYTES {
        return refusal("it is over 1 MiB, too large for a game, model or template");
    }
    let (text, ..) = encoding_of(&bytes).decode(&bytes);
    if text.contains('\0') {
        return refusal(
            "it is not text, or is UTF-16 with no byte-order mark and must be saved as UTF-8",
        );
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Ok((text, SourceFile::new(path, sha256(&bytes))))
}

/// Something built in, or else what `parse` makes of the file, if the name was meant as a path.
fn load<T>(
    (name, setting): (&Path, Setting),
    built_in: fn(&str) -> Result<T>,
    parse: fn(&str, SourceFile) -> Result<T>,
) -> Result<T> {
    match built_in(&name.to_string_lossy()) {
        Err(_) if name.exists() || name.extension().is_some() || name.components().count() > 1 => {
            let (text, record) = read_text(name)?;
            parse(&text, record).map_err(|error| error.at(name.display()))
        }
        built_in => built_in.map_err(|error| error.at_setting(setting.into())),
    }
}

impl Rules {
    /// A [built-in game](Self::game) by its name, or else the game file at this path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        load((name_or_path.as_ref(), RuleChanges::GAME), Self::game, |text, file| {
            Ok(Self { file: Some(file.path), ..Self::from_toml(text)? })
        })
    }
}

impl Model {
    /// A [built-in model](Self::built_in) by its id, or else the model file at this path.
    pub fn load(id_or_path: impl AsRef<Path>) -> Result<Self> {
        load((id_or_path.as_ref(), Setup::MODEL), Self::built_in, |text, file| {
            Ok(Self { file: Some(file), ..Self::from_toml(text)? })
        })
    }
}

impl Setup {
    /// The solver. If it is for hands that are `given`, it holds them to any cards and deck that were asked for.
    pub fn solver(&self, running: &Running, are_hands_given: bool) -> Result<Solver> {
        let changes = &self.rules;
        let mut rules = changes
            .game
            .as_ref()
            .map_or_else(|| Ok(Rules::default()), Rules::load)?
            .changed(changes)?;
        rules = self.row_rules.iter().try_fold(rules, |rules, text| {
            rules.with_row_rules(text).map_err(|error| error.at("rules"))
        })?;
        if are_hands_given {
            rules = rules.with_hands_checked(changes.cards.is_some(), changes.deck.is_some());
        }
        let model = self.model.as_ref().map(Model::load).transpose()?;
        let solver = self.tiers.into_iter().fold(Solver::new(rules), Solver::with_tiers);
        let solver = model.into_iter().fold(solver, Solver::with_model);
        let solver = running
            .effort
            .into_iter()
            .fold(solver, |solver, Effort(times)| solver.with_effort(times));
        Ok(running
            .memory
            .into_iter()
            .fold(solver, |solver, MemorySize(bytes)| solver.with_memory(bytes)))
    }
}
