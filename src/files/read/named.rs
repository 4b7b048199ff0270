//! Rules and models by the name of a built-in one, or by the path of a file.

use std::path::{Path, PathBuf};

use super::decode::read_text;
use super::source::Source;
use crate::advice::Setting;
use crate::error::Result;
use crate::game::Rules;
use crate::rating::Model;
use crate::solver::Solver;
use crate::text::LoadedFrom;

/// Whether a name that nothing built in has was meant as a file's path.
fn is_path(value: &Path) -> bool {
    value.exists() || value.extension().is_some() || value.components().count() > 1
}

impl Rules {
    /// A [built-in game](Self::game) by its name, or else the game file at this path.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        match Self::game(&path.to_string_lossy()) {
            Err(_) if is_path(path) => {
                let rules = Self::from_toml(&read_text(&Source::new(path))?)
                    .map_err(|error| error.at(path.display()))?;
                Ok(Self { file: LoadedFrom(Some(path.to_owned())), ..rules })
            }
            built_in => built_in.map_err(|error| error.at_setting(Setting::Game.into())),
        }
    }
}

impl Model {
    /// A [built-in model](Self::built_in) by its id, or else the model file at this path.
    pub fn load(id_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = id_or_path.as_ref();
        match Self::built_in(&path.to_string_lossy()) {
            Err(_) if is_path(path) => {
                let (source, record) = Source::recorded(path)?;
                let mut model = Self::from_toml(&read_text(&source)?)
                    .map_err(|error| error.at(path.display()))?;
                model.file = Some(record);
                Ok(model)
            }
            built_in => built_in.map_err(|error| error.at_setting(Setting::Model.into())),
        }
    }
}

impl Solver {
    /// The game file and the model file that it was loaded from, if any.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.rules.file.0.iter().chain(self.model.file.as_ref().map(|file| &file.path))
    }
}
