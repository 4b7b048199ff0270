//! A plain way for a group to meet a need that it is known to meet.
//!
//! Last steps are tried in a fixed order, and the search says which of them lead anywhere. After the
//! first that does, only so many more are tried. So the result is the same whatever is tabled.

use rustc_hash::FxHashMap;

use super::groups::{Group, Id};
use super::search::{LastStep, Search, last_steps};
use super::tables::Spent;
use crate::game::{Expression, Item, Need, Op, Value};

/// What one use of an extra costs: more than the numbers of any way.
const EXTRA: u64 = 1 << 32;
/// What a step costs beside the size of its result, and more for a result that is a fraction or
/// negative, and for brackets that another order of steps would not need.
const STEP: u64 = 4;
const FRACTION: u64 = 10;
const NEGATIVE: u64 = 10;
pub(super) const BRACKETS: u64 = 8;
/// What a digit that recurs costs beside its point.
const RECURRING: u64 = 8;
/// How far to look for a plainer way, for up to four numbers and for more.
const PATIENCE: [u64; 2] = [30_000, 3000];
/// What following a way takes of that; and a question to a group, for each number past two.
const FOLLOWING: u64 = 100;
const ASKING: u64 = 8;
/// How many values are compared, where any of a kind will do.
const CANDIDATES: usize = 12;
const WAY_BYTES: usize = 2 * (size_of::<Way>() + size_of::<((Id, Need), usize)>());

/// The last item of an expression, with the places of its operands among the ways.
#[derive(Clone, Copy)]
pub(super) struct Way {
    value: Value,
    pub(super) cost: u64,
    item: Item<()>,
    operands: [usize; 2],
}

impl Way {
    /// So many numbers that are written as one.
    pub(super) fn written(leaf: Item<Value>, len: usize) -> Self {
        let value = leaf.value().expect("it is a leaf");
        let point = match leaf {
            Item::Decimal(it) => EXTRA + step_cost(value) + RECURRING * u64::from(it.recurs()),
            _ => 0,
        };
        Self {
            value,
            cost: EXTRA * (len as u64 - 1) + point,
            item: leaf.map(drop),
            operands: [0; 2],
        }
    }

    pub(super) fn cost_of_unary(result: Value) -> u64 {
        EXTRA + step_cost(result)
    }

    pub(super) fn cost_of_binary(op: Op, result: Value) -> u64 {
        step_cost(result) + EXTRA * u64::from(op == Op::Power)
    }
}

/// Whether a step's right operand, which ends with the `inner` one, has needless brackets.
pub(super) fn is_nested(op: Op, inner: Op) -> bool {
    inner.precedence() == op.precedence()
}

pub(super) struct Ways<'a> {
    pub(super) search: Search<'a>,
    all: Vec<Way>,
    plainest: FxHashMap<(Id, Need), usize>,
}

impl<'a> AsMut<Search<'a>> for Ways<'a> {
    fn as_mut(&mut self) -> &mut Search<'a> {
        &mut self.search
    }
}

/// The plainest way so far, and how much longer to look.
struct Choice {
    best: Option<Way>,
    patience: u64,
}

impl Choice {
    fn offer(&mut self, way: Way) {
        self.best = Some(self.best.filter(|best| best.cost <= way.cost).unwrap_or(way));
    }

    /// Returns whether to stop.
    fn wear(&mut self, by: u64) -> bool {
        self.patience = self.patience.saturating_sub(if self.best.is_some() { by } else { 0 });
        self.patience == 0
    }

    fn ask(&mut self, len: usize) -> bool {
        self.wear(ASKING.saturating_pow(len.saturating_sub(2) as u32))
    }
}

fn step_cost(result: Value) -> u64 {
    let size = result.weight().saturating_mul(result.weight()).ilog2();
    STEP + u64::from(size)
        + FRACTION * u64::from(result.integer().is_none())
        + NEGATIVE * u64::from(result.is_negative())
}

impl<'a> Ways<'a> {
    pub(super) fn new(search: Search<'a>) -> Self {
        Self { search, all: Vec::new(), plainest: FxHashMap::default() }
    }

    /// A way for a group to a value that it makes, with a cost that is lower for a plainer one.
    pub(super) fn expression(
        &mut self,
        id: Id,
        value: Value,
    ) -> Result<(u64, Expression<Value>), Spent> {
        let (way, mut items) = (self.way(id, Need::Exactly(value))?, Vec::new());
        self.write(way, &mut items);
        Ok((self.all[way].cost, Expression(items)))
    }

    /// The value of the plainest way to meet a need.
    pub(super) fn plainest_value(&mut self, id: Id, need: Need) -> Result<Value, Spent> {
        self.way(id, need).map(|way| self.all[way].value)
    }

    fn write(&self, way: usize, items: &mut Vec<Item<Value>>) {
        let Way { value, item, operands, .. } = self.all[way];
        let count = match item {
            Item::Number(()) | Item::Decimal(_) => 0,
            Item::Unary(_) => 1,
            Item::Apply(_) => 2,
        };
        operands[..count].iter().for_each(|&operand| self.write(operand, items));
        items.push(item.map(|()| value));
    }

    fn keep(&mut self, way: Way) -> usize {
        self.search.tables.groups.bytes += WAY_BYTES;
        self.all.push(way);
        self.all.len() - 1
    }

    fn way(&mut self, id: Id, need: Need) -> Result<usize, Spent> {
        if let Some(&known) = self.plainest.get(&(id, need)) {
            return Ok(known);
        }
        let patience = PATIENCE[usize::from(self.search.tables.groups[id].len > 4)];
        let mut choice = Choice { best: None, patience };
        match need {
            Need::Exactly(value) => self.choose(id, value, &mut choice)?,
            _ => {
                for value in self.candidates(id, need)? {
                    let way = self.way(id, Need::Exactly(value))?;
                    choice.offer(self.all[way]);
                }
            }
        }
        let way = self.keep(choice.best.expect("the group meets the need"));
        self.plainest.insert((id, need), way);
        Ok(way)
    }

    /// The first few values that meet a need; fewer for a large group, whose ways cost more to find.
    fn candidates(&mut self, id: Id, need: Need) -> Result<Vec<Value>, Spent> {
        let (mut found, mut left) = (Vec::new(), PATIENCE[1]);
        let most = if self.search.tables.groups[id].len > 3 { 2 } else { CANDIDATES };
        self.search.tables.visit_values(id, &mut |_, value| {
            found.extend((need.is_met_by(value) && !found.contains(&value)).then_some(value));
            left -= u64::from(!found.is_empty());
            Ok(found.len() == most || left == 0)
        })?;
        Ok(found)
    }

    fn choose(&mut self, id: Id, value: Value, choice: &mut Choice) -> Result<(), Spent> {
        let Group { moves, len, .. } = self.search.tables.groups[id];
        if moves.any_cards() && len > 1 {
            for lesser in self.search.tables.groups.lesser(id) {
                if !choice.ask(len - 1) && self.search.decide(lesser, Need::Exactly(value))? {
                    let way = self.way(lesser, Need::Exactly(value))?;
                    choice.offer(self.all[way]);
                }
            }
        }
        let origins = self.search.origins(id, value);
        for origin in &origins {
            let lead = std::iter::successors(origin.next, |&(_, next)| origins[next].next);
            let extras = EXTRA * lead.clone().count() as u64;
            if choice.patience == 0 || choice.best.is_some_and(|best| best.cost < extras) {
                break;
            }
            let finish = |ways: &mut Self, start: Way| {
                lead.clone().fold(start, |operand, (unary, next)| {
                    let value = origins[next].value;
                    let cost = operand.cost + Way::cost_of_unary(value);
                    Way { value, cost, item: Item::Unary(unary), operands: [ways.keep(operand), 0] }
                })
            };
            let value = origin.value;
            if let Some(leaf) = self.search.spelling(id, value) {
                choice.offer(finish(self, Way::written(leaf, len)));
            }
            if self.search.tables.admits(moves, value) {
                last_steps(self, id, value, |ways, step| {
                    if ways.search.decide(step.cut.large, step.need)? {
                        let way = ways.follow(step, value)?;
                        choice.offer(finish(ways, way));
                        choice.wear(FOLLOWING);
                    }
                    Ok(choice.ask(ways.search.tables.groups[step.cut.large].len))
                })?;
            }
        }
        Ok(())
    }

    fn follow(&mut self, step: LastStep, value: Value) -> Result<Way, Spent> {
        let LastStep { cut, op, known: (known, side), need } = step;
        let small = self.way(cut.small, Need::Exactly(known))?;
        let (left, right) = side.arrange(small, self.way(cut.large, need)?);
        let has_brackets =
            matches!(self.all[right].item, Item::Apply(inner) if is_nested(op, inner));
        let own = Way::cost_of_binary(op, value) + BRACKETS * u64::from(has_brackets);
        let cost = self.all[left].cost + self.all[right].cost + own;
        Ok(Way { value, cost, item: Item::Apply(op), operands: [left, right] })
    }
}
