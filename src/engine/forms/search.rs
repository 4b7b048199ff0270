//! Finds the forms with a given value, for groups too large to table.
//!
//! Building all forms of five cards makes about 16,000, of which a few have the wanted value. It
//! is far cheaper to choose the head and work out what the rest must be. To make 24 from `3 3 8 8`
//! with the head 8, the cards `3 3 8` must make 16, 32, 3, 192 or 1/3. To make 1/3 with the head 3,
//! the cards `3 8` must make 8/3, among others. Their table has it, which gives `8 / (3 - 8 / 3)`.
//!
//! A group is asked for all its needs at once, in a loop without branches, because a mispredicted
//! branch costs as much as several look-ups. The few look-ups that pass the filter are followed up
//! afterwards.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::form::{Form, FormId, FormKind, Forms, Goal, Way};
use super::measure::Pricing;
use super::tables::{FormTable, FormTables, View};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::plan::INDEX_BITS;
use crate::engine::screen::Leads;
use crate::engine::shape::{Cards, Shape};
use crate::game::{Hand, MAX_CARDS};

/// Marks the number of a form that is in no table. It is above every tabled form's number.
const UNTABLED: FormId = (MAX_CARDS as FormId) << INDEX_BITS;

pub(super) type Visit<'v, I> = dyn FnMut(FormId, &Form<I>) + 'v;

/// How a head joins a rest, to meet a need.
#[derive(Clone, Copy)]
struct Join {
    need: u32,
    head: FormId,
    kind: FormKind,
    way: Way,
}

/// A value that a group is asked for.
#[derive(Clone, Copy)]
struct Need<I> {
    value: Fraction<I>,
    /// What it is wanted for. The first need has the kind `Card`, and is wanted for its own sake.
    purpose: Join,
}

impl<I> Need<I> {
    /// Whether a form with this head could be the rest that is wanted: in a form of the same kind,
    /// its head must come after the outer one.
    #[inline(always)]
    fn admits(&self, kind: FormKind, head: FormId) -> bool {
        (kind != self.purpose.kind) | (head >= self.purpose.head)
    }
}

/// The most needs that are looked up together: each takes two of a hit's 32 bits.
const NEEDS_AT_ONCE: usize = 16;

/// A head for which some look-ups passed the filter.
#[derive(Clone, Copy, Default)]
struct Hit {
    head: FormId,
    kind: FormKind,
    /// For each need from the last, a bit for its sum or product with the head, and then one for
    /// its difference or quotient. One look-up does for a quotient either way up.
    passed: u32,
}

/// What one bit of a [`Hit`] stands for: the value that the rest must have, and how it would join.
#[derive(Clone, Copy)]
struct Rest<I> {
    way: Way,
    value: Fraction<I>,
    /// Whether the rules have that step.
    allowed: bool,
    /// Whether a rest with the reciprocal value will do too, as a divisor of the head.
    may_turn: bool,
}

/// One thread's memory for searches.
#[derive(Default)]
pub(super) struct SearchMemory<I> {
    /// The untabled forms of the solution that is being visited, innermost first.
    untabled: [Cell<Form<I>>; MAX_CARDS],
    stacks: RefCell<Stacks<I>>,
}

#[derive(Default)]
struct Stacks<I> {
    needs: Vec<Need<I>>,
    hits: Vec<Hit>,
    rests: Vec<(Join, FormId)>,
}

/// The search of one hand.
pub(super) struct FormSearch<'a, I, P> {
    pub(super) hand: &'a Hand,
    pub(super) shape: &'a Shape,
    pub(super) tables: &'a FormTables<I>,
    pub(super) view: &'a View,
    pub(super) goal: Goal<'a, P>,
    /// Where all the cards may make the target.
    pub(super) leads: Leads,
    pub(super) memory: &'a SearchMemory<I>,
}

impl<I: Int, P: Pricing> Forms<I> for FormSearch<'_, I, P> {
    type Pricing = P;

    #[inline(always)]
    fn get(&self, id: FormId) -> Form<I> {
        if id < UNTABLED {
            *self.tables.get(id)
        } else {
            self.memory.untabled[id as usize % MAX_CARDS].get()
        }
    }

    #[inline(always)]
    fn goal(&self) -> &Goal<'_, P> {
        &self.goal
    }

    #[inline(always)]
    fn cost_as_part(&self, id: FormId, form: &Form<I>) -> i32 {
        if id < UNTABLED && self.tables.costed { form.cost } else { self.fresh_cost(form) }
    }
}

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    #[inline(never)]
    fn fresh_cost(&self, form: &Form<I>) -> i32 {
        self.cost(form, false)
    }

    /// Visits each form of exactly these cards that has this positive value. If they are untabled,
    /// `visit` may itself search only tabled groups.
    #[inline(always)]
    pub(super) fn forms(&self, cards: Cards, value: Fraction<I>, visit: &mut Visit<'_, I>) {
        if cards.len() <= self.tables.depth {
            return self.tables.table(cards, self.view).find(value, visit);
        }
        let stacks = &mut *self.memory.stacks.borrow_mut();
        stacks.needs.clear();
        stacks.needs.push(Need {
            value,
            purpose: Join { need: 0, head: 0, kind: FormKind::Card, way: Way::Both },
        });
        let leads = if cards == self.shape.all { self.leads } else { Leads::ALL };
        self.ask(cards, leads, 0..1, stacks, visit);
    }

    fn ask(
        &self,
        cards: Cards,
        leads: Leads,
        batch: Range<usize>,
        stacks: &mut Stacks<I>,
        visit: &mut Visit<'_, I>,
    ) {
        for &split in self.shape.splits(cards).iter().filter(|&&split| leads.allow(split)) {
            let (heads, rests) = self.tables.ordered(split, self.view);
            if rests.len() > self.tables.depth {
                self.push_needs(heads, batch.clone(), &mut stacks.needs);
                self.ask(rests, leads, batch.end..stacks.needs.len(), stacks, visit);
                stacks.needs.truncate(batch.end);
                continue;
            }
            let table = self.tables.table(rests, self.view);
            for start in batch.clone().step_by(NEEDS_AT_ONCE) {
                let end = batch.end.min(start + NEEDS_AT_ONCE);
                let hits = self.look_up(heads, &table, start..end, stacks);
                if hits > 0 {
                    self.follow_up(hits, end - 1, &table, stacks, visit);
                }
            }
        }
    }

    /// Adds what the rest must be, for each need of the batch and each head from these cards.
    fn push_needs(&self, heads: Cards, batch: Range<usize>, needs: &mut Vec<Need<I>>) {
        let first = self.tables.first_id(heads, self.view);
        let [terms, factors] = self.tables.operands(heads, self.view);
        let moves = self.goal.moves;
        for at in batch {
            let need = needs[at];
            let mut push = |kind: FormKind, way: Way, head: FormId, value: Fraction<I>| {
                needs.push(Need { value, purpose: Join { need: at as u32, head, kind, way } });
            };
            // With whole steps, only a product that awaits more factors can be a fraction.
            let terms =
                if moves.whole_steps() && need.value.whole().is_none() { &[] } else { terms };
            for term in terms.iter().filter(|term| need.admits(FormKind::Sum, first + term.offset))
            {
                let (head, difference) = (first + term.offset, need.value.minus(term.value));
                let way = if difference.is_positive() { Way::Both } else { Way::InverseRest };
                if (moves.ops.subtract | (way == Way::Both)) & !difference.is_zero() {
                    push(FormKind::Sum, way, head, difference.abs());
                }
                if moves.ops.subtract {
                    push(FormKind::Sum, Way::InverseHead, head, need.value.plus(term.value));
                }
            }
            for factor in factors
                .iter()
                .filter(|factor| need.admits(FormKind::Product, first + factor.offset))
            {
                let head = first + factor.offset;
                push(FormKind::Product, Way::Both, head, need.value.over(factor.value));
                if moves.ops.divide {
                    push(FormKind::Product, Way::InverseHead, head, need.value.times(factor.value));
                    push(FormKind::Product, Way::InverseRest, head, factor.value.over(need.value));
                }
            }
        }
    }

    /// Tests the table's filter for each need and head. Returns how many hits it put on the stack.
    #[inline(always)]
    fn look_up(
        &self,
        heads: Cards,
        table: &FormTable<'_, I>,
        batch: Range<usize>,
        stacks: &mut Stacks<I>,
    ) -> usize {
        let first = self.tables.first_id(heads, self.view);
        let [terms, factors] = self.tables.operands(heads, self.view);
        if stacks.hits.len() < terms.len() + factors.len() {
            stacks.hits.resize(terms.len() + factors.len(), Hit::default());
        }
        let (needs, buckets) = (&stacks.needs[batch], table.buckets);
        let mut count: usize = 0;
        for (kind, operands) in [(FormKind::Sum, terms), (FormKind::Product, factors)] {
            for operand in operands {
                let (head, known) = (first + operand.offset, operand.value);
                let mut passed: u32 = 0;
                for need in needs {
                    let [high, low] = match kind {
                        FormKind::Sum => [need.value.minus(known).abs(), need.value.plus(known)],
                        _ => [need.value.over(known), need.value.times(known)],
                    };
                    let both = 2 * u32::from(buckets.passes(high.hash()))
                        + u32::from(buckets.passes(low.hash()));
                    passed = 4 * passed + both * u32::from(need.admits(kind, head));
                }
                stacks.hits[count] = Hit { head, kind, passed };
                count += usize::from(passed != 0);
            }
        }
        count
    }

    /// Finds the rests in each hit's buckets, then builds what they lead to.
    #[inline(never)]
    fn follow_up(
        &self,
        hits: usize,
        last_need: usize,
        table: &FormTable<'_, I>,
        stacks: &mut Stacks<I>,
        visit: &mut Visit<'_, I>,
    ) {
        let ops = self.goal.moves.ops;
        let Stacks { needs, rests, .. } = stacks;
        let mut count: usize = 0;
        for &Hit { head, kind, mut passed } in &stacks.hits[..hits] {
            let known = self.tables.get(head).value;
            while passed != 0 {
                let bit = passed.trailing_zeros() as usize;
                passed &= passed - 1;
                let (need, wanted) =
                    ((last_need - bit / 2) as u32, needs[last_need - bit / 2].value);
                let difference = wanted.minus(known);
                let turned = if difference.is_positive() { Way::Both } else { Way::InverseRest };
                let rest = |way, value, allowed| Rest { way, value, allowed, may_turn: false };
                // Chosen by index and not by branch, as is whether each rest is kept.
                let Rest { way, value, allowed, may_turn } = [
                    rest(Way::InverseHead, wanted.plus(known), ops.subtract),
                    rest(turned, difference.abs(), ops.subtract | (turned == Way::Both)),
                    rest(Way::InverseHead, wanted.times(known), ops.divide),
                    Rest { may_turn: ops.divide, ..rest(Way::Both, wanted.over(known), true) },
                ][2 * usize::from(kind == FormKind::Product) + bit % 2];
                let (first, forms) = table.bucket(value.hash());
                if rests.len() < count + 2 * forms.len() {
                    rests.resize(2 * (count + forms.len()), (needs[0].purpose, 0));
                }
                for (id, rest) in (first..).zip(forms) {
                    let in_order = head <= if rest.kind == kind { rest.head } else { id };
                    rests[count] = (Join { need, head, kind, way }, id);
                    count += usize::from(in_order & allowed & rest.value.equals(value));
                    rests[count] = (Join { need, head, kind, way: Way::InverseRest }, id);
                    count += usize::from(in_order & may_turn & rest.value.equals(value.inverted()));
                }
            }
        }
        for &(join, rest) in &rests[..count] {
            self.complete(join, rest, needs, visit);
        }
    }

    /// Joins a rest to its head, that to the head that needed it, and so on up to a solution.
    #[inline(always)]
    fn complete(
        &self,
        mut join: Join,
        mut id: FormId,
        needs: &[Need<I>],
        visit: &mut Visit<'_, I>,
    ) {
        let mut form = *self.tables.get(id);
        for (next_id, cell) in (UNTABLED..).zip(&self.memory.untabled) {
            let Some(joined) = self.join(
                join.kind,
                join.way,
                (join.head, self.tables.get(join.head)),
                (id, &form),
            ) else {
                return;
            };
            (id, form, join) = (next_id, joined, needs[join.need as usize].purpose);
            cell.set(form);
            if join.kind == FormKind::Card {
                return visit(id, &form);
            }
        }
    }
}
