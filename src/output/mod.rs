//! Rows to files: the table formats, the data package, the report page, and safe publication.

pub(crate) mod csv;
mod encoder;
mod file;
mod folder;
mod format;
pub(crate) mod jsonl;
mod lock;
mod package;
pub(crate) mod page;
mod plain;
mod sink;
#[cfg(feature = "sqlite")]
mod sqlite;
mod table;
mod tables;

pub(crate) use encoder::{Encoded, Encoder};
pub(crate) use file::{Destination, refuse_same_file};
pub(crate) use folder::Folder;
pub(crate) use format::Format;
pub(crate) use package::{Job, PACKAGE, Package, Resource, Shard, SourceFile};
pub(crate) use sink::Sink;
pub(crate) use table::{Cell, Column, Kind, Table};
pub(crate) use tables::{Batch, TableSet};
