//! The difficulties at which the tiers begin.

use std::fmt;

use super::labels::{Milli, Tier};
use crate::game::Tiers;

/// The share of some puzzles that are below each threshold, where those are placed by shares.
const SHARES: [f64; 3] = [0.4, 0.7, 0.9];

/// The least difficulty of `medium`, `hard` and `expert`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Thresholds(pub [Milli; 3]);

impl Thresholds {
    /// Those that split some difficulties, in ascending order, 40, 30, 20 and 10%.
    pub fn splitting(ascending: &[Milli]) -> Option<Self> {
        let least = |share: f64| ascending[(share * ascending.len() as f64) as usize];
        (!ascending.is_empty()).then(|| Self(SHARES.map(least)))
    }

    #[inline(always)]
    pub fn tier(self, difficulty: Milli) -> Tier {
        let passed = self.0.iter().filter(|&&least| difficulty >= least).count();
        [Tier::Easy, Tier::Medium, Tier::Hard, Tier::Expert][passed]
    }

    /// Nothing if the tiers are relative.
    pub fn of(tiers: Tiers) -> Option<Self> {
        tiers.thresholds.map(|thousandths| Self(thousandths.map(Milli)))
    }

    /// The setting that gives these again.
    pub fn as_tiers(self) -> Tiers {
        Tiers { thresholds: Some(self.0.map(|least| least.0)) }
    }

    /// Each with the name that a summary gives it.
    pub fn named(self) -> impl Iterator<Item = (&'static str, Milli)> {
        ["medium_from", "hard_from", "expert_from"].into_iter().zip(self.0)
    }
}

impl fmt::Display for Thresholds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [medium, hard, expert] = self.0;
        write!(f, "medium from {medium}, hard from {hard}, expert from {expert}")
    }
}
