//! A solution in the order that it is written, which stays typed until something prints it.

use std::cmp::Ordering;
use std::fmt;

use super::expression::{Expression, Item, Op};
use crate::text::write_count;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Symbol {
    Card(u32),
    Op(Op),
    Open,
    Close,
}

/// The order of the printed texts, among the symbols that can stand in the same place. It breaks
/// ties between equally easy solutions, so released reports depend on it.
impl Ord for Symbol {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        let first_byte = |symbol: &Self| match symbol {
            Self::Op(_) => b' ',
            Self::Open => b'(',
            Self::Close => b')',
            Self::Card(_) => b'0',
        };
        match (self, other) {
            _ if self == other => Ordering::Equal,
            (Self::Op(a), Self::Op(b)) => a.sign().cmp(b.sign()),
            (Self::Card(a), Self::Card(b)) => {
                itoa::Buffer::new().format(*a).cmp(itoa::Buffer::new().format(*b))
            }
            _ => first_byte(self).cmp(&first_byte(other)),
        }
    }
}

impl PartialOrd for Symbol {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// A well-formed expression over cards, with the usual precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Solution<'a>(pub(crate) &'a [Symbol]);

impl Solution<'_> {
    /// Appends its text, which is ASCII that no format needs to quote or escape.
    pub(crate) fn write(self, out: &mut Vec<u8>) {
        for &symbol in self.0 {
            match symbol {
                Symbol::Card(card) => write_count(card.into(), out),
                Symbol::Op(op) => out.extend_from_slice(&[b' ', op.sign().as_bytes()[0], b' ']),
                Symbol::Open => out.push(b'('),
                Symbol::Close => out.push(b')'),
            }
        }
    }

    pub(crate) fn text(self) -> String {
        let mut text: Vec<u8> = Vec::with_capacity(3 * self.0.len());
        self.write(&mut text);
        String::from_utf8(text).expect("a solution is ASCII")
    }

    /// The same solution in the order that it is worked out.
    pub(crate) fn expression(self) -> Expression<u32> {
        let mut items: Vec<Item<u32>> = Vec::with_capacity(self.0.len());
        let mut waiting: Vec<Symbol> = Vec::new();
        for &symbol in self.0.iter().chain(&[Symbol::Close]) {
            let precedence = match symbol {
                Symbol::Card(card) => {
                    items.push(Item::Number(card));
                    continue;
                }
                Symbol::Open => u8::MAX,
                Symbol::Op(op) => op.precedence(),
                Symbol::Close => 0,
            };
            while let Some(&Symbol::Op(op)) = waiting.last()
                && op.precedence() >= precedence
            {
                items.push(Item::Apply(op));
                waiting.pop();
            }
            if symbol == Symbol::Close {
                waiting.pop();
            } else {
                waiting.push(symbol);
            }
        }
        Expression(items)
    }
}

impl fmt::Display for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn solutions_sort_and_work_out_as_their_texts_do() {
        let cards = [1, 10, 100, 2, 19].map(|card| vec![Symbol::Card(card)]);
        let bracket =
            vec![Symbol::Open, cards[3][0], Symbol::Op(Op::Add), cards[0][0], Symbol::Close];
        let operands = cards.into_iter().chain([bracket]).collect_vec();
        let ops = [Op::Multiply, Op::Divide, Op::Subtract];
        let pairs = itertools::iproduct!(&operands, ops, &operands)
            .filter(|(left, op, _)| left.len() == 1 || op.precedence() > 1)
            .map(|(left, op, right)| [left, &[Symbol::Op(op)][..], right].concat());
        let all = pairs.chain(operands[..5].iter().cloned()).collect_vec();
        let solutions = all.iter().map(|symbols| Solution(symbols)).sorted().collect_vec();
        assert!(solutions.iter().map(|solution| solution.text()).is_sorted());
        for solution in solutions {
            assert_eq!(solution.expression().to_string(), solution.text());
        }
    }
}
