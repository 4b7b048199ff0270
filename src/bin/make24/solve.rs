use clap::Args;
use make24::{Numbers, SolveJob};

use crate::files::NotationFlags;
use crate::outcome::{Failure, Status};
use crate::rules::{ModelFlags, RuleFlags, within};
use crate::terminal::Terminal;

/// List one hand's distinct solutions, easiest first, or give one for a position or under house rules
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 solve 4 1 8 7
  make24 solve 3 3 8 8 --explain
  make24 solve 25 50 75 100 3 6 --game countdown --target 952
  make24 solve 8/3 3 8
  make24 solve 4 4 4 4 --game four-fours --target 19")]
pub(super) struct SolveCommand {
    /// Up to 100 cards (whole numbers, or A, T, J, Q and K), or up to 8 numbers such as 8/3 and -2
    #[arg(required = true, value_name = "CARD", allow_negative_numbers = true)]
    hand: Vec<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Show each solution's steps, and say why the hand is as hard as it is
    #[arg(long)]
    explain: bool,

    /// Print at most this many solutions; house rules give only one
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
    pub(super) fn run(self, memory: Option<u64>, terminal: &Terminal) -> Result<Status, Failure> {
        let text = self.hand.join(" ");
        let (position, target) = self.notation.notation().read_position(&text)?;
        let solver = within(memory, self.model.solver(self.rules.rules_for(target)?)?);
        let mut job = SolveJob::default();
        job.limit = self.limit;
        job.explain = self.explain;
        let (rules, cards) = (solver.rules(), position.cards().unwrap_or_default());
        let solutions = job.run(&solver, Numbers::Position(&position, terminal))?;
        if solutions.count() == 0 {
            self.notation.refuse_run_of_digits(&text, rules)?;
        }
        if self.json {
            terminal.print(solutions.to_json())?;
        } else if solutions.count() > 0 {
            terminal.print(solutions.to_string())?;
        } else {
            let solved = solutions.solved();
            let numbers = if cards.is_empty() || text.contains('/') {
                position.to_string()
            } else {
                itertools::join(solved.hand, " ")
            };
            let nearest = solutions
                .nearest()
                .map(|it| format!(" The nearest is {} = {}", it.value, it.expression));
            let (target, nearest) = (solved.target, nearest.unwrap_or_default());
            terminal.say(&format!("No solution: {numbers} cannot make {target}.{nearest}"));
        }
        Ok(Status::done_if(solutions.count() > 0))
    }
}
