//! The sweep: each of some hands against many targets, in one pass and with no expressions.

mod by_card;
mod narrow;
mod result;
mod rows;
mod run;
mod statistics;
mod summaries;
mod tally;

pub(crate) use by_card::CardMap;
pub use result::{DistanceCount, Sweep, TargetCount};
pub(crate) use run::Sweeper;
pub(crate) use statistics::{FAR, Outcome, SweepStatistics};
