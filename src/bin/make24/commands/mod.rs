//! Each command: its help, the options that only the program has, and what it prints.

mod folders;
mod puzzle;
mod rows;

use clap::ArgMatches;
use make24::Running;
use make24::options::{Given, Options};

use crate::flags;
use crate::outcome::{Failure, Status};
use crate::terminal::Terminal;

/// What every command is run with.
struct Context<'a> {
    given: Given,
    running: &'a Running,
    terminal: &'a Terminal,
}

trait Subcommand: Options {
    const NAME: &str;
    const ABOUT: &str;
    /// Each line is what follows the command's name.
    const EXAMPLES: &[&str];

    fn run(self, context: Context<'_>) -> Result<Status, Failure>;
}

type Run = fn(&ArgMatches, &Running, &Terminal) -> Result<Status, Failure>;

fn entry<S: Subcommand>() -> (clap::Command, Run) {
    // Only the command that is called needs its arguments.
    let definition = clap::Command::new(S::NAME).about(S::ABOUT).defer(|command| {
        let lines = S::EXAMPLES.iter().map(|example| format!("\n  make24 {} {example}", S::NAME));
        let examples: String = lines.map(|line| line.trim_end().to_owned()).collect();
        // The flags that every command has are there already, and belong at the end of the help.
        let shared: Vec<String> =
            command.get_arguments().map(|flag| flag.get_id().to_string()).collect();
        let command = command.args(flags::of::<S>()).after_help(format!("Examples:{examples}"));
        shared.iter().fold(command, |command, id| command.mut_arg(id, |flag| flag))
    });
    (definition, |matches, running, terminal| {
        let (options, given) = flags::read::<S>(matches)?;
        options.run(Context { given, running, terminal })
    })
}

/// In the order of the help.
pub(super) fn all() -> [(clap::Command, Run); 9] {
    [
        entry::<folders::Census>(),
        entry::<puzzle::Solve>(),
        entry::<puzzle::Moves>(),
        entry::<folders::Sweep>(),
        entry::<rows::Analyze>(),
        entry::<rows::Grade>(),
        entry::<folders::Dataset>(),
        entry::<rows::Calibrate>(),
        entry::<folders::Merge>(),
    ]
}
