//! The values of a group: listed once if it is small, and streamed in batches if it is not.
//!
//! Most pairs of values need never meet. `2 25` makes 27, but 27 is added to nothing, since adding 2
//! and then 25 does that already. So where both sides have several cards, sums take only *terms*,
//! which are no sum of a card and the others, and products take only *factors*. Where cards may be
//! left out, only the *fresh* values take any step: those that no fewer of the cards make.

use super::numbering::Numbering;
use crate::engine::fraction::{Fraction, Int};
use crate::engine::reach::store::Shelf;
use crate::engine::shape::{Cards, Shape};
use crate::game::{Hand, MAX_CARDS, Moves};

/// How many values are gathered before they are passed on: few enough for the nearest cache.
const BATCH: usize = 256;
/// The largest group that is listed for one larger group alone.
const MOST_OWN_CARDS: usize = MAX_CARDS / 2;

/// How a value was made, as far as that spares it some steps. These are bits.
type Origin = u8;
const OTHERWISE: Origin = 0;
const BY_FEWER_CARDS: Origin = 1;
const BY_ADDING_A_CARD: Origin = 2;
const BY_SCALING_BY_A_CARD: Origin = 4;

/// Some sizes for the smaller side of a cut, as a bit for each.
pub(super) type Sizes = u8;
pub(super) const ALL_SIZES: Sizes = Sizes::MAX;

type Visit<'v, I> = dyn FnMut(&[Fraction<I>], Origin) + 'v;
/// A batch for each level of a stream.
pub(super) type Batches<I> = [Vec<Fraction<I>>; MAX_CARDS];

/// Values, and those of them that each kind of step takes.
#[derive(Clone, Copy)]
pub(super) struct Operands<'a, I> {
    pub(super) all: &'a [Fraction<I>],
    pub(super) fresh: &'a [Fraction<I>],
    pub(super) terms: &'a [Fraction<I>],
    pub(super) factors: &'a [Fraction<I>],
}

impl<'a, I> Operands<'a, I> {
    fn of_batch(all: &'a [Fraction<I>], origin: Origin) -> Self {
        let unless =
            |spared: Origin| if origin & (spared | BY_FEWER_CARDS) == 0 { all } else { &[] };
        Self {
            all,
            fresh: unless(BY_FEWER_CARDS),
            terms: unless(BY_ADDING_A_CARD),
            factors: unless(BY_SCALING_BY_A_CARD),
        }
    }
}

/// A group's different values, in five parts: those that are not fresh, those that are neither
/// terms nor factors, terms, those that are both, and factors.
pub(super) struct ValueList<I> {
    values: Box<[Fraction<I>]>,
    /// Where each part but the first starts.
    starts: [u32; 4],
}

impl<I: Int> ValueList<I> {
    fn new(values: &Numbering<I>, origins: &[Origin]) -> Self {
        let part = |number: usize| match origins[number] {
            origin if origin & BY_FEWER_CARDS != 0 => 0,
            BY_SCALING_BY_A_CARD => 2,
            OTHERWISE => 3,
            BY_ADDING_A_CARD => 4,
            _ => 1,
        };
        let mut next: [u32; 6] = [0; 6];
        (1..values.end()).for_each(|number| next[part(number) + 1] += 1);
        (1..next.len()).for_each(|at| next[at] += next[at - 1]);
        let starts = [next[1], next[2], next[3], next[4]];
        let mut sorted = vec![Fraction::default(); values.end() - 1].into_boxed_slice();
        for (number, value) in values.iter() {
            let at = &mut next[part(number)];
            sorted[*at as usize] = value;
            *at += 1;
        }
        Self { values: sorted, starts }
    }

    #[inline]
    fn operands(&self) -> Operands<'_, I> {
        let [fresh, terms, factors, after_terms] = self.starts.map(|at| at as usize);
        let all = &self.values[..];
        Operands {
            all,
            fresh: &all[fresh..],
            terms: &all[terms..after_terms],
            factors: &all[factors..],
        }
    }
}

/// The largest part of a group of `size` cards that is listed, if lists to `shared` are shared.
pub(super) fn listed_depth(size: usize, shared: usize) -> usize {
    shared.max(size / 2).max(size.saturating_sub(2).min(MOST_OWN_CARDS))
}

/// Gives the values of one group, and of its parts.
pub(super) struct Lister<'a, I> {
    pub(super) hand: &'a Hand,
    pub(super) shape: &'a Shape,
    pub(super) shelf: Shelf<'a, ValueList<I>>,
    pub(super) moves: Moves,
    /// Larger parts than this are streamed.
    pub(super) depth: usize,
}

impl<'a, I: Int> Lister<'a, I> {
    #[inline]
    pub(super) fn list(&self, cards: Cards) -> Operands<'a, I> {
        self.shelf.get(cards, || self.build(cards)).operands()
    }

    #[inline(never)]
    fn build(&self, cards: Cards) -> ValueList<I> {
        if cards.len() == 1 {
            let card = Fraction::from(self.hand[cards.last_position()]);
            return ValueList { values: Box::new([card]), starts: [0, 0, 0, 1] };
        }
        let pairs = |&(small, large): &(Cards, Cards)| {
            self.list(small).all.len() * self.list(large).all.len()
        };
        let mut values =
            Numbering::with_room(3 * self.shape.splits(cards).iter().map(pairs).sum::<usize>());
        let (mut origins, mut batch): (Vec<Origin>, Vec<Fraction<I>>) = Default::default();
        for &(small, large) in self.shape.splits(cards) {
            self.combine(small, self.list(large), &mut batch, &mut |made, origin| {
                origins.resize(values.end() + made.len(), OTHERWISE);
                made.iter().for_each(|&value| origins[values.add(value) as usize] |= origin);
            });
        }
        ValueList::new(&values, &origins)
    }

    /// Visits the values that one cut makes, some more than once. The cuts of single cards are
    /// trusted to make what the terms and factors leave out.
    pub(super) fn stream(
        &self,
        (small, large): (Cards, Cards),
        batches: &mut [Vec<Fraction<I>>],
        visit: &mut Visit<'_, I>,
    ) {
        let (batch, deeper) = batches.split_first_mut().expect("there is one for each card");
        if large.len() <= self.depth {
            return self.combine(small, self.list(large), batch, visit);
        }
        for &cut in self.shape.splits(large) {
            self.stream(cut, deeper, &mut |made, origin| {
                self.combine(small, Operands::of_batch(made, origin), batch, visit)
            });
        }
    }

    fn combine(
        &self,
        small: Cards,
        ys: Operands<'_, I>,
        batch: &mut Vec<Fraction<I>>,
        visit: &mut Visit<'_, I>,
    ) {
        let (xs, moves) = (self.list(small), self.moves);
        let (terms, factors, added, scaled) = match small.len() {
            // With whole steps, `a * b / c` may have no order in which `a` or `b` comes last.
            1 if moves.no_fractions() => (ys.fresh, ys.fresh, BY_ADDING_A_CARD, OTHERWISE),
            1 => (ys.fresh, ys.fresh, BY_ADDING_A_CARD, BY_SCALING_BY_A_CARD),
            _ => (ys.terms, ys.factors, OTHERWISE, OTHERWISE),
        };
        if small.len() == 1 && moves.any_cards() {
            visit(xs.all, BY_FEWER_CARDS);
            visit(ys.all, BY_FEWER_CARDS);
        }
        if moves.ops.add {
            in_batches(xs.terms, terms, batch, &mut |made| visit(made, added), |x, ys, out| {
                sums(moves, x, ys, out)
            });
        }
        if moves.ops.multiply {
            in_batches(
                xs.factors,
                factors,
                batch,
                &mut |made| visit(made, scaled),
                |x, ys, out| products(moves, x, ys, out),
            );
        }
    }
}

#[inline(always)]
fn in_batches<I: Int>(
    xs: &[Fraction<I>],
    ys: &[Fraction<I>],
    batch: &mut Vec<Fraction<I>>,
    visit: &mut impl FnMut(&[Fraction<I>]),
    step: impl Fn(Fraction<I>, &[Fraction<I>], &mut Vec<Fraction<I>>),
) {
    batch.clear();
    for ys in ys.chunks(BATCH) {
        for &x in xs {
            if batch.len() >= BATCH {
                visit(batch);
                batch.clear();
            }
            step(x, ys, batch);
        }
    }
    visit(batch);
}

#[inline(always)]
fn sums<I: Int>(moves: Moves, x: Fraction<I>, ys: &[Fraction<I>], out: &mut Vec<Fraction<I>>) {
    if moves.ops.subtract {
        out.extend(ys.iter().flat_map(|&y| [x.plus(y), x.minus(y).abs()]));
    } else {
        out.extend(ys.iter().map(|&y| x.plus(y)));
    }
}

#[inline(always)]
fn products<I: Int>(moves: Moves, x: Fraction<I>, ys: &[Fraction<I>], out: &mut Vec<Fraction<I>>) {
    if !moves.ops.divide || x.is_zero() {
        out.extend(ys.iter().map(|&y| x.times(y)));
    } else if moves.no_fractions() {
        out.extend(ys.iter().map(|&y| x.times(y)));
        let start = out.len();
        out.extend_from_slice(ys);
        let mut end = start;
        for &y in ys {
            let (low, high) = if x.n < y.n { (x.n, y.n) } else { (y.n, x.n) };
            let quotient = I::near_quotient(high, if low < I::ONE { I::ONE } else { low });
            // No branch, since which quotients are whole is unpredictable.
            out[end].n = quotient;
            end += usize::from(quotient * low == high);
        }
        out.truncate(end);
    } else {
        // In place of a division by 0 comes the product again.
        let turned = |y: Fraction<I>| if y.is_zero() { y } else { x.over(y) };
        out.extend(ys.iter().flat_map(|&y| [x.times(y), y.over(x), turned(y)]));
    }
}
