//! What a set prints of a solution: its key, the moves along it, and the worksheet.

use std::collections::BTreeSet;

use itertools::Itertools;
use make24::{MovesJob, Rules, Solver};
use serde_json::Value;

use crate::dataset::{hand, split};
use crate::reference::{self, CLASSIC};
use crate::sandbox::{Sandbox, column, csv_rows};

fn texts(list: &Value) -> Vec<&str> {
    list.as_array().unwrap().iter().map(|item| item.as_str().unwrap()).collect()
}

/// Whether each step takes the result of the one before it.
fn is_chain(row: &Value) -> bool {
    let steps = texts(&row["steps"])
        .into_iter()
        .map(|step| step.split(' ').map(|word| word.trim_matches(['(', ')'])).collect_vec());
    steps.collect_vec().windows(2).all(|pair| [pair[1][0], pair[1][2]].contains(&pair[0][4]))
}

/// Whether any chain of all the cards, with whole steps, leads from this value to the target.
fn has_chain(value: i64, cards: &[u32], target: i64, divides: bool) -> bool {
    let by_card = |at: usize| {
        let (card, rest) = (i64::from(cards[at]), [&cards[..at], &cards[at + 1..]].concat());
        let quotient = |a: i64, b: i64| (divides && b > 0 && a % b == 0).then(|| a / b);
        let results = [value + card, value * card, (value - card).abs()].into_iter();
        let mut results = results.chain(quotient(value, card)).chain(quotient(card, value));
        results.any(|result| has_chain(result, &rest, target, divides))
    };
    if cards.is_empty() { value == target } else { (0..cards.len()).any(by_card) }
}

/// The same from any of a row's cards.
fn any_chain(row: &Value, divides: bool) -> bool {
    let (cards, target) = (hand(row), row["target"].as_i64().unwrap());
    (0..cards.len()).any(|at| {
        has_chain(cards[at].into(), &[&cards[..at], &cards[at + 1..]].concat(), target, divides)
    })
}

#[test]
fn a_held_out_step_is_never_printed() {
    let sandbox = Sandbox::replacing();
    for game in ["--deck 0-9 --targets 18-24", "--cards 5 --deck 1-6 --targets 30-33"] {
        sandbox.ok(&format!("dataset {game} --size all --out whole"));
        let whole = split(&sandbox, "whole/train");
        for tags in ["division", "branching", "division,branching"] {
            sandbox.ok(&format!("dataset {game} --size all --without-tag {tags} --out set"));
            let rows = split(&sandbox, "set/train");
            let passing = whole
                .iter()
                .filter(|row| !texts(&row["tags"]).iter().any(|tag| tags.contains(tag)));
            let easiest =
                passing.map(|row| (&row["id"], row)).collect::<std::collections::HashMap<_, _>>();
            // A puzzle whose only chain needs a forbidden step is left out.
            let kept = rows.iter().map(|row| &row["id"]).collect::<std::collections::HashSet<_>>();
            let left_out = easiest.iter().filter(|(id, _)| !kept.contains(*id));
            for (_, row) in left_out {
                assert!(tags != "division" && !any_chain(row, !tags.contains("division")), "{row}");
            }
            let (divides, mut changed) = (!tags.contains("division"), 0);
            for row in &rows {
                let (cards, target) = (hand(row), row["target"].as_i64().unwrap());
                let solution = row["solution"].as_str().unwrap();
                reference::check(solution, &cards, target.into(), &CLASSIC);
                assert!(divides || !solution.contains('/'), "{solution}");
                assert!(tags == "division" || is_chain(row), "{solution}");
                let usual = easiest[&row["id"]];
                assert_eq!(
                    (&row["difficulty"], &row["tags"]),
                    (&usual["difficulty"], &usual["tags"])
                );
                if row["solution"] != usual["solution"] {
                    changed += 1;
                    assert!(
                        tags != "division" || usual["solution"].as_str().unwrap().contains('/')
                    );
                }
            }
            assert!(changed > 0);
        }
    }
}

#[test]
fn the_moves_layout_follows_the_solution_and_agrees_with_the_moves_job() {
    let sandbox = Sandbox::replacing();
    let house = Rules::default().with_join(true).with_unary("sqrt,fact,neg").unwrap();
    for (flags, rules) in [
        ("--targets 20-30", Rules::default()),
        ("--targets 20-30 --without-tag division,branching", Rules::default()),
        ("--game countdown --cards 3-5 --targets 101-200", Rules::game("countdown").unwrap()),
        ("--cards 3 --targets 20-200 --join --unary sqrt,fact,neg", house),
        (
            "--order fixed --deck 1-4 --targets 1-30",
            Rules::default().with_order(make24::Order::Fixed),
        ),
    ] {
        let job = format!("dataset {flags} --size 30 --unsolvable 0.2");
        sandbox.ok(&format!("{job} --out plain"));
        sandbox.ok(&format!("{job} --layout moves --out set"));
        sandbox.assert_rebuilds("set");
        let (puzzles, rows) = (split(&sandbox, "plain/train"), split(&sandbox, "set/train"));
        for (puzzle, rows) in puzzles.iter().zip_eq(rows.chunk_by(|a, b| a["id"] == b["id"])) {
            let target = puzzle["target"].as_u64().unwrap() as u32;
            let solver = Solver::new(rules.clone().with_target(target).unwrap());
            let mut next: Option<make24::Position> = None;
            let mut last: Option<String> = None;
            assert_eq!(rows[0]["id"], puzzle["id"]);
            for row in rows {
                let numbers = texts(&row["numbers"]).join(" ");
                assert!(next.is_none_or(|next| next.to_string() == numbers), "{row}");
                let moves =
                    MovesJob::default().run(&solver, &numbers.parse().unwrap(), &()).unwrap();
                let spell = |it: &make24::Move| match flags.contains("fixed") {
                    true => format!("{it} (left: {})", it.left),
                    false => it.to_string(),
                };
                for (name, wins) in [("winning_moves", true), ("losing_moves", false)] {
                    let is_listed = |step: &String| {
                        let words = step.split(' ').collect_vec();
                        let goes_on =
                            last.as_deref().is_none_or(|it| it == words[0] || it == words[2]);
                        !flags.contains("division") || (words[1] != "/" && goes_on)
                    };
                    let those = moves.iter().filter(|it| it.wins == wins).map(spell);
                    let expected = those.filter(is_listed).sorted();
                    itertools::assert_equal(expected, texts(&row[name]).into_iter().sorted());
                }
                let first = &row["winning_moves"][0];
                last = first.as_str().and_then(|step| step.split(' ').nth(4)).map(str::to_owned);
                next = moves.iter().find(|it| spell(it) == *first).map(|it| it.left.clone());
            }
            let steps = texts(&puzzle["steps"]).len();
            assert!(rows.len() == steps.max(1) || (rules.join() && rows.len() > steps));
            match next {
                Some(last) => assert!(last.to_string().split(' ').contains(&&*target.to_string())),
                None => assert_eq!(steps, 0),
            }
        }
    }
}

#[test]
fn the_moves_layout_has_no_game_that_is_won_as_dealt() {
    let sandbox = Sandbox::new();
    let job = "dataset --cards 3 --deck 1-5 --targets 1-9 --use any --size all";
    sandbox.ok(&format!("{job} --out plain"));
    sandbox.ok(&format!("{job} --layout moves --out set"));
    let (puzzles, rows) = (split(&sandbox, "plain/train"), split(&sandbox, "set/train"));
    let (won, others): (Vec<_>, Vec<_>) =
        puzzles.iter().partition(|row| hand(row).iter().any(|card| row["target"] == *card));
    assert!(!won.is_empty());
    itertools::assert_equal(
        others.iter().map(|row| &row["id"]),
        rows.iter().map(|row| &row["id"]).dedup(),
    );
    assert!(rows.iter().all(|row| !texts(&row["winning_moves"]).is_empty()));
}

#[test]
fn the_moves_layout_is_read_back_as_positions() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "dataset --size all --tag fraction --layout moves --format jsonl,csv,parquet --out set",
    );
    let rows = split(&sandbox, "set/train");
    let expected = rows.iter().map(|row| texts(&row["numbers"]).join(" ") + " = 24").collect_vec();
    for format in ["jsonl", "csv", "parquet"] {
        let read = csv_rows(&sandbox.ok(&format!("analyze set/train.{format} --positions")));
        assert_eq!(column(&read, "puzzle"), expected);
        assert_eq!(BTreeSet::from_iter(column(&read, "solvable")), ["true"].into());
    }
}

#[test]
fn a_worksheet_has_the_sets_puzzles_and_then_their_keys() {
    let sandbox = Sandbox::new();
    let job = "dataset --targets 10-30 --size 18 --split a=0.5,b=0.5 --unsolvable 0.2";
    sandbox.ok(&format!("{job} --format html,jsonl --out set"));
    sandbox.ok(&format!("{job} --format html --out alone"));
    sandbox.assert_rebuilds("alone");
    assert_eq!(sandbox.names("alone"), ["README.md", "a.html", "b.html", "datapackage.json"]);
    assert_eq!(sandbox.read("alone/b.html"), sandbox.read("set/b.html"));
    assert!(sandbox.read("set/README.md").contains("path: a.jsonl"));
    let page = sandbox.read("set/b.html");
    let (sheet, key) = page.split_once(r#"<table id="key">"#).unwrap();
    assert!(sheet.contains("Some cannot be done.") && !sheet.contains("cannot be made"));
    let printed =
        sheet.split(r#"class="puzzle""#).skip(1).zip_eq(key.split(r#"scope="row""#).skip(1));
    for (row, (puzzle, key)) in split(&sandbox, "set/b").iter().zip_eq(printed) {
        let cards = row["numbers"]
            .as_array()
            .unwrap()
            .iter()
            .map(|card| format!("<li>{card}</li>"))
            .join("");
        assert!(puzzle.contains(&cards) && puzzle.contains(&format!("Make {}<", row["target"])));
        let answer = match row["solution"].as_str() {
            Some(solution) => format!(">{solution} = {}<", row["target"]),
            None => format!(">{} cannot be made<", row["target"]),
        };
        assert!(
            key.replace('×', "*").replace('÷', "/").replace('−', "-").contains(&answer),
            "{key}"
        );
    }
}
