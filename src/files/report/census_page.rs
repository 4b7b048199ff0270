//! What a census's report page shows.

use itertools::Itertools;

use super::notes::deals_note;
use crate::files::page::{Bar, Chart, Colour, Figure, Listing, Page};
use crate::files::write::jsonl::write_json;
use crate::game::Deals;
use crate::jobs::census::{
    Census, CensusStatistics, Distribution, Hardness, ListedHand, by_solutions,
};
use crate::jobs::table::Cell;
use crate::rating::{Milli, Tag, Thresholds, Tier};
use crate::text::{counted, grouped, round_step, share};

pub(super) fn page(census: &Census, statistics: &CensusStatistics) -> Page {
    let deals = &census.puzzles.hands.deals;
    let (rules, model) = (&census.solver.rules, &census.solver.model);
    let distribution = statistics.distribution();
    let hardest =
        statistics.hardest.0.iter().map(|(Hardness(negated, hand, _), (solutions, easiest))| {
            (
                vec![hand.to_string(), grouped(*solutions), Milli(-negated).to_string()],
                Some(easiest.clone()),
            )
        });
    let hardest = Listing {
        title: "The hardest hands",
        headings: &["Hand", "Ways", "Difficulty", "Solution"],
        rows: hardest.collect(),
    };
    let solvable = !distribution.0.is_empty();
    let thresholds = census.thresholds;
    Page {
        title: format!("{}: every hand against {}", rules.name, census.puzzles.targets),
        rules: rules.describe(),
        caution: None,
        figures: figures(statistics, &distribution),
        charts: [
            Some(solutions_chart(statistics, &distribution)),
            solvable.then(|| difficulty_chart(&distribution, thresholds)),
            Some(card_chart(statistics, deals)),
            solvable.then(|| tag_chart(statistics, &distribution)),
        ]
        .into_iter()
        .flatten()
        .collect(),
        listings: solvable.then_some(hardest).into_iter().collect(),
        hands: statistics.listing.map(|_| hands_json(&statistics.listed, thresholds)),
        notes: vec![
            deals_note(rules),
            "Ways are distinct solutions: reordering, rebracketing and steps that change nothing, such as + 7 - 7, do not make a new one.".to_owned(),
            format!("Tags: {}.", Tag::ALL.iter().map(|tag| format!("a hand tagged \u{201c}{tag}\u{201d} {}", tag.meaning())).format("; ")),
            format!("Difficulty is by the model {}: {thresholds}. Made by make24.", model.id()),
        ],
    }
}

fn figures(statistics: &CensusStatistics, distribution: &Distribution) -> Vec<Figure> {
    let (all, solvable) = (statistics.all, distribution.total());
    let mut figures = vec![
        Figure::out_of("Solvable hands", solvable.count.hands, all.hands),
        Figure::out_of("Solvable deals", solvable.count.deals, all.deals),
    ];
    let each = share(solvable.solutions, solvable.count.hands)
        .map(|each| format!("({each:.1} a solvable hand)"));
    figures.push(Figure {
        label: "Distinct solutions",
        value: grouped(solvable.solutions),
        detail: each.unwrap_or_default(),
    });
    if let Some((Hardness(negated, hand, _), _)) = statistics.hardest.0.first() {
        let median = distribution.quantile(50).unwrap_or(Milli(0));
        figures.push(Figure {
            label: "Hardest hand",
            value: hand.to_string(),
            detail: format!("(difficulty {}; median {median})", Milli(-negated)),
        });
    }
    figures
}

fn solutions_chart(statistics: &CensusStatistics, distribution: &Distribution) -> Chart {
    let counts = by_solutions(statistics, distribution);
    let most = counts.last().map_or(0, |&(solutions, _)| solutions);
    let width = round_step((most + 1).div_ceil(60).into()) as u64;
    let bars = (0..=most / width).map(|bin| {
        let inside = counts.iter().filter(|(solutions, _)| solutions / width == bin);
        let (none, some): (Vec<_>, Vec<_>) = inside.partition(|(solutions, _)| *solutions == 0);
        let [none, some]: [u128; 2] =
            [none, some].map(|part| part.iter().map(|(_, count)| count.hands).sum());
        let span = if width == 1 {
            counted(bin, "solution")
        } else {
            format!("{} to {} solutions", bin * width, (bin + 1) * width - 1)
        };
        Bar {
            label: (bin * width).to_string(),
            pieces: vec![(none as f64, Colour::Muted), (some as f64, Colour::Plain)],
            tip: format!("{span}: {}", counted(none + some, "hand")),
        }
    });
    Chart {
        title: "How many solutions a hand has",
        x_title: if width == 1 {
            "distinct solutions".to_owned()
        } else {
            format!("distinct solutions, in steps of {width}")
        },
        y_title: "hands",
        bars: bars.collect(),
        legend: vec![("unsolvable", Colour::Muted), ("solvable", Colour::Plain)],
    }
}

fn difficulty_chart(distribution: &Distribution, thresholds: Thresholds) -> Chart {
    let [low, high] =
        [0, 100].map(|percent| distribution.quantile(percent).map_or(0, |difficulty| difficulty.0));
    let width = round_step((high - low) as u128 / 45 + 1) as i64;
    let bars = (low.div_euclid(width)..=high.div_euclid(width)).map(|bin| {
        let mut hands: [u128; 4] = [0; 4];
        for (difficulty, group) in
            distribution.0.iter().filter(|(difficulty, _)| difficulty.0.div_euclid(width) == bin)
        {
            hands[thresholds.tier(*difficulty) as usize] += group.count.hands;
        }
        Bar {
            label: Milli(bin * width).to_f64().to_string(),
            pieces: hands
                .iter()
                .enumerate()
                .map(|(tier, &hands)| (hands as f64, Colour::Step(tier)))
                .collect(),
            tip: format!(
                "{} to {}: {}",
                Milli(bin * width),
                Milli((bin + 1) * width - 1),
                counted(hands.iter().sum::<u128>(), "hand")
            ),
        }
    });
    Chart {
        title: "How hard the solvable hands are",
        x_title: "difficulty".to_owned(),
        y_title: "hands",
        bars: bars.collect(),
        legend: Tier::ALL
            .iter()
            .map(|&tier| (tier.as_str(), Colour::Step(tier as usize)))
            .collect(),
    }
}

fn card_chart(statistics: &CensusStatistics, deals: &Deals) -> Chart {
    let bins = deals.cards().chunks(1 << statistics.card_shift).zip(&statistics.by_card);
    let bars = bins.map(|(cards, &[unsolvable, solvable])| {
        let held = [cards[0], cards[cards.len() - 1]].iter().dedup().join(" to ");
        Bar::share(
            cards[0].to_string(),
            solvable.into(),
            (solvable + unsolvable).into(),
            &format!("hands that hold {held} are solvable"),
        )
    });
    Chart {
        title: "Solvability by card",
        x_title: "a card that the hand holds".to_owned(),
        y_title: "% of hands solvable",
        bars: bars.collect(),
        legend: Vec::new(),
    }
}

fn tag_chart(statistics: &CensusStatistics, distribution: &Distribution) -> Chart {
    let solvable = distribution.total().count.hands;
    let bars = Tag::ALL
        .iter()
        .zip(&statistics.by_tag)
        .map(|(tag, &hands)| Bar::share(tag.to_string(), hands, solvable, "solvable hands"));
    Chart {
        title: "What the solvable hands call for",
        x_title: "tag".to_owned(),
        y_title: "% of solvable hands",
        bars: bars.collect(),
        legend: Vec::new(),
    }
}

fn hands_json(listed: &[ListedHand], thresholds: Thresholds) -> String {
    let mut out: Vec<u8> = b"[".to_vec();
    for (i, ListedHand { hand, rating, expressions, .. }) in listed.iter().enumerate() {
        let (hand, tags) =
            (hand.to_string(), rating.iter().flat_map(|rating| rating.tags.iter()).join(" "));
        let row = [
            Cell::Plain(&hand),
            Cell::Count(rating.map_or(0, |rating| rating.solutions.into())),
            Cell::or_null(*rating, |rating| Cell::Milli(rating.difficulty)),
            Cell::or_null(*rating, |rating| {
                Cell::Plain(thresholds.tier(rating.difficulty).as_str())
            }),
            Cell::Plain(&tags),
            Cell::Lines(expressions),
        ];
        out.extend_from_slice(if i == 0 { b"\n" } else { b",\n" });
        write_json(&Cell::List(&row), &mut out);
    }
    // A shard's statistics come from a file, so make sure that nothing can end the script element.
    String::from_utf8_lossy(&out).replace('<', "\\u003c") + "]"
}
