//! House rules, positions and large hands beside the classic game, on one thread:
//! `cargo bench --bench general`.

mod support;

use std::fs;
use std::hint::black_box;

use itertools::Itertools;
use make24::{Position, Solver};
use support::figures::Job;
use support::{Random, cpu_seconds, measure, median, run, wanted};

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
}
