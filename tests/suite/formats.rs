//! Every format holds the same rows. `scripts/check_readers.py` opens them with other people's readers.

use rusqlite::Connection;
use serde_json::json;

use crate::sandbox::{Sandbox, csv_rows, json_rows};

fn query(database: &Connection, sql: &str) -> Vec<String> {
    let mut statement = database.prepare(sql).unwrap();
    let last = statement.column_count() - 1;
    statement.query_map([], |row| row.get(last)).unwrap().map(Result::unwrap).collect()
}

#[test]
fn parquet_and_sqlite_hold_the_rows_of_the_text_files_also_when_merged() {
    let sandbox = Sandbox::new();
    let job = "census --format csv,jsonl,parquet,sqlite";
    for place in ["--out single", "--shard 1/2 --out s1", "--shard 2/2 --out s2"] {
        sandbox.ok(&format!("{job} {place}"));
    }
    sandbox.ok("merge s1 s2 --out merged");
    for folder in ["single", "merged"] {
        for table in ["hands", "solutions"] {
            let [parquet, jsonl] = ["parquet", "jsonl"].map(|format| {
                json_rows(&sandbox.ok(&format!("analyze {folder}/{table}.{format} --format jsonl")))
            });
            assert_eq!(parquet, jsonl);
        }
        let database = Connection::open(sandbox.path(folder).join("puzzles.sqlite")).unwrap();
        let solutions = query(
            &database,
            "SELECT format('%s,%d,%d,%s', hand, target, rank, expression) FROM solutions",
        );
        itertools::assert_equal(solutions, sandbox.read("single/solutions.csv").lines().skip(1));
        let types = "SELECT DISTINCT typeof(solvable) || ' ' || typeof(deals) || ' ' || typeof(difficulty) FROM hands";
        assert_eq!(query(&database, types), ["integer integer null", "integer integer real"]);
        assert_eq!(query(&database, "SELECT value FROM rules WHERE key = 'deck'"), ["1-9"]);
        let hard = "EXPLAIN QUERY PLAN SELECT * FROM hands WHERE tier = 'hard' AND tags NOT LIKE '%fraction%'";
        assert!(query(&database, hard)[0].contains("USING INDEX"));
    }
}

#[test]
fn passed_columns_keep_their_types_through_parquet() {
    let sandbox = Sandbox::new();
    let rows = [
        json!({"nums": [4, 6], "id": 7, "score": 0.5, "seen": true, "code": "007", "meta": {"tags": ["a"], "n": 1}}),
        json!({"nums": [3, 8], "id": null, "score": 2.5, "seen": false, "code": "", "meta": {"tags": [], "n": 2}}),
    ];
    sandbox.write("in.json", json!(rows).to_string());
    sandbox.ok("analyze in.json --out once.parquet");
    sandbox.ok("analyze once.parquet --out twice.parquet");
    let passed = json_rows(&sandbox.ok("analyze twice.parquet --format jsonl"));
    assert_eq!(passed.len(), 2);
    for (before, after) in rows.iter().zip(passed) {
        before.as_object().unwrap().iter().for_each(|(key, value)| assert_eq!(after[key], *value));
    }
}

#[test]
fn a_damaged_parquet_file_gets_a_message() {
    let sandbox = Sandbox::new();
    let rows =
        r#"{"hand": [4, 6], "chat": [{"a": 1, "b": [2]}, null]} {"hand": [3, 8], "chat": []}"#;
    sandbox.pipe(rows.replace("} {", "}\n{"), "analyze - --out whole.parquet").exits(0);
    let whole = std::fs::read(sandbox.path("whole.parquet")).unwrap();
    sandbox
        .write("cut.parquet", &whole[..whole.len() / 2])
        .run("analyze cut.parquet")
        .refuses(&["cut.parquet", "Parquet"]);
    let mut refused = 0;
    for at in (4..whole.len()).step_by(29) {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x55;
        let run =
            sandbox.write("hit.parquet", bytes).run("analyze hit.parquet --out again.parquet");
        assert!(!run.err.contains("panicked"), "byte {at}: {}", run.err);
        // A changed value or statistic may still be a valid file, with its two rows.
        match run.code {
            Some(0 | 1) => assert_eq!(
                csv_rows(&sandbox.run("analyze again.parquet").out).len(),
                2,
                "byte {at}"
            ),
            _ => {
                run.refuses(&["hit.parquet"]);
                refused += 1;
            }
        }
    }
    assert!(refused > 10, "{refused}");
}
