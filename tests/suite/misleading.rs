//! A flag has an effect or is refused, and a figure or a table means what its name says.

use std::io::Write;

use itertools::Itertools;

use crate::sandbox::{Sandbox, column, csv_rows, project};

#[test]
fn a_flag_that_could_have_no_effect_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, phrases) in [
        ("dataset --size 5 --faces-ten --out set", &["--faces-ten", "--deck 1-9x4,10x16"][..]),
        ("dataset --size 5 --target 10 --targets 1-9 --out set", &["--target", "--targets"]),
        ("solve 4 4 4 4 4 4 --join --limit 3", &["--limit 3", "--join"]),
        ("census --deck 2,0,2,7", &["2 is listed twice", "0,2x2,7"]),
        ("solve 1 2 3 4 5 --cards 4", &["5 cards", "--cards 4"]),
        ("solve 3 3 8 8 --deck 1-9x1", &["a 3", "--deck 1-9x1"]),
        ("moves 3 3 8 12 --deck 1-9", &["a 12", "--deck 1-9"]),
    ] {
        sandbox.run(arguments).refuses(phrases);
    }
    // Fewer numbers are a position, and under relative tiers the deck is only a scale.
    sandbox.ok("solve 2 12 --cards 4 --deck 1-9");
    sandbox.ok("solve 2 12 1 1 --deck 1-3 --tiers relative");
    sandbox.ok("solve 4 4 4 4 --join --limit 1");
}

#[test]
fn rows_are_held_to_a_size_and_a_deck_that_were_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "hand,reply,target\n4 6,4*6,24\n1 2 3 4,1,24\n1 2 3 12,1,24");
    for command in ["analyze", "grade"] {
        sandbox.ok(&format!("{command} in.csv --game classic"));
        let run = sandbox.run(&format!("{command} in.csv --cards 4 --deck 1-9")).exits(1);
        let rows = csv_rows(&run.out);
        let errors = column(&rows, "error");
        assert!(
            errors[0].contains("--cards 4") && errors[1].is_empty() && errors[2].contains("a 12")
        );
    }
    sandbox.run("analyze in.csv --target 10").exits(0).says(&["in place of 10"]);
}

#[test]
fn a_census_of_many_targets_counts_hands_as_hands() {
    let sandbox = Sandbox::new();
    for rules in ["--targets 500-520", "--targets 500-520 --ops +-*^", "--deck 1-9x2 --draw-target"]
    {
        let job = format!("census --cards 3 {rules} --replace");
        sandbox.ok(&format!("{job} --threads 3 --out whole"));
        let rows = sandbox.rows("whole/hands.csv");
        let solvable = rows.iter().filter(|row| row["solvable"] == "true").collect_vec();
        let hands = |rows: &[&crate::sandbox::Row]| rows.iter().unique_by(|it| &it["hand"]).count();
        for (name, count) in [
            ("hands", hands(&rows.iter().collect_vec())),
            ("solvable_hands", hands(&solvable)),
            ("puzzles", rows.len()),
            ("solvable_puzzles", solvable.len()),
        ] {
            assert_eq!(sandbox.metric("whole/summary.csv", name), count.to_string(), "{name}");
        }
        (1..=2).for_each(|at| drop(sandbox.ok(&format!("{job} --shard {at}/2 --out s{at}"))));
        sandbox.ok("merge s1 s2 --out merged --replace");
        sandbox.assert_same("whole", "merged");
    }
}

#[test]
fn a_sample_lists_a_hands_solutions_once() {
    let sandbox = Sandbox::new();
    // The second has more hands than one pass over the sample holds.
    for job in
        ["--deck 1-5 --sample 400", "--cards 3 --deck 1-90 --sample 120000 --memory 8M --threads 2"]
    {
        let job = format!("census {job} --replace");
        sandbox.ok(&format!("{job} --out whole"));
        let (hands, solutions) =
            (sandbox.rows("whole/hands.csv"), sandbox.rows("whole/solutions.csv"));
        let solvable = hands.iter().filter(|row| row["solvable"] == "true").collect_vec();
        assert!(!solvable.iter().map(|row| &row["hand"]).all_unique());
        let expected = (solvable.iter().unique_by(|row| &row["hand"]))
            .map(|row| (row["solutions"].parse().unwrap(), &row["hand"][..]));
        itertools::assert_equal(
            column(&solutions, "hand").into_iter().dedup_with_count(),
            expected,
        );
        (1..=2).for_each(|at| drop(sandbox.ok(&format!("{job} --shard {at}/2 --out s{at}"))));
        sandbox.ok("merge s1 s2 --out merged --replace");
        sandbox.assert_same("whole", "merged");
    }
}

#[test]
fn an_audit_of_a_census_follows_its_rules() {
    let sandbox = Sandbox::new();
    for rules in ["--steps whole", "--use any", "--cards 3 --order fixed --unary fact"] {
        sandbox.ok(&format!("census {rules} --out out --replace"));
        let rows = csv_rows(&sandbox.ok("analyze out/hands.csv"));
        assert_eq!(column(&rows, "solvable"), column(&rows, "input_solvable"), "{rules}");
        assert_eq!(column(&rows, "easiest"), column(&rows, "input_easiest"), "{rules}");
    }
    let rows = csv_rows(&sandbox.ok("analyze out/hands.csv --game classic"));
    assert_ne!(column(&rows, "solvable"), column(&rows, "input_solvable"));
}

#[test]
fn a_fit_to_trials_rates_failures_and_is_judged_by_puzzles() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --size 100 --sort difficulty --format csv --out set");
    // The hardest puzzle passes none of its 10 trials, and the easiest 9.
    let rows = sandbox.rows("set/train.csv");
    let trials = itertools::iproduct!(rows.iter().enumerate(), 0..10)
        .map(|((place, row), trial)| format!("{},{}", row["numbers"], trial > place / 10));
    sandbox.write("in.csv", format!("hand,passed\n{}", trials.format("\n")));
    let fit = "calibrate in.csv --score-column passed --harder lower --scale linear --out m.toml";
    let run = sandbox.run(fit).exits(0).says(&["1 minus 'passed'"]);
    assert!(run.out.contains("100 puzzles, from 1,000 rows"), "{}", run.out);
    assert!(run.out.contains("default model       0.99"), "{}", run.out);
    let rated = csv_rows(&sandbox.ok("analyze set/train.csv --model m.toml"));
    let total: f64 = column(&rated, "difficulty").iter().map(|it| it.parse::<f64>().unwrap()).sum();
    assert!((total / 100.0 - 0.55).abs() < 0.02, "{total}");
}

#[test]
fn a_sorted_worksheet_does_not_end_with_its_unsolvable_puzzles() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --size 40 --unsolvable 0.25 --sort difficulty --format html --out set");
    let page = sandbox.read("set/train.html");
    let keys = page.split(r#"scope="row""#).skip(1);
    let places = keys.positions(|key| key.contains("cannot be made")).collect_vec();
    assert_eq!(places.len(), 10);
    assert!(places[0] < 15 && places[5] < 32, "{places:?}");
}

#[test]
fn a_formula_with_no_value_is_not_an_empty_cell() {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("tests/fixtures/files"), ".");
    let run = sandbox.run("analyze formula.xlsx").exits(1).says(&["row 2", "save it"]);
    let rows = csv_rows(&run.out);
    assert_eq!(column(&rows, "puzzle"), ["", "3 3 8 8 = 24"]);
    assert!(rows[0]["error"].contains("=4*2"), "{}", rows[0]["error"]);
}

#[test]
fn a_row_past_the_limits_is_refused() {
    let sandbox = Sandbox::new();
    let packed = |text: &[u8]| {
        let mut packed = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        packed.write_all(text).and_then(|()| packed.finish()).unwrap()
    };
    let long = packed(&vec![b'1'; 1 << 20]).repeat(65);
    for (before, after) in [
        ("", ""),
        ("hand,note\n4 6,a\n4 6,\"", "\"\n4 6,b"),
        ("{\"hand\": [4, 6]}\n{\"hand\": [4, 6], \"note\": \"", "\"}"),
        ("[{\"hand\": [4, 6], \"note\": \"", "\"}]"),
    ] {
        sandbox.write(
            "in.gz",
            [packed(before.as_bytes()), long.clone(), packed(after.as_bytes())].concat(),
        );
        sandbox.run("analyze in.gz --out out.csv").refuses(&["in.gz", "64 MiB"]);
    }
    let wide =
        |columns: usize| format!("hand{}\n4 6{}", ",error".repeat(columns), ",1".repeat(columns));
    sandbox.write("in.csv", wide(20_000)).run("analyze in.csv").refuses(&["20,001 columns"]);
    // Each of those gets the same short name.
    assert!(sandbox.write("in.csv", wide(19_999)).ok("analyze in.csv").len() < 300_000);
}
