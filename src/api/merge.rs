use std::path::Path;

use crate::error::Result;
use crate::files::report::{self, Report};
use crate::observer::Observer;
use crate::request::MergeJob;

impl MergeJob {
    /// Checks every shard, and writes the whole result. The shards bring their rules and model.
    #[inline]
    pub fn write(&self, folder: &Path, observer: &dyn Observer) -> Result<Report> {
        report::merge(&self.shards, (folder, self.replace), observer)
    }
}
