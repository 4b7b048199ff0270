//! An exact, fast census of arithmetic card puzzles: the 24 game, Countdown, Krypto and your own rules.
//!
//! ```
//! use make24::{Rules, Solver, Steps};
//!
//! assert!(make24::is_solvable(&[4, 1, 8, 7], 24)?);
//!
//! let rules = Rules::game("countdown")?.with_target(952)?;
//! let solved = Solver::new(rules).solve(&[3, 6, 25, 50, 75, 100])?;
//! assert_eq!(solved.solutions.len(), 2);
//!
//! let whole = Solver::new(Rules::default().with_steps(Steps::Whole));
//! assert!(whole.solve(&[3, 3, 8, 8])?.solutions.is_empty());
//! # Ok::<(), make24::Error>(())
//! ```
//!
//! Start from [`Rules`] and [`Solver`]. All arithmetic is exact: a puzzle whose numbers are too
//! large to search is an [`Error`], never a wrong answer.
//!
//! The `make24` program uses nothing but this library. Each of its commands is a job, which takes
//! the command's options, and an [`Observer`] that hears notices and progress and can cancel it.
//! `examples/every_job.rs` runs them all.
//!
//! | command | request | result |
//! |---|---|---|
//! | `census` | [`CensusJob`] | each hand's [`Solved`], or a [`Report`] |
//! | `sweep` | [`SweepJob`] | a [`Sweep`], or a [`Report`] |
//! | `merge` | [`MergeJob`] | [`Report`] |
//! | `solve` | [`SolveJob`] | [`Solutions`] |
//! | `moves` | [`MovesJob`] | each [`Move`] |
//! | `analyze` | [`AnalyzeJob`] | [`Audit`] |
//! | `grade` | [`GradeJob`] | [`Scores`] |
//! | `dataset` | [`DatasetJob`] | [`Dataset`] |
//! | `calibrate` | [`CalibrateJob`] | [`Calibration`] |
//!
//! The features `cli`, `parquet` and `sqlite` are on by default, and the library needs none of them.
//! With the feature `frames`, the jobs that write tables can give them as columns in memory instead.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod advice;
mod answer;
mod api;
mod engine;
mod error;
mod files;
mod game;
mod grade;
mod jobs;
mod load;
mod observer;
mod parallel;
mod rating;
mod solver;
mod text;

pub use advice::{Advice, Mention, Setting};
pub use api::{
    AnalyzeJob, CalibrateJob, Calibration, CensusJob, Dataset, DatasetJob, GradeJob, MergeJob,
    Nearest, Numbers, RowPuzzle, Solutions, SolveJob, SweepJob,
};
pub use error::{Error, Problem, Result};
pub use files::format::Format;
#[cfg(feature = "frames")]
pub use files::frame::{Array, Frame, Frames, InMemory, Items, Metric};
pub use files::output::Output;
pub use files::read::{FileOptions, InputFormat, JsonRows, Message};
pub use files::report::Report;
pub use game::{
    Expression, Faces, Node, Notation, Op, Order, Position, Rules, Steps, Targets, Tiers, Unary,
    Use, Value, WrittenHand,
};
pub use grade::{FoundIn, Grade, GradeOptions, Verdict};
pub use jobs::Shard;
pub use jobs::analyze::Audit;
pub use jobs::calibrate::Harder;
pub use jobs::census::Only;
pub use jobs::dataset::{Bounds, HandSizes, HoldOut, Layout, Portion, Size, Sort, Split, Splits};
pub use jobs::fit::Scale;
pub use jobs::scores::Scores;
pub use jobs::sweep::{DistanceCount, Sweep, TargetCount};
pub use observer::Observer;
pub use rating::{Model, Tag, Tier};
pub use solver::moves::{Move, MovesJob};
pub use solver::solve::{Solved, is_solvable};
pub use solver::{MemorySize, Solver};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/recipes.md")]
struct Readme;

#[cfg(test)]
#[path = "../tests/support/reference.rs"]
mod reference;

/// Property tests are seeded, so that a failure is the same everywhere.
#[cfg(test)]
fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(24);
    proptest::test_runner::Config {
        cases,
        rng_seed,
        failure_persistence: None,
        ..Default::default()
    }
}
