//! Every form in which a group makes a value, each with its plainest expression.
//!
//! The backward search says which last steps lead anywhere, so no form is built that is not part of a
//! solution. Where a step's form does not depend on an operand, as in `0 * x`, one way to that will do.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::groups::{Group, Id};
use super::printed::{Step, Steps};
use super::search::LastStep;
use super::sieve::Wanted;
use super::tables::Spent;
use super::ways::{Way, Ways};
use crate::engine::cores::{Forms, Operand};
use crate::game::{Need, Op, Side, Unary, Value};

/// What joining two forms costs, in look-ups.
const WORK_OF_A_FORM: u64 = 8;

/// Some places among all that is made.
type List = Range<usize>;

/// A last step, with all that each of its operands can be, and their values.
type Join = ((List, Value), Op, (List, Value));

/// What is found of one puzzle.
#[derive(Default)]
pub(super) struct Lists {
    pub(super) forms: Forms,
    pub(super) steps: Steps,
    /// Each a form, and the place of its expression among the steps.
    pub(super) made: Vec<(Operand, u32)>,
    /// By a group, a value, and whether the last step may be one on a single value.
    lists: FxHashMap<(Id, Value, bool), List>,
    /// By operand: its last place among all that is made, plus 1.
    places: Vec<u32>,
}

impl Lists {
    pub(super) fn clear(&mut self) {
        self.forms.clear();
        self.steps = Steps::default();
        self.made.clear();
        self.lists.clear();
        self.places.clear();
    }

    /// Their places in [`Self::made`].
    pub(super) fn every(
        &mut self,
        ways: &mut Ways<'_>,
        id: Id,
        value: Value,
    ) -> Result<List, Spent> {
        let Group { moves, height, .. } = ways.search.tables.groups[id];
        if value.weight() > height {
            return Ok(0..0);
        }
        self.list(ways, (id, value, !moves.unary.is_empty()))
    }

    fn list(&mut self, ways: &mut Ways<'_>, key: (Id, Value, bool)) -> Result<List, Spent> {
        if let Some(known) = self.lists.get(&key) {
            return Ok(known.clone());
        }
        let (id, value, is_closed) = key;
        let start =
            if is_closed { self.close(ways, id, value) } else { self.join(ways, id, value) }?;
        if start < self.made.len() || ways.search.tables.groups[id].len > 3 {
            self.lists.insert(key, start..self.made.len());
        }
        Ok(start..self.made.len())
    }

    /// Adds a form to the list that has this `start`, or makes its expression plainer. One with several
    /// cores keeps an expression for each `turn`, so that each core can be printed in its own way.
    #[inline]
    fn offer(&mut self, operand: Operand, step: Step, [start, turn]: [usize; 2]) {
        if self.places.len() <= operand.index() {
            self.places.resize(2 * operand.index() + 2, 0);
        }
        let place = self.places[operand.index()] as usize;
        if place > turn || (place > start && !self.forms.has_several_cores(operand.form)) {
            let best = &mut self.made[place - 1].1;
            if step.cost < self.steps.all[*best as usize].cost {
                self.steps.all[*best as usize] = step;
            }
        } else {
            self.made.push((operand, self.steps.keep(step)));
            self.places[operand.index()] = self.made.len() as u32;
        }
    }

    /// Lists those that end with any number of steps on one value, and returns where they start.
    fn close(&mut self, ways: &mut Ways<'_>, id: Id, value: Value) -> Result<usize, Spent> {
        let (origins, moves) =
            (ways.search.origins(id, value), ways.search.tables.groups[id].moves);
        let mut lists: Vec<(List, Option<(Unary, usize)>)> = Vec::new();
        for origin in &origins {
            if !(origin.value.is_negative() && !value.is_negative() && moves.signs_cancel()) {
                lists.push((self.list(ways, (id, origin.value, false))?, origin.next));
            }
        }
        // Negating 0 changes no value, but it turns a sum's terms round.
        if value.is_zero() && moves.unary.allows(Unary::Negate) {
            lists.push((lists[0].0.clone(), Some((Unary::Negate, 0))));
        }
        let start = self.made.len();
        for (list, first) in lists {
            for at in list {
                let (mut operand, mut place) = self.made[at];
                let (mut step, mut next) = (self.steps.all[place as usize], first);
                while let Some((unary, at)) = next {
                    let (result, later) = (origins[at].value, origins[at].next);
                    operand = self.forms.unary(unary, operand, result);
                    (step, next) = (self.steps.unary(unary, place, result), later);
                    place = if next.is_some() { self.steps.keep(step) } else { place };
                }
                self.offer(operand, step, [start, self.made.len()]);
            }
        }
        Ok(start)
    }

    /// The same for those that are written as they are, or end with a step on two values.
    fn join(&mut self, ways: &mut Ways<'_>, id: Id, value: Value) -> Result<usize, Spent> {
        let Group { moves, len, .. } = ways.search.tables.groups[id];
        let joins = match ways.search.tables.admits(moves, value) {
            true => self.last_steps(ways, id, value)?,
            false => Vec::new(),
        };
        let start = self.made.len();
        for leaf in ways.search.spellings(id, value) {
            let (operand, cost) = (self.forms.leaf(leaf), Way::written(leaf, len).cost);
            let step = self.steps.leaf(leaf, cost);
            self.offer(operand, step, [start; 2]);
        }
        for ((lefts, a), op, (rights, b)) in joins {
            let (own, turn) = (Way::cost_of_binary(op, value), self.made.len());
            for left in lefts {
                ways.search.tables.spend(WORK_OF_A_FORM * rights.len() as u64)?;
                for right in rights.clone() {
                    let [(left, first), (right, second)] = [left, right].map(|at| self.made[at]);
                    let operand = self.forms.binary((left, a), op, (right, b), value);
                    self.offer(operand, self.steps.binary(first, (op, own), second), [start, turn]);
                }
            }
        }
        Ok(start)
    }

    fn last_steps(
        &mut self,
        ways: &mut Ways<'_>,
        id: Id,
        value: Value,
    ) -> Result<Vec<Join>, Spent> {
        let (moves, mut places) = (ways.search.tables.groups[id].moves, Vec::new());
        let is_unsigned = !value.is_negative() && moves.signs_cancel();
        let (wanted, mut joins) = (Wanted::new(value, moves), Vec::new());
        let is_needless = |(a, b): (Value, Value), op: Op| {
            is_unsigned && (a.is_negative() || (b.is_negative() && op != Op::Power))
        };
        for cut in ways.search.tables.groups.cuts(id) {
            let cut = ways.search.tables.groups.cut(cut);
            ways.search.tables.sift(cut, wanted.as_ref(), &mut places)?;
            for &at in &places {
                let known = ways.search.tables.value(cut.small, at);
                let may_be =
                    |&(op, side): &(Op, Side)| !is_needless(side.arrange(known, Value::ONE), op);
                for (op, side) in cut.steps(moves).filter(may_be) {
                    for &need in op.needs((known, side), value).iter().flatten() {
                        if !matches!(need, Need::Exactly(it) if is_needless(side.arrange(known, it), op))
                        {
                            self.follow(
                                ways,
                                LastStep { cut, op, known: (known, side), need },
                                &mut joins,
                            )?;
                        }
                    }
                }
            }
        }
        Ok(joins)
    }

    /// Adds the joins of one last step, if its larger part meets its need.
    fn follow(
        &mut self,
        ways: &mut Ways<'_>,
        step: LastStep,
        joins: &mut Vec<Join>,
    ) -> Result<(), Spent> {
        let LastStep { cut, op, known: (known, side), need } = step;
        let is_read = |other: Value| {
            let (a, b) = side.arrange(known, other);
            Forms::reads(a, op, b)[usize::from(side == Side::Left)]
        };
        let is_met = match need {
            // Listing a group with no table takes less time than searching it.
            Need::Exactly(other)
                if ways.search.tables.groups[cut.large].len > 2 && is_read(other) =>
            {
                !self.every(ways, cut.large, other)?.is_empty()
            }
            _ => ways.search.meets(cut.large, need)?,
        };
        for other in if is_met { telling_values(ways, step)? } else { Vec::new() } {
            let ((left, a), (right, b)) = side.arrange((cut.small, known), (cut.large, other));
            let [reads_left, reads_right] = Forms::reads(a, op, b);
            let lefts = self.operands(ways, (left, a), reads_left)?;
            joins.push(((lefts, a), op, (self.operands(ways, (right, b), reads_right)?, b)));
        }
        Ok(())
    }

    fn operands(
        &mut self,
        ways: &mut Ways<'_>,
        (id, value): (Id, Value),
        is_read: bool,
    ) -> Result<List, Spent> {
        if is_read {
            return self.every(ways, id, value);
        }
        let (cost, expression) = ways.expression(id, value)?;
        self.made.push((Operand::default(), self.steps.import(&expression, cost)));
        Ok(self.made.len() - 1..self.made.len())
    }
}

/// Enough of the values that meet a step's need to give all its forms.
fn telling_values(ways: &mut Ways<'_>, step: LastStep) -> Result<Vec<Value>, Spent> {
    let (id, units) = (step.cut.large, [Value::ONE, Value::ONE.negated()]);
    let mut values = match step.need {
        Need::Exactly(value) => return Ok(vec![value]),
        need => vec![ways.plainest_value(id, need)?],
    };
    // To the power 0, a base of 1 stays as it is, and every other becomes 1.
    if step.op == Op::Power && step.need == Need::NotZero {
        values.retain(|value| !units.contains(value));
        if values.is_empty() {
            ways.search.tables.visit_values(id, &mut |_, value| {
                values.extend((!value.is_zero() && !units.contains(&value)).then_some(value));
                Ok(!values.is_empty())
            })?;
        }
        for unit in units {
            values.extend(ways.search.meets(id, Need::Exactly(unit))?.then_some(unit));
        }
    }
    Ok(values)
}
