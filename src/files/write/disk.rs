//! What it takes for one file to replace another safely, on any file system.

use std::fs::{self, File};
use std::io;
use std::path::Path;

/// Whether the file system lacks the operation, as some network and cluster mounts do.
pub(super) fn is_unsupported(cause: &io::Error) -> bool {
    // On macOS, ENOTSUP is not EOPNOTSUPP. Some cluster mounts give Linux's own ENOTSUPP, 524.
    #[cfg(unix)]
    if matches!(cause.raw_os_error(), Some(libc::ENOTSUP | 524)) {
        return true;
    }
    cause.kind() == io::ErrorKind::Unsupported
}

/// Waits until the disk has all of a file, where the file system can tell.
pub(super) fn flush(file: &File) -> io::Result<()> {
    match file.sync_all() {
        Err(cause) if is_unsupported(&cause) || cause.kind() == io::ErrorKind::InvalidInput => {
            Ok(())
        }
        other => other,
    }
}

/// The same for a folder's list of files. Windows cannot open a folder.
pub(super) fn flush_folder(path: &Path) -> io::Result<()> {
    if cfg!(unix) { flush(&File::open(path)?) } else { Ok(()) }
}

/// Gives a file the permissions of the one whose `place` it will take, if there is any.
pub(super) fn inherit_permissions(file: &File, place: &Path) -> io::Result<()> {
    match fs::metadata(place).map(|earlier| earlier.permissions()) {
        Ok(earlier) if earlier != file.metadata()?.permissions() => file.set_permissions(earlier),
        _ => Ok(()),
    }
}

/// Whether two entries are one file, where the platform can tell.
pub(super) fn same_file(a: &fs::Metadata, b: &fs::Metadata) -> Option<bool> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        Some((a.dev(), a.ino()) == (b.dev(), b.ino()))
    }
    #[cfg(not(unix))]
    {
        let _ = (a, b);
        None
    }
}
