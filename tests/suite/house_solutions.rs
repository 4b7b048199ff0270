//! Distinct solutions and ratings under house rules, held to their reference and to the plain rules'.

use itertools::Itertools;
use make24::{GradeOptions, Rules, Solved, Solver, Tag, Use, Verdict};
use proptest::prelude::*;

use crate::distinct::Expressions;
use crate::games::{any_rules, card};
use crate::general::rater;
use crate::house::{self, Number, Value};
use crate::sandbox::{Sandbox, csv_rows};

/// Rules, and as many cards as the reference takes quickly under them.
fn game() -> impl Strategy<Value = (house::Rules, Vec<Number>)> {
    any_rules().prop_flat_map(|rules| {
        let most = match rules.unary.len()
            + usize::from(rules.decimals)
            + usize::from(rules.ops.len() > 2 && !rules.fixed)
        {
            0 => 5,
            1 | 2 if !rules.decimals => 4,
            _ => 3,
        };
        (Just(rules), prop::collection::vec(card(), most - 1..=most))
    })
}

fn cards(numbers: &[Number]) -> Vec<u32> {
    numbers.iter().map(|(card, _)| card.to_integer() as u32).collect()
}

fn assert_each_has_its_rank(solver: &Solver, solved: &Solved, most: usize) {
    let mut options = GradeOptions::default();
    options.rank = true;
    let step = solved.solutions.len().div_ceil(most).max(1);
    for (rank, text) in (1..).zip(&solved.solutions).step_by(step) {
        let grade = solver.grade(&solved.hand, text, options).unwrap();
        assert_eq!(
            (grade.verdict, grade.rank),
            (Verdict::Solved, Some(rank)),
            "{text}: {solved:?}"
        );
    }
}

#[test]
fn steps_that_pass_through_the_target_are_one_answer() {
    let solver = Solver::new(Rules::default().with_use(Use::Any));
    for (reply, verdict) in [
        ("4 * 6 = 24\n24 + 7 = 31\n31 - 7 = 24", Verdict::Solved),
        ("4 * 6 = 24\n24 + 7 = 30\n30 - 7 = 24", Verdict::FalseStep),
        ("4 * 6 = 24\n24 + 8 = 32\n32 - 8 = 24", Verdict::Unclear),
    ] {
        let grade = solver.grade(&[4, 6, 7, 7], reply, GradeOptions::default()).unwrap();
        assert_eq!(grade.verdict, verdict, "{reply}");
    }
}

/// Each is a case of the definition: its rules, its hand, its target, and its number of solutions.
#[test]
fn signs_and_steps_that_change_nothing_make_no_new_solution() {
    let sandbox = Sandbox::new();
    for (puzzle, solutions) in [
        ("1 2 --target 3 --ops + --unary neg,sqrt,fact", 1),
        ("1 5 --target 5 --ops *^", 1),
        ("2 4 --target 16 --ops ^ --unary neg", 2),
        ("1 4 6 --target 24 --ops */^ --unary neg", 1),
        ("0 5 7 --target 8 --ops +* --unary fact", 1),
        ("3 1 2 3 --target 3 --ops +- --order fixed", 2),
    ] {
        let listed = sandbox.ok(&format!("solve {puzzle}"));
        assert_eq!(listed.lines().count(), solutions, "{puzzle}: {listed}");
    }
}

#[test]
fn a_census_lists_solutions_that_grade_with_their_own_ranks() {
    let sandbox = Sandbox::new();
    let rules = "--cards 3 --ops +-*/^ --unary neg,sqrt,fact --join --decimals --deck 0-4";
    sandbox.ok(&format!("census {rules} --format csv,jsonl --out out"));
    let graded = csv_rows(&sandbox.ok(&format!("grade out/solutions.jsonl --rank {rules}")));
    assert_eq!(graded.len().to_string(), sandbox.metric("out/summary.csv", "solutions"));
    assert!(graded.len() > 500 && graded.iter().all(|row| row["verdict"] == "solved"));
    assert!(graded.iter().all(|row| row["rank"] == row["input_rank"]));
}

#[test]
fn a_census_says_what_the_extras_gain() {
    let sandbox = Sandbox::new();
    let printed = sandbox.ok("census --ops +-*/^ --join --out out");
    assert!(printed.contains("Gained by extras    36 (404 solvable with none)"), "{printed}");
    let figures = ["gained_by_extras", "tag_power", "tag_join"];
    assert_eq!(figures.map(|name| sandbox.metric("out/summary.csv", name)), ["36", "3", "21"]);
}

#[test]
fn a_set_takes_every_filter_and_an_audit_gives_its_tiers() {
    let sandbox = Sandbox::new();
    let filters =
        "--balance-tiers --solutions 2.. --without-tag fraction,branching,root --sort difficulty";
    for rules in [
        "--game make10-ordered --unary neg,sqrt --targets 5-15",
        "--ops +-*/^ --unary sqrt --targets 10-40 --use any --split a=0.5,b=0.5",
    ] {
        sandbox.ok(&format!("dataset {rules} {filters} --size 40 --out set --replace"));
        let file = sandbox.names("set").into_iter().find(|name| name.ends_with(".jsonl")).unwrap();
        let rows = csv_rows(&sandbox.ok(&format!("analyze set/{file}")));
        assert_eq!(
            rows.iter().counts_by(|row| &row["tier"]).values().all_equal_value(),
            Ok(&(rows.len() / 4))
        );
        for row in &rows {
            let [tier, count, difficulty] = ["tier", "solutions", "difficulty"]
                .map(|name| (&row[name], &row[&format!("input_{name}")]));
            assert!(
                tier.0 == tier.1
                    && count.0 == count.1
                    && difficulty.0 == difficulty.1
                    && count.0 != "1",
                "{row:?}"
            );
            assert!(!row["solution"].contains("sqrt"), "{row:?}");
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn counts_ranks_and_tags_agree_with_the_reference((rules, numbers) in game(), other in 3..40_u32) {
        let (all, hand) = (Expressions::of(&numbers, &rules), cards(&numbers));
        for target in [1, 2, 24, hand[0].max(1), other].into_iter().unique() {
            let (solver, wanted) = (rater(&rules, target), Value::from(i128::from(target)));
            let solved = solver.solve(&hand).unwrap();
            prop_assert_eq!(solved.solutions.len(), all.solutions(target).len(), "{:?}", solved);
            for text in &solved.solutions {
                prop_assert_eq!(house::work_out(text, &rules).0, wanted, "{}", text);
            }
            assert_each_has_its_rank(&solver, &solved, 12);
            let makes = |rules: house::Rules| house::values(&numbers, &rules).contains(&wanted);
            let without = |ops: &str| house::Rules { ops: rules.ops.replace(|op| ops.contains(op), ""), ..rules.clone() };
            let steps = if rules.steps == "rational" { "integer" } else { rules.steps };
            let facts = [
                (Tag::Fraction, !makes(house::Rules { steps, ..rules.clone() })),
                (Tag::Division, !makes(without("/"))),
                (Tag::Additive, makes(without("*/").with_only(&[]))),
            ];
            for (tag, is_so) in facts.into_iter().filter(|_| !solved.solutions.is_empty()) {
                prop_assert_eq!(solved.tags.contains(&tag), is_so, "{} of {:?}", tag, solved);
            }
        }
    }

    #[test]
    fn wider_rules_never_lower_a_count_or_raise_a_difficulty(
        rules in any_rules(),
        numbers in prop::collection::vec(card(), 3..=5),
        target in 1..30_u32,
    ) {
        let hand = &cards(&numbers)[..numbers.len().min(if rules.extras().len() > 2 { 4 } else { 5 })];
        let (wide, extras) = (rater(&rules, target).solve(hand).unwrap(), rules.extras());
        let fewer = extras.iter().copied().combinations(extras.len().max(1) - 1).chain([Vec::new()]);
        let ordered = house::Rules { fixed: true, ..rules.clone() };
        let narrower = fewer.map(|some| rules.with_only(&some)).chain([ordered]);
        for narrower in narrower.filter(|it| !it.ops.is_empty()) {
            let narrow = rater(&narrower, target).solve(hand).unwrap();
            prop_assert!(narrow.solutions.len() <= wide.solutions.len(), "{:?} {:?}", narrow, wide);
            prop_assert!(narrow.difficulty.is_none() || narrow.difficulty >= wide.difficulty, "{:?} {:?}", narrow, wide);
        }
    }

    /// Negation adds no core to the plain rules, so the two engines must rate alike.
    #[test]
    fn an_extra_that_adds_nothing_changes_no_rating(
        numbers in prop::collection::vec(card(), 2..=5),
        ops in prop::sample::select(vec!["+-*/", "+-*", "+-"]),
        steps in prop::sample::select(vec!["rational", "whole"]),
        any in prop::bool::weighted(0.3),
        target in 1..30_u32,
    ) {
        let plain = house::Rules { ops: ops.to_owned(), unary: Vec::new(), join: false, decimals: false, fixed: false, steps, any, bounded: false };
        let solvers = [rater(&plain, target), rater(&plain.with_only(&["negation"]), target)];
        let [a, b] = solvers.each_ref().map(|solver| solver.solve(&cards(&numbers)).unwrap());
        prop_assert_eq!((a.solutions.len(), a.difficulty, &a.tags), (b.solutions.len(), b.difficulty, &b.tags));
        assert_each_has_its_rank(&solvers[0], &a, 30);
        assert_each_has_its_rank(&solvers[1], &b, 30);
    }
}
