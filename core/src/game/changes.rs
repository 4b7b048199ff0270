//! "These rules, changed so": what flags, keywords, game files and rows all say.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use super::deck::Deck;
use super::hand::MAX_LARGE_HAND;
use super::holding::Holding;
use super::moves::MoveChanges;
use crate::error::{Error, Result, invalid};
use crate::text::quoted;
use crate::{option_value, options};

options! {
    /// A game, and whatever is to differ from it. It is filled in as [`Options`](crate::options::Options).
    #[derive(Clone, Debug, PartialEq)]
    pub struct RuleChanges in "Rules" {
        /// A game file, or classic (the default), poker, make10, countdown, krypto, make10-ordered or four-fours.
        pub game: Option<PathBuf> => GAME.value("NAME|FILE.toml").common();
        /// The cards in a hand: 2 to 8 in a census, up to 12 in a sweep, and up to 100 otherwise.
        pub(crate) cards: Option<Cards> => CARDS.common();
        /// 1-9 has any number of each card, 1-13x4 has four, and in 1-10x2,25 the 25 is single.
        pub(crate) deck: Option<Deck> => DECK.value("SPEC").common();
        /// The number to make, from 0 to 1000000000.
        pub target: Option<u32> => TARGET.common();
        pub(crate) moves: MoveChanges => flatten;
        /// Only hands with N cards from CARDS, such as 2:25-100, or 1-4:11-13 for one to four.
        pub(crate) holding: Option<Vec<Holding>> => HOLDING.value("N:CARDS");
        /// The target is one more card from the same deck.
        pub(crate) draw_target: bool => DRAW_TARGET;
    }
}

/// The number of cards in a hand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Cards(pub(super) usize);

option_value!(Cards, Whole);
option_value!(Deck, Text ",");
option_value!(Holding, Text ",");

impl Cards {
    pub(super) fn new(cards: usize) -> Result<Self> {
        match (2..=MAX_LARGE_HAND).contains(&cards) {
            true => Ok(Self(cards)),
            false => {
                Err(invalid!("a hand cannot have {cards} cards; choose 2 to {MAX_LARGE_HAND}"))
            }
        }
    }
}

impl FromStr for Cards {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let remedy = "give one, such as 4, since only a dataset mixes sizes of hand";
        Self::new(
            text.trim().parse().map_err(|_| invalid!("{} is no number; {remedy}", quoted(text)))?,
        )
    }
}

impl fmt::Display for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
