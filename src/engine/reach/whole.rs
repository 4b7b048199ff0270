//! Many targets at once under whole steps, with sorted lists and no hashing.
//!
//! Groups of up to all but two cards keep a sorted list of their values, so a join visits only the
//! pairs that can land among the targets: for `25 | 2 3 4 7` and targets to 999, the products stop
//! at the first value above 39. A group of all but one card only ever meets a single card, so it
//! keeps just a bitset, up to the largest target times the largest card. For the open target 947
//! and the card 25, that bitset is asked for 922, 972 and 23,675.

use super::store::{Desk, Shelf, Store};
use crate::engine::Scope;
use crate::engine::shape::{Cards, Shape};
use crate::game::{Deal, Deals, Hand, Moves, Targets};

/// The values of a group, ascending; or, for all but one card, the words of a bitset.
pub(super) type Table = Box<[i64]>;

pub(super) struct Whole {
    store: Store<Table>,
    moves: Moves,
    /// The least and greatest target.
    window: (i64, i64),
    /// The greatest value in a bitset.
    limit: i64,
}

impl Whole {
    /// Whether this engine suits the job, and fits the budget. `lists` is the size of its lists.
    pub(super) fn suits(scope: &Scope<'_>, targets: &Targets, lists: f64, budget: f64) -> bool {
        let (size, largest) = (scope.deals.size(), scope.deals.largest());
        if !scope.moves.whole_steps() || size < 4 || targets.len() < 8 {
            return false;
        }
        let exact_in_floats =
            largest.iter().map(|&card| f64::from(card) + 1.0).product::<f64>() < 9e15;
        let dense = targets.largest() as usize <= 64 * targets.len();
        let bitset = Self::limit(scope.deals, targets) as f64 / 8.0 + 32.0;
        let bitsets = scope.deals.count_of(size - 1) as f64 * bitset + 24.0 * scope.slots(size - 1);
        exact_in_floats && dense && lists + bitsets <= budget
    }

    fn limit(deals: &Deals, targets: &Targets) -> i64 {
        let card = deals.cards().last().map_or(0, |&card| i64::from(card));
        i64::from(targets.largest()) * card.max(1) + card
    }

    pub(super) fn new(deals: &Deals, moves: Moves, targets: &Targets) -> Self {
        Self {
            store: Store::new(deals, deals.size() - 1),
            moves,
            window: (targets.smallest().into(), targets.largest().into()),
            limit: Self::limit(deals, targets),
        }
    }

    /// Removes from `open` the targets that the hand makes. `marks` is scratch space.
    pub(super) fn settle(
        &self,
        deal: &Deal,
        desk: &mut Desk<Table>,
        open: &mut Vec<u32>,
        marks: &mut Vec<bool>,
    ) {
        let shape = Shape::of(&deal.hand);
        let search = Search {
            engine: self,
            hand: &deal.hand,
            shape,
            shelf: self.store.shelf(deal, shape, desk),
        };
        marks.clear();
        marks.resize(self.window.1 as usize + 1, false);
        let splits = shape.splits(shape.all);
        let (singles, others) =
            splits.split_at(splits.partition_point(|(small, _)| small.len() == 1));
        for same_sizes in others.chunk_by(|a, b| a.0.len() == b.0.len()) {
            for &split in same_sizes {
                search.join(split, self.window, |value| marks[value as usize] = true);
            }
            keep(open, |target| !marks[target as usize]);
            if open.is_empty() {
                return;
            }
        }
        for &(single, rest) in singles {
            if !open.is_empty() {
                search.add_card(deal.hand[single.last_position()], search.bitset(rest), open);
            }
        }
    }
}

/// `Vec::retain` without a branch, since which targets stay is unpredictable.
#[inline(always)]
fn keep(open: &mut Vec<u32>, stays: impl Fn(u32) -> bool) {
    let mut kept: usize = 0;
    for at in 0..open.len() {
        let target = open[at];
        open[kept] = target;
        kept += usize::from(stays(target));
    }
    open.truncate(kept);
}

struct Search<'a> {
    engine: &'a Whole,
    hand: &'a Hand,
    shape: &'a Shape,
    shelf: Shelf<'a, Table>,
}

impl<'a> Search<'a> {
    fn list(&self, cards: Cards) -> &'a [i64] {
        self.shelf.get(cards, || {
            if cards.len() == 1 {
                return [self.hand[cards.last_position()].into()].into();
            }
            let mut values: Vec<i64> = Vec::new();
            for &split in self.shape.splits(cards) {
                self.join(split, (0, i64::MAX / 2), |value| values.push(value));
            }
            values.sort_unstable();
            values.dedup();
            values.as_slice().into()
        })
    }

    fn bitset(&self, cards: Cards) -> &'a [i64] {
        self.shelf.get(cards, || {
            let limit = self.engine.limit;
            let mut words: Vec<i64> = vec![0; limit as usize / 64 + 1];
            for &split in self.shape.splits(cards) {
                self.join(split, (0, limit), |value| {
                    words[value as usize / 64] |= 1 << (value & 63)
                });
            }
            words.into()
        })
    }

    /// Marks every value from `least` to `most` that a split makes, some below, and none above.
    #[inline(always)]
    fn join(
        &self,
        (small, large): (Cards, Cards),
        (least, most): (i64, i64),
        mut mark: impl FnMut(i64),
    ) {
        let (xs, ys) = (self.list(small), self.list(large));
        let Moves { ops, .. } = self.engine.moves;
        let from = |value: i64| ys.partition_point(|&y| y < value);
        if self.engine.moves.any_cards() {
            [xs, ys].iter().for_each(|list| {
                list.iter().take_while(|&&value| value <= most).for_each(|&value| mark(value))
            });
        }
        for &x in xs {
            if ops.add {
                ys.iter().take_while(|&&y| x + y <= most).for_each(|&y| mark(x + y));
            }
            if ops.subtract {
                let start = if x > most { from(x - most) } else { 0 };
                ys[start..]
                    .iter()
                    .take_while(|&&y| y - x <= most)
                    .for_each(|&y| mark((x - y).abs()));
            }
            if ops.multiply {
                ys.iter().take_while(|&&y| x * y <= most).for_each(|&y| mark(x * y));
            }
            if ops.divide && x > 0 {
                let mut divide = |dividend: i64, divisor: i64| {
                    let quotient = (dividend as f64 / divisor as f64) as i64;
                    if quotient * divisor == dividend && quotient <= most {
                        mark(quotient);
                    }
                };
                let least = least.max(1);
                ys.iter()
                    .rev()
                    .take_while(|&&y| y >= x.saturating_mul(least))
                    .for_each(|&y| divide(y, x));
                let divisors = ys.iter().skip_while(|&&y| y == 0);
                divisors.take_while(|&&y| y.saturating_mul(least) <= x).for_each(|&y| divide(x, y));
            }
        }
    }

    /// Closes the targets that one card makes with a value of all the others.
    fn add_card(&self, card: u32, words: &[i64], open: &mut Vec<u32>) {
        let moves = self.engine.moves;
        let (ops, any) = (moves.ops, moves.any_cards());
        let has = |value: u64| words[value as usize / 64] >> (value & 63) & 1 == 1;
        keep(open, |target| {
            let (wide_target, wide_card) = (u64::from(target), u64::from(card));
            let by_sum = (ops.add
                & (ops.subtract | (target >= card))
                & has(wide_target.abs_diff(wide_card)))
                | (ops.subtract & has(wide_target + wide_card));
            !(by_sum | (any & (has(wide_target) | (target == card))))
        });
        if ops.multiply {
            keep(open, |target| {
                let product = if card == 0 {
                    target == 0
                } else {
                    (target % card == 0) & has((target / card).into())
                };
                let quotient = ops.divide
                    && card > 0
                    && (has(u64::from(target) * u64::from(card))
                        | ((1..=card).contains(&target)
                            && card % target == 0
                            && has((card / target).into())));
                !(product | quotient)
            });
        }
    }
}
