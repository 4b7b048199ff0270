use itertools::Itertools;
use make24::{Model, Rules, Solver};

use crate::sandbox::{Sandbox, column, csv_rows, project};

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
    let shipped = std::fs::read_to_string(project("data/difficulty.toml")).unwrap();
    let planted = [
        ("fraction", 2.5),
        ("carry", -0.8),
        ("overshoot", 1.2),
        ("twin_factors", 0.9),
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

/// A released model rates every puzzle the same for good.
#[test]
fn human_1_gives_its_pinned_ratings() {
    let rate = |(game, cards, target): (&str, &[u32], u32)| {
        let solver = Solver::new(Rules::game(game).unwrap().with_target(target).unwrap());
        solver
            .with_model(Model::built_in("human-1").unwrap())
            .solve(cards)
            .unwrap()
            .difficulty
            .unwrap()
    };
    let ratings = [
        ("classic", &[4, 6][..], 24),
        ("classic", &[1, 2, 3, 4], 24),
        ("classic", &[3, 3, 8, 8], 24),
        ("make10", &[0, 3, 7, 9], 10),
        ("krypto", &[2, 4, 9, 17, 22], 13),
        ("countdown", &[1, 2, 3, 4, 25, 100], 125),
        ("countdown", &[3, 6, 25, 50, 75, 100], 952),
    ]
    .map(rate);
    assert_eq!(ratings, [-0.817, 3.72, 11.964, 3.52, 8.669, 0.197, 27.176]);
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
