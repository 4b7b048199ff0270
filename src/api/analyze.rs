use std::path::PathBuf;

use itertools::Itertools;

use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};
use crate::files::annotate::Output;
use crate::files::read::{FileOptions, PuzzleColumns, Source, files_of, other_puzzles};
use crate::jobs::Solver;
use crate::jobs::analyze::{Audit, Auditor, PuzzleSet};
use crate::jobs::answer::Answerer;
use crate::observer::{Aside, Observer};
use crate::text::is_dash;

/// Audits a file of puzzles, as `make24 analyze` does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AnalyzeJob {
    /// The file, or a folder of parts; `-` is standard input.
    pub input: PathBuf,
    /// More files or folders, whose rows follow as part of the same table.
    pub more_inputs: Vec<PathBuf>,
    /// How to read it.
    pub options: FileOptions,
    /// Another file of puzzles, to count the rows that it also has.
    pub against: Option<PathBuf>,
    /// Whether each row gets the whole number nearest to its target that its hand makes, and the distance.
    pub nearest: bool,
}

impl AnalyzeJob {
    /// An audit of this file, whose format and columns are found from its contents.
    pub fn new(input: impl Into<PathBuf>) -> Self {
        Self {
            input: input.into(),
            more_inputs: Vec::new(),
            options: FileOptions::default(),
            against: None,
            nearest: false,
        }
    }

    /// Writes every row with its rating. A row that cannot be done has an `error`, and the rest go on.
    pub fn write(
        &self,
        solver: &Solver,
        output: &Output,
        observer: &dyn Observer,
    ) -> Result<Audit> {
        let Self { input, more_inputs, options, against, nearest } = self;
        solver.refuse_ratings(solver.rules.moves.house_rule())?;
        let (files, others) =
            (files_of([input].into_iter().chain(more_inputs))?, files_of(against)?);
        if files.iter().any(|file| is_dash(file)) && against.as_deref().is_some_and(is_dash) {
            return Err(unmet!(
                Problem::BadSetting,
                "standard input cannot be both the file and ",
                Setting::Against,
                "; save one of them to a file"
            ));
        }
        let summary = output.claim(files.iter().chain(&others).chain(solver.files()))?;
        let sources = output.sources(&files)?;
        let input = output.open(&sources, options, false, observer)?;
        let columns = PuzzleColumns::find(&input.outline, options, &solver.rules, observer)?;
        let read_others = |_| {
            let sources = others.iter().map(|file| Source::new(file)).collect_vec();
            let mut puzzles = PuzzleSet::default();
            other_puzzles(
                &sources,
                (options.faces_ten, options.positions),
                &solver.rules,
                observer,
                |puzzle| _ = puzzles.insert(puzzle),
            )
            .map(|()| puzzles)
        };
        let auditor = Auditor::new(
            solver,
            against.as_ref().map(read_others).transpose()?,
            *nearest,
            observer,
        );
        let aside = Aside(observer);
        output.annotate(
            input,
            auditor.columns(),
            options,
            observer,
            || Answerer::of(solver, &aside),
            |answerer, turn, rows, emit| {
                let (puzzles, mut unwritten) =
                    (rows.iter().map(|row| columns.puzzle(row)), rows.iter());
                auditor.annotate(answerer, turn, puzzles, &mut |cells| {
                    emit(unwritten.next().expect("each row is audited once"), cells)
                });
            },
        )?;
        let audit = auditor.finish();
        summary.write(&audit.summary()).map(|()| audit)
    }
}
