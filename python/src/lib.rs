//! `make24._native`: Python's values in, the library's jobs run, and plain values or Arrow out.
//!
//! The package in `python/make24` gives these functions their signatures and their result types.
#![deny(unsafe_code)]

mod batches;
mod decks;
mod error;
mod frames;
mod game;
mod input;
mod json;
mod keywords;
mod lines;
mod options;
mod outcome;
mod puzzle;
mod rows;
mod run;
mod stored;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        batches::Batches,
        decks::{census, dataset, sweep},
        error::{Error, Notice},
        game::Game,
        keywords::keywords,
        puzzle::{grade, grade_row, is_solvable, moves, solve},
        rows::{analyze, grade_batch},
        run::fault,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn start() {
        crate::run::start();
    }
}
