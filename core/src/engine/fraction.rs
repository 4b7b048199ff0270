//! Exact fractions that are never reduced, and cannot overflow.
//!
//! Call `n + d` the weight of `n/d`. The weight of a sum, difference, product or quotient is at
//! most the product of its operands' weights. So every integer that arises from some cards and a
//! target, each used once, is at most `(target + 1) * (card + 1) * (card + 1) * ...`. That bound
//! chooses the type of `n` and `d` before the work starts, and refuses a puzzle that fits neither:
//! `f64`, which holds such integers exactly below 2^53 and divides them fastest, or `i128`.

use std::fmt::Debug;
use std::ops::{Add, Mul, Neg, Sub};

use num_integer::Integer;

use crate::error::{Result, refused};
use crate::game::{Hand, Puzzle};

/// The largest bound for `f64`. It leaves a bit to spare, for a sum of two such integers.
const NARROW_BOUND: i128 = 1 << (f64::MANTISSA_DIGITS - 1);
/// Floats from here to twice this are 1 apart, so adding it rounds a number into the mantissa.
const UNIT_SPACING: f64 = NARROW_BOUND as f64;
/// 2^64 over the golden ratio. Multiplying by it carries every bit up into the highest ones.
pub(super) const HASH_MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;

/// The integers that a puzzle needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Width {
    Narrow,
    Wide,
}

impl Width {
    /// The width for this hand and target, and for any that are no larger.
    pub(super) fn of(hand: &Hand, target: u32) -> Result<Self> {
        let weigh = |bound: i128, &card: &u32| bound.checked_mul(i128::from(card) + 1);
        match hand.iter().try_fold(i128::from(target) + 1, weigh) {
            Some(bound) if bound <= NARROW_BOUND => Ok(Self::Narrow),
            Some(_) => Ok(Self::Wide),
            None => Err(refused!(
                "the hand {hand} with the target {target} is too large to search exactly; \
                 keep the product of the cards and the target below 10^38"
            )),
        }
    }
}

/// Refuses a puzzle whose numbers are too large to search exactly.
pub fn check_size(puzzle: &Puzzle) -> Result<()> {
    Width::of(&puzzle.hand, puzzle.target).map(drop)
}

/// An integer, held in an `f64` or an `i128`.
pub(super) trait Int:
    Copy
    + Debug
    + Default
    + PartialOrd
    + From<u32>
    + Add<Output = Self>
    + Sub<Output = Self>
    + Mul<Output = Self>
    + Neg<Output = Self>
    + Send
    + Sync
    + 'static
{
    const ZERO: Self;
    const ONE: Self;

    fn abs(self) -> Self;

    /// The value, capped at `i64::MAX`, of an integer within the bound that is not negative.
    #[inline(always)]
    fn natural(self) -> u64 {
        self.capped() as u64
    }

    /// The last 16 bits of such an integer.
    fn low_bits(self) -> u16;

    /// `a` if `first`, else `b`, for a choice that no branch predictor could learn.
    #[inline(always)]
    fn choose(first: bool, a: Self, b: Self) -> Self {
        std::hint::select_unpredictable(first, a, b)
    }

    /// As [`Fraction::tidied`], for a positive value that is whole too often to predict.
    #[inline(always)]
    fn tidy(value: Fraction<Self>) -> Fraction<Self> {
        value.tidied()
    }

    /// The value, capped at `i64::MAX`.
    fn capped(self) -> i64;

    /// The value, which must not be negative, capped at `most`.
    #[inline(always)]
    fn at_most(self, most: u32) -> u32 {
        (if self < most.into() { self } else { most.into() }).natural() as u32
    }

    /// `n / d`, rounded toward zero.
    fn quotient(n: Self, d: Self) -> Self;

    /// `n / d` if that is whole, and otherwise some integer near it. Neither may be negative.
    #[inline(always)]
    fn near_quotient(n: Self, d: Self) -> Self {
        Self::quotient(n, d)
    }

    /// `n / d` as a float that depends only on its value, which must not be negative. Division is
    /// correctly rounded, so 2/6 and 1/3 agree without being reduced.
    fn ratio(n: Self, d: Self) -> f64;

    /// Equality of fractions whose cross products may not fit, since they share cards.
    fn same_value(a: Fraction<Self>, b: Fraction<Self>) -> bool;

    /// Whether a step can join these two, as it can any that come from different cards of one hand.
    fn within_bound(a: Fraction<Self>, b: Fraction<Self>) -> bool;
}

impl Int for f64 {
    const ZERO: Self = 0.0;
    const ONE: Self = 1.0;

    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn natural(self) -> u64 {
        (self + UNIT_SPACING).to_bits() - UNIT_SPACING.to_bits()
    }

    #[inline(always)]
    fn low_bits(self) -> u16 {
        self.natural() as u16
    }

    #[inline(always)]
    fn choose(first: bool, a: Self, b: Self) -> Self {
        // A plain choice of floats compiles to a branch, and a mask that is loaded does not.
        static MASKS: [u64; 2] = [0, u64::MAX];
        let (a, b) = (a.to_bits(), b.to_bits());
        Self::from_bits(b ^ ((a ^ b) & MASKS[usize::from(first)]))
    }

    #[inline(always)]
    fn tidy(Fraction { n, d }: Fraction<Self>) -> Fraction<Self> {
        let nearest = Self::near_quotient(n, d);
        let whole = (nearest * d).to_bits() == n.to_bits();
        Fraction::new(Self::choose(whole, nearest, n), Self::choose(whole, 1.0, d))
    }

    #[inline(always)]
    fn capped(self) -> i64 {
        self as i64
    }

    #[inline(always)]
    fn quotient(n: Self, d: Self) -> Self {
        (n / d) as i64 as f64
    }

    #[inline(always)]
    fn near_quotient(n: Self, d: Self) -> Self {
        // Unlike a cast, this suits vector instructions.
        n / d + UNIT_SPACING - UNIT_SPACING
    }

    #[inline(always)]
    fn ratio(n: Self, d: Self) -> f64 {
        n / d
    }

    #[inline(always)]
    fn same_value(a: Fraction<Self>, b: Fraction<Self>) -> bool {
        let product = |x: f64, y: f64| i128::from(x as i64) * i128::from(y as i64);
        if a.n * b.d <= NARROW_BOUND as f64 {
            return a.equals(b);
        }
        product(a.n, b.d) == product(b.n, a.d)
    }

    #[inline(always)]
    fn within_bound(a: Fraction<Self>, b: Fraction<Self>) -> bool {
        (a.n + a.d) * (b.n + b.d) <= NARROW_BOUND as f64
    }
}

impl Int for i128 {
    const ZERO: Self = 0;
    const ONE: Self = 1;

    #[inline(always)]
    fn abs(self) -> Self {
        self.abs()
    }

    #[inline(always)]
    fn low_bits(self) -> u16 {
        self as u16
    }

    #[inline(always)]
    fn capped(self) -> i64 {
        i64::try_from(self).unwrap_or(i64::MAX)
    }

    #[inline(always)]
    fn quotient(n: Self, d: Self) -> Self {
        n / d
    }

    #[inline(always)]
    fn ratio(n: Self, d: Self) -> f64 {
        if (n | d) >> f64::MANTISSA_DIGITS == 0 {
            return n as i64 as f64 / d as i64 as f64;
        }
        let (n, d) = reduced(n, d);
        n as f64 / d as f64
    }

    fn same_value(a: Fraction<Self>, b: Fraction<Self>) -> bool {
        match (a.n.checked_mul(b.d), b.n.checked_mul(a.d)) {
            (Some(left), Some(right)) => left == right,
            _ => reduced(a.n, a.d) == reduced(b.n, b.d),
        }
    }

    fn within_bound(a: Fraction<Self>, b: Fraction<Self>) -> bool {
        (a.n + a.d).checked_mul(b.n + b.d).is_some()
    }
}

#[cold]
fn reduced(n: i128, d: i128) -> (i128, i128) {
    let divisor = n.gcd(&d);
    (n / divisor, d / divisor)
}

/// `n / d`, where `d` is positive.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fraction<I> {
    pub(super) n: I,
    pub(super) d: I,
}

impl<I: Int> Fraction<I> {
    #[inline(always)]
    pub(super) fn new(n: I, d: I) -> Self {
        Self { n, d }
    }

    #[inline(always)]
    pub(super) fn from(number: u32) -> Self {
        Self::new(number.into(), I::ONE)
    }

    #[inline(always)]
    pub(super) fn plus(self, other: Self) -> Self {
        Self::new(self.n * other.d + other.n * self.d, self.d * other.d)
    }

    #[inline(always)]
    pub(super) fn minus(self, other: Self) -> Self {
        Self::new(self.n * other.d - other.n * self.d, self.d * other.d)
    }

    #[inline(always)]
    pub(super) fn times(self, other: Self) -> Self {
        Self::new(self.n * other.n, self.d * other.d)
    }

    /// Division by a positive fraction.
    #[inline(always)]
    pub(super) fn over(self, other: Self) -> Self {
        self.times(other.inverted())
    }

    #[inline(always)]
    pub(super) fn negated(self) -> Self {
        Self::new(-self.n, self.d)
    }

    #[inline(always)]
    pub(super) fn inverted(self) -> Self {
        Self::new(self.d, self.n)
    }

    #[inline(always)]
    pub(super) fn abs(self) -> Self {
        Self::new(self.n.abs(), self.d)
    }

    #[inline(always)]
    pub(super) fn is_zero(self) -> bool {
        self.n == I::ZERO
    }

    #[inline(always)]
    pub(super) fn is_positive(self) -> bool {
        self.n > I::ZERO
    }

    /// Whether a [`Self::tidied`] value is whole.
    #[inline(always)]
    pub(super) fn is_tidy_whole(self) -> bool {
        self.d == I::ONE
    }

    #[inline(always)]
    pub(super) fn is_one(self) -> bool {
        self.n == self.d
    }

    /// Exact equality with a fraction that was made from other cards.
    #[inline(always)]
    pub(super) fn equals(self, other: Self) -> bool {
        self.n * other.d == other.n * self.d
    }

    #[inline(always)]
    pub(super) fn whole(self) -> Option<I> {
        let quotient = if self.is_tidy_whole() { self.n } else { I::quotient(self.n, self.d) };
        (quotient * self.d == self.n).then_some(quotient)
    }

    /// The same value, with `d` = 1 exactly when it is whole.
    #[inline(always)]
    pub(super) fn tidied(self) -> Self {
        self.whole().map_or(self, |whole| Self::new(whole, I::ONE))
    }

    /// A float that is equal for equal values. Different values may agree too, so it only ever finds
    /// candidates for an exact comparison.
    #[inline(always)]
    pub(super) fn approx(self) -> f64 {
        I::ratio(self.n, self.d)
    }

    /// Well-mixed bits that are equal for equal values, and for a value and its reciprocal.
    #[inline(always)]
    pub(super) fn hash(self) -> u64 {
        let Self { n, d } = self;
        let ratio = I::ratio(if n < d { n } else { d }, if n > d { n } else { d });
        ratio.to_bits().rotate_left(32).wrapping_mul(HASH_MULTIPLIER)
    }

    #[inline(always)]
    pub(super) fn negated_if(self, negate: bool) -> Self {
        Self::new(I::choose(negate, -self.n, self.n), self.d)
    }

    #[inline(always)]
    pub(super) fn inverted_if(self, invert: bool) -> Self {
        Self::new(I::choose(invert, self.d, self.n), I::choose(invert, self.n, self.d))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_values_hash_alike_however_large_their_terms() {
        let big = (1_i128 << 70) + 12_345;
        assert_eq!(Fraction::new(7 * big, 3 * big).hash(), Fraction::new(7_i128, 3).hash());
        assert_eq!(Fraction::new(7 * big, 3 * big).hash(), Fraction::new(14.0, 6.0).hash());
    }

    #[test]
    fn values_that_round_alike_are_still_told_apart() {
        let big = 1_i128 << 80;
        let (a, b) = (Fraction::new(big + 1, big), Fraction::new(big + 2, big + 1));
        assert_eq!(a.hash(), b.hash());
        assert!(!i128::same_value(a, b));
        assert!(i128::same_value(a, Fraction::new(3 * a.n, 3 * a.d)));
    }

    #[test]
    fn the_promised_sizes_fit() {
        for cards in [&[1_000_000; 4][..], &[1000; 6], &[100; 8]] {
            assert_eq!(Width::of(&Hand::new(cards).unwrap(), 1_000_000_000).unwrap(), Width::Wide);
        }
        assert!(Width::of(&Hand::new(&[1_000_000; 7]).unwrap(), 1).is_err());
    }
}
