//! A set's rows: the columns of each layout.

use std::fmt::Write;

use itertools::Itertools;

use super::prompt::Prompt;
use super::request::Request;
use super::values::Layout;
use crate::game::{AnyPuzzle, MAX_CARDS};
use crate::jobs::answer::Answered;
use crate::jobs::puzzle::{answer_columns, target_column};
use crate::jobs::shuffle::mix;
use crate::jobs::table::{Cell, Column, ColumnType};
use crate::rating::Thresholds;
use crate::text::sha256;

fn id_column() -> Column {
    Column::new("id", ColumnType::Text, "A digest of the hand and target.")
}

fn rules_column() -> Column {
    Column::new(
        "rules",
        ColumnType::Text,
        "What a step may do, as the flags that make24 follows for this row.",
    )
}

/// The columns that follow the prompt, or that `verl` keeps in `extra_info`.
fn key_columns(request: &Request) -> [Column; 8] {
    let [solvable, solutions, difficulty, tier, tags, easiest] = answer_columns(request.is_rated());
    let steps = Column::new(
        "steps",
        ColumnType::Text.list(),
        "The solution's steps, each with the numbers left after it.",
    );
    [
        solvable,
        solutions,
        difficulty,
        tier,
        tags,
        Column { name: "solution".to_owned(), ..easiest },
        steps,
        rules_column(),
    ]
}

fn extra_info(request: &Request) -> Vec<Column> {
    let place = [
        Column::new("split", ColumnType::Text, ""),
        Column::new("index", ColumnType::Integer, ""),
        id_column(),
    ];
    place.into_iter().chain(key_columns(request)).collect()
}

pub(crate) fn columns(request: &Request) -> Vec<Column> {
    if request.layout == Layout::Plain {
        let about = if request.rules.moves.in_order() {
            "The cards, in their fixed order."
        } else {
            "The cards, shuffled."
        };
        let numbers = Column::new("numbers", ColumnType::Integer.list(), about);
        let prompt = Column::new("prompt", ColumnType::Text, "The puzzle and its rules in words.");
        return [id_column(), numbers, target_column(), prompt]
            .into_iter()
            .chain(key_columns(request))
            .collect();
    }
    let ground_truth = ColumnType::record([
        ("target", ColumnType::Integer),
        ("numbers", ColumnType::Integer.list()),
    ]);
    let extra = extra_info(request).into_iter().map(|column| (column.name, column.kind)).collect();
    vec![
        Column::new("data_source", ColumnType::Text, "Always make24."),
        Column::new(
            "prompt",
            ColumnType::record([("role", ColumnType::Text), ("content", ColumnType::Text)]).list(),
            "One message from the user.",
        ),
        Column::new("ability", ColumnType::Text, "Always math."),
        Column::new(
            "reward_model",
            ColumnType::record([("style", ColumnType::Text), ("ground_truth", ground_truth)]),
            "The puzzle.",
        ),
        Column::new(
            "extra_info",
            ColumnType::Record(extra),
            "The row's split and index, and the puzzle's rating, solution and rules.",
        ),
    ]
}

fn shuffle(numbers: &mut [u32], seed: u64) {
    let mut noise = seed;
    for last in (1..numbers.len()).rev() {
        // One word of noise is enough only for a few cards.
        if last >= MAX_CARDS {
            noise = mix(seed ^ last as u64);
        }
        numbers.swap(last, (noise % (last as u64 + 1)) as usize);
        noise /= last as u64 + 1;
    }
}

pub(super) struct RowMaker<'a> {
    request: &'a Request,
    prompt: &'a Prompt,
    extra_info: Vec<Column>,
    rules: String,
}

impl<'a> RowMaker<'a> {
    pub(super) fn new(request: &'a Request, prompt: &'a Prompt) -> Self {
        Self {
            request,
            prompt,
            extra_info: extra_info(request),
            rules: request.rules.moves.to_row_text(),
        }
    }

    /// Gives `push` the cells of one row. `noise` decides the order of its numbers.
    pub(super) fn row(
        &self,
        puzzle: &AnyPuzzle,
        (answered, thresholds): (Answered<'_>, Thresholds),
        noise: u64,
        (split, index): (&str, usize),
        push: impl FnOnce(&[Cell<'_>]),
    ) {
        let moves = self.request.rules.moves;
        let mut numbers = puzzle.position().cards().expect("a set's puzzles are hands");
        if !moves.in_order() {
            shuffle(&mut numbers, noise);
        }
        // The letter keeps a CSV reader from taking an id for a number.
        let mut id = "p".to_owned();
        let _ = write!(id, "{:.16}", sha256(puzzle.to_string()));
        let (prompt, steps) =
            (self.prompt.fill(&numbers, puzzle.target()), answered.steps(0, puzzle, moves));
        let (id, target) = (Cell::Plain(&id), Cell::Count(puzzle.target().into()));
        let answer = answered
            .cells(thresholds)
            .into_iter()
            .chain([Cell::Lines(&steps), Cell::Text(&self.rules)]);
        if self.request.layout == Layout::Plain {
            let question = [id, Cell::Cards(&numbers), target, Cell::Text(&prompt)];
            return push(&question.into_iter().chain(answer).collect_vec());
        }
        let message = [("role", Cell::Plain("user")), ("content", Cell::Text(&prompt))];
        let ground_truth = [("target", target), ("numbers", Cell::Cards(&numbers))];
        let extra = [Cell::Plain(split), Cell::Count(index as u128), id].into_iter().chain(answer);
        let extra_info = self.extra_info.iter().map(|column| column.name.as_str()).zip(extra);
        push(&[
            Cell::Plain("make24"),
            Cell::List(&[Cell::Record(&message)]),
            Cell::Plain("math"),
            Cell::Record(&[
                ("style", Cell::Plain("rule")),
                ("ground_truth", Cell::Record(&ground_truth)),
            ]),
            Cell::Record(&extra_info.collect_vec()),
        ]);
    }
}
