//! The columns that describe one puzzle, wherever it appears.

use crate::answer::{Answered, Decider};
use crate::game::{AnyPuzzle, Moves, Selection};
use crate::jobs::table::{Cell, Column, ColumnType};
use crate::rating::{Rated, Tags, Thresholds};
use crate::text::part_of;

pub(crate) fn hand_column() -> Column {
    Column::new("hand", ColumnType::Integer.list(), "The cards, in ascending order.")
}

/// The same where the order of the cards may be fixed.
pub(crate) fn dealt_hand_column(in_order: bool) -> Column {
    if in_order {
        Column { about: "The cards, in the order dealt.", ..hand_column() }
    } else {
        hand_column()
    }
}

pub(crate) fn target_column() -> Column {
    Column::integer("target", "The number to make.")
}

/// If they are `weighted`, a row is a puzzle whose target is drawn from a finite deck.
pub(crate) fn deals_column(hands: &Selection, weighted: bool) -> Column {
    let about = match (hands.sampling().is_some(), weighted) {
        (false, false) if hands.in_order => "The ordered draws that give it.",
        (false, true) if hands.in_order => {
            "The ordered draws that give the hand, times the copies of the target that it leaves."
        }
        (false, false) => {
            "How many ways there are to be dealt: ordered draws, or combinations of a finite deck's cards."
        }
        (false, true) => {
            "The combinations of the deck's cards that give the hand, times the copies of the target that it leaves."
        }
        (true, false) => "1, since each row is one random deal of a sample.",
        (true, true) => "The copies of the target that this random deal of a sample leaves.",
    };
    Column::integer("deals", about)
}

pub(crate) fn fewest_cards_column() -> Column {
    Column::integer("fewest_cards", "The fewest cards that make the target.")
}

#[inline(always)]
pub(crate) fn fewest_cards_cell(answered: Answered<'_>) -> Cell<'static> {
    Cell::or_null(answered.fewest_cards(), |cards| Cell::Count(cards as u128))
}

pub(crate) fn nearest_columns() -> [Column; 2] {
    let nearest = "The whole number nearest to the target that the hand makes; the lower of two.";
    [
        Column::integer("nearest", nearest),
        Column::integer("distance", "How far that is from the target."),
    ]
}

/// They are empty where no whole number is known to be the nearest.
pub(crate) fn nearest_cells(
    puzzle: &AnyPuzzle,
    answered: Answered<'_>,
    decider: &mut Decider<'_>,
) -> [Cell<'static>; 2] {
    let target = u128::from(puzzle.target());
    let value = answered.is_solvable().then_some(target);
    let value = value.or_else(|| decider.nearest(puzzle).ok().map(|(value, _)| value));
    value.map_or([Cell::Null; 2], |value| [value, value.abs_diff(target)].map(Cell::Count))
}

pub(super) fn error_column() -> Column {
    Column::text("error", "Why the row could not be done.")
}

/// The line of a summary that counts the rows with an error.
pub(super) fn unreadable_line(rows: u64, whole: u64) -> (&'static str, String) {
    ("unreadable", part_of(rows, whole) + if rows > 0 { "; see the error column" } else { "" })
}

pub(crate) fn rating_columns() -> [Column; 6] {
    [
        Column::new("solvable", ColumnType::Bool, "Whether the hand makes the target."),
        Column::integer("solutions", "The number of distinct solutions."),
        Column::number(
            "difficulty",
            "The model's rating; higher is harder. Missing if there is no solution.",
        ),
        Column::text("tier", "easy, medium, hard or expert."),
        Column::new(
            "tags",
            ColumnType::Text.list(),
            "Any of unique, fraction, division, additive, large and branching.",
        ),
        Column::text("easiest", "The solution that the model finds easiest."),
    ]
}

/// The same columns, described for puzzles that may have house rules, or no rating.
pub(crate) fn answer_columns(moves: Moves, is_rated: bool) -> [Column; 6] {
    let mut columns = rating_columns();
    let [_, solutions, difficulty, tier, tags, easiest] = &mut columns;
    if !is_rated {
        for column in [solutions, difficulty, tier] {
            column.about = "Empty, since it is not defined under these rules.";
        }
        tags.about = "What no solution can do without: any of power, join, negation, root, factorial and decimal.";
        easiest.about = "One checked solution, with few of the extras and small numbers.";
    } else if moves.extras().next().is_some() {
        tags.about = "Any of unique, fraction, division, additive, large and branching, and each extra that no solution can do without.";
    }
    columns
}

/// The cells of [`answer_columns`].
pub(crate) fn answer_cells(answered: Answered<'_>, thresholds: Thresholds) -> [Cell<'_>; 6] {
    let (listed, rating) = match answered {
        Answered::Rated(rated) => return rating_cells(rated, thresholds),
        Answered::General(listed) => (listed, answered.rating()),
    };
    [
        Cell::Bool(listed.is_some()),
        Cell::or_null(rating, |rating| Cell::Count(rating.solutions.into())),
        Cell::or_null(rating, |rating| Cell::Milli(rating.difficulty)),
        Cell::or_null(rating, |rating| Cell::Plain(thresholds.tier(rating.difficulty).as_str())),
        Cell::Tags(answered.tags().unwrap_or_default()),
        Cell::or_null(listed.and_then(|listed| listed.texts().next()), Cell::Plain),
    ]
}

/// The cells of [`rating_columns`].
#[inline(always)]
pub(crate) fn rating_cells<'a>(rated: Rated<'a>, thresholds: Thresholds) -> [Cell<'a>; 6] {
    let Some(rating) = rated.rating else {
        return unsolvable_cells();
    };
    [
        Cell::Bool(true),
        Cell::Count(rating.solutions.into()),
        Cell::Milli(rating.difficulty),
        Cell::Plain(thresholds.tier(rating.difficulty).as_str()),
        Cell::Tags(rating.tags),
        Cell::or_null(rated.answer.easiest(), Cell::Solution),
    ]
}

#[inline(always)]
pub(crate) fn unsolvable_cells() -> [Cell<'static>; 6] {
    [
        Cell::Bool(false),
        Cell::Count(0),
        Cell::Null,
        Cell::Null,
        Cell::Tags(Tags::default()),
        Cell::Null,
    ]
}
