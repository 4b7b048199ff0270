use clap::Args;
use make24::{Solver, SweepJob, Targets};

use crate::files::FolderFlags;
use crate::outcome::{Failure, Status};
use crate::rules::{DealFlags, within};
use crate::terminal::Terminal;

/// Find how many hands of a deck make each of many targets
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 sweep --targets 0-100
  make24 sweep --game countdown --holding 4:25-100 --distances
  make24 sweep --game krypto --draw-target --missed")]
pub(super) struct SweepCommand {
    /// Such as 0-100,144 [default: --target, or else the game's]
    #[arg(long, value_name = "SPEC", conflicts_with = "target", allow_hyphen_values = true)]
    targets: Option<Targets>,

    /// Also write reach.csv, with a row for each hand
    #[arg(long)]
    per_hand: bool,

    /// Write reach.csv with one more column, which lists every target that the hand misses
    #[arg(long)]
    missed: bool,

    /// Also write distances.csv: puzzles by how near the hand comes to the target
    #[arg(long)]
    distances: bool,

    #[command(flatten)]
    place: FolderFlags,

    #[command(flatten)]
    rules: DealFlags,
}

impl SweepCommand {
    pub(super) fn run(
        mut self,
        memory: Option<u64>,
        terminal: &Terminal,
    ) -> Result<Status, Failure> {
        // A sweep records only its targets, so the rules keep their own.
        let target = self.rules.flags.target.take().map(|target| target.to_string());
        let mut rules = self.rules.rules()?;
        if let Some(targets) = self.targets.map(|targets| targets.to_string()).or(target) {
            rules = rules.with_targets(&targets)?;
        }
        let solver = within(memory, Solver::new(rules));
        let mut job = SweepJob::default();
        job.replace = self.place.earlier.replace;
        job.shard = self.place.shard;
        job.per_hand = self.per_hand;
        job.missed = self.missed;
        job.distances = self.distances;
        (job.sample, job.seed) = (self.place.sample, self.place.seed);
        let out = self.place.out.unwrap_or_else(|| job.folder(&solver));
        terminal.report(&job.write(&solver, &out, terminal)?, &out)
    }
}
