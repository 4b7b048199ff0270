//! What a search may take: how its memory is divided, and when it gives up.

use std::sync::{Mutex, MutexGuard};

use crate::Running;
use crate::engine::Budget;
use crate::engine::plan::MIB;
use crate::error::{Error, Problem, Result, unmet};
use crate::game::{Number, Position};
use crate::parallel::lock;
use crate::text::{rough_bytes, rough_time};

/// The shares of the memory for the tables that are kept of what is made and of what is needed, and for
/// those that are being built.
const MADE_SHARE: f64 = 0.35;
const NEEDED_SHARE: f64 = 0.25;
const BUILDING_SHARE: f64 = 0.3;
/// What a table takes for each of its entries while it is built.
const BYTES_TO_BUILD: f64 = 80.0;
/// What the process takes beside its tables.
const PROCESS_BYTES: f64 = 16e6;
/// A table may outgrow the room that was planned for it so many times.
const OVERRUN: f64 = 2.0;
/// A search that cannot finish takes this share of its limit, in case it finds a solution.
const SHARE_IF_HOPELESS: f64 = 0.1;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Limits {
    pub(in crate::engine) budget: Budget,
    /// The share of its memory that is for these tables.
    pub(in crate::engine) share: f64,
    /// The nanoseconds of planned work for one search, with the budget's effort.
    pub(in crate::engine) time: f64,
}

/// The bytes for the tables that are kept of what is made, and of what is needed; and the most entries of one.
#[derive(Clone, Copy)]
pub(super) struct Room {
    pub(super) made: f64,
    pub(super) needed: f64,
    pub(super) values: f64,
}

/// Lets only as many threads build large tables as there is room for.
#[derive(Default)]
pub(super) struct Lanes(Vec<Mutex<()>>);

impl Lanes {
    pub(super) fn count(&self) -> usize {
        if self.0.is_empty() { rayon::current_num_threads() } else { self.0.len() }
    }

    /// Whoever holds a lane must not wait for other threads.
    pub(super) fn enter(&self) -> Option<MutexGuard<'_, ()>> {
        let thread = rayon::current_thread_index().map_or(0, |index| index + 1);
        thread.checked_rem(self.0.len()).map(|lane| lock(&self.0[lane]))
    }
}

impl Limits {
    fn bytes(self) -> f64 {
        let all = self.budget.bytes as f64;
        self.share * (all - PROCESS_BYTES).max(all / 2.0)
    }

    /// With so many threads at work.
    pub(super) fn room(self, lanes: usize) -> Room {
        let sharers = if self.budget.is_divided { rayon::current_num_threads() } else { 1 };
        let (kept, building) =
            (self.bytes() / sharers as f64, BUILDING_SHARE * self.bytes() / lanes as f64);
        Room {
            made: MADE_SHARE * kept,
            needed: NEEDED_SHARE * kept,
            values: building / BYTES_TO_BUILD,
        }
    }

    /// The most entries that any table may have.
    pub(super) fn most_values(self) -> usize {
        (OVERRUN * self.room(1).values) as usize
    }

    /// For a hand that needs tables of so many entries. Whether it fails does not depend on the threads.
    pub(super) fn lanes(self, numbers: &[Number], values: f64) -> Result<Lanes> {
        match (self.room(1).values / values) as usize {
            0 => Err(self.too_large(numbers, values)),
            count if count >= rayon::current_num_threads() => Ok(Lanes::default()),
            count => Ok(Lanes((0..count).map(|_| Mutex::default()).collect())),
        }
    }

    #[cold]
    pub(super) fn too_large(self, numbers: &[Number], values: f64) -> Error {
        let needed = values * BYTES_TO_BUILD / BUILDING_SHARE / self.share + PROCESS_BYTES;
        unmet!(
            Problem::TooLittleMemory { needed: needed as u64 },
            format!(
                "under these rules, hands like {} need about {} for their tables, and ",
                Position(numbers.to_vec()),
                rough_bytes(needed)
            ),
            Running::MEMORY,
            format!(
                " allows {}; allow fewer operators, take fewer cards, or pass ",
                rough_bytes(self.budget.bytes as f64)
            ),
            Running::MEMORY.to(format!("{}M", (needed / MIB).ceil()))
        )
    }

    /// Fails if a search of so many `needed` nanoseconds should end, now that it has `spent` some.
    pub(super) fn check_time(self, numbers: &[Number], (spent, needed): (f64, f64)) -> Result<()> {
        if needed <= self.time || spent <= SHARE_IF_HOPELESS * self.time {
            return Ok(());
        }
        Err(self.gave_up(numbers, needed))
    }

    #[cold]
    pub(super) fn gave_up(self, numbers: &[Number], needed: f64) -> Error {
        // The searches before this one may take a little more of a greater effort.
        let effort = 1.1 * self.budget.effort * needed / self.time.max(1.0);
        unmet!(
            Problem::TooLarge,
            format!(
                "the search of {} was given up, so there is no verdict; a complete one would take roughly {} on one core; to allow that, pass ",
                Position(numbers.to_vec()),
                rough_time(needed / 1e9)
            ),
            Running::EFFORT.to(effort.ceil())
        )
    }
}
