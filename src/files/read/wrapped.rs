//! The rows inside a JSON object such as `{"title": "week 3", "items": [...]}`.

use std::borrow::Cow;

use itertools::Itertools;
use serde_json::Value;
use serde_json::value::RawValue;

use super::context::{Context, MOST_DEPTH, walk};
use super::guesses::{is_hand_name, names_a_hand};
use super::part::Reading;
use super::row::Field;
use super::selector::{member, plain};
use crate::error::{Problem, Result, invalid, unmet};
use crate::files::members::{Members, items, members};
use crate::request::FileOptions;
use crate::text::quoted;

/// A longer value beside the rows is data of its own, and no setting.
const LONGEST_SETTING: usize = 1000;

pub(super) struct Wrapped {
    pub(super) items: Vec<String>,
    pub(super) context: Context,
}

/// An object that wraps no rows is itself the one row.
pub(super) fn unwrap(object: &str, reading: Reading<'_>) -> Result<Wrapped> {
    let found = match &reading.options.rows {
        Some(path) => {
            let list = member(object, path).or_else(|| path.split('.').try_fold(object, member));
            let lists =
                || nearest_lists(object, reading).iter().map(|(path, _)| quoted(path)).join(", ");
            let missing = || {
                let cause = format!("it has no list at {}; check ", quoted(path));
                unmet!(
                    Problem::UnclearColumn,
                    cause,
                    FileOptions::ROWS,
                    format!(" (its lists of rows: {})", lists())
                )
            };
            vec![(path.clone(), list.and_then(rows_in).ok_or_else(missing)?)]
        }
        None if is_row(object, reading) => Vec::new(),
        None => {
            let is_keyed = holds_rows("", object, reading);
            let lists = if is_keyed { Vec::new() } else { nearest_lists(object, reading) };
            let (with_hands, others): (Vec<_>, _) =
                lists.into_iter().partition(|(_, rows)| holds_hand(&rows[0], reading));
            if with_hands.is_empty() && (is_keyed || others.is_empty() && is_by_key(object)) {
                return Ok(Wrapped {
                    items: keyed(object).unwrap_or_default(),
                    context: Vec::new(),
                });
            }
            let is_one_row =
                reading.source.has_extension(&["jsonl", "ndjson"]) || holds_hand(object, reading);
            if is_one_row || !with_hands.is_empty() { with_hands } else { others }
        }
    };
    match found.into_iter().at_most_one() {
        Ok(None) => Ok(Wrapped { items: vec![object.to_owned()], context: Vec::new() }),
        Ok(Some((path, items))) => {
            reading.notice(format!("rows from {}", quoted(&path)));
            let context = around(object, &path);
            let is_column = |(name, value): &(String, Field)| {
                plain(name).contains("target") && value.text().is_some_and(|it| it.starts_with('['))
            };
            if context.iter().any(is_column) && !items.iter().all(|item| item.starts_with('{')) {
                return Err(invalid!("it holds columns, not rows; save it as a list of records"));
            }
            Ok(Wrapped { items, context })
        }
        Err(several) => Err(unmet!(
            Problem::UnclearColumn,
            format!(
                "its rows may be in {}; choose one with ",
                several.take(30).map(|(path, _)| quoted(&path)).join(" or ")
            ),
            FileOptions::ROWS.to("PATH")
        )),
    }
}

/// The values of an object outside its `rows`. One that stands on the way to them has its bare name, and
/// hides any of that name further out. Other lists' own settings are left out.
fn around(object: &str, rows: &str) -> Context {
    // By how much of the way to the rows they share.
    let (mut found, rows): ([Context; MOST_DEPTH], _) = (Default::default(), plain(rows));
    walk(object, &mut Vec::new(), &mut |path, json| {
        let shared = path.iter().zip(rows.split('.')).take_while(|(a, b)| plain(a) == *b).count();
        if shared == path.len() {
            return plain(&path.join(".")) != rows;
        }
        if !json.starts_with('{') {
            let value = if json.len() > LONGEST_SETTING { &json[..1] } else { json };
            found[shared].push((path[shared..].join("."), Field::from_json(value)));
        }
        rows.rsplit('.').next().is_none_or(|list| member(json, list).is_none())
    });
    found.into_iter().rev().flatten().collect()
}

/// A copy of each row in a list, or in an object that holds them under keys.
fn rows_in(json: &str) -> Option<Vec<String>> {
    let listed = items(json).map(|items| items.into_iter().map(str::to_owned).collect());
    listed.or_else(|| keyed(json))
}

/// Whether an object is several records with the same first member, each under its own key.
fn is_by_key(object: &str) -> bool {
    let records = members(object).unwrap_or_default();
    let first = |json: &str| Some(members(json).ok()?.into_iter().next()?.0.into_owned());
    let firsts = records.iter().map(|(_, record)| first(record.get()));
    records.len() > 1 && firsts.dedup().exactly_one().is_ok_and(|name| name.is_some())
}

/// A name for the column of keys that no record has.
fn key_name(records: &Members<'_>) -> Option<&'static str> {
    let is_free = |name: &&str| records.iter().all(|(_, it)| member(it.get(), name).is_none());
    ["id", "key", "_key"].into_iter().find(is_free)
}

/// The records of an object that holds each under its key, which becomes their first member.
fn keyed(object: &str) -> Option<Vec<String>> {
    let records = members(object).ok()?;
    let name = key_name(&records)?;
    let with_key = |(key, record): &(Cow<'_, str>, &RawValue)| {
        let rest = record.get().strip_prefix('{')?.trim_start();
        let comma = if rest.starts_with('}') { "" } else { "," };
        Some(format!("{{\"{name}\":{}{comma}{rest}", Value::from(&key[..])))
    };
    records.iter().map(with_key).collect()
}

fn is_hand_member(name: &str, json: &str, reading: Reading<'_>) -> bool {
    is_hand_name(&plain(name)) && reading.options.is_hand(json.trim_matches('"'))
}

/// Whether a value is a hand, or an object with one at any depth.
fn holds_hand(json: &str, reading: Reading<'_>) -> bool {
    let mut found = reading.options.is_hand(json.trim_matches('"'))
        || (json.starts_with('{') && is_row(json, reading));
    walk(json, &mut Vec::new(), &mut |path, json| {
        found |= path.last().is_some_and(|name| is_hand_member(name, json, reading));
        !found
    });
    found
}

/// Whether the object has a hand of its own, and so its lists are only cells.
fn is_row(object: &str, reading: Reading<'_>) -> bool {
    let members = members(object).unwrap_or_default();
    let is_cell = |name: &str, json: &str| {
        // A count such as `"puzzles": 1362` is no hand, though `"card1": 3` is part of one.
        let is_count =
            json.starts_with(char::is_numeric) && name.ends_with('s') && !reading.options.digits;
        !is_count && !holds_rows(name, json, reading)
    };
    let cells = members.iter().filter(|(name, value)| is_cell(name, value.get()));
    let is_numbered =
        reading.options.hand_column.as_ref().is_some_and(|name| name.starts_with(char::is_numeric));
    is_numbered || names_a_hand(&cells.map(|(name, _)| &name[..]).collect_vec(), reading.options)
}

/// Whether a value is a list of records, a list of hands under a name like `hands`, or an object of rows.
fn holds_rows(name: &str, json: &str, reading: Reading<'_>) -> bool {
    if let Ok(records) = members(json) {
        let has_hand = |record: &RawValue| {
            let cells = members(record.get()).unwrap_or_default();
            cells.iter().any(|(name, cell)| is_hand_member(name, cell.get(), reading))
        };
        return records.iter().all(|(_, record)| record.get().starts_with('{'))
            && 2 * records.iter().filter(|(_, record)| has_hand(record)).count() > records.len()
            && key_name(&records).is_some();
    }
    let Some(first) = items(json).and_then(|items| items.first().copied()) else { return false };
    let holds_hands = || {
        names_a_hand(&[name], reading.options)
            && reading.options.is_hand(first)
            && (!reading.options.is_hand(json)
                || (reading.options.digits && first.trim_matches('"').len() > 2))
    };
    first.starts_with('{') || holds_hands()
}

/// The lists of rows that lie least deep, with their paths.
fn nearest_lists(object: &str, reading: Reading<'_>) -> Vec<(String, Vec<String>)> {
    let mut level: Vec<(String, &str)> = vec![(String::new(), object)];
    let mut lists: Vec<(String, Vec<String>)> = Vec::new();
    for _ in 0..MOST_DEPTH {
        for (prefix, object) in std::mem::take(&mut level) {
            for (name, value) in members(object).unwrap_or_default() {
                let rows =
                    holds_rows(&name, value.get(), reading).then(|| rows_in(value.get())).flatten();
                lists.extend(rows.map(|rows| (format!("{prefix}{name}"), rows)));
                if value.get().starts_with('{') {
                    level.push((format!("{prefix}{name}."), value.get()));
                }
            }
        }
        if !lists.is_empty() {
            break;
        }
    }
    lists
}
