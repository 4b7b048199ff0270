//! Any reply gets a verdict, and the expression that was graded gets the same one alone.
#![no_main]

use std::sync::LazyLock;

use make24::{GradeOptions, Rules, Solver, Verdict};

/// The classic rules, and those with every extra.
static SOLVERS: LazyLock<[Solver; 2]> = LazyLock::new(|| {
    let extras = Rules::default().with_ops("+-*/^").unwrap().with_unary("neg,sqrt,fact").unwrap();
    [Solver::default(), Solver::new(extras.with_join(true))]
});

libfuzzer_sys::fuzz_target!(|input: (bool, bool, bool, &str)| {
    let (mut options, solver, reply) =
        (GradeOptions::default(), &SOLVERS[usize::from(input.2)], input.3);
    (options.strict, options.allow_unary_minus) = (input.0, input.1);
    let grade = solver.grade(&[1, 3, 8], reply, options).unwrap();
    let mut checking = options;
    checking.check_steps = true;
    assert_eq!(solver.grade(&[1, 3, 8], reply, checking).unwrap().verdict, grade.verdict);
    if let Some(expression) = &grade.expression {
        options.strict = true;
        let mut alone = solver.grade(&[1, 3, 8], expression, options).unwrap();
        alone.found = grade.found;
        match grade.verdict {
            Verdict::FalseStep => assert_eq!(alone.verdict, Verdict::Solved),
            _ => assert_eq!(alone, grade),
        }
    }
});
