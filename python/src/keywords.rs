//! Which options each function takes, for its signature, its help and its type hints.

use itertools::Itertools;
use make24::options::{Declared, Kind, Options, Visitor};
use make24::{
    AnalyzeJob, CensusJob, DatasetJob, GradeJob, GradeOptions, Job, MovesJob, Notation, Output,
    SolveJob, SweepJob,
};
use pyo3::prelude::*;

use crate::options::Call;

make24::options! {
    pub(crate) struct Folder in "" {
        /// The folder to write, in place of keeping the rows.
        pub(crate) out: Option<std::path::PathBuf> => OUT;
    }
}

/// Asks only for a verdict, so it takes no model.
#[derive(Default)]
pub(crate) struct Verdict;

impl Options for Verdict {
    fn visit(&mut self, _: &mut Visitor<'_>) {}
}

impl Job for Verdict {}

pub(crate) type Puzzle<'py> = Call<'py, Verdict, Notation>;
pub(crate) type Moves<'py> = Call<'py, MovesJob, Notation>;
pub(crate) type Solve<'py> = Call<'py, SolveJob, Notation>;
pub(crate) type Grade<'py> = Call<'py, GradeOptions, Notation>;
pub(crate) type Census<'py> = Call<'py, CensusJob, Folder>;
pub(crate) type Sweep<'py> = Call<'py, SweepJob, Folder>;
pub(crate) type Dataset<'py> = Call<'py, DatasetJob, Folder>;
pub(crate) type Analyze<'py> = Call<'py, AnalyzeJob, Output>;
pub(crate) type GradeBatch<'py> = Call<'py, GradeJob, Output>;

/// In the names of `make24._types`.
fn hint(option: &Declared) -> String {
    match (option.kind, option.is_list) {
        _ if option.setting.as_str() == "progress" => "bool | Progress",
        (Kind::Word(words), false) => {
            return format!("Literal[{}]", words.iter().map(|word| format!("{word:?}")).join(", "));
        }
        (Kind::Word(_), true) => "Words",
        (Kind::Switch, _) => "bool",
        (Kind::Whole, _) => "Whole",
        (Kind::Path, _) => "Path",
        (Kind::Rows, _) => "object",
        (Kind::Range, _) => "Bounds",
        (Kind::Name | Kind::Text(_), _) => "Text",
    }
    .to_owned()
}

/// A name, its help, its type hint, and the type that declares it.
type Keyword = (&'static str, &'static str, String, &'static str);

/// By the name of each class in `make24._options`.
#[pyfunction]
pub(crate) fn keywords() -> Vec<(&'static str, Vec<Keyword>)> {
    let all = [
        ("Puzzle", Puzzle::declared()),
        ("Moves", Moves::declared()),
        ("Solve", Solve::declared()),
        ("Grade", Grade::declared()),
        ("Census", Census::declared()),
        ("Sweep", Sweep::declared()),
        ("Dataset", Dataset::declared()),
        ("Analyze", Analyze::declared()),
        ("GradeBatch", GradeBatch::declared()),
    ];
    // The functions name these two themselves.
    let describe = |option: &Declared| {
        (!matches!(option.setting, DatasetJob::SIZE | Folder::OUT))
            .then(|| (option.setting.as_str(), option.help, hint(option), option.owner))
    };
    all.map(|(name, options)| (name, options.into_iter().filter_map(describe).collect())).into()
}
