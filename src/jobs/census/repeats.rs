//! Which deals of a sample give a hand that an earlier one gave. Their solutions are not listed again.
//!
//! The sample is dealt from its start, so that a shard gives what a single run would. If its different
//! hands do not fit the memory, it is dealt several times, each time for a part of them.

use std::hash::BuildHasher;
use std::ops::Range;

use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashSet};

use crate::error::Result;
use crate::game::{Hand, Selection};
use crate::jobs::Share;
use crate::observer::Observer;
use crate::parallel::{chunks, in_order};
use crate::solver::shuffle::mix;

const DEALS_PER_CHUNK: usize = 4096;
/// What a hand takes in a set that has just grown.
const BYTES_PER_HAND: u128 = 3 * size_of::<Hand>() as u128;
/// So little memory would only multiply the work.
const LEAST_HANDS: u128 = 1 << 16;

/// A bit for each deal of a share. The default has no repeats.
#[derive(Default)]
pub(super) struct Repeats {
    first: u128,
    bits: Vec<u64>,
}

impl Repeats {
    pub(super) fn find(
        hands: &Selection,
        share: &Share<'_>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let Range { start: first, end } = share.numbers;
        let different = if hands.in_order { end } else { end.min(hands.deals.count()) };
        let room = (u128::from(share.scope.budget.bytes) / BYTES_PER_HAND).max(LEAST_HANDS);
        let passes = different.div_ceil(room) as u64;
        let mut bits: Vec<u64> = vec![0; share.len().div_ceil(64) as usize];
        observer.begin(Some((end as u64).saturating_mul(passes)), "deals compared");
        for pass in 0..passes {
            let work = |(): &mut (), numbers: Range<u128>| {
                let count = (numbers.end - numbers.start) as u64;
                let dealt = numbers.map(|number| (number, hands.at(number).hand));
                let own =
                    dealt.filter(|(_, hand)| mix(FxBuildHasher.hash_one(hand)) % passes == pass);
                (own.collect_vec(), count)
            };
            let mut seen: FxHashSet<Hand> = FxHashSet::default();
            in_order(
                chunks(0..end, DEALS_PER_CHUNK),
                || (),
                work,
                |(dealt, count)| {
                    let again = dealt.into_iter().filter(|&(_, hand)| !seen.insert(hand));
                    for at in again.filter_map(|(number, _)| number.checked_sub(first)) {
                        bits[(at / 64) as usize] |= 1 << (at % 64);
                    }
                    observer.step(count).map(|()| true)
                },
            )?;
        }
        Ok(Self { first, bits })
    }

    #[inline(always)]
    pub(super) fn has(&self, number: u128) -> bool {
        let at = (number - self.first) as u64;
        self.bits.get((at / 64) as usize).is_some_and(|word| word >> (at % 64) & 1 == 1)
    }
}
