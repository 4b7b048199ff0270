//! A condition on what a hand holds: `2:25-100` is exactly two cards from 25 to 100.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use super::Targets;
use super::ranges::Span;
use crate::error::{Error, Result, invalid};
use crate::text::quoted;

/// The most conditions on one hand.
pub(super) const MAX_HOLDINGS: usize = 8;

/// Which conditions count a card, as a bit for each.
pub(super) type Membership = u8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Holding {
    /// How many of the cards a hand may have.
    pub(super) counts: Span,
    pub(super) cards: Targets,
}

impl Holding {
    pub fn counts(&self) -> RangeInclusive<u32> {
        self.counts.first..=self.counts.last
    }

    pub fn cards(&self) -> &Targets {
        &self.cards
    }

    pub(super) fn membership(holdings: &[Self], card: u32) -> Membership {
        let counts_it = |holding: &Self| holding.cards.position(card).is_some();
        holdings.iter().rev().fold(0, |bits, holding| bits << 1 | u8::from(counts_it(holding)))
    }

    /// Whether a hand whose cards have these memberships meets them all.
    pub(super) fn are_met(
        holdings: &[Self],
        cards: impl Iterator<Item = Membership> + Clone,
    ) -> bool {
        holdings.iter().enumerate().all(|(at, Self { counts, .. })| {
            let count = cards.clone().filter(|bits| bits >> at & 1 == 1).count() as u32;
            (counts.first..=counts.last).contains(&count)
        })
    }

    /// `2 of 25-100`
    pub(super) fn describe(&self) -> String {
        format!("{} of {}", self.counts.to_string().replace('-', " to "), self.cards)
    }
}

impl FromStr for Holding {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let Some((counts, cards)) = text.split_once(':') else {
            return Err(invalid!(
                "{} needs a count and some cards; write it like 2:25-100, or 1-4:11-13",
                quoted(text)
            ));
        };
        Ok(Self { counts: counts.parse()?, cards: cards.parse()? })
    }
}

impl fmt::Display for Holding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.counts, self.cards)
    }
}
