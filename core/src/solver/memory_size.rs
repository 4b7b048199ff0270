//! A budget of memory as people write it.

use std::str::FromStr;

use crate::error::{Error, Result, invalid};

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
