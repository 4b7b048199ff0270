//! Draws puzzles at random, without repeats, and sorts them into classes.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashSet;

use super::pool::{Drawn, Pool};
use super::request::{Mix, Request};
use super::values::{MAX_ROWS, Size};
use crate::advice::Setting;
use crate::engine::general::General;
use crate::engine::reach::{Reach, ReachPlan, ReachWorker};
use crate::engine::{Memory, Scope};
use crate::error::{Problem, Result, unmet};
use crate::game::{AnyPuzzle, MAX_CARDS};
use crate::jobs::answer::Answerer;
use crate::jobs::shuffle::Shuffle;
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::text::{counted, grouped};

/// By the size of a hand: a space of up to this many puzzles is searched to its end, and a larger
/// one is given at least this many draws.
const PATIENCE: [usize; 9] = [0, 0, 5_000_000, 5_000_000, 5_000_000, 700_000, 20_000, 6500, 200];
/// How many draws a row is expected to take, which decides only how much is tabled.
const USUAL_DRAWS_PER_ROW: u128 = 4;
/// Past [`PATIENCE`], the most draws for each row that is asked for.
const DRAWS_PER_ROW: u128 = 1000;
/// By the size of a hand. It must not depend on the threads, since giving up is decided after each.
const DRAWS_PER_CHUNK: [usize; 9] = [0, 0, 2048, 2048, 2048, 128, 8, 1, 1];
/// The general engine gets this many times fewer draws in a chunk, and before it is given up.
const SLOWER_IF_GENERAL: usize = 16;

/// A puzzle that passes the filters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    /// As the [`Pool`] has it, and what tells its hand from others.
    pub(super) number: u128,
    pub(super) hand: u128,
    pub(super) class: usize,
}

/// All the puzzles that a set may draw from.
pub(crate) struct Space<'a> {
    pub(super) request: &'a Request,
    pub(super) pool: Pool<'a>,
    count: u128,
    pub(super) shuffle: Shuffle,
    memory: Memory,
    /// If its hands are small, and it has no house rule.
    reach: Option<Reach>,
    excluded: FxHashSet<u128>,
    excluded_hands: FxHashSet<u128>,
    /// The draws so far, and those of them that got no verdict.
    draws: AtomicU64,
    undecided: AtomicU64,
}

/// What becomes of a draw.
enum Outcome {
    Passes(Pick, u128),
    Fails,
    Undecided,
}

impl<'a> Space<'a> {
    pub(crate) fn new(request: &'a Request, memory: Memory) -> Result<Self> {
        let pool = Pool::new(request)?;
        let (count, moves) = (pool.count()?, request.rules.moves);
        let draws = match request.size {
            Size::All if request.rules.cards > MAX_CARDS => {
                return Err(unmet!(
                    Problem::BadSetting,
                    Setting::Size.to("all"),
                    format!(" takes at most {MAX_CARDS} "),
                    Setting::Cards,
                    ", since larger hands are dealt at random; give a number of rows"
                ));
            }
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
        let reach = match &pool {
            Pool::Numbered(puzzles) if moves.is_plain() => {
                let scope =
                    Scope { deals: &puzzles.hands.deals, hands: draws as f64, moves, memory };
                Some(Reach::new(&scope, ReachPlan::for_draws(&scope, &request.targets)?))
            }
            Pool::Numbered(puzzles) => {
                General::check(&puzzles.hands, moves, memory).map(|()| None)?
            }
            Pool::Dealt(_) => None,
        };
        Ok(Self {
            request,
            pool,
            count,
            shuffle: Shuffle::new(count, request.seed),
            memory,
            reach,
            excluded: FxHashSet::default(),
            excluded_hands: FxHashSet::default(),
            draws: AtomicU64::new(0),
            undecided: AtomicU64::new(0),
        })
    }

    /// Returns whether the puzzle is in the space.
    pub(crate) fn exclude(&mut self, puzzle: &AnyPuzzle) -> bool {
        let key = self.pool.key_of(puzzle);
        self.excluded.extend(key);
        key.is_some()
    }

    /// Leaves out a puzzle's hand with every target. Returns whether the hand is in the space.
    pub(crate) fn exclude_hand(&mut self, puzzle: &AnyPuzzle) -> bool {
        let hand = self.pool.hand_of(puzzle);
        self.excluded_hands.extend(hand);
        hand.is_some()
    }

    /// Its size, for a message.
    pub(super) fn size(&self) -> String {
        self.pool.describe(self.count)
    }

    /// For large hands: how many draws got no verdict and were passed over, and how many there were.
    pub(crate) fn undecided(&self) -> Option<(u64, u64)> {
        matches!(self.pool, Pool::Dealt(_))
            .then(|| (self.undecided.load(Relaxed), self.draws.load(Relaxed)))
    }

    pub(super) fn answerer(&self) -> Answerer<'a> {
        Answerer::new(self.request.rules.moves, &self.request.model, (self.memory, &()))
    }

    /// One of these figures, which go by the size of a hand, for its own size and engine.
    fn scaled(&self, figures: [usize; 9]) -> usize {
        let figure = figures[self.request.rules.cards.min(MAX_CARDS)];
        if self.request.rules.moves.is_plain() {
            figure
        } else {
            figure.div_ceil(SLOWER_IF_GENERAL)
        }
    }

    pub(super) fn draws_per_chunk(&self) -> usize {
        self.scaled(DRAWS_PER_CHUNK)
    }

    fn classify(
        &self,
        number: u128,
        (worker, answerer): &mut (ReachWorker, Answerer<'_>),
    ) -> Result<Outcome> {
        let (request, drawn) = (self.request, self.pool.at(number, self.request.rules.moves));
        let Some(Drawn { puzzle, deal, hand, key }) = drawn.filter(|it| {
            !self.excluded.contains(&it.key) && !self.excluded_hands.contains(&it.hand)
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
        let class = match is_solvable {
            false => (request.unsolvable.0 > 0).then_some(0),
            true if !request.filters.are_off() => {
                request.filters.class(answerer.answer(&puzzle)?, request.thresholds)
            }
            true => Some(1),
        };
        Ok(class.map_or(Outcome::Fails, |class| Outcome::Passes(Pick { number, hand, class }, key)))
    }

    /// Offers passing puzzles in the seed's order to `take`, which says whether it took each, until
    /// it has `wanted` of every class or the space ends. Returns what it took.
    pub(super) fn draw(
        &self,
        wanted: Option<Mix>,
        observer: &dyn Observer,
        mut take: impl FnMut(Pick) -> bool,
    ) -> Result<Mix> {
        let (step, count) = (self.draws_per_chunk(), self.count);
        let jobs = (0..count).step_by(step).map(|start| start..count.min(start + step as u128));
        let new_worker = || (ReachWorker::default(), self.answerer());
        let work = |worker: &mut (ReachWorker, Answerer<'_>), positions: Range<u128>| {
            let outcomes =
                positions.clone().map(|position| self.classify(self.shuffle.at(position), worker));
            let telling = outcomes.filter(|outcome| !matches!(outcome, Ok(Outcome::Fails)));
            (positions, telling.collect::<Result<Vec<Outcome>>>())
        };
        // Only random deals can repeat a puzzle.
        let mut seen = matches!(self.pool, Pool::Dealt(_)).then(FxHashSet::<u128>::default);
        let mut taken: Mix = [0; 5];
        match wanted {
            Some(wanted) => observer.begin(Some(wanted.iter().sum()), "puzzles found"),
            None => observer.begin(Some(count as u64), "puzzles tried"),
        }
        in_order(jobs, new_worker, work, |(positions, outcomes)| {
            let before: u64 = taken.iter().sum();
            self.draws.fetch_add((positions.end - positions.start) as u64, Relaxed);
            for outcome in outcomes? {
                let Outcome::Passes(pick, key) = outcome else {
                    self.undecided.fetch_add(1, Relaxed);
                    continue;
                };
                if seen.as_mut().is_none_or(|seen| seen.insert(key))
                    && wanted.is_none_or(|wanted| taken[pick.class] < wanted[pick.class])
                    && take(pick)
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
        let patience = if self.request.rules.cards > MAX_CARDS {
            PATIENCE[MAX_CARDS]
        } else {
            self.scaled(PATIENCE)
        } as u128;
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
                    ", ",
                    self.request.loosen(class),
                    " or widen ",
                    Setting::Targets
                ));
            }
        }
        Ok(())
    }
}
