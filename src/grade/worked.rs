//! A solution as the steps that a person would write, which the grader reads back.

use itertools::Itertools;
use num_rational::Ratio;

use crate::game::{Item, Op, Puzzle, Solution};

/// Lines such as `8 / 3 = 8/3 (left: 8/3 3 8)`, for a solution that the engine found.
///
/// This works it out afresh, in other arithmetic than the engine's, so it is also a check:
/// there are no steps unless the solution makes the target from the hand's own cards.
pub(crate) fn worked_steps(puzzle: &Puzzle, solution: Solution<'_>) -> Option<Vec<String>> {
    let mut left: Vec<Ratio<i128>> =
        puzzle.hand.iter().map(|&card| i128::from(card).into()).collect();
    let mut stack: Vec<Ratio<i128>> = Vec::new();
    let mut lines: Vec<String> = Vec::new();
    for item in solution.expression().0 {
        let value = match item {
            Item::Number(card) => Ratio::from(i128::from(card)),
            Item::Apply(op) => {
                let (b, a) = (stack.pop()?, stack.pop()?);
                let value = match op {
                    Op::Add => a + b,
                    Op::Subtract => a - b,
                    Op::Multiply => a * b,
                    Op::Divide => a / Some(b).filter(|b| *b.numer() != 0)?,
                };
                for used in [a, b] {
                    left.remove(left.iter().position(|&number| number == used)?);
                }
                left.insert(left.partition_point(|&number| number < value), value);
                let [a, b] =
                    [a, b].map(|number| match number.is_integer() || op.precedence() == 1 {
                        true => number.to_string(),
                        false => format!("({number})"),
                    });
                lines.push(format!("{a} {op} {b} = {value} (left: {})", left.iter().format(" ")));
                value
            }
            Item::Negate => return None,
        };
        stack.push(value);
    }
    (stack == [i128::from(puzzle.target).into()] && left.contains(&stack[0])).then_some(lines)
}
