//! Tries every step where three tables could meet, in a fixed order and within a limit on the work.
//!
//! Steps that share their largest table are one piece of work, so its filter is made once. Work is
//! counted as it is planned. So a search knows at the start whether it can finish, and the effort that
//! it asks for is enough.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use itertools::Itertools;

use super::filter::{Filter, Operand};
use super::groups::{Group, Groups, Shared, len};
use super::laws::Laws;
use super::limits::Limits;
use super::needs::{Demand, Hit, Needs};
use super::plan::Sizes;
use super::store::Store;
use super::table::Table;
use super::triple::{Findings, NEEDS, Triple};
use crate::engine::Budget;
use crate::error::Result;
use crate::game::{Number, Value};
use crate::observer::Observer;
use crate::parallel::in_order;

/// The nanoseconds from which a search is worth sharing among threads, and worth a progress bar of its own.
pub(super) const LEAST_TO_SHARE: f64 = 2e7;
const LEAST_TO_ANNOUNCE: f64 = 5e8;
/// The most nanoseconds in one piece of work, unless it is a single step.
const LONGEST_PIECE: f64 = 1e8;

/// One step: the groups of its operands and of its result, and which of their tables is the largest.
#[derive(Clone, Copy)]
struct Step {
    groups: [Group; 3],
    anchor: usize,
    time: f64,
}

impl Step {
    fn shares_anchor(&self, other: &Self) -> bool {
        let table = |step: &Self| (step.groups[step.anchor], step.anchor == NEEDS);
        table(self) == table(other)
    }
}

/// One thread's memory.
#[derive(Default)]
pub(super) struct SearchWorker {
    filter: Filter,
    operands: [Vec<Operand>; 2],
}

pub(super) struct Search<'a> {
    pub(super) groups: Groups<'a>,
    pub(super) sizes: &'a Sizes,
    /// The most cards of a group that is tabled: at least half of them, rounded down.
    pub(super) depth: usize,
    /// Each value that is asked for, and its label. One label may have several.
    pub(super) goals: &'a [(Value, u32)],
    /// The bytes for the needs that are kept, and whether other threads may help.
    pub(super) bytes: f64,
    pub(super) is_parallel: bool,
}

/// Every step of a search, in order.
pub(super) struct Steps {
    all: Vec<Step>,
    /// In nanoseconds.
    pub(super) time: f64,
}

impl Search<'_> {
    /// Steps among small tables come first, since they try the most expressions for what they build.
    pub(super) fn steps(&self) -> Steps {
        let Self { groups, sizes, depth, .. } = *self;
        let mut all: Vec<(u128, Step)> = Vec::new();
        for whole in groups.every().filter(|&group| len(group) > depth) {
            let needs = sizes.needs(len(whole), self.goals.len());
            for (first, second) in groups.cuts(whole) {
                if len(first).max(len(second)) <= depth {
                    let lens = [sizes.values[len(first)], sizes.values[len(second)], needs];
                    // The needs that are not kept must be built only once.
                    let larger = usize::from(lens[1] >= lens[0]);
                    let is_passing = len(whole) == depth + 1 && 2.0 * needs >= lens[larger];
                    let anchor = if needs >= lens[larger] || is_passing { NEEDS } else { larger };
                    let step = Step {
                        groups: [first, second, whole],
                        anchor,
                        time: Sizes::time_to_meet(lens),
                    };
                    let order = [
                        lens[anchor] as u128,
                        (anchor == NEEDS).into(),
                        step.groups[anchor].into(),
                    ];
                    all.push((
                        order[0] << 64 | order[1] << 48 | order[2] << 32 | all.len() as u128,
                        step,
                    ));
                }
            }
        }
        all.sort_unstable_by_key(|&(order, _)| order);
        let mut all = all.into_iter().map(|(_, step)| step).collect_vec();
        for piece in all.chunk_by_mut(Step::shares_anchor) {
            let Step { groups, anchor, .. } = piece[0];
            piece[0].time += match anchor {
                NEEDS => sizes.time_to_need(len(groups[anchor]), self.goals.len()),
                _ => sizes.time_to_make(len(groups[anchor])),
            };
        }
        Steps { time: all.iter().map(|step| step.time).sum(), all }
    }

    /// Gives `visit` the nanoseconds of each piece of work and its new hits, in order, until it returns `false`.
    pub(super) fn run(
        &self,
        steps: &Steps,
        (made, worker): (&[AtomicBool], &mut SearchWorker),
        visit: &mut dyn FnMut(f64, &[Hit]) -> Result<bool>,
    ) -> Result<()> {
        let is_parallel = self.is_parallel && steps.time > LEAST_TO_SHARE;
        let kept =
            Store::new(self.bytes, if is_parallel { rayon::current_num_threads() } else { 1 });
        let demand =
            Demand { groups: self.groups, goals: self.goals, kept, fewest: self.depth + 1 };
        let work = |worker: &mut SearchWorker, piece: &[Step]| {
            let mut findings = Findings { made, labels: Default::default(), hits: Vec::new() };
            let _lane = is_parallel.then(|| self.groups.shared.lanes.enter());
            self.meet(piece, (&demand, worker), &mut findings)?;
            Ok((piece.iter().map(|step| step.time).sum(), findings.hits))
        };
        let mut sink = |done: Result<(f64, Vec<Hit>)>| {
            let (time, mut hits) = done?;
            hits.retain(|hit| !made[hit.label as usize].swap(true, Relaxed));
            visit(time, &hits)
        };
        let pieces = steps.all.chunk_by(Step::shares_anchor).flat_map(|piece| {
            piece.chunks((LONGEST_PIECE / piece[piece.len() - 1].time).max(1.0) as usize)
        });
        if is_parallel {
            return in_order(pieces, SearchWorker::default, work, sink).map(drop);
        }
        for piece in pieces {
            if !sink(work(worker, piece))? {
                break;
            }
        }
        Ok(())
    }

    fn meet(
        &self,
        piece: &[Step],
        (demand, worker): (&Demand<'_>, &mut SearchWorker),
        findings: &mut Findings<'_>,
    ) -> Result<()> {
        let (groups, mut held): (_, Option<(Group, Arc<Table>)>) = (self.groups, None);
        let mut needs: Option<Arc<Needs>> = None;
        for (turn, &Step { groups: [first, second, whole], anchor, .. }) in piece.iter().enumerate()
        {
            let needs = match needs.take().filter(|_| anchor == NEEDS) {
                Some(same) => needs.insert(same),
                None => needs.insert(demand.of(whole)?),
            };
            needs.hits.iter().for_each(|&hit| findings.add(hit));
            let parts = [first, second];
            let table = |part: Group| match &held {
                Some((group, table)) if *group == part => Ok(Arc::clone(table)),
                _ => groups.table(part),
            };
            let made = [table(first)?, table(second)?];
            let triple = Triple { groups, parts, made: [&made[0], &made[1]], needs };
            if turn == 0 {
                triple.fill(&mut worker.filter, anchor);
                held = (anchor != NEEDS).then(|| (parts[anchor], Arc::clone(&made[anchor])));
            }
            triple.meet((anchor, &worker.filter), &mut worker.operands, findings);
            let leaves_one_out = len(whole) == self.depth + 1 && len(first).min(len(second)) == 1;
            if groups.laws().moves.any_cards() && leaves_one_out {
                triple.meet_with_no_step(findings);
            }
        }
        Ok(())
    }
}

/// Some of a hand's numbers, by their places, and a value that they make.
pub(in crate::engine) struct Part {
    pub(in crate::engine) places: Vec<usize>,
    pub(in crate::engine) value: Value,
}

/// For 2 to 12 numbers, as the rules see them: part of some solution, if there is one. It has several of
/// the numbers, unless they are few. `spent` hears of the nanoseconds of planned work.
pub(in crate::engine) fn part_of_a_solution(
    (numbers, target): (&[Number], Value),
    laws: Laws,
    limits: Limits,
    (observer, spent): (&dyn Observer, &mut dyn FnMut(f64) -> Result<()>),
) -> Result<Option<Part>> {
    let is_parallel = !limits.budget.is_divided;
    let mut shared =
        Shared::new(laws, limits, if is_parallel { rayon::current_num_threads() } else { 1 });
    let name = |number: &Number| numbers.iter().take_while(|&other| other != number).count() as u32;
    let names = numbers.iter().map(name).collect_vec();
    let sizes = &Sizes::measure(Groups::new(&shared, numbers, &names), numbers.len() / 2)?;
    shared.lanes = limits.lanes(numbers, sizes.least_values())?;
    let groups = Groups::new(&shared, numbers, &names);
    let (depth, goals) = (numbers.len() / 2, &[(target, 0)]);
    let search = Search { groups, sizes, depth, goals, bytes: limits.room(1).needed, is_parallel };
    let (steps, mut found, mut taken) = (search.steps(), None, 0.0);
    if (LEAST_TO_ANNOUNCE..=limits.time).contains(&steps.time) {
        observer.begin(Some((steps.time / Budget::STEP_TIME / 1e6) as u64), "million steps");
    }
    search.run(&steps, (&[false.into()], &mut SearchWorker::default()), &mut |time, hits| {
        (found, taken) = (hits.first().copied(), taken + time);
        spent(time)?;
        Ok(found.is_none() && limits.check_time(numbers, (taken, steps.time)).map(|()| true)?)
    })?;
    Ok(found.map(|Hit { group, value, .. }| Part {
        places: (0..numbers.len()).filter(|at| group >> at & 1 == 1).collect(),
        value,
    }))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::{Moves, Position};
    use crate::games::{flags, game, spelled};
    use crate::house;

    fn ours(value: &house::Value) -> Value {
        Value::ratio(*value.numer(), *value.denom()).unwrap()
    }

    /// At every depth, and with goals of any sign, which are made or only just missed.
    fn check(rules: &house::Rules, numbers: &[house::Number], (pick, bytes): (usize, f64)) {
        let moves = Moves::from_row_text(&flags(rules)).unwrap();
        let position = spelled(numbers).parse::<Position>().unwrap().under(moves);
        let made = house::values(numbers, rules);
        let picked = made.iter().skip(pick % (made.len() / 40 + 1)).step_by(made.len() / 40 + 1);
        let near = picked.flat_map(|&value| [value, -value, value + 1]);
        let asked = near.chain((-1..=12).map(house::Value::from)).unique().collect_vec();
        let goals = asked.iter().map(ours).zip(0..).collect_vec();
        let limits = Limits { budget: Budget::default(), share: 1.0, time: 0.0 };
        let shared = Shared {
            made: Store::new(bytes, 2),
            ..Shared::new(Laws::new(moves, moves), limits, 2)
        };
        let names = position
            .0
            .iter()
            .map(|it| position.0.iter().position(|other| other == it).unwrap() as u32);
        let names = names.collect_vec();
        let groups = Groups::new(&shared, &position.0, &names);
        let sizes = &Sizes::measure(groups, 2).unwrap();
        for depth in numbers.len() / 2..numbers.len() {
            let search = Search { groups, sizes, depth, goals: &goals, bytes, is_parallel: true };
            let found = goals.iter().map(|_| AtomicBool::new(false)).collect_vec();
            search
                .run(&search.steps(), (&found, &mut SearchWorker::default()), &mut |_, _| Ok(true))
                .unwrap();
            for (value, found) in asked.iter().zip(found) {
                assert_eq!(
                    found.into_inner(),
                    made.contains(value),
                    "{position} = {value} at depth {depth}, {}",
                    flags(rules)
                );
            }
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(600))]

        #[test]
        fn every_depth_matches_the_reference_solver(
            (rules, numbers) in game().prop_filter("", |(_, numbers)| numbers.len() > 1),
            pick in 0..1000_usize,
            bytes in prop::sample::select(vec![3e3, 1e8]),
        ) {
            check(&rules, &numbers, (pick, bytes));
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(60))]

        /// Their results differ past the last bit of a float, and some do not fit 64 bits.
        #[test]
        fn large_numbers_that_are_nearly_equal_are_told_apart(
            (rules, _) in game(),
            cards in prop::collection::vec(prop_oneof![3 => 999_990..=1_000_000_i128, 1 => 0..=3_i128], 4..=5),
            pick in 0..1000_usize,
        ) {
            let rules = house::Rules { unary: vec![], decimals: false, ops: "+-*/".to_owned(), bounded: false, ..rules };
            check(&rules, &cards.into_iter().map(|card| (card.into(), true)).collect_vec(), (pick, 1e8));
        }
    }
}
