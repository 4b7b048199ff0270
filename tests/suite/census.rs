//! The folders that `census` and `sweep` write.

use itertools::Itertools;

use crate::figures::known_jobs;
use crate::sandbox::{Sandbox, assert_same_files, cards, column, project};

#[test]
fn the_quick_known_figures_hold() {
    let jobs = known_jobs().into_iter().filter(|job| !job.slow).collect_vec();
    assert!(jobs.len() > 10);
    for job in jobs {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{} --out out", job.arguments));
        job.check(&sandbox.path("out"));
    }
}

/// After a change to the output, `cargo run --release -- census` brings the report up to date.
#[test]
fn the_committed_report_is_current() {
    let sandbox = Sandbox::new();
    sandbox.ok("census");
    assert_same_files(&sandbox.path("reports/classic"), &project("reports/classic"));
}

#[test]
fn the_bytes_do_not_depend_on_threads_or_memory() {
    for job in [
        "census --cards 5 --deck 0-8 --format csv,jsonl,parquet,sqlite",
        "census --deck 1-30 --no-solutions",
        "sweep --cards 5 --deck 1-10x2,25 --steps whole --use any --targets 90-400 --per-hand",
        "sweep --deck 0-40 --targets 0,24,36 --per-hand",
        "sweep --cards 7 --deck 1-4x4,9x1 --targets 1-200 --per-hand",
    ] {
        let sandbox = Sandbox::new();
        sandbox.ok(&format!("{job} --threads 1 --out one"));
        for flags in ["--threads 5", "--threads 1 --memory 7M"] {
            sandbox.ok(&format!("{job} {flags} --out other"));
            sandbox.assert_same("one", "other");
        }
    }
}

#[test]
fn the_statistics_are_those_of_the_rows() {
    let sandbox = Sandbox::new();
    sandbox.ok("census --game poker --out out");
    let hands = sandbox.rows("out/hands.csv");
    assert!(hands.iter().map(|row| cards(&row["hand"])).is_sorted());
    let number = |text: &str| text.parse::<f64>().unwrap();
    let metric = |name: &str| number(&sandbox.metric("out/summary.csv", name));

    let rated = column(&hands, "difficulty").into_iter().filter(|text| !text.is_empty());
    let rated = rated.map(number).sorted_by(f64::total_cmp).collect_vec();
    let mean = rated.iter().sum::<f64>() / 1362.0;
    let variance = rated.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / 1362.0;
    assert!((metric("difficulty_mean") - mean).abs() <= 0.0005);
    assert!((metric("difficulty_sd") - variance.sqrt()).abs() <= 0.0005);
    for (name, rank) in [("min", 1), ("p25", 341), ("median", 681), ("p75", 1022), ("max", 1362)] {
        assert_eq!(metric(&format!("difficulty_{name}")), rated[rank - 1], "{name}");
    }

    for (file, key) in [("out/solution_counts.csv", "solutions"), ("out/difficulty.csv", "tier")] {
        for row in sandbox.rows(file) {
            let group = hands.iter().filter(|hand| hand[key] == row[key]).collect_vec();
            let deals: f64 = group.iter().map(|hand| number(&hand["deals"])).sum();
            assert_eq!((number(&row["hands"]), number(&row["deals"])), (group.len() as f64, deals));
            assert!(key != "tier" || group.len() > 100, "the tier {} is too thin to use", row[key]);
        }
    }

    let solutions = sandbox.rows("out/solutions.csv");
    let easiest = solutions.iter().filter(|row| row["rank"] == "1").map(|row| &row["expression"]);
    itertools::assert_equal(
        easiest,
        column(&hands, "easiest").into_iter().filter(|text| !text.is_empty()),
    );
    assert_eq!(solutions.len(), 3017);
}

#[test]
fn only_filters_the_rows_and_not_the_statistics() {
    let sandbox = Sandbox::replacing();
    for (only, rows) in [("solvable", 404), ("unsolvable", 91)] {
        sandbox.ok(&format!("census --only {only} --out out"));
        assert_eq!(sandbox.rows("out/hands.csv").len(), rows);
        assert_eq!(sandbox.metric("out/summary.csv", "hands"), "495");
    }
}

#[test]
fn a_census_with_nothing_solvable_has_empty_statistics() {
    let sandbox = Sandbox::new();
    sandbox.ok("census --deck 1 --out out");
    assert_eq!(sandbox.metric("out/summary.csv", "difficulty_mean"), "");
    assert!(sandbox.read("out/hands.csv").ends_with("\n1 1 1 1,24,false,0,1,,,,\n"));
    assert!(!sandbox.read("out/index.html").contains("NaN"));
}

#[test]
fn a_sweeps_statistics_add_up_what_the_reference_solver_finds() {
    let sandbox = Sandbox::replacing();
    let plain = crate::reference::Rules { ops: "+-*/", whole: false, any: false };
    for (deck, last) in [("0-30", 2), ("0-3x2,4-20x1,21-33x5", 599)] {
        sandbox.ok(&format!(
            "sweep --cards 3 --deck {deck} --targets 0-{last} --per-hand --shard 1/1 --out out"
        ));
        let (mut by_target, mut by_misses) = (vec![(0, 0); last + 1], vec![0; last + 2]);
        let mut fewest = Vec::new();
        for row in sandbox.rows("out/reach.csv") {
            let hand: Vec<u32> = row["hand"].split(' ').map(|card| card.parse().unwrap()).collect();
            let values = crate::reference::whole_values(&hand, &plain);
            let (made, missed): (Vec<_>, Vec<_>) =
                (0..=last).partition(|&target| values.contains(&(target as i128)));
            assert_eq!(row["targets_reached"], made.len().to_string());
            assert_eq!(
                row["first_missed"],
                missed.first().map(usize::to_string).unwrap_or_default()
            );
            for &target in &made {
                by_target[target].0 += 1;
                by_target[target].1 += row["deals"].parse::<u64>().unwrap();
            }
            by_misses[missed.len()] += 1;
            fewest.push(((made.len(), hand), ()));
        }
        let counted = sandbox.rows("out/targets.csv").into_iter();
        let counted = counted.map(|row| {
            (row["solvable_hands"].parse().unwrap(), row["solvable_deals"].parse().unwrap())
        });
        assert_eq!(counted.collect::<Vec<(u64, u64)>>(), by_target);
        let stored: serde_json::Value =
            serde_json::from_str(&sandbox.read("out/shard.json")).unwrap();
        fewest.sort();
        assert_eq!(stored["by_misses"], serde_json::json!(by_misses));
        assert_eq!(stored["fewest"], serde_json::json!(fewest[..10]));
    }
}

#[test]
fn a_sweep_says_what_each_hand_reaches() {
    let sandbox = Sandbox::replacing();
    sandbox.ok("sweep --cards 2 --deck 1-2 --targets 0-3 --per-hand --out out");
    let expected = "hand,deals,targets_reached,first_missed\n1 1,1,3,3\n1 2,2,3,0\n2 2,1,2,2\n";
    assert_eq!(sandbox.read("out/reach.csv"), expected);
    sandbox.ok("sweep --target 0 --out out");
    assert_eq!(sandbox.metric("out/summary.csv", "solvable_puzzles"), "485");
}

#[test]
fn different_jobs_get_different_folders() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "name = 'classic sweep'\ntarget = 24");
    let jobs = [
        "census",
        "sweep",
        "census --target 10",
        "census --ops +-*",
        "census --use any",
        "census --game mine.toml",
    ];
    jobs.iter().for_each(|job| drop(sandbox.ok(job)));
    let folders = sandbox.names("reports");
    assert_eq!(folders.len(), jobs.len());
    assert!(folders.contains(&"classic-sweep".to_owned()));
}

#[test]
fn a_game_file_sets_the_rules_and_its_name_stays_text() {
    let sandbox = Sandbox::new();
    sandbox
        .write("mine.toml", "name = '</title><script>x()</script>'\ntarget = 10\nsteps = 'whole'");
    sandbox.ok("census --game mine.toml --target 24 --out out");
    assert_eq!(sandbox.metric("out/summary.csv", "solvable_hands"), "397");
    let page = sandbox.read("out/index.html");
    assert!(page.contains("x()") && !page.contains("<script>x()"));
}

#[test]
fn a_large_job_says_its_size_first_and_has_a_small_page() {
    let sandbox = Sandbox::replacing();
    sandbox
        .run("sweep --deck 1-70 --targets 24 --out out")
        .exits(0)
        .says(&["1,088,430 hands", "of disk"]);
    sandbox.run("sweep --cards 2 --targets 1-100000 --out out").exits(0).says(&["4.1 MB of disk"]);
    sandbox.ok("census --deck 1-30 --no-solutions --out out");
    assert!(sandbox.read("out/index.html").len() < 60_000);
}
