use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::error::Result;
use crate::files::format::Format;
use crate::files::report::{self, CensusFiles, Report};
use crate::jobs::census::{Census, Only};
use crate::jobs::solve::Solved;
use crate::jobs::{Enumeration, Shard, Share, Solver};
use crate::observer::Observer;

/// Solves every hand of a deck against one target. The default is what `make24 census` does.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CensusJob {
    /// Only these hands are given. A report's statistics still cover every hand.
    pub only: Option<Only>,
    /// Whether every solution is given, and not just the easiest.
    pub solutions: bool,
    /// Only this part of the deck's hands is solved.
    pub shard: Option<Shard>,
    /// How [`Self::write`] stores the hands and the solutions.
    pub formats: Vec<Format>,
}

impl Default for CensusJob {
    fn default() -> Self {
        Self { only: None, solutions: true, shard: None, formats: vec![Format::Csv] }
    }
}

impl CensusJob {
    /// Gives `visit` each hand in ascending order, with the number of deals that give it. It runs
    /// on the calling thread, and may end the census early.
    pub fn run(
        &self,
        solver: &Solver,
        observer: &dyn Observer,
        mut visit: impl FnMut(Solved, u128) -> ControlFlow<()>,
    ) -> Result<()> {
        let census = Census::new(solver, self.only, self.solutions)?;
        census.visit(&Share::new(&census.deals()?, solver, self.shard)?, observer, &mut visit)
    }

    /// Writes the tables, the summaries, the page and the data package to a folder.
    pub fn write(&self, solver: &Solver, folder: &Path, observer: &dyn Observer) -> Result<Report> {
        let census = Census::new(solver, self.only, self.solutions)?;
        let formats = self.formats.iter().copied().sorted_unstable().dedup().collect();
        report::write(&CensusFiles { census, formats }, folder, self.shard, observer)
    }

    /// A folder under `reports/` that is named for the rules and the model.
    pub fn default_folder(solver: &Solver) -> PathBuf {
        report::default_folder(&solver.rules, Some(&solver.model))
    }
}
