//! Cells as CSV, and the guard that keeps a spreadsheet from running text as a formula.

use itertools::Itertools;

use super::table::{Cell, write_count};

#[inline(always)]
pub(super) fn write(cell: &Cell<'_>, guard_formulas: bool, out: &mut Vec<u8>) {
    match *cell {
        Cell::Null => {}
        Cell::Bool(true) => out.extend_from_slice(b"true"),
        Cell::Bool(false) => out.extend_from_slice(b"false"),
        Cell::Count(count) => write_count(count, out),
        Cell::Milli(difficulty) => difficulty.write(out),
        Cell::Float(value) => out.extend_from_slice(format!("{value:?}").as_bytes()),
        Cell::Plain(text) => out.extend_from_slice(text.as_bytes()),
        Cell::Text(text) | Cell::Json(text) => write_text(text, guard_formulas, out),
        Cell::Lines(lines) => write_text(&lines.iter().join("\n"), guard_formulas, out),
        Cell::Cards(cards) => {
            for (i, &card) in cards.iter().enumerate() {
                if i > 0 {
                    out.push(b' ');
                }
                write_count(card.into(), out);
            }
        }
        Cell::Tags(tags) if tags.is_empty() => {}
        Cell::Tags(tags) => {
            for tag in tags.iter() {
                out.extend_from_slice(tag.as_str().as_bytes());
                out.push(b' ');
            }
            out.pop();
        }
    }
}

fn write_text(text: &str, guard_formulas: bool, out: &mut Vec<u8>) {
    // Spreadsheets in many locales split on semicolons or tabs, which would start a new, unguarded cell.
    let quote = text.bytes().any(|byte| matches!(byte, b',' | b'"' | b'\n' | b'\r' | b';' | b'\t'));
    out.extend(quote.then_some(b'"'));
    out.extend((guard_formulas && needs_guard(text)).then_some(b'\''));
    for piece in text.split_inclusive('"') {
        out.extend_from_slice(piece.as_bytes());
        out.extend(piece.ends_with('"').then_some(b'"'));
    }
    out.extend(quote.then_some(b'"'));
}

/// Whether a spreadsheet could run this text. Text that looks already guarded is guarded again, so
/// that [`unguard`] always restores the original.
fn needs_guard(text: &str) -> bool {
    let bare = text.trim_start_matches('\'');
    let starts = bare.starts_with(['\t', '\r'])
        || bare.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    starts && !bare.trim().parse::<f64>().is_ok_and(f64::is_finite)
}

/// Undoes the formula guard.
pub(crate) fn unguard(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn written(text: &str) -> String {
        let mut out = Vec::new();
        write_text(text, true, &mut out);
        String::from_utf8(out).unwrap()
    }

    #[test]
    fn formulas_are_guarded_and_numbers_are_not() {
        assert_eq!(
            ["=1+1", "@x", "-1*2", " +a", "-5", "+2.5", "a=b"].map(written),
            ["'=1+1", "'@x", "'-1*2", "' +a", "-5", "+2.5", "a=b"]
        );
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn any_text_survives_a_csv_reader(text in "['=+@1a,;\" \t\r\n-]{0,6}") {
            let line = format!("x,{}\n", written(&text));
            let mut reader = ::csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let record = reader.records().next().unwrap().unwrap();
            prop_assert_eq!(unguard(&record[1]), text);
        }
    }
}
