//! Rows as CSV.

use super::jsonl::write_json;
use super::plain::{write_bool, write_cards_and, write_count_and, write_float, write_tags};
use crate::files::guard::needs_guard;
use crate::jobs::table::{Cell, Table};

pub(crate) struct CsvEncoder {
    guard_formulas: bool,
    /// It is only asked whether a cell needs quotes, which any thread may do.
    dialect: csv_core::Writer,
}

/// A whole table as CSV.
pub(crate) fn to_csv<'a>(
    table: &Table,
    rows: impl IntoIterator<Item = impl IntoIterator<Item = Cell<'a>>>,
) -> Vec<u8> {
    let encoder = CsvEncoder::new(true);
    let mut bytes = encoder.header(table);
    rows.into_iter().for_each(|row| encoder.row(row.into_iter(), &mut bytes));
    bytes
}

impl CsvEncoder {
    pub(crate) fn new(guard_formulas: bool) -> Self {
        Self { guard_formulas, dialect: csv_core::Writer::new() }
    }

    pub(super) fn header(&self, table: &Table) -> Vec<u8> {
        let mut bytes: Vec<u8> = Vec::new();
        self.row(table.columns.iter().map(|column| Cell::Text(&column.name)), &mut bytes);
        bytes
    }

    pub(super) fn row<'a>(&self, cells: impl Iterator<Item = Cell<'a>>, out: &mut Vec<u8>) {
        for cell in cells {
            self.any_cell(&cell, out);
        }
        out.pop();
        out.push(b'\n');
    }

    /// As [`Self::row`], but written out cell by cell, so that each cell's type is settled at compile time.
    #[inline(always)]
    pub(super) fn short_row<const N: usize>(&self, cells: [Cell<'_>; N], out: &mut Vec<u8>) {
        const { assert!(N <= 10) };
        macro_rules! each_column {
            ($($column:literal)+) => {$(
                if let Some(cell) = cells.get($column) {
                    self.cell(cell, if $column + 1 == N { b'\n' } else { b',' }, out);
                }
            )+};
        }
        each_column!(0 1 2 3 4 5 6 7 8 9);
    }

    #[inline(never)]
    fn any_cell(&self, cell: &Cell<'_>, out: &mut Vec<u8>) {
        self.cell(cell, b',', out);
    }

    /// Writes a cell, and the byte that ends it.
    #[inline(always)]
    fn cell(&self, cell: &Cell<'_>, end: u8, out: &mut Vec<u8>) {
        match *cell {
            Cell::Null => {}
            Cell::Bool(value) => write_bool(value, out),
            Cell::Count(count) => return write_count_and(count, end, out),
            Cell::Milli(value) => value.write(out),
            Cell::Float(value) => write_float(value, out),
            Cell::Plain(text) => out.extend_from_slice(text.as_bytes()),
            Cell::Cards(cards) => return write_cards_and(cards, end, out),
            Cell::Solution(solution) => solution.write(out),
            Cell::Tags(tags) => write_tags(tags, out),
            Cell::Text(text) | Cell::Json(text) => self.text(text, out),
            Cell::Lines(lines) => self.text(&lines.join("\n"), out),
            Cell::Words(words) => self.text(&words.join(" "), out),
            Cell::List(_) | Cell::Record(_) => self.nested(*cell, out),
        }
        out.push(end);
    }

    fn nested(&self, cell: Cell<'_>, out: &mut Vec<u8>) {
        let mut json: Vec<u8> = Vec::new();
        write_json(&cell, &mut json);
        self.text(&String::from_utf8_lossy(&json), out);
    }

    fn text(&self, text: &str, out: &mut Vec<u8>) {
        let guard = (self.guard_formulas && needs_guard(text)).then_some(b'\'');
        let (text, dialect) = (text.as_bytes(), &self.dialect);
        // Spreadsheets in many locales split on semicolons or tabs, which would start a new, unguarded cell.
        let splits = |byte: &u8| matches!(byte, b',' | b';' | b'\t' | b'"' | b'\r' | b'\n');
        // With no early exit, many bytes are looked at at once.
        if !text.iter().fold(false, |found, byte| found | splits(byte)) {
            out.extend(guard);
            return out.extend_from_slice(text);
        }
        let quote = dialect.get_quote();
        out.push(quote);
        out.extend(guard);
        // At worst, every byte is a quote and is doubled.
        let start = out.len();
        out.resize(start + 2 * text.len(), 0);
        let (escape, doubled) = (dialect.get_escape(), dialect.get_double_quote());
        let (_, _, written) = csv_core::quote(text, &mut out[start..], quote, escape, doubled);
        out.truncate(start + written);
        out.push(quote);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::files::guard::unguard;

    fn written(text: &str) -> String {
        let mut out = Vec::new();
        CsvEncoder::new(true).text(text, &mut out);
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
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(24), failure_persistence: None, ..ProptestConfig::with_cases(500) })]

        #[test]
        fn any_text_survives_a_csv_reader(text in "['=+@1a,;\" \t\r\n-]{0,6}") {
            let line = format!("x,{}\n", written(&text));
            let mut reader = ::csv::ReaderBuilder::new().has_headers(false).from_reader(line.as_bytes());
            let record = reader.records().next().unwrap().unwrap();
            prop_assert_eq!(unguard(&record[1]), text);
        }
    }
}
