//! The values that groups are asked for, and the bits of a row that each one sets.

use super::numbering::Numbering;
use super::rows::{WORD, set};
use super::shifts::Shifts;
use crate::engine::fraction::{Fraction, Int};
use crate::game::Targets;

/// A value with a bit in every few words of the row keeps a whole row, which is faster to copy.
const WORDS_PER_BIT_WHEN_DENSE: usize = 3;
/// A value's bits are copied this many at a time, so that most take one turn of the loop.
const BITS_AT_ONCE: usize = 8;
/// How many bits are gathered before they are set.
const GATHERED_BITS: usize = 1024;

pub(super) enum Goals<'a, I> {
    /// Each sets the bit of its position.
    Targets(&'a Targets),
    Needs(&'a Needs<I>),
}

/// What a group must make, for some operand to turn it into some goal.
pub(super) struct Needs<I> {
    values: Numbering<I>,
    /// By value: where its bits start in `bits`, and its row in `dense`. That at 0 is none.
    extents: Vec<(u32, u32)>,
    /// It ends in padding, for the last value's copy.
    bits: Vec<u32>,
    dense: Vec<u64>,
    /// What every group gets: 0 times anything is 0.
    always: Vec<u64>,
    width: usize,
    shifts: Option<Shifts>,
}

/// One thread's memory for the row of one group.
#[derive(Default)]
pub(super) struct Marker {
    pub(super) row: Vec<u64>,
    /// By value: whether the group has been seen to make it.
    seen: Vec<bool>,
    /// The first `count` are those values.
    found: Vec<u32>,
    count: usize,
    gathered: Vec<u32>,
}

impl<I: Int> Goals<'_, I> {
    /// The bits in a row.
    pub(super) fn width(&self) -> usize {
        match self {
            Self::Targets(targets) => targets.len(),
            Self::Needs(needs) => needs.width,
        }
    }

    /// The pairs of a value and a bit.
    pub(super) fn entries(&self) -> usize {
        match self {
            Self::Targets(targets) => targets.len(),
            Self::Needs(needs) => needs.bits.len() - BITS_AT_ONCE,
        }
    }

    /// Visits each value, with a number for [`Self::for_each_bit`].
    #[inline(always)]
    pub(super) fn for_each(&self, mut visit: impl FnMut(u32, Fraction<I>)) {
        match self {
            Self::Targets(targets) => {
                (0..).zip(targets.iter()).for_each(|(at, target)| visit(at, Fraction::from(target)))
            }
            Self::Needs(needs) => {
                needs.values.iter().for_each(|(number, value)| visit(number as u32, value))
            }
        }
    }

    #[inline(always)]
    pub(super) fn for_each_bit(&self, goal: u32, mut visit: impl FnMut(u32)) {
        match self {
            Self::Targets(_) => visit(goal),
            Self::Needs(needs) => needs.bits_of(goal as usize).iter().copied().for_each(visit),
        }
    }

    /// Starts a group's row.
    pub(super) fn start(&self, marker: &mut Marker) {
        match self {
            Self::Targets(targets) => {
                marker.row.clear();
                marker.row.resize(targets.len().div_ceil(WORD), 0);
            }
            Self::Needs(needs) => {
                marker.row.clone_from(&needs.always);
                marker.seen.resize(needs.values.end(), false);
            }
        }
    }

    /// Notes some values that the group makes.
    pub(super) fn offer(&self, values: &[Fraction<I>], marker: &mut Marker) {
        if marker.found.len() < marker.count + values.len() {
            marker.found.resize(marker.count + values.len(), 0);
        }
        let (found, mut count) = (&mut marker.found[marker.count..][..values.len()], 0);
        // No loop has a branch, since which values are wanted is unpredictable.
        match self {
            Self::Targets(targets) => {
                let (least, beyond) = (targets.smallest(), targets.largest() + 1);
                for (whole, value) in found.iter_mut().zip(values) {
                    let quotient = I::near_quotient(value.n, value.d);
                    let exact =
                        if quotient * value.d == value.n { quotient } else { beyond.into() };
                    *whole = exact.at_most(beyond);
                }
                for at in 0..found.len() {
                    let whole = found[at];
                    found[count] = whole;
                    count += usize::from((least <= whole) & (whole < beyond));
                }
                let positions = found[..count].iter().filter_map(|&whole| targets.position(whole));
                positions.for_each(|position| set(&mut marker.row, position));
            }
            Self::Needs(needs) => {
                let seen = &mut marker.seen[..];
                needs.values.find(values, |_, number| {
                    found[count] = number;
                    count += usize::from(!std::mem::replace(&mut seen[number as usize], true));
                });
                marker.count += count;
            }
        }
    }

    /// Whether it is already known that the group makes them all.
    pub(super) fn are_met(&self, marker: &Marker) -> bool {
        let Self::Targets(targets) = self else { return false };
        let (full, last) = marker.row.split_at(targets.len() / WORD);
        full.iter().all(|&word| word == u64::MAX)
            && last.iter().all(|word| word.trailing_ones() as usize == targets.len() % WORD)
    }

    /// Completes the row.
    pub(super) fn finish(&self, marker: &mut Marker) {
        let Self::Needs(needs) = self else { return };
        marker.gathered.resize(GATHERED_BITS + BITS_AT_ONCE, 0);
        let (row, gathered, mut count) = (&mut marker.row[..], &mut marker.gathered[..], 0);
        for &number in &marker.found[..std::mem::take(&mut marker.count)] {
            marker.seen[number as usize] = false;
            let ((start, dense), (end, _)) =
                (needs.extents[number as usize], needs.extents[number as usize + 1]);
            if dense > 0 {
                row.iter_mut()
                    .zip(&needs.dense[dense as usize..])
                    .for_each(|(word, more)| *word |= more);
                continue;
            }
            let (mut start, end) = (start as usize, end as usize);
            loop {
                gathered[count..][..BITS_AT_ONCE]
                    .copy_from_slice(&needs.bits[start..][..BITS_AT_ONCE]);
                count += BITS_AT_ONCE.min(end - start);
                if count >= GATHERED_BITS {
                    gathered[..std::mem::take(&mut count)].iter().for_each(|&bit| set(row, bit));
                }
                start += BITS_AT_ONCE;
                if start >= end {
                    break;
                }
            }
        }
        gathered[..count].iter().for_each(|&bit| set(row, bit));
        if let Some(shifts) = &needs.shifts {
            shifts.apply(&mut marker.row);
        }
    }
}

impl<I: Int> Needs<I> {
    /// Each entry is the number of a value, and a bit that it sets.
    pub(super) fn new(
        values: Numbering<I>,
        entries: &[Vec<(u32, u32)>],
        (always, width): (Vec<u64>, usize),
        shifts: Option<Shifts>,
    ) -> Self {
        // A counting sort.
        let mut extents: Vec<(u32, u32)> = vec![(0, 0); values.end() + 1];
        entries.iter().flatten().for_each(|&(number, _)| extents[number as usize].0 += 1);
        (1..extents.len()).for_each(|at| extents[at].0 += extents[at - 1].0);
        let mut bits: Vec<u32> = vec![0; extents[values.end()].0 as usize + BITS_AT_ONCE];
        entries.iter().flatten().for_each(|&(number, bit)| {
            let start = &mut extents[number as usize].0;
            *start -= 1;
            bits[*start as usize] = bit;
        });
        let mut needs = Self { values, extents, bits, dense: Vec::new(), always, width, shifts };
        needs.make_dense_rows();
        needs
    }

    fn make_dense_rows(&mut self) {
        let (mut dense, words): (Vec<u64>, usize) = (vec![0], self.always.len());
        for number in 0..self.values.end() {
            if WORDS_PER_BIT_WHEN_DENSE * self.bits_of(number).len() > words {
                let start = dense.len();
                dense.resize(start + words, 0);
                self.bits_of(number).iter().for_each(|&bit| set(&mut dense[start..], bit));
                self.extents[number].1 = start as u32;
            }
        }
        self.dense = dense;
    }

    #[inline(always)]
    fn bits_of(&self, number: usize) -> &[u32] {
        &self.bits[self.extents[number].0 as usize..self.extents[number + 1].0 as usize]
    }
}
