//! Searches a block's hands for as long as that beats joining them.
//!
//! A join finds every solution, and a search stops at the first. So where hands are large and nearly
//! all puzzles can be solved, searching is far faster, and where a few cannot, far slower. No
//! estimate tells those apart. The hands are therefore searched in a scattered order, and the search
//! is given up if it falls behind the join's expected pace.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_integer::Integer;

use super::join::{Block, Marks, WORD};
use super::search::{Reach, ReachWorker};
use crate::error::Result;
use crate::game::{Deals, Targets};
use crate::observer::Tick;
use crate::parallel::{chunks, in_order};

/// The nanoseconds that a search takes to start on a hand, and to try one operand.
const HAND: u64 = 400;
const OPERAND: u64 = 35;
/// No search for one target is expected to take less.
const LEAST_SEARCH: f64 = 100.0;
/// The share of the join's time by which a search may fall behind it.
const HEAD_START: f64 = 1.0 / 32.0;
/// The most searches that a thread takes at a time.
const SEARCHES_PER_CHUNK: usize = 1024;

pub(super) struct Race<'a> {
    pub(super) reach: &'a Reach,
    pub(super) deals: &'a Deals,
    pub(super) targets: &'a Targets,
    pub(super) block: &'a Block,
    /// The block's hands that are wanted.
    pub(super) ranks: Range<u128>,
}

/// The nanoseconds that the join would have taken so far, and those that the search has.
struct Pace {
    /// What the join takes for each piece: one word of one hand's row.
    each: u64,
    joined: AtomicU64,
    searched: AtomicU64,
}

/// One thread's memory.
#[derive(Default)]
struct RaceWorker {
    reach: ReachWorker,
    marks: Marks,
    asked: Vec<(u64, u32)>,
}

impl Race<'_> {
    /// Whether a search could take less than so many nanoseconds for a hand.
    pub(super) fn could_beat(time: f64, targets: &Targets) -> bool {
        time > HAND as f64 + LEAST_SEARCH * targets.len() as f64
    }

    /// Marks targets that the hands make, and returns whether that is all of them, which it is unless
    /// it would take over `time` nanoseconds. The ticks add up to the share that is done.
    pub(super) fn run(&self, time: f64, tick: &mut Tick<'_>) -> Result<bool> {
        let pieces = (self.ranks.end - self.ranks.start) * self.block.rows.words() as u128;
        let (each, head_start) = ((time / pieces as f64) as u64, (HEAD_START * time) as u64);
        let pace = Pace { each, joined: head_start.into(), searched: 0.into() };
        let stride = scattering_stride(pieces);
        let work = |worker: &mut RaceWorker, turns: Range<u128>| {
            let kept_up =
                turns.clone().all(|turn| self.search(turn * stride % pieces, &pace, worker));
            worker.marks.write(&self.block.rows);
            kept_up.then_some(turns.end - turns.start)
        };
        let mut finished = true;
        let jobs = chunks(0..pieces, SEARCHES_PER_CHUNK / self.targets.len().min(WORD));
        in_order(jobs, RaceWorker::default, work, |done| {
            finished = done.is_some();
            tick(done.unwrap_or(0) as f64 / pieces as f64).map(|()| finished)
        })?;
        Ok(finished)
    }

    /// Searches for what one piece lacks, and returns whether that kept up with the pace.
    fn search(&self, piece: u128, pace: &Pace, worker: &mut RaceWorker) -> bool {
        let (rows, words) = (&self.block.rows, self.block.rows.words() as u128);
        let (rank, word) = (self.ranks.start + piece / words, (piece % words) as usize);
        let joined = pace.joined.fetch_add(pace.each, Relaxed) + pace.each;
        let lead = joined.saturating_sub(pace.searched.load(Relaxed));
        let marked = rows.word(rows.row_of(rank), word);
        let bits = 0..WORD.min(self.targets.len() - word * WORD);
        let lacking = bits.filter(|bit| marked >> bit & 1 == 0);
        worker.asked.clear();
        worker
            .asked
            .extend(lacking.map(|bit| (1 << bit, self.targets.at((word * WORD + bit) as u32))));
        if worker.asked.is_empty() {
            return true;
        }
        let (deal, mut fuel) = (self.deals.unrank(rank), lead / OPERAND);
        let made = self.reach.makes_within(&deal, &worker.asked, &mut fuel, &mut worker.reach);
        pace.searched.fetch_add(HAND + lead - fuel * OPERAND, Relaxed);
        worker.marks.add(rows, rows.row_of(rank), word, made.unwrap_or(0));
        made.is_some()
    }
}

/// A step that visits each of so many numbers once, and whose first few visits are evenly spread.
fn scattering_stride(count: u128) -> u128 {
    const GOLDEN_SECTION: f64 = 0.618_033_988_749_895;
    let mut strides = (count as f64 * GOLDEN_SECTION) as u128..;
    strides.find(|stride| stride.gcd(&count) == 1).expect("a prime follows")
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::engine::reach::ReachPlan;
    use crate::engine::reach::join::JoinPlan;
    use crate::engine::{Budget, Scope};
    use crate::game::{Moves, Steps, Use};
    use crate::reference;

    #[test]
    fn a_search_matches_the_reference_solver_and_marks_nothing_false_when_it_gives_up() {
        let mut unfinished = 0;
        let all_ops = ["+-*/", "+-*", "+*/", "+*", "+-", "*/", "+", "*"];
        let decks = [
            ("0-2,8,12", 4, "0-70,96"),
            ("0x2,1,3x2,7,70", 5, "5-150"),
            ("2x4,999999x2", 6, "0,24,999"),
        ];
        for (ops, whole, any, (deck, size, targets)) in
            iproduct!(all_ops, [false, true], [false, true], decks)
        {
            let steps = if whole { Steps::Whole } else { Steps::Rational };
            let moves =
                Moves::new(ops.parse().unwrap(), steps, if any { Use::Any } else { Use::All });
            let (deals, targets): (_, Targets) =
                (Deals::new(&deck.parse().unwrap(), size).unwrap(), targets.parse().unwrap());
            let (ranks, hands) = (0..deals.count(), deals.count() as f64);
            let scope = Scope { deals: &deals, hands, moves, budget: Budget::default() };
            let made = ranks.clone().map(|rank| {
                reference::whole_values(
                    &deals.unrank(rank).hand,
                    &reference::Rules { ops, whole, any },
                )
            });
            let expected = made
                .flat_map(|made| targets.iter().map(move |target| made.contains(&target.into())))
                .collect_vec();
            let plan = JoinPlan::new(&scope, &ranks, &targets, 1e8).unwrap();
            let (width, costs) = ReachPlan::costs(&scope, &targets).unwrap();
            for (bytes, time) in [(0.0, 1e15), (3e3, 1e15), (1e8, 1e15), (1e8, 2e4 * hands)] {
                let reach =
                    Reach::new(&scope, ReachPlan::for_sweep(&scope, (width, &costs), 1e4, bytes));
                let block = Block::cover(plan, ranks.clone()).exactly_one().ok().unwrap();
                let race = Race {
                    reach: &reach,
                    deals: &deals,
                    targets: &targets,
                    block: &block,
                    ranks: ranks.clone(),
                };
                let finished = race.run(time, &mut |_| Ok(())).unwrap();
                assert!(finished || time < 1e15);
                unfinished += usize::from(!finished);
                for ((row, at), &expected) in
                    iproduct!(0..hands as usize, 0..targets.len()).zip(&expected)
                {
                    let marked = block.rows.word(row, at / 64) >> (at % 64) & 1 == 1;
                    assert!(
                        marked == expected || (expected && !finished),
                        "{deck} {moves:?}: hand {row}, target {at}"
                    );
                }
            }
        }
        assert!(unfinished > 20);
    }
}
