//! One table of rows, from one file or from several in turn.

use std::iter;

use itertools::Itertools;

use super::chunk::{Chunk, Chunks};
use super::guesses::is_hand_name;
use super::limits::ROW_BYTES;
use super::open::open;
use super::outline::Outline;
#[cfg(feature = "parquet")]
use super::parquet;
use super::part::{PartFile, Reading, Storage, Survey};
use super::row::{Field, Row};
use super::selector::plain;
use super::source::Source;
use super::types::{Inferred, Keys};
use super::{delimited, json};
use crate::error::{Result, invalid};
use crate::files::members::members;
use crate::observer::Observer;
use crate::request::FileOptions;

/// How many rows are looked at to find the columns, unless fewer take as much as one row may.
const SAMPLE_ROWS: usize = 50;

/// Whether the rows are on their way to a format with types.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Typing {
    Untyped,
    /// Each row will be written once and unchanged, so Parquet's leaves can be copied.
    Copied,
    Rebuilt,
}

/// A chunk, and which file it is from.
pub(crate) struct PartChunk {
    part: usize,
    pub(crate) chunk: Chunk,
}

impl Outline {
    /// The table whose one row is this JSON object, unless that is empty. It needs no threads.
    pub(crate) fn of_row(object: &str) -> Result<Option<Self>> {
        let mut members = members(object)
            .map_err(|cause| invalid!("the row is no JSON object ({cause}); give one"))?;
        // A table of several tasks has each one's column for the hand in every row.
        members.retain(|(name, value)| value.get() != "null" || !is_hand_name(&plain(name)));
        if members.is_empty() {
            return Ok(None);
        }
        let keys = Keys::all(members.iter().map(|(name, _)| &name[..]), &Inferred::Nothing);
        let part = PartFile {
            name: "the row".to_owned(),
            keys,
            storage: Storage::Json,
            context: Vec::new(),
        };
        let mut outline = Self::new(vec![part], false)?;
        outline.sample =
            vec![Row::new(members.iter().map(|(_, it)| Field::from_json(it.get())).collect())];
        outline.places = outline.survey_places();
        Ok(Some(outline))
    }

    pub(crate) fn rows(&self, PartChunk { part: at, chunk }: &PartChunk) -> Result<Vec<Row>> {
        let (part, places) = &self.parts[*at];
        let rows = match chunk {
            Chunk::Records(records) => Ok(records
                .iter()
                .map(|record| delimited::row(record, places.len(), self.unguard))
                .collect()),
            Chunk::Json(items) => json::rows(items, &part.keys),
            #[cfg(feature = "parquet")]
            Chunk::Parquet(leaves) => parquet::rows(leaves, part),
        };
        let mut rows: Vec<Row> = rows.map_err(|error| error.at(&part.name))?;
        rows.iter_mut().for_each(|row| row.part = *at);
        if !places.iter().copied().eq(0..self.columns.len()) {
            for row in &mut rows {
                let own = std::mem::replace(&mut row.fields, vec![Field::Null; self.columns.len()]);
                own.into_iter().zip(places).for_each(|(field, &place)| row.fields[place] = field);
            }
        }
        Ok(rows)
    }
}

/// An open table.
pub(crate) struct Input<'a> {
    pub(crate) outline: Outline,
    pub(crate) chunks: Box<dyn Iterator<Item = Result<PartChunk>> + Send + 'a>,
}

impl<'a> Input<'a> {
    /// There is at least one source. To be typed, each must be one that can be read again.
    pub(crate) fn open(
        sources: &'a [Source],
        options: &'a FileOptions,
        typing: Typing,
        observer: &'a dyn Observer,
    ) -> Result<Self> {
        let survey = if typing == Typing::Untyped { Survey::Names } else { Survey::Types };
        let reading = move |source: &'a Source| Reading { source, options, survey, observer };
        // There may be more files than can be open at once, so the later ones are opened twice.
        let mut parts: Vec<PartFile> = Vec::new();
        let mut kept: Vec<Option<Chunks<'a>>> = Vec::new();
        for source in sources {
            observer.check()?;
            let (part, chunks) = open(reading(source))?;
            kept.push((parts.is_empty() || source.file().is_none()).then_some(chunks));
            parts.push(part);
        }
        #[cfg(feature = "parquet")]
        let schema = parquet::common_schema(&parts).filter(|_| typing == Typing::Copied);
        #[cfg(feature = "parquet")]
        if schema.is_none() && typing != Typing::Untyped {
            for (part, source) in parts.iter_mut().zip(sources) {
                parquet::find_types(part, reading(source))?;
            }
        }
        let mut outline = Outline {
            #[cfg(feature = "parquet")]
            parquet: schema,
            ..Outline::new(parts, !options.keep_formulas)?
        };
        let mut chunks =
            sources.iter().zip(kept).enumerate().flat_map(move |(part, (source, kept))| {
                let again = Reading { survey: Survey::Nothing, observer: &(), ..reading(source) };
                let chunks: Chunks<'a> =
                    match kept.map_or_else(|| open(again).map(|opened| opened.1), Ok) {
                        Ok(chunks) => Box::new(
                            chunks.map(|chunk| chunk.map_err(|error| source.locate(error))),
                        ),
                        Err(error) => Box::new(iter::once(Err(error))),
                    };
                chunks.map_ok(move |chunk| PartChunk { part, chunk })
            });
        let mut first: Vec<Result<PartChunk>> = Vec::new();
        while outline.sample.len() < SAMPLE_ROWS
            && outline.sample.iter().map(Row::bytes).sum::<usize>() < ROW_BYTES
            && let Some(chunk) = chunks.next().transpose()?
        {
            outline.sample.extend(outline.rows(&chunk)?.into_iter().take(SAMPLE_ROWS));
            first.push(Ok(chunk));
        }
        outline.places = outline.survey_places();
        let rest = chunks.map(|chunk| observer.check().and(chunk));
        Ok(Self { outline, chunks: Box::new(first.into_iter().chain(rest)) })
    }

    /// Visits every row in order, with its number from 1 in its own file.
    pub(crate) fn for_each(self, mut visit: impl FnMut(u64, &Row) -> Result<()>) -> Result<()> {
        let mut numbers: Vec<u64> = vec![0; self.outline.parts.len()];
        for chunk in self.chunks {
            let chunk = chunk?;
            let (number, name) = (&mut numbers[chunk.part], &self.outline.parts[chunk.part].0.name);
            for row in self.outline.rows(&chunk)? {
                *number += 1;
                visit(*number, &row)
                    .map_err(|error| error.at(format_args!("{name}, row {number}")))?;
            }
        }
        Ok(())
    }
}
