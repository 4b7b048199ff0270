//! The folder that is named for a job.

use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::game::{Op, Rules, Sampling};
use crate::load::sha256;
use crate::rating::Model;
use crate::solver::Solver;
use crate::text::slug;

/// The folder for a census, given the rules as it takes them.
pub(crate) fn census_folder(rules: &Rules, solver: &Solver, sampling: Option<Sampling>) -> PathBuf {
    let targets = |rules: &Rules| match rules.target {
        Some(target) => format!("target{target}"),
        None => format!("targets{}", rules.targets),
    };
    let (model, usual) = (&solver.model, Rules::game(&rules.name).ok().and_then(|game| game.tiers));
    let is_default = model.rates_as(&Model::default());
    let tiers = match solver.tiers() {
        tiers if tiers == usual => None,
        Some(tiers) => Some(format!("tiers{tiers}").replace(',', "_")),
        // A game file may have a built-in game's name, and not its tiers.
        None => is_default.then(|| slug(model.id())),
    };
    let model = (!is_default).then(|| match model.is_built_in() {
        true => slug(model.id()),
        false => format!("model{}", model.fingerprint()),
    });
    folder(rules, None, targets, model.into_iter().chain(tiers).chain(sampling.map(sample)))
}

/// The same for a sweep.
pub(crate) fn sweep_folder(rules: &Rules, sampling: Option<Sampling>) -> PathBuf {
    folder(rules, Some("sweep"), |rules| format!("targets{}", rules.targets), sampling.map(sample))
}

fn sample(Sampling { deals, seed }: Sampling) -> String {
    format!("sample{deals}-seed{seed}")
}

/// The game's name, then whatever differs from the built-in game of that name, so that different
/// jobs never share a folder.
fn folder(
    rules: &Rules,
    command: Option<&str>,
    targets: impl Fn(&Rules) -> String,
    options: impl IntoIterator<Item = String>,
) -> PathBuf {
    let built_in = Rules::game(&rules.name).ok().filter(|game| game.name == rules.name);
    let name = Some(slug(&rules.name))
        .filter(|name| !name.is_empty())
        .unwrap_or_else(|| "game".to_owned());
    let describe = |rules: &Rules| {
        let ops = rules.moves.ops.iter().map(Op::word);
        [
            format!("cards{}", rules.cards),
            format!("deck{}", rules.deck),
            targets(rules),
            ops.format("_").to_string(),
            rules.moves.steps.to_string(),
            rules.moves.usage.to_string(),
            rules.holdings.iter().map(|held| format!("holding{held}").replace(':', "of")).join("-"),
            if rules.draws_target { "drawn" } else { "" }.to_owned(),
            if rules.moves.unary.is_empty() {
                "nounary".to_owned()
            } else {
                rules.moves.unary.to_string()
            },
            if rules.moves.join { "join" } else { "nojoin" }.to_owned(),
            if rules.moves.decimals { "decimals" } else { "nodecimals" }.to_owned(),
            format!("order{}", rules.moves.order),
        ]
    };
    let usual = describe(built_in.as_ref().unwrap_or(&Rules::default()));
    let differences = describe(rules)
        .into_iter()
        .zip(usual)
        .filter(|(part, usual)| part != usual)
        .map(|(part, _)| part.replace(',', "_"));
    // A user's game called "classic sweep" must not land on the classic sweep.
    let mut beginnings = name.match_indices('-').map(|(end, _)| &name[..end]).chain([&name[..]]);
    let own = (built_in.is_none() && beginnings.any(|start| Rules::game(start).is_ok()))
        .then(|| "own".to_owned());
    let mut folder = own
        .into_iter()
        .chain([name.clone()])
        .chain(command.map(str::to_owned))
        .chain(differences)
        .chain(options)
        .join("-");
    if folder.len() > 100 {
        folder = format!("{}-{}", &folder[..80], &sha256(&folder)[..12]);
    }
    Path::new("reports").join(folder)
}
