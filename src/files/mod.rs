//! Files.

#[cfg(feature = "parquet")]
pub(crate) mod parquet;
