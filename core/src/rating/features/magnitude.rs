//! The features that tell small numbers from large ones, and round numbers from awkward ones.
//!
//! People know the times tables by heart, and see how numbers up to a hundred fit together. Past
//! that they estimate: they multiply to somewhere near the target, at best a round number, and then
//! correct. So a sum or product has one set of features if it is small, and another if it is large.

use std::hint::select_unpredictable;

use super::list::{Feature, ONE, Tally};
use super::structure::{divides, size};
use crate::engine::forms::{Group, Part};

/// Where the times tables end.
const TABLES: f64 = 12.0;
/// A sum or product is large if it holds or gives a number above this.
const SMALL: f64 = 100.0;
/// A sum above this is no harder to hold in mind. For a product, that is [`SMALL`].
const HELD_SUM: f64 = 32.0;

/// The larger of two numbers. [`f64::max`] spends several instructions on NaN.
#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// How far a number is past the times tables, in doublings.
#[inline(always)]
fn past_tables(value: f64) -> i32 {
    size(larger(value, TABLES)) - size(TABLES)
}

/// How many of a tenth, a quarter and the whole of a hundred go evenly into a whole number.
#[inline(always)]
fn roundness(whole: u64) -> u8 {
    static BY_LAST_DIGITS: [u8; 100] = {
        let (mut table, mut digits) = ([0; 100], 0);
        while digits < table.len() {
            table[digits] =
                (digits % 10 == 0) as u8 + (digits % 25 == 0) as u8 + (digits == 0) as u8;
            digits += 1;
        }
        table
    };
    select_unpredictable(whole == 0, 0, BY_LAST_DIGITS[(whole % 100) as usize])
}

/// A sum is worked from its largest added term, its *start*.
#[inline(always)]
pub(super) fn tally_sum<Factors: Iterator<Item = u64>>(
    group: &Group<'_>,
    card_factors: impl Fn(usize) -> Factors,
    tally: &mut impl Tally,
) {
    let (parts, value) = (group.parts, group.value.approx);
    // The bits of positive floats are in their order, and integers are chosen without a branch.
    let (mut start, mut whole_start, mut change, mut subtracted) = (0, 0, 0, 0);
    for part in parts {
        let bits = part.value.approx.to_bits();
        let leads = !part.inverse & (bits > start);
        change = change.max(select_unpredictable(leads, start, bits));
        (start, whole_start) =
            select_unpredictable(leads, (bits, part.value.whole), (start, whole_start));
        subtracted += usize::from(part.inverse);
    }
    let (start, change) = (f64::from_bits(start), f64::from_bits(change));
    let round = roundness(whole_start);
    tally.add(Feature::LargeChange, past_tables(change));
    tally.count(Feature::RoundStart, u8::from(start > TABLES) * round);
    if !group.last {
        tally.add(Feature::SumHeld, size(smaller(value, HELD_SUM)));
        tally.count(Feature::SumPastTables, (value > TABLES) & (value <= SMALL));
        let is_card =
            |any, part: &Part| any | (!part.built & !part.inverse & (part.value.approx == start));
        tally.count(Feature::Adjustment, start > TABLES);
        tally.count(Feature::RoundCardStart, u8::from(parts.iter().fold(false, is_card)) * round);
        tally.count(Feature::MixedSum, (subtracted > 0) & (parts.len() - subtracted > 1));
        return;
    }
    let has_large_card =
        parts.iter().fold(false, |any, part| any | (!part.built & (part.value.approx > TABLES)));
    tally.count(Feature::LargeCardStart, has_large_card & (change <= TABLES));
    let remainder = (value - start).abs();
    if larger(value, larger(start, change)) > SMALL {
        let is_nearest = |i: usize| {
            (parts[i].built & !parts[i].inverse & (parts[i].value.approx == start))
                && card_factors(i).any(|card| remainder < card as f64)
        };
        tally.count(Feature::RoundApproach, round);
        tally.count(Feature::NearestMultiple, (0..parts.len()).any(is_nearest));
        tally.count(Feature::Corrections, parts.len() as i32 - 2);
        return;
    }
    tally.add(Feature::Remainder, size(1.0 + remainder));
    tally.add(Feature::EvenTerms, (smaller(change / value, 1.0) * f64::from(ONE)) as i32);
    if let [a, b] = parts
        && a.built != b.built
    {
        let (built, term) = select_unpredictable(a.built, (0, b.value.whole), (1, a.value.whole));
        let is_shared = card_factors(built).fold(false, |any, card| any | (card == term));
        tally.count(Feature::OneMoreTime, is_shared);
    }
}

#[inline(always)]
pub(super) fn tally_product(group: &Group<'_>, tally: &mut impl Tally) {
    let (parts, value) = (group.parts, group.value.approx);
    let (mut top_card, mut top_built, mut least) = (0, 0, u64::MAX);
    for part in parts {
        let bits = part.value.approx.to_bits();
        top_card = top_card.max(select_unpredictable(part.built, 0, bits));
        top_built = top_built.max(select_unpredictable(part.built, bits, 0));
        least = least.min(bits);
    }
    let is_in_tables = top_built <= TABLES.to_bits();
    tally.count(Feature::BuiltTableFactor, (top_built > top_card) & is_in_tables);
    if group.last {
        tally.add(Feature::Factorise, past_tables(without_zeros(group.target).into()));
    } else {
        let leads_astray = parts.iter().fold(false, |any, part| {
            any | (!part.built
                & (part.value.whole > 1)
                & divides(part.value.whole, group.target.into()))
        });
        tally.add(Feature::ProductHeld, size(smaller(value, SMALL)));
        tally.count(Feature::HighProduct, 2.0 * value > f64::from(group.target));
        tally.count(Feature::FalseLead, leads_astray);
        tally.count(Feature::BuiltFactors, top_card == 0);
    }
    if larger(value, f64::from_bits(top_card.max(top_built))) > SMALL {
        let (mut factors, mut easy, mut round) = (0, false, false);
        for part in parts {
            let whole = part.value.whole;
            factors += i32::from(!part.inverse);
            easy |= !part.inverse & matches!(whole, 2 | 10 | 100);
            round |= !part.built & (roundness(whole) > 0);
        }
        tally.count(Feature::LargeMultiply, (factors - 1).max(0));
        tally.count(Feature::LongLargeProduct, parts.len() as i32 - 2);
        tally.count(Feature::EasyFactor, easy);
        tally.count(Feature::RoundMultiples, round & (least > TABLES.to_bits()) & (top_built != 0));
    }
}

/// A number without the zeros at its end.
#[inline(always)]
fn without_zeros(mut number: u32) -> u32 {
    while number.is_multiple_of(10) && number != 0 {
        number /= 10;
    }
    number
}

#[inline(always)]
pub(super) fn tally_hand(cards: &[u32], target: u32, tally: &mut impl Tally) {
    let (mut largest, mut round, mut total) = (0, 0, 0);
    for &card in cards {
        largest = card.max(largest);
        round += i32::from(divides(5, card.into()));
        total += u64::from(card);
    }
    tally.add(Feature::LargestCard, past_tables(largest.into()));
    tally.count(Feature::RoundCards, round);
    tally.count(Feature::AmpleCards, total > target.into());
}
