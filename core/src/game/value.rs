//! A signed fraction in lowest terms. Arithmetic is exact, and gives nothing only if the reduced
//! result does not fit.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use num_bigint::BigInt;
use num_integer::{Integer, Roots};
use num_rational::Ratio;
use num_traits::ToPrimitive;

/// An exact fraction in its lowest terms. It prints as `8/3`, or as `24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Value {
    top: i128,
    bottom: i128,
}

/// The greatest common divisors of the numbers below 64.
static SMALL_GCDS: [[u8; 64]; 64] = {
    let (mut all, mut at) = ([[0; 64]; 64], 0);
    while at < 64 * 64 {
        let (a, b) = (at / 64, at % 64);
        all[a][b] = if a == 0 {
            b as u8
        } else if b % a == 0 {
            a as u8
        } else {
            all[b % a][a]
        };
        at += 1;
    }
    all
};

/// The greatest common divisor, where `b` is positive.
#[inline]
fn gcd(a: i64, b: i64) -> i64 {
    let (small, large) = (a.abs().min(b), a.abs().max(b));
    match small {
        0 => large,
        1 => 1,
        ..64 => SMALL_GCDS[small as usize][(large as u64 % small as u64) as usize % 64].into(),
        _ => (small as u64).gcd(&(large as u64 % small as u64)) as i64,
    }
}

#[inline]
fn cancelled(a: i64, b: i64) -> (i128, i128) {
    match gcd(a, b) {
        1 => (a.into(), b.into()),
        common => ((a / common).into(), (b / common).into()),
    }
}

impl Value {
    pub(crate) const ZERO: Self = Self::whole(0);
    pub(crate) const ONE: Self = Self::whole(1);

    /// Any number but `i128::MIN`.
    #[doc(hidden)]
    pub const fn whole(number: i128) -> Self {
        Self { top: number, bottom: 1 }
    }

    /// They must be in lowest terms, and the bottom positive.
    #[inline(always)]
    pub(crate) fn of_parts(top: i128, bottom: i128) -> Self {
        Self { top, bottom }
    }

    /// Nothing if the bottom is 0.
    pub(crate) fn ratio(top: i128, bottom: i128) -> Option<Self> {
        Self::whole(top).times(Self::whole(bottom).inverted()?)
    }

    /// Its top, and its bottom, which is positive.
    pub fn parts(self) -> (i128, i128) {
        (self.top, self.bottom)
    }

    #[inline]
    #[doc(hidden)]
    pub fn integer(self) -> Option<i128> {
        (self.bottom == 1).then_some(self.top)
    }

    /// The whole number that it is, if it is zero or more.
    #[inline]
    #[doc(hidden)]
    pub fn natural(self) -> Option<u128> {
        self.integer()?.try_into().ok()
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.top == 0
    }

    #[inline]
    pub(crate) fn is_negative(self) -> bool {
        self.top < 0
    }

    /// The size of its top plus its bottom. A sum, difference, product or quotient weighs at most
    /// the product of its operands' weights.
    #[inline]
    pub(crate) fn weight(self) -> u128 {
        self.top.unsigned_abs() + self.bottom as u128
    }

    /// The size of its top or of its bottom, whichever is larger.
    #[inline]
    pub(crate) fn size(self) -> u128 {
        self.top.unsigned_abs().max(self.bottom as u128)
    }

    pub(crate) fn to_f64(self) -> f64 {
        // Converting 128 bits is a call, and gives the same.
        match (i64::try_from(self.top), i64::try_from(self.bottom)) {
            (Ok(top), Ok(bottom)) => top as f64 / bottom as f64,
            _ => self.top as f64 / self.bottom as f64,
        }
    }

    #[inline]
    pub(crate) fn negated(self) -> Self {
        Self { top: -self.top, ..self }
    }

    #[inline]
    #[doc(hidden)]
    pub fn abs(self) -> Self {
        Self { top: self.top.abs(), ..self }
    }

    #[inline]
    pub(crate) fn inverted(self) -> Option<Self> {
        let top = if self.is_negative() { -self.bottom } else { self.bottom };
        (!self.is_zero()).then_some(Self { top, bottom: self.top.abs() })
    }

    /// The parts of both, if any two of them can be multiplied and two such products added.
    #[inline]
    fn narrow(self, other: Self) -> Option<[i64; 4]> {
        ((self.size() | other.size()) <= i64::MAX as u128)
            .then(|| [self.top, self.bottom, other.top, other.bottom].map(|part| part as i64))
    }

    fn big(self) -> Ratio<BigInt> {
        Ratio::new_raw(self.top.into(), self.bottom.into())
    }

    #[cold]
    fn wide(
        self,
        other: Self,
        step: fn(Ratio<BigInt>, Ratio<BigInt>) -> Ratio<BigInt>,
    ) -> Option<Self> {
        let result = step(self.big(), other.big());
        let top = result.numer().to_i128().filter(|&top| top != i128::MIN)?;
        Some(Self { top, bottom: result.denom().to_i128()? })
    }

    #[inline]
    pub(crate) fn plus(self, other: Self) -> Option<Self> {
        let Some([a, b, c, d]) = self.narrow(other) else {
            return self.wide(other, |a, b| a + b);
        };
        let product = |x: i64, y: i64| i128::from(x) * i128::from(y);
        let common = gcd(b, d);
        if common == 1 {
            return Some(Self { top: product(a, d) + product(c, b), bottom: product(b, d) });
        }
        // Only a factor of `common` can cancel.
        let top = product(a, d / common) + product(c, b / common);
        let rest = i64::try_from(top)
            .map_or_else(|_| (top % i128::from(common)) as i64, |top| top % common);
        Some(match gcd(rest, common) {
            1 => Self { top, bottom: product(b / common, d) },
            factor => {
                Self { top: top / i128::from(factor), bottom: product(b / common, d / factor) }
            }
        })
    }

    #[inline]
    pub(crate) fn times(self, other: Self) -> Option<Self> {
        let Some([a, b, c, d]) = self.narrow(other) else {
            return self.wide(other, |a, b| a * b);
        };
        let ((a, d), (c, b)) = (cancelled(a, d), cancelled(c, b));
        Some(Self { top: a * c, bottom: b * d })
    }

    pub(crate) fn power(self, exponent: u128) -> Option<Self> {
        // The powers of 0, 1 and -1 repeat.
        let exponent = if self.size() == 1 { exponent.min(2 + exponent % 2) } else { exponent };
        let exponent = u32::try_from(exponent).ok().filter(|&exponent| exponent < i128::BITS)?;
        let power = |part: i128| match (part.unsigned_abs() | 1).ilog2() * exponent {
            bits if bits + exponent < i64::BITS => Some((part as i64).pow(exponent).into()),
            ..i128::BITS => part.checked_pow(exponent).filter(|&power| power != i128::MIN),
            _ => None,
        };
        Some(Self { top: power(self.top)?, bottom: power(self.bottom)? })
    }

    /// The root of a positive degree, if it is rational. An even root is not negative.
    pub(crate) fn root(self, degree: u128) -> Option<Self> {
        if self.is_negative() && degree.is_multiple_of(2) {
            return None;
        }
        let root = |number: u128| {
            if number <= 1 || degree == 1 {
                return Some(number as i128);
            }
            let degree = u32::try_from(degree).ok().filter(|&degree| degree <= number.ilog2())?;
            // Below 2^64, a float is within far less than a half of any whole root.
            let root = match u64::try_from(number) {
                Ok(small) if degree == 2 => (((small as f64).sqrt() + 0.5) as u64).into(),
                Ok(small) => (((small as f64).powf(1.0 / f64::from(degree)) + 0.5) as u64).into(),
                Err(_) => number.nth_root(degree),
            };
            (root.checked_pow(degree) == Some(number)).then_some(root as i128)
        };
        let top = self.top.signum() * root(self.top.unsigned_abs())?;
        Some(Self { top, bottom: root(self.bottom as u128)? })
    }

    /// Each rational root of a positive value within 2^64, with its degree from 2 on. 0 and 1 have none.
    pub(crate) fn roots(self) -> impl Iterator<Item = (Self, u32)> {
        // A degree divides the count of each prime factor, and the small ones are quick to count.
        let (mut common, mut most): (u32, u32) = (0, if self.size() > 1 { u64::BITS } else { 0 });
        for mut part in [self.top as u64, self.bottom as u64].into_iter().filter(|&part| part > 1) {
            for prime in [2, 3, 5, 7] {
                let mut count: u32 = 0;
                while part.is_multiple_of(prime) {
                    (part, count) = (part / prime, count + 1);
                }
                common = common.gcd(&count);
            }
            most = most.min(if part > 1 { part.ilog10() } else { u64::BITS });
        }
        let degrees = (2..=if common > 0 { most.min(common) } else { most })
            .filter(move |&it| common.is_multiple_of(it));
        degrees.filter_map(move |degree| Some((self.root(degree.into())?, degree)))
    }
}

impl From<u32> for Value {
    fn from(number: u32) -> Self {
        Self::whole(number.into())
    }
}

impl Hash for Value {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.top as u64);
        state.write_u64(self.bottom as u64);
    }
}

impl Ord for Value {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match self.narrow(*other) {
            Some(_) => (self.top * other.bottom).cmp(&(other.top * self.bottom)),
            None => self.big().cmp(&other.big()),
        }
    }
}

impl PartialOrd for Value {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(itoa::Buffer::new().format(self.top))?;
        if self.bottom == 1 { Ok(()) } else { write!(f, "/{}", self.bottom) }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn value() -> impl Strategy<Value = Value> {
        let part = || (any::<i128>(), 1..128_u32).prop_map(|(bits, shift)| bits >> shift);
        let small = (-12..=12_i128, 1..=12_i128);
        prop_oneof![(part(), part()), small].prop_filter_map("", |(a, b)| Value::ratio(a, b))
    }

    proptest! {
        #![proptest_config(crate::seeded(3000))]

        #[test]
        fn arithmetic_agrees_with_big_fractions(a in value(), b in value()) {
            for (ours, exact) in [(a.plus(b), a.big() + b.big()), (a.times(b), a.big() * b.big())] {
                let parts = exact.numer().to_i128().zip(exact.denom().to_i128());
                prop_assert_eq!(ours.map(Value::parts), parts);
            }
            prop_assert_eq!(a.cmp(&b), a.big().cmp(&b.big()));
        }
    }
}
