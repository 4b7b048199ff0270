//! The general engine, held to the reference solver and to the fast engine.

use std::collections::BTreeSet;

use itertools::Itertools;
use make24::{GradeOptions, Order, Position, Rules, SolveJob, Solver, Use, Verdict};
use proptest::prelude::*;

use crate::games::{any_rules, game, spelled};
use crate::house::{self, Number, Value};

pub fn solver(rules: &house::Rules, target: u32) -> Solver {
    let ours =
        Rules::default().with_ops(&rules.ops).unwrap().with_unary(&rules.unary.join(",")).unwrap();
    let ours = ours
        .with_join(rules.join)
        .with_order(if rules.fixed { Order::Fixed } else { Order::Any })
        .with_decimals(rules.decimals)
        .with_steps(rules.steps.parse().unwrap())
        .with_use(if rules.any { Use::Any } else { Use::All });
    Solver::new(ours.with_target(target).unwrap())
}

/// With tiers that take no work to place.
pub fn rater(rules: &house::Rules, target: u32) -> Solver {
    solver(rules, target).with_tiers("5,6,7".parse().unwrap())
}

pub fn position(numbers: &[Number]) -> Position {
    spelled(numbers).parse().unwrap()
}

pub fn wholes(values: &BTreeSet<Value>) -> Vec<u128> {
    let whole = values.iter().filter(|value| value.is_integer());
    whole.filter_map(|value| value.to_integer().try_into().ok()).collect()
}

/// Small targets, and some of any size that are made or only just missed.
pub fn targets(made: &[u128], pick: usize) -> Vec<u32> {
    let fitting = made.iter().filter(|&&value| value < 1_000_000_000).collect_vec();
    let picked = (1..4).filter_map(|turn| fitting.get(pick * turn % fitting.len().max(1)));
    [0, 1, 24]
        .into_iter()
        .chain(picked.flat_map(|&&value| [value as u32, value as u32 + 1]))
        .unique()
        .collect()
}

/// Each position that one step leaves, by the rules as they are written.
pub fn next_positions(numbers: &[Number], rules: &house::Rules) -> Vec<Vec<Number>> {
    let mut all = Vec::new();
    for places in (1..=numbers.len()).flat_map(|len| (0..numbers.len()).permutations(len)) {
        let (first, last) = (places[0], places[places.len() - 1]);
        if rules.fixed && !(places.is_sorted() && (rules.any || last - first < places.len())) {
            continue;
        }
        let taken = places.iter().map(|&at| numbers[at]).collect_vec();
        let results = match taken[..] {
            [(a, _)] => rules
                .unary
                .iter()
                .filter_map(|word| rules.unary_step(word, a))
                .filter(|&b| b != a)
                .chain(rules.written(&taken).into_iter().filter(|&b| b != a))
                .collect(),
            [(a, _), (b, _)] => rules
                .ops
                .chars()
                .filter_map(|op| rules.step(a, op, b))
                .chain(rules.written(&taken))
                .collect(),
            _ => rules.written(&taken),
        };
        for result in results {
            let kept = |&at: &usize| {
                if rules.fixed {
                    at <= first || at > last
                } else {
                    at == first || !places.contains(&at)
                }
            };
            let left = (0..numbers.len()).filter(kept);
            all.push(
                left.map(|at| if at == first { (result, false) } else { numbers[at] }).collect(),
            );
        }
    }
    all
}

/// The fewest steps that win, by trying all of them, unless that is more than `most`.
pub fn fewest_steps(
    numbers: &[Number],
    target: u32,
    rules: &house::Rules,
    most: u32,
) -> Option<u32> {
    let is_won = |left: &Vec<Number>| {
        (rules.any || left.len() == 1) && left.iter().any(|it| it.0 == i128::from(target).into())
    };
    let mut reached = vec![numbers.to_vec()];
    for steps in 0..most {
        if reached.iter().any(is_won) {
            return Some(steps);
        }
        let next = reached.iter().flat_map(|left| next_positions(left, rules));
        reached = next
            .update(|left| left.sort_by_key(|&it| (!rules.fixed).then_some(it)))
            .unique()
            .collect();
    }
    reached.iter().any(is_won).then_some(most)
}

/// The numbers of a position as it prints.
pub fn numbers_of(position: &str) -> Vec<Number> {
    let number = |text: &str| (text.parse().unwrap(), !text.contains(['/', '-']));
    position.split(' ').map(number).collect()
}

proptest! {
    #![proptest_config(crate::seeded(150))]

    #[test]
    fn the_steps_left_are_the_fewest((rules, mut numbers) in game(), pick in 0..10_000_usize) {
        numbers.truncate(4);
        let made = wholes(&house::values(&numbers, &rules));
        let target = *targets(&made, pick).iter().rev().nth(1).unwrap();
        let moves = solver(&rules, target).moves(&position(&numbers)).unwrap();
        prop_assert!(moves.iter().all(|it| it.wins == it.steps_left.is_some()));
        for it in moves.iter().filter(|it| it.wins).cycle().skip(pick % 50).take(4) {
            let mut left = numbers_of(&it.left.to_string());
            // With no digit left to join, a result prints as a card does.
            let has_digits = rules.decimals || left.iter().filter(|it| it.0 < 10.into() && it.1).count() > 1;
            left.iter_mut().for_each(|it| it.1 &= has_digits);
            let steps = it.steps_left.filter(|&steps| steps <= 3);
            prop_assert_eq!(steps, fewest_steps(&left, target, &rules, 3), "{} = {}", it.left, target);
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn verdicts_solutions_and_tags_agree_with_the_reference((rules, numbers) in game(), pick in 0..10_000_usize) {
        let (made, extras) = (wholes(&house::values(&numbers, &rules)), rules.extras());
        let narrower = extras.iter().copied().powerset().map(|some| {
            let made = wholes(&house::values(&numbers, &rules.with_only(&some)));
            (some, made)
        });
        let narrower = narrower.collect_vec();
        for target in targets(&made, pick) {
            let is_rated = target > 0 && numbers.len() <= 5 && numbers.iter().all(|&(_, is_dealt)| is_dealt) && numbers.len() > 1;
            let (solver, wanted) = (if is_rated { rater(&rules, target) } else { solver(&rules, target) }, u128::from(target));
            let solutions = SolveJob::default().run(&solver, make24::Numbers::Position(&position(&numbers), &())).unwrap();
            let solved = solutions.solved();
            prop_assert_eq!(!solved.solutions.is_empty(), made.contains(&wanted), "{}", target);
            let Some(text) = solved.solutions.first() else {
                let nearest = made.iter().copied().min_by_key(|&value| (value.abs_diff(wanted), value));
                prop_assert_eq!(solutions.nearest().ok().map(|nearest| nearest.value), nearest);
                continue;
            };
            prop_assert_eq!(house::work_out(text, &rules).0, Value::from(i128::from(target)), "{}", text);
            if rules.any {
                let makes = |some: &Vec<Number>| wholes(&house::values(some, &rules)).contains(&wanted);
                let fewest = numbers.iter().copied().powerset().skip(1).find(makes);
                prop_assert_eq!(solved.fewest_cards, fewest.map(|some| some.len()));
            }
            let enough = narrower.iter().filter(|(_, made)| made.contains(&wanted)).map(|(some, _)| some).collect_vec();
            let needed = extras.iter().copied().filter(|extra| enough.iter().all(|some| some.contains(extra)));
            let tags = solved.tags.iter().map(|tag| tag.as_str());
            let tags = tags.filter(|tag| solved.difficulty.is_none() || extras.contains(tag));
            prop_assert_eq!(tags.collect_vec(), needed.collect_vec());
            if numbers.len() > 1 && numbers.iter().all(|&(_, is_dealt)| is_dealt) {
                let cards = numbers.iter().map(|(card, _)| card.to_integer() as u32).collect_vec();
                let mut options = GradeOptions::default();
                options.check_steps = true;
                for reply in [text.clone(), solutions.steps(0).join("\n")].into_iter().filter(|reply| !reply.is_empty()) {
                    let grade = solver.grade(&cards, &reply, options).unwrap();
                    let found = (grade.verdict, grade.first_false_step, grade.first_dead_step);
                    prop_assert_eq!(found, (Verdict::Solved, None, None), "{}", reply);
                }
                // With no rating, it has as few kinds of extra as any solution.
                if solved.difficulty.is_some() {
                    continue;
                }
                let fewest = narrower.iter().find(|(_, made)| made.contains(&wanted)).unwrap().0.len();
                let uses = |extra: &&str| match *extra {
                    "power" => text.contains('^'),
                    "root" => text.contains("sqrt"),
                    "factorial" => text.contains('!'),
                    "negation" => text.contains("(-"),
                    "decimal" => text.contains('.'),
                    _ => {
                        let written = text.split(|c: char| !c.is_ascii_digit() && c != '.').filter(|it| it.replace('.', "").len() > 1);
                        written.counts().into_iter().any(|(it, count)| count > numbers.iter().filter(|(card, _)| card.to_string() == it).count())
                    }
                };
                prop_assert_eq!(extras.iter().copied().filter(uses).count(), fewest, "{}", text);
            }
        }
    }

    #[test]
    fn moves_are_the_references_and_hints_end_the_game((rules, mut numbers) in game(), pick in 0..10_000_usize) {
        numbers.truncate(4);
        let made = wholes(&house::values(&numbers, &rules));
        let target = *targets(&made, pick).iter().rev().nth(pick % 2).unwrap();
        let (solver, wanted) = (solver(&rules, target), Value::from(i128::from(target)));
        let name = |mut left: Vec<Value>| {
            if !rules.fixed {
                left.sort();
            }
            left.iter().join(" ")
        };
        let expected = next_positions(&numbers, &rules).into_iter().map(|left| {
            (name(left.iter().map(|&(value, _)| value).collect()), house::values(&left, &rules).contains(&wanted))
        });
        let moves = solver.moves(&position(&numbers)).unwrap();
        let found = moves.iter().map(|it| (it.left.to_string().split(' ').map(|n| n.parse::<Value>().unwrap()).join(" "), it.wins));
        prop_assert_eq!(found.into_grouping_map().max(), expected.into_grouping_map().max());
        prop_assert!(moves.iter().map(|it| it.to_json()).all_unique() && moves.is_sorted_by_key(|it| !it.wins));
        for it in &moves {
            let read_back = SolveJob::default().run(&solver, make24::Numbers::Position(&it.left.to_string().parse().unwrap(), &()));
            prop_assert_eq!(read_back.unwrap().count() > 0, it.wins, "{}", it.left);
        }

        let is_won = |left: &Position| {
            let numbers = left.to_string().split(' ').map(|n| n.parse::<Value>().unwrap()).collect_vec();
            numbers.contains(&wanted) && (rules.any || numbers.len() == 1)
        };
        let hint = |left: &Position| Some(solver.moves(&left.to_string().parse().unwrap()).unwrap().first()?.left.clone());
        let mut game = std::iter::successors(Some(position(&numbers)), hint).take(30);
        prop_assert_eq!(game.any(|left| is_won(&left)), made.contains(&target.into()));
    }
}

proptest! {
    #![proptest_config(crate::seeded(120))]

    /// No number here can be joined, so `--join` only changes the engine.
    #[test]
    fn it_agrees_with_the_fast_engine(
        cards in prop::collection::vec(prop_oneof![10..=14_u32, 10..=100_u32], 2..=6),
        digit in 0..=9_u32,
        target in 1..2000_u32,
        ops in prop::sample::select(vec!["+-*/", "+-*", "+*/", "+-", "*/", "+*"]),
        steps in prop::sample::select(vec!["rational", "whole", "integer"]),
        any in any::<bool>(),
    ) {
        let rules = |join| house::Rules { ops: ops.to_owned(), unary: vec![], join, decimals: false, fixed: false, steps, any, bounded: false };
        let (cards, mut job) = ([&cards[1..], &[digit]].concat(), SolveJob::default());
        job.limit = Some(1);
        let [fast, general] = [false, true].map(|join| {
            let solver = solver(&rules(join), target);
            let solutions = job.run(&solver, &cards).unwrap();
            (solutions.count() > 0, solutions.solved().fewest_cards, solutions.nearest().unwrap().value)
        });
        prop_assert_eq!(fast, general);
    }

    #[test]
    fn a_large_hand_that_has_a_solution_is_never_called_unsolvable(
        rules in any_rules(),
        cards in prop::collection::vec(prop_oneof![1..=2_u32, 0..=30_u32], 9..=14),
        choices in prop::collection::vec(0..100_usize, 14),
    ) {
        let ops = rules.ops.chars().collect_vec();
        let mut steps = cards[1..].iter().zip(choices);
        let made = steps.try_fold(Value::from(i128::from(cards[0])), |value, (&card, choice)| {
            let results = (0..ops.len()).filter_map(|turn| rules.step(value, ops[(choice + turn) % ops.len()], i128::from(card).into()));
            results.into_iter().find(|result| result.is_integer() && (0..5000).contains(result.numer()))
        });
        if let Some(target) = made {
            let solver = solver(&rules, target.to_integer() as u32);
            if let Ok(solved) = solver.solve(&cards) {
                let grade = solver.grade(&cards, &solved.solutions[0], GradeOptions::default()).unwrap();
                prop_assert_eq!((grade.verdict, house::work_out(&solved.solutions[0], &rules).0), (Verdict::Solved, target));
            }
        }
    }
}

#[test]
fn large_hands_are_solved_or_proved_unsolvable() {
    let solve = |cards: &[u32], target: u32, ops: &str| {
        let rules = Rules::default().with_target(target).unwrap().with_ops(ops).unwrap();
        Solver::new(rules).solve(cards).map(|solved| solved.solutions.len()).ok()
    };
    let many = (1..=100).collect_vec();
    assert_eq!(solve(&many, 987_654_321, "+-*/"), Some(1));
    assert_eq!(solve(&many[..30], 301, "+-"), Some(1));
    // By parity, by size, and by a search of the few different groups: nine ones make 27 at most.
    assert_eq!(solve(&many[..30], 300, "+-"), Some(0));
    assert_eq!(solve(&many[..30], 400, "+*"), Some(0));
    assert_eq!(solve(&[1; 9], 999, "+-*/"), Some(0));
    assert_eq!([27, 28].map(|target| solve(&[1; 9], target, "+-*/")), [Some(1), Some(0)]);
    assert_eq!(solve(&many[1..10], 999_983, "+-*/"), Some(0));
    assert_eq!(solve(&many[1..14], 999_999_937, "+*/"), None);
}

#[test]
fn the_bound_is_a_rule_of_the_game() {
    let solvable = |cards: &[u32], ops: &str| {
        let rules = Rules::default().with_ops(ops).unwrap().with_order(Order::Fixed);
        !Solver::new(rules.with_target(10).unwrap()).solve(cards).unwrap().solutions.is_empty()
    };
    assert!(solvable(&[10, 18, 10, 17], "/^") && !solvable(&[10, 19, 10, 18], "/^"));
}
