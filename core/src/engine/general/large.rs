//! One solution for a hand of more than eight cards, by a bounded and repeatable effort.
//!
//! Six numbers make most small targets, and are searched in under a millisecond. So an attempt takes
//! random steps that keep the numbers modest until about six are left, and searches those. A large
//! target is first taken apart from its own side: 48,713 is 97 * 502 + 19. Failing proves nothing.

use itertools::{Itertools, iproduct};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::assemble::{WorkedNumber, solved_with};
use super::exact::Exact;
use crate::engine::height::height;
use crate::game::{Expression, Extra, Item, Moves, Need, Number, Op, Side, Steps, Unary, Value};

/// The attempts with `+ - * /` in any order. Where a search has fewer ways to try, it is far faster
/// and less likely to succeed, and gets so many times as many.
const ATTEMPTS: usize = 240;
const MORE_IF_NARROW: usize = 12;
/// The attempts that follow with the extras, each with this many numbers left.
const ATTEMPTS_WITH_EXTRAS: usize = 60;
const LEFT_WITH_EXTRAS: usize = 4;
/// How many numbers are left to search, by turns.
const LEFT: [usize; 8] = [5, 6, 6, 6, 6, 6, 6, 7];
/// Where they can be multiplied, numbers up to this make a target most often. Otherwise, and now and
/// then, those of the target's own size are left.
const MODEST: usize = 30;
/// A target above this is taken apart, by the best of so many pairs of steps each time.
const LARGE_TARGET: u128 = 2000;
const PAIRS_TRIED: usize = 60;

/// A step that is taken after the search's: its operator, its other operand and where that stands.
type Outer<Operand = WorkedNumber> = (Op, Operand, Side);

struct Attempt<'a> {
    moves: Moves,
    parts: Vec<WorkedNumber>,
    random: &'a mut ChaCha8Rng,
}

pub(super) fn solve(
    exact: &mut Exact<'_>,
    cards: &[Number],
    target: Value,
) -> Option<Expression<Value>> {
    let (game, mut random) = (exact.game, ChaCha8Rng::seed_from_u64(0));
    let (plain, is_narrow) = (game.with_only([]), game.in_order() || game.ops.iter().count() < 3);
    let plain_attempts = (0..ATTEMPTS * if is_narrow { MORE_IF_NARROW } else { 1 }).map(|turn| {
        // Whole steps are faster, and read better.
        let steps = if turn / LEFT.len() % 3 == 2 { plain.steps } else { Steps::Whole };
        let is_signed = plain.ops.subtract && !plain.ops.add;
        (if is_signed { plain } else { Moves { steps, ..plain } }, LEFT[turn % LEFT.len()])
    });
    let others = (plain != game).then_some((game, LEFT_WITH_EXTRAS));
    let others = others.into_iter().cycle().take(ATTEMPTS_WITH_EXTRAS);
    plain_attempts.chain(others).find_map(|(moves, left)| {
        let parts = cards.iter().copied().map(WorkedNumber::from);
        Attempt { moves, parts: parts.collect(), random: &mut random }.run(exact, target, left)
    })
}

impl Attempt<'_> {
    fn below(&mut self, bound: usize) -> usize {
        (self.random.next_u64() % bound as u64) as usize
    }

    fn run(
        mut self,
        exact: &mut Exact<'_>,
        mut target: Value,
        left: usize,
    ) -> Option<Expression<Value>> {
        let (game, mut outer): (Moves, Vec<Outer>) = (exact.game, Vec::new());
        while target.size() > LARGE_TARGET
            && self.parts.len() >= left + 2
            && let Some(smaller) = self.take_apart(target, &mut outer, game)
        {
            target = smaller;
        }
        let most = match self.moves.ops.multiply && self.below(8) > 0 {
            true => MODEST,
            false => (2 * target.size().min(LARGE_TARGET) as usize + 10) >> self.below(4),
        };
        let size = 1 + self.below(most) as u128;
        while self.parts.len() > left {
            self.step(size, game)?;
        }
        let search =
            |numbers: &[Number]| Ok(exact.way(numbers, self.moves, target)?.map(|(_, way)| way));
        let mut items = solved_with(self.parts, self.moves, search).ok()??;
        for (op, part, side) in outer.into_iter().rev() {
            let (a, b) = side.arrange(part.items, items);
            items = [a, b, vec![Item::Apply(op)]].concat();
        }
        Some(Expression(items))
    }

    /// Joins two parts, or leaves one out, for a whole result near this size if it can.
    fn step(&mut self, size: u128, game: Moves) -> Option<()> {
        let count = self.parts.len();
        if self.moves.any_cards() && self.below(3) > 0 {
            let unused = self.below(count);
            self.parts.remove(unused);
            return Some(());
        }
        let pairs = [(); 2].map(|()| match self.moves.in_order() {
            true => Some(self.below(count - 1)).map(|first| [(first, first + 1); 2]),
            false => Some((self.below(count), 1 + self.below(count - 1)))
                .map(|(a, offset)| [(a, (a + offset) % count), ((a + offset) % count, a)]),
        });
        let steps =
            iproduct!(pairs.into_iter().flatten().flatten(), self.moves.ops.iter().collect_vec());
        let results = steps.filter_map(|((a, b), op)| {
            let value = op.apply(self.parts[a].number.value, self.parts[b].number.value).ok()?;
            game.admits(value).then_some((a, b, op, value))
        });
        let remoteness = |value: Value| {
            let (own, wanted) = (value.weight(), size + 1);
            (value.natural().is_none(), own.max(wanted).saturating_mul(16) / own.min(wanted))
        };
        let (a, b, op, value) = results.min_by_key(|&(.., value)| remoteness(value))?;
        let right = std::mem::take(&mut self.parts[b].items);
        let part = &mut self.parts[a];
        part.number = Number::result(value);
        part.items.extend(right.into_iter().chain([Item::Apply(op)]));
        self.parts.remove(b);
        Some(())
    }

    /// Takes two cards from the target's side, and returns the smaller number that the rest must make.
    fn take_apart(&mut self, target: Value, outer: &mut Vec<Outer>, game: Moves) -> Option<Value> {
        let (count, moves) = (self.parts.len(), self.moves);
        let mut best: Option<(Value, [Outer<usize>; 2])> = None;
        for _ in 0..if moves.in_order() { 2 } else { PAIRS_TRIED } {
            // The second place is among the parts that the first leaves.
            let [first, second] =
                [count, count - 1].map(|count| match (moves.in_order(), self.below(2)) {
                    (true, 0) => (0, Side::Left),
                    (true, _) => (count - 1, Side::Right),
                    (false, _) => (self.below(count), Side::Right),
                });
            let undo = |(at, side): (usize, Side), result: Value| {
                let known = self.parts[at].number.value;
                moves.ops.iter().filter_map(move |op| match op.needs((known, side), result) {
                    [Some(Need::Exactly(value)), _]
                        if value.natural().is_some() && game.admits(value) =>
                    {
                        Some((op, value))
                    }
                    _ => None,
                })
            };
            for (op, between) in undo(first, target) {
                for (inner, value) in
                    undo((second.0 + usize::from(second.0 >= first.0), second.1), between)
                {
                    if value < best.map_or(target, |(least, _)| least) {
                        best = Some((value, [(op, first.0, first.1), (inner, second.0, second.1)]));
                    }
                }
            }
        }
        let (value, steps) = best?;
        outer.extend(steps.map(|(op, at, side)| (op, self.parts.remove(at), side)));
        Some(value)
    }
}

/// Whether a short argument shows that these cards cannot make the target.
pub(super) fn is_hopeless(cards: &[Number], target: Value, moves: Moves) -> bool {
    if target.weight() > height(cards, moves) {
        return true;
    }
    let are_cards = cards.iter().all(|card| card.value.natural().is_some());
    if !are_cards || moves.extras().any(|extra| extra != Extra::Unary(Unary::Negate)) {
        return false;
    }
    let (numbers, target) =
        (cards.iter().filter_map(|card| card.value.natural()), target.parts().0 as u128);
    let (sum, uses_all) = (numbers.clone().sum::<u128>(), !moves.any_cards());
    let only_sums = !moves.ops.multiply && !moves.ops.divide;
    let only_grows = !moves.ops.subtract && !moves.ops.divide && moves.unary.is_empty();
    // Signs change a sum by an even amount, and a product of numbers above 1 is no less than their sum.
    let least = match only_sums {
        true => sum,
        false if numbers.clone().contains(&0) => 0,
        false => numbers.filter(|&number| number > 1).sum(),
    };
    (only_sums && (sum < target || (uses_all && (sum - target) % 2 == 1)))
        || (only_grows && uses_all && least > target)
}

/// How many different groups the cards have.
pub(super) fn groups(cards: &[Number], moves: Moves) -> usize {
    match (moves.in_order(), moves.any_cards()) {
        (true, false) => cards.len() * (cards.len() + 1) / 2,
        (true, true) => 2_usize.saturating_pow(cards.len() as u32),
        (false, _) => cards
            .iter()
            .dedup_with_count()
            .fold(1, |all, (copies, _)| all.saturating_mul(copies + 1)),
    }
}
