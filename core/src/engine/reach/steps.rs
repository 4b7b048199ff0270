//! One step under the rules, forwards and backwards. Values are zero or more.

use crate::engine::fraction::{Fraction, Int};
use crate::game::{Moves, Ops, Use};

/// The rules for a step that adds or subtracts, and leaves out neither side.
pub(super) fn only_sums(moves: Moves) -> Moves {
    Moves { ops: Ops { multiply: false, divide: false, ..moves.ops }, usage: Use::All, ..moves }
}

/// The same for a step that multiplies or divides.
pub(super) fn only_products(moves: Moves) -> Moves {
    Moves { ops: Ops { add: false, subtract: false, ..moves.ops }, usage: Use::All, ..moves }
}

/// Visits what one step makes of `a` and `b`. If cards may be left out, that includes each alone.
#[inline(always)]
pub(super) fn results<I: Int>(
    moves: Moves,
    a: Fraction<I>,
    b: Fraction<I>,
    mut visit: impl FnMut(Fraction<I>),
) {
    if moves.ops.add {
        visit(a.plus(b));
    }
    if moves.ops.subtract {
        visit(a.minus(b).abs());
    }
    if moves.ops.multiply {
        visit(a.times(b));
    }
    if moves.ops.divide && !a.is_zero() && !b.is_zero() {
        quotient(moves, a.over(b), &mut visit);
        quotient(moves, b.over(a), &mut visit);
    }
    if moves.any_cards() {
        visit(a);
        visit(b);
    }
}

/// Visits each `x` for which one step makes `value` of `x` and `known`.
///
/// Two cases are left to the caller, since every `x` would do: when both are 0 and the step
/// multiplies, and when they are equal and cards may be left out.
#[inline(always)]
pub(super) fn needs<I: Int>(
    moves: Moves,
    value: Fraction<I>,
    known: Fraction<I>,
    mut visit: impl FnMut(Fraction<I>),
) {
    let difference = value.minus(known);
    if moves.ops.subtract {
        visit(difference.abs());
        visit(value.plus(known));
    } else if moves.ops.add && !difference.negated().is_positive() {
        visit(difference);
    }
    if moves.ops.multiply && !known.is_zero() {
        quotient(moves, value.over(known), &mut visit);
        if moves.ops.divide && !value.is_zero() {
            visit(value.times(known));
            quotient(moves, known.over(value), &mut visit);
        }
    }
    if moves.any_cards() {
        visit(value);
    }
}

#[inline(always)]
fn quotient<I: Int>(moves: Moves, value: Fraction<I>, visit: &mut impl FnMut(Fraction<I>)) {
    let value = if moves.no_fractions() { value.tidied() } else { value };
    if !moves.no_fractions() || value.is_tidy_whole() {
        visit(value);
    }
}
