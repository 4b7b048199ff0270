//! Numbers, hands and tags as plain text, which no format needs to quote or escape.

use crate::rating::Tags;
use crate::text::{SHORT_NUMBERS, SHORT_TEXTS};

/// A count and the byte that follows it, in one write if the count is short.
#[inline(always)]
pub(super) fn write_count_and(count: u128, next: u8, out: &mut Vec<u8>) {
    if count >= SHORT_NUMBERS as u128 {
        write_long_count(count, out);
        return out.push(next);
    }
    let text = SHORT_TEXTS[count as usize];
    let (start, digits) = (out.len(), u32::from(text[3] % 4));
    let word =
        u32::from_le_bytes(text) << u8::BITS >> u8::BITS | u32::from(next) << (u8::BITS * digits);
    out.extend_from_slice(&word.to_le_bytes());
    out.truncate(start + digits as usize + 1);
}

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
#[cfg(feature = "sqlite")]
#[inline(always)]
pub(super) fn write_cards(cards: &[u32], out: &mut Vec<u8>) {
    write_cards_and(cards, b' ', out);
    out.pop();
}

/// `3 3 8 8`, and the byte that follows it.
#[inline(always)]
pub(super) fn write_cards_and(cards: &[u32], next: u8, out: &mut Vec<u8>) {
    let Some((&last, others)) = cards.split_last() else { return out.push(next) };
    for &card in others {
        write_count_and(card.into(), b' ', out);
    }
    write_count_and(last.into(), next, out);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_of_every_length_are_written_in_full() {
        for count in (0..1100).chain([u64::MAX.into(), u128::MAX]) {
            let mut out = b"x".to_vec();
            write_count_and(count, b',', &mut out);
            assert_eq!(out, format!("x{count},").as_bytes());
        }
    }
}
