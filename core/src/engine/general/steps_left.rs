//! The fewest steps that finish a game.
//!
//! If each step takes two numbers, that is one less than the fewest numbers that make the target. But a
//! root, a join and the like are steps too: `1 2 3 4` make 127 in two, by joining 123 and adding 4.
//! Such a finish is looked for within one step, then two, and so on. Bounds from the numbers that a
//! position needs rule most steps out, and any finish without the extras ends the search.

use rustc_hash::FxHashMap;

use super::General;
use crate::error::{Error, Result};
use crate::game::{Extra, Moves, Play, Position};

/// The steps of search that all the counts for one position's moves may take: a few seconds'.
const MOST_WORK: f64 = 5e7;
/// What it takes to look at a play, as so many of those.
const WORK_OF_A_PLAY: u64 = 10;
const NEVER: u32 = u32::MAX;

struct StepsLeft {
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

/// For positions that can be won. The nearest to the end are counted first, and any that there is no time
/// left for get nothing.
pub(crate) fn steps_left(
    positions: &[&Position],
    target: u32,
    general: &mut General<'_>,
) -> Result<Vec<Option<u32>>> {
    let (moves, budget) = (general.exact.game, general.exact.budget);
    let has_more_steps = !moves.unary.is_empty() || moves.writes_digits();
    if !has_more_steps && !moves.any_cards() {
        return Ok(positions.iter().map(|it| Some(it.0.len() as u32 - 1)).collect());
    }
    let work_left = if has_more_steps { (MOST_WORK * budget.effort) as u64 } else { u64::MAX };
    let mut search = StepsLeft { moves, target, known: FxHashMap::default(), work_left };
    let (mut counts, mut steps): (Vec<Option<u32>>, u32) = (vec![None; positions.len()], 0);
    while counts.contains(&None) {
        for (position, count) in positions.iter().zip(&mut counts).filter(|(_, it)| it.is_none()) {
            match search.spend(1).and_then(|()| search.is_within(position, steps, general)) {
                Ok(is_within) => *count = is_within.then_some(steps),
                Err(Stop::Spent) => return Ok(counts),
                Err(Stop::Cancelled) => return Err(Error::Cancelled),
            }
        }
        steps += 1;
    }
    Ok(counts)
}

impl StepsLeft {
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
        let [mut least, most] = self.known.get(position).copied().unwrap_or([0, NEVER]);
        if !(least..most).contains(&steps) {
            return Ok(steps >= most);
        }
        let power = Vec::from_iter(moves.ops.power.then_some(Extra::Power));
        let mut is_within = self.makes(position, (steps as usize + 1, &power), general)?;
        // Any other finish has at least one step more than it has steps on two numbers.
        let numbers = steps as usize + self.joinable(position);
        if !is_within && self.has_more_steps(position) {
            let extras = general.extras.clone();
            if self.makes(position, (numbers, &extras), general)? {
                is_within = self.has_step_within(position, steps - 1, general)?;
            } else if numbers >= count {
                least = NEVER;
            }
        }
        let known = if is_within { [least, steps] } else { [least.max(steps + 1), most] };
        self.known.insert(position.clone(), known);
        Ok(is_within)
    }

    /// Whether some step leaves a position that is within so many of the end.
    fn has_step_within(
        &mut self,
        position: &Position,
        steps: u32,
        general: &mut General<'_>,
    ) -> Result<bool, Stop> {
        let plays = position.plays(self.moves);
        self.spend(WORK_OF_A_PLAY * plays.len() as u64)?;
        // The extras come last among the plays, and are the likelier to settle it.
        for (play, mut left) in plays.into_iter().rev() {
            // Whatever is done with digits can be done first.
            if matches!(play, Play::Step(_)) {
                left = left.under(Moves { join: false, decimals: false, ..self.moves });
            }
            if self.is_within(&left, steps, general)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether at `most` so many of its numbers make the target, with these extras.
    fn makes(
        &mut self,
        position: &Position,
        (most, extras): (usize, &[Extra]),
        general: &mut General<'_>,
    ) -> Result<bool, Stop> {
        let (numbers, before) = (&position.0[..], general.exact.work_left());
        let counts =
            if self.moves.any_cards() { 1 } else { numbers.len() }..most.min(numbers.len()) + 1;
        let fewest = general.exact.fewest((numbers, counts), extras, self.target.into())?;
        self.spend(before - general.exact.work_left())?;
        Ok(fewest.is_some())
    }

    fn spend(&mut self, work: u64) -> Result<(), Stop> {
        self.work_left = self.work_left.saturating_sub(work);
        if self.work_left > 0 { Ok(()) } else { Err(Stop::Spent) }
    }
}
