//! What a census is asked for.

use crate::advice::{Mention, advice};
use crate::engine::forms::{DeckPlan, Detail};
use crate::error::{Error, Problem, Result, unmet};
use crate::game::{MAX_CARDS, MAX_SEARCHED, Puzzles, RuleChanges, Rules, Sampling, Targets};
use crate::jobs::Enumeration;
use crate::jobs::enumeration::refuse_too_many;
use crate::observer::Observer;
use crate::rating::{DeckRater, Thresholds};
use crate::request::{CensusJob, Only};
use crate::solver::{HeadStart, Solver};

impl CensusJob {
    pub(crate) fn sampling(&self) -> Option<Sampling> {
        self.sample.map(|deals| Sampling { deals, seed: self.seed })
    }
}

pub(crate) struct Census {
    /// Its rules have a `target` exactly if the census has only one.
    pub(crate) solver: Solver,
    pub(crate) puzzles: Puzzles,
    pub(crate) job: CensusJob,
    /// Whether the table of hands has the column `fewest_cards`.
    pub(crate) fewest_cards: bool,
    pub(crate) thresholds: Thresholds,
    /// Otherwise a puzzle gets only a verdict and one solution.
    pub(crate) is_rated: bool,
    pub(crate) head_start: HeadStart,
}

impl Census {
    /// Against the job's targets, or else the rules' one target, or any that they draw.
    pub(crate) fn new(solver: &Solver, job: CensusJob) -> Result<Self> {
        let rules = Self::rules(&solver.rules, job.targets.as_ref())?;
        if rules.cards > MAX_CARDS {
            return Err(unmet!(
                Problem::TooLarge,
                format!("a census takes at most {MAX_CARDS} "),
                RuleChanges::CARDS,
                format!(
                    ", not {}; to learn which hands of up to {MAX_SEARCHED} are solvable, use ",
                    rules.cards
                ),
                Mention::Job("sweep"),
                ", or draw larger hands with ",
                Mention::Job("dataset")
            ));
        }
        let puzzles = Puzzles::new(&rules, &rules.own_targets(), job.sampling())?;
        puzzles.check_deals()?;
        let unrated_by = rules.unrated_by(&puzzles.targets);
        solver.refuse_ratings(unrated_by.clone())?;
        Ok(Self {
            is_rated: unrated_by.is_none(),
            fewest_cards: rules.moves.any_cards(),
            solver: solver.under(rules),
            puzzles,
            job,
            thresholds: solver.model.thresholds(),
            head_start: HeadStart::default(),
        })
    }

    /// With the solver's tiers in place of its model's. Relative ones take some work to place.
    pub(crate) fn with_tiers(self, observer: &dyn Observer) -> Result<Self> {
        // A job that is too large is refused before its tiers are placed.
        let (rules, share) = (&self.solver.rules, self.share(self.job.shard)?);
        self.warn_if_long(&share, observer);
        if rules.cards <= rules.moves.most_rated() && self.has_many_targets() && !self.is_rated {
            observer.advise(&advice![
                "the target 0 has no ratings, so no puzzle of this census gets one; for ratings, start ",
                CensusJob::TARGETS,
                " from 1"
            ]);
        }
        if !self.is_rated {
            return Ok(self);
        }
        let mut head_start = HeadStart::default();
        if !self.solver.knows_tiers(rules.cards)
            && self.job.shard.is_none()
            && HeadStart::pays(&self.puzzles)
        {
            head_start.detail = Some(self.detail());
            if rules.moves.is_plain() {
                let plan = DeckPlan::new(&share.scope, &self.puzzles.targets)?;
                head_start.tables =
                    Some(DeckRater::new(&share.scope, plan, &self.solver.model, observer)?);
            }
        }
        let thresholds = self.solver.thresholds_with(rules.cards, &mut head_start, observer)?;
        Ok(Self { thresholds, head_start, ..self })
    }

    /// The rules as such a census takes them.
    pub(crate) fn rules(rules: &Rules, targets: Option<&Targets>) -> Result<Rules> {
        if targets.is_none() && !rules.draws_target {
            let or_many = |error: Error| {
                error.then(advice![", or several with ", CensusJob::TARGETS.to(&rules.targets)])
            };
            rules.required_target().map_err(or_many)?;
        }
        let targets = rules.in_play(targets.unwrap_or(&rules.own_targets()))?;
        refuse_too_many(&targets, "census")?;
        Ok(match targets.len() {
            1 => Rules { target: Some(targets.smallest()), ..rules.clone() },
            _ => Rules { target: None, targets, ..rules.clone() },
        })
    }

    /// Whether its rows and statistics are of puzzles, and not just of hands.
    pub(crate) fn has_many_targets(&self) -> bool {
        self.puzzles.targets.len() > 1
    }

    /// Whether it has a table of every solution.
    pub(crate) fn lists_solutions(&self) -> bool {
        self.job.solutions && self.is_rated
    }

    /// Roughly how many times as many solutions it finds as it would with no extras.
    pub(crate) fn more_solutions(&self) -> f64 {
        let rules = &self.solver.rules;
        if self.is_rated { rules.moves.more_solutions(rules.cards) } else { 1.0 }
    }

    pub(super) fn detail(&self) -> Detail {
        if self.lists_solutions() { Detail::All } else { Detail::Easiest }
    }

    #[inline(always)]
    pub(super) fn wants(&self, is_solvable: bool) -> bool {
        self.job.only.is_none_or(|only| (only == Only::Solvable) == is_solvable)
    }
}
