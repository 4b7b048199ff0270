//! The records of CSV, TSV and plain text.

use std::io::{self, Read};

use csv::StringRecord;
use itertools::Itertools;

use super::chunk::{Chunk, chunked};
use super::dialect::{Dialect, dialect, is_blank, reader, starts_by_counting, title_lines};
use super::limits::{ROW_BYTES, check_columns, row_too_long};
use super::part::{Opened, Reading, Storage};
use super::source::Stream;
use super::types::{Inferred, Keys};
use super::{Field, Row};
use crate::error::{Result, invalid};
use crate::files::guard::unguard;
use crate::request::FileOptions;
use crate::text::{counted, quoted};

/// A last line that the reader adds. If it ends up inside a cell, a quote was never closed.
const END: &str = "\u{1e}end\u{1e}";
/// Once so many bytes have been read since the last row ended, the text is cut off.
const TOO_LONG: u64 = ROW_BYTES as u64 + 1;

pub(super) fn open<'a>(
    reading: Reading<'a>,
    text: Stream<'a>,
    sample: &str,
    options: &FileOptions,
) -> Result<Opened<'a>> {
    let source = reading.source;
    let dialect = dialect(sample, source, options)?;
    let is_text = dialect.is_none();
    let Dialect { delimiter, skipped, header, width, is_named, is_markdown } =
        dialect.unwrap_or_else(|| Dialect::text(title_lines(sample, options)));
    let is_framed = is_markdown
        && header.as_ref().is_some_and(|header| {
            [0, header.len() - 1].iter().all(|&edge| header[edge].trim().is_empty())
        });
    let tidied = move |record: StringRecord| {
        if is_markdown { markdown_cells(&record, is_framed) } else { record }
    };
    let header = header.map(tidied);
    if let titles @ 1.. = skipped - usize::from(header.is_some()) {
        reading.notice(format!("skipped {} above the data as a title", counted(titles, "line")));
    }
    if let Some(header) = header.as_ref().filter(|_| !is_named && !is_markdown) {
        let row = quoted(&header.iter().join(", "));
        reading.notice(format!(
            "took the row {row} as the header; if it is data, put a header above it"
        ));
    }
    if skipped == 0 && starts_by_counting(sample) {
        reading.notice(
            "the first line counts up from 0 and is read as a hand; delete it if it is a header",
        );
    }
    let unguarded =
        |name: &str| if options.keep_formulas { name.to_owned() } else { unguard(name).to_owned() };
    let keys = match &header {
        Some(header) => Keys::all(header.iter().map(unguarded), &Inferred::Text),
        None if is_text => Keys::all(["hand"], &Inferred::Text),
        None => Keys::all((1..=width).map(|number| format!("column_{number}")), &Inferred::Text),
    };
    let text = text.take(TOO_LONG).chain(io::Cursor::new(format!("\n{END}")));
    let mut records = reader(text, delimiter, !is_text && !is_markdown).into_records();
    let mut above = skipped + usize::from(is_markdown);
    let mut next_row = move || {
        while let Some(record) = records.next() {
            let (text, _) = records.reader_mut().get_mut().get_mut();
            if text.limit() == 0 {
                return Err(row_too_long());
            }
            text.set_limit(TOO_LONG);
            let record = record.map_err(|cause| source.failed(&cause.into()))?;
            check_columns(record.len())?;
            if is_blank(&record) || record.get(0) == Some(END) {
                continue;
            }
            if above > 0 {
                above -= 1;
                continue;
            }
            if record.iter().next_back().is_some_and(|cell| cell.ends_with(END)) {
                return Err(invalid!(
                    "a quote that opens in the row at line {} is never closed; close it, or double a quote that is text",
                    record.position().map_or(0, csv::Position::line)
                ));
            }
            return Ok(Some(tidied(record)));
        }
        Ok(None)
    };
    let records = std::iter::from_fn(move || next_row().transpose());
    let part = reading.part(keys, if is_text { Storage::Lines } else { Storage::Table });
    Ok((part, chunked(records, |record| record.as_slice().len(), Chunk::Records)))
}

/// Without the padding, and without the empty cells outside a table's outer bars.
fn markdown_cells(record: &StringRecord, is_framed: bool) -> StringRecord {
    let is_outside =
        |at: usize, cell: &str| is_framed && cell.is_empty() && (at == 0 || at + 1 == record.len());
    let cells = record.iter().map(str::trim).enumerate();
    cells.filter(|&(at, cell)| !is_outside(at, cell)).map(|(_, cell)| cell).collect()
}

pub(super) fn row(record: &StringRecord, width: usize, unguards: bool) -> Row {
    let field = |cell: &str| Field::Text(if unguards { unguard(cell) } else { cell }.to_owned());
    let fields = record.iter().take(width).map(field).pad_using(width, |_| Field::Null).collect();
    let fault = record.iter().skip(width).find(|cell| !cell.trim().is_empty()).map(|first| {
        format!(
            "the row has {} cells where the file has {width}, so {} has no column; put quotes around a cell that holds the delimiter (the extra cells: {})",
            record.len(),
            quoted(first),
            quoted(&record.iter().skip(width).join(", "))
        )
    });
    Row { fault, ..Row::new(fields) }
}
