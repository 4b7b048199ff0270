//! Time, memory and thread scaling of whole jobs, with their known figures asserted:
//! `cargo bench --bench jobs`, or with `-- WORD` for the jobs whose name holds that word.

mod support;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, BufWriter, Write};
use std::path::Path;

use itertools::Itertools;
use support::figures::{Job, known_jobs};
use support::{Random, Usage, measure, median, run, wanted};

const ROUNDS: usize = 3;

/// Jobs beside those with known figures, to show that there is no cliff, and their numbers of hands.
const NEARBY: [(&str, u64); 20] = [
    ("census --cards 6 --deck 1-13 --no-solutions --target 997", 18_564),
    ("census --cards 6 --deck 1-13 --no-solutions --steps whole", 18_564),
    ("census --cards 6 --deck 1-13 --no-solutions --use any", 18_564),
    ("census --game countdown --no-solutions --target 952", 13_243),
    ("census --game krypto --no-solutions --target 17", 93_682),
    ("census --cards 5 --deck 1-25 --no-solutions", 118_755),
    ("census --deck 1-180 --no-solutions", 45_212_895),
    ("census --deck 1-60 --format parquet", 595_665),
    ("census --deck 1-60 --format sqlite", 595_665),
    ("census --cards 6 --deck 1-1000 --sample 10000", 10_000),
    ("sweep --cards 6 --deck 1-1000 --sample 1000", 1000),
    ("sweep --deck 1-100 --distances", 4_421_275),
    ("sweep --game countdown --steps rational", 13_243),
    ("sweep --game countdown --targets 1-4000", 13_243),
    ("sweep --game countdown --cards 7", 27_522),
    ("sweep --game countdown --cards 7 --memory 32M", 27_522),
    ("sweep --deck 1-100 --memory 32M", 4_421_275),
    ("sweep --deck 1-100 --shard 4/8", 552_659),
    ("sweep --cards 6 --deck 0-9 --targets 1-1000 --join", 5005),
    ("sweep --cards 8 --deck 1-8x1 --use any --targets 1-7500", 1),
];

/// Sets to draw, and their sizes.
const DATASETS: [(&str, usize); 3] = [
    ("--deck 1-100 --targets 10-100", 500_000),
    ("--cards 20 --deck 1-100 --targets 10-999", 10_000),
    ("--game countdown --cards 4-6 --sort difficulty", 20_000),
];

/// Prints one row, from paired runs on one thread and on two.
fn report(name: &str, run: impl Fn(usize) -> Usage) {
    if !wanted(name) {
        return;
    }
    let pairs = (0..ROUNDS).map(|_| (run(1), run(2))).collect_vec();
    let figure = |of: fn(&(Usage, Usage)) -> f64| median(pairs.iter().map(of));
    let (cpu, wall) = (figure(|(one, _)| one.cpu), figure(|(_, two)| two.wall));
    let gain = figure(|(one, two)| one.wall / two.wall);
    let memory = figure(|(_, two)| two.mebibytes);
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
            Job::new(command, &[("rows", rows), figure]).check(folder.path());
            usage
        });
    }
}

fn dataset_job((flags, rows): (&str, usize)) {
    let dataset = format!("dataset {flags} --size {rows}");
    report(&dataset, |threads| {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        let usage = measure(&format!("{dataset} --out out"), threads, folder.path());
        let file = File::open(folder.path().join("out/train.jsonl")).expect("it was written");
        assert_eq!(BufReader::new(file).lines().count(), rows);
        usage
    });
}

/// A fit of the size that made the default model, to a set's own ratings and solutions.
fn calibrate_job() {
    report("calibrate of 14000 Countdown rounds", |threads| {
        let folder = tempfile::tempdir().expect("there is a temporary folder");
        measure("dataset --game countdown --size 14000 --out set", threads, folder.path());
        let columns = "--score-column difficulty --solution-column solution";
        let fit = format!("calibrate set/train.jsonl --game countdown {columns} --out m.toml");
        measure(&fit, threads, folder.path())
    });
}

fn main() {
    println!(
        "| job | CPU, one thread | elapsed, two threads | gain from two | peak memory |\n|---|--:|--:|--:|--:|"
    );
    let nearby = NEARBY.map(|(arguments, hands)| Job::new(arguments, &[("hands", hands)]));
    for job in known_jobs().iter().chain(&nearby) {
        report(&job.arguments, |threads| run(job, threads));
    }
    [200_000, 2_000_000].into_iter().for_each(batch_jobs);
    DATASETS.into_iter().for_each(dataset_job);
    calibrate_job();
}
