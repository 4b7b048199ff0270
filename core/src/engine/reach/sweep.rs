//! Every hand of a share against every target, a block of hands at a time.
//!
//! A block is tried in up to four ways, each of which keeps what those before it have marked: a
//! [race](super::race), a join with whole steps alone, a race again, and the join itself. Large hands
//! make most targets without fractions, in a tenth of the time, and few are left for the rest.

use std::ops::Range;

use super::join::{Block, BlockJoiner, JoinPlan, Rows};
use super::race::Race;
use super::search::{Reach, ReachPlan};
use crate::engine::Scope;
use crate::error::Result;
use crate::game::{Moves, Steps, Targets};
use crate::observer::Tick;

/// A join with whole steps goes first if it is this many times faster.
const LEAST_GAIN_OF_A_DRAFT: f64 = 7.0;
/// The draft and what it leaves take this many times the draft alone.
const DRAFTS_TO_FINISH: f64 = 4.0;
/// Where a search can compete, hands soon make every target, and a join takes this share of its time.
const SHARE_IF_MOSTLY_FULL: f64 = 0.4;

/// Takes some hands' numbers and rows, and says whether more are wanted.
pub(crate) type VisitRows<'a> = dyn FnMut(Range<u128>, &Rows) -> Result<bool> + 'a;

/// How a share of a deck will be swept. Making it checks that it can be, and does no work.
pub struct SweepPlan<'a> {
    scope: Scope<'a>,
    ranks: Range<u128>,
    targets: &'a Targets,
    join: JoinPlan<'a>,
    /// The join with whole steps, if it is worth making first.
    draft: Option<JoinPlan<'a>>,
    /// Nothing if searching cannot win.
    search: Option<ReachPlan>,
}

impl<'a> SweepPlan<'a> {
    /// A plan that takes at most `bytes`.
    pub(super) fn new(
        scope: &Scope<'a>,
        ranks: Range<u128>,
        targets: &'a Targets,
        bytes: f64,
    ) -> Result<Self> {
        let (width, costs) = ReachPlan::costs(scope, targets)?;
        let mut plan = Self::of_joins(scope, ranks, targets, bytes)?;
        if scope.moves.ops.divide && !scope.moves.no_fractions() {
            let whole = Scope { moves: Moves { steps: Steps::Whole, ..scope.moves }, ..*scope };
            let draft = JoinPlan::new(&whole, &plan.ranks, targets, bytes)?;
            plan.draft = (LEAST_GAIN_OF_A_DRAFT * draft.time < plan.join.time).then_some(draft);
        }
        if Race::could_beat(plan.time_per_hand(), targets) {
            let left = bytes - plan.join.row_bytes(scope.hands);
            plan.search =
                Some(ReachPlan::for_sweep(scope, (width, &costs), targets.len() as f64, left));
        }
        Ok(plan)
    }

    /// A plan that only joins, and takes at most `bytes`.
    pub fn of_joins(
        scope: &Scope<'a>,
        ranks: Range<u128>,
        targets: &'a Targets,
        bytes: f64,
    ) -> Result<Self> {
        let join = JoinPlan::new(scope, &ranks, targets, bytes)?;
        Ok(Self { scope: *scope, ranks, targets, join, draft: None, search: None })
    }

    /// The nanoseconds that joining is expected to take for each hand.
    pub fn time_per_hand(&self) -> f64 {
        self.join.time / self.scope.hands.max(1.0)
    }

    /// Whether all its hands' rows are held at once.
    pub(super) fn is_one_block(&self) -> bool {
        self.join.covers_at_once(&self.ranks)
    }

    /// Gives `visit` each block's hands in order, and a row for each with a bit for each target that
    /// it makes, until it returns `false`. The ticks add up to the number of hands.
    pub fn run(&self, tick: &mut Tick<'_>, visit: &mut VisitRows<'_>) -> Result<()> {
        let mut join: Option<BlockJoiner<'_>> = None;
        for block in Block::cover(self.join, self.ranks.clone()) {
            let ranks =
                block.ranks().start.max(self.ranks.start)..block.ranks().end.min(self.ranks.end);
            let (hands, mut done) = ((ranks.end - ranks.start) as f64, 0.0);
            let mut shortcut_tick = |share: f64| {
                done += share;
                tick(share * hands)
            };
            if self.search.is_some() || self.draft.is_some() {
                // Any one method's tables may take all the memory.
                join = None;
            }
            let finished = self.take_shortcuts(&block, &ranks, &mut shortcut_tick)?;
            let rest = (1.0 - done) * hands;
            if finished {
                tick(rest)?;
            } else {
                let join = join.get_or_insert_with(|| BlockJoiner::new(self.join));
                join.fill(&block, &mut |share| tick(share * rest))?;
            }
            if !visit(ranks, &block.rows)? {
                break;
            }
        }
        Ok(())
    }

    /// Returns whether they have marked everything. The ticks add up to at most 1.
    fn take_shortcuts(
        &self,
        block: &Block,
        ranks: &Range<u128>,
        tick: &mut Tick<'_>,
    ) -> Result<bool> {
        let race = |rival: &JoinPlan<'_>, times: f64, tick: &mut Tick<'_>| {
            let Some(plan) = self.search else { return Ok(false) };
            let (reach, deals, targets) =
                (&Reach::new(&self.scope, plan), self.scope.deals, self.targets);
            Race { reach, deals, targets, block, ranks: ranks.clone() }
                .run(times * block.time_left(rival), tick)
        };
        let Some(draft) = self.draft else { return race(&self.join, SHARE_IF_MOSTLY_FULL, tick) };
        let tick = &mut |share: f64| tick(share / 3.0);
        if race(&draft, DRAFTS_TO_FINISH, tick)? {
            return Ok(true);
        }
        BlockJoiner::new(draft).fill(block, tick)?;
        race(&self.join, 1.0, tick)
    }
}
