//! Distinct solutions and ratings under house rules, held to their reference and to the plain rules'.

use itertools::Itertools;
use make24::{GradeOptions, Solved, Solver, Tag, Verdict};
use proptest::prelude::*;

use crate::distinct::Expressions;
use crate::games::{any_rules, card};
use crate::general::solver;
use crate::house::{self, Number, Value};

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

/// With tiers that take no work to place.
fn rater(rules: &house::Rules, target: u32) -> Solver {
    solver(rules, target).with_tiers("5,6,7".parse().unwrap())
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
        for narrower in fewer.map(|some| rules.with_only(&some)).chain([ordered]) {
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
