//! A form is a flat sum or product with no idle group, and is built in exactly one way.
//!
//! The obvious method builds every expression tree, then removes duplicates. A sum of five terms
//! has 105 trees, so nearly all of that work is thrown away. Here forms are numbered, and a form is
//! only ever made by joining its lowest-numbered part, the *head*, to the form of its other parts,
//! the *rest*. So `8 + 7 - 3`, with head 3, arises as `(8 + 7) - 3`. Both `(8 - 3) + 7` and
//! `(7 - 3) + 8` are turned away by one comparison, because their rest holds a lower part.

use super::measure::{Group, Measure, Number, Part, Pricing, capped};
use crate::engine::fraction::{Fraction, Int};
use crate::game::{MAX_CARDS, Moves};

/// A form's number: its number of cards, less one, above the bits of its index among such forms.
/// So forms of fewer cards have lower numbers.
pub(super) type FormId = u32;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum FormKind {
    #[default]
    Card,
    Sum,
    Product,
}

/// How a head joins its rest. A product reads `*` for `+` and `/` for `-`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Way {
    /// `rest + head`
    Both,
    /// `rest - head`
    InverseHead,
    /// `head - rest`
    InverseRest,
}

/// Properties that a form has if all its steps have them, as bits.
pub(super) mod traits {
    /// Every term, factor and divisor inside it is whole.
    pub(in super::super) const WHOLE: u8 = 1;
    pub(in super::super) const NO_DIVISION: u8 = 2;
    pub(in super::super) const ADDITIVE: u8 = 4;
    /// It builds no part of more than twice the target.
    pub(in super::super) const SMALL: u8 = 8;
    /// No sum or product in it has two built parts.
    pub(in super::super) const CHAIN: u8 = 16;
    pub(in super::super) const ALL: u8 = WHOLE | NO_DIVISION | ADDITIVE | SMALL | CHAIN;
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Form<I> {
    /// Positive, and tidied.
    pub(super) value: Fraction<I>,
    pub(super) head: FormId,
    pub(super) rest: FormId,
    /// Its cost as a part of a larger form. Only forms in costed tables have it filled in.
    pub(super) cost: i32,
    pub(super) kind: FormKind,
    pub(super) traits: u8,
    /// Bit `i` is set when part `i`, counted from the head, is subtracted or divides.
    inverses: u8,
}

impl<I: Int> Form<I> {
    pub(super) fn card(card: u32) -> Self {
        Self { value: Fraction::from(card), traits: traits::ALL, ..Self::default() }
    }

    #[inline(always)]
    pub(super) fn is_whole(&self) -> bool {
        self.value.is_tidy_whole()
    }

    #[inline(always)]
    fn number(&self) -> Number {
        let whole = if self.is_whole() { self.value.n.capped() as u64 } else { 0 };
        Number { approx: self.value.approx(), whole }
    }

    /// The traits that it passes on as one part of a larger form.
    #[inline(always)]
    fn traits_as_part(&self, target: u32) -> u8 {
        let large = self.kind != FormKind::Card
            && self.value.n > self.value.d * I::from(target) * I::from(2);
        self.traits
            & !(u8::from(!self.is_whole()) * traits::WHOLE)
            & !(u8::from(large) * traits::SMALL)
    }
}

/// What a search is for.
pub(super) struct Goal<'a, P> {
    pub(super) moves: Moves,
    pub(super) target: u32,
    pub(super) pricing: &'a P,
}

impl<P> Clone for Goal<'_, P> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<P> Copy for Goal<'_, P> {}

/// Somewhere that forms are kept. Everything else about forms follows from that.
pub(super) trait Forms<I: Int>: Sized {
    type Pricing: Pricing;

    fn get(&self, id: FormId) -> Form<I>;

    fn goal(&self) -> &Goal<'_, Self::Pricing>;

    /// The cost of a form as a part of a larger one.
    fn cost_as_part(&self, id: FormId, form: &Form<I>) -> i32;

    /// Calls `visit` with each part of a sum or product, and whether it is subtracted or divides.
    #[inline(always)]
    fn for_each_part(&self, form: &Form<I>, mut visit: impl FnMut(FormId, Form<I>, bool)) {
        let (mut link, mut inverses) = (*form, form.inverses);
        loop {
            visit(link.head, self.get(link.head), inverses & 1 == 1);
            inverses >>= 1;
            let rest = self.get(link.rest);
            if rest.kind != form.kind {
                return visit(link.rest, rest, inverses & 1 == 1);
            }
            link = rest;
        }
    }

    /// The form with this head and rest, if that is the one way to build it and the rules allow it.
    /// The head must be of another kind than `kind`, and the result must be positive.
    #[inline(always)]
    fn join(
        &self,
        kind: FormKind,
        way: Way,
        (head_id, head): (FormId, &Form<I>),
        (rest_id, rest): (FormId, &Form<I>),
    ) -> Option<Form<I>> {
        let flat = rest.kind == kind;
        let (next_id, rest_inverses) = if flat { (rest.head, rest.inverses) } else { (rest_id, 0) };
        if head_id > next_id {
            return None;
        }
        // `a / (b / c)` is built as `(c / b) * a`: only divisors alone are turned over.
        if kind == FormKind::Product && way == Way::InverseRest && rest_inverses != 0 {
            return None;
        }
        // Turning over also sets bits past the last part, but only where a true one is set too.
        let inverses = match way {
            Way::Both => rest_inverses << 1,
            Way::InverseHead => rest_inverses << 1 | 1,
            Way::InverseRest => !rest_inverses << 1,
        };
        // Of two equal parts, the factor comes before the divisor.
        if head_id == next_id && inverses & 0b11 == 0b01 {
            return None;
        }
        let Goal { moves, target, .. } = *self.goal();
        let mut traits = head.traits_as_part(target)
            & if flat { rest.traits } else { rest.traits_as_part(target) };
        if moves.whole_steps() && traits & traits::WHOLE == 0 {
            return None;
        }
        // The head is the smallest part, so if it is built, then all the parts are.
        if head.kind != FormKind::Card {
            traits &= !traits::CHAIN;
        }
        let (a, b) = (rest.value, head.value);
        let value = if kind == FormKind::Sum {
            if way == Way::Both { a.plus(b) } else { a.minus(b).abs() }
        } else {
            traits &= !traits::ADDITIVE & !(u8::from(way != Way::Both) * traits::NO_DIVISION);
            // A 1 is idle, unless it is the only factor.
            if (b.is_one() && way != Way::InverseRest)
                || (!flat && a.is_one() && way != Way::InverseHead)
            {
                return None;
            }
            match way {
                Way::Both => a.times(b),
                Way::InverseHead => a.over(b),
                Way::InverseRest => b.over(a),
            }
        };
        let mut form =
            Form { value, head: head_id, rest: rest_id, cost: 0, kind, traits, inverses };
        // A sum of positive terms has no group that totals 0.
        if flat && (kind == FormKind::Product || inverses != 0) && self.has_idle_group(&form) {
            return None;
        }
        form.value = value.tidied();
        Some(form)
    }

    /// Whether some parts total 0, or are worth 1 while a factor remains.
    #[inline]
    fn has_idle_group(&self, form: &Form<I>) -> bool {
        let sum = form.kind == FormKind::Sum;
        let mut parts = [Fraction::default(); MAX_CARDS];
        let (mut len, mut factors): (usize, u32) = (0, 0);
        self.for_each_part(form, |_, part, inverse| {
            parts[len] = match (inverse, sum) {
                (false, _) => part.value,
                (true, true) => part.value.negated(),
                (true, false) => part.value.inverted(),
            };
            factors += u32::from(!inverse);
            len += 1;
        });
        if sum {
            // The rest has no idle group, so any new one holds the head.
            totals_zero(parts[0], &parts[1..len])
        } else {
            (0..len).any(|i| {
                let inverses = form.inverses >> i;
                worth_one(
                    parts[i],
                    factors - u32::from(inverses & 1 == 0),
                    &parts[i + 1..len],
                    inverses >> 1,
                )
            })
        }
    }

    /// The cost of a form, as a whole solution (`last`) or as a part of one.
    #[inline(always)]
    fn cost(&self, form: &Form<I>, last: bool) -> i32 {
        let mut inside: i64 = 0;
        let own = self.measure(form, last, self.goal().pricing, |id, part| {
            inside += i64::from(self.cost_as_part(id, part));
        });
        capped(inside + own)
    }

    /// Measures a form's outermost sum or product, and shows each part to `visit`.
    #[inline(always)]
    fn measure<M: Measure>(
        &self,
        form: &Form<I>,
        last: bool,
        measure: &M,
        mut visit: impl FnMut(FormId, &Form<I>),
    ) -> M::Amount {
        if form.kind == FormKind::Card {
            return M::Amount::default();
        }
        let (mut parts, mut ids, mut len) = ([Part::default(); MAX_CARDS], [0; MAX_CARDS], 0);
        self.for_each_part(form, |id, part, inverse| {
            visit(id, &part);
            parts[len] = Part { value: part.number(), inverse, built: part.kind != FormKind::Card };
            ids[len] = id;
            len += 1;
        });
        let group =
            Group { parts: &parts[..len], value: form.number(), last, target: self.goal().target };
        match form.kind {
            FormKind::Sum => measure.sum(&group, |i| self.card_factors(ids[i])),
            _ => measure.product(&group),
        }
    }

    /// The single cards among the factors of a product, if it has no divisor. They come first.
    #[inline(always)]
    fn card_factors(&self, product: FormId) -> impl Iterator<Item = u64> {
        let mut link = Some(self.get(product)).filter(|form| form.inverses == 0);
        std::iter::from_fn(move || {
            let mut factor = link.take()?;
            if factor.kind == FormKind::Product {
                link = Some(self.get(factor.rest));
                factor = self.get(factor.head);
            }
            (factor.kind == FormKind::Card).then(|| factor.value.n.capped() as u64)
        })
    }
}

/// Whether `total` and some of `terms` add up to 0.
fn totals_zero<I: Int>(total: Fraction<I>, terms: &[Fraction<I>]) -> bool {
    terms.iter().enumerate().any(|(i, &term)| {
        let total = total.plus(term);
        total.is_zero() || (i + 1 < terms.len() && totals_zero(total, &terms[i + 1..]))
    })
}

/// Whether `product` and some of `parts` are worth 1, while one of `factors` is left out.
fn worth_one<I: Int>(
    product: Fraction<I>,
    factors: u32,
    parts: &[Fraction<I>],
    inverses: u8,
) -> bool {
    factors > 0
        && (product.is_one()
            || parts.iter().enumerate().any(|(i, &part)| {
                let inverses = inverses >> i;
                let left = factors - u32::from(inverses & 1 == 0);
                worth_one(product.times(part), left, &parts[i + 1..], inverses >> 1)
            }))
}
