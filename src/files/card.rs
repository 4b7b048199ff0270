//! The dataset card, in Hugging Face's form: the files and their types, the rules, the mix, and the
//! command that rebuilds the set.

use std::fmt::Write;

use itertools::Itertools;
use serde_json::json;

use super::format::Format;
use super::recipe::{Recipe, argument, command, shell_word};
use crate::jobs::dataset::{HoldOut, Prompt, Request, Section, Sort, Split, columns};
use crate::jobs::table::ColumnType;
use crate::text::grouped;

pub(crate) const CARD: &str = "README.md";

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
