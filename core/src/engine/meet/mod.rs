//! Complete verdicts under any rules, for up to twelve cards, with tables of only half the cards.
//!
//! Take the target as one more card. A solution is then a tree with no root, and every such tree has a
//! step whose three branches each hold at most half the leaves. In `8 / (3 - 8 / 3) = 24` that is the
//! subtraction: `3` makes 3, `3 8` makes 8/3, and 24 with the other 8 needs 1/3. So it is enough to list
//! what small groups *make*, and what small groups with the target *need*, and to see where they meet.
//!
//! [`groups`] has the tables of what is made, and [`needs`] those of what is needed. [`search`] lists
//! the steps where three tables could meet, as [`plan`] advises, and [`triple`] tries each. A [`sweep`]
//! first ticks off most of a hand's targets with [`wholes`], which needs no look-up.

mod draft;
mod filter;
mod groups;
mod laws;
mod limits;
mod marks;
mod needs;
mod plan;
mod recent;
mod schedule;
mod search;
mod store;
mod sweep;
mod table;
mod triple;
mod wholes;

pub(super) use filter::{Filter, Operand};
pub(super) use laws::Laws;
pub(super) use limits::Limits;
pub(super) use search::{Part, part_of_a_solution};
pub(super) use sweep::{HandPlan, HandWorker};
