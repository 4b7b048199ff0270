//! The nearest whole number that a hand makes, for when it cannot make the target.
//!
//! Trying each neighbour in turn could take a billion searches: `1 1 1 1` makes nothing above 4.
//! So the backward search is asked for a whole window of values, which widens until it holds one.
//! A group is not searched for values beyond its reach, so a window far above the hand costs nothing.
//! Floats only choose the candidates, with slack; each is then worked out exactly.

use std::rc::Rc;

use super::fraction::{Fraction, Int, Width};
use super::shape::{Cards, Shape};
use crate::error::Result;
use crate::game::{Expression, Item, MAX_CARDS, Moves, Op, Puzzle, Side, Value};

/// The largest group that is tabled: half of the largest hand.
const DEPTH: usize = MAX_CARDS / 2;
/// As a share of the target. A window this narrow costs no more than an empty one.
const FIRST_RADIUS: f64 = 1e-5;
/// How many times wider each window is than the one before.
const WIDENING: f64 = 8.0;
/// A window's lower end falls by at most this factor at a time, since most values are small.
const FALL: f64 = 2.0;
/// A relative margin, far above the rounding error of the one operation that follows it.
const SLACK: f64 = 1e-12;

/// The values from the first to the second.
type Bracket = (f64, f64);

const ANY_VALUE: Bracket = (0.0, f64::MAX);
const NO_VALUE: Bracket = (0.0, -1.0);

/// The whole number nearest to the target that the hand makes (the lower of two), and one way to it.
pub(crate) fn nearest(moves: Moves, puzzle: &Puzzle) -> Result<(u128, Expression<Value>)> {
    Width::of(&puzzle.hand, puzzle.target)?;
    let shape = Shape::of(&puzzle.hand);
    let height = |mask: usize| {
        let cards = puzzle.hand.iter().enumerate().filter(|(at, _)| mask >> at & 1 == 1);
        cards.map(|(_, &card)| f64::from(card) + 1.0).product()
    };
    let masks = 0..=shape.all.mask();
    let mut search = WindowSearch {
        moves,
        shape,
        tables: masks.clone().map(|_| Vec::new()).collect(),
        heights: masks.map(height).collect(),
    };
    for cards in shape.groups(puzzle.hand.len().min(DEPTH)) {
        search.tables[cards.mask()] = search.table(cards, puzzle.hand[cards.last_position()]);
    }
    let target = i128::from(puzzle.target);
    let mut radius: f64 = (target as f64 * FIRST_RADIUS).ceil().max(1.0);
    // The sum or the product of all the cards is whole, so this ends.
    loop {
        let mut best: Option<(i128, Rc<Route>)> = None;
        let distance = |value: i128| (value - target).abs();
        search.within(shape.all, (target as f64 - radius, target as f64 + radius), &mut |route| {
            if let Some(value) = route.value.whole()
                && distance(value) as f64 <= radius
                && best
                    .as_ref()
                    .is_none_or(|&(best, _)| (distance(value), value) < (distance(best), best))
            {
                best = Some((value, Rc::clone(route)));
            }
        });
        if let Some((value, route)) = best {
            let mut items = Vec::new();
            route.write(&mut items);
            return Ok((value as u128, Expression(items)));
        }
        let low = target as f64 - radius;
        radius *= WIDENING;
        if low >= 1.0 {
            radius = radius.min(target as f64 - (low / FALL).floor());
        }
    }
}

/// For each step with `x`: its operator, the side that `x` is on, and where the other operand must
/// lie for the result to be from `low` to `high`.
fn needed(x: f64, (low, high): Bracket) -> [(Op, Side, Bracket); 6] {
    let slack = x * SLACK;
    let (factor, dividend, divisor) = if x > 0.0 {
        ((low / x, high / x), (low * x, high * x), (x / high, x / low))
    } else {
        (if low > 0.0 { NO_VALUE } else { ANY_VALUE }, NO_VALUE, NO_VALUE)
    };
    [
        (Op::Add, Side::Right, (low - x - slack, high - x + slack)),
        (Op::Subtract, Side::Right, (low + x, high + x)),
        (Op::Subtract, Side::Left, (x - high - slack, x - low + slack)),
        (Op::Multiply, Side::Right, factor),
        (Op::Divide, Side::Right, dividend),
        (Op::Divide, Side::Left, divisor),
    ]
}

/// One way to a value.
struct Route {
    value: Fraction<i128>,
    approx: f64,
    /// Nothing for a card.
    step: Option<(Rc<Route>, Op, Rc<Route>)>,
}

impl Route {
    fn new(value: Fraction<i128>, step: Option<(Rc<Self>, Op, Rc<Self>)>) -> Rc<Self> {
        Rc::new(Self { value, approx: value.approx(), step })
    }

    fn write(&self, items: &mut Vec<Item<Value>>) {
        let Some((left, op, right)) = &self.step else {
            return items.push(Item::Number(Value::whole(self.value.n)));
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
    /// By mask: a bound on any value's top plus its bottom. No step takes that past the product of
    /// its operands' bounds.
    heights: Vec<f64>,
}

impl WindowSearch<'_> {
    fn table(&self, cards: Cards, last_card: u32) -> Vec<Rc<Route>> {
        if cards.len() == 1 {
            return vec![Route::new(Fraction::from(last_card), None)];
        }
        let mut routes: Vec<Rc<Route>> = Vec::new();
        self.within(cards, ANY_VALUE, &mut |route| routes.push(Rc::clone(route)));
        routes.sort_by(|a, b| a.approx.total_cmp(&b.approx));
        routes.dedup_by(|a, b| i128::same_value(a.value, b.value));
        routes
    }

    /// Visits a way to every value of a group from `low` to `high`, and perhaps some just outside.
    fn within(&self, cards: Cards, (low, high): Bracket, visit: &mut dyn FnMut(&Rc<Route>)) {
        let height = self.heights[cards.mask()];
        if high < 0.0 || low > height || (low > 0.0 && high * height < 1.0 - SLACK) {
            return;
        }
        let table = &self.tables[cards.mask()];
        let (low, high) = (low.max(0.0) * (1.0 - SLACK), high * (1.0 + SLACK));
        if !table.is_empty() {
            let candidates = table[table.partition_point(|route| route.approx < low)..].iter();
            return candidates.take_while(|route| route.approx <= high).for_each(visit);
        }
        for &(small, large) in self.shape.splits(cards) {
            if self.moves.any_cards() {
                [small, large].into_iter().for_each(|side| self.within(side, (low, high), visit));
            }
            for known in &self.tables[small.mask()] {
                for (op, side, window) in needed(known.approx, (low, high)) {
                    if !self.moves.ops.allows(op) {
                        continue;
                    }
                    self.within(large, window, &mut |other| {
                        let (left, right) = side.arrange(known, other);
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
            Op::Power => unreachable!("plain rules have no powers"),
        };
        let legal = value.n >= 0 && (!self.moves.no_fractions() || value.whole().is_some());
        legal.then(|| Route::new(value, Some((Rc::clone(left), op, Rc::clone(right)))))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::game::{Hand, Steps, Use};
    use crate::reference;

    #[test]
    fn a_target_far_above_eight_cards_gets_their_greatest_value() {
        let puzzle =
            Puzzle { hand: Hand::new(&[1, 2, 3, 4, 5, 6, 7, 8]).unwrap(), target: 1_000_000_000 };
        assert_eq!(nearest(crate::game::Rules::default().moves, &puzzle).unwrap().0, 60_480);
    }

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
            let moves = Moves::new(ops.parse().unwrap(), steps, if any { Use::Any } else { Use::All });
            let rules = reference::Rules { ops, whole, any };
            let (value, route) = nearest(moves, &Puzzle { hand: Hand::new(&cards).unwrap(), target }).unwrap();
            let made = reference::whole_values(&cards, &rules).into_iter();
            prop_assert_eq!(made.min_by_key(|value| (value - i128::from(target)).abs()), Some(value as i128));
            reference::check(&route.to_string(), &cards, value as i128, &rules);
        }
    }
}
