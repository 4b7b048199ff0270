//! Logs of model runs, as harnesses and batch APIs write them.

use std::io::Write;

use itertools::Itertools;
use serde_json::{Value, json};

use crate::sandbox::{Sandbox, column, csv_rows, json_rows, project};

fn with_logs() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.copy(&project("tests/fixtures/logs"), ".");
    sandbox
}

fn cells(sandbox: &Sandbox, job: &str, name: &str) -> String {
    column(&csv_rows(&sandbox.run(job).out), name).join(",")
}

/// The verdicts on a file with this text.
fn verdicts(text: impl ToString, flags: &str) -> String {
    let sandbox = Sandbox::new();
    cells(sandbox.write("in.json", text.to_string()), &format!("grade in.json {flags}"), "verdict")
}

#[test]
fn each_kind_of_log_is_graded() {
    let sandbox = with_logs();
    for (job, expected) in [
        (
            "by-index.json --puzzles by-index-puzzles.csv --key idx --answer-column ys",
            "solved,wrong_value",
        ),
        ("keyed-by-id.json", "solved,wrong_value,solved"),
        ("repeats.jsonl --samples", "solved,solved,solved,wrong_value"),
        ("failed-request.jsonl", "solved,"),
        ("nested-rules.jsonl --hand-column doc.numbers --answer-column resps", "solved"),
        ("nested-rules.jsonl", "solved"),
        ("target-in-config.json", "solved"),
    ] {
        assert_eq!(cells(&sandbox, &format!("grade {job}"), "verdict"), expected, "{job}");
    }
    assert_eq!(cells(&sandbox, "grade keyed-by-id.json", "id"), "case1,case2,case3");
    let repeats = json_rows(&sandbox.ok("grade repeats.jsonl --samples --format jsonl"));
    assert_eq!(repeats[3]["resps"], json!([["<answer>8+8+3+3</answer>"]]));
    sandbox
        .run("grade hand-in-prompt.jsonl --hand-column question")
        .refuses(&["prose", "--puzzles"]);
    sandbox.run("grade hand-in-prompt.jsonl").refuses(&["--hand-column", "--puzzles"]);
    let job = "grade all-rows-need-samples.jsonl --answer-column ys --out out.csv";
    sandbox.run(job).exits(1).says(&["--samples"]);
}

#[test]
fn a_failed_request_is_an_error_and_a_blank_reply_is_not() {
    let sandbox = with_logs();
    sandbox.run("grade failed-request.jsonl --summary s.csv").exits(1).says(&["batch_expired"]);
    assert_eq!(["accuracy", "unreadable"].map(|name| sandbox.metric("s.csv", name)), ["1.0", "1"]);
    let only_thought = json!({"role": "assistant", "content": null, "reasoning_content": "4 * 6"});
    for (reply, error, expected) in [
        (json!(null), json!(null), ""),
        (json!([]), json!(null), ""),
        (json!([[]]), json!(null), ""),
        (json!({"choices": []}), json!(null), ""),
        (json!({"type": "expired"}), json!(null), ""),
        (json!(""), json!("timed out"), ""),
        (json!(""), json!(null), "no_answer"),
        (
            json!({"output": [], "incomplete_details": {"reason": "max_output_tokens"}}),
            json!(null),
            "no_answer",
        ),
        (
            json!({"candidates": [{"content": {}, "finishReason": "MAX_TOKENS"}]}),
            json!(null),
            "no_answer",
        ),
        (json!({"choices": [{"message": only_thought}]}), json!(null), "no_answer"),
    ] {
        let row = json!([{"hand": "4 6", "reply": reply, "error": error}]);
        assert_eq!(verdicts(&row, ""), expected, "{row}");
    }
}

#[test]
fn batch_results_meet_their_set_by_id() {
    let sandbox = Sandbox::new();
    for (layout, place) in [("plain", ""), ("verl", "/extra_info")] {
        sandbox.ok(&format!("dataset --game countdown --size 6 --layout {layout} --out {layout}"));
        let result = |row: &Value| {
            let key = |name: &str| row.pointer(&format!("{place}/{name}")).unwrap().clone();
            let message = json!({"role": "assistant", "content": key("solution")});
            json!({"custom_id": key("id"), "response": {"body": {"choices": [{"message": message}]}}})
        };
        let set = json_rows(&sandbox.read(&format!("{layout}/train.jsonl")));
        let stray = json!({"custom_id": "lost", "response": "4 * 6"});
        sandbox.write("log.jsonl", set.iter().rev().map(result).chain([stray]).join("\n"));
        let job = format!("grade log.jsonl --puzzles {layout}/train.jsonl");
        assert_eq!(cells(&sandbox, &job, "verdict"), "solved,".repeat(6));
        let run = sandbox.run(&format!("{job} --key custom_id --by tier --summary s.csv"));
        run.exits(1).says(&["no row with the id 'lost'"]);
        sandbox.write("log.jsonl", result(&set[0]).to_string());
        assert_eq!(cells(&sandbox, &job, "verdict"), "solved");
        let tier = set[0].pointer(&format!("{place}/tier")).unwrap().as_str().unwrap();
        assert!(sandbox.read("s.csv").contains(&format!("{tier},accuracy,1.0")));
        sandbox.run(&format!("{job} --out {layout}/train.jsonl")).exits(2);
    }
}

#[test]
fn a_file_of_puzzles_takes_the_flags_for_hands() {
    let sandbox = Sandbox::new();
    sandbox.write("set.csv", "deal,sum\n4 6,10\n3 x,11\n");
    sandbox.write("log.csv", "n;reply\n0;4 + 6\n0.0;4 * 6\n1;3 + 8\n2;1 + 1\n");
    let job = "grade log.csv --puzzles set.csv --hand-column deal --target-column sum";
    sandbox.run(job).refuses(&["--key"]);
    let job = format!("{job} --key n");
    assert_eq!(cells(&sandbox, &job, "verdict"), "solved,wrong_value,,");
    let errors = cells(&sandbox, &job, "error");
    assert!(errors.contains("'x' is not a card") && errors.contains("2 rows"), "{errors}");
    sandbox.write("set.csv", "n,deal,sum\n1,3 8,11\n0,4 6,10\n");
    assert_eq!(cells(&sandbox, &job, "verdict"), "solved,wrong_value,solved,");
    sandbox.write("log.csv", "n,hand,reply\n0,6 4,4 + 6\n1,4 6,4 + 6\n");
    assert_eq!(cells(&sandbox, &job, "verdict"), "solved,");
    sandbox.write("set.csv", "id,deal,sum\n0,4 6,10\n0,3 8,11\n");
    sandbox.run(&job).refuses(&["row 2", "the id '0' too"]);
}

#[test]
fn the_target_and_the_rules_are_found_nearest_to_the_hand() {
    let (hand, reply, any) = (json!([4, 6, 9]), "4 + 6", "--use any");
    let puzzle = json!({"nums": hand, "target": 10, "rules": any});
    for file in [
        json!([{"doc": puzzle, "target": "4 + 6", "resps": [[reply]]}]),
        json!([{"doc": puzzle, "target": 24, "resps": [reply]}]),
        json!([{"a": {"b": {"nums": hand}, "target": 10}, "rules": any, "reply": reply}]),
        json!([{"hand": hand, "meta": {"task": {"goal": 10, "rules": any}}, "reply": reply}]),
        json!([{"doc.nums": hand, "doc.target": 10, "doc.rules": any, "output": reply}]),
        json!([{"info": puzzle.to_string(), "reply": reply}]),
        json!({"doc": puzzle, "messages": [{"role": "assistant", "content": reply}]}),
        json!({"target": 24, "run": {"target": 10, "rows": [{"hand": hand, "reply": reply}]}, "args": {"rules": any}}),
        json!({"results": {"first": {"hand": hand, "reply": reply}}, "config": {"target": 10, "rules": any}}),
    ] {
        assert_eq!(verdicts(&file, ""), "solved", "{file}");
    }
    // A model does not choose its own target.
    let own = json!({"answer": reply, "target": 10}).to_string();
    assert_eq!(verdicts(json!([{"hand": [4, 6], "reply": own}]), ""), "wrong_value");
}

#[test]
fn hive_folders_give_each_file_its_target_and_rules() {
    let sandbox = Sandbox::new();
    for folder in ["model=a/target=10", "model=a/target=24", "model=b/target=10/rules=--ops%20%2A"]
    {
        sandbox.write(&format!("runs/{folder}/part-0.csv"), "hand,reply\n4 6,4 + 6\n");
    }
    assert_eq!(cells(&sandbox, "grade runs", "verdict"), "solved,wrong_value,illegal_operation");
    sandbox.ok("grade runs --by model,target --summary s.csv");
    let accuracies = sandbox.rows("s.csv").into_iter().filter(|row| row["metric"] == "accuracy");
    let accuracies = accuracies.map(|row| format!("{} {}", row["group"], row["value"])).join("; ");
    assert_eq!(accuracies, "a,10 1.0; a,24 0.0; b,10 0.0");
}

#[test]
fn what_seems_to_be_a_target_or_rules_is_followed_or_refused() {
    let sandbox = with_logs();
    sandbox.run("analyze ops-in-row.json").refuses(&["'ops'", "--ops"]);
    for (members, named, flag) in [
        (json!({"target_sum": 10}), "'target_sum'", "--target 24"),
        (json!({"task": {"operators": ["+", "×"]}}), "'task.operators'", "--ops +*"),
        (json!({"game": "Countdown"}), "'game'", "--game classic"),
        (json!({"steps": "whole"}), "'steps'", "--steps whole"),
        (json!({"rules": "Use any of the cards."}), "'rules'", "--game classic"),
        (
            json!({"a": {"target": 10}, "b": {"target": 24}}),
            "'b.target'",
            "--target-column b.target",
        ),
    ] {
        let mut row = members;
        (row["hand"], row["reply"]) = (json!("4 6"), json!("4 * 6"));
        sandbox.write("in.json", json!([row]).to_string());
        sandbox.run("grade in.json").refuses(&[named, flag.split(' ').next().unwrap()]);
        assert_eq!(cells(&sandbox, &format!("grade in.json {flag}"), "verdict"), "solved");
    }
    let rows = json!([{"hand": "4 6", "reply": "4 * 6"}]);
    sandbox.write("in.json", json!({"config": {"target": "ten"}, "rows": rows}).to_string());
    sandbox.run("grade in.json").refuses(&["'config.target'", "--target"]);
    let same = json!({"hand": "4 6", "reply": "4 * 6", "ops": "+-*/", "game": "poker", "steps": 3});
    let late = format!("{same}\n").repeat(200) + &same.to_string().replace("+-*/", "+-");
    assert!(verdicts(late, "").ends_with("solved,solved,"));
}

#[test]
fn groups_are_files_and_tiers_too() {
    let sandbox = with_logs();
    sandbox.ok("grade model-a.jsonl model-b.jsonl --by file --summary s.csv");
    let summary = sandbox.read("s.csv");
    assert!(summary.contains("model-a.jsonl,accuracy,1.0"), "{summary}");
    assert!(summary.contains("model-b.jsonl,accuracy,0.0"), "{summary}");
    sandbox.write("in.csv", "hand,reply\n3 3 8 8,3 * 8\n4 6 1 1,4*6*1*1\n1 1 1 1,None\n");
    sandbox.ok("grade in.csv --by tier,hand_size --summary s.csv");
    let rows = sandbox.rows("s.csv");
    let groups = column(&rows, "group").into_iter().dedup().collect_vec();
    assert_eq!(groups, ["easy,4", "expert,4", ",4"]);
}

#[test]
fn a_claim_that_is_too_hard_to_check_takes_the_rows_word() {
    let rules = "--ops +-*/^ --unary neg,sqrt,fact";
    let row = |solvable: Value| json!({"hand": "11 13 17 19 23 29 31", "target": 999_999_937, "rules": rules, "solvable": solvable, "reply": "no solution"});
    let rows = json!([row(json!(true)), row(json!(false)), row(json!(null))]);
    let sandbox = Sandbox::new();
    sandbox.write("in.json", rows.to_string());
    assert_eq!(
        cells(&sandbox, "grade in.json --summary s.csv --effort 0.01", "verdict"),
        "missed_solution,unsolvable,"
    );
    assert_eq!(["undecided", "unreadable"].map(|name| sandbox.metric("s.csv", name)), ["1", "0"]);
    assert_eq!(verdicts(json!([row(json!(false))]), "--join --effort 0.01"), "");
}

#[test]
fn only_a_responses_final_text_is_graded() {
    let message = |phase: &str, text: &str| json!({"type": "message", "role": "assistant", "phase": phase, "content": [{"type": "output_text", "text": text}]});
    let (aside, last) = (message("commentary", "4 * 6"), message("final_answer", "4 + 6"));
    for (reply, expected) in [
        (json!({"output": [aside, last]}), "wrong_value"),
        (json!({"output": [last, aside]}), "wrong_value"),
        (json!({"output": [aside]}), "no_answer"),
        (
            json!("[ThinkingBlock(thinking='4 * 6 = 24', type='thinking'), TextBlock(text='Hm')]"),
            "",
        ),
        (json!("id='r1' output=[Reasoning(summary=[Summary(text='4 * 6 = 24')])]"), ""),
        (json!(r#"{"reasoning": "4 * 6 = 24", "result": "none found"}"#), ""),
        (json!("result=4 * 6"), "solved"),
    ] {
        assert_eq!(verdicts(json!([{"hand": "4 6", "reply": reply}]), ""), expected, "{reply}");
    }
}

#[test]
fn a_key_beside_a_chat_is_not_taken_for_the_replies() {
    let chat =
        json!([{"role": "user", "content": "Go."}, {"role": "assistant", "content": "4 + 6"}]);
    let row = json!([{"hand": "4 6", "solution": "4 * 6", "messages": chat}]);
    Sandbox::new().pipe(row.to_string(), "grade -").refuses(&["'messages'", "--answer-column"]);
}

#[test]
fn a_log_of_inspect_is_its_samples() {
    let sandbox = Sandbox::new();
    let mut archive = zip::ZipWriter::new(std::fs::File::create(sandbox.path("run.eval")).unwrap());
    let sample = |reply: &str| json!({"id": 1, "input": "Make ten of 4 and 6.", "target": "4 + 6", "metadata": {"numbers": [4, 6], "target": 10}, "output": {"choices": [{"message": {"role": "assistant", "content": reply}}]}});
    for (name, json) in [
        ("header.json", json!({})),
        ("samples/1.json", sample("6 + 4")),
        ("samples/2.json", sample("6 * 4")),
    ] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        write!(archive, "{json:#}").unwrap();
    }
    archive.finish().unwrap();
    assert_eq!(cells(&sandbox, "grade run.eval", "verdict"), "solved,wrong_value");
}

#[test]
fn a_bad_row_is_not_copied_whole_into_its_error() {
    let (sandbox, long) = (Sandbox::new(), "word ".repeat(1000));
    sandbox
        .write("in.jsonl", format!("{{\"hand\":\"4 6\",\"reply\":\"4*6\"}}\n{{\"reply\":\"{long}"));
    sandbox.write("in.csv", format!("hand,reply\n4 6,4*6\n3 8,3*8\n4 6,4*6,{long}"));
    for file in ["in.jsonl", "in.csv"] {
        let errors = cells(&sandbox, &format!("grade {file}"), "error");
        assert!((50..400).contains(&errors.len()), "{errors}");
    }
}
