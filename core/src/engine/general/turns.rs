//! Lets only so many threads list large puzzles at once as the memory allows, but always one.

use std::sync::{Condvar, Mutex, PoisonError};

use crate::engine::Budget;
use crate::game::{MAX_HOUSE_CARDS, Moves};
use crate::parallel::lock;

/// By the size of a hand: the most that listing takes, for each time that extras multiply its solutions.
const BYTES: [f64; MAX_HOUSE_CARDS + 1] = [0.0, 0.0, 200.0, 1000.0, 5000.0, 30_000.0];
/// A listing of less takes no turn.
const LARGE: f64 = 32e6;

/// The process of each large listing that is under way, in any job. A fork does not wait for its parent's.
static UNDER_WAY: Mutex<Vec<u32>> = Mutex::new(Vec::new());
static ENDED: Condvar = Condvar::new();

/// Whether listing a hand may take much memory, and so seconds.
pub(crate) fn is_large(moves: Moves, cards: usize) -> bool {
    bytes(moves, cards) >= LARGE
}

fn bytes(moves: Moves, cards: usize) -> f64 {
    BYTES[cards] * moves.more_solutions(cards)
}

/// It ends when it is dropped.
pub(super) struct Turn(());

impl Turn {
    /// Waits for one, if the listing is large.
    pub(super) fn take(moves: Moves, cards: usize, budget: Budget) -> Option<Self> {
        is_large(moves, cards).then(|| {
            let most = (budget.bytes as f64 / bytes(moves, cards)).max(1.0) as usize;
            let own = std::process::id();
            let is_full = |all: &mut Vec<u32>| {
                all.retain(|&process| process == own);
                all.len() >= most
            };
            ENDED
                .wait_while(lock(&UNDER_WAY), is_full)
                .unwrap_or_else(PoisonError::into_inner)
                .push(own);
            Self(())
        })
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        lock(&UNDER_WAY).pop();
        ENDED.notify_all();
    }
}
