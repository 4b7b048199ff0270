//! Holds a well-formed expression to the hand, the rules and the target, in exact arithmetic.

use std::fmt::Display;

use itertools::{EitherOrBoth, Itertools};
use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{FromPrimitive, Signed, ToPrimitive};

use super::verdict::{Grade, Verdict};
use crate::game::{Expression, Item, MAX_NUMBER, Moves, Op};

/// The most cards in a hand that is graded.
pub(super) const MAX_GRADED_CARDS: usize = 1000;

pub(super) fn judge(
    expression: &Expression<u128>,
    cards: &[u32],
    target: u32,
    moves: Moves,
) -> Grade {
    let wrong_cards = card_fault(expression, cards, moves.any_cards());
    // Only numbers like a hand's are worked out, which bounds the cost of any reply.
    let digits: u32 = expression
        .numbers()
        .take(MAX_GRADED_CARDS + 1)
        .map(|number| number.max(&1).ilog10() + 1)
        .sum();
    let exact = expression.numbers().all(|&number| number < u128::MAX);
    let workable = exact
        && expression.numbers().count() <= MAX_GRADED_CARDS
        && digits <= MAX_GRADED_CARDS as u32 * (MAX_NUMBER.ilog10() + 1);
    // No integer in the working has more digits than the expression's numbers have together.
    let work_out = if digits <= i64::MAX.ilog10() { work_out::<i64> } else { work_out::<BigInt> };
    let worked = workable.then(|| work_out(expression, target, moves.whole_steps())).flatten();
    let (verdict, reason) = match (wrong_cards, &worked) {
        (Some(reason), _) => (Verdict::WrongCards, reason),
        (None, None) => (Verdict::DivisionByZero, "The answer divides by zero.".to_owned()),
        (None, Some(Worked { illegal_step: Some(step), .. })) => (
            Verdict::IllegalStep,
            format!("A step gives {step}, but every step must give a whole number, zero or more."),
        ),
        (None, Some(Worked { value, distance: 0.0, .. })) => {
            (Verdict::Solved, ["The answer makes ", value, "."].concat())
        }
        (None, Some(Worked { value, .. })) => {
            (Verdict::WrongValue, format!("The answer makes {value}, not {target}."))
        }
    };
    let is_legal = matches!(verdict, Verdict::Solved | Verdict::WrongValue);
    let distance = worked.as_ref().filter(|_| is_legal).map(|worked| worked.distance.to_bits());
    let value = worked.map(|worked| worked.value);
    Grade { verdict, expression: exact.then(|| expression.to_string()), value, reason, distance }
}

/// Whether it holds only cards of the hand, and (unless `any` will do) all of them.
pub(super) fn fits_hand(expression: &Expression<u128>, cards: &[u32], any: bool) -> bool {
    (any || expression.numbers().count() == cards.len()) && misfits(expression, cards).0.is_none()
}

/// The least number that is foreign or repeated, and the least card that is missing.
fn misfits(expression: &Expression<u128>, cards: &[u32]) -> (Option<u128>, Option<u128>) {
    let used = expression.numbers().copied().sorted_unstable();
    let held = cards.iter().map(|&card| u128::from(card)).sorted_unstable();
    let (mut extra, mut missing): (Option<u128>, Option<u128>) = (None, None);
    for number in used.merge_join_by(held, u128::cmp) {
        match number {
            EitherOrBoth::Left(number) => extra = extra.or(Some(number)),
            EitherOrBoth::Right(card) => missing = missing.or(Some(card)),
            EitherOrBoth::Both(..) => {}
        }
    }
    (extra, missing)
}

/// A sentence on why it does not fit the hand.
fn card_fault(expression: &Expression<u128>, cards: &[u32], any: bool) -> Option<String> {
    let (extra, missing) = misfits(expression, cards);
    Some(match extra {
        Some(u128::MAX) => "The answer uses a huge number that is not in the hand.".to_owned(),
        Some(card) if cards.iter().any(|&held| card == held.into()) => {
            format!("The answer uses {card} more often than the hand holds it.")
        }
        Some(number) => format!("The answer uses {number}, which is not in the hand."),
        None => format!("The answer leaves out the card {}.", missing.filter(|_| !any)?),
    })
}

struct Worked {
    value: String,
    /// From the target. It is 0 only if they are equal.
    distance: f64,
    /// The first step that is a fraction or negative, if steps must be whole.
    illegal_step: Option<String>,
}

/// Nothing if the expression divides by zero. Fractions are reduced only at the end, since a
/// greatest common divisor at each of a thousand steps would take seconds.
fn work_out<T: Integer + Signed + FromPrimitive + ToPrimitive + Clone + Display>(
    expression: &Expression<u128>,
    target: u32,
    whole_steps: bool,
) -> Option<Worked> {
    let whole = |number: u128| T::from_u128(number).expect("the type was chosen to fit");
    let mut stack: Vec<(T, T)> = Vec::new();
    let mut illegal_step: Option<String> = None;
    for item in &expression.0 {
        let (top, bottom) = match *item {
            Item::Number(number) => (whole(number), T::one()),
            Item::Negate => stack.pop().map(|(top, bottom)| (-top, bottom))?,
            Item::Apply(op) => {
                let ((c, d), (a, b)) = (stack.pop()?, stack.pop()?);
                match op {
                    Op::Add => (a * d.clone() + c * b.clone(), b * d),
                    Op::Subtract => (a * d.clone() - c * b.clone(), b * d),
                    Op::Multiply => (a * c, b * d),
                    Op::Divide if c.is_zero() => return None,
                    Op::Divide if c.is_negative() => (-a * d, -b * c),
                    Op::Divide => (a * d, b * c),
                }
            }
        };
        if whole_steps
            && illegal_step.is_none()
            && (top.is_negative() || !top.is_multiple_of(&bottom))
        {
            illegal_step = Some(Ratio::new(top.clone(), bottom.clone()).to_string());
        }
        stack.push((top, bottom));
    }
    let value = stack.pop().map(|(top, bottom)| Ratio::new(top, bottom))?;
    Some(Worked {
        distance: distance(&value, whole(target.into())),
        value: value.to_string(),
        illegal_step,
    })
}

/// The whole part is found first, so that no integer grows, and no distance is rounded to 0.
fn distance<T: Integer + Signed + FromPrimitive + ToPrimitive + Clone>(
    value: &Ratio<T>,
    target: T,
) -> f64 {
    let (floor, mut top) = value.numer().div_mod_floor(value.denom());
    let (mut whole, mut bottom) = (floor - target, value.denom().clone());
    if whole.is_negative() && !top.is_zero() {
        (whole, top) = (whole + T::one(), bottom.clone() - top);
    }
    let least = if top.is_zero() { 0.0 } else { f64::MIN_POSITIVE };
    let float = |number: &T| number.to_f64().unwrap_or(f64::INFINITY).abs();
    while float(&bottom).is_infinite() {
        let scale = T::from_u64(1 << 62).expect("it fits either type");
        (top, bottom) = (top / scale.clone(), bottom / scale);
    }
    (float(&whole) + float(&top) / float(&bottom)).clamp(least, f64::MAX)
}
