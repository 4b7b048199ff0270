//! The exact search. It does no I/O.
//!
//! Three engines share one idea. Small groups of cards are tabled once, for every hand that holds
//! them; large groups are never tabled, but met from the target's side.
//!
//! - [`forms`] builds each distinct solution once, with its cost.
//! - [`reach`] only decides which targets can be made, and builds no expressions.
//! - [`general`] is slower, and takes what they cannot: house rules, positions and large hands.

mod buckets;
mod chain;
pub mod forms;
mod fraction;
pub mod general;
mod nearest;
mod plan;
pub mod reach;
mod screen;
mod shape;

pub use chain::chain;
pub use fraction::check_size;
pub(crate) use nearest::nearest;
pub use plan::{Memory, Scope};
