//! Any reply gets a verdict, and the expression that was graded gets the same one alone.
#![no_main]

use std::sync::LazyLock;

use make24::{GradeOptions, Solver};

static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::default);

libfuzzer_sys::fuzz_target!(|input: (bool, bool, &str)| {
    let (mut options, reply) = (GradeOptions::default(), input.2);
    (options.strict, options.allow_unary_minus) = (input.0, input.1);
    let grade = SOLVER.grade(&[1, 3, 8], reply, options).unwrap();
    if let Some(expression) = &grade.expression {
        options.strict = true;
        assert_eq!(SOLVER.grade(&[1, 3, 8], expression, options).unwrap(), grade);
    }
});
