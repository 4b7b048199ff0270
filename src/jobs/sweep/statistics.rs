//! A sweep's statistics, and the tables and the public result that come of them.

use serde::{Deserialize, Serialize};

use crate::error::Result;
use crate::game::{Hand, Targets};
use crate::jobs::count::{Count, Leaders};
use crate::jobs::puzzle::target_column;
use crate::jobs::table::{Cell, Column, ColumnType, Summaries, Table};
use crate::text::share;

/// How many hands make each target.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sweep {
    /// The deck's hands.
    pub hands: u128,
    /// The deals that give them.
    pub deals: u128,
    /// The hands that make every target.
    pub hands_reaching_all: u128,
    /// In ascending order of target.
    pub targets: Vec<TargetCount>,
}

/// One target of a [`Sweep`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TargetCount {
    /// The number to make.
    pub target: u32,
    /// The hands that make it.
    pub solvable_hands: u128,
    /// The deals that make it.
    pub solvable_deals: u128,
}

/// A shard stores this as it is, so its fields are part of the format.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SweepStatistics {
    pub(crate) all: Count,
    /// The hands that miss each target.
    pub(crate) missed: Vec<Count>,
    /// The hands that miss no target, one, two and so on.
    pub(crate) by_misses: Vec<u64>,
    /// Keyed by the number of targets reached, and hand.
    pub(crate) fewest: Leaders<(u32, Hand), ()>,
}

impl SweepStatistics {
    pub(super) fn new(targets: usize) -> Self {
        Self {
            all: Count::default(),
            missed: vec![Count::default(); targets],
            by_misses: vec![0; targets + 1],
            fewest: Leaders::default(),
        }
    }

    /// Each target, with the hands that make it.
    pub(crate) fn solvable<'a>(
        &'a self,
        targets: &'a Targets,
    ) -> impl Iterator<Item = (u32, Count)> + 'a {
        targets.iter().zip(&self.missed).map(|(target, &missed)| (target, self.all.without(missed)))
    }

    pub(crate) fn reaching_all(&self) -> u128 {
        self.by_misses[0].into()
    }

    pub(crate) fn solvable_puzzles(&self, targets: &Targets) -> u128 {
        self.solvable(targets).map(|(_, count)| count.hands).sum()
    }

    pub(super) fn merge(&mut self, part: Self) {
        self.all += part.all;
        self.missed.iter_mut().zip(part.missed).for_each(|(count, more)| *count += more);
        self.by_misses.iter_mut().zip(part.by_misses).for_each(|(hands, more)| *hands += more);
        self.fewest.merge(part.fewest);
    }

    pub(super) fn summarise(&self, targets: &Targets, out: &mut impl Summaries) -> Result<()> {
        let all = self.all;
        let columns = [
            target_column(),
            Column::new("solvable_hands", ColumnType::Integer, "The hands that make it."),
            Column::new("solvable_deals", ColumnType::Integer, "The deals that make it."),
            Column::new("share_of_hands", ColumnType::Number, "Solvable hands over all hands."),
            Column::new("share_of_deals", ColumnType::Number, "Solvable deals over all deals."),
        ];
        let rows = self.solvable(targets).map(|(target, count)| {
            let [of_hands, of_deals] =
                [share(count.hands, all.hands), share(count.deals, all.deals)]
                    .map(|share| Cell::or_null(share, Cell::Float));
            [
                Cell::Count(target.into()),
                Cell::Count(count.hands),
                Cell::Count(count.deals),
                of_hands,
                of_deals,
            ]
        });
        let figures = [
            ("hands", all.hands),
            ("targets", targets.len() as u128),
            ("solvable_puzzles", self.solvable_puzzles(targets)),
            ("hands_reaching_all", self.reaching_all()),
            ("puzzles", all.hands * targets.len() as u128),
            ("deals", all.deals),
        ];
        out.put(&Table::new("targets", columns), rows)?;
        out.put(
            &Table::summary(),
            figures.map(|(name, value)| [Cell::Plain(name), Cell::Count(value)]),
        )
    }

    pub(crate) fn to_sweep(&self, targets: &Targets) -> Sweep {
        let count = |(target, count): (u32, Count)| TargetCount {
            target,
            solvable_hands: count.hands,
            solvable_deals: count.deals,
        };
        Sweep {
            hands: self.all.hands,
            deals: self.all.deals,
            hands_reaching_all: self.reaching_all(),
            targets: self.solvable(targets).map(count).collect(),
        }
    }
}
