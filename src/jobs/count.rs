//! Statistics that threads and shards merge exactly, in any order.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use crate::answer::Labels;
use crate::rating::{Tag, Tier};

/// A number of hands, and of the deals that give them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Count {
    pub(crate) hands: u128,
    pub(crate) deals: u128,
}

impl AddAssign for Count {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        self.hands += other.hands;
        self.deals += other.deals;
    }
}

impl Count {
    #[inline(always)]
    pub(super) fn one(deals: u128) -> Self {
        Self { hands: 1, deals }
    }

    pub(super) fn without(self, other: Self) -> Self {
        Self { hands: self.hands - other.hands, deals: self.deals - other.deals }
    }
}

/// The few first of everything offered, by the order of a key.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Leaders<Key, Value>(pub(crate) Vec<(Key, Value)>);

impl<Key, Value> Default for Leaders<Key, Value> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<Key: Ord, Value> Leaders<Key, Value> {
    const KEPT: usize = 10;

    /// The key to beat, once there is no more room.
    #[inline]
    pub(super) fn bar(&self) -> Option<&Key> {
        self.0.get(Self::KEPT - 1).map(|(key, _)| key)
    }

    #[inline]
    pub(super) fn offer(&mut self, key: Key, value: impl FnOnce() -> Value) {
        // A sample may deal a hand again.
        if self.bar().is_none_or(|bar| key < *bar)
            && let Err(place) = self.0.binary_search_by(|(other, _)| other.cmp(&key))
        {
            self.0.insert(place, (key, value()));
            self.0.truncate(Self::KEPT);
        }
    }

    pub(super) fn merge(&mut self, other: Self) {
        other.0.into_iter().for_each(|(key, value)| self.offer(key, || value));
    }
}

/// A count of 0 for each of these, so that a summary also lists those that never occur.
pub(super) fn zeros<Key: Copy + Ord>(keys: &[Key]) -> BTreeMap<Key, u64> {
    // Collecting would compile a sort for each type of key.
    let mut counts = BTreeMap::new();
    counts.extend(keys.iter().map(|&key| (key, 0)));
    counts
}

/// Counts some rows by tier and by tag, and returns how many rows are unsolvable.
pub(super) fn count_labels(
    rows: &[Option<Labels>],
    tiers: &mut BTreeMap<Tier, u64>,
    tags: &mut BTreeMap<Tag, u64>,
) -> u64 {
    for &(tier, its_tags) in rows.iter().flatten() {
        tier.into_iter().for_each(|tier| *tiers.entry(tier).or_default() += 1);
        its_tags.iter().for_each(|tag| *tags.entry(tag).or_default() += 1);
    }
    rows.iter().filter(|labels| labels.is_none()).count() as u64
}
