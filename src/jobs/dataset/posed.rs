//! A puzzle as a set puts it: its id, the order of its numbers, and the solution to print.

use sha2::{Digest, Sha256};

use crate::game::{AnyPuzzle, Expression, MAX_CARDS, Moves, Value};
use crate::rating::Tier;
use crate::solver::shuffle::mix;

fn shuffle(numbers: &mut [u32], seed: u64) {
    let mut noise = seed;
    for last in (1..numbers.len()).rev() {
        // One word of noise is enough only for a few cards.
        if last >= MAX_CARDS {
            noise = mix(seed ^ last as u64);
        }
        numbers.swap(last, (noise % (last as u64 + 1)) as usize);
        noise /= last as u64 + 1;
    }
}

pub(crate) struct Posed {
    pub(super) puzzle: AnyPuzzle,
    pub(crate) numbers: Vec<u32>,
    /// The solution to print, if it has any.
    pub(crate) key: Option<Expression<Value>>,
    pub(crate) tier: Option<Tier>,
}

impl Posed {
    /// `noise` decides the order of its numbers.
    pub(super) fn new(
        puzzle: AnyPuzzle,
        (key, tier): (Option<Expression<Value>>, Option<Tier>),
        (noise, moves): (u64, Moves),
    ) -> Self {
        let mut numbers = puzzle.cards();
        if !moves.in_order() {
            shuffle(&mut numbers, noise);
        }
        Self { puzzle, numbers, key, tier }
    }

    pub(crate) fn target(&self) -> u32 {
        self.puzzle.target()
    }

    fn digest(&self) -> u64 {
        let digest = Sha256::digest(self.puzzle.to_string());
        digest[..8].iter().fold(0, |bits, &byte| bits << u8::BITS | u64::from(byte))
    }

    /// The letter keeps a CSV reader from taking it for a number.
    pub(super) fn id(&self) -> String {
        format!("p{:016x}", self.digest())
    }

    /// Puts the unsolvable puzzles at random places among the others, which keep their order. At the end
    /// of a sorted worksheet, they would give themselves away.
    pub(crate) fn scatter_unsolvable(puzzles: &mut Vec<Self>, seed: u64) {
        let unsolvable: Vec<Self> = puzzles.extract_if(.., |it| it.key.is_none()).collect();
        for puzzle in unsolvable {
            let place = mix(puzzle.digest() ^ seed) % (puzzles.len() as u64 + 1);
            puzzles.insert(place as usize, puzzle);
        }
    }
}
