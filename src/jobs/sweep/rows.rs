//! A sweep's large table: what each hand reaches.

use std::ops::{Range, RangeInclusive};

use crate::engine::reach::Rows;
use crate::game::{Puzzles, Targets, runs};
use crate::jobs::puzzle::{deals_column, dealt_hand_column};
use crate::jobs::table::{Cell, Column, Encode, Table};
use crate::request::{Only, SweepJob};

pub(super) fn table(puzzles: &Puzzles, lists_misses: bool) -> Table {
    let columns = [
        dealt_hand_column(puzzles.hands.in_order),
        deals_column(&puzzles.hands, false),
        Column::integer("targets_reached", "How many of the targets the hand makes."),
        Column::integer("first_missed", "The least target that it does not make."),
    ];
    let missed = Column::text("missed", "Every target that it does not make, as in 7 11-13.");
    Table::new("reach", columns.into_iter().chain(lists_misses.then_some(missed)))
}

/// Adds a row for each of these hands that the job wants, given what they make.
pub(super) fn push<E: Encode>(
    (puzzles, job): (&Puzzles, &SweepJob),
    numbers: Range<u128>,
    rows: &Rows,
    encode: &E,
    batch: &mut E::Batch,
) {
    let (targets, mut next, mut missed) =
        (&puzzles.targets, rows.row_of(numbers.start), String::new());
    puzzles.hands.visit(numbers, |deal| {
        let (row, marked) = (next, rows.marked(next));
        next += 1;
        let first = (marked < targets.len() as u32).then(|| targets.at(rows.first_unmarked(row)));
        let reached = u128::from(marked) - puzzles.exhausted(&deal.hand).count() as u128;
        match job.only {
            Some(Only::Solvable) if first.is_some() || reached == 0 => return,
            Some(Only::Unsolvable) if first.is_none() => return,
            _ => {}
        }
        let (hand, deals) = (Cell::Cards(&deal.hand), Cell::Count(puzzles.hands.weight(deal)));
        let reached = Cell::Count(reached);
        let first = Cell::or_null(first, |target| Cell::Count(target.into()));
        if job.missed {
            list(targets, rows.unmarked(row), &mut missed);
            encode.push_short(0, [hand, deals, reached, first, Cell::Plain(&missed)], batch);
        } else {
            encode.push_short(0, [hand, deals, reached, first], batch);
        }
    });
}

/// Replaces `text` by the targets at these positions, as in `7 11-13`.
fn list(targets: &Targets, positions: impl Iterator<Item = u32>, text: &mut String) {
    text.clear();
    let mut digits = itoa::Buffer::new();
    for (first, last) in runs(positions.map(|at| targets.at(at))).map(RangeInclusive::into_inner) {
        text.push_str(digits.format(first));
        if last > first {
            text.push('-');
            text.push_str(digits.format(last));
        }
        text.push(' ');
    }
    text.pop();
}
