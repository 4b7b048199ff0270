//! The front door: a request and a result for each command. They join jobs to files.

mod analyze;
mod calibrate;
mod census;
mod dataset;
mod grade;
mod merge;
mod row_puzzle;
mod solve;
mod sweep;

pub use analyze::AnalyzeJob;
pub use calibrate::{CalibrateJob, Calibration};
pub use census::CensusJob;
pub use dataset::{Dataset, DatasetJob};
pub use grade::GradeJob;
pub use merge::MergeJob;
pub use row_puzzle::RowPuzzle;
pub use solve::{Nearest, Numbers, Solutions, SolveJob};
pub use sweep::SweepJob;
