//! Any bytes, as one cell and as a whole file, are refused or come back as rows.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use make24::{GradeJob, Output, Result, Scores, Solver};
use tempfile::TempDir;

static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::default);
static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

/// Grading reads every hand, and unlike `analyze` spends no time on a search.
fn read(bytes: &[u8]) -> Result<Scores> {
    let [input, output] = ["in", "out.csv"].map(|name| FOLDER.path().join(name));
    fs::write(&input, bytes).unwrap();
    let mut job = GradeJob::new(input);
    job.options.answer_column = Some("1".to_owned());
    job.write(&SOLVER, &Output::to(output), &())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let _ = read(bytes);
    let cell = String::from_utf8_lossy(bytes).replace('"', "\"\"").replace(['\0', '\u{1e}'], " ");
    assert_eq!(read(format!("id,hand\n1,4 6\n2,\"{cell}\"\n").as_bytes()).unwrap().rows, 2);
});
