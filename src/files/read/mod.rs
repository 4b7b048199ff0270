//! People's files to rows. Every command that reads a file comes through here.

mod columns;
mod decode;
mod delimited;
mod json;
#[cfg(feature = "parquet")]
mod parquet;
mod replies;
mod row;
mod source;

use std::io::{BufRead, Read};

pub(crate) use columns::PuzzleColumns;
#[cfg(feature = "parquet")]
pub(crate) use parquet::silence_guarded_panics;
pub(crate) use row::{Field, Row};
pub(crate) use source::Source;

use self::decode::Decoder;
use crate::error::{Error, Result, invalid};
use crate::game::Faces;
use crate::jobs::table::{Column, ColumnType};
use crate::observer::Observer;
use crate::text::word_enum;

/// How much text is looked at to tell a file's outline.
const SAMPLE_BYTES: u64 = 1 << 18;
/// How many rows are looked at to find the columns.
const SAMPLE_ROWS: usize = 50;
/// A chunk of rows ends at either of these.
const CHUNK_ROWS: usize = 1024;
const CHUNK_BYTES: usize = 1 << 20;

word_enum! {
    /// How a file is laid out.
    pub(crate) enum InputFormat {
        Csv = "csv",
        Tsv = "tsv",
        Jsonl = "jsonl",
        Json = "json",
        Parquet = "parquet",
        Text = "text",
    }
}

/// How to read a file of puzzles. Whatever is left out is found from the file itself.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileOptions {
    /// The hand's column: a name, a dotted path, or several names with commas, one for each card.
    pub hand_column: Option<String>,
    /// The target's column.
    pub target_column: Option<String>,
    /// The last number of each hand is its target.
    pub target_last: bool,
    /// The column of replies to grade.
    pub answer_column: Option<String>,
    /// Jack, queen and king are worth 10, not 11, 12 and 13.
    pub faces_ten: bool,
    /// Leave CSV text exactly as it is, even where a spreadsheet would run it as a formula.
    pub keep_formulas: bool,
    pub(crate) format: Option<InputFormat>,
}

impl FileOptions {
    pub(crate) fn faces(&self) -> Faces {
        Faces::new(self.faces_ten)
    }
}

/// Some rows, parsed no further than is needed to tell where they end. Workers do the rest.
#[derive(Clone)]
pub(crate) enum Chunk {
    Records(Vec<csv::StringRecord>),
    Json(Vec<String>),
    #[cfg(feature = "parquet")]
    Parquet(crate::files::parquet::Leaves),
}

type Chunks<'a> = Box<dyn Iterator<Item = Result<Chunk>> + Send + 'a>;

/// A file's columns, and how to turn its chunks into rows.
pub(crate) struct Outline {
    /// The file as messages name it.
    pub(crate) name: String,
    pub(crate) columns: Vec<Column>,
    /// The first few rows.
    pub(crate) sample: Vec<Row>,
    /// Whether the file is plain text, with one hand a line and no header.
    is_text: bool,
    unguard: bool,
    #[cfg(feature = "parquet")]
    pub(crate) parquet: Option<std::sync::Arc<crate::files::parquet::FileSchema>>,
}

impl Outline {
    fn new(source: &Source, columns: Vec<Column>) -> Self {
        Self {
            name: source.name.clone(),
            columns,
            sample: Vec::new(),
            is_text: false,
            unguard: false,
            #[cfg(feature = "parquet")]
            parquet: None,
        }
    }

    pub(crate) fn is_parquet(&self) -> bool {
        #[cfg(feature = "parquet")]
        return self.parquet.is_some();
        #[cfg(not(feature = "parquet"))]
        false
    }

    fn text_columns(names: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<Column> {
        names.into_iter().map(|name| Column::new(name.as_ref(), ColumnType::Text, "")).collect()
    }

    pub(crate) fn rows(&self, chunk: &Chunk) -> Result<Vec<Row>> {
        let rows = match chunk {
            Chunk::Records(records) => {
                Ok(records.iter().map(|record| delimited::row(record, self)).collect())
            }
            Chunk::Json(items) => json::rows(items, &self.columns),
            #[cfg(feature = "parquet")]
            Chunk::Parquet(leaves) => {
                parquet::rows(leaves, self.parquet.as_ref().expect("the file is Parquet"))
            }
        };
        rows.map_err(|error| error.at(&self.name))
    }
}

/// An open file of rows.
pub(crate) struct Input<'a> {
    pub(crate) outline: Outline,
    pub(crate) chunks: Chunks<'a>,
}

impl<'a> Input<'a> {
    /// With `typed`, the columns of a JSON file get the types of their values.
    pub(crate) fn open(
        source: &'a Source,
        options: &FileOptions,
        typed: bool,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let (mut outline, mut chunks) = Self::open_format(source, options, typed, observer)
            .map_err(|error| source.locate(error))?;
        let mut first: Vec<Result<Chunk>> = Vec::new();
        while outline.sample.len() < SAMPLE_ROWS
            && let Some(chunk) = chunks.next()
        {
            let chunk = chunk.map_err(|error| source.locate(error))?;
            outline.sample.extend(outline.rows(&chunk)?.into_iter().take(SAMPLE_ROWS));
            first.push(Ok(chunk));
        }
        let rest = chunks.map(|chunk| chunk.map_err(|error| source.locate(error)));
        Ok(Self { outline, chunks: Box::new(first.into_iter().chain(rest)) })
    }

    fn open_format(
        source: &'a Source,
        options: &FileOptions,
        typed: bool,
        observer: &'a dyn Observer,
    ) -> Result<(Outline, Chunks<'a>)> {
        let mut bytes = source.open()?;
        let (magic, _) = peek(&mut bytes, 4096).map_err(|cause| source.failed(&cause))?;
        if options
            .format
            .map_or(magic.starts_with(b"PAR1"), |format| format == InputFormat::Parquet)
        {
            #[cfg(feature = "parquet")]
            return parquet::open(source, bytes);
            #[cfg(not(feature = "parquet"))]
            return Err(crate::files::write::Format::Parquet.left_out());
        }
        let mut text: Box<dyn BufRead + Send + 'a> =
            Box::new(Decoder::new(bytes, &magic, &source.name, observer)?);
        let (sample, whole) =
            peek(&mut text, SAMPLE_BYTES).map_err(|cause| source.failed(&cause))?;
        let sample = String::from_utf8_lossy(&sample);
        // A cut line could mislead.
        let sample = if whole {
            &sample[..]
        } else {
            &sample[..sample.rfind(['\n', '\r']).unwrap_or(sample.len())]
        };
        if whole && sample.trim().is_empty() {
            return Err(invalid!("it is empty; give a file with at least one hand"));
        }
        match (options.format, json::detect(sample)) {
            (None | Some(InputFormat::Json | InputFormat::Jsonl), Some(style)) => {
                json::open(source, text, style, typed)
            }
            (Some(InputFormat::Json | InputFormat::Jsonl), None) => {
                json::open(source, text, json::Style::Lines, typed)
            }
            _ => delimited::open(source, text, sample, options, observer),
        }
    }

    /// Visits every row in order, with its number from 1.
    pub(crate) fn for_each(self, mut visit: impl FnMut(u64, &Row) -> Result<()>) -> Result<()> {
        let mut number: u64 = 0;
        for chunk in self.chunks {
            for row in self.outline.rows(&chunk?)? {
                number += 1;
                visit(number, &row).map_err(|error| {
                    error.at(format_args!("{}, row {number}", self.outline.name))
                })?;
            }
        }
        Ok(())
    }
}

/// The first bytes of a stream, which stay in it, and whether they are all of it.
fn peek<'a>(
    stream: &mut Box<dyn BufRead + Send + 'a>,
    most: u64,
) -> std::io::Result<(Vec<u8>, bool)> {
    let mut start: Vec<u8> = Vec::new();
    stream.take(most).read_to_end(&mut start)?;
    let rest = std::mem::replace(stream, Box::new(std::io::empty()));
    *stream = Box::new(std::io::Cursor::new(start.clone()).chain(rest));
    let whole = (start.len() as u64) < most;
    Ok((start, whole))
}

/// Groups items into chunks. The first chunks are small, so that a short file of slow rows still
/// uses every thread. An error comes after the items before it.
fn chunked<'a, T: 'a>(
    items: impl Iterator<Item = Result<T>> + Send + 'a,
    size: fn(&T) -> usize,
    wrap: fn(Vec<T>) -> Chunk,
) -> Chunks<'a> {
    let (mut items, mut seen, mut failure): (_, usize, Option<Error>) = (items.fuse(), 0, None);
    Box::new(std::iter::from_fn(move || {
        let (mut chunk, mut bytes): (Vec<T>, usize) = (Vec::new(), 0);
        while failure.is_none() && chunk.len() < chunk_rows(seen) && bytes < CHUNK_BYTES {
            match items.next() {
                Some(Ok(item)) => {
                    bytes += size(&item);
                    chunk.push(item);
                }
                Some(Err(error)) => failure = Some(error),
                None => break,
            }
        }
        seen += chunk.len();
        if chunk.is_empty() { failure.take().map(Err) } else { Some(Ok(wrap(chunk))) }
    }))
}

fn chunk_rows(seen: usize) -> usize {
    (1 + seen / 16).min(CHUNK_ROWS)
}

/// A small text file, such as a game or a model, in any encoding that rows may have.
pub(crate) fn read_text(source: &Source) -> Result<String> {
    const MOST: u64 = 1 << 20;
    let read = || -> Result<String> {
        let mut bytes = source.open()?;
        let (magic, _) = peek(&mut bytes, 4096).map_err(|cause| source.failed(&cause))?;
        let mut text: Vec<u8> = Vec::new();
        Decoder::new(bytes, &magic, &source.name, &())?
            .take(MOST)
            .read_to_end(&mut text)
            .map_err(|cause| source.failed(&cause))?;
        match text.len() as u64 {
            MOST => Err(invalid!(
                "it is over 1 MiB, too large for a game, model or template; check the path"
            )),
            _ => Ok(String::from_utf8_lossy(&text).replace("\r\n", "\n").replace('\r', "\n")),
        }
    };
    read().map_err(|error| source.locate(error))
}
