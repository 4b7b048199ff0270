//! A row of bits for each hand of a [`Selection`], by whichever method is expected to be faster.
//!
//! The join takes a range of a deck under the plain rules. Where the selected hands are a fair share of
//! that range, it is still the fastest way, and their rows are picked from its blocks. Otherwise a hand is
//! [searched](super::search) for each of a few targets, or swept by [`meet`](crate::engine::meet). That
//! also takes all house rules, and hands of over eight cards.

use std::ops::Range;

use super::join::{Marks, Rows, WORD};
use super::search::{Reach, ReachPlan, ReachWorker};
use super::sweep::{SweepPlan, VisitRows};
use crate::engine::Scope;
use crate::engine::meet::{HandPlan, HandWorker};
use crate::error::Result;
use crate::game::{Deal, MAX_CARDS, Selection, Targets};
use crate::observer::{Observer, Tick};
use crate::parallel::{chunks, in_order};

/// The share of the memory for the selected hands' own rows, and the most of those at a time.
const BATCH_SHARE: f64 = 0.1;
const MOST_IN_A_BATCH: f64 = 1e6;
/// The nanoseconds that picking a hand's row takes, and those that no join takes less than for a hand.
const PICKING: f64 = 100.0;
const LEAST_JOINING: f64 = 5.0;
/// A whole deck is always joined if it has more hands than this, or if each takes fewer nanoseconds.
const FEW_HANDS: f64 = 100.0;
const SLOW_JOINING: f64 = 1e6;
/// The join of so few hands takes about so many times its estimate.
const OVERRUN: f64 = 2.0;
/// The nanoseconds of work that a thread takes at a time.
const CHUNK_TIME: f64 = 2e6;
const MOST_CHUNKS: f64 = 5000.0;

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
    /// With the nanoseconds that a hand takes.
    Searched(Box<Reach>, f64),
    ByHand(Box<HandPlan<'a>>),
}

impl<'a> Method<'a> {
    /// The fastest for the plain rules, within so many bytes.
    fn plain(
        scope: &Scope<'a>,
        (hands, numbers): (&Selection, &Range<u128>),
        (targets, all_bytes): (&'a Targets, f64),
    ) -> Result<Self> {
        let (ranks, bytes) = (hands.ranks_around(numbers), (1.0 - BATCH_SHARE) * all_bytes);
        let swept = (ranks.end - ranks.start) as f64;
        let join =
            |bytes: f64| SweepPlan::new(&Scope { hands: swept, ..*scope }, ranks, targets, bytes);
        let by_hand = |to_beat: f64| {
            let plan =
                HandPlan::new(scope, hands, (targets, bytes / scope.budget.bytes as f64)).ok();
            plan.filter(|plan| plan.time_per_hand() < to_beat)
        };
        if hands.is_whole() || numbers.is_empty() {
            // A join gains nothing over a few large hands, which share little.
            let (join, is_few) = (join(all_bytes)?, (1.0..=FEW_HANDS).contains(&scope.hands));
            let by_hand = (is_few && join.time_per_hand() > SLOW_JOINING)
                .then(|| by_hand(OVERRUN * join.time_per_hand()));
            return Ok(by_hand.flatten().map_or_else(
                || Self::Joined(Box::new(join), swept),
                |it| Self::ByHand(Box::new(it)),
            ));
        }
        let ((width, costs), questions) = (ReachPlan::costs(scope, targets)?, targets.len() as f64);
        let searching = ReachPlan::time_alone(&costs, scope.deals.size(), questions);
        let by_hand = by_hand(searching);
        let time = by_hand.as_ref().map_or(searching, HandPlan::time_per_hand);
        let to_beat = scope.hands * (time - PICKING) / swept;
        Ok(match ((LEAST_JOINING < to_beat).then(|| join(bytes)).transpose()?, by_hand) {
            // A sample's hands come in any order, so all the deck's rows must be there at once.
            (Some(join), _)
                if join.time_per_hand() < to_beat
                    && (hands.sampling().is_none() || join.is_one_block()) =>
            {
                Self::Joined(Box::new(join), swept)
            }
            (_, Some(plan)) => Self::ByHand(Box::new(plan)),
            (_, None) => {
                let plan = ReachPlan::for_sweep(scope, (width, &costs), questions, bytes);
                Self::Searched(Box::new(Reach::new(scope, plan)), searching)
            }
        })
    }
}

impl<'a> SurveyPlan<'a> {
    /// For the hands with these numbers. The caller keeps `reserved` bytes of the scope's memory.
    pub fn new(
        scope: &Scope<'a>,
        (hands, numbers): (&'a Selection, Range<u128>),
        targets: &'a Targets,
        reserved: f64,
    ) -> Result<Self> {
        let scope = &Scope { moves: scope.moves.for_verdicts(scope.deals.cards()[0]), ..*scope };
        let (method, bytes) = if scope.moves.is_plain() && scope.deals.size() <= MAX_CARDS {
            let bytes = scope.table_budget(&ReachPlan::costs(scope, targets)?.1, reserved)?;
            (Method::plain(scope, (hands, &numbers), (targets, bytes))?, bytes)
        } else {
            let all = scope.budget.bytes as f64;
            let bytes = (all - reserved).max(all / 4.0);
            let plan = HandPlan::new(scope, hands, (targets, (1.0 - BATCH_SHARE) * bytes / all))?;
            (Method::ByHand(Box::new(plan)), bytes)
        };
        let batch = BATCH_SHARE * bytes / targets.len().div_ceil(u8::BITS as usize) as f64;
        Ok(Self {
            hands,
            numbers,
            targets,
            method,
            batch: batch.clamp(1.0, MOST_IN_A_BATCH) as usize,
        })
    }

    /// Gives `visit` the hands in order, and a row for each with a bit for each target that it makes,
    /// until it returns `false`. The ticks add up to the number of hands.
    pub fn run(
        &self,
        observer: &dyn Observer,
        tick: &mut Tick<'_>,
        visit: &mut VisitRows<'_>,
    ) -> Result<()> {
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
            Method::Searched(reach, time) => {
                let mark = |deal: &Deal, bits: &mut [u64], worker: &mut Worker| {
                    let (mut targets, mut asked) = (self.targets.iter(), [(0, 0); WORD]);
                    for bits in bits {
                        let places = asked.iter_mut().enumerate().zip(&mut targets);
                        let count = places
                            .map(|((bit, place), target)| *place = (1 << bit, target))
                            .count();
                        let made = reach.makes_within(
                            deal,
                            &asked[..count],
                            &mut { u64::MAX },
                            &mut worker.reach,
                        );
                        *bits = made.expect("the fuel does not run out");
                    }
                    Ok(())
                };
                self.in_batches(numbers.clone(), (&mark, *time), tick, visit).map(drop)
            }
            Method::ByHand(plan) if plan.shares_a_hand => {
                let (mut worker, mut marks) = (HandWorker::default(), Marks::default());
                for number in numbers.clone() {
                    let (rows, mut left) = (Rows::new(number, 1, self.targets.len()), 1.0);
                    let mut bits = vec![0; rows.words()];
                    plan.mark(&hands.at(number).hand, (&mut bits, &mut worker), &mut |share| {
                        left -= share;
                        tick(share)
                    })?;
                    marks.add_row(&rows, 0, &bits);
                    marks.write(&rows);
                    tick(left)?;
                    if !visit(number..number + 1, &rows)? {
                        break;
                    }
                }
                Ok(())
            }
            Method::ByHand(plan) => {
                let mark = |deal: &Deal, bits: &mut [u64], worker: &mut Worker| {
                    plan.mark(&deal.hand, (bits, &mut worker.by_hand), &mut |_| observer.check())
                };
                // Hands that end early take far less time than planned, so a job has only so many chunks.
                let least = CHUNK_TIME * MOST_CHUNKS / (numbers.end - numbers.start) as f64;
                let time = plan.time_per_hand().min(least);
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
                    if outcome.is_ok()
                        && let Err(error) = mark(deal, &mut bits, worker)
                    {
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
    by_hand: HandWorker,
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::engine::Budget;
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
                budget: Budget::default(),
            };
            let plain = reference::Rules { ops: "+-*/", whole: countdown, any: countdown };
            let missed = |number: u128| {
                let made = reference::whole_values(&hands.at(number).hand, &plain);
                targets.iter().filter(|&target| !made.contains(&target.into())).collect_vec()
            };
            let expected = numbers.clone().map(missed).collect_vec();
            let (width, costs) = ReachPlan::costs(&scope, &targets).unwrap();
            let reach = Reach::new(&scope, ReachPlan::for_sweep(&scope, (width, &costs), 1.0, 1e7));
            let by_hand = |count: f64| {
                let plan = HandPlan::new(&Scope { hands: count, ..scope }, &hands, (&targets, 0.1));
                Method::ByHand(Box::new(plan.unwrap()))
            };
            let join = SweepPlan::new(&scope, hands.ranks_around(&numbers), &targets, 1e7).unwrap();
            for method in [
                Method::Joined(Box::new(join), 1.0),
                Method::Searched(Box::new(reach), 1.0),
                by_hand(1.0),
                by_hand(1e4),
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
                survey.run(&(), &mut |_| Ok(()), &mut visit).unwrap();
                assert_eq!(found, expected, "{deck} {sampling:?} {targets}");
            }
        }
    }
}
