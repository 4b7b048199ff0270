//! Races the `make24` program against the reference solver and the `inrust` crate, in one run:
//! `cargo bench --bench race`, or with `-- WORD` for the jobs whose name holds that word.
//!
//! make24 is timed as a whole process on one thread, with its files written and difficulty included.
//! A rival is timed inside this process, writes nothing, and takes a seeded sample of a large job.

mod support;

use std::hint::black_box;

use inrust::calc24::{Calc24Algo, Rational, calc24_algo};
use itertools::Itertools;
use support::figures::{Job, known_jobs};
use support::{Random, cpu_seconds, median, reference, run, wanted};

const ROUNDS: usize = 5;

/// What inrust is asked to do with each hand.
#[derive(Clone, Copy)]
enum Task {
    List,
    Count,
    First,
}

fn inrust(hand: &[u32], task: Task) -> bool {
    let numbers: Vec<Rational> = hand.iter().map(|&card| (card as i32).into()).collect();
    let algorithm =
        if matches!(task, Task::First) { Calc24Algo::DynProg } else { Calc24Algo::SplitSet };
    let mut solvable = false;
    calc24_algo(&24.into(), &numbers, algorithm, |expression| {
        solvable = true;
        match task {
            Task::List => drop(black_box(expression.to_string())),
            Task::Count => {}
            Task::First => return None,
        }
        Some(())
    });
    solvable
}

/// Hands drawn uniformly from those of `size` cards from 1 to `top`, or all of them if that is fewer.
fn sample(size: usize, top: u32, count: usize, all: usize, random: &mut Random) -> Vec<Vec<u32>> {
    if count >= all {
        return (1..=top).combinations_with_replacement(size).collect();
    }
    // Different numbers up to `top + size - 1`, less their positions, are a multiset from 1 to `top`.
    let mut hand = || {
        let different =
            std::iter::repeat_with(|| random.between(1, top + size as u32 - 1)).unique().take(size);
        different.sorted().zip(0..).map(|(number, position)| number - position).collect()
    };
    (0..count).map(|_| hand()).collect()
}

/// The CPU seconds that a rival would take for the whole job. Its share of solvable hands must be near ours.
fn rival_seconds(job: &Job, hands: &[Vec<u32>], solve: impl Fn(&[u32]) -> bool) -> f64 {
    let start = cpu_seconds();
    let solvable = hands.iter().filter(|hand| solve(hand)).count() as f64;
    let seconds = cpu_seconds() - start;
    let (count, all) = (hands.len() as f64, job.summary["hands"] as f64);
    let expected = count * job.summary["solvable_hands"] as f64 / all;
    assert!(
        (solvable - expected).abs() <= 3.0 * count.sqrt(),
        "{}: {solvable} solvable, not about {expected}",
        job.arguments
    );
    seconds * all / count
}

fn main() {
    let known = known_jobs();
    // Each job's hands and deck, and how many of them inrust and the reference solver take a round.
    let races = [
        ("census --cards 5 --deck 1-13", 5, 13, Task::List, [usize::MAX, 60]),
        ("census --cards 6 --deck 1-13 --no-solutions", 6, 13, Task::Count, [400, 2]),
        ("census --deck 1-100 --no-solutions", 4, 100, Task::First, [100_000, 2000]),
    ];
    let mut random = Random::new(24);
    println!(
        "| job | make24 | inrust | ratio | reference solver | ratio |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, size, top, task, counts) in races.into_iter().filter(|(name, ..)| wanted(name)) {
        let job = known.iter().find(|job| job.arguments == name).expect("its figures are known");
        let round = |_| -> [f64; 3] {
            let [for_inrust, for_reference] = counts
                .map(|count| sample(size, top, count, job.summary["hands"] as usize, &mut random));
            [
                run(job, 1).cpu,
                rival_seconds(job, &for_inrust, |hand| inrust(hand, task)),
                rival_seconds(job, &for_reference, |hand| {
                    !reference::solutions(hand, 24, &reference::CLASSIC).is_empty()
                }),
            ]
        };
        let rounds = (0..ROUNDS).map(round).collect_vec();
        let [ours, inrust, reference] =
            [0, 1, 2].map(|who| median(rounds.iter().map(|round| round[who])));
        let [over_inrust, over_reference] =
            [1, 2].map(|who| median(rounds.iter().map(|round| round[who] / round[0])));
        println!(
            "| `{}` | {ours:.3} s | {inrust:.2} s | {over_inrust:.0} | {reference:.0} s | {over_reference:.0} |",
            job.arguments
        );
    }
}
