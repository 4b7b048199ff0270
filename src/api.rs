//! The library's front door: everything that a Rust program can ask for.

use std::ops::ControlFlow;
use std::path::Path;

use crate::engine::forms::Detail;
use crate::engine::{Memory, reach};
use crate::error::{Error, Result};
use crate::files::read::FileOptions;
use crate::game::{Deal, Deals, Faces, Hand, Puzzle, Rules};
use crate::grade::{Grade, GradeOptions, Grader};
use crate::jobs::analyze::{Audit, analyze};
use crate::jobs::census::Census;
use crate::jobs::grade::{Scores, grade_source};
use crate::jobs::{Enumeration, Files, Share, sweep};
use crate::rating::{Model, Rated, Rater, Tag, Tier};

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
/// If there are not 2 to 8 cards, or the numbers are too large to search exactly.
pub fn is_solvable(cards: &[u32], target: u32) -> Result<bool> {
    static CLASSIC: std::sync::LazyLock<Rules> = std::sync::LazyLock::new(Rules::default);
    reach::is_solvable(CLASSIC.moves, &Hand::new(cards)?, crate::game::checked_target(target)?)
}

/// Everything that is known about one puzzle.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Solved {
    /// The cards, in ascending order.
    pub hand: Vec<u32>,
    /// The number to make.
    pub target: u32,
    /// The distinct solutions, easiest first. Empty if there is none.
    pub solutions: Vec<String>,
    /// The model's rating, to three decimals; higher is harder.
    pub difficulty: Option<f64>,
    /// The band that the difficulty falls in.
    pub tier: Option<Tier>,
    /// Facts about the puzzle.
    pub tags: Vec<Tag>,
}

/// How many hands make each target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sweep {
    /// The deck's hands.
    pub hands: u128,
    /// The deals that give them.
    pub deals: u128,
    /// The hands that make every target.
    pub hands_reaching_all: u128,
    /// In ascending order of target.
    pub targets: Vec<TargetCount>,
}

/// One target of a [`Sweep`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetCount {
    /// The number to make.
    pub target: u32,
    /// The hands that make it.
    pub solvable_hands: u128,
    /// The deals that make it.
    pub solvable_deals: u128,
}

/// Rules and a difficulty model, and every job that they can do.
///
/// Parallel jobs run on the current rayon pool, and give the same results on any number of threads.
/// Methods that take cards take them as given, whatever the rules' deck and hand size. All but
/// [`Solver::sweep`] need a target: from the rules, or from the rows of a file.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    rules: Rules,
    model: Model,
    memory: Memory,
}

impl Solver {
    /// A solver for these rules, with the default model.
    pub fn new(rules: Rules) -> Self {
        Self { rules, model: Model::default(), memory: Memory::default() }
    }

    /// Rates with another model.
    #[must_use]
    pub fn with_model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// Sets the memory that a census or a sweep may use. The default is 256 MiB.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Memory(bytes), ..self }
    }

    fn solved(&self, puzzle: &Puzzle, rated: Rated<'_>) -> Solved {
        let rating = rated.rating;
        Solved {
            hand: puzzle.hand.to_vec(),
            target: puzzle.target,
            solutions: rated.answer.listed().map(crate::game::Solution::text).collect(),
            difficulty: rating.map(|rating| rating.difficulty.to_f64()),
            tier: rating.map(|rating| self.model.tier(rating.difficulty)),
            tags: rating.iter().flat_map(|rating| rating.tags.iter()).collect(),
        }
    }

    /// Solves one hand of 2 to 8 cards.
    ///
    /// ```
    /// let solved = make24::Solver::default().solve(&[8, 3, 8, 3])?;
    /// assert_eq!(solved.solutions, ["8 / (3 - 8 / 3)"]);
    /// assert_eq!(solved.tier, Some(make24::Tier::Expert));
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn solve(&self, cards: &[u32]) -> Result<Solved> {
        let puzzle = Puzzle {
            hand: Hand::new(cards)?,
            target: self.rules.required_target().map_err(Error::untyped)?,
        };
        Ok(self
            .solved(&puzzle, Rater::new(self.rules.moves, &self.model).rate(&puzzle, Detail::All)?))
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
    pub fn census(&self, mut visit: impl FnMut(Solved, u128) -> ControlFlow<()>) -> Result<()> {
        let census = Census::new(self.rules.clone(), self.model.clone()).map_err(Error::untyped)?;
        let deals = Deals::new(&self.rules.deck, self.rules.cards).map_err(Error::untyped)?;
        let share = Share::new(&deals, &self.rules, None, self.memory).map_err(Error::untyped)?;
        let fold = |(): &mut (), chunk: &mut Vec<(Solved, u128)>, deal: &Deal, rated: Rated<'_>| {
            chunk.push((
                self.solved(&Puzzle { hand: deal.hand, target: census.target }, rated),
                deals.weight(deal),
            ));
        };
        let sink = |chunk: Vec<(Solved, u128)>, _| {
            Ok(chunk.into_iter().all(|(solved, deals)| visit(solved, deals).is_continue()))
        };
        census
            .stream(
                &share,
                &census.plan(&share).map_err(Error::untyped)?,
                (|| (), Vec::with_capacity),
                fold,
                sink,
            )
            .map(drop)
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
        let job = sweep::Sweep::new(self.rules.clone(), false).map_err(Error::untyped)?;
        let deals = Deals::new(&self.rules.deck, self.rules.cards).map_err(Error::untyped)?;
        let share = Share::new(&deals, &self.rules, None, self.memory).map_err(Error::untyped)?;
        let statistics = job.run(
            &share,
            job.plan(&share).map_err(Error::untyped)?,
            &job.tables(&deals)?,
            &mut |_, _| Ok(()),
        )?;
        let targets = statistics.solvable(&self.rules.targets);
        Ok(Sweep {
            hands: statistics.all.hands,
            deals: statistics.all.deals,
            hands_reaching_all: statistics.reaching_all(),
            targets: targets
                .map(|(target, count)| TargetCount {
                    target,
                    solvable_hands: count.hands,
                    solvable_deals: count.deals,
                })
                .collect(),
        })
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
        Grader { moves: self.rules.moves, options, faces: Faces::Ranked }.grade(
            cards,
            self.rules.required_target().map_err(Error::untyped)?,
            reply,
        )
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
        analyze(
            &Files { input, output: Some(output), format: None, options },
            against,
            &self.rules,
            &self.model,
            &(),
        )
        .map_err(Error::untyped)
    }

    /// Grades a file of replies, as `make24 grade` does. The output's extension sets its format.
    pub fn grade_file(
        &self,
        input: &Path,
        output: &Path,
        options: &FileOptions,
        grading: GradeOptions,
    ) -> Result<Scores> {
        let files = Files { input, output: Some(output), format: None, options };
        grade_source(&files, &files.source().map_err(Error::untyped)?, grading, &self.rules, &())
            .map_err(Error::untyped)
    }
}
