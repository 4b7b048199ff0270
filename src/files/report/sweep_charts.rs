//! The charts and the heat map of a sweep's page.

use itertools::Itertools;

use crate::files::page::{AxisTick, Bar, Chart, Colour, HeatMap};
use crate::game::Puzzles;
use crate::jobs::Count;
use crate::jobs::sweep::{CardMap, FAR, Outcome, SweepStatistics};
use crate::text::{counted, grouped, round_step};

const MOST_TARGET_BARS: usize = 1000;
const MOST_MISS_BARS: usize = 60;

/// What the sweep counts for one target.
pub(super) fn noun(puzzles: &Puzzles) -> &'static str {
    if puzzles.hands.sampling().is_some() { "deal" } else { "hand" }
}

pub(super) fn all(
    statistics: &SweepStatistics,
    puzzles: &Puzzles,
    distances: Option<&[Count]>,
) -> Vec<Chart> {
    [targets(statistics, puzzles), misses(statistics, puzzles)]
        .into_iter()
        .chain(distances.map(by_distance))
        .collect()
}

fn targets(statistics: &SweepStatistics, puzzles: &Puzzles) -> Chart {
    // Each bar has the targets between two multiples of its width, so none spans a long gap.
    let bars_at = |width: u32| puzzles.targets.iter().map(|target| target / width).dedup().count();
    let mut widths =
        std::iter::successors(Some(1), |&width| Some(round_step(u128::from(width) + 1) as u32));
    let width =
        widths.find(|&width| bars_at(width) <= MOST_TARGET_BARS).expect("a billion is wide enough");
    let groups = statistics.by_target(puzzles).chunk_by(|(target, _)| target / width);
    let bars = groups.into_iter().map(|(place, group)| {
        let (targets, outcomes): (Vec<u32>, Vec<Outcome>) = group.unzip();
        let tick = AxisTick::span(place, targets[0], targets[targets.len() - 1]);
        let outcome = outcomes.into_iter().reduce(Outcome::with).expect("a group has a target");
        let what = if targets.len() == 1 { noun(puzzles) } else { "puzzle" };
        let what = format!("{what}s for {}", tick.label);
        Bar::share(tick, outcome.headline(), &what, outcome.interval())
    });
    Chart {
        title: "Solvability by target".to_owned(),
        x_title: "target".to_owned(),
        y_title: format!("% of {}s solvable", noun(puzzles)),
        bars: bars.collect(),
        ..Chart::default()
    }
}

fn misses(statistics: &SweepStatistics, puzzles: &Puzzles) -> Chart {
    let (noun, by_misses) = (noun(puzzles), &statistics.by_misses);
    let most = by_misses.iter().rposition(|&hands| hands > 0).unwrap_or(0) as u64;
    let width = round_step(most.div_ceil(MOST_MISS_BARS as u64).into()) as u64;
    // No miss is a bar of its own: then come 1 to `width`, and so on.
    let bars = (0..=most.div_ceil(width)).map(|bar| {
        let (first, last) = (
            (bar * width).saturating_sub(width - 1),
            (bar * width).min(by_misses.len() as u64 - 1),
        );
        let (tick, hands) = (
            AxisTick::span(bar, first, last),
            by_misses[first as usize..=last as usize].iter().sum::<u64>(),
        );
        let tip = format!("{} missed: {}", tick.label, counted(hands, noun));
        Bar::count(tick, hands.into(), Colour::Plain, tip)
    });
    Chart {
        title: format!("How many targets a {noun} misses"),
        x_title: "targets missed".to_owned(),
        y_title: format!("{noun}s"),
        bars: bars.collect(),
        ..Chart::default()
    }
}

/// The solvable puzzles are left out, since they would dwarf the rest.
pub(super) fn by_distance(counts: &[Count]) -> Chart {
    let bars = (0..).zip(counts).skip(1).map(|(place, count)| {
        let label = format!("{place}{}", if place == FAR as i64 { "+" } else { "" });
        let tip = format!("{label} away: {}", counted(count.hands, "puzzle"));
        Bar::count(AxisTick { place, label }, count.hands, Colour::Plain, tip)
    });
    Chart {
        title: "How near the unsolvable puzzles come".to_owned(),
        x_title: "distance from the target".to_owned(),
        y_title: "puzzles".to_owned(),
        bars: bars.collect(),
        ..Chart::default()
    }
}

pub(super) fn heat_map(
    statistics: &SweepStatistics,
    puzzles: &Puzzles,
) -> Result<HeatMap, &'static str> {
    let CardMap { step, cards_per_row, targets_per_column, cells } = (statistics.by_card.as_ref())
        .ok_or("These shards are from an earlier make24, which did not count this. Run the sweep again to see it.")?;
    let groups = puzzles.targets.iter().chunks(*targets_per_column);
    let columns = (0..).zip(&groups).map(|(group, targets)| {
        let (first, last) = targets.minmax().into_option().expect("a group has a target");
        AxisTick::span(if *targets_per_column == 1 { first } else { group }, first, last)
    });
    let rows =
        puzzles.hands.deals.cards().chunks(*cards_per_row).zip(cells).map(|(cards, cells)| {
            let shares = cells.iter().map(|&[missed, all]| ((all - missed).into(), all.into()));
            (AxisTick::span(0, cards[0], cards[cards.len() - 1]).label, shares.collect_vec())
        });
    let noun = noun(puzzles);
    let counted = match step {
        1 => String::new(),
        step => format!(" This is an estimate, from one {noun} in every {}.", grouped(*step)),
    };
    Ok(HeatMap {
        columns: columns.collect(),
        rows: rows.filter(|(_, cells)| cells.iter().any(|&(_, all)| all > 0)).collect(),
        caption: format!(
            "Each cell is for the {noun}s that hold a card of its row, against the targets of its column.{counted}"
        ),
    })
}
