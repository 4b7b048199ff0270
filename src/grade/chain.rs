//! Builds one expression from a chain of steps.
//!
//! A number stands for an unused earlier result that was written that way, or else for a card. Only
//! the steps' left sides end up in the expression, so a false result cannot help: `4+5=14` then
//! `14+10=24` is `4 + 5 + 10`.

use itertools::Itertools;

use super::cards::{MAX_GRADED_CARDS, fits_hand};
use super::lex::{Lexeme, Token};
use super::parse::{Allowed, Origin, Parsed, parse};
use super::step::Step;
use super::verdict::Grade;
use crate::game::{Expression, Item, MAX_CARDS, Moves, Op, Use};

/// How far back a decimal looks for a result that it rounds differently.
const ROUNDING_REACH: usize = 16;
/// In a fixed order it matters which of two equal numbers is meant. So many readings are tried, of a
/// chain of at most so many tokens.
const READINGS: u32 = 1 << 10;
const MOST_REREAD: usize = 200;

/// A result as it was written: its sign, and its top and bottom. A decimal has its bits on top.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Written(bool, u128, Option<u128>);

impl Written {
    fn value(self) -> f64 {
        let size = match self.2 {
            Some(0) => f64::from_bits(self.1 as u64),
            bottom => self.1 as f64 / bottom.unwrap_or(1) as f64,
        };
        if self.0 { -size } else { size }
    }
}

/// The number that starts these tokens, with its length. Longer readings come first.
fn readings(tokens: &[Token<'_>]) -> impl Iterator<Item = (Written, usize)> {
    let kind = |at: usize| tokens.get(at).map(|token| token.kind);
    let negative = kind(0) == Some(Lexeme::Op(Op::Subtract));
    let at = usize::from(negative);
    let ratio = match (kind(at), kind(at + 1), kind(at + 2)) {
        (
            Some(Lexeme::Number(top)),
            Some(Lexeme::Op(Op::Divide)),
            Some(Lexeme::Number(bottom @ 1..)),
        ) => Some((Written(negative, top, Some(bottom)), at + 3)),
        _ => None,
    };
    let single = match kind(at) {
        Some(Lexeme::Number(number)) => Some(Written(negative, number, None)),
        Some(Lexeme::Decimal(value, _)) => Some(Written(negative, value.to_bits().into(), Some(0))),
        _ => None,
    };
    ratio.into_iter().chain(single.map(|single| (single, at + 1)))
}

/// The results that later steps may use.
struct Results {
    /// Each way that a result was written, with its step. A result that is used is taken out.
    unused: Vec<(Written, usize)>,
    /// A bit for each time that a number is spelled as a result is: whether it is passed over.
    passes: u32,
}

impl Results {
    fn add(&mut self, number: usize, step: &Step<'_, '_>) {
        let others = step
            .equation
            .split(|token| token.kind == Lexeme::Equals)
            .filter(|side| !std::ptr::eq(*side, step.expression));
        for mut side in others {
            while let [
                Token { kind: Lexeme::Open(_), .. },
                inside @ ..,
                Token { kind: Lexeme::Close(_), .. },
            ] = side
            {
                side = inside;
            }
            let whole = readings(side).find(|&(_, len)| len == side.len());
            self.unused.extend(whole.map(|(written, _)| (written, number)));
        }
    }

    /// The step whose result starts at `tokens[at]`, and the length of that spelling.
    fn take(&mut self, tokens: &[Token<'_>], at: usize) -> Option<(usize, usize)> {
        if self.unused.is_empty() {
            return None;
        }
        // `8 / 3` as a whole step divides two numbers, and `24 / 8 / 3` holds no fraction.
        let after_division = at > 0 && tokens[at - 1].kind == Lexeme::Op(Op::Divide);
        let spaced_out = tokens.get(at + 1).is_some_and(|token| token.spaced);
        let may_be_ratio =
            tokens.len() > 3 && (!after_division || (tokens[at].spaced && !spaced_out));
        for (written, len) in readings(&tokens[at..])
            .filter(|(written, _)| may_be_ratio || written.2.is_none_or(|bottom| bottom == 0))
        {
            let unused = &self.unused;
            let latest = || unused.iter().enumerate().rev();
            let mut same =
                latest().take(MAX_GRADED_CARDS).filter(|(_, (other, _))| *other == written);
            let same = same.find(|_| {
                let is_passed = self.passes & 1 == 1;
                self.passes >>= 1;
                !is_passed
            });
            let found = same.or_else(|| {
                let Lexeme::Decimal(_, places) = tokens[at + len - 1].kind else { return None };
                let rounds = |other: f64| {
                    other.fract() != 0.0
                        && (other - written.value()).abs() < 10_f64.powi(-i32::from(places))
                };
                latest().take(ROUNDING_REACH).find(|(_, (other, _))| rounds(other.value()))
            });
            if let Some((_, &(_, step))) = found {
                let start = self.unused.partition_point(|&(_, other)| other < step);
                let end = self.unused.partition_point(|&(_, other)| other <= step);
                self.unused.drain(start..end);
                return Some((step, len));
            }
        }
        None
    }
}

/// Parses each step, with its uses of earlier ones. A step that cannot be parsed gives its verdict.
pub(super) fn link(steps: &[Step<'_, '_>], allowed: Option<Allowed>, passes: u32) -> Vec<Parsed> {
    let mut results = Results { unused: Vec::new(), passes };
    let link = |(i, step): (usize, &Step<'_, '_>)| {
        let parsed = parse(step.expression, allowed, |at| results.take(step.expression, at));
        if i + 1 < steps.len() {
            results.add(i, step);
        }
        parsed
    };
    steps.iter().enumerate().map(link).collect()
}

/// How many steps it takes to reach the last one that builds on the first.
pub(super) fn length_from_first(steps: &[Step<'_, '_>]) -> usize {
    if steps.len() < 2 {
        return steps.len();
    }
    let mut tip: usize = 0;
    for (i, parsed) in link(steps, None, 0).iter().enumerate() {
        if parsed.items.contains(&Item::Number(Origin::Step(tip))) {
            tip = i;
        }
    }
    tip + 1
}

/// The last step, with the steps that it uses written out in it.
fn substituted(
    steps: &[Step<'_, '_>],
    allowed: Allowed,
    passes: u32,
) -> Result<Expression<u128>, Grade> {
    let mut parsed = link(steps, Some(allowed), passes);
    let mut items: Vec<Item<u128>> = Vec::with_capacity(2 * MAX_CARDS);
    let mut fault: Option<Grade> = None;
    let mut pending: Vec<Item<Origin>> = vec![Item::Number(Origin::Step(steps.len() - 1))];
    while let Some(item) = pending.pop() {
        match item {
            Item::Number(Origin::Step(step)) => {
                pending.extend(parsed[step].items.iter().rev());
                fault = fault
                    .into_iter()
                    .chain(parsed[step].fault.take())
                    .min_by_key(|fault| fault.verdict);
            }
            Item::Number(Origin::Card(card)) => items.push(Item::Number(card)),
            Item::Apply(op) => items.push(Item::Apply(op)),
            Item::Unary(unary) => items.push(Item::Unary(unary)),
        }
    }
    fault.map_or(Ok(Expression(items)), Err)
}

/// The expression that the closing chain builds. Abandoned attempts may come before that chain, so
/// it is the shortest run of closing steps that uses exactly the hand, if there is one.
pub(super) fn expression(
    steps: &[Step<'_, '_>],
    cards: &[u32],
    allowed: Allowed,
) -> Result<Expression<u128>, Grade> {
    let moves = allowed.moves;
    let fits = |built: &Result<Expression<u128>, Grade>, any: bool| {
        let moves = Moves { usage: if any { Use::Any } else { Use::All }, ..moves };
        built.as_ref().is_ok_and(|built| fits_hand(built, cards, moves))
    };
    let build = |run: &[Step<'_, '_>], any: bool| {
        let is_short = || run.iter().map(|step| step.equation.len()).sum::<usize>() <= MOST_REREAD;
        let readings = if moves.in_order() && run.len() > 1 && is_short() { READINGS } else { 0 };
        let first = substituted(run, allowed, 0);
        // Another reading may only put the same cards in another order.
        let numbers = |built: &Result<Expression<u128>, Grade>| {
            built
                .as_ref()
                .ok()
                .map(|built| built.numbers().copied().sorted_unstable().collect_vec())
        };
        let mut others = (1..readings)
            .take_while(|_| !fits(&first, any))
            .map(|passes| substituted(run, allowed, passes));
        let other = others.find(|other| fits(other, any) && numbers(other) == numbers(&first));
        other.unwrap_or(first)
    };
    let whole = build(steps, moves.any_cards());
    if steps.len() == 1 || fits(&whole, moves.any_cards()) {
        return whole;
    }
    let shorter = |least_numbers: usize, any: bool| {
        let most_steps = if moves.unary.is_empty() { MAX_CARDS } else { 4 * MAX_CARDS };
        let runs = (1..steps.len().min(most_steps)).map(|len| &steps[steps.len() - len..]);
        let long =
            runs.filter(move |run| run.iter().map(Step::size).sum::<usize>() >= least_numbers);
        long.map(move |run| build(run, any))
    };
    let exact =
        shorter(if moves.join { 0 } else { cards.len() }, false).find(|built| fits(built, false));
    let longest =
        || moves.any_cards().then(|| shorter(0, true).rfind(|built| fits(built, true)))?;
    exact.or_else(longest).unwrap_or(whole)
}
