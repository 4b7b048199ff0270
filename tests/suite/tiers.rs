//! Where the tiers begin, who decides it, and what outputs say of it.

use itertools::Itertools;

use crate::sandbox::{Row, Sandbox, column, csv_rows, json_rows};

const TIERS: [&str; 4] = ["easy", "medium", "hard", "expert"];

fn thresholds(sandbox: &Sandbox, file: &str, ending: &str) -> Vec<f64> {
    let least =
        |tier: &&str| sandbox.metric(file, &format!("{tier}_from{ending}")).parse().unwrap();
    TIERS[1..].iter().map(least).collect()
}

/// The percentage of the solvable rows in each tier, after checking each row against the thresholds.
fn split(rows: &[Row], thresholds: &[f64]) -> [f64; 4] {
    let solvable = rows.iter().filter(|row| row["solvable"] == "true").collect_vec();
    for row in &solvable {
        let difficulty: f64 = row["difficulty"].parse().unwrap();
        assert_eq!(row["tier"], TIERS[thresholds.partition_point(|&least| least <= difficulty)]);
    }
    let count = |tier: &str| solvable.iter().filter(|row| row["tier"] == tier).count();
    TIERS.map(|tier| 100.0 * count(tier) as f64 / solvable.len() as f64)
}

#[track_caller]
fn assert_even(split: [f64; 4], within: f64) {
    let is_near = |(found, wanted): (&f64, f64)| (found - wanted).abs() < within;
    assert!(split.iter().zip([40.0, 30.0, 20.0, 10.0]).all(is_near), "{split:?}");
}

#[test]
fn relative_tiers_split_a_game_40_30_20_10() {
    let sandbox = Sandbox::replacing();
    // The first is small enough for the sample to be all of it.
    for (rules, within) in [("--game poker", 0.2), ("--deck 1-20 --targets 90-99", 2.0)] {
        let run = sandbox.run(&format!("census {rules} --tiers relative --no-solutions --out out"));
        let used = thresholds(&sandbox, "out/summary.csv", "");
        run.exits(0).says(&[&format!("medium from {:.3}", used[0])]);
        assert_even(split(&sandbox.rows("out/hands.csv"), &used), within);
        assert!(sandbox.read("out/datapackage.json").contains(&format!("\"expert\": {}", used[2])));
    }
}

#[test]
fn tiers_are_relative_wherever_the_model_was_not_fitted() {
    let sandbox = Sandbox::replacing();
    let of = |job: &str| {
        sandbox.ok(&format!("census {job} --out out"));
        (thresholds(&sandbox, "out/summary.csv", ""), sandbox.rows("out/hands.csv"))
    };
    assert_eq!([of("").0, of("--game poker").0], [[4.575, 5.749, 7.239]; 2]);
    for rules in
        ["--target 10", "--steps whole", "--cards 5 --deck 1-7", "--game make10-ordered", "--join"]
    {
        let (used, rows) = of(rules);
        assert_even(split(&rows, &used), 2.0);
        // With its tiers given, a census solves every puzzle itself.
        assert_eq!(of(&format!("{rules} --tiers {}", used.iter().join(","))).1, rows, "{rules}");
        assert_eq!(
            of(&format!("{rules} --tiers relative --shard 1/9 --threads 1")).0,
            used,
            "{rules}"
        );
    }
}

#[test]
fn an_audit_follows_the_scale_of_each_row() {
    let sandbox = Sandbox::replacing();
    let agreeing = |flags: &str| {
        let rows = csv_rows(&sandbox.ok(&format!("analyze {flags}")));
        rows.iter().filter(|row| row["tier"] == row["input_tier"]).count()
    };
    for flags in ["--game countdown", "--cards 3-5 --deck 1-30", "--model human-1 --tiers 3,4,5"] {
        sandbox.ok(&format!("dataset {flags} --size 60 --format csv,parquet --out set"));
        assert_eq!(["set/train.csv", "set/train.parquet"].map(agreeing), [60; 2], "{flags}");
        assert!(agreeing("set/train.csv --tiers 90,91,92") < 60);
    }
    for rules in ["--game make10-ordered --deck 1-4", "--cards 3 --model human-1 --tiers 3,4,5"] {
        sandbox.ok(&format!("census {rules} --out out"));
        assert_eq!(agreeing("out/hands.csv"), sandbox.rows("out/hands.csv").len(), "{rules}");
    }
    sandbox.ok("dataset --size 7 --format csv --out new");
    sandbox
        .run("analyze set/train.csv new/train.csv")
        .exits(0)
        .says(&["7 rows had tiers by another model than 'human-1'"]);
    sandbox.ok("dataset --game countdown --size 60 --balance-tiers --layout verl --out set");
    sandbox.ok("analyze set/train.jsonl --summary audit.csv");
    assert_eq!(TIERS.map(|tier| sandbox.metric("audit.csv", &format!("tier_{tier}"))), ["15"; 4]);

    let run = sandbox
        .pipe("hand,Tier Scale\n1 2 3 4,\"mine: 1,2,3\"\n1 2 3 4,hard\n", "analyze -")
        .exits(1);
    assert!(run.err.contains("'mine'") && run.out.contains("'hard' is no scale"), "{}", run.err);
}

#[test]
fn ranks_and_hints_follow_the_model() {
    let sandbox = Sandbox::new();
    sandbox.ok("dataset --game poker --size 200 --model human-1 --out set");
    let firsts = |flags: &str| {
        let rows = csv_rows(
            &sandbox.ok(&format!("grade set/train.jsonl --answer-column solution --rank {flags}")),
        );
        rows.iter().filter(|row| row["rank"] == "1").count()
    };
    assert!(firsts("") == 200 && firsts("--model human-2") < 200);
    sandbox.run("grade set/train.jsonl --model human-1").refuses(&["--model", "--rank"]);
    for (model, hint) in [("human-1", "wins   2 * 6 = 12"), ("human-2", "wins   8 / 4 = 2")] {
        assert!(
            sandbox.ok(&format!("moves 2 4 6 8 --steps whole --model {model}")).starts_with(hint)
        );
    }
}

#[test]
fn an_audit_places_them_for_each_size_of_hand() {
    let sandbox = Sandbox::replacing();
    let mut hands = String::new();
    for cards in [3, 5] {
        sandbox.ok(&format!("census --cards {cards} --no-solutions --out out"));
        hands += &(column(&sandbox.rows("out/hands.csv"), "hand").join("\n") + "\n");
    }
    sandbox.write("hands.txt", hands);
    sandbox.ok("analyze hands.txt --tiers relative --out rows.csv --summary summary.csv");
    let rows = sandbox.rows("rows.csv");
    assert_even(split(&rows[..165], &thresholds(&sandbox, "summary.csv", "_3_cards")), 3.0);
    assert_even(split(&rows[165..], &thresholds(&sandbox, "summary.csv", "_5_cards")), 0.2);

    let run = sandbox.pipe("1 2 3 4", "analyze - --tiers relative --deck 1");
    run.exits(0).says(&["the model's own", "no solvable puzzle"]);
}

#[test]
fn the_flag_comes_before_a_named_model_and_that_before_the_game() {
    let sandbox = Sandbox::new();
    for written in ["'1,2.5, 30'", "[1, 2.5, 30]", "{ expert = 30, hard = 2.5, medium = 1 }"] {
        sandbox.write("game.toml", format!("target = 24\ntiers = {written}"));
        for (flags, tier, expected) in [
            ("", "hard", [1.0, 2.5, 30.0]),
            ("--model human-1", "expert", [4.579, 5.783, 7.082]),
            ("--model human-1 --tiers -1,12,13", "medium", [-1.0, 12.0, 13.0]),
        ] {
            let solved =
                &json_rows(&sandbox.ok(&format!("solve 3 3 8 8 --json --game game.toml {flags}")))
                    [0];
            assert_eq!(
                (&solved["tier"], &solved["thresholds"]),
                (&tier.into(), &serde_json::json!(expected))
            );
        }
    }
    sandbox.write("game.toml", "tiers = [3, 2, 1]").run("census --game game.toml").refuses(&[
        "game.toml",
        "key tiers",
        "rising order",
    ]);
    for bad in ["1,2", "1,2,x", "1,2,nan", "1,2,3,4", "easy"] {
        sandbox.run(&format!("census --tiers {bad}")).refuses(&["--tiers", "relative"]);
    }
}

#[test]
fn a_sets_card_rebuilds_it_with_the_thresholds_that_were_used() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", "cards = 5\ntarget = 77\ntiers = 'relative'");
    sandbox.ok("dataset --game game.toml --size 80 --balance-tiers --out set");
    let card = sandbox.read("set/README.md");
    assert!(card.contains("- Tiers: medium from "));
    sandbox.ok(card.lines().find_map(|line| line.strip_prefix("    make24 ")).unwrap());
    assert_eq!(sandbox.read("set/train.jsonl"), sandbox.read("rebuilt/train.jsonl"));
}

#[test]
fn a_run_that_is_nearly_all_in_one_tier_says_so() {
    let sandbox = Sandbox::replacing();
    let rules = "--cards 5 --deck 1-8 --target 333";
    for job in [
        format!("census {rules} --model human-1 --out census"),
        format!("dataset {rules} --model human-1 --size 50 --out set"),
        "analyze census/hands.csv".to_owned(),
    ] {
        sandbox.run(&job).exits(0).says(&["(100.0%) are expert", "--tiers relative"]);
    }
    for job in [
        "census".to_owned(),
        format!("census {rules}"),
        "dataset --size 25 --tier expert --out set".to_owned(),
    ] {
        assert!(!sandbox.run(&job).exits(0).err.contains("--tiers"), "{job}");
    }
}

#[test]
fn countdown_and_krypto_have_tiers_that_split_their_own_puzzles() {
    let sandbox = Sandbox::replacing();
    for game in ["countdown", "krypto"] {
        sandbox.ok(&format!("dataset --game {game} --size 3000 --format csv --out out"));
        let rows = sandbox.rows("out/train.csv");
        let used = rows[0]["tier_scale"].strip_prefix("human-2: ").unwrap().split(',');
        assert_even(split(&rows, &used.map(|it| it.parse().unwrap()).collect_vec()), 2.5);
    }
    let tier = |flags: &str| {
        let job = format!("solve 10 50 2 3 7 9 --game countdown --target 502 --json {flags}");
        json_rows(&sandbox.ok(&job))[0]["tier"].clone()
    };
    assert_eq!([tier(""), tier("--model human-1")], ["easy", "expert"]);
}

#[test]
fn solve_says_where_relative_tiers_come_from_even_for_a_target_that_cannot_be_drawn() {
    let sandbox = Sandbox::new();
    sandbox.write("game.toml", "draw_target = true\ntiers = 'relative'");
    let run = sandbox.run("solve 3 3 8 8 --game game.toml --target 24");
    run.exits(0).says(&["from 1-9 against 24", "by 404 solvable puzzles"]);
}
