//! A hand small enough to search, and a puzzle made of one.

use std::fmt;
use std::ops::Deref;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, invalid, refused};
use crate::text::counted;

/// The most cards whose solutions are counted and rated.
pub const MAX_CARDS: usize = 8;
/// The same under house rules.
pub const MAX_HOUSE_CARDS: usize = 5;
/// The most that are searched completely, and the most in which one solution is looked for.
pub const MAX_SEARCHED: usize = 12;
pub(crate) const MAX_LARGE_HAND: usize = 100;
/// The largest card, and the largest target.
pub(crate) const MAX_NUMBER: u32 = 1_000_000_000;

pub fn checked_target(target: u32) -> Result<u32> {
    match target {
        ..=MAX_NUMBER => Ok(target),
        _ => Err(invalid!("the target cannot be {target}; choose 0 to {MAX_NUMBER}")),
    }
}

/// Some cards, in ascending order unless the rules fix their order. Only a sweep has more than eight.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
#[serde(into = "Vec<u32>", try_from = "Vec<u32>")]
pub struct Hand {
    pub(super) cards: [u32; MAX_SEARCHED],
    pub(super) len: u8,
}

impl Hand {
    pub(crate) fn new(cards: &[u32]) -> Result<Self> {
        Self::in_order(cards).map(Self::sorted)
    }

    pub fn sorted(mut self) -> Self {
        self.cards[..usize::from(self.len)].sort_unstable();
        self
    }

    pub fn in_order(cards: &[u32]) -> Result<Self> {
        Self::of_up_to(MAX_CARDS, cards)
    }

    fn of_up_to(most: usize, cards: &[u32]) -> Result<Self> {
        let count = || counted(cards.len(), "card");
        if cards.len() < 2 {
            return Err(invalid!("a hand of {} is no puzzle; give 2 to {most} cards", count()));
        }
        if cards.len() > most {
            return Err(refused!(
                "a hand of {} is too large to search; give at most {most}",
                count()
            ));
        }
        if let Some(card) = cards.iter().find(|&&card| card > MAX_NUMBER) {
            return Err(refused!("the card {card} is too large; cards go up to {MAX_NUMBER}"));
        }
        let mut hand = Self { len: cards.len() as u8, ..Self::default() };
        hand.cards[..cards.len()].copy_from_slice(cards);
        Ok(hand)
    }

    /// Its smallest cards.
    pub(crate) fn first(&self, count: usize) -> Self {
        let cards = std::array::from_fn(|at| if at < count { self.cards[at] } else { 0 });
        Self { cards, len: count as u8 }
    }

    /// Bit `i` is set when card `i + 1` repeats card `i`.
    #[inline]
    pub(crate) fn repeats(&self) -> usize {
        // Card by card: one wide load would wait for the store of a card that has just changed.
        self.windows(2).rev().fold(0, |bits, pair| 2 * bits + usize::from(pair[0] == pair[1]))
    }

    /// As indexing, without its check: the position must be among the first eight.
    #[inline(always)]
    pub(crate) fn card(&self, position: usize) -> u32 {
        self.cards[position % MAX_CARDS]
    }
}

impl From<Hand> for Vec<u32> {
    fn from(hand: Hand) -> Self {
        hand.to_vec()
    }
}

impl TryFrom<Vec<u32>> for Hand {
    type Error = Error;

    fn try_from(cards: Vec<u32>) -> Result<Self> {
        Self::of_up_to(MAX_SEARCHED, &cards)
    }
}

impl Deref for Hand {
    type Target = [u32];

    #[inline]
    fn deref(&self) -> &[u32] {
        &self.cards[..usize::from(self.len)]
    }
}

impl fmt::Display for Hand {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.iter().format(" "))
    }
}

/// A hand and a target. It prints as `3 3 8 8 = 24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Puzzle {
    pub hand: Hand,
    pub target: u32,
}

impl fmt::Display for Puzzle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} = {}", self.hand, self.target)
    }
}
