//! A census's statistics. They are all integers, so threads and shards merge them exactly.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::ops::AddAssign;

use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize, Serializer};

use super::stream::AnsweredPuzzle;
use crate::game::{Deal, Hand, Moves, Puzzles};
use crate::jobs::count::{Count, Leaders};
use crate::rating::{Milli, Rating, Tag, Tags, Thresholds, Tier};

/// The most hands that the page lists, and the most for which it lists several solutions each.
pub(crate) const LISTED_HANDS: u128 = 20_000;
const LISTED_IN_FULL: u128 = 2500;
const LISTED_SOLUTIONS: usize = 12;
/// The most bars in the chart by card.
const CARD_BINS: usize = 128;
/// How many hands wait to be counted by difficulty.
const COUNTED_AT_ONCE: usize = 256;

/// Some solvable hands.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Subtotal {
    pub(crate) count: Count,
    pub(crate) solutions: u128,
}

impl AddAssign for Subtotal {
    fn add_assign(&mut self, other: Self) {
        self.count += other.count;
        self.solutions += other.solutions;
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct ListedHand {
    pub(crate) hand: Hand,
    /// Nothing if the census has only one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) target: Option<u32>,
    pub(crate) rating: Option<Rating>,
    pub(crate) expressions: Vec<String>,
    /// Those of a puzzle that has no rating.
    #[serde(default, skip_serializing_if = "Tags::is_empty")]
    pub(crate) tags: Tags,
}

/// A negated difficulty, a hand and, if the census has several, a target: the hardest sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Hardness(
    pub(crate) i64,
    pub(crate) Hand,
    #[serde(default, skip_serializing_if = "Option::is_none")] pub(crate) Option<u32>,
);

/// A shard stores this as it is, so its fields are part of the format. With several targets, a hand
/// counts once for each.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct CensusStatistics {
    pub(crate) all: Count,
    /// Solvable hands only.
    pub(crate) by_solutions: BTreeMap<u64, Count>,
    by_difficulty: ByDifficulty,
    /// In the order of [`Tag`].
    pub(crate) by_tag: Vec<u128>,
    /// The deck's places fall into bins of `2^card_shift`.
    pub(crate) card_shift: u32,
    /// The unsolvable and the solvable hands that hold a card of each bin.
    pub(crate) by_card: Vec<[u64; 2]>,
    /// Each with its number of solutions, and the easiest.
    pub(crate) hardest: Leaders<Hardness, (u64, String)>,
    /// How many solutions to list for each hand, if hands are listed.
    pub(crate) listing: Option<usize>,
    pub(crate) listed: Vec<ListedHand>,
    /// The solvable hands, if the census has no ratings.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    unrated: Option<Count>,
    /// With several targets: the hands, and those that make any of them. Some shards lack this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) of_hands: Option<[u128; 2]>,
    /// If there are extras: the solvable hands that would not be with none. Some shards lack this.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) by_extras: Option<u128>,
}

/// Solvable hands by their difficulty. It is stored as a map, in ascending order.
#[derive(Debug, Default, Deserialize)]
#[serde(transparent)]
struct ByDifficulty {
    counted: FxHashMap<Milli, Subtotal>,
    /// The map outgrows the cache, so hands are counted many at a time, and their misses overlap.
    #[serde(skip)]
    waiting: Vec<(Milli, Subtotal)>,
}

impl ByDifficulty {
    #[inline]
    fn add(&mut self, difficulty: Milli, hands: Subtotal) {
        self.waiting.push((difficulty, hands));
        if self.waiting.len() == COUNTED_AT_ONCE {
            self.count_waiting();
        }
    }

    fn count_waiting(&mut self) {
        // A pass that only reads has nothing to wait for between one miss and the next.
        black_box(
            self.waiting
                .iter()
                .filter(|(difficulty, _)| self.counted.contains_key(difficulty))
                .count(),
        );
        for (difficulty, hands) in self.waiting.drain(..) {
            *self.counted.entry(difficulty).or_default() += hands;
        }
    }

    /// In no order, and a difficulty may come more than once.
    fn entries(&self) -> impl Iterator<Item = (Milli, Subtotal)> {
        let counted = self.counted.iter().map(|(&difficulty, &hands)| (difficulty, hands));
        counted.chain(self.waiting.iter().copied())
    }

    fn ascending(&self) -> Vec<(Milli, Subtotal)> {
        let mut entries = self.entries().collect_vec();
        entries.sort_unstable_by_key(|&(difficulty, _)| difficulty);
        entries.dedup_by(|later, kept| {
            let repeats = later.0 == kept.0;
            if repeats {
                kept.1 += later.1;
            }
            repeats
        });
        entries
    }
}

impl Serialize for ByDifficulty {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.ascending())
    }
}

impl CensusStatistics {
    pub(crate) fn new(puzzles: &Puzzles, moves: Moves, is_rated: bool) -> Self {
        let tags = match moves.is_plain() && is_rated {
            true => Tag::RATED.len(),
            // Only jobs of format 4 count the last tag.
            false => Tag::ALL.len() - usize::from(!moves.decimals),
        };
        let (deals, rows) = (&puzzles.hands.deals, puzzles.count().unwrap_or(u128::MAX));
        let card_shift = deals.cards().len().div_ceil(CARD_BINS).next_power_of_two().ilog2();
        Self {
            all: Count::default(),
            by_solutions: BTreeMap::new(),
            by_difficulty: ByDifficulty::default(),
            by_tag: vec![0; tags],
            card_shift,
            by_card: vec![[0; 2]; deals.cards().len().div_ceil(1 << card_shift)],
            hardest: Leaders::default(),
            listing: (rows <= LISTED_HANDS).then_some(if rows <= LISTED_IN_FULL {
                LISTED_SOLUTIONS
            } else {
                1
            }),
            listed: Vec::new(),
            of_hands: None,
            by_extras: moves.extras().next().map(|_| 0),
            unrated: (!is_rated).then(Count::default),
        }
    }

    #[inline(always)]
    pub(super) fn add(&mut self, entry: AnsweredPuzzle<'_>, names_target: bool) {
        let AnsweredPuzzle { deal, target, weight, answered, .. } = entry;
        let (target, rating) = (names_target.then_some(target), answered.rating());
        self.count(deal, weight, answered.is_solvable());
        if let Some(tags) = answered.tags() {
            self.add_solvable((deal.hand, target), tags, entry);
        }
        if let Some(most) = self.listing {
            self.listed.push(ListedHand {
                hand: deal.hand,
                target,
                rating,
                expressions: answered.texts().take(most).collect(),
                tags: answered.tags().filter(|_| rating.is_none()).unwrap_or_default(),
            });
        }
    }

    #[inline(always)]
    fn count(&mut self, deal: &Deal, weight: u128, is_solvable: bool) {
        self.all += Count::one(weight);
        let mut previous = u32::MAX;
        for bin in deal.places[..deal.hand.len()].iter().map(|place| place >> self.card_shift) {
            self.by_card[bin as usize][usize::from(is_solvable)] += u64::from(bin != previous);
            previous = bin;
        }
    }

    pub(crate) fn solvable(&self) -> Count {
        let mut solvable = self.unrated.unwrap_or_default();
        self.by_solutions.values().for_each(|&count| solvable += count);
        solvable
    }

    fn add_solvable(
        &mut self,
        (hand, target): (Hand, Option<u32>),
        tags: Tags,
        entry: AnsweredPuzzle<'_>,
    ) {
        let (answered, count) = (entry.answered, Count::one(entry.weight));
        for (hands, &tag) in self.by_tag.iter_mut().zip(Tag::ALL) {
            *hands += u128::from(tags.contains(tag));
        }
        if let Some(hands) = &mut self.by_extras {
            *hands += u128::from(answered.needs_extras());
        }
        let Some(Rating { solutions, difficulty, .. }) = answered.rating() else {
            *self.unrated.get_or_insert_default() += count;
            return;
        };
        *self.by_solutions.entry(solutions).or_default() += count;
        self.by_difficulty.add(difficulty, Subtotal { count, solutions: solutions.into() });
        self.hardest.offer(Hardness(-difficulty.0, hand, target), || {
            (solutions, answered.texts().next().unwrap_or_default())
        });
    }

    pub(crate) fn merge(&mut self, other: Self) {
        self.all += other.all;
        self.of_hands = self.of_hands.zip(other.of_hands).map(|([a, b], [c, d])| [a + c, b + d]);
        self.by_extras = self.by_extras.zip(other.by_extras).map(|(a, b)| a + b);
        if let (Some(count), Some(more)) = (&mut self.unrated, other.unrated) {
            *count += more;
        }
        other
            .by_solutions
            .into_iter()
            .for_each(|(key, count)| *self.by_solutions.entry(key).or_default() += count);
        other.by_difficulty.entries().for_each(|(key, hands)| self.by_difficulty.add(key, hands));
        self.by_tag.iter_mut().zip(other.by_tag).for_each(|(hands, more)| *hands += more);
        self.by_card
            .as_flattened_mut()
            .iter_mut()
            .zip(other.by_card.as_flattened())
            .for_each(|(hands, more)| *hands += more);
        self.hardest.merge(other.hardest);
        self.listed.extend(other.listed);
        self.sort_listed();
    }

    /// Threads take their puzzles in turns, and a sample is in no order.
    pub(super) fn sort_listed(&mut self) {
        self.listed.sort_by_key(|listed| (listed.hand, listed.target));
    }

    pub(crate) fn distribution(&self) -> Distribution {
        Distribution(self.by_difficulty.ascending())
    }
}

/// Solvable hands by ascending difficulty. Its figures count each hand once, whatever its deals.
pub(crate) struct Distribution(pub(crate) Vec<(Milli, Subtotal)>);

impl Distribution {
    pub(crate) fn total(&self) -> Subtotal {
        let mut total = Subtotal::default();
        self.0.iter().for_each(|&(_, group)| total += group);
        total
    }

    /// The part that is in one tier.
    pub(crate) fn band(&self, thresholds: Thresholds, tier: Tier) -> Self {
        let inside = self.0.iter().filter(|&&(difficulty, _)| thresholds.tier(difficulty) == tier);
        Self(inside.copied().collect())
    }

    /// The nearest-rank quantile: the least difficulty that this percentage of hands is within.
    pub(crate) fn quantile(&self, percent: u128) -> Option<Milli> {
        let mut rank = (self.total().count.hands * percent).div_ceil(100).max(1);
        let reached = self.0.iter().find(|(_, group)| {
            rank = rank.saturating_sub(group.count.hands);
            rank == 0
        });
        reached.map(|&(difficulty, _)| difficulty)
    }

    fn average(&self, of: impl Fn(f64) -> f64) -> Option<f64> {
        let sum: f64 = self
            .0
            .iter()
            .map(|(difficulty, group)| of(difficulty.0 as f64) * group.count.hands as f64)
            .sum();
        (!self.0.is_empty()).then(|| sum / self.total().count.hands as f64)
    }

    pub(crate) fn mean(&self) -> Option<Milli> {
        self.average(|thousandths| thousandths).map(|mean| Milli(mean.round() as i64))
    }

    /// Of the population, since a census is no sample.
    pub(crate) fn standard_deviation(&self) -> Option<Milli> {
        let mean = self.average(|thousandths| thousandths)?;
        self.average(|thousandths| (thousandths - mean) * (thousandths - mean))
            .map(|variance| Milli(variance.sqrt().round() as i64))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hands_that_wait_are_counted_and_stored_with_the_rest() {
        let (mut by_difficulty, mut plain) = (ByDifficulty::default(), BTreeMap::new());
        for at in 0..COUNTED_AT_ONCE as i64 * 5 / 2 {
            let hands = Subtotal { count: Count::one(at as u128), solutions: 2 };
            by_difficulty.add(Milli(at * at % 97 - 40), hands);
            *plain.entry(Milli(at * at % 97 - 40)).or_insert_with(Subtotal::default) += hands;
        }
        let stored = serde_json::to_string(&by_difficulty).unwrap();
        assert_eq!(stored, serde_json::to_string(&plain).unwrap());
        let read: ByDifficulty = serde_json::from_str(&stored).unwrap();
        assert_eq!(serde_json::to_string(&read).unwrap(), stored);
    }
}
