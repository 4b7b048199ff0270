//! What a sample of deals says about all the deals.

use std::fmt;

use super::table::Cell;
use crate::game::Sampling;

/// A normal variable is within this many deviations of its mean 95% of the time.
const DEVIATIONS: f64 = 1.959_963_984_540_054;

/// Where a true share lies, with 95% confidence.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Interval {
    pub(crate) low: f64,
    pub(crate) high: f64,
}

impl Interval {
    /// Wilson's score interval for `part` of `whole`, where one deal adds at most `each` to either.
    ///
    /// With `each` = 1 it is the usual one. Otherwise a deal brings several puzzles, which are not
    /// independent, so together they count as at most one trial. That can only widen the interval.
    pub(crate) fn of(part: u128, whole: u128, each: u128) -> Option<Self> {
        let (trials, spread) = (whole as f64 / each as f64, DEVIATIONS * DEVIATIONS);
        let low = |part: u128| {
            let hits = part as f64 / each as f64;
            let radius = DEVIATIONS * (hits * (trials - hits) / trials + spread / 4.0).sqrt();
            // The usual form would subtract the radius, and so miss 0 by a rounding error.
            hits * hits / trials / (hits + spread / 2.0 + radius)
        };
        (whole > 0).then(|| Self { low: low(part), high: 1.0 - low(whole - part) })
    }

    pub(super) fn cells(interval: Option<Self>) -> [Cell<'static>; 2] {
        interval.map_or([Cell::Null; 2], |Self { low, high }| [low, high].map(Cell::Float))
    }
}

/// As percentages, rounded outwards to as many decimals as tell the ends apart.
impl fmt::Display for Interval {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (low, high) = (100.0 * self.low, 100.0 * self.high);
        let (mut decimals, mut scale): (usize, f64) = (1, 10.0);
        while (high - low) * scale < 5.0 && decimals < 12 {
            (decimals, scale) = (decimals + 1, 10.0 * scale);
        }
        let (low, high) = ((low * scale).floor() / scale, (high * scale).ceil() / scale);
        write!(f, "{low:.decimals$}% to {high:.decimals$}%")
    }
}

/// The rows of a summary that say that it is an estimate, and from what.
pub(super) fn sample_metrics(
    Sampling { deals, seed }: Sampling,
    interval: Option<Interval>,
) -> [(&'static str, Cell<'static>); 5] {
    let [low, high] = Interval::cells(interval);
    [
        ("share_of_deals_low", low),
        ("share_of_deals_high", high),
        ("is_estimate", Cell::Count(1)),
        ("sample", Cell::Count(deals.into())),
        ("seed", Cell::Count(seed.into())),
    ]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_interval_prints_no_narrower_than_it_is() {
        let text = |part, whole| Interval::of(part, whole, 1).unwrap().to_string();
        assert_eq!(text(2044, 10_000), "19.6% to 21.3%");
        assert_eq!(text(0, 100_000), "0.0000% to 0.0039%");
    }

    #[test]
    fn each_end_is_where_the_sample_lies_at_the_edge_of_chance() {
        for (part, whole) in [(0, 10), (1, 10), (81, 263), (9999, 10_000), (20, 20)] {
            let Interval { low, high } = Interval::of(part, whole, 1).unwrap();
            let (seen, trials) = (part as f64 / whole as f64, whole as f64);
            for end in [low, high] {
                let deviation = (end * (1.0 - end) / trials).sqrt();
                assert!(((seen - end).abs() - DEVIATIONS * deviation).abs() < 1e-12);
            }
            assert_eq!((low == 0.0, high == 1.0), (part == 0, part == whole));
            assert_eq!(Interval::of(4 * part, 4 * whole, 4), Some(Interval { low, high }));
        }
    }
}
