//! Reads each step into a form: flat sums and products, with no sign, and no step that changes nothing.

use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range};

use indexmap::IndexMap;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

use crate::game::{Decimal, Expression, Item, MAX_CARDS, Node, Op, Unary, Value};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct FormId(u32);

/// A term, a factor or a divisor: a form's number, and then a bit for whether it is subtracted or divides.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Part(u32);

impl Part {
    pub(super) fn new(form: FormId, inverse: bool) -> Self {
        Self(form.0 << 1 | u32::from(inverse))
    }

    pub(super) fn form(self) -> FormId {
        FormId(self.0 >> 1)
    }

    pub(super) fn is_inverse(self) -> bool {
        self.0 & 1 == 1
    }
}

/// In ascending order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Parts([Part; MAX_CARDS], u8);

impl Hash for Parts {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.iter().for_each(|part| part.hash(state));
    }
}

impl Deref for Parts {
    type Target = [Part];

    fn deref(&self) -> &[Part] {
        &self.0[..self.1.into()]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Form {
    /// A card, or joined digits. Whatever else is worth 0, but for a sum, is the number 0.
    Number(u64),
    Decimal(Decimal),
    /// `0!`, however the 0 is made.
    ZeroFactorial,
    /// Any base, and any exponent that is worth 0.
    ZerothPower,
    /// A sum if it says so, and else a product.
    Group(bool, Parts),
    Power(FormId, FormId),
    /// A root or a factorial.
    Unary(Unary, FormId),
}

pub(super) struct Facts {
    /// Never negative.
    pub(super) value: Value,
    pub(super) rough: f64,
    /// Where its cores are listed. There are none until they are known.
    pub(super) cores: Range<u32>,
}

/// An expression: its form, and whether it is the negative of that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Operand {
    pub(crate) form: FormId,
    negative: bool,
}

impl Operand {
    /// Each has its own, and they are dense.
    pub(crate) fn index(self) -> usize {
        2 * self.form.0 as usize + usize::from(self.negative)
    }

    fn negated_if(self, negate: bool) -> Self {
        Self { negative: self.negative != negate, ..self }
    }
}

/// The default [`Operand`] is the number 0.
pub(crate) struct Forms {
    all: IndexMap<Form, Facts, FxBuildHasher>,
    pub(super) cores: Vec<FormId>,
}

impl Default for Forms {
    fn default() -> Self {
        let mut forms = Self { all: IndexMap::default(), cores: Vec::new() };
        forms.clear();
        forms
    }
}

fn is_unit(value: Value) -> bool {
    value.abs() == Value::ONE
}

impl Forms {
    /// Forgets all but the number 0.
    pub(crate) fn clear(&mut self) {
        self.all.clear();
        self.cores.clear();
        self.keep(Form::Number(0), Value::ZERO);
    }

    #[inline]
    pub(super) fn get(&self, id: FormId) -> (&Form, &Facts) {
        self.all.get_index(id.0 as usize).expect("it is kept")
    }

    pub(super) fn facts_mut(&mut self, id: FormId) -> &mut Facts {
        &mut self.all[id.0 as usize]
    }

    pub(super) fn keep(&mut self, form: Form, value: Value) -> FormId {
        let entry = self.all.entry(form);
        let id = FormId(entry.index() as u32);
        entry.or_insert_with(|| Facts { value, rough: value.to_f64(), cores: 0..0 });
        id
    }

    /// The sum or the product of these parts, which is worth this value.
    pub(super) fn flat(
        &mut self,
        sum: bool,
        parts: impl IntoIterator<Item = Part>,
        value: Value,
    ) -> FormId {
        let mut all = Parts::default();
        let mut push = |part: Part| (all.0[usize::from(all.1)], all.1) = (part, all.1 + 1);
        for part in parts {
            match self.get(part.form()).0 {
                Form::Group(kind, inner) if *kind == sum => inner.iter().for_each(|inner| {
                    push(Part::new(inner.form(), inner.is_inverse() != part.is_inverse()))
                }),
                _ => push(part),
            }
        }
        all.0[..all.1.into()].sort_unstable();
        match *all {
            [only] if !only.is_inverse() => only.form(),
            _ => self.keep(Form::Group(sum, all), value),
        }
    }

    /// A number that is written with no step, and is not negative.
    pub(crate) fn leaf(&mut self, leaf: Item<Value>) -> Operand {
        let value = leaf.value().expect("it is a leaf");
        let form = match leaf {
            Item::Decimal(decimal) if !value.is_zero() => Form::Decimal(decimal),
            _ => Form::Number(value.parts().0 as u64),
        };
        Operand { form: self.keep(form, value), negative: false }
    }

    pub(crate) fn unary(&mut self, unary: Unary, a: Operand, result: Value) -> Operand {
        let value = self.get(a.form).1.value;
        let form = match unary {
            Unary::Negate => return a.negated_if(true),
            _ if result.is_zero() => return Operand::default(),
            _ if result == value => return a,
            _ if value.is_zero() => Form::ZeroFactorial,
            _ => Form::Unary(unary, a.form),
        };
        Operand { form: self.keep(form, result), negative: false }
    }

    /// Whether a step's form depends on the form of its left operand, and of its right.
    pub(crate) fn reads(a: Value, op: Op, b: Value) -> [bool; 2] {
        match op {
            Op::Add | Op::Subtract => [true; 2],
            Op::Power if is_unit(a) => [true, false],
            _ if a.is_zero() || b.is_zero() => [false; 2],
            Op::Power => [true, !is_unit(b)],
            _ => [true; 2],
        }
    }

    /// Each operand comes with its value. One that the step does not [read](Self::reads) may be any.
    pub(crate) fn binary(
        &mut self,
        (a, left): (Operand, Value),
        op: Op,
        (b, right): (Operand, Value),
        result: Value,
    ) -> Operand {
        let (negative, value) = (result.is_negative(), result.abs());
        let form = match op {
            Op::Add | Op::Subtract => match [a, b.negated_if(op == Op::Subtract)] {
                [zero, other] | [other, zero] if zero.form == FormId::default() => return other,
                terms => {
                    let terms = terms.map(|term| Part::new(term.form, term.negative != negative));
                    self.flat(true, terms, value)
                }
            },
            _ if result.is_zero() => return Operand::default(),
            Op::Multiply | Op::Divide => {
                let parts = [Part::new(a.form, false), Part::new(b.form, op == Op::Divide)];
                self.flat(false, parts, value)
            }
            Op::Power if is_unit(left) => a.form,
            Op::Power if right.is_zero() => self.keep(Form::ZerothPower, value),
            Op::Power => {
                let divides = right.is_negative();
                let worth = value.inverted().filter(|_| divides).unwrap_or(value);
                let power = match is_unit(right) {
                    true => a.form,
                    false => self.keep(Form::Power(a.form, b.form), worth),
                };
                self.flat(false, [Part::new(power, divides)], value)
            }
        };
        Operand { form, negative }
    }

    /// Nothing if it has no value, or is no expression over the cards of a rated hand.
    pub(crate) fn of(&mut self, expression: &Expression<Value>) -> Option<FormId> {
        let is_written = |leaf: Item<Value>| match leaf {
            Item::Number(number) => number.natural().is_some_and(|it| it <= u64::MAX.into()),
            _ => true,
        };
        (expression.leaves().count() <= MAX_CARDS && expression.leaves().all(is_written))
            .then_some(())?;
        let (operand, _) = expression.fold_some(|node: Node<(Operand, Value)>| {
            Some(match node {
                Node::Number(number) => (self.leaf(Item::Number(number)), number),
                Node::Decimal(decimal) => (self.leaf(Item::Decimal(decimal)), decimal.value()),
                Node::Unary(unary, (a, value)) => {
                    let result = unary.apply(value).ok()?;
                    (self.unary(unary, a, result), result)
                }
                Node::Binary(a, op, b) => {
                    let result = op.apply(a.1, b.1).ok()?;
                    (self.binary(a, op, b, result), result)
                }
            })
        })?;
        Some(operand.form)
    }

    /// What tells a form from all others, whichever were met before it.
    pub(crate) fn name(&self, id: FormId) -> String {
        match *self.get(id).0 {
            Form::Group(sum, parts) => {
                let part = |part: &Part| (part.is_inverse(), self.name(part.form()));
                format!("{sum}{:?}", parts.iter().map(part).sorted().collect_vec())
            }
            Form::Power(base, exponent) => {
                format!("({})^({})", self.name(base), self.name(exponent))
            }
            Form::Unary(unary, a) => format!("{unary}({})", self.name(a)),
            leaf => format!("{leaf:?}"),
        }
    }
}
