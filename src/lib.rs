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
//! The features `cli`, `parquet` and `sqlite` are on by default, and the library needs none of them.
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(
    not(feature = "cli"),
    allow(dead_code, unused_imports, reason = "some jobs serve only the command line")
)]

mod advice;
mod api;
#[cfg(feature = "cli")]
mod cli;
mod engine;
mod error;
mod files;
mod game;
mod grade;
mod jobs;
mod observer;
mod parallel;
mod rating;
mod text;

pub use advice::{Advice, Mention, Setting};
pub use api::{Solved, Solver, Sweep, TargetCount, is_solvable};
/// The `make24` program. It is public only so that the binary can call it.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::main as run_program;
pub use error::{Error, Problem, Result};
pub use files::read::FileOptions;
pub use game::{Rules, Steps, Use};
pub use grade::{Grade, GradeOptions, Verdict};
pub use jobs::analyze::Audit;
pub use jobs::grade::Scores;
pub use observer::Observer;
pub use rating::{Model, Tag, Tier};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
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
