//! Runs the real program, checks its figures, and measures it.
#![allow(dead_code, reason = "each benchmark uses its own part")]

#[path = "../../tests/support/figures.rs"]
pub mod figures;
#[path = "../../tests/support/reference.rs"]
pub mod reference;

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use wait4::Wait4;

use self::figures::Job;

#[derive(Clone, Copy)]
pub struct Usage {
    pub cpu: f64,
    pub wall: f64,
    pub mebibytes: f64,
}

/// Runs the program in a folder, and measures the whole process.
pub fn measure(arguments: &str, threads: usize, folder: &Path) -> Usage {
    let start = Instant::now();
    let mut command = Command::new(env!("CARGO_BIN_EXE_make24"));
    command
        .args(arguments.split(' '))
        .args(["--threads", &threads.to_string()])
        .current_dir(folder);
    let ended = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .and_then(|mut child| child.wait4())
        .expect("the program runs");
    assert!(ended.status.success(), "make24 {arguments}: {}", ended.status);
    Usage {
        cpu: (ended.rusage.utime + ended.rusage.stime).as_secs_f64(),
        wall: start.elapsed().as_secs_f64(),
        mebibytes: ended.rusage.maxrss as f64 / f64::from(1 << 20),
    }
}

/// Runs a census or a sweep into a fresh folder, and checks its figures.
pub fn run(job: &Job, threads: usize) -> Usage {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let usage = measure(&format!("{} --out out", job.arguments), threads, folder.path());
    job.check(&folder.path().join("out"));
    usage
}

/// The CPU time of this process so far.
pub fn cpu_seconds() -> f64 {
    cpu_time::ProcessTime::now().as_duration().as_secs_f64()
}

pub fn median(values: impl Iterator<Item = f64>) -> f64 {
    let sorted = values.sorted_by(f64::total_cmp).collect_vec();
    sorted[sorted.len() / 2]
}

/// Whether a job's name holds one of the words on the command line, if there are any.
pub fn wanted(name: &str) -> bool {
    let words = std::env::args().skip(1).filter(|word| word != "--bench").collect_vec();
    words.is_empty() || words.iter().any(|word| name.contains(word))
}

pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    pub fn between(&mut self, least: u32, most: u32) -> u32 {
        least + (self.0.next_u64() % u64::from(most - least + 1)) as u32
    }
}
