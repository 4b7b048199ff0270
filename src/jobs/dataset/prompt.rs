//! The words that put a puzzle to a model.

use itertools::Itertools;

use super::request::Request;
use crate::error::{Problem, Result, invalid, unmet};
use crate::game::RuleChanges;
use crate::grade::mentions_claim;
use crate::observer::Observer;
use crate::request::DatasetJob;

/// A pack of playing cards, from 1.
const FACES: [&str; 13] = ["A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K"];

/// A prompt with places for `{numbers}`, `{faces}` and `{target}`.
pub(crate) struct Prompt {
    pub(crate) text: String,
    /// Each piece of the text, with the field that follows it.
    parts: Vec<(String, Option<Field>)>,
}

#[derive(Clone, Copy)]
enum Field {
    Numbers,
    Faces,
    Target,
}

impl Prompt {
    /// A user's template, or the default one. Either may use `{rules}`.
    pub(crate) fn new(
        request: &Request,
        template: Option<&str>,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let default = "Using the numbers {numbers}, write an expression that equals {target}. {rules} \
                       Give your final answer between <answer> and </answer>.";
        let template = template.unwrap_or(default).trim_end_matches('\n');
        for name in unknown_fields(template) {
            observer.notice(&format!(
                "the template's {{{name}}} is left as it is; only {{numbers}}, {{faces}}, {{target}} and {{rules}} are filled in"
            ));
        }
        let mut rules = request.rules.moves.instructions();
        if !request.job.unsolvable.is_zero() {
            rules += " If it cannot be done, answer \"no solution\".";
        }
        let text = template.replace("{rules}", &rules);
        check(&text, request)?;
        let part = |piece: &str| {
            let fields = [
                ("{numbers}", Field::Numbers),
                ("{faces}", Field::Faces),
                ("{target}", Field::Target),
            ];
            let cut =
                fields.iter().find_map(|&(name, it)| Some((piece.strip_suffix(name)?, Some(it))));
            cut.map_or((piece.to_owned(), None), |(before, field)| (before.to_owned(), field))
        };
        Ok(Self { parts: text.split_inclusive('}').map(part).collect(), text })
    }

    pub(super) fn fill(&self, numbers: &[u32], target: u32) -> String {
        let mut text = String::with_capacity(self.text.len() + 8 * numbers.len());
        for (piece, field) in &self.parts {
            text += piece;
            text += &field.map_or_else(String::new, |field| match field {
                Field::Numbers => numbers.iter().join(", "),
                Field::Faces => numbers.iter().map(|&card| FACES[card as usize - 1]).join(", "),
                Field::Target => target.to_string(),
            });
        }
        text
    }
}

/// Refuses a prompt to which some row would have no right reply.
fn check(text: &str, request: &Request) -> Result<()> {
    let has_faces = text.contains("{faces}");
    if !(text.contains("{numbers}") || has_faces)
        || (request.targets.len() > 1 && !text.contains("{target}"))
    {
        return Err(invalid!(
            "the template does not say what the puzzle is; put {{numbers}} and {{target}} in it"
        ));
    }
    let mut cards = request.rules.deck.iter().map(|(card, _)| card).filter(|_| has_faces);
    if let Some(card) = cards.find(|&card| !(1..=FACES.len()).contains(&(card as usize))) {
        return Err(unmet!(
            Problem::BadSetting,
            format!(
                "the template has {{faces}}, but no playing card is worth {card}; use {{numbers}}, or keep the "
            ),
            RuleChanges::DECK,
            " within 1-13"
        ));
    }
    if !request.job.unsolvable.is_zero() && !mentions_claim(text) {
        return Err(unmet!(
            Problem::BadSetting,
            "the template never offers \"no solution\", which is the only right reply to the rows of ",
            DatasetJob::UNSOLVABLE,
            "; put {rules} in it, or a line such as: If it cannot be done, answer \"no solution\""
        ));
    }
    Ok(())
}

/// The words in braces that are no field. LaTeX's arguments, as in `\frac{a}{b}`, are not meant as any.
fn unknown_fields(template: &str) -> impl Iterator<Item = &str> {
    let names = template.match_indices('{').filter_map(|(at, _)| {
        let word = template[..at].rsplit(char::is_whitespace).next()?;
        let rest = &template[at + 1..];
        let name = &rest[..rest.find(|c: char| !c.is_alphanumeric() && !"_ ".contains(c))?];
        let is_field = rest[name.len()..].starts_with('}') && name.contains(char::is_alphabetic);
        (is_field && !word.contains('\\')).then_some(name)
    });
    names.filter(|name| !["numbers", "faces", "target", "rules"].contains(name)).unique()
}
