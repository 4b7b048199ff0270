//! Solves a census's puzzles in parallel, and hands on what they give in order.

use std::ops::Range;
use std::sync::Mutex;

use super::request::Census;
use crate::answer::Answered;
use crate::engine::forms::{Answer, DeckPlan};
use crate::engine::reach::{Rows, SweepPlan};
use crate::engine::{Budget, Scope};
use crate::error::Result;
use crate::game::{Deal, Puzzle, Puzzles};
use crate::jobs::Share;
use crate::observer::Observer;
use crate::parallel::{chunks, in_order, lock};
use crate::rating::{DeckRater, Rated, Rater};

/// By the size of a hand: how many puzzles make a few milliseconds of work, and of rows.
const PUZZLES_PER_CHUNK: [usize; 9] = [0, 0, 4096, 4096, 4096, 256, 24, 2, 1];
/// The least nanoseconds that solving takes to find a puzzle unsolvable.
const TIME_TO_RULE_OUT: f64 = 100.0;
/// A sieve takes at most one part in this many of the memory.
const MEMORY_PER_SIEVE: u64 = 16;

/// A census that has been checked, and is ready to run.
pub(crate) struct CensusPlan<'a> {
    deck: DeckPlan,
    /// Finds the unsolvable puzzles first, where that pays.
    pub(super) sieve: Option<SweepPlan<'a>>,
}

impl<'a> CensusPlan<'a> {
    pub(super) fn new(puzzles: &'a Puzzles, share: &Share<'a>) -> Result<Self> {
        let (scope, targets) = (&share.scope, &puzzles.targets);
        let (deck, bytes) = (DeckPlan::new(scope, targets)?, scope.budget.bytes / MEMORY_PER_SIEVE);
        let beside = DeckPlan::new(
            &Scope {
                budget: Budget { bytes: scope.budget.bytes - bytes, ..scope.budget },
                ..*scope
            },
            targets,
        );
        // A sieve is only worth having if it takes nothing from the tables.
        let sieve = (puzzles.hands.is_whole() && beside.is_ok_and(|beside| beside == deck))
            .then(|| SweepPlan::of_joins(scope, share.numbers.clone(), targets, bytes as f64));
        let pays =
            |sieve: &SweepPlan<'_>| sieve.time_per_hand() < TIME_TO_RULE_OUT * targets.len() as f64;
        Ok(Self { deck, sieve: sieve.transpose()?.filter(pays) })
    }
}

#[derive(Clone, Copy)]
pub(super) struct SolvedPuzzle<'a> {
    /// Its hand's.
    pub(super) number: u128,
    pub(super) deal: &'a Deal,
    pub(super) target: u32,
    /// The deals that give it.
    pub(super) weight: u128,
    pub(super) rated: Rated<'a>,
}

impl<'a> From<SolvedPuzzle<'a>> for AnsweredPuzzle<'a> {
    #[inline(always)]
    fn from(SolvedPuzzle { number, deal, target, weight, rated }: SolvedPuzzle<'a>) -> Self {
        Self { number, deal, target, weight, answered: Answered::Rated(rated) }
    }
}

/// The same, from either engine.
#[derive(Clone, Copy)]
pub(super) struct AnsweredPuzzle<'a> {
    pub(super) number: u128,
    pub(super) deal: &'a Deal,
    pub(super) target: u32,
    pub(super) weight: u128,
    pub(super) answered: Answered<'a>,
}

/// What becomes of each solved puzzle, on the thread that solved it.
pub(super) trait Fold: Sync {
    /// What one thread adds up over all its puzzles.
    type Totals: Send;
    /// What a run of puzzles gives, to be passed on in order.
    type Chunk: Send;

    fn totals(&self) -> Self::Totals;

    fn chunk(&self, puzzles: usize) -> Self::Chunk;

    fn add(&self, totals: &mut Self::Totals, chunk: &mut Self::Chunk, entry: SolvedPuzzle<'_>) {
        self.add_answered(totals, chunk, entry.into());
    }

    fn add_answered(
        &self,
        totals: &mut Self::Totals,
        chunk: &mut Self::Chunk,
        entry: AnsweredPuzzle<'_>,
    );
}

/// One thread's memory.
struct CensusWorker<'a, Totals> {
    totals: Totals,
    solver: Rater<'a>,
}

struct PuzzleStream<'a, F: Fold> {
    census: &'a Census,
    shared: &'a DeckRater,
    fold: &'a F,
    /// Those that rest between one block of hands and the next.
    workers: Mutex<Vec<CensusWorker<'a, F::Totals>>>,
}

/// `sink` gets the chunks in order, until it returns `false`. Returns each thread's totals.
pub(super) fn stream<F: Fold>(
    census: &Census,
    (share, plan): (&Share<'_>, &CensusPlan<'_>),
    fold: &F,
    observer: &dyn Observer,
    mut sink: impl FnMut(F::Chunk) -> Result<bool>,
) -> Result<Vec<F::Totals>> {
    let shared = match &census.head_start.tables {
        Some(tables) => tables,
        None => &DeckRater::new(&share.scope, plan.deck, &census.solver.model, observer)?,
    };
    let stream = PuzzleStream { census, shared, fold, workers: Mutex::default() };
    let mut solve = |hands: Range<u128>, solvable: Option<&Rows>| {
        stream.solve(hands, solvable, |chunk, puzzles| {
            observer.step(puzzles)?;
            sink(chunk)
        })
    };
    match &plan.sieve {
        Some(sieve) => {
            sieve.run(&mut |_| observer.step(0), &mut |hands, rows| solve(hands, Some(rows)))?;
        }
        None => _ = solve(share.numbers.clone(), None)?,
    }
    Ok(lock(&stream.workers).drain(..).map(|worker| worker.totals).collect())
}

impl<F: Fold> PuzzleStream<'_, F> {
    /// Solves the puzzles of the hands with these numbers. Returns whether more are wanted.
    fn solve(
        &self,
        hands: Range<u128>,
        solvable: Option<&Rows>,
        mut sink: impl FnMut(F::Chunk, u64) -> Result<bool>,
    ) -> Result<bool> {
        let puzzles = &self.census.puzzles;
        let each = puzzles.targets.len() as u128;
        let most = PUZZLES_PER_CHUNK[puzzles.hands.deals.size()];
        let worker = || {
            let rested = lock(&self.workers).pop();
            rested.unwrap_or_else(|| CensusWorker {
                totals: self.fold.totals(),
                solver: self.census.solver.rater(),
            })
        };
        let work = |worker: &mut CensusWorker<'_, F::Totals>, numbers: Range<u128>| {
            let count = (numbers.end - numbers.start) as u64;
            (self.solve_chunk(numbers, solvable, worker), count)
        };
        let mut wanted = true;
        let jobs = chunks(hands.start * each..hands.end * each, most);
        let workers = in_order(jobs, worker, work, |(chunk, count)| {
            wanted = sink(chunk, count)?;
            Ok(wanted)
        })?;
        lock(&self.workers).extend(workers);
        Ok(wanted)
    }

    /// The puzzles with these numbers, which may start and end among one hand's.
    fn solve_chunk(
        &self,
        numbers: Range<u128>,
        solvable: Option<&Rows>,
        CensusWorker { totals, solver }: &mut CensusWorker<'_, F::Totals>,
    ) -> F::Chunk {
        let puzzles = &self.census.puzzles;
        let (each, first) = (puzzles.targets.len() as u32, puzzles.hand_number(numbers.start));
        let mut start = (numbers.start - first * u128::from(each)) as u32;
        let mut end = start + (numbers.end - numbers.start) as u32;
        let (mut chunk, unsolvable) = (self.fold.chunk((end - start) as usize), Answer::default());
        let mut row = solvable.map_or(0, |rows| rows.row_of(first));
        let mut number = first;
        puzzles.hands.visit(first..first + u128::from(end.div_ceil(each)), |deal| {
            let deals = puzzles.hands.weight(deal);
            for position in start..end.min(each) {
                let (target, left) =
                    (puzzles.targets.at(position), puzzles.copies_left(&deal.hand, position));
                let rated = match solvable {
                    _ if left == 0 => continue,
                    Some(rows) if rows.window(row, position, 1) == 0 => {
                        Rated { answer: &unsolvable, rating: None }
                    }
                    _ => match self.census.head_start.answer(|| Puzzle { hand: deal.hand, target })
                    {
                        Some(Answered::Rated(rated)) => rated,
                        _ => self.shared.rate((deal, target), self.census.detail(), solver),
                    },
                };
                let weight = deals * u128::from(left);
                self.fold.add(
                    totals,
                    &mut chunk,
                    SolvedPuzzle { number, deal, target, weight, rated },
                );
            }
            (start, end, row, number) = (0, end.saturating_sub(each), row + 1, number + 1);
        });
        chunk
    }
}
