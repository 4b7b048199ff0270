//! Numbers, hands and tags as plain text, which no format needs to quote or escape.

use crate::rating::Tags;
use crate::text::write_count;

#[inline(always)]
pub(super) fn write_bool(value: bool, out: &mut Vec<u8>) {
    match value {
        true => out.extend_from_slice(b"true"),
        false => out.extend_from_slice(b"false"),
    }
}

pub(super) fn write_float(value: f64, out: &mut Vec<u8>) {
    out.extend_from_slice(format!("{value:?}").as_bytes());
}

/// `3 3 8 8`
#[inline(always)]
pub(super) fn write_cards(cards: &[u32], out: &mut Vec<u8>) {
    for (i, &card) in cards.iter().enumerate() {
        if i > 0 {
            out.push(b' ');
        }
        write_count(card.into(), out);
    }
}

/// `unique fraction`
#[inline(always)]
pub(super) fn write_tags(tags: Tags, out: &mut Vec<u8>) {
    if !tags.is_empty() {
        for tag in tags.iter() {
            out.extend_from_slice(tag.as_str().as_bytes());
            out.push(b' ');
        }
        out.pop();
    }
}
