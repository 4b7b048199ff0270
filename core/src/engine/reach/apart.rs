//! Which targets a hand makes, for hands that share too few cards to be joined together.
//!
//! A few targets are searched for one by one. For many, the hand is swept as a deck of its own. A
//! large hand gets a short search first, since that ends at once if the hand makes its targets.

use super::join::WORD;
use super::race::OPERAND;
use super::search::{Reach, ReachPlan, ReachWorker, SMALL_HAND};
use super::sweep::SweepPlan;
use crate::engine::Scope;
use crate::error::Result;
use crate::game::{Deal, Deals, Deck, Hand, Targets};

/// The nanoseconds that planning and starting a join take, for each cut of the hand.
const START_PER_CUT: f64 = 4000.0;
/// The join of a lone hand takes about so many times its estimate.
const OVERRUN: f64 = 2.0;
/// The share of the join's time that a search may take before it is given up.
const TRIAL: f64 = 0.2;

/// How hands will be worked out one at a time. Making it does no work.
pub(super) struct ApartPlan<'a> {
    scope: Scope<'a>,
    targets: &'a Targets,
    /// What each thread may take.
    bytes: f64,
    /// With its fuel for each word of a row. Nothing if every hand is swept.
    search: Option<(ReachPlan, u64)>,
    /// The nanoseconds that a hand is expected to take.
    pub(super) time_per_hand: f64,
}

/// The plan, with the tables that its searches share.
pub(super) struct ApartWorker<'a> {
    plan: &'a ApartPlan<'a>,
    reach: Option<(Reach, u64)>,
}

impl<'a> ApartPlan<'a> {
    /// For hands like this `typical` one, within `bytes`.
    pub(super) fn new(
        scope: &Scope<'a>,
        typical: &Hand,
        targets: &'a Targets,
        bytes: f64,
    ) -> Result<Self> {
        let (width, costs) = ReachPlan::costs(scope, targets)?;
        let (questions, each) = (targets.len() as f64, bytes / rayon::current_num_threads() as f64);
        let mut plan =
            Self { scope: *scope, targets, bytes: each, search: None, time_per_hand: 0.0 };
        let start = START_PER_CUT * f64::from(1 << typical.len());
        let sweeping =
            OVERRUN * (start + plan.alone(typical, |sweep| Ok(sweep.time_per_hand()))?);
        let searching = ReachPlan::time_alone(&costs, typical.len(), questions);
        let search = |bytes: f64| ReachPlan::for_sweep(scope, (width, &costs), questions, bytes);
        if searching < sweeping {
            plan.search = Some((search(bytes), u64::MAX));
        } else if typical.len() > SMALL_HAND {
            let time = TRIAL * sweeping / targets.len().div_ceil(WORD) as f64;
            (plan.search, plan.bytes) =
                (Some((search(bytes / 2.0), time as u64 / OPERAND)), each / 2.0);
        }
        Ok(Self { time_per_hand: searching.min(sweeping), ..plan })
    }

    /// Gives `act` the sweep of a deck that has only this hand.
    fn alone<T>(&self, hand: &Hand, act: impl FnOnce(SweepPlan<'_>) -> Result<T>) -> Result<T> {
        let deals = Deals::new(&Deck::of(hand), hand.len())?;
        let scope = Scope { deals: &deals, hands: 1.0, ..self.scope };
        act(SweepPlan::new(&scope, 0..1, self.targets, self.bytes)?)
    }

    pub(super) fn start(&self) -> ApartWorker<'_> {
        ApartWorker {
            plan: self,
            reach: self.search.map(|(search, fuel)| (Reach::new(&self.scope, search), fuel)),
        }
    }

    #[cfg(test)]
    pub(super) fn forced(self, fuel: Option<u64>) -> Self {
        let (width, costs) = ReachPlan::costs(&self.scope, self.targets).unwrap();
        let search = ReachPlan::for_sweep(&self.scope, (width, &costs), 1.0, self.bytes);
        Self { search: fuel.map(|fuel| (search, fuel)), ..self }
    }
}

impl ApartWorker<'_> {
    /// Sets the bit of each target that the hand makes.
    pub(super) fn mark(
        &self,
        deal: &Deal,
        bits: &mut [u64],
        worker: &mut ReachWorker,
    ) -> Result<()> {
        if self.search(deal, bits, worker).is_some() {
            return Ok(());
        }
        self.plan.alone(&deal.hand, |sweep| {
            sweep.run(&mut |_| Ok(()), &mut |_, rows| {
                rows.add_to(bits, 0);
                Ok(true)
            })
        })
    }

    /// Nothing if it gives up, having set only some of the bits.
    fn search(&self, deal: &Deal, bits: &mut [u64], worker: &mut ReachWorker) -> Option<()> {
        let (reach, fuel) = self.reach.as_ref()?;
        let (mut targets, mut asked) = (self.plan.targets.iter(), [(0, 0); WORD]);
        for bits in bits {
            let places = asked.iter_mut().enumerate().zip(&mut targets);
            let count = places.map(|((bit, place), target)| *place = (1 << bit, target)).count();
            *bits = reach.makes_within(deal, &asked[..count], &mut { *fuel }, worker)?;
        }
        Some(())
    }
}
