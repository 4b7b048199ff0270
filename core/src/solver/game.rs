//! One puzzle, played a step at a time.

use super::Solver;
use crate::error::{Result, invalid};
use crate::game::{AnyPuzzle, Faces, MAX_CARDS, MAX_SEARCHED, Play, Position};
use crate::grade::{GradeOptions, Grader};
use crate::observer::Observer;
use crate::text::{quoted, word_enum};

word_enum! {
    /// How a game stands.
    pub enum State {
        /// It goes on.
        Open = "open",
        /// The target is made.
        Won = "won",
        /// The target can no longer be made, unless a step is taken back.
        Lost = "lost",
    }
}

/// A puzzle that is played a step at a time. Taking a step needs no search.
///
/// ```
/// use make24_core::{Game, Solver, State};
///
/// let mut game = Game::new(Solver::default(), "3 3 8 8".parse()?)?;
/// assert_eq!(game.play("8 × 3")?, "8 * 3 = 24");
/// assert_eq!(game.state(&())?, State::Lost);
/// assert!(game.undo().is_some() && game.play("8 + 5").is_err());
/// while let Some(hint) = game.hint(&())? {
///     game.play(&hint)?;
/// }
/// assert_eq!((game.state(&())?, game.left().to_string().as_str()), (State::Won, "24"));
/// # Ok::<(), make24_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Game {
    solver: Solver,
    target: u32,
    faces: Faces,
    start: Position,
    /// Each step that was taken, and what it left.
    steps: Vec<(String, Position)>,
    /// The solution that the last hint was from: each position, with its step and what that leaves. Hints
    /// stay on it, since those of two solutions could undo each other.
    plan: Vec<(Position, Play, Position)>,
}

impl Game {
    /// For a hand of up to 100 cards or a position of up to 8 numbers, against the solver's target.
    pub fn new(solver: Solver, start: Position) -> Result<Self> {
        let target = solver.rules.required_target()?;
        solver.rules.check_position(&start)?;
        let start = start.checked(solver.rules.moves)?;
        Ok(Self {
            solver,
            target,
            faces: Faces::Ranked,
            start,
            steps: Vec::new(),
            plan: Vec::new(),
        })
    }

    /// Sets what J, Q and K are worth in a step.
    #[must_use]
    pub fn with_faces(self, faces: Faces) -> Self {
        Self { faces, ..self }
    }

    /// Its solver, which has its rules.
    pub fn solver(&self) -> &Solver {
        &self.solver
    }

    /// The numbers that are left, in ascending order unless their order is fixed.
    pub fn left(&self) -> &Position {
        self.steps.last().map_or(&self.start, |(_, left)| left)
    }

    /// The steps that were taken, each as [`Self::play`] gave it.
    pub fn steps(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|(step, _)| step.as_str())
    }

    /// Whether the target is made. Unlike [`Self::state`], it needs no search.
    pub fn is_won(&self) -> bool {
        self.left().is_won(self.target, self.solver.rules.moves)
    }

    /// Takes a step, in any spelling that [`Solver::grade`] reads, and returns it as `8 / 3 = 8/3`. It may
    /// be a longer expression. In a fixed order it takes the first numbers that fit, unless it ends in
    /// what is to be left, as a hint does.
    ///
    /// # Errors
    ///
    /// With the reason, if the step is illegal or the game is won. The game is then as it was.
    pub fn play(&mut self, step: &str) -> Result<&str> {
        let grader: Grader = self.solver.grader(GradeOptions::default(), self.faces);
        let played = match self.is_won() {
            true => Err("The game is won.".to_owned()),
            false => grader.play(self.left(), step),
        };
        let played = played.map_err(|reason| {
            invalid!("{} cannot be played on {}. {reason}", quoted(step.trim()), self.left())
        })?;
        self.steps.push(played);
        Ok(&self.steps[self.steps.len() - 1].0)
    }

    /// Takes the last step back and returns it, if there is one.
    pub fn undo(&mut self) -> Option<String> {
        self.steps.pop().map(|(step, _)| step)
    }

    /// It takes one search. Only a proof makes a game lost, so one with over 12 numbers is nearly always open.
    pub fn state(&self, observer: &dyn Observer) -> Result<State> {
        if self.is_won() {
            return Ok(State::Won);
        }
        let (mut answerer, left) = (self.solver.answerer(observer), self.left());
        let is_lost = match left.0.len() {
            _ if self.planned().is_some() => false,
            ..=MAX_SEARCHED => !answerer.decider.makes(&self.puzzle()?)?,
            _ => answerer.decider.general().is_lost(left, self.target),
        };
        Ok(if is_lost { State::Lost } else { State::Open })
    }

    /// A step that keeps the game open or wins it, unless it is over. Following the hints always wins. It
    /// takes one search, and fails as [`Solver::solve`] does.
    pub fn hint(&mut self, observer: &dyn Observer) -> Result<Option<String>> {
        let moves = self.solver.rules.moves;
        if self.is_won() {
            return Ok(None);
        }
        if self.planned().is_none() {
            let Some(solution) = self.solver.answerer(observer).hint(&self.puzzle()?)? else {
                return Ok(None);
            };
            let mut before = self.left().clone();
            let path = before.path(&solution, moves).into_iter();
            self.plan = path
                .map(|(play, left)| (std::mem::replace(&mut before, left.clone()), play, left))
                .collect();
        }
        Ok(self.planned().map(|(_, play, left)| play.spelled(left, moves)))
    }

    fn planned(&self) -> Option<&(Position, Play, Position)> {
        self.plan.iter().rfind(|(before, ..)| before == self.left())
    }

    /// Steps may leave a large hand with fractions, which no position that is given may have.
    fn puzzle(&self) -> Result<AnyPuzzle> {
        let (left, moves) = (self.left().clone(), self.solver.rules.moves);
        match left.0.len() {
            ..=MAX_CARDS => AnyPuzzle::of_position(left, self.target, moves),
            _ => Ok(AnyPuzzle::General(left, self.target)),
        }
    }
}
