//! The note in which pandas keeps its own types, such as `Int64`, and says which columns are its index.

use parquet::file::metadata::KeyValue;
use rustc_hash::FxHashMap;
use serde_json::Value;

const KEY: &str = "pandas";

pub(super) struct PandasNote(Value);

impl PandasNote {
    pub(super) fn find(metadata: &[KeyValue]) -> Option<Self> {
        let text = metadata.iter().find(|pair| pair.key == KEY)?.value.as_ref()?;
        serde_json::from_str(text).ok().map(Self)
    }

    /// The note for the same columns, each under its new name.
    pub(super) fn renamed<'a>(&self, names: impl Iterator<Item = (&'a str, &'a str)>) -> KeyValue {
        let names: FxHashMap<&str, &str> = names.collect();
        let rename = |name: &mut Value| {
            if let Some(&new) = name.as_str().and_then(|old| names.get(old)) {
                *name = new.into();
            }
        };
        let mut note = self.0.clone();
        for list in ["index_columns", "columns"] {
            for item in note.get_mut(list).and_then(Value::as_array_mut).into_iter().flatten() {
                rename(item);
                let members = item.as_object_mut().into_iter().flatten();
                members.filter(|(key, _)| key.ends_with("name")).for_each(|(_, name)| rename(name));
            }
        }
        KeyValue::new(KEY.to_owned(), note.to_string())
    }
}
