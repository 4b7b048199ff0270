use itertools::Itertools;

use crate::error::{Problem, Result, unmet};
use crate::files::annotate::{Annotation, EmitRow};
use crate::files::output::Outlet;
use crate::files::read::{
    GroupColumn, Input, Outline, ReplyColumn, Row, Sample, ScaleColumn, Source, Task, TaskColumns,
    TaskFile, Tasks, Typing, Wanted, files_of, refuse_stdin_twice,
};
use crate::grade::{GradeOptions, Grader};
use crate::jobs::answerers::Answerers;
use crate::jobs::grade::{Reply, Scorer};
use crate::jobs::scores::{Outcome, Scores};
use crate::jobs::tiering::Tiering;
use crate::observer::Observer;
use crate::parallel::Turn;
use crate::request::{FileOptions, GradeJob, JsonRows};
use crate::solver::{Setup, Solver};

impl GradeJob {
    /// Writes every row with its verdict. A row that cannot be done has an `error`, and the rest go on.
    pub fn write<'a>(
        &self,
        solver: &Solver,
        to: impl Into<Outlet<'a>>,
        observer: &dyn Observer,
    ) -> Result<Scores> {
        self.annotate(solver, to.into(), observer)
    }

    /// The solver with the model that the puzzles' rows name, if that is to take its place.
    fn ranking(
        &self,
        solver: &Solver,
        (puzzles, is_by_tier): (&Outline, bool),
        observer: &dyn Observer,
    ) -> Result<Option<Solver>> {
        let (is_ranked, [has_tiers, has_model]) =
            (self.grading.rank || is_by_tier, solver.choices());
        if has_tiers && !is_by_tier {
            let cause = " is only for rows that have no tier, with ";
            return Err(unmet!(
                Problem::BadSetting,
                Setup::TIERS,
                cause,
                Self::BY.to("tier"),
                "; leave it out"
            ));
        }
        if has_model && !is_ranked {
            return Err(unmet!(
                Problem::BadSetting,
                Setup::MODEL,
                " changes no verdict; add ",
                GradeOptions::RANK,
                ", or leave it out"
            ));
        }
        let scales =
            is_ranked.then(|| ScaleColumn::find((puzzles, ""), &self.options, solver, observer));
        Ok(scales.and_then(|scales| scales.model).map(|model| solver.clone().with_model(model)))
    }

    fn annotate(
        &self,
        solver: &Solver,
        output: Outlet<'_>,
        observer: &dyn Observer,
    ) -> Result<Scores> {
        let (rules, is_one) = (&solver.rules, self.one.is_some());
        let is_position = self.one.as_ref().is_some_and(|(it, _)| it.hand().is_none());
        let options = &FileOptions {
            positions: self.options.positions || is_position,
            ..self.options.clone()
        };
        if self.key.is_some() && self.puzzles.is_none() && self.puzzle_rows.is_none() {
            let cause = " finds a row in a file of puzzles; give that with ";
            return Err(unmet!(Problem::BadSetting, Self::KEY, cause, Self::PUZZLES));
        }
        let rows = match &self.one {
            Some((hand, reply)) => {
                let hand = hand.clone().under(rules.moves).to_string();
                let target = rules.required_target()?;
                let row = serde_json::json!({"hand": hand, "target": target, "answer": reply});
                Some(Source::of_rows(&JsonRows::new("the reply", &row.to_string())))
            }
            None => self.rows.as_ref().map(Source::of_rows),
        };
        let files = files_of(self.inputs.iter().filter(|_| !is_one))?;
        let set = files_of(&self.puzzles)?;
        refuse_stdin_twice(&files, self.puzzles.as_deref(), Self::PUZZLES)?;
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
        let is_by_tier = groups.iter().any(|column| matches!(column, GroupColumn::Tier));
        let own = self.ranking(solver, (set_outline.unwrap_or(log), is_by_tier), observer)?;
        let solver = own.as_ref().unwrap_or(solver);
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
                (GroupColumn::HandSize, Some((task, _))) => task.hand.0.len().to_string(),
                (GroupColumn::Tier, Some((task, _))) => {
                    tiering.tier(&task.hand, task.target, task.moves).iter().join("")
                }
            };
            self.by.is_some().then(|| groups.iter().enumerate().map(label).collect())
        };
        let grader = solver.grader(self.grading, options.faces());
        let scorer = Scorer::new(solver, self.samples, self.grading, observer);
        let fill = |answerers: &mut _, turn: Turn<'_>, rows: &[Row], emit: &mut EmitRow<'_>| {
            let mut sheet = scorer.sheet(turn.number);
            // No row's grade depends on an earlier one.
            drop(turn);
            for row in rows {
                let task = tasks.find(row);
                sheet.group = group(row, task.as_ref().ok());
                let graded = task.and_then(|(Task { hand, target, moves, solvable }, _)| {
                    let (grader, mut sample): (_, u64) = (Grader { moves, solvable, ..grader }, 0);
                    let is_whole = |text: &str| grader.is_whole_answer(&hand.0, target, text);
                    replies.read(row, is_whole, |Sample { row, text }| {
                        sample += 1;
                        let reply = Reply { hand: &hand, target, grader, text: &text, sample };
                        sheet.grade(&reply, answerers, &mut |cells| emit(&row, cells));
                    })
                });
                if let Err(error) = graded {
                    sheet.fail((&error, Outcome::Unreadable), None, &mut |cells| emit(row, cells));
                }
            }
            sheet.hand_in();
        };
        let annotation: Annotation<'_, Answerers<'_>> =
            Annotation { columns: scorer.columns(), fill: &fill };
        output.take(input, annotation, options, observer)?;
        let scores = scorer.finish(grader)?;
        match self.by {
            Some(_) => summary
                .write_groups(scores.groups.iter().map(|(name, of)| (name.as_str(), of.summary()))),
            None => summary.write(&scores.summary()),
        }
        .map(|()| scores)
    }
}
