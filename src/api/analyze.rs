use std::path::PathBuf;

use itertools::Itertools;

use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};
use crate::files::annotate::Output;
use crate::files::read::{FileOptions, PuzzleColumns, Source, other_puzzles};
use crate::jobs::Solver;
use crate::jobs::analyze::{Audit, Auditor, PuzzleSet};
use crate::observer::Observer;
use crate::text::is_dash;

/// Audits a file of puzzles, as `make24 analyze` does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyzeJob {
    /// The file; `-` is standard input.
    pub input: PathBuf,
    /// How to read it.
    pub options: FileOptions,
    /// Another file of puzzles, to count the rows that it also has.
    pub against: Option<PathBuf>,
}

impl AnalyzeJob {
    /// An audit of this file, whose format and columns are found from its contents.
    pub fn new(input: impl Into<PathBuf>) -> Self {
        Self { input: input.into(), options: FileOptions::default(), against: None }
    }

    /// Writes every row with its rating. A row that cannot be done has an `error`, and the rest go on.
    pub fn write(
        &self,
        solver: &Solver,
        output: &Output,
        observer: &dyn Observer,
    ) -> Result<Audit> {
        let Self { input, options, against } = self;
        if is_dash(input) && against.as_deref().is_some_and(is_dash) {
            return Err(unmet!(
                Problem::BadSetting,
                "standard input cannot be both the file and ",
                Setting::Against,
                "; save one of them to a file"
            ));
        }
        let summary =
            output.claim(&[input.as_path()].into_iter().chain(against.as_deref()).collect_vec())?;
        let source = output.source(input)?;
        let input = output.open(&source, options, observer)?;
        let columns = PuzzleColumns::find(&input.outline, options, &solver.rules, observer)?;
        let read_others = |path: &PathBuf| {
            let (source, mut others) = (Source::new(path), PuzzleSet::default());
            other_puzzles(&source, options.faces_ten, &solver.rules, observer, |puzzle| {
                _ = others.insert(puzzle)
            })
            .map(|()| others)
        };
        let auditor =
            Auditor::new(solver, against.as_ref().map(read_others).transpose()?, observer);
        output.annotate(
            input,
            Auditor::columns(),
            options,
            observer,
            || solver.rater(),
            |rater, turn, rows, emit| {
                let (puzzles, mut unwritten) =
                    (rows.iter().map(|row| columns.puzzle(row)), rows.iter());
                auditor.annotate(rater, turn, puzzles, &mut |cells| {
                    emit(unwritten.next().expect("each row is audited once"), cells)
                });
            },
        )?;
        let audit = auditor.finish();
        summary.write(&audit.summary()).map(|()| audit)
    }
}
