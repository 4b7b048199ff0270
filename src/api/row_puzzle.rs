use crate::answer::Answerer;
use crate::error::{Problem, Result, unmet};
use crate::files::read::{Message, Outline, Task, TaskColumns, Wanted};
use crate::game::{Faces, Position, RuleChanges, Rules};
use crate::grade::{Grade, GradeOptions, Grader};
use crate::request::FileOptions;
use crate::solver::Solver;

/// The puzzle in one row of a set, found as in a file. It is for a trainer, which grades a row at a time.
///
/// ```
/// use make24::{Message, RowPuzzle, Solver};
///
/// let (solver, row) = (Solver::default(), r#"{"task": {"nums": [4, 6], "goal": 10}}"#);
/// let puzzle = RowPuzzle::read(row, solver.rules(), &Default::default())?.expect("it has one");
/// assert!(puzzle.grade(&solver, Message::Text("4 + 6"), Default::default())?.verdict.is_correct());
/// # Ok::<(), make24::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct RowPuzzle {
    task: Task,
    faces: Faces,
    has_target: bool,
}

impl RowPuzzle {
    /// Reads a JSON object. Nothing if it has no hand, as where it is a row of another task. A row that
    /// make24 drew fails if it has lost its rules, unless some of these `rules` were chosen.
    pub fn read(row: &str, rules: &Rules, options: &FileOptions) -> Result<Option<Self>> {
        // No part of the row is a reply.
        let options = &FileOptions { answer_column: Some(String::new()), ..options.clone() };
        let Some(outline) = Outline::of_row(row)?.filter(|it| it.has_hand(options)) else {
            return Ok(None);
        };
        let columns = TaskColumns::find(Wanted::Puzzles, &outline, (options, rules), &())?;
        let row = &outline.sample[0];
        let task = columns.read(row)?;
        if !rules.chosen.is_any()
            && columns.rules.own(row)?.is_none()
            && outline.is_our_set(options)
        {
            return Err(unmet!(
                Problem::BadSetting,
                "the row is from a set of make24, and has lost its `rules`; keep that column, or `extra_info`, or choose the rules with ",
                RuleChanges::GAME
            ));
        }
        let has_target = columns.puzzle.has_targets(&outline);
        Ok(Some(Self { task, faces: options.faces(), has_target }))
    }

    /// A hand that comes with no row, against the rules' target.
    pub fn new(cards: &[u32], rules: &Rules, faces: Faces) -> Result<Self> {
        Self::of_position(cards.into(), rules, faces)
    }

    /// The same for a position.
    pub fn of_position(hand: Position, rules: &Rules, faces: Faces) -> Result<Self> {
        rules.check_position(&hand)?;
        let target = rules.required_target()?;
        Ok(Self {
            task: Task { hand, target, moves: rules.moves, solvable: None },
            faces,
            has_target: false,
        })
    }

    /// Its hand or its position.
    pub fn hand(&self) -> &Position {
        &self.task.hand
    }

    /// The rules that it was read under, with those of the row.
    pub fn rules(&self, read_under: &Rules) -> Rules {
        Rules { moves: self.task.moves, target: Some(self.task.target), ..read_under.clone() }
    }

    /// Whether the row gave its target. If not, it has that of the rules.
    pub fn has_target(&self) -> bool {
        self.has_target
    }

    /// The judgement of one reply. The solver gives only its limits, and the model that ranks.
    pub fn grade(
        &self,
        solver: &Solver,
        reply: Message<'_>,
        options: GradeOptions,
    ) -> Result<Grade> {
        let Task { ref hand, target, moves, solvable } = self.task;
        let grader = Grader { moves, solvable, ..solver.grader(options, self.faces) };
        let text = reply.final_text(|text| grader.is_whole_answer(&hand.0, target, text))?;
        let (grade, mut kept) = (grader.grade(&hand.0, target, &text)?, None);
        let model = &solver.model;
        grade.ranked((hand, target), || {
            kept.insert(Answerer::new(moves, model, (solver.budget, &())))
        })
    }
}
