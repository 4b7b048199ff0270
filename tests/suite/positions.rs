//! Positions as people write them, and replies to them.

use itertools::Itertools;
use make24::{GradeOptions, Position, Rules, SolveJob, Solver, Verdict};
use proptest::prelude::*;

use crate::games::game;
use crate::general::{position, rater, solver, targets, wholes};
use crate::house;
use crate::sandbox::{Sandbox, column, csv_rows};

#[test]
fn a_decimal_is_exact_unless_it_looks_rounded() {
    let read =
        |text: &str| text.parse::<Position>().map(|it| it.to_string()).map_err(|it| it.to_string());
    assert_eq!(
        read("0.5 .25 -1.5 1.125 2.0 0.1 0.3 2.50 -3.0").unwrap(),
        "1/2 1/4 -3/2 9/8 2 1/10 3/10 5/2 -3"
    );
    for (text, meant) in
        [("2.67", "8/3"), ("0.33", "1/3"), ("0.143", "1/7"), ("-2.6666666666666665", "-8/3")]
    {
        assert!(
            read(&format!("{text} 3")).unwrap_err().contains(&format!("if it is {meant},")),
            "{text}"
        );
    }
    assert!(read("1.500 3").unwrap_err().contains("thousands"));
    for text in
        ["1.2.3 4", ". 4", "1.-5 4", "0.5/2 4", "0.0000000000000000000000000000000000000000001 4"]
    {
        assert!(read(text).unwrap_err().contains("no exact number"), "{text}");
    }
    assert_eq!(Sandbox::new().ok("solve 0.5 12"), "12 / (1/2)\n");
}

#[test]
fn a_reply_may_spell_a_positions_numbers_in_many_ways() {
    for (numbers, reply, verdict) in [
        ("8/3 3 8", "8 / (3 - 8/3)", Verdict::Solved),
        ("8/3 3 8", r"So it is \boxed{\frac{8}{3 - \frac{8}{3}}}.", Verdict::Solved),
        ("8/3 3 8", "8 / (3 - 2.67)", Verdict::Solved),
        ("8/3 3 8", "We have 8/3, 3 and 8.\n3 - 8/3 = 1/3\n8 / (1/3) = 24", Verdict::Solved),
        (
            "8/3 3 8",
            "3 * (8/3) = 8 fails. Then 3 - 8/3 = 1/3, and 8 / (1/3) = 24.",
            Verdict::Solved,
        ),
        ("8/3 3 8", "3 - 8/3 = 1/2\n8 / (1/2) = 24", Verdict::FalseStep),
        ("8/3 3 8", "8 * 3", Verdict::WrongCards),
        ("8/3 3 8", "8/3 + 3 + 8", Verdict::WrongValue),
        ("8/3 3 8", "There is no solution for 8/3, 3 and 8.", Verdict::MissedSolution),
        ("8/3 8 3 9 1", "8/3 * 9 * 1 + 8/3", Verdict::WrongValue),
        ("8/3 8 3 24", "8/3 - 8/3 + 24", Verdict::Solved),
        ("1/3 8", "8 / 1/3", Verdict::Solved),
        ("1/3 72", "1 / 3 * 72", Verdict::Solved),
        ("0.5 12", "12 / 0.5 = 24", Verdict::Solved),
        ("0.5 12", "12 / (1/2)", Verdict::Solved),
        ("0.5 12", "12 * 2", Verdict::WrongCards),
        ("0.5 1 2 12", "12 / 0.5 * 0.5", Verdict::IllegalOperation),
        ("0.25 6", "6 / 0.3", Verdict::IllegalOperation),
        ("0.5 5", "It is impossible to make 24 from 0.5 and 5.", Verdict::Unsolvable),
        ("-2 -12", "-2 * -12", Verdict::Solved),
        ("-2 -12", "2 * 12", Verdict::WrongCards),
        ("-2 26", "26 + (-2)", Verdict::Solved),
        ("-2 26", "26 - 2", Verdict::WrongCards),
        ("-8/3 -9", r"-\frac{8}{3} \times (-9)", Verdict::Solved),
        ("24", "24", Verdict::Solved),
    ] {
        let grade = Solver::default().grade_position(
            &numbers.parse().unwrap(),
            reply,
            GradeOptions::default(),
        );
        assert_eq!(grade.as_ref().unwrap().verdict, verdict, "{numbers}: {reply}: {grade:?}");
    }
    let powers = Solver::new(Rules::default().with_ops("+-*/^").unwrap().with_target(4).unwrap());
    let verdicts = ["(-2)^2", "-2^2"].map(|reply| {
        powers
            .grade_position(&"-2 2".parse().unwrap(), reply, GradeOptions::default())
            .unwrap()
            .verdict
    });
    assert_eq!(verdicts, [Verdict::Solved, Verdict::IllegalOperation]);
}

#[test]
fn the_program_grades_one_position_or_a_file_of_them() {
    let sandbox = Sandbox::new();
    let rows = csv_rows(&sandbox.ok("grade --hand '0.5 12' --answer 12/0.5"));
    assert_eq!((column(&rows, "hand"), column(&rows, "verdict")), (vec!["1/2 12"], vec!["solved"]));
    sandbox.write(
        "log.csv",
        "left,reply\n8/3 3 8,8/(3-8/3)\n3 8 8/3,no solution\n1/2 5,5+1/2\n4 6,4*6\n",
    );
    let rows = csv_rows(&sandbox.ok("grade log.csv --positions --summary summary.csv"));
    assert_eq!(column(&rows, "verdict"), ["solved", "missed_solution", "wrong_value", "solved"]);
    assert_eq!(
        ["puzzles", "no_solution_recall"].map(|it| sandbox.metric("summary.csv", it)),
        ["3", "0.0"]
    );
    let run = sandbox.run("grade log.csv --hand-column left").exits(1);
    assert!(csv_rows(&run.out)[0]["error"].contains("--positions"));
    for command in ["solve 4. 6", "moves 3. 8 1", "grade --hand '4. 6 4' --answer 6*4"] {
        sandbox.run(command).refuses(&["may be a card"]);
    }
    sandbox.run("grade --hand 3388 --answer 3*8").refuses(&["--digits"]);
}

proptest! {
    #![proptest_config(crate::seeded(400))]

    #[test]
    fn a_printed_solution_is_right_for_its_own_target_alone((rules, mut numbers) in game(), pick in 0..10_000_usize) {
        numbers.truncate(4);
        let target = *targets(&wholes(&house::values(&numbers, &rules)), pick).iter().rev().nth(1).unwrap();
        let is_rated = target > 0 && numbers.len() > 1 && numbers.iter().all(|it| it.1);
        let (solver, position) = (if is_rated { rater } else { solver }(&rules, target), position(&numbers));
        let mut job = SolveJob::default();
        job.limit = Some(1);
        let solved = job.run(&solver, make24::Numbers::Position(&position, &())).unwrap();
        let verdict = |solver: &Solver, reply: &str| solver.grade_position(&position, reply, GradeOptions::default()).unwrap().verdict;
        let Some(solution) = solved.solved().solutions.pop() else {
            prop_assert_eq!(verdict(&solver, "no solution"), Verdict::Unsolvable);
            return Ok(());
        };
        prop_assert_eq!(verdict(&solver, &solution), Verdict::Solved, "{}: {}", position, solution);
        prop_assert_eq!(verdict(&rater(&rules, target + 1), &solution), Verdict::WrongValue, "{}: {}", position, solution);
        prop_assert_eq!(verdict(&solver, "no solution"), Verdict::MissedSolution);
        let steps = solved.steps(0).iter().join("\n");
        prop_assert!(steps.is_empty() || verdict(&solver, &steps) == Verdict::Solved, "{}: {}", position, steps);
    }
}
