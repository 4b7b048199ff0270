//! One row of someone's file.

use crate::error::{Result, invalid};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Field {
    Null,
    Text(String),
    /// A number, boolean, list or object, as its JSON text on one line.
    Json(String),
}

impl Field {
    pub(super) fn text(&self) -> Option<&str> {
        match self {
            Self::Null => None,
            Self::Text(text) | Self::Json(text) => Some(text),
        }
    }

    pub(super) fn from_json(json: &str) -> Self {
        match json.as_bytes().first() {
            Some(b'n') => Self::Null,
            // A string with half a surrogate pair is no Rust string, but can still be passed on.
            Some(b'"') => {
                serde_json::from_str(json).map_or_else(|_| Self::Json(json.to_owned()), Self::Text)
            }
            _ if memchr::memchr2(b'\n', b'\r', json.as_bytes()).is_some() => {
                Self::Json(json.split(['\n', '\r']).map(str::trim).collect())
            }
            _ => Self::Json(json.to_owned()),
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Row {
    /// One for each column.
    pub(crate) fields: Vec<Field>,
    /// Which of its table's files it is from.
    pub(super) part: usize,
    /// Why the row cannot be trusted.
    pub(super) fault: Option<String>,
}

impl Row {
    pub(super) fn new(fields: Vec<Field>) -> Self {
        Self { fields, part: 0, fault: None }
    }

    pub(super) fn bytes(&self) -> usize {
        self.fields.iter().filter_map(Field::text).map(str::len).sum()
    }

    pub(crate) fn check(&self) -> Result<()> {
        self.fault.as_ref().map_or(Ok(()), |fault| Err(invalid!("{fault}")))
    }
}
