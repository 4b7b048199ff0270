//! The folder that is named for a job.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::game::{Op, Rules};
use crate::rating::Model;
use crate::text::{sha256, slug};

/// The folder for a census (with its model) or a sweep: the game's name, then whatever differs
/// from the built-in game of that name, so that different jobs never share a folder.
pub(crate) fn default_folder(rules: &Rules, census: Option<&Model>) -> PathBuf {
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
