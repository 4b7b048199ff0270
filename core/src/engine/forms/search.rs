//! Finds the forms with a given value, for groups too large to table.
//!
//! Building all forms of five cards makes about 16,000, of which a few have the wanted value. It
//! is far cheaper to choose the head and work out what the rest must be. To make 24 from `3 3 8 8`
//! with the head 8, the cards `3 3 8` must make 16, 32, 3, 192 or 1/3. To make 1/3 with the head 3,
//! the cards `3 8` must make 8/3, among others. Their table has it, which gives `8 / (3 - 8 / 3)`.
//!
//! A group is asked for all its needs at once: they are [looked up](super::look_up) in its table,
//! and the few that may be there are [followed up](super::follow_up) afterwards.

use std::cell::{Cell, RefCell};
use std::ops::Range;

use super::form::traits::SMALL;
use super::form::{Form, FormId, FormKind, Forms, Goal, Way};
use super::measure::Pricing;
use super::need::{Join, Need, Stacks};
use super::tables::{FormTables, View};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::plan::INDEX_BITS;
use crate::engine::screen::Leads;
use crate::engine::shape::{Cards, Shape};
use crate::game::{Hand, MAX_CARDS};

/// Marks the number of a form that is in no table. It is above every tabled form's number.
pub(super) const UNTABLED: FormId = (MAX_CARDS as FormId) << INDEX_BITS;

pub(super) type Visit<'v, I> = dyn FnMut(FormId, &Form<I>) + 'v;

/// One thread's memory for searches.
#[derive(Default)]
pub(super) struct SearchMemory<I> {
    /// The untabled forms of the solution that is being visited, innermost first.
    pub(super) untabled: [Cell<Form<I>>; MAX_CARDS],
    stacks: RefCell<Stacks<I>>,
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
    fn tabled(&self, id: FormId) -> &Form<I> {
        self.tables.get(id)
    }

    #[inline(always)]
    fn goal(&self) -> &Goal<'_, P> {
        &self.goal
    }

    #[inline(always)]
    fn cost_as_part(&self, id: FormId, form: &Form<I>) -> i32 {
        if self.tables.costed_for == Some(self.goal.target) || id >= UNTABLED {
            form.cost
        } else {
            self.fresh_cost(id)
        }
    }
}

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    #[inline(never)]
    fn fresh_cost(&self, id: FormId) -> i32 {
        self.cost(self.tabled(id), false)
    }

    /// A solution's traits, apart from those that are `known` to suffice. Tables for a larger target let larger parts pass as small.
    #[inline(always)]
    pub(super) fn new_traits(&self, form: &Form<I>, known: u8) -> u8 {
        let traits = form.traits & !known;
        let is_doubtful = self.tables.costed_for > Some(self.goal.target) && traits & SMALL != 0;
        if is_doubtful && self.builds_large_part(form) { traits & !SMALL } else { traits }
    }

    #[inline(never)]
    fn builds_large_part(&self, form: &Form<I>) -> bool {
        if form.kind == FormKind::Card {
            return false;
        }
        [form.head, form.rest].into_iter().map(|id| self.get(id)).any(|side| {
            // A rest of the same kind is only more of this form's parts.
            (side.kind != form.kind && side.is_large(self.goal.target))
                || self.builds_large_part(&side)
        })
    }

    /// Whether these cards may make this number. One or two are judged without their table.
    #[inline(always)]
    pub(super) fn may_make(&self, cards: Cards, number: u32) -> bool {
        if cards.len() > 2 {
            return true;
        }
        let ([low, high], number) = (cards.ends(self.hand).map(u64::from), u64::from(number));
        match cards.len() {
            1 => low == number,
            _ => {
                (high + low == number)
                    | (high - low == number)
                    | (high * low == number)
                    | (high == low * number)
            }
        }
    }

    /// Visits each form of exactly these cards that has this positive value. If they are untabled,
    /// `visit` may itself search only tabled groups.
    #[inline(always)]
    pub(super) fn forms(&self, cards: Cards, value: Fraction<I>, visit: &mut Visit<'_, I>) {
        if cards.len() <= self.tables.depth {
            return self.tables.table(cards, self.view).find(value, visit);
        }
        self.untabled_forms(cards, value, false, visit);
    }

    /// As [`Self::forms`], for the target. Each form comes with its cost as a solution.
    #[inline(always)]
    pub(super) fn solutions(&self, cards: Cards, visit: &mut Visit<'_, I>) {
        let target = Fraction::from(self.goal.target);
        if cards.len() > self.tables.depth {
            return self.untabled_forms(cards, target, true, visit);
        }
        let table = self.tables.table(cards, self.view);
        table.find(target, |id, form| visit(id, &Form { cost: self.cost(form, true), ..*form }));
    }

    fn untabled_forms(
        &self,
        cards: Cards,
        value: Fraction<I>,
        last: bool,
        visit: &mut Visit<'_, I>,
    ) {
        let stacks = &mut *self.memory.stacks.borrow_mut();
        stacks.last = last;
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
            let (small, large) = split;
            if large.len() > self.tables.depth {
                self.push_needs(small, batch.clone(), &mut stacks.needs);
                self.ask(large, leads, batch.end..stacks.needs.len(), stacks, visit);
                stacks.needs.truncate(batch.end);
            } else if small.len() == 2 && large.len() == 2 {
                self.ask_pairs(split, batch.clone(), stacks, visit);
            } else {
                self.ask_tables(split, batch.clone(), stacks, visit);
            }
        }
        if !stacks.probes.is_empty() {
            self.follow_up(stacks, visit);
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
                if moves.no_fractions() && need.value.whole().is_none() { &[] } else { terms };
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
                let (head, known) = (first + factor.offset, factor.value);
                let values =
                    [need.value.over(known), need.value.times(known), known.over(need.value)];
                for (way, open) in Way::ALL.into_iter().zip(need.product_ways(known, moves.ops)) {
                    if open {
                        push(FormKind::Product, way, head, values[way as usize]);
                    }
                }
            }
        }
    }
}
