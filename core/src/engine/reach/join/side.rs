//! The small groups of a backward join: their operands, and the way from a large group's row to
//! the rows of the hands that it makes with each of them.
//!
//! A large group's row has a *column* for each small group, as wide as a hand's row. Where that is
//! wide, there is a column for each value instead, which all the small groups that make it share.

use std::ops::Range;

use super::index::SmallValue;
use super::lists::Operands;
use super::numbering::Numbering;
use super::rows::{Marks, RowLayout, Rows, WORD};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::reach::steps::{only_products, only_sums};
use crate::game::{Deal, Deals, MAX_CARDS, Moves};

const MOST_SMALL_CARDS: usize = MAX_CARDS / 2;
type Places = [u32; MOST_SMALL_CARDS];
/// For each card of a small group, by its place in the span: what it takes off a row's number.
type RankParts = [Vec<u32>; MOST_SMALL_CARDS];

/// Whether small groups of this size share columns, for hands with rows of this layout.
pub(super) fn shares_columns(size: usize, layout: RowLayout) -> bool {
    size > 1 && !layout.is_packed()
}

/// Gathers small groups, in order, into a [`Side`].
pub(super) struct SideBuilder<I> {
    pub(super) side: Side,
    moves: Moves,
    pub(super) operands: Vec<SmallValue<I>>,
    /// Numbers the shared columns, from 1.
    values: Numbering<I>,
}

pub(super) struct Side {
    size: usize,
    layout: RowLayout,
    groups: Vec<Places>,
    /// The places that each card of the groups lies among.
    spans: [Range<u32>; MOST_SMALL_CARDS],
    /// If columns are shared: the words that each group's start at, and where its part of that list starts.
    columns: Vec<u32>,
    starts: Vec<u32>,
    /// The bits in a large group's row.
    pub(super) width: usize,
}

impl Side {
    pub(super) fn len(&self) -> usize {
        self.groups.len()
    }
}

impl<I: Int> SideBuilder<I> {
    pub(super) fn new(size: usize, layout: RowLayout, moves: Moves) -> Self {
        let (groups, columns, spans) = Default::default();
        let side = Side { size, layout, groups, spans, columns, starts: vec![0], width: 0 };
        Self { side, moves, operands: Vec::new(), values: Numbering::with_room(0) }
    }

    pub(super) fn add(&mut self, deal: &Deal, values: Operands<'_, I>) {
        let moves = self.moves;
        if self.side.size == 1 {
            self.add_operand(values.all[0], moves);
        } else {
            values.terms.iter().for_each(|&term| self.add_operand(term, only_sums(moves)));
            values
                .factors
                .iter()
                .for_each(|&factor| self.add_operand(factor, only_products(moves)));
        }
        let side = &mut self.side;
        let places: Places = std::array::from_fn(|at| deal.places[at]);
        for (span, place) in side.spans.iter_mut().zip(places) {
            let start = if side.groups.is_empty() { place } else { span.start.min(place) };
            *span = start..span.end.max(place + 1);
        }
        side.groups.push(places);
        let columns = if shares_columns(side.size, side.layout) {
            let mut own = side.columns.split_off(side.starts[side.starts.len() - 1] as usize);
            own.sort_unstable();
            own.dedup();
            side.columns.extend(own);
            side.starts.push(side.columns.len() as u32);
            self.operands.len()
        } else {
            side.groups.len()
        };
        side.width = columns * side.layout.stride;
    }

    fn add_operand(&mut self, value: Fraction<I>, moves: Moves) {
        let side = &mut self.side;
        let mut column = side.groups.len();
        if shares_columns(side.size, side.layout) {
            column = self.values.add(value) as usize - 1;
            side.columns.push((column * side.layout.words) as u32);
            if let Some(shared) = self.operands.get_mut(column) {
                shared.value = if value.d < shared.value.d { value } else { shared.value };
                shared.moves.ops = shared.moves.ops.or(moves.ops);
                return;
            }
        }
        self.operands.push(SmallValue {
            value,
            moves,
            offset: (column * side.layout.stride) as u32,
        });
    }
}

/// One thread's memory for [`Spread`].
#[derive(Default)]
pub(super) struct SpreadMemory {
    pub(super) marks: Marks,
    parts: RankParts,
}

/// Spreads large groups' rows over the rows of the hands.
///
/// The hands after `a b c` are those that first differ by a larger card, so they number
/// `later(3, a) + later(2, b) + later(1, c)`. Given the large group, each card of a small one thus
/// adds a part that depends only on its place, and no hand is ever sorted.
pub(super) struct Spread<'a> {
    pub(super) deals: &'a Deals,
    /// `later[k][p]` is the low bits of the number of groups of `k` cards from places after `p`.
    pub(super) later: &'a [Vec<u32>],
    pub(super) side: &'a Side,
    pub(super) rows: &'a Rows,
    /// Whether so many rows are full that it pays to look before working out a large group.
    pub(super) mostly_full: bool,
}

impl Spread<'_> {
    /// Whether a large group may still add to some row.
    pub(super) fn wants(&self, large: &Deal, memory: &mut SpreadMemory) -> bool {
        if !self.mostly_full {
            return true;
        }
        let (large, parts) = (&large.places[..large.hand.len()], &mut memory.parts);
        let base = self.prepare(large, parts);
        let hands = self
            .side
            .groups
            .iter()
            .filter_map(|small| self.row_of(&small[..self.side.size], large, base, parts));
        hands.into_iter().any(|hand| !self.rows.is_full(hand))
    }

    /// The row of two groups together, if the deck holds them.
    #[inline(always)]
    fn row_of(&self, small: &[u32], large: &[u32], base: u32, parts: &RankParts) -> Option<usize> {
        let part = |at: usize| parts[at][(small[at] - self.side.spans[at].start) as usize];
        let row = (0..small.len()).map(part).fold(base, u32::wrapping_sub);
        self.deals.holds_both(small, large).then_some(row as usize)
    }

    pub(super) fn spread(&self, large: &Deal, row: &[u64], memory: &mut SpreadMemory) {
        if row.iter().all(|&word| word == 0) {
            return;
        }
        match self.side.size {
            1 => self.spread_for::<1>(large, row, memory),
            2 => self.spread_for::<2>(large, row, memory),
            3 => self.spread_for::<3>(large, row, memory),
            _ => self.spread_for::<4>(large, row, memory),
        }
    }

    fn spread_for<const SIZE: usize>(&self, large: &Deal, row: &[u64], memory: &mut SpreadMemory) {
        let Self { side, rows, .. } = *self;
        let large = &large.places[..large.hand.len()];
        let base = self.prepare(large, &mut memory.parts);
        let SpreadMemory { marks, parts } = memory;
        let row_with = |group: usize| self.row_of(&side.groups[group][..SIZE], large, base, parts);
        let RowLayout { stride, words, mask } = side.layout;
        // Halves can swap, so the small one sorts first.
        let swaps = SIZE > 1 && SIZE == large.len();
        let count = match swaps {
            true => side.groups.partition_point(|small| &small[..SIZE] <= large),
            false => side.groups.len(),
        };
        if side.layout.is_packed() {
            let per_word = WORD / stride;
            for (at, mut word) in row.iter().copied().enumerate().take(count.div_ceil(per_word)) {
                while word != 0 {
                    let shift = word.trailing_zeros() as usize & !(stride - 1);
                    if let Some(hand) = row_with(at * per_word + (shift >> stride.trailing_zeros()))
                    {
                        marks.add(rows, hand, 0, word >> shift & mask);
                    }
                    word &= !(mask << shift);
                }
            }
            return;
        }
        for group in 0..count {
            let Some(hand) = row_with(group) else { continue };
            if SIZE == 1 {
                marks.add_row(rows, hand, &row[group * words..][..words]);
                continue;
            }
            let columns =
                &side.columns[side.starts[group] as usize..side.starts[group + 1] as usize];
            let mut word: usize = 0;
            let mut put = |word: &mut usize, bits: u64| {
                marks.add(rows, hand, *word, bits);
                *word += 1;
            };
            while word + 8 <= words {
                gather::<8>(&row[word..], columns)
                    .into_iter()
                    .for_each(|bits| put(&mut word, bits));
            }
            while word + 2 <= words {
                gather::<2>(&row[word..], columns)
                    .into_iter()
                    .for_each(|bits| put(&mut word, bits));
            }
            if word < words {
                let [bits] = gather::<1>(&row[word..], columns);
                put(&mut word, bits);
            }
        }
    }

    /// Fills in the parts, and returns the number that they are taken from.
    fn prepare(&self, large: &[u32], parts: &mut RankParts) -> u32 {
        let (small, size) = (self.side.size, self.side.size + large.len());
        // What the large group's card `at` adds, with so many small cards before it.
        let added = |at: usize, before: usize| self.later[size - at - before][large[at] as usize];
        for (before, (parts, span)) in
            parts.iter_mut().zip(&self.side.spans).take(small).enumerate()
        {
            parts.clear();
            let (mut from, mut passed): (u32, u32) = (span.start, 0);
            for at in 0..=large.len() {
                let to = large.get(at).map_or(span.end, |&place| (place + 1).clamp(from, span.end));
                let own = &self.later[size - at - before][from as usize..to as usize];
                parts.extend(own.iter().map(|own| own.wrapping_add(passed)));
                if at < large.len() {
                    passed =
                        passed.wrapping_add(added(at, before)).wrapping_sub(added(at, before + 1));
                }
                from = to;
            }
        }
        let last = (self.deals.count_of(size) - 1 - self.rows.first) as u32;
        (0..large.len()).map(|at| added(at, small)).fold(last, u32::wrapping_sub)
    }
}

/// The bits that any of these columns has in its first few words, which stay in registers.
#[inline(always)]
fn gather<const WORDS: usize>(row: &[u64], columns: &[u32]) -> [u64; WORDS] {
    let mut any = [0; WORDS];
    for &column in columns {
        any.iter_mut().zip(&row[column as usize..][..WORDS]).for_each(|(any, word)| *any |= word);
    }
    any
}
