//! Another list's puzzles, to tell which of them, and which of their hands, a file has too.
//!
//! A leak is one under any rules, so only the numbers count. Their order matters only to a row whose
//! rules fix it.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::game::{AnyPuzzle, Hand, Moves, Value};

/// The cards behind a solution's written numbers, in ascending order. Where digits may be joined, each
/// digit counts as a card, so that `12` and `1 + 2` are alike.
pub(crate) fn solution_cards(numbers: impl Iterator<Item = u128>, moves: Moves) -> Vec<u32> {
    let cards = numbers.flat_map(|number| match moves.join {
        true => number.to_string().chars().filter_map(|digit| digit.to_digit(10)).collect(),
        false => vec![number as u32],
    });
    cards.sorted_unstable().collect()
}

#[derive(PartialEq, Eq, Hash)]
enum Numbers {
    Cards(Hand),
    Other(Vec<Value>),
}

impl Numbers {
    fn of(puzzle: &AnyPuzzle, in_order: bool) -> Self {
        let position = match puzzle {
            AnyPuzzle::Plain(puzzle) => return Self::Cards(puzzle.hand),
            AnyPuzzle::General(position, _) => position,
        };
        match position.cards().and_then(|cards| Hand::in_order(&cards).ok()) {
            Some(hand) => Self::Cards(if in_order { hand } else { hand.sorted() }),
            None => {
                let mut values: Vec<Value> = position.0.iter().map(|number| number.value).collect();
                if !in_order {
                    values.sort_unstable();
                }
                Self::Other(values)
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Others {
    /// A number for each hand, and whether it is in the order dealt.
    hands: FxHashMap<(Numbers, bool), u32>,
    /// A hand's number and a target.
    puzzles: FxHashSet<(u32, u32)>,
}

impl Others {
    /// Adds a puzzle, whose numbers may be `in_order`.
    pub(crate) fn add(&mut self, puzzle: &AnyPuzzle, in_order: bool) {
        for in_order in [Some(false), in_order.then_some(true)].into_iter().flatten() {
            let next = self.hands.len() as u32;
            let hand = self.hands.entry((Numbers::of(puzzle, in_order), in_order)).or_insert(next);
            self.puzzles.insert((*hand, puzzle.target()));
        }
    }

    /// Nothing unless it has this puzzle's hand; and then whether it has the target with it.
    pub(super) fn find(&self, puzzle: &AnyPuzzle, in_order: bool) -> Option<bool> {
        let hand = self.hands.get(&(Numbers::of(puzzle, in_order), in_order))?;
        Some(self.puzzles.contains(&(*hand, puzzle.target())))
    }
}
