//! Quick tests of four cards, which say where a search could succeed.
//!
//! To make 24 from `3 3 8 8`, with 8 joined last and 3 before it, the pair `3 8` may need to make
//! `3 - 8/24`, which is 64/24. It makes 8/3 if `64 * 3 == 24 * 8`. Such an equation between integers
//! also holds between their last 16 bits. So all 2,250 equations of a hand are tried in wrapping
//! arithmetic, with no division and no branch, many to a vector instruction. No solution is ever
//! missed. A few hands in a hundred pass by chance, and the search then finds nothing.
//!
//! The search joins the cards of a sum or product in one order only, smallest last. Equations in
//! any other order are ignored, so `1 + 2 + 8 + 13` leads to one tree and not to fifteen.

use std::array::from_fn;
use std::num::Wrapping;

use super::fraction::{Fraction, Int};
use super::shape::Cards;
use crate::game::{Hand, Moves};

type Low = Wrapping<u16>;
/// A numerator and a denominator.
type Ratio = (Low, Low);

const ONE: Low = Wrapping(1);
const LANES: usize = 16;
/// The target's position, after those of the cards.
const TARGET: usize = 4;
/// So many trees join one card at a time. The others join two pairs.
const CHAINS: usize = 12;

/// Each tree, as the positions of an outer pair, a middle number and an inner pair. A step on the
/// outer pair and the middle must give what the inner pair makes. A chain's outer pair is the
/// target and the card that is joined last.
const TREES: [[usize; 5]; LANES] = [
    [TARGET, 0, 1, 2, 3],
    [TARGET, 0, 2, 1, 3],
    [TARGET, 0, 3, 1, 2],
    [TARGET, 1, 0, 2, 3],
    [TARGET, 1, 2, 0, 3],
    [TARGET, 1, 3, 0, 2],
    [TARGET, 2, 0, 1, 3],
    [TARGET, 2, 1, 0, 3],
    [TARGET, 2, 3, 0, 1],
    [TARGET, 3, 0, 1, 2],
    [TARGET, 3, 1, 0, 2],
    [TARGET, 3, 2, 0, 1],
    [1, 0, TARGET, 2, 3],
    [2, 0, TARGET, 1, 3],
    [3, 0, TARGET, 1, 2],
    // A repeat fills the last lane.
    [3, 0, TARGET, 1, 2],
];

/// For each tree, the bits that it sets in [`Leads::chains`], and those in [`Leads::pairs`].
const BITS: [[u16; LANES]; 2] = {
    let (mut bits, mut lane) = ([[0; LANES]; 2], 0);
    while lane < LANES {
        let [_, last, _, low, high] = TREES[lane];
        let pair = 1 << low | 1 << high;
        if lane < CHAINS {
            bits[0][lane] = 1 << pair | 1 << (0b1111 ^ 1 << last);
        } else {
            bits[1][lane] = 1 << pair | 1 << (0b1111 ^ pair);
        }
        lane += 1;
    }
    bits
};

/// By a hand's [repeats](Hand::repeats), for each tree: whether its last card is no larger than its
/// middle one, and whether that is no larger than the inner pair's. Two pairs are in no order.
static IN_ORDER: [[[bool; LANES]; 2]; 8] = {
    const fn at_most(a: usize, b: usize, repeats: usize) -> bool {
        a <= b || ((1 << a) - (1 << b)) & !repeats == 0
    }
    let (mut orders, mut at) = ([[[false; LANES]; 2]; 8], 0);
    while at < orders.len() * CHAINS {
        let (repeats, lane) = (at / CHAINS, at % CHAINS);
        let [_, last, middle, low, _] = TREES[lane];
        orders[repeats][0][lane] = at_most(last, middle, repeats);
        orders[repeats][1][lane] = at_most(middle, low, repeats);
        at += 1;
    }
    orders
};

/// The groups that may be the larger side of a cut in a solution with every card, as a bit for each mask.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Leads {
    /// The triples and pairs that are joined to a single card.
    chains: u16,
    /// The pairs that are joined to the other pair.
    pairs: u16,
}

/// Whether some equation holds in which a certain step is `+` or `-`, and some in which it is `*` or `/`.
#[derive(Clone, Copy)]
struct Holds {
    sum: bool,
    product: bool,
}

impl Holds {
    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self { sum: self.sum | other.sum, product: self.product | other.product }
    }

    /// From the equations where the step before is a sum, and those where it is a product. Two
    /// steps of one kind count only if their cards are `in_order`.
    #[inline(always)]
    fn before(sum: Self, product: Self, in_order: bool) -> Self {
        Self {
            sum: (sum.sum & in_order) | sum.product,
            product: product.sum | (product.product & in_order),
        }
    }
}

/// Whether one step makes `value` of `middle` and of something that the cards `low <= high` make,
/// by the kind of that step.
#[inline(always)]
fn meets(value: Ratio, middle: Ratio, [low, high]: [Low; 2], in_order: bool) -> Holds {
    let makes = |n: Low, d: Low| {
        let (by_low, by_high) = (d * low, d * high);
        Holds {
            sum: (n == by_high + by_low) | (n == by_high - by_low),
            product: (n == by_high * low) | (n * low == by_high) | (n * high == by_low),
        }
    };
    let (a, b, d) = (value.0 * middle.1, middle.0 * value.1, value.1 * middle.1);
    let sum = makes(a - b, d).or(makes(b - a, d)).or(makes(a + b, d));
    let product = makes(value.0 * middle.0, d).or(makes(a, b)).or(makes(b, a));
    Holds::before(sum, product, in_order)
}

/// The most values that [`two_pairs_make`] tries at once.
pub(super) const VALUES_AT_ONCE: usize = 8;

/// A bit for each positive value that two pairs of ascending cards may make: as a sum of two
/// products, or as a product of two sums.
#[inline(never)]
pub(super) fn two_pairs_make<I: Int>(
    pairs: [[u32; 2]; 2],
    values: impl Iterator<Item = Fraction<I>>,
) -> u16 {
    let [[a, b], inner] = pairs.map(|pair| pair.map(|card| Wrapping(card as u16)));
    let [mut tops, mut bottoms, mut bits] = [[0; VALUES_AT_ONCE]; 3];
    for (lane, value) in (0..VALUES_AT_ONCE).zip(values) {
        (tops[lane], bottoms[lane], bits[lane]) =
            (value.n.low_bits(), value.d.low_bits(), 1 << lane);
    }
    let mut made = 0;
    for lane in 0..VALUES_AT_ONCE {
        let value = (Wrapping(tops[lane]), Wrapping(bottoms[lane]));
        let meets = |n: Low, d: Low| meets(value, (n, d), inner, false);
        let sum = meets(a * b, ONE).or(meets(a, b)).or(meets(b, a)).sum;
        let product = meets(a + b, ONE).or(meets(b - a, ONE)).product;
        made |= bits[lane] * u16::from(sum | product);
    }
    made
}

impl Leads {
    pub(super) const ALL: Self = Self { chains: u16::MAX, pairs: u16::MAX };
    const NONE: Self = Self { chains: 0, pairs: 0 };

    /// A hand of any other size has all its leads.
    #[inline(never)]
    pub(super) fn of(hand: &Hand, target: u32) -> Self {
        let &[a, b, c, d] = &hand[..] else { return Self::ALL };
        let numbers = [a, b, c, d, target];
        let lanes = |of: fn([u32; 5]) -> u32| -> [Low; LANES] {
            from_fn(|lane| Wrapping(of(TREES[lane].map(|at| numbers[at])) as u16))
        };
        let (firsts, lasts, middles) = (lanes(|t| t[0]), lanes(|t| t[1]), lanes(|t| t[2]));
        let (lows, highs, gaps) =
            (lanes(|t| t[3]), lanes(|t| t[4]), lanes(|t| t[0].abs_diff(t[1])));

        let [outer_order, inner_order] = &IN_ORDER[hand.repeats()];
        let mut leads = Self::NONE;
        for lane in 0..LANES {
            let (first, last, inner) = (firsts[lane], lasts[lane], [lows[lane], highs[lane]]);
            let meets =
                |n: Low, d: Low| meets((n, d), (middles[lane], ONE), inner, inner_order[lane]);
            let sum = meets(first + last, ONE).or(meets(gaps[lane], ONE));
            let product = meets(first * last, ONE).or(meets(first, last)).or(meets(last, first));
            let holds = Holds::before(sum, product, outer_order[lane]);
            let hit = u16::from(holds.sum | holds.product);
            leads.chains |= BITS[0][lane] * hit;
            leads.pairs |= BITS[1][lane] * hit;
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

#[cfg(test)]
mod tests {
    use itertools::{Itertools, iproduct};
    use num_rational::Ratio;

    use super::*;

    /// Every value that these numbers make, each used once.
    fn values(numbers: &[Ratio<i64>]) -> Vec<Ratio<i64>> {
        if numbers.len() == 1 {
            return numbers.to_vec();
        }
        let mut all = Vec::new();
        for (i, j) in iproduct!(0..numbers.len(), 0..numbers.len()).filter(|(i, j)| i != j) {
            let (a, b) = (numbers[i], numbers[j]);
            let others = (0..numbers.len()).filter(|&k| k != i && k != j).map(|k| numbers[k]);
            for made in [a + b, a - b, a * b].into_iter().chain((*b.numer() != 0).then(|| a / b)) {
                all.extend(values(&others.clone().chain([made]).collect_vec()));
            }
        }
        all
    }

    #[test]
    fn no_hand_that_makes_its_target_is_ruled_out() {
        for cards in [0, 1, 2, 3, 8, 13, 70_000].into_iter().combinations_with_replacement(4) {
            if cards[1] == 70_000 {
                continue;
            }
            let hand = Hand::new(&cards).unwrap();
            let made =
                values(&cards.iter().map(|&card| Ratio::from(i64::from(card))).collect_vec());
            let wholes = made.into_iter().filter(Ratio::is_integer).map(|value| value.to_integer());
            for target in wholes.filter_map(|whole| u32::try_from(whole).ok()) {
                assert!(Leads::of(&hand, target) != Leads::NONE, "{hand} = {target}");
            }
        }
    }

    #[test]
    fn two_pairs_pass_all_that_they_make_and_little_else() {
        let fractions = |[a, b]: [u32; 2]| (Fraction::<f64>::from(a), Fraction::from(b));
        let products = |(a, b): (Fraction<f64>, _)| [a.times(b), a.over(b), b.over(a)];
        let sums = |(a, b): (Fraction<f64>, _)| [a.plus(b), b.minus(a)];
        for pairs in [[[3, 8], [2, 7]], [[1, 5], [5, 9]], [[6, 70_000], [4, 11]]] {
            let [left, right] = pairs.map(fractions);
            let added = iproduct!(products(left), products(right)).flat_map(sums);
            let multiplied = iproduct!(sums(left), sums(right)).flat_map(products);
            for value in added.chain(multiplied) {
                let asked = [Fraction::new(101.0, 97.0), value.abs()];
                assert_eq!(two_pairs_make(pairs, asked.into_iter()), 0b10, "{pairs:?}");
            }
        }
    }
}
