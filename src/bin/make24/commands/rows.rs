//! The commands that read someone's rows.

use std::path::{Path, PathBuf};

use make24::options::Kind;
use make24::{AnalyzeJob, CalibrateJob, Command, FileOptions, GradeJob, Output, options};

use super::{Context, Subcommand};
use crate::outcome::{Failure, Status};
use crate::signals;
use crate::terminal::Terminal;

/// Gets ready to write rows, and gives what is to hear of the work.
fn prepare(output: &mut Output, terminal: &Terminal) -> Terminal {
    if output.path.is_some() || output.summary.is_some() {
        signals::catch();
    }
    output.path.take_if(|path| path == Path::new("-"));
    terminal.beside_rows(output.path.is_none())
}

pub(super) type Analyze = (Command<AnalyzeJob>, Output);

impl Subcommand for Analyze {
    const NAME: &str = "analyze";
    const ABOUT: &str =
        "Audit a file of puzzles: add solvability, difficulty and duplicates to every row";
    const EXAMPLES: &[&str] = &[
        "puzzles.csv",
        "test.jsonl --against train.parquet --out audited.jsonl --summary audit.csv",
        "countdown.jsonl --hand-column input --target-last",
    ];

    fn run(self, Context { running, terminal, .. }: Context<'_>) -> Result<Status, Failure> {
        let (command, mut output) = self;
        let observer = prepare(&mut output, terminal);
        let audit = command.job.write(&command.solver(running)?, &output, &observer)?;
        drop(observer);
        terminal.say(&audit.to_string());
        Ok(Status::done_if(audit.unreadable == 0))
    }
}

options! {
    pub(super) struct One in "Options" {
        /// Grade one answer to this hand or position, in place of a file.
        hand: Option<String> => HAND.kind(Kind::Text(" ")).common().needs(Self::ANSWER).not_with(&[
            GradeJob::INPUTS, GradeJob::PUZZLES, GradeJob::BY, FileOptions::HAND_COLUMN, FileOptions::TARGET_COLUMN,
            FileOptions::TARGET_LAST, FileOptions::ANSWER_COLUMN, FileOptions::INPUT_FORMAT, FileOptions::ROWS,
        ]);
        /// The one answer, or a whole reply that holds it.
        answer: Option<String> => ANSWER.kind(Kind::Text(" ")).common().needs(Self::HAND);
    }
}

pub(super) type Grade = (One, (Command<GradeJob>, Output));

impl Subcommand for Grade {
    const NAME: &str = "grade";
    const ABOUT: &str = "Grade answers, from a file of replies or one at a time";
    const EXAMPLES: &[&str] = &[
        "replies.jsonl --out graded.jsonl --summary scores.csv",
        "replies.jsonl --samples --by tier --out graded.jsonl --summary by-tier.csv",
        "batch-results.jsonl --puzzles set/test.jsonl --key custom_id --out graded.jsonl",
        r#"--hand "3 3 8 8" --answer "8/(3-8/3)""#,
    ];

    fn run(self, Context { running, terminal, .. }: Context<'_>) -> Result<Status, Failure> {
        let (One { hand, answer }, (mut command, mut output)) = self;
        if let Some((hand, answer)) = hand.zip(answer) {
            let mut notation = command.job.options.notation();
            notation.is_alone = true;
            let (position, target) =
                notation.read_position(&hand).map_err(Failure::in_flag("--hand"))?;
            // A lone 4187 is far more likely a hand without its spaces than a position.
            if position.cards().is_some_and(|it| matches!(it[..], [card] if card >= 100))
                && !hand.contains('/')
            {
                notation.read(&hand).map_err(Failure::in_flag("--hand"))?;
            }
            command.follow(target)?;
            command.job.one = Some((position, answer));
        } else if command.job.inputs.is_empty() {
            return Err(Failure::Message(
                "there is nothing to grade; give a FILE, or --hand and --answer".to_owned(),
            ));
        }
        let observer = prepare(&mut output, terminal);
        let scores = command.job.write(&command.solver(running)?, &output, &observer)?;
        drop(observer);
        if command.job.one.is_none() {
            terminal.say(&scores.to_string());
        }
        Ok(Status::done_if(scores.first_error.is_none()))
    }
}

options! {
    pub(super) struct ModelFile in "Options" {
        /// The model file to write, for --model to load; - is standard output.
        out: PathBuf => OUT.value("MODEL.toml").required().common();
    }
}

pub(super) type Calibrate = (ModelFile, Command<CalibrateJob>);

impl Subcommand for Calibrate {
    const NAME: &str = "calibrate";
    const ABOUT: &str = "Fit the difficulty model to your own measurements";
    const EXAMPLES: &[&str] = &[
        "times.csv --hand-column hand --score-column seconds --out players.toml",
        "results.jsonl --score-column pass_rate --harder lower --out llm.toml",
        "trials.csv --score-column solved --harder lower --solution-column answer --out players.toml",
    ];

    fn run(self, Context { running, terminal, .. }: Context<'_>) -> Result<Status, Failure> {
        let (ModelFile { out }, command) = self;
        signals::catch();
        let fit = command.job.write(&command.solver(running)?, &out, terminal)?;
        let wrote = format!("{fit}\n\nWrote the model {} to", fit.model.id());
        match out == Path::new("-") {
            true => terminal.say(&format!("{wrote} standard output")),
            false => terminal.print(format!("{wrote} {}\n", out.display()))?,
        }
        Ok(Status::Done)
    }
}
