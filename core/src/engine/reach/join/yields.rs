//! How many values a deck's groups make. That depends on the cards and on every rule, so it is
//! measured on a few small groups.

use super::lists::{Lister, ValueList};
use crate::engine::Scope;
use crate::engine::fraction::Int;
use crate::engine::reach::store::{Desk, Store};
use crate::engine::shape::Shape;
use crate::game::{MAX_CARDS, Targets};

/// How many groups of each size are measured, and the largest size that is.
const MEASURED_GROUPS: u128 = 12;
const MOST_MEASURED_CARDS: usize = 4;
/// Each further card multiplies the values by this much more than the one before did.
const QUICKENING: f64 = 1.3;

/// What the average group of one size makes: its [`Operands`](super::lists::Operands), and the targets
/// among them.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Yield {
    pub(super) all: f64,
    pub(super) fresh: f64,
    pub(super) terms: f64,
    pub(super) factors: f64,
    pub(super) targets: f64,
}

/// What the deck's groups of each size make.
pub(super) fn measure<I: Int>(scope: &Scope<'_>, targets: &Targets) -> [Yield; MAX_CARDS + 1] {
    let Scope { deals, moves, .. } = *scope;
    let (store, mut desk) = (Store::<ValueList<I>>::default(), Desk::default());
    let mut yields = [Yield::default(); MAX_CARDS + 1];
    let measured = deals.size().min(MOST_MEASURED_CARDS);
    for (size, mean) in yields.iter_mut().enumerate().take(measured + 1).skip(1) {
        let (groups, count) = (deals.count_of(size), deals.count_of(size).min(MEASURED_GROUPS));
        for rank in (0..count).map(|at| (2 * at + 1) * groups / (2 * count)) {
            let deal = deals.unrank_of(size, rank);
            let shape = Shape::of(&deal.hand);
            let shelf = store.shelf(&deal, shape, &mut desk);
            let made =
                Lister { hand: &deal.hand, shape, shelf, moves, depth: size }.list(shape.all);
            let wholes =
                made.all.iter().filter_map(|value| u32::try_from(value.whole()?.capped()).ok());
            let share = |values: usize| values as f64 / count as f64;
            mean.all += share(made.all.len());
            mean.fresh += share(made.fresh.len());
            mean.terms += share(made.terms.len());
            mean.factors += share(made.factors.len());
            mean.targets += share(wholes.filter_map(|whole| targets.position(whole)).count());
        }
    }
    for size in measured + 1..=deals.size() {
        let Yield { all, fresh, terms, factors, targets: made } = yields[size - 1];
        let growth = (all / yields[size - 2].all).max(1.0);
        let growth = growth * QUICKENING.min(growth);
        let made = ((made + 0.1) * growth.sqrt()).min(targets.len() as f64);
        let [all, fresh, terms, factors] = [all, fresh, terms, factors].map(|count| count * growth);
        yields[size] = Yield { all, fresh, terms, factors, targets: made };
    }
    yields
}
