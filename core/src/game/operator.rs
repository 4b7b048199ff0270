//! Each operator's meaning, spelling and inverse. The general engine, the printer, the grader and a
//! dataset's prompt all take them from here.

use std::fmt;

use super::value::Value;
use crate::text::word_enum;

/// With powers or factorials, no value's top or bottom is larger than this.
pub(crate) const BOUND: u128 = 1_000_000_000_000_000_000;

/// From 0! to 20!.
const FACTORIALS: [i128; 21] = {
    let (mut all, mut number) = ([1; 21], 1);
    while number < all.len() {
        all[number] = all[number - 1] * number as i128;
        number += 1;
    }
    all
};

/// Why a step has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    DivisionByZero,
    /// It breaks this rule.
    Undefined(&'static str),
    /// The result does not fit a [`Value`], and so is past the [`BOUND`] too.
    TooLarge,
}

impl Fault {
    pub(crate) const IRRATIONAL: Self = Self::Undefined("a square root must be rational");
}

/// What an operand must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Need {
    Exactly(Value),
    Anything,
    NotZero,
    Integer,
    PositiveInteger,
    Even,
    Odd,
}

impl Need {
    pub(crate) fn is_met_by(self, value: Value) -> bool {
        match self {
            Self::Exactly(wanted) => value == wanted,
            Self::Anything => true,
            Self::NotZero => !value.is_zero(),
            Self::Integer => value.integer().is_some(),
            Self::PositiveInteger => value.integer().is_some_and(|number| number > 0),
            Self::Even => value.integer().is_some_and(|number| number % 2 == 0),
            Self::Odd => value.integer().is_some_and(|number| number % 2 != 0),
        }
    }
}

/// Which operand of a step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Left,
    Right,
}

impl Side {
    /// The left and the right operand, where `this` is on this side.
    #[inline(always)]
    pub(crate) fn arrange<T>(self, this: T, other: T) -> (T, T) {
        if self == Self::Left { (this, other) } else { (other, this) }
    }
}

/// An operator between two values. It prints as its sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs, reason = "the names say it")]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Power,
}

#[doc(hidden)]
impl Op {
    pub(crate) const ALL: [Self; 5] =
        [Self::Add, Self::Subtract, Self::Multiply, Self::Divide, Self::Power];

    /// Operators with a higher precedence bind first.
    pub fn precedence(self) -> u8 {
        match self {
            Self::Add | Self::Subtract => 1,
            Self::Multiply | Self::Divide => 2,
            Self::Power => 3,
        }
    }

    pub(crate) const fn sign(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
            Self::Power => "^",
        }
    }

    /// A name that is safe in a path.
    pub fn word(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Subtract => "sub",
            Self::Multiply => "mul",
            Self::Divide => "div",
            Self::Power => "pow",
        }
    }

    /// What a player must be told of it, if anything.
    pub(crate) fn rule(self) -> Option<&'static str> {
        (self == Self::Power).then_some(
            "a ^ b is a power: its exponent is an integer, and 0 takes only positive exponents.",
        )
    }

    #[inline]
    pub(crate) fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Multiply)
    }

    #[inline]
    pub fn apply(self, a: Value, b: Value) -> Result<Value, Fault> {
        let result = match self {
            Self::Add => a.plus(b),
            Self::Subtract => a.plus(b.negated()),
            Self::Multiply => a.times(b),
            Self::Divide => a.times(b.inverted().ok_or(Fault::DivisionByZero)?),
            Self::Power => match b.integer() {
                None => return Err(Fault::Undefined("an exponent must be an integer")),
                Some(0) if a.is_zero() => {
                    return Err(Fault::Undefined("zero takes only positive exponents"));
                }
                Some(exponent @ 0..) => a.power(exponent as u128),
                Some(exponent) => {
                    a.inverted().ok_or(Fault::DivisionByZero)?.power(exponent.unsigned_abs())
                }
            },
        };
        result.ok_or(Fault::TooLarge)
    }

    /// All that the other operand can be, for `known` on this side to give the `result`.
    #[inline]
    pub(crate) fn needs(self, (known, side): (Value, Side), result: Value) -> [Option<Need>; 2] {
        let exactly = |op: Self, a: Value, b: Value| op.apply(a, b).ok().map(Need::Exactly);
        let need = match (self, side) {
            (Self::Add, _) => exactly(Self::Subtract, result, known),
            (Self::Subtract, Side::Left) => exactly(Self::Subtract, known, result),
            (Self::Subtract, Side::Right) => exactly(Self::Add, result, known),
            (Self::Multiply, _) if known.is_zero() => result.is_zero().then_some(Need::Anything),
            (Self::Multiply, _) => exactly(Self::Divide, result, known),
            (Self::Divide, Side::Left) if known.is_zero() => {
                result.is_zero().then_some(Need::NotZero)
            }
            (Self::Divide, Side::Left) => exactly(Self::Divide, known, result),
            (Self::Divide, Side::Right) if known.is_zero() => None,
            (Self::Divide, Side::Right) => exactly(Self::Multiply, result, known),
            (Self::Power, Side::Left) => exponent(known, result),
            (Self::Power, Side::Right) => return bases(known, result),
        };
        [need, None]
    }
}

/// The exponent that takes this base to the result.
fn exponent(base: Value, result: Value) -> Option<Need> {
    match (base.integer(), result.integer()) {
        (Some(0), Some(0)) => return Some(Need::PositiveInteger),
        (Some(1), Some(1)) => return Some(Need::Integer),
        (Some(-1), Some(1)) => return Some(Need::Even),
        (Some(-1), Some(-1)) => return Some(Need::Odd),
        (Some(-1..=1), _) => return None,
        _ => {}
    }
    let size = result.size().ilog(base.size());
    let power = base.power(size.into())?;
    let sign = match power == result {
        true => 1,
        false => (power.inverted()? == result).then_some(-1)?,
    };
    Some(Need::Exactly(Value::whole(sign * i128::from(size))))
}

/// The bases that this exponent takes to the result.
fn bases(exponent: Value, result: Value) -> [Option<Need>; 2] {
    let (degree, power) = match exponent.integer() {
        None => return [None; 2],
        Some(0) => return [(result == Value::ONE).then_some(Need::NotZero), None],
        Some(degree @ 1..) => (degree as u128, Some(result)),
        Some(degree) => (degree.unsigned_abs(), result.inverted()),
    };
    let root = power.and_then(|power| power.root(degree));
    let negative = root.filter(|root| degree % 2 == 0 && !root.is_zero()).map(Value::negated);
    [root, negative].map(|base| base.map(Need::Exactly))
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.sign())
    }
}

word_enum! {
    /// An operator on one value.
    pub enum Unary {
        /// `-a`
        Negate = "neg",
        /// `sqrt(a)`
        Root = "sqrt",
        /// `a!`
        Factorial = "fact",
    }
}

impl Unary {
    /// What is written before its operand, and after it.
    pub(crate) fn spelling(self) -> (&'static str, &'static str) {
        match self {
            Self::Negate => ("-", ""),
            Self::Root => ("sqrt(", ")"),
            Self::Factorial => ("", "!"),
        }
    }

    #[doc(hidden)]
    pub fn noun(self) -> &'static str {
        match self {
            Self::Negate => "negation",
            Self::Root => "square roots",
            Self::Factorial => "factorials",
        }
    }

    /// What a player must be told of it.
    pub(crate) fn rule(self) -> &'static str {
        match self {
            Self::Negate => "You may put a minus sign in front of any value.",
            Self::Root => "You may take sqrt(x) of any value whose square root is rational.",
            Self::Factorial => "You may take the factorial x! of any whole value from 0 to 20.",
        }
    }

    #[doc(hidden)]
    pub fn apply(self, value: Value) -> Result<Value, Fault> {
        match self {
            Self::Negate => Ok(value.negated()),
            Self::Root => value.root(2).ok_or(Fault::IRRATIONAL),
            Self::Factorial => (value.natural())
                .and_then(|number| FACTORIALS.get(usize::try_from(number).ok()?))
                .map(|&result| Value::whole(result))
                .ok_or(Fault::Undefined("a factorial takes a whole number from 0 to 20")),
        }
    }

    /// The operand that gives this result. Of 0! and 1! it is 0, since a step from 1 to 1 is no use.
    pub(crate) fn operand(self, result: Value) -> Option<Value> {
        match self {
            Self::Negate => Some(result.negated()),
            Self::Root if result.is_negative() => None,
            Self::Root => result.power(2),
            Self::Factorial => {
                let result = result.integer()?;
                Some(Value::whole(FACTORIALS.iter().position(|&other| other == result)? as i128))
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;

    #[test]
    fn a_need_is_met_by_exactly_the_operands_that_give_the_result() {
        let values = iproduct!([-8, -4, -3, -2, -1, 0, 1, 2, 3, 4, 8, 9], [1, 2, 4, 9]);
        let values = values.filter_map(|(a, b)| Value::ratio(a, b)).unique().collect_vec();
        for (op, side, &known, &result) in
            iproduct!(Op::ALL, [Side::Left, Side::Right], &values, &values)
        {
            let needs = op.needs((known, side), result);
            for &other in &values {
                let (a, b) = side.arrange(known, other);
                let is_met = needs.iter().flatten().any(|need| need.is_met_by(other));
                assert_eq!(is_met, op.apply(a, b) == Ok(result), "{a} {op} {b} = {result}");
            }
        }
    }
}
