//! Solves the chosen puzzles into rows, and counts what each split holds.

use std::collections::BTreeMap;

use itertools::Itertools;

use super::draw::{DRAWS_PER_CHUNK, Space};
use super::rows::{Prompt, RowMaker};
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::game::Puzzle;
use crate::jobs::count::{count_labels, labels, zeros};
use crate::jobs::shuffle::Purpose;
use crate::jobs::table::Encode;
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::rating::{Rater, Tag, Tier};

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
    let (request, step) = (space.request, DRAWS_PER_CHUNK[space.request.rules.cards]);
    let jobs = splits.iter().enumerate().flat_map(|(split, numbers)| {
        numbers.chunks(step).enumerate().map(move |(chunk, numbers)| (split, chunk * step, numbers))
    });
    let work =
        |rater: &mut Rater<'_>, (split, first, numbers): (usize, usize, &[u128])| -> Result<_> {
            let (mut batch, mut ratings) = (tables.batch(0), Vec::new());
            for (index, &number) in (first..).zip(numbers) {
                let (deal, target) = space.puzzles.at(number).expect("it was drawn");
                let puzzle = Puzzle { hand: deal.hand, target };
                let rated = rater.rate(&puzzle, Detail::Easiest)?;
                let place = (request.splits.0[split].0.as_str(), index);
                rows.row(
                    &puzzle,
                    rated,
                    space.shuffle.noise(number, Purpose::OrderOfCards),
                    place,
                    |cells| tables.push(split, cells, &mut batch),
                );
                ratings.push(rated.rating.map(|rating| labels(rating, request.thresholds)));
            }
            Ok((split, batch, ratings))
        };
    let empty = |name: &str| Split {
        name: name.to_owned(),
        rows: 0,
        unsolvable: 0,
        tiers: zeros(Tier::ALL),
        tags: zeros(Tag::ALL),
    };
    let mut contents = request.splits.names().map(empty).collect_vec();
    observer.begin(Some(splits.iter().map(|numbers| numbers.len() as u64).sum()), "rows");
    in_order(
        jobs,
        || Rater::new(request.rules.moves, &request.model),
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
