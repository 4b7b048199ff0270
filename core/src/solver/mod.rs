//! What every job is done with.

mod moves;
mod setup;
pub mod shuffle;
mod solve;
mod tiers;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use self::moves::{Move, MovesJob};
pub use self::setup::Setup;
pub use self::solve::{Solved, is_solvable};
pub use self::tiers::lopsided;
use self::tiers::relative;
use crate::advice::Advice;
use crate::answer::Answerer;
use crate::engine::Budget;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::game::{Faces, MAX_CARDS, Rules, Tiers};
use crate::grade::{Grade, GradeOptions, Grader};
use crate::observer::Observer;
use crate::parallel::lock;
use crate::rating::{Milli, Model, Rater, Thresholds};

/// Rules and a difficulty model, which every job is done with.
///
/// Parallel jobs run on the current rayon pool, and give the same results on any number of threads.
/// Methods that take cards take them as given, whatever the rules' deck and hand size. All but a
/// sweep need a target: from the rules, or from the rows of a file.
#[derive(Clone, Debug, Default)]
pub struct Solver {
    #[doc(hidden)]
    pub rules: Rules,
    #[doc(hidden)]
    pub model: Model,
    #[doc(hidden)]
    pub budget: Budget,
    /// Those that were asked for; and the game's, for as long as the model is the default one.
    chosen_tiers: Option<Tiers>,
    games_tiers: Option<Tiers>,
    has_chosen_model: bool,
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
            budget: Budget::default(),
            chosen_tiers: None,
            has_chosen_model: false,
            placed: Arc::default(),
        }
    }

    /// Rates with another model, whose tiers take the place of the game's.
    #[must_use]
    pub fn with_model(self, model: Model) -> Self {
        Self { model, games_tiers: None, has_chosen_model: true, placed: Arc::default(), ..self }
    }

    /// Sets the tiers, in place of the game's or the model's.
    #[must_use]
    pub fn with_tiers(mut self, tiers: Tiers) -> Self {
        // The deck is then the scale that any hand is put on.
        self.rules.checks_deck &= tiers.thresholds.is_some();
        Self { chosen_tiers: Some(tiers), ..self }
    }

    /// Sets the memory that a census, a sweep, a dataset or a search under house rules may use. The default is 256 MiB.
    #[must_use]
    pub fn with_memory(self, bytes: u64) -> Self {
        Self { budget: Budget { bytes, ..self.budget }, ..self }
    }

    /// Multiplies the limit on one search's work, which is about a minute's. Only a large hand or house
    /// rules can reach it.
    #[must_use]
    pub fn with_effort(self, times: f64) -> Self {
        Self { budget: Budget { effort: times, ..self.budget }, ..self }
    }

    /// Grades one reply to a hand of up to 1,000 cards.
    ///
    /// ```
    /// use make24_core::{GradeOptions, Solver, Verdict};
    ///
    /// let reply = r"So the result is \boxed{\frac{8}{3-\frac{8}{3}}}.";
    /// let grade = Solver::default().grade(&[3, 3, 8, 8], reply, GradeOptions::default())?;
    /// assert_eq!(grade.verdict, Verdict::Solved);
    /// assert_eq!(grade.expression.as_deref(), Some("8 / (3 - 8 / 3)"));
    /// # Ok::<(), make24_core::Error>(())
    /// ```
    pub fn grade(&self, cards: &[u32], reply: &str, options: GradeOptions) -> Result<Grade> {
        self.grader(options, Faces::Ranked).grade(cards, self.rules.required_target()?, reply)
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
        if !(2..=MAX_CARDS).contains(&cards) {
            return Err(invalid!("a hand of {cards} cards has no rating; choose 2 to {MAX_CARDS}"));
        }
        if let Some(cause) = self.rules.moves.house_rule() {
            return Err(needs_ratings(Setup::TIERS.into(), cause));
        }
        Ok(self.thresholds(cards, observer)?.0.map(Milli::to_f64))
    }

    /// Whether its tiers are relative, so that its first rating of each size of hand must place them.
    pub fn has_relative_tiers(&self) -> bool {
        self.fixed_thresholds().is_none()
    }
}

#[doc(hidden)]
impl Solver {
    /// The game file and the model file that it was loaded from, if any.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.rules.file.iter().chain(self.model.file.as_ref().map(|file| &file.path))
    }

    /// The same solver, for rules that a job has narrowed.
    pub fn under(&self, rules: Rules) -> Self {
        Self { rules, placed: Arc::default(), ..self.clone() }
    }

    /// The tiers in force, unless they are the model's own.
    pub fn tiers(&self) -> Option<Tiers> {
        self.chosen_tiers.or(self.games_tiers)
    }

    /// The thresholds for hands of any size, unless they are relative.
    pub fn fixed_thresholds(&self) -> Option<Thresholds> {
        match self.tiers() {
            Some(tiers) => tiers.thresholds.map(|thousandths| Thresholds(thousandths.map(Milli))),
            None => Some(self.model.thresholds()),
        }
    }

    /// The thresholds for hands of this size. Relative ones are placed when first asked for.
    pub fn thresholds(&self, cards: usize, observer: &dyn Observer) -> Result<Thresholds> {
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

    /// Refuses a model or tiers that were chosen, if there is a `cause` for having no ratings.
    pub fn refuse_ratings(&self, cause: Option<Advice>) -> Result<()> {
        let Some(cause) = cause else { return Ok(()) };
        let chosen =
            [(self.chosen_tiers.is_some(), Setup::TIERS), (self.has_chosen_model, Setup::MODEL)];
        match chosen.into_iter().find(|&(is_chosen, _)| is_chosen) {
            Some((_, setting)) => Err(needs_ratings(setting.into(), cause)),
            None => Ok(()),
        }
    }

    pub fn grader(&self, options: GradeOptions, faces: Faces) -> Grader {
        Grader { moves: self.rules.moves, options, faces, budget: self.budget, solvable: None }
    }

    pub fn answerer<'a>(&'a self, observer: &'a dyn Observer) -> Answerer<'a> {
        Answerer::new(self.rules.moves, &self.model, (self.budget.undivided(), observer))
    }

    pub fn rater(&self) -> Rater<'_> {
        Rater::new(self.rules.moves, &self.model)
    }
}

/// The error for something that needs ratings, where this `cause` leaves puzzles without them.
pub fn needs_ratings(what: Advice, cause: Advice) -> Error {
    unmet!(
        Problem::BadSetting,
        what,
        " cannot go with ",
        cause,
        ", under which distinct solutions and difficulty are not defined; leave one of them out"
    )
}
