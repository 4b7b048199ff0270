use std::fmt;

use itertools::Itertools;

use crate::error::{Result, refused};
use crate::game::{AnyPuzzle, MAX_CARDS, Play, Position, Working};
use crate::jobs::Solver;
use crate::jobs::answer::Answerer;
use crate::observer::{Aside, Observer};

/// One legal step from a position. It prints as `8 / 3 = 8/3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The numbers that are left after it.
    pub left: Position,
    /// Whether the game can still be won after it.
    pub wins: bool,
    play: Play,
    /// Whether the rules join digits, so that the position is more than its numbers.
    joins: bool,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.play.fmt(f)
    }
}

impl Move {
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

/// Lists every legal step from a position, as `make24 moves` does.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct MovesJob {}

impl MovesJob {
    /// For a position of 1 to 8 numbers. The winning steps come first, and the very first is the best hint.
    pub fn run(
        &self,
        solver: &Solver,
        position: &Position,
        observer: &dyn Observer,
    ) -> Result<Vec<Move>> {
        let (rules, target) = (solver.rules.moves, solver.rules.required_target()?);
        if position.0.len() > MAX_CARDS {
            let count = position.0.len();
            return Err(refused!(
                "{count} numbers are too many to judge every step; give at most {MAX_CARDS}"
            ));
        }
        let (position, aside) = (position.clone().checked(rules)?, Aside(observer));
        let (mut answerer, plays) = (Answerer::of(solver, &aside), position.plays(rules));
        if position.is_won(target, rules) {
            observer.notice(&format!("{position} has made {target} already, so it needs no step."));
        }
        observer.begin(Some(plays.len() as u64), "steps");
        let puzzle = AnyPuzzle::of_position(position.clone(), target, rules)?;
        let solution = answerer.answer(&puzzle)?.solution(0);
        let mut moves: Vec<Move> = Vec::with_capacity(plays.len());
        for (play, left) in plays {
            let wins = solution.is_some() && answerer.general.makes(&left, target)?;
            moves.push(Move { left, wins, play, joins: rules.join });
            observer.step(1)?;
        }
        // The best hint ends the game, or else starts the easiest solution.
        let first = solution.and_then(|solution| position.first_play(&solution, rules));
        moves.sort_by_cached_key(|it| (!it.wins, it.effort()));
        let hint = moves.iter().position(|it| it.left.is_won(target, rules));
        if let Some(hint) =
            hint.or_else(|| moves.iter().position(|it| Some(&it.left) == first.as_ref()))
        {
            moves[..=hint].rotate_right(1);
        }
        Ok(moves)
    }
}
