use std::fmt::Write;

use clap::Args;
use itertools::Itertools;

use super::files::FacesFlag;
use super::rules::{ModelFlag, RuleFlags};
use super::{Status, Terminal};
use crate::engine::forms::Detail;
use crate::engine::nearest;
use crate::error::{Result, invalid};
use crate::game::{Hand, Moves, Puzzle, Rules, WrittenHand, checked_target, read_hand};
use crate::grade::worked_steps;
use crate::jobs::table::{Cell, Column, ColumnType, Table};
use crate::jobs::{hand_column, rating_cells, rating_columns, target_column};
use crate::rating::{Model, Rated, Rater, explain};

/// List one hand's distinct solutions, easiest first
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 solve 4 1 8 7
  make24 solve 3 3 8 8 --explain
  make24 solve 25 50 75 100 3 6 --game countdown --target 952")]
pub(super) struct Arguments {
    /// 2 to 8 cards: whole numbers, or A, T, J, Q and K
    #[arg(required = true, value_name = "CARD", allow_negative_numbers = true)]
    hand: Vec<String>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Show each solution's steps, and say why the hand is as hard as it is
    #[arg(long)]
    explain: bool,

    /// Print at most this many solutions
    #[arg(long, value_name = "N")]
    limit: Option<usize>,

    #[command(flatten)]
    faces: FacesFlag,

    #[command(flatten)]
    model: ModelFlag,

    #[command(flatten)]
    rules: RuleFlags,
}

/// A typed hand's target: the one after its `=`, or else the rules'.
pub(super) fn target_of(written: &WrittenHand, flags: &RuleFlags, rules: &Rules) -> Result<u32> {
    match (written.target, flags.target) {
        (Some(a), Some(b)) if a != b => {
            Err(invalid!("the hand says = {a}, but --target says {b}; give one target"))
        }
        (Some(target), _) => Ok(target),
        (None, _) => rules.required_target(),
    }
}

impl Arguments {
    pub(super) fn run(self, terminal: &Terminal) -> Result<Status> {
        let (rules, model) = (self.rules.rules()?, self.model.model()?);
        let written = read_hand(&self.hand.join(" "), self.faces.faces())?;
        let puzzle = Puzzle {
            hand: Hand::new(&written.cards)?,
            target: target_of(&written, &self.rules, &rules)?,
        };
        let limit = self.limit.unwrap_or(usize::MAX);
        let mut rater = Rater::new(rules.moves, &model);
        let (answer, features) = match self.explain {
            true => rater.features(&puzzle)?,
            false => (
                rater.rate(&puzzle, if limit > 1 { Detail::All } else { Detail::Easiest })?,
                Vec::new(),
            ),
        };
        let expressions = answer.answer.listed().take(limit);
        let reasons = answer.rating.zip(features.first());
        let reasons = reasons
            .map(|(rating, &easiest)| explain(&model, &puzzle, rating, easiest))
            .unwrap_or_default();
        if self.json {
            let explained = self.explain.then(|| {
                (
                    answer
                        .answer
                        .easiest()
                        .and_then(|easiest| worked_steps(&puzzle, easiest))
                        .unwrap_or_default(),
                    reasons,
                )
            });
            terminal.print(json(
                &puzzle,
                answer,
                &model,
                &expressions.map(|solution| solution.text()).collect_vec(),
                explained,
            ))?;
        } else if answer.rating.is_none() {
            terminal.say(&no_solution(&puzzle, rules.moves, &model)?);
        } else {
            let mut text = String::new();
            for expression in expressions {
                text.extend([&expression.text(), "\n"]);
                for step in self
                    .explain
                    .then(|| worked_steps(&puzzle, expression))
                    .into_iter()
                    .flatten()
                    .flatten()
                {
                    let _ = writeln!(text, "    {step}");
                }
            }
            if self.explain {
                let _ = writeln!(text, "\n{}", reasons.join("\n"));
            }
            terminal.print(text)?;
        }
        Ok(Status::done_if(answer.rating.is_some()))
    }
}

fn json(
    puzzle: &Puzzle,
    answer: Rated<'_>,
    model: &Model,
    expressions: &[String],
    explained: Option<(Vec<String>, Vec<String>)>,
) -> Vec<u8> {
    let mut lists = vec![("expressions", expressions)];
    lists.extend(
        explained
            .iter()
            .flat_map(|(steps, reasons)| [("steps", &steps[..]), ("explanation", &reasons[..])]),
    );
    let columns = [hand_column(), target_column()].into_iter().chain(rating_columns());
    let table = Table::new(
        "",
        columns.chain(lists.iter().map(|(name, _)| Column::new(name, ColumnType::Text.list(), ""))),
    );
    let cells = [Cell::Cards(&puzzle.hand), Cell::Count(puzzle.target.into())]
        .into_iter()
        .chain(rating_cells(answer, model));
    let mut out = Vec::new();
    crate::files::write::jsonl::JsonEncoder::new(&table)
        .row(cells.chain(lists.iter().map(|(_, lines)| Cell::Lines(lines))), &mut out);
    out
}

fn no_solution(puzzle: &Puzzle, moves: Moves, model: &Model) -> Result<String> {
    let (value, any_way) = nearest(moves, puzzle)?;
    // The engine gives the easiest way to any number that can be a target.
    let near = u32::try_from(value)
        .ok()
        .and_then(|target| checked_target(target).ok())
        .map(|target| Puzzle { target, ..*puzzle });
    let easiest = near.and_then(|near| {
        Some(Rater::new(moves, model).rate(&near, Detail::Easiest).ok()?.answer.easiest()?.text())
    });
    let way = easiest.unwrap_or_else(|| any_way.to_string());
    Ok(format!(
        "No solution: {} cannot make {}. The nearest is {value} = {way}",
        puzzle.hand, puzzle.target
    ))
}
