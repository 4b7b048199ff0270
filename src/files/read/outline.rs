//! What is known of a file once it has been opened.

use super::row::Row;
use super::source::Source;
use crate::jobs::table::{Column, ColumnType};

/// A file's columns.
pub(crate) struct Outline {
    /// The file as messages name it.
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
    /// The first few rows.
    pub(crate) sample: Vec<Row>,
    /// Whether the file is plain text, with one hand a line and no header.
    pub(super) is_text: bool,
    /// A target for all the rows, which the file gives beside them.
    pub(super) target: Option<u32>,
    /// Whether every cell is text, as in CSV.
    pub(super) has_only_text: bool,
    pub(super) unguard: bool,
    #[cfg(feature = "parquet")]
    pub(crate) parquet: Option<std::sync::Arc<crate::files::parquet::FileSchema>>,
}

impl Outline {
    pub(super) fn new(source: &Source, columns: Vec<Column>) -> Self {
        Self {
            name: source.name.clone(),
            columns,
            sample: Vec::new(),
            is_text: false,
            has_only_text: false,
            target: None,
            unguard: false,
            #[cfg(feature = "parquet")]
            parquet: None,
        }
    }

    pub(crate) fn is_parquet(&self) -> bool {
        #[cfg(feature = "parquet")]
        return self.parquet.is_some();
        #[cfg(not(feature = "parquet"))]
        false
    }

    pub(super) fn text_columns(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Column> {
        names.into_iter().map(|name| Column::new(name.as_ref(), ColumnType::Text, "")).collect()
    }
}
