//! A value from someone's JSON file, as the type that its column was found to have.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use super::members::{items, members};
use crate::jobs::table::ColumnType;

/// The outermost part of a value. What is inside it is still JSON.
pub(super) enum Typed<'j> {
    Bool(bool),
    Integer(i64),
    Number(f64),
    Text(Cow<'j, str>),
    List(Vec<&'j str>),
    /// In the order of the type's members.
    Record(Vec<&'j str>),
}

impl<'j> Typed<'j> {
    /// Nothing if the value is null or of another type.
    pub(super) fn read(kind: &ColumnType, json: &'j str) -> Option<Self> {
        Some(match kind {
            ColumnType::List(_) => Self::List(items(json)?),
            ColumnType::Record(kinds) => {
                let members = members(json).ok()?;
                let members = members.iter().map(|(name, value)| (&name[..], value.get()));
                let names = kinds.iter().map(|(name, _)| &name[..]);
                // Members nearly always come in the usual order. Of two with one name, the last counts.
                if members.clone().map(|(name, _)| name).eq(names.clone()) {
                    return Some(Self::Record(members.map(|(_, value)| value).collect()));
                }
                let by_name: FxHashMap<&str, &str> = members.collect();
                Self::Record(names.map(|name| *by_name.get(name).unwrap_or(&"null")).collect())
            }
            ColumnType::Integer => Self::Integer(json.parse().ok()?),
            ColumnType::Bool => Self::Bool(json.parse().ok()?),
            ColumnType::Number => Self::Number(json.parse().ok()?),
            _ if json.contains('\\') => {
                Self::Text(serde_json::from_str::<String>(json).ok()?.into())
            }
            _ => Self::Text(json.strip_prefix('"')?.strip_suffix('"')?.into()),
        })
    }
}
