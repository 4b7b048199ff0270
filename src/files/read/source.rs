//! Where a file's bytes come from: a path, or standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::{Path, PathBuf};

use sha2::Digest;
use tempfile::{NamedTempFile, TempPath};

use crate::error::{Error, Result};
use crate::files::digest::digest_of;
use crate::text::{SourceFile, hex, is_dash};

pub(crate) struct Source {
    /// As messages name it.
    pub(super) name: String,
    /// Nothing for standard input.
    path: Option<PathBuf>,
    /// A copy of a stream, which is read in its place.
    copy: Option<TempPath>,
    /// The whole contents, if they were given directly.
    text: Option<String>,
}

impl Source {
    /// `-` is standard input.
    pub(crate) fn new(path: &Path) -> Self {
        let path = (!is_dash(path)).then(|| path.to_owned());
        let name = path
            .as_ref()
            .map_or_else(|| "standard input".to_owned(), |path| path.display().to_string());
        Self { name, path, copy: None, text: None }
    }

    pub(crate) fn of_text(text: String) -> Self {
        Self { name: "the reply".to_owned(), path: None, copy: None, text: Some(text) }
    }

    /// The same source, copied to disk if it is a stream.
    pub(crate) fn rereadable(mut self) -> Result<Self> {
        if self.file().is_none() {
            self.copy = Some(self.spool(self.open()?)?.into_temp_path());
        }
        Ok(self)
    }

    /// A source together with the record of it that outputs keep.
    pub(crate) fn recorded(path: &Path) -> Result<(Self, SourceFile)> {
        let source = Self::new(path).rereadable()?;
        let (_, digest) =
            digest_of(source.file().unwrap_or(path)).map_err(|cause| source.failed(&cause))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok((source, SourceFile { name, sha256: hex(&digest.finalize()) }))
    }

    /// Its path, if it can be read more than once.
    pub(super) fn file(&self) -> Option<&Path> {
        self.copy.as_deref().or(self.path.as_deref()).filter(|path| path.is_file())
    }

    pub(super) fn has_extension(&self, extensions: &[&str]) -> bool {
        let found = self.path.as_deref().and_then(Path::extension);
        found.is_some_and(|found| {
            extensions.iter().any(|extension| found.eq_ignore_ascii_case(extension))
        })
    }

    pub(super) fn open(&self) -> Result<Box<dyn BufRead + Send>> {
        Ok(match self.copy.as_deref().or(self.path.as_deref()) {
            Some(path) => Box::new(BufReader::with_capacity(
                1 << 16,
                File::open(path).map_err(|cause| self.failed(&cause))?,
            )),
            None => match &self.text {
                Some(text) => Box::new(io::Cursor::new(text.clone())),
                None => Box::new(BufReader::with_capacity(1 << 16, io::stdin())),
            },
        })
    }

    /// Copies a stream to a temporary file.
    pub(super) fn spool(&self, mut stream: impl BufRead) -> Result<NamedTempFile> {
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
