//! Benchmark sets: puzzles drawn at random, in splits that share no hand, with checked solutions.

mod contents;
mod divide;
mod draw;
mod pool;
mod request;
mod rows;
mod select;

pub use contents::Split;
pub(crate) use contents::make_rows;
pub(crate) use draw::Space;
pub(crate) use request::Request;
pub use request::{Layout, Portion, Size, Splits};
pub(crate) use rows::{Prompt, columns};
pub(crate) use select::select;
