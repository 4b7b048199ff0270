//! Spells out a solution, the same way whichever tables found it.
//!
//! Added terms come first, largest first, so that no step is negative. Factors come smallest
//! first, and a divisor as soon as it goes evenly, so that a whole product has small, whole steps:
//! `8 / 4 * 2 * 6`. Spare cards come last: `4 * 6 + 7 - 7`. Only a sum inside a product needs brackets.

use std::hint::select_unpredictable;

use super::form::{Form, FormId, FormKind, Forms, cards_in};
use super::measure::Pricing;
use super::search::FormSearch;
use super::spare::{Known, Role};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::shape::Cards;
use crate::game::{Hand, MAX_CARDS, Op, Solution, Symbol, sort_few_by};

/// A part of a printed sum or product.
#[derive(Clone, Copy, Default)]
struct Placed {
    /// Ascending in the order of printing: [`INVERSE`], and then the bits of a positive float.
    key: u64,
    id: FormId,
}

/// Marks the key of a part that is subtracted or divides.
const INVERSE: u64 = 1 << 63;

impl Placed {
    #[inline(always)]
    fn new<I: Int>(sum: bool, (id, part): (FormId, Form<I>), inverse: bool) -> Self {
        let order = part.value.approx().to_bits() ^ select_unpredictable(sum, !INVERSE, 0);
        Self { key: order | (u64::from(inverse) * INVERSE), id }
    }
}

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    #[inline(always)]
    pub(super) fn spell(&self, id: FormId, out: &mut Vec<Symbol>) {
        self.spell_part(id, false, out);
    }

    #[inline(always)]
    fn spell_part(&self, id: FormId, factor: bool, out: &mut Vec<Symbol>) {
        match cards_in(id) {
            1 => out.push(self.card_symbol(id)),
            2 => self.spell_pair(self.tabled(id), factor, out),
            _ => self.spell_built(id, factor, out),
        }
    }

    #[inline(always)]
    fn card_symbol(&self, id: FormId) -> Symbol {
        Symbol::card(self.tabled(id).value.n.natural() as u32, self.hand)
    }

    /// A pair needs no sorting, since its head is its smaller card.
    #[inline(never)]
    fn spell_pair(&self, pair: &Form<I>, factor: bool, out: &mut Vec<Symbol>) {
        let sum = pair.kind == FormKind::Sum;
        let (low, high) = (self.card_symbol(pair.head), self.card_symbol(pair.rest));
        let (first, second) =
            select_unpredictable(sum | (pair.inverses & 1 == 1), (high, low), (low, high));
        let symbols = [first, op_symbol(sum, pair.inverses != 0), second];
        push_if(factor & sum, Symbol::OPEN, out);
        out.extend_from_slice(&symbols);
        push_if(factor & sum, Symbol::CLOSE, out);
    }

    fn spell_built(&self, id: FormId, factor: bool, out: &mut Vec<Symbol>) {
        let form = self.get(id);
        let brackets = factor & (form.kind == FormKind::Sum);
        push_if(brackets, Symbol::OPEN, out);
        match form.len {
            2 => self.spell_as::<2>(&form, 2, out),
            3 => self.spell_as::<3>(&form, 3, out),
            len => self.spell_as::<MAX_CARDS>(&form, len.into(), out),
        }
        push_if(brackets, Symbol::CLOSE, out);
    }

    #[inline(always)]
    fn spell_as<const N: usize>(&self, form: &Form<I>, len: usize, out: &mut Vec<Symbol>) {
        let (sum, parts) = (form.kind == FormKind::Sum, self.parts::<N>(form, len));
        let mut line = [Placed::default(); N];
        for i in 0..len {
            line[i] = Placed::new(sum, parts[i], form.inverses >> i & 1 == 1);
        }
        self.spell_line(sum, &mut line[..len], out);
    }

    #[inline(always)]
    fn spell_line(&self, sum: bool, line: &mut [Placed], out: &mut Vec<Symbol>) {
        if !sort_by_key(line) {
            self.break_ties(line);
        }
        let has_choice =
            line.len() > 2 && line[1].key < INVERSE && line[line.len() - 1].key >= INVERSE;
        if !sum && has_choice && self.goal.pricing.divides_early() {
            self.divide_early(line);
        }
        for (i, part) in line.iter().enumerate() {
            if i > 0 {
                out.push(op_symbol(sum, part.key >= INVERSE));
            }
            self.spell_part(part.id, !sum, out);
        }
    }

    /// Reorders a sorted product. The next part is a divisor that goes evenly into the result so far, or
    /// else a factor after which one does, or else the first that is left.
    #[inline(never)]
    fn divide_early(&self, line: &mut [Placed]) {
        let whole = |part: &Placed| self.get(part.id).number().whole;
        let mut result: u64 = 1;
        for placed in 0..line.len() - 1 {
            let rest = &mut line[placed..];
            let divisor_of = |number: u64| {
                let goes = |it: &Placed| number > 0 && number.is_multiple_of(whole(it));
                rest.iter().rposition(|it| it.key >= INVERSE && goes(it))
            };
            let times = |factor: &Placed| result.checked_mul(whole(factor)).unwrap_or(0);
            let opens = |it: &Placed| it.key < INVERSE && divisor_of(times(it)).is_some();
            let divisor = divisor_of(result).filter(|_| placed > 0);
            let next = divisor.or_else(|| rest.iter().position(opens)).unwrap_or(0);
            result = match divisor {
                Some(_) => result / whole(&rest[next]),
                None if rest[next].key < INVERSE => times(&rest[next]),
                None => return,
            };
            rest[..=next].rotate_right(1);
        }
    }

    /// Puts different parts of one value in the order of their texts.
    #[inline(never)]
    fn break_ties(&self, line: &mut [Placed]) {
        for tied in line.chunk_by_mut(|a, b| a.key == b.key) {
            sort_few_by(tied, |a, b| {
                Solution::order(self.hand, &self.symbols(a.id), &self.symbols(b.id))
            });
        }
    }

    /// Spells the sum in which one form is added and another subtracted.
    fn spell_balance(&self, sides: [(FormId, &Form<I>); 2], out: &mut Vec<Symbol>) {
        let (mut line, mut filled) = ([Placed::default(); MAX_CARDS], 0);
        for ((id, form), subtracted) in sides.into_iter().zip([false, true]) {
            let (parts, len, inverses) = match form.kind {
                FormKind::Sum => {
                    (self.parts(form, form.len.into()), form.len.into(), form.inverses)
                }
                _ => ([(id, *form); MAX_CARDS], 1, 0),
            };
            for (i, &part) in parts[..len].iter().enumerate() {
                line[filled + i] = Placed::new(true, part, subtracted != (inverses >> i & 1 == 1));
            }
            filled += len;
        }
        self.spell_line(true, &mut line[..filled], out);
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
                self.spell_part(id, true, out)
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
            for sides in [[a, b], [b, a]] {
                best.consider(self.hand, cost, |out| self.spell_balance(sides, out));
            }
        });
        best.symbols
    }
}

/// Sorts without a branch on any key. Returns whether that settles the order, which it does unless
/// different parts have one key.
#[inline(always)]
fn sort_by_key(line: &mut [Placed]) -> bool {
    let mut tied = false;
    for end in 1..line.len() {
        for i in (0..end).rev() {
            let (a, b) = (line[i], line[i + 1]);
            let swap = a.key > b.key;
            line[i] = Placed { key: a.key.min(b.key), id: select_unpredictable(swap, b.id, a.id) };
            line[i + 1] =
                Placed { key: a.key.max(b.key), id: select_unpredictable(swap, a.id, b.id) };
            tied |= (a.key == b.key) & (a.id != b.id);
        }
    }
    !tied
}

#[inline(always)]
fn op_symbol(sum: bool, inverse: bool) -> Symbol {
    let choose =
        |direct, undoing| select_unpredictable(inverse, Symbol::op(undoing), Symbol::op(direct));
    select_unpredictable(sum, choose(Op::Add, Op::Subtract), choose(Op::Multiply, Op::Divide))
}

#[inline(always)]
fn push_if(wanted: bool, symbol: Symbol, out: &mut Vec<Symbol>) {
    let len = out.len() + usize::from(wanted);
    out.push(symbol);
    out.truncate(len);
}

/// The cheapest expression seen so far; of equally cheap ones, the one whose text sorts first.
#[derive(Clone, Default)]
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
