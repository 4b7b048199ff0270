//! What a sweep's report page shows.

use itertools::Itertools;

use super::notes::{brief, cautions, deals_figure, deals_note, interval_figure, only_hand, title};
use super::{one_hand, sweep_charts};
use crate::files::page::{Figure, Listing, LongTable, Page, rules_in_words};
use crate::game::Puzzles;
use crate::jobs::Count;
use crate::jobs::sweep::{FAR, Outcome, SweepStatistics, Sweeper};
use crate::jobs::table::Cell;
use crate::text::{counted, grouped, percent, share};

/// The targets in each short list, and the most in the long one.
const LEADING_TARGETS: usize = 10;
const MOST_LISTED_TARGETS: usize = 20_000;
/// The most tied targets that a headline names.
const MOST_NAMED: usize = 4;

pub(super) fn page(sweeper: &Sweeper, statistics: &SweepStatistics) -> Page {
    let (rules, puzzles) = (&sweeper.solver.rules, &sweeper.puzzles);
    let is_sample = sweeper.job.sample.is_some();
    let (total, distances) = (statistics.total(puzzles), statistics.by_distance(puzzles));
    let mut figures =
        vec![Figure::out_of("Solvable puzzles", total.solvable.hands, total.all.hands)];
    if rules.draws_target {
        figures.push(deals_figure(rules, total.solvable.deals, total.all.deals));
    }
    figures.extend(total.interval().map(interval_figure));
    let label = if is_sample { "Deals reaching all" } else { "Hands reaching all" };
    figures.push(Figure::out_of(label, statistics.reaching_all(), statistics.all.hands));
    let by_distance = || distances.as_deref().map(|counts| distance_listing(counts, total.all));
    let mut listings = Vec::from_iter(by_distance());
    if puzzles.targets.len() > 1 && statistics.all.hands > 0 {
        for (label, direction) in [("Easiest target", -1.0), ("Hardest target", 1.0)] {
            let ranking = Ranking { statistics, puzzles, direction };
            figures.push(ranking.figure(label));
            listings.push(ranking.listing(format!("The {}s", label.to_lowercase())));
        }
        listings.push(hardest_hands(statistics, puzzles));
    }
    let house_rules =
        (!rules.moves.is_plain()).then(|| format!("The rules: {}", rules.moves.instructions()));
    let notes = house_rules.into_iter().chain(["Made by make24.".to_owned()]).collect_vec();
    let page = Page {
        brief: brief(rules, puzzles, &figures),
        title: title(rules, puzzles),
        rules: rules_in_words(rules),
        cautions: cautions(puzzles),
        caveat: None,
        figures,
        passages: Vec::new(),
        charts: sweep_charts::all(statistics, puzzles, distances.as_deref()),
        listings,
        heat_map: Some(sweep_charts::heat_map(statistics, puzzles)),
        index: index(statistics, puzzles),
        files: Vec::new(),
        notes: [&[deals_note(rules)], &notes[..]].concat(),
    };
    // All but one shard of such a sweep have no hand.
    if only_hand(puzzles).is_none() || statistics.all.hands == 0 {
        return page;
    }
    let verdicts = one_hand::Verdicts { statistics, puzzles };
    Page {
        figures: verdicts.figures(),
        passages: verdicts.passages(),
        charts: Vec::from_iter(distances.as_deref().map(sweep_charts::by_distance)),
        listings: Vec::from_iter(by_distance()),
        heat_map: None,
        index: LongTable {
            kind: "verdicts",
            rows: page.index.rows.map(|_| verdicts.rows()),
            ..page.index
        },
        notes,
        ..page
    }
}

/// The targets from the hardest on, or with a `direction` of -1 from the easiest.
struct Ranking<'a> {
    statistics: &'a SweepStatistics,
    puzzles: &'a Puzzles,
    direction: f64,
}

impl Ranking<'_> {
    fn key(&self, outcome: &Outcome) -> f64 {
        let (part, whole) = outcome.headline();
        // A target that no hand leaves to be drawn comes last.
        share(part, whole).map_or(f64::INFINITY, |share| self.direction * share)
    }

    fn leaders(&self) -> Vec<(u32, Outcome)> {
        let order = |a: &(u32, Outcome), b: &(u32, Outcome)| {
            self.key(&a.1).total_cmp(&self.key(&b.1)).then(a.0.cmp(&b.0))
        };
        self.statistics.by_target(self.puzzles).k_smallest_by(LEADING_TARGETS, order).collect()
    }

    /// The targets that rank as this one does, itself included.
    fn level_with(&self, outcome: &Outcome) -> impl Iterator<Item = u32> {
        let (key, all) = (self.key(outcome), self.statistics.by_target(self.puzzles));
        all.filter(move |(_, other)| self.key(other) == key).map(|(target, _)| target)
    }

    fn figure(&self, label: &'static str) -> Figure {
        let first = self.leaders()[0].1;
        let (mut tied, (part, whole)) = (self.level_with(&first), first.headline());
        let named = tied.by_ref().take(MOST_NAMED).join(", ");
        let value = match tied.count() {
            0 => named,
            more => format!("{named} and {} more", grouped(more)),
        };
        let noun = sweep_charts::noun(self.puzzles);
        // Drawn targets that tie have one share, but perhaps of different numbers of hands.
        let count =
            if self.puzzles.are_limited() { String::new() } else { counted(part, noun) + ", " };
        Figure { label, value, detail: format!("({count}{} of {noun}s)", percent(part, whole)) }
    }

    fn listing(&self, title: String) -> Listing {
        let leaders = self.leaders();
        let row = |(target, outcome): &(u32, Outcome)| {
            let Outcome { all, solvable, .. } = *outcome;
            let of_deals = percent(solvable.deals, all.deals);
            let last = match outcome.interval() {
                Some(interval) => [of_deals, interval.to_string()],
                None => [percent(solvable.hands, all.hands), of_deals],
            };
            ([[target.to_string(), grouped(solvable.hands)], last].concat(), None)
        };
        let (last, outcome) = leaders[leaders.len() - 1];
        let unlisted = self.level_with(&outcome).filter(|&target| target > last).count();
        Listing {
            title,
            headings: match self.puzzles.hands.sampling() {
                Some(_) => vec!["Target", "Deals", "Of deals", "95% interval"],
                None => vec!["Target", "Hands", "Of hands", "Of deals"],
            },
            rows: leaders.iter().map(row).collect(),
            caption: tie(unlisted as u64, "target"),
        }
    }
}

fn tie(unlisted: u64, noun: &str) -> Option<String> {
    let others = counted(unlisted, &format!("other {noun}"));
    (unlisted > 0).then(|| format!("The last is tied with {others}."))
}

fn hardest_hands(statistics: &SweepStatistics, puzzles: &Puzzles) -> Listing {
    let (leaders, targets) = (&statistics.fewest.0, puzzles.targets.len() as u32);
    let rows = leaders
        .iter()
        .map(|((kept, hand), ())| (vec![hand.to_string(), grouped(targets - kept)], None));
    let unlisted = leaders.last().map_or(0, |((last, _), ())| {
        let listed = leaders.iter().filter(|((kept, _), ())| kept == last).count();
        statistics.by_misses[(targets - last) as usize] - listed as u64
    });
    Listing {
        title: "The hardest hands".to_owned(),
        headings: vec!["Hand", "Targets missed"],
        rows: rows.collect(),
        caption: tie(unlisted, sweep_charts::noun(puzzles)),
    }
}

fn distance_listing(counts: &[Count], all: Count) -> Listing {
    let rows = counts.iter().enumerate().map(|(distance, count)| {
        let distance = format!("{distance}{}", if distance == FAR { " or more" } else { "" });
        (
            vec![
                distance,
                grouped(count.hands),
                percent(count.hands, all.hands),
                percent(count.deals, all.deals),
            ],
            None,
        )
    });
    Listing {
        title: "Puzzles by distance".to_owned(),
        headings: vec!["Distance", "Puzzles", "Of puzzles", "Of deals"],
        rows: rows.collect(),
        caption: Some(
            "From the target to the nearest whole number that the hand makes.".to_owned(),
        ),
    }
}

fn index(statistics: &SweepStatistics, puzzles: &Puzzles) -> LongTable {
    let cells = |(target, outcome): (u32, Outcome), write: &mut dyn FnMut(&[Cell<'_>])| {
        let Outcome { all, solvable, .. } = outcome;
        write(&[
            Cell::Count(target.into()),
            Cell::Count(solvable.hands),
            Cell::or_null(share(solvable.hands, all.hands), Cell::Float),
            Cell::or_null(share(solvable.deals, all.deals), Cell::Float),
            Cell::or_null(
                outcome.interval().map(|interval| interval.to_string()).as_deref(),
                Cell::Plain,
            ),
        ]);
    };
    let rows = match puzzles.targets.len() <= MOST_LISTED_TARGETS {
        true => Ok(LongTable::json(statistics.by_target(puzzles), cells)),
        false => Err(format!(
            "This sweep has over {} targets, too many to list here. They are all in targets.csv, below.",
            grouped(MOST_LISTED_TARGETS)
        )),
    };
    let kind = if puzzles.hands.sampling().is_some() { "estimates" } else { "targets" };
    LongTable { kind, title: "Every target", noun: "target", deck: None, rows, is_rated: false }
}
