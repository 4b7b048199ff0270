//! Tests of the program and the public API. They are one binary, so that they link once.

mod analyze;
mod bad_input;
mod calibrate;
mod census;
mod claims;
mod compatibility;
mod complete;
mod dataset;
#[path = "../support/distinct.rs"]
mod distinct;
mod docs;
mod engine;
#[cfg(unix)]
mod faults;
#[path = "../support/figures.rs"]
mod figures;
mod filters;
mod formats;
#[path = "../support/games.rs"]
mod games;
mod general;
mod grade;
#[path = "../support/house.rs"]
mod house;
mod house_rules;
mod house_solutions;
mod input;
mod jobs;
mod keys;
mod leaks;
mod library;
mod logs;
mod matched;
mod misleading;
mod options;
mod packs;
mod page;
mod pass_rate;
mod playing;
mod positions;
mod reading;
#[path = "../support/reference.rs"]
mod reference;
mod released;
mod replies;
mod reruns;
mod research;
mod row_rules;
mod sample;
mod sandbox;
mod shards;
mod solve;
mod splits;
mod tiers;

/// Property tests are seeded, so that a failure is the same everywhere.
fn seeded(cases: u32) -> proptest::test_runner::Config {
    proptest::test_runner::Config {
        cases,
        rng_seed: proptest::test_runner::RngSeed::Fixed(24),
        failure_persistence: None,
        ..Default::default()
    }
}
