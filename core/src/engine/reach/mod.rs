//! Which targets a hand makes, with no expressions.
//!
//! A [`search`] asks one hand about one target. A [`join`] answers many hands and targets at once.
//! A [`sweep`] takes whichever is faster, and where no estimate can tell, holds a [`race`].
//! A [`survey`] does the same for only some of a deck's hands, and passes house rules on.

mod join;
mod race;
mod search;
mod steps;
mod store;
mod survey;
mod sweep;

pub use join::{Marks, Rows, WORD, ones};
pub(crate) use search::is_solvable;
pub use search::{Reach, ReachPlan, ReachWorker};
pub use survey::SurveyPlan;
pub use sweep::SweepPlan;
