//! A census's large tables: the hands, and their solutions.

use super::request::Census;
use super::stream::{AnsweredPuzzle, SolvedPuzzle};
use crate::answer::{Answered, Listed};
use crate::jobs::puzzle::{
    answer_cells, answer_columns, deals_column, dealt_hand_column, fewest_cards_cell,
    fewest_cards_column, rating_cells, target_column, unsolvable_cells,
};
use crate::jobs::table::{Cell, Column, Encode, Table};

/// The numbers of the two tables.
const HANDS: usize = 0;
const SOLUTIONS: usize = 1;

pub(super) fn tables(census: &Census) -> Vec<Table> {
    let [solvable, solutions, difficulty, tier, tags, easiest] =
        answer_columns(census.solver.rules.moves, census.is_rated);
    let deals = deals_column(&census.puzzles.hands, census.puzzles.are_limited());
    let (hand, target) = (dealt_hand_column(census.puzzles.hands.in_order), target_column());
    let columns =
        [hand.clone(), target, solvable, solutions, deals, difficulty, tier, tags, easiest];
    let fewest_cards = census.fewest_cards.then(fewest_cards_column);
    let mut tables = vec![Table::new("hands", columns.into_iter().chain(fewest_cards))];
    if census.lists_solutions() {
        let rank = Column::integer("rank", "1 for the hand's easiest solution.");
        let expression = Column::text("expression", "One distinct solution.");
        tables.push(Table::new("solutions", [hand, target_column(), rank, expression]));
    }
    tables
}

/// A hand that `is_repeated` in a sample has had its solutions listed.
#[inline(always)]
pub(super) fn push<E: Encode>(
    census: &Census,
    (entry, is_repeated): (SolvedPuzzle<'_>, bool),
    tables: &E,
    batch: &mut E::Batch,
) {
    let SolvedPuzzle { deal, target, weight, rated, .. } = entry;
    let (hand, target, deals) =
        (Cell::Cards(&deal.hand), Cell::Count(target.into()), Cell::Count(weight));
    // Each call is compiled for its own types of cell.
    if census.wants(rated.rating.is_some()) {
        if census.fewest_cards {
            let [a, b, c, d, e, f, g, h, i] =
                row([hand, target, deals], rating_cells(rated, census.thresholds));
            tables.push_short(
                HANDS,
                [a, b, c, d, e, f, g, h, i, fewest_cards_cell(Answered::Rated(rated))],
                batch,
            );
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
    if census.job.solutions && !is_repeated {
        for (rank, expression) in (1..).zip(rated.answer.listed()) {
            let cells = [hand, target, Cell::Count(rank), Cell::Solution(expression)];
            tables.push_short(SOLUTIONS, cells, batch);
        }
    }
}

/// The same, for either engine's answer.
pub(super) fn push_answered<E: Encode>(
    census: &Census,
    (entry, is_repeated): (AnsweredPuzzle<'_>, bool),
    tables: &E,
    batch: &mut E::Batch,
) {
    let AnsweredPuzzle { deal, target, weight, answered, .. } = entry;
    let (hand, target) = (Cell::Cards(&deal.hand), Cell::Count(target.into()));
    if census.wants(answered.is_solvable()) {
        let puzzle = [hand, target, Cell::Count(weight)];
        let [a, b, c, d, e, f, g, h, i] = row(puzzle, answer_cells(answered, census.thresholds));
        let cells = [a, b, c, d, e, f, g, h, i, fewest_cards_cell(answered)];
        tables.push(HANDS, &cells[..cells.len() - usize::from(!census.fewest_cards)], batch);
    }
    let push = |(rank, expression): (u128, Cell<'_>)| {
        tables.push_short(SOLUTIONS, [hand, target, Cell::Count(rank), expression], batch);
    };
    match answered {
        _ if is_repeated || !census.lists_solutions() => {}
        Answered::Rated(rated) => {
            (1..).zip(rated.answer.listed().map(Cell::Solution)).for_each(push)
        }
        Answered::General(listed) => {
            (1..).zip(listed.into_iter().flat_map(Listed::texts).map(Cell::Plain)).for_each(push)
        }
    }
}

#[inline(always)]
fn row<'a>([hand, target, deals]: [Cell<'a>; 3], rating: [Cell<'a>; 6]) -> [Cell<'a>; 9] {
    let [solvable, solutions, difficulty, tier, tags, easiest] = rating;
    [hand, target, solvable, solutions, deals, difficulty, tier, tags, easiest]
}
