//! The common jobs in one call each, with default options and no observer.

use std::ops::ControlFlow;
use std::path::Path;

use super::solve::has_solution;
use super::{AnalyzeJob, CensusJob, GradeJob, MovesJob, SolveJob, SweepJob};
use crate::engine::Memory;
use crate::error::{Error, Result};
use crate::files::output::Output;
use crate::files::read::FileOptions;
use crate::game::{AnyPuzzle, Faces, Moves, Position, checked_target};
use crate::grade::{Grade, GradeOptions};
use crate::jobs::Solver;
use crate::jobs::analyze::Audit;
use crate::jobs::moves::Move;
use crate::jobs::scores::Scores;
use crate::jobs::solve::Solved;
use crate::jobs::sweep::Sweep;

/// Whether these cards make the target under the classic rules: every card once, with `+ - * /`.
///
/// ```
/// assert!(make24::is_solvable(&[4, 1, 8, 7], 24)?);
/// assert!(!make24::is_solvable(&[1, 2, 1, 2], 24)?);
/// # Ok::<(), make24::Error>(())
/// ```
///
/// # Errors
///
/// If there are not 2 to 100 cards, if the numbers are too large to search exactly, or if more than 8
/// cards give neither a solution nor a proof that there is none.
pub fn is_solvable(cards: &[u32], target: u32) -> Result<bool> {
    let puzzle = AnyPuzzle::of_cards(cards, checked_target(target)?, Moves::CLASSIC)?;
    has_solution(&puzzle, Moves::CLASSIC, Memory::default(), &())
}

impl Solver {
    /// Solves one hand, as [`SolveJob::run`] does.
    ///
    /// ```
    /// let solved = make24::Solver::default().solve(&[8, 3, 8, 3])?;
    /// assert_eq!(solved.solutions, ["8 / (3 - 8 / 3)"]);
    /// assert_eq!(solved.tier, Some(make24::Tier::Expert));
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn solve(&self, cards: &[u32]) -> Result<Solved> {
        Ok(SolveJob::default().run(self, cards).map_err(Error::untyped)?.solved())
    }

    /// Every legal step from a position, the best hint first.
    ///
    /// ```
    /// let moves = make24::Solver::default().moves(&"8/3 3 8".parse()?)?;
    /// assert_eq!((moves[0].to_string().as_str(), moves[0].wins), ("3 - 8/3 = 1/3", true));
    /// assert_eq!(moves[0].left.to_string(), "1/3 8");
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn moves(&self, position: &Position) -> Result<Vec<Move>> {
        MovesJob::default().run(self, position, &()).map_err(Error::untyped)
    }

    /// Solves every hand of the deck in parallel. `visit` gets each in ascending order, with the
    /// number of deals that give it, and may end the census early.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    ///
    /// let mut solvable_deals = 0;
    /// make24::Solver::default().census(|hand, deals| {
    ///     if !hand.solutions.is_empty() {
    ///         solvable_deals += deals;
    ///     }
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(solvable_deals, 5804);
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn census(&self, visit: impl FnMut(Solved, u128) -> ControlFlow<()>) -> Result<()> {
        CensusJob::default().run(self, &(), visit).map_err(Error::untyped)
    }

    /// Counts the deck's hands that make each of the rules' targets.
    ///
    /// ```
    /// let rules = make24::Rules::default().with_targets("0-100")?;
    /// let sweep = make24::Solver::new(rules).sweep()?;
    /// let best = sweep.targets.iter().max_by_key(|count| count.solvable_hands).unwrap();
    /// assert_eq!((best.target, best.solvable_hands), (2, 492));
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn sweep(&self) -> Result<Sweep> {
        SweepJob::default().run(self, &()).map_err(Error::untyped)
    }

    /// Grades one reply to a hand of up to 1,000 cards.
    ///
    /// ```
    /// use make24::{GradeOptions, Solver, Verdict};
    ///
    /// let reply = r"So the result is \boxed{\frac{8}{3-\frac{8}{3}}}.";
    /// let grade = Solver::default().grade(&[3, 3, 8, 8], reply, GradeOptions::default())?;
    /// assert_eq!(grade.verdict, Verdict::Solved);
    /// assert_eq!(grade.expression.as_deref(), Some("8 / (3 - 8 / 3)"));
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn grade(&self, cards: &[u32], reply: &str, options: GradeOptions) -> Result<Grade> {
        let grader = self.grader(options, Faces::Ranked);
        let grade =
            self.rules.required_target().and_then(|target| grader.grade(cards, target, reply));
        grade.map_err(Error::untyped)
    }

    /// Audits a file of puzzles, as `make24 analyze` does, and counts the rows that `against` also
    /// has. The output is CSV, JSON Lines or Parquet, by its extension.
    pub fn analyze(
        &self,
        input: &Path,
        output: &Path,
        against: Option<&Path>,
        options: &FileOptions,
    ) -> Result<Audit> {
        let against = against.map(Path::to_owned);
        let job = AnalyzeJob { options: options.clone(), against, ..AnalyzeJob::new(input) };
        job.write(self, &Output::to(output), &()).map_err(Error::untyped)
    }

    /// Grades a file of replies, as `make24 grade` does. The output's extension sets its format.
    pub fn grade_file(
        &self,
        input: &Path,
        output: &Path,
        options: &FileOptions,
        grading: GradeOptions,
    ) -> Result<Scores> {
        let mut job = GradeJob::new(input);
        (job.options, job.grading) = (options.clone(), grading);
        job.write(self, &Output::to(output), &()).map_err(Error::untyped)
    }
}
