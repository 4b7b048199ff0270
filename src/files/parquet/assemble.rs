//! Puts a column's leaves together again, into one value for each row.

use std::ops::Range;

use parquet::basic::{ConvertedType, Repetition};
use parquet::schema::types::Type;

use super::leaf::{Leaf, Place};
use super::scalar::{Meaning, Spelling};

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

/// A definition level and a repetition level.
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
    /// older spellings too. `depth` is where its parent is defined and repeats.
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

    /// The text of the column's value in the next row.
    pub(super) fn next(&mut self, column: &Node) -> Option<(Spelling, String)> {
        let is_nested = !matches!(column.content, Content::Scalar);
        let mut text = String::with_capacity(if is_nested { self.last_length } else { 0 });
        let spelling = self.write(column, Depth::default(), &mut text)?;
        self.last_length = text.len();
        Some((spelling, text))
    }

    /// Whether the rows so far have used up all of the column's entries.
    pub(super) fn has_finished(&self, column: &Node) -> bool {
        column.leaves.clone().all(|at| self.places[at].entry == self.leaves[at].definitions.len())
    }

    /// Passes over one entry in each of a node's leaves, all of which must have these levels.
    fn take(&mut self, node: &Node, definition: i16, repetition: i16) -> Option<()> {
        for at in node.leaves.clone() {
            let (leaf, entry) = (&self.leaves[at], &mut self.places[at].entry);
            if (*leaf.definitions.get(*entry)?, leaf.repetitions[*entry])
                != (definition, repetition)
            {
                return None;
            }
            *entry += 1;
        }
        Some(())
    }

    /// `expected` has the least definition level, and the repetition level, of the node's next entry.
    fn write(&mut self, node: &Node, expected: Depth, out: &mut String) -> Option<Spelling> {
        if node.leaves.is_empty() {
            return Some(Spelling::Null);
        }
        let first = node.leaves.start;
        let (leaf, place) = (self.leaves.get(first)?, self.places[first]);
        let definition = *leaf.definitions.get(place.entry)?;
        if definition < node.defined {
            self.take(node, expected.definition, expected.repetition)?;
            return Some(Spelling::Null);
        }
        match &node.content {
            Content::Scalar => {
                self.take(node, node.defined, expected.repetition)?;
                self.places[first].value += 1;
                return self.meanings[first].write(&leaf.values, place.value, out);
            }
            Content::Record(members) => {
                for (at, (name, member)) in members.iter().enumerate() {
                    out.extend([if at == 0 { "{" } else { "," }, name, ":"]);
                    self.write_json(member, Depth { definition: node.defined, ..expected }, out)?;
                }
                out.push('}');
            }
            Content::List { level, key, item } => {
                out.push(if key.is_some() { '{' } else { '[' });
                let mut more = definition > node.defined;
                if !more {
                    self.take(node, node.defined, expected.repetition)?;
                }
                let mut inner = Depth { definition: node.defined + 1, ..expected };
                while more {
                    if let Some(key) = key {
                        let mut name = String::new();
                        self.write(key, inner, &mut name)?;
                        out.extend([&json_string(&name), ":"]);
                    }
                    self.write_json(item, inner, out)?;
                    inner.repetition = *level;
                    more = leaf.repetitions.get(self.places[first].entry) == Some(level);
                    out.extend(more.then_some(','));
                }
                out.push(if key.is_some() { '}' } else { ']' });
            }
        }
        Some(Spelling::Literal)
    }

    fn write_json(&mut self, node: &Node, expected: Depth, out: &mut String) -> Option<()> {
        let start = out.len();
        match self.write(node, expected, out)? {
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

#[cfg(test)]
mod tests {
    use parquet::schema::parser::parse_message_type;

    use super::*;
    use crate::files::parquet::leaf::Values;

    /// One column's rows as JSON. Each leaf is its definitions and repetitions, and holds 1, 2, 3...
    fn rows(column: &str, levels: &[(&[i16], &[i16])]) -> Option<Vec<String>> {
        let schema = parse_message_type(&format!("message m {{ {column} }}")).unwrap();
        let node = Node::of(&schema.get_fields()[0], Depth::default(), 0);
        let leaf = |(definitions, repetitions): &(&[i16], &[i16])| Leaf {
            definitions: definitions.to_vec(),
            repetitions: repetitions.to_vec(),
            values: Values::Int32((1..9).collect()),
        };
        let leaves: Vec<Leaf> = levels.iter().map(leaf).collect();
        let mut assembler = Assembler::new(&leaves, &[Meaning::Plain; 2]);
        let rows = levels[0].1.iter().filter(|&&level| level == 0).map(|_| {
            match assembler.next(&node)? {
                (Spelling::Null, _) => Some("null".to_owned()),
                (_, text) => Some(text),
            }
        });
        rows.collect::<Option<_>>().filter(|_| assembler.has_finished(&node))
    }

    #[test]
    fn every_spelling_of_a_list_is_read() {
        let levels: (&[i16], &[i16]) = (&[2, 2, 1, 0], &[0, 1, 0, 0]);
        for (entry, first) in [
            ("repeated group list { required int32 element; }", "[1,2]"),
            ("repeated int32 element;", "[1,2]"),
            ("repeated group array { required int32 a; }", r#"[{"a":1},{"a":2}]"#),
            ("repeated group hand_tuple { required int32 a; }", r#"[{"a":1},{"a":2}]"#),
        ] {
            let column = format!("optional group hand (LIST) {{ {entry} }}");
            assert_eq!(rows(&column, &[levels]).unwrap(), [first, "[]", "null"], "{entry}");
        }
        assert_eq!(
            rows("repeated int32 hand;", &[(&[1, 1, 0], &[0, 1, 0])]).unwrap(),
            ["[1,2]", "[]"]
        );
    }

    #[test]
    fn leaves_that_contradict_each_other_are_refused() {
        let column = "optional group m (MAP) { repeated group e { required int32 key; optional int32 value; } }";
        let keys: (&[i16], &[i16]) = (&[2, 2, 0], &[0, 1, 0]);
        assert_eq!(
            rows(column, &[keys, (&[3, 2, 0], keys.1)]).unwrap(),
            [r#"{"1":1,"2":null}"#, "null"]
        );
        for values in [
            (&[3, 2, 1][..], keys.1),
            (&[3, 1, 0], keys.1),
            (&[3, 7, 0], keys.1),
            (&[3, 2, 0], &[0, 0, 1]),
            (&[3, 2, 0, 3], &[0, 1, 0, 1]),
            (&[3, 2], &[0, 1]),
        ] {
            assert_eq!(rows(column, &[keys, values]), None, "{values:?}");
        }
    }
}
