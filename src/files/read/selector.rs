//! A column, a dotted path into one, or a value that each file has for all its rows.

use std::borrow::Cow;

use serde_json::Value;

use super::row::{Field, Row};
use crate::files::members::{items, members};

/// A name without its letter case, spaces and punctuation.
pub(super) fn plain(name: &str) -> String {
    if name.is_ascii() {
        let mut name = name.to_ascii_lowercase();
        name.retain(|c| c.is_ascii_alphanumeric() || c == '.');
        return name;
    }
    name.chars().filter(|c| c.is_alphanumeric() || *c == '.').flat_map(char::to_lowercase).collect()
}

#[derive(Clone, Debug)]
pub(crate) struct Selector {
    pub(crate) name: String,
    /// The last part of its name, as [`plain`] gives it.
    pub(super) own_name: String,
    pub(super) column: usize,
    pub(super) path: Vec<String>,
    /// Each file's value, if it is no column.
    of_files: Vec<Field>,
}

impl Selector {
    pub(super) fn of_column(name: &str, column: usize) -> Self {
        let own_name = plain(name.rsplit('.').next().unwrap_or_default());
        Self { name: name.to_owned(), own_name, column, path: Vec::new(), of_files: Vec::new() }
    }

    pub(super) fn of_files(name: &str, of_files: Vec<Field>) -> Self {
        Self { of_files, ..Self::of_column(name, 0) }
    }

    /// The member of this column that lies at the end of a path.
    pub(super) fn inside(self, path: Vec<String>) -> Self {
        let name = path.iter().fold(self.name, |name, key| name + "." + key);
        Self { path, ..Self::of_column(&name, self.column) }
    }

    pub(super) fn is_of_files(&self) -> bool {
        !self.of_files.is_empty()
    }

    /// Its text as the name of a group, which is empty if it is missing.
    pub(crate) fn label(&self, row: &Row) -> String {
        self.get(row).unwrap_or_default().trim().to_owned()
    }

    pub(super) fn is_nested(&self) -> bool {
        !self.path.is_empty()
    }

    /// Its text in a row: JSON unless it is a string, and nothing if it is missing or blank.
    pub(crate) fn get<'r>(&'r self, row: &'r Row) -> Option<Cow<'r, str>> {
        let text = match self.reach(row)? {
            // A list of cards may have escapes in it.
            (json, true) if json.contains('\\') => {
                serde_json::from_str::<Value>(&json).map_or(json, |value| value.to_string().into())
            }
            (text, _) => text,
        };
        Some(text).filter(|text| !text.trim().is_empty())
    }

    /// Its text, and whether that is JSON. JSON is a slice of the row unless it lay inside a string.
    pub(super) fn reach<'r>(&'r self, row: &'r Row) -> Option<(Cow<'r, str>, bool)> {
        let field = self.of_files.get(row.part).unwrap_or_else(|| &row.fields[self.column]);
        let mut found = (Cow::Borrowed(field.text()?), matches!(field, Field::Json(_)));
        for key in &self.path {
            let inner: Cow<'r, str> = match &found.0 {
                Cow::Borrowed(text) => member(text, key)?.into(),
                Cow::Owned(text) => member(text, key)?.to_owned().into(),
            };
            found = match serde_json::from_str::<Option<String>>(&inner) {
                Ok(string) => (string?.into(), false),
                Err(_) => (inner, true),
            };
        }
        Some(found)
    }
}

/// An object's member by its name or one like it, or a list's by its place from 0.
pub(super) fn member<'j>(json: &'j str, key: &str) -> Option<&'j str> {
    if let Some(items) = items(json) {
        return items.get(key.parse::<usize>().ok()?).copied();
    }
    let members = members(json).ok()?;
    let exact = members.iter().rfind(|(name, _)| name == key);
    Some(exact.or_else(|| members.iter().find(|(name, _)| plain(name) == plain(key)))?.1.get())
}
