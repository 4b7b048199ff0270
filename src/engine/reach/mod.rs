//! Which targets a hand makes, with no expressions.
//!
//! A [`search`] asks one hand about one target. A [`join`] answers many hands and targets at once.
//! A [`sweep`] takes whichever is faster, and where no estimate can tell, holds a [`race`].

mod join;
mod race;
mod search;
mod steps;
mod store;
mod sweep;

pub(crate) use join::{Rows, WORD};
pub(crate) use search::{Reach, ReachPlan, ReachWorker, is_solvable};
pub(crate) use sweep::SweepPlan;
