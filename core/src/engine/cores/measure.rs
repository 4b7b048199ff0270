//! Shows a core to a [`Measure`], just as the plain engine shows the same core.

use super::form::{Facts, Form, FormId, Forms};
use crate::engine::forms::{ExtraStep, Group, Measure, Number, Part, traits};
use crate::game::{MAX_CARDS, MAX_HOUSE_CARDS, Unary, Value};

/// Some of a hand's cards, which are in ascending order.
#[derive(Clone, Copy)]
pub(crate) struct Spare<'a> {
    hand: &'a [u32],
    pub(crate) mask: u8,
}

impl Spare<'_> {
    fn places(self) -> impl Iterator<Item = usize> {
        (0..self.hand.len()).filter(move |at| self.mask >> at & 1 == 1)
    }

    pub(crate) fn cards(self) -> impl Iterator<Item = u32> {
        self.places().map(move |at| self.hand[at])
    }

    /// Takes out a card, if it is there.
    fn take(&mut self, card: u64) -> bool {
        let place = self.places().find(|&at| u64::from(self.hand[at]) == card);
        place.map(|at| self.mask ^= 1 << at).is_some()
    }

    /// Takes out the last digits of a number, and returns how many.
    fn take_digits(&mut self, (number, count): (u64, u32)) -> u8 {
        (0..count).for_each(|place| _ = self.take(number / 10_u64.pow(place) % 10));
        count as u8
    }
}

/// What has been learnt of a core so far.
pub(crate) struct Measured<'a, Amount> {
    pub(crate) amount: Amount,
    /// Of the [`traits`], it tells only `SMALL` and `CHAIN`.
    pub(crate) traits: u8,
    /// The cards that it has not used.
    pub(crate) spare: Spare<'a>,
}

impl Forms {
    pub(crate) fn is_sum(&self, id: FormId) -> bool {
        matches!(self.get(id).0, Form::Group(true, _))
    }

    /// Measures a solution's core. Its hand is in ascending order.
    pub(crate) fn measure<'a, M: Measure>(
        &self,
        core: FormId,
        (hand, target): (&'a [u32], u32),
        measure: &M,
    ) -> Measured<'a, M::Amount> {
        let spare = Spare { hand, mask: u8::MAX >> (MAX_CARDS - hand.len()) };
        let mut so_far = Measured { amount: M::Amount::default(), traits: traits::ALL, spare };
        self.add((core, true), target, measure, &mut so_far);
        so_far
    }

    fn number(&self, id: FormId) -> Number {
        let Facts { value, rough, .. } = *self.get(id).1;
        Number {
            approx: rough,
            whole: value.natural().map_or(0, |it| it.min(i64::MAX as u128) as u64),
        }
    }

    fn is_built(&self, id: FormId) -> bool {
        !matches!(self.get(id).0, Form::Number(_) | Form::Decimal(_))
    }

    fn add<M: Measure>(
        &self,
        (id, last): (FormId, bool),
        target: u32,
        measure: &M,
        so_far: &mut Measured<'_, M::Amount>,
    ) {
        let size = |id: FormId| self.get(id).1.value.size() as u64 as f64;
        let inside = |parts: &[FormId], so_far: &mut Measured<'_, M::Amount>| {
            let mut built: usize = 0;
            for &part in parts {
                let (is_built, Facts { value, rough, .. }) =
                    (self.is_built(part), self.get(part).1);
                let is_large = *rough >= 2.0 * f64::from(target)
                    && *value > Value::whole(2 * i128::from(target));
                so_far.traits &= !(traits::SMALL * u8::from(is_built && is_large));
                built += usize::from(is_built);
                self.add((part, false), target, measure, so_far);
            }
            so_far.traits &= !(traits::CHAIN * u8::from(built > 1));
        };
        let step = match *self.get(id).0 {
            Form::Number(card) if so_far.spare.take(card) => return,
            Form::Number(joined) => {
                let digits = so_far.spare.take_digits((joined, joined.ilog10() + 1));
                ExtraStep::Written { digits, point: false, recurs: false }
            }
            Form::Decimal(decimal) => {
                let digits = so_far.spare.take_digits(decimal.spelled());
                ExtraStep::Written { digits, point: true, recurs: decimal.recurs() }
            }
            Form::ZeroFactorial | Form::ZerothPower => ExtraStep::OneFromZero,
            Form::Power(base, exponent) => {
                inside(&[base, exponent], so_far);
                ExtraStep::Power(size(id))
            }
            Form::Unary(unary, a) => {
                inside(&[a], so_far);
                if unary == Unary::Root {
                    ExtraStep::Root(size(a))
                } else {
                    ExtraStep::Factorial(size(id))
                }
            }
            Form::Group(sum, ref parts) => {
                // A negative exponent may leave only divisors, which then divide 1.
                let one = Part { value: Number { approx: 1.0, whole: 1 }, ..Part::default() };
                let (mut shown, mut forms) = ([one; MAX_HOUSE_CARDS + 1], [id; MAX_HOUSE_CARDS]);
                for (at, part) in parts.iter().enumerate() {
                    let (value, built) = (self.number(part.form()), self.is_built(part.form()));
                    (shown[at], forms[at]) =
                        (Part { value, inverse: part.is_inverse(), built }, part.form());
                }
                inside(&forms[..parts.len()], so_far);
                let len = parts.len() + usize::from(parts.iter().all(|part| part.is_inverse()));
                let group = Group { parts: &shown[..len], value: self.number(id), last, target };
                so_far.amount += match sum {
                    true => measure.sum(&group, |at| self.card_factors(forms[at])),
                    false => measure.product(&group),
                };
                return;
            }
        };
        so_far.amount += measure.extra(step);
    }

    /// The written whole numbers among the factors of a product, if it has no divisor.
    fn card_factors(&self, id: FormId) -> impl Iterator<Item = u64> {
        let parts: &[_] = match self.get(id).0 {
            Form::Group(false, parts) if parts.iter().all(|part| !part.is_inverse()) => parts,
            _ => &[],
        };
        parts.iter().filter_map(|part| match *self.get(part.form()).0 {
            Form::Number(card) => Some(card),
            _ => None,
        })
    }
}
