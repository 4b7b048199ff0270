//! Kills, failed writes and rival runs lose nothing.

use std::io::{Read, Write};
use std::os::unix::fs::PermissionsExt;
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
        let arguments = "census --cards 6 --deck 1-40 --only unsolvable --no-solutions --memory 20M --threads 1 --out out --replace";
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
    for signal in ["INT", "TERM", "HUP"] {
        let sandbox = with_earlier_results();
        let arguments = "sweep --deck 1-150 --per-hand --out out --replace";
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

/// Runs a shell's line, in which `$0` is the program.
fn shell(sandbox: &Sandbox, line: &str) -> Run {
    let output =
        Command::new("sh").args(["-c", line, PROGRAM]).current_dir(sandbox.path(".")).output();
    Run::new(line, output.unwrap())
}

#[test]
fn a_signal_that_was_to_be_ignored_stays_so() {
    let sandbox = Sandbox::new();
    // More than a pipe holds has been read by the time of the signals.
    sandbox.write("hands.txt", "4 6\n".repeat(100_000));
    let feed = "cat hands.txt; kill -INT $(cat pid); kill -HUP $(cat pid); sleep 0.2; echo 3 8";
    let run = "echo $$ >pid; exec \"$0\" analyze - --out out.csv";
    shell(&sandbox, &format!("trap '' INT HUP; ({feed}) | sh -c '{run}' \"$0\"")).exits(0);
    assert_eq!(sandbox.rows("out.csv").len(), 100_001);
}

#[test]
fn a_redirected_stream_is_written_to_and_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox.write("in.txt", "4 6");
    for (flags, redirection) in [
        ("--out /dev/stdout --summary /dev/stderr", ">log 2>&1"),
        ("--out /dev/stdout --summary log", ">>log 2>&1"),
        ("--out /dev/fd/3 --summary /dev/fd/3", ">>log 3>>log"),
    ] {
        let job = format!("echo first; \"$0\" analyze in.txt {flags}; echo last");
        shell(&sandbox, &format!("rm -f log; ({job}) {redirection}")).exits(0);
        let log = sandbox.read("log");
        assert!(log.starts_with("first\n") && log.ends_with("last\n"), "{log}");
        assert!(log.contains("4 6 = 24") && log.contains("rows,1"), "{log}");
    }
}

#[test]
fn a_rerun_keeps_each_files_permissions() {
    let sandbox = Sandbox::new();
    let jobs = ["census --format csv,sqlite --out out", "analyze out/hands.csv --out audit.csv"];
    let names = ["out/hands.csv", "out/puzzles.sqlite", "out/datapackage.json", "audit.csv"];
    jobs.iter().for_each(|job| drop(sandbox.ok(job)));
    shell(&sandbox, &format!("chmod 600 {}", names.join(" "))).exits(0);
    jobs.iter().for_each(|job| drop(sandbox.ok(job)));
    for name in names {
        assert_eq!(sandbox.path(name).metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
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
        "census --game poker --out out --replace",
        "census --game poker --format parquet --out out --replace",
        "census --game poker --format sqlite --out out --replace",
        "dataset --size 400 --out out --replace",
        "analyze hands.csv --out out/mine.csv",
    ] {
        let mut limited = Command::new("sh");
        limited.args(["-c", "ulimit -f 16; exec \"$0\" \"$@\"", PROGRAM]);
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
    sandbox.ok("sweep --out out --replace");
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
