//! Numbers the different values that it is given, and finds them again.
//!
//! Which look-ups succeed is unpredictable, and a mispredicted branch would wait for a division and
//! two loads. So values are looked up in batches, one stage at a time, in loops without branches.

use std::hint::select_unpredictable;

use super::rows::ones;
use crate::engine::fraction::{Fraction, HASH_MULTIPLIER, Int};

/// A batch has a bit of one word for each value.
const BATCH: usize = u64::BITS as usize;
const SLOTS_PER_VALUE: usize = 4;
/// Whole values are found by position, unless they are sparser than this.
const MOST_WHOLES_PER_VALUE: usize = 16;
/// The number of no value. Real ones count from 1.
const ABSENT: u32 = 0;

/// What one value takes, with room to grow.
pub(super) const fn bytes_per_value<I>() -> usize {
    2 * (size_of::<Link<I>>() + SLOTS_PER_VALUE * size_of::<u32>())
}

#[derive(Clone, Copy)]
struct Link<I> {
    value: Fraction<I>,
    /// The next value in the same slot.
    next: u32,
}

#[derive(Clone)]
pub(super) struct Numbering<I> {
    /// A power of two of them.
    slots: Vec<u32>,
    links: Vec<Link<I>>,
    /// The number of each whole value, and then [`ABSENT`]; or nothing.
    wholes: Vec<u32>,
}

impl<I: Int> Numbering<I> {
    pub(super) fn with_room(values: usize) -> Self {
        let mut links = Vec::with_capacity(values + 1);
        links.push(Link { value: Fraction::default(), next: ABSENT });
        Self {
            slots: vec![ABSENT; (SLOTS_PER_VALUE * (values + 1)).next_power_of_two()],
            links,
            wholes: Vec::new(),
        }
    }

    /// One more than the last number.
    pub(super) fn end(&self) -> usize {
        self.links.len()
    }

    /// The values with their numbers.
    pub(super) fn iter(&self) -> impl Iterator<Item = (usize, Fraction<I>)> {
        self.links.iter().map(|link| link.value).enumerate().skip(1)
    }

    #[inline(always)]
    fn slot(&self, value: Fraction<I>) -> usize {
        let hash = value.approx().to_bits().rotate_left(32).wrapping_mul(HASH_MULTIPLIER);
        (hash >> (u64::BITS - self.slots.len().trailing_zeros())) as usize
    }

    /// Readies it for look-ups of whole values alone. It takes no new value after that.
    pub(super) fn list_wholes(&mut self) {
        let largest = self.iter().map(|(_, value)| value.n.capped() as usize).max().unwrap_or(0);
        if largest / MOST_WHOLES_PER_VALUE < self.end() {
            let mut wholes: Vec<u32> = vec![ABSENT; largest + 2];
            self.iter()
                .for_each(|(number, value)| wholes[value.n.capped() as usize] = number as u32);
            self.wholes = wholes;
        }
    }

    /// Visits the position and the number of each of these values that it holds.
    #[inline(always)]
    pub(super) fn find(&self, values: &[Fraction<I>], mut visit: impl FnMut(usize, u32)) {
        let mut numbers = [ABSENT; BATCH];
        for (batch, values) in values.chunks(BATCH).enumerate() {
            let found = self.find_batch(values, &mut numbers);
            ones(found).for_each(|at| visit(batch * BATCH + at, numbers[at % BATCH]));
        }
    }

    /// Returns a bit for each value that it holds, and gives the numbers of those.
    #[inline(never)]
    fn find_batch(&self, values: &[Fraction<I>], numbers: &mut [u32; BATCH]) -> u64 {
        let present = |bits: u64, number: u32| 2 * bits + u64::from(number != ABSENT);
        if let Some(last) = self.wholes.len().checked_sub(1) {
            numbers
                .iter_mut()
                .zip(values)
                .for_each(|(at, value)| *at = value.n.at_most(last as u32));
            return numbers[..values.len()].iter_mut().rev().fold(0, |bits, number| {
                *number = self.wholes[*number as usize];
                present(bits, *number)
            });
        }
        numbers.iter_mut().zip(values).for_each(|(at, &value)| *at = self.slot(value) as u32);
        let mut open = numbers[..values.len()].iter_mut().rev().fold(0, |bits, number| {
            *number = self.slots[*number as usize];
            present(bits, *number)
        });
        let mut found: u64 = 0;
        while open != 0 {
            for at in ones(std::mem::take(&mut open)) {
                let number = &mut numbers[at % BATCH];
                let Link { value, next } = self.links[*number as usize];
                let same = I::same_value(value, values[at]);
                *number = select_unpredictable(same, *number, next);
                found |= u64::from(same) << at;
                open |= u64::from(!same & (next != ABSENT)) << at;
            }
        }
        found
    }

    /// The number of a value, new or not. Of its spellings the one in the lowest terms is kept, so
    /// that it is within the [bound](crate::engine::fraction) of every hand that leads to it.
    #[inline(always)]
    pub(super) fn add(&mut self, value: Fraction<I>) -> u32 {
        let slot = self.slot(value);
        let mut number = self.slots[slot];
        while number != ABSENT {
            let kept = &mut self.links[number as usize];
            if I::same_value(kept.value, value) {
                kept.value = select_unpredictable(value.d < kept.value.d, value, kept.value);
                return number;
            }
            number = kept.next;
        }
        let number = self.links.len() as u32;
        self.links.push(Link { value, next: std::mem::replace(&mut self.slots[slot], number) });
        if SLOTS_PER_VALUE * self.links.len() > self.slots.len() {
            self.grow();
        }
        number
    }

    #[cold]
    fn grow(&mut self) {
        self.slots = vec![ABSENT; 2 * self.slots.len()];
        for number in 1..self.links.len() {
            let slot = self.slot(self.links[number].value);
            self.links[number].next = std::mem::replace(&mut self.slots[slot], number as u32);
        }
    }
}
