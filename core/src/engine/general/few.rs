//! Whether up to three numbers make a value, with no extras. The last moves of a game each ask this
//! once, and it takes less time than keeping their groups would.

use super::groups::steps;
use crate::game::{Moves, Number, Side, Value};

pub(super) const MOST: usize = 3;

pub(super) fn makes(numbers: &[Number], value: Value, moves: Moves) -> bool {
    let at = |place: usize| numbers[place].value;
    let fixed = |side: Side| moves.in_order().then_some(side);
    let pair = |a: usize, b: usize| {
        let results = steps(moves, fixed(Side::Left)).filter_map(move |(op, side)| {
            let (left, right) = side.arrange(at(a), at(b));
            op.apply(left, right).ok()
        });
        results.filter(move |&result| moves.admits(result))
    };
    let with_pair = |single: usize, side: Side, (a, b): (usize, usize)| {
        let (mut results, mut count) = ([Value::ZERO; 6], 0);
        for result in pair(a, b) {
            (results[count], count) = (result, count + 1);
        }
        steps(moves, fixed(side)).any(|(op, side)| {
            let mut needs = op.needs((at(single), side), value).into_iter().flatten();
            needs.any(|need| results[..count].iter().any(|&result| need.is_met_by(result)))
        })
    };
    let len = numbers.len();
    let may_use = |count: usize| count == len || (count < len && moves.any_cards());
    let is_pair = |(a, b): (usize, usize)| b < len && pair(a, b).any(|result| result == value);
    (may_use(1) && (0..len).any(|place| at(place) == value))
        || (may_use(2) && [(0, 1), (0, 2), (1, 2)].into_iter().any(is_pair))
        || (may_use(3)
            && moves.admits(value)
            && (with_pair(0, Side::Left, (1, 2))
                || with_pair(2, Side::Right, (0, 1))
                || (!moves.in_order() && with_pair(1, Side::Right, (0, 2)))))
}
