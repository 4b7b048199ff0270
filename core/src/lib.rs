#![doc = include_str!("../README.md")]
#![forbid(unsafe_code)]
#![warn(missing_docs)]
#![allow(rustdoc::private_intra_doc_links, reason = "hidden modules link to their own parts")]

// What is hidden is for the crate `make24`, which takes exactly this version. Any release may change it.
#[doc(hidden)]
pub mod advice;
#[doc(hidden)]
pub mod answer;
#[doc(hidden)]
pub mod engine;
#[doc(hidden)]
pub mod error;
#[doc(hidden)]
pub mod game;
#[doc(hidden)]
pub mod grade;
#[cfg(feature = "load")]
#[doc(hidden)]
pub mod load;
#[doc(hidden)]
pub mod observer;
pub mod options;
#[doc(hidden)]
pub mod parallel;
#[doc(hidden)]
pub mod rating;
mod running;
#[doc(hidden)]
pub mod solver;
#[doc(hidden)]
pub mod text;

#[doc(inline)]
pub use self::{
    advice::{Advice, Mention, Setting},
    error::{Error, Problem, Result},
    game::{Decimal, Expression, Faces, Node, Notation, Op, Order, Position, Rules, Steps},
    game::{MoveChanges, RuleChanges, Targets, Tiers, Unary, Use, Value, WrittenHand},
    grade::{FoundIn, Grade, GradeOptions, Verdict},
    observer::Observer,
    rating::{Model, Tag, Tier},
    running::{MemorySize, Running},
    solver::{Game, Move, MovesJob, Setup, Solved, Solver, State, is_solvable},
};

#[cfg(test)]
#[path = "../../tests/support/games.rs"]
mod games;
#[cfg(test)]
#[path = "../../tests/support/house.rs"]
mod house;
#[cfg(test)]
#[path = "../../tests/support/reference.rs"]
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
