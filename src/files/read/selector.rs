//! A column, or a dotted path into one.

use std::borrow::Cow;

use serde_json::Value;

use super::row::{Field, Row};
use crate::files::members::{Members, items, members};

/// A name without its letter case, spaces and punctuation.
pub(super) fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric() || *c == '.').flat_map(char::to_lowercase).collect()
}

#[derive(Clone, Debug)]
pub(crate) struct Selector {
    pub(crate) name: String,
    pub(super) column: usize,
    pub(super) path: Vec<String>,
}

impl Selector {
    pub(super) fn is_nested(&self) -> bool {
        !self.path.is_empty()
    }

    /// Its text in a row: JSON unless it is a string, and nothing if it is missing or blank.
    pub(crate) fn get<'r>(&self, row: &'r Row) -> Option<Cow<'r, str>> {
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
    pub(super) fn reach<'r>(&self, row: &'r Row) -> Option<(Cow<'r, str>, bool)> {
        let field = &row.fields[self.column];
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

/// An object's member by its name, or a list's by its place from 0.
pub(super) fn member<'j>(json: &'j str, key: &str) -> Option<&'j str> {
    if let Some(items) = items(json) {
        return items.get(key.parse::<usize>().ok()?).copied();
    }
    member_among(&members(json).ok()?, key)
}

/// The member with this name, or else one whose name is alike.
pub(super) fn member_among<'j>(members: &Members<'j>, key: &str) -> Option<&'j str> {
    let exact = members.iter().rfind(|(name, _)| name == key);
    Some(exact.or_else(|| members.iter().find(|(name, _)| plain(name) == plain(key)))?.1.get())
}
