//! Counts rows of bits into a sweep's statistics, 64 targets at a time.
//!
//! Hands are sorted by their weight, so each target needs only a count of bits for each weight. A
//! thread holds nothing for each target: it adds to the one shared total, a word's worth at a time.

use std::ops::Range;
use std::sync::Mutex;

use super::statistics::SweepStatistics;
use crate::engine::reach::{Rows, WORD};
use crate::game::{Hand, Selection};
use crate::jobs::count::Count;
use crate::parallel::lock;

/// The most hands that are counted together. Their count takes 16 bits.
pub(super) const HANDS_PER_CHUNK: usize = 4096;
/// The lowest bit of each byte.
const LOW_BITS: u64 = u64::MAX / 0xff;
/// As many as a byte can count, in whole turns of a vector loop.
const WORDS_PER_SUM: usize = 252;
/// How many words of a row are read together: one cache line.
const WORDS_AT_ONCE: usize = 8;

/// One thread's memory.
#[derive(Default)]
pub(super) struct BitTally {
    /// Each weight, with some hands in a row that have it, counted from the first of the chunk.
    runs: Vec<(u128, Range<u32>)>,
    /// The hands, ordered by weight; and each weight, with where its hands end there.
    sorted: Vec<u32>,
    weights: Vec<(u128, usize)>,
    /// In that order: some words of each hand's row, a word at a time; and the targets that it makes.
    columns: Vec<u64>,
    reached: Vec<u32>,
    /// The hands that make the fewest targets, one more, and so on.
    by_reached: Vec<u16>,
}

impl BitTally {
    pub(super) fn count(
        &mut self,
        selection: &Selection,
        numbers: Range<u128>,
        rows: &Rows,
        total: &Mutex<SweepStatistics>,
    ) {
        let (first, all) =
            (rows.row_of(numbers.start), self.sort_by_weight(selection, numbers.clone()));
        let hands = self.sorted.len();
        self.reached.clear();
        self.reached.resize(hands, 0);
        for start in (0..rows.words()).step_by(WORDS_AT_ONCE) {
            let words = start..rows.words().min(start + WORDS_AT_ONCE);
            self.read_columns(rows, first, words.clone());
            for (word, column) in words.zip(self.columns.chunks(hands)) {
                let any = column.iter().fold(0, |any, bits| any | bits);
                if any != 0 {
                    self.reached
                        .iter_mut()
                        .zip(column)
                        .for_each(|(reached, bits)| *reached += bits.count_ones());
                }
                let made = self.count_column(column, any);
                let total = &mut lock(total).missed[word * WORD..];
                total.iter_mut().zip(made).for_each(|(missed, made)| *missed += all.without(made));
            }
        }
        // No hand of the chunk sorts before this one.
        let leader = selection
            .sampling()
            .map_or_else(|| selection.at(numbers.start).hand, |_| Hand::default());
        let fewest = self.count_reached();
        let total = &mut *lock(total);
        total.all += all;
        let by_reached = total.by_misses.iter_mut().rev().skip(fewest as usize);
        by_reached.zip(&self.by_reached).for_each(|(hands, &more)| *hands += u64::from(more));
        if total.fewest.bar().is_none_or(|&bar| (fewest, leader) < bar) {
            let mut row = first;
            selection.visit(numbers, |deal| {
                total.fewest.offer((rows.marked(row), deal.hand), || ());
                row += 1;
            });
        }
    }

    /// Returns the fewest targets that a hand makes.
    fn count_reached(&mut self) -> u32 {
        let widen =
            |(least, most): (u32, u32), &reached: &u32| (least.min(reached), most.max(reached));
        let (least, most) = self.reached.iter().fold((u32::MAX, 0), widen);
        self.by_reached.clear();
        self.by_reached.resize((most - least) as usize + 1, 0);
        let by_reached = &mut self.by_reached[..];
        self.reached.iter().for_each(|&reached| by_reached[(reached - least) as usize] += 1);
        least
    }

    fn read_columns(&mut self, rows: &Rows, first: usize, words: Range<usize>) {
        /// So many hands' cache lines stay near while each of their words is read.
        const HANDS_AT_ONCE: usize = 8;
        let hands = self.sorted.len();
        self.columns.resize(words.len() * hands, 0);
        let at_once = if words.len() > 1 { HANDS_AT_ONCE } else { hands };
        for (start, some) in (0..).step_by(at_once).zip(self.sorted.chunks(at_once)) {
            for (word, column) in words.clone().zip(self.columns.chunks_mut(hands)) {
                let read = |(bits, &hand): (&mut u64, &u32)| {
                    *bits = rows.word(first + hand as usize, word)
                };
                column[start..].iter_mut().zip(some).for_each(read);
            }
        }
    }

    /// Returns the count of all the hands.
    fn sort_by_weight(&mut self, selection: &Selection, numbers: Range<u128>) -> Count {
        let mut all = Count::default();
        self.runs.clear();
        selection.visit_weights(numbers, |weight, hands| {
            self.runs.push((weight, all.hands as u32..all.hands as u32 + hands as u32));
            all += Count { hands: hands as u128, deals: weight * hands as u128 };
        });
        self.runs.sort_unstable_by_key(|&(weight, _)| weight);
        self.sorted.clear();
        self.weights.clear();
        for runs in self.runs.chunk_by(|a, b| a.0 == b.0) {
            runs.iter().for_each(|(_, hands)| self.sorted.extend(hands.clone()));
            self.weights.push((runs[0].0, self.sorted.len()));
        }
        all
    }

    /// The hands that have each bit of a column. Only those of `any` occur.
    fn count_column(&self, column: &[u64], any: u64) -> [Count; WORD] {
        let mut made = [Count::default(); WORD];
        for shift in (0..u8::BITS as usize).filter(|shift| any >> shift & LOW_BITS != 0) {
            let mut start: usize = 0;
            for &(weight, end) in &self.weights {
                let mut hands: [u32; 8] = [0; 8];
                // Each byte of a sum counts one bit.
                for words in column[start..end].chunks(WORDS_PER_SUM) {
                    let sum: u64 = words.iter().map(|bits| bits >> shift & LOW_BITS).sum();
                    hands
                        .iter_mut()
                        .zip(sum.to_le_bytes())
                        .for_each(|(hands, more)| *hands += u32::from(more));
                }
                for (count, hands) in made[shift..].iter_mut().step_by(8).zip(hands.map(u128::from))
                {
                    *count += Count { hands, deals: weight * hands };
                }
                start = end;
            }
        }
        made
    }
}
