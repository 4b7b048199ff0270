//! Hands, cards and targets as people write them: `[8, 3, 8, 3]`, `A♠ 10♥ Q♦ 4♣`, `3 3 8 8 = 24`.

use std::ffi::OsString;

use itertools::Itertools;

use super::{MAX_NUMBER, Number, Position, Value, checked_target};
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::options::{Kind, OptionValue};
use crate::text::{narrow, quoted};

const QUOTES: [char; 6] = ['\'', '"', '‘', '’', '“', '”'];

/// What jack, queen and king are worth. An ace is always 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Faces {
    /// 11, 12 and 13.
    #[default]
    Ranked,
    /// 10 each.
    Ten,
}

impl Faces {
    #[doc(hidden)]
    pub fn new(worth_ten: bool) -> Self {
        if worth_ten { Self::Ten } else { Self::Ranked }
    }

    pub(crate) fn value(self, letter: char) -> Option<u32> {
        match (letter.to_ascii_uppercase(), self) {
            ('A', _) => Some(1),
            ('T', _) | ('J' | 'Q' | 'K', Self::Ten) => Some(10),
            ('J', _) => Some(11),
            ('Q', _) => Some(12),
            ('K', _) => Some(13),
            _ => None,
        }
    }
}

/// Two or more cards in the order written, and the target if one is written with them.
///
/// ```
/// use make24_core::{Faces, WrittenHand};
///
/// let hand = WrittenHand::parse("A♠ 10♥ Q♦ 4♣ = 36", Faces::Ranked)?;
/// assert_eq!((hand.cards, hand.target), (vec![1, 10, 12, 4], Some(36)));
/// # Ok::<(), make24_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct WrittenHand {
    /// In the order written.
    pub cards: Vec<u32>,
    /// The number after `=`, `:` or an arrow, or beside an inner list of the cards.
    pub target: Option<u32>,
}

crate::options! {
    /// How hands are written, where the text alone cannot tell.
    #[derive(Clone, Copy, Debug)]
    #[non_exhaustive]
    pub struct Notation in "Reading" {
        /// J, Q and K are worth 10, not 11, 12 and 13.
        pub faces: Faces => FACES_TEN;
        /// A run of digits such as 1158 is a hand with one card for each.
        pub digits: bool => DIGITS;
        /// Whether one more number may follow such a run, as the target.
        pub target_last: bool => no_option;
        /// Whether the hand was given on its own, and so is no item of a numbered list.
        pub is_alone: bool => no_option;
    }
}

impl OptionValue for Faces {
    const KIND: Kind = Kind::Switch;

    fn read(texts: &[OsString]) -> Result<Self> {
        bool::read(texts).map(Self::new)
    }

    fn write(&self) -> Vec<String> {
        (*self == Self::Ten).write()
    }
}

impl From<Faces> for Notation {
    fn from(faces: Faces) -> Self {
        Self { faces, ..Self::default() }
    }
}

impl WrittenHand {
    /// Reads a hand in any spelling that files may use, such as `3 3 8 8` or `[8, 3, 8, 3]`.
    pub fn parse(text: &str, faces: Faces) -> Result<Self> {
        Notation::from(faces).read(text)
    }
}

impl Notation {
    /// As [`WrittenHand::parse`], in this notation.
    pub fn read(self, text: &str) -> Result<WrittenHand> {
        let (cards, target) = self.read_list(text, 2, read_card)?;
        Ok(WrittenHand { cards, target })
    }

    /// Reads one or more numbers, which may be fractions such as `8/3` or negative, and the target if
    /// one is written with them.
    pub fn read_position(self, text: &str) -> Result<(Position, Option<u32>)> {
        let (numbers, target) = self.read_list(text, 1, read_position_number)?;
        Ok((Position(numbers), target))
    }

    fn read_list<T>(
        self,
        text: &str,
        least: usize,
        read: ReadItem<T>,
    ) -> Result<(Vec<T>, Option<u32>)> {
        /// Far more than the largest hand that can be graded takes.
        const MOST_BYTES: usize = 1 << 20;
        if text.len() > MOST_BYTES {
            return Err(invalid!("{} is over 1 MiB, too long for a hand; check it", quoted(text)));
        }
        if !text.is_ascii() && text.chars().any(|c| narrow(c) != c) {
            return self.read_list(&text.chars().map(narrow).collect::<String>(), least, read);
        }
        let (list, target) = match split_target(text) {
            Some((list, target)) => (list, Some(read_target(target.trim_matches(['"', '\'']))?)),
            None => (text, None),
        };
        let (list, unnumbered) = (list.trim(), without_list_number(list.trim()));
        let number = list[..list.len() - unnumbered.len()].trim_end();
        if self.is_alone && number.ends_with('.') {
            return Err(invalid!(
                "{} may be a card or the number of a list's item; leave out its point, or all of it",
                quoted(number)
            ));
        }
        let list = unwrap_list(unnumbered);
        let items = match self.joined_cards(list) {
            Some(cards) => cards
                .into_iter()
                .map(|card| read(itoa::Buffer::new().format(card), self.faces))
                .try_collect()?,
            None => read_items(list, self.faces, read)?,
        };
        match items.len() {
            0 => Err(invalid!("the hand is empty; write its cards like 3 3 8 8")),
            count if count < least => Err(one_card(list)),
            _ => Ok((items, target)),
        }
    }

    fn joined_cards(self, list: &str) -> Option<Vec<u32>> {
        if !self.digits {
            return None;
        }
        let (run, last) = match list.split_once(|c: char| is_comma(c) || c.is_whitespace()) {
            Some((run, last)) if self.target_last => (run, Some(last.trim().parse().ok()?)),
            _ => (list, None),
        };
        let digits = run.strip_suffix(".0").unwrap_or(run).chars().map(|c| c.to_digit(10));
        digits.chain(last.map(Some)).collect()
    }
}

impl std::str::FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match Notation::default().read_position(text)? {
            (position, None) => Ok(position),
            _ => Err(invalid!("{} holds a target; give only the numbers", quoted(text))),
        }
    }
}

type ReadItem<T> = fn(&str, Faces) -> Result<T>;

fn one_card(list: &str) -> Error {
    let cause = format!(
        "{} is one card only; cards need separators, such as the spaces in 4 8 7 8",
        quoted(list)
    );
    match list.len() > 1 && list.bytes().all(|byte| byte.is_ascii_digit()) {
        true => unmet!(
            Problem::BadSetting,
            cause,
            ", or pass ",
            Notation::DIGITS,
            " if each digit is a card"
        ),
        false => Error::Invalid(cause),
    }
}

/// The cards and the target of `3 8 = 24`, `3, 8 : 24`, `3 8 -> 24` or `[[3, 8], 24]`.
fn split_target(text: &str) -> Option<(&str, &str)> {
    if let Some((list, target)) = text.split_once(['=', ':', '>', '→']) {
        let arrow = list.strip_suffix('-').filter(|_| text[list.len()..].starts_with('>'));
        return Some((arrow.unwrap_or(list), target.strip_prefix('>').unwrap_or(target).trim()));
    }
    let pair = text.trim().strip_prefix(['[', '('])?.strip_suffix([']', ')'])?.trim();
    let (list, target) = match pair.starts_with(['[', '(']) {
        true => pair.rsplit_once(',')?,
        false => pair.split_once(',').map(|(target, list)| (list, target))?,
    };
    let is_list = list.trim().starts_with(['[', '(']) && list.trim().ends_with([']', ')']);
    is_list.then_some((list, target.trim()))
}

/// Where commas or tabs separate the cards, spaces do not: `3 3,5 8` and `3 3 8 8,24` are not guessed at.
fn read_items<T>(list: &str, faces: Faces, read: ReadItem<T>) -> Result<Vec<T>> {
    if list.contains(is_comma) {
        let items = list.trim_end_matches(is_comma).split(is_comma);
        items.map(|item| read(listed(item)?, faces)).try_collect()
    } else if list.contains('\t') {
        let items = list.split('\t').filter(|item| !item.trim().is_empty());
        items.map(|item| read(listed(item)?, faces)).try_collect()
    } else {
        list.split_whitespace().map(|item| read(item, faces)).try_collect()
    }
}

/// Removes the `1.` from `1. 3 3 8 8`, but not from floats written like `1. 3. 3. 8.`
fn without_list_number(text: &str) -> &str {
    let rest = text.trim_start_matches(|c: char| c.is_ascii_digit());
    let hand = rest.strip_prefix(['.', ')']).filter(|hand| hand.starts_with(char::is_whitespace));
    hand.filter(|hand| rest.len() < text.len() && !hand.contains('.')).map_or(text, str::trim_start)
}

fn is_comma(c: char) -> bool {
    matches!(c, ',' | ';' | '|' | '、')
}

/// Removes one pair of quotes around the whole list, then one pair of brackets.
fn unwrap_list(text: &str) -> &str {
    fn inside(text: &str, (open, close): (char, char)) -> Option<&str> {
        let inner = text.strip_prefix(open)?.strip_suffix(close)?;
        (!inner.contains([open, close])).then(|| inner.trim())
    }
    let quotes = [('"', '"'), ('\'', '\''), ('`', '`')];
    let text = quotes.into_iter().find_map(|pair| inside(text, pair)).unwrap_or(text);
    let brackets = [('[', ']'), ('(', ')'), ('{', '}'), ('【', '】')];
    brackets.into_iter().find_map(|pair| inside(text, pair)).unwrap_or(text)
}

/// An item between commas or tabs, unless it looks like more or less than one.
fn listed(item: &str) -> Result<&str> {
    if item.trim().contains(char::is_whitespace) {
        return Err(invalid!(
            "{} mixes spaces with other separators; put one kind between all the cards",
            quoted(item.trim())
        ));
    }
    if item.len() == 3 && item.starts_with('0') && item.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(invalid!(
            "{} looks like part of a number with a thousands separator; write numbers without them",
            quoted(item)
        ));
    }
    Ok(item)
}

/// One number of a position: a card, any other whole number, a fraction or a decimal, with or without a sign.
pub fn read_position_number(text: &str, faces: Faces) -> Result<Number> {
    if let Ok(card) = read_card(text, faces) {
        return Ok(Number::card(card));
    }
    let bare = text.trim().trim_matches(QUOTES).replace(['−', '–'], "-").replace('⁄', "/");
    let bare = bare.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or(&bare);
    if let Some(value) = read_decimal(bare)? {
        return Ok(Number::result(value));
    }
    let (top, bottom) = bare.split_once('/').unwrap_or((bare, "1"));
    let part = |digits: &str| digits.parse::<i128>().ok().filter(|&part| part != i128::MIN);
    let Some((top, bottom)) = part(top).zip(part(bottom)) else {
        return Err(invalid!(
            "{} is no exact number; write a whole number of up to 38 digits, a fraction such as 8/3, a decimal such as 0.5, or A, T, J, Q or K",
            quoted(text.trim())
        ));
    };
    let value = Value::ratio(top, bottom);
    value
        .map(Number::result)
        .ok_or_else(|| invalid!("{} divides by zero; correct it", quoted(bare)))
}

/// Nothing unless it is digits with a point. It fails for one that is unlikely to mean just what it says.
fn read_decimal(text: &str) -> Result<Option<Value>> {
    let Some((units, places)) = text.split_once('.') else { return Ok(None) };
    let is_digits = places.bytes().all(|byte| byte.is_ascii_digit());
    let top = format!("{units}{places}").parse().ok().filter(|&top| is_digits && top != i128::MIN);
    let scale = 10_i128.checked_pow(places.len() as u32);
    let Some(value) = top.zip(scale).and_then(|(top, scale)| Value::ratio(top, scale)) else {
        return Ok(None);
    };
    let (shown, size) = (quoted(text), value.abs().to_f64());
    if places.len() == 3 && places.ends_with('0') && (1.0..1000.0).contains(&size) {
        return Err(invalid!(
            "{shown} may be a decimal or have a thousands separator; write it without the last 0, or in plain digits"
        ));
    }
    // With few places, nearly any decimal is near some fraction, so only sixths count.
    let bottoms: &[u8] = match places.trim_end_matches('0').len() {
        ..=1 => &[],
        2 => &[6],
        3 => &[7, 9, 12],
        _ => &[7, 9, 11, 12, 13],
    };
    let unit = 1.0 / 10_u64.pow(places.trim_end_matches('0').len().min(12) as u32) as f64;
    let mut near = bottoms.iter().filter_map(|&bottom| {
        Value::ratio((value.to_f64() * f64::from(bottom)).round() as i128, bottom.into())
    });
    match near.find(|it| 100 % it.parts().1 != 0 && (it.to_f64() - value.to_f64()).abs() < unit) {
        Some(meant) => Err(invalid!(
            "{shown} is no exact number if it is {meant}, rounded; write {meant}, or else {value}"
        )),
        None => Ok(Some(value)),
    }
}

/// One card: a whole number, or a playing card with or without its suit.
pub fn read_card(text: &str, faces: Faces) -> Result<u32> {
    if let Ok(card @ 0..=MAX_NUMBER) = text.parse() {
        return Ok(card);
    }
    let bare = text.trim().trim_matches(QUOTES);
    match playing_card(bare, faces) {
        Some(card) => Ok(card),
        None => read_number(bare, "card", "a whole number, or A, T, J, Q or K"),
    }
}

fn playing_card(text: &str, faces: Faces) -> Option<u32> {
    let is_suit = |c: char| "♠♥♦♣♤♡♢♧SHDCshdc".contains(c);
    let text = text.replace(['\u{fe0f}', '\u{fe0e}'], "");
    let rank = text.strip_prefix(is_suit).or_else(|| text.strip_suffix(is_suit)).unwrap_or(&text);
    match rank.parse() {
        Ok(number @ 1..=13) => Some(number),
        _ => faces.value(rank.chars().exactly_one().ok()?),
    }
}

pub fn read_target(text: &str) -> Result<u32> {
    checked_target(read_number(text.trim(), "target", "a whole number")?)
}

/// A whole number, also as a spreadsheet saves it: `24.0`, `24,00` or `2.4e1`.
fn read_number(text: &str, noun: &str, expected: &str) -> Result<u32> {
    if let Ok(number @ 0..=MAX_NUMBER) = text.parse() {
        return Ok(number);
    }
    if text.is_empty() {
        return Err(invalid!("a {noun} is empty; write {expected}"));
    }
    let shown = quoted(text);
    let plain: String =
        text.chars().map(narrow).collect::<String>().replace(',', ".").replace('−', "-");
    let Some(value) = plain.parse::<f64>().ok().filter(|value| value.is_finite()) else {
        return Err(
            match plain.split_once('/').is_some_and(|(top, _)| top.parse::<u32>().is_ok()) {
                true => invalid!("the {noun} {shown} is a fraction; write {expected}"),
                false => invalid!("{shown} is not a {noun}; write {expected}"),
            },
        );
    };
    let (digits, exponent) = plain.split_once(['e', 'E']).unwrap_or((&plain, "0"));
    let (units, decimals) = digits.split_once('.').unwrap_or((digits, ""));
    // Judged on the digits, since a float would round 3.0000000000000001 to a whole number.
    let significant = format!("{units}{decimals}").trim_end_matches('0').len() as i64;
    let point = (units.len() as i64).saturating_add(exponent.parse().unwrap_or(i64::MIN));
    if value < 0.0 {
        Err(invalid!("the {noun} {shown} is negative; write {expected}"))
    } else if decimals.len() == 3
        && digits == plain
        && (1..=3).contains(&units.len())
        && units != "0"
    {
        Err(invalid!(
            "the {noun} {shown} may be a fraction or have a thousands separator; write it in plain digits"
        ))
    } else if significant > point {
        Err(invalid!("the {noun} {shown} is a fraction; write {expected}"))
    } else if value > f64::from(MAX_NUMBER) {
        Err(invalid!("the {noun} {shown} is too large; stay within {MAX_NUMBER}"))
    } else {
        Ok(value as u32)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn read_hand(text: &str, faces: Faces) -> Result<WrittenHand> {
        WrittenHand::parse(text, faces)
    }

    fn message(text: &str) -> String {
        read_hand(text, Faces::Ranked).unwrap_err().to_string()
    }

    #[test]
    fn doubtful_spellings_are_not_guessed() {
        assert!(message("3 3 8 8,24").contains("mixes"));
        assert!(message(r#"["1 2", "3 4"]"#).contains("mixes"));
        assert!(message("3 3 8 8\t24").contains("mixes"));
        assert!(message("1,000,5").contains("thousands"));
        assert!(message("1.000 2").contains("thousands"));
        assert!(message("1,,2").contains("empty"));
        assert!(message("3.0000000000000001 2").contains("fraction"));
        assert!(message("1e-999 2").contains("fraction"));
        assert!(message("1/2 2").contains("fraction"));
        assert!(message("[[1,2],[3,4]]").contains("not a card"));
        assert!(message("NaN 2").contains("not a card"));
        assert!(message("1 2 = -1").contains("target"));
    }

    #[test]
    fn a_lists_number_is_no_card() {
        for text in ["12. 4 6", "2) [4, 6]", "4. 6.", "[4. 6.]"] {
            assert_eq!(read_hand(text, Faces::Ranked).unwrap().cards, [4, 6]);
        }
    }

    #[test]
    fn a_target_may_be_written_with_the_cards() {
        for text in
            ["0 3 = 72", "0.0,3.0 : 72", "0 3 -> 72", "0 3 => 72", "[[0, 3], 72]", "(72, (0, 3))"]
        {
            let hand = read_hand(text, Faces::Ranked).unwrap();
            assert_eq!(hand, WrittenHand { cards: vec![0, 3], target: Some(72) }, "{text}");
        }
    }

    #[test]
    fn only_a_lone_run_of_digits_is_split() {
        let cards = |text: &str, target_last| {
            Notation { digits: true, target_last, ..Notation::default() }.read(text).unwrap().cards
        };
        assert_eq!(cards("0019", false), [0, 0, 1, 9]);
        assert_eq!(cards("1158.0 = 10", false), [1, 1, 5, 8]);
        assert_eq!(cards("11 58", false), [11, 58]);
        assert_eq!(cards("019, 10", true), [0, 1, 9, 10]);
        assert_eq!(cards("11 5 10", true), [11, 5, 10]);
    }

    #[test]
    fn faces_can_be_worth_ten() {
        let hand = read_hand("A J♥️ qs K = 2.4e1", Faces::Ten).unwrap();
        assert_eq!(hand, WrittenHand { cards: vec![1, 10, 10, 10], target: Some(24) });
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn every_list_style_gives_the_cards(
            cards in prop::collection::vec(0..=MAX_NUMBER, 2..12),
            separator in prop::sample::select(vec![" ", "\t", ",", ", ", ";", "，", "\u{a0}"]),
            brackets in prop::sample::select(vec![("", ""), ("[", "]"), ("( ", " )"), ("{", "}")]),
            decimals in prop::sample::select(vec!["", ".0", ".00"]),
        ) {
            let list = cards.iter().map(|card| format!("{card}{decimals}")).join(separator);
            let text = format!("{}{list}{}", brackets.0, brackets.1);
            prop_assert_eq!(read_hand(&text, Faces::Ranked).unwrap().cards, cards);
        }

        #[test]
        fn any_text_is_refused_or_is_a_hand(text in r#"[-0-9 ,.e=\[\]'AKS♠８]{0,14}"#) {
            if let Ok(hand) = read_hand(&text, Faces::Ranked) {
                prop_assert!(hand.cards.len() >= 2 && hand.cards.iter().all(|&card| card <= MAX_NUMBER));
            }
        }
    }
}
