use std::path::PathBuf;

use itertools::Itertools;

use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};
use crate::files::annotate::{Annotation, EmitRow, Outlet};
#[cfg(feature = "frames")]
use crate::files::frame::{Frame, InMemory};
use crate::files::output::Output;
use crate::files::read::{
    FileOptions, GroupColumn, Input, JsonRows, Message, ReplyColumn, Row, Sample, Source, Task,
    TaskColumns, TaskFile, Tasks, Typing, Wanted, files_of, refuse_stdin_twice,
};
use crate::game::{Faces, Position};
use crate::grade::{Grade, GradeOptions, Grader};
use crate::jobs::grade::{Reply, Scorer};
use crate::jobs::scores::{Outcome, Scores};
use crate::jobs::tiering::Tiering;
use crate::observer::Observer;
use crate::parallel::Turn;
use crate::solver::Solver;

#[derive(Clone, Debug)]
enum Replies {
    File(PathBuf),
    Rows(JsonRows),
    One { cards: Vec<u32>, reply: String },
}

/// Grades replies and writes them as rows, as `make24 grade` does. For one reply's verdict as a
/// value, use [`Solver::grade`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GradeJob {
    replies: Replies,
    /// More files or folders, whose rows follow as part of the same table.
    pub more_inputs: Vec<PathBuf>,
    /// How to read the file.
    pub options: FileOptions,
    /// How to read each reply.
    pub grading: GradeOptions,
    /// A cell may hold a list of replies. Each gets a row of its own, and a column `sample` numbers them.
    pub samples: bool,
    /// Columns with commas between them, for each of whose values the scores are also given. The summary's
    /// file then holds those, as `group,metric,value`. Where no column has the name, `file` is the row's
    /// file, `hand_size` its number of cards, and `tier` its puzzle's tier.
    pub by: Option<String>,
    /// A file or folder that gives each row's hand, target and rules: its row whose `id` is the
    /// [`key`](Self::key), or, if it has neither an `id` nor the key's own column, its row of that
    /// number, from 0.
    pub puzzles: Option<PathBuf>,
    /// The same, for rows in memory.
    pub puzzle_rows: Option<JsonRows>,
    /// The column that says which of those puzzles a row is about. The default is `custom_id`, or else `id`.
    pub key: Option<String>,
}

pub(super) fn grade_message(
    grader: Grader,
    cards: &[u32],
    target: u32,
    reply: Message<'_>,
) -> Result<Grade> {
    let text = reply.final_text(|text| grader.is_whole_answer(cards, target, text))?;
    grader.grade(cards, target, &text)
}

impl GradeJob {
    /// Grades the replies in this file or folder of parts; `-` is standard input.
    pub fn new(input: impl Into<PathBuf>) -> Self {
        Self::of(Replies::File(input.into()))
    }

    /// Grades the replies in these rows.
    pub fn of_rows(rows: JsonRows) -> Self {
        Self::of(Replies::Rows(rows))
    }

    /// Grades one reply, as the row of a file with the columns `hand`, `target` and `answer`.
    pub fn of_one(cards: &[u32], reply: &str) -> Self {
        Self::of(Replies::One { cards: cards.to_vec(), reply: reply.to_owned() })
    }

    /// The judgement of one reply, which is read as a row's is. [`Solver::grade`] takes its text as it stands.
    ///
    /// ```
    /// use make24::{Faces, GradeJob, Message, Solver};
    ///
    /// let message = Message::Json(r#"{"role": "assistant", "content": "Q * 2"}"#);
    /// let grade = GradeJob::judge(&Solver::default(), &[2, 12], message, Faces::Ranked, Default::default())?;
    /// assert!(grade.verdict.is_correct());
    /// # Ok::<(), make24::Error>(())
    /// ```
    pub fn judge(
        solver: &Solver,
        cards: &[u32],
        reply: Message<'_>,
        faces: Faces,
        options: GradeOptions,
    ) -> Result<Grade> {
        solver.rules.check_dealt(cards)?;
        grade_message(solver.grader(options, faces), cards, solver.rules.required_target()?, reply)
    }

    fn of(replies: Replies) -> Self {
        Self {
            replies,
            more_inputs: Vec::new(),
            options: FileOptions::default(),
            grading: GradeOptions::default(),
            samples: false,
            by: None,
            puzzles: None,
            puzzle_rows: None,
            key: None,
        }
    }

    /// Writes every row with its verdict. A row that cannot be done has an `error`, and the rest go on.
    pub fn write(
        &self,
        solver: &Solver,
        output: &Output,
        observer: &dyn Observer,
    ) -> Result<Scores> {
        self.run(solver, output, observer).map(|((), scores)| scores)
    }

    /// Gives the rows that [`Self::write`] would store.
    #[cfg(feature = "frames")]
    pub fn frame(
        &self,
        solver: &Solver,
        keep: &InMemory,
        observer: &dyn Observer,
    ) -> Result<(Frame, Scores)> {
        self.run(solver, keep, observer)
    }

    fn refuse_clashes(&self, files: &[PathBuf]) -> Result<()> {
        if self.key.is_some() && self.puzzles.is_none() && self.puzzle_rows.is_none() {
            return Err(unmet!(
                Problem::BadSetting,
                Setting::Key,
                " finds a row in a file of puzzles; give that with ",
                Setting::Puzzles
            ));
        }
        refuse_stdin_twice(files, self.puzzles.as_deref(), Setting::Puzzles)
    }

    fn run<O: Outlet>(
        &self,
        solver: &Solver,
        output: &O,
        observer: &dyn Observer,
    ) -> Result<(O::Kept, Scores)> {
        let (rules, options) = (&solver.rules, &self.options);
        options.refuse_positions()?;
        let (rows, first) = match &self.replies {
            Replies::File(path) => (None, Some(path)),
            Replies::Rows(rows) => (Some(Source::of_rows(rows)), None),
            Replies::One { cards, reply } => {
                let hand = Position::from(&cards[..]).under(rules.moves).to_string();
                let target = rules.required_target()?;
                let row = serde_json::json!({"hand": hand, "target": target, "answer": reply});
                (Some(Source::of_rows(&JsonRows::new("the reply", &row.to_string()))), None)
            }
        };
        let is_one = matches!(self.replies, Replies::One { .. });
        let files = files_of(first.into_iter().chain(&self.more_inputs).filter(|_| !is_one))?;
        let set = files_of(&self.puzzles)?;
        self.refuse_clashes(&files)?;
        let summary = output.claim(files.iter().chain(&set).chain(solver.files()))?;
        let sources: Vec<Source> = rows.into_iter().chain(output.sources(&files)?).collect();
        let set = set.iter().map(|file| Source::new(file));
        let set: Vec<Source> = set.chain(self.puzzle_rows.iter().map(Source::of_rows)).collect();
        // With a file of puzzles, the options on hands are about that file, and the others about the log.
        let of_set =
            FileOptions { rows: None, input_format: None, answer_column: None, ..options.clone() };
        let of_log = FileOptions {
            hand_column: options.hand_column.clone().filter(|_| set.is_empty()),
            ..options.clone()
        };
        // Nobody needs to be told which columns of our own row were read.
        let listener = if is_one { &() } else { observer };
        let input = Input::open(&sources, &of_log, output.typing(self.samples)?, observer)?;
        let set = (!set.is_empty())
            .then(|| Input::open(&set, &of_set, Typing::Untyped, observer))
            .transpose()?;
        let (log, set_outline) = (&input.outline, set.as_ref().map(|set| &set.outline));
        let groups =
            self.by.as_ref().map(|by| GroupColumn::find_all(by, (log, set_outline), options));
        let groups = groups.transpose()?.unwrap_or_default();
        let tasks = match set {
            Some(set) => {
                let keyed = (log, self.key.as_deref());
                Tasks::Keyed(
                    TaskFile::read(set, keyed, (&of_set, rules), &groups, observer)?.into(),
                )
            }
            None => Tasks::Own(
                TaskColumns::find(Wanted::OfLog, log, (options, rules), listener)?.into(),
            ),
        };
        let replies = ReplyColumn::find(log, options, self.samples, listener)?;
        let tiering = Tiering::new(solver, tasks.first_rules());
        let group = |row: &Row, task: Option<&(Task, &[String])>| {
            let label = |(at, column): (usize, &GroupColumn)| match (column, task) {
                (GroupColumn::InLog(column), _) => column.label(row),
                (_, None) => String::new(),
                (GroupColumn::InPuzzles(_), Some((_, labels))) => labels[at].clone(),
                (GroupColumn::HandSize, Some((task, _))) => task.cards.len().to_string(),
                (GroupColumn::Tier, Some((task, _))) => {
                    tiering.tier(&task.cards, task.target, task.moves).iter().join("")
                }
            };
            self.by.is_some().then(|| groups.iter().enumerate().map(label).collect())
        };
        let grader = solver.grader(self.grading, options.faces());
        let scorer = Scorer::new(self.samples, self.grading.check_steps, observer);
        let fill = |(): &mut (), turn: Turn<'_>, rows: &[Row], emit: &mut EmitRow<'_>| {
            let mut sheet = scorer.sheet(turn.number);
            // No row's grade depends on an earlier one.
            drop(turn);
            for row in rows {
                let task = tasks.find(row);
                sheet.group = group(row, task.as_ref().ok());
                let graded = task.and_then(|(Task { cards, target, moves, solvable }, _)| {
                    let (grader, mut sample): (_, u64) = (Grader { moves, solvable, ..grader }, 0);
                    let is_whole = |text: &str| grader.is_whole_answer(&cards, target, text);
                    replies.read(row, is_whole, |Sample { row, text }| {
                        sample += 1;
                        let reply = Reply { cards: &cards, target, grader, text: &text, sample };
                        sheet.grade(&reply, &mut |cells| emit(&row, cells));
                    })
                });
                if let Err(error) = graded {
                    sheet.fail((&error, Outcome::Unreadable), None, &mut |cells| emit(row, cells));
                }
            }
            sheet.hand_in();
        };
        let annotation = Annotation { columns: scorer.columns(), fill: &fill };
        let kept = output.take(input, annotation, options, observer)?;
        let scores = scorer.finish();
        match self.by {
            Some(_) => summary
                .write_groups(scores.groups.iter().map(|(name, of)| (name.as_str(), of.summary()))),
            None => summary.write(&scores.summary()),
        }
        .map(|()| (kept, scores))
    }
}
