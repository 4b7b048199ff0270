//! What a sweep's report page shows.

use std::cmp::Reverse;

use itertools::Itertools;

use super::notes::deals_note;
use crate::files::page::{Bar, Chart, Colour, Figure, Listing, Page};
use crate::game::Puzzles;
use crate::jobs::Count;
use crate::jobs::sweep::{SweepStatistics, Sweeper};
use crate::text::{counted, grouped, percent, round_step};

pub(super) fn page(sweeper: &Sweeper, statistics: &SweepStatistics) -> Page {
    let (rules, puzzles) = (&sweeper.solver.rules, &sweeper.puzzles);
    let (all, targets) = (statistics.all, &rules.targets);
    let best = statistics
        .by_target(puzzles)
        .map(|(target, outcome)| (target, outcome.solvable))
        .k_smallest_by_key(10, |&(target, count)| (Reverse(count.hands), target))
        .collect_vec();
    let worst = statistics
        .by_target(puzzles)
        .map(|(target, outcome)| (target, outcome.solvable))
        .k_smallest_by_key(10, |&(target, count)| (count.hands, target))
        .collect_vec();
    let extreme = |label: &'static str, (target, count): (u32, Count)| Figure {
        label,
        value: target.to_string(),
        detail: format!(
            "({}, {} of hands)",
            counted(count.hands, "hand"),
            percent(count.hands, all.hands)
        ),
    };
    let mut figures = vec![
        Figure::out_of(
            "Solvable puzzles",
            statistics.total(puzzles).solvable.hands,
            statistics.total(puzzles).all.hands,
        ),
        Figure::out_of("Hands reaching all", statistics.reaching_all(), all.hands),
    ];
    if targets.len() > 1 {
        figures.extend([extreme("Easiest target", best[0]), extreme("Hardest target", worst[0])]);
    }
    let listing = |title: &'static str, targets: &[(u32, Count)]| {
        let row = |&(target, count): &(u32, Count)| {
            (
                vec![
                    target.to_string(),
                    grouped(count.hands),
                    percent(count.hands, all.hands),
                    percent(count.deals, all.deals),
                ],
                None,
            )
        };
        Listing {
            title,
            headings: &["Target", "Hands", "Of hands", "Of deals"],
            rows: targets.iter().map(row).collect(),
        }
    };
    let fewest = statistics
        .fewest
        .0
        .iter()
        .map(|((reached, hand), ())| (vec![hand.to_string(), grouped(*reached)], None));
    Page {
        title: format!("{}: every hand against {targets}", rules.name),
        rules: rules.describe(),
        caution: None,
        figures,
        charts: vec![target_chart(statistics, puzzles), reach_chart(statistics)],
        listings: vec![
            listing("The easiest targets", &best),
            listing("The hardest targets", &worst),
            Listing {
                title: "The hardest hands",
                headings: &["Hand", "Targets reached"],
                rows: fewest.collect(),
            },
        ],
        hands: None,
        notes: vec![
            deals_note(rules),
            "A puzzle is a hand and a target. Made by make24.".to_owned(),
        ],
    }
}

fn target_chart(statistics: &SweepStatistics, puzzles: &Puzzles) -> Chart {
    let targets = &puzzles.targets;
    let width = round_step(targets.len().div_ceil(1000) as u128) as usize;
    let bins = statistics
        .by_target(puzzles)
        .map(|(target, outcome)| (target, outcome.solvable))
        .chunks(width);
    let bars = bins.into_iter().map(Itertools::collect_vec).map(|bin| {
        let span = [bin[0].0, bin[bin.len() - 1].0].iter().dedup().join(" to ");
        let (part, whole) = (
            bin.iter().map(|(_, count)| count.hands).sum(),
            statistics.all.hands * bin.len() as u128,
        );
        Bar::share(bin[0].0.to_string(), part, whole, &format!("puzzles for {span}"))
    });
    let x_title =
        if width == 1 { "target".to_owned() } else { format!("target, in groups of {width}") };
    Chart {
        title: "Solvability by target",
        x_title,
        y_title: "% of hands solvable",
        bars: bars.collect(),
        legend: Vec::new(),
    }
}

fn reach_chart(statistics: &SweepStatistics) -> Chart {
    let by_reached = statistics.by_misses.iter().rev().copied().collect_vec();
    let width = round_step(by_reached.len().div_ceil(60) as u128) as usize;
    let bars = by_reached.chunks(width).enumerate().map(|(bin, hands)| {
        let (span, hands) = (
            [bin * width, bin * width + hands.len() - 1].iter().dedup().join(" to "),
            hands.iter().sum::<u64>(),
        );
        Bar {
            label: (bin * width).to_string(),
            pieces: vec![(hands as f64, Colour::Plain)],
            tip: format!("{span} targets: {}", counted(hands, "hand")),
        }
    });
    let x_title = if width == 1 {
        "targets reached".to_owned()
    } else {
        format!("targets reached, in steps of {width}")
    };
    Chart {
        title: "How many targets a hand reaches",
        x_title,
        y_title: "hands",
        bars: bars.collect(),
        legend: Vec::new(),
    }
}
