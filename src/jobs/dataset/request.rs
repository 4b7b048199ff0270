//! What a benchmark set is asked to hold, and the exact row counts that follow from it.

use itertools::Itertools;

use super::filters::{Filters, none_can_pass};
use super::values::{BILLION, Layout, MAX_ROWS, Portion, Size, Splits};
use crate::advice::{Advice, Setting, advice};
use crate::error::Result;
use crate::game::{MAX_CARDS, Rules, Targets};
use crate::rating::{Model, Tag, Thresholds, Tier};

/// Rows by class: unsolvable first, then each tier. Unless tiers are balanced, all solvable rows
/// count as the first tier.
pub(super) type Mix = [u64; 5];

pub(crate) struct Request {
    pub(crate) rules: Rules,
    pub(crate) model: Model,
    pub(crate) thresholds: Thresholds,
    pub(crate) targets: Targets,
    pub(crate) size: Size,
    pub(crate) seed: u64,
    pub(crate) splits: Splits,
    pub(crate) unsolvable: Portion,
    pub(crate) filters: Filters,
    pub(crate) layout: Layout,
}

impl Request {
    pub(crate) fn check(&self) -> Result<()> {
        // A size that was not parsed is held to the same limits.
        self.size.to_string().parse::<Size>()?;
        self.filters.check(&self.drawn_under(), &self.possible_tags())?;
        self.refuse_contradictions(|rules| self.filters.contradiction(rules))
    }

    /// The same, once its thresholds are known.
    pub(crate) fn check_tiers(&self) -> Result<()> {
        self.refuse_contradictions(|_| self.filters.empty_tier(self.thresholds))
    }

    fn refuse_contradictions(&self, find: impl Fn(&Rules) -> Option<Advice>) -> Result<()> {
        let rows = if let Size::Rows(rows) = self.size { rows } else { MAX_ROWS };
        // Filters apply only to solvable rows.
        let is_filtered =
            self.splits.apportion(rows).into_iter().any(|rows| self.mix(rows)[0] < rows);
        find(&self.rules).filter(|_| is_filtered).map_or(Ok(()), |cause| Err(none_can_pass(cause)))
    }

    /// Whether its puzzles have ratings.
    pub(crate) fn is_rated(&self) -> bool {
        self.rules.unrated_by(&self.targets).is_none()
    }

    /// The tags that its puzzles can have. Of a large hand, nothing is proved but its solution.
    pub(crate) fn possible_tags(&self) -> Vec<Tag> {
        match self.rules.cards <= MAX_CARDS {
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
        match class {
            0 => "unsolvable".to_owned(),
            _ if self.filters.balance_tiers => Tier::ALL[class - 1].to_string(),
            _ => "solvable".to_owned(),
        }
    }

    /// What would let fewer puzzles of a class be enough, or more of them pass.
    pub(super) fn loosen(&self, class: usize) -> Advice {
        match class {
            0 => advice!["lower ", Setting::Unsolvable],
            _ => "loosen the filters".into(),
        }
    }

    /// The rows of each class in a split of this size.
    pub(super) fn mix(&self, rows: u64) -> Mix {
        let mut mix: Mix = [(rows * self.unsolvable.0 + BILLION / 2) / BILLION, 0, 0, 0, 0];
        let solvable = rows - mix[0];
        let classes = match self.filters.balance_tiers {
            true => Tier::ALL
                .iter()
                .positions(|&tier| self.filters.wants(tier))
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

    /// The largest mix that these rows can supply.
    pub(super) fn largest_mix(&self, available: &Mix) -> Mix {
        let fits =
            |rows: u64| self.mix(rows).iter().zip(available).all(|(wanted, there)| wanted <= there);
        let (mut low, mut high): (u64, u64) = (0, available.iter().sum());
        while low < high {
            let middle = (low + high).div_ceil(2);
            (low, high) = if fits(middle) { (middle, high) } else { (low, middle - 1) };
        }
        self.mix(low)
    }
}
