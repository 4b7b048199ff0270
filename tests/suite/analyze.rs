use make24::{AnalyzeJob, Output, Solver, Tag};

use crate::sandbox::{Sandbox, column, csv_rows, project};

#[test]
fn every_spelling_of_a_hand_is_read_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write("hands.csv", std::fs::read(project("tests/fixtures/hands.csv")).unwrap());
    let rows = csv_rows(&sandbox.run("analyze hands.csv").exits(1).out);
    let (bad, good): (Vec<_>, Vec<_>) =
        rows.iter().partition(|row| row["expected"].starts_with("error"));
    assert_eq!((good.len(), bad.len()), (13, 4));
    for row in good {
        assert_eq!(row["puzzle"], format!("{} = 24", row["expected"]));
    }
    for (row, phrase) in
        bad.into_iter().zip(["separators", "'x'", "'-8' is negative", "'3.5' is a fraction"])
    {
        assert!(row["error"].contains(phrase) && row["solvable"].is_empty(), "{row:?}");
    }
}

#[test]
fn the_audit_counts_every_row() {
    let sandbox = Sandbox::new();
    let rows = "8 3 8 3,24,a\n1 1 1 1,24,b\n3 3 8 8,24,c\n3 3 8 8,22,d\n2 3 4 5 6 7 8 9 10 11 12 13 14,999999937,e\nK Q,25,f\n";
    sandbox
        .write("in.csv", format!("hand,target,tier\n{rows}"))
        .write("other.txt", "3 8 3 8 = 24\n1 1 1 1 = 4\n");
    let run = sandbox.run("analyze in.csv --against other.txt --summary audit.csv").exits(1);
    let rows = csv_rows(
        &run.says(&["hands from 'hand'", "targets from 'target'", "by tier", "by tag"]).out,
    );
    assert_eq!(column(&rows, "input_tier"), ["a", "b", "c", "d", "e", "f"]);
    assert_eq!(column(&rows, "solvable"), ["true", "false", "true", "true", "", "true"]);
    assert_eq!(column(&rows, "duplicate_of"), ["", "", "1", "", "", ""]);
    assert!(rows[4]["error"].contains("no solution was found"));
    let figures = ["rows", "unreadable", "unsolvable", "duplicates", "overlap", "tag_additive"];
    assert_eq!(
        figures.map(|name| sandbox.metric("audit.csv", name)),
        ["6", "1", "1", "1", "2", "2"]
    );

    let (input, output) = (sandbox.path("in.csv"), sandbox.path("out.csv"));
    let audit = AnalyzeJob::new(input).write(&Solver::default(), &Output::to(output), &()).unwrap();
    assert_eq!((audit.duplicates, audit.overlap, audit.tags[&Tag::Fraction]), (1, None, 2));
    assert_eq!(sandbox.rows("out.csv"), rows);
}

#[test]
fn it_rates_as_the_census_does_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.ok("census --game poker --out out");
    let text = sandbox.ok("analyze out/hands.csv --threads 1");
    assert!(text == sandbox.ok("analyze out/hands.csv --threads 4"));
    let rows = csv_rows(&text);
    for name in ["solvable", "solutions", "difficulty", "tier", "tags", "easiest"] {
        assert_eq!(column(&rows, name), column(&rows, &format!("input_{name}")));
    }
}

#[test]
fn no_output_replaces_an_input() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "hand\n4 6\n").write("other.csv", "hand\n3 8\n");
    for flags in [
        "--out ./in.csv",
        "--summary in.csv",
        "--against other.csv --out other.csv",
        "--out a.csv --summary a.csv",
    ] {
        sandbox.run(&format!("analyze in.csv {flags}")).refuses(&["overwrite"]);
    }
    assert_eq!(sandbox.read("in.csv") + &sandbox.read("other.csv"), "hand\n4 6\nhand\n3 8\n");
}

#[test]
fn formulas_are_guarded_and_grade_the_same_again() {
    let sandbox = Sandbox::new();
    sandbox.write("in.csv", "hand,answer,note\n1 1 5 5,-1*1+5*5,=HYPERLINK(1)\n4 6,=4*6,-5\n");
    sandbox.ok("grade in.csv --allow-unary-minus --out once.csv");
    let once = sandbox.rows("once.csv");
    assert_eq!(column(&once, "answer"), ["'-1*1+5*5", "'=4*6"]);
    assert_eq!(column(&once, "note"), ["'=HYPERLINK(1)", "-5"]);
    let twice = csv_rows(&sandbox.ok("grade once.csv --allow-unary-minus"));
    assert_eq!(column(&twice, "verdict"), ["solved", "solved"]);
    assert_eq!(column(&twice, "note"), column(&once, "note"));
    assert_eq!(csv_rows(&sandbox.ok("grade in.csv --keep-formulas"))[0]["note"], "=HYPERLINK(1)");
}
