//! Builds one expression from a chain of steps.
//!
//! A number stands for an unused earlier result that was written that way, or else for a card. Only
//! the steps' left sides end up in the expression, so a false result cannot help: `4+5=14` then
//! `14+10=24` is `4 + 5 + 10`. Nothing is worked out here.

use std::cell::OnceCell;

use itertools::Itertools;

use super::cards::{MAX_GRADED_CARDS, fits_hand};
use super::held::{held, may_be_ratio, spelled_at};
use super::lex::{Lexeme, Token};
use super::parse::{Allowed, Origin, Parsed, parse};
use super::step::{Step, Written, readings};
use super::verdict::Grade;
use crate::game::{Expression, Item, MAX_CARDS, Moves, Number, Order, Use, Value};

/// How far back a decimal looks for a result that it rounds differently.
const ROUNDING_REACH: usize = 16;
/// In a fixed order it matters which of two equal numbers is meant. So many readings are tried, of a
/// chain of at most so many tokens.
const READINGS: u32 = 1 << 10;
const HELD_READINGS: u32 = 1 << 5;
const MOST_REREAD: usize = 200;
/// A chain reaches back over at most so many tokens for each card.
const TOKENS_PER_CARD: usize = 100;

/// The results that later steps may use.
struct Results {
    /// Each way that a result was written, with its step. A result that is used is taken out.
    unused: Vec<(Written, usize)>,
    /// The same for the position's fractions and negative numbers.
    held: Vec<Value>,
    passes: Passes,
}

/// A bit for each time that a number is spelled as a result is, or as one that is held: whether it is passed over.
#[derive(Clone, Copy, Default)]
pub(super) struct Passes {
    results: u32,
    held: u32,
}

impl Passes {
    /// Where `8/3` is held beside an 8 and a 3, it may mean either. The first reading takes it as held.
    pub(super) fn over_held(hand: &[Number]) -> impl Iterator<Item = Self> {
        let is_hand = hand.iter().all(|number| number.value.natural().is_some());
        (0..if is_hand { 1 } else { HELD_READINGS }).map(|held| Self { held, results: 0 })
    }
}

/// Takes the next bit.
fn is_passed(bits: &mut u32) -> bool {
    std::mem::replace(bits, *bits >> 1) & 1 == 1
}

impl Results {
    fn add(&mut self, number: usize, step: &Step<'_, '_>) {
        self.unused.extend(step.results().map(|written| (written, number)));
    }

    /// The result or the held number that starts at `tokens[at]`, and the length of that spelling.
    fn take(&mut self, tokens: &[Token<'_>], at: usize) -> Option<(Origin, usize)> {
        let result = self.take_result(tokens, at);
        if result.is_some() || self.held.is_empty() {
            return result;
        }
        let mut spelled = spelled_at(tokens, at, &self.held).into_iter();
        let (place, len) = spelled.find(|_| !is_passed(&mut self.passes.held))?;
        Some((Origin::Card(self.held.remove(place)), len))
    }

    fn take_result(&mut self, tokens: &[Token<'_>], at: usize) -> Option<(Origin, usize)> {
        if self.unused.is_empty() {
            return None;
        }
        let may_be_ratio = may_be_ratio(tokens, at);
        for (written, len) in readings(&tokens[at..])
            .filter(|(written, _)| may_be_ratio || written.2.is_none_or(|bottom| bottom == 0))
        {
            let unused = &self.unused;
            let latest = || unused.iter().enumerate().rev();
            let mut same =
                latest().take(MAX_GRADED_CARDS).filter(|(_, (other, _))| *other == written);
            let same = same.find(|_| !is_passed(&mut self.passes.results));
            let found = same.or_else(|| {
                // Where cards may have a point, `.4` is those cards and no rounded 4/9.
                let kind = tokens[at + len - 1].kind;
                let (_, unit) =
                    kind.rounded().filter(|_| matches!(kind, Lexeme::Decimal(.., None)))?;
                let rounds =
                    |other: f64| other.fract() != 0.0 && (other - written.value()).abs() < unit;
                latest().take(ROUNDING_REACH).find(|(_, (other, _))| rounds(other.value()))
            });
            if let Some((_, &(_, step))) = found {
                let start = self.unused.partition_point(|&(_, other)| other < step);
                let end = self.unused.partition_point(|&(_, other)| other <= step);
                self.unused.drain(start..end);
                return Some((Origin::Step(step), len));
            }
        }
        None
    }
}

/// Parses each step, with its uses of earlier ones. A step that cannot be parsed gives its verdict.
pub(super) fn link(
    steps: &[Step<'_, '_>],
    (hand, allowed): (&[Number], Option<Allowed>),
    passes: Passes,
) -> Vec<Parsed> {
    let mut results = Results { unused: Vec::new(), held: held(hand), passes };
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
    for (i, parsed) in link(steps, (&[], None), Passes::default()).iter().enumerate() {
        if parsed.items.contains(&Item::Number(Origin::Step(tip))) {
            tip = i;
        }
    }
    tip + 1
}

/// The last of some steps, with those that it uses written out in it.
pub(super) struct Chain {
    /// Its verdict, if it cannot be parsed.
    pub(super) built: Result<Expression, Grade>,
    /// The places of its steps, in order.
    pub(super) used: Vec<usize>,
    /// What [`Self::fits_puzzle`] has found.
    pub(super) fits: OnceCell<bool>,
}

impl Chain {
    pub(super) fn of_run(
        steps: &[Step<'_, '_>],
        first: usize,
        (hand, allowed): (&[Number], Allowed),
        passes: Passes,
    ) -> Self {
        let mut parsed = link(&steps[first..], (hand, Some(allowed)), passes);
        let mut items: Vec<Item<Value>> = Vec::with_capacity(2 * MAX_CARDS);
        let (mut used, mut fault): (Vec<usize>, Option<Grade>) = (Vec::new(), None);
        let mut pending: Vec<Item<Origin>> = Vec::with_capacity(2 * MAX_CARDS);
        pending.push(Item::Number(Origin::Step(parsed.len() - 1)));
        while let Some(item) = pending.pop() {
            match item {
                Item::Number(Origin::Step(step)) => {
                    used.push(first + step);
                    pending.extend(parsed[step].items.iter().rev());
                    if let Some(own) = parsed[step].fault.take() {
                        fault = fault.into_iter().chain([own]).min_by_key(|fault| fault.verdict);
                    }
                }
                Item::Number(Origin::Card(card)) => items.push(Item::Number(card)),
                Item::Decimal(cards) => items.push(Item::Decimal(cards)),
                Item::Apply(op) => items.push(Item::Apply(op)),
                Item::Unary(unary) => items.push(Item::Unary(unary)),
            }
        }
        used.sort_unstable();
        Self { built: fault.map_or(Ok(Expression(items)), Err), used, fits: OnceCell::new() }
    }

    /// The chain that ends with the last step, and starts at `earliest` or later. Abandoned attempts
    /// may come before it, so it is the shortest run that uses exactly the hand, if there is one.
    pub(super) fn new(
        steps: &[Step<'_, '_>],
        earliest: usize,
        cards: &[Number],
        allowed: Allowed,
    ) -> Self {
        let (moves, last) = (allowed.moves, steps.len() - 1);
        let all = Moves { usage: Use::All, ..moves };
        let mut tokens: usize = 0;
        let reached = (earliest..last).rev().take_while(|&at| {
            tokens += steps[at].equation.len();
            tokens <= TOKENS_PER_CARD * cards.len()
        });
        let earliest = reached.last().unwrap_or(last);
        let build = |first: usize, moves: Moves| {
            let read = |passes: Passes| Self::of_run(steps, first, (cards, allowed), passes);
            let chain = read(Passes::default());
            let tokens = || steps[first..].iter().map(|step| step.equation.len()).sum::<usize>();
            let mut others = Passes::over_held(cards).skip(1).peekable();
            if others.peek().is_some()
                && !chain.fits(cards, moves)
                && tokens() <= MOST_REREAD
                && let Some(other) = others.map(read).find(|it| it.fits(cards, moves))
            {
                return other;
            }
            let is_misordered = first < last
                && moves.in_order()
                && !chain.fits(cards, moves)
                && chain.fits(cards, Moves { order: Order::Any, ..moves })
                && tokens() <= MOST_REREAD;
            // Another reading may only put the same cards in another order.
            let numbers = |chain: &Self| {
                chain
                    .built
                    .iter()
                    .flat_map(Expression::numbers)
                    .copied()
                    .sorted_unstable()
                    .collect_vec()
            };
            let passes = 1..if is_misordered { READINGS } else { 0 };
            let mut others = passes.map(|results| read(Passes { results, held: 0 }));
            others
                .find(|it| it.fits(cards, moves) && numbers(it) == numbers(&chain))
                .unwrap_or(chain)
        };
        let whole = build(earliest, moves);
        if earliest == last || whole.fits_puzzle(cards, allowed) {
            return whole;
        }
        let most_steps = if moves.unary.is_empty() { MAX_CARDS } else { 4 * MAX_CARDS };
        let firsts = (earliest + 1..=last).rev().take(most_steps - 1).collect_vec();
        let fitting = |first: &usize, moves: Moves| {
            Some(build(*first, moves)).filter(|it| it.fits(cards, moves))
        };
        let is_long = |first: &&usize| {
            moves.join || steps[**first..].iter().map(Step::size).sum::<usize>() >= cards.len()
        };
        let exact = firsts.iter().filter(is_long).find_map(|first| fitting(first, all));
        let longest =
            || moves.any_cards().then(|| firsts.iter().rev().find_map(|it| fitting(it, moves)))?;
        exact.or_else(longest).unwrap_or(whole)
    }

    /// Whether its numbers are the hand's, as the rules ask. Both must be those that it was built for.
    pub(super) fn fits_puzzle(&self, cards: &[Number], allowed: Allowed) -> bool {
        *self.fits.get_or_init(|| self.fits(cards, allowed.moves))
    }

    fn fits(&self, cards: &[Number], moves: Moves) -> bool {
        self.built.as_ref().is_ok_and(|built| fits_hand(built, cards, moves))
    }
}
