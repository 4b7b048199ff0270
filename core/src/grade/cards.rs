//! Whether an expression's numbers are a hand's cards, as the rules ask.

use itertools::{EitherOrBoth, Itertools};

use crate::game::{Decimal, Expression, Item, Misfit, Moves, Number, Value, seat};

/// The most cards in a hand that is graded.
pub(super) const MAX_GRADED_CARDS: usize = 1000;

/// A number as it was written. One that is too large for a value is no card either way.
pub(super) fn as_value(number: u128) -> Value {
    Value::whole(number.try_into().unwrap_or(i128::MAX))
}

enum CardFault {
    /// A number that is foreign or repeated.
    Extra(Value),
    ExtraDecimal(Decimal),
    Missing(Value),
    OutOfOrder,
}

fn fault(expression: &Expression, cards: &[Number], moves: Moves) -> Option<CardFault> {
    if moves.writes_digits() || moves.in_order() {
        return fault_in_seats(expression, cards, moves);
    }
    let used = expression.numbers().copied().sorted_unstable();
    let held = cards.iter().map(|card| card.value).sorted_unstable();
    let mut missing: Option<Value> = None;
    for number in used.merge_join_by(held, Value::cmp) {
        match number {
            EitherOrBoth::Left(number) => return Some(CardFault::Extra(number)),
            EitherOrBoth::Right(card) => missing = missing.or(Some(card)),
            EitherOrBoth::Both(..) => {}
        }
    }
    missing.filter(|_| !moves.any_cards()).map(CardFault::Missing)
}

fn fault_in_seats(expression: &Expression, cards: &[Number], moves: Moves) -> Option<CardFault> {
    let written = expression.leaves().take(cards.len() + 1);
    match seat(written, cards, moves) {
        Err(Misfit::OutOfOrder) => Some(CardFault::OutOfOrder),
        Err(Misfit::Foreign(Item::Decimal(cards))) => Some(CardFault::ExtraDecimal(cards)),
        Err(Misfit::Foreign(leaf)) => leaf.value().map(CardFault::Extra),
        Ok(seats) => {
            let taken = seats.concat();
            let unused = (0..cards.len()).find(|at| !moves.any_cards() && !taken.contains(at));
            unused.map(|at| CardFault::Missing(cards[at].value))
        }
    }
}

pub(super) fn fits_hand(expression: &Expression, cards: &[Number], moves: Moves) -> bool {
    (moves.any_cards() || moves.join || expression.leaves().count() == cards.len())
        && fault(expression, cards, moves).is_none()
}

/// A sentence on why it does not fit the hand.
pub(super) fn card_fault(
    expression: &Expression,
    cards: &[Number],
    moves: Moves,
) -> Option<String> {
    Some(match fault(expression, cards, moves)? {
        CardFault::Extra(number) if number == as_value(u128::MAX) => {
            "The answer uses a huge number that is not in the hand.".to_owned()
        }
        CardFault::Extra(card) if cards.iter().any(|held| card == held.value) => {
            format!("The answer uses {card} more often than the hand holds it.")
        }
        CardFault::Extra(number) if moves.join && matches!(number.natural(), Some(10..)) => {
            format!("The answer uses {number}, which the hand's other cards do not spell.")
        }
        CardFault::Extra(number) => format!("The answer uses {number}, which is not in the hand."),
        CardFault::ExtraDecimal(cards) if !moves.join && cards.digits().len() > 1 => {
            format!("The answer uses {cards}, but the rules do not allow joined digits.")
        }
        CardFault::ExtraDecimal(cards) => {
            format!("The answer uses {cards}, which the hand's other cards do not spell.")
        }
        CardFault::Missing(card) => format!("The answer leaves out the card {card}."),
        CardFault::OutOfOrder => {
            format!("The answer does not keep the cards in the order {}.", cards.iter().format(" "))
        }
    })
}
