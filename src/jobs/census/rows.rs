//! A census's large tables: the hands, and their solutions.

use super::request::Census;
use super::stream::SolvedPuzzle;
use crate::jobs::puzzle::{
    deals_column, fewest_cards_cell, fewest_cards_column, hand_column, rating_cells,
    rating_columns, target_column, unsolvable_cells,
};
use crate::jobs::table::{Cell, Column, ColumnType, Encode, Table};

/// The numbers of the two tables.
const HANDS: usize = 0;
const SOLUTIONS: usize = 1;

pub(super) fn tables(census: &Census) -> Vec<Table> {
    let [solvable, solutions, difficulty, tier, tags, easiest] = rating_columns();
    let deals = deals_column(census.options.sampling.is_some(), census.puzzles.are_limited());
    let (hand, target) = (hand_column(), target_column());
    let columns = [hand, target, solvable, solutions, deals, difficulty, tier, tags, easiest];
    let fewest_cards = census.options.fewest_cards.then(fewest_cards_column);
    let mut tables = vec![Table::new("hands", columns.into_iter().chain(fewest_cards))];
    if census.options.solutions {
        let rank = Column::new("rank", ColumnType::Integer, "1 for the hand's easiest solution.");
        let expression = Column::new("expression", ColumnType::Text, "One distinct solution.");
        tables.push(Table::new("solutions", [hand_column(), target_column(), rank, expression]));
    }
    tables
}

#[inline(always)]
pub(super) fn push<E: Encode>(
    census: &Census,
    entry: SolvedPuzzle<'_>,
    tables: &E,
    batch: &mut E::Batch,
) {
    let SolvedPuzzle { deal, target, weight, rated } = entry;
    let (hand, target, deals) =
        (Cell::Cards(&deal.hand), Cell::Count(target.into()), Cell::Count(weight));
    // Each call is compiled for its own types of cell.
    if census.wants(rated) {
        if census.options.fewest_cards {
            let [a, b, c, d, e, f, g, h, i] =
                row([hand, target, deals], rating_cells(rated, census.thresholds));
            tables.push_short(HANDS, [a, b, c, d, e, f, g, h, i, fewest_cards_cell(rated)], batch);
        } else if rated.rating.is_some() {
            tables.push_short(
                HANDS,
                row([hand, target, deals], rating_cells(rated, census.thresholds)),
                batch,
            );
        } else {
            tables.push_short(HANDS, row([hand, target, deals], unsolvable_cells()), batch);
        }
    }
    if census.options.solutions {
        for (rank, expression) in (1..).zip(rated.answer.listed()) {
            let cells = [hand, target, Cell::Count(rank), Cell::Solution(expression)];
            tables.push_short(SOLUTIONS, cells, batch);
        }
    }
}

#[inline(always)]
fn row<'a>([hand, target, deals]: [Cell<'a>; 3], rating: [Cell<'a>; 6]) -> [Cell<'a>; 9] {
    let [solvable, solutions, difficulty, tier, tags, easiest] = rating;
    [hand, target, solvable, solutions, deals, difficulty, tier, tags, easiest]
}
