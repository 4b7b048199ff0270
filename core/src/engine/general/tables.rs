//! The values that a group makes, worked out forwards, and what that is expected to cost.

use itertools::Itertools;

use super::groups::{Group, Groups, Id, Table};
use crate::game::{Item, Moves, Value, spellings};
use crate::observer::Observer;

const MILLION: u64 = 1_000_000;
/// What one value of a table takes: itself, its hash and its place in the index.
pub(super) const VALUE_BYTES: usize = 64;
/// The share of a group's steps that give a new value falls by this much with each further number.
const FALL_IN_YIELD: f64 = 0.85;

/// Why a search ended with no answer: it took all the work that it was allowed, or was cancelled.
#[derive(Clone, Copy, Debug)]
pub(super) struct Spent;

/// Takes a value, and says whether to stop.
pub(super) type Visit<'v, 'a> = dyn FnMut(&mut Tables<'a>, Value) -> Result<bool, Spent> + 'v;

/// What a table is expected to be like.
#[derive(Clone, Copy)]
pub(super) struct Estimate {
    pub(super) values: f64,
    /// The steps that it would take to make, with those of its parts that have no table yet.
    pub(super) work: f64,
    /// Its values for each step of its own.
    per_step: f64,
}

pub(super) struct Tables<'a> {
    pub(super) groups: Groups,
    /// The whole game's rules. Their bound also holds for a group that has fewer extras.
    pub(super) game: Moves,
    /// Steps and look-ups so far, the count at which the search gives up, that at which it stops for now,
    /// and how many have been reported.
    pub(super) work: u64,
    most_work: u64,
    stop: u64,
    reported: u64,
    /// Hears of each million, and may cancel the search.
    pub(super) observer: &'a dyn Observer,
}

impl<'a> Tables<'a> {
    pub(super) fn new(game: Moves, observer: &'a dyn Observer) -> Self {
        Self {
            groups: Groups::default(),
            game,
            work: 0,
            most_work: 0,
            stop: 0,
            reported: 0,
            observer,
        }
    }

    /// Gives up after so much more work.
    pub(super) fn allow(&mut self, work: u64) {
        self.most_work = self.work.saturating_add(work);
        self.stop = self.most_work;
    }

    /// Stops after so much more work, or else only when it gives up.
    pub(super) fn stop_after(&mut self, work: Option<u64>) {
        self.stop = work.map_or(self.most_work, |work| self.most_work.min(self.work + work));
    }

    /// Puts off such a stop.
    pub(super) fn extend(&mut self, work: u64) {
        self.stop = self.most_work.min(self.stop.saturating_add(work));
    }

    /// The work that is left before it gives up.
    pub(super) fn left(&self) -> u64 {
        self.most_work.saturating_sub(self.work)
    }

    #[inline(always)]
    pub(super) fn admits(&self, moves: Moves, value: Value) -> bool {
        moves.admits(value) && self.game.admits(value)
    }

    #[inline(always)]
    pub(super) fn spend(&mut self, work: u64) -> Result<(), Spent> {
        self.work += work;
        if self.work > self.stop.min(self.reported + MILLION) { self.report() } else { Ok(()) }
    }

    #[cold]
    fn report(&mut self) -> Result<(), Spent> {
        // Work that would pass the stop is not done.
        self.work = self.work.min(self.stop.saturating_add(1)).max(self.reported);
        let millions = (self.work - self.reported) / MILLION;
        self.reported += millions * MILLION;
        let goes_on = self.observer.step(millions).is_ok() && self.work <= self.stop;
        goes_on.then_some(()).ok_or(Spent)
    }

    /// The number of a group's values. Its table is made if it has none.
    #[inline]
    pub(super) fn tabled(&mut self, id: Id) -> Result<usize, Spent> {
        match &self.groups[id].table {
            Some(table) => Ok(table.len()),
            None => self.build(id),
        }
    }

    /// One value of a group that is [tabled](Self::tabled).
    #[inline(always)]
    pub(super) fn value(&self, id: Id, place: usize) -> Value {
        self.groups[id].table.as_ref().expect("it is tabled")[place]
    }

    fn build(&mut self, id: Id) -> Result<usize, Spent> {
        let Group { moves, len, .. } = self.groups[id];
        let mut table =
            Table::with_capacity_and_hasher(if len > 1 { 7 } else { 1 }, Default::default());
        for place in self.groups.cuts(id) {
            let cut = self.groups.cut(place);
            let pairs = self.tabled(cut.small)? * self.tabled(cut.large)?;
            self.spend((pairs * cut.steps(moves).count()) as u64)?;
            let [small, large] =
                [cut.small, cut.large].map(|id| self.groups[id].table.iter().flatten());
            for (&a, &b) in small.cartesian_product(large) {
                cut.steps(moves).for_each(|(op, side)| {
                    let (a, b) = side.arrange(a, b);
                    if let Ok(value) = op.apply(a, b)
                        && self.admits(moves, value)
                    {
                        table.insert(value);
                    }
                });
            }
        }
        self.visit_whole(id, &mut |_, value| {
            table.insert(value);
            Ok(false)
        })?;
        if moves.any_cards() && len > 1 {
            for lesser in self.groups.lesser(id) {
                self.tabled(lesser)?;
                table.extend(self.groups[lesser].table.iter().flatten());
            }
        }
        self.close(moves, &mut table);
        let values = table.len();
        self.groups.bytes += table.capacity() * VALUE_BYTES;
        self.groups[id].table = Some(table);
        Ok(values)
    }

    /// Adds all that the operators on one value give, however often they are applied.
    fn close(&self, moves: Moves, table: &mut Table) {
        let mut next: usize = 0;
        while let Some(&value) = table.get_index(next).filter(|_| !moves.unary.is_empty()) {
            let results = moves.unary.iter().filter_map(|unary| unary.apply(value).ok());
            table.extend(results.filter(|&result| self.admits(moves, result)));
            next += 1;
        }
    }

    /// Visits the values that a whole group is with no step: its one number, or its digits as one.
    fn visit_whole(&mut self, id: Id, visit: &mut Visit<'_, 'a>) -> Result<bool, Spent> {
        let Group { moves, len, last, .. } = self.groups[id];
        if len == 1 && visit(self, last.value)? {
            return Ok(true);
        }
        if moves.writes_digits() && last.is_digit {
            for value in spellings(&self.groups.numbers(id), moves).filter_map(Item::value) {
                if visit(self, value)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Visits every value of a group, some more than once, until told to stop, and returns whether it
    /// was. The order does not depend on which groups have tables.
    pub(super) fn visit_values(
        &mut self,
        id: Id,
        visit: &mut Visit<'_, 'a>,
    ) -> Result<bool, Spent> {
        let Group { moves, len, .. } = self.groups[id];
        if len <= 2 {
            return self.visit_table(id, visit);
        }
        let visit = &mut |tables: &mut Self, value: Value| {
            if moves.unary.is_empty() {
                return visit(tables, value);
            }
            let mut all = Table::from_iter([value]);
            tables.close(moves, &mut all);
            all.into_iter()
                .map(|value| visit(tables, value))
                .find(|stop| !matches!(stop, Ok(false)))
                .unwrap_or(Ok(false))
        };
        for lesser in if moves.any_cards() { self.groups.lesser(id) } else { Vec::new() } {
            if self.visit_values(lesser, visit)? {
                return Ok(true);
            }
        }
        for place in self.groups.cuts(id) {
            let cut = self.groups.cut(place);
            let with = &mut |tables: &mut Self, a: Value| {
                tables.visit_values(cut.large, &mut |tables, b| {
                    for (op, side) in cut.steps(moves) {
                        tables.spend(1)?;
                        let (a, b) = side.arrange(a, b);
                        if let Ok(value) = op.apply(a, b)
                            && tables.admits(moves, value)
                            && visit(tables, value)?
                        {
                            return Ok(true);
                        }
                    }
                    Ok(false)
                })
            };
            if self.visit_table(cut.small, with)? {
                return Ok(true);
            }
        }
        self.visit_whole(id, visit)
    }

    fn visit_table(&mut self, id: Id, visit: &mut Visit<'_, 'a>) -> Result<bool, Spent> {
        for place in 0..self.tabled(id)? {
            if visit(self, self.value(id, place))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// One cut of each size stands for all of that size. Only pairs are worked out to tell.
    pub(super) fn estimate(&mut self, id: Id) -> Result<Estimate, Spent> {
        let Group { moves, len, .. } = self.groups[id];
        if len <= 2 {
            self.tabled(id)?;
        }
        let (mut steps, mut parts_work, mut per_step): (f64, f64, f64) = (0.0, 0.0, 1.0);
        let cuts = self.groups.cuts(id).map(|place| self.groups.cut(place));
        let sizes =
            cuts.dedup_by_with_count(|a, b| self.groups[a.small].len == self.groups[b.small].len);
        for (count, cut) in sizes.collect_vec() {
            let (small, large) = (self.estimate(cut.small)?, self.estimate(cut.large)?);
            steps += (count * cut.steps(moves).count()) as f64 * small.values * large.values;
            parts_work += count as f64 * large.work;
            per_step = FALL_IN_YIELD * large.per_step;
        }
        Ok(match self.groups[id].table.as_ref().map(|table| table.len() as f64) {
            Some(values) => Estimate { values, work: 0.0, per_step: (values / steps).min(1.0) },
            None => Estimate { values: steps * per_step, work: steps + parts_work, per_step },
        })
    }

    /// The bytes of the tables that no search of this group can do without: those of up to half of it.
    pub(super) fn least_bytes(&mut self, id: Id) -> Result<f64, Spent> {
        let Group { moves, len, .. } = self.groups[id];
        let numbers = self.groups.numbers(id);
        let halves = match moves.in_order() && !moves.any_cards() {
            true => numbers.windows(len / 2).map(<[_]>::to_vec).unique().collect_vec(),
            false => numbers.into_iter().combinations(len / 2).unique().collect_vec(),
        };
        let typical = self.groups.of(&halves[halves.len() / 2], moves);
        for lesser in self.groups.lesser(typical) {
            self.tabled(lesser)?;
        }
        Ok(self.estimate(typical)?.values * (halves.len() * VALUE_BYTES) as f64)
    }
}
