//! The `moves` layout: a row for each position along a puzzle's solution, with every step from it.

use itertools::Itertools;
use rustc_hash::FxHashSet;

use super::held_out::HeldOut;
use super::pool::in_any_order;
use super::posed::Posed;
use crate::engine::general::General;
use crate::error::Result;
use crate::game::{Play, Position};
use crate::jobs::sort_few;
use crate::jobs::table::{Column, ColumnType};
use crate::solver::Move;

/// The columns between a row's id and its rules.
pub(super) fn position_columns(target: Column) -> [Column; 4] {
    let list = |name: &str, about: &'static str| Column::new(name, ColumnType::Text.list(), about);
    [
        list("numbers", "The numbers that are left, as text, since one may be a fraction."),
        target,
        list(
            "winning_moves",
            "Every step after which the target can still be made, unless the filters leave its kind out. The first is the solution's.",
        ),
        list("losing_moves", "Every other legal step."),
    ]
}

/// One row.
pub(super) struct Judged {
    /// What tells its numbers from others.
    pub(super) id: u128,
    pub(super) numbers: Vec<String>,
    pub(super) winning: Vec<String>,
    pub(super) losing: Vec<String>,
}

/// Each position from which the solution takes a step, or else only the hand, unless it is among the
/// `earlier` ones. No step that is held out is listed.
pub(super) fn positions(
    posed: &Posed,
    held_out: HeldOut,
    earlier: &FxHashSet<u128>,
    general: &mut General<'_>,
) -> Result<Vec<Judged>> {
    let rules = held_out.rules;
    let hand = posed.puzzle.position().under(rules);
    let path = posed.key.as_ref().map(|key| hand.path(key, rules)).unwrap_or_default();
    let before = [&hand].into_iter().chain(path.iter().map(|(_, left)| left));
    let judge = |(turn, (position, id)): (usize, (&Position, u128))| {
        let wins =
            |left: &Position| Ok(posed.key.is_some() && general.makes(left, posed.target())?);
        let last = turn.checked_sub(1).map(|before| path[before].0.result());
        let mut plays = position.plays(rules);
        plays.retain(|&(play, _)| {
            path.get(turn).is_some_and(|(own, _)| own.is_same(play))
                || !held_out.shows_in_step(play, last, posed.target())
        });
        let mut moves = Move::judged(plays, rules, wins)?;
        if let Some((play, left)) = path.get(turn) {
            sort_few(&mut moves, |it| match it.left == *left {
                true if Play::is_same(it.play, *play) => 0,
                true => 1,
                false => 2,
            });
        }
        let spell = |it: &Move| it.play.spelled(&it.left, rules);
        let those = |wins: bool| moves.iter().filter(|it| it.wins == wins).map(spell).collect_vec();
        Ok(Judged { id, numbers: position.words(), winning: those(true), losing: those(false) })
    };
    let all = before.take(path.len().max(1)).map(|position| (position, in_any_order(position)));
    all.enumerate().filter(|(_, (_, id))| !earlier.contains(id)).map(judge).collect()
}
