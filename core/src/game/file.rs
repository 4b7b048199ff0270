//! Rules as data: game files, and the built-in games, which are such files.

use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use toml::Value;
use toml::de::DeTable;

use super::{MAX_CARDS, MoveChanges, Moves, RuleChanges, Rules, Steps};
use crate::advice::{Mention, Setting};
use crate::error::{Error, Result, invalid};
use crate::options::{Kind, Options, place_in};
use crate::text::{quoted, versioned_toml};

/// Format 2 adds the keys `holding`, `draw_target` and `tiers`. Format 3 adds house rules, the target 0
/// and large hands. Format 4 adds integer steps and decimals. Rules are written in the first format that
/// can express them.
const FORMAT_VERSION: i64 = 4;
const TIER_KEYS: [&str; 3] = ["medium", "hard", "expert"];

const BUILT_IN: [(&str, &str); 7] = [
    ("classic", include_str!("../../data/games/classic.toml")),
    ("poker", include_str!("../../data/games/poker.toml")),
    ("make10", include_str!("../../data/games/make10.toml")),
    ("countdown", include_str!("../../data/games/countdown.toml")),
    ("krypto", include_str!("../../data/games/krypto.toml")),
    ("make10-ordered", include_str!("../../data/games/make10-ordered.toml")),
    ("four-fours", include_str!("../../data/games/four-fours.toml")),
];

/// The order of the keys, on which the bytes of a data package depend.
const KEYS: &str =
    "format_version name cards deck target targets ops steps use holding draw_target tiers";

/// A file builds on no other game, so it has no use for these.
const NO_KEYS: [Setting; 3] = [RuleChanges::GAME, MoveChanges::NO_JOIN, MoveChanges::NO_DECIMALS];

/// Rules as they are stored, in a game file or inside a data package. Beside the keys of [`RuleChanges`],
/// they have a `format_version`, a `name`, `targets` and `tiers`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameFile(toml::Table);

/// A value as the flag of its name would take it: `[6, 8.5, 11]` is `6,8.5,11`, and so is a model
/// file's table of tiers.
fn as_flag(value: &Value) -> String {
    match value {
        Value::String(text) => text.clone(),
        Value::Array(items) => items.iter().map(as_flag).join(","),
        Value::Table(table) if table.len() == TIER_KEYS.len() => {
            TIER_KEYS.iter().filter_map(|&key| table.get(key)).map(as_flag).join(",")
        }
        other => other.to_string(),
    }
}

impl GameFile {
    pub fn format_version(&self) -> i64 {
        self.0.get("format_version").and_then(Value::as_integer).unwrap_or(1)
    }

    pub fn rules(&self) -> Result<Rules> {
        self.read(&|key| format!("key {key}"))
    }

    /// `place` says where a key is, for a message.
    fn read(&self, place: &dyn Fn(&str) -> String) -> Result<Rules> {
        let at = |key: &'static str| move |error: Error| error.at(place(key));
        let with_keys = |error: Error| {
            Error::Invalid(error.spelled(|mention| match mention {
                Mention::Place(setting) | Mention::Setting(setting) => place(setting.as_str()),
                other => other.to_string(),
            }))
        };
        let mut known = vec!["format_version", "name", "targets", "tiers"];
        let (changes, _) = RuleChanges::from_texts::<Error>(|option| {
            let key = Some(option.setting).filter(|it| !NO_KEYS.contains(it)).map(Setting::as_str);
            known.extend(key);
            Ok(key.and_then(|key| self.0.get(key)).map(|value| match value {
                Value::Array(items) => items.iter().map(|item| as_flag(item).into()).collect(),
                one => vec![as_flag(one).into()],
            }))
        })
        .map_err(with_keys)?;
        if let Some(key) = self.0.keys().find(|key| !known.contains(&key.as_str())) {
            let (place, known) = (place(&key.escape_debug().to_string()), known.join(", "));
            return Err(invalid!("{place}: there is no such key; write some of {known}"));
        }
        let tiers = self.0.get("tiers").map(|tiers| as_flag(tiers).parse());
        let rules = Rules {
            name: self.0.get("name").map_or_else(|| "custom".to_owned(), as_flag),
            cards: 4,
            deck: "1-9".parse()?,
            target: None,
            targets: "1-100".parse()?,
            moves: Moves::CLASSIC,
            chosen: MoveChanges::default(),
            has_chosen_target: true,
            checks_cards: false,
            checks_deck: false,
            holdings: Vec::new(),
            draws_target: false,
            tiers: tiers.transpose().map_err(at("tiers"))?,
            file: None,
        };
        let rules = rules.changed(&changes).map_err(with_keys)?.with_moves_fixed();
        match self.0.get("targets") {
            Some(targets) => rules.with_targets(&as_flag(targets)).map_err(at("targets")),
            None => Ok(rules),
        }
    }
}

impl From<&Rules> for GameFile {
    fn from(rules: &Rules) -> Self {
        let format_version = if rules.moves.steps == Steps::Integer || rules.moves.decimals {
            4
        } else if !rules.moves.is_plain() || rules.target == Some(0) || rules.cards > MAX_CARDS {
            3
        } else if !rules.holdings.is_empty() || rules.draws_target || rules.tiers.is_some() {
            2
        } else {
            1
        };
        let mut entries: Vec<(&str, Value)> = vec![
            ("format_version", format_version.into()),
            ("name", rules.name.as_str().into()),
            ("targets", rules.targets.to_string().into()),
        ];
        entries.extend(rules.tiers.map(|tiers| ("tiers", tiers.to_string().into())));
        for (option, texts) in rules.spelling(Moves::CLASSIC).texts() {
            let value = texts.first().map(|text| match option.kind {
                _ if option.is_list => texts.clone().into(),
                Kind::Switch => true.into(),
                Kind::Whole => text.parse::<i64>().expect("it is whole").into(),
                _ => text.as_str().into(),
            });
            entries.extend(value.map(|value| (option.setting.as_str(), value)));
        }
        super::sort_few_by(&mut entries, |a, b| place_in(KEYS, a.0).cmp(&place_in(KEYS, b.0)));
        Self(entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

impl Rules {
    /// A built-in game: `classic`, `poker`, `make10`, `countdown`, `krypto`, `make10-ordered` or `four-fours`.
    pub fn game(name: &str) -> Result<Self> {
        static PARSED: [OnceLock<Rules>; BUILT_IN.len()] = [const { OnceLock::new() }; _];
        let parse =
            |at: usize| Self::from_toml(BUILT_IN[at].1).expect("the built-in games are valid");
        match BUILT_IN.iter().position(|(known, _)| known.eq_ignore_ascii_case(name)) {
            Some(at) => Ok(PARSED[at].get_or_init(|| parse(at)).clone()),
            None => Err(invalid!(
                "there is no game {}; choose {}, or give the path of a .toml game file",
                quoted(name),
                BUILT_IN.map(|(known, _)| known).join(", ")
            )),
        }
    }

    /// The rules in the text of a game file.
    pub fn from_toml(text: &str) -> Result<Self> {
        GameFile(versioned_toml(text, FORMAT_VERSION)?).read(&|key| {
            let table = DeTable::parse(text).expect("it has been parsed");
            let start = table.get_ref().get(key).map_or(0, |value| value.span().start);
            format!("line {}, key {key}", text[..start].matches('\n').count() + 1)
        })
    }

    /// The text of a game file that holds these rules.
    pub fn to_toml(&self) -> String {
        toml::to_string(&GameFile::from(self)).expect("rules are plain data")
    }
}

impl Default for Rules {
    /// The classic game: make 24 from four cards from 1 to 9.
    fn default() -> Self {
        let classic = Self::game("classic").expect("it is built in");
        Self { chosen: MoveChanges::default(), has_chosen_target: false, ..classic }
    }
}
