use std::ops::ControlFlow;
use std::path::PathBuf;

use crate::error::{Problem, Result, unmet};
use crate::files::Place;
use crate::files::report::{self, Report};
use crate::jobs::Enumeration;
use crate::jobs::census::Census;
use crate::observer::Observer;
use crate::request::{CensusJob, Format};
use crate::solver::{Solved, Solver};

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

    /// Writes the tables `hands`, any `solutions`, `solution_counts` and `difficulty`. A folder also gets the
    /// summary, the page and the data package.
    pub fn write<'a>(
        &self,
        solver: &Solver,
        to: impl Into<Place<'a>>,
        observer: &dyn Observer,
    ) -> Result<Report> {
        self.publish(solver, to.into(), observer)
    }

    fn publish(&self, solver: &Solver, to: Place<'_>, observer: &dyn Observer) -> Result<Report> {
        if self.formats.contains(&Format::Html) {
            let cause = " is for a dataset, and a census always has its page; leave it out";
            return Err(unmet!(Problem::BadSetting, Self::FORMAT.to(Format::Html), cause));
        }
        let census = self.census(solver, observer)?;
        report::write(&census, (to, self.replace), self.shard, observer)
    }

    /// A folder under `reports/` that is named for the rules, the model, the tiers, the targets and the sample.
    pub fn folder(&self, solver: &Solver) -> PathBuf {
        let rules = Census::rules(&solver.rules, self.targets.as_ref());
        report::census_folder(rules.as_ref().unwrap_or(&solver.rules), solver, self.sampling())
    }

    fn census(&self, solver: &Solver, observer: &dyn Observer) -> Result<Census> {
        let formats = Format::ALL.iter().copied().filter(|format| self.formats.contains(format));
        let census = Census::new(solver, Self { formats: formats.collect(), ..self.clone() })?;
        census.with_tiers(observer)
    }
}
