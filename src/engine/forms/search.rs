//! Finds the forms with a given value, for groups too large to table.
//!
//! Building all forms of five cards makes about 16,000, of which a few have the wanted value. It
//! is far cheaper to choose the head and work out what the rest must be. To make 24 from `3 3 8 8`
//! with the head 8, the cards `3 3 8` must make 16, 32, 3, 192 or 1/3. To make 1/3 with the head 3,
//! the cards `3 8` must make 8/3, among others. Their table has it, which gives `8 / (3 - 8 / 3)`.

use std::cell::Cell;

use super::form::{Form, Forms, Goal, Id, Kind, Way};
use super::tables::{INDEX_BITS, Tables, View};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::shape::{Cards, Shape};
use crate::game::{Hand, MAX_CARDS};

/// Marks the number of a form that is in no table. It is above every tabled form's number.
const UNTABLED: Id = (MAX_CARDS as Id) << INDEX_BITS;

pub(super) type Visit<'v, I> = dyn FnMut(Id, &Form<I>) + 'v;

/// The search of one hand.
pub(super) struct Search<'a, I> {
    pub(super) hand: &'a Hand,
    pub(super) shape: &'a Shape,
    pub(super) tables: &'a Tables<I>,
    pub(super) view: &'a View,
    pub(super) goal: Goal<'a>,
    /// The untabled form of each size that is being visited. There is only ever one.
    pub(super) untabled: &'a [Cell<Form<I>>; MAX_CARDS],
}

/// The head that a form is wanted for. A form of the same kind is of no use unless its own head
/// comes after that one.
#[derive(Clone, Copy, Default)]
struct Outer {
    kind: Kind,
    head: Id,
}

impl<I: Int> Forms<I> for Search<'_, I> {
    #[inline(always)]
    fn get(&self, id: Id) -> Form<I> {
        if id < UNTABLED {
            *self.tables.get(id)
        } else {
            self.untabled[id as usize % MAX_CARDS].get()
        }
    }

    #[inline(always)]
    fn goal(&self) -> &Goal<'_> {
        &self.goal
    }

    #[inline(always)]
    fn cost_as_part(&self, id: Id, form: &Form<I>) -> i32 {
        if id < UNTABLED { form.cost } else { self.untabled_cost(form) }
    }
}

impl<I: Int> Search<'_, I> {
    #[inline(never)]
    fn untabled_cost(&self, form: &Form<I>) -> i32 {
        self.cost(form, false)
    }

    /// Visits each form of exactly these cards that has this positive value.
    #[inline]
    pub(super) fn forms(&self, cards: Cards, value: Fraction<I>, visit: &mut Visit<'_, I>) {
        if cards.len() > self.tables.depth {
            return self.ask(cards, value, Outer::default(), visit);
        }
        self.tables.table(cards, self.view).find(value, visit);
    }

    fn ask(&self, cards: Cards, value: Fraction<I>, outer: Outer, visit: &mut Visit<'_, I>) {
        let id = UNTABLED + cards.len() as Id - 1;
        for &split in self.shape.splits(cards) {
            let (heads, rests) = self.tables.ordered(split, self.view);
            if rests.len() <= self.tables.depth {
                let table = self.tables.table(rests, self.view);
                self.for_each_need(
                    heads,
                    value,
                    outer,
                    #[inline(always)]
                    |kind, way, head, need| {
                        table.find(need, |rest_id, rest| {
                            self.offer(id, kind, way, head, (rest_id, rest), visit)
                        });
                    },
                );
            } else {
                self.for_each_need(heads, value, outer, |kind, way, head, need| {
                    self.ask(rests, need, Outer { kind, head }, &mut |rest_id, rest| {
                        self.offer(id, kind, way, head, (rest_id, rest), visit);
                    });
                });
            }
        }
    }

    /// Calls `need` with each way to join a head from these cards, and the value the rest needs.
    #[inline(always)]
    fn for_each_need(
        &self,
        heads: Cards,
        value: Fraction<I>,
        outer: Outer,
        mut need: impl FnMut(Kind, Way, Id, Fraction<I>),
    ) {
        let first = self.tables.first_id(heads, self.view);
        let [terms, factors] = self.tables.operands(heads, self.view);
        let ops = self.goal.moves.ops;
        let least = |kind: Kind| if kind == outer.kind { outer.head } else { 0 };
        let whole_steps = self.goal.moves.whole_steps();
        // With whole steps, only a product that awaits more factors can be a fraction.
        if !whole_steps || value.whole().is_some() {
            for term in terms {
                let head = first + term.offset;
                if head < least(Kind::Sum) {
                    continue;
                }
                let difference = value.minus(term.value);
                if difference.n.is_positive() || (ops.subtract && !difference.is_zero()) {
                    let way = if difference.n.is_positive() { Way::Both } else { Way::InverseRest };
                    need(Kind::Sum, way, head, difference.abs());
                }
                if ops.subtract {
                    need(Kind::Sum, Way::InverseHead, head, value.plus(term.value));
                }
            }
        }
        for factor in factors {
            let head = first + factor.offset;
            if head < least(Kind::Product) {
                continue;
            }
            need(Kind::Product, Way::Both, head, value.over(factor.value));
            if ops.divide {
                need(Kind::Product, Way::InverseHead, head, value.times(factor.value));
                need(Kind::Product, Way::InverseRest, head, factor.value.over(value));
            }
        }
    }

    /// Visits the join of a head and a rest, as form number `id`, if it is a form.
    #[inline(never)]
    fn offer(
        &self,
        id: Id,
        kind: Kind,
        way: Way,
        head: Id,
        rest: (Id, &Form<I>),
        visit: &mut Visit<'_, I>,
    ) {
        if let Some(form) = self.join(kind, way, (head, self.tables.get(head)), rest) {
            self.untabled[id as usize % MAX_CARDS].set(form);
            visit(id, &form);
        }
    }
}
