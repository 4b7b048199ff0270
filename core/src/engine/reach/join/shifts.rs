//! Adds whole numbers to a group's whole values, 64 targets at a time.
//!
//! Most of what an index would list is a whole value plus or minus a card: 947 is wanted beside 25
//! for 922 and for 972, and so for every other card. If the targets are one range, the value instead
//! sets a single bit, in a bitset past the end of the row. That bitset, moved by 25, is then all that
//! adding 25 makes.

use std::ops::Range;

use super::rows::{RowLayout, WORD};
use crate::game::{Moves, Targets};

pub(super) struct Shifts {
    targets: Range<u32>,
    /// Where the bitset starts in a row, in words.
    start: usize,
    /// For each move: the word that its column starts at, and the bit that the first target comes from.
    moves: Vec<(usize, usize)>,
}

impl Shifts {
    /// For rows of `width` bits, if the targets suit.
    pub(super) fn new(targets: &Targets, width: usize) -> Option<Self> {
        let range = targets.smallest()..targets.largest() + 1;
        Self::suit(targets).then(|| Self {
            targets: range,
            start: width.div_ceil(WORD),
            moves: Vec::new(),
        })
    }

    pub(super) fn suit(targets: &Targets) -> bool {
        let one_range = (targets.largest() - targets.smallest()) as usize + 1 == targets.len();
        one_range && !RowLayout::of(targets.len()).is_packed()
    }

    /// The largest operand, and so how far the bitset reaches past the targets on each side.
    fn reach(&self) -> usize {
        self.targets.len()
    }

    /// The bits in a row with its bitset.
    pub(super) fn width(&self) -> usize {
        WORD * (self.start + 3 * self.reach() / WORD + 2)
    }

    /// Takes over `x + operand` and `x - operand`, and `x` alone, if it can. `operand - x` is left.
    pub(super) fn add(&mut self, operand: usize, moves: Moves, offset: u32) -> bool {
        let (reach, column) = (self.reach(), offset as usize / WORD);
        let taken = moves.ops.add && operand <= reach;
        if taken {
            let from = [
                (true, reach - operand),
                (moves.ops.subtract, reach + operand),
                (moves.any_cards(), reach),
            ];
            self.moves.extend(
                from.into_iter().filter(|&(allowed, _)| allowed).map(|(_, from)| (column, from)),
            );
        }
        taken
    }

    /// Each value that some move reads, with its bit in a row.
    pub(super) fn values(&self) -> impl Iterator<Item = (u32, u32)> {
        let read = self.moves.iter().map(|&(_, from)| from);
        let (first, last) = (read.clone().min().unwrap_or(0), read.max().unwrap_or(0));
        (first..last + self.targets.len()).filter_map(|bit| {
            let value = (self.targets.start as usize + bit).checked_sub(self.reach())?;
            Some((value as u32, (self.start * WORD + bit) as u32))
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.moves.is_empty()
    }

    /// Makes the moves, and cuts the bitset off the row.
    pub(super) fn apply(&self, row: &mut Vec<u64>) {
        let (columns, bitset) = row.split_at_mut(self.start);
        let words = self.targets.len().div_ceil(WORD);
        let last_word = u64::MAX >> (words * WORD - self.targets.len());
        for &(column, from) in &self.moves {
            let (column, source) =
                (&mut columns[column..][..words], &bitset[from / WORD..][..=words]);
            let shift = from % WORD;
            for (word, (low, high)) in column.iter_mut().zip(source.iter().zip(&source[1..])) {
                *word |= low >> shift | high << 1 << (WORD - 1 - shift);
            }
            column[words - 1] &= last_word;
        }
        row.truncate(self.start);
    }
}
