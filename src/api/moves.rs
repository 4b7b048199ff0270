use crate::error::{Result, refused};
use crate::game::{AnyPuzzle, MAX_CARDS, Position};
use crate::jobs::Solver;
use crate::jobs::answer::Answerer;
use crate::jobs::moves::Move;
use crate::observer::{Aside, Observer};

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
        solver.rules.check_position(position)?;
        let (position, aside) = (position.clone().checked(rules)?, Aside(observer));
        let (mut answerer, plays) = (Answerer::of(solver, &aside), position.plays(rules));
        if position.is_won(target, rules) {
            observer.notice(&format!("{position} has made {target} already, so it needs no step."));
        }
        observer.begin(Some(plays.len() as u64), "steps");
        let puzzle = AnyPuzzle::of_position(position.clone(), target, rules)?;
        let solution = answerer.answer(&puzzle)?.solution(0);
        let wins = |left: &Position| {
            let wins = solution.is_some() && answerer.general.makes(left, target)?;
            observer.step(1).map(|()| wins)
        };
        let mut moves = Move::judged(plays, rules, wins)?;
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
