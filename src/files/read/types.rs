//! A file's columns and their types, as its values show them.

use std::collections::HashMap;

use serde_json::Value;

use crate::jobs::table::{Column, ColumnType};

/// Past this size, a whole number may lose a digit as a float.
const EXACT_IN_A_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;

/// The narrowest type that holds all the values seen so far.
#[derive(Clone, Default, PartialEq)]
pub(super) enum Inferred {
    #[default]
    Nothing,
    Bool,
    SmallInteger,
    Integer,
    Float,
    Text,
    List(Box<Inferred>),
    Record(Keys),
    Mixed,
}

impl Inferred {
    pub(super) fn of_json(json: &str) -> Self {
        serde_json::from_str(json).map_or(Self::Mixed, |value| Self::of(&value))
    }

    fn of(value: &Value) -> Self {
        match value {
            Value::Null => Self::Nothing,
            Value::Bool(_) => Self::Bool,
            Value::Number(number) => match (number.as_i64(), number.as_f64()) {
                (Some(whole), _) if whole.unsigned_abs() <= EXACT_IN_A_FLOAT => Self::SmallInteger,
                (Some(_), _) => Self::Integer,
                // A whole number past 64 bits would lose digits as a float.
                (_, Some(value)) if (9e18..1e40).contains(&value.abs()) => Self::Mixed,
                _ => Self::Float,
            },
            Value::String(_) => Self::Text,
            Value::Array(items) => {
                Self::List(Box::new(items.iter().map(Self::of).fold(Self::Nothing, Self::and)))
            }
            Value::Object(members) => Self::Record(Keys::new(
                members.iter().map(|(name, value)| (name.clone(), Self::of(value))),
            )),
        }
    }

    pub(super) fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::Nothing, seen) | (seen, Self::Nothing) => seen,
            (Self::SmallInteger, wider @ (Self::Integer | Self::Float))
            | (wider @ (Self::Integer | Self::Float), Self::SmallInteger) => wider,
            (Self::List(a), Self::List(b)) => Self::List(Box::new(a.and(*b))),
            (Self::Record(mut keys), Self::Record(more)) => {
                keys.extend(more);
                Self::Record(keys)
            }
            (a, b) if a == b => a,
            _ => Self::Mixed,
        }
    }

    /// Nothing unless a typed format can hold every part of such a value.
    fn stored(&self) -> Option<ColumnType> {
        Some(match self {
            Self::Nothing => ColumnType::Null,
            Self::Bool => ColumnType::Bool,
            Self::SmallInteger | Self::Integer => ColumnType::Integer,
            Self::Float => ColumnType::Number,
            Self::Text => ColumnType::Text,
            Self::List(item) => item.stored()?.list(),
            Self::Record(Keys { fields, .. }) if !fields.is_empty() => {
                let fields = fields.iter().map(|(name, seen)| Some((name.clone(), seen.stored()?)));
                ColumnType::Record(fields.collect::<Option<_>>()?)
            }
            Self::Record(_) | Self::Mixed => return None,
        })
    }
}

/// Names with their types, in order of first appearance.
#[derive(Clone, Default, PartialEq)]
pub(super) struct Keys {
    pub(super) fields: Vec<(String, Inferred)>,
    /// Filled in once a name is not where it usually is.
    places: HashMap<String, usize>,
}

impl Keys {
    /// A header may have a name twice.
    pub(super) fn new(fields: impl IntoIterator<Item = (String, Inferred)>) -> Self {
        Self { fields: fields.into_iter().collect(), places: HashMap::new() }
    }

    /// Columns of one type.
    pub(super) fn all(names: impl IntoIterator<Item = impl Into<String>>, seen: &Inferred) -> Self {
        Self::new(names.into_iter().map(|name| (name.into(), seen.clone())))
    }

    /// Notes a value, and returns its column's place.
    pub(super) fn add(&mut self, usual_place: usize, name: &str, seen: Inferred) -> usize {
        let is_usual = self.fields.get(usual_place).is_some_and(|field| field.0 == name);
        let place = if is_usual { usual_place } else { self.place(name) };
        self.fields[place].1 = std::mem::take(&mut self.fields[place].1).and(seen);
        place
    }

    fn place(&mut self, name: &str) -> usize {
        if self.places.is_empty() {
            self.places.extend(self.fields.iter().map(|field| field.0.clone()).zip(0..));
        }
        self.places.get(name).copied().unwrap_or_else(|| {
            self.places.insert(name.to_owned(), self.fields.len());
            self.fields.push((name.to_owned(), Inferred::Nothing));
            self.fields.len() - 1
        })
    }

    /// Takes in more columns, and returns their places.
    pub(super) fn extend(&mut self, more: Self) -> Vec<usize> {
        more.fields
            .into_iter()
            .enumerate()
            .map(|(place, (name, seen))| self.add(place, &name, seen))
            .collect()
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        self.fields.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn columns(&self) -> Vec<Column> {
        let column = |(name, seen): &(String, Inferred)| {
            Column::new(name, seen.stored().unwrap_or(ColumnType::Mixed), "")
        };
        self.fields.iter().map(column).collect()
    }
}
