//! The census: every hand of a deck against one target.

mod run;
mod statistics;
mod summaries;

pub(crate) use run::Census;
pub use run::Only;
pub(crate) use statistics::{CensusStatistics, Distribution, ListedHand};
pub(crate) use summaries::by_solutions;
