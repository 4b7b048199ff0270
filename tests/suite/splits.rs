//! Random requests for a set: exact sizes, nothing shared between splits, and the same rows again.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use crate::dataset::{hand, split};
use crate::reference::{self, CLASSIC};
use crate::sandbox::Sandbox;

const NAMES: [&str; 3] = ["a", "b", "c"];

#[derive(Debug)]
struct Ask {
    sizes: Vec<usize>,
    deck: &'static str,
    targets: u32,
    /// In tenths.
    shares: Vec<usize>,
    /// Nothing for all.
    tens_of_rows: Option<usize>,
    holds_targets: bool,
    has_unsolvable: bool,
    is_sorted: bool,
    seed: u64,
}

fn asks() -> impl Strategy<Value = Ask> {
    let game = (
        prop::sample::subsequence(vec![2, 3, 4], 1..=3),
        prop::sample::select(vec!["1-6", "1-9", "1-7x2"]),
        3..30_u32,
    );
    let shares = prop::sample::select(vec![vec![5, 5], vec![9, 1], vec![6, 3, 1], vec![10]]);
    let size = prop::option::weighted(0.8, 1..16_usize);
    (game, shares, size, any::<[bool; 3]>(), any::<u64>()).prop_map(
        |(
            (sizes, deck, targets),
            shares,
            tens_of_rows,
            [holds_targets, has_unsolvable, is_sorted],
            seed,
        )| Ask {
            sizes,
            deck,
            targets,
            shares,
            tens_of_rows,
            holds_targets,
            has_unsolvable,
            is_sorted,
            seed,
        },
    )
}

impl Ask {
    fn command(&self) -> String {
        let splits =
            NAMES.iter().zip(&self.shares).map(|(name, share)| format!("{name}={share}0%"));
        format!(
            "dataset --cards {} --deck {} --targets 1-{} --size {} --split {} --hold-out {} --unsolvable {} --sort {} --seed {}",
            self.sizes.iter().join(","),
            self.deck,
            self.targets,
            self.tens_of_rows.map_or("all".to_owned(), |tens| format!("{tens}0")),
            splits.format(","),
            if self.holds_targets { "targets" } else { "hands" },
            if self.has_unsolvable { 0.25 } else { 0.0 },
            if self.is_sorted { "difficulty" } else { "random" },
            self.seed
        )
    }

    fn check_split(&self, rows: &[Value], share: usize) {
        assert_eq!(rows.len(), self.tens_of_rows.map_or(rows.len().max(1), |tens| tens * share));
        let (solvable, unsolvable): (Vec<_>, Vec<_>) =
            rows.iter().partition(|row| row["solvable"] == true);
        assert_eq!(unsolvable.len(), if self.has_unsolvable { (rows.len() + 2) / 4 } else { 0 });
        for part in [rows.iter().collect(), solvable, unsolvable] {
            let counts = self
                .sizes
                .iter()
                .map(|&size| part.iter().filter(|row| hand(row).len() == size).count());
            let counts = counts.collect_vec();
            assert_eq!(counts.iter().sum::<usize>(), part.len());
            assert!(counts.iter().max().unwrap() - counts.iter().min().unwrap() <= 1, "{counts:?}");
        }
        let difficulties = rows.iter().map(|row| row["difficulty"].as_f64().unwrap_or(f64::MAX));
        assert!(!self.is_sorted || difficulties.is_sorted());
        assert!(rows.iter().map(|row| &row["id"]).all_unique());
        for row in rows.iter().take(8) {
            let made = reference::whole_values(&hand(row), &CLASSIC);
            assert_eq!(row["solvable"], made.contains(&row["target"].as_i64().unwrap().into()));
        }
    }
}

fn share_nothing<T: Ord>(splits: &[Vec<Value>], of_row: impl Fn(&Value) -> T) -> bool {
    let sets = splits.iter().map(|rows| rows.iter().map(&of_row).collect::<BTreeSet<T>>());
    sets.collect_vec().iter().array_combinations().all(|[a, b]| a.is_disjoint(b))
}

#[test]
fn random_requests_are_met_exactly_or_refused() {
    let met = std::cell::Cell::new(0);
    let check = |ask: Ask| {
        let sandbox = Sandbox::new();
        let run = sandbox.run(&format!("{} --threads 3 --out set", ask.command()));
        if run.code != Some(0) {
            assert!(
                run.err.contains("; lower --size") || run.err.contains("no rows"),
                "{}",
                run.err
            );
            return Ok(());
        }
        met.set(met.get() + 1);
        let splits =
            NAMES[..ask.shares.len()].iter().map(|name| split(&sandbox, &format!("set/{name}")));
        let splits = splits.collect_vec();
        splits.iter().zip(&ask.shares).for_each(|(rows, &share)| ask.check_split(rows, share));
        let all = splits.iter().map(Vec::len).sum::<usize>();
        let has_its_share =
            |(rows, share): (&Vec<_>, _)| (10 * rows.len()).abs_diff(all * share) < 10;
        assert!(ask.sizes.len() == 1 || splits.iter().zip(&ask.shares).all(has_its_share));
        assert!(share_nothing(&splits, hand));
        assert!(!ask.holds_targets || share_nothing(&splits, |row| row["target"].as_u64()));
        sandbox.assert_rebuilds("set");
        Ok(())
    };
    TestRunner::new(crate::seeded(100)).run(&asks(), check).unwrap();
    assert!(met.get() > 60, "{}", met.get());
}

#[test]
fn targets_are_held_out_across_small_and_large_hands() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --cards 4,6,12 --deck 1-30 --targets 10-29 --size 120 --split a=0.75,b=0.25 --hold-out targets --out set");
    let splits = ["set/a", "set/b"].map(|name| split(&sandbox, name));
    assert!(share_nothing(&splits, hand) && share_nothing(&splits, |row| row["target"].as_u64()));
    assert_eq!(splits[1].iter().map(|row| &row["target"]).unique().count(), 5);
    assert_eq!(
        splits[1].iter().counts_by(|row| hand(row).len()),
        [(4, 10), (6, 10), (12, 10)].into()
    );
    // A column means one thing, so the small hands are unrated too.
    assert!(splits[0].iter().all(|row| row["difficulty"].is_null() && row["solvable"] == true));
    sandbox.assert_rebuilds("set");
}

#[test]
fn a_small_space_gives_nearly_all_that_it_can_with_targets_held_out() {
    let sandbox = Sandbox::new();
    let job = "dataset --cards 3 --targets 1-40 --split a=0.8,b=0.2 --hold-out targets";
    sandbox.ok(&format!("{job} --size all --out all"));
    let [a, b] = ["all/a", "all/b"].map(|name| split(&sandbox, name).len());
    assert!(a.abs_diff(4 * b) < a / 20, "{a} and {b}");
    let rows = (a + b) * 97 / 100;
    sandbox.ok(&format!("{job} --size {rows} --out most"));
    sandbox
        .run(&format!("{job} --size {} --out more", rows * 5 / 4))
        .refuses(&["best division", "--seed"]);
}

#[test]
fn a_scarce_class_is_shared_out_when_all_of_a_mixed_set_is_asked_for() {
    let sandbox = Sandbox::replacing();
    let job = "dataset --cards 2-3 --steps whole --seed 75 --targets 10-40 --split a=0.5,b=0.3,c=0.2 --unsolvable 0.25";
    let sizes = |size: &str| {
        sandbox.ok(&format!("{job} --size {size} --out set"));
        NAMES.map(|name| split(&sandbox, &format!("set/{name}")).len())
    };
    let all = sizes("all");
    let rows = all.iter().sum::<usize>();
    assert_eq!(all, sizes(&rows.to_string()));
    // Hands are divided by a heuristic, so a few more rows may be possible.
    sandbox.run(&format!("{job} --size {} --out more", rows * 11 / 10)).refuses(&["of 2 cards"]);
}

#[test]
fn relative_tiers_are_placed_for_each_size() {
    let sandbox = Sandbox::new();
    let job = "dataset --targets 10-20 --tiers relative";
    sandbox.ok(&format!("{job} --cards 3-4 --size 80 --balance-tiers --out set"));
    sandbox.assert_rebuilds("set");
    let rows = split(&sandbox, "set/train");
    let cells = rows.iter().counts_by(|row| (hand(row).len(), row["tier"].clone()));
    assert_eq!(cells.into_values().collect_vec(), [10; 8]);
    let alone = [3, 4].map(|cards| {
        sandbox.ok(&format!("{job} --cards {cards} --size all --out alone{cards}"));
        split(&sandbox, &format!("alone{cards}/train"))
    });
    for row in &rows {
        assert_eq!(
            alone.iter().flatten().find(|it| it["id"] == row["id"]).unwrap()["tier"],
            row["tier"]
        );
    }
}

#[test]
fn sorting_changes_only_the_order() {
    let sandbox = Sandbox::new();
    let [shuffled, sorted] = ["random", "difficulty"].map(|sort| {
        sandbox.ok(&format!(
            "dataset --game poker --size 300 --unsolvable 0.1 --sort {sort} --out {sort}"
        ));
        sandbox.read(&format!("{sort}/train.jsonl"))
    });
    assert_ne!(shuffled, sorted);
    itertools::assert_equal(shuffled.lines().sorted(), sorted.lines().sorted());
}

#[test]
fn options_that_do_not_go_together_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("prompt.txt", "{numbers}");
    for (flags, phrases) in [
        ("--hold-out targets --split a=0.5,b=0.5", &["--hold-out targets", "--targets"][..]),
        ("--cards 4,9 --sort difficulty", &["--sort difficulty", "--cards 9"]),
        ("--cards 3-5 --tag branching", &["--tag branching", "--cards 3"]),
        ("--cards 2-4", &["hands of 2 cards", "exactly 2 "]),
        ("--cards 4-101", &["--cards", "101"]),
        ("--cards 6-3", &["--cards", "3-6"]),
        ("--cards 9 --layout moves", &["--layout moves", "--cards"]),
        ("--layout moves --template prompt.txt", &["--layout moves", "--template"]),
        ("--format html --template prompt.txt", &["--format html", "--template"]),
        ("--format html --layout verl", &["--format html", "--layout"]),
    ] {
        sandbox.run(&format!("dataset --size 30 {flags} --out set")).refuses(phrases);
    }
    sandbox.run("dataset --size 10001 --format html --out set").refuses(&["10,000", "--size"]);
    sandbox.run("dataset --size all --targets 1-99 --format html --out set").refuses(&["10,000"]);
    sandbox.run("census --cards 3-4").refuses(&["--cards", "dataset"]);
    assert!(!sandbox.path("set").exists());
}
