use std::path::PathBuf;

use crate::error::Result;
use crate::files::Place;
use crate::files::report::{self, Report};
use crate::files::write::TableSet;
use crate::jobs::Enumeration;
use crate::jobs::sweep::{Sweep, Sweeper};
use crate::observer::Observer;
use crate::request::SweepJob;
use crate::solver::Solver;

impl SweepJob {
    /// Gives the counts, and writes nothing.
    pub fn run(&self, solver: &Solver, observer: &dyn Observer) -> Result<Sweep> {
        let sweeper = Sweeper::new(
            solver,
            Self { per_hand: false, missed: false, only: None, ..self.clone() },
        )?;
        let share = sweeper.share(self.shard)?;
        let (plan, no_tables) = (sweeper.plan(&share)?, TableSet::new(Vec::new(), &[])?);
        let statistics = sweeper.run(&share, plan, &no_tables, observer, &mut |_| Ok(()))?;
        Ok(Sweep::new(&statistics, &sweeper.puzzles))
    }

    /// Writes the tables `targets`, and any `reach` and `distances`. A folder also gets the summary, the page
    /// and the data package.
    pub fn write<'a>(
        &self,
        solver: &Solver,
        to: impl Into<Place<'a>>,
        observer: &dyn Observer,
    ) -> Result<Report> {
        self.publish(solver, to.into(), observer)
    }

    fn publish(&self, solver: &Solver, to: Place<'_>, observer: &dyn Observer) -> Result<Report> {
        let job =
            Self { per_hand: self.per_hand || self.missed || self.only.is_some(), ..self.clone() };
        report::write(&Sweeper::new(solver, job)?, (to, self.replace), self.shard, observer)
    }

    /// A folder under `reports/` that is named for the rules and the sample.
    pub fn folder(&self, solver: &Solver) -> PathBuf {
        let rules = Sweeper::rules(&solver.rules, self);
        report::sweep_folder(rules.as_ref().unwrap_or(&solver.rules), self.sampling())
    }
}
