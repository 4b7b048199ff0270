//! Where each row's puzzle is, and how it is read from there.

use std::fmt;

use itertools::Itertools;

use super::guesses::{HAND_NAMES, TARGET_NAMES};
use super::selector::{Selector, plain};
use super::{Outline, Row};
use crate::advice::{Advice, Mention, advice};
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::game::{
    AnyPuzzle, Faces, Moves, Notation, Position, RuleChanges, Rules, read_card,
    read_position_number, read_target,
};
use crate::observer::Observer;
use crate::request::{FileOptions, GradeJob};
use crate::text::quoted;

/// What is read from a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Puzzles,
    /// The puzzles of a log, which another file could give instead.
    OfLog,
    /// Its rows need no targets, and those of their puzzles mean nothing.
    Hands,
}

/// Where each row's puzzle is.
pub(crate) struct PuzzleColumns {
    /// One column for the whole hand, or one for each card.
    hand: Vec<Selector>,
    target: Option<Selector>,
    default_target: Option<u32>,
    notation: Notation,
    /// A run of fewer digits than this may have lost its leading zeros.
    least_digits: usize,
    positions: bool,
    /// The rules, if they check the hands that are given.
    checks: Option<Rules>,
}

impl PuzzleColumns {
    /// Finds the columns, and says which they are.
    pub(crate) fn find(
        outline: &Outline,
        options: &FileOptions,
        rules: &Rules,
        observer: &dyn Observer,
    ) -> Result<Self> {
        Self::find_wanted(Wanted::Puzzles, outline, options, rules, observer)
    }

    pub(super) fn find_wanted(
        wanted: Wanted,
        outline: &Outline,
        options: &FileOptions,
        rules: &Rules,
        observer: &dyn Observer,
    ) -> Result<Self> {
        let unasked = options.hand_column.is_none()
            && options.target_column.is_none()
            && !options.target_last;
        let spelled = unasked.then(|| outline.spelled_puzzles()).flatten();
        let is_spelled = spelled.is_some();
        let named = options.target_column.as_ref();
        let named =
            named.map(|name| outline.named(name, FileOptions::TARGET_COLUMN)).transpose()?;
        let has_target = named.is_some()
            || options.target_last
            || outline.names().iter().any(|name| TARGET_NAMES.contains(&&plain(name)[..]));
        let more = || match wanted {
            Wanted::OfLog => advice![
                "; or take each row's puzzle from its set, with ",
                GradeJob::PUZZLES.to("FILE"),
                " and ",
                GradeJob::KEY.to("COLUMN")
            ],
            _ => Advice::default(),
        };
        let hand = match spelled {
            Some(column) => vec![column],
            None => outline
                .hand_columns(options, has_target)?
                .ok_or_else(|| outline.ask_for_the_hand(more()))?,
        };
        outline.refuse_pandas_columns(&hand[0])?;
        outline.refuse_prose(&hand[0], options, more())?;
        let (target, default_target) = match wanted {
            Wanted::Hands => (None, Some(1)),
            _ if named.is_some() || options.target_last || is_spelled => (named, rules.target),
            _ => (outline.target_near(&hand[0], options)?, rules.target),
        };
        let columns = Self {
            hand,
            target,
            default_target,
            notation: options.notation(),
            positions: options.positions,
            checks: (rules.checks_cards || rules.checks_deck).then(|| {
                // A run of digits takes the size as its least.
                let cards = rules.checks_cards && !options.digits;
                rules.clone().with_hands_checked(cards, rules.checks_deck)
            }),
            least_digits: if options.digits
                && rules.deck.iter().next().is_some_and(|(least, _)| least == 0)
            {
                rules.cards
            } else {
                0
            },
        };
        let hands = match outline.is_text() {
            true => "one hand a line".to_owned(),
            false => format!(
                "hands from {}",
                columns.hand.iter().map(|column| quoted(&column.name)).format(", ")
            ),
        };
        let targets = match wanted {
            Wanted::Hands => "targets do not matter".to_owned(),
            _ => columns.describe_targets(outline, options, rules)?,
        };
        observer.notice(&format!("{}: {hands}; {targets}", outline.name));
        if let Some(other) = outline
            .usual(HAND_NAMES, FileOptions::HAND_COLUMN)
            .ok()
            .flatten()
            .filter(|_| is_spelled)
        {
            let doubt = format!("{}: if you have edited {}", outline.name, quoted(&other.name));
            observer.advise(&advice![doubt, ", read it with ", FileOptions::HAND_COLUMN]);
        }
        Ok(columns)
    }

    /// The same options, with any column's number as its name, which means the same in another file.
    pub(crate) fn by_names(&self, options: &FileOptions) -> FileOptions {
        let hand = self.hand.iter().map(|column| &column.name).join(",");
        let target = self.target.as_ref().map(|column| column.name.clone());
        FileOptions {
            hand_column: options.hand_column.as_ref().and(Some(hand)),
            target_column: options.target_column.as_ref().and(target),
            ..options.clone()
        }
    }

    /// The name of the hand's first column.
    pub(crate) fn name(&self) -> &str {
        &self.hand[0].name
    }

    /// Whether the rows have targets of their own.
    pub(crate) fn has_targets(&self, outline: &Outline) -> bool {
        let is_spelled = |text: &str| {
            self.notation.read_position(text).is_ok_and(|(_, target)| target.is_some())
        };
        self.target.is_some()
            || self.notation.target_last
            || outline.holds(&self.hand[0], is_spelled)
    }

    fn describe_targets(
        &self,
        outline: &Outline,
        options: &FileOptions,
        rules: &Rules,
    ) -> Result<String> {
        Ok(match &self.target {
            Some(place) if place.is_of_files() => {
                format!("targets from {}, outside the rows", quoted(&place.name))
            }
            Some(column) => {
                let differs = |&given: &u32| {
                    outline.holds(column, |text| read_target(text).is_ok_and(|own| own != given))
                };
                let given = rules.target.filter(|_| rules.has_chosen_target).filter(differs);
                let instead = given.map(|target| format!(", in place of {target}"));
                format!("targets from {}{}", quoted(&column.name), instead.unwrap_or_default())
            }
            None if self.notation.target_last => "each hand's last number is its target".to_owned(),
            None if self.has_targets(outline) => format!(
                "targets written with the hands{}",
                self.default_target.map(|target| format!(", or else {target}")).unwrap_or_default()
            ),
            None => {
                let target = rules.required_target().map_err(|error| {
                    error.at(format_args!("{} has no column of targets", outline.name))
                })?;
                if !rules.has_chosen_target {
                    outline.refuse_other_target(&self.hand[0], options, target)?;
                }
                format!("no column of targets, so the target is {target}")
            }
        })
    }

    fn refuse_lost_zeros(&self, text: &str) -> Result<()> {
        let digits = text.trim().trim_end_matches(".0");
        if (1..self.least_digits).contains(&digits.len()) && digits.parse::<u32>().is_ok() {
            return Err(unmet!(
                Problem::BadSetting,
                format!(
                    "{} has fewer than {} digits, so it may have lost zeros in front; save hands as text, or pass ",
                    quoted(text),
                    self.least_digits
                ),
                RuleChanges::CARDS.to(digits.len())
            ));
        }
        Ok(())
    }

    /// A row's cards, of any number, and its target.
    pub(crate) fn read(&self, row: &Row) -> Result<(Vec<u32>, u32)> {
        let list = |text: &str| self.notation.read(text).map(|hand| (hand.cards, hand.target));
        let (cards, target) = self.read_as(row, 2, list, read_card)?;
        self.checks.iter().try_for_each(|rules| rules.check_hand(&cards))?;
        Ok((cards, target))
    }

    /// A row's numbers, if there are at `least` so many, and its target.
    fn read_as<T: fmt::Display>(
        &self,
        row: &Row,
        least: usize,
        list: impl Fn(&str) -> Result<(Vec<T>, Option<u32>)>,
        item: fn(&str, Faces) -> Result<T>,
    ) -> Result<(Vec<T>, u32)> {
        row.check()?;
        let (mut cards, mut written) = match &self.hand[..] {
            [column] => {
                let text = column.get(row).unwrap_or_default();
                self.refuse_lost_zeros(&text).and_then(|()| list(&text))?
            }
            columns => {
                // A shorter hand leaves its last columns empty, but a gap is a missing card.
                let len = columns
                    .iter()
                    .rposition(|column| column.get(row).is_some())
                    .map_or(0, |last| last + 1);
                let cards = columns[..len]
                    .iter()
                    .map(|column| item(&column.get(row).unwrap_or_default(), self.notation.faces));
                (cards.try_collect()?, None)
            }
        };
        if self.notation.target_last && written.is_none() {
            written = cards.pop().map(|last| read_target(&last.to_string())).transpose()?;
        }
        if cards.len() < least {
            return Err(invalid!("the row has too few cards; give at least {least}"));
        }
        let listed = self
            .target
            .as_ref()
            .and_then(|column| column.get(row))
            .map(|text| read_target(&text))
            .transpose()?;
        let target = match (written, listed, &self.target) {
            (Some(a), Some(b), Some(place)) if a != b && !place.is_of_files() => {
                return Err(invalid!("the row has two targets, {a} and {b}; make them agree"));
            }
            (None, None, Some(column)) => {
                return Err(invalid!(
                    "the row has no target in {}; fill it in",
                    quoted(&column.name)
                ));
            }
            _ => written.or(listed).or(self.default_target),
        };
        Ok((
            cards,
            target.ok_or_else(|| {
                unmet!(
                    Problem::NoTarget,
                    "the row has no target; write it like 3 3 8 8 = 24, or pass ",
                    RuleChanges::TARGET.to("N")
                )
            })?,
        ))
    }

    fn read_position(&self, row: &Row) -> Result<(Position, u32)> {
        let list = |text: &str| {
            self.notation.read_position(text).map(|(position, target)| (position.0, target))
        };
        let (numbers, target) = self.read_as(row, 1, list, read_position_number)?;
        let position = Position(numbers);
        self.checks.iter().try_for_each(|rules| rules.check_position(&position))?;
        Ok((position, target))
    }

    /// A row's hand, or its position if rows hold those, and its target.
    pub(crate) fn position(&self, row: &Row) -> Result<(Position, u32)> {
        match self.positions {
            true => self.read_position(row),
            false => self.hand(row).map(|(cards, target)| (cards[..].into(), target)),
        }
    }

    /// A row's puzzle, if it is small enough to search.
    pub(crate) fn puzzle(&self, row: &Row, moves: Moves) -> Result<AnyPuzzle> {
        match self.positions {
            true => {
                self.read_position(row).and_then(|(it, to)| AnyPuzzle::of_position(it, to, moves))
            }
            false => self.hand(row).and_then(|(it, to)| AnyPuzzle::of_cards(&it, to, moves)),
        }
    }

    /// As [`Self::read`], with the remedy for a row that is a position.
    fn hand(&self, row: &Row) -> Result<(Vec<u32>, u32)> {
        let is_position = || self.read_position(row).is_ok_and(|(it, _)| it.cards().is_none());
        self.read(row).map_err(|error| match error {
            Error::Invalid(cause) if is_position() => unmet!(
                Problem::BadSetting,
                cause,
                ", or pass ",
                FileOptions::POSITIONS,
                " to ",
                Mention::Job("analyze"),
                " or ",
                Mention::Job("grade")
            ),
            error => error,
        })
    }
}
