//! The `make24` program: arguments, progress and exit codes, with one file for each command.
#![deny(unsafe_code)]

mod analyze;
mod calibrate;
mod census;
mod dataset;
mod files;
mod grade;
mod manual;
mod merge;
mod moves;
mod outcome;
mod rules;
mod signals;
mod solve;
mod sweep;
mod terminal;
mod values;

use std::backtrace::{Backtrace, BacktraceStatus};
use std::panic;
use std::process::ExitCode;
use std::sync::Mutex;

use clap::{CommandFactory, Parser, Subcommand};
use make24::MemorySize;

use self::outcome::{Failure, Status};
use self::terminal::Terminal;

/// Reading and grading rows make many small allocations, and this is faster at them.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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

    /// Memory for tables; with less, it gives the same result more slowly [default: 256M]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Running", display_order = 901)]
    memory: Option<MemorySize>,

    /// Show no progress bar
    #[arg(long, short, global = true, help_heading = "Running", display_order = 902)]
    quiet: bool,
}

#[derive(Subcommand)]
enum Command {
    Census(census::CensusCommand),
    Solve(solve::SolveCommand),
    Moves(moves::MovesCommand),
    Sweep(sweep::SweepCommand),
    Analyze(analyze::AnalyzeCommand),
    Grade(grade::GradeCommand),
    Dataset(dataset::DatasetCommand),
    Calibrate(calibrate::CalibrateCommand),
    Merge(merge::MergeCommand),
    Completions(manual::Completions),
    Man(manual::Man),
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
    let program = Program::parse_from(values::with_negative_fractions(std::env::args_os()));
    let terminal = Terminal::new(program.quiet);
    let outcome = run(program, &terminal);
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

fn run(program: Program, terminal: &Terminal) -> Result<Status, Failure> {
    let pool = rayon::ThreadPoolBuilder::new()
        .num_threads(program.threads.map_or(0, usize::from))
        .use_current_thread();
    pool.build_global().map_err(|cause| {
        Failure::Message(format!("cannot start the threads: {cause}; lower --threads"))
    })?;
    let writes_files = match &program.command {
        Command::Analyze(arguments) => arguments.write.names_a_file(),
        Command::Grade(arguments) => arguments.write.names_a_file(),
        Command::Solve(_) | Command::Moves(_) | Command::Completions(_) | Command::Man(_) => false,
        _ => true,
    };
    if writes_files {
        signals::catch();
    }
    let memory = program.memory.map(|MemorySize(bytes)| bytes);
    match program.command {
        Command::Census(arguments) => arguments.run(memory, terminal),
        Command::Solve(arguments) => arguments.run(memory, terminal),
        Command::Moves(arguments) => arguments.run(memory, terminal),
        Command::Sweep(arguments) => arguments.run(memory, terminal),
        Command::Analyze(arguments) => arguments.run(memory, terminal),
        Command::Grade(arguments) => arguments.run(memory, terminal),
        Command::Dataset(arguments) => arguments.run(memory, terminal),
        Command::Calibrate(arguments) => arguments.run(terminal),
        Command::Merge(arguments) => arguments.run(terminal),
        Command::Completions(arguments) => arguments.run(Program::command(), terminal),
        Command::Man(arguments) => arguments.run(Program::command(), terminal),
    }
}

#[cfg(test)]
mod tests {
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
