//! An arithmetic expression, stored in postfix order so that no depth of brackets needs recursion.

use std::convert::Infallible;
use std::fmt;

use super::decimal::Decimal;
use super::moves::Moves;
use super::operator::{Fault, Op, Unary};
use super::value::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Item<N> {
    Number(N),
    Decimal(Decimal),
    Apply(Op),
    Unary(Unary),
}

impl Item<Value> {
    /// Its value, if it is no operator.
    pub(crate) fn value(self) -> Option<Value> {
        match self {
            Self::Number(number) => Some(number),
            Self::Decimal(decimal) => Some(decimal.value()),
            Self::Apply(_) | Self::Unary(_) => None,
        }
    }
}

impl<N> Item<N> {
    /// Whether it is no operator.
    pub(crate) fn is_leaf(&self) -> bool {
        matches!(self, Self::Number(_) | Self::Decimal(_))
    }

    /// The same item, with what `convert` makes of its number.
    pub(crate) fn map<M>(self, convert: impl FnOnce(N) -> M) -> Item<M> {
        match self {
            Self::Number(number) => Item::Number(convert(number)),
            Self::Decimal(decimal) => Item::Decimal(decimal),
            Self::Apply(op) => Item::Apply(op),
            Self::Unary(unary) => Item::Unary(unary),
        }
    }
}

/// One part of an [`Expression`], with what a [fold](Expression::fold) has made of its operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Node<T, N = Value> {
    /// A card, some joined digits, or a number of a position.
    Number(N),
    /// Some cards with a point, where the rules allow that.
    Decimal(Decimal),
    /// An operator on one operand.
    Unary(Unary, T),
    /// An operator between two.
    Binary(T, Op, T),
}

impl<N> Node<Value, N> {
    /// Its exact value, where `number` gives a number's.
    #[inline]
    pub(crate) fn value(self, number: impl FnOnce(N) -> Value) -> Result<Value, Fault> {
        match self {
            Self::Number(written) => Ok(number(written)),
            Self::Decimal(decimal) => Ok(decimal.value()),
            Self::Unary(unary, a) => unary.apply(a),
            Self::Binary(a, op, b) => op.apply(a, b),
        }
    }

    pub(crate) fn is_step(&self) -> bool {
        matches!(self, Self::Unary(..) | Self::Binary(..))
    }

    /// Its value, unless it is a step whose result the rules do not admit.
    pub(crate) fn legal_value(
        self,
        number: impl FnOnce(N) -> Value,
        moves: Moves,
    ) -> Option<Value> {
        let is_step = self.is_step();
        self.value(number).ok().filter(|&value| !is_step || moves.admits(value))
    }
}

/// How well a part holds together without brackets, from the loosest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Binding {
    Signed,
    Sum,
    /// `8/3` stands bare in a sum, but not in a product.
    Fraction,
    Product,
    Power,
    Factorial,
    Call,
    Plain,
}

fn binding_of(number: Value) -> Binding {
    match number.integer() {
        _ if number.is_negative() => Binding::Signed,
        Some(_) => Binding::Plain,
        None => Binding::Fraction,
    }
}

/// An item's own binding, and the least that its left and its right operand need to stand bare.
#[inline]
pub(crate) fn bindings(item: &Item<Value>) -> [Binding; 3] {
    use Binding::{Call, Factorial, Fraction, Plain, Power, Product, Signed, Sum};
    match item {
        Item::Number(number) => [binding_of(*number); 3],
        Item::Decimal(_) => [Plain; 3],
        Item::Apply(Op::Add | Op::Subtract) => [Sum, Sum, Fraction],
        Item::Apply(Op::Multiply | Op::Divide) => [Product, Product, Power],
        Item::Apply(Op::Power) => [Power, Plain, Plain],
        Item::Unary(Unary::Negate) => [Signed, Signed, Factorial],
        Item::Unary(Unary::Root) => [Call, Signed, Signed],
        // `3!!` would be a double factorial.
        Item::Unary(Unary::Factorial) => [Factorial, Signed, Call],
    }
}

/// A well-formed expression. It prints with the brackets that its order of steps needs, and with those
/// around any part of a power that is more than a plain number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expression<N = Value>(pub(crate) Vec<Item<N>>);

impl<N: Copy> Expression<N> {
    /// Gives `visit` each part in the order that it is worked out, and returns what it makes of the last.
    ///
    /// ```
    /// use make24_core::{Node, Solver};
    ///
    /// let solution = &Solver::default().expressions(&[3, 3, 8, 8])?[0];
    /// let prefix = solution.fold(|node| match node {
    ///     Node::Number(number) => number.to_string(),
    ///     Node::Decimal(decimal) => decimal.to_string(),
    ///     Node::Unary(unary, a) => format!("({unary} {a})"),
    ///     Node::Binary(a, op, b) => format!("({op} {a} {b})"),
    /// });
    /// assert_eq!(prefix, "(/ 8 (- 3 (/ 8 3)))");
    /// # Ok::<(), make24_core::Error>(())
    /// ```
    pub fn fold<T>(&self, mut visit: impl FnMut(Node<T, N>) -> T) -> T {
        let Ok(whole) = self.try_fold(|node| Ok::<T, Infallible>(visit(node)));
        whole
    }

    /// The same, up to the first error.
    pub fn try_fold<T, E>(
        &self,
        mut visit: impl FnMut(Node<T, N>) -> Result<T, E>,
    ) -> Result<T, E> {
        let mut stack: Vec<T> = Vec::new();
        let pop = |stack: &mut Vec<T>| stack.pop().expect("the expression is well formed");
        for &item in &self.0 {
            let node = match item {
                Item::Number(number) => Node::Number(number),
                Item::Decimal(decimal) => Node::Decimal(decimal),
                Item::Unary(unary) => Node::Unary(unary, pop(&mut stack)),
                Item::Apply(op) => {
                    let b = pop(&mut stack);
                    Node::Binary(pop(&mut stack), op, b)
                }
            };
            stack.push(visit(node)?);
        }
        Ok(pop(&mut stack))
    }

    /// Its numbers and its decimals, as they are written.
    pub(crate) fn leaves(&self) -> impl Iterator<Item = Item<N>> {
        self.0.iter().copied().filter(Item::is_leaf)
    }

    #[doc(hidden)]
    pub fn fold_some<T>(&self, mut visit: impl FnMut(Node<T, N>) -> Option<T>) -> Option<T> {
        self.try_fold(|node| visit(node).ok_or(())).ok()
    }
}

#[doc(hidden)]
impl<N> Expression<N> {
    /// Those that have no point.
    pub fn numbers(&self) -> impl Iterator<Item = &N> {
        self.0.iter().filter_map(|item| match item {
            Item::Number(number) => Some(number),
            _ => None,
        })
    }

    /// Whether two results are ever waiting at once, so that its steps are not one chain.
    pub fn branches(&self) -> bool {
        let starts_a_chain = |items: &&[Item<N>]| matches!(items, [a, b, Item::Apply(_)] if a.is_leaf() && b.is_leaf());
        self.0.windows(3).filter(starts_a_chain).count() > 1
    }
}

impl Expression<Value> {
    /// The same value with fewer brackets: `a + (b - c)` becomes `a + b - c`, and likewise for products.
    pub(crate) fn flattened(&self) -> Self {
        /// A first term, and each later one with its operator.
        type Run = (Vec<Item<Value>>, Vec<(Op, Vec<Item<Value>>)>);
        let closed = |(first, rest): Run| {
            let later =
                rest.into_iter().flat_map(|(op, term)| term.into_iter().chain([Item::Apply(op)]));
            first.into_iter().chain(later).collect::<Vec<Item<Value>>>()
        };
        Self(closed(self.fold(|node| match node {
            Node::Number(number) => (vec![Item::Number(number)], Vec::new()),
            Node::Decimal(decimal) => (vec![Item::Decimal(decimal)], Vec::new()),
            Node::Unary(unary, a) => ([closed(a), vec![Item::Unary(unary)]].concat(), Vec::new()),
            Node::Binary(left, op, right) => {
                let is_alike = |run: &Run| {
                    run.1.iter().all(|(other, _)| other.precedence() == op.precedence())
                };
                let (first, mut rest) =
                    if is_alike(&left) { left } else { (closed(left), Vec::new()) };
                match op.commutes() && is_alike(&right) {
                    true => rest.extend([(op, right.0)].into_iter().chain(right.1)),
                    false => rest.push((op, closed(right))),
                }
                (first, rest)
            }
        })))
    }

    /// Its whole numbers as they are written, and each digit of its decimals.
    #[doc(hidden)]
    pub fn wholes(&self) -> impl Iterator<Item = Option<u128>> {
        self.leaves().flat_map(|leaf| match leaf {
            Item::Decimal(decimal) => {
                decimal.digits().into_iter().map(|it| Some(it.into())).collect()
            }
            _ => vec![leaf.value().and_then(Value::natural)],
        })
    }

    /// As a solution is printed. It never starts with a minus, which a spreadsheet would run.
    #[doc(hidden)]
    pub fn text(&self) -> String {
        let text = self.to_string();
        if text.starts_with('-') { format!("({text})") } else { text }
    }
}

impl fmt::Display for Expression {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        enum Next {
            Text(&'static str),
            /// The operand that ends at this item, and the least binding that needs no brackets.
            Operand(usize, Binding),
        }
        let mut starts: Vec<usize> = Vec::with_capacity(self.0.len());
        for (end, item) in self.0.iter().enumerate() {
            starts.push(match item {
                Item::Number(_) | Item::Decimal(_) => end,
                Item::Unary(_) => starts[end - 1],
                Item::Apply(_) => starts[starts[end - 1] - 1],
            });
        }
        let mut pending: Vec<Next> = Vec::with_capacity(16);
        pending.push(Next::Operand(self.0.len() - 1, Binding::Signed));
        while let Some(next) = pending.pop() {
            let (end, least) = match next {
                Next::Operand(end, least) => (end, least),
                Next::Text(text) => {
                    f.write_str(text)?;
                    continue;
                }
            };
            let [own, left, right] = bindings(&self.0[end]);
            if own < least {
                f.write_str("(")?;
                pending.push(Next::Text(")"));
            }
            match &self.0[end] {
                Item::Number(number) => number.fmt(f)?,
                Item::Decimal(decimal) => decimal.fmt(f)?,
                Item::Unary(unary) => {
                    let (before, after) = unary.spelling();
                    f.write_str(before)?;
                    pending.extend([Next::Text(after), Next::Operand(end - 1, right)]);
                }
                Item::Apply(op) => pending.extend([
                    Next::Operand(end - 1, right),
                    Next::Text(" "),
                    Next::Text(op.sign()),
                    Next::Text(" "),
                    Next::Operand(starts[end - 1] - 1, left),
                ]),
            }
        }
        Ok(())
    }
}

/// One operator with its operands and its result. It prints as `8 / (1/3) = 24`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Working {
    Binary(Value, Op, Value, Value),
    Unary(Unary, Value, Value),
}

impl Working {
    /// As it prints, where some of its operands are written with a point.
    pub(crate) fn spelled(self, points: [Option<Decimal>; 2]) -> impl fmt::Display {
        let leaf =
            move |at: usize, value: Value| points[at].map_or(Item::Number(value), Item::Decimal);
        match self {
            Self::Binary(a, op, b, result) => {
                format!("{} = {result}", Expression(vec![leaf(0, a), leaf(1, b), Item::Apply(op)]))
            }
            // A bare `-4` would be a number, and no step.
            Self::Unary(Unary::Negate, a, result) => {
                format!("-({}) = {result}", Expression(vec![leaf(0, a)]))
            }
            Self::Unary(unary, a, result) => {
                format!("{} = {result}", Expression(vec![leaf(0, a), Item::Unary(unary)]))
            }
        }
    }
}

impl fmt::Display for Working {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.spelled([None; 2]).fmt(f)
    }
}
