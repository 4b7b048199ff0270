//! The charts of a census's page. `noun` is what one row is: a hand, a puzzle or a deal.

use itertools::Itertools;

use crate::files::page::{AxisTick, Bar, Chart, Colour};
use crate::jobs::Interval;
use crate::jobs::census::{Census, CensusStatistics, Distribution, by_solutions};
use crate::rating::{Milli, Tag, Thresholds, Tier};
use crate::text::{counted, round_step};

const MOST_SOLUTION_BARS: u64 = 60;
const MOST_DIFFICULTY_BARS: u128 = 45;

pub(super) fn all(
    census: &Census,
    statistics: &CensusStatistics,
    distribution: &Distribution,
    noun: &str,
) -> Vec<Chart> {
    let tags = Tag::possible(census.solver.rules.moves, census.is_rated);
    let charts = [
        census.is_rated.then(|| solutions(statistics, distribution, noun)),
        (!distribution.0.is_empty()).then(|| difficulty(distribution, census.thresholds, noun)),
        Some(cards(census, statistics, noun)),
        (statistics.solvable().hands > 0 && !tags.is_empty())
            .then(|| by_tag(statistics, &tags, noun)),
    ];
    charts.into_iter().flatten().collect()
}

fn solutions(statistics: &CensusStatistics, distribution: &Distribution, noun: &str) -> Chart {
    let counts = by_solutions(statistics, distribution);
    let most = counts.last().map_or(0, |&(solutions, _)| solutions);
    let width = round_step(most.div_ceil(MOST_SOLUTION_BARS).into()) as u64;
    // No solution is a bar of its own: then come 1 to `width`, and so on.
    let mut by_bar: Vec<u128> = vec![0; most.div_ceil(width) as usize + 1];
    counts
        .iter()
        .for_each(|(solutions, count)| by_bar[solutions.div_ceil(width) as usize] += count.hands);
    let bars = (0..).zip(by_bar).map(|(bar, rows): (u64, u128)| {
        let tick = AxisTick::span(bar, (bar * width).saturating_sub(width - 1), bar * width);
        let ending = if tick.label == "1" { "" } else { "s" };
        let tip = format!("{} solution{ending}: {}", tick.label, counted(rows, noun));
        Bar::count(tick, rows, if bar == 0 { Colour::Muted } else { Colour::Plain }, tip)
    });
    Chart {
        title: format!("How many solutions a {noun} has"),
        x_title: "distinct solutions".to_owned(),
        y_title: format!("{noun}s"),
        bars: bars.collect(),
        legend: vec![("unsolvable", Colour::Muted), ("solvable", Colour::Plain)],
        ..Chart::default()
    }
}

fn difficulty(distribution: &Distribution, thresholds: Thresholds, noun: &str) -> Chart {
    let [low, high] =
        [0, 100].map(|percent| distribution.quantile(percent).map_or(0, |difficulty| difficulty.0));
    let width = round_step((high - low) as u128 / MOST_DIFFICULTY_BARS + 1) as i64;
    let first = low.div_euclid(width);
    let mut by_bar: Vec<[u128; 4]> = vec![[0; 4]; (high.div_euclid(width) - first) as usize + 1];
    for &(difficulty, group) in &distribution.0 {
        let bar = &mut by_bar[(difficulty.0.div_euclid(width) - first) as usize];
        bar[thresholds.tier(difficulty) as usize] += group.count.hands;
    }
    let bars = (first..).zip(by_bar).map(|(place, by_tier)| {
        let (start, rows) = (Milli(place * width), by_tier.iter().sum::<u128>());
        Bar {
            tick: AxisTick { place, label: start.to_f64().to_string() },
            pieces: (0..)
                .zip(by_tier)
                .map(|(tier, rows)| (rows as f64, Colour::Step(tier)))
                .collect(),
            tip: format!("{start} to {}: {}", Milli(start.0 + width - 1), counted(rows, noun)),
            interval: None,
        }
    });
    Chart {
        title: format!("How hard the solvable {noun}s are"),
        x_title: "difficulty".to_owned(),
        y_title: format!("{noun}s"),
        bars: bars.collect(),
        legend: Tier::ALL
            .iter()
            .map(|&tier| (tier.as_str(), Colour::Step(tier as usize)))
            .collect(),
        is_continuous: true,
        caption: None,
    }
}

fn cards(census: &Census, statistics: &CensusStatistics, noun: &str) -> Chart {
    let groups = census.puzzles.hands.deals.cards().chunks(1 << statistics.card_shift);
    let held =
        (0..).zip(groups.zip(&statistics.by_card)).filter(|(_, (_, counts))| **counts != [0; 2]);
    let bars = held.map(|(group, (cards, &[unsolvable, solvable]))| {
        let place = if statistics.card_shift == 0 { cards[0] } else { group };
        let tick = AxisTick::span(place, cards[0], cards[cards.len() - 1]);
        let (part, whole) = (solvable.into(), (solvable + unsolvable).into());
        let each = census.job.sample.map(|_| census.puzzles.targets.len() as u128);
        let what = format!("{noun}s that hold {} are solvable", tick.label);
        Bar::share(
            tick,
            (part, whole),
            &what,
            each.and_then(|each| Interval::of(part, whole, each)),
        )
    });
    Chart {
        title: "Solvability by card".to_owned(),
        x_title: "a card that the hand holds".to_owned(),
        y_title: format!("% of {noun}s solvable"),
        bars: bars.collect(),
        ..Chart::default()
    }
}

fn by_tag(statistics: &CensusStatistics, tags: &[Tag], noun: &str) -> Chart {
    let (solvable, what) = (statistics.solvable().hands, format!("solvable {noun}s"));
    let bars = (0..).zip(tags).map(|(place, &tag)| {
        let rows = statistics.by_tag.get(tag as usize).copied().unwrap_or(0);
        Bar::share(AxisTick { place, label: tag.to_string() }, (rows, solvable), &what, None)
    });
    let meanings =
        tags.iter().map(|tag| format!("one tagged \u{201c}{tag}\u{201d} {}", tag.meaning()));
    Chart {
        title: format!("The {what} by tag"),
        caption: Some(format!(
            "A {noun} may have several tags, or none: {}.",
            meanings.format("; ")
        )),
        x_title: "tag".to_owned(),
        y_title: format!("% of {what}"),
        bars: bars.collect(),
        ..Chart::default()
    }
}
