//! An enumeration's tables in memory, in place of a folder.

use super::publish::Publish;
use crate::advice::advice;
use crate::error::Result;
use crate::files::format::Format;
use crate::files::frame::{FrameSet, Frames, refuse_too_large};
use crate::files::write::TableSet;
use crate::jobs::{Enumeration, Shard};
use crate::observer::Observer;

/// Roughly the least that rows take in memory, for each byte that they take as CSV.
const BYTES_PER_CSV_BYTE: f64 = 1.5;

/// Runs a job, or one shard of it.
pub(crate) fn gather<P: Publish>(
    files: &P,
    shard: Option<Shard>,
    observer: &dyn Observer,
) -> Result<Frames> {
    let (job, share) = (files.job(), files.job().share(shard)?);
    let (set, plan) = (FrameSet(job.tables()), job.plan(&share)?);
    if let Some(bytes) = files.bytes(&share, &TableSet::new(job.tables(), &[Format::Csv])?, None) {
        refuse_too_large(bytes * BYTES_PER_CSV_BYTE, advice![files.ways_to_write_less(), "or "])?;
    }
    let mut frames = set.start();
    let statistics = job.run(&share, plan, &set, observer, |batch| frames.add(batch))?;
    job.summarise(&statistics, &mut frames)?;
    if let Some(remark) = files.remark(&statistics).filter(|_| shard.is_none()) {
        observer.advise(&remark);
    }
    Ok(frames)
}
