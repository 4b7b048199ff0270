//! A single output file, which appears only when it is complete.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::disk::{flush, inherit_permissions, same_file};
use super::lock::Lock;
use super::package::is_listed;
use crate::error::{Error, Problem, Result, unmet};
use crate::text::is_dash;

/// A file being written beside its final place, or a stream that is written directly.
pub(crate) struct Destination {
    pub(crate) path: PathBuf,
    out: Box<dyn Write + Send>,
    /// The unfinished file, and the place that it will take.
    partial: Option<(Lock, PathBuf)>,
}

impl Destination {
    pub(crate) fn standard_output() -> Self {
        Self { path: PathBuf::from("standard output"), out: Box::new(io::stdout()), partial: None }
    }

    /// The same stream, for a run that must go on to its end after its reader has left.
    pub(crate) fn outlasting_reader(self) -> Self {
        Self { out: Box::new(Outlasting(Some(self.out))), ..self }
    }

    /// `-` is standard output.
    pub(crate) fn create(path: &Path) -> Result<Self> {
        if is_dash(path) {
            return Ok(Self::standard_output());
        }
        let failed = |cause: io::Error| Error::writing(path, &cause);
        if let Some(stream) = open_stream(path) {
            let out = Box::new(stream.map_err(failed)?);
            return Ok(Self { path: path.to_owned(), out, partial: None });
        }
        let place = resolved(path);
        if is_listed(&place) {
            return Err(unmet!(
                Problem::PlaceTaken,
                format!(
                    "{} belongs to the finished results in its folder, whose data package lists it; choose another name",
                    path.display()
                )
            ));
        }
        fs::create_dir_all(place.parent().unwrap_or(Path::new(""))).map_err(failed)?;
        // The name is fixed, so that the next run takes over what a killed one left.
        let name =
            [".".as_ref(), place.file_name().unwrap_or_default(), ".make24-partial".as_ref()];
        let lock = Lock::take(place.with_file_name(OsString::from_iter(name)), path)?;
        lock.file.set_len(0).map_err(failed)?;
        inherit_permissions(&lock.file, &place).map_err(failed)?;
        let out = Box::new(lock.file.try_clone().map_err(failed)?);
        Ok(Self { path: path.to_owned(), out, partial: Some((lock, place)) })
    }

    pub(crate) fn commit(mut self) -> Result<()> {
        let renamed = self.out.flush().and_then(|()| match &self.partial {
            Some((lock, place)) => {
                if place.exists() {
                    flush(&lock.file)?;
                }
                fs::rename(&lock.path, place)
            }
            None => Ok(()),
        });
        renamed.map_err(|cause| Error::writing(&self.path, &cause))
    }

    /// Writes these bytes as the whole file.
    pub(crate) fn put(mut self, bytes: &[u8]) -> Result<()> {
        self.write_all(bytes).map_err(|cause| Error::writing(&self.path, &cause))?;
        self.commit()
    }
}

/// Where a path leads, even through folders that are yet to be made.
fn resolved(path: &Path) -> PathBuf {
    let step = |place: PathBuf, part: Component<'_>| {
        let next = match part {
            Component::ParentDir => place.parent().unwrap_or(&place).to_owned(),
            _ => place.join(part),
        };
        fs::canonicalize(&next).unwrap_or(next)
    };
    let whole = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    whole.components().fold(PathBuf::new(), step)
}

/// This program's standard output or error, if it leads to the `found` file.
fn own_stream(found: &fs::Metadata) -> Option<File> {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        let streams =
            [io::stdout().as_fd(), io::stderr().as_fd()].map(|it| it.try_clone_to_owned());
        let leads_there =
            |file: &File| file.metadata().is_ok_and(|own| same_file(&own, found) == Some(true));
        streams.into_iter().flatten().map(File::from).find(leads_there)
    }
    #[cfg(not(unix))]
    {
        let _ = found;
        None
    }
}

/// Whether a path is a device, a pipe, or a file that the shell holds open for this program. Those are
/// written to, and never replaced.
pub(crate) fn is_stream(path: &Path) -> bool {
    let is_descriptor = path.starts_with("/dev/fd") || path.starts_with("/proc/self/fd");
    fs::metadata(path)
        .is_ok_and(|found| !found.is_file() || is_descriptor || own_stream(&found).is_some())
}

fn open_stream(path: &Path) -> Option<io::Result<File>> {
    let found = fs::metadata(path).ok().filter(|_| is_stream(path))?;
    // Opened afresh, it would have an offset of its own, and the shell would write over our rows.
    Some(own_stream(&found).map_or_else(|| File::options().append(true).open(path), Ok))
}

impl Write for Destination {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.out.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

/// Drops what is written once the pipe has closed.
struct Outlasting(Option<Box<dyn Write + Send>>);

impl Outlasting {
    fn unless_closed(
        &mut self,
        act: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        match self.0.as_mut().map_or(Ok(()), |out| act(out)) {
            Err(cause) if cause.kind() == io::ErrorKind::BrokenPipe => self.0 = None,
            other => other?,
        }
        Ok(())
    }
}

impl Write for Outlasting {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.unless_closed(|out| out.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.unless_closed(|out| out.flush())
    }
}

/// Refuses to write `output` if it is `other` by any name. `-` is standard input.
pub(crate) fn refuse_same_file(output: &Path, other: &Path) -> Result<()> {
    if is_dash(output) {
        return Ok(());
    }
    let other = if is_dash(other) { Path::new("/dev/stdin") } else { other };
    let same = match (
        fs::metadata(output).or_else(|_| fs::metadata(resolved(output))),
        fs::metadata(other),
    ) {
        (Ok(a), Ok(b)) => {
            a.is_file() && same_file(&a, &b).unwrap_or_else(|| resolved(output) == resolved(other))
        }
        _ => resolved(output) == resolved(other),
    };
    match same {
        true => Err(unmet!(
            Problem::PlaceTaken,
            format!(
                "writing {} would overwrite {}, which this run also uses; choose another name",
                output.display(),
                other.display()
            )
        )),
        false => Ok(()),
    }
}
