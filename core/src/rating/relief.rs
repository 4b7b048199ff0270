//! How much easier a puzzle is for having more solutions than its cheapest: the logarithm of the
//! sum of their rates, where the cheapest has the rate 1.
//!
//! The exact figure takes an `exp` for each solution. A rating keeps only thousandths of it, so
//! bounds from three small tables nearly always do.

use super::features::ONE;

/// Costs are integers: thousandths of a weight, times the unit of an amount.
pub(super) const COST_UNIT: f64 = 1000.0 * ONE as f64;

const DIGIT_BITS: usize = 7;
const BASE: usize = 1 << DIGIT_BITS;
/// The most that the tables take a cost to be above the least. Its rate is below 6e-15.
const MOST_EXCESS: u32 = (1 << (3 * DIGIT_BITS)) - 1;
/// A rate from the tables is up to 2^21 roundings from the true one, which is 5e-10 of it.
const TABLE_ERROR: f64 = 1e-8;
/// What one solution can add to the error: by passing [`MOST_EXCESS`], and by rounding in either sum.
const ERROR_PER_SOLUTION: f64 = 1e-14;

/// The rate of each digit of an excess cost, lowest digit first.
static RATES: [[f64; BASE]; 3] = {
    let x = 1.0 / COST_UNIT;
    let mut step = 1.0 - (x - x * x / 2.0 + x * x * x / 6.0);
    let (mut rates, mut place) = ([[1.0; BASE]; 3], 0);
    while place < rates.len() {
        let mut digit = 1;
        while digit < BASE {
            rates[place][digit] = rates[place][digit - 1] * step;
            digit += 1;
        }
        step *= rates[place][BASE - 1];
        place += 1;
    }
    rates
};

/// The relief that defines a rating. `least` is the least of the costs.
pub(super) fn relief(costs: &[i32], least: i32) -> f64 {
    /// Rates are added as integers of this scale, since float sums depend on their order.
    const FULL: f64 = (1_u64 << 52) as f64;
    let least = f64::from(least);
    let rate =
        |&cost: &i32| (FULL * libm::exp((least - f64::from(cost)) * (1.0 / COST_UNIT))) as i64;
    libm::log(costs.iter().map(rate).map(i128::from).sum::<i128>() as f64 / FULL)
}

/// A number that is at most the [`relief`], and one that is at least it.
pub(super) fn relief_bounds(costs: &[i32], least: i32) -> [f64; 2] {
    let rate = |&cost: &i32| {
        let excess = cost.abs_diff(least).min(MOST_EXCESS) as usize;
        let digit = |place: usize| RATES[place][(excess >> (place * DIGIT_BITS)) % BASE];
        digit(0) * digit(1) * digit(2)
    };
    let rough = libm::log(costs.iter().map(rate).sum());
    let error = TABLE_ERROR + ERROR_PER_SOLUTION * costs.len() as f64;
    [rough - error, rough + error]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded(2000))]

        #[test]
        fn the_bounds_hold(numbers in prop::collection::vec(any::<i32>(), 1..200), shift in 0..20) {
            let costs: Vec<i32> = numbers.iter().map(|number| number >> shift).collect();
            let least = *costs.iter().min().unwrap();
            let [low, high] = relief_bounds(&costs, least);
            prop_assert!((low..=high).contains(&relief(&costs, least)));
        }
    }
}
