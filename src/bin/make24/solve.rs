use clap::Args;
use make24::{SolveJob, Solved};

use crate::files::NotationFlags;
use crate::outcome::{Failure, Status};
use crate::rules::{ModelFlags, RuleFlags};
use crate::terminal::Terminal;

/// List one hand's distinct solutions, easiest first
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 solve 4 1 8 7
  make24 solve 3 3 8 8 --explain
  make24 solve 25 50 75 100 3 6 --game countdown --target 952")]
pub(super) struct SolveCommand {
    /// 2 to 8 cards: whole numbers, or A, T, J, Q and K
    #[arg(required = true, value_name = "CARD", allow_negative_numbers = true)]
    hand: Vec<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Show each solution's steps, and say why the hand is as hard as it is
    #[arg(long)]
    explain: bool,

    /// Print at most this many solutions
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    notation: NotationFlags,

    #[command(flatten)]
    model: ModelFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl SolveCommand {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status, Failure> {
        let hand = self.notation.notation().read(&self.hand.join(" "))?;
        let solver = self.model.solver(self.rules.rules_for(&hand)?)?;
        let mut job = SolveJob::default();
        job.limit = self.limit;
        job.explain = self.explain;
        // Placed here, relative tiers show progress. If that fails, the job says why.
        let _ = solver.tier_thresholds(hand.cards.len(), terminal);
        let solutions = job.run(&solver, &hand.cards)?;
        if self.json {
            terminal.print(solutions.to_json())?;
        } else if solutions.count() > 0 {
            terminal.print(solutions.to_string())?;
        } else {
            let (Solved { hand, target, .. }, nearest) = (solutions.solved(), solutions.nearest()?);
            terminal.say(&format!(
                "No solution: {} cannot make {target}. The nearest is {} = {}",
                itertools::join(hand, " "),
                nearest.value,
                nearest.expression
            ));
        }
        Ok(Status::done_if(solutions.count() > 0))
    }
}
