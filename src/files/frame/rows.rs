//! The rows of `analyze` and `grade`, kept in memory.

use std::path::PathBuf;

use super::set::{Frame, FrameSet};
use crate::error::Result;
use crate::files::annotate::{Annotation, Outlet, SummaryFile, output_table};
use crate::files::output::Output;
use crate::files::read::{FileOptions, Input, Typing};
use crate::jobs::table::ColumnType;
use crate::observer::Observer;

/// How the rows of an audit or of grading are kept. The input's columns get the types that their values
/// have as JSON, and one with no common type is text.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct InMemory {
    /// As [`Output::summary`].
    pub summary: Option<PathBuf>,
    /// The input's columns hold [nothing](crate::Items::Nothing), for a caller who has them already.
    pub blank_input: bool,
}

impl Outlet for InMemory {
    type Kept = Frame;

    fn claim<'p>(&self, inputs: impl IntoIterator<Item = &'p PathBuf>) -> Result<SummaryFile> {
        Output { summary: self.summary.clone(), ..Output::default() }.claim(inputs)
    }

    fn typing(&self, _: bool) -> Result<Typing> {
        Ok(if self.blank_input { Typing::Untyped } else { Typing::Rebuilt })
    }

    fn take<Worker: Default + Send>(
        &self,
        input: Input<'_>,
        annotation: Annotation<'_, Worker>,
        _: &FileOptions,
        observer: &dyn Observer,
    ) -> Result<Frame> {
        let (mut table, passed) =
            (output_table(&input.outline, &annotation.columns), input.outline.columns.len());
        if self.blank_input {
            table.columns[..passed].iter_mut().for_each(|column| column.kind = ColumnType::Null);
        }
        let set = FrameSet(vec![table]);
        let mut frames = set.start();
        annotation.apply(input, (&set, passed), observer, |_, batch| frames.add(batch))?;
        Ok(frames.tables.remove(0))
    }
}
