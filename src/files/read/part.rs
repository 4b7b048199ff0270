//! One file among those that make up a table.

use super::chunk::Chunks;
use super::context::{self, Context};
use super::source::Source;
use super::types::Keys;
use crate::observer::Observer;
use crate::request::FileOptions;

/// How a file is to be opened.
#[derive(Clone, Copy)]
pub(super) struct Reading<'a> {
    pub(super) source: &'a Source,
    pub(super) options: &'a FileOptions,
    pub(super) survey: Survey,
    pub(super) observer: &'a dyn Observer,
}

/// What must be found out about a file's columns. For JSON, that takes a pass over the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Survey {
    /// They are already known.
    Nothing,
    Names,
    Types,
}

/// What is known of a file once it has been opened.
pub(super) struct PartFile {
    /// The file as messages name it.
    pub(super) name: String,
    pub(super) keys: Keys,
    pub(super) storage: Storage,
    pub(super) context: Context,
}

pub(super) enum Storage {
    /// Plain text, with one hand a line and no header.
    Lines,
    Table,
    Json,
    #[cfg(feature = "parquet")]
    Parquet(std::sync::Arc<crate::files::parquet::FileSchema>),
}

pub(super) type Opened<'a> = (PartFile, Chunks<'a>);

impl Reading<'_> {
    pub(super) fn part(&self, keys: Keys, storage: Storage) -> PartFile {
        let context = self.source.path.as_deref().map(context::of_path).unwrap_or_default();
        PartFile { name: self.source.name.clone(), keys, storage, context }
    }

    pub(super) fn notice(&self, text: impl std::fmt::Display) {
        self.observer.notice(&format!("{}: {text}", self.source.name));
    }
}
