//! Sweeps under every rule, and complete answers for large hands.

use itertools::Itertools;
use make24::{Error, GradeOptions, Observer, Rules, Solver, Steps, SweepJob, Verdict};
use proptest::prelude::*;

use crate::games::{any_rules, flags};
use crate::house;
use crate::sandbox::{Sandbox, column};

proptest! {
    #![proptest_config(crate::seeded(40))]

    #[test]
    fn a_sweep_and_a_census_of_a_deck_agree_with_the_reference(
        rules in any_rules(),
        deck in prop::sample::select(vec!["0-2,9", "1x2,3x1,4x3,12x1", "10-12"]),
        memory in prop::sample::select(vec!["9M", "256M"]),
    ) {
        let (sandbox, cards) = (Sandbox::new(), if rules.unary.len() > 1 || rules.decimals { 3 } else { 4 });
        let job = format!("--cards {cards} --deck {deck} --targets 0-70,720 {} --memory {memory} --threads 2", flags(&rules));
        sandbox.ok(&format!("sweep {job} --missed --out sweep"));
        sandbox.ok(&format!("census {job} --only unsolvable --out census"));
        let mut unsolvable = Vec::new();
        for row in sandbox.rows("sweep/reach.csv") {
            let hand = row["hand"].split(' ').map(|card| (card.parse().unwrap(), true)).collect_vec();
            let made = house::values(&hand, &rules);
            let expected = (0..=70).chain([720]).filter(|&target| !made.contains(&target.into())).collect_vec();
            let missed = row["missed"].split_whitespace().flat_map(|run| {
                let (first, last) = run.split_once('-').unwrap_or((run, run));
                first.parse::<i128>().unwrap()..=last.parse().unwrap()
            });
            prop_assert_eq!(&missed.collect_vec(), &expected, "{}", row["hand"]);
            unsolvable.extend(expected.iter().map(|target| format!("{} {target}", row["hand"])));
        }
        let listed = sandbox.rows("census/hands.csv").into_iter().map(|row| format!("{} {}", row["hand"], row["target"]));
        prop_assert_eq!(listed.collect_vec(), unsolvable);
    }
}

#[test]
fn only_keeps_the_rows_of_hands_that_make_every_target_or_miss_one() {
    let sandbox = Sandbox::new();
    let job = "sweep --cards 3 --deck 1-6 --targets 1-6 --missed";
    sandbox.ok(&format!("{job} --out all"));
    let (solvable, unsolvable): (Vec<_>, Vec<_>) =
        sandbox.rows("all/reach.csv").into_iter().partition(|row| row["missed"].is_empty());
    for (only, rows) in [("solvable", solvable), ("unsolvable", unsolvable)] {
        sandbox.ok(&format!("{job} --only {only} --out {only}"));
        assert!(!rows.is_empty());
        assert_eq!(sandbox.rows(&format!("{only}/reach.csv")), rows);
        assert_eq!(sandbox.read(&format!("{only}/targets.csv")), sandbox.read("all/targets.csv"));
    }
    for shard in 1..=2 {
        sandbox.ok(&format!("{job} --only solvable --shard {shard}/2 --out {shard}"));
    }
    sandbox.ok("merge 1 2 --out merged");
    sandbox.assert_same("merged", "solvable");
    sandbox.run(&format!("{job} --only solvable --out all")).refuses(&["--replace"]);
}

#[test]
fn nine_cards_get_a_verdict_from_every_command() {
    let sandbox = Sandbox::new();
    let (hand, hard) = ("1 2 3 4 5 6 7 8 9", "2 3 5 7 11 13 17 19 23");
    sandbox.run(&format!("solve {hand} --use any --target 38103")).exits(1).says(&["No solution"]);
    sandbox.write(
        "in.csv",
        format!("hand,target,reply\n{hand},38103,no solution\n{hand},38102,no solution\n"),
    );
    sandbox.ok("analyze in.csv --use any --out audit.csv");
    assert_eq!(column(&sandbox.rows("audit.csv"), "solvable"), ["false", "true"]);
    sandbox.ok("grade in.csv --use any --out graded.csv");
    assert_eq!(column(&sandbox.rows("graded.csv"), "verdict"), ["unsolvable", "missed_solution"]);

    // Random steps do not find this one, and its solution is the same with any threads or memory.
    let solve = |flags: &str| sandbox.ok(&format!("solve {hard} --target 2000010 {flags}"));
    let solution = solve("--threads 1");
    assert_eq!(solve("--threads 3 --memory 16M"), solution);
    let solver = Solver::new(Rules::default().with_target(2000010).unwrap());
    let cards = hard.split(' ').map(|card| card.parse().unwrap()).collect_vec();
    assert_eq!(
        solver.grade(&cards, &solution, GradeOptions::default()).unwrap().verdict,
        Verdict::Solved
    );
}

#[test]
fn large_hands_are_sharded_and_sampled() {
    let sandbox = Sandbox::new();
    let job = "sweep --cards 12 --deck 1-2 --targets 1-90 --per-hand";
    sandbox.ok(&format!("{job} --out whole"));
    // Twelve ones make at most 3 * 3 * 3 * 3.
    assert_eq!(sandbox.rows("whole/reach.csv")[0]["hand"], ["1"; 12].join(" "));
    assert_eq!(sandbox.rows("whole/targets.csv")[81]["solvable_hands"], "12");
    assert_eq!(sandbox.metric("whole/summary.csv", "deals"), "4096");
    for shard in 1..=2 {
        sandbox.ok(&format!("{job} --shard {shard}/2 --out {shard}"));
    }
    sandbox.ok("merge 1 2 --out merged");
    sandbox.assert_same("merged", "whole");
    sandbox.ok("sweep --cards 11 --deck 1-13x4 --holding 3:11-13 --order fixed --sample 20 --targets 24 --out sample");
    assert_eq!(sandbox.metric("sample/summary.csv", "solvable_puzzles"), "20");
}

#[test]
fn a_search_that_gives_up_names_an_effort_that_is_enough() {
    let sandbox = Sandbox::new();
    for job in [
        "solve 1 2 3 4 5 6 7 8 9 --use any --target 38103",
        "sweep --cards 9 --deck 1-9x1 --use any --target 38103",
    ] {
        let run = sandbox.run(&format!("{job} --effort 0.001")).exits(2).says(&[
            "no verdict",
            "roughly",
            "--effort 1",
        ]);
        assert!(run.out.is_empty());
    }
    // Neither the threads nor a smaller memory move the limit.
    let refusal = |flags: &str| {
        let job = "sweep --cards 9 --deck 1-9x1 --targets 1-100000 --effort 0.01";
        sandbox.run(&format!("{job} {flags}")).exits(2).says(&["--effort"]).err
    };
    assert_eq!(refusal("--threads 1"), refusal("--threads 3 --memory 24M"));
    sandbox.run("solve 1 2 --effort 0").refuses(&["--effort", "above 0"]);
    let fours = "sweep --game four-fours --cards 12 --deck 3-9";
    sandbox.run(fours).refuses(&["--memory", "fewer cards"]);
}

#[test]
fn a_complete_search_can_be_cancelled() {
    struct Impatient(std::time::Instant);
    impl Observer for Impatient {
        fn is_cancelled(&self) -> bool {
            self.0.elapsed().as_millis() > 300
        }
    }
    let rules = Rules::default().with_cards(12).unwrap().with_deck("2-13x1").unwrap();
    let solver = Solver::new(rules.with_targets("999999937").unwrap()).with_effort(1000.0);
    let swept = SweepJob::default().run(&solver, &Impatient(std::time::Instant::now()));
    assert!(matches!(swept, Err(Error::Cancelled)));
}

#[test]
fn a_long_census_says_so_first() {
    struct Listener(std::sync::Mutex<Vec<String>>);
    impl Observer for Listener {
        fn notice(&self, text: &str) {
            self.0.lock().unwrap().push(text.to_owned());
        }

        fn is_cancelled(&self) -> bool {
            true
        }
    }
    let notices = |cards: usize| {
        let (mut job, listener) = (make24::CensusJob::default(), Listener(Default::default()));
        job.only = Some(make24::Only::Unsolvable);
        let solver = Solver::new(Rules::default().with_cards(cards).unwrap());
        assert!(job.run(&solver, &listener, |_, _| std::ops::ControlFlow::Continue(())).is_err());
        listener.0.into_inner().unwrap().concat()
    };
    assert!(
        notices(8).contains("minutes") && notices(8).contains("sweep") && notices(6).is_empty()
    );
}

#[test]
fn decimals_are_read_as_people_write_them() {
    let verdict = |rules: Rules, cards: &[u32], target: u32, reply: &str| {
        let solver = Solver::new(rules.with_target(target).unwrap());
        solver.grade(cards, reply, GradeOptions::default()).unwrap().verdict
    };
    let (fours, points) =
        (Rules::game("four-fours").unwrap(), Rules::default().with_decimals(true));
    for reply in [
        "4 / .4~ + 4 + 4",
        "The answer is 4/0.4~ + 4 + 4 = 17.",
        "4 / .4\u{305} + 4 + 4",
        "4 / 0.4\u{307} + 4 + 4",
        r"\boxed{\frac{4}{0.\overline{4}} + 4 + 4}",
        r"<answer>4 \div .\dot4 + 4 + 4</answer>",
        "4 / 0.(4) + 4 + 4",
        "4 / .4~ = 9, 9 + 4 = 13, 13 + 4 = 17",
    ] {
        assert_eq!(verdict(points.clone(), &[4; 4], 17, reply), Verdict::Solved, "{reply}");
        assert_ne!(verdict(Rules::default(), &[4; 4], 17, reply), Verdict::Solved, "{reply}");
    }
    for (rules, cards, target, reply, expected) in [
        (&points, &[4, 4, 4, 4][..], 17, "4 / .4 + 4 + 4", Verdict::WrongValue),
        (&points, &[4, 4, 4, 4], 17, "4 / .4... + 4 + 4", Verdict::IllegalOperation),
        (&points, &[4, 4, 4, 4], 15, "4.4 / .4 + 4", Verdict::WrongCards),
        (&fours, &[4, 4, 4, 4], 15, "4.4 / .4 + 4", Verdict::Solved),
        (&fours, &[4, 4, 4, 4], 10, "4.4~ / .4~ * 4", Verdict::WrongValue),
        (&fours, &[12, 3], 25, "3 / .12", Verdict::WrongCards),
        (&fours, &[0, 4, 1], 25, "1 / .04", Verdict::Solved),
        (&points, &[4, 9, 4, 9], 10, "4 / 9 = 4/9, 4/9 * 9 = 4, 4 / .4 = 10", Verdict::Solved),
        (&points.clone().with_steps(Steps::Whole), &[4, 4], 10, "4 / .4", Verdict::Solved),
        (
            &points.clone().with_steps(Steps::Whole),
            &[4, 4, 5],
            4,
            "(.4 + .4) * 5",
            Verdict::IllegalStep,
        ),
    ] {
        assert_eq!(verdict(rules.clone(), cards, target, reply), expected, "{reply}");
    }
}

#[test]
fn integer_steps_may_be_negative_and_rate_as_whole_ones_do() {
    let solver = |steps: Steps| Solver::new(Rules::default().with_steps(steps));
    let verdict = |steps: Steps, cards: [u32; 4], reply: &str| {
        solver(steps).grade(&cards, reply, GradeOptions::default()).unwrap().verdict
    };
    let negative = "(4 - 8) * (1 - 7)";
    assert_eq!(verdict(Steps::Integer, [1, 4, 7, 8], negative), Verdict::Solved);
    assert_eq!(verdict(Steps::Whole, [1, 4, 7, 8], negative), Verdict::IllegalStep);
    assert_eq!(verdict(Steps::Integer, [3, 3, 8, 8], "8 / (3 - 8 / 3)"), Verdict::IllegalStep);
    for hand in (1..=9).combinations_with_replacement(4) {
        assert_eq!(
            solver(Steps::Integer).solve(&hand).unwrap(),
            solver(Steps::Whole).solve(&hand).unwrap()
        );
    }
    assert!(solver(Steps::Integer).rules().to_toml().contains("format_version = 4"));
}
