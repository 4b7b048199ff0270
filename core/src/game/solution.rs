//! A solution in the order that it is written, which stays typed until something prints it.

use std::cmp::Ordering;

use super::expression::{Expression, Item};
use super::hand::{Hand, MAX_CARDS};
use super::operator::Op;
use super::value::Value;
use crate::text::{SHORT_NUMBERS, SHORT_TEXTS};

/// An operator, a bracket, or a card by its place in the hand. A hand may have a million solutions,
/// so it is one byte.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Symbol(u8);

/// The first symbols. They, and then the brackets, are in the order of their texts.
const OPS: [Op; 4] = [Op::Multiply, Op::Add, Op::Subtract, Op::Divide];

const SYMBOLS: usize = Symbol::FIRST_CARD + MAX_CARDS;
/// More than the bytes of a solution with short cards: each has an operator and at most two brackets.
const LONGEST_SHORT: usize = MAX_CARDS * 8;

/// The operators and the brackets, in the layout of [`SHORT_TEXTS`].
const SIGN_TEXTS: [[u8; 4]; Symbol::FIRST_CARD] = {
    let (mut texts, mut at) = ([[0; 4]; Symbol::FIRST_CARD], 0);
    while at < OPS.len() {
        texts[at] = [b' ', OPS[at].sign().as_bytes()[0], b' ', 3];
        at += 1;
    }
    texts[Symbol::OPEN.0 as usize] = [b'(', 0, 0, 1];
    texts[Symbol::CLOSE.0 as usize] = [b')', 0, 0, 1];
    texts
};

impl Symbol {
    pub(crate) const OPEN: Self = Self(OPS.len() as u8);
    pub(crate) const CLOSE: Self = Self(Self::OPEN.0 + 1);
    const FIRST_CARD: usize = Self::CLOSE.0 as usize + 1;

    /// One of the hand's cards. Equal cards have the same symbol.
    #[inline(always)]
    pub(crate) fn card(card: u32, hand: &Hand) -> Self {
        // Comparing all eight places takes no loop. Those past the hand hold 0.
        let unused = (MAX_CARDS - hand.len()) * usize::from(card > 0);
        let place = hand.cards[..MAX_CARDS].iter().filter(|&&other| other < card).count() - unused;
        Self((Self::FIRST_CARD + place) as u8)
    }

    #[inline(always)]
    pub(crate) fn op(op: Op) -> Self {
        Self(OPS.iter().take_while(|&&other| other != op).count() as u8)
    }

    #[inline(always)]
    fn as_card(self, hand: &Hand) -> Option<u32> {
        let card = hand.cards[usize::from(self.0).wrapping_sub(Self::FIRST_CARD) % MAX_CARDS];
        (usize::from(self.0) >= Self::FIRST_CARD).then_some(card)
    }

    fn as_op(self) -> Option<Op> {
        OPS.get(usize::from(self.0)).copied()
    }
}

/// A well-formed expression over a hand's cards, with the usual precedence.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Solution<'a> {
    pub(crate) hand: &'a Hand,
    pub(crate) symbols: &'a [Symbol],
}

impl Solution<'_> {
    /// Compares two solutions of one hand as their texts compare. That breaks ties between equally
    /// easy solutions, so released reports depend on it.
    #[inline]
    pub(crate) fn order(hand: &Hand, a: &[Symbol], b: &[Symbol]) -> Ordering {
        let Some((a, b)) = a.iter().zip(b).find(|(a, b)| a != b) else {
            return a.len().cmp(&b.len());
        };
        match (a.as_card(hand), b.as_card(hand)) {
            // As text, 10 comes before 9.
            (Some(a), Some(b)) if a.max(b) > 9 => {
                itoa::Buffer::new().format(a).cmp(itoa::Buffer::new().format(b))
            }
            _ => a.0.cmp(&b.0),
        }
    }

    /// Appends its text, which is ASCII that no format needs to quote or escape.
    pub fn write(self, out: &mut Vec<u8>) {
        if self.hand.last().is_some_and(|&largest| largest as usize >= SHORT_NUMBERS) {
            return self.write_long(out);
        }
        let mut texts = [[0; 4]; SYMBOLS.next_power_of_two()];
        texts[..Symbol::FIRST_CARD].copy_from_slice(&SIGN_TEXTS);
        for (text, &card) in
            texts[Symbol::FIRST_CARD..].iter_mut().zip(&self.hand.cards[..MAX_CARDS])
        {
            *text = SHORT_TEXTS[card as usize];
        }
        let (mut line, mut len) = ([0; LONGEST_SHORT + size_of::<u32>()], 0);
        for symbol in self.symbols {
            let text = texts[usize::from(symbol.0) % texts.len()];
            line[len % LONGEST_SHORT..][..4].copy_from_slice(&text);
            len += usize::from(text[3]);
        }
        out.extend_from_slice(&line[..len]);
    }

    #[cold]
    fn write_long(self, out: &mut Vec<u8>) {
        for symbol in self.symbols {
            if let Some(card) = symbol.as_card(self.hand) {
                out.extend_from_slice(itoa::Buffer::new().format(card).as_bytes());
            } else {
                let text = SIGN_TEXTS[usize::from(symbol.0)];
                out.extend_from_slice(&text[..text[3].into()]);
            }
        }
    }

    pub fn text(self) -> String {
        let mut text: Vec<u8> = Vec::with_capacity(3 * self.symbols.len());
        self.write(&mut text);
        String::from_utf8(text).expect("a solution is ASCII")
    }

    /// The same solution in the order that it is worked out.
    pub(crate) fn expression(self) -> Expression<Value> {
        let mut items: Vec<Item<Value>> = Vec::with_capacity(self.symbols.len());
        let mut waiting: Vec<Symbol> = Vec::new();
        for &symbol in self.symbols.iter().chain(&[Symbol::CLOSE]) {
            if let Some(card) = symbol.as_card(self.hand) {
                items.push(Item::Number(card.into()));
                continue;
            }
            let precedence = symbol.as_op().map_or(0, Op::precedence);
            while symbol != Symbol::OPEN
                && let Some(op) = waiting.last().and_then(|last| last.as_op())
                && op.precedence() >= precedence
            {
                items.push(Item::Apply(op));
                waiting.pop();
            }
            if symbol == Symbol::CLOSE {
                waiting.pop();
            } else {
                waiting.push(symbol);
            }
        }
        Expression(items)
    }
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn the_longest_short_solution_is_written_as_long_ones_are() {
        let hand = &Hand::new(&[100, 101, 102, 103, 104, 105, 106, 999]).unwrap();
        let sums = hand.chunks(2).map(|pair| {
            let [a, b] = [pair[0], pair[1]].map(|card| Symbol::card(card, hand));
            vec![Symbol::OPEN, a, Symbol::op(Op::Add), b, Symbol::CLOSE]
        });
        let symbols = &sums.collect_vec().join(&Symbol::op(Op::Divide));
        let (solution, mut long) = (Solution { hand, symbols }, Vec::new());
        solution.write_long(&mut long);
        assert_eq!(solution.text().as_bytes(), long);
    }

    #[test]
    fn solutions_sort_and_work_out_as_their_texts_do() {
        let hand = &Hand::new(&[0, 10, 999, 2, 1000, 2]).unwrap();
        let cards = [0, 10, 999, 2, 1000].map(|card| vec![Symbol::card(card, hand)]);
        let bracket =
            vec![Symbol::OPEN, cards[3][0], Symbol::op(Op::Add), cards[0][0], Symbol::CLOSE];
        let operands = cards.into_iter().chain([bracket]).collect_vec();
        let ops = [Op::Multiply, Op::Divide, Op::Subtract];
        let pairs = itertools::iproduct!(&operands, ops, &operands)
            .filter(|(left, op, _)| left.len() == 1 || op.precedence() > 1)
            .map(|(left, op, right)| [left, &[Symbol::op(op)][..], right].concat());
        let all = pairs.chain(operands[..5].iter().cloned()).collect_vec();
        let solutions = all.iter().sorted_by(|a, b| Solution::order(hand, a, b));
        let solutions = solutions.map(|symbols| Solution { hand, symbols }).collect_vec();
        assert!(solutions.iter().map(|solution| solution.text()).is_sorted());
        for solution in solutions {
            assert_eq!(solution.expression().to_string(), solution.text());
        }
    }
}
