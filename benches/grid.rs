//! Looks for cliffs: sweeps a grid of hand sizes, rules, decks and targets, and reports the worst
//! step between neighbours. `cargo bench --bench grid`, or with `-- WORD` for the grids whose name
//! holds that word.

mod support;

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};
use support::figures::Job;
use support::{median, run, wanted};

const RULES: [&str; 9] = [
    "--steps rational",
    "--steps whole",
    "--use any",
    "--steps whole --use any",
    "--ops +-*",
    "--ops +-*/^",
    "--join --decimals",
    "--unary neg,sqrt,fact",
    "--order fixed",
];
/// A grid goes on in each direction until a job takes this many seconds of CPU.
const LONGEST: f64 = 0.6;
/// Each grid starts at about this many hands, and goes up to this many targets.
const LEAST_HANDS: u64 = 400;
const MOST_TARGETS: u64 = 1 << 17;
/// A step that looks worse than this is measured again, in paired rounds.
const SUSPICIOUS: f64 = 2.6;
const ROUNDS: usize = 3;

/// Every hand of so many cards from 1 to `top`, against so many targets.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Point {
    cards: u64,
    top: u64,
    targets: u64,
    /// Whether a hand is a sequence.
    in_order: bool,
}

impl Point {
    fn hands(self) -> u64 {
        if self.in_order {
            return self.top.pow(self.cards as u32);
        }
        (0..self.cards).fold(1, |ways, card| ways * (self.top + card) / (card + 1))
    }

    fn arguments(self, rules: &str) -> String {
        let Self { cards, top, targets, .. } = self;
        format!("sweep --cards {cards} --deck 1-{top} --targets 20-{} {rules}", 19 + targets)
    }

    fn seconds(self, rules: &str) -> f64 {
        let figures = [("hands", self.hands()), ("targets", self.targets)];
        run(&Job::new(&self.arguments(rules), &figures), 1).cpu
    }

    /// The next deck that has at least so many hands.
    fn with_hands(self, hands: u64) -> Self {
        let larger = (self.top + 1..).map(|top| Self { top, ..self });
        larger.into_iter().find(|point| point.hands() >= hands).expect("decks go on")
    }
}

/// How many times longer the second job takes, for each doubling of its puzzles.
fn per_doubling(from: Point, to: Point, ratio: f64) -> f64 {
    let growth = (to.hands() * to.targets) as f64 / (from.hands() * from.targets) as f64;
    ratio.powf(1.0 / growth.log2())
}

/// The number of jobs in one grid, and its worst step; nothing if its first job is already long.
fn walk(cards: u64, rules: &str) -> Option<(usize, f64, Point, Point)> {
    let mut times: BTreeMap<Point, f64> = BTreeMap::new();
    let mut steps: Vec<(Point, Point)> = Vec::new();
    let in_order = rules.contains("fixed");
    let mut open = vec![Point { cards, top: 1, targets: 1, in_order }.with_hands(LEAST_HANDS)];
    while let Some(point) = open.pop() {
        if times.contains_key(&point) {
            continue;
        }
        if *times.entry(point).or_insert(point.seconds(rules)) < LONGEST {
            let wider = (point.targets < MOST_TARGETS)
                .then_some(Point { targets: 2 * point.targets, ..point });
            for next in wider.into_iter().chain([point.with_hands(2 * point.hands())]) {
                steps.push((point, next));
                open.push(next);
            }
        }
    }
    let judge = |(from, to): (Point, Point)| {
        let mut step = per_doubling(from, to, times[&to] / times[&from]);
        if step > SUSPICIOUS {
            let ratios = (0..ROUNDS).map(|_| to.seconds(rules) / from.seconds(rules));
            step = per_doubling(from, to, median(ratios));
        }
        (times.len(), step, from, to)
    };
    steps.into_iter().map(judge).max_by(|a, b| a.1.total_cmp(&b.1))
}

fn main() {
    println!("| grid | jobs | worst step | deck | targets |\n|---|--:|--:|---|---|");
    let mut worst: f64 = 0.0;
    for (cards, rules) in iproduct!(2..=8, RULES) {
        let name = format!("grid --cards {cards} {rules}");
        if let Some((jobs, step, from, to)) = wanted(&name).then(|| walk(cards, rules)).flatten() {
            let [decks, targets] = [[from.top, to.top], [from.targets, to.targets]]
                .map(|ends| ends.iter().dedup().join(" to "));
            println!("| `{name}` | {jobs} | {step:.2} | {decks} | {targets} |");
            worst = worst.max(step);
        }
    }
    println!("\nDoubling the hands or the targets cost at most {worst:.2} times the time.");
}
