//! The rules of each row: its own where it has some, under whatever the caller has chosen.

use itertools::Itertools;

use super::selector::Selector;
use super::{Outline, Row};
use crate::error::Result;
use crate::game::{Chosen, Moves, Rules};
use crate::observer::Observer;
use crate::text::quoted;

const NAME: &str = "rules";
/// Where the `verl` layout keeps them.
const VERL: &str = "extra_info";

pub(crate) struct RulesColumn {
    column: Option<Selector>,
    /// The caller's.
    moves: Moves,
    chosen: Chosen,
    /// Each text of rules in the first rows, with what is followed for it. Unless there is one, the
    /// column may be someone's own, and other text in it is no error.
    known: Vec<(String, Moves)>,
    /// The different rules of the first rows. There is at least one.
    pub(crate) first: Vec<Moves>,
}

impl RulesColumn {
    /// Finds the column, and says what is made of it.
    pub(crate) fn find(outline: &Outline, rules: &Rules, observer: &dyn Observer) -> Self {
        let nested = || {
            let outer = outline.find(VERL)?;
            Some(Selector {
                name: format!("{}.{NAME}", outer.name),
                path: vec![NAME.to_owned()],
                ..outer
            })
        };
        let texts = |column: &Selector| {
            let texts = outline.sample.iter().filter_map(|row| Some(column.get(row)?.into_owned()));
            texts.unique().collect_vec()
        };
        let has_rules =
            |column: &Selector| texts(column).iter().any(|text| Moves::is_row_text(text));
        let column = outline.find(NAME).into_iter().chain(nested()).find_or_first(has_rules);
        let texts = column.as_ref().map(texts).unwrap_or_default();
        let own = texts.iter().filter_map(|text| Some((text, Moves::from_row_text(text).ok()?)));
        let (moves, chosen, own) = (rules.moves, rules.chosen, own.collect_vec());
        let known =
            own.iter().map(|&(text, own)| (text.clone(), chosen.over(moves, own))).collect();
        let mut found = Self { column, moves, chosen, known, first: Vec::new() };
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
            } else if own.is_empty() && found.may_vary() {
                format!("the rules in {name} cannot be read, and rows with none have")
            } else if own.iter().all(|&(_, own)| chosen.over(moves, own) == own) {
                format!("rules from {name}")
            } else {
                format!("the rules that you gave override those in {name}, so they are")
            };
            observer.notice(&format!("{}: {remark}: {followed}", outline.name));
        }
        found
    }

    /// Whether a later row could have other rules than the first rows have.
    pub(crate) fn may_vary(&self) -> bool {
        self.column.is_some() && !self.chosen.is_all()
    }

    pub(crate) fn read(&self, row: &Row) -> Result<Moves> {
        let column = self.column.as_ref().filter(|_| self.may_vary());
        let Some((text, column)) = column.and_then(|column| column.get(row)).zip(column) else {
            return Ok(self.moves);
        };
        match self.known.iter().find(|(known, _)| *known == text) {
            Some(&(_, moves)) => Ok(moves),
            None if self.known.is_empty() && !Moves::is_row_text(&text) => Ok(self.moves),
            None => Moves::from_row_text(&text)
                .map(|own| self.chosen.over(self.moves, own))
                .map_err(|error| error.at(format_args!("in {}", quoted(&column.name)))),
        }
    }
}
