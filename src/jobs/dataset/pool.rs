//! The puzzles that a set draws from, each by a number.

use itertools::Itertools;
use sha2::{Digest, Sha256};

use super::request::Section;
use crate::error::Result;
use crate::game::{
    AnyPuzzle, Deal, Hand, LargeHands, MAX_CARDS, Moves, Position, Puzzle, Puzzles, Targets,
};
use crate::text::counted;

pub(super) enum Pool<'a> {
    /// Each puzzle has one number.
    Numbered(Box<Puzzles>),
    /// Each number is a random deal, so two may give the same puzzle.
    Dealt(Box<LargeHands<'a>>),
}

/// A puzzle from a pool.
pub(super) struct Drawn {
    pub(super) puzzle: AnyPuzzle,
    /// If the pool is numbered.
    pub(super) deal: Option<Deal>,
    /// What tells its hand from every other, and itself from every other puzzle.
    pub(super) hand: u128,
    pub(super) key: u128,
}

pub(super) fn digest(cards: &[u32], target: Option<u32>) -> u128 {
    folded(&cards.iter().chain(&target).flat_map(|number| number.to_le_bytes()).collect_vec())
}

pub(super) fn folded(bytes: &[u8]) -> u128 {
    Sha256::digest(bytes).iter().fold(0, |bits, &byte| bits << u8::BITS | u128::from(byte))
}

/// What tells these numbers from others, in whatever order they stand.
pub(super) fn in_any_order(position: &Position) -> u128 {
    let values = position.0.iter().map(|number| number.value).sorted_unstable();
    let parts = values.flat_map(|value| <[i128; 2]>::from(value.parts()));
    folded(&parts.flat_map(i128::to_le_bytes).collect_vec())
}

impl<'a> Pool<'a> {
    pub(super) fn new(section: &'a Section, targets: &'a Targets) -> Result<Self> {
        let Section { rules, seed, .. } = section;
        Ok(match rules.cards <= MAX_CARDS {
            true => Self::Numbered(Box::new(Puzzles::new(rules, targets, None)?)),
            false => Self::Dealt(Box::new(LargeHands::new(rules, targets, *seed)?)),
        })
    }

    /// How many numbers there are.
    pub(super) fn count(&self) -> Result<u128> {
        match self {
            Self::Numbered(puzzles) => puzzles.count(),
            Self::Dealt(_) => Ok(u64::MAX.into()),
        }
    }

    /// Nothing for a number that gives no puzzle.
    #[inline]
    pub(super) fn at(&self, number: u128, moves: Moves) -> Option<Drawn> {
        match self {
            Self::Numbered(puzzles) => {
                let (deal, target) = puzzles.at(number)?;
                let puzzle = match moves.is_plain() && target > 0 {
                    true => AnyPuzzle::Plain(Puzzle { hand: deal.hand, target }),
                    false => AnyPuzzle::of_cards(&deal.hand, target, moves).ok()?,
                };
                Some(Drawn {
                    puzzle,
                    deal: Some(deal),
                    hand: puzzles.hand_number(number),
                    key: number,
                })
            }
            Self::Dealt(hands) => {
                let (cards, target) = hands.deal(number as u64)?;
                let puzzle = AnyPuzzle::of_cards(&cards, target, moves).ok()?;
                let cards = puzzle.position().cards()?;
                Some(Drawn {
                    puzzle,
                    deal: None,
                    hand: digest(&cards, None),
                    key: digest(&cards, Some(target)),
                })
            }
        }
    }

    /// The [key](Drawn::key) of a puzzle, if the pool has it.
    pub(super) fn key_of(&self, puzzle: &AnyPuzzle) -> Option<u128> {
        let (cards, target) = (puzzle.position().cards()?, puzzle.target());
        match self {
            Self::Numbered(puzzles) => {
                puzzles.number_of(&Puzzle { hand: Hand::in_order(&cards).ok()?, target })
            }
            Self::Dealt(hands) => {
                hands.allows(&cards, target).then(|| digest(&cards, Some(target)))
            }
        }
    }

    /// What [tells](Drawn::hand) a puzzle's hand from others, if the pool has that hand.
    pub(super) fn hand_of(&self, puzzle: &AnyPuzzle) -> Option<u128> {
        let cards = puzzle.position().cards()?;
        match self {
            Self::Numbered(puzzles) => puzzles.hands.number_of(&Hand::in_order(&cards).ok()?),
            Self::Dealt(hands) => hands.allows_hand(&cards).then(|| digest(&cards, None)),
        }
    }

    /// What it holds, for a message.
    pub(super) fn describe(&self, count: u128) -> String {
        match self {
            Self::Numbered(puzzles) if puzzles.are_limited() => {
                format!("{} of a hand and a target", counted(count, "pair"))
            }
            Self::Numbered(_) => counted(count, "puzzle"),
            Self::Dealt(_) => "the deck".to_owned(),
        }
    }
}
