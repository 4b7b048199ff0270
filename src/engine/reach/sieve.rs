//! Four-card hands from a large deck, found from the target's side.
//!
//! Searching a hand takes some 300 look-ups, and from a large deck most hands have no solution. But
//! every solution joins two cards first, and the other two cards fix what that pair must make. For
//! 24 with the cards 3 and 8 outside, one such value is 8/3; the index of all pairs says that
//! `3 8`, `6 16`, `9 24` and so on make it, which marks all of those hands at once.
//!
//! Hands are sieved in blocks that share their smallest card, so memory stays bounded and a shard
//! sieves only its own blocks.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, Weak};

use super::steps::{needs, results};
use crate::engine::Scope;
use crate::engine::buckets::Index;
use crate::engine::fraction::{Fraction, Width};
use crate::game::{Deal, Deals, Moves, Ops, Targets};
use crate::parallel::lock;

/// The most values that two cards make, counting each alone.
const VALUES_PER_PAIR: f64 = 7.0;
/// An entry of the index of pairs, with its bucket and the copy that it is sorted from.
const BYTES_PER_VALUE: f64 = 56.0;
/// A thread keeps the block that it reads, and one ahead.
const BLOCKS_PER_THREAD: usize = 2;
/// The time, in look-ups, to index one pair, and to sieve two outer cards for one target.
const LOOKUPS_TO_INDEX: f64 = 100.0;
const LOOKUPS_TO_SIEVE: f64 = 150.0;
/// The time that a census takes over a hand that the sieve would rule out.
const LOOKUPS_TO_SCREEN: f64 = 100.0;
/// A block's bits must be few enough to number in 32 bits.
const MOST_BITS: f64 = 4e9;

/// The hands that share their smallest card.
struct Block {
    /// The place of that card.
    place: u32,
    /// For each target, a bit for each way to choose the three other cards.
    marks: Vec<OnceLock<Vec<u64>>>,
    /// How many of the targets some thread has begun to sieve.
    claimed: AtomicUsize,
}

pub(crate) struct Sieve<'a> {
    cards: &'a [u32],
    moves: Moves,
    targets: Vec<u32>,
    /// The value of each pair of places.
    pairs: Index<f64, [u32; 2]>,
    /// The blocks that some thread keeps, by the place of their smallest card.
    blocks: Mutex<Vec<Weak<Block>>>,
}

/// The blocks that one thread keeps alive.
#[derive(Default)]
pub(crate) struct Cursor {
    reading: Option<Arc<Block>>,
    /// A later one, which it worked on while another thread finished the one before.
    ahead: Option<Arc<Block>>,
}

impl<'a> Sieve<'a> {
    /// The memory that a sieve would take, if it is faster than `lookups` for each hand.
    pub(in crate::engine) fn bytes_if_faster(
        scope: &Scope<'_>,
        targets: &Targets,
        lookups: f64,
    ) -> Option<f64> {
        let deals = scope.deals;
        if deals.size() != 4
            || Width::of(&deals.largest(), targets.largest()).ok()? != Width::Narrow
        {
            return None;
        }
        let (pairs, triples, count) = (scope.slots(2), scope.slots(3), targets.len() as f64);
        // A shard sieves only its share of the deck, but always a whole block.
        let sieved = (scope.hands / deals.count() as f64 * triples).max(pairs);
        let time = LOOKUPS_TO_SIEVE * count * sieved + LOOKUPS_TO_INDEX * pairs;
        let blocks = (BLOCKS_PER_THREAD * rayon::current_num_threads()) as f64;
        let bytes = pairs * VALUES_PER_PAIR * BYTES_PER_VALUE + count * triples / 8.0 * blocks;
        (time < lookups * scope.hands && triples < MOST_BITS).then_some(bytes)
    }

    /// The memory that a census's sieve would take, if it pays and leaves room for the tables.
    pub(crate) fn bytes_for_census(scope: &Scope<'_>, target: u32) -> Option<u64> {
        let bytes = Self::bytes_if_faster(scope, &Targets::only(target), LOOKUPS_TO_SCREEN)?;
        Some(bytes as u64).filter(|&bytes| bytes < scope.memory.0 / 2)
    }

    pub(crate) fn for_target(deals: &'a Deals, moves: Moves, target: u32) -> Self {
        Self::new(deals, moves, &Targets::only(target))
    }

    pub(super) fn new(deals: &'a Deals, moves: Moves, targets: &Targets) -> Self {
        let cards = deals.cards();
        let mut pairs: Vec<(Fraction<f64>, [u32; 2])> = Vec::new();
        for (c, &first) in (0..).zip(cards) {
            for (d, &second) in (c..).zip(&cards[c as usize..]) {
                results(moves, Fraction::from(first), Fraction::from(second), |value| {
                    pairs.push((value, [c, d]))
                });
            }
        }
        Self {
            cards,
            moves,
            targets: targets.iter().filter(|&target| target > 0).collect(),
            pairs: Index::new(&pairs),
            blocks: Mutex::new(cards.iter().map(|_| Weak::new()).collect()),
        }
    }

    /// A hand with a 0 gets no verdict, since 0 times anything is 0 and no index can list that.
    #[inline(always)]
    pub(super) fn covers(deal: &Deal) -> bool {
        deal.hand[0] > 0
    }

    /// Whether a hand is known to make none of the targets.
    #[inline(always)]
    pub(crate) fn rules_out(&self, deal: &Deal, cursor: &mut Cursor) -> bool {
        Self::covers(deal) && self.verdicts(deal, cursor).all(|(_, made)| !made)
    }

    /// Each target above 0, and whether a [covered](Self::covers) hand makes it.
    #[inline(always)]
    pub(super) fn verdicts<'c>(
        &'c self,
        deal: &Deal,
        cursor: &'c mut Cursor,
    ) -> impl Iterator<Item = (u32, bool)> + 'c {
        let [a, b, c, d, ..] = deal.places;
        if cursor.reading.as_ref().is_none_or(|block| block.place != a) {
            self.enter(a, cursor);
        }
        let block = cursor.reading.as_ref().expect("it has just been entered");
        let bit = self.bit(b, c, d);
        self.targets.iter().zip(&block.marks).map(
            #[inline(always)]
            move |(&target, marks)| {
                let words = marks.get_or_init(move || self.sieve(a, target));
                (target, words[bit / 64] >> (bit % 64) & 1 == 1)
            },
        )
    }

    /// Moves to a block, and shares its targets with other threads. Rather than wait for them to
    /// finish theirs, this one starts on the next block.
    #[cold]
    fn enter(&self, place: u32, cursor: &mut Cursor) {
        let block = cursor.reading.insert(self.block(place));
        cursor.ahead.take_if(|ahead| ahead.place <= place);
        while self.sieve_unclaimed(block) {}
        let unfinished = || block.marks.iter().any(|marks| marks.get().is_none());
        if unfinished() && (place as usize) + 1 < self.cards.len() {
            let ahead = cursor.ahead.get_or_insert_with(|| self.block(place + 1));
            while self.sieve_unclaimed(ahead) && unfinished() {}
        }
    }

    /// Sieves a block for one target, unless all are taken.
    fn sieve_unclaimed(&self, block: &Block) -> bool {
        let at = block.claimed.fetch_add(1, Relaxed);
        let Some(marks) = block.marks.get(at) else { return false };
        marks.get_or_init(|| self.sieve(block.place, self.targets[at]));
        true
    }

    fn block(&self, place: u32) -> Arc<Block> {
        let shared = &mut lock(&self.blocks)[place as usize];
        let block = shared.upgrade().unwrap_or_else(|| {
            let marks = self.targets.iter().map(|_| OnceLock::new()).collect();
            Arc::new(Block { place, marks, claimed: AtomicUsize::new(0) })
        });
        *shared = Arc::downgrade(&block);
        block
    }

    /// The bit of the ascending places `b c d`. Counting from the top keeps a block's bits together.
    #[inline(always)]
    fn bit(&self, b: u32, c: u32, d: u32) -> usize {
        let [b, c, d] = [b, c, d].map(|place| self.cards.len() as u64 - 1 - u64::from(place));
        (b * (b + 1) * (b + 2) / 6 + c * (c + 1) / 2 + d) as usize
    }

    /// Marks the hands that make `target` and whose smallest card is at place `a`.
    fn sieve(&self, a: u32, target: u32) -> Vec<u64> {
        let moves = self.moves;
        let mut words: Vec<u64> = vec![0; self.bit(a, a, a) / 64 + 1];
        let mut mark = |b: u32, c: u32, d: u32| {
            let (low, high) = (b.min(c).min(d), b.max(c).max(d));
            let bit = self.bit(low, b + c + d - low - high, high);
            words[bit / 64] |= 1 << (bit % 64);
        };
        let others =
            || (a..).zip(self.cards[a as usize..].iter().map(|&card| Fraction::<f64>::from(card)));
        let (target, smallest) = (Fraction::from(target), Fraction::from(self.cards[a as usize]));
        let mut last_steps: Vec<(Fraction<f64>, u32)> = Vec::new();
        others()
            .for_each(|(c, card)| needs(moves, target, card, |need| last_steps.push((need, c))));
        let last_steps = Index::new(&last_steps);
        for (b, card) in others() {
            // The smallest card is outside the first pair, with `b`.
            let mut meet = |need: Fraction<f64>| {
                let candidates =
                    self.pairs.candidates(need).iter().take_while(|(_, [c, _])| *c >= a);
                candidates
                    .filter(|(value, _)| value.equals(need))
                    .for_each(|&(_, [c, d])| mark(b, c, d));
            };
            needs(moves, target, smallest, |need| needs(moves, need, card, &mut meet));
            needs(moves, target, card, |need| needs(moves, need, smallest, &mut meet));
            results(moves, smallest, card, |pair| needs(moves, target, pair, &mut meet));
            // The smallest card is in the first pair, with `b`; then comes `d`, and last `c`.
            for (first_step, second_step) in first_two_steps(moves) {
                results(first_step, smallest, card, |pair| {
                    for (d, third) in others() {
                        results(
                            second_step,
                            pair,
                            third,
                            #[inline(always)]
                            |value| {
                                for &(need, c) in last_steps.candidates(value) {
                                    if need.equals(value) {
                                        mark(b, c, d);
                                    }
                                }
                            },
                        );
                    }
                });
            }
        }
        words
    }
}

/// The rules for the first two steps of a chain that starts from the smallest card. Two steps of a
/// kind can be reordered so that it comes later, except that `a * b / d` may need `a` to be whole.
fn first_two_steps(moves: Moves) -> [(Moves, Moves); 2] {
    let sums = Moves { ops: Ops { multiply: false, divide: false, ..moves.ops }, ..moves };
    let products = Moves { ops: Ops { add: false, subtract: false, ..moves.ops }, ..moves };
    [(sums, products), (products, if moves.whole_steps() { moves } else { sums })]
}
