//! The dataset card, in Hugging Face's form: the files and their types, the rules, the mix, and the
//! command that rebuilds the set.

use itertools::Itertools;
use serde_json::json;

use super::recipe::{Recipe, argument, command, shell_word};
use crate::jobs::dataset::{Prompt, Request, Section, Split, columns};
use crate::jobs::table::ColumnType;
use crate::load::sha256;
use crate::request::{Format, HoldOut, Layout, Sort};
use crate::text::grouped;

pub(crate) const CARD: &str = "README.md";
const GRADING: &str = "To grade replies, add them as a column `reply`. Each row carries its rules, so then run:\n\n    make24 grade replies.jsonl";
const VERL: &str = "## Training with verl\n\nverl has no scorer for this `data_source`. Install make24's Python package, which has one that follows each row's rules, and start the trainer with:\n\n    reward.custom_reward_function.path=pkg://make24.rewards reward.custom_reward_function.name=compute_score";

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

/// Only the first format that it reads is declared: `load_dataset` reads a whole folder with one reader. The types
/// are stated, since it would guess wrongly from a split whose lists are all empty.
///
/// Its cache goes by the folder's name and these lines, and not by the files. So they hold a digest of the
/// card's `text`, which has all that decides the rows.
fn front_matter(request: &Request, format: Format, text: &str) -> String {
    let digest = &sha256(text)[..16];
    let files = request
        .job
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
         dataset_info:\n- config_name: default\n  description: Arithmetic card puzzles, set {digest}\n  features:\n{features}---\n"
    )
}

/// `redrawn` says how many large hands were passed over, if it has any.
pub(crate) fn card(
    recipe: &Recipe<'_>,
    prompt: &Prompt,
    splits: &[Split],
    redrawn: Option<&str>,
) -> String {
    let (request, format) = (recipe.request, recipe.table_formats().first().copied());
    let has_prompt = format.is_some() && !request.job.layout.has_positions();
    let opening = match format {
        None => "Each puzzle asks for an expression that makes a target from some numbers.",
        Some(_) if has_prompt => {
            "Each row asks for an expression that makes a target from some numbers."
        }
        Some(_) if request.job.layout == Layout::Hints => {
            "Each puzzle asks for an expression that makes a target from some numbers. Each row is a position that can arise in one of them and still be won. Any other position is lost."
        }
        Some(_) => {
            "Each puzzle asks for an expression that makes a target from some numbers. Each row is a position along one solution, with every legal step from it."
        }
    };
    let sheets = recipe.formats.contains(&Format::Html).then(|| {
        let files = request
            .job
            .splits
            .names()
            .map(|split| format!("[{split}.html]({split}.html)"))
            .join(", ");
        format!("To print, with the answer key on pages of its own: {files}.")
    });
    let lines = prompt.text.lines().map(|line| format!("    {line}"));
    let parts = [
        Some("# Arithmetic card puzzles".to_owned()),
        Some(format!("{opening} {}", method(request, redrawn))),
        sheets,
        Some(format!("## Rules\n\n{}", rules(request))),
        has_prompt.then(|| format!("The prompt:\n\n{}", lines.format("\n"))),
        Some(format!("## Mix\n\n{}", mix(request, splits))),
        format.map(|_| format!("## Columns\n\n{}", meanings(request))),
        Some(format!("## Rebuilding{}", if has_prompt { " and grading" } else { "" })),
        Some(rebuilding(recipe)),
        has_prompt.then(|| GRADING.to_owned()),
        (has_prompt && request.job.layout == Layout::Verl).then(|| VERL.to_owned()),
    ];
    let text = parts.into_iter().flatten().join("\n\n") + "\n";
    let declared = recipe.table_formats().into_iter().find(|&format| format != Format::Sqlite);
    declared.map(|format| front_matter(request, format, &text) + "\n").unwrap_or_default() + &text
}

fn method(request: &Request, redrawn: Option<&str>) -> String {
    let (drawn, proof) = match redrawn {
        Some(_) => ("dealt at random", "that was proved"),
        None if request.job.matched => (
            "drawn as near twins, solvable and unsolvable, that are alike in size and parity",
            "a complete search found nothing",
        ),
        None => ("drawn uniformly", "a complete search found nothing"),
    };
    let each = if request.is_mixed() { ", with an equal share for each size of hand" } else { "" };
    let apart = match request.job.hold_out {
        HoldOut::Hands => "No hand is in two splits.",
        HoldOut::Targets => {
            "Each split drew from hands and targets of its own, so neither is in two splits."
        }
    };
    let order = match request.job.sort {
        Sort::Random => "",
        Sort::Difficulty => " Each split runs from its easiest puzzle to its hardest.",
    };
    format!(
        "The puzzles were {drawn}, without repeats, from those that pass the filters in the command below{each}. \
         {apart} Every solution was checked in exact arithmetic, and a puzzle is unsolvable only if {proof}.{order}{}",
        redrawn.map(|remark| format!(" {remark}")).unwrap_or_default()
    )
}

fn rules(request: &Request) -> String {
    let model = request.model.id().replace(|c: char| c == '`' || c.is_control(), " ");
    let of_size = |it: &Section| format!("\n  - {} cards: {}", it.rules.cards, it.thresholds);
    let tiers = (request.thresholds())
        .map_or_else(|| request.sections.iter().map(of_size).join(""), |all| format!(" {all}"));
    let ratings = match request.is_rated() {
        true => format!("- Difficulty model: `{model}`\n- Tiers:{tiers}"),
        false => "- Distinct solutions and difficulty are not defined for these puzzles".to_owned(),
    };
    let hands = request.rules.describe_with(&request.cards);
    format!("- Hands: `{hands}`\n- Targets: {}\n{ratings}", request.targets)
}

fn mix(request: &Request, splits: &[Split]) -> String {
    let counts = |split: &Split| {
        let all = split.positions.map_or(vec![("rows", split.rows)], |rows| {
            vec![("rows", rows), ("puzzles", split.rows)]
        });
        let tiers = split.tiers.iter().map(|(tier, &rows)| (tier.as_str(), rows));
        let tags = split.tags.iter().map(|(tag, &rows)| (tag.as_str(), rows));
        let named =
            all.into_iter().chain([("unsolvable", split.unsolvable)]).chain(tiers).chain(tags);
        let sizes = split.hand_sizes.iter().filter(|_| request.is_mixed());
        let sizes = sizes.map(|(cards, &rows)| (format!("{cards} cards"), rows));
        named.map(|(name, rows)| (name.to_owned(), rows)).chain(sizes).collect_vec()
    };
    let line = |split: &Split| {
        format!(
            "| {} | {} |",
            split.name,
            counts(split).iter().map(|&(_, rows)| grouped(rows)).format(" | ")
        )
    };
    let names = counts(&splits[0]).into_iter().map(|(name, _)| name).collect_vec();
    format!(
        "| split | {} |\n|---|{}\n{}",
        names.join(" | "),
        "--:|".repeat(names.len()),
        splits.iter().map(line).format("\n")
    )
}

fn meanings(request: &Request) -> String {
    let lines = columns(request).into_iter().map(|it| format!("| `{}` | {} |", it.name, it.about));
    format!("| column | meaning |\n|---|---|\n{}", lines.format("\n"))
}

fn rebuilding(recipe: &Recipe<'_>) -> String {
    let needs = recipe.inputs().map(|file| {
        format!("\n\nIt needs this file:\n\n    {}  {}", file.sha256, shell_word(&argument(file)))
    });
    format!(
        "make24 {} writes the same rows on any machine with:\n\n    {}{}",
        env!("CARGO_PKG_VERSION"),
        command(recipe),
        needs.format("")
    )
}
