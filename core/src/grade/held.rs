//! How a reply spells the numbers of a position that are no cards: `8/3`, `-2` and `0.5`.

use super::cards::as_value;
use super::lex::{Lexeme, Token};
use crate::game::{Decimal, Number, Op, Unary, Value};

/// Each that is a fraction or negative.
pub(super) fn held(hand: &[Number]) -> Vec<Value> {
    hand.iter().map(|number| number.value).filter(|value| value.natural().is_none()).collect()
}

/// The runs of digits that a hand is written with.
pub(super) fn numerals(hand: &[Number]) -> impl Iterator<Item = u128> {
    hand.iter().map(|number| number.value.parts()).flat_map(|(top, bottom)| {
        [top.unsigned_abs()].into_iter().chain((bottom > 1).then_some(bottom as u128))
    })
}

/// A decimal exactly as written, and one unit of its last place.
pub(super) fn decimal(token: &Token<'_>) -> Option<(Value, f64)> {
    let Lexeme::Decimal(value, places, cards) = token.kind else { return None };
    let scale = 10_i128.pow(places.into());
    let written = || Value::ratio((value * scale as f64).round() as i128, scale);
    Some((cards.map(Decimal::value).or_else(written)?, 1.0 / scale as f64))
}

/// Whether a value would be written as this decimal, rounded either way.
pub(super) fn rounds_to(value: Value, (written, unit): (Value, f64)) -> bool {
    value.plus(written.negated()).is_some_and(|error| error.to_f64().abs() < unit)
}

/// Whether a fraction may start here. `8 / 3` as a whole step divides two numbers, and `24 / 8 / 3`
/// holds no fraction.
pub(super) fn may_be_ratio(tokens: &[Token<'_>], at: usize) -> bool {
    let after_division = at > 0 && tokens[at - 1].kind == Lexeme::Op(Op::Divide);
    let spaced_out = tokens.get(at + 1).is_some_and(|token| token.spaced);
    tokens.len() > 3 && (!after_division || (tokens[at].spaced && !spaced_out))
}

/// Each of the `held` numbers whose spelling starts here, by its place, with that spelling's length. The
/// longest come first.
pub(super) fn spelled_at(tokens: &[Token<'_>], at: usize, held: &[Value]) -> Vec<(usize, usize)> {
    let kind = |offset: usize| tokens.get(at + offset).map(|token| token.kind);
    let is_power = |kind: Option<Lexeme<'_>>| kind == Some(Lexeme::Op(Op::Power));
    let sign = usize::from(matches!(
        kind(0),
        Some(Lexeme::Op(Op::Subtract) | Lexeme::Prefix(Unary::Negate))
    ));
    let find = |size: &dyn Fn(Value) -> bool, len: usize| {
        // In `-2^2` and `8/3!`, the last operator binds first.
        let is_torn = len > 1 && (is_power(kind(len)) || kind(len) == Some(Lexeme::Factorial));
        let is_it = |it: &Value| it.is_negative() == (sign == 1) && size(it.abs());
        Some((held.iter().position(is_it).filter(|_| !is_torn)?, len))
    };
    let ratio = |from: usize, len: usize| match (kind(from)?, kind(from + 1)?, kind(from + 2)?) {
        (Lexeme::Number(top), Lexeme::Op(Op::Divide), Lexeme::Number(bottom @ 2..)) => {
            find(&|it| it.parts() == (as_value(top).parts().0, as_value(bottom).parts().0), len)
        }
        _ => None,
    };
    // As LaTeX's `-\frac{8}{3}` is read.
    let has_brackets =
        sign == 1 && matches!((kind(1), kind(5)), (Some(Lexeme::Open(_)), Some(Lexeme::Close(_))));
    let is_free = may_be_ratio(tokens, at) && !is_power(tokens[..at].last().map(|it| it.kind));
    let single = || match tokens.get(at + sign)? {
        Token { kind: Lexeme::Number(whole), .. } => find(&|it| it == as_value(*whole), sign + 1),
        token => {
            // A number that has no exact decimal may be rounded, unless those digits could be cards.
            let (written, are_cards) =
                (decimal(token)?, matches!(token.kind, Lexeme::Decimal(.., Some(_))));
            let is_rounded = |it: Value| {
                !are_cards && 10_i128.pow(30) % it.parts().1 != 0 && rounds_to(it, written)
            };
            find(&|it| it == written.0, sign + 1).or_else(|| find(&is_rounded, sign + 1))
        }
    };
    let ratios = [has_brackets.then(|| ratio(2, 6)), is_free.then(|| ratio(sign, sign + 3))];
    ratios.into_iter().flatten().chain([single()]).flatten().collect()
}

/// How many fractions of a hand a side of an equation spells with two numbers.
pub(super) fn fractions_in(side: &[Token<'_>], hand: &[Number]) -> usize {
    let (mut held, mut at, mut count) = (held(hand), 0, 0);
    while at < side.len() && !held.is_empty() {
        let spelled = spelled_at(side, at, &held).into_iter().find(|&(_, len)| len > 2);
        count += spelled.map(|(place, _)| held.remove(place)).iter().count();
        at += spelled.map_or(1, |(_, len)| len);
    }
    count
}

/// Whether a run of arithmetic only names a fraction that is held, as `8/3` may in a sentence.
pub(super) fn is_named(run: &[Token<'_>], hand: &[Number]) -> bool {
    let unsigned = &run[usize::from(run[0].kind == Lexeme::Op(Op::Subtract))..];
    let [top, slash, bottom] = unsigned else { return false };
    let (Lexeme::Number(top), Lexeme::Op(Op::Divide), Lexeme::Number(bottom)) =
        (top.kind, slash.kind, bottom.kind)
    else {
        return false;
    };
    !slash.spaced && hand.chunks(1).any(|number| numerals(number).eq([top, bottom]))
}
