//! Draws puzzles at random, without repeats, and sorts them into classes.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::request::{MAX_ROWS, Mix, Request, Size};
use crate::advice::Setting;
use crate::engine::forms::Detail;
use crate::engine::reach::{Reach, ReachPlan, ReachWorker};
use crate::engine::{Memory, Scope};
use crate::error::{Problem, Result, unmet};
use crate::game::{Puzzle, Puzzles};
use crate::jobs::shuffle::Shuffle;
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::rating::Rater;
use crate::text::{counted, grouped};

/// By the size of a hand: a space of up to this many puzzles is searched to its end, and a larger
/// one is given at least this many draws.
const PATIENCE: [u128; 9] = [0, 0, 5_000_000, 5_000_000, 5_000_000, 700_000, 20_000, 6500, 200];
/// How many draws a row is expected to take, which decides only how much is tabled.
const USUAL_DRAWS_PER_ROW: u128 = 4;
/// Past [`PATIENCE`], the most draws for each row that is asked for.
const DRAWS_PER_ROW: u128 = 1000;
/// By the size of a hand. It must not depend on the threads, since giving up is decided after each.
pub(super) const DRAWS_PER_CHUNK: [usize; 9] = [0, 0, 2048, 2048, 2048, 128, 8, 1, 1];

/// A puzzle that passes the filters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    /// As [`Puzzles`] has it.
    pub(super) number: u128,
    pub(super) class: usize,
}

/// All the puzzles that a set may draw from.
pub(crate) struct Space<'a> {
    pub(super) request: &'a Request,
    pub(super) puzzles: &'a Puzzles,
    count: u128,
    pub(super) shuffle: Shuffle,
    reach: Reach,
    excluded: FxHashSet<u128>,
}

impl<'a> Space<'a> {
    pub(crate) fn new(request: &'a Request, puzzles: &'a Puzzles, memory: Memory) -> Result<Self> {
        let (count, deals) = (puzzles.count()?, &puzzles.hands.deals);
        let draws = match request.size {
            Size::Rows(rows) => count.min(u128::from(rows) * USUAL_DRAWS_PER_ROW),
            Size::All if count <= MAX_ROWS.into() => count,
            Size::All => {
                return Err(unmet!(
                    Problem::TooLarge,
                    Setting::Size.to("all"),
                    format!(
                        " would search {} puzzles, and the limit is {}; give a number of rows",
                        grouped(count),
                        grouped(MAX_ROWS)
                    )
                ));
            }
        };
        let scope = Scope { deals, hands: draws as f64, moves: request.rules.moves, memory };
        let reach = Reach::new(&scope, ReachPlan::for_draws(&scope, &request.targets)?);
        Ok(Self {
            request,
            puzzles,
            count,
            shuffle: Shuffle::new(count, request.seed),
            reach,
            excluded: FxHashSet::default(),
        })
    }

    /// Returns whether the puzzle is in the space.
    pub(crate) fn exclude(&mut self, puzzle: &Puzzle) -> bool {
        let number = self.puzzles.number_of(puzzle);
        self.excluded.extend(number);
        number.is_some()
    }

    pub(super) fn hand_of(&self, number: u128) -> u128 {
        self.puzzles.hand_number(number)
    }

    /// Its size, for a message.
    pub(super) fn size(&self) -> String {
        match self.puzzles.are_limited() {
            true => format!("{} of a hand and a target", counted(self.count, "pair")),
            false => counted(self.count, "puzzle"),
        }
    }

    fn classify(
        &self,
        number: u128,
        (worker, rater): &mut (ReachWorker, Rater<'_>),
    ) -> Option<usize> {
        let (deal, target) = self.puzzles.at(number)?;
        if self.excluded.contains(&number) {
            None
        } else if !self.reach.makes(&deal, target, worker) {
            (self.request.unsolvable.0 > 0).then_some(0)
        } else if self.request.needs_ratings() {
            self.request.class(
                rater.rate(&Puzzle { hand: deal.hand, target }, Detail::Easiest).ok()?.rating?,
            )
        } else {
            Some(1)
        }
    }

    /// Offers passing puzzles in the seed's order to `take`, which says whether it took each, until
    /// it has `wanted` of every class or the space ends. Returns what it took.
    pub(super) fn draw(
        &self,
        wanted: Option<Mix>,
        observer: &dyn Observer,
        mut take: impl FnMut(Pick) -> bool,
    ) -> Result<Mix> {
        let (step, count) = (DRAWS_PER_CHUNK[self.request.rules.cards], self.count);
        let jobs = (0..count).step_by(step).map(|start| start..count.min(start + step as u128));
        let new_worker =
            || (ReachWorker::default(), Rater::new(self.request.rules.moves, &self.request.model));
        let work = |worker: &mut (ReachWorker, Rater<'_>), positions: Range<u128>| {
            let numbers = positions.clone().map(|position| self.shuffle.at(position));
            (
                positions,
                numbers
                    .filter_map(|number| {
                        Some(Pick { number, class: self.classify(number, worker)? })
                    })
                    .collect::<Vec<Pick>>(),
            )
        };
        let mut taken: Mix = [0; 5];
        match wanted {
            Some(wanted) => observer.begin(Some(wanted.iter().sum()), "puzzles found"),
            None => observer.begin(Some(count as u64), "puzzles tried"),
        }
        in_order(jobs, new_worker, work, |(positions, picks)| {
            let before: u64 = taken.iter().sum();
            for pick in picks {
                if wanted.is_none_or(|wanted| taken[pick.class] < wanted[pick.class]) && take(pick)
                {
                    taken[pick.class] += 1;
                }
            }
            let Some(wanted) = wanted else {
                observer.step((positions.end - positions.start) as u64)?;
                return Ok(true);
            };
            observer.step(taken.iter().sum::<u64>() - before)?;
            self.refuse_if_hopeless(positions.end, &taken, &wanted).map(|()| taken != wanted)
        })?;
        Ok(taken)
    }

    /// Gives up on a large space once some class is too rare to be filled within the allowed draws.
    fn refuse_if_hopeless(&self, draws: u128, taken: &Mix, wanted: &Mix) -> Result<()> {
        let patience = PATIENCE[self.request.rules.cards];
        if draws < patience || draws == self.count {
            return Ok(());
        }
        let allowed = patience.max(DRAWS_PER_ROW * u128::from(wanted.iter().sum::<u64>()));
        for (class, (&taken, &wanted)) in
            taken.iter().zip(wanted).enumerate().filter(|(_, (taken, wanted))| taken < wanted)
        {
            let at_best = u128::from(taken + 4 * taken.isqrt() + 4)
                .saturating_mul(allowed.min(self.count))
                / draws;
            if draws >= allowed || at_best < wanted.into() {
                return Err(unmet!(
                    Problem::TooFewPuzzles,
                    format!(
                        "after {} from {}, only {} that pass the filters are {}, and {} are needed; lower ",
                        counted(draws, "draw"),
                        self.size(),
                        grouped(taken),
                        self.request.describe(class),
                        grouped(wanted)
                    ),
                    Setting::Size,
                    ", loosen the filters or widen ",
                    Setting::Targets
                ));
            }
        }
        Ok(())
    }
}
