//! The dataset card, in Hugging Face's form: the files and their types, the rules, the mix, and the
//! command that rebuilds the set.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::json;

use super::rows::{Prompt, columns};
use super::{Request, Sources, SplitContents};
use crate::files::format::Format;

use crate::game::Rules;
use crate::jobs::table::ColumnType;
use crate::rating::{Model, Tag, Tier};
use crate::text::{Word, grouped};

pub(super) const CARD: &str = "README.md";

/// A word as a POSIX shell needs it.
fn shell_word(word: &str) -> String {
    match word.chars().all(|c| c.is_ascii_alphanumeric() || "-_.,=".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace(char::is_control, "?").replace('\'', r"'\''")),
    }
}

/// The rule flags, all spelled out, so that the command needs no game file.
fn rule_flags(rules: &Rules) -> String {
    let game =
        Rules::game(&rules.name).map(|game| format!("--game {} ", game.name)).unwrap_or_default();
    let moves = rules.moves;
    format!(
        "{game}--cards {} --deck {} --ops '{}' --steps {} --use {}",
        rules.cards, rules.deck, moves.ops, moves.steps, moves.usage
    )
}

pub(super) fn command(request: &Request, sources: &Sources) -> String {
    let Request { targets, size, seed, splits, layout, model, .. } = request;
    let mut command = format!(
        "make24 dataset {} --targets {targets} --size {size} --seed {seed} --split {splits}",
        rule_flags(&request.rules)
    );
    let is_built_in = Model::built_in(model.id()).is_ok_and(|built_in| built_in == *model);
    let valued = [
        ("unsolvable", Some(request.unsolvable).filter(|share| share.0 > 0).iter().join("")),
        ("target", request.rules.target.filter(|_| !sources.excluded.is_empty()).iter().join("")),
        ("tier", request.tiers.iter().join(",")),
        ("tag", request.tags.iter().join(",")),
        ("without-tag", request.without_tags.iter().join(",")),
        ("template", sources.template.iter().map(|file| &file.name).join("")),
        (
            "model",
            if is_built_in {
                model.id().to_owned()
            } else {
                sources.model.iter().map(|file| &file.name).join("")
            },
        ),
        ("layout", layout.to_string()),
        ("format", request.formats.iter().join(",")),
    ];
    let excluded = sources.excluded.iter().map(|file| ("exclude", file.name.clone()));
    for (flag, value) in valued.into_iter().chain(excluded).filter(|(_, value)| !value.is_empty()) {
        let _ = write!(command, " --{flag} {}", shell_word(&value));
    }
    for (flag, _) in [("balance-tiers", request.balance_tiers), ("faces-ten", request.faces_ten)]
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
fn front_matter(request: &Request) -> String {
    let format = request.formats[0];
    let files = request
        .splits
        .0
        .iter()
        .map(|(split, _)| format!("  - split: \"{split}\"\n    path: {split}.{format}\n"))
        .join("");
    let features = columns(request.layout)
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

pub(super) fn card(
    request: &Request,
    sources: &Sources,
    prompt: &Prompt,
    tallies: &[SplitContents],
) -> String {
    let mut card = front_matter(request);
    let _ = write!(
        card,
        "\n# Arithmetic card puzzles\n\n\
         Each row asks for an expression that makes a target from some numbers. The puzzles were drawn uniformly, without \
         repeats, from those that pass the filters in the command below. No hand is in two splits. Every solution was checked in \
         exact arithmetic, and a row is unsolvable only if a complete search found nothing.\n\n\
         ## Rules\n\n- Hands: `{}`\n- Targets: {}\n- Difficulty model: `{}`\n\nThe prompt:\n\n{}\n\n## Mix\n\n",
        request.rules.describe(),
        request.targets,
        request.model.id().replace(|c: char| c == '`' || c.is_control(), " "),
        prompt.0.lines().map(|line| format!("    {line}")).format("\n")
    );
    let names = ["rows", "unsolvable"]
        .into_iter()
        .chain(Tier::ALL.iter().map(|tier| tier.as_str()))
        .chain(Tag::ALL.iter().map(|tag| tag.as_str()))
        .collect_vec();
    let _ = writeln!(
        card,
        "| split | {} |\n|---|{}",
        names.iter().format(" | "),
        "--:|".repeat(names.len())
    );
    for ((split, _), tally) in request.splits.0.iter().zip(tallies) {
        let counts = [tally.rows, tally.unsolvable()]
            .into_iter()
            .chain(tally.tiers)
            .chain(tally.tags.iter().copied());
        let _ = writeln!(card, "| {split} | {} |", counts.map(grouped).format(" | "));
    }
    card += "\n## Columns\n\n| column | meaning |\n|---|---|\n";
    for column in columns(request.layout) {
        let _ = writeln!(card, "| `{}` | {} |", column.name, column.about);
    }
    let _ = write!(
        card,
        "\n## Rebuilding and grading\n\nmake24 {} writes the same rows on any machine with:\n\n    {}\n\n",
        env!("CARGO_PKG_VERSION"),
        command(request, sources)
    );
    for file in sources.all() {
        let _ = writeln!(
            card,
            "It needs this file:\n\n    {}  {}\n",
            file.sha256,
            shell_word(&file.name)
        );
    }
    let _ = writeln!(
        card,
        "To grade replies, add them as a column `reply`, then run:\n\n    make24 grade replies.jsonl {}",
        rule_flags(&request.rules)
    );
    card
}
