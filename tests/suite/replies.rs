//! Replies as APIs and trainers store them.

use serde_json::{Value, json};

use crate::sandbox::{Row, Sandbox, column, csv_rows, json_rows};

const RIGHT: &str = "(9 - 5) * 3 + 12";
const WRONG: &str = "3 * 5 + 12 - 9";

fn graded(reply: &Value, flags: &str, status: i32) -> Vec<Row> {
    let row = json!({"hand": "3 5 9 12", "reply": reply}).to_string();
    csv_rows(&Sandbox::new().pipe(row, &format!("grade - {flags}")).exits(status).out)
}

fn message(text: &str) -> Value {
    json!({"role": "assistant", "content": text})
}

#[test]
fn several_replies_are_graded_apart_or_not_at_all() {
    for reply in [
        json!([RIGHT, WRONG]),
        json!([{"text": RIGHT}, {"text": WRONG}]),
        json!([message(RIGHT), message(WRONG)]),
        json!([[message(RIGHT)], [message(WRONG)]]),
        json!([["9 - 5 = 4", "4 * 3 = 12", "12 + 12 = 24"], [WRONG]]),
        json!({"body": {"choices": [{"message": message(RIGHT)}, {"message": message(WRONG)}]}}),
        json!(format!("['{RIGHT}', \"It's {WRONG}\"]")),
    ] {
        assert!(graded(&reply, "", 1)[0]["error"].contains("--samples"), "{reply}");
        let rows = graded(&reply, "--samples", 0);
        assert_eq!(column(&rows, "verdict"), ["solved", "wrong_value"], "{reply}");
        assert_eq!(column(&rows, "sample"), ["1", "2"]);
        assert!(!rows[0]["reply"].contains(WRONG) && rows[1]["reply"].contains(WRONG), "{reply}");
    }
}

#[test]
fn every_sample_counts_but_steps_stay_one_reply() {
    for (reply, verdicts) in [
        (
            json!(["I give up", null, RIGHT, "4 * 6"]),
            &["no_answer", "no_answer", "solved", "wrong_cards"][..],
        ),
        (json!(["9 - 5 = 4", "4 * 3 = 12", "12 + 12 = 24"]), &["solved"]),
        (json!(RIGHT), &["solved"]),
    ] {
        assert_eq!(column(&graded(&reply, "--samples", 0), "verdict"), verdicts);
    }
}

#[test]
fn samples_keep_their_shape_in_every_format() {
    let sandbox = Sandbox::new();
    let row = json!({"hand": [3, 5, 9, 12], "run": {"seed": 7, "texts": [RIGHT, WRONG]}});
    sandbox.write("in.jsonl", row.to_string()).ok("analyze in.jsonl --out in.parquet");
    for input in ["in.jsonl", "in.parquet"] {
        for output in ["out.jsonl", "out.parquet"] {
            let flags = "--answer-column run.texts";
            sandbox.ok(&format!(
                "grade {input} {flags} --samples --out {output} --summary scores.csv"
            ));
            assert_eq!(sandbox.metric("scores.csv", "accuracy"), "0.5");
            let again = json_rows(&sandbox.ok(&format!("grade {output} {flags} --format jsonl")));
            assert_eq!(again[1]["run"], json!({"seed": 7, "texts": [WRONG]}));
            assert_eq!(
                (&again[1]["sample"], &again[1]["verdict"]),
                (&json!(2), &json!("wrong_value"))
            );
        }
    }
}

#[test]
fn an_unknown_object_names_the_path_to_try() {
    let reply = json!({"out": [{"thinking": format!("<answer>{RIGHT}</answer>"), "said": WRONG}], "id": "a long name of a run"});
    assert!(graded(&reply, "", 1)[0]["error"].contains("--answer-column reply.out.0.said"));
    assert_eq!(graded(&reply, "--answer-column reply.out.0.said", 0)[0]["verdict"], "wrong_value");

    let cell = reply.to_string().replace('"', "\"\"");
    let out =
        Sandbox::new().pipe(format!("hand,reply\n3 5 9 12,\"{cell}\""), "grade -").exits(1).out;
    assert!(csv_rows(&out)[0]["error"].contains("reply.out.0.said"));

    let beside_prompt = json!({"messages": [message(RIGHT)], "response": format!("It is {WRONG}")});
    assert!(graded(&beside_prompt, "", 1)[0]["error"].contains("reply.response"));

    let printed = json!(format!("Message(content='{WRONG}', reasoning_content='{RIGHT}')"));
    assert!(graded(&printed, "", 1)[0]["error"].contains("save it as JSON"));

    let failed = json!({"status_code": 500, "body": {"error": {"message": "It is not possible."}}});
    assert!(graded(&failed, "", 1)[0]["error"].contains("request failed"));
}

#[test]
fn half_a_character_does_not_hide_a_reply() {
    let row = format!(
        r#"{{"hand": "3 5 9 12", "reply": [{{"role": "assistant", "content": "{RIGHT} \ud83d"}}]}}"#
    );
    assert_eq!(csv_rows(&Sandbox::new().pipe(row, "grade -").exits(0).out)[0]["verdict"], "solved");
}
