//! What a large group must make, for the rest of the hand to make a goal of it.
//!
//! For 24 and the hand `3 3 8 8`, the group `3 3 8` needs 16, 32, -16, 3, 192 or 1/3. Each need carries
//! the label of its goal, so one search serves many.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::{Itertools, iproduct};

use super::groups::{Group, Groups, len};
use super::laws::{BOTH, PLUS, PRODUCT, Place, Signed, results, sides, split, values};
use super::store::Store;
use super::table::{Builder, Table};
use crate::engine::height::height;
use crate::error::Result;
use crate::game::{Need, Op, Unary, Value, spelling};

/// A goal that is made: its label, some group, and a value of that group which leads to it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Hit {
    pub(super) label: u32,
    pub(super) group: Group,
    pub(super) value: Value,
}

pub(super) struct Needs {
    pub(super) table: Table<u32>,
    /// The place of each need that is a power, with each of its roots and that root's degree.
    pub(super) roots: Vec<(usize, Value, u32)>,
    /// The goals that this group or a larger one makes without three tables meeting: as joined digits, or
    /// where nearly any value would do, as beside a factor of 0.
    pub(super) hits: Vec<Hit>,
}

/// The needs of all a hand's large groups.
pub(super) struct Demand<'a> {
    pub(super) groups: Groups<'a>,
    pub(super) goals: &'a [(Value, u32)],
    pub(super) kept: Store<Group, Needs>,
    /// No smaller group is asked. The needs of these are the most, and lead to no others.
    pub(super) fewest: usize,
}

/// One group's needs so far.
struct Gathering<'a> {
    groups: Groups<'a>,
    builder: Builder<u32>,
    /// No value of the group weighs more.
    height: u128,
    /// Whether a step could give all that the group makes with none.
    is_regular: bool,
    /// Those that many values would meet.
    loose: BTreeMap<Need, Vec<u32>>,
}

impl Demand<'_> {
    pub(super) fn of(&self, group: Group) -> Result<Arc<Needs>> {
        let build = || {
            let needs = self.build(group)?;
            Ok((needs.table.bytes() + size_of_val(&needs.roots[..]), needs))
        };
        match len(group) > self.fewest {
            true => self.kept.get(group, build),
            false => build().map(|(_, needs)| Arc::new(needs)),
        }
    }

    fn build(&self, group: Group) -> Result<Needs> {
        let (groups, laws, numbers) =
            (self.groups, self.groups.laws(), self.groups.numbers_of(group));
        let moves = laws.moves;
        let partners = groups
            .partners(group)
            .into_iter()
            .map(|(partner, place)| Ok((self.of(group | partner)?, groups.table(partner)?, place)));
        let partners: Vec<(Arc<Needs>, Arc<Table>, Place)> = partners.collect::<Result<_>>()?;
        let pairs: usize =
            partners.iter().map(|(needs, known, _)| needs.table.len() * known.len()).sum();
        let mut gathering = Gathering {
            groups,
            builder: Builder::with_room((2 * pairs).min(groups.shared.most_values / 8)),
            height: height(&numbers, moves),
            is_regular: !moves.decimals && numbers.iter().all(|number| laws.admits(number.value)),
            loose: BTreeMap::new(),
        };
        if group == groups.all() {
            self.goals.iter().for_each(|&(goal, label)| gathering.add(split(goal), label));
        }
        let mut hits: Vec<Hit> = Vec::new();
        for (needs, known, place) in &partners {
            gathering.add_steps(needs, (known, *place))?;
            if moves.any_cards() {
                needs.table.iter().for_each(|(need, label)| gathering.add(need, label));
            }
            hits.extend(&needs.hits);
        }
        let (table, loose) = gathering.finish();
        for (need, labels) in loose {
            if let Some(value) = groups.meeting(group, need)? {
                hits.extend(labels.into_iter().map(|label| Hit { label, group, value }));
            }
        }
        if moves.join && numbers.iter().filter(|number| number.is_digit).count() > 1 {
            let is_written =
                |&value: &Value| spelling(value, &numbers, (moves, moves.any_cards())).is_some();
            for (need, label) in table.iter() {
                hits.extend(values(need).find(is_written).map(|value| Hit { label, group, value }));
            }
        }
        let roots = table.iter().enumerate().filter(|_| moves.ops.power);
        let roots = roots.flat_map(|(at, ((size, _), _))| {
            size.roots().map(move |(root, degree)| (at, root, degree))
        });
        let roots = roots.collect();
        Ok(Needs { table, roots, hits: hits.into_iter().unique_by(|hit| hit.label).collect() })
    }
}

impl Gathering<'_> {
    #[inline(always)]
    fn kept(&self, (size, signs): Signed) -> Signed {
        let laws = self.groups.laws();
        match self.is_regular {
            _ if size.weight() > self.height || !laws.is_within_bound(size) => (size, 0),
            true => (size, laws.admitted((size, signs))),
            false => (size, signs),
        }
    }

    #[inline(always)]
    fn add(&mut self, need: Signed, label: u32) {
        self.builder.add(self.kept(need), label);
    }

    /// Adds what the group must give, for one step with a `known` value to meet a larger group's need.
    fn add_steps(&mut self, needs: &Needs, (known, place): (&Table, Place)) -> Result<()> {
        let laws = self.groups.laws();
        let (outcomes, ops) = (laws.backwards(place), laws.moves.ops);
        let mut powers = needs.roots.iter().map(|&(at, ..)| at).dedup().peekable();
        for (at, (need, label)) in needs.table.iter().enumerate() {
            let (size, need_signs) = (need.0, laws.admitted(need));
            let is_power = powers.next_if_eq(&at).is_some() || size.size() == 1;
            for ((x, x_signs), ()) in known.iter().filter(|_| need_signs != 0) {
                let mut signs = outcomes[usize::from(x_signs)][usize::from(need_signs)];
                if x.is_zero() {
                    signs[PRODUCT..].fill(0);
                }
                results(
                    x,
                    size,
                    signs,
                    #[inline(always)]
                    |need| self.add(need, label),
                );
                // Any other power has the exponent 1 or -1.
                let may_be_power =
                    || is_power || x == Value::ONE || x == size || x.inverted() == Some(size);
                if (ops.power && may_be_power()) || (x.is_zero() && size.is_zero()) {
                    self.add_each((size, need_signs), label, ((x, x_signs), place));
                }
            }
            self.groups.check_room(self.builder.len())?;
        }
        Ok(())
    }

    /// The same for one need and one known size, by the operators' own inverses.
    fn add_each(&mut self, need: Signed, label: u32, (known, place): (Signed, Place)) {
        let ops =
            self.groups.laws().moves.ops.iter().filter(|&op| op == Op::Power || need.0.is_zero());
        for (op, result, known, side) in iproduct!(ops, values(need), values(known), sides(place)) {
            for need in op.needs((known, side), result).into_iter().flatten() {
                match need {
                    Need::Exactly(value) => self.add(split(value), label),
                    _ => self.loose.entry(need).or_default().push(label),
                }
            }
        }
    }

    /// With all that the operators on one value take to a need.
    fn finish(mut self) -> (Table<u32>, BTreeMap<Need, Vec<u32>>) {
        let laws = self.groups.laws();
        let mut builder = std::mem::replace(&mut self.builder, Builder::with_room(0));
        if !laws.moves.unary.is_empty() {
            builder.close(|need, visit| {
                let (size, signs) = (need.0, laws.admitted(need));
                for unary in laws.moves.unary.iter() {
                    let operand = match unary {
                        Unary::Negate if signs == BOTH => None,
                        Unary::Negate => Some((size, signs << 1 & BOTH | signs >> 1)),
                        _ if signs & PLUS == 0 => None,
                        _ => unary.operand(size).filter(|&operand| operand != size).map(split),
                    };
                    operand
                        .map(|it| self.kept(it))
                        .into_iter()
                        .filter(|it| it.1 != 0)
                        .for_each(&mut *visit);
                }
            });
        }
        (builder.finish(), self.loose)
    }
}
