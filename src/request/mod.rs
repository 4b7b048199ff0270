//! What each command may be asked. Every option is declared here, once, with its help.

mod dataset;
mod decks;
mod files;
mod format;
mod rows;
mod shard;
pub(crate) mod values;

use make24_core::options;
use make24_core::options::{Options, Visitor};

pub use self::dataset::DatasetJob;
pub use self::decks::{CensusJob, MergeJob, Only, SweepJob};
pub use self::files::{FileOptions, InputFormat, JsonRows, Output};
pub use self::format::Format;
pub use self::rows::{AnalyzeJob, CalibrateJob, GradeJob, Harder, Scale};
pub use self::shard::Shard;
pub use self::values::{Bounds, HandSizes, HoldOut, Layout, Portion, Size, Sort, Splits};
use crate::error::{Problem, Result, unmet};
use crate::{GradeOptions, MovesJob, RuleChanges, Running, Setup, Solver};

options! {
    /// Lists one hand's distinct solutions, as `make24 solve` does. For the target 0, for a position, and
    /// for more than 8 cards or 5 under house rules, it gives one solution and no rating.
    ///
    /// ```
    /// let (solver, mut job) = (make24::Solver::default(), make24::SolveJob::default());
    /// job.explain = true;
    /// let solutions = job.run(&solver, &[3, 3, 8, 8])?;
    /// assert_eq!(solutions.steps(0)[0], "8 / 3 = 8/3 (left: 8/3 3 8)");
    /// assert_eq!(job.run(&solver, &[1, 1, 1, 1])?.nearest()?.value, 4);
    ///
    /// let numbers = make24::Numbers::Position(&"1/3 8".parse()?, &());
    /// assert_eq!(job.run(&solver, numbers)?.solved().solutions, ["8 / (1/3)"]);
    /// # Ok::<(), make24::Error>(())
    /// ```
    #[derive(Clone, Copy, Debug)]
    #[non_exhaustive]
    pub struct SolveJob in "Options" {
        /// Show each solution's steps, and say why the hand is as hard as it is.
        pub explain: bool => EXPLAIN.common();
        /// List at most this many solutions. All are still counted.
        pub limit: Option<usize> => LIMIT.common();
    }
}

/// The options of something that is done with a [`Solver`].
pub trait Job: Options {
    /// Whether it deals its own hands. If not, they are given.
    const DEALS: bool = false;
    /// Whether it takes a model and tiers.
    const RATES: bool = false;
    /// Whether it takes a model, if only to rank solutions.
    const RANKS: bool = Self::RATES;
}

impl Job for SolveJob {
    const RATES: bool = true;
}

impl Job for MovesJob {
    const RANKS: bool = true;
}

impl Job for GradeOptions {
    const RANKS: bool = true;
}

/// A job with the rules and the model that it takes: all that a front end asks for.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Command<J> {
    /// What to do.
    pub job: J,
    /// What to do it with.
    pub setup: Setup,
}

impl<J: Job> Options for Command<J> {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.job.visit(visitor);
        self.setup.visit(&mut |option, field| match option.setting {
            RuleChanges::HOLDING | RuleChanges::DRAW_TARGET if !J::DEALS => {}
            Setup::MODEL if !J::RANKS => {}
            Setup::TIERS if !J::RATES => {}
            _ => visitor(option, field),
        });
    }
}

impl<J: Job> Command<J> {
    /// Takes the target that a hand has after its `=`, if it has one.
    pub fn follow(&mut self, written: Option<u32>) -> Result<()> {
        let target = &mut self.setup.rules.target;
        if let Some((written, given)) = written.zip(*target).filter(|(a, b)| a != b) {
            let (cause, given) =
                (format!("the hand says = {written}, against "), RuleChanges::TARGET.to(given));
            return Err(unmet!(Problem::BadSetting, cause, given, "; give one target"));
        }
        *target = written.or(*target);
        Ok(())
    }

    /// The solver to run the job with.
    pub fn solver(&self, running: &Running) -> Result<Solver> {
        self.setup.solver(running, !J::DEALS)
    }
}
