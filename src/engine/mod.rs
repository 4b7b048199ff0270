//! The exact search. It does no I/O.
//!
//! Two engines share one idea. Small groups of cards are tabled once, for every hand that holds
//! them; large groups are never tabled, but met from the target's side.
//!
//! - [`forms`] builds each distinct solution once, with its cost.
//! - [`reach`] only decides which targets can be made, and builds no expressions.

mod buckets;
pub(crate) mod forms;
mod fraction;
mod nearest;
mod plan;
pub(crate) mod reach;
mod screen;
mod shape;

pub(crate) use fraction::check_size;
pub(crate) use nearest::nearest;
pub(crate) use plan::{Memory, Scope};
