//! Which column holds the replies to grade.

use super::Outline;
use super::selector::{Selector, plain};
use crate::advice::advice;
use crate::error::Result;
use crate::request::FileOptions;
use crate::text::quoted;

const REPLY_NAMES: &[&str] =
    &["answer", "reply", "response", "completion", "prediction", "generation", "modeloutput"];
/// Tried in turn where there is no reply. They are columns that make24 itself writes.
const OWN_ANSWERS: &[&str] = &["inputexpression", "expression", "solution", "easiest"];
const LIST_NAMES: &[&str] =
    &["replies", "responses", "resps", "completions", "predictions", "generations"];
/// Tried last, in turn.
const OUTPUT_NAMES: &[&str] = &["generatedtext", "output", "outputs"];
/// These hold replies only if they hold objects.
const ENVELOPE_NAMES: &[&str] = &["result", "choices", "messages"];
/// The columns of a census and of a plain dataset.
const OWN_COLUMNS: &[&str] = &[
    "id",
    "hand",
    "numbers",
    "target",
    "prompt",
    "solvable",
    "solutions",
    "deals",
    "difficulty",
    "tier",
    "tags",
    "easiest",
    "solution",
    "steps",
    "rules",
    "tier_scale",
    "fewest_cards",
    "shortest",
];

/// Whether an object, whose dotted name ends in a dot, is or lies in what a model may have written.
pub(super) fn may_hold_replies(object: &str, options: &FileOptions) -> bool {
    let object = plain(object);
    match &options.answer_column {
        Some(name) => object.starts_with(&(plain(name) + ".")),
        None => [REPLY_NAMES, LIST_NAMES, OUTPUT_NAMES]
            .concat()
            .iter()
            .any(|name| object.split('.').next() == Some(name)),
    }
}

/// Whether it is a column that make24 leaves empty for a puzzle with no solution.
pub(super) fn is_own_key(column: &Selector) -> bool {
    let name = &column.own_name;
    OWN_ANSWERS.contains(&&name[..]) || name == "steps"
}

impl Outline {
    pub(super) fn answer_column(&self, options: &FileOptions) -> Result<Selector> {
        if let Some(name) = &options.answer_column {
            return self.named(name, FileOptions::ANSWER_COLUMN);
        }
        let has_objects = |names: &&[&str]| {
            self.find(names[0]).is_some_and(|column| self.holds(&column, |text| text.contains('{')))
        };
        let last = OUTPUT_NAMES.chunks(1).chain(ENVELOPE_NAMES.chunks(1).filter(has_objects));
        let mut groups =
            [REPLY_NAMES].into_iter().chain(OWN_ANSWERS.chunks(1)).chain([LIST_NAMES]).chain(last);
        let Some(found) = groups
            .find_map(|names| self.usual(names, FileOptions::ANSWER_COLUMN).transpose())
            .transpose()?
        else {
            return Err(self.ask(
                "no column has a usual name for the answer",
                advice!["name it with ", FileOptions::ANSWER_COLUMN],
            ));
        };
        match self.rival(&found) {
            Some(rival) => Err(self.ask(
                &format!(
                    "{} may be the answer key, and {} the replies",
                    quoted(&found.name),
                    quoted(rival)
                ),
                advice!["choose with ", FileOptions::ANSWER_COLUMN],
            )),
            None => Ok(found),
        }
    }

    /// Another column that may hold the replies. Grading the key instead would report a perfect score.
    fn rival(&self, found: &Selector) -> Option<&str> {
        let (names, chosen) = (self.names(), plain(&found.name));
        let is_our_key =
            matches!(&chosen[..], "solution" | "easiest") && names.contains(&"solvable");
        let may_be_key = matches!(&chosen[..], "answer" | "solution" | "easiest");
        let sounds_like_replies = |name: &str| {
            let name = plain(name);
            REPLY_NAMES
                .iter()
                .chain(&["output", "generatedtext", "resp", "pred"])
                .any(|word| name.trim_end_matches('s').ends_with(word))
        };
        let has_turns = |name: &str| {
            let is_envelope = ENVELOPE_NAMES.contains(&&Selector::of_column(name, 0).own_name[..]);
            let column = is_envelope.then(|| self.find(name)).flatten();
            column.is_some_and(|column| self.holds(&column, |text| text.contains("assistant")))
        };
        names.into_iter().filter(|&name| name != found.name).find(|name| {
            (may_be_key && (sounds_like_replies(name) || has_turns(name)))
                || (is_our_key && !OWN_COLUMNS.contains(name))
        })
    }
}
