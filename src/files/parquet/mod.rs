//! Parquet, through the library's column interface, which needs none of the Arrow crates.
//!
//! Parquet stores each innermost value of a nested column in a [leaf](leaf) of its own. Cells are
//! [taken apart](shred) into leaves to be [written](writer), and leaves that were [read](reader)
//! are [put together](assemble) again. From one Parquet file to another, leaves pass as they are.

mod arrow_note;
mod assemble;
mod leaf;
mod pandas_note;
mod reader;
mod scalar;
mod shred;
mod writer;

pub(crate) use leaf::Leaves;
pub(crate) use reader::{FileSchema, ParquetReader};
pub(crate) use scalar::Spelling;
pub(crate) use shred::Shredder;
pub(crate) use writer::ParquetWriter;
