//! Asks some hands for every target, in parallel.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use super::by_card::CardMap;
use super::narrow::{Narrowing, RADIUS};
use super::statistics::SweepStatistics;
use super::tally::{BitTally, HANDS_PER_CHUNK};
use super::{rows, summaries};
use crate::engine::reach::{Rows, SurveyPlan};
use crate::error::Result;
use crate::game::{Puzzles, Rules, Sampling, Targets, checked_target};
use crate::jobs::enumeration::refuse_too_many;
use crate::jobs::table::{Encode, Summaries, Table};
use crate::jobs::{Enumeration, Share};
use crate::observer::{Meter, Observer};
use crate::parallel::{chunks, in_order, lock};
use crate::request::{Shard, SweepJob};
use crate::solver::Solver;

/// What the statistics of one target take, with their copy in a result or a shard's file; twice that
/// if it is drawn from a finite deck.
const BYTES_PER_TARGET: usize = 100;
/// The most puzzles in a chunk, where they are copied or written one by one.
const PUZZLES_PER_CHUNK: usize = 1 << 18;
/// The share of the progress that goes to deciding the puzzles, and not to counting them.
const DECIDING: f64 = 0.8;

impl SweepJob {
    pub(crate) fn sampling(&self) -> Option<Sampling> {
        self.sample.map(|deals| Sampling { deals, seed: self.seed })
    }
}

pub(crate) struct Sweeper {
    pub(crate) solver: Solver,
    pub(crate) puzzles: Puzzles,
    /// If it has `missed` or `only`, it has `per_hand` too.
    pub(crate) job: SweepJob,
    /// What the engine is asked for.
    asked: Targets,
}

impl Sweeper {
    pub(crate) fn new(solver: &Solver, job: SweepJob) -> Result<Self> {
        let rules = Self::rules(&solver.rules, &job)?;
        refuse_too_many(&rules.targets, "sweep")?;
        let puzzles = Puzzles::new(&rules, &rules.targets, job.sampling())?;
        if rules.draws_target || job.distances {
            puzzles.check_deals()?;
        }
        let asked = puzzles.targets.widened(if job.distances { RADIUS } else { 0 });
        Ok(Self { solver: solver.under(rules), puzzles, job, asked })
    }

    /// The rules as a sweep takes them. It records only its targets, so they keep their own one.
    pub(crate) fn rules(rules: &Rules, job: &SweepJob) -> Result<Rules> {
        let only = job.target.map(checked_target).transpose()?.map(Targets::only);
        let targets = job.targets.as_ref().or(only.as_ref()).unwrap_or(&rules.targets);
        Ok(Rules { targets: rules.in_play(targets)?, ..rules.clone() })
    }
}

impl Enumeration for Sweeper {
    type Statistics = SweepStatistics;
    type Plan<'p> = SurveyPlan<'p>;

    fn solver(&self) -> &Solver {
        &self.solver
    }

    fn share(&self, shard: Option<Shard>) -> Result<Share<'_>> {
        Share::new((&self.puzzles.hands, 1), &self.solver, shard)
    }

    fn tables(&self) -> Vec<Table> {
        Vec::from_iter(self.job.per_hand.then(|| rows::table(&self.puzzles, self.job.missed)))
    }

    fn plan<'p>(&'p self, share: &Share<'p>) -> Result<SurveyPlan<'p>> {
        let Self { puzzles, asked, .. } = self;
        let reserved =
            BYTES_PER_TARGET * puzzles.targets.len() * (1 + usize::from(puzzles.are_limited()));
        SurveyPlan::new(
            &share.scope,
            (&puzzles.hands, share.numbers.clone()),
            asked,
            reserved as f64,
        )
    }

    fn run<E: Encode>(
        &self,
        share: &Share<'_>,
        plan: SurveyPlan<'_>,
        encode: &E,
        observer: &dyn Observer,
        write: &mut dyn FnMut(E::Batch) -> Result<()>,
    ) -> Result<SweepStatistics> {
        let Self { puzzles, job: SweepJob { per_hand, missed, distances, .. }, asked, .. } = self;
        let narrowing = (*distances || puzzles.are_limited())
            .then(|| Narrowing::new(puzzles, asked, *distances));
        let most_hands = match narrowing.is_some() || *missed {
            true => HANDS_PER_CHUNK.min(PUZZLES_PER_CHUNK / puzzles.targets.len()),
            false => HANDS_PER_CHUNK,
        };
        let meter = Meter::begin(observer, share.len(), "hands");
        let total = Mutex::new(SweepStatistics::new(puzzles, *distances));
        plan.run(observer, &mut |hands| meter.step(DECIDING * hands), &mut |numbers, found| {
            let work = |(tally, by_card): &mut (BitTally, CardMap), numbers: Range<u128>| {
                let narrowed = narrowing
                    .as_ref()
                    .map(|narrowing| narrowing.rows(numbers.clone(), found, &total));
                let (rows, mut batch): (&Rows, _) =
                    (narrowed.as_ref().unwrap_or(found), encode.batch(0));
                tally.count(&puzzles.hands, numbers.clone(), rows, &total);
                by_card.count(puzzles, numbers.clone(), rows);
                if *per_hand {
                    rows::push((puzzles, &self.job), numbers.clone(), rows, encode, &mut batch);
                }
                (batch, numbers.end - numbers.start)
            };
            let new_worker = || (BitTally::default(), CardMap::new(puzzles));
            let workers =
                in_order(chunks(numbers, most_hands), new_worker, work, |(batch, hands)| {
                    meter.step((1.0 - DECIDING) * hands as f64)?;
                    write(batch).map(|()| true)
                })?;
            if let Some(by_card) = &mut lock(&total).by_card {
                workers.iter().for_each(|(_, more)| by_card.merge(more));
            }
            Ok(true)
        })?;
        meter.finish()?;
        Ok(total.into_inner().unwrap_or_else(PoisonError::into_inner))
    }

    fn merge(total: &mut SweepStatistics, part: SweepStatistics) {
        total.merge(part);
    }

    fn summarise(&self, statistics: &SweepStatistics, out: &mut Summaries<'_>) -> Result<()> {
        summaries::write(statistics, &self.puzzles, self.solver.rules.draws_target, out)
    }
}
