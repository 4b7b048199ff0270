//! Benchmark sets: puzzles drawn at random, in splits that share no hand, with checked solutions.

mod contents;
mod divide;
mod draw;
mod filters;
mod pool;
mod prompt;
mod request;
mod rows;
mod select;
mod values;

pub use contents::Split;
pub(crate) use contents::make_rows;
pub(crate) use draw::Space;
pub(crate) use filters::Filters;
pub(crate) use prompt::Prompt;
pub(crate) use request::Request;
pub(crate) use rows::columns;
pub(crate) use select::select;
pub use values::{Bounds, Layout, Portion, Size, Splits};
