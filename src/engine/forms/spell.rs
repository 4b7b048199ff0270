//! Spells out a solution, the same way whichever tables found it.
//!
//! Added terms come first, largest first, so that no step is negative. Factors come before
//! divisors, smallest first, so that a whole product has whole steps. Spare cards come last:
//! `4 * 6 + 7 - 7`. Only a sum inside a product needs brackets.

use std::cmp::Ordering;

use super::form::{Form, FormId, FormKind, Forms};
use super::measure::Pricing;
use super::search::FormSearch;
use super::spare::{Known, Role};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::shape::Cards;
use crate::game::{Hand, MAX_CARDS, Op, Solution, Symbol};

#[derive(Clone, Copy, Default)]
struct Placed {
    inverse: bool,
    /// Ascending in the order of printing.
    order: f64,
    id: FormId,
}

/// The parts of one printed sum or product.
#[derive(Default)]
struct Line {
    parts: [Placed; MAX_CARDS],
    len: usize,
}

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    pub(super) fn spell(&self, id: FormId, out: &mut Vec<Symbol>) {
        let form = self.get(id);
        if form.kind == FormKind::Card {
            return out.push(Symbol::card(form.value.n.capped() as u32, self.hand));
        }
        let mut line = Line::default();
        self.place(form.kind, (id, &form), false, &mut line);
        self.spell_line(form.kind, &mut line, out);
    }

    /// Adds a form to a line: its parts if it is of the line's kind, or else itself.
    fn place(
        &self,
        kind: FormKind,
        (id, form): (FormId, &Form<I>),
        inverse: bool,
        line: &mut Line,
    ) {
        let mut add = |id: FormId, part: Form<I>, inverse_inside: bool| {
            let order =
                if kind == FormKind::Sum { -part.value.approx() } else { part.value.approx() };
            line.parts[line.len] = Placed { inverse: inverse != inverse_inside, order, id };
            line.len += 1;
        };
        if form.kind == kind { self.for_each_part(form, add) } else { add(id, *form, false) }
    }

    fn spell_line(&self, kind: FormKind, line: &mut Line, out: &mut Vec<Symbol>) {
        let parts = &mut line.parts[..line.len];
        parts.sort_unstable_by(|a, b| {
            let by_value = a.inverse.cmp(&b.inverse).then(a.order.total_cmp(&b.order));
            by_value.then_with(|| {
                if a.id == b.id {
                    Ordering::Equal
                } else {
                    Solution::order(self.hand, &self.symbols(a.id), &self.symbols(b.id))
                }
            })
        });
        let ops = if kind == FormKind::Sum {
            [Op::Add, Op::Subtract]
        } else {
            [Op::Multiply, Op::Divide]
        };
        for (i, part) in parts.iter().enumerate() {
            if i > 0 {
                out.push(Symbol::op(ops[usize::from(part.inverse)]));
            }
            if kind == FormKind::Sum {
                self.spell(part.id, out)
            } else {
                self.spell_factor(part.id, out)
            }
        }
    }

    fn spell_factor(&self, id: FormId, out: &mut Vec<Symbol>) {
        if self.get(id).kind == FormKind::Sum {
            out.push(Symbol::OPEN);
            self.spell(id, out);
            out.push(Symbol::CLOSE);
        } else {
            self.spell(id, out);
        }
    }

    fn symbols(&self, id: FormId) -> Vec<Symbol> {
        let mut symbols = Vec::new();
        self.spell(id, &mut symbols);
        symbols
    }

    /// Writes what follows a solution to use up these cards, which must have a disposal.
    pub(super) fn spell_spares(&self, mut cards: Cards, known: &mut Known, out: &mut Vec<Symbol>) {
        let mut zeros: Vec<Symbol> = Vec::new();
        while let Some(way) = (cards.len() > 0).then(|| self.disposal(cards, known)).flatten() {
            cards = way.remaining;
            if way.role == Role::One {
                out.push(Symbol::op(Op::Multiply));
                out.extend(self.plainest_one(way.group));
                continue;
            }
            let brackets = way.role == Role::Absorb && way.group.len() > 1;
            zeros.push(Symbol::op(Op::Add));
            zeros.extend(brackets.then_some(Symbol::OPEN));
            zeros.extend(self.plainest_zero(way.group));
            zeros.extend(brackets.then_some(Symbol::CLOSE));
            if way.role == Role::Absorb {
                zeros.extend(cards.positions().flat_map(|position| {
                    [Symbol::op(Op::Multiply), Symbol::card(self.hand[position], self.hand)]
                }));
                break;
            }
        }
        out.extend(zeros);
    }

    fn plainest_one(&self, group: Cards) -> Vec<Symbol> {
        let mut best = Plainest::default();
        self.forms(group, Fraction::from(1), &mut |id, form| {
            best.consider(self.hand, self.cost_as_part(id, form).into(), |out| {
                self.spell_factor(id, out)
            });
        });
        best.symbols
    }

    fn plainest_zero(&self, group: Cards) -> Vec<Symbol> {
        if group.len() == 1 {
            return vec![Symbol::card(0, self.hand)];
        }
        let mut best = Plainest::default();
        self.for_each_balance(group, &mut |a, b| {
            let cost =
                i64::from(self.cost_as_part(a.0, a.1)) + i64::from(self.cost_as_part(b.0, b.1));
            for (added, subtracted) in [(a, b), (b, a)] {
                best.consider(self.hand, cost, |out| {
                    let mut line = Line::default();
                    self.place(FormKind::Sum, added, false, &mut line);
                    self.place(FormKind::Sum, subtracted, true, &mut line);
                    self.spell_line(FormKind::Sum, &mut line, out);
                });
            }
        });
        best.symbols
    }
}

/// The cheapest expression seen so far; of equally cheap ones, the one whose text sorts first.
#[derive(Default)]
pub(super) struct Plainest {
    cost: Option<i64>,
    pub(super) symbols: Vec<Symbol>,
    rival: Vec<Symbol>,
}

impl Plainest {
    pub(super) fn clear(&mut self) {
        self.cost = None;
        self.symbols.clear();
    }

    /// Whether an expression of this cost could win.
    #[inline]
    pub(super) fn admits(&self, cost: i64) -> bool {
        self.cost.is_none_or(|least| cost <= least)
    }

    /// Calls `spell` only if the expression could win.
    pub(super) fn consider(
        &mut self,
        hand: &Hand,
        cost: i64,
        spell: impl FnOnce(&mut Vec<Symbol>),
    ) {
        if !self.admits(cost) {
            return;
        }
        self.rival.clear();
        spell(&mut self.rival);
        if self.cost != Some(cost) || Solution::order(hand, &self.rival, &self.symbols).is_lt() {
            self.cost = Some(cost);
            std::mem::swap(&mut self.symbols, &mut self.rival);
        }
    }
}
