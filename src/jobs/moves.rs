//! The steps from a position, each with whether it still wins.

use std::fmt;

use itertools::Itertools;

use crate::error::Result;
use crate::game::{Moves, Play, Position, Working};

/// One legal step from a position. It prints as `8 / 3 = 8/3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The numbers that are left after it.
    pub left: Position,
    /// Whether the game can still be won after it.
    pub wins: bool,
    pub(crate) play: Play,
    /// Whether the rules join digits, so that the position is more than its numbers.
    joins: bool,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.play.fmt(f)
    }
}

impl Move {
    /// These steps, the winning ones first, and then those that are easier to see.
    pub(crate) fn judged(
        plays: Vec<(Play, Position)>,
        rules: Moves,
        mut wins: impl FnMut(&Position) -> Result<bool>,
    ) -> Result<Vec<Self>> {
        let judge = |(play, left): (Play, Position)| {
            Ok(Self { wins: wins(&left)?, left, play, joins: rules.join })
        };
        let mut moves = plays.into_iter().map(judge).collect::<Result<Vec<Self>>>()?;
        moves.sort_by_cached_key(|it| (!it.wins, it.effort()));
        Ok(moves)
    }

    /// One JSON object with `step`, `left` and `wins`. Where digits may be joined, `position` follows:
    /// the text to ask about next, which tells a dealt digit from a result.
    pub fn to_json(&self) -> String {
        let left = self.left.0.iter().map(|number| number.value.to_string()).collect_vec();
        let mut json =
            serde_json::json!({"step": self.to_string(), "left": left, "wins": self.wins});
        if self.joins {
            json["position"] = self.left.to_string().into();
        }
        json.to_string()
    }

    /// Lower for a step that is easier to see.
    fn effort(&self) -> (bool, bool, u128) {
        let is_plain =
            matches!(self.play, Play::Step(Working::Binary(_, op, ..)) if op.rule().is_none());
        (!is_plain, self.play.result().natural().is_none(), self.play.result().weight())
    }
}
