//! The puzzles that a model's own tiers were placed on.

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use crate::game::{Moves, Puzzle, Rules};

/// Measured puzzles seldom reach the very ends of a wide range, so one part in this many is added to each.
const RANGE_PER_MARGIN: u32 = 20;

/// The bounds of some puzzles. Each pair is the least and the most.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fitted {
    hand_size: [usize; 2],
    cards: [u32; 2],
    targets: [u32; 2],
    rules: RowRules,
}

/// Rules as a row of a set has them. Every rating asks about them, so they are read once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "String", into = "String")]
struct RowRules {
    text: String,
    /// Those that are spelled just so, if any are.
    moves: Option<Moves>,
}

impl From<String> for RowRules {
    fn from(text: String) -> Self {
        let moves = Moves::from_row_text(&text).ok().filter(|moves| moves.to_row_text() == text);
        Self { text, moves }
    }
}

impl From<RowRules> for String {
    fn from(rules: RowRules) -> Self {
        rules.text
    }
}

fn bounds<T: Copy + Ord>(all: impl Iterator<Item = T>) -> Option<[T; 2]> {
    all.minmax().into_option().map(Into::into)
}

impl Fitted {
    /// Nothing if there are no puzzles.
    pub fn of(puzzles: &[Puzzle], moves: Moves) -> Option<Self> {
        Some(Self {
            hand_size: bounds(puzzles.iter().map(|puzzle| puzzle.hand.len()))?,
            cards: bounds(puzzles.iter().flat_map(|puzzle| puzzle.hand.iter().copied()))?,
            targets: bounds(puzzles.iter().map(|puzzle| puzzle.target))?,
            rules: moves.to_row_text().into(),
        })
    }

    /// Whether these rules deal only such puzzles, with hands of this size.
    pub(crate) fn covers(&self, rules: &Rules, size: usize) -> bool {
        let within = |[least, most]: [u32; 2], number: u32| {
            let margin = most.abs_diff(least) / RANGE_PER_MARGIN;
            (least.saturating_sub(margin)..=most.saturating_add(margin)).contains(&number)
        };
        let targets = rules.own_targets();
        (self.hand_size[0]..=self.hand_size[1]).contains(&size)
            && [targets.smallest(), targets.largest()].iter().all(|&it| within(self.targets, it))
            && rules.deck.iter().all(|(card, _)| within(self.cards, card))
            && self.rules.moves == Some(rules.moves)
    }
}
