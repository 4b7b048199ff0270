//! Kills, failed writes and rival runs lose nothing.

use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::sandbox::{PROGRAM, Run, Sandbox, files, project, words};

/// A run that would take hours, and is killed at the latest when the test ends.
struct LongRun(Child);

impl LongRun {
    /// Returns once the run has written something to `witness`.
    fn start(sandbox: &Sandbox, arguments: &str, witness: &str) -> Self {
        let mut run = Self(
            sandbox
                .command(arguments)
                .stdin(Stdio::piped())
                .stderr(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        while sandbox.path(witness).metadata().map_or(true, |file| file.len() == 0) {
            assert!(run.0.try_wait().unwrap().is_none(), "the run ended by itself");
            std::thread::sleep(Duration::from_millis(5));
        }
        run
    }

    fn census(sandbox: &Sandbox) -> Self {
        let arguments = "census --cards 6 --deck 1-40 --only unsolvable --no-solutions --memory 20M --threads 1 --out out";
        Self::start(sandbox, arguments, "out/.make24-work/hands.csv.partial")
    }

    /// Returns what the run said.
    fn signal(mut self, name: &str) -> String {
        let kill = format!("kill -s {name} {}", self.0.id());
        assert!(Command::new("sh").args(["-c", &kill]).status().unwrap().success());
        let said = std::io::read_to_string(self.0.stderr.take().unwrap()).unwrap();
        assert!(self.0.wait().unwrap().signal().is_some());
        said
    }
}

impl Drop for LongRun {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

fn with_earlier_results() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.ok("census --out out");
    sandbox.copy(&sandbox.path("out"), "before");
    sandbox
}

#[test]
fn a_kill_leaves_the_earlier_results_and_the_next_run_clears_up() {
    let sandbox = with_earlier_results();
    LongRun::census(&sandbox).signal("KILL");
    let mut left = files(&sandbox.path("out"));
    left.retain(|name, _| !name.starts_with(".make24-"));
    assert!(left == files(&sandbox.path("before")));
    sandbox.ok("census --out out");
    sandbox.assert_same("out", "before");
}

#[test]
fn an_interrupted_run_removes_its_unfinished_files() {
    for signal in ["INT", "TERM"] {
        let sandbox = with_earlier_results();
        let arguments = "sweep --deck 1-150 --per-hand --out out";
        let run = LongRun::start(&sandbox, arguments, "out/.make24-work/reach.csv.partial");
        assert!(run.signal(signal).contains("no unfinished file is left"));
        sandbox.assert_same("out", "before");
    }
}

#[test]
fn an_interrupted_run_that_cannot_clear_up_says_so() {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("analyze - --out out.csv");
    let mut run = LongRun(command.stdin(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap());
    // More than a pipe holds, so it has started; and too few rows to go on from, so it waits.
    run.0.stdin.as_mut().unwrap().write_all(&[b'\n'; 200_000]).unwrap();
    assert!(run.signal("INT").contains("hidden files"));
    assert!(!sandbox.path("out.csv").exists());
}

#[test]
fn a_summary_is_whole_though_the_rows_reader_leaves() {
    let sandbox = Sandbox::new();
    sandbox.write("big.txt", "4 6\n".repeat(20_000)).write("audit.csv", "earlier");
    let mut command = sandbox.command("analyze big.txt --summary audit.csv");
    let mut run = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
    run.stdout.take().unwrap().read_exact(&mut [0; 4]).unwrap();
    assert!(run.wait().unwrap().success());
    assert_eq!(sandbox.metric("audit.csv", "rows"), "20000");
}

#[test]
fn a_killed_first_run_does_not_look_finished() {
    let sandbox = Sandbox::new();
    LongRun::census(&sandbox).signal("KILL");
    assert_eq!(sandbox.names("out"), [".make24-lock", ".make24-work"]);
    sandbox.run("merge out --out merged").refuses(&["no finished shard"]);
}

#[test]
fn a_killed_analysis_leaves_the_earlier_file() {
    let sandbox = Sandbox::new();
    sandbox.write("slow.txt", "1 2 3 4 5 6 7\n".repeat(100_000)).write("out.csv", "earlier");
    LongRun::start(
        &sandbox,
        "analyze slow.txt --threads 1 --out out.csv",
        ".out.csv.make24-partial",
    )
    .signal("KILL");
    assert_eq!(sandbox.read("out.csv"), "earlier");
    sandbox.pipe("1 2 3 4", "analyze - --out out.csv").exits(0);
    assert_eq!(sandbox.names("."), ["out.csv", "slow.txt"]);
}

#[test]
fn a_second_run_into_a_folder_is_refused() {
    let sandbox = with_earlier_results();
    let _first = LongRun::census(&sandbox);
    sandbox.run("sweep --out out").refuses(&["another make24 run", "out"]);
    assert_eq!(sandbox.read("out/summary.csv"), sandbox.read("before/summary.csv"));
    assert!(sandbox.path("out/.make24-work/hands.csv.partial").exists());
}

/// A limit on the size of a file makes a write fail partway, as a full disk does.
#[test]
fn a_failed_write_leaves_the_earlier_results() {
    let sandbox = with_earlier_results();
    std::fs::copy(project("reports/classic/hands.csv"), sandbox.path("hands.csv")).unwrap();
    sandbox.write("out/mine.csv", "earlier").write("before/mine.csv", "earlier");
    for arguments in [
        "census --game poker --out out",
        "census --game poker --format parquet --out out",
        "census --game poker --format sqlite --out out",
        "dataset --size 400 --out out",
        "analyze hands.csv --out out/mine.csv",
    ] {
        let mut limited = Command::new("sh");
        limited.args(["-c", "trap '' XFSZ; ulimit -f 16; exec \"$0\" \"$@\"", PROGRAM]);
        let output = limited.args(words(arguments)).current_dir(sandbox.path(".")).output();
        Run::new(arguments, output.unwrap()).refuses(&["cannot write out/"]);
        sandbox.assert_same("out", "before");
    }
}

#[test]
fn a_rerun_removes_our_stale_files_and_keeps_a_users() {
    let sandbox = with_earlier_results();
    sandbox.write("out/notes.txt", "mine");
    sandbox.edit("out/difficulty.csv", "easy", "simple");
    sandbox.ok("sweep --out out");
    let expected = [
        "datapackage.json",
        "difficulty.csv",
        "index.html",
        "notes.txt",
        "summary.csv",
        "targets.csv",
    ];
    assert_eq!(sandbox.names("out"), expected);
}

#[test]
fn a_file_that_is_not_ours_is_never_overwritten() {
    for name in ["summary.csv", "index.html", "datapackage.json"] {
        let sandbox = Sandbox::new();
        sandbox.write(&format!("out/{name}"), "{}").run("census --out out").refuses(&[name]);
        assert_eq!(files(&sandbox.path("out")), [(name.to_owned(), b"{}".to_vec())].into());
    }
    let sandbox = with_earlier_results();
    sandbox.edit("out/hands.csv", "easy", "soft");
    sandbox.run("census --out out").refuses(&["hands.csv has been changed"]);
}
