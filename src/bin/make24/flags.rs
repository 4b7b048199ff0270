//! The library's options as clap's arguments, and back.

use std::ffi::OsString;

use clap::builder::{OsStringValueParser, PossibleValuesParser};
use clap::{Arg, ArgAction, ArgMatches, ValueHint};
use make24::options::{Declared, Given, Kind, Options};

/// An argument for each option.
pub(super) fn of<O: Options>() -> impl Iterator<Item = Arg> {
    O::default().texts().into_iter().map(|(option, default)| argument(option, default.first()))
}

fn argument(option: &'static Declared, default: Option<&String>) -> Arg {
    let several = match option.kind {
        _ if !option.is_list || option.is_positional => "",
        Kind::Word(_) => " (one, or several with commas)",
        _ => " (may be repeated)",
    };
    let help = option.help.strip_suffix('.').unwrap_or(option.help).to_owned() + several;
    let argument =
        Arg::new(option.setting.as_str()).required(option.is_required).help(match default {
            Some(default) if !option.is_required => format!("{help} [default: {default}]"),
            _ => help,
        });
    let argument = match option.is_positional {
        true => argument.num_args(1..),
        false => {
            let heading = Some(option.heading).filter(|&heading| heading != "Options");
            argument.long(option.flag()).help_heading(heading).hide_short_help(!option.is_common)
        }
    };
    if option.kind == Kind::Switch {
        return argument.action(ArgAction::SetTrue);
    }
    // `--unary neg --unary sqrt` gives both.
    let adds_up = option.is_list || option.setting == make24::MoveChanges::UNARY;
    let argument = argument
        .action(if adds_up { ArgAction::Append } else { ArgAction::Set })
        .value_parser(OsStringValueParser::new())
        .value_name(match option.placeholder {
            "" => option.setting.as_str().to_uppercase(),
            placeholder => placeholder.to_owned(),
        });
    match option.kind {
        Kind::Word(words) => argument
            .value_parser(PossibleValuesParser::new(words.iter().copied()))
            .ignore_case(true)
            .value_delimiter(option.is_list.then_some(',')),
        Kind::Path | Kind::Rows => argument.value_hint(ValueHint::AnyPath),
        Kind::Text(_) | Kind::Range => argument.allow_hyphen_values(true),
        _ => argument.allow_negative_numbers(true),
    }
}

/// The options as they were given.
pub(super) fn read<O: Options>(matches: &ArgMatches) -> make24::Result<(O, Given)> {
    O::from_texts(|option| {
        let texts = matches.get_raw(option.setting.as_str());
        let is_given = option.kind != Kind::Switch || matches.get_flag(option.setting.as_str());
        Ok(texts.filter(|_| is_given).map(|texts| texts.map(OsString::from).collect()))
    })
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
