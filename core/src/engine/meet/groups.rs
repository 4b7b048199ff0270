//! The groups of one hand, how each is cut in two, and what each makes.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::laws::{Laws, Place, Signed, powers, results, sides, split};
use super::limits::{Lanes, Limits};
use super::store::Store;
use super::table::{Builder, Table};
use crate::engine::fraction::HASH_MULTIPLIER;
use crate::error::Result;
use crate::game::{BOUND, Item, MAX_SEARCHED, Need, Number, Side, Value, spellings};

/// How many sizes are kept at each step, where nearly any value will do.
const FEW: usize = 12;

/// A bit for each of the hand's numbers that a group holds.
pub(super) type Group = u16;

pub(super) fn len(group: Group) -> usize {
    group.count_ones() as usize
}

/// The names of a group's numbers, in the first places.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Key {
    pub(super) hash: u64,
    len: u8,
    is_draft: bool,
    names: [u32; MAX_SEARCHED],
}

impl Hash for Key {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash);
    }
}

/// What serves one hand after another.
pub(super) struct Shared {
    pub(super) laws: Laws,
    pub(super) made: Store<Key, Table>,
    /// The tables of larger groups are kept only for their own hand.
    pub(super) most_cards: usize,
    pub(super) limits: Limits,
    pub(super) most_values: usize,
    pub(super) lanes: Lanes,
}

impl Shared {
    /// For so many threads.
    pub(super) fn new(laws: Laws, limits: Limits, threads: usize) -> Self {
        let (made, most_values) = (Store::new(limits.room(1).made, threads), limits.most_values());
        Self { laws, made, most_cards: usize::MAX, limits, most_values, lanes: Lanes::default() }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Groups<'a> {
    pub(super) shared: &'a Shared,
    own: Option<&'a Store<Key, Table>>,
    /// In ascending order, unless their order is fixed.
    pub(super) numbers: &'a [Number],
    /// Equal for equal numbers, in all the hands that share tables.
    names: &'a [u32],
    /// A bit for each number that the next one repeats, unless their order is fixed.
    pub(super) repeats: Group,
}

/// Each part of a group but the empty one.
fn parts(group: Group) -> impl Iterator<Item = Group> {
    std::iter::successors(Some(group), move |part| Some(part.wrapping_sub(1) & group))
        .take_while(|&part| part != 0)
}

impl<'a> Groups<'a> {
    pub(super) fn new(shared: &'a Shared, numbers: &'a [Number], names: &'a [u32]) -> Self {
        let pairs = names.windows(2).rev().filter(|_| !shared.laws.moves.in_order());
        let repeats = pairs.fold(0, |bits, pair| 2 * bits + Group::from(pair[0] == pair[1]));
        Self { shared, own: None, numbers, names, repeats }
    }

    pub(super) fn with_own(self, own: &'a Store<Key, Table>) -> Self {
        Self { own: Some(own), ..self }
    }

    pub(super) fn laws(&self) -> &'a Laws {
        &self.shared.laws
    }

    pub(super) fn all(&self) -> Group {
        (1 << self.numbers.len()) - 1
    }

    /// Where the first part of a cut stands.
    pub(super) fn place(&self) -> Place {
        self.laws().moves.in_order().then_some(Side::Left)
    }

    pub(super) fn numbers_of(&self, group: Group) -> Vec<Number> {
        (0..self.numbers.len())
            .filter(|at| group >> at & 1 == 1)
            .map(|at| self.numbers[at])
            .collect()
    }

    /// The numbers that a part could swap for an earlier copy within a group.
    fn movable(&self, part: Group, group: Group) -> Group {
        part >> 1 & self.repeats & group & !part
    }

    /// The same numbers, as the first copies of each.
    fn canonical(&self, mut group: Group) -> Group {
        while let movable @ 1.. = self.movable(group, self.all()) {
            group ^= movable | movable << 1;
        }
        group
    }

    /// Each different group that a solution can have.
    pub(super) fn every(&self) -> impl Iterator<Item = Group> {
        let is_run = |group: Group| ((group >> group.trailing_zeros()) + 1).is_power_of_two();
        parts(self.all()).filter(move |&group| match self.place() {
            Some(_) => is_run(group),
            None => self.movable(group, self.all()) == 0,
        })
    }

    /// Each different way to cut a group in two. In a fixed order, the left part is first.
    pub(super) fn cuts(&self, group: Group) -> Vec<(Group, Group)> {
        if self.place().is_some() {
            let firsts = (1..len(group)).map(|count| ((1 << count) - 1) << group.trailing_zeros());
            return firsts.map(|first| (first, group ^ first)).collect();
        }
        let group = self.canonical(group);
        let firsts = parts(group).filter(|&part| self.movable(part, group) == 0);
        let cuts = firsts.map(|first| (first, self.canonical(group ^ first)));
        cuts.filter(|&(first, second)| (len(first), first) <= (len(second), second)).collect()
    }

    /// Each different group that a step can join to this one, and where it then stands.
    pub(super) fn partners(&self, group: Group) -> Vec<(Group, Place)> {
        let others = self.all() ^ group;
        if self.place().is_none() {
            let parts = parts(others).filter(|&part| self.movable(part, others) == 0);
            return parts.map(|part| (part, None)).collect();
        }
        let (start, end) = (group.trailing_zeros(), group.ilog2() + 1);
        let before = (0..start).map(|from| ((1 << start) - (1 << from), Some(Side::Left)));
        let after =
            (end..self.numbers.len() as u32).map(|to| ((2 << to) - (1 << end), Some(Side::Right)));
        before.chain(after).collect()
    }

    #[inline]
    pub(super) fn key(&self, group: Group, is_draft: bool) -> Key {
        let (mut key, mut left) =
            (Key { hash: 1, len: len(group) as u8, is_draft, names: [0; _] }, group);
        for name in &mut key.names[..len(group)] {
            *name = self.names[left.trailing_zeros() as usize];
            key.hash = key.hash.wrapping_add((*name).into()).wrapping_mul(HASH_MULTIPLIER);
            left &= left - 1;
        }
        key
    }

    /// A group's table or its draft, which is built unless it has been kept.
    #[inline]
    pub(super) fn kept(
        &self,
        group: Group,
        is_draft: bool,
        build: impl FnOnce() -> Result<Table>,
    ) -> Result<Arc<Table>> {
        let store =
            self.own.filter(|_| len(group) > self.shared.most_cards).unwrap_or(&self.shared.made);
        store.get(self.key(group, is_draft), || build().map(|table| (table.bytes(), table)))
    }

    /// All that a group makes. If any cards will do, that includes what fewer of them make.
    pub(super) fn table(&self, group: Group) -> Result<Arc<Table>> {
        self.kept(group, false, || self.build(group))
    }

    #[inline(never)]
    fn build(&self, group: Group) -> Result<Table> {
        let (laws, moves) = (self.laws(), self.laws().moves);
        let cuts = self.cuts(group).into_iter().map(|(x, y)| Ok((self.table(x)?, self.table(y)?)));
        let cuts: Vec<(Arc<Table>, Arc<Table>)> = cuts.collect::<Result<_>>()?;
        let pairs: usize = cuts.iter().map(|(xs, ys)| xs.len() * ys.len()).sum();
        let mut builder = Builder::with_room((2 * pairs).min(self.shared.most_values / 8));
        for (xs, ys) in &cuts {
            self.add_steps((xs, ys), &mut builder)?;
            if moves.any_cards() {
                xs.iter().chain(ys.iter()).for_each(|(signed, ())| _ = builder.add(signed, ()));
            }
        }
        if len(group) == 1 {
            builder.add(split(self.numbers[group.ilog2() as usize].value), ());
        }
        for value in self.written(group) {
            builder.add(split(value), ());
            self.check_room(builder.len())?;
        }
        if !moves.unary.is_empty() {
            builder.close(|signed, visit| laws.unary_results(signed, visit));
        }
        Ok(builder.finish())
    }

    /// What a group's digits are as one number. In a fixed order, some in the middle may be left out.
    pub(super) fn written(&self, group: Group) -> impl Iterator<Item = Value> {
        let moves = self.laws().moves;
        let may_skip = moves.in_order() && moves.any_cards();
        let chosen = parts(group).take(if may_skip { usize::MAX } else { 1 });
        let chosen = chosen.take_while(move |_| moves.writes_digits());
        chosen
            .flat_map(move |part| spellings(&self.numbers_of(part), moves))
            .filter_map(Item::value)
    }

    fn add_steps(&self, (xs, ys): (&Table, &Table), builder: &mut Builder) -> Result<()> {
        let (laws, outcomes) = (self.laws(), self.laws().forwards(self.place()));
        for ((x, x_signs), ()) in xs.iter() {
            for ((y, y_signs), ()) in ys.iter() {
                let signs = outcomes[usize::from(x_signs)][usize::from(y_signs)];
                results(
                    x,
                    y,
                    signs,
                    #[inline(always)]
                    |it| _ = builder.add((it.0, laws.admitted(it)), ()),
                );
            }
            self.check_room(builder.len())?;
        }
        for side in sides(self.place()).filter(|_| laws.moves.ops.power) {
            let (bases, exponents) = side.arrange(xs, ys);
            let mut add = |it: Signed| _ = builder.add((it.0, laws.admitted(it)), ());
            bases.iter().for_each(|(base, ())| powers(base, exponents.integers(), BOUND, &mut add));
        }
        Ok(())
    }

    /// A value of a group that meets a need, such as for any even number. One of the first few nearly always does.
    pub(super) fn meeting(&self, group: Group, need: Need) -> Result<Option<Value>> {
        let mut singles = (0..MAX_SEARCHED).map(|at| 1 << at).filter(|single| group & single != 0);
        let mut few = self.table(singles.next().expect("a group has a number"))?;
        for single in singles {
            let mut builder = Builder::with_room(0);
            self.add_steps((&few, &*self.table(single)?), &mut builder)?;
            few = Arc::new(builder.finish().shortened(FEW));
        }
        few.meeting(need)
            .map_or_else(|| Ok(self.table(group)?.meeting(need)), |value| Ok(Some(value)))
    }

    /// Fails if a table has outgrown its estimate, and the memory.
    #[inline]
    pub(super) fn check_room(&self, values: usize) -> Result<()> {
        match values <= self.shared.most_values {
            true => Ok(()),
            false => Err(self.shared.limits.too_large(self.numbers, 2.0 * values as f64)),
        }
    }
}
