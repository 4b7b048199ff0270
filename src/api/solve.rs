use std::fmt;

use itertools::Itertools;

use crate::answer::{Answered, Decider, Kept, steps};
use crate::engine::forms::Detail;
use crate::error::Result;
use crate::files::write::jsonl::JsonEncoder;
use crate::game::{AnyPuzzle, Expression, Position, Rules};
use crate::jobs::puzzle::{
    answer_cells, fewest_cards_cell, fewest_cards_column, hand_column, nearest_cells,
    nearest_columns, rating_columns, target_column,
};
use crate::jobs::table::{Cell, Column, ColumnType, Table};
use crate::observer::Observer;
use crate::rating::Thresholds;
use crate::request::SolveJob;
use crate::solver::{Solved, Solver, needs_ratings};

/// What is to be solved. A reference to any list of cards converts to it.
pub enum Numbers<'a> {
    /// Two or more cards.
    Hand(&'a [u32]),
    /// One to eight numbers, or a hand, with an observer who may follow and cancel a long search.
    Position(&'a Position, &'a dyn Observer),
}

impl<'a, Cards: AsRef<[u32]> + ?Sized> From<&'a Cards> for Numbers<'a> {
    fn from(cards: &'a Cards) -> Self {
        Self::Hand(cards.as_ref())
    }
}

impl SolveJob {
    /// Solves up to 100 cards. It fails as [`Solver::solve`] does.
    pub fn run<'a, 'n>(
        &self,
        solver: &'a Solver,
        numbers: impl Into<Numbers<'n>>,
    ) -> Result<Solutions<'a>> {
        let (puzzle, observer): (_, &dyn Observer) = match numbers.into() {
            Numbers::Hand(cards) => (solver.pose_hand(cards)?, &()),
            Numbers::Position(it, observer) => (solver.pose(it.clone(), observer)?, observer),
        };
        self.refuse_ratings(solver, &puzzle)?;
        // Tiers that are relative only by default are placed if they are needed.
        if solver.tiers().is_some() {
            solver.thresholds_of(&puzzle, observer)?;
        }
        let (limit, answerer) = (self.limit.unwrap_or(usize::MAX), solver.answerer(observer));
        let (kept, explanation) = if self.explain {
            let (kept, explanation) =
                answerer.explain(&puzzle, solver.thresholds_of(&puzzle, observer)?)?;
            (kept, Some(explanation))
        } else {
            (answerer.keep(&puzzle, if limit > 1 { Detail::All } else { Detail::Easiest })?, None)
        };
        Ok(Solutions { solver, puzzle, kept, limit, explanation })
    }

    /// Refuses what would have no effect on a hand that is too large to rate under house rules.
    fn refuse_ratings(&self, solver: &Solver, puzzle: &AnyPuzzle) -> Result<()> {
        if puzzle.is_rated() || solver.rules.moves.is_plain() {
            return Ok(());
        }
        let rules = Rules { cards: puzzle.cards().len(), ..solver.rules.clone() };
        let cause = rules.unrated_by(&rules.own_targets());
        solver.refuse_ratings(cause.clone())?;
        let many = self.limit.filter(|&limit| limit > 1).zip(cause);
        many.map_or(Ok(()), |(limit, cause)| {
            Err(needs_ratings(Self::LIMIT.to(limit).into(), cause))
        })
    }
}

/// The whole number nearest to the target that a hand makes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Nearest {
    /// The lower, if two are equally near.
    pub value: u128,
    /// A way to make it.
    pub expression: String,
}

/// One hand's solutions. It prints as one a line, easiest first, with any explanation.
pub struct Solutions<'a> {
    solver: &'a Solver,
    puzzle: AnyPuzzle,
    kept: Kept,
    limit: usize,
    /// Nothing unless it was asked for.
    explanation: Option<Vec<String>>,
}

impl Solutions<'_> {
    /// The number of distinct solutions, listed or not. A puzzle that has no rating has 1 or 0.
    pub fn count(&self) -> u64 {
        self.answered().count()
    }

    /// The numbers that were solved, in ascending order unless their order is fixed.
    pub fn position(&self) -> Position {
        self.puzzle.position()
    }

    /// Places the tiers now, if they are relative and the solver has yet to, so that an observer may follow
    /// and cancel that. Otherwise it is done when a tier is first asked for.
    pub fn place_tiers(&self, observer: &dyn Observer) -> Result<()> {
        self.solver.thresholds_of(&self.puzzle, observer).map(drop)
    }

    fn thresholds(&self) -> Thresholds {
        self.solver.thresholds_of(&self.puzzle, &()).expect("only cancelling fails")
    }

    /// The rating, and the listed solutions as text.
    pub fn solved(&self) -> Solved {
        let puzzle = (self.puzzle.cards(), self.puzzle.target());
        let thresholds =
            if self.count() > 0 { self.thresholds() } else { self.solver.model.thresholds() };
        Solved::new(puzzle, self.answered(), (self.solver, thresholds), self.limit)
    }

    /// The listed solutions, to be [taken apart](Expression::fold).
    pub fn expressions(&self) -> impl Iterator<Item = Expression> {
        self.answered().solutions().take(self.limit)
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
        let (value, expression) = self.solver.answerer(&()).nearest(&self.puzzle)?;
        Ok(Nearest { value, expression })
    }

    /// One JSON object, and a line end.
    pub fn to_json(&self) -> String {
        let (puzzle, answered, moves) = (&self.puzzle, self.answered(), self.solver.rules.moves);
        let (position, Solved { hand, solutions, .. }) = (puzzle.position(), self.solved());
        let numbers = position.words();
        let is_hand = !hand.is_empty() && !numbers.iter().any(|number| number.contains('/'));
        let list = |name: &str, kind: ColumnType| Column::new(name, kind.list(), "");
        let columns = [hand_column(), target_column()].into_iter().chain(rating_columns());
        let hand = if is_hand { Cell::Cards(&hand) } else { Cell::Lines(&numbers) };
        let cells = [hand, Cell::Count(puzzle.target().into())];
        let mut fields = columns
            .zip(cells.into_iter().chain(answer_cells(answered, self.thresholds())))
            .collect_vec();
        fields.push((list("expressions", ColumnType::Text), Cell::Lines(&solutions)));
        let steps: Vec<String>;
        if let Some(explanation) = &self.explanation {
            steps = answered.steps(0, puzzle, moves);
            fields.push((list("steps", ColumnType::Text), Cell::Lines(&steps)));
            fields.push((list("explanation", ColumnType::Text), Cell::Lines(explanation)));
        }
        let decider = &mut Decider::new(moves, self.solver.budget, &());
        let nearest = nearest_cells(puzzle, answered, decider);
        fields.extend(nearest_columns().into_iter().zip(nearest));
        fields.extend(
            moves.any_cards().then(|| (fewest_cards_column(), fewest_cards_cell(answered))),
        );
        let thresholds = self.thresholds().0.map(Cell::Milli);
        let thresholds = if puzzle.is_rated() { Cell::List(&thresholds) } else { Cell::Null };
        fields.push((list("thresholds", ColumnType::Number), thresholds));
        let (columns, cells): (Vec<Column>, Vec<Cell<'_>>) = fields.into_iter().unzip();
        let mut json: Vec<u8> = Vec::new();
        JsonEncoder::new(&Table::new("", columns)).row(cells.into_iter(), &mut json);
        String::from_utf8(json).expect("JSON is text")
    }

    fn answered(&self) -> Answered<'_> {
        self.kept.answered()
    }
}

impl fmt::Display for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (explained, moves) = (!self.explanation().is_empty(), self.solver.rules.moves);
        let mut expressions = self.expressions();
        for text in self.answered().texts().take(self.limit) {
            writeln!(f, "{text}")?;
            let worked = explained
                .then(|| expressions.next())
                .flatten()
                .map(|it| steps(&it, &self.puzzle, moves));
            worked.iter().flatten().try_for_each(|step| writeln!(f, "    {step}"))?;
        }
        if explained { writeln!(f, "\n{}", self.explanation().join("\n")) } else { Ok(()) }
    }
}

impl fmt::Debug for Solutions<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Solutions").field(&self.solved()).finish()
    }
}
