//! Numbers, hands and tags as plain text, which no format needs to quote or escape.

use crate::rating::Tags;

#[inline(always)]
pub(super) fn write_count(count: u128, out: &mut Vec<u8>) {
    // Most numbers are short, and for those a call to copy them costs more than the digits do.
    match count {
        0..10 => out.push(b'0' + count as u8),
        10..100 => out.extend_from_slice(&[b'0' + count as u8 / 10, b'0' + count as u8 % 10]),
        _ => write_long_count(count, out),
    }
}

fn write_long_count(count: u128, out: &mut Vec<u8>) {
    let mut digits = itoa::Buffer::new();
    out.extend_from_slice(match u64::try_from(count) {
        Ok(small) => digits.format(small).as_bytes(),
        Err(_) => digits.format(count).as_bytes(),
    });
}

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
