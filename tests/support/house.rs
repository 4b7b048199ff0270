//! The reference solver for house rules and positions, which follows `docs/rules.md` word for word.
//!
//! It lists every value of every choice of the numbers, forwards. It shares no code and no
//! arithmetic with the engines.
#![allow(dead_code, reason = "each test and benchmark uses its own part")]

use std::collections::BTreeSet;

use itertools::{Itertools, iproduct};
use num_traits::{CheckedMul, One, Signed, Zero};

pub type Value = num_rational::Ratio<i128>;

const BOUND: i128 = 1_000_000_000_000_000_000;

#[derive(Clone, Debug)]
pub struct Rules {
    pub ops: String,
    /// Any of `neg`, `sqrt` and `fact`.
    pub unary: Vec<&'static str>,
    pub join: bool,
    pub decimals: bool,
    pub fixed: bool,
    /// `rational`, `whole` or `integer`.
    pub steps: &'static str,
    pub any: bool,
    /// It stays as it is when an extra is taken away.
    pub bounded: bool,
}

/// A number of a position, and whether it is a dealt card.
pub type Number = (Value, bool);

impl Rules {
    /// Each extra that is allowed, by its tag.
    pub fn extras(&self) -> Vec<&'static str> {
        let has = |word| self.unary.contains(&word);
        let all = [
            ("power", self.ops.contains('^')),
            ("join", self.join),
            ("negation", has("neg")),
            ("root", has("sqrt")),
            ("factorial", has("fact")),
            ("decimal", self.decimals),
        ];
        all.into_iter().filter(|&(_, is_on)| is_on).map(|(tag, _)| tag).collect()
    }

    pub fn with_only(&self, tags: &[&str]) -> Self {
        let words = [("negation", "neg"), ("root", "sqrt"), ("factorial", "fact")];
        Self {
            ops: self.ops.chars().filter(|&op| op != '^' || tags.contains(&"power")).collect(),
            unary: words
                .iter()
                .filter(|(tag, _)| tags.contains(tag))
                .map(|&(_, word)| word)
                .collect(),
            join: tags.contains(&"join"),
            decimals: tags.contains(&"decimal"),
            ..self.clone()
        }
    }

    fn legal(&self, value: Value) -> Option<Value> {
        let is_allowed = match self.steps {
            "whole" => value.is_integer() && !value.is_negative(),
            "integer" => value.is_integer(),
            _ => true,
        };
        let is_within = (-BOUND..=BOUND).contains(value.numer()) && *value.denom() <= BOUND;
        (is_allowed && (is_within || !self.bounded)).then_some(value)
    }

    pub fn step(&self, a: Value, op: char, b: Value) -> Option<Value> {
        self.ops.contains(op).then_some(())?;
        self.legal(match op {
            '+' => a + b,
            '-' => a - b,
            '*' => a * b,
            '/' if b.is_zero() => return None,
            '/' => a / b,
            _ if !b.is_integer() || (a.is_zero() && !b.is_positive()) => return None,
            _ if a.is_zero() || a.is_one() => a,
            _ if a == -Value::one() => a.pow((b.to_integer() % 2) as i32),
            _ => {
                let base = if b.is_negative() { a.recip() } else { a };
                (0..b.to_integer().abs())
                    .try_fold(Value::one(), |power, _| power.checked_mul(&base))?
            }
        })
    }

    pub fn unary_step(&self, word: &str, a: Value) -> Option<Value> {
        self.unary.contains(&word).then_some(())?;
        self.legal(match word {
            "neg" => -a,
            "sqrt" => {
                let root = Value::new(a.numer().checked_isqrt()?, a.denom().isqrt());
                (root * root == a).then_some(root)?
            }
            _ if a.is_integer() && (0..=20).contains(a.numer()) => {
                (1..=a.to_integer()).product::<i128>().into()
            }
            _ => return None,
        })
    }

    /// All that these numbers can be when written together, in this order.
    pub fn written(&self, numbers: &[Number]) -> Vec<Value> {
        self.spellings(numbers).into_iter().map(|(_, value)| value).collect()
    }

    /// The same, each with its text.
    pub fn spellings(&self, numbers: &[Number]) -> Vec<(String, Value)> {
        let mut all = if let [(only, _)] = numbers { vec![only.to_string()] } else { Vec::new() };
        let is_digit = |&(value, is_dealt): &Number| is_dealt && value < 10.into();
        if numbers.iter().all(is_digit) && (self.join || numbers.len() == 1) {
            let digits = numbers.iter().map(|(digit, _)| digit).join("");
            all.extend(Some(digits.clone()).filter(|_| !digits.starts_with('0')));
            let points = (0..digits.len()).filter(|_| self.decimals);
            for (before, after) in points.map(|at| digits.split_at(at)) {
                let marks = ["", "~"].into_iter().take(if after.ends_with('0') { 1 } else { 2 });
                if !before.starts_with('0') {
                    all.extend(marks.map(|mark| format!("{before}.{after}{mark}")));
                }
            }
        }
        let value =
            |text: &str| if text.contains('.') { decimal(text) } else { text.parse().unwrap() };
        all.into_iter().map(|text| (text.clone(), value(&text))).collect()
    }
}

/// The value of `4.4`, or of `4.4~`, whose last digit recurs.
fn decimal(text: &str) -> Value {
    let (before, after) = text.trim_end_matches('~').split_once('.').unwrap();
    let digits: i128 = format!("{before}{after}").parse().unwrap();
    let tail = Value::new(if text.ends_with('~') { digits % 10 } else { 0 }, 9);
    (tail + digits) / 10_i128.pow(after.len() as u32)
}

/// Every value that a position makes.
pub fn values(numbers: &[Number], rules: &Rules) -> BTreeSet<Value> {
    let mut by_choice: Vec<BTreeSet<Value>> = vec![BTreeSet::new()];
    for choice in 1..1_usize << numbers.len() {
        let chosen = (0..numbers.len()).filter(|at| choice >> at & 1 == 1).map(|at| numbers[at]);
        let orders = chosen.permutations(choice.count_ones() as usize);
        let orders = orders.take(if rules.fixed { 1 } else { usize::MAX });
        let mut pending = orders.flat_map(|order| rules.written(&order)).collect_vec();
        for left in (1..choice).filter(|left| left & !choice == 0) {
            let right = choice ^ left;
            if !rules.fixed || left.ilog2() < right.trailing_zeros() {
                let steps = iproduct!(&by_choice[left], rules.ops.chars(), &by_choice[right]);
                pending.extend(steps.filter_map(|(&a, op, &b)| rules.step(a, op, b)));
            }
        }
        let mut made = BTreeSet::new();
        while let Some(value) = pending.pop() {
            if made.insert(value) {
                pending.extend(rules.unary.iter().filter_map(|word| rules.unary_step(word, value)));
            }
        }
        by_choice.push(made);
    }
    let first = if rules.any { 0 } else { by_choice.len() - 1 };
    by_choice.drain(first..).flatten().collect()
}

/// Works out a printed solution, and panics unless each step is legal. Returns its value, and its
/// numbers as written, where a fraction of a position is one number.
pub fn work_out(text: &str, rules: &Rules) -> (Value, Vec<Value>) {
    let spaced = text.replace('(', "( ").replace(')', " )").replace('!', " !");
    let mut reader =
        Reader { tokens: spaced.split(' ').rev().collect(), numbers: Vec::new(), rules };
    let value = reader.run("+-").unwrap_or_else(|| panic!("{text} is illegal under {rules:?}"));
    assert!(reader.tokens.is_empty(), "{text} goes on after its end");
    (value, reader.numbers)
}

struct Reader<'a> {
    tokens: Vec<&'a str>,
    numbers: Vec<Value>,
    rules: &'a Rules,
}

impl Reader<'_> {
    fn run(&mut self, ops: &str) -> Option<Value> {
        let operand = |reader: &mut Self| match ops {
            "+-" => reader.run("*/"),
            "*/" => reader.run("^"),
            _ => reader.operand(),
        };
        let mut value = operand(self)?;
        while let Some(op) = self.tokens.pop_if(|token| ops.contains(*token)) {
            value = self.rules.step(value, op.chars().next()?, operand(self)?)?;
        }
        Some(value)
    }

    /// A minus sign is part of a number, unless the rules negate.
    fn operand(&mut self) -> Option<Value> {
        let token = self.tokens.pop()?;
        if let Some(rest) = token.strip_prefix('-').filter(|_| self.rules.unary.contains(&"neg")) {
            self.tokens.push(rest);
            let value = self.operand()?;
            return self
                .rules
                .unary_step("neg", value)
                .or(Some(-value).filter(|_| self.rules.steps != "rational"));
        }
        let mut value = match token.strip_suffix('(') {
            Some(name) => {
                let inner = self.run("+-").filter(|_| self.tokens.pop() == Some(")"))?;
                if name.is_empty() { inner } else { self.rules.unary_step(name, inner)? }
            }
            None => {
                self.numbers.push(if token.contains('.') {
                    decimal(token)
                } else {
                    token.parse().ok()?
                });
                *self.numbers.last()?
            }
        };
        if self.tokens.pop_if(|token| *token == "!").is_some() {
            value = self.rules.unary_step("fact", value)?;
        }
        Some(value)
    }
}
