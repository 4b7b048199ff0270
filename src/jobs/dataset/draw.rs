//! Draws puzzles at random, without repeats, and sorts them into classes.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::patience::Patience;
use super::pool::{Drawn, Pool};
use super::request::Mix;
use super::space::Space;
use super::values::Sort;
use crate::advice::Setting;
use crate::engine::reach::{Reach, ReachWorker};
use crate::error::{Problem, Result, unmet};
use crate::jobs::answer::Answerer;
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::rating::Milli;
use crate::text::{counted, grouped};

/// It sorts last.
const NO_DIFFICULTY: Milli = Milli(i64::MAX);

/// A puzzle that passes the filters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    /// As the [`Pool`] has it, and what tells its hand from others.
    pub(super) number: u128,
    pub(super) hand: u128,
    pub(super) class: usize,
    /// [`NO_DIFFICULTY`] if it has none, or if nothing asks for it.
    pub(super) difficulty: Milli,
}

/// What becomes of a draw.
enum Outcome {
    Passes(Pick, u128),
    Fails,
    Undecided,
}

/// A space, with the tables that it takes to draw from it.
pub(super) struct Drawer<'a> {
    pub(super) space: &'a Space<'a>,
    reach: Option<Reach>,
}

impl<'a> Drawer<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        Self { space, reach: space.reach() }
    }

    fn classify(
        &self,
        number: u128,
        (worker, answerer): &mut (ReachWorker, Answerer<'_>),
    ) -> Result<Outcome> {
        let (request, drawn) =
            (self.space.request, self.space.pool.at(number, self.space.request.rules.moves));
        let Some(Drawn { puzzle, deal, hand, key }) = drawn.filter(|it| {
            !self.space.excluded.contains(&it.key) && !self.space.excluded_hands.contains(&it.hand)
        }) else {
            return Ok(Outcome::Fails);
        };
        let is_solvable = match (&self.reach, deal) {
            (Some(reach), Some(deal)) => reach.makes(&deal, puzzle.target(), worker),
            _ => match answerer.general.makes(&puzzle.position(), puzzle.target()) {
                Err(_) if deal.is_none() => return Ok(Outcome::Undecided),
                verdict => verdict?,
            },
        };
        let (class, difficulty) = match is_solvable {
            false => ((request.unsolvable.0 > 0).then_some(0), None),
            true if request.filters.are_off() && request.sort == Sort::Random => (Some(1), None),
            true => {
                let answered = answerer.answer(&puzzle)?;
                (
                    request.filters.class(answered, self.space.section.thresholds),
                    answered.difficulty(),
                )
            }
        };
        let difficulty = difficulty.unwrap_or(NO_DIFFICULTY);
        Ok(class.map_or(Outcome::Fails, |class| {
            Outcome::Passes(Pick { number, hand, class, difficulty }, key)
        }))
    }

    /// Offers passing puzzles in the seed's order to `take`, which says whether it took each, until
    /// it has `wanted` of every class or the space ends. Returns what it took.
    pub(super) fn draw(
        &self,
        wanted: Option<Mix>,
        observer: &dyn Observer,
        mut take: impl FnMut(Pick) -> bool,
    ) -> Result<Mix> {
        let (step, count) = (self.space.draws_per_chunk(), self.space.count);
        let jobs = (0..count).step_by(step).map(|start| start..count.min(start + step as u128));
        let new_worker = || (ReachWorker::default(), self.space.answerer());
        let work = |worker: &mut (ReachWorker, Answerer<'_>), positions: Range<u128>| {
            let outcomes = positions
                .clone()
                .map(|position| self.classify(self.space.shuffle.at(position), worker));
            let telling = outcomes.filter(|outcome| !matches!(outcome, Ok(Outcome::Fails)));
            (positions, telling.collect::<Result<Vec<Outcome>>>())
        };
        // Only random deals can repeat a puzzle.
        let mut seen = matches!(self.space.pool, Pool::Dealt(_)).then(FxHashSet::<u128>::default);
        let mut taken: Mix = [0; 5];
        let patience = Patience::new(&self.space.section.rules, count, wanted.as_slice());
        observer.begin(wanted.is_none().then_some(count as u64), "puzzles tried");
        in_order(jobs, new_worker, work, |(positions, outcomes)| {
            self.space.draws.fetch_add((positions.end - positions.start) as u64, Relaxed);
            for outcome in outcomes? {
                let Outcome::Passes(pick, key) = outcome else {
                    self.space.undecided.fetch_add(1, Relaxed);
                    continue;
                };
                if seen.as_mut().is_none_or(|seen| seen.insert(key))
                    && wanted.is_none_or(|wanted| taken[pick.class] < wanted[pick.class])
                    && take(pick)
                {
                    taken[pick.class] += 1;
                }
            }
            observer.step((positions.end - positions.start) as u64)?;
            let Some(wanted) = wanted else { return Ok(true) };
            let end = patience.expected_end(positions.end, &[taken], &[wanted]);
            observer.expect(end as u64, taken.iter().sum(), wanted.iter().sum());
            self.refuse_if_hopeless(&patience, positions.end, &taken, &wanted)
                .map(|()| taken != wanted)
        })?;
        Ok(taken)
    }

    /// For a space that was searched to its end.
    pub(super) fn refuse_shortage(&self, found: &Mix, wanted: &Mix) -> Result<()> {
        let Some(class) = found.iter().zip(wanted).position(|(found, wanted)| found < wanted)
        else {
            return Ok(());
        };
        Err(unmet!(
            Problem::TooFewPuzzles,
            format!(
                "exactly {} of the {} pass the filters and are {}, but the set needs {}; lower ",
                found[class],
                self.space.size(),
                self.space.request.describe(class),
                grouped(wanted[class])
            ),
            Setting::Size,
            ", ",
            self.space.request.loosen(class),
            ", or widen ",
            Setting::Deck,
            " or ",
            Setting::Targets
        ))
    }

    /// Gives up on a large space once some class is too rare to be filled within the allowed draws.
    fn refuse_if_hopeless(
        &self,
        patience: &Patience,
        draws: u128,
        taken: &Mix,
        wanted: &Mix,
    ) -> Result<()> {
        for (class, (&taken, &wanted)) in taken.iter().zip(wanted).enumerate() {
            if patience.is_spent(draws, taken, wanted) {
                return Err(unmet!(
                    Problem::TooFewPuzzles,
                    format!(
                        "after {} from {}, only {} that pass the filters are {}, and {} are needed; lower ",
                        counted(draws, "draw"),
                        self.space.size(),
                        grouped(taken),
                        self.space.request.describe(class),
                        grouped(wanted)
                    ),
                    Setting::Size,
                    ", ",
                    self.space.request.loosen(class),
                    " or widen ",
                    Setting::Targets
                ));
            }
        }
        Ok(())
    }
}
