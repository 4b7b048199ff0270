//! Whether one hand makes one target, asked backwards and ending at the first solution.
//!
//! For 24, the cut `8 | 3 3 8` asks `3 3 8` for 16, 32, 3, 192 or 1/3. A small group answers from
//! its table of values, and a large one is cut again.

use std::cell::Cell;

use itertools::iproduct;

use super::steps::{needs, results};
use super::store::{Desk, Shelf, Store};
use crate::engine::Scope;
use crate::engine::buckets::{BUCKET_BYTES_PER_ENTRY, ValueSet};
use crate::engine::fraction::{Fraction, Int, Width};
use crate::engine::plan::{INDEX_BITS, NEEDS_PER_VALUE, TableCosts};
use crate::engine::screen::Leads;
use crate::engine::shape::{Cards, Shape};
use crate::error::Result;
use crate::game::{Deal, Hand, Moves, Targets};

/// How much larger a table is when it also holds what fewer of its cards make.
const GROWTH_WITH_ANY_CARDS: f64 = 1.4;

pub(super) fn costs<I>(moves: Moves) -> TableCosts {
    TableCosts {
        entries: match moves.no_fractions() {
            true => [0.0, 1.0, 5.0, 35.0, 300.0, 3000.0, 40_000.0, 6e5],
            false => [0.0, 1.0, 5.0, 47.0, 700.0, 14_000.0, 350_000.0, 1e7],
        },
        bytes_per_entry: (size_of::<Fraction<I>>() + BUCKET_BYTES_PER_ENTRY) as f64
            * if moves.any_cards() { GROWTH_WITH_ANY_CARDS } else { 1.0 },
        bytes_per_table: 120.0,
        lookups_per_entry: 15.0,
        lookups_per_operand: NEEDS_PER_VALUE,
    }
}

struct ValueSearch<'a, I> {
    hand: &'a Hand,
    shape: &'a Shape,
    shelf: Shelf<'a, ValueSet<I>>,
    moves: Moves,
    /// Groups of up to this size are looked up rather than searched. At least half the hand.
    depth: usize,
    /// How many more operands may be tried. At 0 every question gets a yes, which ends the search.
    fuel: Cell<u64>,
}

impl<'a, I: Int> ValueSearch<'a, I> {
    /// The different values that a group makes.
    #[inline(always)]
    fn values(&self, cards: Cards) -> &'a ValueSet<I> {
        self.shelf.get(cards, || self.build(cards))
    }

    fn build(&self, cards: Cards) -> ValueSet<I> {
        if cards.len() == 1 {
            return ValueSet::new(&[Fraction::from(self.hand[cards.last_position()])]);
        }
        let mut made: Vec<Fraction<I>> = Vec::new();
        for &(small, large) in self.shape.splits(cards) {
            for (&a, &b) in iproduct!(&self.values(small).entries, &self.values(large).entries) {
                results(self.moves, a, b, |value| made.push(value));
            }
        }
        if !self.shelf.is_shared(cards) {
            self.burn(made.len() as u64);
        }
        ValueSet::new(&made).distinct()
    }

    /// Returns whether the fuel is spent.
    #[inline(always)]
    fn burn(&self, fuel: u64) -> bool {
        self.fuel.set(self.fuel.get().saturating_sub(fuel));
        self.fuel.get() == 0
    }

    /// Whether a group of two or more cards makes a value.
    fn makes(&self, cards: Cards, value: Fraction<I>) -> bool {
        self.shape.splits(cards).iter().rev().any(|&(small, large)| {
            let table = (large.len() <= self.depth).then(|| self.values(large));
            self.split_makes(self.values(small), large, table, value)
        })
    }

    #[inline]
    fn split_makes(
        &self,
        small: &ValueSet<I>,
        large: Cards,
        table: Option<&ValueSet<I>>,
        value: Fraction<I>,
    ) -> bool {
        let moves = self.moves;
        small.entries.iter().any(|&known| {
            let mut found = self.burn(1)
                || (moves.ops.multiply && value.is_zero() && known.is_zero())
                || (moves.any_cards() && known.equals(value));
            match table {
                Some(table) => needs(
                    moves,
                    value,
                    known,
                    #[inline(always)]
                    |need| {
                        found |= table.candidates(need).iter().any(|made| made.equals(need));
                    },
                ),
                None => needs(moves, value, known, |need| found = found || self.makes(large, need)),
            }
            found
        })
    }
}

/// A hand of more cards than this makes most targets, and a search that succeeds ends early.
const SMALL_HAND: usize = 5;
/// So asking such a hand about a target costs this share of a search that fails.
const EARLY_SUCCESS: f64 = 0.05;

/// A hand of this size is first [screened](Leads), which leaves about this share of the work.
const SCREENED_HAND: usize = 4;
const SHARE_PAST_THE_SCREEN: f64 = 0.1;
/// The nanoseconds that one look-up takes.
const LOOKUP: f64 = 5.0;

/// Whether one hand makes one target. Fails only if the numbers are too large to search exactly.
pub(crate) fn is_solvable(moves: Moves, hand: &Hand, target: u32) -> Result<bool> {
    let plan = ReachPlan {
        width: Width::of(hand, target)?,
        shared: 0,
        most_slots: 0,
        depth: hand.len() / 2,
    };
    let reach = Reach { moves, plan, narrow: Store::default(), wide: Store::default() };
    Ok(reach.makes(&Deal::from(*hand), target, &mut ReachWorker::default()))
}

/// How a deck's hands will be searched. Making it checks that they can be, and does no work.
#[derive(Clone, Copy, Debug)]
pub struct ReachPlan {
    width: Width,
    /// The largest group whose table all hands share.
    shared: usize,
    /// How many of the groups of that size have a shared table: those of the smallest cards.
    most_slots: usize,
    /// The largest group that is always looked up.
    depth: usize,
}

impl ReachPlan {
    /// For asking each hand about one of the targets.
    pub fn for_draws(scope: &Scope<'_>, targets: &Targets) -> Result<Self> {
        let (width, costs) = Self::costs(scope, targets)?;
        let shared = scope.shared_depth(&costs, searches(scope, 1.0))?.unwrap_or(0);
        Ok(Self {
            width,
            shared,
            most_slots: usize::MAX,
            depth: shared.max(scope.deals.size() / 2),
        })
    }

    pub(super) fn costs(scope: &Scope<'_>, targets: &Targets) -> Result<(Width, TableCosts)> {
        Ok(match Width::of(&scope.deals.largest(), targets.largest())? {
            Width::Narrow => (Width::Narrow, costs::<f64>(scope.moves)),
            Width::Wide => (Width::Wide, costs::<i128>(scope.moves)),
        })
    }

    /// The nanoseconds that so many questions to a hand take if all fail, and no table is shared.
    pub(super) fn time_alone(costs: &TableCosts, size: usize, questions: f64) -> f64 {
        let unscreened = if size == SCREENED_HAND { SHARE_PAST_THE_SCREEN } else { 1.0 };
        let tables = costs.hand_entries(size, size / 2) * costs.lookups_per_entry;
        LOOKUP * (tables + unscreened * questions * costs.lookups(size, size / 2))
    }

    /// For asking each hand so many questions, with shared tables of at most `bytes`.
    pub(super) fn for_sweep(
        scope: &Scope<'_>,
        (width, costs): (Width, &TableCosts),
        questions: f64,
        bytes: f64,
    ) -> Self {
        let (size, half) = (scope.deals.size(), scope.deals.size() / 2);
        if let Some(shared) = scope.depth_within(costs, searches(scope, questions), bytes) {
            return Self { width, shared, depth: shared, most_slots: usize::MAX };
        }
        // Tables are built only when they are needed, so sharing those that fit costs nothing.
        let room = bytes - scope.bytes(costs, half - 1);
        let each = costs.entries[half] * costs.bytes_per_entry + costs.bytes_per_table;
        let numbered = scope.slots(half) < f64::from(1 << INDEX_BITS);
        let shared = if room > bytes / 2.0 && numbered { half } else { 0 };
        // A large hand repays a table of its own for the larger half too.
        let depth = if size > SMALL_HAND { size.div_ceil(2) } else { half };
        Self { width, shared, depth, most_slots: (room / each).min(scope.hands) as usize }
    }
}

/// How many searches that fail cost as much as so many questions to a hand.
fn searches(scope: &Scope<'_>, questions: f64) -> f64 {
    if scope.deals.size() > SMALL_HAND { EARLY_SUCCESS * questions } else { questions }
}

/// Searches a deck's hands, with tables that all threads share.
pub struct Reach {
    moves: Moves,
    plan: ReachPlan,
    narrow: Store<ValueSet<f64>>,
    wide: Store<ValueSet<i128>>,
}

/// One thread's memory.
#[derive(Default)]
pub struct ReachWorker {
    narrow: Desk<ValueSet<f64>>,
    wide: Desk<ValueSet<i128>>,
}

impl Reach {
    pub fn new(scope: &Scope<'_>, plan: ReachPlan) -> Self {
        let depth_if = |width: Width| if plan.width == width { plan.shared } else { 0 };
        let narrow = Store::new(scope.deals, depth_if(Width::Narrow), plan.most_slots);
        Self {
            moves: scope.moves,
            plan,
            narrow,
            wide: Store::new(scope.deals, depth_if(Width::Wide), plan.most_slots),
        }
    }

    pub fn makes(&self, deal: &Deal, target: u32, worker: &mut ReachWorker) -> bool {
        self.makes_within(deal, &[(1, target)], &mut { u64::MAX }, worker) == Some(1)
    }

    /// The bits of the targets that the hand makes; nothing if that takes all the fuel.
    #[inline]
    pub(super) fn makes_within(
        &self,
        deal: &Deal,
        targets: &[(u64, u32)],
        fuel: &mut u64,
        worker: &mut ReachWorker,
    ) -> Option<u64> {
        match self.plan.width {
            Width::Narrow => self.search((&self.narrow, &mut worker.narrow), deal, targets, fuel),
            Width::Wide => self.search((&self.wide, &mut worker.wide), deal, targets, fuel),
        }
    }

    fn search<I: Int>(
        &self,
        (store, desk): (&Store<ValueSet<I>>, &mut Desk<ValueSet<I>>),
        deal: &Deal,
        targets: &[(u64, u32)],
        fuel: &mut u64,
    ) -> Option<u64> {
        let (hand, moves, ReachPlan { depth, .. }) = (&deal.hand, self.moves, self.plan);
        let mut open =
            targets.iter().filter(|&&(_, target)| !Leads::of(hand, target).rule_out(moves));
        let Some(first) = open.next() else { return Some(0) };
        let shape = Shape::of(hand);
        let shelf = store.shelf(deal, shape, desk);
        let search = ValueSearch { hand, shape, shelf, moves, depth, fuel: Cell::new(*fuel) };
        let made = |&(bit, target): &(u64, u32)| {
            u64::from(search.makes(shape.all, Fraction::from(target))) * bit
        };
        let bits: u64 = [first].into_iter().chain(open).map(made).sum();
        *fuel = search.fuel.get();
        (*fuel > 0).then_some(bits)
    }
}
