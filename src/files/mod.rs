//! People's files to rows, and rows to formats, folders and the report page.

pub(crate) mod page;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
pub(crate) mod read;
pub(crate) mod write;
