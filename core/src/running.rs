//! How a job is run, which changes none of its results.

use std::fmt;
use std::str::FromStr;

use crate::advice::Mention;
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::{option_value, options};

const MOST_THREADS: usize = 1024;

options! {
    /// The options that every command of a front end has.
    #[derive(Clone, Copy, Debug)]
    pub struct Running in "Running" {
        /// The threads to use, by default one for each core. The output is the same for any number.
        threads: Option<usize> => THREADS;
        /// The memory for tables, by default 256M. With less, it gives the same result more slowly.
        pub memory: Option<MemorySize> => MEMORY.value("SIZE");
        /// Multiplies the limit on one search's work, which is about a minute's.
        pub(crate) effort: Option<Effort> => EFFORT.value("N");
    }
}

impl Running {
    /// The size of rayon's pool, where 0 is one thread for each core.
    pub fn threads(&self) -> Result<usize> {
        match self.threads {
            Some(wrong) if !(1..=MOST_THREADS).contains(&wrong) => {
                let cause = format!(": cannot use {wrong}; choose 1 to {MOST_THREADS}");
                Err(unmet!(Problem::BadSetting, Mention::Place(Self::THREADS), cause))
            }
            threads => Ok(threads.unwrap_or(0)),
        }
    }
}

/// The bytes for [`Solver::with_memory`](crate::Solver::with_memory), parsed from text like `512M` or
/// `2GiB`. A bare number is MiB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MemorySize(pub u64);

impl FromStr for MemorySize {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let lower = text.trim().to_ascii_lowercase();
        let (number, unit) =
            lower.split_at(lower.find(|c: char| c.is_alphabetic()).unwrap_or(lower.len()));
        let shift = match unit {
            "b" => Some(0),
            "k" | "kb" | "kib" => Some(10),
            "" | "m" | "mb" | "mib" => Some(20),
            "g" | "gb" | "gib" => Some(30),
            "t" | "tb" | "tib" => Some(40),
            _ => None,
        };
        match (number.trim().parse::<f64>(), shift) {
            (Ok(size), Some(shift)) if size > 0.0 => {
                Ok(Self((size * (1_u64 << shift) as f64) as u64))
            }
            _ => Err(invalid!("'{text}' is not a size; write it like 512M or 2G")),
        }
    }
}

impl fmt::Display for MemorySize {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}B", self.0)
    }
}

option_value!(MemorySize, Text ",");

/// The factor for [`Solver::with_effort`](crate::Solver::with_effort).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort(pub(crate) f64);

impl FromStr for Effort {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let times =
            text.trim().parse().ok().filter(|&times: &f64| times > 0.0 && times.is_finite());
        times
            .map(Self)
            .ok_or_else(|| invalid!("'{text}' is not a number above 0; write it like 10"))
    }
}

impl fmt::Display for Effort {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

option_value!(Effort, Text ",");
