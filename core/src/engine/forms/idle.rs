//! Whether some parts of a sum or product change nothing, as `7 - 7` does in `4 * 6 + 7 - 7`.

use crate::engine::fraction::{Fraction, Int};

/// With up to this many parts, working out every group takes less time than stopping at the first.
const FEW_PARTS: usize = 4;

/// Whether some terms total 0, or some parts of a product are worth 1 while a factor remains. Bit
/// `i` of `inverses` is set when part `i` is subtracted or divides.
#[inline(always)]
pub(super) fn has_idle_group<I: Int>(sum: bool, parts: &[Fraction<I>], inverses: u8) -> bool {
    let factors = !inverses & (u8::MAX >> (u8::BITS as usize - parts.len()));
    match (sum, parts.len() <= FEW_PARTS) {
        (true, true) => few_total_zero(parts, inverses),
        (false, true) => few_worth_one(parts, factors),
        (true, false) => inverses != 0 && totals_zero(Fraction::from(0), parts, inverses),
        (false, false) => worth_one(Fraction::from(1), parts, factors, false),
    }
}

/// Of so few terms, only two or three can total 0: one is positive, and so is the whole sum.
#[inline(always)]
fn few_total_zero<I: Int>(terms: &[Fraction<I>], inverses: u8) -> bool {
    let term = |i: usize| terms[i].negated_if(inverses >> i & 1 == 1);
    let mut idle = false;
    for i in 0..terms.len() {
        for j in 0..i {
            let pair = term(i).plus(term(j));
            idle |= pair.is_zero();
            for k in 0..if terms.len() > 3 { j } else { 0 } {
                idle |= pair.plus(term(k)).is_zero();
            }
        }
    }
    idle
}

/// No factor remains beside all the parts, so a group has at most three.
#[inline(always)]
fn few_worth_one<I: Int>(parts: &[Fraction<I>], factors: u8) -> bool {
    let part = |i: usize| parts[i].inverted_if(factors >> i & 1 == 0);
    let is_idle = |value: Fraction<I>, group: u8| value.is_one() & (factors & !group != 0);
    let mut idle = false;
    for i in 0..parts.len() {
        idle |= is_idle(parts[i], 1 << i);
        for j in 0..i {
            let pair = part(i).times(part(j));
            idle |= is_idle(pair, 1 << i | 1 << j);
            for k in 0..if parts.len() > 3 { j } else { 0 } {
                idle |= is_idle(pair.times(part(k)), 1 << i | 1 << j | 1 << k);
            }
        }
    }
    idle
}

/// Whether `total` and at least one of `terms` add up to 0.
fn totals_zero<I: Int>(total: Fraction<I>, terms: &[Fraction<I>], inverses: u8) -> bool {
    terms.iter().enumerate().any(|(i, &term)| {
        let inverses = inverses >> i;
        let total = total.plus(term.negated_if(inverses & 1 == 1));
        total.is_zero()
            || (i + 1 < terms.len() && totals_zero(total, &terms[i + 1..], inverses >> 1))
    })
}

/// Whether `product` and at least one of `parts` are worth 1, while some factor is left out.
fn worth_one<I: Int>(
    product: Fraction<I>,
    parts: &[Fraction<I>],
    mut factors: u8,
    mut left_out: bool,
) -> bool {
    parts.iter().enumerate().any(|(i, &part)| {
        let factor = factors & 1 == 1;
        factors >>= 1;
        let product = product.times(part.inverted_if(!factor));
        let idle = (product.is_one() && (left_out || factors != 0))
            || (i + 1 < parts.len() && worth_one(product, &parts[i + 1..], factors, left_out));
        left_out |= factor;
        idle
    })
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn few_parts_are_judged_as_many_are() {
        let values = [(1.0, 1.0), (2.0, 1.0), (3.0, 1.0), (6.0, 1.0), (2.0, 4.0), (3.0, 2.0)];
        for len in 3..=FEW_PARTS {
            let all = vec![values.map(|(n, d)| Fraction::new(n, d)); len]
                .into_iter()
                .multi_cartesian_product();
            for (parts, bits) in all.cartesian_product(0..1_u8 << len) {
                let one = Fraction::from(1);
                assert_eq!(few_worth_one(&parts, bits), worth_one(one, &parts, bits, false));
                let terms = (0..len).map(|i| parts[i].negated_if(bits >> i & 1 == 1));
                if terms.reduce(Fraction::plus).unwrap().is_positive() {
                    assert_eq!(
                        few_total_zero(&parts, bits),
                        totals_zero(Fraction::from(0), &parts, bits)
                    );
                }
            }
        }
    }
}
