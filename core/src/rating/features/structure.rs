//! The features of format 1: what a sum or product is made of, and how it relates to the target.

use std::hint::select_unpredictable;

use itertools::Itertools;

use super::list::{Feature, ONE, Tally};
use crate::engine::forms::{Group, Number, Part};

/// The distance of a number from 1, in doublings: `|log2|`, linear between powers of two.
#[inline(always)]
pub(super) fn size(value: f64) -> i32 {
    /// A float's bits are its biased exponent and then 52 of mantissa, of which the first few are kept.
    const DROPPED_BITS: u32 = 52 - ONE.ilog2();
    const EXPONENT_BIAS: i32 = 1023;
    ((value.to_bits() >> DROPPED_BITS) as i32 - EXPONENT_BIAS * ONE).abs()
}

#[inline(always)]
pub(super) fn divides(divisor: u64, number: u64) -> bool {
    // A division costs less than a branch that skips it.
    (divisor != 0) & (number != 0) & number.is_multiple_of(divisor.max(1))
}

#[inline(always)]
pub(super) fn tally_sum<Factors: Iterator<Item = u64>, T: Tally>(
    group: &Group<'_>,
    card_factors: impl Fn(usize) -> Factors,
    tally: &mut T,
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
    if group.last || (T::RETIRED && parts.len() == 2) {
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
pub(super) fn tally_product(group: &Group<'_>, tally: &mut impl Tally) {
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

#[inline(always)]
pub(super) fn tally_hand(cards: &[u32], target: u32, tally: &mut impl Tally) {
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
