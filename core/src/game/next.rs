//! Every step that can be taken from a position.

use std::fmt;

use itertools::Itertools;

use super::decimal::Decimal;
use super::expression::{Expression, Item, Working};
use super::moves::Moves;
use super::position::{Position, digits_of, joined};
use super::replay::seat;
use super::value::Value;

/// One step. It prints as `8 / 3 = 8/3`, as `join 1 2 = 12`, or as `point 4 = .4`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    Step(Working),
    Join(Value),
    Point(Decimal),
}

impl Play {
    pub fn result(self) -> Value {
        match self {
            Self::Step(Working::Binary(.., result) | Working::Unary(.., result))
            | Self::Join(result) => result,
            Self::Point(decimal) => decimal.value(),
        }
    }

    /// The numbers that it takes, as they are written.
    pub(crate) fn operands(self) -> Vec<Value> {
        let digits = match self {
            Self::Step(Working::Binary(a, _, b, _)) => return vec![a, b],
            Self::Step(Working::Unary(_, a, _)) => return vec![a],
            Self::Join(number) => digits_of(number).unwrap_or_default(),
            Self::Point(decimal) => decimal.digits(),
        };
        digits.into_iter().map(|digit| u32::from(digit).into()).collect()
    }

    /// As text that says which position it leaves. In a fixed order, equal numbers at two places give
    /// the same step.
    pub fn spelled(self, left: &Position, moves: Moves) -> String {
        match moves.in_order() {
            true => format!("{self} (left: {left})"),
            false => self.to_string(),
        }
    }

    /// Whether they are one step, whichever way round a sum or a product is written.
    pub fn is_same(self, other: Self) -> bool {
        match self {
            Self::Step(Working::Binary(a, op, b, result)) if op.commutes() => {
                other == self || other == Self::Step(Working::Binary(b, op, a, result))
            }
            _ => other == self,
        }
    }
}

impl fmt::Display for Play {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Step(step) => step.fmt(f),
            Self::Join(number) => {
                write!(f, "join {} = {number}", digits_of(number).iter().flatten().format(" "))
            }
            Self::Point(decimal) => {
                write!(f, "point {} = {decimal}", decimal.digits().iter().format(" "))
            }
        }
    }
}

#[doc(hidden)]
impl Position {
    /// Each step of one of its solutions, with the position that it leaves. Digits are pointed and joined first.
    pub fn path(&self, solution: &Expression<Value>, moves: Moves) -> Vec<(Play, Self)> {
        let (mut rest, mut path): (_, Vec<(Play, Self)>) = (solution.clone(), Vec::new());
        while let Some(next) =
            path.last().map_or(self, |(_, left)| left).first_play(&mut rest, moves)
        {
            path.push(next);
        }
        path
    }

    /// Takes the first step out of a solution; nothing if it has none.
    fn first_play(&self, solution: &mut Expression<Value>, moves: Moves) -> Option<(Play, Self)> {
        let seats = seat(solution.leaves(), &self.0, moves).ok()?;
        for (leaf, seat) in solution.0.iter_mut().filter(|item| item.is_leaf()).zip(&seats) {
            if let Item::Decimal(decimal) = *leaf {
                *leaf = Item::Number(decimal.value());
                return Some((Play::Point(decimal), self.after(seat, decimal.value(), moves)));
            }
        }
        let numbers = solution.numbers().copied().collect_vec();
        if let Some(at) = seats.iter().position(|seat| seat.len() > 1) {
            return Some((Play::Join(numbers[at]), self.after(&seats[at], numbers[at], moves)));
        }
        // Only numbers come before the first operator.
        let first = solution.0.iter().position(|item| !matches!(item, Item::Number(_)))?;
        let last = numbers[first - 1];
        let (start, step) = match solution.0[first] {
            Item::Apply(op) => {
                let left = numbers[first - 2];
                (first - 2, Working::Binary(left, op, last, op.apply(left, last).ok()?))
            }
            Item::Unary(unary) => (first - 1, Working::Unary(unary, last, unary.apply(last).ok()?)),
            Item::Number(_) | Item::Decimal(_) => return None,
        };
        let play = Play::Step(step);
        solution.0.splice(start..=first, [Item::Number(play.result())]);
        Some((play, self.after(&seats[start..first].concat(), play.result(), moves)))
    }

    /// The places that a step with these operands can take. In a fixed order there may be several ways.
    pub(crate) fn seatings(
        &self,
        operands: &[Item<Value>],
        moves: Moves,
    ) -> impl Iterator<Item = Vec<usize>> {
        let starts = 0..if moves.in_order() { self.0.len() } else { 1 };
        starts.filter_map(move |start| {
            let seats = seat(operands.iter().copied(), &self.0[start..], moves).ok()?;
            let places = seats.into_iter().flatten().map(|at| start + at).collect_vec();
            let are_neighbours =
                || places.last().is_some_and(|last| last - places[0] < places.len());
            (!moves.in_order() || moves.any_cards() || are_neighbours()).then_some(places)
        })
    }

    /// Each legal step once, with the position that it leaves. A step from a value to itself is none.
    pub fn plays(&self, moves: Moves) -> Vec<(Play, Self)> {
        let mut plays = Vec::with_capacity(36);
        self.each_play(moves, |play, places| {
            plays.push((play, self.after(places, play.result(), moves)));
        });
        match moves.in_order() {
            // Equal numbers at different places may still leave the same position.
            true => plays
                .into_iter()
                .unique_by(|(play, left)| (play.to_string(), left.clone()))
                .collect(),
            false => plays,
        }
    }

    /// Shows each legal step, with the places of its operands.
    pub(crate) fn each_play(&self, moves: Moves, mut visit: impl FnMut(Play, &[usize])) {
        let numbers = &self.0;
        // Of equal numbers in any order, only the first that is free is taken. That is a result if there
        // is one, so a digit is kept for joining.
        let is_taken_first = |places: &[usize], joins: bool| {
            places.iter().enumerate().all(|(turn, &at)| {
                at == 0
                    || numbers[at - 1].value != numbers[at].value
                    || (joins && !numbers[at - 1].is_digit)
                    || places[..turn].contains(&(at - 1))
            })
        };
        let can_meet = |places: &[usize], joins: bool| match moves.in_order() {
            true if moves.any_cards() => places.is_sorted(),
            true => places.iter().tuple_windows().all(|(a, b)| a + 1 == *b),
            false => is_taken_first(places, joins),
        };
        let mut offer = |play: Play, places: &[usize]| {
            if matches!(play, Play::Point(_)) || moves.admits(play.result()) {
                visit(play, places);
            }
        };
        for (a, b) in (0..numbers.len()).cartesian_product(0..numbers.len()) {
            if a != b && can_meet(&[a, b], false) {
                let (left, right) = (numbers[a].value, numbers[b].value);
                for op in moves.ops.iter().filter(|op| a < b || !op.commutes()) {
                    if let Ok(result) = op.apply(left, right) {
                        offer(Play::Step(Working::Binary(left, op, right, result)), &[a, b]);
                    }
                }
            }
        }
        for at in (0..numbers.len()).filter(|&at| can_meet(&[at], false)) {
            for unary in moves.unary.iter() {
                let value = numbers[at].value;
                if let Some(result) = unary.apply(value).ok().filter(|&result| result != value) {
                    offer(Play::Step(Working::Unary(unary, value, result)), &[at]);
                }
            }
        }
        let digits = numbers.iter().positions(|number| number.is_digit).collect_vec();
        let lens = 1..=if moves.join { digits.len() } else { 1 };
        let runs = lens.flat_map(|len| digits.iter().copied().permutations(len));
        for places in runs.filter(|places| can_meet(places, true)) {
            let run = places.iter().filter_map(|&at| numbers[at].digit()).collect_vec();
            let pointed = Decimal::all(&run).filter(|_| moves.decimals && run != [0]);
            for play in joined(&run).map(Play::Join).into_iter().chain(pointed.map(Play::Point)) {
                offer(play, &places);
            }
        }
    }
}
