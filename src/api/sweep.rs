use std::path::{Path, PathBuf};

use crate::error::Result;
use crate::files::report::{self, Report};
use crate::game::Sampling;
use crate::jobs::sweep::{Sweep, SweepOptions, Sweeper};
use crate::jobs::{Enumeration, Shard};
use crate::observer::Observer;
use crate::solver::Solver;

/// Counts the hands of a deck that make each of the rules' targets, as `make24 sweep` does.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SweepJob {
    /// Only this part of the deck's hands is counted.
    pub shard: Option<Shard>,
    /// Whether [`Self::write`] adds `reach.csv`, with a row for each hand.
    pub per_hand: bool,
    /// Whether it adds that file with one more column, which lists every target that the hand misses.
    pub missed: bool,
    /// Whether puzzles are also counted by how near their hand comes to their target.
    pub distances: bool,
    /// So many independent random deals are counted in place of all, and the shares are estimates.
    pub sample: Option<u64>,
    /// The same seed gives the same sample, in every release.
    pub seed: u64,
    /// Whether [`Self::write`] deletes the earlier results in its folder. If not, it adds to the same
    /// job's, and refuses any other's.
    pub replace: bool,
}

impl SweepJob {
    /// Gives the counts, and writes nothing.
    pub fn run(&self, solver: &Solver, observer: &dyn Observer) -> Result<Sweep> {
        let options = SweepOptions { per_hand: false, missed: false, ..self.options() };
        let sweeper = Sweeper::new(solver, options)?;
        let share = sweeper.share(self.shard)?;
        let statistics = sweeper.run(&share, sweeper.plan(&share)?, &(), observer, Ok)?;
        Ok(Sweep::new(&statistics, &sweeper.puzzles))
    }

    /// Writes the tables, the page and the data package to a folder.
    pub fn write(&self, solver: &Solver, folder: &Path, observer: &dyn Observer) -> Result<Report> {
        report::write(
            &Sweeper::new(solver, self.options())?,
            (folder, self.replace),
            self.shard,
            observer,
        )
    }

    /// Gives the tables that [`Self::write`] would store: any `reach`, `targets` and any `distances`.
    #[cfg(feature = "frames")]
    pub fn frames(
        &self,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<crate::files::frame::Frames> {
        report::gather(&Sweeper::new(solver, self.options())?, self.shard, observer)
    }

    /// A folder under `reports/` that is named for the rules and the sample.
    pub fn folder(&self, solver: &Solver) -> PathBuf {
        let rules = Sweeper::rules(&solver.rules);
        report::sweep_folder(rules.as_ref().unwrap_or(&solver.rules), self.options().sampling)
    }

    fn options(&self) -> SweepOptions {
        let Self { per_hand, missed, distances, sample, seed, .. } = *self;
        let sampling = sample.map(|deals| Sampling { deals, seed });
        SweepOptions { per_hand: per_hand || missed, missed, distances, sampling }
    }
}
