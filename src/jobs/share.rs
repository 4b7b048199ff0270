//! The part of a deck's hands that one process takes.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use crate::advice::{Setting, advice};
use crate::engine::Scope;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::game::Selection;
use crate::solver::Solver;
use crate::text::{grouped, quoted};

/// The most hands that one process takes. A census takes a hand once for each target.
const MAX_HANDS: u128 = 10_000_000_000;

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
    fn of(self, hands: u128) -> Range<u128> {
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

/// The hands that this process takes.
pub(crate) struct Share<'a> {
    /// In the job's [`Selection`].
    pub(crate) numbers: Range<u128>,
    pub(crate) scope: Scope<'a>,
}

impl<'a> Share<'a> {
    /// For a job that takes each hand so many `times`.
    pub(crate) fn new(
        (hands, times): (&'a Selection, usize),
        solver: &Solver,
        shard: Option<Shard>,
    ) -> Result<Self> {
        let numbers = shard.map_or(0..hands.count(), |shard| shard.of(hands.count()));
        let (count, most) = (numbers.end - numbers.start, MAX_HANDS / times as u128);
        if count > most {
            let each =
                if times > 1 { format!(" with {} targets", grouped(times)) } else { String::new() };
            let sample = match hands.sampling() {
                Some(_) => advice!["lower ", Setting::Sample],
                None => advice!["estimate its figures with ", Setting::Sample.to(10_000)],
            };
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "this {} has {} hands, and one process takes at most {}{each}; split the job with ",
                    if shard.is_some() { "shard" } else { "job" },
                    grouped(count),
                    grouped(most)
                ),
                Setting::Shard.to("I/N"),
                format!(" where N is at least {}, or ", hands.count().div_ceil(most)),
                sample
            ));
        }
        let Solver { rules, memory, .. } = solver;
        let scope =
            Scope { deals: &hands.deals, hands: count as f64, moves: rules.moves, memory: *memory };
        Ok(Self { numbers, scope })
    }

    pub(crate) fn len(&self) -> u64 {
        (self.numbers.end - self.numbers.start) as u64
    }
}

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
