//! Cells as JSON Lines.

use super::table::{Cell, Table, write_count};

/// What comes before each column's value: `{"hand":`, then `,"target":` and so on.
pub(super) fn keys(table: &Table) -> Vec<Vec<u8>> {
    let key = |(i, name): (usize, &String)| {
        let mut key = vec![if i == 0 { b'{' } else { b',' }];
        write_string(name, &mut key);
        key.push(b':');
        key
    };
    table.keys().iter().enumerate().map(key).collect()
}

pub(super) fn write(cell: &Cell<'_>, out: &mut Vec<u8>) {
    match *cell {
        Cell::Null => out.extend_from_slice(b"null"),
        Cell::Bool(_) | Cell::Count(_) | Cell::Milli(_) | Cell::Float(_) => {
            super::csv::write(cell, false, out)
        }
        Cell::Plain(text) | Cell::Text(text) => write_string(text, out),
        Cell::Json(json) => out.extend_from_slice(json.as_bytes()),
        Cell::Cards(cards) => {
            write_list(cards.iter(), |&card, out| write_count(card.into(), out), out)
        }
        Cell::Tags(tags) => {
            write_list(tags.iter(), |tag, out| write_string(tag.as_str(), out), out)
        }
        Cell::Lines(lines) => write_list(lines.iter(), |line, out| write_string(line, out), out),
    }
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
