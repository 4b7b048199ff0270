//! What the engine shows of a solution, so that something else can put a cost on it.
//!
//! A solution is read as flat sums and products. `(7 - 4) * 8 * 1` is shown as the sum `7 - 4`, the
//! product `3 * 8`, and one spare card. Its measure is the total of theirs, so a tabled part is
//! measured once for every solution that holds it.

use std::ops::AddAssign;

/// A positive number in a solution.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Number {
    pub(crate) approx: f64,
    /// Its value if it is whole (capped at `i64::MAX`), else 0.
    pub(crate) whole: u64,
}

/// A term of a sum, or a factor or divisor of a product.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Part {
    pub(crate) value: Number,
    /// Subtracted, or a divisor.
    pub(crate) inverse: bool,
    /// More than a single card.
    pub(crate) built: bool,
}

/// One flat sum or product of a solution.
pub(crate) struct Group<'a> {
    pub(crate) parts: &'a [Part],
    pub(crate) value: Number,
    /// Whether it is the whole solution.
    pub(crate) last: bool,
    pub(crate) target: u32,
}

/// The cards that a solution has left over, by the way that it uses them up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Spares {
    /// Cards as in `* 1` or `+ 0`.
    pub(crate) neutral: u8,
    /// Groups as in `+ 7 - 7`.
    pub(crate) pairs: u8,
    /// Groups as in `* (8 - 7)`.
    pub(crate) worked: u8,
    /// The cards in those groups past the first two of each.
    pub(crate) worked_cards: u8,
    /// Cards that are multiplied by zero.
    pub(crate) absorbed: u8,
}

/// One use of a house rule's extra. A number with it is the largest that it holds or gives.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ExtraStep {
    Power(f64),
    Root(f64),
    Factorial(f64),
    /// `0!`, or a power with the exponent 0.
    OneFromZero,
    /// So many digits are written as one number, perhaps with a point, and then perhaps recurring.
    Written {
        digits: u8,
        point: bool,
        recurs: bool,
    },
    /// So many spare cards are used up that `+ - * /` alone cannot use up.
    Spares(u8),
}

pub(crate) trait Measure {
    type Amount: Default + AddAssign;

    /// `card_factors(i)` lists the cards among the factors of term `i`, if that term is a product
    /// without a divisor.
    fn sum<Factors: Iterator<Item = u64>>(
        &self,
        sum: &Group<'_>,
        card_factors: impl Fn(usize) -> Factors,
    ) -> Self::Amount;

    fn product(&self, product: &Group<'_>) -> Self::Amount;

    /// `after_sum` says whether the solution without its spare cards is a sum.
    fn spares(&self, spares: Spares, after_sum: bool) -> Self::Amount;

    fn extra(&self, step: ExtraStep) -> Self::Amount;

    /// Whether a product is spelled in the order that a person works it. Texts break ties between equally
    /// easy solutions, so the ranks of a model depend on this.
    fn divides_early(&self) -> bool {
        false
    }
}

/// The measure by which solutions are ranked: the cheapest is the easiest.
pub(crate) trait Pricing: Measure<Amount = i64> + Sync {}

impl<M: Measure<Amount = i64> + Sync> Pricing for M {}

/// Prices for a search whose costs nobody reads.
pub(super) struct Unpriced;

impl Measure for Unpriced {
    type Amount = i64;

    fn sum<Factors: Iterator<Item = u64>>(
        &self,
        _: &Group<'_>,
        _: impl Fn(usize) -> Factors,
    ) -> i64 {
        0
    }

    fn product(&self, _: &Group<'_>) -> i64 {
        0
    }

    fn spares(&self, _: Spares, _: bool) -> i64 {
        0
    }

    fn extra(&self, _: ExtraStep) -> i64 {
        0
    }
}

/// A cost as tables keep it.
#[inline(always)]
pub(crate) fn capped(cost: i64) -> i32 {
    cost.clamp(i32::MIN.into(), i32::MAX.into()) as i32
}
