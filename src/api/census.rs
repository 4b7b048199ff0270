use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use crate::error::Result;
use crate::files::format::Format;
use crate::files::report::{self, CensusFiles, Report};
use crate::game::{Sampling, Targets};
use crate::jobs::census::{Census, CensusOptions, Only};
use crate::jobs::{Enumeration, Shard};
use crate::observer::Observer;
use crate::solver::Solved;
use crate::solver::Solver;

/// Solves every hand of a deck against a target. The default is what `make24 census` does.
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
    /// Each hand is solved for all of these, in place of the rules' one target.
    pub targets: Option<Targets>,
    /// So many independent random deals are solved in place of all, and the shares are estimates.
    pub sample: Option<u64>,
    /// The same seed gives the same sample, in every release.
    pub seed: u64,
    /// Whether [`Self::write`] deletes the earlier results in its folder. If not, it adds to the same
    /// job's, and refuses any other's.
    pub replace: bool,
}

impl Default for CensusJob {
    fn default() -> Self {
        Self {
            only: None,
            solutions: true,
            shard: None,
            formats: vec![Format::Csv],
            targets: None,
            sample: None,
            seed: 0,
            replace: false,
        }
    }
}

impl CensusJob {
    /// Gives `visit` each puzzle by hand and then target, with the number of deals that give it. A
    /// sample's hands come as they are dealt. It runs on the calling thread, and may end the census early.
    pub fn run(
        &self,
        solver: &Solver,
        observer: &dyn Observer,
        mut visit: impl FnMut(Solved, u128) -> ControlFlow<()>,
    ) -> Result<()> {
        let census = self.census(solver, observer)?;
        census.visit(&census.share(self.shard)?, observer, &mut visit)
    }

    /// Writes the tables, the summaries, the page and the data package to a folder.
    pub fn write(&self, solver: &Solver, folder: &Path, observer: &dyn Observer) -> Result<Report> {
        let census = self.census(solver, observer)?;
        let formats = self.formats.iter().copied().filter(|&format| format != Format::Html);
        let formats = formats.sorted_unstable().dedup().collect();
        report::write(
            &CensusFiles { census, formats },
            (folder, self.replace),
            self.shard,
            observer,
        )
    }

    /// Gives the tables that [`Self::write`] would store: `hands`, any `solutions`, `solution_counts` and `difficulty`.
    #[cfg(feature = "frames")]
    pub fn frames(
        &self,
        solver: &Solver,
        observer: &dyn Observer,
    ) -> Result<crate::files::frame::Frames> {
        let census = self.census(solver, observer)?;
        report::gather(&CensusFiles { census, formats: Vec::new() }, self.shard, observer)
    }

    /// A folder under `reports/` that is named for the rules, the model, the tiers, the targets and the sample.
    pub fn folder(&self, solver: &Solver) -> PathBuf {
        let rules = Census::rules(&solver.rules, self.targets.as_ref());
        report::census_folder(rules.as_ref().unwrap_or(&solver.rules), solver, self.sampling())
    }

    fn sampling(&self) -> Option<Sampling> {
        self.sample.map(|deals| Sampling { deals, seed: self.seed })
    }

    fn census(&self, solver: &Solver, observer: &dyn Observer) -> Result<Census> {
        let options = CensusOptions {
            only: self.only,
            solutions: self.solutions,
            fewest_cards: solver.rules.moves.any_cards(),
            sampling: self.sampling(),
        };
        let census = Census::new(solver, self.targets.as_ref(), options)?;
        // A job that is too large is refused before its tiers are placed.
        census.share(self.shard)?;
        census.with_tiers(observer)
    }
}
