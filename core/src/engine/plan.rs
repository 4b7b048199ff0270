//! How much to table: the fastest depth that fits the memory budget. It never changes a result.

use crate::Running;
use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};
use crate::game::{Deals, Moves};
use crate::text::rough_bytes;

pub(super) const MIB: f64 = (1 << 20) as f64;
/// What a process, and each of its threads, takes before it has any tables.
const PROCESS_BYTES: f64 = 6.0 * MIB;
const THREAD_BYTES: f64 = 0.5 * MIB;
/// Of what is then left, the share for tables. The rest is for rows on their way to disk, and for
/// the allocator's slack.
const TABLE_SHARE: f64 = 0.75;
/// The share of a table's entries that remains for each card that repeats another.
const SHARE_WITH_A_REPEAT: f64 = 0.55;
/// The largest group whose tables are ever shared.
const MAX_SHARED_DEPTH: usize = 6;
/// The tables of all groups of one size are numbered in this many bits.
pub(super) const INDEX_BITS: u32 = 28;
/// The values that one card can need beside it: by `+`, `-` and `*`, and by `/` either way up.
pub(super) const NEEDS_PER_VALUE: f64 = 5.0;

/// What a job may take.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    /// For the whole process.
    pub bytes: u64,
    /// How many times the usual work one search may take.
    pub effort: f64,
    /// Whether each thread may have a search of its own.
    pub is_divided: bool,
}

impl Budget {
    /// The nanoseconds that one step of a search is taken to cost.
    pub(super) const STEP_TIME: f64 = 30.0;

    /// The most steps for one search: about a minute's, times the effort.
    pub(super) fn most_steps(self) -> u64 {
        (self.effort * 2e9) as u64
    }

    /// For a caller who has only one puzzle, whose search may then have all the memory and all the threads.
    pub(crate) fn undivided(self) -> Self {
        Self { is_divided: false, ..self }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { bytes: 256 << 20, effort: 1.0, is_divided: true }
    }
}

/// The hands that one process will be asked about.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub deals: &'a Deals,
    /// How many of the deck's hands, roughly.
    pub hands: f64,
    pub moves: Moves,
    pub budget: Budget,
}

/// What an engine's tables cost.
pub(super) struct TableCosts {
    /// The entries in the table of so many different cards.
    pub(super) entries: [f64; 8],
    pub(super) bytes_per_entry: f64,
    pub(super) bytes_per_table: f64,
    /// The time to make an entry, in look-ups.
    pub(super) lookups_per_entry: f64,
    /// The look-ups that one entry of a split's smaller side causes.
    pub(super) lookups_per_operand: f64,
}

impl TableCosts {
    /// The look-ups that one question to `len` cards takes, with tables to `depth`.
    pub(super) fn lookups(&self, len: usize, depth: usize) -> f64 {
        if len <= depth {
            return 1.0;
        }
        let split = |small: usize| {
            let ways = choose(len as f64, small) / if 2 * small == len { 2.0 } else { 1.0 };
            let each = if small == 1 {
                NEEDS_PER_VALUE
            } else {
                self.entries[small] * self.lookups_per_operand
            };
            ways * each * self.lookups(len - small, depth)
        };
        (1..=len / 2).map(split).sum()
    }

    /// The look-ups that so many questions take, for a hand that makes its own tables to half its size.
    pub(super) fn with_own_tables(&self, len: usize, questions: f64) -> f64 {
        questions * self.lookups(len, len / 2)
            + self.hand_entries(len, len / 2) * self.lookups_per_entry
    }

    /// The entries in all the tables of one hand.
    pub(super) fn hand_entries(&self, len: usize, depth: usize) -> f64 {
        (1..=depth).map(|size| choose(len as f64, size) * self.entries[size]).sum()
    }
}

impl Scope<'_> {
    /// The bytes that shared tables may take, once `reserved` are set aside for the targets and each thread has
    /// tables for one hand, to half its size.
    pub(super) fn table_budget(&self, costs: &TableCosts, reserved: f64) -> Result<f64> {
        let hand =
            costs.hand_entries(self.deals.size(), self.deals.size() / 2) * costs.bytes_per_entry;
        let numbering =
            (self.deals.cards().len() * (self.deals.size() + 2) * size_of::<u128>()) as f64;
        let threads = rayon::current_num_threads();
        let least = PROCESS_BYTES + reserved + numbering + threads as f64 * (THREAD_BYTES + hand);
        if least > self.budget.bytes as f64 {
            return Err(unmet!(
                Problem::TooLittleMemory { needed: least.ceil() as u64 },
                format!(
                    "this job needs {} on {threads} thread(s) even with no shared tables, and ",
                    rough_bytes(least)
                ),
                Running::MEMORY,
                format!(" allows {}; pass ", rough_bytes(self.budget.bytes as f64)),
                Running::MEMORY.to(format!("{}M", (least / MIB).ceil())),
                " or fewer ",
                if reserved > least / 2.0 { Setting::TARGETS } else { Running::THREADS }
            ));
        }
        Ok(TABLE_SHARE * (self.budget.bytes as f64 - least))
    }

    /// The slots for the deck's groups of `size` cards.
    pub(super) fn slots(&self, size: usize) -> f64 {
        choose((self.deals.cards().len() + size - 1) as f64, size)
    }

    /// The entries in all the deck's tables of `size` cards.
    pub(super) fn entries(&self, costs: &TableCosts, size: usize) -> f64 {
        let values = self.deals.cards().len() as f64;
        let with_different = |different: usize| {
            let groups = choose(values, different) * choose((size - 1) as f64, different - 1);
            groups * SHARE_WITH_A_REPEAT.powi((size - different) as i32)
        };
        let filled = self.deals.count_of(size) as f64;
        costs.entries[size] * (1..=size).map(with_different).sum::<f64>().min(filled)
    }

    /// The bytes of all the deck's tables to `depth`; infinite past what [`INDEX_BITS`] can number.
    pub(super) fn bytes(&self, costs: &TableCosts, depth: usize) -> f64 {
        let layer = |size: usize| {
            let (slots, entries) = (self.slots(size), self.entries(costs, size));
            match slots.max(2.0 * entries) < f64::from(1 << INDEX_BITS) {
                true => slots * costs.bytes_per_table + entries * costs.bytes_per_entry,
                false => f64::INFINITY,
            }
        };
        (1..=depth).map(layer).sum()
    }

    /// The depth of shared tables that answers `questions` a hand fastest, or `None` if each hand
    /// is better off with tables of its own, to half its size.
    pub(super) fn shared_depth(&self, costs: &TableCosts, questions: f64) -> Result<Option<usize>> {
        Ok(self.depth_within(costs, questions, self.table_budget(costs, 0.0)?))
    }

    /// The same, for tables of at most `budget` bytes.
    pub(super) fn depth_within(
        &self,
        costs: &TableCosts,
        questions: f64,
        budget: f64,
    ) -> Option<usize> {
        let len = self.deals.size();
        let search = |depth: usize| self.hands * questions * costs.lookups(len, depth);
        let (mut best_depth, mut best_time) =
            (None, self.hands * costs.with_own_tables(len, questions));
        for depth in (len / 2..len.min(MAX_SHARED_DEPTH + 1))
            .take_while(|&depth| self.bytes(costs, depth) <= budget)
        {
            let entries: f64 = (1..=depth).map(|size| self.entries(costs, size)).sum();
            let time = search(depth) + entries * costs.lookups_per_entry;
            if time < best_time {
                (best_depth, best_time) = (Some(depth), time);
            }
        }
        best_depth
    }
}

pub(super) fn choose(from: f64, taken: usize) -> f64 {
    (0..taken).map(|i| (from - i as f64).max(0.0) / (i + 1) as f64).product()
}
