//! Asks a tabled group for a batch of needs, beside each head from another.
//!
//! No branch depends on what a filter says, because a mispredicted branch costs as much as several
//! look-ups. The few look-ups that pass become probes, to be [followed up](super::follow_up).

use std::hint::select_unpredictable;
use std::ops::Range;

use super::form::{FormId, FormKind, Way};
use super::measure::Pricing;
use super::need::{Hit, Join, Need, Probe, Stacks};
use super::search::{FormSearch, Visit};
use super::tables::{FormTable, Operand};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::screen::{VALUES_AT_ONCE, two_pairs_make};
use crate::engine::shape::Cards;

/// The most needs that are looked up together: each takes two of a hit's 32 bits.
const NEEDS_AT_ONCE: usize = 16;

/// Once there are so many probes, they are followed up while they are still in the cache.
const PROBES_AT_ONCE: usize = 128;

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    /// Two pairs make few values, so a screen turns most needs away faster than look-ups would.
    #[inline(always)]
    pub(super) fn ask_pairs(
        &self,
        split: (Cards, Cards),
        batch: Range<usize>,
        stacks: &mut Stacks<I>,
        visit: &mut Visit<'_, I>,
    ) {
        let pairs = [split.0.ends(self.hand), split.1.ends(self.hand)];
        for part in runs(batch, VALUES_AT_ONCE) {
            let mut made =
                two_pairs_make(pairs, stacks.needs[part.clone()].iter().map(|need| need.value));
            while made != 0 {
                let need = part.start + made.trailing_zeros() as usize;
                made &= made - 1;
                self.ask_tables(split, need..need + 1, stacks, visit);
            }
        }
    }

    /// Looks up a batch of needs, for a split whose sides are both tabled.
    #[inline(never)]
    pub(super) fn ask_tables(
        &self,
        split: (Cards, Cards),
        batch: Range<usize>,
        stacks: &mut Stacks<I>,
        visit: &mut Visit<'_, I>,
    ) {
        let (heads, rests) = self.tables.ordered(split, self.view);
        let (first, table) =
            (self.tables.first_id(heads, self.view), self.tables.table(rests, self.view));
        let [terms, factors] = self.tables.operands(heads, self.view);
        for part in runs(batch, NEEDS_AT_ONCE) {
            self.look_up(FormKind::Sum, (first, terms), &table, part.clone(), stacks);
            self.look_up(FormKind::Product, (first, factors), &table, part, stacks);
            if stacks.probes.len() >= PROBES_AT_ONCE {
                self.follow_up(stacks, visit);
            }
        }
    }

    /// Tests the table's filter for each need and head, and adds a probe for each test that passes.
    #[inline(always)]
    fn look_up(
        &self,
        kind: FormKind,
        (first, heads): (FormId, &[Operand<I>]),
        table: &FormTable<'_, I>,
        batch: Range<usize>,
        stacks: &mut Stacks<I>,
    ) {
        if stacks.hits.len() < heads.len() {
            stacks.hits.resize(heads.len(), Hit::default());
        }
        let (hits, needs) = (&mut stacks.hits[..], &stacks.needs[batch.clone()]);
        let mut count: usize = 0;
        for &Operand { value: known, offset } in heads {
            let (head, mut passed) = (first + offset, 0);
            for need in needs {
                passed *= 4;
                if !need.admits(kind, head) {
                    continue;
                }
                let [high, low] = match kind {
                    FormKind::Sum => [need.value.minus(known).abs(), need.value.plus(known)],
                    _ => [need.value.over(known), need.value.times(known)],
                };
                let passes = |value: Fraction<I>| u32::from(table.buckets.passes(value.hash()));
                passed += 2 * passes(high) + passes(low);
            }
            hits[count] = Hit { head, passed };
            count += usize::from(passed != 0);
        }
        for &hit in &hits[..count] {
            self.push_probes(kind, hit, &stacks.needs[..batch.end], table, &mut stacks.probes);
        }
    }

    /// Adds a probe for each rest that a hit may stand for, and that the rules have a step for.
    #[inline(always)]
    fn push_probes(
        &self,
        kind: FormKind,
        Hit { head, mut passed }: Hit,
        needs: &[Need<I>],
        table: &FormTable<'_, I>,
        probes: &mut Vec<Probe<I>>,
    ) {
        let (ops, known) = (self.goal.moves.ops, self.tables.get(head).value);
        while passed != 0 {
            let bit = passed.trailing_zeros() as usize;
            passed &= passed - 1;
            let (at, high) = (needs.len() - 1 - bit / 2, bit % 2 == 1);
            let need = &needs[at];
            let value = match kind {
                FormKind::Sum => need.value.plus(known.negated_if(high)),
                _ => need.value.times(known.inverted_if(high)),
            };
            let Range { start, end } = table.bucket(value.abs().hash());
            let mut push_if = |wanted: bool, way: Way, value: Fraction<I>| {
                let (join, len) = (Join { need: at as u32, head, kind, way }, probes.len());
                probes.push(Probe { join, value, start, end });
                probes.truncate(len + usize::from(wanted));
            };
            if kind == FormKind::Sum {
                let way = select_unpredictable(value.is_positive(), Way::Both, Way::InverseRest);
                let way = select_unpredictable(high, way, Way::InverseHead);
                push_if(ops.subtract || way == Way::Both, way, value.abs());
            } else {
                let [both, inverse_head, inverse_rest] = need.product_ways(known, ops);
                let way = select_unpredictable(high, Way::Both, Way::InverseHead);
                push_if(select_unpredictable(high, both, inverse_head), way, value);
                // The reciprocal will do too, as a divisor of the head.
                push_if(high & inverse_rest, Way::InverseRest, value.inverted());
            }
        }
    }
}

/// Cuts a range into runs of at most this length.
#[inline(always)]
fn runs(mut range: Range<usize>, most: usize) -> impl Iterator<Item = Range<usize>> {
    std::iter::from_fn(move || {
        let run = range.start..range.end.min(range.start + most);
        range.start = run.end;
        (!run.is_empty()).then_some(run)
    })
}
