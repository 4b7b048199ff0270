//! Estimates from random deals.

use itertools::Itertools;
use make24::{Rules, Solver, SweepJob};

use crate::sandbox::{Sandbox, column, files};

/// For each of some targets: the share of 400 seeds whose interval covers the exact share of deals.
fn coverage(rules: Rules) -> Vec<f64> {
    let solver = Solver::new(rules);
    let exact = make24::SweepJob::default().run(&solver, &()).unwrap().targets;
    let mut covered = vec![0; exact.len()];
    for seed in 0..400 {
        let mut job = SweepJob::default();
        (job.sample, job.seed) = (Some(300), seed);
        for (at, count) in job.run(&solver, &()).unwrap().targets.iter().enumerate() {
            let (low, high) = count.interval().unwrap();
            let share = exact[at].solvable_deals as f64 / exact[at].deals as f64;
            covered[at] += u32::from((low..=high).contains(&share));
        }
    }
    covered.into_iter().map(|seeds| f64::from(seeds) / 400.0).collect()
}

#[test]
fn intervals_cover_the_true_share_about_95_times_in_100() {
    let classic = Rules::default().with_targets("24,53,97").unwrap();
    let poker = classic.clone().with_deck("1-13x4").unwrap().with_holdings(&["1-2:11-13"]).unwrap();
    let rates = [classic, poker].map(coverage).concat();
    // One rate has a standard error of 0.011.
    assert!(rates.iter().all(|rate| (rate - 0.95).abs() < 0.035), "{rates:?}");
    assert!((rates.iter().sum::<f64>() / 6.0 - 0.95).abs() < 0.015, "{rates:?}");

    // Where deals weigh differently, the intervals err on the wide side.
    let drawn = Rules::default().with_deck("1-13x2").unwrap().with_drawn_target();
    let rates = coverage(drawn.with_targets("9,13").unwrap());
    assert!(rates.iter().all(|rate| (0.93..0.995).contains(rate)), "{rates:?}");
}

#[test]
fn a_census_and_a_sweep_of_one_sample_agree() {
    for space in ["--game poker", "--cards 5 --deck 1-100000", "--cards 6 --deck 1-200"] {
        let sandbox = Sandbox::new();
        let flags = format!("{space} --target 24 --sample 150 --seed 9");
        sandbox.ok(&format!("census {flags} --out census"));
        sandbox.ok(&format!("sweep {flags} --per-hand --out sweep"));
        let (solved, swept) = (sandbox.rows("census/hands.csv"), sandbox.rows("sweep/reach.csv"));
        assert_eq!((solved.len(), column(&solved, "hand")), (150, column(&swept, "hand")));
        assert!(column(&solved, "deals").iter().all(|&deals| deals == "1"));
        itertools::assert_equal(
            solved.iter().map(|row| row["solvable"] == "true"),
            swept.iter().map(|row| row["targets_reached"] == "1"),
        );
        let target = &sandbox.rows("sweep/targets.csv")[0];
        for name in
            ["share_of_hands", "share_of_deals", "share_of_deals_low", "share_of_deals_high"]
        {
            assert_eq!(sandbox.metric("census/summary.csv", name), target[name]);
        }
    }
}

#[test]
fn a_larger_sample_starts_with_a_smaller_one_of_its_seed() {
    let sandbox = Sandbox::replacing();
    let hands = |flags: &str| {
        sandbox.ok(&format!("census --deck 1-50 {flags} --out out"));
        sandbox.rows("out/hands.csv").into_iter().take(20).collect_vec()
    };
    assert_eq!(hands("--sample 20"), hands("--sample 500 --seed 0"));
    assert_ne!(hands("--sample 20"), hands("--sample 20 --seed 1"));
}

#[test]
fn every_output_of_a_sample_says_that_it_is_an_estimate() {
    let sandbox = Sandbox::replacing();
    for job in ["census --format csv,sqlite", "sweep"] {
        for (flags, is_estimate) in [("--sample 30", true), ("", false)] {
            let printed = sandbox.ok(&format!("{job} {flags} --out out"));
            let files = files(&sandbox.path("out"));
            let described = ["summary.csv", "datapackage.json", "index.html", "puzzles.sqlite"];
            let texts = described.iter().filter_map(|&name| files.get(name));
            for text in texts.map(|bytes| String::from_utf8_lossy(bytes)).chain([printed.into()]) {
                let says_so =
                    text.contains("An estimate from 30") || text.contains("is_estimate,1");
                assert_eq!(says_so, is_estimate, "{job}: {text}");
            }
        }
    }
}

#[test]
fn the_headline_of_a_sample_says_what_it_counts() {
    let printed = |flags: &str| Sandbox::new().ok(&format!("census --sample 10 {flags} --out out"));
    let many = printed("--targets 1-3");
    assert!(many.contains("Solvable puzzles") && !many.contains("Solvable deals"), "{many}");
    // Each deal leaves 48 cards.
    let drawn = printed("--game poker --draw-target");
    assert!(drawn.contains(" of 480 (") && drawn.contains("with the target's card"), "{drawn}");
}
