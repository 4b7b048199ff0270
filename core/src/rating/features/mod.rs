//! What the model looks at.
//!
//! A solution is read as flat sums and products, and no feature depends on the order inside one.
//! Amounts are integers, so a cost is the same however the engine came to the solution.

mod list;
mod magnitude;
mod structure;

use std::ops::AddAssign;

pub use self::list::{COUNT, Feature, ONE};
pub(crate) use self::list::{FIRST_FORMAT_COUNT, Tally};
use crate::engine::forms::{ExtraStep, Group, Measure, Spares};

/// The amount of every feature.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Amounts(pub [i32; COUNT]);

impl Default for Amounts {
    fn default() -> Self {
        Self([0; COUNT])
    }
}

impl AddAssign for Amounts {
    fn add_assign(&mut self, more: Self) {
        self.0.iter_mut().zip(more.0).for_each(|(amount, more)| *amount += more);
    }
}

impl Tally for Amounts {
    fn add(&mut self, feature: Feature, amount: i32) {
        self.0[feature as usize] += amount;
    }
}

impl Amounts {
    fn of(features: impl FnOnce(&mut Self)) -> Self {
        let mut amounts = Self::default();
        features(&mut amounts);
        amounts
    }

    pub fn of_hand(cards: &[u32], target: u32) -> Self {
        Self::of(|amounts| tally_hand(cards, target, amounts))
    }
}

/// Measures a solution by the amount of every feature.
pub(crate) struct CountFeatures;

impl Measure for CountFeatures {
    type Amount = Amounts;

    fn sum<Factors: Iterator<Item = u64>>(
        &self,
        sum: &Group<'_>,
        card_factors: impl Fn(usize) -> Factors,
    ) -> Amounts {
        Amounts::of(|amounts| tally_sum(sum, card_factors, amounts))
    }

    fn product(&self, product: &Group<'_>) -> Amounts {
        Amounts::of(|amounts| tally_product(product, amounts))
    }

    fn spares(&self, spares: Spares, after_sum: bool) -> Amounts {
        Amounts::of(|amounts| tally_spares(spares, after_sum, amounts))
    }

    fn extra(&self, step: ExtraStep) -> Amounts {
        Amounts::of(|amounts| tally_extra(step, amounts))
    }
}

#[inline(always)]
pub(crate) fn tally_sum<Factors: Iterator<Item = u64>, T: Tally>(
    group: &Group<'_>,
    card_factors: impl Fn(usize) -> Factors,
    tally: &mut T,
) {
    structure::tally_sum(group, &card_factors, tally);
    if T::MAGNITUDE {
        magnitude::tally_sum(group, card_factors, tally);
    }
}

#[inline(always)]
pub(crate) fn tally_product<T: Tally>(group: &Group<'_>, tally: &mut T) {
    structure::tally_product(group, tally);
    if T::MAGNITUDE {
        magnitude::tally_product(group, tally);
    }
}

/// The features of a hand, given in ascending order, whatever its solutions.
#[inline(always)]
pub(crate) fn tally_hand<T: Tally>(cards: &[u32], target: u32, tally: &mut T) {
    structure::tally_hand(cards, target, tally);
    if T::MAGNITUDE {
        magnitude::tally_hand(cards, target, tally);
    }
}

pub(crate) fn tally_spares(spares: Spares, after_sum: bool, tally: &mut impl Tally) {
    tally.count(Feature::SpareNeutral, spares.neutral > 0);
    tally.count(Feature::SpareNeutralAgain, spares.neutral.saturating_sub(1));
    tally.count(Feature::SpareCard, spares.neutral);
    tally.count(Feature::SparePair, spares.pairs);
    tally.count(Feature::SpareWorked, spares.worked);
    tally.count(Feature::SpareWorkedCard, spares.worked_cards);
    tally.count(Feature::SpareAbsorbed, spares.absorbed);
    tally.count(Feature::SpareAfterSum, after_sum && spares != Spares::default());
}

pub(crate) fn tally_extra(step: ExtraStep, tally: &mut impl Tally) {
    let mut sized = |feature: Feature, largest: f64| {
        tally.count(feature, 1);
        tally.add(Feature::ExtraSize, structure::size(largest));
    };
    match step {
        ExtraStep::Power(largest) => sized(Feature::Power, largest),
        ExtraStep::Root(largest) => sized(Feature::Root, largest),
        ExtraStep::Factorial(largest) => sized(Feature::Factorial, largest),
        ExtraStep::OneFromZero => tally.count(Feature::OneFromZero, 1),
        ExtraStep::Written { digits, point, recurs } => {
            tally.count(Feature::Join, digits - 1);
            tally.count(Feature::Point, point);
            tally.count(Feature::Recurring, recurs);
        }
        ExtraStep::Spares(cards) => tally.count(Feature::SpareByExtra, cards),
    }
}
