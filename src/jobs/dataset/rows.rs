//! A set's rows: the columns of each layout.

use itertools::Itertools;

use super::held_out::HeldOut;
use super::hints::hint_columns;
use super::posed::Posed;
use super::positions::{Judged, position_columns};
use super::prompt::Prompt;
use super::request::Request;
use crate::answer::steps;
use crate::game::Expression;
use crate::jobs::puzzle::{answer_columns, target_column};
use crate::jobs::table::{Cell, Column, ColumnType};
use crate::jobs::tiering::TierScale;
use crate::request::Layout;

fn id_column() -> Column {
    Column::text("id", "A digest of the hand and target.")
}

fn rules_column() -> Column {
    Column::text("rules", "What a step may do, as the flags that make24 follows for this row.")
}

/// The columns that follow the prompt, or that `verl` keeps in `extra_info`.
fn key_columns(request: &Request) -> Vec<Column> {
    let [solvable, solutions, difficulty, tier, tags, easiest] =
        answer_columns(request.rules.moves, request.is_rated());
    let about = match HeldOut::new(request).is_empty() {
        true => easiest.about,
        false => "An easy solution that does without the kinds of step that the filters leave out.",
    };
    let steps = Column::new(
        "steps",
        ColumnType::Text.list(),
        "The solution's steps, each with the numbers left after it.",
    );
    let par = request.job.fewest_cards.map(|_| {
        [
            Column::integer("fewest_cards", "The fewest cards that make the target."),
            Column::text("shortest", "A solution with that many cards."),
        ]
    });
    let all = [
        solvable,
        solutions,
        difficulty,
        tier,
        tags,
        Column { name: "solution".to_owned(), about, ..easiest },
        steps,
        rules_column(),
        Column::text(
            TierScale::COLUMN,
            "The difficulty model, and the least difficulty of medium, hard and expert.",
        ),
    ];
    all.into_iter().chain(par.into_iter().flatten()).collect()
}

fn extra_info(request: &Request) -> Vec<Column> {
    let place = [Column::text("split", ""), Column::integer("index", ""), id_column()];
    place.into_iter().chain(key_columns(request)).collect()
}

pub(crate) fn columns(request: &Request) -> Vec<Column> {
    if request.job.layout == Layout::Hints {
        return hint_columns();
    }
    if request.job.layout == Layout::Moves {
        let id = Column {
            about: "A digest of the puzzle's hand and target, which all its rows have.",
            ..id_column()
        };
        return [id]
            .into_iter()
            .chain(position_columns(target_column()))
            .chain([rules_column()])
            .collect();
    }
    if request.job.layout == Layout::Plain {
        let about = if request.rules.moves.in_order() {
            "The cards, in their fixed order."
        } else {
            "The cards, shuffled."
        };
        let numbers = Column::new("numbers", ColumnType::Integer.list(), about);
        let prompt = Column::text("prompt", "The puzzle and its rules in words.");
        return [id_column(), numbers, target_column(), prompt]
            .into_iter()
            .chain(key_columns(request))
            .collect();
    }
    let ground_truth = ColumnType::record([
        ("target", ColumnType::Integer),
        ("numbers", ColumnType::Integer.list()),
        ("rules", ColumnType::Text),
    ]);
    let extra = extra_info(request).into_iter().map(|column| (column.name, column.kind)).collect();
    vec![
        Column::text("data_source", "Always make24."),
        Column::new(
            "prompt",
            ColumnType::record([("role", ColumnType::Text), ("content", ColumnType::Text)]).list(),
            "One message from the user.",
        ),
        Column::text("ability", "Always math."),
        Column::new(
            "reward_model",
            ColumnType::record([("style", ColumnType::Text), ("ground_truth", ground_truth)]),
            "The puzzle and its rules.",
        ),
        Column::new(
            "extra_info",
            ColumnType::Record(extra),
            "The row's split and index, and the puzzle's rating, solution and rules.",
        ),
    ]
}

pub(super) struct RowMaker<'a> {
    request: &'a Request,
    prompt: &'a Prompt,
    extra_info: Vec<Column>,
    rules: String,
    /// By section, if the puzzles have ratings.
    scales: Vec<String>,
}

impl<'a> RowMaker<'a> {
    pub(super) fn new(request: &'a Request, prompt: &'a Prompt) -> Self {
        Self {
            request,
            prompt,
            extra_info: extra_info(request),
            rules: request.rules.moves.to_row_text(),
            scales: (request.sections.iter().filter(|_| request.is_rated()))
                .map(|it| {
                    TierScale { model: request.model.id(), thresholds: it.thresholds }.to_string()
                })
                .collect(),
        }
    }

    /// Gives `push` the cells of each row of the `moves` layout.
    pub(super) fn position_rows(
        &self,
        posed: &Posed,
        positions: &[Judged],
        mut push: impl FnMut(&[Cell<'_>]),
    ) {
        let (id, target) = (posed.id(), Cell::Count(posed.target().into()));
        for Judged { numbers, winning, losing, .. } in positions {
            push(&[
                Cell::Plain(&id),
                Cell::Words(numbers),
                target,
                Cell::Lines(winning),
                Cell::Lines(losing),
                Cell::Text(&self.rules),
            ]);
        }
    }

    /// Gives `push` the cells of a puzzle's one row. `answer` has those of [`answer_columns`], and `par`
    /// has the fewest cards and a solution with them.
    pub(super) fn row(
        &self,
        (posed, section): (&Posed, usize),
        ([answer @ .., _], par): ([Cell<'_>; 6], Option<(usize, String)>),
        (split, index): (&str, usize),
        push: impl FnOnce(&[Cell<'_>]),
    ) {
        let (Posed { puzzle, numbers, key, .. }, id) = (posed, posed.id());
        let prompt = self.prompt.fill(numbers, puzzle.target());
        let steps = key
            .as_ref()
            .map(|key| steps(key, puzzle, self.request.rules.moves))
            .unwrap_or_default();
        let (id, target) = (Cell::Plain(&id), Cell::Count(posed.target().into()));
        let solution = key.as_ref().map(Expression::text);
        let solution = Cell::or_null(solution.as_deref(), Cell::Plain);
        let scale = Cell::or_null(self.scales.get(section), |scale| Cell::Text(scale));
        let answer = answer.into_iter().chain([
            solution,
            Cell::Lines(&steps),
            Cell::Text(&self.rules),
            scale,
        ]);
        let par = par.as_ref().map_or([Cell::Null; 2], |(cards, shortest)| {
            [Cell::Count(*cards as u128), Cell::Plain(shortest)]
        });
        let answer =
            answer.chain(par.into_iter().filter(|_| self.request.job.fewest_cards.is_some()));
        if self.request.job.layout == Layout::Plain {
            let question = [id, Cell::Cards(numbers), target, Cell::Text(&prompt)];
            return push(&question.into_iter().chain(answer).collect_vec());
        }
        let message = [("role", Cell::Plain("user")), ("content", Cell::Text(&prompt))];
        let ground_truth = [
            ("target", target),
            ("numbers", Cell::Cards(numbers)),
            ("rules", Cell::Text(&self.rules)),
        ];
        let extra = [Cell::Plain(split), Cell::Count(index as u128), id].into_iter().chain(answer);
        let extra_info = self.extra_info.iter().map(|column| column.name.as_str()).zip(extra);
        push(&[
            Cell::Plain("make24"),
            Cell::List(&[Cell::Record(&message)]),
            Cell::Plain("math"),
            Cell::Record(&[
                ("style", Cell::Plain("rule")),
                ("ground_truth", Cell::Record(&ground_truth)),
            ]),
            Cell::Record(&extra_info.collect_vec()),
        ]);
    }
}
