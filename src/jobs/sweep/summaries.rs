//! A sweep's small tables.

use super::statistics::{Outcome, SweepStatistics};
use crate::error::Result;
use crate::game::Puzzles;
use crate::jobs::estimate::sample_metrics;
use crate::jobs::puzzle::target_column;
use crate::jobs::table::{Cell, Column, Summaries, Table};
use crate::jobs::{Count, Interval};
use crate::text::share;

pub(super) fn write(
    statistics: &SweepStatistics,
    puzzles: &Puzzles,
    draws_target: bool,
    out: &mut Summaries<'_>,
) -> Result<()> {
    targets(statistics, puzzles, draws_target, out)?;
    summary(statistics, puzzles, draws_target, out)?;
    statistics.by_distance(puzzles).map_or(Ok(()), |counts| distances(&counts, out))
}

fn targets(
    statistics: &SweepStatistics,
    puzzles: &Puzzles,
    draws_target: bool,
    out: &mut Summaries<'_>,
) -> Result<()> {
    let is_sample = puzzles.hands.sampling().is_some();
    let [of_hands, of_deals] = match draws_target {
        true => ["Solvable hands over this row's hands.", "Solvable deals over this row's deals."],
        false => ["Solvable hands over all hands.", "Solvable deals over all deals."],
    };
    let of_hands = if is_sample { "Empty, since a sample is of deals." } else { of_hands };
    let mut columns = vec![
        target_column(),
        Column::integer("solvable_hands", "The hands that make it."),
        Column::integer("solvable_deals", "The deals that make it."),
        Column::number("share_of_hands", of_hands),
        Column::number("share_of_deals", of_deals),
    ];
    if is_sample {
        columns.extend([
            Column::number("share_of_deals_low", "The share is an estimate from a sample, and this is the low end of its 95% Wilson interval."),
            Column::number("share_of_deals_high", "The high end."),
        ]);
    }
    if draws_target {
        columns.extend([
            Column::integer("hands", "The hands that leave a copy of it to draw."),
            Column::integer("deals", "Their deals, each once for every copy that it leaves."),
        ]);
    }
    let rows = statistics.by_target(puzzles).map(|(target, outcome)| {
        let Outcome { all, solvable, .. } = outcome;
        // A sample is of deals, and would overstate the hands that are often dealt.
        let of_hands = share(solvable.hands, all.hands).filter(|_| !is_sample);
        let shares = [of_hands, share(solvable.deals, all.deals)];
        let interval = is_sample.then(|| Interval::cells(outcome.interval()));
        let wholes = draws_target.then(|| [all.hands, all.deals].map(Cell::Count));
        ([target.into(), solvable.hands, solvable.deals].map(Cell::Count).into_iter())
            .chain(shares.map(|share| Cell::or_null(share, Cell::Float)))
            .chain([interval, wholes].into_iter().flatten().flatten())
    });
    out.put(&Table::new("targets", columns), rows)
}

fn summary(
    statistics: &SweepStatistics,
    puzzles: &Puzzles,
    draws_target: bool,
    out: &mut Summaries<'_>,
) -> Result<()> {
    let total = statistics.total(puzzles);
    let counts = [
        ("hands", statistics.all.hands),
        ("targets", puzzles.targets.len() as u128),
        ("solvable_puzzles", total.solvable.hands),
        ("hands_reaching_all", statistics.reaching_all()),
        ("puzzles", total.all.hands),
        ("deals", statistics.all.deals),
    ];
    let mut figures = counts.map(|(name, count)| (name, Cell::Count(count))).to_vec();
    if draws_target {
        figures.push(("puzzle_deals", Cell::Count(total.all.deals)));
        figures.push(("solvable_puzzle_deals", Cell::Count(total.solvable.deals)));
    }
    if let Some(sampling) = puzzles.hands.sampling() {
        let share = share(total.solvable.deals, total.all.deals);
        figures.push(("share_of_deals", Cell::or_null(share, Cell::Float)));
        figures.extend(sample_metrics(sampling, total.interval()));
    }
    out.put_summary(&figures)
}

fn distances(counts: &[Count], out: &mut Summaries<'_>) -> Result<()> {
    let distance =
        "From the target to the nearest whole number that the hand makes; 11 means 11 or more.";
    let columns = [
        Column::integer("distance", distance),
        Column::integer("puzzles", "The pairs of a hand and a target that are so far apart."),
        Column::integer("deals", "The deals that give them."),
    ];
    let rows = (0..)
        .zip(counts)
        .map(|(distance, count)| [distance, count.hands, count.deals].map(Cell::Count));
    out.put(&Table::new("distances", columns), rows)
}
