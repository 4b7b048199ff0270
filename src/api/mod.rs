//! The front door: how each request is run, and its result. They join jobs to files.
//!
//! A job that many programs never run, such as a fit or a merge, is `#[inline]` down to its generic parts. So
//! only those that do run it have to compile it.

mod analyze;
mod calibrate;
mod census;
mod dataset;
mod excluded;
mod grade;
mod merge;
mod row_puzzle;
mod solve;
mod sweep;

pub use dataset::Dataset;
pub use row_puzzle::RowPuzzle;
pub use solve::{Nearest, Numbers, Solutions};

pub use crate::jobs::fit::{Accuracy, Calibration, Comparison};
