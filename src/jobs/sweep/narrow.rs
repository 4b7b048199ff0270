//! Turns the engine's rows into those of the sweep's own puzzles, where the two differ.
//!
//! For distances, the engine is asked for every number near a target too: a hand that misses 952 is
//! 2 away if it has the bit of 950 or 954. For a target that is drawn from a finite deck, a hand that
//! holds every copy has no such puzzle, and gets the bit so that it is no miss.

use std::ops::Range;
use std::sync::Mutex;

use super::statistics::{FAR, SweepStatistics, Taken};
use crate::engine::reach::{Marks, Rows, WORD, ones};
use crate::game::{Hand, Puzzles, Targets};
use crate::jobs::Count;
use crate::parallel::lock;

/// The furthest that a number can be from a target, and have its distance told.
pub(super) const RADIUS: u32 = FAR as u32 - 1;

/// Some consecutive targets, all in one word of a row.
struct Stretch {
    /// The position of the first, among the engine's targets and among the sweep's.
    from: u32,
    to: u32,
    len: u32,
}

pub(super) struct Narrowing<'a> {
    puzzles: &'a Puzzles,
    stretches: Vec<Stretch>,
    distances: bool,
}

impl<'a> Narrowing<'a> {
    /// With `distances`, the engine's targets must reach [`RADIUS`] past the sweep's.
    pub(super) fn new(puzzles: &'a Puzzles, engines: &Targets, distances: bool) -> Self {
        let (mut stretches, mut to) = (Vec::new(), 0);
        for run in puzzles.targets.runs() {
            let mut from = engines.position(*run.start()).expect("the engine has every target");
            let end = to + (run.end() - run.start() + 1);
            while to < end {
                let len = (end - to).min(u64::BITS - to % u64::BITS);
                stretches.push(Stretch { from, to, len });
                (from, to) = (from + len, to + len);
            }
        }
        Self { puzzles, stretches, distances }
    }

    /// The rows of the hands with these numbers. What they leave out is added to the `total`.
    pub(super) fn rows(
        &self,
        numbers: Range<u128>,
        engines: &Rows,
        total: &Mutex<SweepStatistics>,
    ) -> Rows {
        let Puzzles { hands, targets, .. } = self.puzzles;
        let rows = Rows::new(numbers.start, (numbers.end - numbers.start) as usize, targets.len());
        let (first, mut row) = (engines.row_of(numbers.start), 0);
        let (mut bits, mut marks) = (vec![0; rows.words()], Marks::default());
        let (mut taken, mut by_distance) = (Vec::new(), [Count::default(); FAR]);
        let mut without_puzzles: u64 = 0;
        hands.visit(numbers, |deal| {
            let deals = hands.weight(deal);
            bits.fill(0);
            for &Stretch { from, to, len } in &self.stretches {
                bits[to as usize / WORD] |=
                    engines.window(first + row, from, len) << (to % u64::BITS);
            }
            let mut left = targets.len();
            for (position, held) in self.puzzles.taken_by(&deal.hand) {
                let (word, bit) =
                    (&mut bits[position as usize / WORD], 1 << (position % u64::BITS));
                let copies = self.puzzles.copies(position);
                taken.push((position, Taken::by_hand(deals, held, copies, *word & bit != 0)));
                *word |= if held == copies { bit } else { 0 };
                left -= usize::from(held == copies);
            }
            without_puzzles += u64::from(left == 0);
            if self.distances {
                let misses = self.misses(&deal.hand, &bits, (engines, first + row));
                for (count, [puzzles, copies]) in by_distance.iter_mut().zip(misses) {
                    *count += Count { hands: puzzles.into(), deals: deals * u128::from(copies) };
                }
            }
            marks.add_row(&rows, row, &bits);
            row += 1;
        });
        marks.write(&rows);
        let total = &mut *lock(total);
        taken.into_iter().for_each(|(position, more)| total.taken[position as usize].add(more));
        total.without_puzzles += without_puzzles;
        total.add_distances(&by_distance);
        rows
    }

    /// By distance from 1: the targets that a hand misses, and the copies that it leaves of them.
    fn misses(&self, hand: &Hand, bits: &[u64], (engines, row): (&Rows, usize)) -> [[u64; 2]; FAR] {
        let mut misses = [[0; 2]; FAR];
        for &Stretch { from, to, len } in &self.stretches {
            let missed =
                !bits[to as usize / WORD] >> (to % u64::BITS) & u64::MAX >> (u64::BITS - len);
            for offset in ones(missed).map(|offset| offset as u32) {
                // Only the numbers below 0 are not there.
                let (at, below) = (from + offset, RADIUS.min(from + offset));
                let near = engines.window(row, at - below, below + 1 + RADIUS);
                let (up, down) = (
                    (near >> below).trailing_zeros(),
                    (near << (u64::BITS - 1 - below)).leading_zeros(),
                );
                let [puzzles, copies] = &mut misses[FAR.min(up.min(down) as usize) - 1];
                *puzzles += 1;
                *copies += self.puzzles.copies_left(hand, to + offset);
            }
        }
        misses
    }
}
