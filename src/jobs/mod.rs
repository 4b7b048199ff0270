//! Whole jobs: hands or rows in; rows, files and mergeable statistics out.

pub(crate) mod analyze;
mod batch;
pub(crate) mod calibrate;
pub(crate) mod census;
pub(crate) mod dataset;
mod enumeration;
pub(crate) mod grade;
pub(crate) mod merge;
mod puzzle;
pub(crate) mod sweep;
pub(crate) mod table;

pub(crate) use batch::{Files, Summary};
pub(crate) use enumeration::{Enumeration, Outcome, Share};
pub(crate) use puzzle::{hand_column, rating_cells, rating_columns, target_column};
