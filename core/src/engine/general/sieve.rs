//! Which values of a cut's smaller part may take a last step to a value, where both parts have tables.
//!
//! With every extra, two cards make thousands of values, and nearly none is of any use. Floats rule those
//! out for `+ - * /`. A power can only have a root of the value as its base, and that root's degree as its
//! exponent, so those few are looked up.

use super::groups::{Cut, Id};
use super::tables::{Spent, Tables};
use crate::engine::meet::{Filter, Operand};
use crate::game::{Moves, Value};

/// What a sieve takes for each value of its table.
const VALUE_BYTES: usize = size_of::<Operand>() + 32;

/// A table's sizes, as floats.
pub(super) struct Sieve {
    sizes: Vec<Operand>,
    filter: Filter,
}

/// A value to be made, and all that a power which gives it could have as its base or its exponent.
pub(super) struct Wanted {
    size: f64,
    of_powers: Vec<Value>,
}

impl Wanted {
    /// Nothing for a value that nearly any operand may lead to, or whose roots are not quick to find.
    pub(super) fn new(value: Value, moves: Moves) -> Option<Self> {
        (2..=u64::MAX.into()).contains(&value.size()).then_some(())?;
        let size = value.abs();
        let mut of_powers: Vec<Value> = Vec::new();
        if moves.ops.power {
            for (root, degree) in [(size, 1)].into_iter().chain(size.roots()) {
                let operands = [root, Value::from(degree), root.inverted()?];
                of_powers.extend(operands.into_iter().chain(operands.map(Value::negated)));
            }
        }
        Some(Self { size: size.to_f64(), of_powers })
    }
}

impl Tables<'_> {
    fn make_sieve(&mut self, id: Id) -> Result<(), Spent> {
        if self.groups[id].sieve.is_none() {
            let count = self.tabled(id)?;
            let sizes = (0..count).map(|at| self.value(id, at).to_f64().abs());
            let mut filter = Filter::default();
            filter.fill(sizes.clone(), count);
            let sieve = Sieve { sizes: sizes.map(Operand::from).collect(), filter };
            self.groups[id].sieve = Some(Box::new(sieve));
            self.groups.bytes += count * VALUE_BYTES;
        }
        Ok(())
    }

    /// Gives `places` at least those that may, in ascending order.
    pub(super) fn sift(
        &mut self,
        cut: Cut,
        wanted: Option<&Wanted>,
        places: &mut Vec<usize>,
    ) -> Result<(), Spent> {
        places.clear();
        let Some(wanted) = wanted.filter(|_| self.groups[cut.large].len <= 2) else {
            places.extend(0..self.tabled(cut.small)?);
            return self.spend(places.len() as u64);
        };
        self.make_sieve(cut.small)?;
        self.make_sieve(cut.large)?;
        let (small, large) = (&self.groups[cut.small], &self.groups[cut.large]);
        let made = "it has just been made";
        let (sizes, table) =
            (&small.sieve.as_ref().expect(made).sizes, small.table.as_ref().expect(made));
        let filter = &large.sieve.as_ref().expect(made).filter;
        filter.sift(wanted.size.into(), sizes, &mut |at, _| places.push(at));
        places.extend(wanted.of_powers.iter().filter_map(|operand| table.get_index_of(operand)));
        places.sort_unstable();
        places.dedup();
        self.spend(1 + sizes.len() as u64 / 4)
    }
}
