//! The form and the cores of any expression, as `docs/distinct-solutions.md` defines them.
//!
//! [`forms`](super::forms) builds only cores, and relies on the cards being free to move. This takes an
//! expression as it comes. `sqrt(1) + 2 - (7 - 3!)` is read as the sum of `1`, `2`, `3!` and `-7`, since a
//! root of 1 changes nothing. Its terms `1 + 3! - 7` total 0, so its core is `2`. Each different form is
//! kept once, so two are the same exactly if their numbers are.

mod form;
mod idle;
mod measure;

pub(crate) use form::{FormId, Forms, Operand};
pub(crate) use measure::Spare;
