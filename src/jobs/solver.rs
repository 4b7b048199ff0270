//! What every job is done with.

use crate::engine::Memory;
use crate::error::Result;
use crate::game::{Hand, Puzzle, Rules};
use crate::rating::{Model, Rater};

/// Rules and a difficulty model, which every job is done with.
///
/// Parallel jobs run on the current rayon pool, and give the same results on any number of threads.
/// Methods that take cards take them as given, whatever the rules' deck and hand size. All but a
/// sweep need a target: from the rules, or from the rows of a file.
///
/// Its own methods are shorthands, for a job with the default options and no observer. They report
/// only [`Invalid`](crate::Error::Invalid), [`Refused`](crate::Error::Refused) and
/// [`Io`](crate::Error::Io).
#[derive(Clone, Debug, Default)]
pub struct Solver {
    pub(crate) rules: Rules,
    pub(crate) model: Model,
    pub(crate) memory: Memory,
}

impl Solver {
    /// A solver for these rules, with the default model.
    pub fn new(rules: Rules) -> Self {
        Self { rules, model: Model::default(), memory: Memory::default() }
    }

    /// Rates with another model.
    #[must_use]
    pub fn with_model(self, model: Model) -> Self {
        Self { model, ..self }
    }

    /// Sets the memory that a census, a sweep or a dataset may use. The default is 256 MiB.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { memory: Memory(bytes), ..self }
    }

    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Its difficulty model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The same solver, for rules that a job has narrowed.
    pub(crate) fn under(&self, rules: Rules) -> Self {
        Self { rules, ..self.clone() }
    }

    pub(crate) fn puzzle(&self, cards: &[u32]) -> Result<Puzzle> {
        Ok(Puzzle { hand: Hand::new(cards)?, target: self.rules.required_target()? })
    }

    pub(crate) fn rater(&self) -> Rater<'_> {
        Rater::new(self.rules.moves, &self.model)
    }
}
