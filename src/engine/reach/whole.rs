//! Many targets at once under whole steps, with sorted lists and bitsets, and no hashing.
//!
//! A group of all but one card only ever meets a single card, so it keeps just a bitset, up to the
//! largest target times the largest card. Adding the card 25 shifts that bitset, which settles 64
//! targets at a time; for a target still open, such as 947, it is asked for 947 * 25.
//!
//! Smaller groups keep sorted lists, so a join visits only the pairs that can land among the
//! targets: for `2 25 | 3 4 7 8` and targets to 999, the products of 27 stop at 37. And 27 is never
//! added to anything, since adding 2 and then 25 has done that already.

use itertools::Itertools;

use super::store::{Desk, Shelf, Store};
use crate::engine::Scope;
use crate::engine::shape::{Cards, Shape};
use crate::game::{Deal, Deals, Hand, Moves, Targets};

/// With fewer cards or targets than these, asking for each target is faster.
const LEAST_CARDS: usize = 4;
const LEAST_TARGETS: usize = 8;
/// Quotients are found in floats, which are exact a little past this.
const LARGEST_VALUE: f64 = 9e15;
/// Bitsets pay if at least one of this many numbers is a target: one to a word.
const SPARSEST_TARGETS: usize = 64;
/// What a bitset takes beside its bits.
const BITSET_BYTES: f64 = 48.0;

/// The values that a join is wanted for.
#[derive(Clone, Copy)]
struct Wanted {
    least: i64,
    most: i64,
}

const EVERYTHING: Wanted = Wanted { least: 0, most: i64::MAX / 2 };

/// A group's values. Each list is ascending.
#[derive(Default)]
pub(super) struct WholeValues {
    all: Vec<i64>,
    /// Those that no fewer of its cards make, where cards may be left out.
    new: Vec<i64>,
    /// Those of the new ones that are not a card added to, or subtracted from, the other cards.
    terms: Vec<i64>,
    /// For all but one card, this stands in for the lists.
    bits: Vec<u64>,
}

pub(super) struct Whole {
    store: Store<WholeValues>,
    moves: Moves,
    /// From the least target to the greatest.
    window: Wanted,
    /// The greatest value in a bitset.
    limit: i64,
    /// A bit for each number up to the greatest target, set unless it is a target.
    unwanted: Vec<u64>,
}

#[inline(always)]
fn set(bits: &mut [u64], value: i64) {
    bits[value as usize / 64] |= 1 << (value & 63);
}

impl Whole {
    /// Whether this engine suits the job, and fits the budget. `lists` is the size of its lists.
    pub(super) fn suits(scope: &Scope<'_>, targets: &Targets, lists: f64, budget: f64) -> bool {
        let (size, largest) = (scope.deals.size(), scope.deals.largest());
        if !scope.moves.whole_steps() || size < LEAST_CARDS || targets.len() < LEAST_TARGETS {
            return false;
        }
        let exact_in_floats =
            largest.iter().map(|&card| f64::from(card) + 1.0).product::<f64>() < LARGEST_VALUE;
        let dense = targets.largest() as usize <= SPARSEST_TARGETS * targets.len();
        let bitset = Self::limit(scope.deals, targets) as f64 / 8.0 + BITSET_BYTES;
        let slots = size_of::<WholeValues>() as f64 * scope.slots(size - 1);
        exact_in_floats
            && dense
            && lists + slots + scope.deals.count_of(size - 1) as f64 * bitset <= budget
    }

    fn limit(deals: &Deals, targets: &Targets) -> i64 {
        let card = deals.cards().last().map_or(0, |&card| i64::from(card));
        i64::from(targets.largest()) * card.max(1) + card
    }

    pub(super) fn new(deals: &Deals, moves: Moves, targets: &Targets) -> Self {
        let mut wanted: Vec<u64> = vec![0; targets.largest() as usize / 64 + 1];
        targets.iter().for_each(|target| set(&mut wanted, target.into()));
        Self {
            store: Store::new(deals, deals.size() - 1),
            moves,
            window: Wanted { least: targets.smallest().into(), most: targets.largest().into() },
            limit: Self::limit(deals, targets),
            unwanted: wanted.into_iter().map(|word| !word).collect(),
        }
    }

    /// Adds to `missed` the targets that the hand does not make. `marks` is scratch space.
    pub(super) fn miss(
        &self,
        deal: &Deal,
        desk: &mut Desk<WholeValues>,
        marks: &mut Vec<u64>,
        missed: &mut Vec<u32>,
    ) {
        let shape = Shape::of(&deal.hand);
        let search = WholeSearch {
            engine: self,
            hand: &deal.hand,
            shape,
            shelf: self.store.shelf(deal, shape, desk),
        };
        let splits = shape.splits(shape.all);
        let (singles, others) =
            splits.split_at(splits.partition_point(|(small, _)| small.len() == 1));
        let singles = || {
            singles
                .iter()
                .map(|&(single, rest)| (deal.hand[single.last_position()], search.bitset(rest)))
        };
        let settled = |marks: &[u64]| marks.iter().all(|&word| word == u64::MAX);
        marks.clone_from(&self.unwanted);
        for (card, rest) in singles() {
            self.shift_by_card(card, rest, marks);
            if settled(marks) {
                return;
            }
        }
        for &split in others {
            search.join(split, self.window, |value| set(marks, value));
            if settled(marks) {
                return;
            }
        }
        for (first, &word) in (0_u32..).step_by(64).zip(marks.iter()) {
            let open = std::iter::successors(Some(!word), |open| Some(open & open.wrapping_sub(1)))
                .take_while(|&open| open != 0);
            missed.extend(open.map(|open| first + open.trailing_zeros()));
        }
        singles().for_each(|(card, rest)| self.scale_by_card(card, rest, missed));
    }

    /// Marks what the rest makes alone, plus the card, and minus the card.
    fn shift_by_card(&self, card: u32, rest: &[u64], marks: &mut [u64]) {
        let (words, bits) = (card as usize / 64, card % 64);
        let word = |at: usize| u128::from(rest.get(at).copied().unwrap_or(0));
        let pair = |at: usize| word(at.wrapping_add(1)) << 64 | word(at);
        for (at, mark) in marks.iter_mut().enumerate() {
            let when = |allowed: bool, word: u128| if allowed { word as u64 } else { 0 };
            *mark |= when(self.moves.any_cards(), word(at))
                | when(self.moves.ops.add, pair(at.wrapping_sub(words + 1)) >> (64 - bits))
                | when(self.moves.ops.subtract, pair(at + words) >> bits);
        }
    }

    /// Closes the targets that the card makes with the rest in any other way.
    fn scale_by_card(&self, card: u32, rest: &[u64], open: &mut Vec<u32>) {
        let ops = self.moves.ops;
        let has = |value: u64| rest[value as usize / 64] >> (value & 63) & 1 == 1;
        let mut kept: usize = 0;
        for at in 0..open.len() {
            let target = open[at];
            let mut made = false;
            if target <= card {
                made |= ops.subtract && has((card - target).into());
                made |= ops.divide
                    && card > 0
                    && card.is_multiple_of(target)
                    && has((card / target).into());
                made |= ops.multiply && card == 0;
            }
            if card > 0 {
                made |= ops.multiply & target.is_multiple_of(card) & has((target / card).into());
                made |= ops.divide & has(u64::from(target) * u64::from(card));
            }
            // No branch, since which targets stay is unpredictable.
            open[kept] = target;
            kept += usize::from(!made);
        }
        open.truncate(kept);
    }
}

struct WholeSearch<'a> {
    engine: &'a Whole,
    hand: &'a Hand,
    shape: &'a Shape,
    shelf: Shelf<'a, WholeValues>,
}

/// The values of an ascending list that are not among `others`.
fn without(values: &[i64], mut others: Vec<i64>) -> Vec<i64> {
    others.sort_unstable();
    values
        .iter()
        .merge_join_by(others, |a, b| a.cmp(&b))
        .filter_map(|value| value.just_left().copied())
        .collect()
}

impl<'a> WholeSearch<'a> {
    fn lists(&self, cards: Cards) -> &'a WholeValues {
        self.shelf.get(cards, || self.build_lists(cards))
    }

    fn build_lists(&self, cards: Cards) -> WholeValues {
        let (mut all, mut by_fewer, mut by_adding): (Vec<i64>, Vec<i64>, Vec<i64>) =
            Default::default();
        if cards.len() == 1 {
            all.push(self.hand[cards.last_position()].into());
        }
        for &(small, large) in self.shape.splits(cards) {
            self.join((small, large), EVERYTHING, |value| all.push(value));
            if small.len() == 1 {
                let (card, rest) = (&self.lists(small).all, &self.lists(large).all);
                if self.engine.moves.any_cards() {
                    by_fewer.extend(card.iter().chain(rest));
                }
                self.sums(card, rest, EVERYTHING.most, &mut |value| by_adding.push(value));
            }
        }
        all.sort_unstable();
        let all = all.into_iter().dedup().collect_vec();
        let new = without(&all, by_fewer);
        WholeValues { terms: without(&new, by_adding), new, all, bits: Vec::new() }
    }

    fn bitset(&self, cards: Cards) -> &'a [u64] {
        let build = || {
            let mut bits: Vec<u64> = vec![0; self.engine.limit as usize / 64 + 1];
            for &split in self.shape.splits(cards) {
                self.join(split, Wanted { least: 0, most: self.engine.limit }, |value| {
                    set(&mut bits, value)
                });
            }
            WholeValues { bits, ..WholeValues::default() }
        };
        &self.shelf.get(cards, build).bits
    }

    /// Marks the values from `least` to `most` that a split makes, some below, and none above. A
    /// split with several cards on each side leaves out what the splits with a single card make.
    #[inline(always)]
    fn join(
        &self,
        (small, large): (Cards, Cards),
        Wanted { least, most }: Wanted,
        mut mark: impl FnMut(i64),
    ) {
        let (xs, ys) = (self.lists(small), self.lists(large));
        if small.len() > 1 {
            self.sums(&xs.terms, &ys.terms, most, &mut mark);
        } else {
            self.sums(&xs.all, &ys.new, most, &mut mark);
            if self.engine.moves.any_cards() {
                xs.all
                    .iter()
                    .chain(&ys.all)
                    .filter(|&&value| value <= most)
                    .for_each(|&value| mark(value));
            }
        }
        self.products(&xs.new, &ys.new, Wanted { least: least.max(1), most }, &mut mark);
    }

    #[inline(always)]
    fn sums(&self, xs: &[i64], ys: &[i64], most: i64, mark: &mut impl FnMut(i64)) {
        let ops = self.engine.moves.ops;
        if !ops.add {
            return;
        }
        for &x in xs {
            ys.iter().take_while(|&&y| x + y <= most).for_each(|&y| mark(x + y));
            if ops.subtract {
                let start = if x > most { ys.partition_point(|&y| y < x - most) } else { 0 };
                ys[start..]
                    .iter()
                    .take_while(|&&y| y - x <= most)
                    .for_each(|&y| mark((x - y).abs()));
            }
        }
    }

    #[inline(always)]
    fn products(
        &self,
        xs: &[i64],
        ys: &[i64],
        Wanted { least, most }: Wanted,
        mark: &mut impl FnMut(i64),
    ) {
        let ops = self.engine.moves.ops;
        if !ops.multiply {
            return;
        }
        for &x in xs {
            ys.iter().take_while(|&&y| x * y <= most).for_each(|&y| mark(x * y));
        }
        if !ops.divide {
            return;
        }
        for (dividends, divisors) in [(ys, xs), (xs, ys)] {
            let largest = dividends.last().map_or(0, |&largest| largest / least);
            for &divisor in divisors
                .iter()
                .skip_while(|&&divisor| divisor == 0)
                .take_while(|&&divisor| divisor <= largest)
            {
                for &dividend in
                    dividends.iter().rev().take_while(|&&dividend| dividend >= divisor * least)
                {
                    let quotient = (dividend as f64 / divisor as f64) as i64;
                    if (quotient * divisor == dividend) & (quotient <= most) {
                        mark(quotient);
                    }
                }
            }
        }
    }
}
