//! A form is a flat sum or product with no idle group, and is built in exactly one way.
//!
//! The obvious method builds every expression tree, then removes duplicates. A sum of five terms
//! has 105 trees, so nearly all of that work is thrown away. Here forms are numbered, and a form is
//! only ever made by joining its lowest-numbered part, the *head*, to the form of its other parts,
//! the *rest*. So `8 + 7 - 3`, with head 3, arises as `(8 + 7) - 3`. Both `(8 - 3) + 7` and
//! `(7 - 3) + 8` are turned away by one comparison, because their rest holds a lower part.

use std::hint::select_unpredictable;

use super::idle::has_idle_group;
use super::measure::{Group, Measure, Number, Part, Pricing, capped};
use crate::engine::fraction::{Fraction, Int};
use crate::engine::plan::INDEX_BITS;
use crate::game::Moves;

/// A form's number: its number of cards, less one, above the bits of its index among such forms.
/// So forms of fewer cards have lower numbers.
pub(super) type FormId = u32;

/// The number of cards in a tabled form. For any other, it is more than a hand holds.
#[inline(always)]
pub(super) fn cards_in(id: FormId) -> u32 {
    (id >> INDEX_BITS) + 1
}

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

impl Way {
    pub(super) const ALL: [Self; 3] = [Self::Both, Self::InverseHead, Self::InverseRest];
}

/// The kind of a sum or product, and its number of parts.
#[derive(Clone, Copy)]
pub(super) struct FormOutline {
    pub(super) kind: FormKind,
    pub(super) len: usize,
}

/// Evaluates `body` with a [`FormOutline`], and a constant that is at least its number of parts.
/// Nearly all forms have one of a few outlines. Each of those gets its own copy of the code, in
/// which the loops over parts are unrolled, so one branch takes the place of a dozen.
macro_rules! for_outline {
    ($given:expr, |$outline:ident, $room:ident| $body:expr) => {
        for_outline!($given, |$outline, $room| $body, Sum 2, Sum 3, Sum 4, Product 2, Product 3)
    };
    ($given:expr, |$outline:ident, $room:ident| $body:expr, $($kind:ident $len:literal),+) => {
        match $given {
            $(FormOutline { kind: FormKind::$kind, len: $len } => {
                const $room: usize = $len;
                let $outline = FormOutline { kind: FormKind::$kind, len: $len };
                $body
            })+
            $outline => {
                const $room: usize = crate::game::MAX_CARDS;
                $body
            }
        }
    };
}
pub(super) use for_outline;

/// Properties that a form has if all its steps have them, as bits.
pub(crate) mod traits {
    /// Every term, factor and divisor inside it is whole.
    pub(crate) const WHOLE: u8 = 1;
    pub(crate) const NO_DIVISION: u8 = 2;
    pub(crate) const ADDITIVE: u8 = 4;
    /// It builds no part of more than twice the target.
    pub(crate) const SMALL: u8 = 8;
    /// No sum or product in it has two built parts.
    pub(crate) const CHAIN: u8 = 16;
    pub(crate) const ALL: u8 = WHOLE | NO_DIVISION | ADDITIVE | SMALL | CHAIN;
}

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Form<I> {
    /// Positive, and tidied.
    pub(super) value: Fraction<I>,
    pub(super) head: FormId,
    pub(super) rest: FormId,
    /// Its cost as a part of a larger form, or as a solution if it was found as one. The forms of
    /// uncosted tables have none.
    pub(super) cost: i32,
    pub(super) kind: FormKind,
    pub(super) traits: u8,
    /// Bit `i` is set when part `i`, counted from the head, is subtracted or divides.
    pub(super) inverses: u8,
    /// How many parts it has.
    pub(super) len: u8,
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
    pub(super) fn outline(&self) -> FormOutline {
        FormOutline { kind: self.kind, len: self.len.into() }
    }

    /// The outline of a form of this kind that has it as its rest.
    #[inline(always)]
    pub(super) fn outline_around(&self, kind: FormKind) -> FormOutline {
        let len = usize::from(select_unpredictable(self.kind == kind, self.len, 1)) + 1;
        FormOutline { kind, len }
    }

    #[inline(always)]
    pub(super) fn number(&self) -> Number {
        let whole = select_unpredictable(self.is_whole(), self.value.n.natural(), 0);
        Number { approx: self.value.approx(), whole }
    }

    /// Whether it is built, and worth more than twice the target.
    #[inline(always)]
    pub(super) fn is_large(&self, target: u32) -> bool {
        (self.kind != FormKind::Card) & (self.value.n > self.value.d * I::from(2 * target))
    }

    /// The traits that it passes on as one part of a larger form.
    #[inline(always)]
    fn traits_as_part(&self, target: u32) -> u8 {
        self.traits
            & !(u8::from(!self.is_whole()) * traits::WHOLE)
            & !(u8::from(self.is_large(target)) * traits::SMALL)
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

    /// As [`Self::get`], for a form that is in a table, as every head is.
    fn tabled(&self, id: FormId) -> &Form<I>;

    fn goal(&self) -> &Goal<'_, Self::Pricing>;

    /// The cost of a form as a part of a larger one.
    fn cost_as_part(&self, id: FormId, form: &Form<I>) -> i32;

    /// The `len` parts of a sum or product, from its head on. The array's other places mean nothing.
    #[inline(always)]
    fn parts<const N: usize>(&self, form: &Form<I>, len: usize) -> [(FormId, Form<I>); N] {
        let mut parts = [(0, *form); N];
        for i in 0..len - 1 {
            let Form { head, rest, .. } = parts[i].1;
            parts[i] = (head, *self.tabled(head));
            parts[i + 1] = (rest, self.get(rest));
        }
        parts
    }

    /// The form with this head and rest, if that is the one way to build it and the rules allow it.
    /// The head must be of another kind than the outline's, and the result must be positive. It has
    /// no cost yet, and may have an idle group of several parts: [`Self::close`] sees to both.
    #[inline(always)]
    fn join(
        &self,
        FormOutline { kind, len }: FormOutline,
        way: Way,
        (head_id, head): (FormId, &Form<I>),
        (rest_id, rest): (FormId, &Form<I>),
    ) -> Option<Form<I>> {
        let (flat, turned) = (len > 2, way == Way::InverseRest);
        let (next_id, rest_inverses) = if flat { (rest.head, rest.inverses) } else { (rest_id, 0) };
        // Turning over also sets bits past the last part, but only where a true one is set too.
        let inverses = select_unpredictable(turned, !rest_inverses, rest_inverses) << 1
            | u8::from(way == Way::InverseHead);
        // Of two equal parts, the factor comes before the divisor.
        if head_id + FormId::from(inverses & 0b11 == 0b01) > next_id {
            return None;
        }
        let Goal { moves, target, .. } = *self.goal();
        let mut traits = head.traits_as_part(target)
            & if flat { rest.traits } else { rest.traits_as_part(target) };
        if moves.no_fractions() && traits & traits::WHOLE == 0 {
            return None;
        }
        // The head is the smallest part, so if it is built, then all the parts are.
        traits &= !(u8::from(head.kind != FormKind::Card) * traits::CHAIN);
        let (a, b) = (rest.value, head.value);
        let value = if kind == FormKind::Sum {
            a.plus(b.negated_if(way != Way::Both)).abs()
        } else {
            traits &= !traits::ADDITIVE & !(u8::from(way != Way::Both) * traits::NO_DIVISION);
            // `a / (b / c)` is built as `(c / b) * a`: only divisors alone are turned over.
            // A 1 is idle, unless it is the only factor.
            if select_unpredictable(turned, rest_inverses != 0, b.is_one())
                | (!flat & a.is_one() & (way != Way::InverseHead))
            {
                return None;
            }
            a.inverted_if(turned).times(b.inverted_if(way == Way::InverseHead))
        };
        let (value, len) = (I::tidy(value), len as u8);
        Some(Form { value, head: head_id, rest: rest_id, cost: 0, kind, traits, inverses, len })
    }

    /// The cost of a sum or product, as a whole solution (`last`) or as a part of one, unless it
    /// has an idle group.
    #[inline(never)]
    fn close(&self, form: &Form<I>, last: bool) -> Option<i32> {
        for_outline!(form.outline(), |outline, N| self.close_as::<N>(form, outline, last))
    }

    /// As [`Self::close`], with room for `N` parts.
    #[inline(always)]
    fn close_as<const N: usize>(
        &self,
        form: &Form<I>,
        outline: FormOutline,
        last: bool,
    ) -> Option<i32> {
        let FormOutline { kind, len } = outline;
        let parts = self.parts::<N>(form, len);
        let (mut values, mut inside) = ([form.value; N], 0);
        for i in 0..len {
            values[i] = parts[i].1.value;
            inside += i64::from(self.cost_as_part(parts[i].0, &parts[i].1));
        }
        if len > 2 && has_idle_group(kind == FormKind::Sum, &values[..len], form.inverses) {
            return None;
        }
        let own = self.measure(&Form { kind, ..*form }, (&parts, len), last, self.goal().pricing);
        Some(capped(inside + own))
    }

    /// The cost of a finished form, as a whole solution (`last`) or as a part of one.
    #[inline(always)]
    fn cost(&self, form: &Form<I>, last: bool) -> i32 {
        match form.kind {
            FormKind::Card => 0,
            _ => self.close(form, last).expect("a finished form has no idle group"),
        }
    }

    /// Measures one sum or product, given its [parts](Self::parts).
    #[inline(always)]
    fn measure<M: Measure, const N: usize>(
        &self,
        form: &Form<I>,
        (forms, len): (&[(FormId, Form<I>); N], usize),
        last: bool,
        measure: &M,
    ) -> M::Amount {
        let mut parts = [Part::default(); N];
        for (i, (_, part)) in forms[..len].iter().enumerate() {
            let inverse = form.inverses >> i & 1 == 1;
            parts[i] = Part { value: part.number(), inverse, built: part.kind != FormKind::Card };
        }
        let group =
            Group { parts: &parts[..len], value: form.number(), last, target: self.goal().target };
        match form.kind {
            FormKind::Sum => measure.sum(&group, |i| self.card_factors(&forms[i].1)),
            _ => measure.product(&group),
        }
    }

    /// The single cards among the factors of a product, if it has no divisor. They come first.
    #[inline(always)]
    fn card_factors(&self, product: &Form<I>) -> impl Iterator<Item = u64> {
        let (mut head, mut rest) = (product.head, product.rest);
        let mut left = select_unpredictable(product.inverses == 0, product.len, 0);
        std::iter::from_fn(move || {
            if left == 0 || cards_in(head) > 1 {
                return None;
            }
            let card = self.tabled(head).value.n.natural();
            left -= 1;
            (head, rest) = match left {
                0 | 1 => (rest, rest),
                _ => (self.get(rest).head, self.get(rest).rest),
            };
            Some(card)
        })
    }
}
