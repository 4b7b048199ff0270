use std::fmt;

use itertools::Itertools;

use crate::advice::Setting;
use crate::engine::forms::{Answer, Detail};
use crate::engine::general::General;
use crate::engine::{Memory, reach};
use crate::error::Result;
use crate::files::write::jsonl::JsonEncoder;
use crate::game::{AnyPuzzle, Moves, Position, Puzzle};
use crate::jobs::answer::{Answered, Unrated, nearest_cells, steps};
use crate::jobs::puzzle::{
    fewest_cards_column, hand_column, nearest_columns, rating_columns, target_column,
};
use crate::jobs::solve::{Nearest, Solved};
use crate::jobs::table::{Cell, Column, ColumnType, Table};
use crate::jobs::{Solver, needs_ratings};
use crate::observer::Observer;
use crate::rating::{Rated, Rating, Thresholds, explain};

/// Lists one hand's distinct solutions, as `make24 solve` does. Under house rules, for the target 0,
/// for a position and for more than 8 cards, it gives one solution and no rating.
///
/// ```
/// let (solver, mut job) = (make24::Solver::default(), make24::SolveJob::default());
/// job.explain = true;
/// let solutions = job.run(&solver, &[3, 3, 8, 8])?;
/// assert_eq!(solutions.steps(0)[0], "8 / 3 = 8/3 (left: 8/3 3 8)");
/// assert_eq!(job.run(&solver, &[1, 1, 1, 1])?.nearest()?.value, 4);
/// assert_eq!(job.run_position(&solver, &"1/3 8".parse()?, &())?.solved().solutions, ["8 / (1/3)"]);
/// # Ok::<(), make24::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SolveJob {
    /// At most this many solutions are listed. All are still counted and rated. House rules give only
    /// one, so they refuse more.
    pub limit: Option<usize>,
    /// Whether to say why the hand is as hard as it is, and to print each solution's steps.
    pub explain: bool,
}

impl SolveJob {
    /// Solves a hand of 2 to 100 cards. Past 8, it fails if it finds neither a solution nor a proof
    /// that there is none.
    pub fn run<'a>(&self, solver: &'a Solver, cards: &[u32]) -> Result<Solutions<'a>> {
        let (target, moves) = (solver.rules.required_target()?, solver.rules.moves);
        self.solve(solver, AnyPuzzle::of_cards(cards, target, moves)?, &())
    }

    /// Solves a position of 1 to 8 numbers, or a hand. A long search reports its progress.
    pub fn run_position<'a>(
        &self,
        solver: &'a Solver,
        position: &Position,
        observer: &dyn Observer,
    ) -> Result<Solutions<'a>> {
        let (target, moves) = (solver.rules.required_target()?, solver.rules.moves);
        self.solve(solver, AnyPuzzle::of_position(position.clone(), target, moves)?, observer)
    }

    /// Only the verdict on a position or a hand, which is much faster than its solutions.
    ///
    /// ```
    /// let solver = make24::Solver::default();
    /// assert!(make24::SolveJob::is_solvable(&solver, &"1/3 8".parse()?, &())?);
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn is_solvable(
        solver: &Solver,
        position: &Position,
        observer: &dyn Observer,
    ) -> Result<bool> {
        let (target, moves) = (solver.rules.required_target()?, solver.rules.moves);
        solver.rules.check_position(position)?;
        let puzzle = AnyPuzzle::of_position(position.clone(), target, moves)?;
        has_solution(&puzzle, moves, solver.memory, observer)
    }

    fn solve<'a>(
        &self,
        solver: &'a Solver,
        puzzle: AnyPuzzle,
        observer: &dyn Observer,
    ) -> Result<Solutions<'a>> {
        solver.refuse_ratings(solver.rules.moves.house_rule())?;
        solver.rules.check_position(&puzzle.position())?;
        let many = self.limit.filter(|&limit| limit > 1);
        if let Some((limit, cause)) = many.zip(solver.rules.moves.house_rule()) {
            return Err(needs_ratings(Setting::Limit.to(limit).into(), cause));
        }
        let (known, thresholds, explanation) = match &puzzle {
            AnyPuzzle::Plain(puzzle) => self.rate(solver, puzzle, observer)?,
            AnyPuzzle::General(position, target) => {
                observer.begin(None, "million steps");
                let found = General::new(solver.rules.moves, solver.memory, observer)
                    .solve(position, *target)?;
                let solution = found.map(Unrated::from);
                let explanation = solution.iter().flat_map(|solution| {
                    let needs = solution.tags.iter().map(|tag| format!("It {}.", tag.meaning()));
                    [format!("{puzzle} is solvable, and has no rating.")].into_iter().chain(needs)
                });
                let explanation = explanation.collect();
                (Known::Unrated(solution), solver.model.thresholds(), explanation)
            }
        };
        let (limit, explanation) =
            (self.limit.unwrap_or(usize::MAX), self.explain.then_some(explanation));
        Ok(Solutions { solver, thresholds, puzzle, known, limit, explanation })
    }

    fn rate(
        &self,
        solver: &Solver,
        puzzle: &Puzzle,
        observer: &dyn Observer,
    ) -> Result<(Known, Thresholds, Vec<String>)> {
        let (thresholds, mut rater) =
            (solver.thresholds(puzzle.hand.len(), observer)?, solver.rater());
        let (rating, explanation) = if self.explain {
            let (Rated { rating, .. }, features) = rater.features(puzzle)?;
            let explained = rating
                .map(|rating| explain((&solver.model, thresholds), puzzle, rating, features[0]));
            (rating, explained.unwrap_or_default())
        } else {
            let detail = if self.limit.is_none_or(|limit| limit > 1) {
                Detail::All
            } else {
                Detail::Easiest
            };
            (rater.rate(puzzle, detail)?.rating, Vec::new())
        };
        Ok((Known::Rated(rater.into_answer(), rating), thresholds, explanation))
    }
}

pub(super) fn has_solution(
    puzzle: &AnyPuzzle,
    moves: Moves,
    memory: Memory,
    observer: &dyn Observer,
) -> Result<bool> {
    match puzzle {
        AnyPuzzle::Plain(puzzle) => reach::is_solvable(moves, &puzzle.hand, puzzle.target),
        AnyPuzzle::General(position, target) => {
            observer.begin(None, "million steps");
            General::new(moves, memory, observer).makes(position, *target)
        }
    }
}

enum Known {
    Rated(Answer, Option<Rating>),
    Unrated(Option<Unrated>),
}

/// One hand's solutions. It prints as one a line, easiest first, with any explanation.
pub struct Solutions<'a> {
    solver: &'a Solver,
    thresholds: Thresholds,
    puzzle: AnyPuzzle,
    known: Known,
    limit: usize,
    /// Nothing unless it was asked for.
    explanation: Option<Vec<String>>,
}

impl Solutions<'_> {
    /// The number of distinct solutions, listed or not. A puzzle that has no rating has 1 or 0.
    pub fn count(&self) -> u64 {
        match &self.known {
            Known::Rated(_, rating) => rating.map_or(0, |rating| rating.solutions),
            Known::Unrated(solution) => solution.is_some().into(),
        }
    }

    /// The numbers that were solved, in ascending order unless their order is fixed.
    pub fn position(&self) -> Position {
        self.puzzle.position()
    }

    /// The rating, and the listed solutions as text.
    pub fn solved(&self) -> Solved {
        let cards = match &self.puzzle {
            AnyPuzzle::Plain(puzzle) => puzzle.hand.to_vec(),
            AnyPuzzle::General(position, _) => position.cards().unwrap_or_default(),
        };
        Solved::new(
            (cards, self.puzzle.target()),
            self.answered(),
            (self.solver, self.thresholds),
            self.limit,
        )
    }

    /// The steps of a listed solution, counted from 0, each with the numbers left after it. There
    /// are none if there is no such solution.
    pub fn steps(&self, solution: usize) -> Vec<String> {
        match solution < self.limit {
            true => self.answered().steps(solution, &self.puzzle, self.solver.rules.moves),
            false => Vec::new(),
        }
    }

    /// Sentences on why the hand is as hard as it is, if the job asked for them.
    pub fn explanation(&self) -> &[String] {
        self.explanation.as_deref().unwrap_or_default()
    }

    /// Searches for the whole number nearest to the target that the hand makes. For a puzzle that has no
    /// rating, it fails if there is none, or if the search is given up.
    pub fn nearest(&self) -> Result<Nearest> {
        Nearest::to(&self.puzzle, self.solver)
    }

    /// One JSON object, and a line end.
    pub fn to_json(&self) -> String {
        let (puzzle, answered, moves) = (&self.puzzle, self.answered(), self.solver.rules.moves);
        let (position, Solved { hand, solutions, .. }) = (puzzle.position(), self.solved());
        let numbers = position.to_string().split(' ').map(str::to_owned).collect_vec();
        let is_hand = !hand.is_empty() && !numbers.iter().any(|number| number.contains('/'));
        let list = |name: &str, kind: ColumnType| Column::new(name, kind.list(), "");
        let columns = [hand_column(), target_column()].into_iter().chain(rating_columns());
        let hand = if is_hand { Cell::Cards(&hand) } else { Cell::Lines(&numbers) };
        let cells = [hand, Cell::Count(puzzle.target().into())];
        let mut fields =
            columns.zip(cells.into_iter().chain(answered.cells(self.thresholds))).collect_vec();
        fields.push((list("expressions", ColumnType::Text), Cell::Lines(&solutions)));
        let steps: Vec<String>;
        if let Some(explanation) = &self.explanation {
            steps = answered.steps(0, puzzle, moves);
            fields.push((list("steps", ColumnType::Text), Cell::Lines(&steps)));
            fields.push((list("explanation", ColumnType::Text), Cell::Lines(explanation)));
        }
        let nearest = nearest_cells(
            puzzle,
            answered,
            (moves, &mut General::new(moves, self.solver.memory, &())),
        );
        fields.extend(nearest_columns().into_iter().zip(nearest));
        fields.extend(moves.any_cards().then(|| (fewest_cards_column(), answered.fewest_cards())));
        let thresholds = self.thresholds.0.map(Cell::Milli);
        let is_rated = matches!(self.known, Known::Rated(..));
        let thresholds = if is_rated { Cell::List(&thresholds) } else { Cell::Null };
        fields.push((list("thresholds", ColumnType::Number), thresholds));
        let (columns, cells): (Vec<Column>, Vec<Cell<'_>>) = fields.into_iter().unzip();
        let mut json: Vec<u8> = Vec::new();
        JsonEncoder::new(&Table::new("", columns)).row(cells.into_iter(), &mut json);
        String::from_utf8(json).expect("JSON is text")
    }

    fn answered(&self) -> Answered<'_> {
        match &self.known {
            Known::Rated(answer, rating) => Answered::Rated(Rated { answer, rating: *rating }),
            Known::Unrated(solution) => Answered::Unrated(solution.as_ref()),
        }
    }
}

impl fmt::Display for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (explained, moves) = (!self.explanation().is_empty(), self.solver.rules.moves);
        let mut text: Vec<u8> = Vec::new();
        let end_line = |text: &mut Vec<u8>, worked: Option<Vec<String>>| {
            text.push(b'\n');
            worked.iter().flatten().for_each(|step| text.extend(format!("    {step}\n").bytes()));
        };
        match &self.known {
            Known::Rated(answer, _) => answer.listed().take(self.limit).for_each(|solution| {
                solution.write(&mut text);
                end_line(
                    &mut text,
                    explained.then(|| steps(&solution.expression(), &self.puzzle, moves)),
                );
            }),
            Known::Unrated(only) => only.iter().take(self.limit).for_each(|solution| {
                text.extend(solution.text.bytes());
                end_line(&mut text, explained.then(|| self.steps(0)));
            }),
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
