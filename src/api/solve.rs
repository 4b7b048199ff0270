use std::fmt;

use itertools::Itertools;

use crate::engine::forms::{Answer, Detail};
use crate::error::Result;
use crate::files::write::jsonl::JsonEncoder;
use crate::game::{Puzzle, Solution};
use crate::grade::worked_steps;
use crate::jobs::Solver;
use crate::jobs::puzzle::{
    fewest_cards_cell, fewest_cards_column, hand_column, nearest_cells, nearest_columns,
    rating_cells, rating_columns, target_column,
};
use crate::jobs::solve::{Nearest, Solved};
use crate::jobs::table::{Cell, Column, ColumnType, Table};
use crate::rating::{Rated, Rating, Thresholds, explain};

/// Lists one hand's distinct solutions, as `make24 solve` does.
///
/// ```
/// let (solver, mut job) = (make24::Solver::default(), make24::SolveJob::default());
/// job.explain = true;
/// let solutions = job.run(&solver, &[3, 3, 8, 8])?;
/// assert_eq!(solutions.steps(0)[0], "8 / 3 = 8/3 (left: 8/3 3 8)");
/// assert_eq!(job.run(&solver, &[1, 1, 1, 1])?.nearest()?.value, 4);
/// # Ok::<(), make24::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolveJob {
    /// At most this many solutions are listed. All are still counted and rated.
    pub limit: Option<usize>,
    /// Whether to say why the hand is as hard as it is, and to print each solution's steps.
    pub explain: bool,
}

impl SolveJob {
    /// Solves a hand of 2 to 8 cards.
    pub fn run<'a>(&self, solver: &'a Solver, cards: &[u32]) -> Result<Solutions<'a>> {
        let (puzzle, limit) = (solver.puzzle(cards)?, self.limit.unwrap_or(usize::MAX));
        let (thresholds, mut rater) = (solver.thresholds(cards.len(), &())?, solver.rater());
        let (rating, explanation) = if self.explain {
            let (Rated { rating, .. }, features) = rater.features(&puzzle)?;
            let explained = rating
                .map(|rating| explain((&solver.model, thresholds), &puzzle, rating, features[0]));
            (rating, Some(explained.unwrap_or_default()))
        } else {
            let detail = if limit > 1 { Detail::All } else { Detail::Easiest };
            (rater.rate(&puzzle, detail)?.rating, None)
        };
        Ok(Solutions {
            solver,
            thresholds,
            puzzle,
            answer: rater.into_answer(),
            rating,
            limit,
            explanation,
        })
    }
}

/// One hand's solutions. It prints as one a line, easiest first, with any explanation.
pub struct Solutions<'a> {
    solver: &'a Solver,
    thresholds: Thresholds,
    puzzle: Puzzle,
    answer: Answer,
    rating: Option<Rating>,
    limit: usize,
    /// Nothing unless it was asked for.
    explanation: Option<Vec<String>>,
}

impl Solutions<'_> {
    /// The number of distinct solutions, listed or not.
    pub fn count(&self) -> u64 {
        self.rating.map_or(0, |rating| rating.solutions)
    }

    /// The rating, and the listed solutions as text.
    pub fn solved(&self) -> Solved {
        Solved::new(&self.puzzle, self.rated(), (self.solver, self.thresholds), self.limit)
    }

    /// The steps of a listed solution, counted from 0, each with the numbers left after it. There
    /// are none if there is no such solution.
    pub fn steps(&self, solution: usize) -> Vec<String> {
        self.steps_of(self.listed().nth(solution))
    }

    /// Sentences on why the hand is as hard as it is, if the job asked for them.
    pub fn explanation(&self) -> &[String] {
        self.explanation.as_deref().unwrap_or_default()
    }

    /// Searches for the whole number nearest to the target that the hand makes.
    pub fn nearest(&self) -> Result<Nearest> {
        Nearest::to(&self.puzzle, self.solver)
    }

    /// One JSON object, and a line end.
    pub fn to_json(&self) -> String {
        let expressions: Vec<Cell<'_>> = self.listed().map(Cell::Solution).collect();
        let (puzzle, rated) = (&self.puzzle, self.rated());
        let list = |name: &str, kind: ColumnType| Column::new(name, kind.list(), "");
        let columns = [hand_column(), target_column()].into_iter().chain(rating_columns());
        let cells = [Cell::Cards(&puzzle.hand), Cell::Count(puzzle.target.into())];
        let mut fields = columns
            .zip(cells.into_iter().chain(rating_cells(rated, self.thresholds)))
            .collect_vec();
        fields.push((list("expressions", ColumnType::Text), Cell::List(&expressions)));
        let steps: Vec<String>;
        if let Some(explanation) = &self.explanation {
            steps = self.steps_of(self.answer.easiest());
            fields.push((list("steps", ColumnType::Text), Cell::Lines(&steps)));
            fields.push((list("explanation", ColumnType::Text), Cell::Lines(explanation)));
        }
        let moves = self.solver.rules.moves;
        fields.extend(nearest_columns().into_iter().zip(nearest_cells(puzzle, rated, moves)));
        fields.extend(moves.any_cards().then(|| (fewest_cards_column(), fewest_cards_cell(rated))));
        let thresholds = self.thresholds.0.map(Cell::Milli);
        fields.push((list("thresholds", ColumnType::Number), Cell::List(&thresholds)));
        let (columns, cells): (Vec<Column>, Vec<Cell<'_>>) = fields.into_iter().unzip();
        let mut json: Vec<u8> = Vec::new();
        JsonEncoder::new(&Table::new("", columns)).row(cells.into_iter(), &mut json);
        String::from_utf8(json).expect("JSON is text")
    }

    fn rated(&self) -> Rated<'_> {
        Rated { answer: &self.answer, rating: self.rating }
    }

    fn listed(&self) -> impl Iterator<Item = Solution<'_>> {
        self.answer.listed().take(self.limit)
    }

    fn steps_of(&self, solution: Option<Solution<'_>>) -> Vec<String> {
        solution.and_then(|solution| worked_steps(&self.puzzle, solution)).unwrap_or_default()
    }
}

impl fmt::Display for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let explained = !self.explanation().is_empty();
        let mut text: Vec<u8> = Vec::new();
        for solution in self.listed() {
            solution.write(&mut text);
            text.push(b'\n');
            if explained {
                let steps = self.steps_of(Some(solution));
                steps
                    .iter()
                    .for_each(|step| text.extend_from_slice(format!("    {step}\n").as_bytes()));
            }
        }
        f.write_str(str::from_utf8(&text).expect("solutions are ASCII"))?;
        if explained { writeln!(f, "\n{}", self.explanation().join("\n")) } else { Ok(()) }
    }
}

impl fmt::Debug for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solutions").field(&self.solved()).finish()
    }
}
