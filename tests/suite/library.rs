//! The library's types, the results of its simplest calls, and the kinds of its errors.

use std::collections::{BTreeMap, HashSet};
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::Path;

use make24::{
    AnalyzeJob, Audit, CensusJob, Error, FileOptions, Grade, GradeJob, GradeOptions, Model, Node,
    Op, Output, Problem, Result, Rules, Scores, Solved, Solver, Steps, Sweep, SweepJob, Tag,
    TargetCount, Tier, Unary, Use, Verdict, is_solvable,
};

fn plain<T: std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static>() {}

fn problem<T: std::fmt::Debug>(result: Result<T>) -> Problem {
    match result {
        Err(Error::Unmet { problem, .. }) => problem,
        other => panic!("{other:?}"),
    }
}

fn value<T: Clone + PartialEq>() {}

fn word<T>(value: T, text: &str)
where
    T: Copy + Ord + std::hash::Hash + std::fmt::Debug + std::fmt::Display,
    T: std::str::FromStr<Err = Error>,
{
    assert_eq!((value.to_string(), text.parse::<T>().unwrap()), (text.to_owned(), value));
    assert!(matches!("?".parse::<T>(), Err(Error::Invalid(_))));
    assert_eq!(HashSet::from([value, value]).len(), 1);
}

#[test]
fn types_keep_their_traits_and_words() {
    let _ = [plain::<Solver>, plain::<Rules>, plain::<Model>, plain::<Error>, plain::<FileOptions>];
    let _ = [plain::<Solved>, plain::<Sweep>, plain::<Grade>, plain::<Audit>, plain::<Scores>];
    let _ = [value::<Rules>, value::<Model>, value::<Solved>, value::<Sweep>, value::<TargetCount>];
    let _ = [value::<Grade>, value::<Audit>, value::<Scores>];
    let _: Box<dyn std::error::Error + Send + Sync> = Error::Invalid("mine".to_owned()).into();
    word(Steps::Whole, Steps::Whole.as_str());
    word(Use::Any, "any");
    word(Tier::Expert, "expert");
    word(Tag::Branching, "branching");
    word(Verdict::MissedSolution, "missed_solution");
    assert!(Tier::Easy < Tier::Medium && Verdict::Unsolvable.is_correct());
}

#[test]
fn hands_and_decks_give_what_they_gave() -> Result<()> {
    assert!(is_solvable(&[4, 1, 8, 7], 24)?);
    let rules = Rules::from_toml("target = 10")?.with_cards(3)?.with_deck("1-5")?;
    let rules = rules.with_targets("9-10")?.with_ops("+-*")?.with_steps(Steps::Rational);
    let model = Model::built_in("human-1")?;
    assert!(Model::from_toml(include_str!("../../data/difficulty.toml"))? == model);
    assert_eq!(model.id(), "human-1");
    let solver = Solver::new(rules.with_use(Use::All)).with_model(model).with_memory(1 << 30);

    let Solved { hand, target, solutions, difficulty, tier, tags, .. } =
        solver.solve(&[5, 2, 1])?;
    assert_eq!((hand, target, solutions), (vec![1, 2, 5], 10, vec!["2 * 5 * 1".to_owned()]));
    assert_eq!((difficulty.is_some(), tier, tags), (true, Some(Tier::Easy), vec![Tag::Unique]));

    // The callback need not be `Send`.
    let hands = std::rc::Rc::new(std::cell::Cell::new(0));
    CensusJob::default().run(&solver, &(), |_: Solved, deals: u128| {
        hands.set(hands.get() + 1);
        if deals == 6 { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    })?;
    assert_eq!(hands.get(), 7);

    let Sweep { hands, deals, hands_reaching_all, targets, .. } =
        SweepJob::default().run(&solver, &())?;
    let TargetCount { target, solvable_hands, solvable_deals, .. } = targets[1];
    assert_eq!(
        [hands, deals, hands_reaching_all, solvable_hands, solvable_deals],
        [35, 125, 9, 15, 66]
    );
    assert_eq!(target, 10);

    let mut options = GradeOptions::default();
    (options.strict, options.allow_unary_minus) = (true, true);
    let Grade { verdict, expression, value, reason, .. } =
        solver.grade(&[1, 11], "-1+11", options)?;
    assert_eq!((verdict, value.as_deref()), (Verdict::Solved, Some("10")));
    assert!(expression.is_some() && !reason.is_empty());
    Ok(())
}

#[test]
fn files_give_what_they_gave() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let (input, output) = (folder.path().join("in.csv"), folder.path().join("out.jsonl"));
    std::fs::write(&input, "a,b,c\nK 2 4,24,K*2+4\nK 2 4,24,K\nx,24,\n").unwrap();
    let mut options = FileOptions::default();
    options.hand_column = Some("a".to_owned());
    options.target_column = Some("b".to_owned());
    options.answer_column = Some("c".to_owned());
    (options.target_last, options.faces_ten, options.keep_formulas) = (false, true, true);

    let (solver, mut audit, mut grade) =
        (Solver::default(), AnalyzeJob::new(&input), GradeJob::new(&input));
    (audit.options, grade.options) = (options.clone(), options);
    let Audit { rows, unreadable, unsolvable, duplicates, overlap, tiers, tags, .. } =
        audit.write(&solver, &Output::to(&output), &())?;
    assert_eq!(([rows, unreadable, unsolvable, duplicates], overlap), ([3, 1, 0, 1], None));
    let _: (BTreeMap<Tier, u64>, BTreeMap<Tag, u64>, Audit) = (tiers, tags, Audit::default());

    let Scores { rows, unreadable, correct, verdicts, puzzles, puzzles_solved, .. } =
        grade.write(&solver, &Output::to(&output), &())?;
    assert_eq!([rows, unreadable, correct, puzzles, puzzles_solved], [3, 1, 1, 1, 1]);
    assert_eq!(verdicts[&Verdict::Solved], 1);

    let analyze = |input: &Path, output: &Path| {
        AnalyzeJob::new(input).write(&solver, &Output::to(output), &())
    };
    assert_eq!(problem(analyze(&input, &output)), Problem::UnclearColumn);
    assert_eq!(problem(analyze(&input, &input)), Problem::PlaceTaken);
    let Err(Error::Io { message, kind, .. }) = analyze(&folder.path().join("absent"), &output)
    else {
        panic!("there is no such file")
    };
    assert!(message.contains("absent") && kind == std::io::ErrorKind::NotFound);
    Ok(())
}

#[test]
fn errors_have_their_kinds() -> Result<()> {
    let census =
        |solver: Solver| CensusJob::default().run(&solver, &(), |_, _| ControlFlow::Break(()));
    let with_deck = |deck: &str| Rules::default().with_deck(deck).map(Solver::new);
    let countdown = Solver::new(Rules::game("countdown")?);
    assert_eq!(problem(countdown.solve(&[1, 2])), Problem::NoTarget);
    assert_eq!(
        problem(countdown.grade(&[1, 2], "1+2", GradeOptions::default())),
        Problem::NoTarget
    );
    assert_eq!(problem(census(countdown)), Problem::NoTarget);
    assert_eq!(problem(census(with_deck("1-3x1")?)), Problem::BadSetting);
    assert_eq!(problem(census(with_deck("1-9000")?)), Problem::TooLarge);
    let starved = problem(census(Solver::default().with_memory(1)));
    assert!(matches!(starved, Problem::TooLittleMemory { .. }));
    assert_eq!(problem(SweepJob::default().run(&with_deck("1-3000000")?, &())), Problem::TooLarge);
    assert!(matches!(Rules::game("chess"), Err(Error::Invalid(_))));
    assert!(matches!(Rules::default().with_target(u32::MAX), Err(Error::Invalid(_))));
    Ok(())
}

#[test]
fn typed_solutions_print_as_the_listed_ones_and_make_the_target() -> Result<()> {
    let house = Rules::game("four-fours")?.with_target(19)?;
    let zero = Rules::default().with_target(0)?;
    for (rules, cards) in [(Rules::default(), [2, 4, 8, 10]), (house, [4; 4]), (zero, [1, 2, 3, 4])]
    {
        let solver = Solver::new(rules);
        let (solved, typed) = (solver.solve(&cards)?, solver.expressions(&cards)?);
        assert!(!typed.is_empty());
        assert_eq!(typed.iter().map(ToString::to_string).collect::<Vec<_>>(), solved.solutions);
        for expression in typed {
            let value = expression.fold(|node: Node<f64>| match node {
                Node::Number(number) => number.parts().0 as f64,
                Node::Decimal(it) => it.value().parts().0 as f64 / it.value().parts().1 as f64,
                Node::Unary(Unary::Factorial, a) => (1..=a.round() as u32).map(f64::from).product(),
                Node::Unary(Unary::Root, a) => a.sqrt(),
                Node::Unary(Unary::Negate, a) => -a,
                Node::Binary(a, Op::Add, b) => a + b,
                Node::Binary(a, Op::Subtract, b) => a - b,
                Node::Binary(a, Op::Multiply, b) => a * b,
                Node::Binary(a, Op::Divide, b) => a / b,
                Node::Binary(a, Op::Power, b) => a.powi(b.round() as i32),
                other => panic!("{other:?}"),
            });
            assert!((value - f64::from(solved.target)).abs() < 1e-9, "{expression}");
        }
    }
    Ok(())
}
