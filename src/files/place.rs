//! Where a job's tables go.

use std::path::Path;

/// Where a census, a sweep or a set is written. A reference to any path converts to it.
#[derive(Debug)]
#[non_exhaustive]
pub enum Place<'a> {
    /// Files in this folder.
    Folder(&'a Path),
    /// Columns in memory, which take the place of whatever these frames held.
    #[cfg(feature = "frames")]
    Memory(&'a mut super::frame::Frames),
}

impl<'a, Folder: AsRef<Path> + ?Sized> From<&'a Folder> for Place<'a> {
    fn from(folder: &'a Folder) -> Self {
        Self::Folder(folder.as_ref())
    }
}
