//! Checks a reply's steps one by one: whether each is true, and whether the game can still be won.
//!
//! Unlike the verdict, this reads every step that the reply shows, and not just its final answer.

use itertools::Itertools;

use super::cards::as_value;
use super::chain::{Passes, link};
use super::held::{decimal, held, rounds_to};
use super::lex::{Lexeme, Token};
use super::parse::{Allowed, Origin, parse};
use super::step::Step;
use crate::engine::general::General;
use crate::game::{Expression, Node, Number, Op, Position, Value};

/// The most steps that are checked. A hand of 100 cards takes 99.
pub(super) const MOST_CHECKED: usize = 500;

/// The earlier fraction that is written at the start of these tokens, exactly or as a rounded decimal,
/// or else a decimal's own value; and how many tokens that takes.
fn spelled(tokens: &[Token<'_>], fractions: &[Value]) -> Option<(Value, usize)> {
    if let Some(written) = decimal(&tokens[0]) {
        return Some((
            *fractions.iter().rfind(|&&it| rounds_to(it, written)).unwrap_or(&written.0),
            1,
        ));
    }
    let kinds =
        tokens.iter().map(|token| token.kind).next_tuple().filter(|_| !fractions.is_empty())?;
    let (Lexeme::Number(top), Lexeme::Op(Op::Divide), Lexeme::Number(bottom)) = kinds else {
        return None;
    };
    let written = Op::Divide.apply(as_value(top), as_value(bottom)).ok()?;
    fractions.contains(&written).then_some((written, 3))
}

/// A side of an equation, as written and with the earlier fractions that it spells. Nothing if it
/// cannot be read; and no value if it has none, as where it divides by zero.
fn readings(side: &[Token<'_>], fractions: &[Value]) -> Option<[Option<Value>; 2]> {
    let fits = |it: &Token<'_>| !matches!(it.kind, Lexeme::Number(n) if n > u64::MAX.into());
    let read = |fractions: &[Value]| {
        let earlier =
            |at: usize| spelled(&side[at..], fractions).map(|(it, len)| (Origin::Card(it), len));
        let parsed = parse(side, None, earlier);
        let number = |origin: Origin| match origin {
            Origin::Card(number) => number,
            Origin::Step(_) => unreachable!("no step was linked"),
        };
        let value = || Expression(parsed.items).try_fold(|node| node.value(number)).ok();
        parsed.fault.is_none().then(value)
    };
    let kind = |at: usize| side.get(at).map(|token| token.kind);
    side.iter().all(fits).then_some(())?;
    Some(match (side.len(), kind(0)?, kind(1), kind(2)) {
        (1, Lexeme::Number(number), ..) => [Some(as_value(number)); 2],
        (3, Lexeme::Number(a), Some(Lexeme::Op(op)), Some(Lexeme::Number(b))) => {
            [op.apply(as_value(a), as_value(b)).ok(); 2]
        }
        _ if fractions.is_empty() => [read(&[])?; 2],
        _ => [read(&[])?, read(fractions)?],
    })
}

/// The place of the first step with a side that is not equal to its expression.
pub(super) fn first_false<'t, 'a: 't>(
    mut steps: impl Iterator<Item = &'t Step<'t, 'a>>,
    hand: &[Number],
) -> Option<usize> {
    // The sizes of the position's numbers and of the earlier results that are not whole.
    let mut fractions =
        held(hand).into_iter().filter(|it| it.integer().is_none()).map(Value::abs).collect_vec();
    steps.position(|step| {
        let Some(own) = readings(step.expression, &fractions) else { return false };
        let is_false = step.other_sides().any(|side| {
            let lone = side.iter().filter(|token| token.kind.is_number()).exactly_one().ok();
            let is_equal = |a: Value, b: Value| {
                a == b || lone.and_then(decimal).is_some_and(|(_, unit)| rounds_to(a, (b, unit)))
            };
            readings(side, &fractions).is_some_and(|other| {
                !own.iter().flatten().any(|&a| other.iter().flatten().any(|&b| is_equal(a, b)))
            })
        });
        fractions.extend(own[1].filter(|it| it.integer().is_none()).map(|it| it.max(it.negated())));
        is_false
    })
}

/// Plays a reply's steps, with their true results.
pub(super) struct Playback<'a> {
    pub(super) start: Position,
    pub(super) target: u32,
    pub(super) allowed: Allowed,
    pub(super) engine: General<'a>,
}

/// Why a run of steps ends.
enum End {
    /// It is won, or there are no more steps.
    Alive,
    /// This step cannot be played on the numbers that are left.
    Unplayable(usize),
    Dead(usize),
}

impl Playback<'_> {
    /// The first step, counted from 1, after which the game cannot be won. A step that does not fit what
    /// is left may start afresh. Otherwise it loses the game, unless the reply `is_solved` in spite of it.
    pub(super) fn first_dead(&mut self, steps: &[Step<'_, '_>], is_solved: bool) -> Option<u32> {
        // `24 = 4 * 6` is a plan, and no move.
        let is_plan = |step: &Step<'_, '_>| {
            let opening = step.equation.iter().map(|token| token.kind).next_tuple();
            opening == Some((Lexeme::Number(self.target.into()), Lexeme::Equals))
                && step.size() < self.start.0.len()
        };
        let (numbers, steps): (Vec<u32>, Vec<Step<'_, '_>>) =
            (1..).zip(steps.iter().cloned()).filter(|(_, step)| !is_plan(step)).unzip();
        let mut first: usize = 0;
        loop {
            first += match self.play(&steps[first..]) {
                End::Alive => return None,
                End::Unplayable(0) if is_solved => 1,
                End::Dead(at) | End::Unplayable(at @ 0) => return Some(numbers[first + at]),
                End::Unplayable(at) => at,
            };
        }
    }

    fn play(&mut self, steps: &[Step<'_, '_>]) -> End {
        let (moves, target) = (self.allowed.moves, self.target);
        // In a fixed order, a step may fit in several places.
        let (mut positions, mut results): (_, Vec<Value>) = (vec![self.start.clone()], Vec::new());
        for (at, parsed) in link(steps, (&self.start.0, Some(self.allowed)), Passes::default())
            .into_iter()
            .enumerate()
        {
            let number = |origin: Origin| match origin {
                Origin::Card(number) => number,
                Origin::Step(step) => results[step],
            };
            let step = Expression(parsed.items);
            let operands = step.leaves().map(|leaf| leaf.map(number));
            let operands = operands.take(self.start.0.len() + 1).collect_vec();
            let legal = |node: Node<Value, Origin>| node.legal_value(number, moves);
            let Some(result) = parsed.fault.is_none().then(|| step.fold_some(legal)).flatten()
            else {
                return End::Unplayable(at);
            };
            let next = positions.iter().flat_map(|position| {
                position
                    .seatings(&operands, moves)
                    .map(|places| position.after(&places, result, moves))
            });
            positions = next.unique().take(MOST_CHECKED).collect();
            if positions.is_empty() {
                return End::Unplayable(at);
            }
            if positions.iter().any(|position| position.is_won(target, moves)) {
                return End::Alive;
            }
            positions.retain(|position| !self.engine.is_lost(position, target));
            if positions.is_empty() {
                return End::Dead(at);
            }
            results.push(result);
        }
        End::Alive
    }
}
