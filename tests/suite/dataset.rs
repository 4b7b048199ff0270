use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::reference::{self, CLASSIC};
use crate::sandbox::{Sandbox, cards, column, csv_rows, json_rows};

pub fn hand(row: &Value) -> Vec<u32> {
    row["numbers"]
        .as_array()
        .unwrap()
        .iter()
        .map(|card| card.as_u64().unwrap() as u32)
        .sorted()
        .collect()
}

pub fn split(sandbox: &Sandbox, path: &str) -> Vec<Value> {
    json_rows(&sandbox.read(&format!("{path}.jsonl")))
}

#[test]
fn splits_are_exact_share_no_hand_and_hold_true_rows() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --targets 10-40 --size 1000 --split train=0.8,dev=0.1,test=0.1 --unsolvable 0.2 --balance-tiers --out set");
    let mut earlier = BTreeSet::new();
    for (name, size) in [("train", 800), ("dev", 100), ("test", 100)] {
        let rows = split(&sandbox, &format!("set/{name}"));
        let tiers = rows.iter().counts_by(|row| row["tier"].to_string());
        assert_eq!(tiers.into_values().collect_vec(), [size / 5; 5]);
        assert!(rows.iter().map(|row| &row["id"]).all_unique());
        assert!(rows.iter().all(|row| !earlier.contains(&hand(row))));
        earlier.extend(rows.iter().map(hand));
        for row in &rows {
            let target = row["target"].as_i64().unwrap().into();
            match row["solution"].as_str() {
                Some(solution) => drop(reference::check(solution, &hand(row), target, &CLASSIC)),
                None => assert!(!reference::whole_values(&hand(row), &CLASSIC).contains(&target)),
            }
        }
    }
}

#[test]
fn solutions_and_steps_grade_as_solved() {
    let sandbox = Sandbox::replacing();
    for rules in [
        "--game poker --size all",
        "--deck 0-6 --cards 5 --targets 1-9 --size 500",
        "--game countdown --targets 100-999 --size 60",
    ] {
        sandbox.ok(&format!("dataset {rules} --out set"));
        let game = if rules.contains("countdown") { "countdown" } else { "classic" };
        for answer in ["solution", "steps"] {
            let graded = json_rows(&sandbox.ok(&format!(
                "grade set/train.jsonl --game {game} --answer-column {answer} --format jsonl"
            )));
            assert_eq!(graded.iter().find(|row| row["verdict"] != "solved"), None);
        }
    }
}

#[test]
fn a_seed_gives_one_set_for_good() {
    let sandbox = Sandbox::new();
    let job = "dataset --deck 1-100 --targets 1-1000000 --size 40 --unsolvable 0.5 --split a=0.5,b=0.5 --format jsonl,csv";
    sandbox.ok(&format!("{job} --threads 1 --out one"));
    sandbox.ok(&format!("{job} --threads 4 --out four"));
    sandbox.assert_same("one", "four");
    let first = &split(&sandbox, "one/a")[0];
    assert_eq!((&first["numbers"], &first["target"]), (&json!([28, 56, 70, 28]), &json!(215_115)));
    sandbox.ok(&format!("{job} --seed 1 --out other"));
    assert_ne!(sandbox.read("one/a.csv"), sandbox.read("other/a.csv"));
}

#[test]
fn the_cards_command_rebuilds_the_set() {
    let sandbox = Sandbox::new();
    sandbox
        .write("seen.txt", "1 2 3 4\n")
        .write("prompt.txt", "Make {target} from {numbers}. {rules}\n");
    sandbox.ok("dataset --game poker --ops +-* --size 50 --seed 9 --tier hard,expert --without-tag unique --exclude seen.txt --template prompt.txt --out set");
    sandbox.assert_rebuilds("set");
    for row in split(&sandbox, "set/train") {
        let prompt = row["prompt"].as_str().unwrap();
        assert!(prompt.starts_with("Make 24 from ") && prompt.contains("+ - * and"), "{prompt}");
        assert!(row["solutions"] != 1 && (row["tier"] == "hard" || row["tier"] == "expert"));
    }
}

#[test]
fn draws_are_uniform_over_hands_and_not_over_deals() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --cards 3 --deck 1-20 --targets 999000000-1000000000 --size 15400 --unsolvable 1 --out set");
    let counts =
        split(&sandbox, "set/train").iter().counts_by(|row| hand(row).into_iter().dedup().count());
    // Of the 1,540 hands, 20 have one different card and 380 have two. Each bound is four deviations.
    assert!(counts[&1].abs_diff(200) < 57 && counts[&2].abs_diff(3800) < 215, "{counts:?}");
}

#[test]
fn size_all_takes_every_puzzle_that_is_not_excluded() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --size 100 --format csv --out first");
    sandbox
        .ok("dataset --size all --exclude first/train.csv --split train=0.75,test=0.25 --out rest");
    for (name, rows) in [("train", "228"), ("test", "76")] {
        sandbox.ok(&format!(
            "analyze rest/{name}.jsonl --against first/train.csv --summary audit.csv"
        ));
        assert_eq!(
            ["rows", "overlap", "duplicates"].map(|name| sandbox.metric("audit.csv", name)),
            [rows, "0", "0"]
        );
    }
}

#[test]
fn an_excluded_file_without_targets_means_the_sets_one_target() {
    let sandbox = Sandbox::new();
    for flag in ["--target", "--targets"] {
        sandbox
            .pipe("1 2 3 4", &format!("dataset --size all {flag} 10 --exclude - --out set"))
            .exits(0)
            .says(&["1 row could"]);
        assert!(split(&sandbox, "set/train").iter().all(|row| hand(row) != [1, 2, 3, 4]));
    }
}

#[test]
fn excluded_hands_are_left_out_with_every_target() {
    let sandbox = Sandbox::replacing();
    sandbox.ok("dataset --cards 3 --targets 1-20 --size 100 --format csv --out first");
    sandbox.write("typed.txt", "9 1 1\n2 2 2 = 500\n1 2 3 4\n");
    let job = "dataset --game countdown --deck 1-9 --cards 3 --targets 15-40 --size all";
    sandbox.ok(&format!("{job} --out whole"));
    sandbox
        .run(&format!("{job} --exclude-hands first/train.csv --exclude-hands typed.txt --out set"))
        .exits(0)
        .says(&["the hands of 100 rows could", "the hands of 2 rows could"]);
    let first = sandbox.rows("first/train.csv");
    let seen = column(&first, "numbers").into_iter().chain(["1 1 9", "2 2 2"]);
    let seen = seen.map(|hand| cards(hand).into_iter().sorted().collect_vec()).collect_vec();
    let ids = |set: &str, left_out: &[Vec<u32>]| -> BTreeSet<String> {
        let rows = split(&sandbox, &format!("{set}/train")).into_iter();
        rows.filter(|row| !left_out.contains(&hand(row))).map(|row| row["id"].to_string()).collect()
    };
    assert_eq!(ids("set", &[]), ids("whole", &seen));
    sandbox.write("train.csv", sandbox.read("first/train.csv")).assert_rebuilds("set");

    let large = "dataset --cards 10 --deck 2-3 --targets 10-30";
    sandbox.ok(&format!("{large} --size 2 --out two"));
    sandbox.ok(&format!("{large} --size 20 --exclude-hands two/train.jsonl --out set"));
    let two = split(&sandbox, "two/train").iter().map(hand).collect_vec();
    assert_eq!(ids("set", &two).len(), 20);
}

#[test]
fn both_layouts_are_read_back_in_every_format() {
    let sandbox = Sandbox::replacing();
    let mut readings = Vec::new();
    for layout in ["plain", "verl"] {
        sandbox.ok(&format!("dataset --targets 5-50 --size 20 --layout {layout} --format jsonl,csv,parquet --out set"));
        for format in ["jsonl", "csv", "parquet"] {
            readings.push(
                column(&csv_rows(&sandbox.ok(&format!("analyze set/train.{format}"))), "puzzle")
                    .join(";"),
            );
        }
    }
    assert!(readings.iter().all_equal() && readings[0].matches('=').count() == 20, "{readings:?}");
    let row = &split(&sandbox, "set/train")[3];
    assert_eq!(
        (&row["prompt"][0]["role"], &row["extra_info"]["index"]),
        (&json!("user"), &json!(3))
    );
    let graded = sandbox.ok("grade set/train.parquet --answer-column extra_info.solution");
    assert_eq!(column(&csv_rows(&graded), "verdict"), ["solved"; 20]);
}

#[test]
fn a_request_that_cannot_be_met_is_refused() {
    let sandbox = Sandbox::new();
    for (flags, phrases) in [
        ("--size 405", &["exactly 404 "][..]),
        ("--game poker --size 17 --tag fraction", &["exactly 16 "]),
        ("--size 200 --unsolvable 0.5", &["exactly 91 ", "unsolvable"]),
        ("--deck 6 --targets 1-30 --size 4 --split a=0.5,b=0.5", &["a hand or a solution in two"]),
        ("--cards 2 --deck 1-9 --targets 100-1000000000 --size 5", &["draws", "only 0 "]),
        ("--deck 1-100 --targets 1-1000 --size all", &["limit"]),
    ] {
        sandbox.run(&format!("dataset {flags} --out set")).refuses(phrases);
        assert!(!sandbox.path("set").exists());
    }
}

#[test]
fn the_rebuild_command_names_each_file_rightly() {
    let sandbox = Sandbox::new();
    for (name, hand) in [
        ("a/seen.txt", "1 2 3 4"),
        ("b/seen.txt", "3 3 8 8"),
        ("seen.txt", "1 1 4 6"),
        ("-x.txt", "1 1 3 8"),
    ] {
        sandbox.write(name, hand);
    }
    sandbox.write("-prompt.txt", "Use {numbers}.");
    sandbox.ok("dataset --size all --exclude a/seen.txt --exclude ./b/seen.txt --exclude seen.txt --exclude=-x.txt --template=-prompt.txt --out set");
    assert_eq!(split(&sandbox, "set/train").len(), 400);
    sandbox.assert_rebuilds("set");
}

#[test]
fn a_misspelt_field_in_a_template_gets_a_notice() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "prompt.txt",
        r#"Make {targt} of {numbers}, as \frac{a}{b} in \boxed{} or {"answer": 1}."#,
    );
    let run =
        sandbox.run("dataset --size 5 --template prompt.txt --out set").exits(0).says(&["{targt}"]);
    assert_eq!(run.err.matches("is left as it is").count(), 1);
}
