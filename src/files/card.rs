//! The dataset card, in Hugging Face's form: the files and their types, the rules, the mix, and the
//! command that rebuilds the set.

use std::fmt::Write;
use std::path::Component;

use itertools::Itertools;
use serde_json::json;

use super::format::Format;
use crate::game::Rules;
use crate::jobs::dataset::{
    HandSizes, HoldOut, Portion, Prompt, Request, Section, Sort, Split, columns,
};
use crate::jobs::table::ColumnType;
use crate::rating::Model;
use crate::text::{SourceFile, grouped, is_dash};

pub(crate) const CARD: &str = "README.md";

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
fn argument(file: &SourceFile) -> String {
    let misleads =
        (file.name.starts_with('-') && !is_dash(&file.path)) || Model::built_in(&file.name).is_ok();
    format!("{}{}", if misleads { "./" } else { "" }, file.name)
}

/// A word as a POSIX shell needs it.
fn shell_word(word: &str) -> String {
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

/// A column's type as the `datasets` library writes it. JSON is also YAML.
fn feature(name: &str, kind: &ColumnType, format: Format) -> serde_json::Value {
    let dtype = |kind: &ColumnType| match kind {
        ColumnType::Bool => "bool",
        ColumnType::Integer => "int64",
        ColumnType::Number => "float64",
        _ => "string",
    };
    let members = |fields: &[(String, ColumnType)]| {
        fields.iter().map(|(name, kind)| feature(name, kind, format)).collect_vec()
    };
    match kind {
        ColumnType::List(item) if format != Format::Csv => match &**item {
            ColumnType::Record(fields) => json!({"name": name, "list": members(fields)}),
            item => json!({"name": name, "list": dtype(item)}),
        },
        ColumnType::Record(fields) if format != Format::Csv => {
            json!({"name": name, "struct": members(fields)})
        }
        _ => json!({"name": name, "dtype": dtype(kind)}),
    }
}

/// Only the first format is declared: `load_dataset` reads a whole folder with one reader. The types
/// are stated, since it would guess wrongly from a split whose lists are all empty.
fn front_matter(request: &Request, format: Format) -> String {
    let files = request
        .splits
        .names()
        .map(|split| format!("  - split: \"{split}\"\n    path: {split}.{format}\n"))
        .join("");
    let features = columns(request)
        .iter()
        .map(|column| format!("  - {}\n", feature(&column.name, &column.kind, format)))
        .join("");
    format!(
        "---\npretty_name: Arithmetic card puzzles\nlanguage:\n- en\n\
         task_categories:\n- text-generation\ntags:\n- math\n- reasoning\n- synthetic\n\
         configs:\n- config_name: default\n  data_files:\n{files}\
         dataset_info:\n- config_name: default\n  features:\n{features}---\n"
    )
}

pub(crate) fn card(
    recipe: &Recipe<'_>,
    prompt: &Prompt,
    splits: &[Split],
    redrawn: Option<&str>,
) -> String {
    let request = recipe.request;
    let mut card = front_matter(request, recipe.formats[0]);
    let (drawn, proof) = match redrawn {
        Some(_) => ("dealt at random", "that was proved"),
        None => ("drawn uniformly", "a complete search found nothing"),
    };
    let order = match request.sort {
        Sort::Random => "",
        Sort::Difficulty => " Each split runs from its easiest puzzle to its hardest.",
    };
    let apart = if request.hold_out == HoldOut::Targets { "hand and no target" } else { "hand" };
    let each = if request.is_mixed() { ", with an equal share for each size of hand" } else { "" };
    let model = request.model.id().replace(|c: char| c == '`' || c.is_control(), " ");
    let of_size = |it: &Section| format!("\n  - {} cards: {}", it.rules.cards, it.thresholds);
    let tiers = (request.thresholds())
        .map_or_else(|| request.sections.iter().map(of_size).join(""), |all| format!(" {all}"));
    let ratings = match request.is_rated() {
        true => format!("- Difficulty model: `{model}`\n- Tiers:{tiers}"),
        false => "- Distinct solutions and difficulty are not defined for these puzzles".to_owned(),
    };
    let _ = write!(
        card,
        "\n# Arithmetic card puzzles\n\n\
         Each row asks for an expression that makes a target from some numbers. The puzzles were {drawn}, without \
         repeats, from those that pass the filters in the command below{each}. No {apart} is in two splits. Every solution was checked in \
         exact arithmetic, and a row is unsolvable only if {proof}.{order}{}\n\n\
         ## Rules\n\n- Hands: `{}`\n- Targets: {}\n{ratings}\n\nThe prompt:\n\n{}\n\n## Mix\n\n",
        redrawn.map(|remark| format!(" {remark}")).unwrap_or_default(),
        request.rules.describe_with(&request.cards),
        request.targets,
        prompt.0.lines().map(|line| format!("    {line}")).format("\n")
    );
    let names = ["rows", "unsolvable"]
        .into_iter()
        .chain(splits[0].tiers.keys().map(|tier| tier.as_str()))
        .chain(splits[0].tags.keys().map(|tag| tag.as_str()))
        .map(str::to_owned)
        .chain(
            request.cards.iter().filter(|_| request.is_mixed()).map(|size| format!("{size} cards")),
        )
        .collect_vec();
    let _ = writeln!(
        card,
        "| split | {} |\n|---|{}",
        names.iter().format(" | "),
        "--:|".repeat(names.len())
    );
    for Split { name, rows, unsolvable, tiers, tags, hand_sizes, .. } in splits {
        let counts = [rows, unsolvable].into_iter().chain(tiers.values()).chain(tags.values());
        let counts = counts.chain(hand_sizes.values().filter(|_| request.is_mixed()));
        let _ = writeln!(card, "| {name} | {} |", counts.copied().map(grouped).format(" | "));
    }
    card += "\n## Columns\n\n| column | meaning |\n|---|---|\n";
    for column in columns(request) {
        let _ = writeln!(card, "| `{}` | {} |", column.name, column.about);
    }
    let _ = write!(
        card,
        "\n## Rebuilding and grading\n\nmake24 {} writes the same rows on any machine with:\n\n    {}\n\n",
        env!("CARGO_PKG_VERSION"),
        command(recipe)
    );
    for file in recipe.inputs() {
        let _ = writeln!(
            card,
            "It needs this file:\n\n    {}  {}\n",
            file.sha256,
            shell_word(&argument(file))
        );
    }
    card + "To grade replies, add them as a column `reply`. Each row carries its rules, so then run:\n\n    make24 grade replies.jsonl\n"
}
