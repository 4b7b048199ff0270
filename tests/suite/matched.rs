//! Matched sets: size and parity do not say which rows are solvable.

use std::array::from_fn;

use itertools::Itertools;

use crate::sandbox::{Row, Sandbox, cards};

const FEATURES: usize = 9;

fn features(row: &Row) -> [f64; FEATURES] {
    let (hand, target) = (cards(&row["numbers"]), row["target"].parse::<f64>().unwrap());
    let sum = f64::from(hand.iter().sum::<u32>());
    let product = hand.iter().map(|&card| f64::from(card).ln()).sum();
    let odd = hand.iter().filter(|&card| card % 2 == 1).count() as f64;
    let largest = f64::from(*hand.iter().max().unwrap());
    [sum, sum.ln(), product, largest, target, target.ln(), odd, sum % 2.0, target % 2.0]
}

/// The accuracy of a logistic regression on the very rows that it was fitted to, with both kinds of row
/// weighing alike.
fn accuracy(rows: &[Row]) -> f64 {
    let mut inputs = rows.iter().map(features).collect_vec();
    for at in 0..FEATURES {
        let mean = inputs.iter().map(|it| it[at]).sum::<f64>() / rows.len() as f64;
        let spread =
            inputs.iter().map(|it| (it[at] - mean).powi(2)).sum::<f64>() / rows.len() as f64;
        inputs.iter_mut().for_each(|it| it[at] = (it[at] - mean) / spread.sqrt().max(1e-6));
    }
    let labels = rows.iter().map(|row| row["solvable"] == "true").collect_vec();
    let counts = labels.iter().counts();
    let (mut weights, mut bias, mut right) = ([0.0; FEATURES], 0.0, 0.0);
    for _ in 0..300 {
        let (before, old_bias) = (weights, bias);
        right = 0.0;
        for (input, label) in inputs.iter().zip(&labels) {
            let score = old_bias + input.iter().zip(before).map(|(a, b)| a * b).sum::<f64>();
            let share = 0.5 / counts[label] as f64;
            let error = share * (f64::from(*label) - 1.0 / (1.0 + (-score).exp()));
            (weights, bias) = (from_fn(|at| weights[at] + error * input[at]), bias + error);
            right += share * f64::from((score > 0.0) == *label);
        }
    }
    right
}

fn draw(flags: &str) -> Vec<Row> {
    let sandbox = Sandbox::new();
    sandbox.ok(&format!("dataset {flags} --format csv --out set"));
    sandbox.rows("set/train.csv")
}

#[test]
fn size_and_parity_tell_the_label_only_in_a_set_that_is_not_matched() {
    for (flags, unmatched) in [
        ("--game countdown --size 1000 --unsolvable 0.5", 0.7),
        ("--game countdown --size 2000 --unsolvable 0.2", 0.7),
        ("--game poker --size 700 --unsolvable 0.5", 0.58),
        ("--deck 1-100 --size 2000 --unsolvable 0.7", 0.6),
    ] {
        let [before, after] =
            ["", "--matched"].map(|more| accuracy(&draw(&format!("{flags} {more}"))));
        assert!(before > unmatched && after <= 0.56, "{flags}: {before} and {after}");
    }
}

#[test]
fn each_unsolvable_row_has_a_solvable_twin() {
    for flags in ["--game countdown", "--game poker", "--game make10-ordered --tiers 5,6,7"] {
        let rows = draw(&format!("{flags} --size 200 --unsolvable 0.5 --matched"));
        let (solvable, unsolvable): (Vec<&Row>, Vec<&Row>) =
            rows.iter().partition(|row| row["solvable"] == "true");
        assert!(unsolvable.len() == 100 && rows.iter().map(|row| &row["id"]).all_unique());
        let are_twins = |a: &Row, b: &Row| {
            let mut changed = cards(&a["numbers"]);
            for card in cards(&b["numbers"]) {
                changed.iter().position(|&it| it == card).map(|at| changed.remove(at));
            }
            let [a, b] = [a, b].map(features);
            let most_changed = if a[4] == b[4] { 2 } else { 0 };
            changed.len() <= most_changed && (a[4] - b[4]).abs() <= 62.0 && a[6..] == b[6..]
        };
        assert!(
            unsolvable.iter().all(|row| solvable.iter().any(|other| are_twins(row, other))),
            "{flags}"
        );
    }
}

#[test]
fn a_matched_set_keeps_every_other_promise() {
    for more in ["--balance-tiers", "--hold-out targets", "--cards 4-5 --without-tag division"] {
        let sandbox = Sandbox::new();
        let set = format!(
            "dataset --game countdown --size 202 --unsolvable 0.4 --matched --split train=0.8,test=0.2 {more} --format csv"
        );
        sandbox.ok(&format!("{set} --threads 1 --out set"));
        for (split, rows, unsolvable) in [("train", 162, 65), ("test", 40, 16)] {
            let all = sandbox.rows(&format!("set/{split}.csv"));
            assert_eq!(
                (all.len(), all.iter().filter(|row| row["solvable"] == "false").count()),
                (rows, unsolvable)
            );
            let tiers = all.iter().map(|row| &row["tier"]).filter(|tier| !tier.is_empty()).counts();
            assert!(
                more != "--balance-tiers"
                    || tiers.values().all(|&it| it.abs_diff((rows - unsolvable) / 4) <= 1)
            );
        }
        sandbox.ok(
            "analyze set/test.csv --against set/train.csv --out audit.csv --summary summary.csv",
        );
        assert_eq!(
            ["hand_overlap", "solution_overlap"].map(|it| sandbox.metric("summary.csv", it)),
            ["0", "0"]
        );
        sandbox.assert_rebuilds("set");
    }
}

#[test]
fn a_game_with_too_few_twins_is_refused() {
    let run =
        Sandbox::new().run("dataset --game poker --size 916 --unsolvable 0.5 --matched --out set");
    run.refuses(&["exactly", "matched and unsolvable", "--size"]);
}
