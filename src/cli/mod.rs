//! The command line: arguments, progress and exit codes, with one file for each command.

mod analyze;
mod calibrate;
mod census;
mod dataset;
mod files;
mod grade;
mod manual;
mod merge;
mod rules;
mod solve;
mod sweep;
mod terminal;

use std::io::ErrorKind;
use std::process::ExitCode;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, Subcommand};

use self::terminal::Terminal;
use crate::engine::Memory;
use crate::error::{Error, Result, invalid};
use crate::text::{Word, parse_word};

/// An exact, fast census of arithmetic card puzzles: the 24 game, Countdown, Krypto and your own rules.
#[derive(Parser)]
#[command(
    name = "make24",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  make24 census
  make24 solve 3 3 8 8 --explain

Exit status: 0 done; 1 done, but `solve` found nothing or some rows have an error; 2 could not run."
)]
struct Program {
    #[command(subcommand)]
    command: Command,

    /// Threads to use; the output is the same for any number [default: one a core]
    #[arg(long, global = true, value_name = "N", help_heading = "Running", display_order = 900, value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,

    /// Memory for a census, sweep or dataset; with less, it tables less and searches more [default: 256M]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Running", display_order = 901)]
    memory: Option<Memory>,

    /// Show no progress bar
    #[arg(long, short, global = true, help_heading = "Running", display_order = 902)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Census(census::Arguments),
    Solve(solve::Arguments),
    Sweep(sweep::Arguments),
    Analyze(analyze::Arguments),
    Grade(grade::Arguments),
    Dataset(dataset::Arguments),
    Calibrate(calibrate::Arguments),
    Merge(merge::Arguments),
    Completions(manual::Completions),
    Man(manual::Man),
}

/// How a command that ran to its end went.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Done,
    /// `solve` found nothing, or some rows have an error.
    Incomplete,
}

impl Status {
    fn done_if(complete: bool) -> Self {
        if complete { Self::Done } else { Self::Incomplete }
    }
}

/// Parses a word of an enum, and lets help and completions list the choices.
fn word<W: Word>() -> impl TypedValueParser<Value = W> {
    some_word(W::ALL)
}

fn some_word<W: Word>(choices: &[W]) -> impl TypedValueParser<Value = W> + use<W> {
    PossibleValuesParser::new(choices.iter().map(|choice| choice.word()))
        .try_map(|word| parse_word(&word))
}

/// Runs the program on the process's arguments.
pub fn main() -> ExitCode {
    #[cfg(feature = "parquet")]
    crate::files::read::silence_guarded_panics();
    let program = Program::parse();
    let terminal = Terminal::new(program.quiet);
    match run(program, &terminal) {
        Ok(Status::Done) | Err(Error::Io { kind: ErrorKind::BrokenPipe, .. }) => ExitCode::SUCCESS,
        Ok(Status::Incomplete) => ExitCode::from(1),
        Err(error) => {
            terminal.say(&format!("error: {}", error.spelled(terminal::as_flag)));
            ExitCode::from(2)
        }
    }
}

fn run(program: Program, terminal: &Terminal) -> Result<Status> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(program.threads.map_or(0, usize::from))
        .use_current_thread();
    pool.build_global()
        .map_err(|cause| invalid!("cannot start the threads: {cause}; lower --threads"))?;
    let memory = program.memory.unwrap_or_default();
    match program.command {
        Command::Census(arguments) => arguments.run(memory, terminal),
        Command::Solve(arguments) => arguments.run(terminal),
        Command::Sweep(arguments) => arguments.run(memory, terminal),
        Command::Analyze(arguments) => arguments.run(terminal),
        Command::Grade(arguments) => arguments.run(terminal),
        Command::Dataset(arguments) => arguments.run(memory, terminal),
        Command::Calibrate(arguments) => arguments.run(terminal),
        Command::Merge(arguments) => arguments.run(terminal),
        Command::Completions(arguments) => arguments.run(terminal),
        Command::Man(arguments) => arguments.run(terminal),
    }
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        Program::command().debug_assert();
        for command in Program::command().get_subcommands() {
            let help = command.get_after_help().unwrap().to_string();
            let examples: Vec<_> =
                help.lines().filter_map(|line| line.strip_prefix("  make24 ")).collect();
            assert!(
                examples.iter().any(|example| example.starts_with(command.get_name())),
                "{}",
                command.get_name()
            );
            for example in examples {
                let pieces = example.split(['>', '|']).next().unwrap().split('"').enumerate();
                let words = pieces.flat_map(|(i, piece)| {
                    if i % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() }
                });
                assert!(
                    Program::try_parse_from(["make24"].into_iter().chain(words)).is_ok(),
                    "{example}"
                );
            }
        }
    }
}
