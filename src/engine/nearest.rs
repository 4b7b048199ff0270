//! The nearest whole number that a hand makes, for when it cannot make the target.
//!
//! Trying each neighbour in turn could take a billion searches: `1 1 1 1` makes nothing above 4.
//! So the backward search is asked for a whole window of values, which widens until it holds one.
//! Floats only choose the candidates, with slack; each is then worked out exactly.

use std::rc::Rc;

use super::fraction::{Fraction, Int, Width};
use super::shape::{Cards, Shape};
use crate::error::Result;
use crate::game::{Expression, Item, Moves, Op, Puzzle};

/// The whole number nearest to the target that the hand makes (the lower of two), and one way to it.
pub(crate) fn nearest(moves: Moves, puzzle: &Puzzle) -> Result<(u128, Expression<u32>)> {
    Width::of(&puzzle.hand, puzzle.target)?;
    let shape = Shape::of(&puzzle.hand);
    let mut search = WindowSearch { moves, shape, tables: vec![Vec::new(); shape.all.mask() + 1] };
    for cards in shape.groups(puzzle.hand.len().min(4)) {
        search.tables[cards.mask()] = search.table(cards, puzzle.hand[cards.last_position()]);
    }
    let target = i128::from(puzzle.target);
    let mut radius: f64 = 1.0;
    // The sum or the product of all the cards is whole, so this ends.
    loop {
        let mut best: Option<((i128, i128), Rc<Route>)> = None;
        search.within(shape.all, (target as f64 - radius, target as f64 + radius), &mut |way| {
            let rank = way.value.whole().map(|whole| ((whole - target).abs(), whole));
            if let Some(rank) = rank.filter(|&rank| {
                rank.0 as f64 <= radius && best.as_ref().is_none_or(|best| rank < best.0)
            }) {
                best = Some((rank, Rc::clone(way)));
            }
        });
        if let Some(((_, value), way)) = best {
            let mut items = Vec::new();
            way.write(&mut items);
            return Ok((value as u128, Expression(items)));
        }
        radius *= 8.0;
    }
}

struct Route {
    value: Fraction<i128>,
    approx: f64,
    /// Nothing for a card.
    step: Option<(Rc<Route>, Op, Rc<Route>)>,
}

impl Route {
    fn write(&self, items: &mut Vec<Item<u32>>) {
        let Some((left, op, right)) = &self.step else {
            return items.push(Item::Number(self.value.n as u32));
        };
        left.write(items);
        right.write(items);
        items.push(Item::Apply(*op));
    }
}

struct WindowSearch<'a> {
    moves: Moves,
    shape: &'a Shape,
    /// By mask: one way to each value, ascending. Empty for a group that is not tabled.
    tables: Vec<Vec<Rc<Route>>>,
}

impl WindowSearch<'_> {
    fn table(&self, cards: Cards, last_card: u32) -> Vec<Rc<Route>> {
        if cards.len() == 1 {
            return vec![Rc::new(Route {
                value: Fraction::from(last_card),
                approx: last_card.into(),
                step: None,
            })];
        }
        let mut ways: Vec<Rc<Route>> = Vec::new();
        self.within(cards, (0.0, f64::MAX), &mut |way| ways.push(Rc::clone(way)));
        ways.sort_by(|a, b| a.approx.total_cmp(&b.approx));
        ways.dedup_by(|a, b| i128::same_value(a.value, b.value));
        ways
    }

    /// Visits a way to every value of a group from `low` to `high`, and perhaps some just outside.
    fn within(&self, cards: Cards, (low, high): (f64, f64), visit: &mut dyn FnMut(&Rc<Route>)) {
        if high < 0.0 {
            return;
        }
        let table = &self.tables[cards.mask()];
        // Each slack is far above the rounding error of the one operation that follows it.
        let (low, high) = (low.max(0.0) * (1.0 - 1e-12), high * (1.0 + 1e-12));
        if !table.is_empty() {
            let candidates = table[table.partition_point(|way| way.approx < low)..].iter();
            return candidates.take_while(|way| way.approx <= high).for_each(visit);
        }
        for &(small, large) in self.shape.splits(cards) {
            if self.moves.any_cards() {
                [small, large].into_iter().for_each(|side| self.within(side, (low, high), visit));
            }
            for known in &self.tables[small.mask()] {
                let (x, slack) = (known.approx, known.approx * 1e-12);
                let windows = [
                    (Op::Add, false, (low - x - slack, high - x + slack)),
                    (Op::Subtract, false, (low + x, high + x)),
                    (Op::Subtract, true, (x - high - slack, x - low + slack)),
                    (
                        Op::Multiply,
                        false,
                        if x > 0.0 {
                            (low / x, high / x)
                        } else {
                            (0.0, if low > 0.0 { -1.0 } else { f64::MAX })
                        },
                    ),
                    (Op::Divide, false, if x > 0.0 { (low * x, high * x) } else { (0.0, -1.0) }),
                    (Op::Divide, true, if x > 0.0 { (x / high, x / low) } else { (0.0, -1.0) }),
                ];
                for (op, known_first, window) in
                    windows.into_iter().filter(|&(op, ..)| self.moves.ops.allows(op))
                {
                    self.within(large, window, &mut |other| {
                        let (left, right) =
                            if known_first { (known, other) } else { (other, known) };
                        self.step(left, op, right).iter().for_each(&mut *visit);
                    });
                }
            }
        }
    }

    fn step(&self, left: &Rc<Route>, op: Op, right: &Rc<Route>) -> Option<Rc<Route>> {
        let (a, b) = (left.value, right.value);
        let value = match op {
            Op::Add => a.plus(b),
            Op::Subtract => a.minus(b),
            Op::Multiply => a.times(b),
            Op::Divide if b.is_zero() => return None,
            Op::Divide => a.over(b),
        };
        let legal = value.n >= 0 && (!self.moves.whole_steps() || value.whole().is_some());
        legal.then(|| {
            Rc::new(Route {
                value,
                approx: value.approx(),
                step: Some((Rc::clone(left), op, Rc::clone(right))),
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::{Hand, Steps, Use};
    use crate::reference;

    proptest! {
        #![proptest_config(crate::seeded(150))]

        #[test]
        fn it_matches_the_reference_solver(
            cards in prop::collection::vec(prop_oneof![4 => 0..13u32, 1 => 0..1_000_000u32], 2..=5),
            target in prop_oneof![1..300u32, 1..1_000_000_000u32],
            ops in prop::sample::select(vec!["+-*/", "+-*/", "+*", "*/", "+-"]),
            whole: bool,
            any: bool,
        ) {
            let steps = if whole { Steps::Whole } else { Steps::Rational };
            let moves = Moves { ops: ops.parse().unwrap(), steps, usage: if any { Use::Any } else { Use::All } };
            let rules = reference::Rules { ops, whole, any };
            let (value, way) = nearest(moves, &Puzzle { hand: Hand::new(&cards).unwrap(), target }).unwrap();
            let made = reference::whole_values(&cards, &rules).into_iter();
            prop_assert_eq!(made.min_by_key(|value| (value - i128::from(target)).abs()), Some(value as i128));
            reference::check(&way.to_string(), &cards, value as i128, &rules);
        }
    }
}
