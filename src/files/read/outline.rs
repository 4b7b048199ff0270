//! What is known of a table once its files have been opened.

use itertools::Itertools;

use super::limits::check_columns;
use super::part::{PartFile, Storage};
use super::row::Row;
use super::selector::Selector;
use super::types::Keys;
use crate::error::{Result, invalid};
use crate::jobs::table::Column;
use crate::text::{counted, quoted};

/// A table's columns: those of all its files, matched by name.
pub(crate) struct Outline {
    /// The files as messages name them.
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
    /// The first few rows.
    pub(crate) sample: Vec<Row>,
    /// Every place where one of those has a value.
    pub(super) places: Vec<Selector>,
    /// Each file, and the places of its columns.
    pub(super) parts: Vec<(PartFile, Vec<usize>)>,
    pub(super) unguard: bool,
    /// The schema of all the files, if their leaves can be copied to Parquet as they are.
    #[cfg(feature = "parquet")]
    pub(crate) parquet: Option<std::sync::Arc<crate::files::parquet::FileSchema>>,
}

impl Outline {
    pub(super) fn new(parts: Vec<PartFile>, unguard: bool) -> Result<Self> {
        let name = match &parts[..] {
            [only] => only.name.clone(),
            _ => format!("{} and {}", parts[0].name, counted(parts.len() - 1, "more file")),
        };
        let mut keys: Keys = parts[0].keys.clone();
        let mut placed: Vec<(PartFile, Vec<usize>)> = Vec::new();
        for part in parts {
            let known = keys.fields.len();
            let places = keys.extend(part.keys.clone());
            let first = placed.first().map_or(&part, |(first, _)| first);
            let fault = if places.iter().all(|&place| place >= known) {
                "it shares no column with"
            } else if !places.iter().all_unique() {
                "it has a column's name twice, which cannot be matched with"
            } else {
                placed.push((part, places));
                continue;
            };
            let columns = part.keys.names().take(10).map(quoted).join(", ");
            return Err(invalid!(
                "{}: {fault} {}; give it in a run of its own (its columns: {columns})",
                part.name,
                first.name
            ));
        }
        check_columns(keys.fields.len()).map_err(|error| error.at(&name))?;
        Ok(Self {
            name,
            columns: keys.columns(),
            sample: Vec::new(),
            places: Vec::new(),
            parts: placed,
            unguard,
            #[cfg(feature = "parquet")]
            parquet: None,
        })
    }

    /// Whether it is plain text, with one hand a line and no header.
    pub(super) fn is_text(&self) -> bool {
        self.parts.iter().all(|(part, _)| matches!(part.storage, Storage::Lines))
    }

    /// Whether some of it can only store text, as CSV does.
    pub(super) fn has_only_text(&self) -> bool {
        self.parts.iter().any(|(part, _)| matches!(part.storage, Storage::Table))
    }

    pub(crate) fn copies_leaves(&self) -> bool {
        #[cfg(feature = "parquet")]
        return self.parquet.is_some();
        #[cfg(not(feature = "parquet"))]
        false
    }
}
