//! Draws puzzles at random, without repeats, and sorts them into classes.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use itertools::{Itertools, iproduct};
use rustc_hash::FxHashSet;

use super::key::Solvers;
use super::patience::Patience;
use super::pool::{Drawn, Pool};
use super::request::{Mix, total};
use super::space::Space;
use super::twins::{Matcher, Neighbours};
use crate::engine::reach::{Reach, ReachWorker};
use crate::error::{Problem, Result, unmet};
use crate::game::{AnyPuzzle, RuleChanges};
use crate::observer::Observer;
use crate::parallel::in_order;
use crate::rating::Milli;
use crate::request::{DatasetJob, Sort};
use crate::solver::shuffle::Purpose;
use crate::text::{counted, grouped};

/// It sorts last.
const NO_DIFFICULTY: Milli = Milli(i64::MAX);

/// A puzzle that passes the filters.
#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    /// As the [`Pool`] has it, and what tells its hand from others.
    pub(super) number: u128,
    pub(super) hand: u128,
    pub(super) class: usize,
    /// [`NO_DIFFICULTY`] if it has none, or if nothing asks for it.
    pub(super) difficulty: Milli,
}

impl Pick {
    /// How many of these there are of each class.
    pub(super) fn mix(picks: &[Self]) -> Mix {
        let mut mix: Mix = [0; 5];
        picks.iter().for_each(|pick| mix[pick.class] += 1);
        mix
    }
}

/// What becomes of a draw.
enum Outcome {
    /// With its key, its bin, and in a matched set the puzzles that may be its twins.
    Passes(Pick, u128, usize, Vec<Pick>),
    Fails,
    Undecided,
}

type ChunkSink<'a> = dyn FnMut((Range<u128>, Result<Vec<Outcome>>)) -> Result<bool> + 'a;

/// Where passing puzzles are counted.
#[derive(Clone, Copy)]
pub(super) enum Bins<'a> {
    /// All in one.
    Pooled,
    /// In one for each split. This gives the split of a hand and a target, if any may have them.
    BySplit(&'a (dyn Fn(u128, u32) -> Option<usize> + Sync)),
}

/// A space, with the tables that it takes to draw from it.
pub(super) struct Drawer<'a> {
    pub(super) space: &'a Space<'a>,
    reach: Option<Reach>,
    neighbours: Option<Neighbours<'a>>,
    /// Whether sequences of the same cards count as one hand.
    pub(super) joins_orders: bool,
}

impl<'a> Drawer<'a> {
    pub(super) fn new(space: &'a Space<'a>) -> Self {
        let neighbours = Neighbours::new(space.request);
        Self { space, reach: space.reach(), neighbours, joins_orders: false }
    }

    /// A puzzle passes only if it `must_be_solvable` or not, where that is said.
    fn classify(
        &self,
        (number, bins, must_be_solvable): (u128, Bins<'_>, Option<bool>),
        (worker, Solvers { answerer, keys }): &mut (ReachWorker, Solvers<'_>),
    ) -> Result<Outcome> {
        let (request, drawn) =
            (self.space.request, self.space.pool.at(number, self.space.request.rules.moves));
        let Some(Drawn { puzzle, deal, hand, key }) = drawn
            .filter(|it| !self.space.excluded.contains(&it.key) && request.can_lay_out(&it.puzzle))
        else {
            return Ok(Outcome::Fails);
        };
        let (cards, excluded) = (|| self.space.cards_of(&puzzle, hand), &self.space.excluded_hands);
        if !excluded.is_empty() && excluded.contains(&cards()) {
            return Ok(Outcome::Fails);
        }
        let hand = if self.joins_orders { cards() } else { hand };
        let bin = match bins {
            Bins::Pooled => Some(0),
            Bins::BySplit(split_of) => split_of(hand, puzzle.target()),
        };
        let Some(bin) = bin else { return Ok(Outcome::Fails) };
        let is_solvable = match (&self.reach, deal) {
            (Some(reach), Some(deal)) => reach.makes(&deal, puzzle.target(), worker),
            _ => {
                match answerer.decider.general().makes_drawn(&puzzle.position(), puzzle.target()) {
                    Err(_) if deal.is_none() => return Ok(Outcome::Undecided),
                    verdict => verdict?,
                }
            }
        };
        let (class, difficulty) = match is_solvable {
            _ if must_be_solvable == Some(!is_solvable) => (None, None),
            false => ((request.job.unsolvable.0 > 0).then_some(0), None),
            true if request.job.has_no_filters() && request.job.sort == Sort::Random => {
                (Some(1), None)
            }
            true => {
                let answered = answerer.answer(&puzzle)?;
                let class = request.job.class(answered, self.space.section.thresholds);
                if class.is_none() || !keys.has_one(&puzzle, answered)? {
                    return Ok(Outcome::Fails);
                }
                (class, answered.difficulty())
            }
        };
        let difficulty = difficulty.unwrap_or(NO_DIFFICULTY);
        Ok(class.map_or(Outcome::Fails, |class| {
            Outcome::Passes(Pick { number, hand, class, difficulty }, key, bin, Vec::new())
        }))
    }

    /// The same for a draw, which in a matched set comes with its twins.
    fn classify_draw(
        &self,
        (number, bins): (u128, Bins<'_>),
        worker: &mut (ReachWorker, Solvers<'_>),
    ) -> Result<Outcome> {
        let leads = self.neighbours.as_ref().map(|it| it.leads_solvable);
        let mut outcome = self.classify((number, bins, leads), worker)?;
        let (Some(neighbours), Outcome::Passes(_, _, bin, twins)) =
            (&self.neighbours, &mut outcome)
        else {
            return Ok(outcome);
        };
        let (space, moves) = (self.space, self.space.request.rules.moves);
        let (puzzle, noise) = (space.puzzle(number), space.shuffle.noise(number, Purpose::Twins));
        let near = neighbours.of(&puzzle, noise).filter_map(|(cards, target)| {
            space.pool.key_of(&AnyPuzzle::of_cards(&cards, target, moves).ok()?)
        });
        for other in near.unique() {
            match self.classify((other, bins, Some(!neighbours.leads_solvable)), worker)? {
                Outcome::Passes(twin, _, its_bin, _) if its_bin == *bin => twins.push(twin),
                _ => {}
            }
            if twins.len() == neighbours.enough {
                break;
            }
        }
        Ok(outcome)
    }

    /// Gives `sink` each chunk of the seed's order, with its draws that did not fail, until it returns `false`.
    fn classify_all(&self, bins: Bins<'_>, sink: &mut ChunkSink<'_>) -> Result<()> {
        let (step, count) = (self.space.draws_per_chunk(), self.space.count);
        let jobs = (0..count).step_by(step).map(|start| start..count.min(start + step as u128));
        let new_worker = || (ReachWorker::default(), self.space.solvers());
        let work = |worker: &mut (ReachWorker, Solvers<'_>), positions: Range<u128>| {
            let outcomes = positions.clone().map(|position| {
                self.classify_draw((self.space.shuffle.at(position), bins), worker)
            });
            let telling = outcomes.filter(|outcome| !matches!(outcome, Ok(Outcome::Fails)));
            (positions, telling.collect())
        };
        in_order(jobs, new_worker, work, sink).map(drop)
    }

    fn count_of(&self, bins: Bins<'_>) -> usize {
        match bins {
            Bins::Pooled => 1,
            Bins::BySplit(_) => self.space.request.job.splits.0.len(),
        }
    }

    /// All that [`Self::draw`] offers, by bin.
    pub(super) fn picks(
        &self,
        (bins, wanted): (Bins<'_>, Option<&[Mix]>),
        observer: &dyn Observer,
    ) -> Result<Vec<Vec<Pick>>> {
        let mut picks: Vec<Vec<Pick>> = vec![Vec::new(); self.count_of(bins)];
        self.draw((bins, wanted), observer, |pick, bin| {
            picks[bin].push(pick);
            true
        })?;
        Ok(picks)
    }

    /// Offers passing puzzles and their bins, in the seed's order, to `take`, which says whether it took
    /// each, until every bin has what is `wanted` or the space ends. Returns what it took, by bin.
    pub(super) fn draw(
        &self,
        (bins, wanted): (Bins<'_>, Option<&[Mix]>),
        observer: &dyn Observer,
        mut take: impl FnMut(Pick, usize) -> bool,
    ) -> Result<Vec<Mix>> {
        let count = self.space.count;
        // Only random deals can repeat a puzzle.
        let mut seen = matches!(self.space.pool, Pool::Dealt(_)).then(FxHashSet::<u128>::default);
        let mut matcher = self.neighbours.as_ref().map(|it| Matcher::new(self.space.request, it));
        let mut taken: Vec<Mix> = vec![[0; 5]; self.count_of(bins)];
        let patience = Patience::new(&self.space.section.rules, count, wanted.unwrap_or_default());
        observer.begin(wanted.is_none().then_some(count as u64), "puzzles tried");
        self.classify_all(bins, &mut |(positions, outcomes)| {
            self.space.draws.fetch_add((positions.end - positions.start) as u64, Relaxed);
            for outcome in outcomes? {
                let Outcome::Passes(pick, key, bin, twins) = outcome else {
                    self.space.undecided.fetch_add(1, Relaxed);
                    continue;
                };
                if seen.as_mut().is_some_and(|seen| !seen.insert(key)) {
                    continue;
                }
                let (taken, wanted) = (&mut taken[bin], wanted.map(|wanted| &wanted[bin]));
                let group = matcher.as_mut().map(|it| it.group((pick, twins), (taken, wanted)));
                for &pick in group.as_deref().unwrap_or(&[pick]) {
                    let has_room = wanted.is_none_or(|it| taken[pick.class] < it[pick.class]);
                    taken[pick.class] += u64::from(has_room && take(pick, bin));
                }
            }
            observer.step((positions.end - positions.start) as u64)?;
            let Some(wanted) = wanted else { return Ok(true) };
            let end = patience.expected_end(positions.end, &taken, wanted);
            observer.expect(end as u64, total(&taken).iter().sum(), total(wanted).iter().sum());
            self.refuse_if_hopeless(&patience, positions.end, &taken, wanted)
                .map(|()| taken != wanted)
        })?;
        Ok(taken)
    }

    /// For a space that was searched to its end.
    pub(super) fn refuse_shortage(&self, found: &Mix, wanted: &Mix) -> Result<()> {
        let Some(class) = found.iter().zip(wanted).position(|(found, wanted)| found < wanted)
        else {
            return Ok(());
        };
        Err(unmet!(
            Problem::TooFewPuzzles,
            format!(
                "exactly {} of the {} pass the filters and are {}, but the set needs {}; lower ",
                found[class],
                self.space.size(),
                self.space.request.describe(class),
                grouped(wanted[class])
            ),
            DatasetJob::SIZE,
            ", ",
            self.space.request.loosen(class),
            ", or widen ",
            RuleChanges::DECK,
            " or ",
            DatasetJob::TARGETS
        ))
    }

    /// Gives up on a large space once some class is too rare to be filled within the allowed draws.
    fn refuse_if_hopeless(
        &self,
        patience: &Patience,
        draws: u128,
        taken: &[Mix],
        wanted: &[Mix],
    ) -> Result<()> {
        let request = self.space.request;
        let is_spent = |&(bin, class): &(usize, usize)| {
            patience.is_spent(draws, taken[bin][class], wanted[bin][class])
        };
        let Some((bin, class)) = iproduct!(0..wanted.len(), 0..5).find(is_spent) else {
            return Ok(());
        };
        let split = (wanted.len() > 1)
            .then(|| format!(" and fit the split {}", request.job.splits.0[bin].0));
        Err(unmet!(
            Problem::TooFewPuzzles,
            format!(
                "after {} from {}, only {} that pass the filters{} are {}, and {} are needed; lower ",
                counted(draws, "draw"),
                self.space.size(),
                grouped(taken[bin][class]),
                split.unwrap_or_default(),
                request.describe(class),
                grouped(wanted[bin][class])
            ),
            DatasetJob::SIZE,
            ", ",
            request.loosen(class),
            " or widen ",
            DatasetJob::TARGETS
        ))
    }
}
