//! Writes a solution in ASCII, the same way whichever tables found it.
//!
//! Added terms come first, largest first, so that no step is negative. Factors come before
//! divisors, smallest first, so that a whole product has whole steps. Spare cards come last:
//! `4 * 6 + 7 - 7`. Only a sum inside a product needs brackets.

use std::cmp::Ordering;

use super::form::{Form, FormId, FormKind, Forms};
use super::search::FormSearch;
use super::spare::{Known, Role};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::shape::Cards;
use crate::game::MAX_CARDS;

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

impl<I: Int> FormSearch<'_, I> {
    pub(super) fn print(&self, id: FormId, out: &mut Vec<u8>) {
        let form = self.get(id);
        if form.kind == FormKind::Card {
            return out.extend_from_slice(
                itoa::Buffer::new().format(form.value.n.capped() as u32).as_bytes(),
            );
        }
        let mut line = Line::default();
        self.place(form.kind, (id, &form), false, &mut line);
        self.print_line(form.kind, &mut line, out);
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

    fn print_line(&self, kind: FormKind, line: &mut Line, out: &mut Vec<u8>) {
        let parts = &mut line.parts[..line.len];
        parts.sort_unstable_by(|a, b| {
            let by_value = a.inverse.cmp(&b.inverse).then(a.order.total_cmp(&b.order));
            by_value.then_with(|| {
                if a.id == b.id { Ordering::Equal } else { self.text(a.id).cmp(&self.text(b.id)) }
            })
        });
        let signs: [&[u8; 3]; 2] =
            if kind == FormKind::Sum { [b" + ", b" - "] } else { [b" * ", b" / "] };
        for (i, part) in parts.iter().enumerate() {
            if i > 0 {
                out.extend_from_slice(signs[usize::from(part.inverse)]);
            }
            if kind == FormKind::Sum {
                self.print(part.id, out)
            } else {
                self.print_factor(part.id, out)
            }
        }
    }

    fn print_factor(&self, id: FormId, out: &mut Vec<u8>) {
        if self.get(id).kind == FormKind::Sum {
            out.push(b'(');
            self.print(id, out);
            out.push(b')');
        } else {
            self.print(id, out);
        }
    }

    fn text(&self, id: FormId) -> Vec<u8> {
        let mut text = Vec::new();
        self.print(id, &mut text);
        text
    }

    /// Writes what follows a solution to use up these cards, which must have a disposal.
    pub(super) fn print_spares(&self, mut cards: Cards, known: &mut Known, out: &mut Vec<u8>) {
        let mut zeros: Vec<u8> = Vec::new();
        while let Some(way) = (cards.len() > 0).then(|| self.disposal(cards, known)).flatten() {
            cards = way.remaining;
            if way.role == Role::One {
                out.extend_from_slice(b" * ");
                out.extend(self.plainest_one(way.group));
                continue;
            }
            let brackets = way.role == Role::Absorb && way.group.len() > 1;
            zeros.extend_from_slice(if brackets { b" + (" } else { b" + " });
            zeros.extend(self.plainest_zero(way.group));
            zeros.extend(brackets.then_some(b')'));
            if way.role == Role::Absorb {
                zeros.extend(
                    cards
                        .positions()
                        .flat_map(|position| format!(" * {}", self.hand[position]).into_bytes()),
                );
                break;
            }
        }
        out.extend(zeros);
    }

    fn plainest_one(&self, group: Cards) -> Vec<u8> {
        let mut best = Plainest::default();
        self.forms(group, Fraction::from(1), &mut |id, form| {
            best.consider(self.cost_as_part(id, form).into(), |out| self.print_factor(id, out));
        });
        best.text
    }

    fn plainest_zero(&self, group: Cards) -> Vec<u8> {
        if group.len() == 1 {
            return b"0".to_vec();
        }
        let mut best = Plainest::default();
        self.for_each_balance(group, &mut |a, b| {
            let cost =
                i64::from(self.cost_as_part(a.0, a.1)) + i64::from(self.cost_as_part(b.0, b.1));
            for (added, subtracted) in [(a, b), (b, a)] {
                best.consider(cost, |out| {
                    let mut line = Line::default();
                    self.place(FormKind::Sum, added, false, &mut line);
                    self.place(FormKind::Sum, subtracted, true, &mut line);
                    self.print_line(FormKind::Sum, &mut line, out);
                });
            }
        });
        best.text
    }
}

/// The cheapest text seen so far; of equally cheap ones, the first in byte order.
#[derive(Default)]
pub(super) struct Plainest {
    cost: Option<i64>,
    pub(super) text: Vec<u8>,
    rival: Vec<u8>,
}

impl Plainest {
    pub(super) fn clear(&mut self) {
        self.cost = None;
        self.text.clear();
    }

    /// Whether a text of this cost could win.
    #[inline]
    pub(super) fn admits(&self, cost: i64) -> bool {
        self.cost.is_none_or(|least| cost <= least)
    }

    /// Calls `print` only if the text could win.
    pub(super) fn consider(&mut self, cost: i64, print: impl FnOnce(&mut Vec<u8>)) {
        if !self.admits(cost) {
            return;
        }
        self.rival.clear();
        print(&mut self.rival);
        if self.cost != Some(cost) || self.rival < self.text {
            self.cost = Some(cost);
            std::mem::swap(&mut self.text, &mut self.rival);
        }
    }
}
