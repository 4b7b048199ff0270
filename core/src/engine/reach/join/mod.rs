//! Which targets each of many hands makes, by joining groups of cards on their values.
//!
//! A hand's last step joins a small group to a large one. *Forwards*, each hand pairs the values of
//! the two, and looks for the results among the targets. But a large group is in many hands, so it
//! is often cheaper to go *backwards*. To make 24 with the card 8, the others must make 16, 32, 3,
//! 192 or 1/3; an index holds that for every card and target. Then `3 3 8` is worked out once, and its
//! 1/3 finds "8, for 24" there, which marks a bit of the hand `3 3 8 8`. A miss costs nothing.
//!
//! Asking the large groups for the index's values is the same problem with fewer cards, so it is
//! solved in the same way, and [`costs`] chooses each direction. Memory only decides how many hands
//! are in a [`block`], and how many small groups are in an index.
//!
//! [`run`] ties the parts together. It takes a [`region`] apart into small groups and large ones. The
//! small [`side`] gives an [`index`] of [`goals`], which the large groups' [`lists`] of values answer
//! with [`rows`] of bits.

mod block;
mod choice;
mod costs;
mod goals;
mod index;
mod lists;
mod numbering;
mod plan;
mod region;
mod rows;
mod run;
mod shifts;
mod side;
mod yields;

pub(super) use block::{Block, BlockJoiner};
pub(super) use plan::JoinPlan;
pub use rows::{Marks, Rows, WORD, ones};
