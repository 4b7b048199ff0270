use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::report::{self, Report};
use crate::observer::Observer;

/// Joins the shards of one census or sweep into what a single run writes, as `make24 merge` does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MergeJob {
    /// Every shard's folder, in any order.
    pub shards: Vec<PathBuf>,
    /// Whether [`Self::write`] deletes the earlier results in its folder. If not, it adds to the same
    /// job's, and refuses any other's.
    pub replace: bool,
}

impl MergeJob {
    /// A merge of these folders.
    pub fn new(shards: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { shards: shards.into_iter().map(Into::into).collect(), replace: false }
    }

    /// Checks every shard, and writes the whole result. The shards bring their rules and model.
    pub fn write(&self, folder: &Path, observer: &dyn Observer) -> Result<Report> {
        report::merge(&self.shards, (folder, self.replace), observer)
    }
}
