//! A verdict and one checked solution, over signed fractions: for house rules, for the positions in
//! the middle of a game, and for large hands.
//!
//! Can `2 3 4 5` make 24 with powers? The cut `4 | 2 3 5` asks `2 3 5` for 20, 28, -20, 6, 96 and 1/6,
//! and for nothing by `^`, since 24 is no power of 4 and has no fourth root. [`groups`] keeps each group
//! once for all hands, [`tables`] lists the values of the small ones, and [`search`] asks the rest.
//! [`ways`] then picks a plain solution, and [`exact`] finds the fewest extras that give one.

mod exact;
mod few;
mod groups;
mod large;
mod search;
mod tables;
mod ways;

use itertools::Itertools;

pub use self::exact::Found;
use self::exact::{Exact, MOST_WORK};
use super::Memory;
use crate::error::{Result, refused};
use crate::game::{
    Expression, Extra, MAX_CARDS, Moves, Need, Number, Position, Selection, Targets, Value, replay,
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

/// One thread's tables, which serve one position after another. Each must be as the rules see it.
pub struct General<'a> {
    exact: Exact<'a>,
    extras: Vec<Extra>,
}

impl<'a> General<'a> {
    /// The observer is advanced by each million steps.
    pub fn new(moves: Moves, memory: Memory, observer: &'a dyn Observer) -> Self {
        Self { exact: Exact::new(moves, memory, observer), extras: moves.extras().collect() }
    }

    /// The same, for questions that may take only so many steps in all.
    pub(crate) fn bounded(moves: Moves, memory: Memory, work: u64) -> Self {
        Self { exact: Exact::bounded(moves, memory, work), extras: moves.extras().collect() }
    }

    /// Refuses a job whose hands are too large to search, or whose tables would not fit.
    pub fn check(hands: &Selection, moves: Moves, memory: Memory) -> Result<()> {
        let spread =
            (0..HANDS_WEIGHED).map(|turn| hands.count() / (2 * HANDS_WEIGHED) * (2 * turn + 1));
        let typical = spread.dedup().map(|number| hands.at(number).hand);
        typical.chain([hands.deals.largest()]).try_for_each(|hand| {
            Exact::new(moves, memory, &())
                .check_for_every_thread(&Position::from(&hand[..]).under(moves).0)
        })
    }

    /// Fails where there is no verdict: past a limit, or for a large hand that was not solved.
    pub fn makes(&mut self, position: &Position, target: u32) -> Result<bool> {
        match position.0.len() {
            ..=few::MOST if self.extras.is_empty() => {
                self.exact.check_size(&position.0, self.exact.game)?;
                Ok(few::makes(&position.0, target.into(), self.exact.game))
            }
            ..=MAX_CARDS => self.exact.makes(&position.0, &self.extras, target.into()),
            _ => Ok(self.solve(position, target)?.is_some()),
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
            let checked = replay(solution, (position, target), self.exact.game, |_, _| ());
            assert!(checked.is_some(), "{solution} does not make {target} from {position}");
        }
        Ok(found)
    }

    fn solve_large(&mut self, position: &Position, target: u32) -> Result<Option<Found>> {
        let (cards, moves, value) = (&position.0, self.exact.game, Value::from(target));
        if large::is_hopeless(cards, value, moves) {
            return Ok(None);
        }
        let unexamined = |solution| Found { solution, needed: Vec::new(), fewest_numbers: None };
        if let Some(solution) = large::solve(&mut self.exact, cards, value) {
            // Near the bound, another order of steps could pass it.
            let flat = solution.flattened();
            let is_legal = replay(&flat, (position, target), moves, |_, _| ()).is_some();
            return Ok(Some(unexamined(if is_legal { flat } else { solution })));
        }
        if has_few_groups(cards, moves) {
            let work = MOST_WORK_IF_LARGE.min(self.exact.work_left());
            let mut exact = Exact::bounded(moves, self.exact.memory, work);
            if let Ok(way) = exact.way(cards, moves, value) {
                return Ok(way.map(|(_, solution)| unexamined(solution)));
            }
        }
        Err(refused!(
            "no solution was found for these {} cards, but there may be one, since only hands of up to {MAX_CARDS} are searched completely; take fewer cards for a verdict",
            cards.len()
        ))
    }

    /// Gives `mark` the position of each of these targets that a hand makes.
    pub(crate) fn visit_made(
        &mut self,
        position: &Position,
        targets: &Targets,
        mut mark: impl FnMut(u32),
    ) -> Result<()> {
        for (at, target) in (0..).zip(targets.iter()) {
            // Not through `few`, which would never earn the table that answers all the other targets.
            if self.exact.makes(&position.0, &self.extras, target.into())? {
                mark(at);
                continue;
            }
            let groups = &mut self.exact.ways.search.tables.groups;
            let id = groups.of(&position.0, self.exact.game);
            if let Some(table) = &groups[id].table {
                let made = table.iter().filter_map(|value| value.natural()?.try_into().ok());
                made.filter_map(|number| targets.position(number)).for_each(mark);
                break;
            }
        }
        Ok(())
    }

    /// The whole number nearest to the target that a position makes (the lower of two), and a way to it.
    /// Nothing if it makes none, or if that takes too long to tell.
    pub(crate) fn nearest(
        &mut self,
        position: &Position,
        target: u32,
    ) -> Option<(u128, Expression<Value>)> {
        (position.0.len() <= MAX_CARDS).then_some(())?;
        self.exact.allowance = MOST_WORK_FOR_NEAREST;
        let id = self.exact.start(&position.0, self.exact.game).ok();
        self.exact.allowance = MOST_WORK;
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
