//! Rules out nearly every pair of sizes whose results a table lacks, in floats and with no division.
//!
//! It never rules out a pair wrongly. Each float is within 2^-50 of its size, relatively. So a sum, a product
//! or a quotient is within 2^-48 of its own, and so is a difference within 2^-36 unless it is less than
//! 2^-13 of the sum. Such a pair is always let through. A float's key is its first 28 bits after the point,
//! and the filter has the key of every float within 2^-35 of one of the table's.

use super::laws::{PRODUCT, SUM, X_LESS_Y, X_OVER_Y, Y_OVER_X};
use crate::engine::fraction::HASH_MULTIPLIER;

const DROPPED_BITS: u32 = 24;
const TOLERANCE: f64 = 1.0 / (1_u64 << 35) as f64;
const CANCELLING: f64 = 1.0 / (1 << 13) as f64;
/// Every result is multiplied by this, so that whole numbers too differ in the last bits of their keys.
const SCALE: f64 = std::f64::consts::E;
const BITS_PER_SIZE: usize = 64;
const WORD: usize = u64::BITS as usize;

/// The kinds of result, in the order that they are tried.
const KINDS: [usize; 5] = [SUM, X_LESS_Y, PRODUCT, X_OVER_Y, Y_OVER_X];

#[derive(Default)]
pub(crate) struct Filter {
    /// A bit for the last bits of each key, and then as many for a hash of it.
    words: Vec<u64>,
}

/// A size: scaled, as it is, and inverted.
#[derive(Clone, Copy)]
pub(crate) struct Operand([f64; 3]);

impl From<f64> for Operand {
    #[inline(always)]
    fn from(size: f64) -> Self {
        Self([SCALE * size, size, 1.0 / size])
    }
}

#[inline(always)]
fn key(result: f64) -> usize {
    (result.to_bits() >> DROPPED_BITS) as usize
}

#[inline(always)]
fn hashed(result: f64) -> usize {
    ((result.to_bits() >> DROPPED_BITS).wrapping_mul(HASH_MULTIPLIER) >> 32) as usize
}

/// The last bit says whether it is there.
#[inline(always)]
fn look_up(words: &[u64], bit: usize) -> u64 {
    words[(bit / WORD) & (words.len() - 1)] >> (bit % WORD)
}

impl Filter {
    pub(crate) fn fill(&mut self, sizes: impl Iterator<Item = f64>, count: usize) {
        let half = (count * BITS_PER_SIZE / WORD).next_power_of_two();
        self.words.clear();
        self.words.resize(2 * half, 0);
        let (first, second) = self.words.split_at_mut(half);
        let mut add = |result: f64| {
            first[(key(result) / WORD) & (half - 1)] |= 1 << (key(result) % WORD);
            second[(hashed(result) / WORD) & (half - 1)] |= 1 << (hashed(result) % WORD);
        };
        sizes.for_each(|size| {
            let [low, high] = [1.0 - TOLERANCE, 1.0 + TOLERANCE].map(|by| SCALE * by * size);
            add(low);
            if key(high) != key(low) {
                add(high);
            }
        });
    }

    /// Gives `visit` the place of each `y`, with each kind of result that the table may have.
    #[inline]
    pub(crate) fn sift(&self, x: Operand, ys: &[Operand], visit: &mut dyn FnMut(usize, usize)) {
        let (first, second) = self.words.split_at(self.words.len() / 2);
        assert!(!first.is_empty(), "the filter is filled");
        let Operand([x, _, over_x]) = x;
        for (at, &Operand([y, plain_y, over_y])) in ys.iter().enumerate() {
            let results = [x + y, (x - y).abs(), x * plain_y, x * over_y, y * over_x];
            let cancels = results[1] <= CANCELLING * results[0];
            let any = results.iter().fold(0, |any, &result| any | look_up(first, key(result)));
            if any & 1 == 1 || cancels {
                confirm([first, second], (results, cancels), &mut |kind| visit(at, kind));
            }
        }
    }
}

#[cold]
fn confirm(
    [first, second]: [&[u64]; 2],
    (results, cancels): ([f64; 5], bool),
    visit: &mut dyn FnMut(usize),
) {
    for (result, kind) in results.into_iter().zip(KINDS) {
        let is_there = look_up(first, key(result)) & look_up(second, hashed(result)) & 1 == 1;
        if is_there || (cancels && kind == X_LESS_Y) {
            visit(kind);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::meet::laws::result;
    use crate::game::Value;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        /// The result is where two keys meet, and may be a tiny difference of two large sizes.
        #[test]
        fn rounding_never_hides_a_result(edge in 1_u64 << 28..1 << 29, top in 1..1_i128 << 40, bottom in 1..9999_i128) {
            let unit: i128 = 1 << 56;
            let z = Value::ratio((edge as f64 / SCALE * f64::from(1 << 28)) as i128, unit).unwrap();
            let y = Value::ratio(top, bottom).unwrap();
            let mut filter = Filter::default();
            filter.fill([z.to_f64()].into_iter(), 1);
            for (kind, undoing) in [(X_LESS_Y, SUM), (X_OVER_Y, PRODUCT), (PRODUCT, X_OVER_Y)] {
                let (x, mut kinds) = (result(undoing, z, y).unwrap(), Vec::new());
                filter.sift(x.to_f64().into(), &[y.to_f64().into()], &mut |_, kind| kinds.push(kind));
                prop_assert!(kinds.contains(&kind), "{} {} {}", x, y, kind);
            }
        }
    }
}
