//! A seeded random order of the numbers below some count, which may be far too many to list.
//!
//! A Feistel network permutes the numbers of a fixed width, and walking on from any result that is
//! too large narrows it to the count. So draw `i` is computed directly, on any thread, and no draw
//! repeats. A seed must give the same set in every release: a test pins the stream.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

const ROUNDS: usize = 12;
/// Narrower halves would mix too poorly.
const LEAST_HALF_BITS: u32 = 4;

/// What some noise is for. Each takes two keys, starting from this one.
#[derive(Clone, Copy)]
pub enum Purpose {
    OrderOfRows = 0,
    Twins = 1,
    OrderOfCards = 2,
    SplitOfHand = 4,
}

pub struct Shuffle {
    count: u128,
    half_bits: u32,
    keys: [u64; ROUNDS],
}

/// The finaliser of Steele, Lea and Flood's SplitMix64.
pub fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}

impl Shuffle {
    pub fn new(count: u128, seed: u64) -> Self {
        let mut random = ChaCha8Rng::seed_from_u64(seed);
        let half_bits = (128 - (count - 1).leading_zeros()).div_ceil(2).max(LEAST_HALF_BITS);
        Self { count, half_bits, keys: std::array::from_fn(|_| random.next_u64()) }
    }

    /// The number at this position, which must be below the count.
    pub fn at(&self, mut number: u128) -> u128 {
        let mask = u64::MAX >> (64 - self.half_bits);
        loop {
            let (mut left, mut right) = ((number >> self.half_bits) as u64, number as u64 & mask);
            for key in self.keys {
                (left, right) = (right, left.wrapping_add(mix(right ^ key)) & mask);
            }
            number = u128::from(left) << self.half_bits | u128::from(right);
            if number < self.count {
                return number;
            }
        }
    }

    /// Random bits for a number, independent for each `purpose`.
    pub fn noise(&self, number: u128, purpose: Purpose) -> u64 {
        let purpose = purpose as usize;
        mix(mix(number as u64 ^ self.keys[purpose]).wrapping_add((number >> 64) as u64)
            ^ self.keys[purpose + 1])
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_number_comes_once() {
        for count in [1, 2, 255, 256, 257, 5000] {
            let shuffle = Shuffle::new(count, 7);
            itertools::assert_equal(
                (0..count).map(|position| shuffle.at(position)).sorted(),
                0..count,
            );
        }
    }

    #[test]
    fn the_first_two_draws_are_uniform() {
        let pairs = (0..18_000)
            .map(|seed| Shuffle::new(10, seed))
            .map(|shuffle| (shuffle.at(0), shuffle.at(1)))
            .counts();
        let chi_squared: f64 =
            pairs.values().map(|&count| (count as f64 - 200.0).powi(2) / 200.0).sum();
        // With 89 degrees of freedom, 136 is passed one time in a thousand.
        assert!(pairs.len() == 90 && chi_squared < 136.0, "{chi_squared}");
    }

    #[test]
    fn the_stream_is_pinned() {
        let shuffle = Shuffle::new(1_000_000_000_000, 0);
        assert_eq!(
            (shuffle.at(0), shuffle.at(1), shuffle.noise(5, Purpose::OrderOfRows)),
            (276_675_002_247, 648_286_428_009, 1_465_577_817_531_047_478)
        );
    }
}
