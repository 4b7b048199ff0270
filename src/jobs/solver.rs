//! What every job is done with.

use std::sync::{Arc, Mutex};

use super::tiers::relative;
use crate::engine::Memory;
use crate::error::Result;
use crate::game::{Hand, MAX_CARDS, Puzzle, Rules, Tiers};
use crate::observer::Observer;
use crate::parallel::lock;
use crate::rating::{Milli, Model, Rater, Thresholds};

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
    /// Those that were asked for; and the game's, for as long as the model is the default one.
    chosen_tiers: Option<Tiers>,
    games_tiers: Option<Tiers>,
    /// By the size of a hand: relative thresholds, once they have been placed.
    placed: Arc<Mutex<[Option<Thresholds>; MAX_CARDS + 1]>>,
}

impl Solver {
    /// A solver for these rules, with the default model and any tiers that the game has.
    pub fn new(rules: Rules) -> Self {
        Self {
            games_tiers: rules.tiers,
            rules,
            model: Model::default(),
            memory: Memory::default(),
            chosen_tiers: None,
            placed: Arc::default(),
        }
    }

    /// Rates with another model, whose tiers take the place of the game's.
    #[must_use]
    pub fn with_model(self, model: Model) -> Self {
        Self { model, games_tiers: None, placed: Arc::default(), ..self }
    }

    /// Sets the tiers, in place of the game's or the model's.
    #[must_use]
    pub fn with_tiers(self, tiers: Tiers) -> Self {
        Self { chosen_tiers: Some(tiers), ..self }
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

    /// The least difficulty of `medium`, `hard` and `expert`, for hands of 2 to 8 cards. Relative
    /// thresholds can take seconds to place, so the solver keeps them for the hands that it solves.
    pub fn tier_thresholds(&self, cards: usize, observer: &dyn Observer) -> Result<[f64; 3]> {
        let cards = self.rules.clone().with_cards(cards)?.cards;
        Ok(self.thresholds(cards, observer)?.0.map(Milli::to_f64))
    }

    /// The same solver, for rules that a job has narrowed.
    pub(crate) fn under(&self, rules: Rules) -> Self {
        Self { rules, placed: Arc::default(), ..self.clone() }
    }

    /// The tiers in force, unless they are the model's own.
    pub(crate) fn tiers(&self) -> Option<Tiers> {
        self.chosen_tiers.or(self.games_tiers)
    }

    /// The thresholds for hands of any size, unless they are relative.
    pub(crate) fn fixed_thresholds(&self) -> Option<Thresholds> {
        match self.tiers() {
            Some(tiers) => tiers.thresholds.map(|thousandths| Thresholds(thousandths.map(Milli))),
            None => Some(self.model.thresholds()),
        }
    }

    /// The thresholds for hands of this size. Relative ones are placed when first asked for.
    pub(crate) fn thresholds(&self, cards: usize, observer: &dyn Observer) -> Result<Thresholds> {
        if let Some(fixed) = self.fixed_thresholds() {
            return Ok(fixed);
        }
        let placed = &mut lock(&self.placed)[cards];
        if let Some(known) = *placed {
            return Ok(known);
        }
        let rules = Rules { cards, ..self.rules.clone() };
        Ok(*placed.insert(relative(&rules, &self.model, observer)?))
    }

    pub(crate) fn puzzle(&self, cards: &[u32]) -> Result<Puzzle> {
        Ok(Puzzle { hand: Hand::new(cards)?, target: self.rules.required_target()? })
    }

    pub(crate) fn rater(&self) -> Rater<'_> {
        Rater::new(self.rules.moves, &self.model)
    }
}
