//! A verdict and one checked solution, over signed fractions: for house rules, for the positions in
//! the middle of a game, and for large hands.
//!
//! Can `2 3 4 5` make 24 with powers? The cut `4 | 2 3 5` asks `2 3 5` for 20, 28, -20, 6, 96 and 1/6,
//! and for nothing by `^`, since 24 is no power of 4 and has no fourth root. [`groups`] keeps each group
//! once for all hands, [`tables`] lists the values of the small ones, and [`search`] asks the rest.
//! [`ways`] then picks a plain solution, and [`exact`] finds the fewest extras that give one. A
//! [`large`] hand is first tried at random, and then [`assemble`]d from the complete search's hints.
//! For a small hand, [`every`] follows all the steps that lead anywhere, and [`listing`] ranks what they give.
//! [`mod@steps_left`] says how far a position is from the end.

mod assemble;
mod every;
mod exact;
mod few;
mod groups;
mod large;
mod listing;
mod printed;
mod search;
mod sieve;
mod steps_left;
mod tables;
mod turns;
mod ways;

use itertools::Itertools;

use self::exact::Exact;
pub use self::exact::Found;
use self::listing::Memory;
pub(crate) use self::printed::Printed;
pub(crate) use self::steps_left::steps_left;
pub(crate) use self::turns::is_large;
use super::Budget;
use super::height::check_height;
use crate::error::{Error, Result, refused};
use crate::game::{
    Expression, Extra, MAX_CARDS, MAX_SEARCHED, Moves, Need, Number, Position, Selection, Value,
    replay,
};
use crate::observer::Observer;

/// A large hand with so few different groups, as eight different cards have, is also searched
/// completely, if that takes no more than this work.
const FEW_GROUPS: usize = 1 << MAX_CARDS;
const MOST_WORK_IF_LARGE: u64 = 4_000_000;
/// The most work that finding the nearest number may take.
const MOST_WORK_FOR_NEAREST: u64 = 100_000_000;
/// How many of a job's hands are weighed before it starts.
const HANDS_WEIGHED: u128 = 6;

/// Whether a large hand may be searched completely. In any order, digits could be joined in too many ways.
fn has_few_groups(cards: &[Number], moves: Moves) -> bool {
    large::groups(cards, moves) <= FEW_GROUPS && (!moves.join || moves.in_order())
}

/// With fewer brackets, unless that order of steps would pass the bound.
fn tidied(
    solution: Expression<Value>,
    puzzle: (&Position, u32),
    moves: Moves,
) -> Expression<Value> {
    let flat = solution.flattened();
    if replay(&flat, puzzle, moves, |_, _, _| ()).is_some() { flat } else { solution }
}

fn unsolved(position: &Position) -> Error {
    refused!(
        "no solution was found for these {} cards, but there may be one, since only hands of up to {MAX_SEARCHED} are searched completely; take fewer cards for a verdict",
        position.0.len()
    )
}

/// One thread's tables, which serve one position after another. Each must be as the rules see it.
pub struct General<'a> {
    exact: Exact<'a>,
    extras: Vec<Extra>,
    /// Nothing until it first lists a puzzle's solutions.
    memory: Option<Box<Memory>>,
}

impl<'a> General<'a> {
    /// The observer is advanced by each million steps.
    pub fn new(moves: Moves, budget: Budget, observer: &'a dyn Observer) -> Self {
        Self::around(Exact::new(moves, budget, observer))
    }

    fn around(exact: Exact<'a>) -> Self {
        Self { extras: exact.game.extras().collect(), exact, memory: None }
    }

    /// The same, for questions that may take only so many steps in all.
    pub(crate) fn bounded(moves: Moves, budget: Budget, work: u64) -> Self {
        let work = (budget.effort * work as f64) as u64;
        Self::around(Exact::bounded(moves, budget, work))
    }

    /// Refuses a job whose hands are too large to search, or whose tables would not fit.
    pub fn check(hands: &Selection, moves: Moves, budget: Budget) -> Result<()> {
        let spread =
            (0..HANDS_WEIGHED).map(|turn| hands.count() / (2 * HANDS_WEIGHED) * (2 * turn + 1));
        let typical = spread.dedup().map(|number| hands.at(number).hand);
        typical.chain([hands.deals.largest()]).try_for_each(|hand| {
            Exact::new(moves, budget, &())
                .check_for_every_thread(&Position::from(&hand[..]).under(moves).0)
        })
    }

    /// Fails where there is no verdict: past a limit, or for a large hand that was not solved.
    pub fn makes(&mut self, position: &Position, target: u32) -> Result<bool> {
        match position.0.len() {
            ..=few::MOST if self.extras.is_empty() => {
                check_height(&position.0, self.exact.game, self.exact.game)?;
                Ok(few::makes(&position.0, target.into(), self.exact.game))
            }
            ..=MAX_CARDS => self.exact.makes(&position.0, &self.extras, target.into()),
            _ => Ok(self.solve(position, target)?.is_some()),
        }
    }

    /// The same for a set's draws. A large hand gets no complete search, since a seed's puzzles never change.
    pub fn makes_drawn(&mut self, position: &Position, target: u32) -> Result<bool> {
        match position.0.len() {
            ..=MAX_CARDS => self.makes(position, target),
            _ => self
                .try_large(position, target)
                .map(|way| way.is_some())
                .ok_or_else(|| unsolved(position)),
        }
    }

    /// Whether it finds a proof that a position cannot be won. It looks for no large hand's solution.
    pub(crate) fn is_lost(&mut self, position: &Position, target: u32) -> bool {
        let (cards, moves, value) = (&position.0, self.exact.game, Value::from(target));
        if cards.len() <= MAX_CARDS {
            return matches!(self.makes(position, target), Ok(false));
        }
        large::is_hopeless(cards, value, moves)
            || (self.exact.work_left() > 0
                && has_few_groups(cards, moves)
                && matches!(self.exact.maker(cards, moves, value), Ok(None)))
    }

    /// Fails as [`Self::makes`] does.
    pub fn solve(&mut self, position: &Position, target: u32) -> Result<Option<Found>> {
        let found = match position.0.len() <= MAX_CARDS {
            true => self.exact.solve(&position.0, target.into())?,
            false => self.solve_large(position, target)?,
        };
        if let Some(Found { solution, .. }) = &found {
            let checked = replay(solution, (position, target), self.exact.game, |_, _, _| ());
            assert!(checked.is_some(), "{solution} does not make {target} from {position}");
        }
        Ok(found)
    }

    fn solve_large(&mut self, position: &Position, target: u32) -> Result<Option<Found>> {
        let game = self.exact.game;
        let solution = match self.try_large(position, target) {
            Some(solution) => solution,
            None if position.0.len() > MAX_SEARCHED => return Err(unsolved(position)),
            None => {
                let mut solve = |moves: Moves| {
                    assemble::solve(&mut self.exact, (&position.0, target.into()), moves)
                };
                let plain = game.with_only([]);
                let solution = match (plain != game).then(|| solve(plain)) {
                    Some(Ok(Some(solution))) => Some(solution),
                    Some(Err(Error::Cancelled)) => return Err(Error::Cancelled),
                    _ => solve(game)?,
                };
                solution.map(|solution| tidied(solution, (position, target), game))
            }
        };
        Ok(solution.map(|solution| Found {
            solution,
            needed: Vec::new(),
            needs_extras: false,
            fewest_numbers: None,
        }))
    }

    /// A solution, or that there is none, if a short effort tells.
    fn try_large(&mut self, position: &Position, target: u32) -> Option<Option<Expression<Value>>> {
        let (cards, moves, value) = (&position.0, self.exact.game, Value::from(target));
        if large::is_hopeless(cards, value, moves) {
            return Some(None);
        }
        if let Some(solution) = large::solve(&mut self.exact, cards, value) {
            return Some(Some(tidied(solution, (position, target), moves)));
        }
        has_few_groups(cards, moves).then_some(())?;
        let work = MOST_WORK_IF_LARGE.min(self.exact.work_left());
        let mut exact = Exact::bounded(moves, self.exact.budget, work);
        exact.search().budget = None;
        Some(exact.way(cards, moves, value).ok()?.map(|(_, solution)| solution))
    }

    /// The whole number nearest to the target that a position makes (the lower of two), and a way to it.
    /// Nothing if it makes none, or if that takes too long to tell.
    pub(crate) fn nearest(
        &mut self,
        position: &Position,
        target: u32,
    ) -> Option<(u128, Expression<Value>)> {
        (position.0.len() <= MAX_CARDS).then_some(())?;
        let allowance = std::mem::replace(&mut self.exact.allowance, MOST_WORK_FOR_NEAREST);
        let id = self.exact.start(&position.0, self.exact.game).ok();
        self.exact.allowance = allowance;
        let (id, search, target) = (id?, self.exact.search(), u128::from(target));
        let height = search.tables.groups[id].height;
        let middle = target.min(height);
        let mut outwards = (0..=height)
            .flat_map(|distance| [middle.checked_sub(distance), Some(middle + distance)])
            .flatten();
        let number = loop {
            if let Some(table) = &search.tables.groups[id].table {
                let made = table.iter().filter_map(|value| value.natural());
                break made.min_by_key(|&number| (number.abs_diff(target), number))?;
            }
            let number = outwards.next()?;
            let asked = search
                .tables
                .spend(1)
                .and_then(|()| search.meets(id, Need::Exactly(Value::whole(number as i128))));
            if asked.ok()? {
                break number;
            }
        };
        let found = self.exact.solve(&position.0, Value::whole(number as i128)).ok()??;
        Some((number, found.solution))
    }
}
