//! Which columns hold the hand, the target and the answer. Where a guess could be wrong, it asks.

use std::fmt;

use itertools::Itertools;

use super::places::{BESIDE, Distance};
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

const HAND_NAMES: &[&str] = &["hand", "hands", "cards", "puzzles", "numbers", "nums"];
/// Where rows hold positions, these come first.
const POSITION_NAMES: &[&str] = &["position", "positions", "left", "state"];
const TARGET_NAMES: &[&str] = &["target", "targets", "goal", "targetnumber", "targetvalue"];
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
    fn spelled_puzzles(&self) -> Option<Selector> {
        let selector = self.find("puzzle")?;
        let spelled = |text: &str| {
            Notation::default().read_position(text).is_ok_and(|(position, target)| {
                target.is_some() && (position.0.len() > 1 || position.cards().is_none())
            })
        };
        self.holds(&selector, spelled).then_some(selector)
    }

    /// The target that lies nearest to the hand. Away from it, `target` may as well be an answer key.
    fn target_near(&self, hand: &Selector, options: &FileOptions) -> Result<Option<Selector>> {
        let mut places = self.near(&hand.name, options, |name| TARGET_NAMES.contains(&name));
        places.retain(|&(distance, place)| {
            distance == BESIDE || self.holds(place, |text| read_target(text).is_ok())
        });
        self.nearest(&places, FileOptions::TARGET_COLUMN)
    }

    /// Refuses to take a `default` where a place such as `target_sum` has another number.
    fn refuse_other_target(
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
    fn refuse_pandas_columns(&self, hand: &Selector) -> Result<()> {
        match &self.sample[..] {
            [row] if hand.get(row).is_some_and(|text| text.starts_with("{\"0\":")) => {
                Err(self
                    .ask("it holds columns, not rows", "save it with orient=\"records\"".into()))
            }
            _ => Ok(()),
        }
    }

    fn hand_columns(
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

    fn refuse_prose(&self, hand: &Selector, options: &FileOptions, more: Advice) -> Result<()> {
        if self.holds(hand, |text| options.is_hand(text)) || !self.holds(hand, is_prose) {
            return Ok(());
        }
        let doubt = format!("{} holds prose, from which no hand is guessed", quoted(&hand.name));
        Err(self
            .ask(&doubt, advice!["name a column of hands with ", FileOptions::HAND_COLUMN, more]))
    }

    fn ask_for_the_hand(&self, more: Advice) -> Error {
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
                ", or have ",
                Mention::Job("analyze"),
                " or grading read it with ",
                FileOptions::POSITIONS
            ),
            error => error,
        })
    }
}
