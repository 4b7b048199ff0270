//! What a rated puzzle carries: a difficulty, a tier and tags.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::game::{Extra, Moves, Unary};
use crate::text::word_enum;

/// A difficulty in whole thousandths, so that statistics merge exactly.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Milli(pub i64);

impl Milli {
    pub fn nearest(value: f64) -> Self {
        Self((value * 1000.0).round() as i64)
    }

    pub fn to_f64(self) -> f64 {
        self.0 as f64 / 1000.0
    }

    pub fn write(self, out: &mut Vec<u8>) {
        if self.0 < 0 {
            out.push(b'-');
        }
        let size = self.0.unsigned_abs();
        out.extend_from_slice(itoa::Buffer::new().format(size / 1000).as_bytes());
        let digit = |unit: u64| b'0' + (size / unit % 10) as u8;
        out.extend_from_slice(&[b'.', digit(100), digit(10), digit(1)]);
    }
}

impl fmt::Display for Milli {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = Vec::new();
        self.write(&mut text);
        f.pad(&String::from_utf8_lossy(&text))
    }
}

word_enum! {
    /// A band of difficulty. The model, the game or [`Tiers`](crate::Tiers) set the thresholds.
    pub enum Tier {
        /// The lowest band.
        Easy = "easy",
        /// The second band.
        Medium = "medium",
        /// The third band.
        Hard = "hard",
        /// The highest band.
        Expert = "expert",
    }
}

word_enum! {
    /// A fact about a solvable puzzle, to filter on. Tags do not depend on the model.
    pub enum Tag {
        /// It has one distinct solution.
        Unique = "unique",
        /// It cannot be solved with whole steps.
        Fraction = "fraction",
        /// It cannot be solved without `/`.
        Division = "division",
        /// It can be solved with `+` and `-` alone.
        Additive = "additive",
        /// Every distinct solution builds a term, factor or divisor of more than twice the target.
        Large = "large",
        /// Every distinct solution joins two separately built parts.
        Branching = "branching",
        /// Under house rules, it cannot be solved without `^`.
        Power = "power",
        /// Under house rules, it cannot be solved without joining digits.
        Join = "join",
        /// Under house rules, it cannot be solved without a leading minus.
        Negation = "negation",
        /// Under house rules, it cannot be solved without a square root.
        Root = "root",
        /// Under house rules, it cannot be solved without a factorial.
        Factorial = "factorial",
        /// Under house rules, it cannot be solved without a decimal point.
        Decimal = "decimal",
    }
}

#[doc(hidden)]
impl Tag {
    /// Those that only a rated puzzle has. The others each name an extra.
    pub const RATED: &[Self] = Self::ALL.split_at(Self::Power as usize).0;

    pub fn of(extra: Extra) -> Self {
        match extra {
            Extra::Power => Self::Power,
            Extra::Join => Self::Join,
            Extra::Decimal => Self::Decimal,
            Extra::Unary(Unary::Negate) => Self::Negation,
            Extra::Unary(Unary::Root) => Self::Root,
            Extra::Unary(Unary::Factorial) => Self::Factorial,
        }
    }

    /// Those that a puzzle can have under these rules, if it is rated or if it is not.
    pub fn possible(moves: Moves, is_rated: bool) -> Vec<Self> {
        let rated = Self::RATED.iter().copied().filter(|_| is_rated);
        rated.chain(moves.extras().map(Self::of)).collect()
    }

    /// Completes the sentence "The puzzle ...".
    pub fn meaning(self) -> &'static str {
        match self {
            Self::Unique => "has only one distinct solution",
            Self::Fraction => "needs a fraction along the way",
            Self::Division => "cannot be solved without dividing",
            Self::Additive => "can be solved by adding and subtracting alone",
            Self::Large => "needs a number of more than twice the target along the way",
            Self::Branching => "needs two parts that are built separately",
            Self::Power => "cannot be solved without a power",
            Self::Join => "cannot be solved without joining digits",
            Self::Negation => "cannot be solved without negating",
            Self::Root => "cannot be solved without a square root",
            Self::Factorial => "cannot be solved without a factorial",
            Self::Decimal => "cannot be solved without a decimal point",
        }
    }
}

/// What is known of a solvable puzzle, apart from its solutions. A shard stores this as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rating {
    pub solutions: u64,
    pub difficulty: Milli,
    pub tags: Tags,
}

/// A set of tags.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tags(u16);

impl Tags {
    pub fn contains(self, tag: Tag) -> bool {
        self.0 >> tag as u8 & 1 == 1
    }

    pub fn is_empty(&self) -> bool {
        self.0 == 0
    }

    pub fn iter(self) -> impl Iterator<Item = Tag> {
        let used = (u16::BITS - self.0.leading_zeros()) as usize;
        Tag::ALL.iter().copied().take(used).filter(move |&tag| self.contains(tag))
    }
}

impl FromIterator<Tag> for Tags {
    fn from_iter<T: IntoIterator<Item = Tag>>(tags: T) -> Self {
        Self(tags.into_iter().fold(0, |bits, tag| bits | 1 << tag as u8))
    }
}
