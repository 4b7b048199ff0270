//! Runs the real program in an empty folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Output;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_make24");

pub type Row = BTreeMap<String, String>;

pub fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Splits at spaces, except between single quotes.
pub fn words(line: &str) -> Vec<&str> {
    let pieces = line.split('\'').enumerate();
    pieces
        .flat_map(
            |(i, piece)| if i % 2 == 1 { vec![piece] } else { piece.split_whitespace().collect() },
        )
        .collect()
}

pub fn csv_rows(text: &str) -> Vec<Row> {
    csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
}

pub fn json_rows(text: &str) -> Vec<serde_json::Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn column<'a>(rows: &'a [Row], name: &str) -> Vec<&'a str> {
    rows.iter().map(|row| row[name].as_str()).collect()
}

pub fn cards(hand: &str) -> Vec<u32> {
    hand.split(' ').map(|card| card.parse().unwrap()).collect()
}

/// The files directly in a folder, hidden ones too. A folder inside it is listed with no bytes.
pub fn files(folder: &Path) -> BTreeMap<String, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(Result::unwrap);
    entries
        .map(|entry| {
            (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap_or_default())
        })
        .collect()
}

#[track_caller]
pub fn assert_same_files(a: &Path, b: &Path) {
    let (a, b) = (files(a), files(b));
    assert_eq!(Vec::from_iter(a.keys()), Vec::from_iter(b.keys()));
    for (name, bytes) in &a {
        assert!(*bytes == b[name], "{name} differs");
    }
}

pub struct Sandbox {
    folder: tempfile::TempDir,
    replaces: bool,
}

impl Sandbox {
    pub fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), replaces: false }
    }

    /// For a test that puts one job after another in a folder. Each is given `--replace`.
    pub fn replacing() -> Self {
        Self { replaces: true, ..Self::new() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
        self
    }

    /// Copies the files of a folder, which may be outside the sandbox.
    pub fn copy(&self, from: &Path, to: &str) {
        for (name, bytes) in files(from) {
            self.write(&format!("{to}/{name}"), bytes);
        }
    }

    pub fn edit(&self, name: &str, from: &str, to: &str) {
        assert!(self.read(name).contains(from), "{name} has no {from}");
        self.write(name, self.read(name).replacen(from, to, 1));
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn rows(&self, name: &str) -> Vec<Row> {
        csv_rows(&self.read(name))
    }

    pub fn metric(&self, file: &str, name: &str) -> String {
        self.rows(file).into_iter().find(|row| row["metric"] == name).unwrap()["value"].clone()
    }

    pub fn names(&self, folder: &str) -> Vec<String> {
        files(&self.path(folder)).into_keys().collect()
    }

    #[track_caller]
    pub fn assert_same(&self, a: &str, b: &str) {
        assert_same_files(&self.path(a), &self.path(b));
    }

    /// The command on a set's card writes the same files.
    #[track_caller]
    pub fn assert_rebuilds(&self, set: &str) {
        let card = self.read(&format!("{set}/README.md"));
        self.ok(card.lines().find_map(|line| line.strip_prefix("    make24 ")).unwrap());
        self.assert_same(set, "rebuilt");
    }

    pub fn command(&self, arguments: &str) -> std::process::Command {
        let mut command = std::process::Command::new(PROGRAM);
        let writes_folder =
            ["census", "sweep", "dataset", "merge"].iter().any(|it| arguments.starts_with(it));
        command
            .args(words(arguments))
            .args((self.replaces && writes_folder).then_some("--replace"));
        command.current_dir(self.folder.path());
        command
    }

    pub fn pipe(&self, input: impl Into<Vec<u8>>, arguments: &str) -> Run {
        let mut command = assert_cmd::Command::from_std(self.command(arguments));
        Run::new(arguments, command.write_stdin(input).output().unwrap())
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.pipe("", arguments)
    }

    /// Runs a command that must succeed, and returns its standard output.
    #[track_caller]
    pub fn ok(&self, arguments: &str) -> String {
        self.run(arguments).exits(0).out
    }
}

pub struct Run {
    arguments: String,
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn new(arguments: &str, output: Output) -> Self {
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { arguments: arguments.to_owned(), code: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "make24 {}\n{}", self.arguments, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, phrases: &[&str]) -> Self {
        for phrase in phrases {
            assert!(
                self.err.contains(phrase),
                "make24 {}: no {phrase:?} in\n{}",
                self.arguments,
                self.err
            );
        }
        self
    }

    /// The command could not run, and gave one message that has these phrases.
    #[track_caller]
    pub fn refuses(self, phrases: &[&str]) {
        let run = self.exits(2).says(phrases);
        assert_eq!(
            run.err.lines().filter(|line| line.starts_with("error:")).count(),
            1,
            "{}",
            run.err
        );
        assert!(!run.err.contains("panicked"), "{}", run.err);
    }
}
