//! What a benchmark set is asked to hold, and the exact row counts that follow from it.

use itertools::Itertools;

use super::filters::none_can_pass;
use crate::advice::{Advice, advice};
use crate::error::{Error, Problem, Result, unmet};
use crate::game::{AnyPuzzle, MAX_CARDS, RuleChanges, Rules, Targets};
use crate::rating::{Model, Tag, Thresholds, Tier};
use crate::request::values::{BILLION, MAX_ROWS};
use crate::request::{DatasetJob, HandSizes, HoldOut, Layout, Size, Sort};
use crate::solver::shuffle::mix;
use crate::solver::{Setup, needs_ratings};
use crate::text::counted;

/// In a set of all that pass, a split may be one part in so many off its share.
const LEEWAY: u64 = 10;

/// Rows by class: unsolvable first, then each tier. Unless tiers are balanced, all solvable rows
/// count as the first tier.
pub(super) type Mix = [u64; 5];

pub(super) fn total(mixes: &[Mix]) -> Mix {
    std::array::from_fn(|class| mixes.iter().map(|mix| mix[class]).sum())
}

/// The part of a set whose hands have one size.
pub(crate) struct Section {
    pub(crate) rules: Rules,
    pub(crate) thresholds: Thresholds,
    pub(super) seed: u64,
}

impl Section {
    /// One for each size, with these thresholds so far.
    pub(crate) fn all(
        rules: &Rules,
        sizes: &HandSizes,
        thresholds: Thresholds,
        seed: u64,
    ) -> Vec<Self> {
        let is_mixed = sizes.iter().count() > 1;
        let section = |cards: usize| Self {
            rules: Rules { cards, ..rules.clone() },
            thresholds,
            // With one seed, a large hand would begin with the cards of a smaller one.
            seed: if is_mixed { mix(mix(seed) ^ cards as u64) } else { seed },
        };
        sizes.iter().map(section).collect()
    }
}

pub(crate) struct Request {
    /// For its largest hands.
    pub(crate) rules: Rules,
    pub(crate) cards: HandSizes,
    /// From the smallest hands to the largest.
    pub(crate) sections: Vec<Section>,
    pub(crate) model: Model,
    pub(crate) targets: Targets,
    pub(crate) job: DatasetJob,
}

impl Request {
    pub(crate) fn check(&self) -> Result<()> {
        // A size that was not parsed is held to the same limits.
        self.job.size.to_string().parse::<Size>()?;
        self.job.check_filters(&self.drawn_under(), &self.possible_tags(self.rules.cards))?;
        if let Some(cause) =
            self.rules.unrated_by(&self.targets).filter(|_| self.job.sort == Sort::Difficulty)
        {
            return Err(needs_ratings(DatasetJob::SORT.to(self.job.sort).into(), cause));
        }
        if self.job.layout.has_positions() && self.rules.cards > MAX_CARDS {
            return Err(unmet!(
                Problem::BadSetting,
                DatasetJob::LAYOUT.to(self.job.layout),
                format!(
                    " judges every step by a complete search, which takes at most {MAX_CARDS} "
                ),
                RuleChanges::CARDS,
                "; choose fewer"
            ));
        }
        if self.job.layout == Layout::Hints && self.job.splits.0.len() > 1 {
            return Err(unmet!(
                Problem::BadSetting,
                DatasetJob::LAYOUT.to(self.job.layout),
                " is one table for all the puzzles, since they share positions; leave out ",
                DatasetJob::SPLIT
            ));
        }
        self.job.check_matched()?;
        self.check_hold_out()?;
        self.refuse_contradictions(|section| self.job.contradiction(&section.rules, &self.targets))
    }

    fn check_hold_out(&self) -> Result<()> {
        let (targets, splits) = (self.targets.len(), self.job.splits.0.len());
        if self.job.hold_out == HoldOut::Targets && targets < splits {
            return Err(unmet!(
                Problem::BadSetting,
                DatasetJob::HOLD_OUT.to(self.job.hold_out),
                format!(
                    " needs a target for each of the {splits} splits, but the set has {}; give more with ",
                    counted(targets, "target")
                ),
                DatasetJob::TARGETS
            ));
        }
        Ok(())
    }

    /// The same, once its thresholds are known.
    pub(crate) fn check_tiers(&self) -> Result<()> {
        self.refuse_contradictions(|section| self.job.empty_tier(section.thresholds))
    }

    fn refuse_contradictions(&self, find: impl Fn(&Section) -> Option<Advice>) -> Result<()> {
        let rows = if let Size::Rows(rows) = self.job.size { rows } else { MAX_ROWS };
        // Filters apply only to solvable rows.
        let is_filtered = total(&self.split_mixes(rows))[0] < rows;
        let cause = self.sections.iter().find_map(find).filter(|_| is_filtered);
        cause.map_or(Ok(()), |cause| Err(none_can_pass(cause)))
    }

    pub(crate) fn is_mixed(&self) -> bool {
        self.sections.len() > 1
    }

    /// The same error, with the size of hand that it is about, if there are several.
    pub(super) fn locate(&self, section: &Section, error: Error) -> Error {
        match self.is_mixed() {
            true => error.at(format_args!("among hands of {} cards", section.rules.cards)),
            false => error,
        }
    }

    /// Nothing if they differ with the size of a hand.
    pub(crate) fn thresholds(&self) -> Option<Thresholds> {
        self.sections.iter().map(|section| section.thresholds).all_equal_value().ok()
    }

    /// A game that is won as it is dealt has no step to judge, and would pass for an unsolvable one.
    pub(super) fn can_lay_out(&self, puzzle: &AnyPuzzle) -> bool {
        let holds_target = || puzzle.cards().contains(&puzzle.target());
        !(self.job.layout == Layout::Moves && self.rules.moves.any_cards() && holds_target())
    }

    /// Whether its puzzles have ratings.
    pub(crate) fn is_rated(&self) -> bool {
        self.rules.unrated_by(&self.targets).is_none()
    }

    /// The tags that its hands of this size can have. Of a large hand, nothing is proved but its solution.
    pub(crate) fn possible_tags(&self, cards: usize) -> Vec<Tag> {
        match cards <= MAX_CARDS {
            true => Tag::possible(self.rules.moves, self.is_rated()),
            false => Vec::new(),
        }
    }

    /// The rules, with the set's targets as their own.
    pub(crate) fn drawn_under(&self) -> Rules {
        Rules { targets: self.targets.clone(), target: None, ..self.rules.clone() }
    }

    /// The puzzles of a class, for a message.
    pub(super) fn describe(&self, class: usize) -> String {
        let kind = match class {
            0 => "unsolvable",
            _ if self.job.balance_tiers => Tier::ALL[class - 1].as_str(),
            _ => "solvable",
        };
        format!("{}{kind}", if self.job.matched { "matched and " } else { "" })
    }

    /// What would let fewer puzzles of a class be enough, or more of them pass.
    pub(super) fn loosen(&self, class: usize) -> Advice {
        match class {
            _ if self.job.matched => {
                advice!["loosen any filters, pass ", DatasetJob::UNSOLVABLE.to(0.5)]
            }
            0 => advice!["lower ", DatasetJob::UNSOLVABLE],
            _ if self.job.balance_tiers || !self.job.tiers.is_empty() => {
                advice!["loosen the filters, fit the tiers with ", Setup::TIERS.to("relative")]
            }
            _ => "loosen the filters".into(),
        }
    }

    /// The rows of each class in a split of this size.
    pub(super) fn mix(&self, rows: u64) -> Mix {
        let mut mix: Mix = [(rows * self.job.unsolvable.0 + BILLION / 2) / BILLION, 0, 0, 0, 0];
        let solvable = rows - mix[0];
        let classes = match self.job.balance_tiers {
            true => Tier::ALL
                .iter()
                .positions(|&tier| self.job.wants(tier))
                .map(|tier| 1 + tier)
                .collect_vec(),
            false => vec![1],
        };
        let count = classes.len() as u64;
        (0..)
            .zip(classes)
            .for_each(|(i, class)| mix[class] = solvable / count + u64::from(i < solvable % count));
        mix
    }

    /// One row of each class that the set has.
    pub(super) fn least(&self) -> Mix {
        self.mix(MAX_ROWS).map(|rows| rows.min(1))
    }

    /// Each split's rows of each class, in a set of this size.
    fn split_mixes(&self, rows: u64) -> Vec<Mix> {
        self.job.splits.apportion(rows).into_iter().map(|rows| self.mix(rows)).collect()
    }

    /// The same for a set that is too large for rounding to matter.
    pub(super) fn proportions(&self) -> Vec<Mix> {
        self.split_mixes(MAX_ROWS)
    }

    /// Each split's share of these rows.
    pub(super) fn shares_of(&self, rows: &Mix) -> Vec<Mix> {
        let by_class = rows.map(|rows| self.job.splits.apportion(rows));
        (0..self.job.splits.0.len())
            .map(|split| by_class.each_ref().map(|sizes| sizes[split]))
            .collect()
    }

    /// Deals a split's rows of each class to the sections in turn, beginning with the `first`.
    fn deal(&self, rows: u64, first: u64) -> Vec<Mix> {
        let count = self.sections.len() as u64;
        let (mut dealt, mut next): (Vec<Mix>, u64) = (vec![[0; 5]; self.sections.len()], first);
        for (class, rows) in self.mix(rows).into_iter().enumerate() {
            for turn in 0..count {
                dealt[((next + turn) % count) as usize][class] =
                    rows / count + u64::from(turn < rows % count);
            }
            next += rows;
        }
        dealt
    }

    /// By split, then by section: the rows of a set of this size.
    pub(super) fn quotas(&self, rows: u64) -> Vec<Vec<Mix>> {
        let deal = |before: &mut u64, rows: u64| {
            Some(self.deal(rows, std::mem::replace(before, *before + rows)))
        };
        self.job.splits.apportion(rows).into_iter().scan(0, deal).collect()
    }

    /// By split, then by section: the most rows with the right mix that these can supply. Each split
    /// has all that it can if that keeps the splits near their shares, and otherwise exactly its share.
    pub(super) fn largest_quotas(&self, available: &[Vec<Mix>]) -> Vec<Vec<Mix>> {
        self.largest_of_each(available).unwrap_or_else(|| {
            self.quotas(most_rows(&available.concat(), |rows| self.quotas(rows).concat()))
        })
    }

    /// The same with all that each split can have. Nothing if there are several sizes of hand, or if
    /// that is far from the splits' shares and leaves out some puzzles anyway.
    pub(super) fn largest_of_each(&self, available: &[Vec<Mix>]) -> Option<Vec<Vec<Mix>>> {
        if self.is_mixed() {
            return None;
        }
        let alone = |rows: u64| vec![self.mix(rows)];
        let sizes = available.iter().map(|split| most_rows(split, alone)).collect_vec();
        let shares = self.job.splits.apportion(sizes.iter().sum());
        let is_near =
            |(rows, share): (&u64, &u64)| rows.abs_diff(*share) <= (share / LEEWAY).max(1);
        let has_all = self.least().iter().sum::<u64>() == 1
            && self.job.hold_out == HoldOut::Hands
            && !(self.rules.moves.any_cards() && self.targets.len() > 1);
        (has_all || sizes.iter().zip(&shares).all(is_near))
            .then(|| sizes.into_iter().map(alone).collect())
    }
}

/// The most rows whose `needs` are available.
fn most_rows(available: &[Mix], needs: impl Fn(u64) -> Vec<Mix>) -> u64 {
    let fits = |rows: u64| {
        needs(rows).as_flattened().iter().zip(available.as_flattened()).all(|(a, b)| a <= b)
    };
    let (mut low, mut high): (u64, u64) = (0, available.as_flattened().iter().sum());
    while low < high {
        let middle = (low + high).div_ceil(2);
        (low, high) = if fits(middle) { (middle, high) } else { (low, middle - 1) };
    }
    low
}
