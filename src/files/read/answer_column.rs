//! Which column holds the replies to grade.

use super::selector::{Selector, plain};
use super::{FileOptions, Outline};
use crate::advice::{Setting, advice};
use crate::error::Result;
use crate::text::quoted;

const REPLY_NAMES: &[&str] =
    &["answer", "reply", "response", "completion", "prediction", "generation", "modeloutput"];
/// Tried in turn where there is no reply. They are columns that make24 itself writes.
const OWN_ANSWERS: &[&str] = &["inputexpression", "expression", "solution", "easiest"];
/// Tried last.
const LIST_NAMES: &[&str] = &["replies", "responses", "completions", "predictions", "generations"];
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
];

impl Outline {
    pub(super) fn answer_column(&self, options: &FileOptions) -> Result<Selector> {
        if let Some(name) = &options.answer_column {
            return self.named(name, Setting::AnswerColumn);
        }
        let mut groups = [REPLY_NAMES].into_iter().chain(OWN_ANSWERS.chunks(1)).chain([LIST_NAMES]);
        let Some(found) = groups
            .find_map(|names| self.usual(names, Setting::AnswerColumn).transpose())
            .transpose()?
        else {
            return Err(self.ask(
                "no column has a usual name for the answer",
                advice!["name it with ", Setting::AnswerColumn],
            ));
        };
        match self.rival(&found) {
            Some(rival) => Err(self.ask(
                &format!(
                    "{} may be the answer key, and {} the replies",
                    quoted(&found.name),
                    quoted(rival)
                ),
                advice!["choose with ", Setting::AnswerColumn],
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
                .chain(&["output", "generatedtext"])
                .any(|word| name.trim_end_matches('s').ends_with(word))
        };
        names.into_iter().filter(|&name| name != found.name).find(|name| {
            (may_be_key && sounds_like_replies(name)) || (is_our_key && !OWN_COLUMNS.contains(name))
        })
    }
}
