//! The tiers of people's own rows: the scale that a row gives, and the tier of one that has none.

use std::fmt;
use std::sync::Mutex;

use rustc_hash::FxHashMap;

use crate::answer::Answerer;
use crate::error::{Result, invalid};
use crate::game::{AnyPuzzle, Moves, Position, Puzzle, Rules, Tiers};
use crate::parallel::lock;
use crate::rating::{Thresholds, Tier};
use crate::solver::Solver;
use crate::text::quoted;

/// What a row's tier is by. It is a stored format, and prints as `human-1: 4.579,5.783,7.082`.
#[derive(Clone, Copy)]
pub(crate) struct TierScale<'a> {
    /// The model's id.
    pub(crate) model: &'a str,
    pub(crate) thresholds: Thresholds,
}

impl<'a> TierScale<'a> {
    pub(crate) const COLUMN: &'static str = "tier_scale";

    pub(crate) fn read(text: &'a str) -> Result<Self> {
        let scale = text.rsplit_once(':').and_then(|(model, tiers)| {
            let thresholds = Thresholds::of(tiers.parse::<Tiers>().ok()?)?;
            Some(Self { model: model.trim(), thresholds })
        });
        scale.ok_or_else(|| {
            invalid!(
                "{} is no scale of tiers; write a model's id and three difficulties, such as human-2: 4.5,6,7, or leave it empty",
                quoted(text)
            )
        })
    }
}

impl fmt::Display for TierScale<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.model, self.thresholds.as_tiers())
    }
}

type Known = FxHashMap<(Puzzle, Moves), Option<Tier>>;

/// Gives the tiers that an audit would.
pub(crate) struct Tiering {
    /// It has the rules under which relative tiers are placed.
    solver: Solver,
    known: Mutex<Known>,
}

impl Tiering {
    pub(crate) fn new(solver: &Solver, moves: Moves) -> Self {
        let solver = solver.under(Rules { moves, ..solver.rules.clone() });
        Self { solver, known: Mutex::default() }
    }

    /// Nothing for a puzzle that has no solution or no rating.
    pub(crate) fn tier(&self, hand: &Position, target: u32, moves: Moves) -> Option<Tier> {
        let puzzle = AnyPuzzle::of_position(hand.clone(), target, moves).ok()?;
        let key = (puzzle.rated()?, moves);
        if let Some(&tier) = lock(&self.known).get(&key) {
            return tier;
        }
        let solver = &self.solver;
        let mut answerer = Answerer::new(moves, &solver.model, (solver.budget, &()));
        let thresholds = solver.thresholds(hand.0.len(), &()).ok()?;
        let tier = answerer.answer(&puzzle).ok()?.labels(thresholds).and_then(|(tier, _)| tier);
        *lock(&self.known).entry(key).or_insert(tier)
    }
}
