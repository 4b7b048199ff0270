//! Matched sets, in which the size and the parity of a puzzle's numbers do not say whether it is solvable.
//!
//! Only puzzles of the rarer kind are drawn, which as a rule are the unsolvable ones. Each brings the
//! nearest puzzles of the other kind, in the set's proportion, or else is left out. So `1 1 2 2 3 3 = 900`
//! is in no set, since nothing like it is solvable.

use itertools::{Itertools, iproduct};
use rustc_hash::{FxHashMap, FxHashSet};

use super::draw::Pick;
use super::request::{Mix, Request};
use crate::error::{Problem, Result, unmet};
use crate::game::{AnyPuzzle, Targets};
use crate::request::values::{BILLION, MAX_ROWS};
use crate::request::{DatasetJob, Size};
use crate::solver::shuffle::mix;

/// A twin's card is at most so many places from the puzzle's, among the deck's different cards.
const REACH: isize = 2;
/// Its sum and its product are within these factors of the puzzle's.
const SUM_FACTOR: f64 = 1.2;
const PRODUCT_FACTOR: f64 = 2.0;
/// Its target is within one part in so many, or else this near; but never further than the last.
const TARGET_PARTS: u32 = 16;
const TARGET_REACH: [u32; 2] = [4, 128];
/// So many more twins are looked for than are needed, since other puzzles may have taken some.
const SPARE: u64 = 12;

impl DatasetJob {
    pub(super) fn check_matched(&self) -> Result<()> {
        if self.matched && !(1..BILLION).contains(&self.unsolvable.0) {
            let cause = " needs both solvable and unsolvable rows; give a share such as ";
            return Err(unmet!(
                Problem::BadSetting,
                Self::MATCHED,
                cause,
                Self::UNSOLVABLE.to(0.5)
            ));
        }
        match self.matched && self.balance_tiers && self.size == Size::All {
            true => Err(unmet!(
                Problem::BadSetting,
                Self::MATCHED,
                " cannot go with both ",
                Self::BALANCE_TIERS,
                " and ",
                Self::SIZE.to("all"),
                ", since cutting the tiers to one size would part the twins; give a number of rows"
            )),
            false => Ok(()),
        }
    }
}

/// Finds the puzzles that are near one.
pub(super) struct Neighbours<'a> {
    /// The deck's different cards, in ascending order.
    cards: Vec<u32>,
    targets: &'a Targets,
    /// Whether the puzzles that are drawn are the solvable ones.
    pub(super) leads_solvable: bool,
    /// How many twins it is enough to find.
    pub(super) enough: usize,
}

impl<'a> Neighbours<'a> {
    /// Nothing unless the set is matched.
    pub(super) fn new(request: &'a Request) -> Option<Self> {
        request.job.matched.then_some(())?;
        let leads_solvable = 2 * request.job.unsolvable.0 > BILLION;
        let [leads, twins] = sides(&request.mix(MAX_ROWS), leads_solvable);
        // Any one tier may be the only one that is still wanted.
        let enough = match request.job.balance_tiers {
            true => usize::MAX,
            false => (twins.div_ceil(leads.max(1)) + SPARE) as usize,
        };
        let cards = request.rules.deck.iter().map(|(card, _)| card).collect();
        Some(Self { cards, targets: &request.targets, leads_solvable, enough })
    }

    /// Hands and targets with the same parities, the nearest first. `noise` settles ties.
    pub(super) fn of(
        &self,
        puzzle: &AnyPuzzle,
        noise: u64,
    ) -> impl Iterator<Item = (Vec<u32>, u32)> {
        let (hand, target) = (puzzle.cards(), puzzle.target());
        let reach = (target / TARGET_PARTS).clamp(TARGET_REACH[0], TARGET_REACH[1]);
        let others = (2..=reach).step_by(2).flat_map(move |gap| {
            let mut both = [target.checked_sub(gap), target.checked_add(gap)];
            both.rotate_left(mix(noise ^ u64::from(gap)) as usize % 2);
            both.into_iter().flatten()
        });
        let same = hand.clone();
        let others = others.filter(|&other| self.targets.position(other).is_some());
        // Few puzzles get as far as other hands where there are many targets.
        let hands = std::iter::once_with(move || self.near_hands(&hand, noise)).flatten();
        others.map(move |other| (same.clone(), other)).chain(hands.map(move |it| (it, target)))
    }

    /// With one or two cards changed.
    fn near_hands(&self, hand: &[u32], noise: u64) -> Vec<Vec<u32>> {
        let shift = |at: usize, by: isize| {
            let place = self.cards.binary_search(&hand[at]).ok()?.checked_add_signed(by)?;
            self.cards.get(place).copied()
        };
        let pairs = (0..hand.len()).array_combinations().collect_vec();
        let changes = iproduct!(pairs, -REACH..=REACH, -REACH..=REACH);
        let hands = changes.filter_map(|([a, b], first, second)| {
            let mut other = hand.to_vec();
            (other[a], other[b]) = (shift(a, first)?, shift(b, second)?);
            Some(other)
        });
        let own = Traits::of(hand);
        let near = hands.unique().zip(0..).filter_map(|(other, number)| {
            Some((own.distance(&Traits::of(&other))?, mix(noise ^ number), other))
        });
        near.sorted_unstable().map(|(.., other)| other).collect()
    }
}

/// What could give a hand away.
struct Traits {
    /// Their logarithms.
    sum: f64,
    product: f64,
    odd_cards: usize,
    different_cards: usize,
}

impl Traits {
    fn of(hand: &[u32]) -> Self {
        let log = |number: f64| libm::log(number.max(0.5));
        let sorted = hand.iter().map(|&card| f64::from(card)).sorted_unstable_by(f64::total_cmp);
        Self {
            sum: log(sorted.clone().sum()),
            product: sorted.clone().map(log).sum(),
            odd_cards: hand.iter().filter(|&card| card % 2 == 1).count(),
            different_cards: sorted.dedup().count(),
        }
    }

    /// In thousandths, if they are near enough. A repeated card counts for much, since it takes many ways away.
    fn distance(&self, other: &Self) -> Option<u64> {
        let sum = (self.sum - other.sum).abs() / libm::log(SUM_FACTOR);
        let product = (self.product - other.product).abs() / libm::log(PRODUCT_FACTOR);
        let repeats = self.different_cards.abs_diff(other.different_cards) as f64;
        (self.odd_cards == other.odd_cards && sum.max(product) <= 1.0)
            .then(|| (1000.0 * (sum + product + 1.5 * repeats)).round() as u64)
    }
}

/// The rows of the kind that is drawn, and of the other.
fn sides(rows: &Mix, leads_solvable: bool) -> [u64; 2] {
    let solvable: u64 = rows[1..].iter().sum();
    if leads_solvable { [solvable, rows[0]] } else { [rows[0], solvable] }
}

/// Gives each drawn puzzle its share of the twins, and none to two.
pub(super) struct Matcher {
    leads_solvable: bool,
    /// The rows of each class in a set that has no fixed size.
    proportions: Mix,
    used: FxHashSet<u128>,
    targets: u128,
    /// By the place of a target: how many more twins it has than its drawn puzzles call for.
    surplus: FxHashMap<u128, i64>,
}

impl Matcher {
    pub(super) fn new(request: &Request, neighbours: &Neighbours<'_>) -> Self {
        let (leads_solvable, proportions) = (neighbours.leads_solvable, request.mix(MAX_ROWS));
        let (used, targets, surplus) =
            (FxHashSet::default(), request.targets.len() as u128, FxHashMap::default());
        Self { leads_solvable, proportions, used, targets, surplus }
    }

    /// A puzzle and its twins, or nothing if it has too few. They are for a set that has `taken` so many
    /// of the rows that are `wanted`.
    pub(super) fn group(
        &mut self,
        (lead, mut twins): (Pick, Vec<Pick>),
        (taken, wanted): (&Mix, Option<&Mix>),
    ) -> Vec<Pick> {
        let wanted = wanted.unwrap_or(&self.proportions);
        let [all, have] = [wanted, taken].map(|rows| sides(rows, self.leads_solvable));
        let mut room: Mix = std::array::from_fn(|it| wanted[it].saturating_sub(taken[it]));
        if room[lead.class] == 0 && have[0] < all[0] {
            return Vec::new();
        }
        let due = ((have[0] + 1) * all[1]).div_ceil(all[0].max(1)).min(all[1]);
        let needed = due.saturating_sub(have[1]).max(1) as usize;
        // Round targets are made far more often than their neighbours, and would be the twins of many.
        twins.sort_by_key(|twin| {
            self.surplus.get(&(twin.number % self.targets)).copied().unwrap_or(0)
        });
        let is_full = have[1] >= all[1];
        let mut has_room = |twin: &Pick| {
            let left = room[twin.class].checked_sub(1);
            room[twin.class] = left.unwrap_or(0);
            is_full || left.is_some()
        };
        let free = twins.into_iter().filter(|it| !self.used.contains(&it.number) && has_room(it));
        let twins = free.take(needed).collect_vec();
        // With no lead lacking, any twin helps.
        if twins.len() < needed && have[0] < all[0] {
            return Vec::new();
        }
        self.used.extend(twins.iter().map(|twin| twin.number));
        for (pick, more) in
            twins.iter().map(|twin| (twin, 1)).chain([(&lead, -(twins.len() as i64))])
        {
            *self.surplus.entry(pick.number % self.targets).or_default() += more;
        }
        [lead].into_iter().chain(twins).collect()
    }
}
