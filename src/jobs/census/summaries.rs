//! A census's small tables.

use itertools::Itertools;

use super::request::Census;
use super::statistics::{CensusStatistics, Distribution, ListedHand};
use crate::error::Result;
use crate::jobs::estimate::sample_metrics;
use crate::jobs::table::{Cell, Column, Summaries, Table};
use crate::jobs::{Count, Interval};
use crate::rating::{Milli, Tag, Tier};
use crate::text::share;

pub(super) fn write(
    census: &Census,
    statistics: &CensusStatistics,
    out: &mut Summaries<'_>,
) -> Result<()> {
    let distribution = statistics.distribution();
    summary(census, statistics, &distribution, out)?;
    // With no ratings, these two have only their headers.
    let counts = if census.is_rated { by_solutions(statistics, &distribution) } else { Vec::new() };
    solution_counts(census, counts, out)?;
    tiers(census, &distribution, out)
}

/// Where the share of all deals that are solvable lies, if the census is of a sample.
pub(crate) fn interval(census: &Census, solvable: Count, all: Count) -> Option<Interval> {
    census.job.sample?;
    Interval::of(solvable.deals, all.deals, census.puzzles.all_copies())
}

/// The hands, and if it is known, those that make some target.
pub(crate) fn hands(census: &Census, statistics: &CensusStatistics) -> (u128, Option<u128>) {
    match statistics.of_hands {
        Some([hands, solvable]) => (hands, Some(solvable)),
        None if census.has_many_targets() => {
            (census.puzzles.hands.count(), listed_as_solvable(statistics))
        }
        None => (statistics.all.hands, Some(statistics.solvable().hands)),
    }
}

/// For shards that did not count them: the hands that make some target, if the page lists every puzzle.
fn listed_as_solvable(statistics: &CensusStatistics) -> Option<u128> {
    statistics.listing?;
    // A sample has each of a hand's puzzles as often as it has the hand.
    let times = |puzzles: &[ListedHand]| {
        let solvable = puzzles.iter().find(|it| !it.expressions.is_empty())?;
        Some(puzzles.iter().filter(|it| it.target == solvable.target).count() as u128)
    };
    Some(statistics.listed.chunk_by(|a, b| a.hand == b.hand).filter_map(times).sum())
}

fn milli(value: Option<Milli>) -> Cell<'static> {
    Cell::or_null(value, Cell::Milli)
}

fn count_columns(census: &Census) -> [Column; 2] {
    let about = match census.has_many_targets() {
        true => "The number of such puzzles: a hand counts once for each target.",
        false => "The number of such hands.",
    };
    [Column::integer("hands", about), Column::integer("deals", "The deals that give them.")]
}

fn summary(
    census: &Census,
    statistics: &CensusStatistics,
    distribution: &Distribution,
    out: &mut Summaries<'_>,
) -> Result<()> {
    let (all, solvable) = (statistics.all, statistics.solvable());
    let if_rated = |cell: Cell<'static>| if census.is_rated { cell } else { Cell::Null };
    let sampling = census.job.sampling();
    // A sample is of deals, and would overstate the hands that are often dealt.
    let share_of = |part: Option<u128>, all: u128| {
        let share = part.and_then(|part| share(part, all)).filter(|_| sampling.is_none());
        Cell::or_null(share, Cell::Float)
    };
    let (hands, solvable_hands) = hands(census, statistics);
    let mut figures = vec![
        ("hands", Cell::Count(hands)),
        ("solvable_hands", Cell::or_null(solvable_hands, Cell::Count)),
        ("deals", Cell::Count(all.deals)),
        ("solvable_deals", Cell::Count(solvable.deals)),
        ("solutions", if_rated(Cell::Count(distribution.total().solutions))),
        ("share_of_hands", share_of(solvable_hands, hands)),
        ("share_of_deals", Cell::or_null(share(solvable.deals, all.deals), Cell::Float)),
        ("difficulty_mean", milli(distribution.mean())),
        ("difficulty_sd", milli(distribution.standard_deviation())),
        ("difficulty_min", milli(distribution.quantile(0))),
        ("difficulty_p25", milli(distribution.quantile(25))),
        ("difficulty_median", milli(distribution.quantile(50))),
        ("difficulty_p75", milli(distribution.quantile(75))),
        ("difficulty_max", milli(distribution.quantile(100))),
    ];
    let tag_names = Tag::ALL.iter().map(|tag| format!("tag_{tag}")).collect_vec();
    let counts = statistics.by_tag.iter().map(|&hands| Cell::Count(hands));
    let mut tags = tag_names.iter().map(String::as_str).zip(counts);
    figures.extend(tags.by_ref().take(Tag::RATED.len()).map(|(name, cell)| (name, if_rated(cell))));
    figures.extend(
        census.thresholds.named().map(|(name, least)| (name, if_rated(Cell::Milli(least)))),
    );
    if census.has_many_targets() {
        figures.push(("targets", Cell::Count(census.puzzles.targets.len() as u128)));
        figures.push(("puzzles", Cell::Count(all.hands)));
        figures.push(("solvable_puzzles", Cell::Count(solvable.hands)));
    }
    if let Some(sampling) = sampling {
        figures.extend(sample_metrics(sampling, interval(census, solvable, all)));
    }
    figures.extend(tags);
    if census.has_many_targets() {
        figures.push(("share_of_puzzles", share_of(Some(solvable.hands), all.hands)));
    }
    figures.extend(statistics.by_extras.map(|hands| ("gained_by_extras", Cell::Count(hands))));
    out.put_summary(&figures)
}

/// Hands by their number of solutions, from 0 up, where there are any.
pub(crate) fn by_solutions(
    statistics: &CensusStatistics,
    distribution: &Distribution,
) -> Vec<(u64, Count)> {
    let unsolvable = (0, statistics.all.without(distribution.total().count));
    let solvable = statistics.by_solutions.iter().map(|(&solutions, &count)| (solutions, count));
    [unsolvable].into_iter().chain(solvable).filter(|(_, count)| count.hands > 0).collect()
}

fn solution_counts(
    census: &Census,
    counts: Vec<(u64, Count)>,
    out: &mut Summaries<'_>,
) -> Result<()> {
    let solutions = Column::integer("solutions", "A number of distinct solutions.");
    let rows = counts
        .into_iter()
        .map(|(solutions, count)| [solutions.into(), count.hands, count.deals].map(Cell::Count));
    out.put(
        &Table::new("solution_counts", [solutions].into_iter().chain(count_columns(census))),
        rows,
    )
}

fn tiers(census: &Census, distribution: &Distribution, out: &mut Summaries<'_>) -> Result<()> {
    let [hands, deals] = count_columns(census);
    let tiers = if census.is_rated { Tier::ALL } else { &[] };
    let columns = [
        Column::text("tier", "A band of difficulty."),
        hands,
        deals,
        Column::number("difficulty_min", "The lowest difficulty among them."),
        Column::number("difficulty_mean", "Their mean difficulty."),
        Column::number("difficulty_max", "The highest difficulty among them."),
        Column::number("solutions_mean", "Their mean number of distinct solutions."),
    ];
    let rows = tiers.iter().map(|&tier| {
        let band = distribution.band(census.thresholds, tier);
        let total = band.total();
        [
            Cell::Plain(tier.as_str()),
            Cell::Count(total.count.hands),
            Cell::Count(total.count.deals),
            milli(band.quantile(0)),
            milli(band.mean()),
            milli(band.quantile(100)),
            milli(share(total.solutions, total.count.hands).map(Milli::nearest)),
        ]
    });
    out.put(&Table::new("difficulty", columns), rows)
}
