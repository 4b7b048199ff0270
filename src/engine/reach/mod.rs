//! Which targets a hand makes, with no expressions.
//!
//! [`search`] answers under any rules. Two faster methods are chosen from the job's properties:
//! the [`sieve`] for four cards from a large deck, and [`whole`] for many targets with whole steps.

mod search;
mod sieve;
mod steps;
mod store;

mod whole;

pub(crate) use sieve::{Cursor, Sieve};

use self::store::{Desk, Store};
use self::search::{MAX_OWN_DEPTH, ValueSearch, ValueSet};
use self::whole::Whole;
use super::Scope;
use super::fraction::{Fraction, Int, Width};
use super::screen::Leads;
use super::shape::Shape;
use crate::error::Result;
use crate::game::{Deal, Hand, Moves, Targets};

/// A hand of more cards than this makes most targets, and a search that succeeds ends early.
const SMALL_HAND: usize = 5;
/// So asking such a hand about a target costs this share of a search that fails.
const EARLY_SUCCESS_IN_A_SWEEP: f64 = 0.02;
const EARLY_SUCCESS_IN_A_DRAW: f64 = 0.05;
/// Past this many targets, a small hand goes forwards, and more targets cost no more.
const MOST_QUESTIONS: f64 = 30.0;
/// The look-ups that four cards take without a sieve: for each target, and at most.
const LOOKUPS_PER_TARGET: f64 = 300.0;
const MOST_LOOKUPS: f64 = 1500.0;

/// Whether one hand makes one target. Fails only if the numbers are too large to search exactly.
pub(crate) fn is_solvable(moves: Moves, hand: &Hand, target: u32) -> Result<bool> {
    let plan = ReachPlan {
        width: Width::of(hand, target)?,
        shared: 0,
        depth: hand.len() / 2,
        method: Method::Values,
    };
    let reach = Reach {
        moves,
        plan,
        narrow: Store::default(),
        wide: Store::default(),
        fast: None,
        targets: &Targets::only(target),
    };
    Ok(reach.makes(&Deal::from(*hand), target, &mut ReachWorker::default()))
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    Values,
    Sieve,
    Whole,
}

/// How a deck's hands will be answered. Making it checks that they can be, and does no work.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ReachPlan {
    width: Width,
    /// The largest group whose table all hands share.
    shared: usize,
    /// The largest group that is always looked up.
    depth: usize,
    method: Method,
}

impl ReachPlan {
    /// For asking each hand about all the targets.
    pub(crate) fn for_sweep(scope: &Scope<'_>, targets: &Targets) -> Result<Self> {
        let size = scope.deals.size();
        let count = targets.len() as f64;
        let questions = if size > SMALL_HAND {
            EARLY_SUCCESS_IN_A_SWEEP * count
        } else {
            count.min(MOST_QUESTIONS)
        };
        let plan = Self::new(scope, targets, questions)?;
        let costs = search::costs::<f64>(scope.moves);
        let budget = scope.table_budget(&costs, (size - 1).min(MAX_OWN_DEPTH))?;
        let sieve =
            Sieve::bytes_if_faster(scope, targets, (LOOKUPS_PER_TARGET * count).min(MOST_LOOKUPS));
        Ok(if Whole::suits(scope, targets, scope.bytes(&costs, size - 2), budget) {
            Self { shared: 0, depth: size / 2, method: Method::Whole, ..plan }
        } else if sieve.is_some_and(|bytes| bytes + scope.bytes(&costs, 2) <= budget) {
            Self { shared: 2, depth: 2, method: Method::Sieve, ..plan }
        } else {
            plan
        })
    }

    /// For asking each hand about one of the targets.
    pub(crate) fn for_draws(scope: &Scope<'_>, targets: &Targets) -> Result<Self> {
        let large = scope.deals.size() > SMALL_HAND;
        Self::new(scope, targets, if large { EARLY_SUCCESS_IN_A_DRAW } else { 1.0 })
    }

    /// For hands that each cost as much as so many searches that fail.
    fn new(scope: &Scope<'_>, targets: &Targets, questions: f64) -> Result<Self> {
        let width = Width::of(&scope.deals.largest(), targets.largest())?;
        let costs = if width == Width::Narrow {
            search::costs::<f64>(scope.moves)
        } else {
            search::costs::<i128>(scope.moves)
        };
        let shared = scope.shared_depth(&costs, questions)?.unwrap_or(0);
        Ok(Self {
            width,
            shared,
            depth: shared.max(scope.deals.size() / 2),
            method: Method::Values,
        })
    }

    pub(crate) fn sieves(&self) -> bool {
        self.method == Method::Sieve
    }
}

enum Fast<'a> {
    Sieve(Sieve<'a>),
    Whole(Whole),
}

/// Answers for a deck's hands, from tables that all threads share.
pub(crate) struct Reach<'a> {
    moves: Moves,
    plan: ReachPlan,
    targets: &'a Targets,
    narrow: Store<ValueSet<f64>>,
    wide: Store<ValueSet<i128>>,
    fast: Option<Fast<'a>>,
}

/// One thread's memory.
#[derive(Default)]
pub(crate) struct ReachWorker {
    narrow: Desk<ValueSet<f64>>,
    wide: Desk<ValueSet<i128>>,
    whole: Desk<whole::WholeValues>,
    cursor: Cursor,
    marks: Vec<bool>,
    bits: Vec<u64>,
}

impl<'a> Reach<'a> {
    pub(crate) fn new(scope: &Scope<'a>, plan: ReachPlan, targets: &'a Targets) -> Self {
        let Scope { deals, moves, .. } = *scope;
        let depth_if = |width: Width| if plan.width == width { plan.shared } else { 0 };
        let fast = match plan.method {
            Method::Values => None,
            Method::Sieve => Some(Fast::Sieve(Sieve::new(deals, moves, targets))),
            Method::Whole => Some(Fast::Whole(Whole::new(deals, moves, targets))),
        };
        let (narrow, wide) =
            (Store::new(deals, depth_if(Width::Narrow)), Store::new(deals, depth_if(Width::Wide)));
        Self { moves, plan, targets, narrow, wide, fast }
    }

    fn search<'s, I: Int>(
        &self,
        store: &'s Store<ValueSet<I>>,
        deal: &'s Deal,
        desk: &'s mut Desk<ValueSet<I>>,
    ) -> ValueSearch<'s, I> {
        let shape = Shape::of(&deal.hand);
        ValueSearch {
            hand: &deal.hand,
            shape,
            shelf: store.shelf(deal, shape, desk),
            moves: self.moves,
            depth: self.plan.depth,
        }
    }

    /// Whether a hand makes one of the targets.
    pub(crate) fn makes(&self, deal: &Deal, target: u32, worker: &mut ReachWorker) -> bool {
        if Leads::of(&deal.hand, target).rule_out(self.moves) {
            return false;
        }
        let all = Shape::of(&deal.hand).all;
        match self.plan.width {
            Width::Narrow => self
                .search(&self.narrow, deal, &mut worker.narrow)
                .makes(all, Fraction::from(target)),
            Width::Wide => {
                self.search(&self.wide, deal, &mut worker.wide).makes(all, Fraction::from(target))
            }
        }
    }

    /// Sets `missed` to the targets that a hand does not make, ascending.
    #[inline(always)]
    pub(crate) fn miss(&self, deal: &Deal, worker: &mut ReachWorker, missed: &mut Vec<u32>) {
        missed.clear();
        let verdicts = match &self.fast {
            Some(Fast::Sieve(sieve)) if Sieve::covers(deal) => {
                sieve.verdicts(deal, &mut worker.cursor)
            }
            _ => return self.settle(deal, worker, missed),
        };
        for (target, made) in verdicts {
            // No branch, since which targets are made is unpredictable.
            missed.push(target);
            missed.truncate(missed.len() - usize::from(made));
        }
        if self.targets.smallest() == 0 && !self.makes(deal, 0, worker) {
            missed.insert(0, 0);
        }
    }

    fn settle(&self, deal: &Deal, worker: &mut ReachWorker, open: &mut Vec<u32>) {
        if let Some(Fast::Whole(whole)) = &self.fast {
            return whole.miss(deal, &mut worker.whole, &mut worker.bits, open);
        }
        self.targets.append_to(open);
        let (targets, marks) = (self.targets, &mut worker.marks);
        match self.plan.width {
            Width::Narrow => {
                self.search(&self.narrow, deal, &mut worker.narrow).settle(targets, open, marks)
            }
            Width::Wide => {
                self.search(&self.wide, deal, &mut worker.wide).settle(targets, open, marks)
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};

    use super::*;
    use crate::engine::Memory;
    use crate::game::{Deals, Steps, Use};
    use crate::reference;

    #[test]
    fn every_method_matches_the_reference_solver() {
        let all_ops = ["+-*/", "+-*", "+*/", "+*", "+-", "*/", "+", "*"];
        for (ops, steps, usage) in
            iproduct!(all_ops, [Steps::Rational, Steps::Whole], [Use::All, Use::Any])
        {
            let moves = Moves { ops: ops.parse().unwrap(), steps, usage };
            let plain =
                reference::Rules { ops, whole: steps == Steps::Whole, any: usage == Use::Any };
            for (deck, size, targets) in
                [("0-3,8,12", 4, "0-40,96"), ("0x2,1,3x2,7,70", 5, "5-150")]
            {
                let deals = Deals::new(&deck.parse().unwrap(), size).unwrap();
                let targets: Targets = targets.parse().unwrap();
                let scope = Scope { deals: &deals, hands: 1.0, moves, memory: Memory::default() };
                let plan = |method, width, shared: usize| ReachPlan {
                    width,
                    shared,
                    depth: shared.max(2),
                    method,
                };
                let mut plans = vec![
                    plan(Method::Values, Width::Narrow, 0),
                    plan(Method::Values, Width::Wide, size - 1),
                ];
                plans.extend((size == 4).then(|| plan(Method::Sieve, Width::Narrow, 2)));
                plans.extend(moves.whole_steps().then(|| plan(Method::Whole, Width::Narrow, 0)));
                let mut engines = plans
                    .iter()
                    .map(|&plan| (Reach::new(&scope, plan, &targets), ReachWorker::default()))
                    .collect_vec();
                let mut missed = Vec::new();
                for deal in (0..deals.count()).map(|rank| deals.unrank(rank)) {
                    let made = reference::whole_values(&deal.hand, &plain);
                    let expected = targets
                        .iter()
                        .filter(|&target| !made.contains(&target.into()))
                        .collect_vec();
                    for (reach, worker) in &mut engines {
                        reach.miss(&deal, worker, &mut missed);
                        assert_eq!(
                            missed, expected,
                            "{} under {moves:?} by {:?}",
                            deal.hand, reach.plan
                        );
                        let one_by_one =
                            targets.iter().filter(|&target| !reach.makes(&deal, target, worker));
                        assert_eq!(
                            one_by_one.collect_vec(),
                            expected,
                            "{} under {moves:?}",
                            deal.hand
                        );
                    }
                }
            }
        }
    }
}
