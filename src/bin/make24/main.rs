//! The `make24` program: arguments, progress and exit codes.
#![deny(unsafe_code)]

mod commands;
mod flags;
mod manual;
mod outcome;
mod signals;
mod terminal;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic;
use std::process::ExitCode;
use std::sync::Mutex;

use clap::{Arg, ArgAction, ArgMatches};
use make24::Running;

use self::outcome::{Failure, Status};
use self::terminal::Terminal;

/// Reading and grading rows make many small allocations, and this is faster at them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const EXAMPLES: &str = "\
Examples:
  make24 census
  make24 solve 3 3 8 8 --explain

`make24 COMMAND -h` shows a command's common flags, and --help all of them.
Exit status: 0 done; 1 done, but `solve` found nothing or some rows have an error; 2 could not run.";

fn program() -> clap::Command {
    let quiet = Arg::new("quiet").long("quiet").short('q').action(ArgAction::SetTrue);
    let quiet = quiet.help("Show no progress bar").help_heading("Running").hide_short_help(true);
    let running = flags::of::<Running>().chain([quiet]);
    clap::Command::new("make24")
        .about(env!("CARGO_PKG_DESCRIPTION"))
        .version(env!("CARGO_PKG_VERSION"))
        .max_term_width(100)
        .after_help(EXAMPLES)
        .subcommand_required(true)
        .arg_required_else_help(true)
        .args(running.map(|flag| flag.global(true).display_order(900)))
        .subcommands(commands::all().map(|(definition, _)| definition))
        .subcommands(manual::commands())
}

fn main() -> ExitCode {
    // The library turns a panic in reading a damaged Parquet file into an error. So a panic is only
    // printed if it gets as far as here.
    static LAST_PANIC: Mutex<String> = Mutex::new(String::new());
    panic::set_hook(Box::new(|panic| {
        let trace =
            Some(Backtrace::capture()).filter(|trace| trace.status() == BacktraceStatus::Captured);
        if let Ok(mut last) = LAST_PANIC.lock() {
            *last = format!(
                "make24 {panic}\n{}",
                trace.map(|trace| trace.to_string()).unwrap_or_default()
            );
        }
    }));
    panic::catch_unwind(run_to_exit).unwrap_or_else(|panic| {
        eprint!("{}", LAST_PANIC.lock().map(|last| last.clone()).unwrap_or_default());
        panic::resume_unwind(panic)
    })
}

fn run_to_exit() -> ExitCode {
    let matches = program().get_matches_from(flags::with_negative_fractions(std::env::args_os()));
    let terminal = Terminal::new(matches.get_flag("quiet"));
    let outcome = run(&matches, &terminal);
    if signals::is_caught() {
        drop(terminal);
        signals::end(match outcome {
            Ok(_) => "stopped, but the job had finished",
            Err(_) => "stopped; no unfinished file is left, and earlier results are as they were",
        });
        return ExitCode::from(2);
    }
    match outcome {
        Ok(Status::Done) | Err(Failure::ClosedPipe) => ExitCode::SUCCESS,
        Ok(Status::Incomplete) => ExitCode::from(1),
        Err(Failure::Message(message)) => {
            terminal.say(&format!("error: {message}"));
            ExitCode::from(2)
        }
    }
}

fn run(matches: &ArgMatches, terminal: &Terminal) -> Result<Status, Failure> {
    let (running, _) = flags::read::<Running>(matches)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(running.threads()?).use_current_thread();
    pool.build_global().map_err(|cause| {
        Failure::Message(format!("cannot start the threads: {cause}; lower --threads"))
    })?;
    let (name, matches) = matches.subcommand().expect("a command is required");
    match commands::all().into_iter().find(|(definition, _)| definition.get_name() == name) {
        Some((_, run)) => run(matches, &running, terminal),
        None => terminal.print(manual::text(program(), matches)).map(|()| Status::Done),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_command_has_an_example_that_parses() {
        let mut built = program().disable_help_subcommand(true);
        built.build();
        for command in built.get_subcommands() {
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
                    program().try_get_matches_from(["make24"].into_iter().chain(words)).is_ok(),
                    "{example}"
                );
            }
        }
    }
}
