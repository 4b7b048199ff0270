use itertools::Itertools;
use make24::{Grade, GradeJob, GradeOptions, Output, Solver, Verdict};
use proptest::prelude::*;
use proptest::sample::select;

use crate::engine::{any_rules, rules_like};
use crate::sandbox::{Sandbox, column, csv_rows, json_rows, project};
use crate::{reference, seeded};

fn grade(cards: &[u32], reply: &str) -> Grade {
    Solver::default().grade(cards, reply, GradeOptions::default()).unwrap()
}

#[test]
fn every_case_gets_its_verdict() {
    let sandbox = Sandbox::new();
    let read = |name| std::fs::read_to_string(project("tests/fixtures").join(name)).unwrap();
    let cases = json_rows(&["answers.jsonl", "replies.jsonl", "readings.jsonl"].map(read).concat());
    let mut graded = Vec::new();
    for (flags, group) in cases.iter().into_group_map_by(|case| case["flags"].as_str().unwrap()) {
        let run = sandbox.pipe(group.iter().join("\n"), &format!("grade - --format jsonl {flags}"));
        graded.extend(json_rows(&run.exits(0).out));
    }
    assert_eq!(graded.len(), cases.len());
    let wrong = graded.iter().filter(|row| row["verdict"] != row["expected"]).join("\n");
    assert!(wrong.is_empty(), "{wrong}");
}

#[test]
fn the_summary_counts_replies_and_puzzles() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "hand,reply\n4 6,4+6\n6 4,4*6\n3 8,8/3\n1 1,None\nx,1+1\n");
    let rows = csv_rows(&sandbox.run("grade in.csv --summary scores.csv").exits(1).out);
    assert_eq!(column(&rows, "correct"), ["false", "true", "false", "true", ""]);
    assert_eq!(column(&rows, "value"), ["10", "24", "8/3", "", ""]);
    let figures = ["rows", "unreadable", "accuracy", "puzzles", "puzzles_solved", "wrong_value"];
    assert_eq!(
        figures.map(|name| sandbox.metric("scores.csv", name)),
        ["5", "1", "0.5", "3", "2", "2"]
    );

    let (input, output) = (sandbox.path("in.csv"), sandbox.path("out.csv"));
    let scores = GradeJob::new(input).write(&Solver::default(), &Output::to(output), &());
    assert_eq!(scores.unwrap().verdicts[&Verdict::Unsolvable], 1);
    assert_eq!(sandbox.rows("out.csv"), rows);
}

#[test]
fn a_wrong_answer_is_still_a_successful_run() {
    let rows = csv_rows(&Sandbox::new().ok("grade --hand '4 6' --answer -4+6"));
    assert_eq!(column(&rows, "verdict"), ["illegal_operation"]);
}

#[test]
fn an_answer_key_is_not_taken_for_the_replies() {
    let sandbox = Sandbox::new();
    for (header, rival) in [
        ("hand,answer,model_response,n", "'model_response'"),
        ("hand,solution,gpt,solvable", "'gpt'"),
    ] {
        sandbox
            .pipe(format!("{header}\n4 6,4*6,4+6,1"), "grade -")
            .refuses(&[rival, "--answer-column"]);
    }
}

#[test]
fn the_limits_are_as_stated() {
    let nested = |levels: usize| format!("{}4*6{}", "(".repeat(levels), ")".repeat(levels));
    assert_eq!(grade(&[4, 6], &nested(10_000)).verdict, Verdict::Solved);
    assert!(grade(&[4, 6], &nested(10_001)).reason.contains("10,000 levels"));
    let padded = |bytes: usize| format!("{}\n4*6", "a".repeat(bytes - 4));
    assert_eq!(grade(&[4, 6], &padded(2_000_000)).verdict, Verdict::Solved);
    assert!(grade(&[4, 6], &padded(2_000_001)).reason.contains("2,000,000 bytes"));

    let many = [vec![1_000_000_000; 998], vec![4, 6]].concat();
    let reply = format!("4*6{}{}", "*1000000000".repeat(499), "/1000000000".repeat(499));
    assert_eq!(grade(&many, &reply).verdict, Verdict::Solved);
    assert!(Solver::default().grade(&[1; 1001], "1", GradeOptions::default()).is_err());
}

#[test]
fn values_stay_exact_on_both_sides_of_64_bits() {
    let large = 999_999_999;
    for cards in [&[large, large][..], &[large, large, 9], &[large, large, 99], &[9; 18], &[9; 20]]
    {
        let product: u128 = cards.iter().map(|&card| u128::from(card)).product();
        assert_eq!(grade(cards, &cards.iter().join("*")).value, Some(product.to_string()));
        let quotient = format!("1/{}", cards.iter().join("/"));
        assert_eq!(grade(&[&[1], cards].concat(), &quotient).value, Some(format!("1/{product}")));
    }
}

const PIECES: &[&str] = &[
    "1",
    "2",
    "3",
    "8",
    "24",
    "0",
    "2.67",
    "+",
    "-",
    "*",
    "/",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "=",
    " ",
    "\n",
    ",",
    ".",
    "!",
    "^",
    "x",
    "×",
    "（",
    "\\frac",
    "\\boxed{",
    "\\",
    "<answer>",
    "</answer>",
    "Answer:",
    "no solution",
    "**",
    "<think>",
    "</think>",
    "FINAL:",
    "solution:",
    " since ",
    "~",
    "`",
    "é",
];

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn a_solution_is_accepted_in_any_dress_and_only_for_its_target(
        cards in prop::collection::vec(0..14u32, 2..=4),
        plain in any_rules(),
        pick: prop::sample::Index,
        signs in select(vec![["*", "/", "(", ")"], ["×", "÷", "[", "]"], ["x", "／", "（", "）"], ["\\cdot", "\\div", "\\left(", "\\right)"]]),
        frame in select(vec!["@", "Try 1 + 1 = 2.\nAnswer: **@**", "```\n@\n```", "So $\\boxed{@}$.", "<answer> @ = 7 </answer>"]),
    ) {
        let made = reference::whole_values(&cards, &plain).into_iter().filter(|&value| value > 0).collect_vec();
        prop_assume!(!made.is_empty());
        let target = *pick.get(&made) as u32;
        let solver = |target| Solver::new(rules_like(&plain).with_target(target).unwrap());
        for solution in solver(target).solve(&cards)?.solutions {
            let dressed = ["*", "/", "(", ")"].iter().zip(signs).fold(solution.clone(), |text, (from, to)| text.replace(from, to));
            let reply = frame.replace('@', &dressed);
            let right = solver(target).grade(&cards, &reply, GradeOptions::default())?;
            prop_assert_eq!((right.verdict, right.expression), (Verdict::Solved, Some(solution)), "{}", reply);
            prop_assert_eq!(solver(target + 1).grade(&cards, &reply, GradeOptions::default())?.verdict, Verdict::WrongValue);
        }
    }
}

proptest! {
    #![proptest_config(seeded(20_000))]

    #[test]
    fn any_reply_gets_a_verdict_that_its_expression_also_gets(pieces in prop::collection::vec(select(PIECES), 0..14)) {
        thread_local!(static SOLVER: Solver = Solver::default());
        let first = SOLVER.with(|solver| solver.grade(&[3, 8], &pieces.concat(), GradeOptions::default()))?;
        if let Some(expression) = &first.expression {
            let mut strict = GradeOptions::default();
            strict.strict = true;
            let mut alone = SOLVER.with(|solver| solver.grade(&[3, 8], expression, strict))?;
            alone.found = first.found;
            match first.verdict {
                Verdict::FalseStep => prop_assert_eq!(alone.verdict, Verdict::Solved),
                _ => prop_assert_eq!(alone, first),
            }
        }
    }
}

/// Every way to write these cards, with any of the parts negated.
fn signed_expressions(cards: &[u32], ops: &str) -> Vec<String> {
    let mut found: Vec<String> =
        cards.iter().exactly_one().iter().map(|card| card.to_string()).collect();
    for order in cards.iter().copied().permutations(cards.len()) {
        for (left, right) in (1..cards.len()).map(|at| order.split_at(at)) {
            let ways = itertools::iproduct!(
                signed_expressions(left, ops),
                ops.chars(),
                signed_expressions(right, ops)
            );
            found.extend(ways.map(|(left, op, right)| format!("({left} {op} {right})")));
        }
    }
    found.into_iter().flat_map(|text| [format!("-{text}"), text]).unique().collect()
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn exactly_one_of_some_answer_and_the_claim_is_correct(
        cards in prop::collection::vec(0..7u32, 2..=3),
        plain in any_rules(),
        target in 1..7u32,
    ) {
        let solver = Solver::new(rules_like(&plain).with_target(target)?);
        let mut options = GradeOptions::default();
        options.allow_unary_minus = true;
        let is_correct = |reply: &str| solver.grade(&cards, reply, options).unwrap().verdict.is_correct();
        let mut answers = cards.iter().copied().powerset().flat_map(|some| signed_expressions(&some, plain.ops));
        prop_assert_ne!(answers.any(|answer| is_correct(&answer)), is_correct("no solution"));
    }
}
