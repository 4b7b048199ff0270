//! Keeps a printed solution's cards and target in one split, where any of the cards will do.
//!
//! `3 8 1 5` and `3 8 2 2` are different hands, but both may print `3 * 8`. With one target, puzzles
//! are divided by their solutions in place of their hands. With several, a hand has many solutions, so
//! the hands stay where they are. A split then gives way to each smaller one, which leaves a test split
//! as it was drawn, and makes up its rows by drawing again.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::by_hand::{Chosen, splits_of};
use super::divide::divide;
use super::draw::{Drawer, Pick};
use super::key::Solvers;
use super::pool::digest;
use super::request::{Mix, total};
use super::space::Space;
use crate::error::Result;
use crate::jobs::overlap::solution_cards;
use crate::jobs::sort_few;
use crate::observer::Observer;
use crate::parallel::in_order;

/// The split that prints each solution, among hands of all sizes.
pub(super) type Owners = FxHashMap<u128, usize>;

/// What tells each of a row's solutions from others: the printed one, and any shortest one.
type Printed = [Option<u128>; 2];

fn solution(space: &Space<'_>, pick: Pick, solvers: &mut Solvers<'_>) -> Result<Printed> {
    if pick.class == 0 {
        return Ok([None; 2]);
    }
    let (puzzle, moves) = (space.puzzle(pick.number), space.request.rules.moves);
    let (answered, keys) = (solvers.answerer.answer(&puzzle)?, &mut solvers.keys);
    Ok(keys.printed(&puzzle, answered)?.map(|key| {
        Some(digest(&solution_cards(key?.wholes().flatten(), moves), Some(puzzle.target())))
    }))
}

/// A puzzle, its split and its solution.
type Placed = (Pick, usize, Printed);

fn solved(space: &Space<'_>, splits: &[Vec<Pick>], observer: &dyn Observer) -> Result<Vec<Placed>> {
    let jobs = splits.iter().enumerate().flat_map(|(split, picks)| {
        picks.chunks(space.draws_per_chunk()).map(move |picks| (split, picks))
    });
    let work = |solvers: &mut Solvers<'_>, (split, picks): (usize, &[Pick])| {
        let placed = |&pick: &Pick| Ok((pick, split, solution(space, pick, solvers)?));
        picks.iter().map(placed).collect::<Result<Vec<Placed>>>()
    };
    let mut all: Vec<Placed> = Vec::new();
    observer.begin(Some(splits.iter().map(|picks| picks.len() as u64).sum()), "solutions compared");
    in_order(
        jobs,
        || space.solvers(),
        work,
        |placed| {
            let placed = placed?;
            observer.step(placed.len() as u64)?;
            all.extend(placed);
            Ok(true)
        },
    )?;
    Ok(all)
}

/// Gives a row's solutions to a split, unless another has one of them.
fn claim(owners: &mut Owners, printed: Printed, split: usize) -> bool {
    let is_free = printed.iter().flatten().all(|it| owners.get(it).is_none_or(|&by| by == split));
    owners.extend(printed.into_iter().flatten().filter(|_| is_free).map(|it| (it, split)));
    is_free
}

/// The same splits, if they share no solution. Otherwise others that do not, with the `quotas` if there
/// are any.
pub(super) fn separate(
    drawer: &Drawer<'_>,
    (splits, quotas): (Vec<Vec<Pick>>, Option<&[Mix]>),
    owners: &mut Owners,
    observer: &dyn Observer,
) -> Result<Vec<Vec<Pick>>> {
    let (space, request) = (drawer.space, drawer.space.request);
    let (mut placed, mut as_drawn) = (solved(space, &splits, observer)?, owners.clone());
    if placed.iter().all(|&(_, split, solution)| claim(&mut as_drawn, solution, split)) {
        *owners = as_drawn;
        return Ok(splits);
    }
    let mixes = splits.iter().map(|picks| Pick::mix(picks)).collect_vec();
    if request.targets.len() == 1 {
        let shares = quotas.map_or_else(|| request.shares_of(&total(&mixes)), <[Mix]>::to_vec);
        let groups = placed.iter().map(|&(pick, _, [key, shortest])| Pick {
            hand: shortest.or(key).unwrap_or(pick.hand),
            ..pick
        });
        let groups = groups.collect_vec();
        let divided = splits_of(&groups, |groups| divide(groups, &shares));
        for ((_, split, solution), new) in placed.iter_mut().zip(divided) {
            *split =
                solution.iter().flatten().find_map(|it| owners.get(it).copied()).unwrap_or(new);
        }
    }
    let mut smallest_first = (0..splits.len()).collect_vec();
    sort_few(&mut smallest_first, |&split| request.job.splits.0[split].1.0);
    let mut chosen = Chosen::new(quotas.unwrap_or(&vec![[u64::MAX; 5]; splits.len()]));
    for turn in smallest_first {
        for &(pick, split, solution) in placed.iter().filter(|&&(_, split, _)| split == turn) {
            let split = chosen.place(pick, Some(split));
            chosen.add(pick, split.filter(|&split| claim(owners, solution, split)));
        }
    }
    drop(placed);
    if quotas.is_some() {
        let (mut solvers, mut failure) = (space.solvers(), None);
        let topped_up = chosen.top_up(drawer, observer, |pick, split| {
            let solution = solution(space, pick, &mut solvers);
            solution.map_err(|error| failure = Some(error)).is_ok_and(|it| claim(owners, it, split))
        });
        failure.map_or(topped_up, Err)?;
    }
    Ok(chosen.splits)
}
