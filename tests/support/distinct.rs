//! The reference for distinct solutions under house rules, which follows `docs/distinct-solutions.md`
//! word for word. It builds every legal expression forwards, and shares no code with the engines.

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use num_traits::{CheckedAdd, CheckedMul, One, Signed, Zero};

use crate::house::{Number, Rules, Value};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Shape {
    /// A number as it is written, `0!` or `x^0`.
    Text(String),
    /// A sum (`true`) or a product, and its sorted parts, each marked if it is subtracted or divides.
    Group(bool, Vec<(bool, Form)>),
    /// `^`, `sqrt` or `fact`, and its operands.
    Step(&'static str, Vec<Form>),
}

/// Its value is never negative.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Form(Shape, Value);

/// An expression's value, its form, and whether it is the negative of that form.
type Read = (Value, Form, bool);

fn text(text: &str, value: Value) -> Form {
    Form(Shape::Text(if value.is_zero() { "0" } else { text }.to_owned()), value)
}

fn flat(sum: bool, parts: Vec<(bool, Form)>, value: Value) -> Form {
    let spread = parts.into_iter().flat_map(|(inverse, part)| match part.0 {
        Shape::Group(kind, inner) if kind == sum => {
            inner.into_iter().map(|(inner, form)| (inner != inverse, form)).collect()
        }
        _ => vec![(inverse, part)],
    });
    match &spread.sorted().collect_vec()[..] {
        [(false, only)] => only.clone(),
        parts => Form(Shape::Group(sum, parts.to_vec()), value),
    }
}

fn binary((a, left, a_sign): &Read, op: char, (b, right, b_sign): &Read, result: Value) -> Read {
    let (negative, value) = (result.is_negative(), result.abs());
    let (left, right) = (left.clone(), right.clone());
    let form = match op {
        '+' | '-' => {
            let subtracted = *b_sign != (op == '-');
            flat(true, vec![(*a_sign != negative, left), (subtracted != negative, right)], value)
        }
        _ if result.is_zero() => text("0", value),
        '*' | '/' => flat(false, vec![(false, left), (op == '/', right)], value),
        _ if a.abs().is_one() => left,
        _ if b.is_zero() => text("x^0", value),
        _ => {
            let worth = if b.is_negative() { value.recip() } else { value };
            let power = match b.abs().is_one() {
                true => left,
                false => Form(Shape::Step("^", vec![left, right]), worth),
            };
            flat(false, vec![(b.is_negative(), power)], value)
        }
    };
    (result, form, negative)
}

fn unary(word: &'static str, (a, form, sign): &Read, result: Value) -> Read {
    match word {
        "neg" => (result, form.clone(), !sign),
        _ if result.is_zero() => (result, text("0", result), false),
        _ if result == *a => (result, form.clone(), false),
        _ if a.is_zero() => (result, text("0!", result), false),
        _ => (result, Form(Shape::Step(word, vec![form.clone()]), result), false),
    }
}

impl Form {
    fn without_one_idle_group(&self) -> Vec<Self> {
        let (mut all, value) = (Vec::new(), self.1);
        match &self.0 {
            Shape::Text(_) => {}
            Shape::Step(word, operands) => {
                for (at, operand) in operands.iter().enumerate() {
                    for smaller in operand.without_one_idle_group() {
                        let mut operands = operands.clone();
                        operands[at] = smaller;
                        all.push(Self(Shape::Step(word, operands), value));
                    }
                }
            }
            Shape::Group(sum, parts) => {
                let has_direct = |parts: &[(bool, Self)]| parts.iter().any(|(inverse, _)| !inverse);
                for group in (0..parts.len()).powerset().skip(1) {
                    let mut members = group.iter().map(|&at| (parts[at].0, parts[at].1.1));
                    let is_idle = match sum {
                        true => members
                            .try_fold(Value::zero(), |total, (inverse, it)| {
                                total.checked_add(&if inverse { -it } else { it })
                            })
                            .is_some_and(|total| total.is_zero()),
                        false => members
                            .try_fold(Value::one(), |total, (inverse, it)| {
                                total.checked_mul(&if inverse { it.recip() } else { it })
                            })
                            .is_some_and(|total| total.is_one()),
                    };
                    let kept = (0..parts.len()).filter(|at| !group.contains(at));
                    let kept = kept.map(|at| parts[at].clone()).collect_vec();
                    if is_idle && !kept.is_empty() && (has_direct(&kept) || !has_direct(parts)) {
                        all.push(flat(*sum, kept, value));
                    }
                }
                for (at, (_, part)) in parts.iter().enumerate() {
                    for smaller in part.without_one_idle_group() {
                        let mut parts = parts.clone();
                        parts[at].1 = smaller;
                        all.push(flat(*sum, parts, value));
                    }
                }
            }
        }
        all
    }

    fn cores(&self) -> BTreeSet<Self> {
        match self.without_one_idle_group() {
            none if none.is_empty() => BTreeSet::from([self.clone()]),
            smaller => smaller.iter().flat_map(Self::cores).collect(),
        }
    }
}

/// Every legal expression over a hand.
pub struct Expressions(BTreeSet<Read>);

impl Expressions {
    pub fn of(cards: &[Number], rules: &Rules) -> Self {
        let mut by_choice: Vec<BTreeSet<Read>> = vec![BTreeSet::new()];
        for choice in 1..1_usize << cards.len() {
            let chosen = (0..cards.len()).filter(|at| choice >> at & 1 == 1).map(|at| cards[at]);
            let orders = chosen.permutations(choice.count_ones() as usize);
            let orders = orders.take(if rules.fixed { 1 } else { usize::MAX });
            let written = orders.flat_map(|order| rules.spellings(&order));
            let mut pending = written
                .map(|(spelling, value)| (value, text(&spelling, value), false))
                .collect_vec();
            for left in (1..choice).filter(|left| left & !choice == 0) {
                let right = choice ^ left;
                if !rules.fixed || left.ilog2() < right.trailing_zeros() {
                    let steps = iproduct!(&by_choice[left], rules.ops.chars(), &by_choice[right]);
                    pending.extend(steps.filter_map(|(a, op, b)| {
                        Some(binary(a, op, b, rules.step(a.0, op, b.0)?))
                    }));
                }
            }
            let mut made = BTreeSet::new();
            while let Some(read) = pending.pop() {
                if !made.contains(&read) {
                    pending.extend(rules.unary.iter().filter_map(|word| {
                        Some(unary(word, &read, rules.unary_step(word, read.0)?))
                    }));
                    made.insert(read);
                }
            }
            by_choice.push(made);
        }
        let first = if rules.any { 0 } else { by_choice.len() - 1 };
        Self(by_choice.drain(first..).flatten().collect())
    }

    /// The different cores of those that make a target above 0.
    pub fn solutions(&self, target: u32) -> BTreeSet<Form> {
        let making = self.0.iter().filter(|(value, ..)| *value == i128::from(target).into());
        making.flat_map(|(_, form, _)| form.cores()).collect()
    }
}
