//! The numbers on the table at some point of a game, and any puzzle made of them.

use std::fmt;

use itertools::Itertools;

use super::hand::{Hand, MAX_CARDS, MAX_LARGE_HAND, MAX_NUMBER, Puzzle};
use super::moves::Moves;
use super::operator::BOUND;
use super::value::Value;
use crate::error::{Result, invalid, refused};
use crate::text::counted;

/// One number of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Number {
    pub value: Value,
    /// Whether it is a dealt card from 0 to 9, which may be joined to others or given a point.
    pub(crate) is_digit: bool,
    /// Whether it must print as a result, even with no dealt digit beside it.
    is_marked: bool,
}

impl Number {
    pub(crate) fn card(card: u32) -> Self {
        Self { value: card.into(), is_digit: card <= 9, is_marked: false }
    }

    pub(crate) fn result(value: Value) -> Self {
        Self { value, is_digit: false, is_marked: false }
    }

    pub(crate) fn digit(self) -> Option<u8> {
        self.value.integer().filter(|_| self.is_digit).map(|digit| digit as u8)
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.value.fmt(f)
    }
}

/// The number that two or more digits spell, unless it starts with a zero or is too long to hold.
pub(crate) fn joined(digits: &[u8]) -> Option<Value> {
    let [1..=9, _, ..] = digits else { return None };
    let extend = |number: i128, &digit: &u8| number.checked_mul(10)?.checked_add(digit.into());
    digits.iter().try_fold(0, extend).map(Value::whole)
}

/// The digits that would be [joined] for this value.
pub(crate) fn digits_of(value: Value) -> Option<Vec<u8>> {
    let number = value.natural().filter(|&number| number > 9)?;
    Some(itoa::Buffer::new().format(number).bytes().map(|digit| digit - b'0').collect())
}

/// The numbers that are left in the middle of a game, or a hand. Each is whole, a fraction or negative.
///
/// It is read by [`Notation::read_position`](crate::Notation::read_position) or parsed from text like
/// `8/3 3 8`. `3/1` is a 3 that a step gave, and so cannot be joined or given a point.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Position(#[doc(hidden)] pub Vec<Number>);

impl From<&[u32]> for Position {
    fn from(cards: &[u32]) -> Self {
        Self(cards.iter().copied().map(Number::card).collect())
    }
}

impl Position {
    /// Its numbers, if each could be a card.
    pub fn cards(&self) -> Option<Vec<u32>> {
        let card = |number: &Number| u32::try_from(number.value.natural()?).ok();
        self.0.iter().map(|number| card(number).filter(|&card| card <= MAX_NUMBER)).collect()
    }

    /// Its numbers, in their order.
    pub fn numbers(&self) -> impl ExactSizeIterator<Item = Value> {
        self.0.iter().map(|number| number.value)
    }

    /// Each of its numbers as it prints.
    pub fn words(&self) -> Vec<String> {
        self.to_string().split(' ').map(str::to_owned).collect()
    }

    /// Its cards, if it is two or more of them as they were dealt.
    #[doc(hidden)]
    pub fn hand(&self) -> Option<Vec<u32>> {
        let is_dealt = |(number, &card): (&Number, &u32)| *number == Number::card(card);
        self.cards().filter(|cards| cards.len() > 1 && self.0.iter().zip(cards).all(is_dealt))
    }

    /// As these rules see it, so that equal positions compare equal.
    #[doc(hidden)]
    pub fn under(mut self, moves: Moves) -> Self {
        let keeps_digits = moves.decimals
            || (moves.join && self.0.iter().filter(|number| number.is_digit).count() > 1);
        for number in &mut self.0 {
            number.is_digit &= keeps_digits;
            number.is_marked = moves.decimals && !number.is_digit;
        }
        if !moves.in_order() {
            self.0.sort_unstable();
        }
        if moves.join && !keeps_digits {
            // One digit has nothing to be joined to, so any may be it. The others then print as results.
            let mut small = self.0.iter_mut().filter(|it| matches!(it.value.natural(), Some(..=9)));
            if let (Some(last), Some(_)) = (small.next_back(), small.next()) {
                last.is_digit = true;
            }
        }
        self
    }

    /// The same, if it is within the limits.
    pub(crate) fn checked(self, moves: Moves) -> Result<Self> {
        let count = self.0.len();
        if count == 0 {
            return Err(invalid!("there are no numbers; give 1 to {MAX_CARDS}"));
        }
        if count > MAX_LARGE_HAND {
            let count = counted(count, "card");
            return Err(refused!(
                "a hand of {count} is too large to search; give at most {MAX_LARGE_HAND}"
            ));
        }
        if count > MAX_CARDS && self.cards().is_none() {
            return Err(refused!(
                "a position of {count} numbers is too large to search; give at most {MAX_CARDS}, or only cards"
            ));
        }
        match self.0.iter().find(|number| moves.is_bounded() && number.value.size() > BOUND) {
            Some(Number { value, .. }) => Err(invalid!(
                "{value} is past 10^18, the bound on every value where there are powers or factorials; check the position"
            )),
            None => Ok(self.under(moves)),
        }
    }

    /// The position after a step that takes the numbers at these places. In a fixed order, any that
    /// lie between them can no longer be used.
    pub(crate) fn after(&self, places: &[usize], result: Value, moves: Moves) -> Self {
        let (first, last) =
            places.iter().copied().minmax().into_option().expect("a step has an operand");
        let is_gone = |at: usize| match moves.in_order() {
            true => (first..=last).contains(&at),
            false => places.contains(&at),
        };
        let mut numbers: Vec<Number> = Vec::with_capacity(self.0.len());
        numbers.extend((0..self.0.len()).filter(|&at| !is_gone(at)).map(|at| self.0[at]));
        let result = Number::result(result);
        let place =
            if moves.in_order() { first } else { numbers.partition_point(|&other| other < result) };
        numbers.insert(place, result);
        if moves.writes_digits() { Self(numbers).under(moves) } else { Self(numbers) }
    }

    pub(crate) fn is_won(&self, target: u32, moves: Moves) -> bool {
        (self.0.len() == 1 || moves.any_cards())
            && self.0.iter().any(|number| number.value == target.into())
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let has_digits = self.0.iter().any(|number| number.is_digit);
        let spell = |number: &Number| match number.value.natural() {
            Some(digit @ ..=9) if number.is_marked || (has_digits && !number.is_digit) => {
                format!("{digit}/1")
            }
            _ => number.value.to_string(),
        };
        write!(f, "{}", self.0.iter().map(spell).format(" "))
    }
}

/// Any puzzle, as the engine that takes it wants it. It prints as `8/3 3 8 = 24`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum AnyPuzzle {
    /// Two to eight cards, with no house rule and a target above 0. It has a rating.
    Plain(Puzzle),
    /// Two to five cards, under house rules and with a target above 0. It has a rating too.
    House(Position, u32),
    General(Position, u32),
}

impl AnyPuzzle {
    pub fn of_cards(cards: &[u32], target: u32, moves: Moves) -> Result<Self> {
        if cards.len() <= MAX_CARDS {
            let hand = Hand::new(cards)?;
            if moves.is_plain() && target > 0 {
                return Ok(Self::Plain(Puzzle { hand, target }));
            }
        }
        let position = Position::from(cards).checked(moves)?;
        Ok(match cards.len() <= moves.most_rated() && target > 0 {
            true => Self::House(position, target),
            false => Self::General(position, target),
        })
    }

    pub fn of_position(position: Position, target: u32, moves: Moves) -> Result<Self> {
        let is_dealt = |cards: &[u32]| {
            !moves.writes_digits()
                || Position::from(cards).under(moves) == position.clone().under(moves)
        };
        match position.cards() {
            Some(cards) if cards.len() > 1 && is_dealt(&cards) => {
                Self::of_cards(&cards, target, moves)
            }
            _ => Ok(Self::General(position.checked(moves)?, target)),
        }
    }

    pub fn is_rated(&self) -> bool {
        !matches!(self, Self::General(..))
    }

    /// Nothing unless it has a rating.
    pub fn rated(&self) -> Option<Puzzle> {
        match self {
            Self::Plain(puzzle) => Some(*puzzle),
            Self::House(_, target) => {
                Some(Puzzle { hand: Hand::in_order(&self.cards()).ok()?, target: *target })
            }
            Self::General(..) => None,
        }
    }

    /// The same, where it is to have no rating.
    pub fn unrated(&self, moves: Moves) -> Self {
        Self::General(self.position().under(moves), self.target())
    }

    /// Nothing unless the fast engines take it.
    pub fn plain(&self) -> Option<&Puzzle> {
        if let Self::Plain(puzzle) = self { Some(puzzle) } else { None }
    }

    pub fn target(&self) -> u32 {
        match *self {
            Self::Plain(Puzzle { target, .. })
            | Self::House(_, target)
            | Self::General(_, target) => target,
        }
    }

    /// Empty for a position that is no hand.
    pub fn cards(&self) -> Vec<u32> {
        match self {
            Self::Plain(puzzle) => puzzle.hand.to_vec(),
            Self::House(position, _) | Self::General(position, _) => {
                position.cards().unwrap_or_default()
            }
        }
    }

    pub fn position(&self) -> Position {
        match self {
            Self::Plain(puzzle) => Position::from(&puzzle.hand[..]),
            Self::House(position, _) | Self::General(position, _) => position.clone(),
        }
    }
}

impl fmt::Display for AnyPuzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plain(puzzle) => puzzle.fmt(f),
            Self::House(position, target) | Self::General(position, target) => {
                write!(f, "{position} = {target}")
            }
        }
    }
}
