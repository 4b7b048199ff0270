//! The rows inside a JSON object such as `{"title": "week 3", "items": [...]}`.

use itertools::Itertools;

use super::columns::{TARGET_NAMES, names_a_hand};
use super::part::Reading;
use super::selector::{member, member_among};
use crate::advice::Setting;
use crate::error::{Problem, Result, invalid, unmet};
use crate::files::members::{items, members};
use crate::game::read_target;
use crate::text::quoted;

/// How many objects deep the rows are looked for.
const MOST_DEPTH: usize = 8;

pub(super) struct Wrapped<'j> {
    pub(super) items: Vec<&'j str>,
    /// The object's own target, for rows with no column of targets.
    pub(super) target: Option<u32>,
}

/// An object that wraps no rows is itself the one row.
pub(super) fn unwrap<'j>(object: &'j str, reading: Reading<'_>) -> Result<Wrapped<'j>> {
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
                    Setting::Rows,
                    format!(" (its lists of rows: {})", lists())
                )
            };
            vec![(path.clone(), list.and_then(items).ok_or_else(missing)?)]
        }
        None if is_row(object, reading) => Vec::new(),
        None => nearest_lists(object, reading),
    };
    match found.into_iter().at_most_one() {
        Ok(None) => Ok(Wrapped { items: vec![object], target: None }),
        Ok(Some((path, items))) => {
            reading.notice(format!("rows from {}", quoted(&path)));
            let parent =
                path.rsplit_once('.').and_then(|(up, _)| up.split('.').try_fold(object, member));
            let beside = |json| {
                let members = members(json).ok()?;
                TARGET_NAMES.iter().find_map(|name| member_among(&members, name))
            };
            let target = parent.into_iter().chain([object]).find_map(beside);
            if target.is_some_and(|target| target.starts_with('['))
                && !items.iter().all(|item| item.starts_with('{'))
            {
                return Err(invalid!("it holds columns, not rows; save it as a list of records"));
            }
            let target = target.and_then(|target| read_target(target.trim_matches('"')).ok());
            Ok(Wrapped { items, target })
        }
        Err(several) => Err(unmet!(
            Problem::UnclearColumn,
            format!(
                "its rows may be in {}; choose one with ",
                several.take(30).map(|(path, _)| quoted(&path)).join(" or ")
            ),
            Setting::Rows.to("PATH")
        )),
    }
}

/// Whether the object has a hand of its own, and so its lists are only cells.
fn is_row(object: &str, reading: Reading<'_>) -> bool {
    let members = members(object).unwrap_or_default();
    let is_cell = |name: &str, json: &str| {
        // A count such as `"puzzles": 1362` is no hand, though `"card1": 3` is part of one.
        let is_count =
            json.starts_with(char::is_numeric) && name.ends_with('s') && !reading.options.digits;
        !is_count && rows_in(name, json, reading).is_none()
    };
    let cells = members.iter().filter(|(name, value)| is_cell(name, value.get()));
    let is_numbered =
        reading.options.hand_column.as_ref().is_some_and(|name| name.starts_with(char::is_numeric));
    is_numbered || names_a_hand(&cells.map(|(name, _)| &name[..]).collect_vec(), reading.options)
}

/// The items of a list of records, or of a list of hands under a name like `hands`.
fn rows_in<'j>(name: &str, json: &'j str, reading: Reading<'_>) -> Option<Vec<&'j str>> {
    let items = items(json)?;
    let first = items.first()?;
    let holds_hands = names_a_hand(&[name], reading.options)
        && reading.options.is_hand(first)
        && (!reading.options.is_hand(json)
            || (reading.options.digits && first.trim_matches('"').len() > 2));
    (first.starts_with('{') || holds_hands).then_some(items)
}

/// The lists of rows that lie least deep, with their paths.
fn nearest_lists<'j>(object: &'j str, reading: Reading<'_>) -> Vec<(String, Vec<&'j str>)> {
    let mut level: Vec<(String, &str)> = vec![(String::new(), object)];
    let mut lists: Vec<(String, Vec<&str>)> = Vec::new();
    for _ in 0..MOST_DEPTH {
        for (prefix, object) in std::mem::take(&mut level) {
            for (name, value) in members(object).unwrap_or_default() {
                let rows = rows_in(&name, value.get(), reading);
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
