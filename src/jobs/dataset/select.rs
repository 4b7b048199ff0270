//! Chooses each split's puzzles: an exact mix of classes and of hand sizes, in the order of its rows.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::by_solution::{self, Owners};
use super::draw::{Drawer, Pick};
use super::request::{Mix, Request, total};
use super::space::Space;
use super::{by_hand, by_target};
use crate::error::{Result, refused};
use crate::observer::Observer;
use crate::rating::Milli;
use crate::request::{HoldOut, Size, Sort};
use crate::solver::shuffle::Purpose;

/// A chosen puzzle: its space, and its number there.
#[derive(Clone, Copy)]
pub(crate) struct Entry {
    pub(super) space: usize,
    pub(super) number: u128,
    difficulty: Milli,
}

/// Each split's puzzles.
pub(crate) fn select(spaces: &[Space<'_>], observer: &dyn Observer) -> Result<Vec<Vec<Entry>>> {
    let request = spaces[0].request;
    let exact = match request.job.size {
        Size::Rows(rows) => Some(request.quotas(rows)),
        Size::All => None,
    };
    exact.iter().try_for_each(|quotas| refuse_empty_split(request, quotas))?;
    // By split, then by space.
    let mut picks: Vec<Vec<Vec<Pick>>> = vec![Vec::new(); request.job.splits.0.len()];
    let mut solutions = Owners::default();
    for (at, space) in spaces.iter().enumerate() {
        let quotas =
            exact.as_ref().map(|splits| splits.iter().map(|split| split[at]).collect_vec());
        let chosen = choose(space, quotas.as_deref(), &mut solutions, observer);
        let chosen = chosen.map_err(|error| request.locate(space.section, error))?;
        picks.iter_mut().zip(chosen).for_each(|(split, chosen)| split.push(chosen));
    }
    if exact.is_none() {
        keep_largest_mix(request, &mut picks)?;
    }
    Ok(picks.into_iter().map(|split| in_row_order(spaces, split)).collect())
}

/// Each split's puzzles of one size.
fn choose(
    space: &Space<'_>,
    quotas: Option<&[Mix]>,
    solutions: &mut Owners,
    observer: &dyn Observer,
) -> Result<Vec<Vec<Pick>>> {
    let (request, mut drawer) = (space.request, Drawer::new(space));
    let divided = |drawer: &Drawer<'_>| match (request.job.hold_out, quotas) {
        (HoldOut::Hands, Some(quotas)) => by_hand::exactly(drawer, quotas, observer),
        (HoldOut::Hands, None) => by_hand::all(drawer, observer),
        (HoldOut::Targets, quotas) => by_target::choose(drawer, quotas, observer),
    };
    // A seed's rows may change only where they would leak, so each remedy waits until it is needed.
    let (mut splits, moves) = (divided(&drawer)?, request.rules.moves);
    if splits.len() == 1 {
        return Ok(splits);
    }
    if moves.in_order() {
        drawer.joins_orders = true;
        if !join_orders(space, &mut splits) {
            splits = divided(&drawer)?;
        }
    }
    match moves.any_cards() && request.job.hold_out == HoldOut::Hands {
        true => by_solution::separate(&drawer, (splits, quotas), solutions, observer),
        false => Ok(splits),
    }
}

/// Makes sequences of the same cards one hand, and says whether no two splits then share one.
fn join_orders(space: &Space<'_>, splits: &mut [Vec<Pick>]) -> bool {
    let mut owners: FxHashMap<u128, usize> = FxHashMap::default();
    splits.iter_mut().enumerate().all(|(split, picks)| {
        picks.iter_mut().all(|pick| {
            pick.hand = space.cards_of(&space.puzzle(pick.number), pick.hand);
            *owners.entry(pick.hand).or_insert(split) == split
        })
    })
}

/// Cuts the puzzles, given by split and then by space, down to the most that have the right mix.
fn keep_largest_mix(request: &Request, picks: &mut [Vec<Vec<Pick>>]) -> Result<()> {
    let count = |split: &Vec<Vec<Pick>>| split.iter().map(|picks| Pick::mix(picks)).collect();
    let available = picks.iter().map(count).collect_vec();
    let quotas = request.largest_quotas(&available);
    for (picks, quota) in picks.iter_mut().flatten().zip(quotas.iter().flatten()) {
        let mut seen: Mix = [0; 5];
        picks.retain(|pick| {
            seen[pick.class] += 1;
            seen[pick.class] <= quota[pick.class]
        });
    }
    refuse_empty_split(request, &quotas)
}

/// Common classes fill first, so the order of drawing would leave the rare ones at the end.
fn in_row_order(spaces: &[Space<'_>], picks: Vec<Vec<Pick>>) -> Vec<Entry> {
    let entries = picks.into_iter().enumerate().flat_map(|(space, picks)| {
        picks.into_iter().map(move |Pick { number, difficulty, .. }| Entry {
            space,
            number,
            difficulty,
        })
    });
    let mut entries = entries.collect_vec();
    entries
        .sort_by_cached_key(|it| spaces[it.space].shuffle.noise(it.number, Purpose::OrderOfRows));
    if spaces[0].request.job.sort == Sort::Difficulty {
        entries.sort_by_key(|entry| entry.difficulty);
    }
    entries
}

fn refuse_empty_split(request: &Request, quotas: &[Vec<Mix>]) -> Result<()> {
    match quotas.iter().position(|split| total(split) == [0; 5]) {
        Some(split) => Err(refused!(
            "the split {} would have no rows; raise its share or the size of the set",
            request.job.splits.0[split].0
        )),
        None => Ok(()),
    }
}
