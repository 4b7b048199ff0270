//! Rows to files: the table formats, the data package, and safe publication.

mod additions;
pub(crate) mod csv;
mod destination;
mod disk;
mod earlier;
mod encoder;
mod folder;
pub(crate) mod jsonl;
mod lock;
mod package;
mod plain;
mod sink;
#[cfg(feature = "sqlite")]
mod sqlite;
mod tables;

pub(crate) use destination::{Destination, is_stream, refuse_same_file};
pub(crate) use earlier::Claim;
pub(crate) use encoder::{Encoded, Encoder};
pub(crate) use folder::Folder;
pub(crate) use package::{JobRecord, PACKAGE, Package, Resource, job_of};
pub(crate) use sink::Sink;
pub(crate) use tables::{TableSet, check_table_names};
