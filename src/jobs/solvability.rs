//! Which of a log's puzzles have no solution, which the recall of "no solution" is a share of.
//!
//! Most are settled by a verdict or by their rows' `solvable`. The rest are searched after the last row, so
//! once each, however many replies they have.

use itertools::Itertools;
use rayon::prelude::*;

use crate::error::Result;
use crate::game::{Moves, Number, Position};
use crate::grade::{Grader, Verdict};
use crate::observer::Observer;

/// A plain hand of so many cards takes less time to search than to read, so its row's word is not needed.
const MOST_CARDS_IF_SAID: usize = 5;
/// A plain hand of so many cards takes a few milliseconds at most, and needs no bound.
const MOST_CARDS_IF_QUICK: usize = 7;

/// What tells a puzzle from others under the same rules. A log may have millions, so a hand is kept small.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum PuzzleKey {
    /// Its cards, and then its target.
    Hand(Box<[u32]>),
    Position(Box<(Vec<Number>, u32)>),
}

impl PuzzleKey {
    pub(super) fn new(position: &Position, target: u32, moves: Moves) -> Self {
        let Some(mut cards) = position.hand() else {
            let position = position.clone().under(moves);
            return Self::Position(Box::new((position.0, target)));
        };
        if !moves.in_order() {
            cards.sort_unstable();
        }
        Self::Hand(cards.into_iter().chain([target]).collect())
    }

    fn puzzle(&self) -> (Vec<Number>, u32) {
        match self {
            Self::Hand(all) => (Position::from(&all[..all.len() - 1]).0, all[all.len() - 1]),
            Self::Position(puzzle) => (**puzzle).clone(),
        }
    }

    /// How many numbers it has, and its target.
    fn size(&self) -> (usize, u32) {
        match self {
            Self::Hand(all) => (all.len() - 1, all[all.len() - 1]),
            Self::Position(puzzle) => (puzzle.0.len(), puzzle.1),
        }
    }
}

/// What a puzzle's rows tell. Each pair is whether some tell of no solution, and whether some tell of one.
#[derive(Clone, Copy, Default)]
pub(crate) struct Evidence {
    found: [bool; 2],
    said: [bool; 2],
}

impl Evidence {
    /// Of one row, with its `solvable`.
    pub(super) fn new(verdict: Verdict, said: Option<bool>) -> Self {
        let has_solution =
            matches!(verdict, Verdict::Solved | Verdict::FalseStep | Verdict::MissedSolution);
        Self {
            found: [verdict == Verdict::Unsolvable, has_solution],
            said: [false, true].map(|word| said == Some(word)),
        }
    }

    pub(super) fn add(&mut self, other: Self) {
        let either = |a: [bool; 2], b: [bool; 2]| [a[0] || b[0], a[1] || b[1]];
        *self =
            Self { found: either(self.found, other.found), said: either(self.said, other.said) };
    }

    /// Nothing if there is no evidence, or if it disagrees.
    pub(super) fn is_solvable(self) -> Option<bool> {
        let [no, yes] = if self.is_open() { self.said } else { self.found };
        (no != yes).then_some(yes)
    }

    fn is_open(self) -> bool {
        self.found == [false; 2]
    }

    fn settle(&mut self, is_solvable: bool) {
        self.found = [!is_solvable, is_solvable];
    }
}

/// Searches those that need it, of the puzzles under the grader's rules.
/// Which are left unsettled depends neither on their order nor on the threads.
pub(super) fn settle<'a>(
    puzzles: impl Iterator<Item = (&'a PuzzleKey, &'a mut Evidence)>,
    grader: Grader,
    observer: &dyn Observer,
) -> Result<()> {
    let open = puzzles.filter(|(_, evidence)| evidence.is_open()).filter_map(|(key, evidence)| {
        let (cards, target) = key.size();
        let is_within = |most: usize| grader.moves.is_plain() && target > 0 && cards <= most;
        (evidence.is_solvable().is_none() || is_within(MOST_CARDS_IF_SAID))
            .then(|| (is_within(MOST_CARDS_IF_QUICK), key, evidence))
    });
    let (quick, slow): (Vec<_>, Vec<_>) = open.partition(|&(is_quick, ..)| is_quick);
    quick.into_par_iter().try_for_each(|(_, key, evidence)| {
        let (cards, target) = key.puzzle();
        if let Ok(is_solvable) = grader.is_solvable(&cards, target) {
            evidence.settle(is_solvable);
        }
        observer.check()
    })?;
    let mut search = grader.bounded_search();
    let slow = slow.into_iter().sorted_unstable_by_key(|&(_, key, _)| (key.size().0, key));
    for (_, key, evidence) in slow {
        let (cards, target) = key.puzzle();
        observer.check()?;
        let Ok(is_solvable) = search(&cards, target) else { break };
        evidence.settle(is_solvable);
    }
    Ok(())
}
