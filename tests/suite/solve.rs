use std::process::Stdio;

use serde_json::json;

use crate::sandbox::{Run, Sandbox, json_rows};

#[test]
fn it_lists_solutions_or_names_the_nearest_number() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("solve 4 1 8 7").lines().any(|line| line == "(8 - 4) * (7 - 1)"));
    assert_eq!(sandbox.ok("solve 2 4 8 T --limit 3").lines().count(), 3);
    assert_eq!(sandbox.run("solve 1 2 1 2").exits(1).says(&["nearest is 9 = "]).out, "");
}

#[test]
fn json_has_the_fields_of_a_census_row() {
    let sandbox = Sandbox::new();
    let expected = json!({
        "hand": [1, 1, 2, 2], "target": 24, "solvable": false, "solutions": 0, "difficulty": null,
        "tier": null, "tags": [], "easiest": null, "expressions": [],
        "nearest": 9, "distance": 15, "thresholds": [4.575, 5.749, 7.239],
    });
    assert_eq!(json_rows(&sandbox.run("solve 1 2 1 2 --json").exits(1).out), [expected]);

    sandbox.ok("census --format jsonl --out out");
    let solved = json_rows(&sandbox.ok("solve 8 3 8 3 --json")).remove(0);
    let hands = json_rows(&sandbox.read("out/hands.jsonl"));
    let row = hands.iter().find(|row| row["hand"] == solved["hand"]).unwrap();
    for (key, value) in row.as_object().unwrap().iter().filter(|(key, _)| *key != "deals") {
        assert_eq!(solved[key], *value, "{key}");
    }
    assert_eq!(solved["expressions"], json!(["8 / (3 - 8 / 3)"]));
}

#[test]
fn explain_gives_steps_and_reasons() {
    let text = Sandbox::new().ok("solve 3 3 8 8 --explain");
    assert!(
        text.contains("8 / 3 = 8/3 (left: 8/3 3 8)") && text.contains("needs a fraction"),
        "{text}"
    );
}

#[test]
fn a_closed_pipe_is_a_quiet_success() {
    let sandbox = Sandbox::new();
    sandbox.write("hands.txt", "1 2 3 4\n".repeat(5000));
    for arguments in ["solve 1 2 3 4 5 6", "analyze hands.txt", "man"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = sandbox.command(arguments).stdout(writer).stderr(Stdio::piped()).output();
        assert!(!Run::new(arguments, output.unwrap()).exits(0).err.contains("error"));
    }
}

#[test]
fn completions_and_the_man_page_cover_the_commands() {
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("completions bash").contains("--no-solutions"));
    assert!(sandbox.ok("man").contains("MAKE24 DATASET"));
}
