//! Every command still writes the rows that the release of format 1 wrote.
//!
//! `tests/fixtures/released-rows.txt` lists jobs. Under each is its exit status and, for each table
//! that it wrote, the file, the number of rows, a digest of them, and the columns. Later releases
//! may add columns and metrics at the end, and may reword messages, so those do not count. A job names
//! the model that was then the default. A set under house rules had no ratings, so only its puzzles are pinned.
//!
//! To pin another job, add its line and run this test with `RECORD_WITH` set to the path of a
//! released program. A job that has a record is never recorded again.

use std::fs;
use std::process::Command;

use itertools::Itertools;
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::sandbox::{PROGRAM, Sandbox, json_rows, project, words};

const RECORD: &str = "tests/fixtures/released-rows.txt";
const MESSAGES: [&str; 2] = ["error", "reason"];

struct Table {
    columns: Vec<String>,
    rows: Vec<Vec<String>>,
}

/// An object's values, under dotted names.
fn flatten(name: &str, value: &Value) -> Vec<(String, String)> {
    let Value::Object(members) = value else { return vec![(name.to_owned(), value.to_string())] };
    let inner = |key: &str| if name.is_empty() { key.to_owned() } else { format!("{name}.{key}") };
    members.iter().flat_map(|(key, value)| flatten(&inner(key), value)).collect()
}

impl Table {
    fn read(name: &str, text: &str) -> Self {
        if text.starts_with('{') {
            let rows = json_rows(text).iter().map(|row| flatten("", row)).collect_vec();
            let columns = rows[0].iter().map(|(name, _)| name.clone()).collect();
            let values = |row: Vec<(_, _)>| row.into_iter().map(|(_, value)| value).collect();
            return Self { columns, rows: rows.into_iter().map(values).collect() };
        }
        if name.ends_with(".csv") {
            let mut reader = csv::Reader::from_reader(text.as_bytes());
            let columns = reader.headers().unwrap().deserialize(None).unwrap();
            return Self { columns, rows: reader.deserialize().map(Result::unwrap).collect() };
        }
        let lines = text.lines().filter(|line| !line.starts_with('#'));
        let rows = lines.map(|line| vec![line.to_owned()]).collect();
        Self { columns: vec!["line".to_owned()], rows }
    }

    /// The record of the first `rows` rows, in these columns.
    fn record(&self, name: &str, rows: usize, columns: &[&str]) -> String {
        let places = self.columns.iter().positions(|name| columns.contains(&name.as_str()));
        let places = places.collect_vec();
        let mut digest = Sha256::new();
        for row in self.rows.iter().take(rows) {
            for &place in places.iter().filter(|&&at| !MESSAGES.contains(&&*self.columns[at])) {
                digest.update(&row[place]);
                digest.update([0]);
            }
        }
        let digest = digest.finalize()[..8].iter().map(|byte| format!("{byte:02x}")).join("");
        let rows = if self.columns[0] == "metric" { rows } else { self.rows.len() };
        format!("{name} {rows} {digest} {}", places.iter().map(|&at| &self.columns[at]).join(","))
    }
}

/// Runs a job beside its inputs. `solve` has its standard output saved as `out/solve`.
fn run(program: &str, job: &str) -> (Sandbox, String) {
    let sandbox = Sandbox::new();
    for folder in ["files", "census-1", "census-2", "sweep-1", "sweep-2"] {
        sandbox.copy(&project("tests/fixtures/format-1").join(folder), folder);
    }
    for file in ["answers.jsonl", "hands.csv"] {
        sandbox.write(file, fs::read(project("tests/fixtures").join(file)).unwrap());
    }
    let hands = sandbox.read("hands.csv");
    sandbox.write("readable.csv", hands.lines().filter(|line| !line.contains("error:")).join("\n"));
    // The release refused to search the hands of 12 cards.
    let answers = sandbox.read("answers.jsonl");
    sandbox
        .write("small.jsonl", answers.lines().filter(|line| !line.contains(" 11 12\"")).join("\n"));
    sandbox.write("scores.csv", fs::read(project("reports/classic/solutions.csv")).unwrap());
    let output = Command::new(program).args(words(job)).current_dir(sandbox.path("")).output();
    let output = output.unwrap();
    if job.starts_with("solve") {
        sandbox.write("out/solve", output.stdout);
    }
    (sandbox, output.status.code().unwrap().to_string())
}

fn table(sandbox: &Sandbox, name: &str) -> Table {
    Table::read(name, &sandbox.read(&format!("out/{name}")))
}

fn first_record(program: &str, job: &str) -> String {
    let (sandbox, status) = run(program, job);
    let is_table = |name: &String| ![".json", ".html", ".md"].iter().any(|end| name.ends_with(end));
    let records = sandbox.names("out").into_iter().filter(is_table).map(|name| {
        let table = table(&sandbox, &name);
        let columns = table.columns.iter().map(String::as_str).collect_vec();
        table.record(&name, table.rows.len(), &columns)
    });
    [job.to_owned(), status].into_iter().chain(records).join("\n")
}

#[test]
fn every_pinned_job_writes_its_released_rows() {
    let mut text = fs::read_to_string(project(RECORD)).unwrap();
    if let Ok(program) = std::env::var("RECORD_WITH") {
        let complete = |entry: &str| match entry.contains('\n') {
            true => entry.to_owned(),
            false => first_record(&program, entry),
        };
        text = text.trim_end().split("\n\n").map(complete).join("\n\n") + "\n";
        fs::write(project(RECORD), &text).unwrap();
    }
    for entry in text.split("\n\n") {
        let [job, status, records @ ..] = &entry.lines().collect_vec()[..] else {
            panic!("{entry} has no record")
        };
        let (sandbox, found) = run(PROGRAM, job);
        assert!(found == *status && !records.is_empty(), "{job} exits with {found}");
        for &record in records {
            let (name, rows, _, columns) = record.splitn(4, ' ').collect_tuple().unwrap();
            let (table, columns) = (table(&sandbox, name), columns.split(',').collect_vec());
            assert_eq!(table.record(name, rows.parse().unwrap(), &columns), record, "{job}");
            if name.ends_with(".csv") {
                assert_eq!(table.columns[..columns.len()], columns, "{job}");
            }
        }
    }
}
