//! Whole jobs: a request in; typed rows and mergeable statistics out. They know no paths or formats.

pub(crate) mod analyze;
pub(crate) mod answer;
pub(crate) mod calibrate;
pub(crate) mod census;
mod count;
pub(crate) mod dataset;
mod enumeration;
mod estimate;
pub(crate) mod grade;
mod memory_size;
pub(crate) mod moves;
pub(crate) mod overlap;
mod pass_rate;
pub(crate) mod puzzle;
pub(crate) mod scores;
mod share;
mod shuffle;
pub(crate) mod solve;
mod solver;
pub(crate) mod sweep;
pub(crate) mod table;
pub(crate) mod tiering;
mod tiers;

pub(crate) use count::Count;
pub(crate) use enumeration::Enumeration;
pub(crate) use estimate::Interval;
pub use memory_size::MemorySize;
pub use share::Shard;
pub(crate) use share::Share;
pub use solver::Solver;
pub(crate) use solver::needs_ratings;
pub(crate) use tiers::lopsided;
