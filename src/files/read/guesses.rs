//! Which columns hold the hand and the target. Where a guess could be wrong, it asks.

use itertools::Itertools;

use super::Outline;
use super::places::{BESIDE, Distance};
use super::selector::{Selector, plain};
use crate::advice::{Advice, advice};
use crate::error::{Error, Result};
use crate::game::{Notation, RuleChanges, read_target};
use crate::request::FileOptions;
use crate::text::quoted;

pub(super) const HAND_NAMES: &[&str] = &["hand", "hands", "cards", "puzzles", "numbers", "nums"];
/// Where rows hold positions, these come first.
const POSITION_NAMES: &[&str] = &["position", "positions", "left", "state"];
pub(super) const TARGET_NAMES: &[&str] =
    &["target", "targets", "goal", "targetnumber", "targetvalue"];
/// Followed by 1, 2, 3 and so on, these name one card each.
const CARD_PREFIXES: &[&str] = &["card", "number", "num", "tile", "c", "n"];
/// A text with so many words is prose.
const PROSE_WORDS: usize = 4;

/// Whether a member with this plain name may be the hand, however deep it lies.
pub(super) fn is_hand_name(name: &str) -> bool {
    HAND_NAMES.contains(&name) || name == "puzzle"
}

/// A word has 3 bytes or more. A long run counts as several, since some scripts have no spaces.
fn is_prose(text: &str) -> bool {
    let words = text.split(|c: char| !c.is_alphabetic()).map(|word| word.len() / 3);
    !text.starts_with('{') && words.map(|len| len.min(1) + len / 8).sum::<usize>() >= PROSE_WORDS
}

/// The places of a run of columns like `card1`, `card2`, `card3`.
fn card_columns(names: &[&str]) -> Option<Vec<usize>> {
    CARD_PREFIXES.iter().find_map(|prefix| {
        let numbered = |name: &&str| {
            plain(name).strip_prefix(prefix).is_some_and(|number| number.parse::<u16>().is_ok())
        };
        Some(names.iter().positions(numbered).collect_vec()).filter(|places| places.len() > 1)
    })
}

/// Whether these cells are a header with a column that could be the hand.
pub(super) fn names_a_hand(cells: &[&str], options: &FileOptions) -> bool {
    let has = |wanted: &str| cells.iter().any(|cell| !wanted.is_empty() && plain(cell) == wanted);
    let asked = options
        .hand_column
        .iter()
        .flat_map(|name| [name.as_str()].into_iter().chain(name.split([',', '.']).next()));
    asked.filter(|name| name.parse::<usize>().is_err()).any(|name| has(&plain(name)))
        || HAND_NAMES.iter().chain(&["puzzle", "input", "rewardmodel"]).any(|name| has(name))
        || (options.positions && POSITION_NAMES.iter().any(|name| has(name)))
        || card_columns(cells).is_some()
}

impl Outline {
    /// A column that spells out whole puzzles, as `analyze` writes it.
    pub(super) fn spelled_puzzles(&self) -> Option<Selector> {
        let selector = self.find("puzzle")?;
        let spelled = |text: &str| {
            Notation::default().read_position(text).is_ok_and(|(position, target)| {
                target.is_some() && (position.0.len() > 1 || position.cards().is_none())
            })
        };
        self.holds(&selector, spelled).then_some(selector)
    }

    /// The target that lies nearest to the hand. Away from it, `target` may as well be an answer key.
    pub(super) fn target_near(
        &self,
        hand: &Selector,
        options: &FileOptions,
    ) -> Result<Option<Selector>> {
        let mut places = self.near(&hand.name, options, |name| TARGET_NAMES.contains(&name));
        places.retain(|&(distance, place)| {
            distance == BESIDE || self.holds(place, |text| read_target(text).is_ok())
        });
        self.nearest(&places, FileOptions::TARGET_COLUMN)
    }

    /// Refuses to take a `default` where a place such as `target_sum` has another number.
    pub(super) fn refuse_other_target(
        &self,
        hand: &Selector,
        options: &FileOptions,
        default: u32,
    ) -> Result<()> {
        let places =
            self.near(&hand.name, options, |name| name.contains("target") || name.contains("goal"));
        let differs = |place: &Selector| {
            let is_setting = place.is_of_files() && TARGET_NAMES.contains(&&place.own_name[..]);
            self.holds(place, |text| read_target(text).map_or(is_setting, |it| it != default))
        };
        let Some((_, place)) = places.iter().find(|(_, place)| differs(place)) else {
            return Ok(());
        };
        let (column, target) =
            (FileOptions::TARGET_COLUMN.to(&place.name), RuleChanges::TARGET.to(default));
        let doubt = format!("{} may hold the targets", quoted(&place.name));
        Err(self.ask(&doubt, advice!["pass ", column, " if it does, or else ", target]))
    }

    /// By default, pandas writes a table as one JSON object that has a member for each column.
    pub(super) fn refuse_pandas_columns(&self, hand: &Selector) -> Result<()> {
        match &self.sample[..] {
            [row] if hand.get(row).is_some_and(|text| text.starts_with("{\"0\":")) => {
                Err(self
                    .ask("it holds columns, not rows", "save it with orient=\"records\"".into()))
            }
            _ => Ok(()),
        }
    }

    pub(super) fn hand_columns(
        &self,
        options: &FileOptions,
        has_target: bool,
    ) -> Result<Option<Vec<Selector>>> {
        if let Some(name) = &options.hand_column {
            let each =
                || name.split(',').map(|name| self.named(name.trim(), FileOptions::HAND_COLUMN));
            return self.find(name).map_or_else(|| each().collect(), |it| Ok(vec![it])).map(Some);
        }
        if options.positions
            && let Some(column) = self.usual(POSITION_NAMES, FileOptions::HAND_COLUMN)?
        {
            return Ok(Some(vec![column]));
        }
        let cards = card_columns(&self.names())
            .map(|places| places.into_iter().map(|column| self.selector(column)).collect());
        let fallback = || self.find("puzzle").or_else(|| self.find("input").filter(|_| has_target));
        let usual = self.usual(HAND_NAMES, FileOptions::HAND_COLUMN)?;
        // Beside `card1`, `card2` and so on, a column `hand` or `cards` may be a label or a count.
        let holds_hands = |column: &Selector| self.holds(column, |text| options.is_hand(text));
        let usual = usual.filter(|column| cards.is_none() || holds_hands(column));
        let found = usual.map(|column| vec![column]).or(cards).or_else(|| Some(vec![fallback()?]));
        if found.as_ref().is_some_and(|found| found.len() > 1 || holds_hands(&found[0])) {
            return Ok(found);
        }
        let mut nested = self.near("", options, is_hand_name);
        nested.retain(|(distance, place)| {
            matches!(distance, Distance::Apart(_)) && holds_hands(place)
        });
        Ok(self.nearest(&nested, FileOptions::HAND_COLUMN)?.map(|place| vec![place]).or(found))
    }

    /// Whether some row has anything where a hand is usually found, other than prose.
    pub(crate) fn has_hand(&self, options: &FileOptions) -> bool {
        let is_meant = |place: &Selector| {
            let is_usual = HAND_NAMES.contains(&&place.own_name[..]);
            self.holds(place, |text| options.is_hand(text) || (is_usual && !is_prose(text)))
        };
        let found = self.hand_columns(options, true);
        found.map_or(true, |found| found.is_some_and(|it| it.len() > 1 || is_meant(&it[0])))
    }

    pub(super) fn refuse_prose(
        &self,
        hand: &Selector,
        options: &FileOptions,
        more: Advice,
    ) -> Result<()> {
        if self.holds(hand, |text| options.is_hand(text)) || !self.holds(hand, is_prose) {
            return Ok(());
        }
        let doubt = format!("{} holds prose, from which no hand is guessed", quoted(&hand.name));
        Err(self
            .ask(&doubt, advice!["name a column of hands with ", FileOptions::HAND_COLUMN, more]))
    }

    pub(super) fn ask_for_the_hand(&self, more: Advice) -> Error {
        let (hand, target) = (FileOptions::HAND_COLUMN, FileOptions::TARGET_COLUMN);
        if self.find("input").is_some_and(|input| !self.holds(&input, is_prose)) {
            let doubt = "'input' may or may not include the target, and there is no 'target' column to tell";
            let ways = advice![
                target.to("NAME"),
                ", ",
                FileOptions::TARGET_LAST,
                " or ",
                RuleChanges::TARGET.to("N")
            ];
            return self.ask(doubt, advice!["pass ", hand.to("input"), ", with ", ways]);
        }
        let remedy = advice![
            "pass ",
            hand.to("NAME"),
            " (or NAME,NAME,... for one column a card), and ",
            target.to("NAME"),
            " if the file has targets",
            more
        ];
        self.ask("no column has a usual name for the hand", remedy)
    }
}
