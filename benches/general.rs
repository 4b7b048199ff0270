//! House rules, positions and large hands beside the classic game, on one thread:
//! `cargo bench --bench general`.

mod support;

use std::fs;
use std::hint::black_box;

use itertools::Itertools;
use make24::{Position, Solver};
use support::figures::Job;
use support::{Random, Usage, cpu_seconds, measure, median, run, wanted};

const ROUNDS: usize = 15;
const LARGE_ROWS: u64 = 3000;

/// Each job's CPU time, and its ratio to that of the classic census in the same round.
fn censuses() {
    let classic = Job::new("census", &[("solvable_hands", 404)]);
    for (arguments, solvable) in [
        ("census --game make10 --order fixed", 5878),
        ("census --ops +-*/^", 419),
        ("census --join", 437),
        ("census --ops +-*/^ --unary neg,sqrt,fact --join", 494),
        ("census --ops +-*/^ --unary neg,sqrt,fact --join --decimals", 495),
    ] {
        if wanted(arguments) {
            let job = Job::new(arguments, &[("solvable_hands", solvable)]);
            let rounds =
                (0..ROUNDS).map(|_| (run(&job, 1).cpu, run(&classic, 1).cpu)).collect_vec();
            let time = median(rounds.iter().map(|&(own, _)| own));
            let ratio = median(rounds.iter().map(|(own, classic)| own / classic));
            println!(
                "| `{arguments}` | {:.0} ms | {ratio:.1} times the classic census |",
                1e3 * time
            );
        }
    }
}

/// Over all the classic hands.
fn moves() {
    let (solver, hands) =
        (Solver::default(), (1..=9).combinations_with_replacement(4).collect_vec());
    let positions = hands.iter().map(|hand| Position::from(&hand[..])).collect_vec();
    let time = |is_solvable: &dyn Fn(usize) -> bool| {
        let start = cpu_seconds();
        assert_eq!((0..hands.len()).filter(|&at| is_solvable(black_box(at))).count(), 404);
        (cpu_seconds() - start) / hands.len() as f64
    };
    let round = |_| {
        let listing = time(&|at| solver.moves(&positions[at]).expect("it is a position")[0].wins);
        (listing, time(&|at| !solver.solve(&hands[at]).expect("it is a hand").solutions.is_empty()))
    };
    let rounds = (0..3 * ROUNDS).map(round).collect_vec();
    let each = median(rounds.iter().map(|&(listing, _)| listing));
    let ratio = median(rounds.iter().map(|(listing, solving)| listing / solving));
    println!("| `moves` on four numbers | {:.0} µs | {ratio:.1} times `solve` |", 1e6 * each);
}

/// Random hands of these sizes, with cards up to 100 and targets up to 999.
fn large_hands((least, most): (u32, u32), flags: &str) {
    let name = format!("`analyze{flags}` on {least} to {most} cards");
    if !wanted(&name) {
        return;
    }
    let (folder, mut random) =
        (tempfile::tempdir().expect("there is a temporary folder"), Random::new(9));
    let row = |_| {
        let cards = (0..random.between(least, most)).map(|_| random.between(1, 100)).join(" ");
        format!("{cards} = {}\n", random.between(1, 999))
    };
    fs::write(folder.path().join("in.txt"), (0..LARGE_ROWS).map(row).join(""))
        .expect("the disk has room");
    let usage = measure(&format!("analyze in.txt --out out.csv{flags}"), 1, folder.path());
    let grade = format!(
        "grade out.csv --answer-column easiest --summary summary.csv --out graded.csv{flags}"
    );
    measure(&grade, 1, folder.path());
    Job::new(&name, &[("solved", LARGE_ROWS)]).check(folder.path());
    println!(
        "| {name} | {:.2} ms a row | all {LARGE_ROWS} solved |",
        1e3 * usage.cpu / LARGE_ROWS as f64
    );
}

/// Runs a job once, and gives the puzzles that it finds solvable.
fn solvable(arguments: &str) -> (Usage, u64) {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let usage = measure(&format!("{arguments} --out out"), 1, folder.path());
    let summary =
        fs::read_to_string(folder.path().join("out/summary.csv")).expect("it was written");
    let count =
        summary.lines().find_map(|line| line.strip_prefix("solvable_puzzles,")?.parse().ok());
    (usage, count.expect("it has that figure"))
}

/// Published figures for 1 to `cards`, each over several sweeps, since one takes a million targets.
fn record(cards: u32, flags: &str, ranges: &[(u64, u64)], expected: u64) {
    let name = format!("sweep --cards {cards} --deck 1-{cards}x1 --use any {flags}");
    if wanted(&name) {
        let sweep =
            |(first, last): &(u64, u64)| solvable(&format!("{name} --targets {first}-{last}"));
        let (usages, counts): (Vec<Usage>, Vec<u64>) = ranges.iter().map(sweep).unzip();
        assert_eq!(counts.iter().sum::<u64>(), expected, "{name}");
        let cpu: f64 = usages.iter().map(|usage| usage.cpu).sum();
        println!("| `{name}` | {cpu:.1} s | makes {expected} of {ranges:?} |");
    }
}

fn records() {
    // OEIS A071603. The largest number that they make is 3 * 10! / 2.
    let millions = (0..6).map(|at| (at * 1_000_000 + 1, (at + 1) * 1_000_000)).collect_vec();
    record(10, "--steps whole", &millions, 758_155);
    // OEIS A060315: the least number that they do not make is 1,765,186.
    record(11, "--memory 1G", &[(1, 1_000_000), (1_000_001, 1_765_185)], 1_765_185);
    record(11, "--memory 1G", &[(1_765_186, 1_765_186)], 0);
}

fn main() {
    println!("| job | CPU | against |\n|---|--:|---|");
    censuses();
    if wanted("moves") {
        moves();
    }
    for (sizes, flags) in [
        ((9, 100), ""),
        ((9, 10), ""),
        ((9, 100), " --steps whole --use any"),
        ((12, 100), " --order fixed"),
    ] {
        large_hands(sizes, flags);
    }
    records();
}
