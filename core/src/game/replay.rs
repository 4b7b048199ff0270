//! Holds an expression to a position: which number each of its own stands for, and each step's result.

use itertools::Itertools;

use super::decimal::Decimal;
use super::expression::{Expression, Item, Node, Working};
use super::moves::Moves;
use super::position::{Number, Position, digits_of};
use super::value::Value;

/// Why the numbers of an expression are not those of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Misfit {
    /// Nothing that is left gives this one.
    Foreign(Item<Value>),
    OutOfOrder,
}

/// For each written number, the places of those that it stands for: one, or several joined digits.
/// In a fixed order, each takes the earliest that it can.
pub(crate) fn seat(
    written: impl IntoIterator<Item = Item<Value>>,
    numbers: &[Number],
    moves: Moves,
) -> Result<Vec<Vec<usize>>, Misfit> {
    let written = &written.into_iter().collect_vec();
    match seat_from(written, numbers, (moves, moves.in_order())) {
        Err(_) if moves.in_order() => {
            seat_from(written, numbers, (moves, false)).and(Err(Misfit::OutOfOrder))
        }
        seats => seats,
    }
}

fn seat_from(
    written: &[Item<Value>],
    numbers: &[Number],
    (moves, in_order): (Moves, bool),
) -> Result<Vec<Vec<usize>>, Misfit> {
    let mut free: Vec<usize> = (0..numbers.len()).collect();
    let mut seats: Vec<Vec<usize>> = Vec::new();
    for &leaf in written {
        // Of equal numbers a result sorts first, so a digit is kept for joining.
        let alone =
            free.iter().find(|&&at| Item::Number(numbers[at].value) == leaf).map(|&at| vec![at]);
        let digits = match leaf {
            Item::Number(value) if moves.join => digits_of(value),
            Item::Decimal(decimal) if moves.decimals => Some(decimal.digits()),
            _ => None,
        };
        let together = digits.filter(|it| moves.join || it.len() == 1).and_then(|digits| {
            digits.into_iter().try_fold(Vec::new(), |mut taken: Vec<usize>, digit| {
                let is_open = |at: usize| match in_order {
                    true => taken.last().is_none_or(|&last| last < at),
                    false => !taken.contains(&at),
                };
                let place =
                    free.iter().find(|&&at| is_open(at) && numbers[at].digit() == Some(digit));
                taken.push(*place?);
                Some(taken)
            })
        });
        let ways = alone.into_iter().chain(together);
        let seat = ways.min_by_key(|places| places.last().copied().filter(|_| in_order));
        let seat = seat.ok_or(Misfit::Foreign(leaf))?;
        free.retain(|at| if in_order { Some(at) > seat.last() } else { !seat.contains(at) });
        seats.push(seat);
    }
    Ok(seats)
}

/// Works a solution out afresh, and gives `visit` each step, with any of its operands that have a point,
/// and with the numbers that are left after it. Gives nothing unless the solution is legal, and makes the
/// target from the position's own numbers.
pub(crate) fn replay(
    solution: &Expression<Value>,
    (position, target): (&Position, u32),
    moves: Moves,
    mut visit: impl FnMut(Working, [Option<Decimal>; 2], &[Option<Value>]),
) -> Option<()> {
    let seats = seat(solution.leaves(), &position.0, moves).ok()?;
    let mut left = position.0.iter().map(|number| Some(number.value)).collect_vec();
    let mut seats = seats.into_iter();
    // An operand is its value, the places that it takes up, and its spelling if it has a point.
    let (value, places, _) =
        solution.fold_some(|node: Node<(Value, Vec<usize>, Option<Decimal>)>| {
            let (step, mut places, points) = match node {
                Node::Number(value) => {
                    let seat =
                        seats.next().filter(|seat| seat.len() == 1 || moves.admits(value))?;
                    return Some((value, seat, None));
                }
                Node::Decimal(decimal) => {
                    return Some((decimal.value(), seats.next()?, Some(decimal)));
                }
                Node::Unary(unary, (a, places, point)) if moves.unary.allows(unary) => {
                    (Working::Unary(unary, a, unary.apply(a).ok()?), places, [point, None])
                }
                Node::Binary((a, places, first), op, (b, more, second)) if moves.ops.allows(op) => {
                    more.into_iter().for_each(|place| left[place] = None);
                    (Working::Binary(a, op, b, op.apply(a, b).ok()?), places, [first, second])
                }
                _ => return None,
            };
            let (Working::Binary(.., result) | Working::Unary(.., result)) = step;
            places.drain(1..).for_each(|place| left[place] = None);
            left[places[0]] = Some(moves.admits(result).then_some(result)?);
            visit(step, points, &left);
            Some((result, places, None))
        })?;
    let uses_all = left.iter().flatten().count() == places.len();
    (value == target.into() && (uses_all || moves.any_cards())).then_some(())
}

/// A solution as lines such as `8 / 3 = 8/3 (left: 8/3 3 8)`, which the grader reads back. There are
/// none unless it is right.
pub fn worked_steps(
    solution: &Expression<Value>,
    puzzle: (&Position, u32),
    moves: Moves,
) -> Option<Vec<String>> {
    let mut lines: Vec<String> = Vec::new();
    replay(solution, puzzle, moves, |step, points, left| {
        let mut left = left.iter().flatten().copied().collect_vec();
        if !moves.in_order() {
            left.sort_unstable();
        }
        lines.push(format!("{} (left: {})", step.spelled(points), left.iter().format(" ")));
    })?;
    Some(lines)
}
