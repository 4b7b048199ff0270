//! Many expressions that share their parts, and those of them that are printed.

use std::ops::Range;

use super::ways::{BRACKETS, Way, is_nested};
use crate::game::{Binding, Expression, Item, Op, Unary, Value, bindings};

/// The last item of an expression, and where its operands are. A leaf has the place of its spelling.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// Lower for a plainer expression.
    pub(super) cost: u64,
    kind: Kind,
    operands: [u32; 2],
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Leaf,
    Unary(Unary),
    Apply(Op),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Steps {
    pub(super) all: Vec<Step>,
    leaves: Vec<(Item<Value>, String)>,
}

impl Steps {
    pub(super) fn keep(&mut self, step: Step) -> u32 {
        self.all.push(step);
        self.all.len() as u32 - 1
    }

    pub(super) fn leaf(&mut self, leaf: Item<Value>, cost: u64) -> Step {
        self.leaves.push((leaf, Expression(vec![leaf]).to_string()));
        Step { cost, kind: Kind::Leaf, operands: [self.leaves.len() as u32 - 1, 0] }
    }

    pub(super) fn unary(&self, unary: Unary, operand: u32, result: Value) -> Step {
        let cost = self.all[operand as usize].cost + Way::cost_of_unary(result);
        Step { cost, kind: Kind::Unary(unary), operands: [operand, 0] }
    }

    /// `own` is what the step itself costs.
    #[inline]
    pub(super) fn binary(&self, left: u32, (op, own): (Op, u64), right: u32) -> Step {
        let [a, b] = [left, right].map(|at| self.all[at as usize]);
        let has_brackets = matches!(b.kind, Kind::Apply(inner) if is_nested(op, inner));
        let cost = a.cost + b.cost + own + BRACKETS * u64::from(has_brackets);
        Step { cost, kind: Kind::Apply(op), operands: [left, right] }
    }

    /// Keeps a whole expression, which has this cost.
    pub(super) fn import(&mut self, expression: &Expression<Value>, cost: u64) -> u32 {
        let mut waiting: Vec<u32> = Vec::new();
        for &item in &expression.0 {
            let mut pop = || waiting.pop().expect("the expression is well formed");
            let step = match item {
                Item::Unary(unary) => Step { cost, kind: Kind::Unary(unary), operands: [pop(), 0] },
                Item::Apply(op) => {
                    let right = pop();
                    Step { cost, kind: Kind::Apply(op), operands: [pop(), right] }
                }
                leaf => self.leaf(leaf, cost),
            };
            waiting.push(self.keep(step));
        }
        waiting[0]
    }

    #[inline]
    fn item(&self, step: Step) -> Item<Value> {
        match step.kind {
            Kind::Leaf => self.leaves[step.operands[0] as usize].0,
            Kind::Unary(unary) => Item::Unary(unary),
            Kind::Apply(op) => Item::Apply(op),
        }
    }

    fn items(&self, at: u32, items: &mut Vec<Item<Value>>) {
        let step = self.all[at as usize];
        let count = match step.kind {
            Kind::Leaf => 0,
            Kind::Unary(_) => 1,
            Kind::Apply(_) => 2,
        };
        step.operands[..count].iter().for_each(|&operand| self.items(operand, items));
        items.push(self.item(step));
    }

    /// As an [`Expression`] prints, in brackets unless it has the `least` binding.
    fn write(&self, at: u32, least: Binding, text: &mut String) {
        let step @ Step { operands: [first, second], .. } = self.all[at as usize];
        let [own, left, right] = bindings(&self.item(step));
        if own < least {
            text.push('(');
        }
        match step.kind {
            Kind::Leaf => text.push_str(&self.leaves[first as usize].1),
            Kind::Unary(unary) => {
                let (before, after) = unary.spelling();
                text.push_str(before);
                self.write(first, right, text);
                text.push_str(after);
            }
            Kind::Apply(op) => {
                self.write(first, left, text);
                text.extend([' ', char::from(op.sign().as_bytes()[0]), ' ']);
                self.write(second, right, text);
            }
        }
        if own < least {
            text.push(')');
        }
    }
}

/// One printed solution.
#[derive(Clone, Debug)]
pub(super) struct Line {
    step: u32,
    text: Range<u32>,
    /// The name of its core, if its expression has others too.
    pub(super) core: Option<Box<str>>,
}

/// A puzzle's printed solutions. There may be a million, so their texts share one string.
#[derive(Clone, Debug, Default)]
pub(crate) struct Printed {
    pub(super) steps: Steps,
    text: String,
    pub(super) lines: Vec<Line>,
}

impl From<&Expression<Value>> for Printed {
    fn from(only: &Expression<Value>) -> Self {
        let mut printed = Self::default();
        let step = printed.steps.import(only, 0);
        let line = printed.line(step);
        Self { lines: vec![line], ..printed }
    }
}

impl Printed {
    /// Spells an expression, which is not yet one of the lines. Only a negation starts with a minus.
    pub(super) fn line(&mut self, step: u32) -> Line {
        let start = self.text.len() as u32;
        self.steps.write(step, Binding::Sum, &mut self.text);
        Line { step, text: start..self.text.len() as u32, core: None }
    }

    /// Its first line alone, which takes next to no memory.
    pub(super) fn only_first(self) -> Self {
        self.expressions(0).next().map(|(first, _)| Self::from(&first)).unwrap_or_default()
    }

    pub(super) fn text(&self, line: &Line) -> &str {
        &self.text[line.text.start as usize..line.text.end as usize]
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.lines.iter().map(|line| self.text(line))
    }

    /// Each with the name of its core, if it has others too.
    pub(crate) fn expressions(
        &self,
        skipped: usize,
    ) -> impl Iterator<Item = (Expression<Value>, Option<&str>)> {
        self.lines.iter().skip(skipped).map(|line| {
            let mut items: Vec<Item<Value>> = Vec::with_capacity(16);
            self.steps.items(line.step, &mut items);
            (Expression(items), line.core.as_deref())
        })
    }
}
