//! An index for look-ups that nearly always miss.
//!
//! Entries are sorted into buckets by hash, about two to a bucket. Each bucket has a 32-bit filter
//! in which an entry sets three bits, so about 99 misses in 100 end after one load.

use std::ops::Range;

use super::fraction::{Fraction, Int};

const ENTRIES_PER_BUCKET: usize = 2;
pub(super) const BUCKET_BYTES_PER_ENTRY: usize = size_of::<Bucket>() / ENTRIES_PER_BUCKET;
/// A hash's highest bits choose the bucket. The eight from here up choose the filter's bits.
const PATTERN_SHIFT: u32 = 36;

#[derive(Clone, Copy)]
pub(super) struct Bucket {
    start: u32,
    /// The filter's bits that no entry sets.
    unset: u32,
}

const EMPTY: Bucket = Bucket { start: 0, unset: u32::MAX };

/// One table's buckets, and one more that marks the end of the last.
#[derive(Clone, Copy)]
pub(super) struct Buckets<'a>(pub(super) &'a [Bucket]);

#[inline(always)]
fn bucket_of(hash: u64, count: usize) -> usize {
    ((u128::from(hash) * count as u128) >> 64) as usize
}

#[inline(always)]
fn filter_bits(hash: u64) -> u32 {
    /// Different sets of three bits. One load is cheaper than three shifts.
    static PATTERNS: [u32; 256] = {
        let (mut patterns, mut i) = ([0_u32; 256], 0);
        while i < 256 {
            // Eight spacings of three bits, each turned to all 32 positions.
            let (spacing, turn) = (i / 32, i as u32 % 32);
            let (near, far) = (1 + spacing, [11, 16, 21, 13, 18, 23, 15, 20][spacing]);
            patterns[i] = (1_u32 | 1 << near | 1 << far).rotate_left(turn);
            i += 1;
        }
        patterns
    };
    PATTERNS[usize::from((hash >> PATTERN_SHIFT) as u8)]
}

impl Buckets<'_> {
    pub(super) fn entries(self) -> usize {
        self.0.last().map_or(0, |end| end.start as usize)
    }

    /// Whether the filter of this hash's bucket lets it pass.
    #[inline(always)]
    pub(super) fn passes(self, hash: u64) -> bool {
        self.0[bucket_of(hash, self.0.len() - 1)].unset & filter_bits(hash) == 0
    }

    /// The entries in this hash's bucket.
    #[inline(always)]
    pub(super) fn range(self, hash: u64) -> Range<usize> {
        let at = bucket_of(hash, self.0.len() - 1);
        self.0[at].start as usize..self.0[at + 1].start as usize
    }
}

/// Appends `entries` to `sorted`, and their buckets to `buckets`, by a counting sort. Within a
/// bucket their order is reversed.
pub(super) fn sort_into<T: Copy>(
    entries: &[T],
    hash: impl Fn(&T) -> u64,
    buckets: &mut Vec<Bucket>,
    sorted: &mut Vec<T>,
    scratch: &mut Vec<u32>,
) {
    let count = entries.len() / ENTRIES_PER_BUCKET + 1;
    let (first_bucket, first_entry) = (buckets.len(), sorted.len());
    buckets.resize(first_bucket + count + 1, EMPTY);
    let buckets = &mut buckets[first_bucket..];
    scratch.clear();
    scratch.extend(entries.iter().map(|entry| {
        let hash = hash(entry);
        let at = bucket_of(hash, count);
        buckets[at].start += 1;
        buckets[at].unset &= !filter_bits(hash);
        at as u32
    }));
    (1..=count).for_each(|at| buckets[at].start += buckets[at - 1].start);
    sorted.extend_from_slice(entries);
    for (entry, &at) in entries.iter().zip(scratch.iter()) {
        let start = &mut buckets[at as usize].start;
        *start -= 1;
        sorted[first_entry + *start as usize] = *entry;
    }
}

/// Values that can be looked up.
pub(super) struct ValueSet<I> {
    buckets: Vec<Bucket>,
    pub(super) entries: Vec<Fraction<I>>,
}

impl<I: Int> ValueSet<I> {
    pub(super) fn new(entries: &[Fraction<I>]) -> Self {
        let (mut buckets, mut sorted) = (Vec::new(), Vec::new());
        sort_into(entries, |value| value.hash(), &mut buckets, &mut sorted, &mut Vec::new());
        Self { buckets, entries: sorted }
    }

    /// The entries that may have this value, last given first.
    #[inline(always)]
    pub(super) fn candidates(&self, value: Fraction<I>) -> &[Fraction<I>] {
        let (buckets, hash) = (Buckets(&self.buckets), value.hash());
        if buckets.passes(hash) { &self.entries[buckets.range(hash)] } else { &[] }
    }

    /// The same set with only one entry of each value.
    pub(super) fn distinct(&self) -> Self {
        let mut kept: Vec<Fraction<I>> = Vec::with_capacity(self.entries.len());
        for pair in self.buckets.windows(2) {
            let first = kept.len();
            for entry in &self.entries[pair[0].start as usize..pair[1].start as usize] {
                if !kept[first..].iter().any(|&other| I::same_value(other, *entry)) {
                    kept.push(*entry);
                }
            }
        }
        Self::new(&kept)
    }
}
