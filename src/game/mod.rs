//! The game's own nouns: cards, hands, decks, targets, rules and expressions.

mod dealer;
mod deals;
mod deck;
mod expression;
mod file;
mod hand;
mod holding;
mod puzzles;
mod ranges;
mod rules;
mod selection;
mod solution;
mod spelling;
mod tiers;
mod ways;

pub(crate) use dealer::Sampling;
pub(crate) use deals::{Deal, Deals};
pub(crate) use deck::Deck;
pub(crate) use expression::{Expression, Item, Op};
pub(crate) use file::GameFile;
pub(crate) use hand::{Hand, MAX_CARDS, MAX_NUMBER, Puzzle, checked_target};
pub(crate) use puzzles::Puzzles;
pub use ranges::Targets;
pub(crate) use rules::{Moves, Ops};
pub use rules::{Rules, Steps, Use};
pub(crate) use selection::Selection;
pub(crate) use solution::{Solution, Symbol};
pub use spelling::{Faces, Notation, WrittenHand};
pub(crate) use spelling::{read_card, read_target};
pub use tiers::Tiers;
