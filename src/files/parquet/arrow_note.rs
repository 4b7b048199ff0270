//! The note in which Arrow's writers, such as pandas, keep types that Parquet lacks: time zones,
//! durations, categories. Columns that pass through make24 keep theirs.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use parquet::file::metadata::KeyValue;
use polars_arrow_format::ipc::planus::{Builder, ReadAsRoot};
use polars_arrow_format::ipc::{
    self as arrow, Field, Message, MessageHeader, MessageHeaderRef, MessageRef, Schema, Type,
};

use crate::jobs::table::{Column, ColumnType};

const KEY: &str = "ARROW:schema";
/// A message starts with this mark, and then its length in four bytes.
const MARK: [u8; 4] = [0xff; 4];
/// What Arrow and Parquet both call the items of a list.
pub(super) const ITEM: &str = "item";

/// The Arrow types of a file's columns.
pub(super) struct ArrowNote(Vec<Field>);

impl ArrowNote {
    /// The note among a file's metadata, if it has one.
    pub(super) fn find(metadata: &[KeyValue]) -> Result<Option<Self>, &'static str> {
        let Some(text) = metadata.iter().find(|pair| pair.key == KEY) else { return Ok(None) };
        let read = || {
            let bytes = BASE64_STANDARD.decode(text.value.as_ref()?).ok()?;
            let message = if bytes.starts_with(&MARK) { bytes.get(8..)? } else { &bytes };
            let header = MessageRef::read_as_root(message).ok()?.header().ok()??;
            let MessageHeaderRef::Schema(schema) = header else { return None };
            Schema::try_from(schema).ok()?.fields
        };
        read().map(|fields| Some(Self(fields))).ok_or("its Arrow schema is damaged")
    }

    pub(super) fn columns(&self) -> usize {
        self.0.len()
    }

    /// The type of each leaf, in Parquet's order.
    pub(super) fn leaves(&self) -> Vec<Option<&Type>> {
        let (mut leaves, mut pending) = (Vec::new(), Vec::from_iter(self.0.iter().rev()));
        while let Some(field) = pending.pop() {
            match field.children.as_deref() {
                None | Some([]) => leaves.push(field.type_.as_ref()),
                Some(children) => pending.extend(children.iter().rev()),
            }
        }
        leaves
    }

    /// The note for a table that starts with these columns. `keys` names all the table's columns.
    /// Where there is this note, pyarrow looks for any `other` only inside it.
    pub(super) fn extended(
        &self,
        columns: &[Column],
        keys: &[String],
        other: Option<KeyValue>,
    ) -> KeyValue {
        let field = |(at, (column, key)): (usize, (&Column, &String))| match self.0.get(at) {
            Some(passed) => Field { name: Some(key.clone()), ..passed.clone() },
            None => own_field(key, &column.kind),
        };
        let fields = columns.iter().zip(keys).enumerate().map(field).collect();
        let custom_metadata =
            other.map(|it| vec![arrow::KeyValue { key: Some(it.key), value: it.value }]);
        let schema = Schema { fields: Some(fields), custom_metadata, ..Schema::default() };
        let message = Message {
            version: arrow::MetadataVersion::V5,
            header: Some(MessageHeader::Schema(Box::new(schema))),
            ..Message::default()
        };
        let mut message = Builder::new().finish(&message, None).to_vec();
        message.resize(message.len().next_multiple_of(8), 0);
        let bytes = [&MARK[..], &(message.len() as u32).to_le_bytes(), &message].concat();
        KeyValue::new(KEY.to_owned(), BASE64_STANDARD.encode(bytes))
    }
}

fn own_field(name: &str, kind: &ColumnType) -> Field {
    let (type_, children) = match kind {
        ColumnType::Bool => (Type::Bool(Box::default()), Vec::new()),
        ColumnType::Integer => {
            (Type::Int(Box::new(arrow::Int { bit_width: 64, is_signed: true })), Vec::new())
        }
        ColumnType::Number => {
            let double = arrow::FloatingPoint { precision: arrow::Precision::Double };
            (Type::FloatingPoint(Box::new(double)), Vec::new())
        }
        ColumnType::Null | ColumnType::Text | ColumnType::Mixed => {
            (Type::Utf8(Box::default()), Vec::new())
        }
        ColumnType::List(item) => (Type::List(Box::default()), vec![own_field(ITEM, item)]),
        ColumnType::Record(members) => {
            let members = members.iter().map(|(name, kind)| own_field(name, kind));
            (Type::Struct(Box::default()), members.collect())
        }
    };
    Field {
        name: Some(name.to_owned()),
        nullable: true,
        type_: Some(type_),
        children: Some(children),
        ..Field::default()
    }
}
