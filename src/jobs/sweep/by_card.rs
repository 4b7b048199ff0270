//! Solvability by card and target together, coarse enough for a heat map.
//!
//! Counting it for every hand would take longer than the sweep does. So a large sweep counts only
//! hands at even steps through its numbers, which are the same hands however the work is divided.

use std::ops::Range;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::engine::reach::{Rows, WORD};
use crate::game::Puzzles;
use crate::text::round_step;

/// The most rows and columns. More cards or targets than that are grouped.
const MOST_ROWS: usize = 30;
const MOST_COLUMNS: usize = 110;
const MOST_COUNTED_HANDS: u128 = 20_000;

/// A shard stores this as it is, so its fields are part of the format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CardMap {
    /// One hand in this many is counted.
    pub(crate) step: u128,
    pub(crate) cards_per_row: usize,
    pub(crate) targets_per_column: usize,
    /// By row and then column, for the hands that hold one of the row's cards: the unsolvable puzzles,
    /// and all the puzzles.
    pub(crate) cells: Vec<Vec<[u64; 2]>>,
}

impl CardMap {
    pub(super) fn new(puzzles: &Puzzles) -> Self {
        let (cards, targets) = (puzzles.hands.deals.cards().len(), puzzles.targets.len());
        let group = |count: usize, most: usize| round_step(count.div_ceil(most) as u128) as usize;
        let (cards_per_row, targets_per_column) =
            (group(cards, MOST_ROWS), group(targets, MOST_COLUMNS));
        let row = vec![[0; 2]; targets.div_ceil(targets_per_column)];
        Self {
            step: puzzles.hands.count().div_ceil(MOST_COUNTED_HANDS),
            cards_per_row,
            targets_per_column,
            cells: vec![row; cards.div_ceil(cards_per_row)],
        }
    }

    /// Adds those of these hands that count.
    pub(super) fn count(&mut self, puzzles: &Puzzles, numbers: Range<u128>, rows: &Rows) {
        let (targets, wide) = (&puzzles.targets, self.targets_per_column);
        let mut columns: Vec<[u64; 2]> = Vec::new();
        let counted = (numbers.start.div_ceil(self.step)..numbers.end.div_ceil(self.step))
            .map(|turn| turn * self.step);
        for number in counted {
            let (deal, row) = (puzzles.hands.at(number), rows.row_of(number));
            columns.clear();
            columns.extend((0..targets.len()).step_by(wide).map(|start| {
                let end = targets.len().min(start + wide);
                let window = |at: usize| rows.window(row, at as u32, (end - at).min(WORD) as u32);
                let made: u32 = (start..end).step_by(WORD).map(|at| window(at).count_ones()).sum();
                [(end - start) as u64 - u64::from(made), (end - start) as u64]
            }));
            for position in puzzles.exhausted(&deal.hand) {
                columns[position as usize / wide][1] -= 1;
            }
            let places = deal.places[..deal.hand.len()].iter();
            for held in places.map(|&place| place as usize / self.cards_per_row).dedup() {
                add(&mut self.cells[held], &columns);
            }
        }
    }

    pub(super) fn merge(&mut self, other: &Self) {
        self.cells.iter_mut().zip(&other.cells).for_each(|(row, more)| add(row, more));
    }
}

fn add(row: &mut [[u64; 2]], more: &[[u64; 2]]) {
    let pairs = row.as_flattened_mut().iter_mut().zip(more.as_flattened());
    pairs.for_each(|(count, more)| *count += more);
}
