//! A bound on the values that some numbers make.

use crate::error::{Result, refused};
use crate::game::{Moves, Number, Position};

/// It leaves a value's top and bottom a bit to spare.
const MOST_HEIGHT: u128 = i128::MAX as u128;

/// No value that these numbers make under these rules weighs more.
pub(super) fn height(numbers: &[Number], moves: Moves) -> u128 {
    if moves.is_bounded() {
        return u128::MAX;
    }
    // Each joined digit multiplies a weight by at most 10, and a point at most doubles it.
    let weight = |number: &Number| match number.is_digit {
        true if moves.decimals => 20,
        true if moves.join => 10,
        _ => number.value.weight(),
    };
    numbers.iter().map(weight).fold(1, u128::saturating_mul)
}

/// Refuses numbers whose values might not fit, under these `moves` of a `game`.
pub(super) fn check_height(numbers: &[Number], moves: Moves, game: Moves) -> Result<()> {
    match game.is_bounded() || height(numbers, moves) <= MOST_HEIGHT {
        true => Ok(()),
        false => Err(refused!(
            "{} is too large to search exactly; keep the product of the numbers below 10^38",
            Position(numbers.to_vec())
        )),
    }
}
