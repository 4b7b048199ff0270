//! A file that only one run can hold. The operating system lets go of it however the run ends.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::disk::{is_unsupported, same_file};
use crate::error::{Error, Problem, Result, unmet};
use crate::request::Output;

/// Removes its file when dropped.
pub(super) struct Lock {
    pub(super) file: File,
    pub(super) path: PathBuf,
}

impl Lock {
    /// Takes the lock at `path`, which guards `guarded`.
    pub(super) fn take(path: PathBuf, guarded: &Path) -> Result<Self> {
        let failed = |cause: io::Error| Error::writing(guarded, &cause);
        loop {
            let file = File::options()
                .write(true)
                .create(true)
                .truncate(false)
                .open(&path)
                .map_err(failed)?;
            match file.try_lock() {
                Err(TryLockError::WouldBlock) => {
                    return Err(unmet!(
                        Problem::PlaceTaken,
                        format!(
                            "another make24 run is writing to {}; wait for it, or choose another ",
                            guarded.display()
                        ),
                        Output::OUT
                    ));
                }
                // Some cluster file systems have no locks at all, and must still be usable.
                Err(TryLockError::Error(cause)) if !has_no_locks(&cause) => {
                    return Err(failed(cause));
                }
                _ => {}
            }
            // The last holder may have removed the file between our opening and locking it.
            if is_at(&file, &path) {
                return Ok(Self { file, path });
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        if is_at(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

/// NFS without its lock daemon answers ENOLCK.
fn has_no_locks(cause: &io::Error) -> bool {
    #[cfg(unix)]
    if cause.raw_os_error() == Some(libc::ENOLCK) {
        return true;
    }
    is_unsupported(cause)
}

fn is_at(file: &File, path: &Path) -> bool {
    let both = file.metadata().ok().zip(fs::metadata(path).ok());
    both.is_some_and(|(held, named)| same_file(&held, &named).unwrap_or(true))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_system_without_locks_is_told_from_a_broken_one() {
        let codes = [libc::ENOLCK, 524, libc::ENOSYS, libc::EOPNOTSUPP, libc::ENOTSUP, libc::EIO];
        let passed = codes.map(|code| has_no_locks(&io::Error::from_raw_os_error(code)));
        assert_eq!(passed, [true, true, true, true, true, false]);
    }
}
