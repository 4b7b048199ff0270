use clap::Args;
use itertools::Itertools;
use make24::{Move, MovesJob, Solver};

use crate::files::NotationFlags;
use crate::outcome::{Failure, Status};
use crate::rules::{RuleFlags, within};
use crate::terminal::Terminal;

/// List every next step from a position, and whether the game can still be won after it
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 moves 3 3 8 8
  make24 moves 8/3 3 8 --json
  make24 moves 1 1 5 8 --game make10-ordered --unary neg")]
pub(super) struct MovesCommand {
    /// 1 to 8 numbers: cards, fractions such as 8/3, or negative numbers
    #[arg(required = true, value_name = "NUMBER", allow_negative_numbers = true)]
    position: Vec<String>,

    /// Print a JSON list, with an object for each step
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    notation: NotationFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl MovesCommand {
    pub(super) fn run(self, memory: Option<u64>, terminal: &Terminal) -> Result<Status, Failure> {
        let text = self.position.join(" ");
        let (position, target) = self.notation.notation().read_position(&text)?;
        let solver = within(memory, Solver::new(self.rules.rules_for(target)?));
        let moves = MovesJob::default().run(&solver, &position, terminal)?;
        if !moves.iter().any(|step| step.wins) && solver.rules().target() != text.parse().ok() {
            self.notation.refuse_run_of_digits(&text, solver.rules())?;
        }
        if self.json {
            terminal.print(format!("[{}]\n", moves.iter().map(Move::to_json).join(",\n ")))?;
        } else if moves.is_empty() {
            terminal.say(&format!("There is no step to take from {position}."));
        } else {
            let width = moves.iter().map(|step| step.to_string().len()).max().unwrap_or(0);
            let line = |step: &Move| {
                let outcome = if step.wins { "wins " } else { "loses" };
                format!("{outcome}  {:<width$}  (left: {})\n", step.to_string(), step.left)
            };
            terminal.print(moves.iter().map(line).join(""))?;
        }
        Ok(Status::Done)
    }
}
