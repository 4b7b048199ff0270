//! A row of bits for each of some groups, which any thread may mark.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rayon::prelude::*;

/// The bits in a word of a row.
pub const WORD: usize = u64::BITS as usize;
/// How many marks are written together.
const BATCH: usize = 256;
/// How many words a thread clears at a time.
const WORDS_PER_CHUNK: usize = 1 << 17;

#[inline(always)]
pub(crate) fn set(row: &mut [u64], bit: u32) {
    row[bit as usize / WORD] |= 1 << (bit as usize % WORD);
}

/// The positions of a word's ones, ascending.
#[inline(always)]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let at = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        at
    })
}

/// How rows of one width lie end to end: several to a word, or each in words of its own.
#[derive(Clone, Copy, Debug)]
pub(super) struct RowLayout {
    /// The bits from one row to the next.
    pub(super) stride: usize,
    /// The words that one row is read as.
    pub(super) words: usize,
    /// The bits of such a word.
    pub(super) mask: u64,
}

impl RowLayout {
    pub(super) fn of(width: usize) -> Self {
        let stride =
            if width < WORD { width.next_power_of_two() } else { width.next_multiple_of(WORD) };
        Self { stride, words: stride.div_ceil(WORD), mask: u64::MAX >> WORD.saturating_sub(stride) }
    }

    pub(super) fn bytes(self) -> f64 {
        self.stride as f64 / f64::from(u8::BITS)
    }

    pub(super) fn is_packed(self) -> bool {
        self.stride < WORD
    }
}

pub struct Rows {
    /// The number of the first row's group.
    pub(super) first: u128,
    pub(super) layout: RowLayout,
    width: usize,
    bits: Vec<AtomicU64>,
}

impl Rows {
    pub fn new(first: u128, count: usize, width: usize) -> Self {
        let layout = RowLayout::of(width);
        // Fresh pages are slow to touch, so all threads share that.
        let words = (0..(count * layout.stride).div_ceil(WORD))
            .into_par_iter()
            .with_min_len(WORDS_PER_CHUNK);
        let bits = words.map(|_| AtomicU64::new(0));
        Self { first, layout, width, bits: bits.collect() }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.bits[..])
    }

    /// The row of the group with this number.
    #[inline(always)]
    pub fn row_of(&self, rank: u128) -> usize {
        (rank - self.first) as usize
    }

    /// The words in a row.
    #[inline(always)]
    pub fn words(&self) -> usize {
        self.layout.words
    }

    #[inline(always)]
    pub fn word(&self, row: usize, word: usize) -> u64 {
        let bit = row * self.layout.stride + word * WORD;
        self.bits[bit / WORD].load(Relaxed) >> (bit % WORD) & self.layout.mask
    }

    /// From 1 to 64 bits of a row, starting at any of them.
    #[inline]
    pub fn window(&self, row: usize, start: u32, len: u32) -> u64 {
        let (word, shift) = (start as usize / WORD, start % u64::BITS);
        let mut bits = self.word(row, word) >> shift;
        if shift + len > u64::BITS {
            bits |= self.word(row, word + 1) << (u64::BITS - shift);
        }
        bits & u64::MAX >> (u64::BITS - len)
    }

    /// The positions of a row's bits that are not set, in ascending order.
    #[inline]
    pub fn unmarked(&self, row: usize) -> impl Iterator<Item = u32> {
        let of_word = move |word: usize| {
            ones(!self.word(row, word)).map(move |bit| (word * WORD + bit) as u32)
        };
        (0..self.words()).flat_map(of_word).take_while(|&position| (position as usize) < self.width)
    }

    /// Sets in `bits` what the group with this number has.
    #[inline]
    pub(crate) fn add_to(&self, bits: &mut [u64], rank: u128) {
        let row = self.row_of(rank);
        bits.iter_mut().enumerate().for_each(|(word, bits)| *bits |= self.word(row, word));
    }

    #[inline]
    pub(super) fn is_full(&self, row: usize) -> bool {
        self.first_unmarked(row) as usize == self.width
    }

    /// How many of a row's bits are set.
    #[inline]
    pub fn marked(&self, row: usize) -> u32 {
        (0..self.words()).map(|word| self.word(row, word).count_ones()).sum()
    }

    /// How many of a row's bits are set before the first that is not.
    #[inline]
    pub fn first_unmarked(&self, row: usize) -> u32 {
        let full =
            (0..self.words() - 1).take_while(|&word| self.word(row, word) == u64::MAX).count();
        (full * WORD) as u32 + self.word(row, full).trailing_ones()
    }
}

/// Marks on their way to some [`Rows`]. An atomic write waits for its cache line, so many lines are
/// read first, all at once, and only the marks that are news are written.
pub struct Marks {
    /// The first `count` are each a word's position, and some of its bits.
    waiting: [(usize, u64); BATCH],
    count: usize,
}

impl Default for Marks {
    fn default() -> Self {
        Self { waiting: [(0, 0); BATCH], count: 0 }
    }
}

impl Marks {
    #[inline(always)]
    pub(crate) fn add(&mut self, rows: &Rows, row: usize, word: usize, bits: u64) {
        let bit = row * rows.layout.stride + word * WORD;
        self.waiting[self.count % BATCH] = (bit / WORD, bits << (bit % WORD));
        self.count += usize::from(bits != 0);
        if self.count == BATCH {
            self.write(rows);
        }
    }

    #[inline(always)]
    pub fn add_row(&mut self, rows: &Rows, row: usize, words: &[u64]) {
        words.iter().enumerate().for_each(|(word, &bits)| self.add(rows, row, word, bits));
    }

    #[inline(never)]
    pub fn write(&mut self, rows: &Rows) {
        let (waiting, words) =
            (&mut self.waiting[..std::mem::take(&mut self.count)], &rows.bits[..]);
        waiting.iter_mut().for_each(|(word, bits)| *bits &= !words[*word].load(Relaxed));
        let mut news: usize = 0;
        for at in 0..waiting.len() {
            let mark = waiting[at];
            waiting[news] = mark;
            news += usize::from(mark.1 != 0);
        }
        for &(word, bits) in &waiting[..news] {
            words[word].fetch_or(bits, Relaxed);
        }
    }
}
