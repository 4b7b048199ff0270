//! Rows that carry their rules, and overlap between files.

use itertools::Itertools;

use crate::sandbox::{Sandbox, column, csv_rows};

fn cells(sandbox: &Sandbox, job: &str, name: &str) -> String {
    column(&csv_rows(&sandbox.run(job).out), name).join(",")
}

#[test]
fn a_set_is_graded_and_audited_from_its_file_alone() {
    let sandbox = Sandbox::replacing();
    for rules in ["--game countdown", "--deck 1-5 --ops +*^ --join --unary fact --order fixed"] {
        for (layout, place) in [("plain", ""), ("verl", "extra_info.")] {
            sandbox.ok(&format!(
                "dataset {rules} --size 12 --layout {layout} --format csv,jsonl,parquet --out set"
            ));
            for file in ["set/train.csv", "set/train.jsonl", "set/train.parquet"] {
                let grade = format!("grade {file} --answer-column {place}solution");
                assert_eq!(cells(&sandbox, &grade, "verdict"), ["solved"; 12].join(","));
                assert!(
                    cells(&sandbox, &format!("{grade} --game classic"), "correct")
                        .contains("false")
                );
                let named = sandbox.ok(&format!("analyze {file} {rules}"));
                let [own, named] = [sandbox.ok(&format!("analyze {file}")), named].map(|audit| {
                    csv_rows(&audit).into_iter().update(|row| _ = row.remove("tier")).collect_vec()
                });
                assert_eq!(own, named);
            }
        }
    }
}

#[test]
fn rows_in_memory_are_read_as_a_file_of_them_is() {
    use make24::{AnalyzeJob, GradeJob, JsonRows, Output, Rules, Solver, Steps};

    let (sandbox, solver, rules) = (Sandbox::new(), Solver::default(), "--steps whole");
    let row =
        |rules| serde_json::json!({"hand": [3, 3, 8, 8], "reply": "8/(3-8/3)", "rules": rules});
    let lines = format!("{}\n{}", row(rules), row("--use any"));
    sandbox.write("rows.jsonl", &lines);
    let (rows, out) = (JsonRows::new("mine", &lines), Output::to(sandbox.path("out.csv")));
    assert_eq!(GradeJob::of_rows(rows.clone()).write(&solver, &out, &()).unwrap().correct, 1);
    assert_eq!(sandbox.read("out.csv"), sandbox.ok("grade rows.jsonl"));
    let mut job = AnalyzeJob::of_rows(rows);
    job.against_rows = Some(JsonRows::new("theirs", "[8, 3, 8, 3]"));
    assert_eq!(job.write(&solver, &out, &()).unwrap().overlap, Some(2));
    assert_eq!(sandbox.read("out.csv"), sandbox.ok("analyze rows.jsonl"));

    let follow = |own: Rules| own.with_row_rules(rules).unwrap().steps();
    assert_eq!(follow(Rules::default()), Steps::Whole);
    assert_eq!(follow(Rules::default().with_steps(Steps::Rational)), Steps::Rational);
}

#[test]
fn each_row_follows_its_own_rules_unless_a_flag_overrides_them() {
    let sandbox = Sandbox::new();
    let rules = ["--steps whole --use any", "", "--OPS='+-*'", "'--use any", "--order fixed"];
    let rows = rules.map(|rules| format!("3 3 8 8 1,8/(3-8/3),{rules}"));
    sandbox.write("in.csv", format!("hand,reply,Rules\n{}", rows.join("\n")));
    for (flags, verdicts) in [
        ("", "illegal_step,wrong_cards,illegal_operation,solved,wrong_cards"),
        ("--steps rational", "solved,wrong_cards,illegal_operation,solved,wrong_cards"),
        ("--use any --order any", "illegal_step,solved,illegal_operation,solved,solved"),
        ("--game classic", "wrong_cards,wrong_cards,wrong_cards,wrong_cards,wrong_cards"),
    ] {
        assert_eq!(cells(&sandbox, &format!("grade in.csv {flags}"), "verdict"), verdicts);
    }
    sandbox.run("grade in.csv").says(&["rules from 'Rules'"]);
    sandbox.run("grade in.csv --use all").says(&["override those in 'Rules'"]);

    let rows = rules.map(|rules| format!("3 3 8 8,{rules}"));
    sandbox.write("in.csv", format!("hand,rules\n{}\n8 8 3 3,--ops +-*/", rows.join("\n")));
    assert_eq!(cells(&sandbox, "analyze in.csv", "solvable"), "true,true,false,true,false,true");
    assert_eq!(cells(&sandbox, "analyze in.csv", "fewest_cards"), "2,,,2,,");
    assert_eq!(cells(&sandbox, "analyze in.csv", "duplicate_of"), ",,,,,2");
    sandbox.write("in.csv", "hand,time,rules\n4 6,1,--use any\n3 8,2,--use all\n");
    sandbox.run("calibrate in.csv --score-column time --out m.toml").refuses(&["row 2", "--game"]);
}

#[test]
fn rules_that_first_appear_late_are_followed() {
    let sandbox = Sandbox::new();
    let early = "{\"hand\":[4,6,9],\"reply\":\"4*6\",\"extra_info\":{\"index\":0}}\n";
    sandbox.write(
        "in.jsonl",
        early.repeat(3000) + &early.replace("\"index\":0", "\"rules\":\"--use any\""),
    );
    assert!(cells(&sandbox, "grade in.jsonl", "verdict").ends_with("wrong_cards,solved"));
}

#[test]
fn damaged_rules_are_an_error_and_other_text_needs_a_flag() {
    let sandbox = Sandbox::new();
    for (text, cause) in [
        ("#NAME?", "'#NAME?' is no rule"),
        ("--use", "is no rule"),
        ("--use some", "all, any"),
        ("--target 5", "--steps"),
    ] {
        sandbox.write("in.csv", format!("hand,reply,rules\n4 6,4*6,--use any\n4 6,4*6,{text}"));
        for job in ["grade in.csv", "analyze in.csv"] {
            let errors = cells(&sandbox, job, "error");
            assert!(errors.starts_with(",in 'rules'") && errors.contains(cause), "{errors}");
        }
        sandbox.ok("grade in.csv --game poker");
    }
    sandbox.write("in.csv", "hand,reply,rules\n4 6,4*6,Use each card once.\n");
    sandbox.run("grade in.csv").refuses(&["'rules' seems to state rules", "--game"]);
    sandbox.run("grade in.csv --use all").exits(0).says(&["'rules' is not written like"]);
    sandbox.write("in.csv", "hand,reply,rules\n4 6,4*6,--steps whoel\n");
    sandbox.run("grade in.csv").exits(1).says(&["the rules in 'rules' cannot be read"]);
}

#[test]
fn overlap_counts_hands_with_other_targets_and_under_other_rules() {
    let sandbox = Sandbox::new();
    sandbox.write("train.txt", "4 3 2 1 = 24\n5 6 = 11\n9 8 7 6 5 4 3 2 1 = 45\n");
    let rows = [
        "1 2 3 4,24,",
        "1 2 3 4,10,--ops +^",
        "4 3 2 1,24,--order fixed",
        "1 2 3 4,24,--order fixed",
        "1 2 3 4 5 6 7 8 9,1,",
        "5 7,11,",
    ];
    sandbox.write("test.csv", format!("hand,target,rules\n{}", rows.join("\n")));
    for (flags, expected) in [("", ["2", "5"]), ("--game classic", ["3", "5"])] {
        sandbox.ok(&format!("analyze test.csv --against train.txt --summary s.csv {flags}"));
        assert_eq!(["overlap", "hand_overlap"].map(|name| sandbox.metric("s.csv", name)), expected);
    }
}
