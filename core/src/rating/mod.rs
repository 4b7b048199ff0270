//! How hard a person finds a puzzle.
//!
//! Each solution gets a cost, the weighted sum of its [`features`]. A person finds a solution at a
//! rate of `exp(-cost)`, and the rates of all solutions add up. So the search as a whole costs
//! `-ln(sum of exp(-cost))`, to which a few features of the hand itself are added.

mod explain;
pub mod features;
mod fitted;
mod labels;
mod model;
mod rater;
mod relief;
mod thresholds;
mod weights;

pub(crate) use explain::explain;
pub use features::Amounts;
pub use fitted::Fitted;
pub use labels::{Milli, Rating, Tags};
pub use labels::{Tag, Tier};
pub use model::Model;
pub use model::{MAX_WEIGHT, ModelFile};
pub use rater::{DeckRater, Rated, Rater};
pub use thresholds::Thresholds;
