//! The flags that choose rules and a model, and the folder that is named for them.

use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;

use super::word;
use crate::error::{Error, Result};
use crate::files::read::{Source, read_text};
use crate::game::{Op, Rules, Steps, Use};
use crate::rating::Model;
use crate::text::{sha256, slug};

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// classic, poker, make10, countdown, krypto, or a game file; the other flags override it
    #[arg(long, value_name = "NAME|FILE.toml", default_value = "classic")]
    game: PathBuf,

    /// Cards in a hand, 2 to 8
    #[arg(long, value_name = "N")]
    cards: Option<usize>,

    /// 1-9 has any number of copies of each card, 1-13x4 has four, and in 1-10x2,25 the 25 is single
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    deck: Option<String>,

    /// The number to make, 1 to 1000000000
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) target: Option<u32>,

    /// Some of '+-*/'; - needs +, and / needs *
    #[arg(long, allow_hyphen_values = true)]
    ops: Option<String>,

    /// With whole, every step gives a whole number, zero or more
    #[arg(long, value_parser = word::<Steps>())]
    steps: Option<Steps>,

    /// Whether a solution holds every card, or any of them
    #[arg(long = "use", value_name = "USE", value_parser = word::<Use>())]
    usage: Option<Use>,
}

/// Whether a flag's value is a file's path, rather than the name of something built in.
fn is_path(value: &Path, is_built_in: bool) -> bool {
    !is_built_in
        && (value.exists() || value.extension().is_some() || value.components().count() > 1)
}

/// Something built in by its name, or else read from a file.
fn load<T>(
    value: &Path,
    flag: &str,
    built_in: fn(&str) -> Result<T>,
    from_toml: fn(&str) -> Result<T>,
) -> Result<T> {
    let known = built_in(&value.to_string_lossy());
    match is_path(value, known.is_ok()) {
        true => {
            from_toml(&read_text(&Source::new(value))?).map_err(|error| error.at(value.display()))
        }
        false => known.map_err(|error| error.at(flag)),
    }
}

impl RuleFlags {
    pub(super) fn rules(&self) -> Result<Rules> {
        let flag = |name: &'static str| move |error: Error| error.at(name);
        let mut rules = load(&self.game, "--game", Rules::game, Rules::from_toml)?;
        if let Some(cards) = self.cards {
            rules = rules.with_cards(cards).map_err(flag("--cards"))?;
        }
        if let Some(deck) = &self.deck {
            rules = rules.with_deck(deck).map_err(flag("--deck"))?;
        }
        if let Some(target) = self.target {
            rules = rules.with_target(target).map_err(flag("--target"))?;
        }
        if let Some(ops) = &self.ops {
            rules = rules.with_ops(ops).map_err(flag("--ops"))?;
        }
        rules.moves.steps = self.steps.unwrap_or(rules.moves.steps);
        rules.moves.usage = self.usage.unwrap_or(rules.moves.usage);
        Ok(rules)
    }
}

#[derive(Args)]
pub(super) struct ModelFlag {
    /// The difficulty model: a built-in one's id, or a file from `calibrate` [default: human-1]
    #[arg(long, value_name = "ID|FILE.toml")]
    model: Option<PathBuf>,
}

impl ModelFlag {
    pub(super) fn model(&self) -> Result<Model> {
        self.model.as_ref().map_or_else(
            || Ok(Model::default()),
            |value| load(value, "--model", Model::built_in, Model::from_toml),
        )
    }

    pub(super) fn file(&self) -> Option<&Path> {
        self.model.as_deref().filter(|value| Model::built_in(&value.to_string_lossy()).is_err())
    }
}

/// The folder for a census (with its model) or a sweep: the game's name, then whatever differs
/// from the built-in game of that name, so that different jobs never share a folder.
pub(super) fn default_folder(rules: &Rules, census: Option<&Model>) -> PathBuf {
    let built_in = Rules::game(&rules.name).ok().filter(|game| game.name == rules.name);
    let name = Some(slug(&rules.name))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "game".to_owned());
    let describe = |rules: &Rules| {
        let ops = rules.moves.ops.iter().map(|op| match op {
            Op::Add => "add",
            Op::Subtract => "sub",
            Op::Multiply => "mul",
            Op::Divide => "div",
        });
        [
            format!("cards{}", rules.cards),
            format!("deck{}", rules.deck),
            if census.is_some() {
                format!("target{}", rules.target.unwrap_or(0))
            } else {
                format!("targets{}", rules.targets)
            },
            ops.format("_").to_string(),
            rules.moves.steps.to_string(),
            rules.moves.usage.to_string(),
        ]
    };
    let usual = describe(built_in.as_ref().unwrap_or(&Rules::default()));
    let differences = describe(rules)
        .into_iter()
        .zip(usual)
        .filter(|(part, usual)| part != usual)
        .map(|(part, _)| part.replace(',', "_"));
    let model = census
        .filter(|&model| *model != Model::default())
        .map(|model| format!("model{}", model.fingerprint()));
    // A user's game called "classic sweep" must not land on the classic sweep.
    let own = (built_in.is_none() && Rules::game(name.split('-').next().unwrap_or("")).is_ok())
        .then(|| "own".to_owned());
    let mut folder = own
        .into_iter()
        .chain([name])
        .chain(census.is_none().then(|| "sweep".to_owned()))
        .chain(differences)
        .chain(model)
        .join("-");
    if folder.len() > 100 {
        folder = format!("{}-{}", &folder[..80], &sha256(&folder)[..12]);
    }
    Path::new("reports").join(folder)
}
