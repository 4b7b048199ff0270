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
    #[cfg(test)]
    tests::ON_FLUSH.with_borrow_mut(|watch| watch(file));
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

#[cfg(test)]
mod tests {
    use std::cell::RefCell;
    use std::sync::mpsc;

    use super::*;
    use crate::files::write::{Destination, Folder, JobRecord, PACKAGE, Package};

    type Watch = Box<dyn FnMut(&File)>;

    thread_local! {
        pub(super) static ON_FLUSH: RefCell<Watch> = RefCell::new(Box::new(|_| ()));
    }

    #[test]
    fn a_file_is_flushed_while_the_earlier_one_is_still_in_place() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path();
        let publish = |text: &str| {
            let folder = Folder::open(path).unwrap();
            let job = JobRecord::new("census", &Default::default(), None, ().into());
            let files = vec![folder.put("a.txt", text.as_bytes()).unwrap()];
            folder.publish(Package::new(job, None, files)).unwrap();
        };
        let put = |text: &str| {
            Destination::create(&path.join("b.txt")).unwrap().put(text.as_bytes()).unwrap()
        };
        let writers = [(&publish as &dyn Fn(&str), &["a.txt", PACKAGE][..]), (&put, &["b.txt"])];
        for (write, names) in writers {
            write("old");
            let ((sender, flushed), earlier) = (mpsc::channel(), path.join(names[0]));
            ON_FLUSH.set(Box::new(move |file| {
                let is_in_time = fs::read(&earlier).unwrap() == b"old";
                let _ = sender.send(file.metadata().ok().filter(|_| is_in_time));
            }));
            write("new");
            let flushed = Vec::from_iter(flushed.try_iter().flatten());
            for name in names {
                let new = fs::metadata(path.join(name)).unwrap();
                assert!(flushed.iter().any(|it| same_file(it, &new) != Some(false)), "{name}");
            }
        }
    }
}
