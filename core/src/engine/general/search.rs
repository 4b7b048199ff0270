//! Whether a group makes a value, asked backwards.
//!
//! Each cut's smaller part is tabled, and each of its values and each step says what the larger part
//! must give. That part answers from its table, or is cut again. It gets a table once the questions
//! to it have cost more than a table would, so no plan is needed, and no result depends on one.
//!
//! That finds most solutions at once. A question that it does not soon answer goes to [`meet`].

use rustc_hash::FxHashMap;

use super::groups::{Cut, Group, Id};
use super::tables::{Spent, Tables, VALUE_BYTES};
use crate::engine::Budget;
use crate::engine::meet::{self, Laws, Limits, Part};
use crate::error::{Error, Problem};
use crate::game::{
    Item, MAX_SEARCHED, Moves, Need, Number, Op, Side, Unary, Value, may_spell, spelling, spellings,
};

/// A group of fewer numbers is searched again faster than its answers are kept.
const LEAST_REMEMBERED: usize = 4;
const ANSWER_BYTES: usize = 2 * size_of::<((Id, Need), bool)>();
/// A step toward a table costs as much as so many look-ups.
const LOOKUPS_PER_STEP: f64 = 1.5;
/// The work before which no table is considered.
const FIRST_REVIEW: u64 = 100;
/// The work after which a question to so many numbers is handed over.
const TRIAL: u64 = 10_000;
const LEAST_HANDED_OVER: usize = 5;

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
    /// For the questions that it hands over; nothing if it keeps them all.
    pub(super) budget: Option<Budget>,
    /// Why one of those got no answer.
    pub(super) failure: Option<Error>,
}

impl<'a> AsMut<Search<'a>> for Search<'a> {
    fn as_mut(&mut self) -> &mut Self {
        self
    }
}

impl<'a> Search<'a> {
    pub(super) fn new(tables: Tables<'a>, most_bytes: usize, budget: Option<Budget>) -> Self {
        Self { tables, answers: FxHashMap::default(), most_bytes, budget, failure: None }
    }

    /// As [`Self::meets`], but a long search is handed over.
    #[inline]
    pub(super) fn decide(&mut self, id: Id, need: Need) -> Result<bool, Spent> {
        let Group { moves, len, .. } = self.tables.groups[id];
        let may_hand_over =
            self.budget.is_some() && (LEAST_HANDED_OVER..=MAX_SEARCHED).contains(&len);
        let (Need::Exactly(value), true) = (need, may_hand_over) else {
            return self.meets(id, need);
        };
        self.tables.stop_after(Some(TRIAL));
        let answer = self.meets(id, need);
        self.tables.stop_after(None);
        answer.or_else(|Spent| {
            self.tables.spend(1)?;
            let numbers = self.tables.groups.numbers(id);
            let answer = match self.part(&numbers, moves, value) {
                Ok(part) => part.is_some(),
                Err(Error::Unmet { problem: Problem::TooLittleMemory { .. }, .. }) => {
                    self.meets(id, need)?
                }
                Err(error) => {
                    self.failure = Some(error);
                    return Err(Spent);
                }
            };
            self.answers.insert((id, need), answer);
            Ok(answer)
        })
    }

    /// By the complete search, whose work counts as its own.
    pub(super) fn part(
        &mut self,
        numbers: &[Number],
        moves: Moves,
        value: Value,
    ) -> Result<Option<Part>, Error> {
        let (tables, budget) = (&mut self.tables, self.budget.unwrap_or_default());
        let (laws, observer) = (Laws::new(moves, tables.game), tables.observer);
        let limits = Limits { budget, share: 1.0, time: tables.left() as f64 * Budget::STEP_TIME };
        let mut spend = |time: f64| {
            let _ = tables.spend((time / Budget::STEP_TIME) as u64);
            observer.check()
        };
        meet::part_of_a_solution((numbers, value), laws, limits, (observer, &mut spend))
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
            Ok(search.spelling(id, value).is_some()
                || (search.tables.admits(moves, value) && last_steps(search, id, value, ask)?))
        };
        if is_made(self, value)? {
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

    /// How the value is written, if it is a group's one number, or all its digits as one.
    #[inline]
    pub(super) fn spelling(&self, id: Id, value: Value) -> Option<Item<Value>> {
        let Group { moves, len, last, .. } = self.tables.groups[id];
        if len == 1 && value == last.value {
            return Some(Item::Number(value));
        }
        let may_be =
            (len == 1 || moves.join) && last.is_digit && may_spell(value, len, (moves, false));
        may_be.then(|| spelling(value, &self.tables.groups.numbers(id), (moves, false)))?
    }

    /// Every way in which it is written so.
    pub(super) fn spellings(&self, id: Id, value: Value) -> Vec<Item<Value>> {
        if self.spelling(id, value).is_none() {
            return Vec::new();
        }
        let (numbers, moves) = (self.tables.groups.numbers(id), self.tables.groups[id].moves);
        let alone = (numbers.len() == 1).then(|| Item::Number(numbers[0].value));
        let all = alone.into_iter().chain(spellings(&numbers, moves));
        all.filter(|leaf| leaf.value() == Some(value)).collect()
    }

    /// The value, and then all that lead to it, the nearest first.
    pub(super) fn origins(&self, id: Id, value: Value) -> Vec<Origin> {
        let Group { moves, height, .. } = self.tables.groups[id];
        let mut origins = vec![Origin { value, next: None }];
        let mut at: usize = 0;
        while let Some(&Origin { value: result, .. }) = origins.get(at) {
            for unary in moves.unary.iter().filter(|_| self.tables.admits(moves, result)) {
                if let Some(value) = unary.operand(result)
                    && value.weight() <= height
                    && (self.tables.admits(moves, value) || self.spelling(id, value).is_some())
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
            self.tables.extend(2 * cost);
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
