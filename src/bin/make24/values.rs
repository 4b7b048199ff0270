//! Parsers for the values of flags.

use std::ffi::OsString;
use std::str::FromStr;

use clap::builder::{PossibleValuesParser, TypedValueParser};

/// Parses one of these words, and lets help and completions list them.
pub(super) fn word<W>(
    choices: &[W],
    spell: fn(W) -> &'static str,
) -> impl TypedValueParser<Value = W> + use<W>
where
    W: FromStr<Err = make24::Error> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(choices.iter().copied().map(spell)).try_map(|word| word.parse::<W>())
}

/// The arguments, where a position's `-8/3` has a typographic minus, so that it is not taken for a flag.
pub(super) fn with_negative_fractions(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let mut takes_position = false;
    let respell = |argument: OsString| {
        takes_position |= argument == "solve" || argument == "moves";
        let size = argument.to_str().and_then(|text| text.strip_prefix('-'));
        match size.filter(|size| takes_position && size.starts_with(|c: char| c.is_ascii_digit())) {
            Some(size) if size.contains('/') || size.contains(' ') => {
                format!("\u{2212}{size}").into()
            }
            _ => argument,
        }
    };
    arguments.map(respell).collect()
}
