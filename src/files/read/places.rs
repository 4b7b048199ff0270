//! Every place that holds a value for a row, at any depth, and which of them lie nearest to its hand.

use indexmap::IndexSet;
use itertools::Itertools;

use super::answer_column::may_hold_replies;
use super::context::walk;
use super::selector::{Selector, plain};
use super::{Field, Outline};
use crate::advice::Setting;
use crate::error::Result;
use crate::request::FileOptions;

/// How far a place is from the hand. The number counts levels of objects.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Distance {
    /// In the object that holds the hand, or in one around that.
    Around(usize),
    /// In another part of the row.
    Apart(usize),
    /// In what the file says of all its rows.
    Outside(usize),
}

pub(super) const BESIDE: Distance = Distance::Around(0);

impl Outline {
    /// The columns, the members of the objects in their first rows, and the files' contexts.
    pub(super) fn survey_places(&self) -> Vec<Selector> {
        let mut paths: IndexSet<(usize, Vec<String>)> =
            (0..self.columns.len()).map(|column| (column, Vec::new())).collect();
        for (column, field) in self.sample.iter().flat_map(|row| row.fields.iter().enumerate()) {
            walk(field.text().unwrap_or_default(), &mut Vec::new(), &mut |path, _| {
                paths.insert((column, path.to_vec()));
                true
            });
        }
        let in_rows = paths.into_iter().map(|(column, path)| self.selector(column).inside(path));
        let contexts = || self.parts.iter().map(|(part, _)| &part.context);
        let outside = contexts().flatten().map(|(name, _)| name).unique().map(|name| {
            let values = contexts().map(|context| {
                let found = context.iter().find(|(own, _)| own == name);
                found.map_or(Field::Null, |(_, value)| value.clone())
            });
            Selector::of_files(name, values.collect())
        });
        in_rows.chain(outside).collect()
    }

    /// Each row's file.
    pub(super) fn file_names(&self) -> Selector {
        let names = self.parts.iter().map(|(part, _)| Field::Text(part.name.clone()));
        Selector::of_files("file", names.collect())
    }

    /// The places whose own plain name passes a test, the nearest to `hand` first. What a model wrote
    /// says nothing of its puzzle, so a reply's members are left out.
    pub(super) fn near(
        &self,
        hand: &str,
        options: &FileOptions,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Vec<(Distance, &Selector)> {
        let depth = |name: &str| name.matches('.').count();
        let found = self.places.iter().filter(|it| is_wanted(&it.own_name)).filter_map(|place| {
            let own = place.name.rsplit('.').next().unwrap_or_default();
            let holder = &place.name[..place.name.len() - own.len()];
            let distance = match () {
                () if place.is_of_files() => Distance::Outside(depth(holder)),
                () if plain(hand).starts_with(&plain(holder)) => {
                    Distance::Around(depth(hand) - depth(holder))
                }
                () if may_hold_replies(holder, options) => return None,
                () => Distance::Apart(depth(holder)),
            };
            Some((distance, place))
        });
        found.sorted_by_key(|&(distance, _)| distance).collect()
    }

    /// The nearest of some places. Those that are as near as each other must be copies.
    pub(super) fn nearest(
        &self,
        places: &[(Distance, &Selector)],
        setting: Setting,
    ) -> Result<Option<Selector>> {
        let Some(&(least, first)) = places.first() else { return Ok(None) };
        let differs = |other: &Selector| {
            least == BESIDE || self.sample.iter().any(|row| other.get(row) != first.get(row))
        };
        match places[1..].iter().find(|(distance, other)| *distance == least && differs(other)) {
            None => Ok(Some(first.clone())),
            Some((_, other)) => Err(self.ask_which([&first.name, &other.name], setting)),
        }
    }

    /// Whether some of the first rows has such a text in this place.
    pub(super) fn holds(&self, place: &Selector, test: impl Fn(&str) -> bool) -> bool {
        self.sample.iter().filter_map(|row| place.get(row)).any(|text| test(&text))
    }
}
