//! What a set was made from, and the command that rebuilds it.

use std::fmt::Write;
use std::path::Component;

use itertools::Itertools;

use super::format::Format;
use crate::game::Rules;
use crate::jobs::dataset::{HandSizes, HoldOut, Portion, Request, Sort};
use crate::rating::Model;
use crate::text::{SourceFile, is_dash};

/// All that it takes to make a set again.
pub(crate) struct Recipe<'a> {
    pub(crate) request: &'a Request,
    pub(crate) formats: &'a [Format],
    pub(crate) faces_ten: bool,
    pub(crate) excluded: Vec<SourceFile>,
    pub(crate) excluded_hands: Vec<SourceFile>,
    pub(crate) template: Option<SourceFile>,
    pub(crate) model: Option<SourceFile>,
}

impl Recipe<'_> {
    /// Those of its formats that hold rows.
    pub(crate) fn table_formats(&self) -> Vec<Format> {
        self.formats.iter().copied().filter(|&format| format != Format::Html).collect()
    }

    /// The files that the set depends on, but for its model.
    pub(crate) fn texts(&self) -> impl Iterator<Item = &SourceFile> {
        self.excluded.iter().chain(&self.excluded_hands).chain(&self.template)
    }

    /// All the files that the set depends on.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &SourceFile> {
        self.texts().chain(&self.model)
    }

    /// Gives different files of one name as many of their folders as tell them apart.
    pub(crate) fn with_distinct_names(mut self) -> Self {
        let excluded = self.excluded.iter_mut().chain(&mut self.excluded_hands);
        let mut files = excluded.chain(&mut self.template).chain(&mut self.model).collect_vec();
        let deepest = files.iter().map(|file| file.path.components().count()).max().unwrap_or(0);
        for parts in 2..=deepest {
            let contents = files.iter().map(|file| (&file.name, &file.sha256)).unique();
            let clashes = contents.map(|(name, _)| name.clone()).duplicates().collect_vec();
            for file in files.iter_mut().filter(|file| clashes.contains(&file.name)) {
                let named = file
                    .path
                    .components()
                    .filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
                file.name =
                    named.tail(parts).map(|part| part.as_os_str().to_string_lossy()).join("/");
            }
        }
        self
    }
}

/// A file's name, such that the program cannot take it for a flag or for a built-in model.
pub(super) fn argument(file: &SourceFile) -> String {
    let misleads =
        (file.name.starts_with('-') && !is_dash(&file.path)) || Model::built_in(&file.name).is_ok();
    format!("{}{}", if misleads { "./" } else { "" }, file.name)
}

/// A word as a POSIX shell needs it.
pub(super) fn shell_word(word: &str) -> String {
    match word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,=/:".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace(char::is_control, "?").replace('\'', r"'\''")),
    }
}

/// The rule flags, all spelled out, so that the command needs no game file.
fn rule_flags(rules: &Rules, cards: &HandSizes) -> String {
    let game = Rules::game(&rules.name).ok();
    let (moves, usual) = (rules.moves, game.as_ref().unwrap_or(&Rules::default()).moves);
    let house = [
        (moves.unary != usual.unary || !moves.unary.is_empty())
            .then(|| format!(" --unary {}", moves.unary)),
        (moves.join || usual.join)
            .then(|| if moves.join { " --join" } else { " --no-join" }.to_owned()),
        (moves.in_order() || usual.in_order()).then(|| format!(" --order {}", moves.order)),
    ];
    format!(
        "{}--cards {cards} --deck {} --ops '{}' --steps {} --use {}{}",
        game.map(|game| format!("--game {} ", game.name)).unwrap_or_default(),
        rules.deck,
        moves.ops,
        moves.steps,
        moves.usage,
        house.into_iter().flatten().format("")
    )
}

pub(crate) fn command(recipe: &Recipe<'_>) -> String {
    let request = recipe.request;
    let Request { targets, size, seed, splits, layout, model, filters, .. } = request;
    let mut command = format!(
        "make24 dataset {} --targets {targets} --size {size} --seed {seed} --split {splits}",
        rule_flags(&request.rules, &request.cards)
    );
    let valued = [
        (
            "unsolvable",
            Some(request.unsolvable).filter(|share| *share != Portion::default()).iter().join(""),
        ),
        ("target", request.rules.target.filter(|_| !recipe.excluded.is_empty()).iter().join("")),
        ("hold-out", Some(request.hold_out).filter(|&what| what != HoldOut::Hands).iter().join("")),
        ("tier", filters.tiers.iter().join(",")),
        ("tag", filters.tags.iter().join(",")),
        ("without-tag", filters.without_tags.iter().join(",")),
        ("difficulty", filters.difficulty.iter().join("")),
        ("solutions", filters.solutions.iter().join("")),
        ("sort", Some(request.sort).filter(|&sort| sort != Sort::Random).iter().join("")),
        ("template", recipe.template.iter().map(argument).join("")),
        (
            "model",
            if !request.is_rated() {
                String::new()
            } else if model.is_built_in() {
                model.id().to_owned()
            } else {
                recipe.model.iter().map(argument).join("")
            },
        ),
        // The model is always named, and so brings its own tiers unless these say otherwise.
        (
            "tiers",
            match request.thresholds() {
                Some(own) if own == model.thresholds() => String::new(),
                Some(thresholds) => thresholds.as_tiers().to_string(),
                None => "relative".to_owned(),
            },
        ),
        ("layout", layout.to_string()),
        ("format", recipe.formats.iter().join(",")),
    ];
    let excluded = recipe.excluded.iter().map(|file| ("exclude", argument(file)));
    let hands = recipe.excluded_hands.iter().map(|file| ("exclude-hands", argument(file)));
    let holdings = request.rules.holdings.iter().map(|held| ("holding", held.to_string()));
    let all = valued.into_iter().chain(excluded).chain(hands).chain(holdings);
    for (flag, value) in all.filter(|(_, value)| !value.is_empty()) {
        let _ = write!(command, " --{flag} {}", shell_word(&value));
    }
    for (flag, _) in [
        ("balance-tiers", filters.balance_tiers),
        ("faces-ten", recipe.faces_ten),
        ("draw-target", request.rules.draws_target),
    ]
    .into_iter()
    .filter(|&(_, on)| on)
    {
        let _ = write!(command, " --{flag}");
    }
    command + " --out rebuilt"
}
