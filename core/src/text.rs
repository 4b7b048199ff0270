//! Small helpers for the text of messages, names and stored TOML.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use serde::de::DeserializeOwned;

use crate::error::{Result, check_format_version, invalid};

/// Whether a file's name is `-`, which stands for standard input or output.
pub fn is_dash(path: &Path) -> bool {
    path == Path::new("-")
}

/// A count with thousands separators: `4,421,275`.
pub fn grouped(count: impl TryInto<u128>) -> String {
    let digits = count.try_into().unwrap_or(0).to_string();
    let groups = digits.as_bytes().rchunks(3).rev();
    groups.map(String::from_utf8_lossy).join(",")
}

/// A count and its noun: `1 hand`, `2,380 hands`.
pub fn counted(count: impl TryInto<u128>, noun: &str) -> String {
    let count = grouped(count);
    let plural = if count == "1" { "" } else { "s" };
    format!("{count} {noun}{plural}")
}

/// `part / whole`, or nothing when there is no whole.
pub fn share(part: u128, whole: u128) -> Option<f64> {
    (whole > 0).then(|| part as f64 / whole as f64)
}

/// A share to one decimal, which never rounds "almost all" to 100% or "a few" to 0%.
pub fn percent(part: u128, whole: u128) -> String {
    let text = format!("{:.1}%", 100.0 * share(part, whole).unwrap_or(0.0));
    match text.as_str() {
        "100.0%" if part < whole => ">99.9%".to_owned(),
        "0.0%" if part > 0 => "<0.1%".to_owned(),
        _ => text,
    }
}

/// The least of 1, 2, 5, 10, 20, ... that is at least `value`.
pub fn round_step(value: u128) -> u128 {
    let steps = (0..38).flat_map(|power| [1, 2, 5].map(|digit| digit * 10_u128.pow(power)));
    steps.into_iter().find(|&step| step >= value).unwrap_or(value)
}

/// `3 (1.5%)`
pub fn part_of(part: u64, whole: u64) -> String {
    format!("{} ({})", grouped(part), percent(part.into(), whole.into()))
}

/// Labels and values as two columns.
pub fn aligned<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> String {
    rows.into_iter().map(|(label, value)| format!("  {label:<20}{}", value.trim_end())).join("\n")
}

/// A rough size such as `170 MB`.
pub fn rough_bytes(bytes: f64) -> String {
    let mut size = bytes / 1e3;
    for unit in ["kB", "MB", "GB"] {
        if size < 1e3 {
            return format!("{size:.*} {unit}", usize::from(size < 10.0));
        }
        size /= 1e3;
    }
    format!("{size:.1} TB")
}

/// `40 seconds`, `3 minutes`, `5 hours` or `12 days`.
pub fn rough_time(seconds: f64) -> String {
    let units = [(86_400.0, "day"), (3600.0, "hour"), (60.0, "minute")];
    let (each, unit) =
        units.into_iter().find(|(each, _)| seconds >= 2.0 * each).unwrap_or((1.0, "second"));
    counted((seconds / each).round().max(1.0) as u64, unit)
}

/// Someone's text as a message quotes it: on one line, and cut if it is long.
pub fn quoted(text: &str) -> String {
    let mut shown = text.chars().map(|c| if c.is_control() { ' ' } else { c });
    let start: String = shown.by_ref().take(60).collect();
    let more = if shown.next().is_some() { "..." } else { "" };
    format!("'{start}{more}'")
}

/// An input file as outputs record it: no folders, so that the record is the same anywhere.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct SourceFile {
    pub name: String,
    pub sha256: String,
    #[serde(skip)]
    pub path: PathBuf,
}

impl SourceFile {
    pub fn new(path: &Path, sha256: String) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Self { name, sha256, path: path.to_owned() }
    }
}

/// A name that is safe as part of a path or as a data package's name.
pub fn slug(name: &str) -> String {
    let words = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let joined: String = words.format("-").to_string().chars().take(40).collect();
    joined.to_ascii_lowercase()
}

/// Full-width digits, letters and punctuation as their ASCII twins.
pub(crate) fn narrow(c: char) -> char {
    match c {
        '\u{ff01}'..='\u{ff5e}' => char::from((u32::from(c) - 0xfee0) as u8),
        _ => c,
    }
}

/// Reads a versioned TOML file. The version is checked first, since a newer file may have keys
/// that would otherwise be reported as typos.
pub fn versioned_toml<T: DeserializeOwned>(text: &str, newest: i64) -> Result<T> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        format_version: Option<i64>,
    }
    let explain = |error: toml::de::Error| {
        let start = error.span().map_or(0, |span| span.start);
        let line = text.bytes().take(start).filter(|&byte| byte == b'\n').count();
        let content = quoted(text.lines().nth(line).unwrap_or(""));
        invalid!("line {} ({content}): {}; correct that line", line + 1, error.message().trim())
    };
    let versioned: Versioned = toml::from_str(text).map_err(explain)?;
    check_format_version(versioned.format_version.unwrap_or(1), newest)?;
    toml::from_str(text).map_err(explain)
}

/// Defines an enum whose variants are spelled as single words in flags and files.
#[doc(hidden)]
#[macro_export]
macro_rules! word_enum {
    ($(#[$outer:meta])* $visibility:vis enum $name:ident {
        $($(#[$inner:meta])* $variant:ident = $word:literal,)+
    }) => {
        $(#[$outer])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        $visibility enum $name {
            $($(#[$inner])* $variant,)+
        }

        impl $name {
            /// Every value, in order.
            $visibility const ALL: &'static [Self] = &[$(Self::$variant,)+];

            /// The word for it in flags and files.
            $visibility const fn as_str(self) -> &'static str {
                match self {
                    $(Self::$variant => $word,)+
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.as_str())
            }
        }

        impl std::str::FromStr for $name {
            type Err = $crate::error::Error;

            fn from_str(word: &str) -> $crate::error::Result<Self> {
                $crate::text::parse_word(word, &[$($word),+]).map(|at| Self::ALL[at])
            }
        }

        $crate::option_value!($name, Word &[$($word),+]);
    };
}

pub use word_enum;

/// The place of a word among these.
pub fn parse_word(word: &str, all: &[&str]) -> Result<usize> {
    let found = all.iter().position(|known| known.eq_ignore_ascii_case(word.trim()));
    found.ok_or_else(|| {
        invalid!("{} is not known here; write one of: {}", quoted(word), all.join(", "))
    })
}

/// The numbers below this have at most three digits.
pub const SHORT_NUMBERS: usize = 1000;

/// Each short number's digits in three bytes, and then how many there are. Printing from a table
/// has no branch to mispredict.
pub static SHORT_TEXTS: [[u8; 4]; SHORT_NUMBERS] = {
    const fn digit(number: usize) -> u8 {
        b'0' + (number % 10) as u8
    }
    let (mut texts, mut number) = ([[0; 4]; SHORT_NUMBERS], 0);
    while number < SHORT_NUMBERS {
        texts[number] = match number {
            0..10 => [digit(number), 0, 0, 1],
            10..100 => [digit(number / 10), digit(number), 0, 2],
            _ => [digit(number / 100), digit(number / 10), digit(number), 3],
        };
        number += 1;
    }
    texts
};

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_read_well() {
        assert_eq!(grouped(4_421_275), "4,421,275");
        assert_eq!(counted(1, "hand"), "1 hand");
        assert_eq!(percent(404, 495), "81.6%");
        assert_eq!(percent(6433, 6435), ">99.9%");
        assert_eq!(percent(1, 9999), "<0.1%");
        assert_eq!(rough_bytes(171e6), "171 MB");
    }

    #[test]
    fn a_slug_cannot_leave_its_folder() {
        assert_eq!(slug("../My <Game>/"), "my-game");
    }
}
