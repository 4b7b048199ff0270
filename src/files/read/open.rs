//! Opens one file in whatever format it has.

use std::io::{self, BufReader};

use zip::ZipArchive;

use super::decode::decoded;
use super::limits::check_held;
use super::part::{Opened, Reading};
use super::source::Stream;
use super::{delimited, inspect, json, workbook};
use crate::error::{Problem, Result, invalid, unmet};
use crate::request::{FileOptions, InputFormat};

/// How much text is looked at to tell a file's outline.
const SAMPLE_BYTES: usize = 1 << 18;

pub(super) fn open(reading: Reading<'_>) -> Result<Opened<'_>> {
    let Reading { source, options, .. } = reading;
    let open = || {
        let mut bytes = source.open()?;
        if source.is_in_memory() {
            return refuse_rows(options)
                .and_then(|()| json::open(reading, bytes, json::Style::Lines));
        }
        match (options.input_format, &source.peek(&mut bytes, 4)?[..]) {
            (_, b"PK\x03\x04") => {
                let file = source.seekable(bytes)?;
                // The workbook's reader has this type of archive too, so zip is compiled once.
                let copy = file.try_clone().map_err(|cause| source.failed(&cause))?;
                if let Ok(mut archive) = ZipArchive::new(BufReader::new(copy)) {
                    if let Some(samples) = inspect::samples(&mut archive)? {
                        return refuse_rows(options)
                            .and_then(|()| json::open_items(reading, samples));
                    }
                    let unpacked = archive.decompressed_size().unwrap_or(0);
                    check_held(unpacked.try_into().unwrap_or(u64::MAX))?;
                }
                let text = workbook::sheet_as_tsv(reading, file)?;
                let as_text = options.input_format.filter(|&format| format == InputFormat::Text);
                let input_format = as_text.or(Some(InputFormat::Tsv));
                let options = FileOptions { input_format, rows: None, ..options.clone() };
                open_text(reading, Box::new(io::Cursor::new(text)), &options)
            }
            (Some(InputFormat::Parquet), _) | (None, b"PAR1") => {
                refuse_rows(options)?;
                #[cfg(feature = "parquet")]
                return super::parquet::open(reading, bytes);
                #[cfg(not(feature = "parquet"))]
                Err(crate::request::Format::Parquet.left_out())
            }
            _ => open_text(reading, decoded(reading, bytes)?, options),
        }
    };
    open().map_err(|error| source.locate(error))
}

fn open_text<'a>(
    reading: Reading<'a>,
    mut text: Stream<'a>,
    options: &FileOptions,
) -> Result<Opened<'a>> {
    let sample = reading.source.peek(&mut text, SAMPLE_BYTES)?;
    let whole = sample.len() < SAMPLE_BYTES;
    let sample = String::from_utf8_lossy(&sample);
    // A cut line could mislead.
    let end = sample.rfind(['\n', '\r']).filter(|_| !whole);
    let sample = &sample[..end.unwrap_or(sample.len())];
    if whole && sample.trim().is_empty() {
        return Err(invalid!("it is empty; give a file with at least one hand"));
    }
    let style = match options.input_format {
        None => json::detect(sample),
        Some(InputFormat::Json | InputFormat::Jsonl) => {
            json::detect(sample).or(Some(json::Style::Lines))
        }
        _ => None,
    };
    let is_one_object = style.is_some()
        && sample.trim_start().starts_with('{')
        && options.input_format != Some(InputFormat::Jsonl);
    if is_one_object && let Some(object) = json::only_value(reading.source, &mut text)? {
        return json::open_object(reading, &object);
    }
    refuse_rows(options)?;
    match style {
        Some(style) => json::open(reading, text, style),
        None => delimited::open(reading, text, sample, options),
    }
}

fn refuse_rows(options: &FileOptions) -> Result<()> {
    match options.rows {
        Some(_) => Err(unmet!(
            Problem::BadSetting,
            "it is neither one JSON object nor a workbook, so it has only one table; leave out ",
            FileOptions::ROWS
        )),
        None => Ok(()),
    }
}
