//! How a folder of results says that it comes from a sample.

use serde::{Deserialize, Serialize};

use crate::game::Sampling;
use crate::text::counted;

/// Part of a data package's options. It is empty for a job that takes every deal.
#[derive(Serialize, Deserialize)]
pub(super) struct SampleRecord {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) sample: Option<Sampling>,
    #[serde(skip_serializing_if = "Option::is_none")]
    estimate: Option<String>,
}

impl SampleRecord {
    pub(super) fn new(sample: Option<Sampling>) -> Self {
        Self { sample, estimate: sample.map(caution) }
    }
}

pub(super) fn caution(Sampling { deals, seed }: Sampling) -> String {
    format!(
        "An estimate from {} (seed {seed}), not a complete count.",
        counted(deals, "random deal")
    )
}
