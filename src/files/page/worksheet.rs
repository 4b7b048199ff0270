//! A split as a worksheet to print: numbered puzzles with room to work, and then the key.

use askama::Template;

use super::sheets::{Row, pages};
use super::words::{moves_in_words, typeset};
use crate::error::{Problem, Result, unmet};
use crate::jobs::dataset::{Posed, Request};
use crate::request::{DatasetJob, Output, Splits};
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
    puzzles: &'a [Printed<'a>],
    pages: Vec<Vec<Row<'a, Printed<'a>>>>,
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
        Output::FORMAT.to("html"),
        format!(" takes at most {}; lower ", grouped(MOST_PUZZLES)),
        DatasetJob::SIZE
    ))
}

pub(crate) fn worksheet(request: &Request, split: &str, puzzles: &[Posed]) -> String {
    let title = match request.targets.len() {
        1 => format!("Make {}", request.targets),
        _ => "Make the target".to_owned(),
    };
    let split = (request.job.splits != Splits::default()).then(|| split.replace('_', " "));
    let printed = (1..).zip(puzzles).map(|(number, posed)| Printed {
        number,
        cards: &posed.numbers,
        target: posed.target(),
        solution: posed.key.as_ref().map(|key| typeset(&key.to_string())),
        tier: posed.tier.map_or("", |tier| tier.as_str()),
    });
    let warning = if request.job.unsolvable.is_zero() { "" } else { " Some cannot be done." };
    let rules = moves_in_words(request.rules.moves) + warning;
    let puzzles: &[Printed<'_>] = &Vec::from_iter(printed);
    let sheet = Worksheet { title, split, rules, puzzles, pages: pages(puzzles, |it| it.cards) };
    sheet.render().expect("writing to memory cannot fail") + "\n"
}
