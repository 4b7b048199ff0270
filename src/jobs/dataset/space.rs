//! The puzzles of one size of hand that a set may draw from, less those that are excluded.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rustc_hash::FxHashSet;

use super::key::{Keys, Solvers};
use super::patience::SLOWER_IF_GENERAL;
use super::pool::{Pool, in_any_order};
use super::request::{Request, Section};
use crate::answer::Answerer;
use crate::engine::general::General;
use crate::engine::reach::{Reach, ReachPlan};
use crate::engine::{Budget, Scope};
use crate::error::{Problem, Result, unmet};
use crate::game::{AnyPuzzle, MAX_CARDS, RuleChanges};
use crate::request::values::MAX_ROWS;
use crate::request::{DatasetJob, Size};
use crate::solver::shuffle::Shuffle;
use crate::text::grouped;

/// How many draws a row is expected to take, which decides only how much is tabled.
const USUAL_DRAWS_PER_ROW: u128 = 4;
/// By the size of a hand. It must not depend on the threads, since giving up is decided after each.
const DRAWS_PER_CHUNK: [usize; 9] = [0, 0, 2048, 2048, 2048, 128, 8, 1, 1];

pub(crate) struct Space<'a> {
    pub(super) request: &'a Request,
    pub(super) section: &'a Section,
    pub(super) pool: Pool<'a>,
    pub(super) count: u128,
    pub(super) shuffle: Shuffle,
    is_rated: bool,
    budget: Budget,
    /// If its hands are small, and it has no house rule: how to search them, and how many that is for.
    plan: Option<(ReachPlan, f64)>,
    pub(super) excluded: FxHashSet<u128>,
    pub(super) excluded_hands: FxHashSet<u128>,
    /// The draws so far, and those of them that got no verdict.
    pub(super) draws: AtomicU64,
    pub(super) undecided: AtomicU64,
}

impl<'a> Space<'a> {
    /// One for each section. Making them checks that they can be searched, and does no work.
    pub(crate) fn all(request: &'a Request, budget: Budget) -> Result<Vec<Self>> {
        // The largest hands are the likeliest to be refused.
        let spaces = request.sections.iter().rev().map(|section| {
            Self::new(request, section, budget).map_err(|error| request.locate(section, error))
        });
        let mut spaces = spaces.collect::<Result<Vec<Self>>>()?;
        spaces.reverse();
        Ok(spaces)
    }

    fn new(request: &'a Request, section: &'a Section, budget: Budget) -> Result<Self> {
        let pool = Pool::new(section, &request.targets)?;
        let (count, moves) = (pool.count()?, request.rules.moves);
        let draws = match request.job.size {
            Size::All if request.rules.cards > MAX_CARDS => {
                return Err(unmet!(
                    Problem::BadSetting,
                    DatasetJob::SIZE.to("all"),
                    format!(" takes at most {MAX_CARDS} "),
                    RuleChanges::CARDS,
                    ", since larger hands are dealt at random; give a number of rows"
                ));
            }
            Size::Rows(rows) => count.min(
                u128::from(rows.div_ceil(request.sections.len() as u64)) * USUAL_DRAWS_PER_ROW,
            ),
            Size::All if count <= MAX_ROWS.into() => count,
            Size::All => {
                return Err(unmet!(
                    Problem::TooLarge,
                    DatasetJob::SIZE.to("all"),
                    format!(
                        " would search {} puzzles, and the limit is {}; give a number of rows",
                        grouped(count),
                        grouped(MAX_ROWS)
                    )
                ));
            }
        };
        let plan = match &pool {
            Pool::Numbered(puzzles) if moves.is_plain() => {
                let scope =
                    Scope { deals: &puzzles.hands.deals, hands: draws as f64, moves, budget };
                Some((ReachPlan::for_draws(&scope, &request.targets)?, scope.hands))
            }
            Pool::Numbered(puzzles) => {
                General::check(&puzzles.hands, moves, budget).map(|()| None)?
            }
            Pool::Dealt(_) => None,
        };
        Ok(Self {
            request,
            section,
            pool,
            count,
            shuffle: Shuffle::new(count, section.seed),
            is_rated: request.is_rated(),
            budget,
            plan,
            excluded: FxHashSet::default(),
            excluded_hands: FxHashSet::default(),
            draws: AtomicU64::new(0),
            undecided: AtomicU64::new(0),
        })
    }

    /// Its shared tables. They may take all the memory, so only one space has them at a time.
    pub(super) fn reach(&self) -> Option<Reach> {
        let Pool::Numbered(puzzles) = &self.pool else { return None };
        let (plan, hands) = self.plan?;
        let (moves, budget) = (self.request.rules.moves, self.budget);
        Some(Reach::new(&Scope { deals: &puzzles.hands.deals, hands, moves, budget }, plan))
    }

    /// Returns whether the puzzle is in the space.
    pub(crate) fn exclude(&mut self, puzzle: &AnyPuzzle) -> bool {
        let key = self.pool.key_of(puzzle);
        self.excluded.extend(key);
        key.is_some()
    }

    /// Leaves out a puzzle's hand with every target, in any order. Returns whether the hand is in the space.
    pub(crate) fn exclude_hand(&mut self, puzzle: &AnyPuzzle) -> bool {
        let hand = self.pool.hand_of(puzzle).map(|hand| self.cards_of(puzzle, hand));
        self.excluded_hands.extend(hand);
        hand.is_some()
    }

    /// What tells a puzzle's cards from others in any order, given what tells its `hand` in the pool.
    pub(super) fn cards_of(&self, puzzle: &AnyPuzzle, hand: u128) -> u128 {
        if self.request.rules.moves.in_order() { in_any_order(&puzzle.position()) } else { hand }
    }

    /// A puzzle that was drawn. Beside the target 0 or a large hand, none is rated, so that a column
    /// means one thing.
    pub(super) fn puzzle(&self, number: u128) -> AnyPuzzle {
        let moves = self.request.rules.moves;
        let puzzle = self.pool.at(number, moves).expect("it was drawn").puzzle;
        match self.is_rated {
            true => puzzle,
            false => puzzle.unrated(moves),
        }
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

    pub(super) fn solvers(&self) -> Solvers<'a> {
        let Request { rules, model, .. } = self.request;
        Solvers {
            answerer: Answerer::new(rules.moves, model, (self.budget, &())),
            keys: Keys::new(self.request, self.budget),
        }
    }

    pub(super) fn draws_per_chunk(&self) -> usize {
        let rules = &self.section.rules;
        let slower = if rules.moves.is_plain() { 1 } else { SLOWER_IF_GENERAL };
        DRAWS_PER_CHUNK[rules.cards.min(MAX_CARDS)].div_ceil(slower)
    }
}
