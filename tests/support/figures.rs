//! The jobs of `data/known-figures.toml`, for tests and benchmarks to check their results against.
#![allow(dead_code, reason = "each test and benchmark uses its own part")]

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use serde::Deserialize;

/// The program's arguments, and what the folder that they write must hold.
#[derive(Deserialize, Default)]
#[serde(default, deny_unknown_fields)]
pub struct Job {
    pub arguments: String,
    pub source: String,
    pub slow: bool,
    pub summary: BTreeMap<String, u64>,
    pub rows: BTreeMap<String, Vec<String>>,
}

pub fn known_jobs() -> Vec<Job> {
    let text = include_str!("../../data/known-figures.toml");
    let mut file: BTreeMap<String, Vec<Job>> = toml::from_str(text).expect("the file is valid");
    file.remove("job").expect("it lists jobs")
}

impl Job {
    pub fn new(arguments: &str, summary: &[(&str, u64)]) -> Self {
        let summary = summary.iter().map(|&(name, value)| (name.to_owned(), value)).collect();
        Self { arguments: arguments.to_owned(), summary, ..Self::default() }
    }

    pub fn check(&self, folder: &Path) {
        let expect = |file: &str, what: &str, matches: &dyn Fn(&str) -> bool| {
            let reader = BufReader::new(File::open(folder.join(file)).expect("it was written"));
            let found = reader.lines().map_while(Result::ok).any(|line| matches(&line));
            assert!(found, "{}: {file} has no row {what}", self.arguments);
        };
        for (name, value) in &self.summary {
            let row = format!("{name},{value}");
            expect("summary.csv", &row, &|line| line == row);
        }
        for (file, starts) in &self.rows {
            starts.iter().for_each(|start| expect(file, start, &|line| line.starts_with(start)));
        }
    }
}
