//! Which cards there are, and how many copies of each.

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::Targets;
use super::ranges::Span;
use crate::error::{Error, Result, invalid};
use crate::text::quoted;

const MAX_COPIES: u32 = 1_000_000;

/// `1-9` has any number of copies of each card; `1-10x2,25` has two of some and one of another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Deck {
    /// Ascending spans that do not overlap, each with its copies; `None` is any number.
    runs: Vec<(Span, Option<u64>)>,
}

impl Deck {
    pub fn is_finite(&self) -> bool {
        self.runs[0].1.is_some()
    }

    /// The number of different cards.
    pub fn values(&self) -> u64 {
        self.runs.iter().map(|(span, _)| span.len()).sum()
    }

    /// Each different card in ascending order, with its copies.
    pub fn iter(&self) -> impl Iterator<Item = (u32, Option<u64>)> {
        let runs = self.runs.iter();
        runs.flat_map(|&(span, copies)| (span.first..=span.last).map(move |card| (card, copies)))
    }

    /// The different cards, as a set.
    pub fn cards(&self) -> Targets {
        Targets::of(self.runs.iter().map(|&(span, _)| span)).expect("a deck has cards")
    }

    /// A card that these have more of than it has, if there is one.
    pub(super) fn lacks(&self, cards: &[u32]) -> Option<u32> {
        cards.iter().copied().find(|&card| {
            let run = self.runs.get(self.runs.partition_point(|(span, _)| span.last < card));
            let held = cards.iter().filter(|&&other| other == card).count() as u64;
            run.is_none_or(|&(span, copies)| {
                span.first > card || copies.is_some_and(|it| it < held)
            })
        })
    }

    /// A card that is named more than once has all the copies together.
    fn finite(items: &[(Span, Option<u32>)]) -> Self {
        let mut changes: BTreeMap<u32, i64> = BTreeMap::new();
        for &(span, copies) in items {
            let copies = i64::from(copies.unwrap_or(1));
            *changes.entry(span.first).or_default() += copies;
            *changes.entry(span.last + 1).or_default() -= copies;
        }
        let changes = changes.into_iter().filter(|&(_, change)| change != 0);
        let mut copies: i64 = 0;
        let mut runs = Vec::new();
        for ((first, change), (next, _)) in changes.tuple_windows() {
            copies += change;
            if copies > 0 {
                runs.push((Span { first, last: next - 1 }, Some(copies as u64)));
            }
        }
        Self { runs }
    }
}

impl FromStr for Deck {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let item = |item: &str| -> Result<(Span, Option<u32>)> {
            let Some((span, copies)) = item.split_once(['x', 'X', '×']) else {
                return Ok((item.parse()?, None));
            };
            match copies.trim().parse() {
                Ok(copies @ 1..=MAX_COPIES) => Ok((span.parse()?, Some(copies))),
                _ => Err(invalid!(
                    "{} needs 1 to {MAX_COPIES} copies after the x; write it like 1-13x4",
                    quoted(item)
                )),
            }
        };
        let items: Vec<(Span, Option<u32>)> = text.split(',').map(item).try_collect()?;
        let counted = Self::finite(&items);
        if items.iter().any(|(_, copies)| copies.is_some()) {
            return Ok(counted);
        }
        if let Some((again, _)) = counted.runs.iter().find(|run| run.1 > Some(1)) {
            return Err(invalid!(
                "{} is listed twice, but a deck with no x has any number of each card; list it once, or count the copies, as in {}",
                again.first,
                quoted(&counted.to_string())
            ));
        }
        Ok(Self { runs: counted.runs.into_iter().map(|(span, _)| (span, None)).collect() })
    }
}

impl fmt::Display for Deck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // A bare item means one copy only when some other item has a count.
        let all_single = self.runs.iter().all(|&(_, copies)| copies == Some(1));
        let items = self.runs.iter().map(|&(span, copies)| match copies {
            Some(copies) if copies > 1 || all_single => format!("{span}x{copies}"),
            _ => span.to_string(),
        });
        write!(f, "{}", items.format(","))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    #[test]
    fn spellings_of_one_deck_agree() {
        for (written, plain) in [
            ("5-9, 1-4", "1-9"),
            ("100,1-10x2,25,50,75", "1-10x2,25,50,75,100"),
            ("1-3x1,2,3x1", "1,2-3x2"),
            ("1x1,2,3", "1-3x1"),
        ] {
            assert_eq!(written.parse::<Deck>().unwrap().to_string(), plain);
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn a_deck_has_the_copies_written(items in prop::collection::vec((0..20u32, 0..5u32, 1..4u64), 1..5)) {
            let text = items.iter().map(|(first, more, copies)| format!("{first}-{}x{copies}", first + more)).join(",");
            let mut expected = BTreeMap::new();
            for &(first, more, copies) in &items {
                (first..=first + more).for_each(|card| *expected.entry(card).or_insert(0) += copies);
            }
            let deck: Deck = text.parse().unwrap();
            prop_assert_eq!(deck.iter().map(|(card, copies)| (card, copies.unwrap())).collect::<BTreeMap<_, _>>(), expected);
        }

        #[test]
        fn any_text_is_refused_or_prints_back(text in "[0-9]{1,3}([-x, ×][0-9]{0,11}){0,5}") {
            if let Ok(deck) = text.parse::<Deck>() {
                prop_assert_eq!(deck.to_string().parse::<Deck>().unwrap(), deck);
            }
        }
    }
}
