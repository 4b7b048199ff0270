//! Solves the chosen puzzles into rows, and counts what each split holds.

use std::collections::BTreeMap;

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::hints::{Hint, hints};
use super::key::Solvers;
use super::posed::Posed;
use super::positions::positions;
use super::prompt::Prompt;
use super::rows::RowMaker;
use super::select::Entry;
use super::space::Space;
use crate::answer::Labels;
use crate::error::{Problem, Result, unmet};
use crate::jobs::count::{count_labels, zeros};
use crate::jobs::puzzle::answer_cells;
use crate::jobs::table::{Cell, Encode};
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::rating::{Tag, Tier};
use crate::request::values::MAX_ROWS;
use crate::request::{DatasetJob, Layout};
use crate::solver::shuffle::Purpose;
use crate::text::grouped;

/// A puzzle's hints take about so many times the work of its one row.
const SLOWER_IF_HINTS: usize = 64;

/// What one split of a dataset holds. Each figure counts rows, or where those are positions the puzzles
/// that they come from.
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
    /// Rows by the size of their hand.
    pub hand_sizes: BTreeMap<usize, u64>,
    /// In the layouts `moves` and `hints`, the rows that were written, which are positions.
    pub positions: Option<u64>,
}

/// What some puzzles of one split come to.
struct Done<Batch> {
    batch: Batch,
    /// Of the puzzles that have a row.
    labels: Vec<Option<Labels>>,
    hand_sizes: Vec<usize>,
    asked: u64,
    positions: Vec<u128>,
    /// These are not yet in the batch, since an earlier puzzle may have them.
    hints: Vec<Hint>,
    puzzles: Vec<Posed>,
}

/// Gives `write` the rows of these puzzles, in order. Each split is a table. If the puzzles
/// are to be `kept`, it also gets them, and their split.
pub(crate) fn make_rows<E: Encode>(
    spaces: &[Space<'_>],
    splits: &[Vec<Entry>],
    prompt: &Prompt,
    (tables, kept): (&E, bool),
    observer: &dyn Observer,
    mut write: impl FnMut(E::Batch, usize, Vec<Posed>) -> Result<()>,
) -> Result<Vec<Split>> {
    let (request, step) = (spaces[0].request, spaces[spaces.len() - 1].draws_per_chunk());
    let step = step.div_ceil(if request.job.layout == Layout::Hints { SLOWER_IF_HINTS } else { 1 });
    let (rows, is_rated) = (RowMaker::new(request, prompt), request.is_rated());
    // In the `moves` layout, the positions of the splits before this one.
    let mut earlier: FxHashSet<u128> = FxHashSet::default();
    let work = |Solvers { answerer, keys }: &mut Solvers<'_>,
                (split, first, entries): (usize, usize, &[Entry]),
                earlier: &FxHashSet<u128>|
     -> Result<_> {
        let mut done = Done {
            batch: tables.batch(0),
            labels: Vec::new(),
            hand_sizes: Vec::new(),
            asked: entries.len() as u64,
            positions: Vec::new(),
            hints: Vec::new(),
            puzzles: Vec::new(),
        };
        for (index, &Entry { space: section, number, .. }) in (first..).zip(entries) {
            let (space, thresholds) = (&spaces[section], spaces[section].section.thresholds);
            let puzzle = space.puzzle(number);
            let answered = answerer.answer(&puzzle)?;
            let [key, shortest] = keys.printed(&puzzle, answered)?;
            let (shortest, labels) = (shortest.map(|it| it.text()), answered.labels(thresholds));
            let noise = space.shuffle.noise(number, Purpose::OrderOfCards);
            let posed = Posed::new(
                puzzle,
                (key, labels.and_then(|(tier, _)| tier)),
                (noise, request.rules.moves),
            );
            let push = |cells: &[Cell<'_>]| tables.push(split, cells, &mut done.batch);
            if request.job.layout == Layout::Hints {
                let engine = (answerer.decider.general(), observer);
                done.hints.extend(hints(&posed.puzzle, keys.held_out, engine)?);
            } else if request.job.layout == Layout::Moves {
                let positions =
                    positions(&posed, keys.held_out, earlier, answerer.decider.general())?;
                // Among mixed sizes, even a hand can be an earlier split's position.
                if positions.is_empty() {
                    done.puzzles.extend(kept.then_some(posed));
                    continue;
                }
                rows.position_rows(&posed, &positions, push);
                done.positions.extend(positions.iter().map(|position| position.id));
            } else {
                rows.row(
                    (&posed, section),
                    (answer_cells(answered, thresholds), answered.fewest_cards().zip(shortest)),
                    (&request.job.splits.0[split].0, index),
                    push,
                );
            }
            done.labels.push(labels);
            done.hand_sizes.push(posed.numbers.len());
            done.puzzles.extend(kept.then_some(posed));
        }
        Ok(done)
    };
    let empty = |name: &str| Split {
        name: name.to_owned(),
        rows: 0,
        unsolvable: 0,
        positions: request.job.layout.has_positions().then_some(0),
        tiers: zeros(if is_rated { Tier::ALL } else { &[] }),
        tags: zeros(&request.possible_tags(request.sections[0].rules.cards)),
        hand_sizes: zeros(&request.cards.iter().collect_vec()),
    };
    let mut contents = request.job.splits.names().map(empty).collect_vec();
    let unit = if request.job.layout.has_positions() { "puzzles" } else { "rows" };
    observer.begin(Some(splits.iter().map(|entries| entries.len() as u64).sum()), unit);
    for (at, (entries, split)) in splits.iter().zip(&mut contents).enumerate() {
        let jobs = (0..).step_by(step).zip(entries.chunks(step));
        let mut own: FxHashSet<u128> = FxHashSet::default();
        in_order(
            jobs,
            || spaces[0].solvers(),
            |solvers, (first, entries)| work(solvers, (at, first, entries), &earlier),
            |done| {
                let Done { mut batch, labels, hand_sizes, asked, mut positions, hints, puzzles } =
                    done?;
                for hint in hints.iter().filter(|hint| own.insert(hint.id)) {
                    tables.push(at, &hint.cells(), &mut batch);
                    positions.push(hint.id);
                }
                if request.job.layout == Layout::Hints && own.len() as u64 > MAX_ROWS {
                    return Err(unmet!(
                        Problem::TooLarge,
                        format!(
                            "these puzzles lead to more than {} positions; lower ",
                            grouped(MAX_ROWS)
                        ),
                        DatasetJob::SIZE
                    ));
                }
                hand_sizes.iter().for_each(|&size| *split.hand_sizes.entry(size).or_default() += 1);
                split.rows += labels.len() as u64;
                split.positions = split.positions.map(|before| before + positions.len() as u64);
                split.unsolvable += count_labels(&labels, &mut split.tiers, &mut split.tags);
                own.extend(positions.into_iter().filter(|_| at + 1 < splits.len()));
                observer.step(asked)?;
                write(batch, at, puzzles).map(|()| true)
            },
        )?;
        earlier.extend(own);
    }
    Ok(contents)
}
