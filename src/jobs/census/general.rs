//! A census under house rules, or with the target 0: each puzzle goes to the general engine.

use std::ops::Range;
use std::sync::Mutex;

use super::request::Census;
use super::stream::{AnsweredPuzzle, Fold};
use crate::answer::{Answered, Answerer};
use crate::engine::Scope;
use crate::engine::general::General;
use crate::engine::reach::{Rows, SurveyPlan};
use crate::error::Result;
use crate::game::{AnyPuzzle, Puzzle, Puzzles};
use crate::jobs::Share;
use crate::observer::{Aside, Observer};
use crate::parallel::{chunks, in_order, lock};

/// By the size of a hand: how many puzzles make a piece of work.
const PUZZLES_PER_CHUNK: [usize; 9] = [0, 0, 2048, 1024, 256, 32, 4, 1, 1];
/// The share of the memory that the engines' tables leave to a sieve.
const SIEVE_SHARE: f64 = 0.4;

/// Refuses a job whose tables would not fit. Otherwise it gives a sweep, if there is room for one, which
/// finds the unsolvable puzzles far faster than a search of each would.
pub(super) fn plan<'a>(puzzles: &'a Puzzles, share: &Share<'a>) -> Result<Option<SurveyPlan<'a>>> {
    let Scope { moves, budget, .. } = share.scope;
    General::check(&puzzles.hands, moves, budget)?;
    let (hands, reserved) =
        ((&puzzles.hands, share.numbers.clone()), (1.0 - SIEVE_SHARE) * budget.bytes as f64);
    Ok(SurveyPlan::new(&share.scope, hands, &puzzles.targets, reserved).ok())
}

/// Gives `visit` the puzzle with this number, unless that is a gap. The rows say which are solvable.
pub(super) fn solve(
    census: &Census,
    (number, solvable): (u128, Option<&Rows>),
    answerer: &mut Answerer<'_>,
    visit: impl FnOnce(AnsweredPuzzle<'_>),
) -> Result<()> {
    let puzzles = &census.puzzles;
    let Some((deal, target)) = puzzles.at(number) else { return Ok(()) };
    let (number, at) =
        (puzzles.hand_number(number), (number % puzzles.targets.len() as u128) as u32);
    let moves = census.solver.rules.moves;
    let puzzle = AnyPuzzle::of_cards(&deal.hand, target, moves)?;
    let puzzle = if census.is_rated { puzzle } else { puzzle.unrated(moves) };
    let answered = match solvable {
        Some(rows) if rows.window(rows.row_of(number), at, 1) == 0 => Answered::unsolvable(&puzzle),
        _ => match census.head_start.answer(|| Puzzle { hand: deal.hand, target }) {
            Some(answered) => answered,
            None => answerer.answer_in(&puzzle, census.detail())?.0,
        },
    };
    let weight = puzzles.hands.weight(&deal) * u128::from(puzzles.copies_left(&deal.hand, at));
    visit(AnsweredPuzzle { number, deal: &deal, target, weight, answered });
    Ok(())
}

/// As [`stream`](super::stream::stream).
pub(super) fn stream<F: Fold>(
    census: &Census,
    (share, sieve): (&Share<'_>, Option<SurveyPlan<'_>>),
    fold: &F,
    observer: &dyn Observer,
    mut sink: impl FnMut(F::Chunk) -> Result<bool>,
) -> Result<Vec<F::Totals>> {
    let (scope, each, aside) = (share.scope, census.puzzles.targets.len() as u128, Aside(observer));
    let most = PUZZLES_PER_CHUNK[scope.deals.size()].div_ceil(census.more_solutions() as usize);
    // The workers rest here between one block of hands and the next.
    let resting: Mutex<Vec<(F::Totals, Answerer<'_>)>> = Mutex::default();
    let mut solve_all = |hands: Range<u128>, solvable: Option<&Rows>| {
        let work =
            |(totals, engine): &mut (F::Totals, Answerer<'_>), numbers: Range<u128>| -> Result<_> {
                let count = (numbers.end - numbers.start) as u64;
                let mut chunk = fold.chunk(count as usize);
                for number in numbers {
                    observer.check()?;
                    solve(census, (number, solvable), engine, |entry| {
                        fold.add_answered(totals, &mut chunk, entry)
                    })?;
                }
                Ok((chunk, count))
            };
        let worker = || {
            let rested = lock(&resting).pop();
            rested.unwrap_or_else(|| {
                (
                    fold.totals(),
                    Answerer::new(scope.moves, &census.solver.model, (scope.budget, &aside)),
                )
            })
        };
        let (jobs, mut wanted) = (chunks(hands.start * each..hands.end * each, most), true);
        let workers = in_order(jobs, worker, work, |done| {
            let (chunk, count) = done?;
            observer.step(count)?;
            wanted = sink(chunk)?;
            Ok(wanted)
        })?;
        lock(&resting).extend(workers);
        Ok(wanted)
    };
    match sieve {
        Some(sieve) => sieve.run(observer, &mut |_| observer.step(0), &mut |hands, rows| {
            solve_all(hands, Some(rows))
        })?,
        None => _ = solve_all(share.numbers.clone(), None)?,
    }
    Ok(lock(&resting).drain(..).map(|(totals, _)| totals).collect())
}
