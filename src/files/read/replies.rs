//! The replies in a row: one, or several samples.

use std::borrow::Cow;

use itertools::Itertools;
use serde_json::Value;

use super::answer_column::is_own_key;
use super::message::{Item, Otherwise, Said, Texts, said};
use super::selector::{Selector, plain};
use super::{Field, Outline, Row, python};
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::observer::Observer;
use crate::request::{FileOptions, GradeJob};
use crate::text::quoted;

/// Where a model that was asked for JSON puts its answer, the likeliest first.
const ANSWER_MEMBERS: &[&str] =
    &["finalanswer", "final", "expression", "equation", "answer", "solution"];
/// A member whose name holds one of these is never suggested as the reply.
const NOT_REPLIES: &[&str] = &["reason", "think", "thought", "prompt", "error", "type"];

/// One reply, and the row to write it in.
pub(crate) struct Sample<'r> {
    pub(crate) row: Cow<'r, Row>,
    pub(crate) text: Cow<'r, str>,
}

/// One reply, as a row would hold it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Message<'a> {
    /// What the model wrote.
    Text(&'a str),
    /// A message, a chat, content blocks, a list of steps or an API's response.
    Json(&'a str),
}

impl Message<'_> {
    /// The text that counts. `is_whole` tells a whole answer from a step.
    pub(crate) fn final_text(self, is_whole: impl Fn(&str) -> bool) -> Result<String> {
        let field = match self {
            Self::Text(text) => Field::Text(text.to_owned()),
            Self::Json(json) => Field::from_json(json.trim()),
        };
        let column = Selector::of_column("answer", 0);
        let replies = ReplyColumn {
            column,
            failure: None,
            samples: false,
            has_only_text: false,
            may_be_null: true,
        };
        let (row, mut text) = (Row::new(vec![field]), String::new());
        replies.read(&row, is_whole, |sample| text = sample.text.into_owned())?;
        Ok(text)
    }
}

/// Where each row's replies are.
pub(crate) struct ReplyColumn {
    column: Selector,
    /// Where a log says why a request failed.
    failure: Option<Selector>,
    samples: bool,
    /// Whether null or an empty list is a blank answer, and no sign of a failed request.
    may_be_null: bool,
    /// Whether the file could only have stored an object as text.
    has_only_text: bool,
}

impl ReplyColumn {
    /// Finds the column, and says which it is.
    pub(crate) fn find(
        outline: &Outline,
        options: &FileOptions,
        samples: bool,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let column = outline.answer_column(options)?;
        observer.notice(&format!("{}: answers from {}", outline.name, quoted(&column.name)));
        let (failure, has_only_text) = (outline.find("error"), outline.has_only_text());
        let may_be_null = is_own_key(&column);
        Ok(Self { column, failure, samples, may_be_null, has_only_text })
    }

    /// Visits each of a row's replies. `is_whole` tells a whole answer from a step.
    pub(crate) fn read<'r>(
        &'r self,
        row: &'r Row,
        is_whole: impl Fn(&str) -> bool,
        mut visit: impl FnMut(Sample<'r>),
    ) -> Result<()> {
        let is_blank = self.may_be_null || self.has_only_text;
        let cell = self.column.reach(row).or(is_blank.then(Default::default));
        let (cell, is_json) = cell.ok_or_else(|| self.failed(row))?;
        let own = (!is_json).then(|| own_answer(&cell, &is_whole)).flatten();
        let json = if own.is_some() { None } else { json_in(&cell, is_json)? };
        let text = match json.as_deref().map(|json| (json, said(json))) {
            Some((json, None))
                if json.contains('{') && (is_json || self.has_only_text || has_reasoning(json)) =>
            {
                return Err(self.ask(json));
            }
            None | Some((_, None)) => None,
            Some((_, Some(Said::Text(text)))) => Some(text),
            Some((json, Some(Said::List(list)))) => match flattened(list, &is_whole) {
                list if list.items.is_empty() && !self.may_be_null => return Err(self.failed(row)),
                list if self.is_several(&list, &is_whole) => {
                    return self.split((row, json), list, is_whole, visit);
                }
                list => Some(list.as_one()),
            },
        };
        if text.as_deref().unwrap_or(&cell).trim().is_empty() && self.cause(row).is_some() {
            return Err(self.failed(row));
        }
        let text = own.or(text.map(|text| own_answer(&text, &is_whole).unwrap_or(text)));
        visit(Sample { row: Cow::Borrowed(row), text: text.map_or(cell, Cow::Owned) });
        Ok(())
    }

    fn cause<'r>(&'r self, row: &'r Row) -> Option<Cow<'r, str>> {
        self.failure.as_ref()?.get(row).filter(|text| !text.eq_ignore_ascii_case("false"))
    }

    fn failed(&self, row: &Row) -> Error {
        let cause =
            self.cause(row).map(|cause| format!(" ({})", quoted(&cause))).unwrap_or_default();
        invalid!(
            "{} holds no reply{cause}; check whether its request failed",
            quoted(&self.column.name)
        )
    }

    fn split<'r>(
        &self,
        (row, json): (&Row, &str),
        list: Texts<'_>,
        is_whole: impl Fn(&str) -> bool,
        mut visit: impl FnMut(Sample<'r>),
    ) -> Result<()> {
        if !self.samples {
            return Err(unmet!(
                Problem::BadSetting,
                format!("the row holds {} replies; pass ", list.items.len()),
                GradeJob::SAMPLES,
                " to grade each on a row of its own"
            ));
        }
        // Each row keeps only its own item of the list, or else the output would be quadratic.
        let (place, mut bare) = (self.column.column, row.clone());
        let field = std::mem::replace(&mut bare.fields[place], Field::Null);
        let holder = if self.column.is_nested() { row.fields[place].text() } else { Some(json) };
        let around = holder.and_then(|holder| around(holder, list.json));
        for Item { json: item, text, .. } in list.items {
            let mut row = bare.clone();
            row.fields[place] = match (around, &field) {
                (Some((head, tail)), Field::Json(_)) => {
                    Field::Json(format!("{head}[{item}]{tail}"))
                }
                (Some((head, tail)), _) => Field::Text(format!("{head}[{item}]{tail}")),
                (None, whole) => whole.clone(),
            };
            visit(Sample {
                row: Cow::Owned(row),
                text: own_answer(&text, &is_whole).unwrap_or(text).into(),
            });
        }
        Ok(())
    }

    fn is_several(&self, list: &Texts<'_>, is_whole: impl Fn(&str) -> bool) -> bool {
        if list.items.len() < 2 || list.otherwise == Otherwise::Nothing {
            return list.items.len() > 1;
        }
        let (whole, parts): (Vec<&str>, Vec<&str>) =
            list.items.iter().map(|item| item.text.as_str()).partition(|text| is_whole(text));
        // Samples that all fail must still each count, so steps have to show that they are steps.
        let are_steps =
            || list.otherwise == Otherwise::Steps && parts.len() > 1 && is_whole(&parts.join("\n"));
        whole.len() > 1 || (self.samples && !are_steps())
    }

    fn ask(&self, json: &str) -> Error {
        let doubt = "the reply is no message, chat or response that make24 knows";
        match likeliest_text(&serde_json::from_str(json).unwrap_or_default()) {
            Some((_, path)) => unmet!(
                Problem::UnclearColumn,
                format!("{doubt}; name the text to grade, as in "),
                FileOptions::ANSWER_COLUMN.to(format_args!("{}{path}", self.column.name))
            ),
            None => invalid!("{doubt}, and has no text to grade; check whether its request failed"),
        }
    }
}

/// The same list with the repeats that its items hold, as in `[["a", "b"]]`, each as an item.
fn flattened<'j>(mut list: Texts<'j>, is_whole: &impl Fn(&str) -> bool) -> Texts<'j> {
    if let [Item { inner: inner @ Some(_), .. }] = &mut list.items[..] {
        return flattened(inner.take().expect("it was just matched"), is_whole);
    }
    let are_repeats = |inner: &Texts<'_>| {
        inner.otherwise == Otherwise::Nothing
            || inner.items.iter().filter(|it| is_whole(&it.text)).count() > 1
    };
    let items =
        list.items.into_iter().flat_map(|mut item| match item.inner.take().filter(are_repeats) {
            Some(inner) => {
                let repeats = flattened(inner, is_whole).items.into_iter();
                repeats.map(|it| Item { json: format!("[{}]", it.json).into(), ..it }).collect()
            }
            None => vec![item],
        });
    Texts { items: items.collect(), ..list }
}

/// Whether some JSON has a member that may hold a model's reasoning, which must not be graded.
fn has_reasoning(json: &str) -> bool {
    ["\"reason", "\"think", "\"thought"].iter().any(|start| json.contains(start))
}

/// The answer in a reply that the model itself wrote as a JSON object. One that only repeats the
/// target gives way to any other. Its other whole answers come first, so that a hedge is seen.
fn own_answer(text: &str, is_whole: impl Fn(&str) -> bool) -> Option<String> {
    let text = Some(text.trim_start()).filter(|text| text.starts_with('{'))?;
    let object: serde_json::Map<String, Value> = serde_json::from_str(text).ok()?;
    let answers = ANSWER_MEMBERS
        .iter()
        .filter_map(|wanted| object.iter().find(|(name, _)| plain(name) == *wanted)?.1.as_str());
    let last = answers.clone().min_by_key(|answer| answer.trim().parse::<f64>().is_ok())?;
    let is_rival = |it: &&str| *it != last && !it.contains('\n') && is_whole(it);
    Some(answers.filter(is_rival).chain([last]).join("\n"))
}

/// The JSON in a cell, which may have been saved as text.
fn json_in(cell: &str, is_json: bool) -> Result<Option<Cow<'_, str>>> {
    let is_valid = |json: &str| serde_json::from_str::<serde::de::IgnoredAny>(json).is_ok();
    let is_bracketed = cell.trim_start().starts_with(['[', '{']);
    if is_json || (is_bracketed && is_valid(cell)) {
        return Ok(Some(cell.into()));
    }
    let json = is_bracketed.then(|| python::to_json(cell)).flatten().filter(|json| is_valid(json));
    if json.is_none() && python::is_message(cell) {
        return Err(invalid!(
            "the reply is a printed Python object that cannot be read; save it as JSON"
        ));
    }
    Ok(json.map(Cow::Owned))
}

/// The text before and after `part`, if that is a slice of `whole`.
fn around<'a>(whole: &'a str, part: &str) -> Option<(&'a str, &'a str)> {
    let start = part.as_ptr().addr().checked_sub(whole.as_ptr().addr())?;
    Some((whole.get(..start)?, whole.get(start + part.len()..)?))
}

/// The path to the string that looks most like arithmetic, and how much it does.
fn likeliest_text(value: &Value) -> Option<((bool, usize), String)> {
    let children = match value {
        Value::String(text) => {
            let computes =
                text.contains(char::is_numeric) && text.contains(['+', '*', '×', '=', '(']);
            return Some(((computes, text.len()), String::new()));
        }
        Value::Array(items) => {
            items.iter().enumerate().map(|(i, it)| (i.to_string(), it)).collect()
        }
        Value::Object(members) => members.iter().map(|(name, it)| (name.clone(), it)).collect_vec(),
        _ => return None,
    };
    let allowed = |name: &str| !NOT_REPLIES.iter().any(|word| plain(name).contains(word));
    let found =
        children.into_iter().filter(|(name, _)| allowed(name)).filter_map(|(name, child)| {
            likeliest_text(child).map(|(likeness, path)| (likeness, format!(".{name}{path}")))
        });
    found.max_by_key(|&(likeness, _)| likeness)
}
