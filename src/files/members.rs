//! The members of a JSON object or the items of a list, each left as the text that it is.

use std::borrow::Cow;

use itertools::Itertools;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

pub(super) type Members<'a> = Vec<(Cow<'a, str>, &'a RawValue)>;

/// An object's members in order.
pub(super) fn members(object: &str) -> serde_json::Result<Members<'_>> {
    #[derive(serde::Deserialize)]
    struct Key<'a>(#[serde(borrow)] Cow<'a, str>);
    struct InOrder;
    impl<'a> Visitor<'a> for InOrder {
        type Value = Members<'a>;

        fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("an object")
        }

        fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Members<'a>, A::Error> {
            std::iter::from_fn(|| map.next_entry().transpose())
                .map_ok(|(Key(key), value)| (key, value))
                .collect()
        }
    }
    let mut reader = serde_json::Deserializer::from_str(object);
    let members = reader.deserialize_map(InOrder)?;
    reader.end().map(|()| members)
}

pub(super) fn items(list: &str) -> Option<Vec<&str>> {
    if !list.trim_start().starts_with('[') {
        return None;
    }
    let items: Vec<&RawValue> = serde_json::from_str(list).ok()?;
    Some(items.into_iter().map(RawValue::get).collect())
}
