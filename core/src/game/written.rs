//! What some numbers are with no step at all: one number, or digits that are joined or have a point.

use itertools::Itertools;

use super::decimal::Decimal;
use super::expression::Item;
use super::moves::Moves;
use super::position::{Number, joined};
use super::replay::seat;
use super::value::Value;

/// Each way to write all these numbers as one, with no step, but for a lone number as it is.
pub(crate) fn spellings(
    numbers: &[Number],
    moves: Moves,
) -> impl Iterator<Item = Item<Value>> + use<> {
    let may_write = if numbers.len() == 1 { moves.decimals } else { moves.join };
    let digits =
        may_write.then(|| numbers.iter().map(|it| it.digit()).collect::<Option<Vec<u8>>>());
    let next = move |digits: &Vec<u8>| if moves.in_order() { None } else { next_order(digits) };
    std::iter::successors(digits.flatten(), next).flat_map(move |digits| {
        let pointed =
            moves.decimals.then(|| Decimal::all(&digits).map(Item::Decimal).collect_vec());
        joined(&digits).map(Item::Number).into_iter().chain(pointed.into_iter().flatten())
    })
}

/// The next larger number that these digits spell. Unlike permutations, it takes equal digits once.
fn next_order(digits: &[u8]) -> Option<Vec<u8>> {
    let (mut digits, at) =
        (digits.to_vec(), digits.windows(2).rposition(|pair| pair[0] < pair[1])?);
    let larger = digits.iter().rposition(|&digit| digit > digits[at])?;
    digits.swap(at, larger);
    digits[at + 1..].reverse();
    Some(digits)
}

/// Whether so many digits might spell a value, or fewer of them if `any` will do. It is quick to tell.
#[inline]
pub(crate) fn may_spell(value: Value, digits: usize, (moves, any): (Moves, bool)) -> bool {
    let places = value.natural().filter(|_| moves.join).and_then(u128::checked_ilog10);
    places
        .is_some_and(|places| places as usize + 1 == digits || (any && (places as usize) < digits))
        || (moves.decimals && Decimal::of(value, digits).next().is_some())
}

/// A way for digits to spell a value: all these numbers, or some of them if `any` will do.
pub(crate) fn spelling(
    value: Value,
    numbers: &[Number],
    (moves, any): (Moves, bool),
) -> Option<Item<Value>> {
    may_spell(value, numbers.len(), (moves, any)).then_some(())?;
    let pointed = Decimal::of(value, if moves.decimals { numbers.len() } else { 0 });
    [Item::Number(value)].into_iter().chain(pointed.map(Item::Decimal)).find(|&leaf| {
        seat([leaf], numbers, moves).is_ok_and(|seats| any || seats[0].len() == numbers.len())
    })
}
