//! A quick test of a four-card hand, which says where a search could succeed.
//!
//! To make 24 from `3 3 8 8`, with 8 joined last and 3 before it, the pair `3 8` may need to make
//! `3 - 8/24`, which is 64/24. It makes 8/3 if `64 * 3 == 24 * 8`. Such an equation between integers
//! also holds between their last 16 bits. So all 2,250 equations of a hand are tried in wrapping
//! arithmetic, with no division and no branch, many to a vector instruction. No solution is ever
//! missed. A few hands in a hundred pass by chance, and the search then finds nothing.

use std::num::Wrapping;

use super::shape::Cards;
use crate::game::{Hand, Moves};

type Low = Wrapping<u16>;
/// A numerator and a denominator.
type Ratio = (Low, Low);

const ONE: Low = Wrapping(1);
const LANES: usize = 16;

/// The positions of the card that is joined last, the one before it, and the first pair.
const CHAINS: [[usize; 4]; 12] = [
    [0, 1, 2, 3],
    [0, 2, 1, 3],
    [0, 3, 1, 2],
    [1, 0, 2, 3],
    [1, 2, 0, 3],
    [1, 3, 0, 2],
    [2, 0, 1, 3],
    [2, 1, 0, 3],
    [2, 3, 0, 1],
    [3, 0, 1, 2],
    [3, 1, 0, 2],
    [3, 2, 0, 1],
];

/// For each chain, the bits of its triple and its pair. Spare lanes have none.
const CHAIN_BITS: [u16; LANES] = {
    let (mut bits, mut lane) = ([0; LANES], 0);
    while lane < CHAINS.len() {
        let [last, _, low, high] = CHAINS[lane];
        bits[lane] = (1 << (0b1111 ^ (1 << last))) | (1 << ((1 << low) | (1 << high)));
        lane += 1;
    }
    bits
};

/// The first three chains are also the three ways to form two pairs. These are the pairs' bits.
const PAIR_BITS: [u16; LANES / 2] = [
    1 << 0b0011 | 1 << 0b1100,
    1 << 0b0101 | 1 << 0b1010,
    1 << 0b1001 | 1 << 0b0110,
    0,
    0,
    0,
    0,
    0,
];

/// The groups that may be the larger side of a cut in a solution with every card, as a bit for each mask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Leads {
    /// The triples and pairs that are joined to a single card.
    chains: u16,
    /// The pairs that are joined to the other pair.
    pairs: u16,
}

/// Whether one step makes `value` of `known` and of something that the cards `low <= high` make.
#[inline(always)]
fn meets(value: Ratio, known: Ratio, low: Low, high: Low) -> bool {
    let makes = |n: Low, d: Low| {
        let (by_low, by_high) = (d * low, d * high);
        (n == by_high + by_low)
            | (n == by_high - by_low)
            | (n == by_high * low)
            | (n * low == by_high)
            | (n * high == by_low)
    };
    let (a, b, d) = (value.0 * known.1, known.0 * value.1, value.1 * known.1);
    makes(a - b, d)
        | makes(b - a, d)
        | makes(a + b, d)
        | makes(value.0 * known.0, d)
        | makes(a, b)
        | makes(b, a)
}

/// What one step makes of two numbers, and so also what one of them needs in order to make the other.
#[inline(always)]
fn steps(a: Low, b: Low, difference: Low) -> [Ratio; 5] {
    [(a + b, ONE), (difference, ONE), (a * b, ONE), (a, b), (b, a)]
}

impl Leads {
    pub(super) const ALL: Self = Self { chains: u16::MAX, pairs: u16::MAX };
    const NONE: Self = Self { chains: 0, pairs: 0 };

    /// A hand of any other size has all its leads.
    #[inline(never)]
    pub(super) fn of(hand: &Hand, target: u32) -> Self {
        let Ok(cards) = <[u32; 4]>::try_from(&hand[..]) else { return Self::ALL };
        let low = |number: u32| Wrapping(number as u16);
        let gaps = cards.map(|card| low(card.abs_diff(target)));
        let (cards, target) = (cards.map(low), low(target));
        let [mut last, mut second, mut lows, mut highs, mut gap] = [[ONE; LANES]; 5];
        for (lane, &[a, b, c, d]) in CHAINS.iter().enumerate() {
            (last[lane], second[lane], gap[lane]) = (cards[a], cards[b], gaps[a]);
            (lows[lane], highs[lane]) = (cards[c], cards[d]);
        }

        let mut leads = Self::NONE;
        for lane in 0..LANES {
            let hit = |need: Ratio| meets(need, (second[lane], ONE), lows[lane], highs[lane]);
            let [a, b, c, d, e] = steps(target, last[lane], gap[lane]);
            leads.chains |=
                CHAIN_BITS[lane] * u16::from(hit(a) | hit(b) | hit(c) | hit(d) | hit(e));
        }
        for lane in 0..PAIR_BITS.len() {
            let hit = |known: Ratio| meets((target, ONE), known, lows[lane], highs[lane]);
            let (small, large) = (last[lane], second[lane]);
            let [a, b, c, d, e] = steps(small, large, large - small);
            leads.pairs |= PAIR_BITS[lane] * u16::from(hit(a) | hit(b) | hit(c) | hit(d) | hit(e));
        }
        leads
    }

    /// Whether the hand cannot make the target. The leads say nothing of solutions with fewer cards.
    #[inline(always)]
    pub(super) fn rule_out(self, moves: Moves) -> bool {
        self == Self::NONE && !moves.any_cards()
    }

    #[inline(always)]
    pub(super) fn allow(self, (small, large): (Cards, Cards)) -> bool {
        let groups = if small.len() == 1 { self.chains } else { self.pairs };
        groups >> (large.mask() % u16::BITS as usize) & 1 == 1
    }
}
