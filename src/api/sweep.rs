use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::report::{self, Report};
use crate::jobs::sweep::{Sweep, Sweeper};
use crate::jobs::{Enumeration, Shard, Share, Solver};
use crate::observer::Observer;

/// Counts the hands of a deck that make each of the rules' targets, as `make24 sweep` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SweepJob {
    /// Only this part of the deck's hands is counted.
    pub shard: Option<Shard>,
    /// Whether [`Self::write`] adds `reach.csv`, with a row for each hand.
    pub per_hand: bool,
}

impl SweepJob {
    /// Gives the counts, and writes nothing.
    pub fn run(&self, solver: &Solver, observer: &dyn Observer) -> Result<Sweep> {
        let sweeper = Sweeper::new(solver, false)?;
        let deals = sweeper.deals()?;
        let share = Share::new(&deals, solver, self.shard)?;
        let statistics = sweeper.run(&share, sweeper.plan(&share)?, &(), observer, Ok)?;
        Ok(statistics.to_sweep(&solver.rules.targets))
    }

    /// Writes the tables, the page and the data package to a folder.
    pub fn write(&self, solver: &Solver, folder: &Path, observer: &dyn Observer) -> Result<Report> {
        report::write(&Sweeper::new(solver, self.per_hand)?, folder, self.shard, observer)
    }

    /// A folder under `reports/` that is named for the rules.
    pub fn default_folder(solver: &Solver) -> PathBuf {
        report::default_folder(&solver.rules, None)
    }
}
