//! The exact search. It does no I/O.
//!
//! Four engines share one idea. Small groups of cards are tabled once, for every hand that holds
//! them; large groups are never tabled, but met from the target's side.
//!
//! - [`forms`] builds each distinct solution once, with its cost.
//! - [`reach`] only decides which targets can be made, and builds no expressions.
//! - [`general`] finds one solution for what they cannot take: house rules, positions and large hands. For
//!   a small hand it finds all, which [`cores`] tells apart.
//! - [`meet`] decides those completely, for a sweep or where no solution is soon found.
//!
//! [`routes`] asks the general one about every position of a game, to play it step by step.

mod buckets;
mod chain;
pub(crate) mod cores;
pub mod forms;
mod fraction;
pub mod general;
mod height;
mod meet;
mod nearest;
mod plan;
pub mod reach;
pub mod routes;
mod screen;
mod shape;

pub use chain::chain;
pub use fraction::check_size;
pub(crate) use nearest::nearest;
pub use plan::{Budget, Scope};
