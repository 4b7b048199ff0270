//! People's files to rows, and rows to formats, folders and the report page.

mod digest;
pub(crate) mod format;
mod guard;
pub(crate) mod page;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
pub(crate) mod read;
pub(crate) mod write;
