use itertools::Itertools;
use make24::{Model, Rules, Solver};

use crate::sandbox::{Row, Sandbox, column, csv_rows, project};

fn weights(model: &str) -> Vec<(String, f64)> {
    let table: toml::Table = model.parse().unwrap();
    let weights = table["weights"].as_table().unwrap().iter();
    weights.map(|(name, value)| (name.clone(), value.as_float().unwrap())).collect()
}

fn numbers(text: &str, name: &str) -> Vec<f64> {
    column(&csv_rows(text), name).into_iter().map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn it_recovers_the_weights_behind_synthetic_scores() {
    let sandbox = Sandbox::new();
    let shipped = std::fs::read_to_string(project("data/human-2.toml")).unwrap();
    let planted = [
        ("fraction", 2.5),
        ("carry", -0.8),
        ("high_product", 1.2),
        ("sum_past_tables", 1.9),
        ("different_cards", -0.5),
    ];
    let mut truth: toml::Table = shipped.parse().unwrap();
    truth["scale"] = 1.0.into();
    planted.iter().for_each(|&(name, weight)| truth["weights"][name] = weight.into());
    sandbox.write("truth.toml", truth.to_string());

    sandbox.ok(
        "dataset --deck 1-13 --targets 10-40 --size 4000 --model truth.toml --format csv --out set",
    );
    sandbox
        .ok("calibrate set/train.csv --score-column difficulty --scale linear --out fitted.toml");
    let fitted = weights(&sandbox.read("fitted.toml"));
    for (name, weight) in planted {
        let found = fitted.iter().find(|(other, _)| other == name).unwrap().1;
        assert!((found - weight).abs() < 0.1 * weight.abs(), "{name} is {found}, not {weight}");
    }
    let rated = sandbox.ok("analyze set/train.csv --model fitted.toml");
    let errors = numbers(&rated, "difficulty").into_iter().zip(numbers(&rated, "input_difficulty"));
    assert!(errors.map(|(a, b)| (a - b).abs()).sum::<f64>() / 4000.0 < 0.05);
}

#[test]
fn either_direction_can_be_the_harder_one() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --size 60 --format csv --out set");
    let rows = sandbox.rows("set/train.csv");
    let lines = rows.iter().map(|row| format!("{0},{1},-{1}", row["numbers"], row["difficulty"]));
    sandbox.write("in.csv", format!("hand,seconds,ease\n{}", lines.format("\n")));
    sandbox.ok("calibrate in.csv --score-column seconds --threads 1 --out a.toml");
    sandbox.ok("calibrate in.csv --score-column ease --harder lower --threads 3 --out b.toml");
    sandbox
        .run("calibrate in.csv --score-column ease --out c.toml")
        .says(&["backwards", "--harder"]);
    assert_eq!(
        Model::from_toml(&sandbox.read("a.toml")).unwrap(),
        Model::from_toml(&sandbox.read("b.toml")).unwrap()
    );
    sandbox
        .run("calibrate in.csv --score-column seconds --id human-1 --out c.toml")
        .refuses(&["released", "--id"]);
}

#[test]
fn every_row_of_a_repeated_puzzle_counts() {
    let sandbox = Sandbox::new();
    let others = (1..=40).map(|card| format!("{card} {card} 4 6,{}", 5 + card % 3)).join("\n");
    let rating = |repeats: usize| {
        let log = "6 6 6 6,30\n".to_owned() + &"6 6 6 6,50\n".repeat(repeats);
        sandbox.write("in.csv", format!("hand,seconds\n{log}{others}"));
        let printed =
            sandbox.ok("calibrate in.csv --score-column seconds --scale linear --out m.toml");
        assert!(printed.contains(&format!("{} rows", repeats + 41)), "{printed}");
        numbers(&sandbox.ok("analyze in.csv --model m.toml"), "difficulty")[0]
    };
    for (repeats, mean) in [(1, 40.0), (9, 48.0)] {
        assert!((rating(repeats) - mean).abs() < 0.5, "{repeats}");
    }
}

#[test]
fn unusable_measurements_are_named() {
    let sandbox = Sandbox::new();
    let constant = (1..=40).map(|card| format!("{card} {card} 4 6,5")).join("\n");
    for (rows, phrases) in [
        ("4 6,5\n3 8,6", &["2 different puzzles", "at least 30"][..]),
        ("4 6,5\n1 1,6", &["row 2", "1 1 = 24 is unsolvable"]),
        ("4 6,5\n3 8,slow", &["row 2", "'slow' is not a number"]),
        ("4 6,NaN", &["row 1", "not a number"]),
        (&constant, &["every score", "the same"]),
    ] {
        sandbox.write("in.csv", format!("hand,seconds\n{rows}"));
        sandbox.run("calibrate in.csv --score-column seconds --out model.toml").refuses(phrases);
        assert_eq!(sandbox.names("."), ["in.csv"]);
    }
}

fn pinned_ratings(model: &str) -> [f64; 7] {
    let rate = |(game, cards, target): (&str, &[u32], u32)| {
        let solver = Solver::new(Rules::game(game).unwrap().with_target(target).unwrap());
        solver.with_model(Model::built_in(model).unwrap()).solve(cards).unwrap().difficulty.unwrap()
    };
    [
        ("classic", &[4, 6][..], 24),
        ("classic", &[1, 2, 3, 4], 24),
        ("classic", &[3, 3, 8, 8], 24),
        ("make10", &[0, 3, 7, 9], 10),
        ("krypto", &[2, 4, 9, 17, 22], 13),
        ("countdown", &[1, 2, 3, 4, 25, 100], 125),
        ("countdown", &[3, 6, 25, 50, 75, 100], 952),
    ]
    .map(rate)
}

/// A released model rates every puzzle the same for good.
#[test]
fn human_1_gives_its_pinned_ratings() {
    assert_eq!(pinned_ratings("human-1"), [-0.817, 3.72, 11.964, 3.52, 8.669, 0.197, 27.176]);
}

#[test]
fn human_2_gives_its_pinned_ratings() {
    assert_eq!(pinned_ratings("human-2"), [-0.433, 3.337, 12.209, 3.006, 8.046, 0.987, 20.452]);
}

#[test]
fn a_fit_that_is_worse_than_the_default_model_gets_a_warning() {
    let sandbox = Sandbox::new();
    sandbox.ok("census --deck 1-5 --only solvable --out census");
    let fit = |score: &str| {
        sandbox.run(&format!("calibrate census/hands.csv --score-column {score} --out m.toml"))
    };
    let worse =
        fit("difficulty").exits(0).says(&["warning", "worse than the default", "against 1.000"]);
    assert!(worse.out.contains("default model       1.000"), "{}", worse.out);
    let better = fit("deals").exits(0);
    assert!(!better.err.contains("warning"), "{}{}", better.out, better.err);
}

#[test]
fn a_model_may_weigh_retired_features_beside_newer_ones() {
    let rating = |weights: &str| {
        let head = "format_version = 2\nid = 'm'\noffset = 0\nscale = 1";
        let text =
            format!("{head}\n[tiers]\nmedium = 1\nhard = 2\nexpert = 3\n[weights]\n{weights}");
        let solver = Solver::default().with_model(Model::from_toml(&text).unwrap());
        solver.solve(&[1, 5, 5, 5]).unwrap().difficulty.unwrap()
    };
    // Its one solution is (5 - 1 / 5) * 5, and it has three round cards.
    let (kept, retired) = ("fraction = 1\n", "last_sum = 5\ndivisor_size = 4\n");
    let newer = "round_cards = 10\nbuilt_table_factor = 7\nfactorise = 0.5\n";
    assert_eq!([kept, retired, newer].map(rating), [2.0, 9.0, 30.5]);
    assert_eq!(rating(&[kept, retired, newer].concat()), 41.5);
}

/// Trials by people who always find the solution that `truth.toml` calls the easiest.
fn write_trials(sandbox: &Sandbox) {
    let shipped = std::fs::read_to_string(project("data/human-2.toml")).unwrap();
    let mut truth: toml::Table = shipped.parse().unwrap();
    (truth["id"], truth["weights"]["subtract"]) = ("truth".into(), (-2.0).into());
    sandbox.write("truth.toml", truth.to_string());
    let rules = "--deck 1-13 --use any --targets 5-30 --model truth.toml";
    sandbox.ok(&format!("dataset {rules} --size 300 --sort difficulty --format csv --out trials"));
    let rows = sandbox.rows("trials/train.csv");
    let line = |(place, row): (usize, &Row)| {
        let solution = if place < 200 { &*row["solution"] } else { "" };
        format!("{},{},{},{solution}", row["numbers"], row["target"], place < 200)
    };
    let lines = rows.iter().enumerate().map(line).join("\n");
    sandbox.write("trials.csv", format!("hand,target,solved,answer\n{lines}\n"));
}

const TRIALS: &str = "[[study]]\ninputs = 'trials.csv'\nuse = 'any'\nscore_column = 'solved'\n\
                      harder = 'lower'\nsolution_column = 'answer'\n";

/// The figures of this model and of the default, below a heading of the summary.
fn figures(summary: &str, heading: &str) -> [f64; 2] {
    let below = summary.split_once(heading).unwrap().1;
    let figure = |label| below.split_once(label).unwrap().1.split_whitespace().next().unwrap();
    ["this model", "default model"].map(|label| figure(label).parse().unwrap())
}

#[test]
fn it_learns_from_failures_and_from_the_solutions_that_people_found() {
    let sandbox = Sandbox::new();
    write_trials(&sandbox);
    let fit = "calibrate trials.csv --use any --score-column solved --harder lower --out m.toml";
    let alone = sandbox.ok(fit);
    assert!(figures(&alone, "AUC")[0] > 0.9 && !alone.contains("easiest"), "{alone}");
    let run = sandbox.run(&format!("{fit} --solution-column answer")).exits(0);
    let [fitted, by_default] = figures(&run.out, "easiest");
    assert!(fitted > 0.8 && by_default < 0.6, "{}", run.out);
    assert!(!run.err.contains("no solution"), "{}", run.err);
    // A rating of 5 is an even chance, and a third of the trials failed.
    let ratings = numbers(&sandbox.ok("analyze trials.csv --use any --model m.toml"), "difficulty");
    let failures: f64 = ratings.iter().map(|rating| 1.0 / (1.0 + (5.0 - rating).exp())).sum();
    assert!((failures - 100.0).abs() < 1.0, "{failures}");
}

#[test]
fn a_written_solution_that_is_wrong_is_told_and_not_used() {
    let sandbox = Sandbox::new();
    write_trials(&sandbox);
    let trials = sandbox.read("trials.csv");
    let fit = |answers: [&str; 3]| {
        let more = answers.map(|answer| format!("2 3 4 6,24,true,{answer}\n")).concat();
        sandbox.write("in.csv", format!("{trials}{more}"));
        let flags = "--use any --score-column solved --harder lower --solution-column answer";
        let run = sandbox.run(&format!("calibrate in.csv {flags} --out m.toml")).exits(0);
        (run, Model::from_toml(&sandbox.read("m.toml")).unwrap())
    };
    let (run, model) = fit(["4 * 6 + 2", "I forget", "4 * 6 + 2"]);
    run.says(&["3 rows", "'4 * 6 + 2' for 2 3 4 6 = 24", "26"]);
    assert_eq!(model, fit(["", "", ""]).1);
    sandbox.write(
        "none.csv",
        trials.lines().map(|line| format!("{line},")).join("\n").replacen(",\n", ",how\n", 1),
    );
    sandbox
        .run(
            "calibrate none.csv --use any --score-column solved --solution-column how --out n.toml",
        )
        .says(&["'how' is empty"]);
    // However it is written, it is the one solution.
    let right = fit(["4 * 6", "4 * 6", "4 * 6"]).1;
    assert_ne!(right, model);
    assert_eq!(right, fit(["6 x 4 = 24", "(4 * 6) * (3 - 2)", "6 × 4"]).1);
}

#[test]
fn further_studies_share_the_weights_and_the_first_sets_the_scale() {
    let sandbox = Sandbox::new();
    write_trials(&sandbox);
    sandbox.ok("dataset --size 100 --format csv --out set");
    let fit = |weight: f64, threads: usize| {
        sandbox.write("more.toml", format!("{TRIALS}weight = {weight}"));
        let flags = format!("--score-column difficulty --also more.toml --threads {threads}");
        (
            sandbox.ok(&format!("calibrate set/train.csv {flags} --out m.toml")),
            sandbox.read("m.toml"),
        )
    };
    let ((slight, _), (summary, model)) = (fit(0.001, 1), fit(5.0, 1));
    assert!(figures(&summary, "easiest")[0] > figures(&slight, "easiest")[0] + 0.2, "{summary}");
    assert_eq!(fit(5.0, 3).1, model);
    let table: toml::Table = model.parse().unwrap();
    assert_eq!(table["format_version"], 2.into());
    assert_eq!(table["fitted"]["targets"], vec![24, 24].into());
    let rated = csv_rows(&sandbox.ok("analyze set/train.csv --model m.toml"));
    let count = |tier| column(&rated, "tier").into_iter().filter(|it| *it == tier).count();
    assert_eq!(["easy", "medium", "hard", "expert"].map(count), [40, 30, 20, 10]);
}

#[test]
fn a_fault_in_a_list_of_studies_is_named_with_its_place() {
    let sandbox = Sandbox::new();
    write_trials(&sandbox);
    let fit = "calibrate trials.csv --use any --score-column solved --also more.toml --out";
    let second = |keys: &str| format!("{TRIALS}[[study]]\n{keys}");
    for (list, phrases) in [
        (String::new(), &["more.toml", "[[study]]"][..]),
        ("[studies]".to_owned(), &["more.toml", "line 1"]),
        (format!("format_version = 9\n{TRIALS}"), &["more.toml", "9"]),
        (second("inputs = 'trials.csv'"), &["more.toml, study 2", "score_column is missing"]),
        (second("inputs = []\nscore_column = 'a'"), &["study 2", "inputs is missing"]),
        (second("inputs = 'gone.csv'\nscore_column = 'a'"), &["study 2", "gone.csv"]),
        (second("inputs = 'trials.csv'\nscore_column = 'a'"), &["study 2", "key score_column"]),
        (format!("{TRIALS}wieght = 2"), &["study 1", "no key 'wieght'", "weight"]),
        (format!("{TRIALS}weight = 0"), &["study 1", "weight is '0'"]),
        (format!("{TRIALS}weight = nan"), &["study 1", "weight is 'nan'"]),
        (format!("{TRIALS}steps = 'few'"), &["study 1", "key steps", "whole"]),
        (format!("{TRIALS}ops = '+-*^'"), &["study 1", "calibrate"]),
    ] {
        sandbox.write("more.toml", list);
        sandbox.run(&format!("{fit} m.toml")).refuses(phrases);
    }
    assert!(!sandbox.path("m.toml").exists());
    sandbox.write("more.toml", TRIALS).run(&format!("{fit} more.toml")).refuses(&["more.toml"]);
    assert_eq!(sandbox.read("more.toml"), TRIALS);
}
