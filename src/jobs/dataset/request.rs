//! What a benchmark set is asked to hold, and the exact row counts that follow from it.

use itertools::Itertools;

use super::values::{BILLION, Layout, Portion, Size, Splits};
use crate::advice::{Advice, Setting};
use crate::error::{Problem, Result, unmet};
use crate::game::{MAX_CARDS, Rules, Targets};
use crate::jobs::count::Labels;
use crate::jobs::needs_ratings;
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
    /// Empty for all tiers.
    pub(crate) tiers: Vec<Tier>,
    pub(crate) balance_tiers: bool,
    pub(crate) tags: Vec<Tag>,
    pub(crate) without_tags: Vec<Tag>,
    pub(crate) layout: Layout,
}

impl Request {
    pub(crate) fn check(&self) -> Result<()> {
        // A size that was not parsed is held to the same limits.
        self.size.to_string().parse::<Size>()?;
        self.refuse_idle_filters()?;
        if let Some(tag) = self.tags.iter().find(|tag| self.without_tags.contains(tag)) {
            return Err(unmet!(
                Problem::BadSetting,
                format!("0 puzzles can pass, since {tag} is in both "),
                Setting::Tag,
                " and ",
                Setting::WithoutTag,
                "; keep it in one"
            ));
        }
        Ok(())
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

    /// Refuses a filter on something that its puzzles do not have.
    fn refuse_idle_filters(&self) -> Result<()> {
        let (cause, possible) = (self.rules.unrated_by(&self.targets), self.possible_tags());
        let on_tiers =
            [(!self.tiers.is_empty(), Setting::Tier), (self.balance_tiers, Setting::BalanceTiers)];
        if let Some(((_, setting), cause)) =
            on_tiers.into_iter().find(|&(is_on, _)| is_on).zip(cause.clone())
        {
            return Err(needs_ratings(setting.into(), cause));
        }
        let with = self.tags.iter().map(|&tag| (Setting::Tag, tag));
        let mut filters =
            with.chain(self.without_tags.iter().map(|&tag| (Setting::WithoutTag, tag)));
        let Some((setting, tag)) = filters.find(|(_, tag)| !possible.contains(tag)) else {
            return Ok(());
        };
        let filter: Advice = setting.to(tag).into();
        Err(match cause {
            Some(cause) if Tag::RATED.contains(&tag) => needs_ratings(filter, cause),
            _ if self.rules.cards > MAX_CARDS => unmet!(
                Problem::BadSetting,
                filter,
                format!(" needs a complete search, which takes at most {MAX_CARDS} "),
                Setting::Cards,
                "; leave it out"
            ),
            _ => unmet!(
                Problem::BadSetting,
                filter,
                " names an extra that these rules do not allow; allow it, or leave the filter out"
            ),
        })
    }

    /// The rules, with the set's targets as their own.
    pub(crate) fn drawn_under(&self) -> Rules {
        Rules { targets: self.targets.clone(), target: None, ..self.rules.clone() }
    }

    fn wants(&self, tier: Tier) -> bool {
        self.tiers.is_empty() || self.tiers.contains(&tier)
    }

    /// Whether a solvable puzzle's class depends on its rating.
    pub(super) fn needs_ratings(&self) -> bool {
        self.balance_tiers
            || !self.tiers.is_empty()
            || !self.tags.is_empty()
            || !self.without_tags.is_empty()
    }

    /// The class of a solvable puzzle, if it passes the filters.
    pub(super) fn class(&self, (tier, tags): Labels) -> Option<usize> {
        // With no ratings, no filter asks about tiers.
        let (tier, has) = (tier.unwrap_or(Tier::Easy), |&tag: &Tag| tags.contains(tag));
        let passes =
            self.wants(tier) && self.tags.iter().all(has) && !self.without_tags.iter().any(has);
        passes.then_some(if self.balance_tiers { 1 + tier as usize } else { 1 })
    }

    /// The puzzles of a class, for a message.
    pub(super) fn describe(&self, class: usize) -> String {
        match class {
            0 => "unsolvable".to_owned(),
            _ if self.balance_tiers => Tier::ALL[class - 1].to_string(),
            _ => "solvable".to_owned(),
        }
    }

    /// The rows of each class in a split of this size.
    pub(super) fn mix(&self, rows: u64) -> Mix {
        let mut mix: Mix = [(rows * self.unsolvable.0 + BILLION / 2) / BILLION, 0, 0, 0, 0];
        let solvable = rows - mix[0];
        let classes = match self.balance_tiers {
            true => Tier::ALL
                .iter()
                .positions(|&tier| self.wants(tier))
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
