//! Which targets a hand makes, under any rules, from tables of values.
//!
//! Each split of the hand is settled in the cheaper direction. `3 8 | 3 8` has five values a side,
//! so with 100 targets open it is cheaper to go forwards: 25 pairs, marking whatever they make.
//! With only 24 open, `8 | 3 3 8` goes backwards, and asks `3 3 8` for 16, 32, 3, 192 or 1/3.

use super::steps::{needs, results};
use super::store::Shelf;
use crate::engine::buckets::{BUCKET_BYTES_PER_ENTRY, Index};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::plan::{NEEDS_PER_VALUE, TableCosts};
use crate::engine::shape::{Cards, Shape};
use crate::game::{Hand, Moves, Targets};

/// The different values that a group makes.
pub(super) type ValueSet<I> = Index<I, ()>;

/// The largest group that is tabled for one hand alone.
pub(super) const MAX_OWN_DEPTH: usize = 5;

/// How much larger a table is when it also holds what fewer of its cards make.
const GROWTH_WITH_ANY_CARDS: f64 = 1.4;

pub(super) fn costs<I>(moves: Moves) -> TableCosts {
    TableCosts {
        entries: match moves.whole_steps() {
            true => [0.0, 1.0, 5.0, 35.0, 300.0, 3000.0, 40_000.0, 6e5],
            false => [0.0, 1.0, 5.0, 47.0, 700.0, 14_000.0, 350_000.0, 1e7],
        },
        bytes_per_entry: (size_of::<Fraction<I>>() + BUCKET_BYTES_PER_ENTRY) as f64
            * if moves.any_cards() { GROWTH_WITH_ANY_CARDS } else { 1.0 },
        bytes_per_table: 120.0,
        lookups_per_entry: 15.0,
        lookups_per_operand: NEEDS_PER_VALUE,
    }
}

pub(super) struct ValueSearch<'a, I> {
    pub(super) hand: &'a Hand,
    pub(super) shape: &'a Shape,
    pub(super) shelf: Shelf<'a, ValueSet<I>>,
    pub(super) moves: Moves,
    /// Groups of up to this size are looked up rather than searched. At least half the hand.
    pub(super) depth: usize,
}

impl<'a, I: Int> ValueSearch<'a, I> {
    #[inline(always)]
    fn values(&self, cards: Cards) -> &'a ValueSet<I> {
        self.shelf.get(cards, || self.build(cards))
    }

    fn build(&self, cards: Cards) -> ValueSet<I> {
        if cards.len() == 1 {
            return Index::new(&[(Fraction::from(self.hand[cards.last_position()]), ())]);
        }
        let mut made: Vec<(Fraction<I>, ())> = Vec::new();
        for &(small, large) in self.shape.splits(cards) {
            self.join(self.values(small), self.values(large), |value| made.push((value, ())));
        }
        Index::new(&made).distinct()
    }

    #[inline(always)]
    fn join(&self, small: &ValueSet<I>, large: &ValueSet<I>, mut visit: impl FnMut(Fraction<I>)) {
        for &(a, ()) in &small.entries {
            large.entries.iter().for_each(|&(b, ())| results(self.moves, a, b, &mut visit));
        }
    }

    /// Whether a group of two or more cards makes a value.
    pub(super) fn makes(&self, cards: Cards, value: Fraction<I>) -> bool {
        self.shape.splits(cards).iter().rev().any(|&(small, large)| {
            let table = (large.len() <= self.depth).then(|| self.values(large));
            self.split_makes(self.values(small), large, table, value)
        })
    }

    #[inline]
    fn split_makes(
        &self,
        small: &ValueSet<I>,
        large: Cards,
        table: Option<&ValueSet<I>>,
        value: Fraction<I>,
    ) -> bool {
        let moves = self.moves;
        small.entries.iter().any(|&(known, ())| {
            let mut found = (moves.ops.multiply && value.is_zero() && known.is_zero())
                || (moves.any_cards() && known.equals(value));
            match table {
                Some(table) => needs(
                    moves,
                    value,
                    known,
                    #[inline(always)]
                    |need| {
                        found |= table.candidates(need).iter().any(|(made, ())| made.equals(need));
                    },
                ),
                None => needs(moves, value, known, |need| found = found || self.makes(large, need)),
            }
            found
        })
    }

    /// Removes from `open` the targets that the hand makes. `marks` is scratch space.
    pub(super) fn settle(&self, targets: &Targets, open: &mut Vec<u32>, marks: &mut Vec<bool>) {
        let costs = costs::<I>(self.moves);
        marks.clear();
        for &(small, large) in self.shape.splits(self.shape.all).iter().rev() {
            if open.is_empty() {
                return;
            }
            let small = self.values(small);
            let questions = NEEDS_PER_VALUE * (open.len() * small.entries.len()) as f64;
            let worth_a_table = || {
                let building = costs.entries[large.len()] * costs.lookups_per_entry;
                large.len() <= MAX_OWN_DEPTH
                    && questions * costs.lookups(large.len(), self.depth) > building
            };
            let table = (large.len() <= self.depth || worth_a_table()).then(|| self.values(large));
            match table {
                Some(table) if table.entries.len() < open.len() => {
                    marks.resize(targets.len(), false);
                    self.join(small, table, |value| {
                        let target =
                            value.whole().and_then(|whole| u32::try_from(whole.capped()).ok());
                        if let Some(position) = target.and_then(|target| targets.position(target)) {
                            marks[position as usize] = true;
                        }
                    });
                    open.retain(|&target| {
                        targets.position(target).is_some_and(|at| !marks[at as usize])
                    });
                }
                _ => open.retain(|&target| {
                    !self.split_makes(small, large, table, Fraction::from(target))
                }),
            }
        }
    }
}
