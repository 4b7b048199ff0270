//! A census under house rules, or with the target 0: a verdict and one solution for each puzzle.

use std::ops::Range;

use super::request::Census;
use super::stream::{Fold, UnratedPuzzle};
use crate::answer::Unrated;
use crate::engine::general::General;
use crate::error::Result;
use crate::game::Position;
use crate::jobs::Share;
use crate::observer::{Aside, Observer};
use crate::parallel::{chunks, in_order};

/// By the size of a hand: how many puzzles make a piece of work.
const PUZZLES_PER_CHUNK: [usize; 9] = [0, 0, 2048, 1024, 256, 32, 4, 1, 1];

/// Gives `visit` the puzzle with this number, unless that is a gap.
pub(super) fn solve(
    census: &Census,
    number: u128,
    engine: &mut General<'_>,
    visit: impl FnOnce(UnratedPuzzle<'_>),
) -> Result<()> {
    let puzzles = &census.puzzles;
    let Some((deal, target)) = puzzles.at(number) else { return Ok(()) };
    let position = Position::from(&deal.hand[..]).under(census.solver.rules.moves);
    let solution = engine.solve(&position, target)?.map(Unrated::from);
    let copies = puzzles.copies_left(&deal.hand, (number % puzzles.targets.len() as u128) as u32);
    let weight = puzzles.hands.weight(&deal) * u128::from(copies);
    let number = puzzles.hand_number(number);
    visit(UnratedPuzzle { number, deal: &deal, target, weight, solution: solution.as_ref() });
    Ok(())
}

/// As [`stream`](super::stream::stream).
pub(super) fn stream<F: Fold>(
    census: &Census,
    share: &Share<'_>,
    fold: &F,
    observer: &dyn Observer,
    mut sink: impl FnMut(F::Chunk) -> Result<bool>,
) -> Result<Vec<F::Totals>> {
    let (scope, each) = (share.scope, census.puzzles.targets.len() as u128);
    let aside = Aside(observer);
    let numbers = share.numbers.start * each..share.numbers.end * each;
    let work =
        |(totals, engine): &mut (F::Totals, General<'_>), numbers: Range<u128>| -> Result<_> {
            let count = (numbers.end - numbers.start) as u64;
            let mut chunk = fold.chunk(count as usize);
            for number in numbers {
                observer.check()?;
                solve(census, number, engine, |entry| fold.add_unrated(totals, &mut chunk, entry))?;
            }
            Ok((chunk, count))
        };
    let workers = in_order(
        chunks(numbers, PUZZLES_PER_CHUNK[scope.deals.size()]),
        || (fold.totals(), General::new(scope.moves, scope.memory, &aside)),
        work,
        |done| {
            let (chunk, count) = done?;
            observer.step(count)?;
            sink(chunk)
        },
    )?;
    Ok(workers.into_iter().map(|(totals, _)| totals).collect())
}
