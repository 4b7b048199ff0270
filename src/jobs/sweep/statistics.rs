//! A sweep's statistics. They are all integers, so threads and shards merge them exactly.

use num_traits::Zero;
use serde::{Deserialize, Serialize};

use super::by_card::CardMap;
use crate::game::{Hand, Puzzles};
use crate::jobs::Interval;
use crate::jobs::count::{Count, Leaders};

/// Distances from this one up are counted together.
pub(crate) const FAR: usize = 11;

/// A shard stores this as it is, so its fields are part of the format.
///
/// A hand that holds every copy of a drawn target does not count as missing it.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SweepStatistics {
    pub(crate) all: Count,
    /// The hands that miss each target.
    pub(super) missed: Vec<Count>,
    /// The hands that miss no target, one, two and so on.
    pub(crate) by_misses: Vec<u64>,
    /// Keyed by the number of targets not missed, and hand.
    pub(crate) fewest: Leaders<(u32, Hand), ()>,
    /// For each target, if it is drawn from a finite deck.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) taken: Vec<Taken>,
    /// The hands that leave none of the targets to be drawn. They miss none, and reach none.
    #[serde(default, skip_serializing_if = "Zero::is_zero")]
    pub(super) without_puzzles: u64,
    /// The unsolvable puzzles by their distance, from 1 to [`FAR`], if that was asked for.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) misses_by_distance: Vec<Count>,
    /// Early shards have none.
    #[serde(default)]
    pub(crate) by_card: Option<CardMap>,
}

/// What the hands take from the deck's copies of one target. Rows of bits are counted as if every
/// copy were left, which is much faster, and this is then subtracted.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Taken {
    /// The hands that hold every copy; and each hand's deals times the copies that it holds.
    all: Count,
    /// The same deals, for only the hands that miss the target.
    missed_deals: u128,
}

impl Taken {
    pub(super) fn by_hand(deals: u128, held: u64, copies: u64, is_made: bool) -> Self {
        let all = Count { hands: (held == copies).into(), deals: deals * u128::from(held) };
        Self { all, missed_deals: if is_made || held == copies { 0 } else { all.deals } }
    }

    pub(super) fn add(&mut self, more: Self) {
        self.all += more.all;
        self.missed_deals += more.missed_deals;
    }
}

/// Some puzzles, and how many of them have a solution.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outcome {
    pub(crate) all: Count,
    pub(crate) solvable: Count,
    /// In a sample, the most that one deal adds to the deals.
    pub(super) each: Option<u128>,
}

impl Outcome {
    /// These puzzles and those of other targets. The deals are right only if [`Puzzles::check_deals`] passes.
    pub(crate) fn with(self, more: Self) -> Self {
        let add = |a: Count, b: Count| Count {
            hands: a.hands + b.hands,
            deals: a.deals.saturating_add(b.deals),
        };
        let each = self.each.zip(more.each).map(|(a, b)| a + b);
        Self { all: add(self.all, more.all), solvable: add(self.solvable, more.solvable), each }
    }

    /// The solvable ones and all, as a report ranks them: by hands, or in a sample by deals.
    pub(crate) fn headline(&self) -> (u128, u128) {
        match self.each {
            Some(_) => (self.solvable.deals, self.all.deals),
            None => (self.solvable.hands, self.all.hands),
        }
    }

    /// Where the share of all deals that are solvable lies, if these are a sample.
    pub(crate) fn interval(&self) -> Option<Interval> {
        Interval::of(self.solvable.deals, self.all.deals, self.each?)
    }
}

impl SweepStatistics {
    pub(super) fn new(puzzles: &Puzzles, distances: bool) -> Self {
        let targets = puzzles.targets.len();
        Self {
            all: Count::default(),
            missed: vec![Count::default(); targets],
            by_misses: vec![0; targets + 1],
            fewest: Leaders::default(),
            taken: vec![Taken::default(); if puzzles.are_limited() { targets } else { 0 }],
            without_puzzles: 0,
            misses_by_distance: vec![Count::default(); if distances { FAR } else { 0 }],
            by_card: Some(CardMap::new(puzzles)),
        }
    }

    /// Each target, with its puzzles.
    pub(crate) fn by_target<'a>(
        &'a self,
        puzzles: &'a Puzzles,
    ) -> impl Iterator<Item = (u32, Outcome)> + 'a {
        (0..).zip(puzzles.targets.iter().zip(&self.missed)).map(|(position, (target, &missed))| {
            let copies = u128::from(puzzles.copies(position));
            let taken = self.taken.get(position as usize).copied().unwrap_or_default();
            let all = Count { deals: copies * self.all.deals, ..self.all }.without(taken.all);
            let missed = Count { deals: copies * missed.deals - taken.missed_deals, ..missed };
            let each = puzzles.hands.sampling().map(|_| copies);
            (target, Outcome { all, solvable: all.without(missed), each })
        })
    }

    /// All the puzzles.
    pub(crate) fn total(&self, puzzles: &Puzzles) -> Outcome {
        let outcomes = self.by_target(puzzles).map(|(_, outcome)| outcome);
        outcomes.reduce(Outcome::with).expect("a sweep has a target")
    }

    /// The puzzles by their distance, from 0 to [`FAR`], if that was asked for.
    pub(crate) fn by_distance(&self, puzzles: &Puzzles) -> Option<Vec<Count>> {
        let misses = &self.misses_by_distance;
        (!misses.is_empty()).then(|| [&[self.total(puzzles).solvable], &misses[..]].concat())
    }

    pub(crate) fn reaching_all(&self) -> u128 {
        (self.by_misses[0] - self.without_puzzles).into()
    }

    pub(super) fn add_distances(&mut self, more: &[Count]) {
        self.misses_by_distance.iter_mut().zip(more).for_each(|(count, &more)| *count += more);
    }

    pub(super) fn merge(&mut self, part: Self) {
        self.all += part.all;
        self.missed.iter_mut().zip(part.missed).for_each(|(count, more)| *count += more);
        self.by_misses.iter_mut().zip(part.by_misses).for_each(|(hands, more)| *hands += more);
        self.fewest.merge(part.fewest);
        self.taken.iter_mut().zip(part.taken).for_each(|(taken, more)| taken.add(more));
        self.without_puzzles += part.without_puzzles;
        self.add_distances(&part.misses_by_distance);
        self.by_card = self.by_card.take().zip(part.by_card).map(|(mut map, more)| {
            map.merge(&more);
            map
        });
    }
}
