//! The commands on one puzzle.

use itertools::Itertools;
use make24::{Command, Move, MovesJob, Notation, Numbers, Position, Rules, SolveJob, options};

use super::{Context, Subcommand};
use crate::outcome::{Failure, Status};

options! {
    pub(super) struct Typed in "Options" {
        /// Cards (whole numbers, or A, T, J, Q and K), or up to 8 numbers such as 8/3 and -2.
        numbers: Vec<String> => NUMBERS.value("NUMBER").positional().required();
        /// Print JSON.
        json: bool => JSON.common();
        notation: Notation => flatten;
    }
}

impl Typed {
    fn text(&self) -> String {
        self.numbers.join(" ")
    }

    /// Its position, and any target that is written with it.
    fn read(&self) -> make24::Result<(Position, Option<u32>)> {
        let mut notation = self.notation;
        notation.is_alone = true;
        notation.read_position(&self.text())
    }

    /// A lone 4187 that cannot be won is far more likely a hand without its spaces than a position.
    fn refuse_run_of_digits(&self, rules: &Rules) -> make24::Result<()> {
        let text = self.text();
        match text.trim().len() == rules.cards()
            && text.trim().bytes().all(|byte| byte.is_ascii_digit())
        {
            true => self.notation.read(text.trim()).map(drop),
            false => Ok(()),
        }
    }
}

pub(super) type Solve = (Typed, Command<SolveJob>);

impl Subcommand for Solve {
    const NAME: &str = "solve";
    const ABOUT: &str = "List one hand's distinct solutions, easiest first";
    const EXAMPLES: &[&str] = &[
        "4 1 8 7",
        "3 3 8 8 --explain",
        "25 50 75 100 3 6 --game countdown --target 952",
        "8/3 3 8",
        "4 4 4 4 --game four-fours --target 19",
    ];

    fn run(self, Context { running, terminal, .. }: Context<'_>) -> Result<Status, Failure> {
        let (typed, mut command) = self;
        let (position, target) = typed.read()?;
        command.follow(target)?;
        let solver = command.solver(running)?;
        let solutions = command.job.run(&solver, Numbers::Position(&position, terminal))?;
        if solutions.count() == 0 {
            typed.refuse_run_of_digits(solver.rules())?;
        }
        if typed.json {
            solutions.place_tiers(terminal)?;
            terminal.print(solutions.to_json())?;
        } else if solutions.count() > 0 {
            terminal.print(solutions.to_string())?;
        } else {
            let solved = solutions.solved();
            let numbers = match position.cards().is_none() || typed.text().contains('/') {
                true => position.to_string(),
                false => solved.hand.iter().join(" "),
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

pub(super) type Moves = (Typed, Command<MovesJob>);

impl Subcommand for Moves {
    const NAME: &str = "moves";
    const ABOUT: &str =
        "List every next step from a position, and whether the game can still be won after it";
    const EXAMPLES: &[&str] =
        &["3 3 8 8", "8/3 3 8 --json", "1 1 5 8 --game make10-ordered --unary neg"];

    fn run(self, Context { running, terminal, .. }: Context<'_>) -> Result<Status, Failure> {
        let (typed, mut command) = self;
        let (position, target) = typed.read()?;
        command.follow(target)?;
        let solver = command.solver(running)?;
        let moves = command.job.run(&solver, &position, terminal)?;
        if !moves.iter().any(|step| step.wins)
            && solver.rules().target() != typed.text().parse().ok()
        {
            typed.refuse_run_of_digits(solver.rules())?;
        }
        if typed.json {
            terminal.print(format!("[{}]\n", moves.iter().map(Move::to_json).join(",\n ")))?;
        } else if moves.is_empty() {
            terminal.say(&format!("There is no step to take from {position}."));
        } else {
            let width = moves.iter().map(|step| step.to_string().len()).max().unwrap_or(0);
            // Where every number must be used in a step on two, the numbers left say how far the end is.
            let is_plain_to_see = |step: &Move| {
                let numbers = step.left.numbers().len();
                step.steps_left.is_none_or(|steps| steps as usize + 1 == numbers)
            };
            let counts = !moves.iter().all(is_plain_to_see);
            let line = |step: &Move| {
                let outcome = if step.wins { "wins " } else { "loses" };
                let end =
                    step.steps_left.filter(|_| counts).map(|steps| format!("  {steps} to go"));
                let (left, end) = (&step.left, end.unwrap_or_default());
                format!("{outcome}  {:<width$}  (left: {left}){end}\n", step.to_string())
            };
            terminal.print(moves.iter().map(line).join(""))?;
        }
        Ok(Status::Done)
    }
}
