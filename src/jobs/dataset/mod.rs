//! Benchmark sets: puzzles drawn at random, in splits that share no hand, with checked solutions.

mod by_hand;
mod by_solution;
mod by_target;
mod contents;
mod divide;
mod draw;
mod filters;
mod held_out;
mod hints;
mod key;
mod patience;
mod pool;
mod posed;
mod positions;
mod prompt;
mod request;
mod rows;
mod select;
mod space;
mod twins;

pub use contents::Split;
pub(crate) use contents::make_rows;
pub(crate) use hints::HINTS;
pub(crate) use posed::Posed;
pub(crate) use prompt::Prompt;
pub(crate) use request::{Request, Section};
pub(crate) use rows::columns;
pub(crate) use select::{Entry, select};
pub(crate) use space::Space;
