//! No two splits share anything, nothing held out is shown, and an audit finds what is shared.

use std::collections::BTreeSet;

use itertools::Itertools;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;
use serde_json::Value;

use crate::dataset::{hand, split};
use crate::sandbox::{Sandbox, column, csv_rows};

const NAMES: [&str; 3] = ["a", "b", "c"];

/// A row's member, wherever its layout keeps it.
fn member<'r>(row: &'r Value, name: &str) -> &'r Value {
    let places = [row, &row["extra_info"], &row["reward_model"]["ground_truth"]];
    places.map(|place| &place[name]).into_iter().find_or_first(|it| !it.is_null()).unwrap()
}

fn texts(list: &Value) -> impl Iterator<Item = String> {
    let text = |item: &Value| item.as_str().map_or_else(|| item.to_string(), str::to_owned);
    list.as_array().unwrap().iter().map(text)
}

/// A hand or a position, in any order.
fn numbers(row: &Value) -> Option<Vec<String>> {
    Some(texts(member(row, "numbers")).map(|it| it.replace("/1 ", " ")).sorted().collect())
}

/// The cards and the target of a row's solution.
fn solution(row: &Value) -> Option<Vec<String>> {
    let written = member(row, "solution").as_str()?.split(|c: char| !c.is_ascii_digit());
    let cards = written.filter(|it| !it.is_empty()).map(str::to_owned).sorted();
    Some(cards.chain([member(row, "target").to_string()]).collect())
}

fn shared(splits: &[Vec<Value>], of_row: fn(&Value) -> Option<Vec<String>>) -> usize {
    let sets = splits.iter().map(|rows| rows.iter().filter_map(of_row).collect::<BTreeSet<_>>());
    sets.flatten().duplicates().count()
}

#[test]
fn random_requests_leak_nothing_in_any_layout_or_game() {
    let rules = [
        select(vec!["--cards 3", "--cards 4", "--cards 3-4"]),
        select(vec!["--deck 1-6", "--deck 0-9", "--deck 1-7x2"]),
        select(vec!["--targets 12", "--targets 5-9", "--targets 1-40", "--draw-target"]),
        select(vec!["", "--use any", "--use any --steps whole"]),
        select(vec!["", "", "--order fixed"]),
        select(vec![
            "",
            "",
            "",
            "--join",
            "--unary sqrt,neg",
            "--unary fact",
            "--ops +-*^",
            "--ops=-*",
        ]),
        select(vec!["--layout plain", "--layout verl", "--layout moves"]),
        select(vec!["", "", "", "--hold-out targets"]),
        select(vec!["", "", "--unsolvable 0.2"]),
        select(vec!["", "", "", "--holding 1-2:4-6"]),
    ];
    let shares = select(vec![vec![5, 5], vec![8, 2], vec![6, 3, 1]]);
    let asks = (rules, shares, prop::option::weighted(0.9, 1..12_usize), any::<u64>());
    let met = std::cell::Cell::new(0);
    let check = |(flags, shares, tens, seed): ([&str; 10], Vec<usize>, Option<usize>, u64)| {
        let (sandbox, flags) = (Sandbox::new(), flags.join(" "));
        let tens = tens.or((flags.contains("fixed") || flags.contains("moves")).then_some(12));
        let size = tens.map_or("all".to_owned(), |tens| format!("{tens}0"));
        let named = NAMES.iter().zip(&shares).map(|(name, share)| format!("{name}={share}0%"));
        let job =
            format!("dataset {flags} --size {size} --seed {seed} --split {}", named.format(","));
        let run = sandbox.run(&format!("{job} --threads 3 --out set"));
        if run.code != Some(0) {
            let causes = ["; lower --size", "no rows", "needs a target for each"];
            assert!(causes.iter().any(|cause| run.err.contains(cause)), "{job}: {}", run.err);
            return Ok(());
        }
        met.set(met.get() + 1);
        let splits = NAMES[..shares.len()].iter().map(|it| split(&sandbox, &format!("set/{it}")));
        let splits = splits.collect_vec();
        assert_eq!((shared(&splits, numbers), shared(&splits, solution)), (0, 0), "{job}");
        if let Some(tens) = tens.filter(|_| !flags.contains("moves")) {
            itertools::assert_equal(splits.iter().map(Vec::len), shares.iter().map(|it| it * tens));
        }
        sandbox.assert_rebuilds("set");
        Ok(())
    };
    TestRunner::new(crate::seeded(200)).run(&asks, check).unwrap();
    assert!(met.get() > 120, "{}", met.get());
}

#[test]
fn large_hands_in_a_fixed_order_are_not_shared() {
    let sandbox = Sandbox::new();
    let job = "dataset --cards 9 --deck 1-3 --order fixed --size 30 --split a=0.5,b=0.5";
    sandbox.ok(&format!("{job} --out set"));
    assert_eq!(shared(&["set/a", "set/b"].map(|it| split(&sandbox, it)), numbers), 0);
}

#[test]
fn a_later_split_loses_only_the_positions_that_an_earlier_one_has() {
    let sandbox = Sandbox::new();
    let job = "dataset --game poker --size all --layout moves";
    sandbox.ok(&format!("{job} --split a=0.9,b=0.1 --out set"));
    sandbox.ok(&format!("{job} --out whole"));
    let [a, b, whole] = ["set/a", "set/b", "whole/train"].map(|it| split(&sandbox, it));
    let [ids, earlier] = [(&b, "id"), (&a, "numbers")]
        .map(|(rows, name)| rows.iter().map(|row| row[name].to_string()).collect::<BTreeSet<_>>());
    let own = whole.iter().filter(|row| ids.contains(&row["id"].to_string()));
    let new = own.filter(|row| !earlier.contains(&row["numbers"].to_string()));
    itertools::assert_equal(
        new.map(Value::to_string).sorted(),
        b.iter().map(Value::to_string).sorted(),
    );
    assert_eq!((ids.len(), a.len()), (136, 3 * 1226));
}

#[test]
fn a_puzzle_whose_positions_are_all_taken_is_not_counted() {
    let sandbox = Sandbox::new();
    let job = "dataset --cards 2-3 --targets 1-30 --size 200 --split a=0.8,b=0.2 --layout moves";
    let printed = sandbox.ok(&format!("{job} --out set"));
    let puzzles = split(&sandbox, "set/b").iter().unique_by(|row| &row["id"]).count();
    assert!(puzzles < 40 && printed.contains(&format!("from {puzzles} puzzles")), "{printed}");
}

#[test]
fn nothing_that_is_held_out_is_in_any_row() {
    let sandbox = Sandbox::new();
    let house = "--cards 3 --targets 1-60 --ops +-*/^ --join --unary neg,sqrt,fact";
    let is_fraction = |step: &str| step.split(' ').any(|word| word.len() > 1 && word.contains('/'));
    type Shows<'a> = &'a dyn Fn(&str) -> bool;
    let shows: [(_, _, Shows<'_>); 8] = [
        ("--deck 1-13 --targets 1-9", "division", &|step| step.contains('/')),
        ("--deck 1-13 --targets 1-9", "fraction", &is_fraction),
        ("--deck 1-13 --targets 1-9 --use any", "fraction", &is_fraction),
        (house, "power", &|step| step.contains('^')),
        (house, "root", &|step| step.contains("sqrt")),
        (house, "factorial,power", &|step| step.contains(['!', '^'])),
        (house, "negation", &|step| step.starts_with("-(")),
        (house, "join", &|step| step.contains("join")),
    ];
    for (game, tags, shows) in shows {
        for (layout, size, lists) in
            [("plain", "all", &["steps"][..]), ("moves", "60", &["winning_moves", "losing_moves"])]
        {
            sandbox.ok(&format!(
                "dataset {game} --size {size} --without-tag {tags} --layout {layout} --out set --replace"
            ));
            for row in split(&sandbox, "set/train") {
                assert!(texts(&row[lists[0]]).count() > 0 || game.contains("any"), "{row}");
                assert!(!lists.iter().flat_map(|it| texts(&row[it])).any(|it| shows(&it)), "{row}");
                if (tags, layout) == ("join", "plain") {
                    let cards = solution(&row).unwrap();
                    assert_eq!(cards[..3], numbers(&row).unwrap(), "{row}");
                }
            }
        }
    }
}

#[test]
fn a_set_without_large_parts_prints_none() {
    let sandbox = Sandbox::new();
    let job = "dataset --deck 1-13 --targets 20-30 --size all";
    sandbox.ok(&format!("{job} --out whole"));
    sandbox.ok(&format!("{job} --without-tag large --out set"));
    let [whole, small] = ["whole/train", "set/train"].map(|it| split(&sandbox, it));
    // A large product is then subtracted from, or a large sum divided.
    let shows = |row: &&Value| {
        let steps = texts(&row["steps"]).collect_vec();
        let steps = steps.iter().map(|step| step.split(' ').collect_vec()).collect_vec();
        steps.iter().array_combinations().any(|[first, later]| {
            first[4].parse().is_ok_and(|result: u64| result > 2 * row["target"].as_u64().unwrap())
                && [later[0], later[2]].contains(&first[4])
                && "+-".contains(first[1]) != "+-".contains(later[1])
        })
    };
    let passing = whole.iter().filter(|row| !texts(&row["tags"]).contains("large")).collect_vec();
    assert!(passing.iter().any(shows) && !small.iter().any(|row| shows(&row)));
    assert_eq!(passing.len(), small.len());
}

#[test]
fn an_audit_counts_shared_solutions_and_reordered_hands() {
    let sandbox = Sandbox::new();
    let figures = |flags: &str| {
        sandbox.ok(&format!("analyze a.csv --against b.csv {flags} --summary s.csv"));
        let rows = sandbox.rows("s.csv").into_iter().filter(|it| it["metric"].contains("overlap"));
        rows.map(|row| row["value"].clone()).join(" ")
    };
    sandbox.write("a.csv", "hand\n3 8 50\n4 6 50\n1 1 1").write("b.csv", "hand\n3 8 70\n50 6 4");
    assert_eq!(figures("--use any"), "1 1 2");
    assert_eq!(figures("--order fixed"), "0 1");
    // What a row prints comes before the easiest.
    sandbox.write("a.csv", "hand,solution\n3 8 4 6,3 * 8 = 24\n3 8 4 6,4 * 6\n3 8 4 6,8 * 3");
    sandbox.write("b.csv", "hand\n3 8 70");
    assert_eq!(figures("--use any"), "0 0 2");
}

#[test]
fn a_second_file_is_read_as_the_main_one_where_it_can_be() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "set.jsonl",
        "{\"numbers\": [8, 3, 8, 3], \"target\": 24}\n{\"numbers\": [4, 6], \"target\": 10}",
    );
    for (text, flags) in [
        ("hand\n3 3 8 8 24\n4 6 10", "--target-last"),
        ("3,3,8,8,24\n4,6,10", "--target-last"),
        ("hand,target\n3 3 8 8 24,24\n4 6 10,10", "--target-last"),
        ("x,y\n3 3 8 8 24,a\n4 6 10,b", "--hand-column x --target-last"),
        ("y,x,hand\n24,3 3 8 8,1 1\n10,4 6,1 1", "--hand-column 2 --target-column y"),
        ("hand,target\n3388,24\n46,10", "--digits"),
    ] {
        sandbox.write("a.csv", text).write("b.csv", text);
        sandbox.ok(&format!("analyze a.csv {flags} --out audited.csv"));
        for other in ["b.csv", "set.jsonl", "audited.csv"] {
            sandbox.ok(&format!("analyze a.csv --against {other} {flags} --summary s.csv"));
            assert_eq!(sandbox.metric("s.csv", "overlap"), "2", "{flags} against {other}");
        }
    }
}

#[test]
fn a_second_file_of_another_shape_is_no_false_all_clear() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "id,q,t\n1,3 3 8 8,24");
    sandbox.write("b.csv", "id,hand,solutions,target\n1,3 3 8 8,1,24");
    sandbox.ok("analyze a.csv --against b.csv --hand-column 2 --target-column 3 --summary s.csv");
    assert_eq!(sandbox.metric("s.csv", "overlap"), "1");
    sandbox.write("c.txt", "3 3 8 8 24");
    for job in ["analyze b.csv --against c.txt", "dataset --size 5 --exclude c.txt --out set"] {
        sandbox.run(job).exits(0).says(&["c.txt have 5 numbers", "--target-last"]);
    }
}

#[test]
fn a_second_file_that_cannot_all_be_read_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", "hand\n3 3 8 8");
    for (text, phrases) in [
        ("hand\n3 3 8 8\n4 1 8 x", &["b.csv, row 2", "'x'", "correct or remove"][..]),
        ("hand\n3388\n4187", &["b.csv, row 1"]),
        ("hand,target\n", &["b.csv has no rows"]),
    ] {
        sandbox.write("b.csv", text).run("analyze a.csv --against b.csv").refuses(phrases);
        for flag in ["--exclude", "--exclude-hands"] {
            sandbox.run(&format!("dataset --size 5 {flag} b.csv --out set")).refuses(phrases);
        }
    }
    assert!(!sandbox.path("set").exists());
}

#[test]
fn an_excluded_hand_is_left_out_in_every_order() {
    let sandbox = Sandbox::new();
    sandbox.write("seen.txt", "3 1 2").ok(
        "dataset --cards 3 --deck 1-3 --target 6 --order fixed --size all --exclude-hands seen.txt --out set",
    );
    assert!(split(&sandbox, "set/train").iter().all(|row| hand(row) != [1, 2, 3]));
    let audit = csv_rows(&sandbox.ok("analyze set/train.jsonl"));
    assert!(column(&audit, "puzzle").contains(&"2 2 2 = 6"));
}

#[test]
fn all_that_pass_keep_the_splits_shares() {
    let sandbox = Sandbox::new();
    for flags in [
        "--deck 1-4 --targets 1-100 --unsolvable 0.5",
        "--cards 5 --targets 1-20 --unsolvable 0.5",
        "--targets 23-24 --hold-out targets",
        "--targets 1-40 --use any",
    ] {
        sandbox.ok(&format!("dataset {flags} --size all --split a=0.9,b=0.1 --out set --replace"));
        let [a, b] = ["set/a", "set/b"].map(|name| split(&sandbox, name).len());
        assert!(b > 30 && (10 * b).abs_diff(a + b) <= (a + b) / 10, "{flags}: {a} and {b}");
    }
}
