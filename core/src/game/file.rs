//! Rules as data: game files, and the built-in games, which are such files.

use std::sync::OnceLock;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{Chosen, MAX_CARDS, Moves, Rules, Targets, checked_target};
use crate::error::{Error, Result, invalid};
use crate::text::{quoted, versioned_toml};

/// Format 2 adds the keys `holding`, `draw_target` and `tiers`. Format 3 adds house rules, the target 0
/// and large hands. Rules are written in the first format that can express them.
const FORMAT_VERSION: i64 = 3;
const TIER_KEYS: [&str; 3] = ["medium", "hard", "expert"];
const USUAL_TARGETS: &str = "1-100";

const BUILT_IN: [(&str, &str); 7] = [
    ("classic", include_str!("../../data/games/classic.toml")),
    ("poker", include_str!("../../data/games/poker.toml")),
    ("make10", include_str!("../../data/games/make10.toml")),
    ("countdown", include_str!("../../data/games/countdown.toml")),
    ("krypto", include_str!("../../data/games/krypto.toml")),
    ("make10-ordered", include_str!("../../data/games/make10-ordered.toml")),
    ("four-fours", include_str!("../../data/games/four-fours.toml")),
];

/// Rules as they are stored, in a game file or inside a data package.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct GameFile {
    pub format_version: i64,
    name: String,
    cards: usize,
    deck: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    target: Option<u32>,
    targets: Option<String>,
    ops: String,
    steps: String,
    #[serde(rename = "use")]
    usage: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    holding: Vec<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    draw_target: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    tiers: Option<toml::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    unary: Option<toml::Value>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    join: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    order: Option<String>,
}

/// A value as the flag of its name would take it: `[6, 8.5, 11]` is `6,8.5,11`, and so is a model
/// file's table of tiers.
fn as_flag(value: &toml::Value) -> String {
    match value {
        toml::Value::String(text) => text.clone(),
        toml::Value::Array(items) => items.iter().map(as_flag).join(","),
        toml::Value::Table(table) if table.len() == TIER_KEYS.len() => {
            TIER_KEYS.iter().filter_map(|&key| table.get(key)).map(as_flag).join(",")
        }
        other => other.to_string(),
    }
}

impl Default for GameFile {
    /// What a key means when a file leaves it out.
    fn default() -> Self {
        Self {
            format_version: 1,
            name: "custom".to_owned(),
            cards: 4,
            deck: "1-9".to_owned(),
            target: None,
            targets: None,
            ops: "+-*/".to_owned(),
            steps: "rational".to_owned(),
            usage: "all".to_owned(),
            holding: Vec::new(),
            draw_target: false,
            tiers: None,
            unary: None,
            join: false,
            order: None,
        }
    }
}

impl GameFile {
    pub fn rules(&self) -> Result<Rules> {
        let key = |name: &'static str| move |error: Error| error.at(format_args!("key {name}"));
        let rules = Rules {
            file: Default::default(),
            name: self.name.clone(),
            cards: 0,
            chosen: Chosen::ALL,
            checks_cards: false,
            checks_deck: false,
            deck: self.deck.parse().map_err(key("deck"))?,
            target: self.target.map(checked_target).transpose().map_err(key("target"))?,
            targets: match &self.targets {
                Some(targets) => targets.parse().map_err(key("targets"))?,
                None if self.draw_target => Targets::any(),
                None => USUAL_TARGETS.parse()?,
            },
            holdings: Vec::new(),
            draws_target: self.draw_target,
            tiers: self
                .tiers
                .as_ref()
                .map(|tiers| as_flag(tiers).parse())
                .transpose()
                .map_err(key("tiers"))?,
            moves: Moves {
                ops: self.ops.parse().map_err(key("ops"))?,
                steps: self.steps.parse().map_err(key("steps"))?,
                usage: self.usage.parse().map_err(key("use"))?,
                unary: self
                    .unary
                    .as_ref()
                    .map(as_flag)
                    .unwrap_or_default()
                    .parse()
                    .map_err(key("unary"))?,
                join: self.join,
                order: self.order.as_deref().unwrap_or("any").parse().map_err(key("order"))?,
            },
        };
        let rules = rules.with_cards(self.cards).map_err(key("cards"))?;
        rules.with_holdings(&self.holding).map_err(key("holding"))
    }
}

impl From<&Rules> for GameFile {
    fn from(rules: &Rules) -> Self {
        let moves = rules.moves;
        let format_version =
            if !moves.is_plain() || rules.target == Some(0) || rules.cards > MAX_CARDS {
                3
            } else if !rules.holdings.is_empty() || rules.draws_target || rules.tiers.is_some() {
                2
            } else {
                1
            };
        Self {
            format_version,
            name: rules.name.clone(),
            cards: rules.cards,
            deck: rules.deck.to_string(),
            target: rules.target,
            targets: Some(rules.targets.to_string()),
            ops: rules.moves.ops.to_string(),
            steps: rules.moves.steps.to_string(),
            usage: rules.moves.usage.to_string(),
            holding: rules.holdings.iter().map(ToString::to_string).collect(),
            draw_target: rules.draws_target,
            tiers: rules.tiers.map(|tiers| tiers.to_string().into()),
            unary: (!moves.unary.is_empty()).then(|| moves.unary.to_string().into()),
            join: moves.join,
            order: moves.in_order().then(|| moves.order.to_string()),
        }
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
        versioned_toml::<GameFile>(text, FORMAT_VERSION)?.rules()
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
        Self { chosen: Chosen::default(), ..classic }
    }
}
