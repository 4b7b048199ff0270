//! From a reply to a verdict. A reply is parsed and never executed, and the work for it is bounded.
//!
//! [`marks`] sets the reasoning aside, and [`lex`] and [`tidy`] make tokens. [`reading`] picks one answer
//! among them, blind to its worth. [`chain`] and [`parse`] turn that into one expression, and [`judge`]
//! holds it to the rules, once. If asked, [`audit`] also checks each step. [`play`] reads one step of a game.

mod audit;
mod cards;
mod chain;
mod claim;
mod doubt;
mod grader;
mod held;
mod judge;
mod label;
mod left;
mod lex;
mod marks;
mod mixed;
mod parse;
mod play;
mod reading;
mod remarks;
mod step;
mod tidy;
mod verdict;
mod words;
mod working;

pub use claim::mentions_claim;
pub use grader::Grader;
pub use verdict::{FoundIn, Grade, GradeOptions, Verdict};
