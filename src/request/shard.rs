//! A part of a job that is spread over many machines.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::error::{Error, Result, invalid};
use crate::text::quoted;

/// One of the equal parts of a census or a sweep. It is parsed from, and prints as, text like `3/8`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// Part `index` of `count`, counted from 1.
    pub fn new(index: u64, count: u64) -> Result<Self> {
        format!("{index}/{count}").parse()
    }

    /// Which part it is, counted from 1.
    pub fn index(self) -> u64 {
        self.index
    }

    /// The number of parts.
    pub fn count(self) -> u64 {
        self.count
    }

    /// Its share of the hands' numbers. Shards are consecutive, so merging them is concatenation.
    pub(crate) fn of(self, hands: u128) -> Range<u128> {
        let count = u128::from(self.count);
        let start =
            |index: u64| hands / count * u128::from(index) + (hands % count).min(index.into());
        start(self.index - 1)..start(self.index)
    }
}

impl FromStr for Shard {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text
            .split_once('/')
            .map(|(index, count)| (index.trim().parse(), count.trim().parse()))
        {
            Some((Ok(index), Ok(count))) if (1..=count).contains(&index) => {
                Ok(Self { index, count })
            }
            _ => Err(invalid!(
                "{} is no shard; write I/N with I from 1 to N, such as 3/8",
                quoted(text)
            )),
        }
    }
}

impl fmt::Display for Shard {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.index, self.count)
    }
}

make24_core::option_value!(Shard, Text "/");

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shards_cover_every_hand_once_and_evenly() {
        for (hands, count) in [(495, 7), (3, 5), (1 << 100, 3)] {
            let mut next = 0;
            for index in 1..=count {
                let range = Shard { index, count }.of(hands);
                assert_eq!(range.start, next);
                assert!((range.end - range.start).abs_diff(hands / u128::from(count)) <= 1);
                next = range.end;
            }
            assert_eq!(next, hands);
        }
    }
}
