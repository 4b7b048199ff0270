//! Rows as columns in memory, in place of files.

mod array;
mod metric;
mod set;

pub use array::{Array, Items};
pub use metric::Metric;
pub(crate) use metric::named;
pub use set::{Frame, Frames};
pub(crate) use set::{FrameSet, refuse_too_large};
