//! The steps from a position, each with whether it still wins.

use std::fmt;

use itertools::Itertools;

use super::Solver;
use crate::Running;
use crate::advice::advice;
use crate::engine::general::steps_left;
use crate::error::{Result, refused};
use crate::game::{AnyPuzzle, MAX_CARDS, Moves, Play, Position, Value, Working};
use crate::observer::{Aside, Observer};
use crate::options::{Options, Visitor};

/// One legal step from a position. It prints as `8 / 3 = 8/3`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Move {
    /// The numbers that are left after it.
    pub left: Position,
    /// Whether the game can still be won after it.
    pub wins: bool,
    /// If it wins, the fewest steps that finish the game after it. Under house rules, a large position
    /// may take too long to tell, and then this is nothing too.
    pub steps_left: Option<u32>,
    #[doc(hidden)]
    pub play: Play,
    /// Whether the position is more than its numbers, since a dealt digit can do more than a result.
    writes_digits: bool,
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.play.fmt(f)
    }
}

impl Move {
    /// These steps, the winning ones first, and then those that are easier to see.
    #[doc(hidden)]
    pub fn judged(
        plays: Vec<(Play, Position)>,
        rules: Moves,
        mut wins: impl FnMut(&Position) -> Result<bool>,
    ) -> Result<Vec<Self>> {
        let judge = |(play, left): (Play, Position)| {
            let writes_digits = rules.writes_digits();
            Ok(Self { wins: wins(&left)?, steps_left: None, left, play, writes_digits })
        };
        let mut moves = plays.into_iter().map(judge).collect::<Result<Vec<Self>>>()?;
        moves.sort_by_cached_key(|it| (!it.wins, it.effort()));
        Ok(moves)
    }

    /// The numbers that it takes, as they are written.
    pub fn operands(&self) -> Vec<Value> {
        self.play.operands()
    }

    /// One of `+ - * / ^`, or `neg`, `sqrt`, `fact`, `join` or `point`.
    pub fn operator(&self) -> &'static str {
        match self.play {
            Play::Step(Working::Binary(_, op, ..)) => op.sign(),
            Play::Step(Working::Unary(unary, ..)) => unary.as_str(),
            Play::Join(_) => "join",
            Play::Point(_) => "point",
        }
    }

    /// The number that it gives.
    pub fn result(&self) -> Value {
        self.play.result()
    }

    /// One JSON object with `step`, `left`, `wins`, `operands`, `operator`, `result` and `steps_left`. Under
    /// joins or decimals it has `position` too: the text to ask about next, which tells a dealt digit from a result.
    pub fn to_json(&self) -> String {
        // No step or number has a character that JSON escapes.
        let left = self.left.0.iter().map(|number| format!(r#""{number}""#)).join(",");
        let position = self.writes_digits.then(|| format!(r#","position":"{}""#, self.left));
        let (wins, position) = (self.wins, position.unwrap_or_default());
        let operands = self.operands().iter().map(|number| format!(r#""{number}""#)).join(",");
        let (operator, result) = (self.operator(), self.result());
        let steps_left = self.steps_left.map_or("null".to_owned(), |steps| steps.to_string());
        format!(
            r#"{{"step":"{self}","left":[{left}],"wins":{wins}{position},"operands":[{operands}],"operator":"{operator}","result":"{result}","steps_left":{steps_left}}}"#
        )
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

impl Options for MovesJob {
    fn visit(&mut self, _: &mut Visitor<'_>) {}
}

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
        solver.rules.check_position(position)?;
        let (position, aside) = (position.clone().checked(rules)?, Aside(observer));
        let (mut answerer, plays) = (solver.answerer(&aside), position.plays(rules));
        if position.is_won(target, rules) {
            observer.notice(&format!("{position} has made {target} already, so it needs no step."));
        }
        observer.begin(Some(plays.len() as u64), "steps");
        let puzzle = AnyPuzzle::of_position(position.clone(), target, rules)?;
        let solution = answerer.hint(&puzzle)?;
        let wins = |left: &Position| {
            let wins = solution.is_some() && answerer.decider.general().makes(left, target)?;
            observer.step(1).map(|()| wins)
        };
        let mut moves = Move::judged(plays, rules, wins)?;
        let winning = moves.iter().filter(|it| it.wins).map(|it| &it.left).collect_vec();
        let counts = steps_left(&winning, target, answerer.decider.general())?;
        moves.iter_mut().zip(counts).for_each(|(step, count)| step.steps_left = count);
        if moves.iter().any(|it| it.wins && it.steps_left.is_none()) {
            observer.advise(&advice![
                "after some winning steps, counting the steps that are left takes too long; allow fewer extras, or raise ",
                Running::EFFORT
            ]);
        }
        // The best hint ends the game, or else starts the easiest solution.
        let path = solution.map(|solution| position.path(&solution, rules)).unwrap_or_default();
        let first = path.first().map(|(_, left)| left);
        let hint = moves.iter().position(|it| it.left.is_won(target, rules));
        if let Some(hint) = hint.or_else(|| moves.iter().position(|it| Some(&it.left) == first)) {
            moves[..=hint].rotate_right(1);
        }
        Ok(moves)
    }
}

impl Solver {
    /// Every legal step from a position, the best hint first.
    ///
    /// ```
    /// let moves = make24_core::Solver::default().moves(&"8/3 3 8".parse()?)?;
    /// assert_eq!((moves[0].to_string().as_str(), moves[0].wins), ("3 - 8/3 = 1/3", true));
    /// assert_eq!(moves[0].left.to_string(), "1/3 8");
    /// # Ok::<(), make24_core::Error>(())
    /// ```
    pub fn moves(&self, position: &Position) -> Result<Vec<Move>> {
        MovesJob::default().run(self, position, &())
    }
}
