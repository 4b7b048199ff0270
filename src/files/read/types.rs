//! The types of a file's columns, as its values show them.

use std::collections::HashMap;

use serde_json::Value;

use crate::jobs::table::ColumnType;

/// Names with their types, in order of first appearance.
#[derive(Default)]
pub(super) struct Keys {
    pub(super) fields: Vec<(String, ColumnType)>,
    places: HashMap<String, usize>,
}

impl Keys {
    pub(super) fn add(&mut self, usual_place: usize, name: &str, kind: ColumnType) {
        let usual = self
            .fields
            .get(usual_place)
            .is_some_and(|field| field.0 == name)
            .then_some(usual_place);
        match usual.or_else(|| self.places.get(name).copied()) {
            Some(place) => {
                self.fields[place].1 =
                    common(std::mem::replace(&mut self.fields[place].1, ColumnType::Null), kind)
            }
            None => {
                self.places.insert(name.to_owned(), self.fields.len());
                self.fields.push((name.to_owned(), kind));
            }
        }
    }

    pub(super) fn extend(&mut self, fields: Vec<(String, ColumnType)>) {
        fields
            .into_iter()
            .enumerate()
            .for_each(|(place, (name, kind))| self.add(place, &name, kind));
    }
}

pub(super) fn kind_of(value: &Value) -> ColumnType {
    match value {
        Value::Null => ColumnType::Null,
        Value::Bool(_) => ColumnType::Bool,
        Value::Number(number) if number.is_i64() => ColumnType::Integer,
        // A whole number past 64 bits would lose digits as a float.
        Value::Number(number)
            if number.as_f64().is_some_and(|value| (9e18..1e40).contains(&value.abs())) =>
        {
            ColumnType::Mixed
        }
        Value::Number(_) => ColumnType::Number,
        Value::String(_) => ColumnType::Text,
        Value::Array(items) => items.iter().map(kind_of).fold(ColumnType::Null, common).list(),
        Value::Object(members) => ColumnType::Record(
            members.iter().map(|(name, value)| (name.clone(), kind_of(value))).collect(),
        ),
    }
}

fn common(a: ColumnType, b: ColumnType) -> ColumnType {
    match (a, b) {
        (a, b) if a == b => a,
        (ColumnType::Null, kind) | (kind, ColumnType::Null) => kind,
        (ColumnType::Integer, ColumnType::Number) | (ColumnType::Number, ColumnType::Integer) => {
            ColumnType::Number
        }
        (ColumnType::List(a), ColumnType::List(b)) => common(*a, *b).list(),
        (ColumnType::Record(a), ColumnType::Record(b)) => {
            let mut keys = Keys::default();
            [a, b].into_iter().for_each(|fields| keys.extend(fields));
            ColumnType::Record(keys.fields)
        }
        _ => ColumnType::Mixed,
    }
}

/// Whether a typed format can hold every part of such a value.
pub(super) fn is_storable(kind: &ColumnType) -> bool {
    match kind {
        ColumnType::Mixed => false,
        ColumnType::List(item) => is_storable(item),
        ColumnType::Record(fields) => {
            !fields.is_empty() && fields.iter().all(|(_, kind)| is_storable(kind))
        }
        _ => true,
    }
}
