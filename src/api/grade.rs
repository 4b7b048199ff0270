use std::path::PathBuf;

use crate::error::Result;
use crate::files::annotate::{Annotation, EmitRow, Outlet};
#[cfg(feature = "frames")]
use crate::files::frame::{Frame, InMemory};
use crate::files::output::Output;
use crate::files::read::{
    FileOptions, GroupColumn, Input, JsonRows, Message, PuzzleColumns, ReplyColumn, Row,
    RulesColumn, Sample, Source, files_of,
};
use crate::game::{Faces, Position};
use crate::grade::{Grade, GradeOptions, Grader};
use crate::jobs::Solver;
use crate::jobs::grade::{Reply, Scorer};
use crate::jobs::scores::{Outcome, Scores};
use crate::observer::Observer;
use crate::parallel::Turn;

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
    /// A column, for each of whose values the scores are also given. The summary's file then holds those,
    /// as `group,metric,value`. Where no column has the name, `hand_size` is the number of cards.
    pub by: Option<String>,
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
        let grader = solver.grader(options, faces);
        let target = solver.rules.required_target()?;
        let text = reply.final_text(|text| grader.is_whole_answer(cards, target, text))?;
        grader.grade(cards, target, &text)
    }

    fn of(replies: Replies) -> Self {
        Self {
            replies,
            more_inputs: Vec::new(),
            options: FileOptions::default(),
            grading: GradeOptions::default(),
            samples: false,
            by: None,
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
        let summary = output.claim(files.iter().chain(solver.files()))?;
        let sources: Vec<Source> = rows.into_iter().chain(output.sources(&files)?).collect();
        // Nobody needs to be told which columns of our own row were read.
        let listener = if is_one { &() } else { observer };
        let input = Input::open(&sources, options, output.typing(self.samples)?, observer)?;
        let columns = PuzzleColumns::find(&input.outline, options, rules, listener)?;
        let row_rules = RulesColumn::find(&input.outline, rules, listener);
        let replies = ReplyColumn::find(&input.outline, options, self.samples, listener)?;
        let groups =
            self.by.as_ref().map(|by| GroupColumn::find(&input.outline, by)).transpose()?;
        let grader = solver.grader(self.grading, options.faces());
        let scorer = Scorer::new(self.samples, self.grading.check_steps, observer);
        let fill = |(): &mut (), turn: Turn<'_>, rows: &[Row], emit: &mut EmitRow<'_>| {
            let mut sheet = scorer.sheet(turn.number);
            // No row's grade depends on an earlier one.
            drop(turn);
            for row in rows {
                sheet.group = groups.as_ref().map(|groups| groups.read(row, &columns));
                let graded = columns.read(row).and_then(|(cards, target)| {
                    let (moves, mut sample): (_, u64) = (row_rules.read(row)?, 0);
                    let grader = Grader { moves, ..grader };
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
