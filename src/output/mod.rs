//! Rows to files: the table formats, the data package, the report page, and safe publication.

pub(crate) mod csv;
mod file;
mod folder;
mod jsonl;
mod lock;
mod package;
pub(crate) mod page;
#[cfg(feature = "parquet")]
pub(crate) mod parquet;
mod sink;
#[cfg(feature = "sqlite")]
mod sqlite;
mod table;

pub(crate) use file::{Destination, refuse_same_file};
pub(crate) use folder::Folder;
pub(crate) use package::{Job, PACKAGE, Package, Resource, Shard, SourceFile};
pub(crate) use sink::{Batch, Sink, TableSet};
pub(crate) use table::{Cell, Column, Encoder, Format, Kind, Table};
