//! The folder of results that a census, a sweep or a merge of their shards writes.

mod census;
mod census_charts;
mod census_page;
mod merge;
mod name;
mod notes;
mod one_hand;
mod publish;
mod seal;
mod sweep;
mod sweep_charts;
mod sweep_page;

pub(crate) use merge::merge;
pub(crate) use name::{census_folder, sweep_folder};
pub use publish::Report;
pub(crate) use publish::write;
