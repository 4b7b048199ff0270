//! A row of bits for each hand of a [`Selection`], by whichever method is expected to be faster.
//!
//! The join takes a range of a deck. Where the selected hands are a fair share of that range, it is
//! still the fastest way, and their rows are picked from its blocks. Otherwise each hand is worked
//! out [apart](super::apart). Under house rules, the [general](crate::engine::general) engine takes each.

use std::ops::Range;

use super::apart::ApartPlan;
use super::join::{Marks, Rows, Tick, set};
use super::search::{ReachPlan, ReachWorker};
use super::sweep::{SweepPlan, VisitRows};
use crate::engine::general::General;
use crate::engine::{Memory, Scope};
use crate::error::Result;
use crate::game::{Deal, Moves, Position, Selection, Targets};
use crate::parallel::{chunks, in_order};

/// The share of the memory for the selected hands' own rows, and the most of those at a time.
const BATCH_SHARE: f64 = 0.1;
const MOST_IN_A_BATCH: f64 = 1e6;
/// The nanoseconds that picking a hand's row takes, and those that no join takes less than for a hand.
const PICKING: f64 = 100.0;
const LEAST_JOINING: f64 = 5.0;
/// The nanoseconds of work that a thread takes at a time.
const CHUNK_TIME: f64 = 2e6;
/// The nanoseconds that the general engine takes for a puzzle of two cards, and how many times as
/// long with each further card.
const GENERAL_TIME: f64 = 100.0;
const GENERAL_GROWTH: f64 = 8.0;

/// Making it checks that the work can be done, and does none.
pub struct SurveyPlan<'a> {
    hands: &'a Selection,
    numbers: Range<u128>,
    targets: &'a Targets,
    method: Method<'a>,
    /// The most hands whose rows are held apart from the join's.
    batch: usize,
}

enum Method<'a> {
    /// With the number of hands that it sweeps.
    Joined(Box<SweepPlan<'a>>, f64),
    Apart(ApartPlan<'a>),
    General(Moves, Memory),
}

impl<'a> SurveyPlan<'a> {
    /// For the hands with these numbers. The caller keeps `reserved` bytes of the scope's memory.
    pub fn new(
        scope: &Scope<'a>,
        (hands, numbers): (&'a Selection, Range<u128>),
        targets: &'a Targets,
        reserved: f64,
    ) -> Result<Self> {
        let batch = |bytes: f64| {
            let rows = BATCH_SHARE * bytes / targets.len().div_ceil(u8::BITS as usize) as f64;
            rows.clamp(1.0, MOST_IN_A_BATCH) as usize
        };
        if !scope.moves.is_plain() {
            General::check(hands, scope.moves, scope.memory)?;
            let method = Method::General(scope.moves, scope.memory);
            return Ok(Self {
                hands,
                numbers,
                targets,
                method,
                batch: batch(scope.memory.0 as f64),
            });
        }
        let all_bytes = scope.table_budget(&ReachPlan::costs(scope, targets)?.1, reserved)?;
        let ranks = hands.ranks_around(&numbers);
        let swept = (ranks.end - ranks.start) as f64;
        let join =
            |bytes: f64| SweepPlan::new(&Scope { hands: swept, ..*scope }, ranks, targets, bytes);
        let method = if hands.is_whole() || numbers.is_empty() {
            Method::Joined(Box::new(join(all_bytes)?), swept)
        } else {
            let bytes = (1.0 - BATCH_SHARE) * all_bytes;
            let typical = hands.at(numbers.start.midpoint(numbers.end)).hand;
            let apart = ApartPlan::new(scope, &typical, targets, bytes)?;
            let to_beat = scope.hands * (apart.time_per_hand - PICKING) / swept;
            match (LEAST_JOINING < to_beat).then(|| join(bytes)).transpose()? {
                // A sample's hands come in any order, so all the deck's rows must be there at once.
                Some(join)
                    if join.time_per_hand() < to_beat
                        && (hands.sampling().is_none() || join.is_one_block()) =>
                {
                    Method::Joined(Box::new(join), swept)
                }
                _ => Method::Apart(apart),
            }
        };
        Ok(Self { hands, numbers, targets, method, batch: batch(all_bytes) })
    }

    /// Gives `visit` the hands in order, and a row for each with a bit for each target that it makes,
    /// until it returns `false`. The ticks add up to the number of hands.
    pub fn run(&self, tick: &mut Tick<'_>, visit: &mut VisitRows<'_>) -> Result<()> {
        let Self { hands, numbers, .. } = self;
        match &self.method {
            Method::Joined(join, _) if hands.is_whole() => join.run(tick, visit),
            Method::Joined(join, swept) => {
                let scale = (numbers.end - numbers.start) as f64 / swept;
                join.run(&mut |hands| tick(scale * hands), &mut |ranks, block| {
                    let inside = hands.numbers_among(ranks).unwrap_or(numbers.clone());
                    let pick = |deal: &Deal, bits: &mut [u64], _: &mut Worker| {
                        block.add_to(bits, hands.rank_of(deal));
                        Ok(())
                    };
                    self.in_batches(inside, (&pick, PICKING), &mut |_| Ok(()), visit)
                })
            }
            Method::Apart(plan) => {
                let apart = plan.start();
                let mark = |deal: &Deal, bits: &mut [u64], worker: &mut Worker| {
                    apart.mark(deal, bits, &mut worker.reach)
                };
                self.in_batches(numbers.clone(), (&mark, plan.time_per_hand), tick, visit).map(drop)
            }
            &Method::General(moves, memory) => {
                let mark = |deal: &Deal, bits: &mut [u64], worker: &mut Worker| {
                    let general =
                        worker.general.get_or_insert_with(|| General::new(moves, memory, &()));
                    let position = Position::from(&deal.hand[..]).under(moves);
                    general.visit_made(&position, self.targets, |at| set(bits, at))
                };
                let each = GENERAL_TIME * GENERAL_GROWTH.powi(hands.deals.size() as i32 - 2);
                let time = each * self.targets.len() as f64;
                self.in_batches(numbers.clone(), (&mark, time), tick, visit).map(drop)
            }
        }
    }

    /// Visits rows that `mark` fills in, in about so many nanoseconds each. Returns whether more are wanted.
    fn in_batches(
        &self,
        numbers: Range<u128>,
        (mark, time): (&Mark<'_>, f64),
        tick: &mut Tick<'_>,
        visit: &mut VisitRows<'_>,
    ) -> Result<bool> {
        for start in numbers.clone().step_by(self.batch) {
            let batch = start..numbers.end.min(start + self.batch as u128);
            let rows = Rows::new(start, (batch.end - start) as usize, self.targets.len());
            let work = |(worker, marks): &mut (Worker, Marks), numbers: Range<u128>| {
                let (mut row, mut bits) = (rows.row_of(numbers.start), vec![0; rows.words()]);
                let mut outcome = Ok((numbers.end - numbers.start) as f64);
                self.hands.visit(numbers, |deal| {
                    bits.fill(0);
                    if let Err(error) = mark(deal, &mut bits, worker) {
                        outcome = Err(error);
                    }
                    marks.add_row(&rows, row, &bits);
                    row += 1;
                });
                marks.write(&rows);
                outcome
            };
            let jobs = chunks(batch.clone(), (CHUNK_TIME / time) as usize);
            in_order(jobs, Default::default, work, |hands| tick(hands?).map(|()| true))?;
            if !visit(batch, &rows)? {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Sets the bit of each target that a hand makes.
type Mark<'a> = dyn Fn(&Deal, &mut [u64], &mut Worker) -> Result<()> + Sync + 'a;

/// One thread's memory, for whichever engine marks.
#[derive(Default)]
struct Worker {
    reach: ReachWorker,
    general: Option<General<'static>>,
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::engine::Memory;
    use crate::game::{Rules, Sampling, Steps, Use};
    use crate::reference;

    #[test]
    fn every_method_matches_the_reference_solver() {
        let decks =
            [("0-9", 2, "1:3-4"), ("0-5,40", 4, "1-2:2,40"), ("0x2,1,3x2,7,70", 5, "0-1:0,1")];
        let samples = [None, Some(Sampling { deals: 20, seed: 3 })];
        for ((deck, size, holding), sampling, countdown, targets) in
            iproduct!(decks, samples, [false, true], ["24", "0-70,96"])
        {
            let mut rules = Rules::default().with_deck(deck).unwrap().with_cards(size).unwrap();
            if countdown {
                rules = rules.with_steps(Steps::Whole).with_use(Use::Any);
            }
            let hands = Selection::new(&rules.clone().with_holdings(&[holding]).unwrap(), sampling)
                .unwrap();
            let (numbers, targets): (_, Targets) = (1..hands.count() - 1, targets.parse().unwrap());
            let scope = Scope {
                deals: &hands.deals,
                hands: 1.0,
                moves: rules.moves,
                memory: Memory::default(),
            };
            let plain = reference::Rules { ops: "+-*/", whole: countdown, any: countdown };
            let missed = |number: u128| {
                let made = reference::whole_values(&hands.at(number).hand, &plain);
                targets.iter().filter(|&target| !made.contains(&target.into())).collect_vec()
            };
            let expected = numbers.clone().map(missed).collect_vec();
            let apart = || ApartPlan::new(&scope, &hands.at(0).hand, &targets, 1e7).unwrap();
            let join = SweepPlan::new(&scope, hands.ranks_around(&numbers), &targets, 1e7).unwrap();
            for method in [
                Method::Joined(Box::new(join), 1.0),
                Method::Apart(apart().forced(Some(u64::MAX))),
                Method::Apart(apart().forced(Some(300))),
                Method::Apart(apart().forced(None)),
            ] {
                let survey = SurveyPlan {
                    hands: &hands,
                    numbers: numbers.clone(),
                    targets: &targets,
                    method,
                    batch: 7,
                };
                let mut found = Vec::new();
                let mut visit = |numbers: Range<u128>, rows: &Rows| {
                    let missed = |number| {
                        rows.unmarked(rows.row_of(number)).map(|at| targets.at(at)).collect_vec()
                    };
                    found.extend(numbers.map(missed));
                    Ok(true)
                };
                survey.run(&mut |_| Ok(()), &mut visit).unwrap();
                assert_eq!(found, expected, "{deck} {sampling:?} {targets}");
            }
        }
    }
}
