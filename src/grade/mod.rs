//! From a reply to a verdict. A reply is parsed and never executed, and work is linear in its length.
//!
//! [`marks`] sets the reasoning aside, [`lex`] and [`tidy`] make tokens, [`find`] picks the final answer
//! among them, [`chain`] and [`parse`] turn that into one expression, and [`judge`] holds it to the rules.
//! If asked, [`audit`] also checks each step.

mod audit;
mod cards;
mod chain;
mod claim;
mod find;
mod grader;
mod judge;
mod label;
mod lex;
mod link;
mod marks;
mod mixed;
mod parse;
mod step;
mod tidy;
mod verdict;
mod working;

pub(crate) use grader::Grader;
pub use verdict::{Grade, GradeOptions, Verdict};
