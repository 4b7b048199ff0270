//! Packs for apps: small steps, par, tables of hints, databases and templates.

use std::collections::{BTreeSet, HashMap};

use itertools::Itertools;
use make24::{GradeOptions, Solver, Verdict};
use num_traits::Signed;
use proptest::prelude::*;

use crate::games::{any_rules, flags};
use crate::general::{fewest_steps, next_positions, numbers_of, solver};
use crate::house::{self, Number, Value};
use crate::sandbox::{Row, Sandbox, cards, column, json_rows};

fn plain(steps: &'static str, any: bool) -> house::Rules {
    let (ops, unary) = ("+-*/".to_owned(), Vec::new());
    house::Rules {
        ops,
        unary,
        join: false,
        decimals: false,
        fixed: false,
        steps,
        any,
        bounded: false,
    }
}

/// Every position that steps of at most this size lead to.
fn reached(hand: Vec<Number>, rules: &house::Rules, most: i128) -> BTreeSet<Vec<Number>> {
    let (mut all, mut pending) = (BTreeSet::new(), vec![hand]);
    while let Some(mut left) = pending.pop() {
        left.sort_by_key(|&it| (!rules.fixed).then_some(it));
        let is_small = left.iter().all(|&(value, is_dealt)| is_dealt || value.abs() <= most.into());
        if is_small && all.insert(left.clone()) {
            pending.extend(next_positions(&left, rules));
        }
    }
    all
}

/// The result of each of a row's steps.
fn results(row: &Row) -> Vec<Value> {
    let result = |line: &str| line.split(" = ").nth(1).unwrap().split(' ').next().unwrap().parse();
    row["steps"].trim_start_matches('\'').lines().map(|line| result(line).unwrap()).collect()
}

fn is_solution(solver: &Solver, hand: &str, solution: &str) -> bool {
    solver.grade(&cards(hand), solution, GradeOptions::default()).unwrap().verdict
        == Verdict::Solved
}

fn sorted(hand: &str) -> Vec<u32> {
    cards(hand).into_iter().sorted().collect()
}

/// Holds a set of every puzzle of a deck to the reference.
fn check_largest_step(
    rules: &house::Rules,
    (deck, size): (&[u32], usize),
    (target, most): (u32, i128),
) {
    let (sandbox, deck_text) = (Sandbox::new(), deck.iter().join(","));
    let run = sandbox.run(&format!(
        "dataset --size all --deck {deck_text} --cards {size} --target {target} --largest-step {most} {} --tiers 5,6,7 --format csv --out set",
        flags(rules)
    ));
    let rows = if run.err.contains("exactly 0") {
        Vec::new()
    } else {
        run.exits(0);
        sandbox.rows("set/train.csv")
    };
    let hands = vec![deck.iter().copied(); size].into_iter().multi_cartesian_product();
    let expected = hands.filter(|hand| rules.fixed || hand.is_sorted()).filter(|hand| {
        reached(numbers_of(&hand.iter().join(" ")), rules, most)
            .iter()
            .any(|left| fewest_steps(left, target, rules, 0).is_some())
    });
    let found = rows.iter().map(|row| if rules.fixed { cards } else { sorted }(&row["numbers"]));
    assert_eq!(BTreeSet::from_iter(found), BTreeSet::from_iter(expected), "{rules:?}");
    let solver = solver(rules, target);
    for row in &rows {
        assert!(results(row).iter().all(|result| result.abs() <= most.into()), "{row:?}");
        assert!(is_solution(&solver, &row["numbers"], &row["solution"]), "{row:?}");
    }
}

#[test]
fn the_largest_step_keeps_exactly_the_puzzles_that_can_be_worked_so() {
    check_largest_step(&plain("whole", false), (&[1, 2, 3, 5, 8, 9, 12, 13], 4), (24, 24));
    check_largest_step(&plain("rational", false), (&[2, 3, 7, 8, 25], 4), (10, 12));
    check_largest_step(&plain("whole", true), (&[3, 7, 25, 50], 4), (21, 30));
}

#[test]
fn the_largest_step_goes_with_the_other_filters_and_layouts() {
    let sandbox = Sandbox::new();
    let set = "dataset --game poker --size all --largest-step 24 --without-tag division,branching --format csv";
    sandbox.ok(&format!("{set} --out set"));
    let rows = sandbox.rows("set/train.csv");
    for row in &rows {
        let results = results(row);
        assert!(
            results.iter().all(|result| *result <= 24.into()) && !row["solution"].contains('/')
        );
        for (result, next) in results.iter().zip(row["steps"].lines().skip(1)) {
            assert!(next.split(' ').take(3).contains(&result.to_string().as_str()), "{row:?}");
        }
    }
    // As it is usually printed, this sum passes through 26.
    assert!(rows.iter().any(|row| sorted(&row["numbers"]) == [7, 9, 13, 13]));
    sandbox.assert_rebuilds("set");
    sandbox.ok(&format!("{set} --layout moves --out moves"));
    for row in sandbox.rows("moves/train.csv") {
        let steps = row["winning_moves"].lines().chain(row["losing_moves"].lines());
        let mut results =
            steps.map(|step| step.rsplit(' ').next().unwrap().parse::<Value>().unwrap());
        assert!(results.all(|result| result.abs() <= 24.into()));
    }
}

#[test]
fn par_is_the_fewest_cards_and_the_shortest_solution_has_them() {
    for (more, rules) in [
        ("", plain("whole", true)),
        ("--largest-step 40 --without-tag division", plain("whole", true)),
        ("--join --tiers 5,6,7", house::Rules { join: true, ..plain("whole", true) }),
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!(
            "dataset --deck 1-12 --cards 5 --targets 20-40 --steps whole --use any --size 200 --unsolvable 0.02 --fewest-cards 3..4 {more} --format csv --out set"
        ));
        assert!(
            sandbox
                .read("set/train.csv")
                .lines()
                .next()
                .unwrap()
                .ends_with(",tier_scale,fewest_cards,shortest")
        );
        let mut longer = 0;
        for row in sandbox.rows("set/train.csv") {
            let (hand, target) = (cards(&row["numbers"]), row["target"].parse::<u32>().unwrap());
            let makes = |some: &Vec<u32>| {
                house::values(&numbers_of(&some.iter().join(" ")), &rules)
                    .contains(&i128::from(target).into())
            };
            let Some(fewest) = hand.iter().copied().powerset().skip(1).find(makes) else {
                assert_eq!([&row["fewest_cards"], &row["shortest"]], ["", ""]);
                continue;
            };
            assert!(
                (3..=4).contains(&fewest.len()) && row["fewest_cards"] == fewest.len().to_string()
            );
            let mut parts = hand.iter().combinations(fewest.len());
            assert!(
                parts.any(|part| is_solution(
                    &solver(&rules, target),
                    &part.iter().join(" "),
                    &row["shortest"]
                )),
                "{row:?}"
            );
            assert!(!more.contains("division") || !row["shortest"].contains('/'));
            longer += usize::from(row["shortest"] != row["solution"]);
        }
        assert!(longer > 0, "{more}");
        sandbox.assert_rebuilds("set");
    }
}

#[test]
fn no_two_splits_print_the_same_shortest_solution() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --deck 1-13 --targets 24,36 --use any --fewest-cards 2.. --size 600 --split a=0.5,b=0.5 --format csv --out set");
    let [a, b] = ["a", "b"].map(|split| {
        let rows = sandbox.rows(&format!("set/{split}.csv"));
        let printed = rows.iter().cartesian_product(["solution", "shortest"]).map(|(row, name)| {
            let numbers =
                row[name].split(|c: char| !c.is_ascii_digit()).filter(|it| !it.is_empty());
            format!("{} = {}", numbers.sorted().join(" "), row["target"])
        });
        BTreeSet::from_iter(printed)
    });
    assert!(a.len() > 50 && a.is_disjoint(&b));
}

type Hints = HashMap<String, (String, u32)>;

/// The hands of a set with one target, and its table of hints.
fn hint_table(sandbox: &Sandbox, set: &str) -> (Vec<String>, Hints) {
    sandbox.ok(&format!("dataset {set} --format csv --out pack"));
    sandbox.ok(&format!("dataset {set} --layout hints --format sqlite --out hints"));
    let database = rusqlite::Connection::open(sandbox.path("hints/puzzles.sqlite")).unwrap();
    let mut query =
        database.prepare("SELECT numbers, ifnull(hint, ''), steps_left FROM hints").unwrap();
    let rows = query.query_map([], |row| Ok((row.get(0)?, (row.get(1)?, row.get(2)?)))).unwrap();
    let rows: Vec<(String, (String, u32))> = rows.map(Result::unwrap).collect();
    assert!(rows.iter().map(|(numbers, _)| numbers).all_unique());
    let hands = sandbox.rows("pack/train.csv");
    let spell = |hand: &str| {
        if set.contains("fixed") { hand.to_owned() } else { sorted(hand).iter().join(" ") }
    };
    (column(&hands, "numbers").into_iter().map(spell).collect(), rows.into_iter().collect())
}

/// Plays a game to its end, by the table's hints and by random steps, as `noise` says.
fn play(solver: &Solver, table: &Hints, hand: &str, mut noise: usize) {
    let (mut left, mut is_won) = (hand.to_owned(), false);
    for _ in 0..40 {
        let row = table.get(&left);
        is_won = row.is_some_and(|&(_, steps)| steps == 0);
        let moves = solver.moves(&left.parse().unwrap()).unwrap();
        if is_won || moves.is_empty() {
            break;
        }
        for step in &moves {
            let after = table.get(&step.left.to_string()).map(|&(_, steps)| steps);
            assert!(after == step.steps_left, "{left}: {step} leaves {after:?}");
        }
        assert_eq!(row.is_some(), moves[0].wins, "{left}");
        let is_hint = |it: &&make24::Move| {
            row.is_some_and(|(hint, _)| {
                [it.to_string(), format!("{it} (left: {})", it.left)].contains(hint)
            })
        };
        let hinted = moves.iter().find(is_hint);
        assert_eq!(hinted.and_then(|it| it.steps_left), row.map(|(_, steps)| steps - 1), "{left}");
        let any = moves
            .iter()
            .filter(|it| it.wins || noise.is_multiple_of(3))
            .cycle()
            .nth(noise / 3 % 97);
        let Some(step) = hinted.filter(|_| noise == 0).or(any) else { break };
        (left, noise) = (step.left.to_string(), noise / 291);
    }
    assert_eq!(is_won, table.contains_key(&left), "{hand} ends at {left}");
}

#[test]
fn pokers_table_has_a_hint_for_exactly_the_positions_that_can_be_won() {
    let sandbox = Sandbox::new();
    let (hands, table) = hint_table(&sandbox, "--game poker --size all");
    assert_eq!((hands.len(), &table["8/3 3 8"]), (1362, &("3 - 8/3 = 1/3".to_owned(), 2)));
    assert_eq!(table["24"], (String::new(), 0));
    for (hand, turn) in hands.iter().zip(1_usize..) {
        play(&Solver::default(), &table, hand, turn.wrapping_mul(0x9e37_79b9) % 291_usize.pow(3));
    }
    sandbox.assert_rebuilds("hints");
}

#[test]
fn hints_keep_to_the_filters_wherever_they_can() {
    let sandbox = Sandbox::new();
    let (hands, table) =
        hint_table(&sandbox, "--game poker --size 300 --steps whole --largest-step 24");
    let solver = solver(&plain("whole", false), 24);
    for mut left in hands {
        while let (hint, 1..) = &table[&left] {
            let moves = solver.moves(&left.parse().unwrap()).unwrap();
            let step = moves.iter().find(|it| it.to_string() == *hint).unwrap();
            assert!(step.result().parts().0 <= 24, "{left}: {hint}");
            left = step.left.to_string();
        }
    }
    assert_eq!(table["2 48"].0, "48 / 2 = 24");
}

proptest! {
    #![proptest_config(crate::seeded(24))]

    #[test]
    fn the_largest_step_is_exact_under_any_rules(rules in any_rules(), target in 1..12_u32, over in 0..6_i128) {
        check_largest_step(&rules, (&[1, 4, 9], 3), (target, i128::from(target) + over));
    }

    #[test]
    fn a_table_of_hints_is_enough_under_any_rules(rules in any_rules(), target in 1..30_u32, noise in any::<[u32; 6]>()) {
        let (sandbox, solver) = (Sandbox::new(), solver(&rules, target));
        let set = format!("--size 3 --cards 3 --target {target} --tiers 5,6,7 {}", flags(&rules));
        if !sandbox.run(&format!("dataset {set} --out trial")).err.contains("pass the filters") {
            let (hands, table) = hint_table(&sandbox, &set);
            for (hand, noise) in hands.iter().cycle().zip(noise) {
                play(&solver, &table, hand, noise as usize % 291_usize.pow(2));
            }
        }
    }
}

#[test]
fn a_database_has_a_table_for_each_split() {
    let sandbox = Sandbox::new();
    sandbox.ok(
        "dataset --size 40 --split order=0.5,hands=0.25,2nd=0.25 --format sqlite,jsonl --out set",
    );
    let database = rusqlite::Connection::open(sandbox.path("set/puzzles.sqlite")).unwrap();
    for split in ["order", "hands", "2nd"] {
        let mut query = database
            .prepare(&format!("SELECT numbers, solution, steps FROM \"{split}\" ORDER BY rowid"))
            .unwrap();
        let rows = query.query_map([], |row| <(String, String, String)>::try_from(row)).unwrap();
        let expected =
            json_rows(&sandbox.read(&format!("set/{split}.jsonl"))).into_iter().map(|row| {
                let numbers = row["numbers"].as_array().unwrap().iter().join(" ");
                (numbers, row["solution"].as_str().unwrap().to_owned(), row["steps"].to_string())
            });
        assert_eq!(rows.map(Result::unwrap).collect_vec(), expected.collect_vec());
    }
    assert!(sandbox.read("set/README.md").contains("path: order.jsonl"));
    sandbox.ok("dataset --size 4 --format sqlite --out alone");
    sandbox.run("dataset --size 4 --exclude alone --out more").refuses(&["only in a database"]);
    sandbox.assert_rebuilds("set");
}

#[test]
fn a_template_may_show_faces() {
    let sandbox = Sandbox::new();
    sandbox.write("faces.txt", "{faces} ({numbers}) make \\boxed{{target}}");
    sandbox
        .ok("dataset --deck 1,10,11,12,13 --size all --template faces.txt --format csv --out set");
    for row in sandbox.rows("set/train.csv") {
        let numbers = row["numbers"].replace(' ', ", ");
        let faces = [("13", "K"), ("12", "Q"), ("11", "J"), ("10", "T"), ("1", "A"), ("T", "10")];
        let faces = faces.iter().fold(numbers.clone(), |text, (from, to)| text.replace(from, to));
        assert_eq!(row["prompt"], format!("{faces} ({numbers}) make \\boxed{{24}}"));
    }
}

#[test]
fn a_template_must_offer_what_unsolvable_rows_need() {
    let sandbox = Sandbox::replacing();
    let run = |ending: &str| {
        sandbox.write("t.txt", format!("Make 24 from {{numbers}}. {ending}"));
        sandbox.run("dataset --size 10 --unsolvable 0.5 --template t.txt --out set")
    };
    for ending in [
        "{rules}",
        "Or say \"No solution\".",
        "It may be impossible.",
        "If you fail, write NO",
        "Answer None if you cannot.",
        "如果无解,请说明。",
    ] {
        run(ending).exits(0);
    }
    for ending in ["", "Use no other numbers, and do not explain. Give a solution."] {
        run(ending).refuses(&["never offers", "--unsolvable", "{rules}"]);
    }
}

#[test]
fn options_that_cannot_be_met_are_refused_by_name() {
    let sandbox = Sandbox::new();
    sandbox.write("faces.txt", "{faces}");
    for (flags, phrases) in [
        ("--largest-step 20", &["--largest-step 20", "the target 24"][..]),
        ("--largest-step 50 --cards 9", &["--largest-step", "at most 8"]),
        ("--fewest-cards 2..3", &["--fewest-cards", "--use any"]),
        ("--use any --fewest-cards 5..", &["--fewest-cards 5..", "--cards 4"]),
        ("--use any --fewest-cards 2.5", &["whole numbers"]),
        ("--layout hints --split a=0.5,b=0.5", &["--layout hints", "--split"]),
        ("--layout hints --template faces.txt", &["--layout hints", "--template"]),
        ("--layout hints --format html", &["--format html", "--layout"]),
        ("--layout hints --cards 9", &["--layout hints", "at most 8"]),
        ("--format sqlite --split Rules=1", &["Rules", "rename"]),
        ("--template faces.txt --deck 0-9", &["{faces}", "worth 0"]),
        ("--matched", &["--matched", "--unsolvable 0.5"]),
        ("--matched --unsolvable 0.5 --cards 9", &["--matched", "at most 8"]),
    ] {
        sandbox.run(&format!("dataset --size 10 {flags} --out set")).refuses(phrases);
    }
}
