//! What the model looks at. A released model must rate every puzzle the same for good, so add
//! features at the end, and never change one.
//!
//! A solution is read as flat sums and products, and no feature depends on the order inside one.
//! Amounts are integers, so a cost is the same however the engine came to the solution.

use std::hint::select_unpredictable;
use std::ops::AddAssign;

use itertools::Itertools;

use crate::engine::forms::{ExtraStep, Group, Measure, Number, Part, Spares};

/// The amount of a feature that is present once.
pub const ONE: i32 = 64;

macro_rules! features {
    ($($variant:ident $name:literal $prior:literal $meaning:literal)+) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Feature {
            $($variant,)+
        }

        impl Feature {
            pub const ALL: &'static [Self] = &[$(Self::$variant,)+];

            /// Its key in a model file.
            pub(crate) fn name(self) -> &'static str {
                [$($name,)+][self as usize]
            }

            /// The weight that it keeps when the data says nothing about it.
            pub fn prior(self) -> f64 {
                [$($prior,)+][self as usize]
            }

            pub(crate) fn meaning(self) -> &'static str {
                [$($meaning,)+][self as usize]
            }
        }
    };
}

features! {
    Add "add" 1.5 "an addition"
    Subtract "subtract" 1.5 "a subtraction"
    Multiply "multiply" 1.5 "a multiplication"
    Divide "divide" 1.5 "a division"
    LastSum "last_sum" 0.0 "ending on a sum"
    LastDivision "last_division" 0.0 "ending on a division"

    LongSum "long_sum" 0.0 "a sum of more than two terms"
    Carry "carry" 0.0 "carrying or borrowing"
    SubtractedSize "subtracted_size" 0.0 "the size of what is subtracted"
    BuiltSubtracted "built_subtracted" 0.0 "subtracting something that must be built first"
    SeveralBuiltTerms "several_built_terms" 0.0 "combining two products"
    TwinTerms "twin_terms" 0.0 "adding a number to itself"
    UnitTerm "unit_term" 0.0 "adjusting by one"
    RoundTerm "round_term" 0.0 "a round number in a sum"
    Gap "gap" 0.0 "the gap between the closest added and subtracted terms"
    NearCancel "near_cancel" 0.0 "an added and a subtracted term that nearly cancel"
    DividingTerm "dividing_term" 0.0 "a card in the last sum that divides the target"
    DividingFactor "dividing_factor" 0.0 "a product that starts from a card that divides the target"
    SharedFactor "shared_factor" 0.0 "a card that is both a factor and the term beside it"
    SharedDivisor "shared_divisor" 0.0 "working in multiples of a card that divides the target"

    LongProduct "long_product" 0.0 "a product of more than two numbers"
    LongInnerProduct "long_inner_product" 0.0 "a long product before the last step"
    DivisorSize "divisor_size" 0.0 "the size of a divisor"
    BuiltDivisor "built_divisor" 0.0 "dividing by something that must be built first"
    TwinFactors "twin_factors" 0.0 "multiplying a number by itself"
    UnitQuotient "unit_quotient" 0.0 "dividing a number by itself"
    Cancel "cancel" 0.0 "a divisor that goes evenly into one factor"

    Fraction "fraction" 0.0 "a fraction along the way"
    Multiple "multiple" 0.0 "passing through a multiple of the target"
    Overshoot "overshoot" 0.0 "going past the target"
    SumSize "sum_size" 0.0 "the size of a sum along the way"
    SumDistance "sum_distance" 0.0 "a sum along the way that is far from the target"
    SumDivides "sum_divides" 0.0 "building a factor of the target by a sum"
    ProductSize "product_size" 0.0 "the size of a product along the way"
    ProductDistance "product_distance" 0.0 "a product along the way that is far from the target"
    ProductDivides "product_divides" 0.0 "building a factor of the target by a product"

    SpareNeutral "spare_neutral" 1.5 "using up a card that changes nothing"
    SpareNeutralAgain "spare_neutral_again" 1.5 "using up one more card that changes nothing"
    SparePair "spare_pair" 3.0 "using up a pair that cancels"
    SpareWorked "spare_worked" 3.0 "using up cards that must be worked to cancel"
    SpareWorkedCard "spare_worked_card" 3.5 "using up a long group of cards"
    SpareAbsorbed "spare_absorbed" 2.0 "using up a card by multiplying it by zero"
    SpareAfterSum "spare_after_sum" 0.0 "having cards left over after a sum"

    DifferentCards "different_cards" 0.0 "the number of different cards to try"
    DividingCards "dividing_cards" 0.0 "cards that divide the target and invite a first try"
    PairMakesTarget "pair_makes_target" 0.0 "two cards that make the target at once"
    Oversize "oversize" 0.3 "cards larger than the target"

    Power "power" 3.5 "a power"
    Root "root" 3.0 "a square root"
    Factorial "factorial" 3.5 "a factorial"
    ExtraSize "extra_size" 0.5 "the size of the numbers in a power, a root or a factorial"
    OneFromZero "one_from_zero" 5.0 "making 1 out of a 0"
    Join "join" 3.0 "writing two digits together"
    Point "point" 4.5 "a decimal point"
    Recurring "recurring" 2.5 "a digit that recurs"
    SpareByExtra "spare_by_extra" 4.5 "using up a card by means of an extra"
}

pub const COUNT: usize = Feature::ALL.len();
/// The features of format 1 come first.
pub(crate) const FIRST_FORMAT_COUNT: usize = Feature::Power as usize;

impl Feature {
    /// Whether only house rules have it.
    pub fn is_of_an_extra(self) -> bool {
        (Self::Power as usize..=Self::SpareByExtra as usize).contains(&(self as usize))
    }
}

/// Something that features are added to: a cost, or a list of their amounts.
pub(crate) trait Tally {
    fn add(&mut self, feature: Feature, amount: i32);

    #[inline(always)]
    fn count(&mut self, feature: Feature, times: impl Into<i32>) {
        self.add(feature, ONE * times.into());
    }
}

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

/// The distance of a number from 1, in doublings: `|log2|`, linear between powers of two.
#[inline(always)]
fn size(value: f64) -> i32 {
    /// A float's bits are its biased exponent and then 52 of mantissa, of which the first few are kept.
    const DROPPED_BITS: u32 = 52 - ONE.ilog2();
    const EXPONENT_BIAS: i32 = 1023;
    ((value.to_bits() >> DROPPED_BITS) as i32 - EXPONENT_BIAS * ONE).abs()
}

#[inline(always)]
fn divides(divisor: u64, number: u64) -> bool {
    // A division costs less than a branch that skips it.
    (divisor != 0) & (number != 0) & number.is_multiple_of(divisor.max(1))
}

#[inline(always)]
pub(crate) fn tally_sum<Factors: Iterator<Item = u64>>(
    group: &Group<'_>,
    card_factors: impl Fn(usize) -> Factors,
    tally: &mut impl Tally,
) {
    let (parts, target) = (group.parts, f64::from(group.target));
    let (mut subtracted, mut built, mut units): (i32, i32, i32) = (0, 0, 0);
    let (mut subtracted_size, mut unit_terms, mut round_terms): (i32, i32, i32) = (0, 0, 0);
    let (mut built_subtracted, mut all_whole) = (false, true);
    for part in parts {
        let Number { approx, whole } = part.value;
        let digit = (whole % 10) as i32;
        subtracted += i32::from(part.inverse);
        built += i32::from(part.built);
        units += if part.inverse { -digit } else { digit };
        built_subtracted |= part.built & part.inverse;
        all_whole &= whole != 0;
        subtracted_size +=
            i32::from(part.inverse) * size(if approx < target { approx } else { target });
        unit_terms += i32::from(whole == 1);
        round_terms += i32::from((whole != 0) & (digit == 0));
    }
    let len = parts.len() as i32;
    tally.count(Feature::Add, len - subtracted - 1);
    tally.count(Feature::Subtract, subtracted);
    tally.add(Feature::SubtractedSize, subtracted_size);
    tally.count(Feature::UnitTerm, unit_terms);
    tally.count(Feature::RoundTerm, round_terms);
    tally.count(Feature::LastSum, group.last);
    tally.count(Feature::LongSum, len - 2);
    tally.count(Feature::Carry, i32::from(all_whole) * units.div_euclid(10).abs());
    tally.count(Feature::BuiltSubtracted, built_subtracted);
    tally.count(Feature::SeveralBuiltTerms, built > 1);
    tally_term_pairs(parts, subtracted > 0, tally);
    if group.last || parts.len() == 2 {
        tally_term_cards(group, card_factors, tally);
    }
    tally_value(group, [Feature::SumSize, Feature::SumDistance, Feature::SumDivides], tally);
}

/// The features that compare one term with another.
#[inline(always)]
fn tally_term_pairs(parts: &[Part], subtracts: bool, tally: &mut impl Tally) {
    // The bits of positive floats are in their order, and integers are chosen without a branch.
    let (mut gap, mut twins) = (u64::MAX, false);
    for i in 0..parts.len() {
        for j in 0..i {
            let (part, other) = (parts[i], parts[j]);
            let distance = (part.value.approx - other.value.approx).abs().to_bits();
            twins |= (distance == 0) & !part.inverse;
            gap = gap.min(select_unpredictable(part.inverse != other.inverse, distance, u64::MAX));
        }
    }
    tally.count(Feature::TwinTerms, twins);
    if parts.len() > 2 {
        let unit = 1.0_f64.to_bits();
        tally.add(
            Feature::Gap,
            size(f64::from_bits(select_unpredictable(subtracts, gap.max(unit), unit))),
        );
        tally.count(Feature::NearCancel, gap == unit);
    }
}

/// The features of the cards that are terms, or factors of a term, in the last sum or in one of two terms.
#[inline(always)]
fn tally_term_cards<Factors: Iterator<Item = u64>>(
    group: &Group<'_>,
    card_factors: impl Fn(usize) -> Factors,
    tally: &mut impl Tally,
) {
    let (parts, target) = (group.parts, u64::from(group.target));
    for (i, part) in parts.iter().enumerate() {
        if !part.built {
            let card = part.value.whole;
            tally.count(Feature::DividingTerm, group.last && (card > 1) & divides(card, target));
            continue;
        }
        let (mut dividing, mut shared, mut shared_dividing) = (false, false, false);
        for card in card_factors(i) {
            let is_term = parts
                .iter()
                .fold(false, |any, term| any | (!term.built & (term.value.whole == card)));
            let is_divisor = group.last && divides(card, target);
            dividing |= is_divisor;
            shared |= is_term;
            shared_dividing |= is_term & is_divisor;
        }
        tally.count(Feature::DividingFactor, dividing);
        tally.count(Feature::SharedFactor, shared & (parts.len() == 2));
        tally.count(Feature::SharedDivisor, shared_dividing);
    }
}

#[inline(always)]
pub(crate) fn tally_product(group: &Group<'_>, tally: &mut impl Tally) {
    let len = group.parts.len() as i32;
    let unit = len == 2 && group.value.whole == 1;
    let mut divisors: i32 = 0;
    let (mut built_divisor, mut twins, mut cancel) = (false, false, false);
    for (i, part) in group.parts.iter().enumerate() {
        divisors += i32::from(part.inverse);
        built_divisor |= part.built & part.inverse;
        tally.add(Feature::DivisorSize, i32::from(part.inverse & !unit) * size(part.value.approx));
        for other in &group.parts[..i] {
            twins |= !part.inverse & !other.inverse & (part.value.approx == other.value.approx);
            if len > 2 {
                let wholes = (part.value.whole, other.value.whole);
                let (divisor, factor) =
                    select_unpredictable(part.inverse, wholes, (wholes.1, wholes.0));
                cancel |= (part.inverse != other.inverse) & divides(divisor, factor);
            }
        }
    }
    tally.count(Feature::Multiply, len - divisors - 1);
    tally.count(Feature::Divide, divisors);
    tally.count(Feature::LastDivision, group.last & (divisors > 0));
    tally.count(Feature::LongProduct, len - 2);
    tally.count(Feature::LongInnerProduct, i32::from(!group.last) * (len - 2));
    tally.count(Feature::BuiltDivisor, built_divisor);
    tally.count(Feature::TwinFactors, twins);
    tally.count(Feature::UnitQuotient, unit);
    tally.count(Feature::Cancel, cancel & (len - divisors > 1));
    tally_value(
        group,
        [Feature::ProductSize, Feature::ProductDistance, Feature::ProductDivides],
        tally,
    );
}

/// The features of a value that is reached on the way to the target.
#[inline(always)]
fn tally_value(
    group: &Group<'_>,
    [its_size, distance, divisor]: [Feature; 3],
    tally: &mut impl Tally,
) {
    if group.last {
        return;
    }
    let (Number { approx, whole }, target) = (group.value, u64::from(group.target));
    tally.add(its_size, size(approx));
    tally.add(distance, size(1.0 + (approx - target as f64).abs()));
    tally.count(Feature::Overshoot, approx > target as f64);
    tally.count(Feature::Fraction, whole == 0);
    let evenly = divides(whole.min(target), whole.max(target));
    tally.count(Feature::Multiple, evenly & (whole > target));
    tally.count(divisor, evenly & (whole <= target));
}

pub(crate) fn tally_spares(spares: Spares, after_sum: bool, tally: &mut impl Tally) {
    tally.count(Feature::SpareNeutral, spares.neutral > 0);
    tally.count(Feature::SpareNeutralAgain, spares.neutral.saturating_sub(1));
    tally.count(Feature::SparePair, spares.pairs);
    tally.count(Feature::SpareWorked, spares.worked);
    tally.count(Feature::SpareWorkedCard, spares.worked_cards);
    tally.count(Feature::SpareAbsorbed, spares.absorbed);
    tally.count(Feature::SpareAfterSum, after_sum && spares != Spares::default());
}

pub(crate) fn tally_extra(step: ExtraStep, tally: &mut impl Tally) {
    let mut sized = |feature: Feature, largest: f64| {
        tally.count(feature, 1);
        tally.add(Feature::ExtraSize, size(largest));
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

/// The features of a hand, given in ascending order, whatever its solutions.
pub(crate) fn tally_hand(cards: &[u32], target: u32, tally: &mut impl Tally) {
    let mut pair_makes_target = false;
    for (i, &card) in cards.iter().enumerate() {
        tally.add(Feature::Oversize, size(card.max(target).into()) - size(target.into()));
        pair_makes_target |= cards[..i].iter().any(|&other| {
            card + other == target || u64::from(card) * u64::from(other) == u64::from(target)
        });
    }
    for &card in cards.iter().dedup() {
        tally.count(Feature::DifferentCards, 1);
        tally.count(Feature::DividingCards, card > 1 && divides(card.into(), target.into()));
    }
    tally.count(Feature::PairMakesTarget, pair_makes_target);
}
