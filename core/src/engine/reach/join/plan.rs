//! Chooses which lists a deck's hands share, and how much memory is left for their blocks.

use std::ops::Range;
use std::sync::OnceLock;

use super::choice::Load;
use super::costs::JoinCosts;
use super::lists::ValueList;
use super::numbering::bytes_per_value;
use super::region::Run;
use super::rows::RowLayout;
use super::shifts::Shifts;
use super::yields::measure;
use crate::engine::Scope;
use crate::engine::fraction::{Fraction, Int, Width};
use crate::engine::plan::{INDEX_BITS, choose};
use crate::error::Result;
use crate::game::Targets;

/// The share of the memory that shared lists may take, and how far their size may be misjudged.
const LIST_SHARE: f64 = 0.4;
const LIST_MARGIN: f64 = 1.3;
/// Blocks come and go, and the allocator is slow to reuse them, so they take this share of the rest.
const KEPT_SHARE: f64 = 0.85;
/// The nanoseconds to clear the place for one list.
const SLOT: f64 = 15.0;
/// How much slower 128-bit arithmetic is.
const WIDE_SLOWNESS: f64 = 3.0;
/// A shard's first and last blocks may reach past it by these shares of it, where that is faster than
/// many small ones. The likeliest is first.
const OVERHANGS: [f64; 3] = [0.15, 0.02, 0.6];
/// The memory that a join has even if the budget is spent. It is part of what every process takes.
const LEAST_BYTES: f64 = 1e6;
/// A join takes no more than this, so that an index's entries can be numbered in 32 bits.
const MOST_BYTES: f64 = 2e9;

#[derive(Clone, Copy)]
pub(crate) struct JoinPlan<'a> {
    pub(super) costs: JoinCosts<'a>,
    pub(super) targets: &'a Targets,
    pub(super) width: Width,
    pub(super) load: Load,
    /// As in [`Run::regions`].
    pub(super) slack: u128,
    /// The nanoseconds that it is expected to take.
    pub(crate) time: f64,
}

impl<'a> JoinPlan<'a> {
    /// For the hands with these numbers, within `bytes`.
    pub(crate) fn new(
        scope: &Scope<'a>,
        ranks: &Range<u128>,
        targets: &'a Targets,
        bytes: f64,
    ) -> Result<Self> {
        let width = Width::of(&scope.deals.largest(), targets.largest())?;
        Ok(match width {
            Width::Narrow => Self::for_type::<f64>(scope, ranks, targets, bytes, width),
            Width::Wide => Self::for_type::<i128>(scope, ranks, targets, bytes, width),
        })
    }

    fn for_type<I: Int>(
        scope: &Scope<'a>,
        ranks: &Range<u128>,
        targets: &'a Targets,
        bytes: f64,
        width: Width,
    ) -> Self {
        let Scope { deals, moves, .. } = *scope;
        let (yields, size) = (measure::<I>(scope, targets), deals.size());
        let count = targets.len() as f64;
        let costs = JoinCosts {
            deals,
            moves,
            targets: count,
            shifts: Shifts::suit(targets),
            yields,
            shared: 0,
            bytes_per_need: bytes_per_value::<I>() as f64,
            slowness: if width == Width::Wide { WIDE_SLOWNESS } else { 1.0 },
        };
        let run = Run { size, ranks: ranks.clone() };
        let slack = |share: f64| (share * run.len() as f64) as u128;
        let plan = |shared: usize, slack: u128| {
            let (costs, (list_bytes, list_time)) =
                (JoinCosts { shared, ..costs }, list_costs::<I>(scope, &costs, shared));
            let left = (KEPT_SHARE * (bytes - list_bytes)).clamp(LEAST_BYTES, MOST_BYTES);
            let load = Load {
                entries: count,
                width: targets.len(),
                bytes: left,
                of_hands: true,
                wanted: 1.0,
            };
            let time = || list_time + costs.time(&run, slack, load);
            (list_bytes <= LIST_SHARE * bytes).then(|| Self {
                costs,
                targets,
                width,
                load,
                slack,
                time: time(),
            })
        };
        let faster = |a: Self, b: Self| if b.time < a.time { b } else { a };
        let depths = (0..size).map_while(|shared| plan(shared, slack(OVERHANGS[0])));
        let best = depths.reduce(faster).expect("no lists always fit");
        let others = if run.len() < deals.count() { &OVERHANGS[1..] } else { &[] };
        others.iter().filter_map(|&share| plan(best.costs.shared, slack(share))).fold(best, faster)
    }

    /// Whether one block holds all these hands.
    pub(crate) fn covers_at_once(&self, ranks: &Range<u128>) -> bool {
        let run = Run { size: self.costs.deals.size(), ranks: ranks.clone() };
        run.regions(self.costs.deals, self.load.most_rows(), self.slack).nth(1).is_none()
    }

    /// The most that the rows of a block take, for so many hands.
    pub(crate) fn row_bytes(&self, hands: f64) -> f64 {
        hands.min(self.load.most_rows() as f64) * RowLayout::of(self.load.width).bytes()
    }
}

/// The bytes and the time that lists of up to `shared` cards take.
fn list_costs<I>(scope: &Scope<'_>, costs: &JoinCosts<'_>, shared: usize) -> (f64, f64) {
    let (mut bytes, mut time): (f64, f64) = (0.0, 0.0);
    for size in 1..=shared {
        let slots = Some(scope.slots(size)).filter(|&slots| slots < f64::from(1 << INDEX_BITS));
        let slots = slots.unwrap_or(f64::INFINITY);
        // A small share of the deck lists only the groups that it holds.
        let held = scope.hands * choose(scope.deals.size() as f64, size);
        let listed = held.min(scope.deals.count_of(size) as f64);
        let each = costs.yields[size].all * size_of::<Fraction<I>>() as f64 * LIST_MARGIN;
        bytes += slots * size_of::<OnceLock<ValueList<I>>>() as f64 + listed * each;
        time += slots * SLOT + listed * costs.listing(size);
    }
    (bytes, time)
}
