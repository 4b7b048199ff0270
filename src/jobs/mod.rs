//! Whole jobs: a request in; typed rows and mergeable statistics out. They know no paths or formats.

pub(crate) mod analyze;
pub(crate) mod answerers;
pub(crate) mod calibrate;
pub(crate) mod census;
mod count;
pub(crate) mod dataset;
mod enumeration;
mod estimate;
pub(crate) mod fit;
pub(crate) mod grade;
pub(crate) mod overlap;
mod pass_rate;
pub(crate) mod puzzle;
pub(crate) mod scores;
mod share;
mod solvability;
mod sort;
pub(crate) mod sweep;
pub(crate) mod table;
pub(crate) mod tiering;

pub(crate) use count::Count;
pub(crate) use enumeration::Enumeration;
pub(crate) use estimate::Interval;
pub(crate) use share::Share;
pub(crate) use sort::sort_few;
