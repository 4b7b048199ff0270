//! The sweep: every hand of a deck against many targets, in one pass and with no expressions.

mod run;
mod statistics;
mod tally;

pub(crate) use run::Sweeper;
pub(crate) use statistics::SweepStatistics;
pub use statistics::{Sweep, TargetCount};
