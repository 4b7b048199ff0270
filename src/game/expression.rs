//! An arithmetic expression, stored in postfix order so that no depth of brackets needs recursion.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
}

impl Op {
    /// Operators with a higher precedence bind first.
    pub(crate) fn precedence(self) -> u8 {
        match self {
            Self::Add | Self::Subtract => 1,
            Self::Multiply | Self::Divide => 2,
        }
    }

    pub(crate) const fn sign(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Subtract => "-",
            Self::Multiply => "*",
            Self::Divide => "/",
        }
    }
}

impl fmt::Display for Op {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.sign())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item<N> {
    Number(N),
    Apply(Op),
    Negate,
}

/// A well-formed expression over numbers of type `N`. It prints with the brackets that its order
/// of steps needs, and no others.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Expression<N>(pub(crate) Vec<Item<N>>);

impl<N> Expression<N> {
    pub(crate) fn numbers(&self) -> impl Iterator<Item = &N> {
        self.0.iter().filter_map(|item| match item {
            Item::Number(number) => Some(number),
            _ => None,
        })
    }
}

impl<N: fmt::Display> fmt::Display for Expression<N> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        enum Next {
            Text(&'static str),
            /// The operand that ends at this item, and the least precedence that needs no brackets.
            Operand(usize, u8),
        }
        let mut starts: Vec<usize> = Vec::with_capacity(self.0.len());
        for (end, item) in self.0.iter().enumerate() {
            starts.push(match item {
                Item::Number(_) => end,
                Item::Negate => starts[end - 1],
                Item::Apply(_) => starts[starts[end - 1] - 1],
            });
        }
        let mut pending: Vec<Next> = Vec::with_capacity(16);
        pending.push(Next::Operand(self.0.len() - 1, 0));
        while let Some(next) = pending.pop() {
            let (end, least) = match next {
                Next::Operand(end, least) => (end, least),
                Next::Text(text) => {
                    f.write_str(text)?;
                    continue;
                }
            };
            let precedence = match self.0[end] {
                Item::Number(_) => 3,
                Item::Apply(op) => op.precedence(),
                Item::Negate => 0,
            };
            if precedence < least {
                f.write_str("(")?;
                pending.push(Next::Text(")"));
            }
            match &self.0[end] {
                Item::Number(number) => number.fmt(f)?,
                Item::Negate => pending.extend([Next::Operand(end - 1, 3), Next::Text("-")]),
                Item::Apply(op) => pending.extend([
                    Next::Operand(end - 1, precedence + 1),
                    Next::Text(" "),
                    Next::Text(op.sign()),
                    Next::Text(" "),
                    Next::Operand(starts[end - 1] - 1, precedence),
                ]),
            }
        }
        Ok(())
    }
}
