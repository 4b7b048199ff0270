//! How large the tables will be, and so how many cards to table. It never changes a verdict.

use std::cmp::Reverse;

use super::groups::{Group, Groups, len};
use super::limits::Room;
use super::store::BYTES_PER_TABLE;
use super::table::Entry;
use crate::error::Result;
use crate::game::{MAX_SEARCHED, Selection, Unary};

/// The nanoseconds to work out two entries' results for a table, to sift them, and to mark those that
/// are whole, in whole tables and in drafts; to put one entry in a filter or a list; and to fetch a step's tables.
const BUILDING: f64 = 110.0;
const SIFTING: f64 = 6.0;
const MARKING: f64 = 1.0;
const DRAFTING: f64 = 3.0;
const LISTING: f64 = 3.0;
const FETCHING: f64 = 200.0;
/// The same to start a table of what is made, and one of what is needed.
const TABLE: f64 = 600.0;
const NEEDS_TABLE: f64 = 1500.0;
/// With roots, a goal brings its square, that one's square, and so on.
const ORIGINS_WITH_ROOTS: f64 = 3.0;
/// How many times as long a draft is with each further card.
const DRAFT_YIELD: f64 = 5.0;
/// A table is measured if it takes no more pairs than this, and otherwise estimated.
const MOST_MEASURED: f64 = 30_000.0;
/// How much slower a search is if the tables that it uses again do not all fit.
const CROWDED: f64 = 3.0;

pub(super) type BySize = [f64; MAX_SEARCHED + 1];

/// What a hand's groups are like, by their number of cards.
#[derive(Clone)]
pub(super) struct Sizes {
    pub(super) cards: usize,
    /// The needs that one goal stands for.
    origins: f64,
    /// The entries of a table, and the pairs that it takes to build.
    pub(super) values: BySize,
    pairs: BySize,
    /// How many groups there are; and of one group's cuts, how many have a smaller part of each size.
    pub(super) groups: BySize,
    cuts: [BySize; MAX_SEARCHED + 1],
    /// The share of a hand's tables that no earlier hand has left for it.
    pub(super) unshared: BySize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Plan {
    /// The most cards of a group that is tabled.
    pub(super) depth: usize,
    /// How many goals are searched for at once.
    pub(super) batch: usize,
    /// In nanoseconds.
    pub(super) time: f64,
}

impl Sizes {
    /// One group stands for all of its size: that of the largest and most different cards. Only
    /// those of up to `most` cards are built to tell.
    pub(super) fn measure(groups: Groups<'_>, most: usize) -> Result<Self> {
        let (cards, moves) = (groups.numbers.len(), groups.laws().moves);
        let mut sizes = Self {
            cards,
            origins: if moves.unary.allows(Unary::Root) { ORIGINS_WITH_ROOTS } else { 1.0 },
            values: BySize::default(),
            pairs: BySize::default(),
            groups: BySize::default(),
            cuts: Default::default(),
            unshared: [1.0; _],
        };
        groups.every().for_each(|group| sizes.groups[len(group)] += 1.0);
        let copy = |at: usize| (groups.repeats >> at).trailing_ones() as usize;
        let order =
            (0..cards).map(|at| (copy(at), Reverse(at))).collect::<std::collections::BTreeSet<_>>();
        let (mut typical, mut share, mut fall): (Group, f64, f64) = (0, 1.0, 0.85);
        for (size, (_, Reverse(at))) in (1..).zip(order) {
            typical |= 1 << at;
            for (first, second) in groups.cuts(typical) {
                sizes.cuts[size][len(first).min(len(second))] += 1.0;
            }
            let pairs = sizes.pairs_of(size, &sizes.values);
            sizes.pairs[size] = pairs;
            // Many digits can be joined in far more orders than the group has pairs.
            sizes.values[size] = if size == 1
                || (pairs <= MOST_MEASURED && size <= most && (size <= 6 || !moves.join))
            {
                let values = groups.table(typical)?.len().max(1) as f64;
                let new_share = values / pairs.max(1.0);
                if size > 2 {
                    fall = (new_share / share).clamp(0.5, 0.9);
                }
                share = new_share;
                values
            } else {
                share *= fall;
                (pairs * share).max(sizes.values[size - 1])
            };
        }
        Ok(sizes)
    }

    /// The pairs of entries in all the cuts of one group, if tables are of these lengths.
    fn pairs_of(&self, size: usize, values: &BySize) -> f64 {
        (1..=size / 2)
            .map(|small| self.cuts[size][small] * values[small] * values[size - small])
            .sum()
    }

    /// The entries that a group of this size needs, for so many goals.
    pub(super) fn needs(&self, size: usize, goals: usize) -> f64 {
        goals as f64 * self.origins * self.values[self.cards - size + 1] / self.values[1]
    }

    pub(super) fn time_to_make(&self, size: usize) -> f64 {
        TABLE + BUILDING * self.pairs[size]
    }

    pub(super) fn time_to_need(&self, size: usize, goals: usize) -> f64 {
        let pairs = self.pairs[self.cards - size + 1] / self.values[1];
        NEEDS_TABLE + BUILDING * goals as f64 * self.origins * pairs.max(1.0)
    }

    /// For tables of these lengths, but for the filter of the largest.
    pub(super) fn time_to_meet(lens: [f64; 3]) -> f64 {
        let [least, most] = [f64::min, f64::max].map(|pick| pick(pick(lens[0], lens[1]), lens[2]));
        let middle = lens.iter().sum::<f64>() - least - most;
        FETCHING + SIFTING * least * middle + LISTING * middle
    }

    fn table_bytes(&self, size: usize) -> f64 {
        self.values[size] * size_of::<Entry>() as f64 + BYTES_PER_TABLE as f64
    }

    /// Of all the tables up to this depth.
    fn time_to_table(&self, depth: usize) -> f64 {
        (1..=depth)
            .map(|size| self.groups[size] * self.unshared[size] * self.time_to_make(size))
            .sum()
    }

    /// Of marking all that a hand makes from the tables of its parts; nothing if those do not fit.
    pub(super) fn time_to_mark(&self, room: Room) -> Option<f64> {
        let (cards, depth) = (self.cards, self.cards - 1);
        let cuts: f64 = self.cuts[cards].iter().sum();
        let time = self.time_to_table(depth) + MARKING * self.pairs[cards] + FETCHING * cuts;
        let kept: f64 = (1..depth).map(|size| self.groups[size] * self.table_bytes(size)).sum();
        (self.values[depth] <= room.values && kept <= room.made).then_some(time)
    }

    /// The same for each size of a cut's larger part, from drafts up to `cap` of groups of over `exact` cards.
    pub(super) fn times_to_draft(&self, exact: usize, cap: f64, unshared: &BySize) -> BySize {
        let (cards, mut values, mut times) = (self.cards, self.values, BySize::default());
        for size in exact + 1..cards {
            let pairs = self.pairs_of(size, &values);
            values[size] = values[size].min(DRAFT_YIELD * values[size - 1]).min(cap / 2.0);
            let each =
                TABLE + cap + DRAFTING * pairs + FETCHING * self.cuts[size].iter().sum::<f64>();
            times[size.max(cards.div_ceil(2))] += self.groups[size] * unshared[size] * each;
        }
        for small in 1..=cards / 2 {
            let pairs = values[small] * values[cards - small];
            times[cards - small] += self.cuts[cards][small] * (FETCHING + DRAFTING * pairs);
        }
        times
    }

    /// As [`Self::unshared`], for so many of these hands, with so many bytes for tables of at most `most` each.
    pub(super) fn unshared_among(
        &self,
        (hands, count): (&Selection, f64),
        mut bytes: f64,
        most: f64,
    ) -> BySize {
        // Hands in a row share most of their cards, and so some of the tables that do not stay.
        let missed = if hands.sampling().is_some() { 1.0 } else { 0.6 };
        let mut unshared = [1.0; _];
        for (size, share) in unshared.iter_mut().enumerate().take(self.cards).skip(1) {
            let (all, uses) = (hands.groups_of(size), count * self.groups[size]);
            let each = self.table_bytes(size).min(most);
            let fitting = (bytes / (all * each)).clamp(0.0, 1.0);
            bytes -= all.min(uses) * each;
            *share = (all / uses).max(missed * (1.0 - fitting)).min(1.0);
        }
        unshared
    }

    /// A search for so many goals with tables of this depth; nothing if they do not fit.
    pub(super) fn plan(&self, depth: usize, goals: usize, room: Room) -> Option<Plan> {
        let large = depth + 1..=self.cards;
        let kept_needs = |batch: usize| {
            let entries =
                large.clone().skip(1).map(|size| self.groups[size] * self.needs(size, batch));
            entries.sum::<f64>() * size_of::<Entry<u32>>() as f64
        };
        let mut batches =
            std::iter::successors(Some(goals), |&batch| (batch > 1).then(|| batch.div_ceil(2)));
        let batch = batches.find(|&batch| {
            self.needs(depth + 1, batch) <= room.values
                && (batch == 1 || kept_needs(batch) <= room.needed)
        });
        let batch = batch.filter(|_| self.values[depth] <= room.values)?;
        let of_size = |size: usize| {
            let needs = self.needs(size, batch);
            let of_cut = |small: usize| {
                let lens = [self.values[small], self.values[size - small], needs];
                let filter = LISTING * lens[1].max(needs) / 2.0;
                self.cuts[size][small] * (Self::time_to_meet(lens) + filter)
            };
            let steps: f64 = (size - depth..=size / 2).map(of_cut).sum();
            self.groups[size] * (self.time_to_need(size, batch) + steps)
        };
        let each: f64 = large.clone().map(of_size).sum();
        let time = self.time_to_table(depth) + goals.div_ceil(batch) as f64 * each;
        let kept: f64 = (1..=depth).map(|size| self.groups[size] * self.table_bytes(size)).sum();
        Some(Plan { depth, batch, time: if kept > room.made { CROWDED * time } else { time } })
    }

    /// The fastest that fits.
    pub(super) fn best_plan(&self, goals: usize, room: Room) -> Option<Plan> {
        let plans = (self.cards / 2..self.cards).filter_map(|depth| self.plan(depth, goals, room));
        plans.min_by(|a, b| a.time.total_cmp(&b.time))
    }

    /// The entries of the largest table that no search can do without.
    pub(super) fn least_values(&self) -> f64 {
        self.values[self.cards / 2].max(self.needs(self.cards / 2 + 1, 1))
    }
}
