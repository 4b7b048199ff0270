//! A split as a worksheet to print: numbered puzzles with room to work, and then the key.

use askama::Template;
use itertools::Itertools;

use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};
use crate::game::Moves;
use crate::jobs::dataset::{Posed, Request, Splits};
use crate::text::grouped;

/// The most puzzles in one set's worksheets: over a thousand pages.
const MOST_PUZZLES: u64 = 10_000;

#[derive(Template)]
#[template(path = "worksheet.html")]
struct Worksheet<'a> {
    title: String,
    /// Unless the set has only the default one.
    split: Option<String>,
    rules: String,
    puzzles: Vec<Printed<'a>>,
}

struct Printed<'a> {
    number: usize,
    cards: &'a [u32],
    target: u32,
    solution: Option<String>,
    tier: &'static str,
}

pub(crate) fn check_worksheet_size(puzzles: u64) -> Result<()> {
    if puzzles <= MOST_PUZZLES {
        return Ok(());
    }
    Err(unmet!(
        Problem::TooLarge,
        format!("{} puzzles are too many to print, and ", grouped(puzzles)),
        Setting::Format.to("html"),
        format!(" takes at most {}; lower ", grouped(MOST_PUZZLES)),
        Setting::Size
    ))
}

/// With the signs that are taught at school.
fn typeset(text: &str) -> String {
    text.replace('*', "×").replace('/', "÷").replace('-', "−").replace("sqrt", "√")
}

fn rules_in_brief(moves: Moves, has_unsolvable: bool) -> String {
    let cards =
        if moves.any_cards() { "any of the cards, each at most once" } else { "every card once" };
    let order = if moves.in_order() { ", in the order shown" } else { "" };
    let signs = typeset(&moves.ops.iter().join(" "));
    let unary = moves.unary.iter().map(|unary| unary.noun());
    let extras =
        unary.chain(moves.join.then_some("joined digits")).map(|it| format!(", {it}")).join("");
    let steps = match moves.whole_steps() {
        true => " No fractions or negative numbers.",
        false if moves.ops.divide => " Fractions are allowed.",
        false => "",
    };
    let warning = if has_unsolvable { " Some cannot be done." } else { "" };
    format!("Use {cards}{order}, with {signs}{extras} and brackets.{steps}{warning}")
}

pub(crate) fn worksheet(request: &Request, split: &str, puzzles: &[Posed]) -> String {
    let title = match request.targets.len() {
        1 => format!("Make {}", request.targets),
        _ => "Make the target".to_owned(),
    };
    let split = (request.splits != Splits::default()).then(|| split.replace('_', " "));
    let printed = (1..).zip(puzzles).map(|(number, posed)| Printed {
        number,
        cards: &posed.numbers,
        target: posed.target(),
        solution: posed.key.as_ref().map(|key| typeset(&key.to_string())),
        tier: posed.tier.map_or("", |tier| tier.as_str()),
    });
    let rules = rules_in_brief(request.rules.moves, !request.unsolvable.is_zero());
    let sheet = Worksheet { title, split, rules, puzzles: printed.collect() };
    sheet.render().expect("writing to memory cannot fail") + "\n"
}
