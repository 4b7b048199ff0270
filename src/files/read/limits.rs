//! How large a row may be. A small compressed file can hold a huge one, so each reader stops at the
//! limit, and does not wait for the row's end.

use crate::error::{Error, Result, refused};
use crate::text::grouped;

/// Hundreds of long replies fit in one row.
pub(super) const ROW_BYTES: usize = 64 << 20;
/// A spreadsheet has at most 16,384.
const COLUMNS: usize = 20_000;
/// The text of a file that is held in memory: one JSON object, a workbook, or a sample of an Inspect log.
pub(super) const HELD_BYTES: u64 = 1 << 30;

pub(super) fn row_too_long() -> Error {
    refused!(
        "a row is over {} MiB, the limit for one; check for a quote that is never closed or for lost line ends, or shorten it",
        ROW_BYTES >> 20
    )
}

pub(super) fn check_row(bytes: usize) -> Result<()> {
    if bytes > ROW_BYTES { Err(row_too_long()) } else { Ok(()) }
}

pub(super) fn check_columns(columns: usize) -> Result<()> {
    match columns > COLUMNS {
        true => Err(refused!(
            "it has {} columns, and the limit is {}; check for lost line ends, or keep only the columns that you need",
            grouped(columns),
            grouped(COLUMNS)
        )),
        false => Ok(()),
    }
}

pub(super) fn check_held(bytes: u64) -> Result<()> {
    match bytes > HELD_BYTES {
        true => Err(refused!(
            "it unpacks to over {} GiB, the limit for a file that is held in memory; save it as JSON Lines or CSV, with one row a line",
            HELD_BYTES >> 30
        )),
        false => Ok(()),
    }
}
