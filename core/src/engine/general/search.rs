//! Whether a group makes a value, asked backwards.
//!
//! Each cut's smaller part is tabled, and each of its values and each step says what the larger part
//! must give. That part answers from its table, or is cut again. It gets a table once the questions
//! to it have cost more than a table would, so no plan is needed, and no result depends on one.

use rustc_hash::FxHashMap;

use super::groups::{Cut, Group, Id};
use super::tables::{Spent, Tables, VALUE_BYTES};
use crate::game::{Need, Op, Side, Unary, Value, digits_of, sort_few_by};

/// A group of fewer numbers is searched again faster than its answers are kept.
const LEAST_REMEMBERED: usize = 4;
const ANSWER_BYTES: usize = 2 * size_of::<((Id, Need), bool)>();
/// A step toward a table costs as much as so many look-ups.
const LOOKUPS_PER_STEP: f64 = 1.5;
/// The work before which no table is considered.
const FIRST_REVIEW: u64 = 100;

/// A last step, with what it needs of a cut's larger part.
#[derive(Clone, Copy)]
pub(super) struct LastStep {
    pub(super) cut: Cut,
    pub(super) op: Op,
    /// The value of the smaller part, and where it stands.
    pub(super) known: (Value, Side),
    pub(super) need: Need,
}

/// A value from which operators on one value lead to the wanted one.
#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) value: Value,
    /// The first of them, and the place of its result among the origins.
    pub(super) next: Option<(Unary, usize)>,
}

pub(super) struct Search<'a> {
    pub(super) tables: Tables<'a>,
    answers: FxHashMap<(Id, Need), bool>,
    /// What may be kept, beyond the tables that a search cannot do without.
    pub(super) most_bytes: usize,
}

impl<'a> AsMut<Search<'a>> for Search<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(tables: Tables<'a>, most_bytes: usize) -> Self {
        Self { tables, answers: FxHashMap::default(), most_bytes }
    }

    #[inline(always)]
    pub(super) fn meets(&mut self, id: Id, need: Need) -> Result<bool, Spent> {
        self.tables.work += 1;
        let group = &self.tables.groups[id];
        match (need, &group.table) {
            (Need::Exactly(value), _) if value.weight() > group.height => Ok(false),
            (Need::Exactly(value), Some(table)) => Ok(table.contains(&value)),
            _ => self.search(id, need),
        }
    }

    fn search(&mut self, id: Id, need: Need) -> Result<bool, Spent> {
        let Group { moves, len, is_regular, .. } = self.tables.groups[id];
        let is_remembered = len >= LEAST_REMEMBERED || !matches!(need, Need::Exactly(_));
        match need {
            Need::Exactly(value) if is_regular && !self.tables.admits(moves, value) => {
                return Ok(false);
            }
            Need::Exactly(_) if len <= 2 => {
                return self.tables.tabled(id).and_then(|_| self.meets(id, need));
            }
            _ => self.tables.spend(1)?,
        }
        if is_remembered && let Some(&answer) = self.answers.get(&(id, need)) {
            return Ok(answer);
        }
        let before = self.tables.work;
        let answer = match need {
            Need::Exactly(value) => self.makes(id, value)?,
            _ => self.tables.visit_values(id, &mut |_, value| Ok(need.is_met_by(value)))?,
        };
        if is_remembered {
            if self.answers.len() * ANSWER_BYTES > self.most_bytes / 4 {
                self.answers.clear();
            }
            self.answers.insert((id, need), answer);
        }
        self.charge(id, 1 + self.tables.work - before).map(|()| answer)
    }

    fn makes(&mut self, id: Id, value: Value) -> Result<bool, Spent> {
        let moves = self.tables.groups[id].moves;
        let is_made = |search: &mut Self, value: Value| {
            let ask = |search: &mut Self, step: LastStep| search.meets(step.cut.large, step.need);
            Ok(search.spells(id, value) || last_steps(search, id, value, ask)?)
        };
        if self.tables.admits(moves, value) && is_made(self, value)? {
            return Ok(true);
        }
        if !moves.unary.is_empty() {
            for origin in self.origins(id, value).into_iter().skip(1) {
                if is_made(self, origin.value)? {
                    return Ok(true);
                }
            }
        }
        if moves.any_cards() {
            for lesser in self.tables.groups.lesser(id) {
                if self.meets(lesser, Need::Exactly(value))? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Whether the value is a group's one number, or all its digits joined.
    pub(super) fn spells(&self, id: Id, value: Value) -> bool {
        let Group { moves, len, last, .. } = self.tables.groups[id];
        if len == 1 || !moves.join {
            return len == 1 && value == last.value;
        }
        let is_as_long =
            value.natural().is_some_and(|number| number.checked_ilog10() == Some(len as u32 - 1));
        is_as_long && {
            let mut digits = digits_of(value).unwrap_or_default();
            if !moves.in_order() {
                sort_few_by(&mut digits, u8::cmp);
            }
            self.tables.digits(id) == Some(digits)
        }
    }

    /// The value, and then all that lead to it, the nearest first.
    pub(super) fn origins(&self, id: Id, value: Value) -> Vec<Origin> {
        let Group { moves, height, len, last, .. } = self.tables.groups[id];
        let mut origins = vec![Origin { value, next: None }];
        let mut at: usize = 0;
        while let Some(&Origin { value: result, .. }) = origins.get(at) {
            for unary in moves.unary.iter().filter(|_| self.tables.admits(moves, result)) {
                if let Some(value) = unary.operand(result)
                    && value.weight() <= height
                    && (self.tables.admits(moves, value) || (len == 1 && value == last.value))
                    && origins.iter().all(|origin| origin.value != value)
                {
                    origins.push(Origin { value, next: Some((unary, at)) });
                }
            }
            at += 1;
        }
        origins
    }

    /// Counts work against a group, and tables it if that has come to pay, and fits.
    fn charge(&mut self, id: Id, work: u64) -> Result<(), Spent> {
        let group = &mut self.tables.groups[id];
        group.spent += work;
        if group.spent < group.review.max(FIRST_REVIEW) {
            return Ok(());
        }
        let (spent, estimate) = (group.spent, self.tables.estimate(id)?);
        let cost = (LOOKUPS_PER_STEP * estimate.work) as u64;
        let bytes = 2.0 * estimate.values * VALUE_BYTES as f64;
        if cost <= spent && self.tables.groups.bytes as f64 + bytes < self.most_bytes as f64 * 0.75
        {
            return self.tables.tabled(id).map(drop);
        }
        // The cost falls as its parts get tables.
        self.tables.groups[id].review = if cost > spent { cost.min(4 * spent) } else { 4 * spent };
        Ok(())
    }
}

/// Offers each last step that could take a group to a value, until `visit` says to stop.
#[inline(always)]
pub(super) fn last_steps<'a, S: AsMut<Search<'a>>>(
    searcher: &mut S,
    id: Id,
    value: Value,
    mut visit: impl FnMut(&mut S, LastStep) -> Result<bool, Spent>,
) -> Result<bool, Spent> {
    let moves = searcher.as_mut().tables.groups[id].moves;
    for place in searcher.as_mut().tables.groups.cuts(id) {
        let cut = searcher.as_mut().tables.groups.cut(place);
        for at in 0..searcher.as_mut().tables.tabled(cut.small)? {
            let known = searcher.as_mut().tables.value(cut.small, at);
            for (op, side) in cut.steps(moves) {
                for need in op.needs((known, side), value).into_iter().flatten() {
                    if visit(searcher, LastStep { cut, op, known: (known, side), need })? {
                        return Ok(true);
                    }
                }
            }
        }
    }
    Ok(false)
}
