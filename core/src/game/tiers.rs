//! Where a game's tiers of difficulty begin.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use crate::error::{Error, Result, invalid};
use crate::text::quoted;

/// The largest threshold, as in a model file.
const MAX_THRESHOLD: f64 = 1e12;

/// Where the tiers begin. It is parsed from, and prints as, `relative` or three difficulties like
/// `6,8.5,11`: the least of `medium`, `hard` and `expert`.
///
/// With `relative`, they are placed so that a fixed, seeded sample of the game's solvable puzzles
/// splits 40, 30, 20 and 10%, for each size of hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Tiers {
    /// In thousandths; nothing if they are relative.
    pub(crate) thresholds: Option<[i64; 3]>,
}

impl FromStr for Tiers {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().eq_ignore_ascii_case("relative") {
            return Ok(Self { thresholds: None });
        }
        let thousandths = |part: &str| {
            let number = part.trim().parse::<f64>().ok();
            Some((number.filter(|number| number.abs() <= MAX_THRESHOLD)? * 1000.0).round() as i64)
        };
        match text.split(',').map(thousandths).collect_array() {
            Some([Some(medium), Some(hard), Some(expert)]) if medium <= hard && hard <= expert => {
                Ok(Self { thresholds: Some([medium, hard, expert]) })
            }
            _ => Err(invalid!(
                "{} gives no tiers; write relative, or the least difficulty of medium, hard and expert in rising order, such as 6,8.5,11",
                quoted(text)
            )),
        }
    }
}

impl fmt::Display for Tiers {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.thresholds {
            Some(all) => write!(f, "{}", all.map(|least| least as f64 / 1000.0).iter().format(",")),
            None => f.write_str("relative"),
        }
    }
}

crate::option_value!(Tiers, Text ",");
