//! People's files to rows; and rows to formats, folders, shards and the report page.

pub(crate) mod annotate;
pub(crate) mod card;
mod digest;
#[cfg(feature = "frames")]
pub(crate) mod frame;
mod guard;
mod members;
pub(crate) mod output;
pub(crate) mod page;
#[cfg(feature = "parquet")]
mod parquet;
mod place;
pub(crate) mod read;
pub(crate) mod recipe;
pub(crate) mod report;
pub(crate) mod studies;
#[cfg(any(feature = "parquet", feature = "frames"))]
mod typed;
pub(crate) mod write;

pub use place::Place;
