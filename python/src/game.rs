//! A game that is played a step at a time.

use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString};

use crate::error::raised;
use crate::keywords;
use crate::puzzle::{puzzle, work};
use crate::run::{Runner, guarded};

#[pyclass(module = "make24._native")]
pub(crate) struct Game(make24::Game);

impl Game {
    /// Searches on a copy, which a search that is interrupted can keep.
    fn search<T: Send + 'static>(
        &mut self,
        py: Python<'_>,
        ask: fn(&mut make24::Game, &dyn make24::Observer) -> make24::Result<T>,
    ) -> PyResult<T> {
        let mut game = self.0.clone();
        let work = work(game.left().numbers().len(), game.solver().rules());
        let runner = Runner::new(py, 1, None, true)?;
        let answer;
        (answer, self.0) =
            guarded(|| runner.run(work, move |observer| Ok((ask(&mut game, observer)?, game))))?;
        Ok(answer)
    }
}

#[pymethods]
impl Game {
    #[new]
    fn new(hand: &Bound<'_, PyAny>, keywords: &Bound<'_, PyDict>) -> PyResult<Self> {
        guarded(|| {
            let mut call = keywords::Moves::new("Game", keywords)?;
            let (position, _, solver, _) = puzzle(hand, &mut call)?;
            let game = make24::Game::new(solver, position).map_err(raised)?;
            Ok(Self(game.with_faces(call.more.faces)))
        })
    }

    fn play(&mut self, step: &Bound<'_, PyString>) -> PyResult<String> {
        guarded(|| self.0.play(&step.to_string_lossy()).map(str::to_owned).map_err(raised))
    }

    fn undo(&mut self) -> Option<String> {
        self.0.undo()
    }

    fn left(&self) -> Vec<String> {
        self.0.left().words()
    }

    fn steps(&self) -> Vec<&str> {
        self.0.steps().collect()
    }

    fn target(&self) -> Option<u32> {
        self.0.solver().rules().target()
    }

    fn is_won(&self) -> bool {
        self.0.is_won()
    }

    fn state(&mut self, py: Python<'_>) -> PyResult<&'static str> {
        self.search(py, |game, observer| Ok(game.state(observer)?.as_str()))
    }

    fn hint(&mut self, py: Python<'_>) -> PyResult<Option<String>> {
        self.search(py, make24::Game::hint)
    }
}
