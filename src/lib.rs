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
//! `run` gives a job's results as values, and `write` stores them. `examples/every_job.rs` runs them all.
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
//! To play one puzzle a step at a time, use [`Game`].
//!
//! The features `cli`, `parquet` and `sqlite` are on by default, and the library needs none of them.
//! With the feature `frames`, the jobs that write tables can write them to memory instead.
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod api;
mod files;
mod jobs;
mod request;

use make24_core::{advice, answer, engine, error, game, grade, load, observer, parallel, rating};
use make24_core::{solver, text};

pub use api::{Accuracy, Calibration, Comparison, Dataset, Nearest, Numbers, RowPuzzle, Solutions};
pub use files::Place;
#[cfg(feature = "frames")]
pub use files::frame::{Array, Frame, Frames, Items, Metric};
pub use files::output::Outlet;
pub use files::read::Message;
pub use files::report::Report;
pub use jobs::analyze::Audit;
pub use jobs::dataset::Split;
pub use jobs::scores::Scores;
pub use jobs::sweep::{DistanceCount, Sweep, TargetCount};
#[doc(inline)]
pub use make24_core::{
    Advice, Decimal, Error, Expression, Faces, FoundIn, Game, Grade, GradeOptions, MemorySize,
    Mention, Model, Move, MoveChanges, MovesJob, Node, Notation, Observer, Op, Order, Position,
    Problem, Result, RuleChanges, Rules, Running, Setting, Setup, Solved, Solver, State, Steps,
    Tag, Targets, Tier, Tiers, Unary, Use, Value, Verdict, WrittenHand, is_solvable, options,
};
pub use request::{
    AnalyzeJob, Bounds, CalibrateJob, CensusJob, Command, DatasetJob, FileOptions, Format,
    GradeJob, HandSizes, Harder, HoldOut, InputFormat, Job, JsonRows, Layout, MergeJob, Only,
    Output, Portion, Scale, Shard, Size, SolveJob, Sort, Splits, SweepJob,
};

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/recipes.md")]
struct Readme;
