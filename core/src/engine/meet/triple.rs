//! Whether one step takes a value of one table and a value of another to a need in a third.
//!
//! Of three sizes that a step relates, each is a sum, a difference, a product or a quotient of the other
//! two. So it does not matter which table is the needs: the two smaller ones are paired, and the results
//! are looked for in the largest. Only then are signs, operators and the order of the cards considered.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::iproduct;
use rustc_hash::FxHashSet;

use super::filter::{Filter, Operand};
use super::groups::{Group, Groups, len};
use super::laws::{Signed, result, sides, split, values};
use super::needs::{Hit, Needs};
use super::table::Table;
use crate::game::{Side, Value};

/// The places of a step's three tables: its operands, and its result.
pub(super) const NEEDS: usize = 2;

/// The goals that one piece of work has found.
pub(super) struct Findings<'a> {
    /// By label: whether earlier work found it.
    pub(super) made: &'a [AtomicBool],
    pub(super) labels: FxHashSet<u32>,
    pub(super) hits: Vec<Hit>,
}

impl Findings<'_> {
    #[inline]
    fn has(&self, label: u32) -> bool {
        self.made[label as usize].load(Relaxed) || self.labels.contains(&label)
    }

    pub(super) fn add(&mut self, hit: Hit) {
        if !self.has(hit.label) {
            self.labels.insert(hit.label);
            self.hits.push(hit);
        }
    }
}

pub(super) struct Triple<'a> {
    pub(super) groups: Groups<'a>,
    /// In a fixed order, the left operand is first.
    pub(super) parts: [Group; 2],
    pub(super) made: [&'a Table; 2],
    pub(super) needs: &'a Needs,
}

impl Triple<'_> {
    fn len(&self, table: usize) -> usize {
        self.made.get(table).map_or_else(|| self.needs.table.len(), |made| made.len())
    }

    #[inline]
    fn size(&self, table: usize, at: usize) -> Value {
        self.made.get(table).map_or_else(|| self.needs.table.get(at).0.0, |made| made.get(at).0.0)
    }

    fn find(&self, table: usize, size: Value) -> std::ops::Range<usize> {
        self.made.get(table).map_or_else(|| self.needs.table.find(size), |made| made.find(size))
    }

    fn list(&self, table: usize, operands: &mut Vec<Operand>) {
        operands.clear();
        match self.made.get(table) {
            Some(made) => operands.extend(made.floats().map(Operand::from)),
            None => operands.extend(self.needs.table.floats().map(Operand::from)),
        }
    }

    pub(super) fn fill(&self, filter: &mut Filter, table: usize) {
        match self.made.get(table) {
            Some(made) => filter.fill(made.floats(), made.len()),
            None => filter.fill(self.needs.table.floats(), self.needs.table.len()),
        }
    }

    /// Tries every step. The `filter` must be [filled](Self::fill) from the `anchor` table.
    pub(super) fn meet(
        &self,
        (anchor, filter): (usize, &Filter),
        [xs, ys]: &mut [Vec<Operand>; 2],
        findings: &mut Findings<'_>,
    ) {
        let (mut outer, mut inner) = ((anchor + 1) % 3, (anchor + 2) % 3);
        if self.len(outer) > self.len(inner) {
            (outer, inner) = (inner, outer);
        }
        self.list(outer, xs);
        self.list(inner, ys);
        let mut places = [0; 3];
        for (at, &x) in xs.iter().enumerate() {
            places[outer] = at;
            if outer == NEEDS && findings.has(self.needs.table.get(at).1) {
                continue;
            }
            filter.sift(x, ys, &mut |other, kind| {
                places[inner] = other;
                if anchor != NEEDS && findings.has(self.needs.table.get(places[NEEDS]).1) {
                    return;
                }
                let size = result(kind, self.size(outer, at), self.size(inner, other));
                for found in size.map_or(0..0, |size| self.find(anchor, size)) {
                    places[anchor] = found;
                    self.check(places, findings);
                }
            });
        }
        self.meet_by_powers(findings);
        self.meet_loosely(findings);
    }

    /// Whether some step on the entries at these places is legal, and right.
    fn check(&self, [first, second, need]: [usize; 3], findings: &mut Findings<'_>) {
        let ((need, label), laws) = (self.needs.table.get(need), self.groups.laws());
        if findings.has(label) {
            return;
        }
        let operands =
            iproduct!(values(self.made[0].get(first).0), values(self.made[1].get(second).0));
        let wanted = laws.admitted(need);
        let is_needed = |(size, sign): Signed| size == need.0 && sign & wanted != 0;
        for ((x, y), side) in iproduct!(operands, sides(self.groups.place())) {
            let (left, right) = side.arrange(x, y);
            if laws.moves.ops.iter().any(|op| op.apply(left, right).map(split).is_ok_and(is_needed))
            {
                return findings.add(self.hit(label, [x, y]));
            }
        }
    }

    /// It names the larger part.
    fn hit(&self, label: u32, operands: [Value; 2]) -> Hit {
        let larger = usize::from(len(self.parts[1]) > len(self.parts[0]));
        Hit { label, group: self.parts[larger], value: operands[larger] }
    }

    /// A power with the exponent 1 or -1 has been tried as a product or a quotient with 1.
    fn meet_by_powers(&self, findings: &mut Findings<'_>) {
        for (&(need, root, degree), side) in
            iproduct!(&self.needs.roots, sides(self.groups.place()))
        {
            let (bases, exponents) = side.arrange(self.made[0], self.made[1]);
            for exponent in exponents.find(degree.into()) {
                let sizes = [Some(root), root.inverted()].into_iter().flatten();
                for base in sizes.flat_map(|size| bases.find(size)) {
                    let (first, second) = side.arrange(base, exponent);
                    self.check([first, second, need], findings);
                }
            }
        }
    }

    /// Where 0 or 1 is needed, and an operand is 0, 1 or -1, the other may be nearly anything.
    fn meet_loosely(&self, findings: &mut Findings<'_>) {
        let (table, moves) = (&self.needs.table, self.groups.laws().moves);
        let most = u64::from(moves.ops.power);
        for (need, label) in
            (0..table.integers().take_while(|it| it.0 <= most).count()).map(|at| table.get(at))
        {
            let results = values((need.0, self.groups.laws().admitted(need)));
            for (known, result, side) in iproduct!(0..2, results, sides(self.groups.place())) {
                let side = if known == 0 { side } else { side.arrange(Side::Right, Side::Left).0 };
                let sizes = self.made[known].integers().take_while(|it| it.0 <= most);
                let operands =
                    sizes.flat_map(|(size, signs)| values((Value::whole(size.into()), signs)));
                for (op, x) in iproduct!(moves.ops.iter(), operands) {
                    let mut others = op.needs((x, side), result).into_iter().flatten();
                    if let Some(y) = others.find_map(|other| self.made[1 - known].meeting(other)) {
                        findings.add(self.hit(label, if known == 0 { [x, y] } else { [y, x] }));
                    }
                }
            }
        }
    }

    /// Where cards may be left out: whether the larger part alone meets a need.
    pub(super) fn meet_with_no_step(&self, findings: &mut Findings<'_>) {
        let larger = usize::from(len(self.parts[1]) > len(self.parts[0]));
        // A smaller part is within the larger part of another cut.
        for part in (0..2).filter(|&part| len(self.parts[part]) == len(self.parts[larger])) {
            let mut made = self.made[part].narrow.iter().map(|it| it.signed()).peekable();
            let order = |size: Value| (size.parts().1, size.parts().0);
            for (at, ((size, signs), label)) in self.needs.table.iter().enumerate() {
                let same = if at < self.needs.table.narrow.len() {
                    while made.next_if(|it| order(it.0) < order(size)).is_some() {}
                    made.peek().copied().filter(|it| it.0 == size)
                } else {
                    self.made[part].find(size).next().map(|at| self.made[part].get(at).0)
                };
                if let Some(value) = same.and_then(|same| values((size, signs & same.1)).next()) {
                    findings.add(Hit { label, group: self.parts[part], value });
                }
            }
        }
    }
}
