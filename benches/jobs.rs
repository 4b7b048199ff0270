//! Time, memory and thread scaling of whole jobs, with their known figures asserted:
//! `cargo bench --bench jobs`, or with `-- WORD` for the jobs whose name holds that word.

mod support;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use itertools::Itertools;
use support::{CENSUSES, Job, Random, Usage, assert_figures, measure, median, run, wanted};

const ROUNDS: usize = 3;

const OTHERS: [Job<'static>; 8] = [
    Job { arguments: "census", figures: &[("solvable_hands", 404), ("solutions", 995)] },
    Job {
        arguments: "census --cards 7 --no-solutions",
        figures: &[("hands", 6435), ("solvable_hands", 6433), ("solutions", 14_210_652)],
    },
    Job {
        arguments: "census --cards 5 --deck 1-25 --no-solutions",
        figures: &[("hands", 118_755)],
    },
    Job {
        arguments: "sweep --game countdown",
        figures: &[
            ("hands", 13_243),
            ("solvable_puzzles", 10_871_986),
            ("hands_reaching_all", 1226),
        ],
    },
    Job {
        arguments: "sweep --cards 5 --deck 1-25 --targets 1-25 --steps whole",
        figures: &[("hands", 118_755), ("solvable_puzzles", 2_968_875 - 61_910)],
    },
    Job { arguments: "sweep --deck 1-100 --targets 24", figures: &[("solvable_puzzles", 722_562)] },
    Job { arguments: "sweep --deck 1-100", figures: &[("puzzles", 442_127_500)] },
    Job { arguments: "census --deck 1-180 --no-solutions", figures: &[("hands", 45_212_895)] },
];

/// Prints one row, from paired runs on one thread and on two.
fn report(name: &str, run: impl Fn(usize) -> Usage) {
    if !wanted(name) {
        return;
    }
    let pairs = (0..ROUNDS).map(|_| (run(1), run(2))).collect_vec();
    let [cpu, wall, gain, memory] = [
        |(one, _)| one.cpu,
        |(_, two)| two.wall,
        |(one, two)| one.wall / two.wall,
        |(_, two)| two.mebibytes,
    ]
    .map(|figure: fn((Usage, Usage)) -> f64| median(pairs.iter().copied().map(figure)));
    println!("| `{name}` | {cpu:.3} s | {wall:.3} s | {gain:.2} | {memory:.0} MiB |");
}

/// Rows of four cards up to 100, each with a target that its answer makes. Every third answer is wrong.
fn write_replies(path: &Path, rows: u64) {
    let (mut out, mut random) =
        (BufWriter::new(File::create(path).expect("the folder is writable")), Random::new(5));
    let mut text = "hand,target,answer\n".to_owned();
    for row in 0..rows {
        let [a, b, c, d] = [0; 4].map(|_| random.between(1, 100));
        let sign = if row % 3 == 2 { '-' } else { '+' };
        text += &format!("{c} {a} {d} {b},{},({a} + {b}) * {c} {sign} {d}\n", (a + b) * c + d);
        out.write_all(std::mem::take(&mut text).as_bytes()).expect("the disk has room");
    }
}

fn batch_jobs(rows: u64) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let checks = [("analyze", ("unsolvable", 0)), ("grade", ("correct", rows - rows / 3))];
    for (command, figure) in checks {
        report(&format!("{command} of {rows} rows"), |threads| {
            if !folder.path().join("in.csv").exists() {
                write_replies(&folder.path().join("in.csv"), rows);
            }
            let _ = fs::remove_file(folder.path().join("out.csv"));
            let usage = measure(
                &format!("{command} in.csv --out out.csv --summary summary.csv"),
                threads,
                folder.path(),
            );
            assert_figures(&folder.path().join("summary.csv"), &[("rows", rows), figure]);
            usage
        });
    }
}

fn main() {
    println!(
        "| job | CPU, one thread | elapsed, two threads | gain from two | peak memory |\n|---|--:|--:|--:|--:|"
    );
    CENSUSES
        .iter()
        .chain(&OTHERS)
        .for_each(|job| report(job.arguments, |threads| run(job, threads)));
    [200_000, 2_000_000].into_iter().for_each(batch_jobs);
    let dataset = "dataset --deck 1-100 --targets 10-100 --size 500000";
    report(dataset, |threads| {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let usage = measure(&format!("{dataset} --out out"), threads, folder.path());
        assert_eq!(
            BufReader::new(
                File::open(folder.path().join("out/train.jsonl")).expect("it was written")
            )
            .lines()
            .count(),
            500_000
        );
        usage
    });
}
