//! Which columns hold the hand, the target and the answer. Where a guess could be wrong, it asks.

use std::fmt;

use itertools::Itertools;

use super::selector::{Selector, plain};
use super::{FileOptions, Outline, Row};
use crate::advice::{Mention, Setting, advice};
use crate::error::{Error, Problem, Result, invalid, unmet};
use crate::game::{
    AnyPuzzle, Faces, Moves, Notation, Position, Rules, read_card, read_position_number,
    read_target,
};
use crate::observer::Observer;
use crate::text::quoted;

const HAND_NAMES: &[&str] = &["hand", "hands", "cards", "puzzles", "numbers", "nums"];
/// Where rows hold positions, these come first.
const POSITION_NAMES: &[&str] = &["position", "positions", "left", "state"];
pub(super) const TARGET_NAMES: &[&str] =
    &["target", "targets", "goal", "targetnumber", "targetvalue"];
/// Followed by 1, 2, 3 and so on, these name one card each.
const CARD_PREFIXES: &[&str] = &["card", "number", "num", "tile", "c", "n"];
/// Where the `verl` layout keeps a puzzle.
const VERL: &str = "reward_model.ground_truth";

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
        let spelled = |row: &Row| {
            selector.get(row).is_some_and(|text| {
                Notation::default().read_position(&text).is_ok_and(|(position, target)| {
                    target.is_some() && (position.0.len() > 1 || position.cards().is_none())
                })
            })
        };
        self.sample.iter().any(spelled).then_some(selector)
    }

    /// The one target that is a member of an object, as in `metadata.target`.
    fn nested_target(&self) -> Option<Selector> {
        let members =
            self.columns.iter().filter_map(|column| self.find(&format!("{}.target", column.name)));
        members.exactly_one().ok()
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

    fn hand_columns(&self, options: &FileOptions, has_target: bool) -> Result<Vec<Selector>> {
        if let Some(name) = &options.hand_column {
            return self.find(name).map_or_else(
                || {
                    name.split(',')
                        .map(|name| self.named(name.trim(), Setting::HandColumn))
                        .collect()
                },
                |found| Ok(vec![found]),
            );
        }
        if options.positions
            && let Some(column) = self.usual(POSITION_NAMES, Setting::HandColumn)?
        {
            return Ok(vec![column]);
        }
        let cards = card_columns(&self.names())
            .map(|places| places.into_iter().map(|column| self.selector(column)).collect());
        let fallback = || {
            let input = self.find("input").filter(|_| has_target);
            self.find("puzzle").or_else(|| self.find(&format!("{VERL}.numbers"))).or(input)
        };
        let usual = self.usual(HAND_NAMES, Setting::HandColumn)?;
        // Beside `card1`, `card2` and so on, a column `hand` or `cards` may be a label or a count.
        let holds_hands = |column: &Selector| {
            self.sample.iter().filter_map(|row| column.get(row)).any(|text| options.is_hand(&text))
        };
        let usual = usual.filter(|column| cards.is_none() || holds_hands(column));
        let found = usual.map(|column| vec![column]).or(cards).or_else(|| Some(vec![fallback()?]));
        found.ok_or_else(|| self.ask_for_the_hand())
    }

    fn ask_for_the_hand(&self) -> Error {
        use Setting::{HandColumn, Target, TargetColumn, TargetLast};
        if self.find("input").is_some() {
            let doubt = "'input' may or may not include the target, and there is no 'target' column to tell";
            let ways = advice![TargetColumn.to("NAME"), ", ", TargetLast, " or ", Target.to("N")];
            return self.ask(doubt, advice!["pass ", HandColumn.to("input"), ", with ", ways]);
        }
        let remedy = advice![
            "pass ",
            HandColumn.to("NAME"),
            " (or NAME,NAME,... for one column a card), and ",
            TargetColumn.to("NAME"),
            " if the file has targets"
        ];
        self.ask("no column has a usual name for the hand", remedy)
    }
}

/// What is read from a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wanted {
    Puzzles,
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
        let target = match &options.target_column {
            Some(name) => Some(outline.named(name, Setting::TargetColumn)?),
            None if options.target_last || is_spelled => None,
            None => outline
                .usual(TARGET_NAMES, Setting::TargetColumn)?
                .or_else(|| outline.find(&format!("{VERL}.target"))),
        };
        let hand = spelled.map_or_else(
            || outline.hand_columns(options, target.is_some() || options.target_last),
            |column| Ok(vec![column]),
        )?;
        // A nested hand has its target beside it.
        let beside = || {
            outline
                .find(&format!("{}.target", hand[0].name.rsplit_once('.')?.0))
                .filter(|_| !options.target_last)
        };
        let nested = || outline.nested_target().filter(|_| !options.target_last && !is_spelled);
        let target = target.or_else(beside).or_else(nested);
        outline.refuse_pandas_columns(&hand[0])?;
        let (target, default_target) = match wanted {
            Wanted::Puzzles => (target, outline.target().or(rules.target)),
            Wanted::Hands => (None, Some(1)),
        };
        let columns = Self {
            hand,
            target,
            default_target,
            notation: options.notation(),
            positions: options.positions,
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
            Wanted::Puzzles => columns.describe_targets(outline, rules)?,
            Wanted::Hands => "targets do not matter".to_owned(),
        };
        observer.notice(&format!("{}: {hands}; {targets}", outline.name));
        if let Some(other) =
            outline.usual(HAND_NAMES, Setting::HandColumn).ok().flatten().filter(|_| is_spelled)
        {
            let doubt = format!("{}: if you have edited {}", outline.name, quoted(&other.name));
            observer.advise(&advice![doubt, ", read it with ", Setting::HandColumn]);
        }
        Ok(columns)
    }

    fn describe_targets(&self, outline: &Outline, rules: &Rules) -> Result<String> {
        let spelled = outline.sample.iter().any(|row| {
            self.hand[0].get(row).is_some_and(|text| {
                self.notation.read_position(&text).is_ok_and(|(_, target)| target.is_some())
            })
        });
        Ok(match &self.target {
            Some(column) => format!("targets from {}", quoted(&column.name)),
            None if self.notation.target_last => "each hand's last number is its target".to_owned(),
            None if spelled => format!(
                "targets written with the hands{}",
                self.default_target.map(|target| format!(", or else {target}")).unwrap_or_default()
            ),
            None if outline.target().is_some() => {
                format!(
                    "the target is {}, from beside the rows",
                    outline.target().iter().format("")
                )
            }
            None => {
                let target = rules.required_target().map_err(|error| {
                    error.at(format_args!("{} has no column of targets", outline.name))
                })?;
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
                Setting::Cards.to(digits.len())
            ));
        }
        Ok(())
    }

    /// A row's cards, of any number, and its target.
    pub(crate) fn read(&self, row: &Row) -> Result<(Vec<u32>, u32)> {
        let list = |text: &str| self.notation.read(text).map(|hand| (hand.cards, hand.target));
        self.read_as(row, 2, list, read_card)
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
            (Some(a), Some(b), _) if a != b => {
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
                    Setting::Target.to("N")
                )
            })?,
        ))
    }

    /// A row's puzzle, if it is small enough to search.
    pub(crate) fn puzzle(&self, row: &Row, moves: Moves) -> Result<AnyPuzzle> {
        let position = || {
            let list = |text: &str| {
                self.notation.read_position(text).map(|(position, target)| (position.0, target))
            };
            let (numbers, target) = self.read_as(row, 1, list, read_position_number)?;
            AnyPuzzle::of_position(Position(numbers), target, moves)
        };
        if self.positions {
            return position();
        }
        match self.read(row) {
            Ok((cards, target)) => AnyPuzzle::of_cards(&cards, target, moves),
            Err(Error::Invalid(cause))
                if position().is_ok_and(|it| it.position().cards().is_none()) =>
            {
                Err(unmet!(
                    Problem::BadSetting,
                    cause,
                    ", or have ",
                    Mention::Job("analyze"),
                    " read it with ",
                    Setting::Positions
                ))
            }
            Err(error) => Err(error),
        }
    }
}
