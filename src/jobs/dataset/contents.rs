//! Solves the chosen puzzles into rows, and counts what each split holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::prompt::Prompt;
use super::rows::RowMaker;
use super::space::Space;
use crate::error::Result;
use crate::game::AnyPuzzle;
use crate::jobs::answer::Answerer;
use crate::jobs::count::{count_labels, zeros};
use crate::jobs::shuffle::Purpose;
use crate::jobs::table::Encode;
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::rating::{Tag, Tier};

/// What one split of a dataset holds. Each figure counts rows.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Split {
    /// Its name, which its files have too.
    pub name: String,
    /// All its rows.
    pub rows: u64,
    /// Rows whose puzzle has no solution.
    pub unsolvable: u64,
    /// Solvable rows by tier.
    pub tiers: BTreeMap<Tier, u64>,
    /// Solvable rows by tag.
    pub tags: BTreeMap<Tag, u64>,
}

/// Gives `write` the rows of the puzzles with these numbers, in order. Each split is a table.
pub(crate) fn make_rows<E: Encode>(
    space: &Space<'_>,
    splits: &[Vec<u128>],
    prompt: &Prompt,
    tables: &E,
    observer: &dyn Observer,
    mut write: impl FnMut(E::Batch) -> Result<()>,
) -> Result<Vec<Split>> {
    let rows = RowMaker::new(space.request, prompt);
    let (request, step) = (space.request, space.draws_per_chunk());
    let is_rated = request.is_rated();
    let jobs = splits.iter().enumerate().flat_map(|(split, numbers)| {
        numbers.chunks(step).enumerate().map(move |(chunk, numbers)| (split, chunk * step, numbers))
    });
    let work = |answerer: &mut Answerer<'_>,
                (split, first, numbers): (usize, usize, &[u128])|
     -> Result<_> {
        let (mut batch, mut ratings) = (tables.batch(0), Vec::new());
        for (index, &number) in (first..).zip(numbers) {
            let mut puzzle =
                space.pool.at(number, request.rules.moves).expect("it was drawn").puzzle;
            // Beside the target 0, no row is rated, so that a column means one thing.
            if !is_rated {
                puzzle = AnyPuzzle::General(
                    puzzle.position().under(request.rules.moves),
                    puzzle.target(),
                );
            }
            let answered = answerer.answer(&puzzle)?;
            let place = (request.splits.0[split].0.as_str(), index);
            rows.row(
                &puzzle,
                answered,
                space.shuffle.noise(number, Purpose::OrderOfCards),
                place,
                |cells| tables.push(split, cells, &mut batch),
            );
            ratings.push(answered.labels(request.thresholds));
        }
        Ok((split, batch, ratings))
    };
    let empty = |name: &str| Split {
        name: name.to_owned(),
        rows: 0,
        unsolvable: 0,
        tiers: zeros(if is_rated { Tier::ALL } else { &[] }),
        tags: zeros(&request.possible_tags()),
    };
    let mut contents = request.splits.names().map(empty).collect_vec();
    observer.begin(Some(splits.iter().map(|numbers| numbers.len() as u64).sum()), "rows");
    in_order(
        jobs,
        || space.answerer(),
        work,
        |done| {
            let (split, batch, ratings) = done?;
            let split = &mut contents[split];
            split.rows += ratings.len() as u64;
            split.unsolvable += count_labels(&ratings, &mut split.tiers, &mut split.tags);
            observer.step(ratings.len() as u64)?;
            write(batch).map(|()| true)
        },
    )?;
    Ok(contents)
}
