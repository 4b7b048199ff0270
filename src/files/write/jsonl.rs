//! Rows as JSON Lines.

use super::plain::{write_bool, write_count, write_float};
use crate::jobs::table::{Cell, Table};

pub(crate) struct JsonEncoder {
    /// What comes before each column's value: `{"hand":`, then `,"target":` and so on.
    keys: Vec<Vec<u8>>,
}

impl JsonEncoder {
    pub(crate) fn new(table: &Table) -> Self {
        let key = |(i, name): (usize, &String)| {
            let mut key: Vec<u8> = Vec::new();
            write_key(i, name, &mut key);
            key
        };
        Self { keys: table.keys().iter().enumerate().map(key).collect() }
    }

    pub(crate) fn row<'a>(&self, cells: impl Iterator<Item = Cell<'a>>, out: &mut Vec<u8>) {
        for (key, cell) in self.keys.iter().zip(cells) {
            out.extend_from_slice(key);
            write_json(&cell, out);
        }
        out.extend_from_slice(b"}\n");
    }
}

pub(crate) fn write_json(cell: &Cell<'_>, out: &mut Vec<u8>) {
    match *cell {
        Cell::Null => out.extend_from_slice(b"null"),
        Cell::Bool(value) => write_bool(value, out),
        Cell::Count(count) => write_count(count, out),
        Cell::Milli(value) => value.write(out),
        Cell::Float(value) => write_float(value, out),
        Cell::Plain(text) | Cell::Text(text) => write_string(text, out),
        Cell::Json(json) => out.extend_from_slice(json.as_bytes()),
        Cell::Cards(cards) => {
            write_list(cards.iter(), |&card, out| write_count(card.into(), out), out)
        }
        Cell::Solution(solution) => {
            out.push(b'"');
            solution.write(out);
            out.push(b'"');
        }
        Cell::Tags(tags) => {
            write_list(tags.iter(), |tag, out| write_string(tag.as_str(), out), out)
        }
        Cell::Lines(lines) | Cell::Words(lines) => {
            write_list(lines.iter(), |line, out| write_string(line, out), out)
        }
        Cell::List(items) => write_list(items.iter(), write_json, out),
        Cell::Record(members) => {
            for (i, (name, member)) in members.iter().enumerate() {
                write_key(i, name, out);
                write_json(member, out);
            }
            out.push(b'}');
        }
    }
}

fn write_key(place: usize, name: &str, out: &mut Vec<u8>) {
    out.push(if place == 0 { b'{' } else { b',' });
    write_string(name, out);
    out.push(b':');
}

fn write_string(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

fn write_list<T>(
    items: impl Iterator<Item = T>,
    write_item: impl Fn(T, &mut Vec<u8>),
    out: &mut Vec<u8>,
) {
    out.push(b'[');
    for (i, item) in items.enumerate() {
        out.extend((i > 0).then_some(b','));
        write_item(item, out);
    }
    out.push(b']');
}
