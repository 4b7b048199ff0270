use std::path::PathBuf;

use crate::error::Result;
use crate::files::Place;
use crate::files::report::{self, Report};
use crate::game::{Rules, Sampling, Targets, checked_target};
use crate::jobs::Enumeration;
use crate::jobs::sweep::{Sweep, SweepOptions, Sweeper};
use crate::observer::Observer;
use crate::request::SweepJob;
use crate::solver::Solver;

impl SweepJob {
    /// Gives the counts, and writes nothing.
    pub fn run(&self, solver: &Solver, observer: &dyn Observer) -> Result<Sweep> {
        let options = SweepOptions { per_hand: false, missed: false, ..self.options() };
        let sweeper = Sweeper::new(&self.aimed(solver)?, options)?;
        let share = sweeper.share(self.shard)?;
        let statistics = sweeper.run(&share, sweeper.plan(&share)?, &(), observer, Ok)?;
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
        let sweeper = Sweeper::new(&self.aimed(solver)?, self.options())?;
        report::write(&sweeper, (to, self.replace), self.shard, observer)
    }

    /// A folder under `reports/` that is named for the rules and the sample.
    pub fn folder(&self, solver: &Solver) -> PathBuf {
        let rules = self.aimed(solver).and_then(|solver| Sweeper::rules(&solver.rules));
        report::sweep_folder(rules.as_ref().unwrap_or(&solver.rules), self.options().sampling)
    }

    /// A sweep records only its targets, so the rules keep their own one.
    fn aimed(&self, solver: &Solver) -> Result<Solver> {
        let only = self.target.map(checked_target).transpose()?.map(Targets::only);
        let targets = self.targets.clone().or(only).unwrap_or_else(|| solver.rules.targets.clone());
        Ok(solver.under(Rules { targets, ..solver.rules.clone() }))
    }

    fn options(&self) -> SweepOptions {
        let Self { per_hand, missed, distances, sample, seed, .. } = *self;
        let sampling = sample.map(|deals| Sampling { deals, seed });
        SweepOptions { per_hand: per_hand || missed, missed, distances, sampling }
    }
}
