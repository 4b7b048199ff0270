//! What every job is done with.

mod game;
mod moves;
mod setup;
pub mod shuffle;
mod solve;
mod tiers;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

pub use self::game::{Game, State};
pub use self::moves::{Move, MovesJob};
pub use self::setup::Setup;
pub use self::solve::{Solved, is_solvable};
use self::tiers::relative;
pub use self::tiers::{HeadStart, lopsided};
use crate::advice::Advice;
use crate::answer::Answerer;
use crate::engine::Budget;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::game::{Faces, MAX_CARDS, Position, Rules, Tiers};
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

    /// Rates with another model. A game's tiers are on the default model's scale, so another's take their place.
    #[must_use]
    pub fn with_model(self, model: Model) -> Self {
        let games_tiers = self
            .rules
            .tiers
            .filter(|_| model.fitted.is_some() && model.rates_as(&Model::default()));
        Self { model, games_tiers, has_chosen_model: true, placed: Arc::default(), ..self }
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
        self.grade_position(&cards.into(), reply, options)
    }

    /// The same for a position, whose fractions a reply may write as `8/3` or as decimals.
    pub fn grade_position(
        &self,
        position: &Position,
        reply: &str,
        options: GradeOptions,
    ) -> Result<Grade> {
        let (target, mut answerer) = (self.rules.required_target()?, None);
        let grade = self.grader(options, Faces::Ranked).grade(&position.0, target, reply)?;
        grade.ranked((position, target), || answerer.insert(self.answerer(&())))
    }

    /// Its rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// Its difficulty model.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The least difficulty of `medium`, `hard` and `expert`, for hands of 2 to 8 cards, or 5 under house
    /// rules. Relative thresholds can take seconds to place, so the solver keeps them for the hands that it solves.
    pub fn tier_thresholds(&self, cards: usize, observer: &dyn Observer) -> Result<[f64; 3]> {
        let most = self.rules.moves.most_rated();
        if !(2..=most).contains(&cards) {
            return Err(invalid!(
                "a hand of {cards} cards has no rating under these rules; choose 2 to {most}"
            ));
        }
        Ok(self.thresholds(cards, observer)?.0.map(Milli::to_f64))
    }

    /// Whether the tiers of its own size of hand are relative, so that its first rating must place them.
    pub fn has_relative_tiers(&self) -> bool {
        self.fixed_thresholds(self.rules.cards).is_none()
    }

    /// Whether it can give a hand of this size its tier with no more work.
    pub fn knows_tiers(&self, cards: usize) -> bool {
        let is_placed = || self.placed.try_lock().is_ok_and(|placed| placed[cards].is_some());
        cards > self.rules.moves.most_rated()
            || self.fixed_thresholds(cards).is_some()
            || is_placed()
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

    /// The tiers that the caller or the game gives.
    pub fn tiers(&self) -> Option<Tiers> {
        self.chosen_tiers.or(self.games_tiers)
    }

    /// Whether its caller chose the tiers, and the model.
    pub fn choices(&self) -> [bool; 2] {
        [self.chosen_tiers.is_some(), self.has_chosen_model]
    }

    /// The thresholds for hands of this size, unless they are relative.
    pub fn fixed_thresholds(&self, cards: usize) -> Option<Thresholds> {
        let suits = || match &self.model.fitted {
            Some(fitted) => fitted.covers(&self.rules, cards),
            None => self.rules.moves.is_plain(),
        };
        match self.tiers() {
            Some(tiers) => Thresholds::of(tiers),
            None => suits().then(|| self.model.thresholds()),
        }
    }

    /// The thresholds for hands of this size. Relative ones are placed when first asked for.
    pub fn thresholds(&self, cards: usize, observer: &dyn Observer) -> Result<Thresholds> {
        self.thresholds_with(cards, &mut HeadStart::default(), observer)
    }

    /// The same, for a census.
    pub fn thresholds_with(
        &self,
        cards: usize,
        start: &mut HeadStart,
        observer: &dyn Observer,
    ) -> Result<Thresholds> {
        if let Some(fixed) = self.fixed_thresholds(cards) {
            return Ok(fixed);
        }
        let placed = &mut lock(&self.placed)[cards];
        if let Some(known) = *placed {
            return Ok(known);
        }
        let solver = self.under(Rules { cards, ..self.rules.clone() });
        Ok(*placed.insert(relative(&solver, start, observer)?))
    }

    /// Refuses a model or tiers that were chosen, if there is a `cause` for having no ratings.
    pub fn refuse_ratings(&self, cause: Option<Advice>) -> Result<()> {
        let Some(cause) = cause else { return Ok(()) };
        match self
            .choices()
            .into_iter()
            .zip([Setup::TIERS, Setup::MODEL])
            .find(|&(is_chosen, _)| is_chosen)
        {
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
