//! Holdings, drawn targets, several targets, misses, distances and the fewest cards.

use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use crate::reference;
use crate::sandbox::{Row, Sandbox, cards, column, csv_rows, json_rows};

const PLAIN: reference::Rules = reference::Rules { ops: "+-*/", whole: false, any: false };

fn number(row: &Row, name: &str) -> u64 {
    row[name].parse().unwrap()
}

/// The numbers of `7 11-13`.
fn spread(list: &str) -> Vec<u32> {
    let run = |item: &str| {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        first.parse::<u32>().unwrap()..=last.parse().unwrap()
    };
    list.split_whitespace().flat_map(run).collect()
}

/// Deals every three physical cards and then every target, and asks the reference solver.
#[test]
fn a_sweep_counts_what_dealing_every_card_gives() {
    let deck = [0, 1, 1, 2, 2, 2, 2, 3, 5, 5, 5, 8, 40, 70, 70];
    let (held, wide) = ("--holding 1-2:1-2,70 --holding 0-1:5-40", "0-2,5,8,20-95,140");
    for (holding, drawn) in iproduct!(["", held], [false, true]) {
        let sandbox = Sandbox::new();
        let draw = if drawn { "--draw-target" } else { "" };
        sandbox.ok(&format!(
            "sweep --cards 3 --deck 0,1x2,2x4,3,5x3,8,40,70x2 --targets {wide} {holding} {draw} --missed --distances --out out"
        ));
        // The deals of each puzzle, and its distance.
        let mut puzzles: BTreeMap<(Vec<u32>, u32), (u64, u64)> = BTreeMap::new();
        for taken in (0..deck.len()).combinations(3) {
            let hand = taken.iter().map(|&at| deck[at]).collect_vec();
            let count = |cards: &[u32]| hand.iter().filter(|card| cards.contains(card)).count();
            let passes = (1..=2).contains(&count(&[1, 2, 70])) && count(&[5, 8, 40]) <= 1;
            if !passes && !holding.is_empty() {
                continue;
            }
            let mut targets = spread(&wide.replace(',', " "));
            if drawn {
                let left = (0..deck.len()).filter(|at| !taken.contains(at)).map(|at| deck[at]);
                targets = left.filter(|card| targets.contains(card)).collect();
            }
            let made = reference::whole_values(&hand, &PLAIN);
            for target in targets {
                let nearest = made.iter().map(|value| value.abs_diff(target.into())).min().unwrap();
                puzzles.entry((hand.clone(), target)).or_insert((0, nearest.min(11) as u64)).0 += 1;
            }
        }
        let total = |keep: &dyn Fn(u32, u64) -> bool| {
            let kept = puzzles.iter().filter(|((_, target), (_, far))| keep(*target, *far));
            kept.fold([0, 0], |[count, all], (_, (deals, _))| [count + 1, all + deals])
        };
        let distances = sandbox.rows("out/distances.csv");
        assert_eq!(distances.len(), 12);
        for row in distances {
            let expected = total(&|_, far| far == number(&row, "distance"));
            assert_eq!(["puzzles", "deals"].map(|name| number(&row, name)), expected);
        }
        let targets = sandbox.rows("out/targets.csv");
        assert_eq!(targets.len(), if drawn { 7 } else { 82 });
        for row in targets {
            let is_it = |target: u32| number(&row, "target") == u64::from(target);
            let (made, all) = (
                total(&|target, far| is_it(target) && far == 0),
                total(&|target, _| is_it(target)),
            );
            assert_eq!(["solvable_hands", "solvable_deals"].map(|name| number(&row, name)), made);
            assert_eq!(row["share_of_deals"].parse(), Ok(made[1] as f64 / all[1] as f64));
            assert!(!drawn || ["hands", "deals"].map(|name| number(&row, name)) == all);
        }
        let hands = sandbox.rows("out/reach.csv");
        itertools::assert_equal(
            hands.iter().map(|row| cards(&row["hand"])),
            puzzles.keys().map(|(hand, _)| hand.clone()).dedup(),
        );
        for row in &hands {
            let own = puzzles.iter().filter(|((hand, _), _)| *hand == cards(&row["hand"]));
            let (made, missed): (Vec<_>, Vec<_>) = own.partition(|(_, (_, far))| *far == 0);
            let missed = missed.into_iter().map(|((_, target), _)| *target).collect_vec();
            assert_eq!(number(row, "targets_reached"), made.len() as u64);
            assert_eq!(row["first_missed"], missed.first().iter().join(""));
            assert_eq!(spread(&row["missed"]), missed);
        }
        let reaching_all = column(&hands, "missed").into_iter().filter(|list| list.is_empty());
        assert_eq!(
            sandbox.metric("out/summary.csv", "hands_reaching_all"),
            reaching_all.count().to_string()
        );
        assert_eq!(sandbox.metric("out/summary.csv", "puzzles"), puzzles.len().to_string());
    }
}

#[test]
fn a_hand_that_leaves_no_target_does_not_reach_them_all() {
    // Four of the five hands hold the only 5.
    let (sandbox, job) = (Sandbox::new(), "sweep --deck 1-5x1 --draw-target --targets 5");
    sandbox.ok(&format!("{job} --shard 1/2 --out 1"));
    sandbox.ok(&format!("{job} --shard 2/2 --out 2"));
    sandbox.ok("merge 1 2 --out out");
    assert_eq!(sandbox.metric("out/summary.csv", "hands_reaching_all"), "1");
}

#[test]
fn misses_are_written_as_runs() {
    let sandbox = Sandbox::new();
    sandbox.ok("sweep --cards 2 --deck 2,6 --targets 1-13,15 --missed --out out");
    let reach = sandbox.read("out/reach.csv");
    assert!(reach.starts_with("hand,deals,targets_reached,first_missed,missed\n"));
    assert!(reach.contains("\n2 6,2,4,1,1-2 5-7 9-11 13 15\n"), "{reach}");
}

#[test]
fn a_census_of_several_targets_has_the_rows_of_one_for_each() {
    for (rules, targets) in [
        ("--deck 0-6", &[1, 7, 24, 100][..]),
        ("--cards 5 --deck 1-5,12 --holding 1-2:12", &[2, 3, 60]),
        ("--game countdown --deck 2-4x2,25,100", &[10, 317, 318, 952]),
        ("--cards 6 --deck 1-300 --sample 6", &[5, 24, 900]),
    ] {
        let (sandbox, rules) = (Sandbox::new(), format!("{rules} --tiers 4,6,8"));
        sandbox.ok(&format!("census {rules} --targets {} --out all", targets.iter().join(",")));
        for target in targets {
            sandbox.ok(&format!("census {rules} --target {target} --out {target}"));
        }
        let hands = sandbox.rows("all/hands.csv");
        for (at, target) in targets.iter().enumerate() {
            let own = hands.iter().skip(at).step_by(targets.len());
            itertools::assert_equal(own, &sandbox.rows(&format!("{target}/hands.csv")));
            let solutions = sandbox.rows("all/solutions.csv").into_iter();
            let own = solutions.filter(|row| row["target"] == target.to_string());
            itertools::assert_equal(own, sandbox.rows(&format!("{target}/solutions.csv")));
        }
        for name in ["hands", "solvable_hands", "solvable_deals", "solutions", "tag_large"] {
            let metric = |folder: &str, name: &str| {
                sandbox.metric(&format!("{folder}/summary.csv"), name).parse::<u64>().unwrap()
            };
            assert_eq!(
                metric("all", &name.replace("hands", "puzzles")),
                targets.iter().map(|target| metric(&target.to_string(), name)).sum::<u64>()
            );
        }
    }
}

#[test]
fn a_holding_keeps_some_rows_of_the_whole_census() {
    let sandbox = Sandbox::replacing();
    sandbox.ok("census --game poker --out all");
    sandbox.write("faces.toml", "deck = '1-13x4'\ntarget = 24\nholding = ['1-4:11-13', '0:1']");
    let kept = |row: &Row| matches!(cards(&row["hand"])[..], [(2..), .., (11..)]);
    for rules in ["--game poker --holding 1-4:11-13 --holding 0:1", "--game faces.toml"] {
        sandbox.ok(&format!("census {rules} --out some"));
        let expected = sandbox.rows("all/hands.csv").into_iter().filter(kept).collect_vec();
        assert_eq!(sandbox.rows("some/hands.csv"), expected);
        // 48 cards are no ace, and 36 of them no face.
        assert_eq!(sandbox.metric("some/summary.csv", "deals"), (194_580 - 58_905).to_string());
    }
}

#[test]
fn the_fewest_cards_are_those_of_the_smallest_part_of_the_hand_that_will_do() {
    let sandbox = Sandbox::replacing();
    for whole in [false, true] {
        let steps = if whole { "whole" } else { "rational" };
        sandbox.ok(&format!(
            "census --deck 0-3,7,8 --targets 1,3,17,24,45 --use any --steps {steps} --out out"
        ));
        for row in sandbox.rows("out/hands.csv") {
            let (hand, target) = (cards(&row["hand"]), i128::from(number(&row, "target")));
            let makes = |part: &Vec<u32>| {
                reference::whole_values(part, &reference::Rules { whole, ..PLAIN })
                    .contains(&target)
            };
            let fewest = hand.into_iter().powerset().skip(1).find(makes).map(|part| part.len());
            assert_eq!(row["fewest_cards"], fewest.iter().join(""), "{row:?}");
        }
    }
}

#[test]
fn an_audit_and_a_solution_give_the_nearest_number_and_the_fewest_cards() {
    let sandbox = Sandbox::new();
    let puzzles = "hand,target\n1 1 1 1,24\n1 5 5 5,24\n4 6 1 1,24\n5 5,6\nx,24\n2 9 50,1000";
    let added = |flags: &str, names: &[&str]| {
        let out = sandbox.pipe(puzzles, &format!("analyze - {flags}")).exits(1).out;
        assert!(out.lines().next().unwrap().ends_with(&format!(",puzzle,{}", names.join(","))));
        csv_rows(&out).iter().map(|row| names.iter().map(|&name| &row[name]).join(" ")).join(",")
    };
    assert_eq!(added("--nearest", &["nearest", "distance"]), "4 20,24 0,24 0,10 4, ,900 100");
    assert_eq!(added("--use any", &["fewest_cards"]), ",3,2,,,");
    let all = ["fewest_cards", "nearest", "distance"];
    assert_eq!(added("--use any --nearest", &all), " 4 20,3 24 0,2 24 0, 5 1,  , 900 100");
    for (hand, expected) in [("4 6 1 1", "2 24 0"), ("1 1 1 1", "null 4 20")] {
        let solved = &json_rows(&sandbox.run(&format!("solve {hand} --use any --json")).out)[0];
        assert_eq!(all.iter().map(|&name| &solved[name]).join(" "), expected);
    }
    assert!(!sandbox.ok("solve 4 6 1 1 --json").contains("fewest_cards"));
}

#[test]
fn an_answer_that_is_legal_but_for_its_value_has_a_distance() {
    let sandbox = Sandbox::new();
    let (large, many) = (["999999999"; 60], ["999999999"; 60].join(" "));
    let cases = [
        ("1 2 3 4", "1*2*3*4".to_owned(), "0"),
        ("1 2 3 4", "1+2+3+4".to_owned(), "14"),
        ("1 2 3 4", "1-2*3*4".to_owned(), "47"),
        ("1 2 3 4", "1/2+3*4".to_owned(), "11.5"),
        ("2 5 9 9", "9*9/2-5".to_owned(), "11.5"),
        ("1 2 3 4", "1+2+3".to_owned(), ""),
        ("1 1 3 4", "3*4/(1-1)".to_owned(), ""),
        ("1 1 1 1", "no solution".to_owned(), ""),
        (&format!("24 1 {many}"), format!("24-1/{}", large.join("/")), "2.2250738585072014e-308"),
        (&many, large.join("*"), "1.7976931348623157e308"),
    ];
    let rows = cases.iter().map(|(hand, answer, _)| format!("{hand},{answer}\n")).join("");
    sandbox.write("answers.csv", format!("hand,answer\n{rows}"));
    let graded = csv_rows(&sandbox.ok("grade answers.csv"));
    assert_eq!(column(&graded, "distance"), cases.each_ref().map(|case| case.2));
    assert_eq!(graded[8]["verdict"], "wrong_value");
    sandbox.ok("grade answers.csv --out graded.parquet");
    let stored = csv_rows(&sandbox.ok("grade graded.parquet"));
    assert_eq!(column(&stored, "input_distance")[..4], ["0.0", "14.0", "47.0", "11.5"]);
    let illegal = sandbox.ok("grade --hand '1 2 3 4' --answer 1/2+3*4 --steps whole");
    assert_eq!(csv_rows(&illegal)[0]["distance"], "");
}

#[test]
fn a_dataset_draws_only_held_hands_and_targets_that_are_left() {
    let sandbox = Sandbox::new();
    let rules = "--deck 1-6x2 --holding 2:1-2 --draw-target";
    sandbox.ok(&format!("census {rules} --only solvable --out census"));
    sandbox.write("known.csv", "hand,target\n1 2 3 4,5\n1 1 3 4,1\n3 4 5 6,1\n");
    let run = sandbox.run(&format!("dataset {rules} --size all --exclude known.csv --out set"));
    run.exits(0).says(&["1 row could have been drawn"]);
    let puzzle = |row: &serde_json::Value| {
        let hand = row["numbers"].as_array().unwrap().iter().map(ToString::to_string).sorted();
        format!("{} = {}", hand.format(" "), row["target"])
    };
    let census = sandbox.rows("census/hands.csv");
    let expected = census.iter().map(|row| format!("{} = {}", row["hand"], row["target"]));
    itertools::assert_equal(
        json_rows(&sandbox.read("set/train.jsonl")).iter().map(puzzle).sorted(),
        expected.filter(|puzzle| puzzle != "1 2 3 4 = 5"),
    );
    let card = sandbox.read("set/README.md");
    sandbox.ok(card.lines().find_map(|line| line.strip_prefix("    make24 ")).unwrap());
    sandbox.assert_same("set", "rebuilt");
}

#[test]
fn a_dataset_takes_a_games_range_where_it_has_no_target() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("dataset --game krypto --size 30 --out own").contains("targets 1-25"));
    sandbox.ok("dataset --game krypto --targets 1-25 --size 30 --out named");
    sandbox.assert_same("own", "named");
}

#[test]
fn options_that_cannot_be_met_are_refused_by_name() {
    let sandbox = Sandbox::new();
    for (arguments, phrases) in [
        ("census --holding 5:1-9", &["no hand of 4 cards", "5 of 1-9", "--holding"][..]),
        ("sweep --holding 3:1 --holding 2:2 --sample 5", &["3 of 1 and 2 of 2", "--holding"]),
        ("census --holding 25-100", &["--holding", "2:25-100"]),
        ("census --holding 2:", &["--holding", "empty"]),
        ("sweep --deck 1-1999999 --holding 2:1-9", &["too many", "--holding"]),
        ("census --draw-target --target 24", &["--draw-target", "no 24", "--target"]),
        ("sweep --deck 1-4x1 --draw-target", &["no card for --draw-target", "--deck"]),
        ("census --game make10 --draw-target --tiers relative", &["--tiers", "the target 0"]),
        ("census --targets 1-9 --target 3", &["--targets", "--target "]),
        ("census --targets 1-2000000", &["1,000,000", "--targets"]),
        ("census --game countdown", &["--target N", "--targets 100-999"]),
        ("census --seed 3", &["--sample"]),
        ("sweep --sample 0", &["--sample 10000"]),
        ("sweep --sample 99999999999", &["lower --sample"]),
        ("census --cards 6 --deck 1-1000", &["--shard", "--sample 10000"]),
        ("census --deck 1-100 --targets 1-10000", &["10,000 targets", "at least 5,"]),
    ] {
        sandbox.run(&format!("{arguments} --out out")).refuses(phrases);
    }
    assert!(!sandbox.path("out").exists());
}

#[test]
fn each_question_has_a_folder_of_its_own() {
    let sandbox = Sandbox::new();
    let either = ["", "--holding 1:9", "--holding 2:9", "--draw-target", "--targets 1-5"];
    let either = [&either[..], &["--sample 5", "--sample 6", "--sample 5 --seed 1"]].concat();
    let jobs = ["census", "sweep"].iter().cartesian_product(either);
    let tiers = ["--tiers relative", "--tiers 1,2,3"].map(|flags| (&"census", flags));
    for (done, (command, flags)) in jobs.chain(tiers).enumerate() {
        sandbox.ok(&format!("{command} {flags}"));
        assert_eq!(sandbox.names("reports").len(), done + 1, "{command} {flags}");
    }
}

#[test]
fn shards_of_different_questions_are_refused_by_what_differs() {
    let sandbox = Sandbox::replacing();
    sandbox.ok("census --sample 9 --shard 1/2 --out 1");
    for (flags, what) in [
        ("--seed 1", "options, in 'sample'"),
        ("--tiers 1,2,3", "model, in 'tiers'"),
        ("--holding 1:3", "rules, in 'holding'"),
    ] {
        sandbox.ok(&format!("census --sample 9 {flags} --shard 2/2 --out 2"));
        sandbox.run("merge 1 2 --out out").refuses(&[what]);
    }
}
