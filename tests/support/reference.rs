//! The plain reference solver: the oracle for tests and the baseline for benchmarks.
//!
//! It takes two numbers, replaces them by each possible result, and recurses. It shares no code
//! and no arithmetic with the engine, and follows `docs/distinct-solutions.md` word for word.
#![allow(dead_code, reason = "each test and benchmark uses its own part")]

use std::collections::BTreeSet;
use std::rc::Rc;

use itertools::Itertools;
use num_traits::{One, Signed, Zero};

/// Five cards of 10^6 stay below 10^31, and tests are built with overflow checks.
pub type Value = num_rational::Ratio<i128>;

#[derive(Clone, Copy, Debug)]
pub struct Rules {
    pub ops: &'static str,
    pub whole: bool,
    pub any: bool,
}

pub const CLASSIC: Rules = Rules { ops: "+-*/", whole: false, any: false };

pub struct Tree {
    value: Value,
    step: Option<(Rc<Tree>, char, Rc<Tree>)>,
}

fn card(card: u32) -> Rc<Tree> {
    Rc::new(Tree { value: Value::from(i128::from(card)), step: None })
}

/// One step, if the rules allow it. Negative results are left out: moving signs removes them.
fn step(a: &Rc<Tree>, op: char, b: &Rc<Tree>, rules: &Rules) -> Option<Rc<Tree>> {
    let value = match op {
        '+' => a.value + b.value,
        '-' => a.value - b.value,
        '*' => a.value * b.value,
        _ if b.value.is_zero() => return None,
        _ => a.value / b.value,
    };
    let legal =
        rules.ops.contains(op) && !value.is_negative() && (value.is_integer() || !rules.whole);
    legal.then(|| Rc::new(Tree { value, step: Some((a.clone(), op, b.clone())) }))
}

/// Visits every legal expression that these numbers lead to.
fn search(numbers: &[Rc<Tree>], rules: &Rules, visit: &mut dyn FnMut(&Tree)) {
    if numbers.len() == 1 || rules.any {
        numbers.iter().for_each(|tree| visit(tree));
    }
    for (i, j) in (0..numbers.len()).cartesian_product(0..numbers.len()) {
        for op in rules.ops.chars().filter(|&op| i < j || (i > j && "-/".contains(op))) {
            if let Some(result) = step(&numbers[i], op, &numbers[j], rules) {
                let others = numbers.iter().enumerate().filter(|&(k, _)| k != i && k != j);
                search(
                    &others.map(|(_, tree)| tree.clone()).chain([result]).collect_vec(),
                    rules,
                    visit,
                );
            }
        }
    }
}

/// Every whole number that a hand makes.
pub fn whole_values(cards: &[u32], rules: &Rules) -> BTreeSet<i128> {
    let mut values = BTreeSet::new();
    search(&cards.iter().copied().map(card).collect_vec(), rules, &mut |tree| {
        values.extend(tree.value.is_integer().then(|| tree.value.to_integer()));
    });
    values
}

/// A puzzle's distinct solutions: the cores of its legal expressions.
pub fn solutions(cards: &[u32], target: u32, rules: &Rules) -> BTreeSet<Form> {
    let mut forms = BTreeSet::new();
    search(&cards.iter().copied().map(card).collect_vec(), rules, &mut |tree| {
        if tree.value == Value::from(i128::from(target)) {
            forms.insert(Form::of(tree));
        }
    });
    forms.iter().flat_map(Form::cores).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Form {
    Card(i128),
    /// A sum (`true`) or a product, and its sorted parts, each marked if it is subtracted or divides.
    Group(bool, Vec<(bool, Form)>),
}

impl Form {
    fn of(tree: &Tree) -> Self {
        match &tree.step {
            None => Self::Card(tree.value.to_integer()),
            Some((a, op, b)) => Self::flat(
                "+-".contains(*op),
                vec![(false, Self::of(a)), ("-/".contains(*op), Self::of(b))],
            ),
        }
    }

    fn flat(sum: bool, parts: Vec<(bool, Self)>) -> Self {
        let spread = parts.into_iter().flat_map(|(inverse, part)| match part {
            Self::Group(kind, inner) if kind == sum => {
                inner.into_iter().map(|(inner, form)| (inner != inverse, form)).collect()
            }
            other => vec![(inverse, other)],
        });
        let mut parts = spread.sorted().collect_vec();
        if parts.len() == 1 { parts.remove(0).1 } else { Self::Group(sum, parts) }
    }

    pub fn value(&self) -> Value {
        match self {
            Self::Card(card) => Value::from(*card),
            Self::Group(sum, parts) => Self::worth(*sum, parts),
        }
    }

    fn worth(sum: bool, parts: &[(bool, Self)]) -> Value {
        let values = parts.iter().map(|(inverse, part)| (*inverse, part.value()));
        match sum {
            true => values.map(|(inverse, value)| if inverse { -value } else { value }).sum(),
            false => {
                values.map(|(inverse, value)| if inverse { value.recip() } else { value }).product()
            }
        }
    }

    /// The parts that are more than a card, of each sum and product in it.
    pub fn built_parts(&self) -> Vec<Vec<&Self>> {
        let Self::Group(_, parts) = self else { return Vec::new() };
        let built =
            parts.iter().map(|(_, part)| part).filter(|part| matches!(part, Self::Group(..)));
        built.clone().flat_map(Self::built_parts).chain([built.collect()]).collect()
    }

    /// Every form that deleting one idle group, anywhere in this one, leaves.
    fn without_one_idle_group(&self) -> Vec<Self> {
        let Self::Group(sum, parts) = self else { return Vec::new() };
        let mut smaller = Vec::new();
        for chosen in (0..parts.len()).powerset().skip(1) {
            let (group, kept): (Vec<_>, Vec<_>) =
                parts.iter().cloned().enumerate().partition_map(|(i, part)| {
                    if chosen.contains(&i) {
                        itertools::Either::Left(part)
                    } else {
                        itertools::Either::Right(part)
                    }
                });
            let worth = Self::worth(*sum, &group);
            if (if *sum { worth.is_zero() } else { worth.is_one() })
                && kept.iter().any(|(inverse, _)| !inverse)
            {
                smaller.push(Self::flat(*sum, kept));
            }
        }
        for (i, (_, part)) in parts.iter().enumerate() {
            for replacement in part.without_one_idle_group() {
                let mut parts = parts.clone();
                parts[i].1 = replacement;
                smaller.push(Self::flat(*sum, parts));
            }
        }
        smaller
    }

    pub fn cores(&self) -> BTreeSet<Self> {
        match self.without_one_idle_group() {
            none if none.is_empty() => BTreeSet::from([self.clone()]),
            smaller => smaller.iter().flat_map(Self::cores).collect(),
        }
    }
}

/// Parses a printed solution, panics unless it is legal and right as written, and returns its form.
pub fn check(text: &str, cards: &[u32], target: i128, rules: &Rules) -> Form {
    let spaced = text.replace('(', "( ").replace(')', " )");
    let mut tokens = spaced.split(' ').rev().collect_vec();
    let mut unused = cards.to_vec();
    let tree = parse(&mut tokens, "+-", &mut unused, rules)
        .unwrap_or_else(|| panic!("{text} is illegal for {cards:?}"));
    assert!(tokens.is_empty() && (unused.is_empty() || rules.any), "{text} leaves out {unused:?}");
    assert_eq!(tree.value, Value::from(target), "{text}");
    Form::of(&tree)
}

fn parse(
    tokens: &mut Vec<&str>,
    ops: &str,
    unused: &mut Vec<u32>,
    rules: &Rules,
) -> Option<Rc<Tree>> {
    let mut operand = |tokens: &mut Vec<&str>| match ops {
        "+-" => parse(tokens, "*/", unused, rules),
        _ => match tokens.pop()? {
            "(" => parse(tokens, "+-", unused, rules).filter(|_| tokens.pop() == Some(")")),
            number => Some(card(
                unused.swap_remove(unused.iter().position(|card| card.to_string() == number)?),
            )),
        },
    };
    let mut tree = operand(tokens)?;
    while let Some(op) = tokens.pop_if(|token| ops.contains(*token)) {
        let op = op.chars().next()?;
        tree = step(&tree, op, &operand(tokens)?, rules)?;
    }
    Some(tree)
}
