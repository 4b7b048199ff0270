//! The game's own nouns: cards, hands, decks, targets, rules and expressions.

mod deals;
mod deck;
mod expression;
mod file;
mod hand;
mod ranges;
mod rules;
mod solution;
mod spelling;

pub(crate) use deals::{Deal, Deals};
pub(crate) use deck::Deck;
pub(crate) use expression::{Expression, Item, Op};
pub(crate) use file::GameFile;
pub(crate) use hand::{Hand, MAX_CARDS, MAX_NUMBER, Puzzle, checked_target};
pub use ranges::Targets;
pub(crate) use rules::{Moves, Ops};
pub use rules::{Rules, Steps, Use};
pub(crate) use solution::{Solution, Symbol};
pub use spelling::{Faces, Notation, WrittenHand};
pub(crate) use spelling::{read_card, read_target};
