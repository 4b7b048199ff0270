//! Rows in chunks, which threads take one at a time.

use crate::error::{Error, Result};

/// A chunk of rows ends at either of these.
const CHUNK_ROWS: usize = 1024;
pub(super) const CHUNK_BYTES: usize = 1 << 20;

/// Some rows, parsed no further than is needed to tell where they end. Workers do the rest.
pub(crate) enum Chunk {
    Records(Vec<csv::StringRecord>),
    Json(Vec<String>),
    #[cfg(feature = "parquet")]
    Parquet(crate::files::parquet::Leaves),
}

pub(super) type Chunks<'a> = Box<dyn Iterator<Item = Result<Chunk>> + Send + 'a>;

/// Groups items into chunks. The first chunks are small, so that a short file of slow rows still
/// uses every thread. An error comes after the items before it.
pub(super) fn chunked<'a, T: 'a>(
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

pub(super) fn chunk_rows(seen: usize) -> usize {
    (1 + seen / 16).min(CHUNK_ROWS)
}
