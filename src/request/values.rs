//! The values of a set's options, which are parsed from text and print as it.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;
use make24_core::option_value;

use crate::error::{Error, Result, invalid};
use crate::game::{Rules, Targets};
use crate::text::{grouped, quoted, word_enum};

/// The most rows in one set.
pub(crate) const MAX_ROWS: u64 = 50_000_000;
pub(crate) const BILLION: u64 = 1_000_000_000;

word_enum! {
    /// The columns of a set.
    pub enum Layout {
        /// A column for each fact.
        Plain = "plain",
        /// The nested columns that the verl trainer reads.
        Verl = "verl",
        /// A row for each position along a puzzle's solution, with its winning and losing steps.
        Moves = "moves",
        /// A row for every position that can arise and still be won, with the step to take.
        Hints = "hints",
    }
}

impl Layout {
    /// Whether its rows are positions, and not puzzles with a prompt.
    pub(crate) fn has_positions(self) -> bool {
        matches!(self, Self::Moves | Self::Hints)
    }
}

word_enum! {
    /// What no two splits share.
    pub enum HoldOut {
        /// A hand.
        Hands = "hands",
        /// A hand, or a target.
        Targets = "targets",
    }
}

word_enum! {
    /// The order of the rows in each split.
    pub enum Sort {
        /// Shuffled.
        Random = "random",
        /// The easiest first, and unsolvable rows last.
        Difficulty = "difficulty",
    }
}

option_value!(Portion, Text ",");
option_value!(Size, Name);
option_value!(HandSizes, Text ",");
option_value!(Splits, Text ",");
option_value!(Bounds, Range);

/// A share from 0 to 1, parsed from text like `0.1` or `10%`. It is held in billionths, so that row
/// counts involve no floats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Portion(pub(crate) u64);

impl FromStr for Portion {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (digits, whole) =
            text.trim().strip_suffix('%').map_or((text, 1.0), |digits| (digits, 100.0));
        match digits.trim().parse::<f64>() {
            Ok(share) if (0.0..=whole).contains(&share) => {
                Ok(Self((share / whole * BILLION as f64).round() as u64))
            }
            _ => Err(invalid!(
                "{} is no share; write a number from 0 to 1, such as 0.1",
                quoted(text)
            )),
        }
    }
}

impl fmt::Display for Portion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0 as f64 / BILLION as f64)
    }
}

/// How large a dataset is. It is parsed from a number, or `all`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Size {
    /// Exactly so many rows, up to 50,000,000.
    Rows(u64),
    /// Every puzzle that passes the filters.
    All,
}

impl FromStr for Size {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.parse() {
            Ok(rows @ 1..=MAX_ROWS) => Ok(Self::Rows(rows)),
            _ if text.eq_ignore_ascii_case("all") => Ok(Self::All),
            _ => Err(invalid!(
                "{} is no size; write a number of rows from 1 to {}, or all",
                quoted(text),
                grouped(MAX_ROWS)
            )),
        }
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Rows(rows) => write!(f, "{rows}"),
            Self::All => f.write_str("all"),
        }
    }
}

/// The sizes of a set's hands, each from 2 to 100. It is parsed from, and prints as, text like `3-6` or `4,8,20`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct HandSizes(Targets);

impl HandSizes {
    pub(crate) fn only(cards: usize) -> Self {
        Self(Targets::only(cards as u32))
    }

    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|cards| cards as usize)
    }

    pub(crate) fn largest(&self) -> usize {
        self.0.largest() as usize
    }
}

impl FromStr for HandSizes {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let sizes: Targets = text.parse().map_err(|_| {
            invalid!("{} is no size of hand; write it like 4, 3-6 or 4,8,20", quoted(text))
        })?;
        for cards in [sizes.smallest(), sizes.largest()] {
            Rules::default().with_cards(cards as usize)?;
        }
        Ok(Self(sizes))
    }
}

impl fmt::Display for HandSizes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Named shares that add up to 1, parsed from text like `train=0.9,test=0.1`. The default is `train=1`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Splits(pub(crate) Vec<(String, Portion)>);

impl FromStr for Splits {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let split = |item: &str| -> Result<(String, Portion)> {
            let (name, share) = item.split_once('=').ok_or_else(|| {
                invalid!("{} has no share; write it like train=0.9,test=0.1", quoted(item))
            })?;
            let name = name.trim();
            let is_word = (1..=40).contains(&name.len())
                && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
            if !is_word || name.eq_ignore_ascii_case("all") {
                return Err(invalid!(
                    "{} cannot name a split; use letters, digits and _, and not the word all",
                    quoted(name)
                ));
            }
            match share.parse()? {
                Portion(0) => Err(invalid!("the split {name} has a share of 0; leave it out")),
                share => Ok((name.to_owned(), share)),
            }
        };
        let splits: Vec<(String, Portion)> = text.split(',').map(split).try_collect()?;
        if let Some(name) =
            splits.iter().map(|(name, _)| name.to_ascii_lowercase()).duplicates().next()
        {
            return Err(invalid!("the split {name} is named twice; name it once"));
        }
        // Thirds written as 0.333 are close enough.
        match splits.iter().map(|(_, share)| share.0).sum::<u64>() {
            total if total.abs_diff(BILLION) <= BILLION / 500 => Ok(Self(splits)),
            total => Err(invalid!(
                "the splits' shares add up to {}; make them add up to 1",
                Portion(total)
            )),
        }
    }
}

impl fmt::Display for Splits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.0.iter().map(|(name, share)| format!("{name}={share}")).format(","))
    }
}

impl Default for Splits {
    fn default() -> Self {
        Self(vec![("train".to_owned(), Portion(BILLION))])
    }
}

impl Portion {
    pub(crate) fn is_zero(self) -> bool {
        self.0 == 0
    }
}

impl Splits {
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|(name, _)| name.as_str())
    }

    /// Divides rows among the splits by largest remainder.
    pub(crate) fn apportion(&self, rows: u64) -> Vec<u64> {
        let total: u64 = self.0.iter().map(|(_, share)| share.0).sum();
        let mut sizes = self.0.iter().map(|(_, share)| rows * share.0 / total).collect_vec();
        let by_remainder =
            (0..sizes.len()).sorted_by_key(|&split| Reverse(rows * self.0[split].1.0 % total));
        by_remainder
            .take((rows - sizes.iter().sum::<u64>()) as usize)
            .for_each(|split| sizes[split] += 1);
        sizes
    }
}

/// A range that includes its ends. It is parsed from text like `4..6.5`, `4..` or `..6.5`, or from one number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// Infinite where an end is left out.
    pub(crate) least: f64,
    pub(crate) most: f64,
}

impl Bounds {
    pub(crate) const ANY: Self = Self { least: f64::NEG_INFINITY, most: f64::INFINITY };

    pub(crate) fn contain(self, value: f64) -> bool {
        (self.least..=self.most).contains(&value)
    }

    pub(crate) fn are_counts(self) -> bool {
        [self.least, self.most].iter().all(|end| end.is_infinite() || *end == end.abs().floor())
    }
}

impl FromStr for Bounds {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let (least, most) = text.split_once("..").unwrap_or((text, text));
        let end = |part: &str, open: f64| match part.trim() {
            "" => Some(open),
            number => number.parse::<f64>().ok().filter(|number| number.is_finite()),
        };
        let ends = end(least, Self::ANY.least).zip(end(most, Self::ANY.most));
        // `1...5` could end at 5 or at .5.
        match ends.map(|(least, most)| Self { least, most }).filter(|_| !text.contains("...")) {
            Some(Self { least, most }) if least > most => {
                Err(invalid!("the range {least}..{most} runs backwards; write {most}..{least}"))
            }
            Some(bounds) if bounds != Self::ANY => Ok(bounds),
            _ => Err(invalid!("{} is no range; write it like 4..6, 4.. or ..6", quoted(text))),
        }
    }
}

impl fmt::Display for Bounds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |end: f64| end.is_finite().then_some(end).into_iter().format("");
        write!(f, "{}..{}", shown(self.least), shown(self.most))
    }
}
