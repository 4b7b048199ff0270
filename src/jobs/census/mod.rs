//! The census: every solution of each of some hands, for one target or for several.

mod duration;
mod general;
mod repeats;
mod request;
mod rows;
mod run;
mod statistics;
mod stream;
mod summaries;

pub(crate) use request::Census;
pub(crate) use statistics::{CensusStatistics, Distribution, Hardness, LISTED_HANDS, ListedHand};
pub(crate) use summaries::{by_solutions, hands, interval};
