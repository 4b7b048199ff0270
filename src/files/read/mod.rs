//! People's files to rows. Every command that reads a file comes through here.

mod chunk;
mod columns;
mod decode;
mod delimited;
mod input;
mod json;
mod options;
mod outline;
#[cfg(feature = "parquet")]
mod parquet;
mod replies;
mod row;
mod source;

pub(crate) use chunk::Chunk;
pub(crate) use columns::PuzzleColumns;
pub(crate) use decode::read_text;
pub(crate) use input::Input;
pub use options::FileOptions;
pub(crate) use options::InputFormat;
pub(crate) use outline::Outline;
#[cfg(feature = "parquet")]
pub(crate) use parquet::silence_guarded_panics;
pub(crate) use row::{Field, Row};
pub(crate) use source::Source;
