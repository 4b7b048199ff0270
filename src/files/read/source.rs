//! Where a file's bytes come from: a path, standard input, or memory.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use flate2::bufread::MultiGzDecoder;
use sha2::Digest;
use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};
use crate::files::digest::digest_of;
use crate::load::hex;
use crate::request::JsonRows;
use crate::text::{SourceFile, is_dash};

pub(super) const BUFFER: usize = 1 << 16;
/// The extensions of compressed files.
const PACKED: &[&str] = &["gz", "zst"];

pub(super) type Stream<'a> = Box<dyn BufRead + Send + 'a>;

pub(crate) struct Source {
    /// As messages name it.
    pub(super) name: String,
    /// Nothing for standard input.
    pub(super) path: Option<PathBuf>,
    /// A copy of a stream, which is read in its place.
    copy: Option<TempPath>,
    /// JSON Lines, if they were given directly.
    lines: Option<Arc<[u8]>>,
}

impl Source {
    /// `-` is standard input.
    pub(crate) fn new(path: &Path) -> Self {
        let path = (!is_dash(path)).then(|| path.to_owned());
        let name = path
            .as_ref()
            .map_or_else(|| "standard input".to_owned(), |path| path.display().to_string());
        Self { name, path, copy: None, lines: None }
    }

    pub(crate) fn of_rows(rows: &JsonRows) -> Self {
        let JsonRows { name, lines } = rows.clone();
        Self { name, path: None, copy: None, lines: Some(lines) }
    }

    /// The same source, copied to disk if it is a stream.
    pub(crate) fn rereadable(mut self) -> Result<Self> {
        if !self.is_rereadable() {
            self.copy = Some(self.spool(self.stored_bytes()?)?.into_temp_path());
        }
        Ok(self)
    }

    /// A source together with the record of it that outputs keep.
    pub(crate) fn recorded(path: &Path) -> Result<(Self, SourceFile)> {
        let source = Self::new(path).rereadable()?;
        let (_, digest) =
            digest_of(source.file().unwrap_or(path)).map_err(|cause| source.failed(&cause))?;
        Ok((source, SourceFile::new(path, hex(&digest.finalize()))))
    }

    pub(super) fn is_in_memory(&self) -> bool {
        self.lines.is_some()
    }

    pub(super) fn is_rereadable(&self) -> bool {
        self.is_in_memory() || self.file().is_some()
    }

    /// Its path, if that can be read more than once.
    pub(super) fn file(&self) -> Option<&Path> {
        self.copy.as_deref().or(self.path.as_deref()).filter(|path| path.is_file())
    }

    pub(super) fn has_extension(&self, extensions: &[&str]) -> bool {
        self.path.as_deref().is_some_and(|path| extensions.contains(&&extension(path)[..]))
    }

    /// Its bytes, unpacked if they are compressed.
    pub(super) fn open<'a>(&self) -> Result<Stream<'a>> {
        let (mut bytes, failed) = (self.stored_bytes()?, |cause: io::Error| self.failed(&cause));
        let unpacked: Box<dyn Read + Send> = match self.peek(&mut bytes, 4)?[..] {
            [0x1f, 0x8b, ..] => Box::new(MultiGzDecoder::new(bytes)),
            // The second is a frame to skip, which parallel compressors write first.
            [0x28, 0xb5, 0x2f, 0xfd] | [0x50..=0x5f, 0x2a, 0x4d, 0x18] => {
                Box::new(zstd::Decoder::with_buffer(bytes).map_err(failed)?)
            }
            _ => return Ok(bytes),
        };
        Ok(Box::new(BufReader::with_capacity(BUFFER, Unpacked(unpacked))))
    }

    /// The same bytes as `stream`, which has not been read yet, in a file that can be read in any order.
    pub(super) fn seekable(&self, mut stream: Stream<'_>) -> Result<File> {
        match self.file() {
            Some(path)
                if self.peek(&mut self.stored_bytes()?, 4)? == self.peek(&mut stream, 4)? =>
            {
                File::open(path).map_err(|cause| self.failed(&cause))
            }
            _ => Ok(self.spool(stream)?.into_file()),
        }
    }

    /// The first bytes of one of its streams, which stay in that.
    pub(super) fn peek(&self, stream: &mut Stream<'_>, most: usize) -> Result<Vec<u8>> {
        peek(stream, most).map_err(|cause| self.failed(&cause))
    }

    fn stored_bytes<'a>(&self) -> Result<Stream<'a>> {
        Ok(match self.copy.as_deref().or(self.path.as_deref()) {
            Some(path) => Box::new(BufReader::with_capacity(
                BUFFER,
                File::open(path).map_err(|cause| self.failed(&cause))?,
            )),
            None => match &self.lines {
                Some(lines) => Box::new(io::Cursor::new(Arc::clone(lines))),
                None => Box::new(BufReader::with_capacity(BUFFER, io::stdin())),
            },
        })
    }

    /// Copies a stream to a temporary file.
    fn spool(&self, mut stream: Stream<'_>) -> Result<NamedTempFile> {
        let mut copy =
            NamedTempFile::new().map_err(|cause| Error::writing(&std::env::temp_dir(), &cause))?;
        io::copy(&mut stream, &mut copy).map_err(|cause| self.failed(&cause))?;
        Ok(copy)
    }

    pub(super) fn failed(&self, cause: &io::Error) -> Error {
        Error::reading(Path::new(&self.name), cause)
    }

    /// Names this source in an error that does not already.
    pub(super) fn locate(&self, error: Error) -> Error {
        if matches!(error, Error::Io { .. }) { error } else { error.at(&self.name) }
    }
}

/// Reports a decompressor's failures as damage to the file.
struct Unpacked(Box<dyn Read + Send>);

impl Read for Unpacked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).map_err(|cause| match cause.raw_os_error() {
            None => io::Error::new(io::ErrorKind::InvalidData, cause),
            Some(_) => cause,
        })
    }
}

/// A file's extension in lower case: `csv` for `A.CSV.gz`.
pub(super) fn extension(path: &Path) -> String {
    let last = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match path.file_stem().filter(|_| PACKED.contains(&&last[..])) {
        Some(stem) => extension(Path::new(stem)),
        None => last,
    }
}

/// The first bytes of a stream, which stay in it.
pub(super) fn peek(stream: &mut Stream<'_>, most: usize) -> io::Result<Vec<u8>> {
    let mut start: Vec<u8> = Vec::new();
    stream.take(most as u64).read_to_end(&mut start)?;
    put_back(stream, start.clone());
    Ok(start)
}

pub(super) fn put_back(stream: &mut Stream<'_>, bytes: Vec<u8>) {
    let rest = std::mem::replace(stream, Box::new(io::empty()));
    *stream = Box::new(io::Cursor::new(bytes).chain(rest));
}
