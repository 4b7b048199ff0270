//! People's files to rows. Every command that reads a file comes through here.

mod answer_column;
mod chunk;
mod columns;
mod decode;
mod delimited;
mod dialect;
mod group;
mod input;
mod json;
mod lookup;
mod message;
mod named;
mod open;
mod options;
mod others;
mod outline;
#[cfg(feature = "parquet")]
mod parquet;
mod part;
mod paths;
mod python;
mod replies;
mod row;
mod rules_column;
mod score;
mod selector;
mod source;
mod types;
mod workbook;
mod wrapped;

pub(crate) use chunk::Chunk;
pub(crate) use columns::{PuzzleColumns, Wanted};
pub(crate) use decode::read_text;
pub(crate) use group::GroupColumn;
pub(crate) use input::{Input, PartChunk, Typing};
pub use options::{FileOptions, InputFormat};
pub(crate) use others::other_puzzles;
pub(crate) use outline::Outline;
pub(crate) use paths::files_of;
pub use replies::Message;
pub(crate) use replies::{ReplyColumn, Sample};
pub(crate) use row::{Field, Row};
pub(crate) use rules_column::RulesColumn;
pub(crate) use score::read_score;
pub use source::JsonRows;
pub(crate) use source::Source;
