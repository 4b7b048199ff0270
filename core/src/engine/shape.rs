//! The ways to divide a hand, which depend only on its size and on which cards repeat.
//!
//! A group of cards is a bit mask over the sorted hand that takes the first copies of each card.
//! In `3 3 8 8`, "one 3 and one 8" is always `0b0101`, so it is visited once and not four times.

use std::sync::OnceLock;

use itertools::Itertools;

use crate::game::{Deal, Deals, Hand, MAX_CARDS};

pub(super) const MASKS: usize = 1 << MAX_CARDS;

/// Some of a hand's cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cards {
    len: u8,
    mask: u8,
    /// The positions of the first and the last, if there are any.
    ends: [u8; 2],
}

impl Cards {
    fn new(mask: u8) -> Self {
        let ends = [mask.trailing_zeros(), mask.checked_ilog2().unwrap_or(0)].map(|at| at as u8);
        Self { len: mask.count_ones() as u8, mask, ends }
    }

    #[inline(always)]
    pub(super) fn len(self) -> usize {
        self.len.into()
    }

    #[inline(always)]
    pub(super) fn mask(self) -> usize {
        self.mask.into()
    }

    /// Their positions in the hand.
    pub(super) fn positions(self) -> impl Iterator<Item = usize> {
        (0..MAX_CARDS).filter(move |position| self.mask >> position & 1 == 1)
    }

    #[inline(always)]
    pub(super) fn last_position(self) -> usize {
        usize::from(self.ends[1]) % MAX_CARDS
    }

    /// The smallest of these cards, and the largest.
    #[inline(always)]
    pub(super) fn ends(self, hand: &Hand) -> [u32; 2] {
        self.ends.map(|position| hand.card(position.into()))
    }
}

#[derive(Debug)]
pub(super) struct Shape {
    pub(super) all: Cards,
    /// By mask: every non-empty part with the remaining cards, smallest part first.
    parts: Vec<Vec<(Cards, Cards)>>,
    /// By mask: every way to cut in two, once, as (smaller, larger), least even cut first.
    splits: Vec<Vec<(Cards, Cards)>>,
}

impl Shape {
    #[inline]
    pub(super) fn of(hand: &Hand) -> &'static Self {
        static SHAPES: [OnceLock<Shape>; MASKS] = [const { OnceLock::new() }; MASKS];
        let repeats = hand.repeats();
        SHAPES[1 << (hand.len() - 1) | repeats].get_or_init(|| Self::new(hand.len(), repeats))
    }

    fn new(len: usize, repeats: usize) -> Self {
        let first_copies = |mut mask: usize| {
            for i in (0..len).cartesian_product(0..len - 1).map(|(_, i)| i) {
                if repeats >> i & 1 == 1 && mask >> i & 0b11 == 0b10 {
                    mask ^= 0b11 << i;
                }
            }
            Cards::new(mask as u8)
        };
        let groups = (0..1 << len).map(first_copies).collect_vec();
        let parts_of = |mask: usize| {
            let inside = (1..=mask).filter(|part| part & !mask == 0 && groups[mask].mask() == mask);
            inside
                .map(|part| (groups[part], groups[mask ^ part]))
                .sorted_unstable()
                .dedup()
                .collect_vec()
        };
        let parts = (0..1 << len).map(parts_of).collect_vec();
        let splits =
            parts.iter().map(|parts| parts.iter().copied().filter(|(a, b)| a <= b).collect());
        Self { all: groups[(1 << len) - 1], splits: splits.collect(), parts }
    }

    #[inline(always)]
    pub(super) fn parts(&self, cards: Cards) -> &[(Cards, Cards)] {
        &self.parts[cards.mask()]
    }

    #[inline(always)]
    pub(super) fn splits(&self, cards: Cards) -> &[(Cards, Cards)] {
        &self.splits[cards.mask()]
    }

    /// Every group of at most `len` cards, smallest first.
    #[inline(always)]
    pub(super) fn groups(&self, len: usize) -> impl Iterator<Item = Cards> {
        self.parts(self.all).iter().map(|&(part, _)| part).take_while(move |part| part.len() <= len)
    }
}

/// Numbers a deck's groups of each size, so that their tables are found without hashing: the
/// places `p1 <= p2 <= p3` have the slot `C(p1, 1) + C(p2 + 1, 2) + C(p3 + 2, 3)`.
#[derive(Debug)]
pub(super) struct Slots {
    /// `steps[k - 1][p]` is `C(p + k - 1, k)`.
    steps: Vec<Vec<u32>>,
}

impl Slots {
    /// For groups of up to `depth` cards. Each size must have fewer than 2^32 slots.
    pub(super) fn new(deals: &Deals, depth: usize) -> Self {
        let mut row: Vec<u32> = (0..=deals.cards().len() as u32).collect();
        let mut steps = vec![row.clone()];
        for _ in 1..depth {
            (1..row.len()).for_each(|place| row[place] += row[place - 1]);
            steps.push(row.clone());
        }
        Self { steps }
    }

    /// The number of slots for groups of `len` cards.
    pub(super) fn count(&self, len: usize) -> usize {
        self.steps[len - 1].last().map_or(0, |&count| count as usize)
    }

    /// Writes the slot of each of a hand's groups, by mask. Slot 0 of `slots` must hold 0.
    #[inline]
    pub(super) fn locate(
        &self,
        deal: &Deal,
        shape: &Shape,
        depth: usize,
        slots: &mut [u32; MASKS],
    ) {
        for cards in shape.groups(depth) {
            let last = cards.last_position();
            let step = self.steps[cards.len() - 1][deal.places[last] as usize];
            slots[cards.mask()] = slots[cards.mask() ^ 1 << last] + step;
        }
    }
}
