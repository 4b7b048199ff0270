//! Holds a well-formed expression to the hand, the rules and the target, in exact arithmetic.

use std::fmt::{Display, Write};

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};

use super::cards::{MAX_GRADED_CARDS, as_value, card_fault};
use super::verdict::{Grade, Verdict};
use crate::game::{
    BOUND, Expression, Fault, MAX_NUMBER, Moves, Node, Number, Op, Steps, Unary, Value,
};

pub(super) fn judge(expression: &Expression, cards: &[Number], target: u32, moves: Moves) -> Grade {
    let wrong_cards = card_fault(expression, cards, moves);
    // Only numbers like a hand's are worked out, which bounds the cost of any reply.
    let digits: u32 = expression
        .numbers()
        .take(MAX_GRADED_CARDS + 1)
        .map(|number| number.size().ilog10() + 1)
        .sum();
    let exact = expression.numbers().all(|&number| number != as_value(u128::MAX));
    let workable = exact
        && expression.leaves().count() <= MAX_GRADED_CARDS
        && digits <= MAX_GRADED_CARDS as u32 * (MAX_NUMBER.ilog10() + 1);
    let worked = match workable.then(|| work_out(expression, target, moves)) {
        Some(Err(Fault::TooLarge)) if !moves.is_bounded() => {
            work_out_large(expression, target, moves)
        }
        worked => worked.unwrap_or(Err(Fault::TooLarge)),
    };
    let (verdict, reason) = match (wrong_cards, &worked) {
        (Some(reason), _) => (Verdict::WrongCards, reason),
        (None, Err(Fault::DivisionByZero)) => {
            (Verdict::DivisionByZero, "The answer divides by zero.".to_owned())
        }
        (None, Err(Fault::Undefined(rule))) => {
            (Verdict::IllegalStep, format!("A step has no result, since {rule}."))
        }
        (None, Err(Fault::TooLarge)) => (
            Verdict::IllegalStep,
            "A value's numerator or denominator is past the bound of 10^18.".to_owned(),
        ),
        (None, Ok(Worked { illegal_step: Some(step), .. })) => {
            let wanted = match moves.steps {
                Steps::Integer => "an integer",
                _ => "a whole number, zero or more",
            };
            (
                Verdict::IllegalStep,
                format!("A step gives {step}, but every step must give {wanted}."),
            )
        }
        (None, Ok(Worked { value, distance: 0.0, .. })) => {
            (Verdict::Solved, ["The answer makes ", value, "."].concat())
        }
        (None, Ok(Worked { value, .. })) => {
            (Verdict::WrongValue, format!("The answer makes {value}, not {target}."))
        }
    };
    let is_legal = matches!(verdict, Verdict::Solved | Verdict::WrongValue);
    let worked = worked.ok();
    let distance = worked.as_ref().filter(|_| is_legal).map(|worked| worked.distance.to_bits());
    let value = worked.map(|worked| worked.value);
    let expression = exact.then(|| {
        let mut text = String::with_capacity(8 * expression.0.len());
        write!(text, "{expression}").map(|()| text).expect("a string takes any text")
    });
    Grade { expression, value, distance, ..Grade::bare(verdict, reason) }
}

struct Worked {
    value: String,
    /// From the target. It is 0 only if they are equal.
    distance: f64,
    /// The first step whose result the rules do not admit.
    illegal_step: Option<String>,
}

impl Worked {
    fn new<T>(value: &Ratio<T>, target: T, illegal_step: Option<String>) -> Self
    where
        T: Integer + Signed + FromPrimitive + ToPrimitive + Clone + Display,
    {
        Self { distance: distance(value, target), value: value.to_string(), illegal_step }
    }
}

fn work_out(expression: &Expression, target: u32, moves: Moves) -> Result<Worked, Fault> {
    // Half the range leaves room for a distance.
    let most = if moves.is_bounded() { BOUND } else { i128::MAX as u128 / 2 };
    let mut illegal_step: Option<String> = None;
    let value = expression.try_fold(|node| {
        let (value, is_step) = (node.value(|it| it)?, node.is_step());
        if value.size() > most {
            return Err(Fault::TooLarge);
        }
        if is_step && illegal_step.is_none() && !moves.admits(value) {
            illegal_step = Some(value.to_string());
        }
        Ok(value)
    });
    let (top, bottom) = value?.parts();
    Ok(Worked::new(&Ratio::new_raw(top, bottom), target.into(), illegal_step))
}

/// The same for rules with no bound, where values outgrow a [`Value`]. Fractions are reduced only at
/// the end, since a greatest common divisor at each of a thousand steps would take seconds.
fn work_out_large(expression: &Expression, target: u32, moves: Moves) -> Result<Worked, Fault> {
    let mut illegal_step: Option<String> = None;
    let parts = |value: Value| (value.parts().0.into(), value.parts().1.into());
    let (top, bottom) = expression.try_fold(|node: Node<(BigInt, BigInt)>| {
        let (top, bottom) = match node {
            Node::Number(number) => return Ok(parts(number)),
            Node::Decimal(cards) => return Ok(parts(cards.value())),
            Node::Unary(Unary::Negate, (a, b)) => (-a, b),
            Node::Unary(Unary::Root, a) => large_root(a)?,
            Node::Unary(Unary::Factorial, _) => return Err(Fault::TooLarge),
            Node::Binary((a, b), op, (c, d)) => match op {
                Op::Add => (a * &d + c * &b, b * d),
                Op::Subtract => (a * &d - c * &b, b * d),
                Op::Multiply => (a * c, b * d),
                Op::Divide if c.is_zero() => return Err(Fault::DivisionByZero),
                Op::Divide if c.is_negative() => (-a * d, -b * c),
                Op::Divide => (a * d, b * c),
                Op::Power => return Err(Fault::TooLarge),
            },
        };
        if moves.no_fractions()
            && illegal_step.is_none()
            && !moves.steps.admit(top.is_multiple_of(&bottom), top.is_negative())
        {
            illegal_step = Some(Ratio::new(top.clone(), bottom.clone()).to_string());
        }
        Ok((top, bottom))
    })?;
    Ok(Worked::new(&Ratio::new(top, bottom), target.into(), illegal_step))
}

/// Reducing first makes each of a run of roots halve the digits.
fn large_root((top, bottom): (BigInt, BigInt)) -> Result<(BigInt, BigInt), Fault> {
    let (top, bottom) = Ratio::new(top, bottom).into_raw();
    let root = |square: &BigInt| Some(square.abs().sqrt()).filter(|root| root * root == *square);
    root(&top).zip(root(&bottom)).ok_or(Fault::IRRATIONAL)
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
