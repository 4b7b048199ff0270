//! Finds the delimiter and the header of CSV, TSV or plain text, from its first lines.

use std::io::Read;

use csv::{ReaderBuilder, StringRecord};
use itertools::Itertools;

use super::Source;
use super::guesses::names_a_hand;
use crate::error::{Problem, Result, unmet};
use crate::game::{Faces, read_card};
use crate::request::{FileOptions, InputFormat};

/// A delimiter for files of one column, whose cells may then hold commas.
pub(super) const NO_DELIMITER: u8 = 0x1f;
/// How many records are looked at for a header.
const HEAD: usize = 40;
pub(super) struct Dialect {
    pub(super) delimiter: u8,
    /// The records before the first row of data, of which the last is the header if there is one.
    pub(super) skipped: usize,
    pub(super) header: Option<StringRecord>,
    pub(super) width: usize,
    /// Whether the header is known as one by the names in it.
    pub(super) is_named: bool,
    /// Whether a line of dashes follows the header.
    pub(super) is_markdown: bool,
}

impl Dialect {
    /// Plain text, after so many lines of title.
    pub(super) fn text(skipped: usize) -> Self {
        Self {
            delimiter: NO_DELIMITER,
            skipped,
            header: None,
            width: 1,
            is_named: false,
            is_markdown: false,
        }
    }

    fn under_header(records: &[StringRecord], at: usize, delimiter: u8) -> Self {
        Self {
            delimiter,
            header: Some(records[at].clone()),
            width: records[at].len(),
            is_markdown: delimiter == b'|' && records.get(at + 1).is_some_and(is_rule),
            ..Self::text(at + 1)
        }
    }
}

pub(super) fn is_blank(record: &StringRecord) -> bool {
    record.iter().all(|cell| cell.trim().is_empty())
}

fn filled(record: &StringRecord) -> usize {
    record.iter().filter(|cell| !cell.trim().is_empty()).count()
}

/// Whether a record holds a hand, in one cell or in several.
fn is_data(record: &StringRecord, options: &FileOptions) -> bool {
    record.iter().any(|cell| options.is_hand(cell))
        || (filled(record) > 1 && record.iter().all(|cell| cell.is_empty() || is_card(cell)))
        || options.is_hand(&record.iter().join(","))
}

fn is_card(text: &str) -> bool {
    read_card(text, Faces::Ranked).is_ok()
}

/// Whether a record holds a hand with a slip in it, such as `3 3 8 x`, and so is no header.
fn is_spoilt_data(record: &StringRecord) -> bool {
    let is_nearly_a_hand = |items: &[&str]| {
        let numbers = items.iter().filter(|item| is_card(item) && item.contains(char::is_numeric));
        items.len() > 2 && is_card(items[0]) && 2 * numbers.count() > items.len()
    };
    let words = |cell| str::split(cell, [' ', ',', '[', ']']).filter(|word| !word.is_empty());
    is_nearly_a_hand(&record.iter().collect_vec())
        || record.iter().any(|cell| is_nearly_a_hand(&words(cell).collect_vec()))
}

/// Whether a record is a line like `|---|:-:|` in a Markdown table.
fn is_rule(record: &StringRecord) -> bool {
    let text = record.as_slice();
    text.contains('-') && text.bytes().all(|byte| b"-:+ ".contains(&byte))
}

pub(super) fn reader<R: Read>(text: R, delimiter: u8, quoting: bool) -> csv::Reader<R> {
    ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(delimiter)
        .quoting(quoting)
        .from_reader(text)
}

fn head(sample: &str, delimiter: u8) -> Vec<StringRecord> {
    reader(sample.as_bytes(), delimiter, true)
        .into_records()
        .map_while(Result::ok)
        .filter(|record| !is_blank(record))
        .take(HEAD)
        .collect()
}

/// The header that names a hand's column. A title may come first, even one like "Puzzles".
fn named_header(records: &[StringRecord], delimiter: u8, options: &FileOptions) -> Option<Dialect> {
    let is_header = |record: &StringRecord| names_a_hand(&record.iter().collect_vec(), options);
    let mut headers = records
        .iter()
        .enumerate()
        .take_while(|(_, record)| is_header(record) || !is_data(record, options))
        .filter(|(_, record)| is_header(record));
    let first = headers.next()?;
    let (at, header) = if filled(first.1) == 1 { headers.next().unwrap_or(first) } else { first };
    let delimiter = if header.len() == 1 { NO_DELIMITER } else { delimiter };
    Some(Dialect { is_named: true, ..Dialect::under_header(records, at, delimiter) })
}

/// A table by its shape alone: it starts at the first record of the usual width.
fn any_table(records: &[StringRecord], delimiter: u8, options: &FileOptions) -> Option<Dialect> {
    let widths = records.iter().map(StringRecord::len);
    let count = |width: usize| widths.clone().filter(|&other| other == width).count();
    let width = widths.clone().max_by_key(|&width| (count(width), width))?;
    let at = records.iter().position(|record| {
        is_data(record, options) || (record.len() == width && (width == 1 || filled(record) > 1))
    })?;
    let with_header = Dialect::under_header(records, at, delimiter);
    let has_header = with_header.is_markdown
        || !(is_data(&records[at], options) || is_spoilt_data(&records[at]));
    Some(if has_header {
        Dialect { width, ..with_header }
    } else {
        Dialect { delimiter, width, ..Dialect::text(at) }
    })
}

/// The dialect of a table, or nothing for plain text.
pub(super) fn dialect(
    sample: &str,
    source: &Source,
    options: &FileOptions,
) -> Result<Option<Dialect>> {
    let delimiters: &[u8] = match options.input_format {
        Some(InputFormat::Text) => return Ok(None),
        Some(InputFormat::Tsv) => b"\t",
        _ => b"|\t;,",
    };
    let heads =
        delimiters.iter().map(|&delimiter| (head(sample, delimiter), delimiter)).collect_vec();
    let named = heads
        .iter()
        .filter_map(|(records, delimiter)| {
            Some((named_header(records, *delimiter, options)?, records))
        })
        .collect_vec();
    // Under a wrong delimiter, text in a cell can look like a wider header. None comes after data.
    let start = |record: &StringRecord| record.position().map(csv::Position::byte);
    let data = named
        .iter()
        .filter_map(|(dialect, records)| {
            start(records[dialect.skipped..].iter().find(|record| is_data(record, options))?)
        })
        .min();
    let above_data =
        |dialect: &Dialect| data.is_none() || dialect.header.as_ref().and_then(start) < data;
    let headers = named.into_iter().map(|(dialect, _)| dialect).filter(above_data);
    if let Some(dialect) = headers.max_by_key(|dialect| dialect.width) {
        return Ok(Some(dialect));
    }
    let tables =
        heads.iter().filter_map(|(records, delimiter)| any_table(records, *delimiter, options));
    let table =
        tables.max_by_key(|dialect| (dialect.width > 1 && dialect.header.is_some(), dialect.width));
    let lines =
        sample.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).take(HEAD).collect_vec();
    let hands = lines.iter().filter(|line| options.is_hand(line)).count();
    let is_wide = table.as_ref().is_some_and(|table| table.width > 1);
    let is_table = options.hand_column.is_some()
        || (is_wide
            && (2 * hands < lines.len()
                || table.as_ref().is_some_and(|table| table.header.is_some())));
    if is_table {
        return Ok(table.map(|table| {
            if is_wide { table } else { Dialect { delimiter: NO_DELIMITER, ..table } }
        }));
    }
    // In `3,3,8,8,24`, the last cell may be a card or the target.
    let spreadsheet = options.input_format.is_some() || source.has_extension(&["csv", "tsv"]);
    let spaced_header = !options.is_hand(lines.first().unwrap_or(&""))
        && lines
            .iter()
            .take(1)
            .flat_map(|line| line.split_whitespace())
            .last()
            .is_some_and(|word| word.eq_ignore_ascii_case("target"));
    let is_closed = |line: &&str| line.contains(['=', ':', '>', '→', ']', ')']);
    let is_open_ended = is_wide && !lines.iter().all(is_closed);
    if ((is_open_ended && spreadsheet) || spaced_header) && !options.target_last {
        return Err(unmet!(
            Problem::UnclearColumn,
            "no header says which of its columns are cards; pass ",
            FileOptions::INPUT_FORMAT.to("text"),
            " if each line is one hand, or ",
            FileOptions::TARGET_LAST,
            " if each line ends in its target"
        ));
    }
    Ok(None)
}

/// The lines above plain text's first hand that are a title: comments, or words set off by a blank line.
pub(super) fn title_lines(sample: &str, options: &FileOptions) -> usize {
    let sample = sample.replace("\r\n", "\n");
    let above = sample
        .split(['\n', '\r'])
        .map(str::trim)
        .take_while(|line| !options.is_hand(line))
        .collect_vec();
    let is_words = |line: &&str| line.split_whitespace().next().is_none_or(|word| !is_card(word));
    let set_off = above.last() == Some(&"")
        && above.iter().all(is_words)
        && above.len() < sample.split(['\n', '\r']).count();
    above
        .iter()
        .filter(|line| !line.is_empty())
        .take_while(|line| set_off || line.starts_with('#'))
        .count()
}

/// Whether the first line is `0,1,2,3`, which is a hand, but also how pandas heads unnamed columns.
pub(super) fn starts_by_counting(sample: &str) -> bool {
    let line = sample.split(['\n', '\r']).next().unwrap_or_default();
    let cells = line.split([',', ';', '\t']).skip_while(|cell| cell.is_empty()).collect_vec();
    cells.len() > 1 && cells.iter().enumerate().all(|(at, cell)| *cell == at.to_string())
}
