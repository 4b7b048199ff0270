//! The whole numbers that one step makes of two tables, without trying most of the pairs.
//!
//! In lowest terms, a sum is whole only if the bottoms are equal, and a product only if each bottom divides
//! the other top. So beside 6, only the entries over 1 can be added, and only those over 1, 2, 3 and 6
//! multiplied. A table is sorted by bottom and then by top, so those are a few short runs.

use super::laws::{
    Laws, PRODUCT, Place, SUM, Signed, Signs, X_LESS_Y, X_OVER_Y, Y_LESS_X, Y_OVER_X, powers,
    results, sides,
};
use super::marks::{Marks, Sink};
use super::table::{Entry, Table};
use crate::game::Side;

/// By the signs of an entry of the larger table, the signs of each result.
type Row = [[Signs; 6]; 4];

/// Divides by one number, if that leaves nothing over, with a multiplication.
#[derive(Clone, Copy)]
struct Divisor {
    /// The inverse of its odd part, modulo 2^64; and its factors of 2.
    inverse: u64,
    twos: u32,
}

impl Divisor {
    #[inline(always)]
    fn new(number: u64) -> Self {
        let twos = number.trailing_zeros();
        let odd = number >> twos;
        // Each turn doubles the bits that are right, from five.
        let improved = |it: u64, _| it.wrapping_mul(2_u64.wrapping_sub(odd.wrapping_mul(it)));
        Self { inverse: (0..4).fold(odd.wrapping_mul(3) ^ 2, improved), twos }
    }

    /// The quotient; or if something is left over, a number that is larger than any quotient.
    #[inline(always)]
    fn quotient(self, number: u64) -> u64 {
        number.wrapping_mul(self.inverse).rotate_right(self.twos)
    }
}

/// The entries of a run whose tops are between these two.
#[inline(always)]
fn between(run: &[Entry], least: u64, most: u64) -> impl Iterator<Item = &Entry> {
    let is_all = run.first().is_none_or(|first| first.top >= least);
    let start = if is_all { 0 } else { run.partition_point(|y| y.top < least) };
    run[start..].iter().take_while(move |y| y.top <= most)
}

/// The signs of one kind of result, given the entry of the larger table.
#[inline(always)]
fn signs_of(row: &Row, kind: usize) -> impl Fn(&Entry) -> Signs + Copy + use<> {
    let all = u32::from_le_bytes(row.map(|signs| signs[kind]));
    move |y| (all >> (8 * y.signs())) as Signs
}

/// Marks what one step makes of a cut's tables, if its first part stands at this `place`.
pub(super) fn mark(
    laws: &Laws,
    (first, second): (&Table, &Table),
    place: Place,
    marks: &mut Marks<'_>,
) {
    let (tables, place) = match first.len() <= second.len() {
        true => ((first, second), place),
        false => ((second, first), place.map(|_| Side::Right)),
    };
    match marks.window() {
        Some(mut window) => add(laws, tables, place, &mut window),
        None => add(laws, tables, place, marks),
    }
}

#[inline(always)]
fn add(laws: &Laws, (xs, ys): (&Table, &Table), place: Place, sink: &mut impl Sink) {
    let (outcomes, (least, most)) = (laws.forwards(place), sink.bounds());
    for table in [xs, ys].into_iter().filter(|_| laws.moves.any_cards()) {
        between(table.run(1), least, most).for_each(|it| sink.mark(it.top, it.signs()));
    }
    for &x in &xs.narrow {
        let row = &outcomes[usize::from(x.signs())];
        add_sums(x, ys.run(x.bottom()), row, sink);
        add_products((x.top, x.bottom()), ys, (row, PRODUCT), sink);
        if x.top > 0 {
            add_products((x.bottom(), x.top), ys, (row, Y_OVER_X), sink);
        }
        add_quotients(x, ys, row, sink);
        if sink.is_full() {
            return;
        }
    }
    if laws.moves.ops.power || !xs.wide.is_empty() || !ys.wide.is_empty() {
        add_rare(laws, (xs, ys), (place, most.max(1)), &mut |(size, signs)| {
            if let Some(number) = size.natural().filter(|&number| number <= most.into()) {
                sink.mark(number as u64, signs);
            }
        });
    }
}

/// Offers the results of wide entries, and the powers that may be whole and no more than `most`.
#[inline(never)]
fn add_rare(
    laws: &Laws,
    (xs, ys): (&Table, &Table),
    (place, most): (Place, u64),
    offer: &mut dyn FnMut(Signed),
) {
    for (at, ((x, x_signs), ())) in xs.iter().enumerate() {
        for other in if at < xs.narrow.len() { ys.narrow.len() } else { 0 }..ys.len() {
            let ((y, y_signs), ()) = ys.get(other);
            results(
                x,
                y,
                laws.forwards(place)[usize::from(x_signs)][usize::from(y_signs)],
                &mut *offer,
            );
        }
    }
    for side in sides(place).filter(|_| laws.moves.ops.power) {
        let (bases, exponents) = side.arrange(xs, ys);
        // The exponent 0 makes 1 of any base. Otherwise a base is whole, or its inverse is.
        let any =
            bases.narrow.last().filter(|_| exponents.integers().next().is_some_and(|it| it.0 == 0));
        let least = exponents.integers().map(|(size, _)| size).find(|&size| size > 0);
        let largest = if least == Some(1) { most } else { most.isqrt() };
        let inverses = bases.runs().skip_while(|run| run[0].bottom() == 1).map(|run| &run[0]);
        let inverses =
            inverses.take_while(|base| base.bottom() <= largest).filter(|base| base.top == 1);
        for base in between(bases.run(1), 0, largest).chain(inverses).chain(any) {
            powers(base.signed(), exponents.integers(), most.into(), &mut *offer);
        }
    }
}

/// The entries of `run` have the bottom of `x`.
#[inline(always)]
fn add_sums(x: Entry, run: &[Entry], row: &Row, sink: &mut impl Sink) {
    let (top, (least, most)) = (x.top, sink.bounds());
    let [sum, x_less_y, y_less_x] =
        [signs_of(row, SUM), signs_of(row, X_LESS_Y), signs_of(row, Y_LESS_X)];
    if x.bottom() == 1 && least <= 1 && top <= most {
        // One loop has fewer ends to mispredict, and here wastes little.
        for y in run.iter().take_while(|y| y.top <= top + most) {
            sink.mark(top + y.top, sum(y));
            sink.mark(top.abs_diff(y.top), if top < y.top { y_less_x(y) } else { x_less_y(y) });
        }
    } else if x.bottom() == 1 {
        if top <= most {
            between(run, least.saturating_sub(top), most - top)
                .for_each(|y| sink.mark(top + y.top, sum(y)));
        }
        if top >= least {
            between(run, top.saturating_sub(most), top - least)
                .for_each(|y| sink.mark(top - y.top, x_less_y(y)));
        }
        between(run, top + least, top + most).for_each(|y| sink.mark(y.top - top, y_less_x(y)));
    } else if !run.is_empty() {
        // Whatever is left over, the quotient is then past the most.
        let (bottom, most) = (Divisor::new(x.bottom()), most.min(u64::MAX / x.bottom()));
        for y in run {
            let difference = if top < y.top { y_less_x(y) } else { x_less_y(y) };
            for (signs, top) in [(sum(y), top + y.top), (difference, top.abs_diff(y.top))] {
                if bottom.quotient(top) <= most {
                    sink.mark(bottom.quotient(top), signs);
                }
            }
        }
    }
}

/// Multiplies each entry by `top / bottom`.
#[inline(always)]
fn add_products(
    (top, bottom): (u64, u64),
    ys: &Table,
    (row, kind): (&Row, usize),
    sink: &mut impl Sink,
) {
    let (signs, (least, most)) = (signs_of(row, kind), sink.bounds());
    if row[3][kind] == 0 {
        return;
    }
    if top == 0 {
        return ys.narrow.iter().take(1).for_each(|y| sink.mark(0, signs(y)));
    }
    for run in ys.runs().take_while(|run| run[0].bottom() <= top) {
        let own = run[0].bottom();
        if own > 1 && !top.is_multiple_of(own) {
            continue;
        }
        let factor = if own > 1 { top / own } else { top };
        let times = if factor > 1 { most / factor } else { most };
        if bottom == 1 {
            let first = if least > factor { least / factor } else { 0 };
            between(run, first, times).for_each(|y| sink.mark(y.top * factor, signs(y)));
        } else {
            let times = times.checked_mul(bottom).map_or_else(|| u64::MAX / bottom, |_| times);
            let divisor = Divisor::new(bottom);
            for y in between(run, 0, times * bottom) {
                if divisor.quotient(y.top) <= times {
                    sink.mark(divisor.quotient(y.top) * factor, signs(y));
                }
            }
        }
    }
}

/// Divides `x` by each entry.
#[inline(always)]
fn add_quotients(x: Entry, ys: &Table, row: &Row, sink: &mut impl Sink) {
    let (top, bottom, signs, (_, most)) =
        (x.top, x.bottom(), signs_of(row, X_OVER_Y), sink.bounds());
    if row[3][X_OVER_Y] == 0 {
        return;
    }
    if top == 0 {
        return ys
            .narrow
            .iter()
            .find(|y| y.top > 0)
            .into_iter()
            .for_each(|y| sink.mark(0, signs(y)));
    }
    let largest = most.saturating_mul(bottom);
    for run in ys.runs().take_while(|run| run[0].bottom() <= largest) {
        if run[0].top > top || (bottom > 1 && !run[0].bottom().is_multiple_of(bottom)) {
            continue;
        }
        let factor = if bottom > 1 { run[0].bottom() / bottom } else { run[0].bottom() };
        for y in run
            .iter()
            .take_while(|y| y.top <= top)
            .filter(|y| y.top > 0 && top.is_multiple_of(y.top))
        {
            let quotient = (top / y.top).saturating_mul(factor);
            if quotient <= most {
                sink.mark(quotient, signs(y));
            }
        }
    }
}
