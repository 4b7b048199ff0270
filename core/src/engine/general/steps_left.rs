//! The fewest steps that finish a game.
//!
//! If each step takes two numbers, that is one less than the fewest numbers that make the target. But a
//! root, a join and the like are steps too: `1 2 3 4` make 127 in two, by joining 123 and adding 4.
//! Such a finish is looked for within one step, then two, and so on. Bounds from the numbers that a
//! position needs rule most steps out, and any finish without the extras ends the search.

use rustc_hash::FxHashMap;

use super::General;
use crate::engine::Budget;
use crate::error::{Error, Result};
use crate::game::{Extra, Moves, Play, Position};

/// The steps that may be looked at for all the positions that one count is asked about: about a second's.
const MOST_WORK: f64 = 2e6;
/// What it takes to bound a position's steps, as so many of those.
const WORK_OF_BOUNDS: u64 = 20;
const NEVER: u32 = u32::MAX;

pub(crate) struct StepsLeft {
    moves: Moves,
    target: u32,
    /// The least and the most that a position's steps can be.
    known: FxHashMap<Position, [u32; 2]>,
    work_left: u64,
}

/// Why there is no count.
enum Stop {
    Spent,
    Cancelled,
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        if matches!(error, Error::Cancelled) { Self::Cancelled } else { Self::Spent }
    }
}

impl StepsLeft {
    pub(crate) fn new(moves: Moves, target: u32, budget: Budget) -> Self {
        let work_left = (MOST_WORK * budget.effort) as u64;
        Self { moves, target, known: FxHashMap::default(), work_left }
    }

    /// For a position that can be won. Nothing if that takes too long to tell.
    pub(crate) fn of(
        &mut self,
        position: &Position,
        general: &mut General<'_>,
    ) -> Result<Option<u32>> {
        if !self.moves.any_cards() && !self.has_more_steps(position) {
            return Ok(Some(position.0.len() as u32 - 1));
        }
        for steps in 0..NEVER {
            match self.is_within(position, steps, general) {
                Ok(true) => return Ok(Some(steps)),
                Ok(false) if self.known.get(position).is_none_or(|&[least, _]| least < NEVER) => {}
                Ok(false) | Err(Stop::Spent) => break,
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
            }
        }
        Ok(None)
    }

    /// Whether it has any step but those that take two numbers.
    fn has_more_steps(&self, position: &Position) -> bool {
        !self.moves.unary.is_empty() || position.0.iter().any(|number| number.is_digit)
    }

    /// How many fewer numbers it can have after joining digits.
    fn joinable(&self, position: &Position) -> usize {
        let digits = position.0.iter().filter(|number| self.moves.join && number.is_digit);
        digits.count().saturating_sub(1)
    }

    fn is_within(
        &mut self,
        position: &Position,
        steps: u32,
        general: &mut General<'_>,
    ) -> Result<bool, Stop> {
        let (moves, count) = (self.moves, position.0.len());
        let at_best = count - self.joinable(position).max(1);
        if position.is_won(self.target, moves) {
            return Ok(true);
        }
        if steps == 0 || (!moves.any_cards() && at_best > steps as usize) {
            return Ok(false);
        }
        let [least, most] = match self.known.get(position) {
            Some(&known) => known,
            None => self.bounds(position, general)?,
        };
        let mut is_within = most <= steps;
        if !is_within && least <= steps {
            let plays = position.plays(moves);
            self.work_left = self.work_left.checked_sub(plays.len() as u64).ok_or(Stop::Spent)?;
            // The other steps come last among the plays, and are the likelier to settle it.
            for (play, mut left) in plays.into_iter().rev() {
                // Whatever is done with digits can be done first.
                if matches!(play, Play::Step(_)) {
                    left = left.under(Moves { join: false, decimals: false, ..moves });
                }
                is_within = self.is_within(&left, steps - 1, general)?;
                if is_within {
                    break;
                }
            }
        }
        let known = if is_within { [least, most.min(steps)] } else { [least.max(steps + 1), most] };
        self.known.insert(position.clone(), known);
        Ok(is_within)
    }

    fn bounds(&mut self, position: &Position, general: &mut General<'_>) -> Result<[u32; 2], Stop> {
        let (numbers, target) = (&position.0[..], self.target.into());
        let first = if self.moves.any_cards() { 1 } else { numbers.len() };
        let power = Vec::from_iter(self.moves.ops.power.then_some(Extra::Power));
        let in_pairs = general.exact.fewest((numbers, first..numbers.len() + 1), &power, target)?;
        let most = in_pairs.map_or(NEVER, |count| count as u32 - 1);
        if !self.has_more_steps(position) {
            return Ok([most; 2]);
        }
        self.work_left = self.work_left.saturating_sub(WORK_OF_BOUNDS);
        // Any other finish has one step more than it has steps on two numbers.
        let joinable = self.joinable(position);
        let counts = first..(numbers.len() + 1).min((most as usize).saturating_add(joinable));
        let fewest = general.exact.fewest((numbers, counts), &general.extras, target)?;
        Ok([fewest.map_or(most, |count| count.saturating_sub(joinable).max(1) as u32), most])
    }
}
