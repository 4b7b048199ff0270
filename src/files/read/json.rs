//! JSON Lines and JSON arrays, one item at a time. Values pass through as the text that they were.
//!
//! A later item may bring a new key, and CSV needs all its columns first. So a file is read twice.
//! A stream cannot be, and has its columns fixed by its first items.

use std::collections::HashMap;
use std::io::{self, BufRead, Read};

use serde::de::IgnoredAny;

use super::chunk::{Chunk, Chunks, chunked};
use super::decode::decoded;
use super::limits::{HELD_BYTES, ROW_BYTES, check_held, check_row};
use super::part::{Opened, Reading, Storage, Survey};
use super::source::{Stream, put_back};
use super::types::{Inferred, Keys};
use super::wrapped::{Wrapped, unwrap};
use super::{Field, Row, Source};
use crate::error::{Error, Result, invalid};
use crate::files::members::{Members, members};
use crate::game::Notation;
use crate::parallel::in_order;
use crate::text::{grouped, quoted};

/// How many items of a stream fix its columns, unless fewer take so many bytes.
const STREAM_SAMPLE: usize = 10_000;
const STREAM_SAMPLE_BYTES: usize = 4 * ROW_BYTES;
/// The column of items that are not objects.
const BARE: &str = "hand";

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Style {
    Lines,
    Array,
    /// Objects one after another, each over several lines.
    Sequence,
}

/// How a text holds JSON, if it does. Lines like `[3, 3, 8, 8]` are plain text.
pub(super) fn detect(sample: &str) -> Option<Style> {
    let sample = sample.trim_start();
    let mut lines = sample.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty());
    let line = lines.next()?;
    let inside = sample.get(1..)?.trim_start();
    match sample.as_bytes()[0] {
        _ if Notation::default().read(line).is_ok() => None,
        b'{' if line.trim_end() == "{" => Some(Style::Sequence),
        b'{' if inside.starts_with(['"', '}'])
            || inside.starts_with('\'') && line.contains(':') =>
        {
            Some(Style::Lines)
        }
        b'[' if inside.starts_with(['{', '[', '"', ']']) => Some(Style::Array),
        // A comment or a code fence above JSON Lines is a bad row, as it is anywhere below.
        _ if is_remark(line) => {
            lines.find(|line| !is_remark(line))?.starts_with("{\"").then_some(Style::Lines)
        }
        _ => None,
    }
}

fn is_remark(line: &str) -> bool {
    ["#", "//", "```"].iter().any(|mark| line.starts_with(mark))
}

/// Cuts text into items, and leaves it to the workers to check that each is JSON.
struct Items<'a> {
    text: Stream<'a>,
    style: Style,
    /// Whether the array's `[` has been read, and its `]` has not.
    inside: bool,
}

impl Items<'_> {
    /// The next item, which may be blank, and whether the text ended with it. One that is too long is cut.
    fn cut(&mut self) -> io::Result<(Vec<u8>, bool)> {
        let mut item: Vec<u8> = Vec::new();
        let (mut depth, mut in_string, mut escaped): (usize, bool, bool) = (0, false, false);
        loop {
            let buffer = self.text.fill_buf()?;
            if buffer.is_empty() {
                return Ok((item, true));
            }
            let end = match self.style {
                Style::Lines => memchr::memchr2(b'\n', b'\r', buffer),
                _ => buffer.iter().position(|&byte| {
                    match byte {
                        _ if in_string => {
                            (in_string, escaped) =
                                (escaped || byte != b'"', !escaped && byte == b'\\')
                        }
                        b'"' => in_string = true,
                        b'[' | b']'
                            if depth == 0
                                && self.style == Style::Array
                                && self.inside == (byte == b']') =>
                        {
                            self.inside = !self.inside;
                            return true;
                        }
                        b'[' | b'{' => depth += 1,
                        b']' | b'}' => depth = depth.saturating_sub(1),
                        b',' => return depth == 0,
                        b'\n' => return depth == 0 && self.style == Style::Sequence,
                        _ => {}
                    }
                    false
                }),
            };
            item.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            let used = end.map_or(buffer.len(), |end| end + 1);
            self.text.consume(used);
            if end.is_some() || item.len() > ROW_BYTES {
                return Ok((item, false));
            }
        }
    }
}

fn chunks<'a>(source: &'a Source, text: Stream<'a>, style: Style) -> Chunks<'a> {
    let mut items = Items { text, style, inside: false };
    let mut next_item = move || loop {
        let (item, ended) = items.cut().map_err(|cause| source.failed(&cause))?;
        check_row(item.len())?;
        if ended && std::mem::take(&mut items.inside) {
            return Err(invalid!(
                "its JSON array never ends; check whether the file was cut short, or has an unclosed quote or bracket"
            ));
        }
        match str::from_utf8(item.trim_ascii()).expect("decoded text is cut at ASCII bytes") {
            "" if ended => return Ok(None),
            "" => {}
            item => return Ok(Some(item.to_owned())),
        }
    };
    chunked(std::iter::from_fn(move || next_item().transpose()), String::len, Chunk::Json)
}

/// An object's members in order. Any other value is the one member [`BARE`].
fn fields(item: &str) -> serde_json::Result<Members<'_>> {
    if item.starts_with('{') {
        members(item)
    } else {
        Ok(vec![(BARE.into(), serde_json::from_str(item)?)])
    }
}

fn keys_of(items: &[String], survey: Survey) -> Keys {
    let mut keys = Keys::default();
    for members in items.iter().filter_map(|item| fields(item).ok()) {
        for (place, (name, value)) in members.into_iter().enumerate() {
            let seen = if survey == Survey::Types {
                Inferred::of_json(value.get())
            } else {
                Inferred::Nothing
            };
            keys.add(place, &name, seen);
        }
    }
    keys
}

fn items_of(chunk: &Chunk) -> &[String] {
    if let Chunk::Json(items) = chunk { items } else { &[] }
}

fn no_rows() -> Error {
    invalid!("it has no rows with a hand; give a file with at least one")
}

/// The whole text, if it is one JSON value. If not, what was read is put back.
pub(super) fn only_value(source: &Source, text: &mut Stream<'_>) -> Result<Option<String>> {
    struct Keeping<'s, 'a>(&'s mut Stream<'a>, Vec<u8>);
    impl Read for Keeping<'_, '_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).inspect(|&len| self.1.extend_from_slice(&buffer[..len]))
        }
    }
    let mut keeping = Keeping(text, Vec::new());
    let parsed = serde_json::from_reader(io::BufReader::new((&mut keeping).take(HELD_BYTES + 1)));
    let Keeping(text, read) = keeping;
    check_held(read.len() as u64)?;
    match parsed {
        Ok(IgnoredAny) => {
            String::from_utf8(read).map(Some).map_err(|it| source.failed(&io::Error::other(it)))
        }
        Err(cause) if cause.is_io() => Err(source.failed(&cause.into())),
        Err(_) => {
            put_back(text, read);
            Ok(None)
        }
    }
}

/// A file that is one object: a row, or a wrapping around the rows.
pub(super) fn open_object<'a>(reading: Reading<'_>, object: &str) -> Result<Opened<'a>> {
    let Wrapped { items, context } = unwrap(object.trim(), reading)?;
    let (mut part, chunks) = open_items(reading, items)?;
    part.context.splice(..0, context);
    Ok((part, chunks))
}

pub(super) fn open_items<'a>(reading: Reading<'_>, items: Vec<String>) -> Result<Opened<'a>> {
    items.iter().try_for_each(|item| check_row(item.len()))?;
    let keys = Some(keys_of(&items, reading.survey)).filter(|keys| !keys.fields.is_empty());
    let part = reading.part(keys.ok_or_else(no_rows)?, Storage::Json);
    Ok((part, chunked(items.into_iter().map(Ok), String::len, Chunk::Json)))
}

pub(super) fn open<'a>(reading: Reading<'a>, text: Stream<'a>, style: Style) -> Result<Opened<'a>> {
    let Reading { source, survey, observer, .. } = reading;
    let mut rest = chunks(source, text, style);
    let mut keys = Keys::default();
    let mut first: Vec<Result<Chunk>> = Vec::new();
    if survey == Survey::Nothing {
        return Ok((reading.part(keys, Storage::Json), rest));
    } else if source.is_rereadable() {
        let (bytes, quietly) = (source.open()?, Reading { observer: &(), ..reading });
        let text = if source.is_in_memory() { bytes } else { decoded(quietly, bytes)? };
        let again = chunks(source, text, style);
        let scan = |(): &mut (), chunk: Result<Chunk>| Ok(keys_of(items_of(&chunk?), survey));
        in_order(
            again,
            || (),
            scan,
            |found: Result<Keys>| {
                keys.extend(found?);
                observer.check().map(|()| true)
            },
        )?;
    } else {
        let (mut seen, mut bytes): (usize, usize) = (0, 0);
        while seen < STREAM_SAMPLE
            && bytes < STREAM_SAMPLE_BYTES
            && let Some(chunk) = rest.next().transpose()?
        {
            seen += items_of(&chunk).len();
            bytes += items_of(&chunk).iter().map(String::len).sum::<usize>();
            keys.extend(keys_of(items_of(&chunk), survey));
            first.push(Ok(chunk));
        }
    }
    let mut chunks = first.into_iter().chain(rest).peekable();
    if keys.fields.is_empty() {
        if let Some(Ok(Chunk::Json(items))) = chunks.peek()
            && let Err(cause) = serde_json::from_str::<IgnoredAny>(&items[0])
        {
            return Err(invalid!(
                "it is not valid JSON ({cause}, in {}); check whether it was cut short, or write one JSON object a line",
                quoted(&items[0])
            ));
        }
        return Err(no_rows());
    }
    Ok((reading.part(keys, Storage::Json), Box::new(chunks)))
}

pub(super) fn rows(items: &[String], keys: &Keys) -> Result<Vec<Row>> {
    let (columns, places): (_, HashMap<&str, usize>) =
        (&keys.fields, keys.names().zip(0..).collect());
    let row = |item: &String| -> Result<Row> {
        let mut row = Row::new(vec![Field::Null; columns.len()]);
        let members = fields(item).unwrap_or_else(|cause| {
            row.fault =
                Some(format!("the row {} is not valid JSON ({cause}); correct it", quoted(item)));
            Vec::new()
        });
        for (usual, (name, value)) in members.iter().enumerate() {
            let place = columns
                .get(usual)
                .filter(|column| column.0 == *name)
                .map(|_| usual)
                .or_else(|| places.get(&name[..]).copied());
            let place = place.ok_or_else(|| {
                invalid!("the key {} first appears after {} rows or {} MiB, too late for a stream; save the input to a file and give its name", quoted(name), grouped(STREAM_SAMPLE), STREAM_SAMPLE_BYTES >> 20)
            })?;
            if std::mem::replace(&mut row.fields[place], Field::from_json(value.get()))
                != Field::Null
            {
                row.fault = Some(format!("the row has the key {} twice; keep one", quoted(name)));
            }
        }
        Ok(row)
    };
    items.iter().map(row).collect()
}
