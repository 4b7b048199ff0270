//! Lists of whole numbers written as ranges: `1-100,144`.

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use itertools::Itertools;

use super::MAX_NUMBER;
use crate::error::{Error, Result, invalid};
use crate::text::quoted;

/// Ascending numbers, with those that are consecutive joined.
pub fn runs(numbers: impl Iterator<Item = u32>) -> impl Iterator<Item = RangeInclusive<u32>> {
    numbers.map(|number| number..=number).coalesce(|a, b| match a.end() + 1 == *b.start() {
        true => Ok(*a.start()..=*b.end()),
        false => Err((a, b)),
    })
}

/// The numbers from `first` to `last`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Span {
    pub(super) first: u32,
    pub(super) last: u32,
}

impl Span {
    pub(super) fn only(number: u32) -> Self {
        Self { first: number, last: number }
    }

    pub(super) fn len(self) -> u64 {
        u64::from(self.last - self.first) + 1
    }

    /// Sorts spans, and joins those that touch or overlap.
    pub(super) fn union(spans: Vec<Self>) -> Vec<Self> {
        let join = |a: Self, b: Self| match b.first <= a.last + 1 {
            true => Ok(Self { first: a.first, last: a.last.max(b.last) }),
            false => Err((a, b)),
        };
        spans.into_iter().sorted_unstable().coalesce(join).collect()
    }
}

impl FromStr for Span {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if text.trim().is_empty() {
            return Err(invalid!("an item is empty; write a number or a range, such as 7 or 1-9"));
        }
        let number = |part: &str| -> Result<u32> {
            let digits = part.trim();
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(invalid!(
                    "{} is not a whole number or a range; write it like 7 or 1-9",
                    quoted(text)
                ));
            }
            let value = digits.parse().ok().filter(|&value| value <= MAX_NUMBER);
            value.ok_or_else(|| {
                invalid!("{} is too large; stay within {MAX_NUMBER}", quoted(digits))
            })
        };
        let (first, last) = text.split_once(['-', '–']).unwrap_or((text, text));
        let (first, last) = (number(first)?, number(last)?);
        if first > last {
            return Err(invalid!("the range {first}-{last} runs backwards; write {last}-{first}"));
        }
        Ok(Self { first, last })
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.first == self.last {
            true => write!(f, "{}", self.first),
            false => write!(f, "{}-{}", self.first, self.last),
        }
    }
}

/// A set of targets, never empty. It is parsed from, and prints as, text like `1-100,144`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Targets {
    /// Each span, and the position of its first target among all, counted from 0.
    spans: Vec<(Span, u32)>,
    len: u32,
}

impl Targets {
    /// In ascending order.
    pub fn iter(&self) -> impl Iterator<Item = u32> {
        self.runs().flatten()
    }
}

#[doc(hidden)]
impl Targets {
    pub fn only(target: u32) -> Self {
        Self { spans: vec![(Span::only(target), 0)], len: 1 }
    }

    /// Every number that a card can be.
    pub(super) fn any() -> Self {
        Self { spans: vec![(Span { first: 0, last: MAX_NUMBER }, 0)], len: MAX_NUMBER + 1 }
    }

    /// Nothing if there are no spans.
    pub(super) fn of(spans: impl IntoIterator<Item = Span>) -> Option<Self> {
        let mut targets = Self { spans: Vec::new(), len: 0 };
        for span in Span::union(spans.into_iter().collect()) {
            targets.spans.push((span, targets.len));
            targets.len += span.len() as u32;
        }
        (targets.len > 0).then_some(targets)
    }

    /// Those that are in both, if any.
    pub(super) fn among(&self, other: &Self) -> Option<Self> {
        Self::of(self.spans.iter().flat_map(|&(a, _)| {
            let later = &other.spans[other.spans.partition_point(|(b, _)| b.last < a.first)..];
            let touching = later.iter().take_while(move |(b, _)| b.first <= a.last);
            touching
                .map(move |(b, _)| Span { first: a.first.max(b.first), last: a.last.min(b.last) })
        }))
    }

    /// With every whole number that is this near to one of them.
    pub fn widened(&self, radius: u32) -> Self {
        let widen = |&(span, _): &(Span, u32)| Span {
            first: span.first.saturating_sub(radius),
            last: span.last + radius,
        };
        Self::of(self.spans.iter().map(widen)).expect("targets are never empty")
    }

    /// Each run of consecutive targets, in ascending order.
    pub fn runs(&self) -> impl Iterator<Item = RangeInclusive<u32>> {
        self.spans.iter().map(|(span, _)| span.first..=span.last)
    }

    pub fn len(&self) -> usize {
        self.len as usize
    }

    /// Always false, since a set has at least one target.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn smallest(&self) -> u32 {
        self.spans[0].0.first
    }

    pub fn largest(&self) -> u32 {
        self.spans[self.spans.len() - 1].0.last
    }

    pub fn at(&self, position: u32) -> u32 {
        let (span, start) =
            self.spans[self.spans.partition_point(|&(_, start)| start <= position) - 1];
        span.first + (position - start)
    }

    #[inline]
    pub fn position(&self, target: u32) -> Option<u32> {
        let &(span, start) =
            self.spans.get(self.spans.partition_point(|(span, _)| span.last < target))?;
        Some(start + target.checked_sub(span.first)?)
    }
}

crate::option_value!(Targets, Text ",");

impl FromStr for Targets {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let spans: Vec<Span> = text.split(',').map(str::parse).try_collect()?;
        Ok(Self::of(spans).expect("any text has an item"))
    }
}

impl fmt::Display for Targets {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.spans.iter().map(|(span, _)| span).format(","))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn targets_are_a_sorted_set() {
        let targets: Targets = "144, 3-5,0-3,6".parse().unwrap();
        assert_eq!(targets.to_string(), "0-6,144");
        assert_eq!(targets.iter().collect_vec(), [0, 1, 2, 3, 4, 5, 6, 144]);
        assert_eq!((targets.largest(), targets.position(144)), (144, Some(7)));
        assert_eq!((targets.position(7), targets.position(145)), (None, None));
        assert_eq!(targets.widened(2).to_string(), "0-8,142-146");
        assert_eq!(targets.among(&"2,5-200".parse().unwrap()).unwrap().to_string(), "2,5-6,144");
        assert_eq!(targets.among(&"7-143".parse().unwrap()), None);
    }
}
