//! The rules of each row: its own where it has some, under whatever the caller has chosen.

use std::borrow::Cow;

use itertools::Itertools;

use super::selector::Selector;
use super::stated::Stated;
use super::{Outline, PuzzleColumns, Row};
use crate::error::Result;
use crate::game::{MoveChanges, Moves, Rules};
use crate::observer::Observer;
use crate::request::FileOptions;
use crate::text::quoted;

const NAME: &str = "rules";
/// Where the `verl` layout keeps them.
const VERL: &str = "extra_info";

pub(crate) struct RulesColumn {
    column: Option<Selector>,
    /// The caller's.
    moves: Moves,
    chosen: MoveChanges,
    /// Each text of rules in the first rows, with what it says. Unless there is one, the
    /// column may be someone's own, which is for [`Stated`] to judge.
    known: Vec<(String, Moves)>,
    stated: Stated,
    /// The different rules of the first rows. There is at least one.
    pub(crate) first: Vec<Moves>,
}

impl RulesColumn {
    /// Finds the column, and says what is made of it.
    pub(crate) fn find(
        outline: &Outline,
        puzzles: &PuzzleColumns,
        options: &FileOptions,
        rules: &Rules,
        observer: &dyn Observer,
    ) -> Result<Self> {
        // The first rows may have none.
        let in_verl = outline.find(VERL).map(|outer| outer.inside(vec![NAME.to_owned()]));
        let texts = |column: &Selector| {
            let texts = outline.sample.iter().filter_map(|row| Some(column.get(row)?.into_owned()));
            texts.unique().collect_vec()
        };
        let has_rules =
            |column: &Selector| texts(column).iter().any(|text| Moves::is_row_text(text));
        let places = outline.near(puzzles.name(), options, |name| name == NAME);
        let places = places.into_iter().map(|(_, place)| place.clone());
        let column = places.chain(in_verl).find_or_first(has_rules);
        let texts = column.as_ref().map(texts).unwrap_or_default();
        let read = |text: &String| Some((text.clone(), Moves::from_row_text(text).ok()?));
        let (moves, chosen, known) =
            (rules.moves, rules.chosen, texts.iter().filter_map(read).collect());
        let stated = Stated::find(outline, puzzles.name(), options, chosen);
        let mut found = Self { column, moves, chosen, known, stated, first: Vec::new() };
        for row in outline.sample.iter().filter(|row| found.text(row).is_none()) {
            found.stated.check(row, moves).map_err(|error| error.at(&outline.name))?;
        }
        found.first =
            outline.sample.iter().filter_map(|row| found.read(row).ok()).unique().collect();
        if found.first.is_empty() {
            found.first.push(moves);
        }
        if let Some(Selector { name, .. }) = found.column.as_ref().filter(|_| !texts.is_empty()) {
            let (name, followed) =
                (quoted(name), found.first.iter().map(|it| it.describe()).join("; or "));
            let remark = if !texts.iter().any(|text| Moves::is_row_text(text)) {
                format!("{name} is not written like {}, so the rules are", moves.to_row_text())
            } else if found.known.is_empty() && found.may_vary() {
                format!("the rules in {name} cannot be read, and rows with none have")
            } else if found.known.iter().all(|&(_, own)| chosen.over(own) == own) {
                format!("rules from {name}")
            } else {
                format!("the rules that you gave override those in {name}, so they are")
            };
            observer.notice(&format!("{}: {remark}: {followed}", outline.name));
        }
        Ok(found)
    }

    /// The first plain rules, or else the first. Relative tiers are placed under them.
    pub(crate) fn first_rated(&self) -> Moves {
        *self.first.iter().find_or_first(|it| it.is_plain()).expect("there is one")
    }

    /// Whether a later row could have other rules than the first rows have.
    pub(crate) fn may_vary(&self) -> bool {
        self.column.is_some() && !self.chosen.is_all()
    }

    /// A row's text of rules, if it is meant as ours, and its place.
    fn text<'r>(&'r self, row: &'r Row) -> Option<(Cow<'r, str>, &'r Selector)> {
        let column = self.column.as_ref()?;
        let text = column.get(row).filter(|it| !self.known.is_empty() || Moves::is_row_text(it))?;
        Some((text, column))
    }

    /// The rules that a row gives, whether or not they are followed.
    pub(crate) fn own(&self, row: &Row) -> Result<Option<Moves>> {
        let Some((text, column)) = self.text(row) else { return Ok(None) };
        let known = self.known.iter().find(|(known, _)| *known == text);
        let own = known.map_or_else(|| Moves::from_row_text(&text), |&(_, moves)| Ok(moves));
        own.map(Some).map_err(|error| error.at(format_args!("in {}", quoted(&column.name))))
    }

    /// Whether the caller has changed a row's rules to these.
    pub(crate) fn is_changed(&self, row: &Row, moves: Moves) -> bool {
        self.chosen.is_any() && self.own(row).ok().flatten().unwrap_or(Moves::CLASSIC) != moves
    }

    pub(crate) fn read(&self, row: &Row) -> Result<Moves> {
        if self.chosen.is_all() {
            return Ok(self.moves);
        }
        match self.own(row)? {
            Some(own) => Ok(self.chosen.over(own)),
            None => self.stated.check(row, self.moves).map(|()| self.moves),
        }
    }
}
