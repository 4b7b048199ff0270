//! Puts a solution together from the solutions of smaller positions.

use itertools::Itertools;

use super::exact::Exact;
use crate::engine::meet::Part;
use crate::error::Result;
use crate::game::{Expression, Item, Moves, Number, Value, seat, sort_few_by, spelling};

/// So many numbers are searched for a plain way. More are first taken apart.
const MOST_AT_ONCE: usize = 6;

/// A number, and how it was made.
pub(super) struct WorkedNumber {
    pub(super) number: Number,
    pub(super) items: Vec<Item<Value>>,
}

impl From<Number> for WorkedNumber {
    fn from(number: Number) -> Self {
        Self { number, items: vec![Item::Number(number.value)] }
    }
}

/// What `solve` finds for these numbers, with the working of each in its place.
pub(super) fn solved_with(
    mut parts: Vec<WorkedNumber>,
    moves: Moves,
    solve: impl FnOnce(&[Number]) -> Result<Option<Expression<Value>>>,
) -> Result<Option<Vec<Item<Value>>>> {
    if !moves.in_order() {
        sort_few_by(&mut parts, |a, b| a.number.cmp(&b.number));
    }
    let numbers = parts.iter().map(|part| part.number).collect_vec();
    let Some(last) = solve(&numbers)? else { return Ok(None) };
    let mut seats = seat(last.leaves(), &numbers, moves).expect("it is a solution").into_iter();
    let mut items: Vec<Item<Value>> = Vec::new();
    for item in last.0 {
        match (item, item.is_leaf().then(|| seats.next()).flatten().as_deref()) {
            (Item::Number(_), Some(&[alone])) => items.append(&mut parts[alone].items),
            _ => items.push(item),
        }
    }
    Ok(Some(items))
}

/// A solution for up to twelve numbers, if there is one. The complete search names some of the numbers
/// and what they make, which leaves two smaller puzzles.
pub(super) fn solve(
    exact: &mut Exact<'_>,
    (numbers, value): (&[Number], Value),
    moves: Moves,
) -> Result<Option<Expression<Value>>> {
    if numbers.len() <= MOST_AT_ONCE {
        return Ok(exact.way(numbers, moves, value)?.map(|(_, way)| way));
    }
    if let Some(leaf) = spelling(value, numbers, (moves, moves.any_cards())) {
        return Ok(Some(Expression(vec![leaf])));
    }
    let Some(Part { places, value: made }) = exact.part(numbers, moves, value)? else {
        return Ok(None);
    };
    let inner = solve(exact, (&places.iter().map(|&at| numbers[at]).collect_vec(), made), moves)?;
    let inner =
        WorkedNumber { number: Number::result(made), items: inner.expect("they make it").0 };
    let others = (0..numbers.len()).filter(|at| !places.contains(at));
    let mut parts = others.map(|at| numbers[at].into()).collect_vec();
    parts.insert(places[0], inner);
    let items = solved_with(parts, moves, |numbers| solve(exact, (numbers, value), moves))?;
    Ok(Some(Expression(items.expect("it leads to the value"))))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::engine::Budget;
    use crate::game::{Position, replay};
    use crate::games::{any_rules, flags};

    proptest! {
        #![proptest_config(crate::seeded(150))]

        /// These hands are too large for the reference solver, which both searches are held to on smaller ones.
        #[test]
        fn the_two_searches_agree_and_every_solution_is_right(
            rules in any_rules(),
            cards in prop::collection::vec(prop_oneof![0..=3_u32, 0..=12_u32], 7..=8),
            target in prop_oneof![0..30_u32, 0..20_000_u32],
        ) {
            let game = Moves::from_row_text(&flags(&rules)).unwrap();
            let moves = game.with_only(game.extras().skip(target as usize % 3).take(1));
            let position = Position::from(&cards[..]).under(moves);
            let mut backwards = Exact::bounded(moves, Budget::default(), 300_000);
            backwards.search().budget = None;
            let Ok(solution) = solve(&mut Exact::bounded(moves, Budget::default(), 3_000_000), (&position.0, target.into()), moves) else {
                return Ok(());
            };
            if let Ok(maker) = backwards.maker(&position.0, moves, target.into()) {
                prop_assert_eq!(solution.is_some(), maker.is_some());
            }
            prop_assert!(solution.is_none_or(|it| replay(&it, (&position, target), moves, |_, _, _| ()).is_some()));
        }
    }
}
