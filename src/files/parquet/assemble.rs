//! Puts a column's leaves together again, into one value for each row.

use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;

use super::leaf::{Leaf, Place};
use super::scalar::{Meaning, Spelling};

/// One row's value in one column.
pub(crate) enum Assembled {
    Null,
    Text(String),
    /// A number, boolean, list or object.
    Json(String),
}

/// A column, or a part of one.
pub(super) struct Node {
    leaves: Range<usize>,
    /// The least definition level at which it is not null.
    defined: i16,
    content: Content,
}

enum Content {
    Scalar,
    /// Each member's name, as a JSON string.
    Record(Vec<(String, Node)>),
    /// `level` is the repetition level of every item but the first. A map has a key before each.
    List {
        level: i16,
        key: Option<Box<Node>>,
        item: Box<Node>,
    },
}

/// The levels at which a field's parent is defined and repeats.
#[derive(Clone, Copy, Default)]
pub(super) struct Depth {
    definition: i16,
    repetition: i16,
}

fn is_repeated(field: &Type) -> bool {
    let info = field.get_basic_info();
    info.has_repetition() && info.repetition() == Repetition::REPEATED
}

fn members(field: &Type) -> &[std::sync::Arc<Type>] {
    if field.is_group() { field.get_fields() } else { &[] }
}

impl Node {
    /// The node of a field whose first leaf is `first`. It follows the format's rules for lists, the
    /// older spellings too.
    pub(super) fn of(field: &Type, mut depth: Depth, first: usize) -> Self {
        if is_repeated(field) {
            return Self::list(depth, first, |depth| (None, Self::present(field, depth, first)));
        }
        depth.definition += i16::from(field.is_optional());
        Self::present(field, depth, first)
    }

    pub(super) fn end(&self) -> usize {
        self.leaves.end
    }

    fn list(depth: Depth, first: usize, entry: impl FnOnce(Depth) -> (Option<Self>, Self)) -> Self {
        let inner = Depth { definition: depth.definition + 1, repetition: depth.repetition + 1 };
        let (key, item) = entry(inner);
        let leaves = first..item.end();
        let content =
            Content::List { level: inner.repetition, key: key.map(Box::new), item: Box::new(item) };
        Self { leaves, defined: depth.definition, content }
    }

    /// The node of a field that is there at this depth.
    fn present(field: &Type, depth: Depth, first: usize) -> Self {
        use ConvertedType::{LIST, MAP, MAP_KEY_VALUE};
        let defined = depth.definition;
        match (field.get_basic_info().converted_type(), members(field)) {
            _ if field.is_primitive() => {
                Self { leaves: first..first + 1, defined, content: Content::Scalar }
            }
            (kind @ (LIST | MAP | MAP_KEY_VALUE), [entry]) if is_repeated(entry) => {
                let is_item =
                    entry.name() == "array" || entry.name() == format!("{}_tuple", field.name());
                Self::list(depth, first, |depth| match members(entry) {
                    [key, value] if kind != LIST => {
                        let key = Self::of(key, depth, first);
                        let value = Self::of(value, depth, key.end());
                        (Some(key), value)
                    }
                    [item] if !is_item || is_repeated(item) => (None, Self::of(item, depth, first)),
                    _ => (None, Self::present(entry, depth, first)),
                })
            }
            (_, fields) => {
                let mut leaves = first..first;
                let member = |field: &std::sync::Arc<Type>| {
                    let node = Self::of(field, depth, leaves.end);
                    leaves.end = node.end();
                    (json_string(field.name()), node)
                };
                let content = Content::Record(fields.iter().map(member).collect());
                Self { leaves, defined, content }
            }
        }
    }
}

fn json_string(text: &str) -> String {
    serde_json::to_string(text).expect("any text is JSON")
}

/// It does not stop early, so that it can look at many bytes at once.
fn needs_no_escape(text: &str) -> bool {
    text.bytes().fold(true, |plain, byte| plain & (byte >= b' ') & (byte != b'"') & (byte != b'\\'))
}

/// Reads through a batch's leaves. Its methods give nothing if the leaves contradict each other.
pub(super) struct Assembler<'a> {
    leaves: &'a [Leaf],
    meanings: &'a [Meaning],
    places: Vec<Place>,
    /// The length of the last value's text, which is a fair guess at the next one's.
    last_length: usize,
}

impl<'a> Assembler<'a> {
    pub(super) fn new(leaves: &'a [Leaf], meanings: &'a [Meaning]) -> Self {
        Self { leaves, meanings, places: vec![Place::default(); leaves.len()], last_length: 0 }
    }

    /// The column's value in the next row.
    pub(super) fn next(&mut self, column: &Node) -> Option<Assembled> {
        let is_nested = !matches!(column.content, Content::Scalar);
        let mut text = String::with_capacity(if is_nested { self.last_length } else { 0 });
        let spelling = self.write(column, &mut text)?;
        self.last_length = text.len();
        Some(match spelling {
            Spelling::Null => Assembled::Null,
            Spelling::String => Assembled::Text(text),
            Spelling::Literal => Assembled::Json(text),
        })
    }

    /// Passes over a null or an empty list, which has one entry in each of its leaves.
    fn skip(&mut self, node: &Node) {
        self.places[node.leaves.clone()].iter_mut().for_each(|place| place.entry += 1);
    }

    fn write(&mut self, node: &Node, out: &mut String) -> Option<Spelling> {
        if node.leaves.is_empty() {
            return Some(Spelling::Null);
        }
        let first = node.leaves.start;
        let (leaf, place) = (self.leaves.get(first)?, self.places[first]);
        let definition = *leaf.definitions.get(place.entry)?;
        if definition < node.defined {
            self.skip(node);
            return Some(Spelling::Null);
        }
        match &node.content {
            Content::Scalar => {
                self.places[first] = Place { entry: place.entry + 1, value: place.value + 1 };
                return self.meanings[first].write(&leaf.values, place.value, out);
            }
            Content::Record(members) => {
                for (at, (name, member)) in members.iter().enumerate() {
                    out.extend([if at == 0 { "{" } else { "," }, name, ":"]);
                    self.write_json(member, out)?;
                }
                out.push('}');
            }
            Content::List { level, key, item } => {
                out.push(if key.is_some() { '{' } else { '[' });
                let mut more = definition > node.defined;
                if !more {
                    self.skip(node);
                }
                while more {
                    if let Some(key) = key {
                        let mut name = String::new();
                        self.write(key, &mut name)?;
                        out.extend([&json_string(&name), ":"]);
                    }
                    self.write_json(item, out)?;
                    more = leaf.repetitions.get(self.places[first].entry) == Some(level);
                    out.extend(more.then_some(','));
                }
                out.push(if key.is_some() { '}' } else { ']' });
            }
        }
        Some(Spelling::Literal)
    }

    fn write_json(&mut self, node: &Node, out: &mut String) -> Option<()> {
        let start = out.len();
        match self.write(node, out)? {
            Spelling::Null => out.push_str("null"),
            Spelling::Literal => {}
            Spelling::String if needs_no_escape(&out[start..]) => {
                out.insert(start, '"');
                out.push('"');
            }
            Spelling::String => {
                let string = json_string(&out[start..]);
                out.replace_range(start.., &string);
            }
        }
        Some(())
    }
}
