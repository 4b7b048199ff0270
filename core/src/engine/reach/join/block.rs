//! Works out a share's hands a block at a time, and each block a stage at a time.

use std::ops::Range;

use super::choice::Load;
use super::lists::ALL_SIZES;
use super::plan::JoinPlan;
use super::region::{Region, Run};
use super::rows::Rows;
use super::run::Joiner;
use crate::engine::fraction::Width;
use crate::error::Result;
use crate::game::Deals;
use crate::observer::Tick;

/// How many of a block's hands are looked at, to judge how many still miss a target.
const JUDGED_HANDS: u128 = 1000;

/// Some consecutive hands, whose rows are worked out together.
pub(crate) struct Block {
    region: Region,
    pub(crate) rows: Rows,
}

impl Block {
    /// Blocks that cover these hands, in order, with nothing marked.
    pub(crate) fn cover(plan: JoinPlan<'_>, ranks: Range<u128>) -> impl Iterator<Item = Self> {
        let (JoinPlan { costs, load, slack, .. }, size) = (plan, plan.costs.deals.size());
        Run { size, ranks }.regions(costs.deals, load.most_rows(), slack).map(move |region| {
            let rows = Rows::new(region.run.ranks.start, region.run.len() as usize, load.width);
            Self { region, rows }
        })
    }

    pub(crate) fn ranks(&self) -> Range<u128> {
        self.region.run.ranks.clone()
    }

    /// The nanoseconds that joining is expected to take, given what is marked so far.
    pub(crate) fn time_left(&self, plan: &JoinPlan<'_>) -> f64 {
        let load = Load { wanted: self.open_share(plan.costs.deals), ..plan.load };
        plan.costs.choose(&self.region, ALL_SIZES, load).time()
    }

    /// The share of the work that is for hands that still miss a target, roughly, and never 0. Those
    /// tend to repeat cards, and a hand has about as many expressions as it has orders.
    fn open_share(&self, deals: &Deals) -> f64 {
        let (hands, judged) = (self.region.run.len(), self.region.run.len().min(JUDGED_HANDS));
        let (mut open, mut all): (f64, f64) = (1.0, 1.0);
        for row in (0..judged).map(|turn| turn * hands / judged) {
            let orders = f64::from(deals.orders(&deals.unrank(self.rows.first + row)));
            open += if self.rows.is_full(row as usize) { 0.0 } else { orders };
            all += orders;
        }
        open / all
    }
}

enum TypedJoiner<'a> {
    Narrow(Joiner<'a, f64>),
    Wide(Joiner<'a, i128>),
}

/// Answers blocks of hands, with lists that all of them share.
pub(crate) struct BlockJoiner<'a> {
    plan: JoinPlan<'a>,
    joiner: TypedJoiner<'a>,
}

impl<'a> BlockJoiner<'a> {
    pub(crate) fn new(plan: JoinPlan<'a>) -> Self {
        let joiner = match plan.width {
            Width::Narrow => TypedJoiner::Narrow(Joiner::new(plan.costs)),
            Width::Wide => TypedJoiner::Wide(Joiner::new(plan.costs)),
        };
        Self { plan, joiner }
    }

    /// Marks every target that the block's hands make. The ticks add up to 1.
    ///
    /// The quickest cuts come first, since a hand that then makes every target needs no others.
    pub(crate) fn fill(&self, block: &Block, tick: &mut Tick<'_>) -> Result<()> {
        let (JoinPlan { costs, targets, load, .. }, Block { region, rows, .. }) =
            (self.plan, block);
        let (mut sizes, mut share_left) = (ALL_SIZES, 1.0);
        loop {
            let load = Load { wanted: block.open_share(costs.deals), ..load };
            let choice = costs.choose(region, sizes, load);
            let Some(stage) = choice.quickest_stage() else { return tick(share_left) };
            let scale = share_left / choice.time();
            let (job, tick) = ((region, &stage), &mut |time: f64| tick(time * scale));
            match &self.joiner {
                TypedJoiner::Narrow(joiner) => joiner.fill(job, targets, rows, load, tick)?,
                TypedJoiner::Wide(joiner) => joiner.fill(job, targets, rows, load, tick)?,
            }
            (sizes, share_left) = (sizes & !stage.sizes(), share_left - stage.time() * scale);
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;
    use proptest::prelude::*;

    use super::*;
    use crate::engine::{Budget, Scope};
    use crate::game::{Moves, Steps, Use};
    use crate::reference;

    proptest! {
        #![proptest_config(crate::seeded(150))]

        /// Wrong estimates and little memory lead to every mix of directions, blocks and indexes.
        #[test]
        fn every_plan_matches_the_reference_solver(
            (deck, size) in prop::sample::select(vec![
                ("0-9", 2), ("0-6,40", 3), ("0-3,8,12", 4), ("1-5x2,99991x1,999983x1", 4),
                ("0x2,1,3x2,7,70", 5), ("2-4", 5), ("1x3,2x3,7x1", 6),
            ]),
            targets in prop::sample::select(vec!["0", "24", "0-2", "5,7,999983", "1-20", "0-63", "0-40,96,200-300"]),
            ops in prop::sample::select(vec!["+-*/", "+-*/", "+-*/", "+-*", "+*/", "+*", "+-", "*/", "+", "*"]),
            (whole, any, wide) in any::<(bool, bool, bool)>(),
            shared in 0..5usize,
            memory in 8..26u32,
            growth in prop::sample::select(vec![0.1, 1.0, 100.0, 1e4]),
            (start, len) in (0.0..0.5, 0.1..2.0),
        ) {
            let steps = if whole { Steps::Whole } else { Steps::Rational };
            let moves = Moves::new(ops.parse().unwrap(), steps, if any { Use::Any } else { Use::All });
            let (deals, targets) = (Deals::new(&deck.parse().unwrap(), size).unwrap(), targets.parse().unwrap());
            let at = |share: f64| deals.count().min((share * deals.count() as f64).ceil() as u128);
            let ranks = at(start)..at(start + len);
            let scope = Scope { deals: &deals, hands: 1.0, moves, budget: Budget::default() };
            let mut plan = JoinPlan::new(&scope, &ranks, &targets, 1e6).unwrap();
            plan.load.bytes = f64::from(1 << memory);

        plan.costs.shared = shared.min(size - 1);
            plan.width = if wide { Width::Wide } else { plan.width };
            for (size, made) in (0..).zip(&mut plan.costs.yields).skip(2) {
                made.fresh *= f64::powi(growth, size - 1);
                made.terms *= if size > 2 { growth } else { 1.0 };
            }
            let (join, mut next) = (BlockJoiner::new(plan), ranks.start);
            for block in Block::cover(plan, ranks.clone()) {
                let mut ticks = 0.0;
                join.fill(&block, &mut |share| { ticks += share; Ok(()) }).unwrap();
                prop_assert!((ticks - 1.0).abs() < 1e-6 && block.ranks().contains(&next));
                next = block.ranks().end;
                for (row, hand) in block.ranks().map(|rank| deals.unrank(rank).hand).enumerate() {
                    let made = reference::whole_values(&hand, &reference::Rules { ops, whole, any });
                    let marked = targets.iter().enumerate().filter(|(at, _)| block.rows.word(row, at / 64) >> (at % 64) & 1 == 1);
                    let expected = targets.iter().filter(|&target| made.contains(&target.into()));
                    prop_assert_eq!(marked.map(|(_, target)| target).collect_vec(), expected.collect_vec(), "{}", hand);
                }
            }
            prop_assert!(next >= ranks.end);
        }
    }
}
