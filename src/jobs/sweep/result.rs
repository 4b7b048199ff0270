//! A sweep's counts, as the library gives them.

use super::statistics::{Outcome, SweepStatistics};
use crate::game::Puzzles;
use crate::jobs::{Count, Interval};

/// How many hands make each target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sweep {
    /// The hands that were taken.
    pub hands: u128,
    /// The deals that give them.
    pub deals: u128,
    /// The hands that make every target, or if it is drawn, all of the one or more that they leave.
    pub hands_reaching_all: u128,
    /// In ascending order of target.
    pub targets: Vec<TargetCount>,
    /// By distance, from 0 to 11, where the last is 11 or more. Empty unless the job asked for them.
    pub distances: Vec<DistanceCount>,
}

/// One target of a [`Sweep`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetCount {
    /// The number to make.
    pub target: u32,
    /// The hands that make it.
    pub solvable_hands: u128,
    /// The deals that make it.
    pub solvable_deals: u128,
    /// All the hands, less any that hold every copy of a drawn target.
    pub hands: u128,
    /// Their deals. For a drawn target, each counts once for every copy that it leaves.
    pub deals: u128,
    /// In a sample, the most that one deal adds to the deals.
    each: Option<u128>,
}

impl TargetCount {
    /// In a sample, the ends of the 95% Wilson interval for the share of deals that make the target.
    pub fn interval(&self) -> Option<(f64, f64)> {
        let Interval { low, high } = Interval::of(self.solvable_deals, self.deals, self.each?)?;
        Some((low, high))
    }
}

/// The puzzles whose target is so far from the nearest whole number that the hand makes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct DistanceCount {
    /// The pairs of a hand and a target.
    pub puzzles: u128,
    /// The deals that give them.
    pub deals: u128,
}

impl Sweep {
    pub(crate) fn new(statistics: &SweepStatistics, puzzles: &Puzzles) -> Self {
        let target = |(target, Outcome { all, solvable, each }): (u32, Outcome)| TargetCount {
            target,
            solvable_hands: solvable.hands,
            solvable_deals: solvable.deals,
            hands: all.hands,
            deals: all.deals,
            each,
        };
        let distance = |Count { hands, deals }: Count| DistanceCount { puzzles: hands, deals };
        Self {
            hands: statistics.all.hands,
            deals: statistics.all.deals,
            hands_reaching_all: statistics.reaching_all(),
            targets: statistics.by_target(puzzles).map(target).collect(),
            distances: statistics
                .by_distance(puzzles)
                .into_iter()
                .flatten()
                .map(distance)
                .collect(),
        }
    }
}
