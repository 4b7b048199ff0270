//! The words that put a puzzle to a model.

use itertools::Itertools;

use super::request::Request;
use crate::error::{Result, invalid};
use crate::observer::Observer;

/// A prompt with places for `{numbers}` and `{target}`.
pub(crate) struct Prompt {
    pub(crate) text: String,
    /// The text between the places for the numbers, each cut again at those for the target.
    parts: Vec<Vec<String>>,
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
                "the template's {{{name}}} is left as it is; only {{numbers}}, {{target}} and {{rules}} are filled in"
            ));
        }
        if !template.contains("{numbers}")
            || (request.targets.len() > 1 && !template.contains("{target}"))
        {
            return Err(invalid!(
                "the template does not say what the puzzle is; put {{numbers}} and {{target}} in it"
            ));
        }
        let mut rules = request.rules.moves.instructions();
        if request.job.unsolvable.0 > 0 {
            rules += " If it cannot be done, answer \"no solution\".";
        }
        let text = template.replace("{rules}", &rules);
        let cut = |part: &str| part.split("{target}").map(str::to_owned).collect();
        Ok(Self { parts: text.split("{numbers}").map(cut).collect(), text })
    }

    pub(super) fn fill(&self, numbers: &[u32], target: u32) -> String {
        let target = target.to_string();
        let parts = self.parts.iter().map(|part| part.join(&target)).collect_vec();
        parts.join(&numbers.iter().join(", "))
    }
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
    names.filter(|name| !["numbers", "target", "rules"].contains(name)).unique()
}
