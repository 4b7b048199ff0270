//! A rule set: the deck, the target, and what a step may do.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::holding::{Holding, MAX_HOLDINGS};
use super::{Deck, MAX_CARDS, Op, Targets, Tiers, checked_target};
use crate::advice::Setting;
use crate::error::{Error, Problem, Result, invalid, refused, unmet};
use crate::text::{LoadedFrom, quoted, word_enum};

word_enum! {
    /// What a step may give.
    pub enum Steps {
        /// Any exact fraction.
        Rational = "rational",
        /// A whole number, zero or more.
        Whole = "whole",
    }
}

word_enum! {
    /// Which cards a solution holds.
    pub enum Use {
        /// Every card, once each.
        All = "all",
        /// Any of the cards, once each.
        Any = "any",
    }
}

/// The allowed operators. `subtract` implies `add`, and `divide` implies `multiply`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Ops {
    pub(crate) add: bool,
    pub(crate) subtract: bool,
    pub(crate) multiply: bool,
    pub(crate) divide: bool,
}

impl Ops {
    pub(crate) fn allows(self, op: Op) -> bool {
        match op {
            Op::Add => self.add,
            Op::Subtract => self.subtract,
            Op::Multiply => self.multiply,
            Op::Divide => self.divide,
        }
    }

    /// The operators that either allows.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            add: self.add | other.add,
            subtract: self.subtract | other.subtract,
            multiply: self.multiply | other.multiply,
            divide: self.divide | other.divide,
        }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = Op> {
        [Op::Add, Op::Subtract, Op::Multiply, Op::Divide]
            .into_iter()
            .filter(move |&op| self.allows(op))
    }
}

impl FromStr for Ops {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if let Some(stray) = text.chars().find(|&c| !"+-*/ ,".contains(c)) {
            return Err(invalid!(
                "{} is no operator; choose from +-*/ and put them in quotes",
                quoted(&stray.to_string())
            ));
        }
        if text.contains("**") || text.contains("//") {
            return Err(invalid!("there are no powers or floor divisions; choose from +-*/"));
        }
        let [add, subtract, multiply, divide] =
            ['+', '-', '*', '/'].map(|sign| text.contains(sign));
        if subtract && !add {
            Err(invalid!("- needs +, since a - (b - c) adds c; allow + too"))
        } else if divide && !multiply {
            Err(invalid!("/ needs *, since a / (b / c) multiplies by c; allow * too"))
        } else if !add && !multiply {
            Err(invalid!("no operator is allowed; choose some of +-*/"))
        } else {
            Ok(Self { add, subtract, multiply, divide })
        }
    }
}

impl fmt::Display for Ops {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.iter().format(""))
    }
}

/// The rules that decide one puzzle, whatever deck it came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Moves {
    pub(crate) ops: Ops,
    pub(crate) steps: Steps,
    pub(crate) usage: Use,
}

impl Moves {
    #[inline]
    pub(crate) fn whole_steps(self) -> bool {
        self.steps == Steps::Whole
    }

    #[inline]
    pub(crate) fn any_cards(self) -> bool {
        self.usage == Use::Any
    }
}

/// A rule set. Start from the classic game, a built-in game or a game file, then change what differs.
///
/// ```
/// use make24::{Rules, Steps};
///
/// let rules = Rules::game("poker")?.with_target(36)?.with_steps(Steps::Whole);
/// assert!(rules.with_deck("9-1").is_err());
/// # Ok::<(), make24::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    pub(crate) name: String,
    pub(crate) cards: usize,
    pub(crate) deck: Deck,
    pub(crate) target: Option<u32>,
    pub(crate) targets: Targets,
    pub(crate) moves: Moves,
    pub(crate) holdings: Vec<Holding>,
    pub(crate) draws_target: bool,
    /// On the default model's scale.
    pub(crate) tiers: Option<Tiers>,
    pub(crate) file: LoadedFrom,
}

impl Rules {
    /// Sets the number of cards in a hand, from 2 to 8.
    pub fn with_cards(mut self, cards: usize) -> Result<Self> {
        if !(2..=MAX_CARDS).contains(&cards) {
            return Err(invalid!("a hand cannot have {cards} cards; choose 2 to {MAX_CARDS}"));
        }
        self.cards = cards;
        Ok(self)
    }

    /// Sets the deck, written like `1-9`, `1-13x4` or `1-10x2,25,50,75,100`.
    pub fn with_deck(mut self, deck: &str) -> Result<Self> {
        self.deck = deck.parse()?;
        Ok(self)
    }

    /// Sets the target, from 1 to 10^9.
    pub fn with_target(mut self, target: u32) -> Result<Self> {
        self.target = Some(checked_target(target)?);
        Ok(self)
    }

    /// Sets the targets of a sweep, written like `0-100,144`.
    pub fn with_targets(mut self, targets: &str) -> Result<Self> {
        self.targets = targets.parse()?;
        Ok(self)
    }

    /// Sets the operators: some of `+-*/`, where `-` needs `+` and `/` needs `*`.
    pub fn with_ops(mut self, ops: &str) -> Result<Self> {
        self.moves.ops = ops.parse()?;
        Ok(self)
    }

    /// Sets what a step may give.
    #[must_use]
    pub fn with_steps(mut self, steps: Steps) -> Self {
        self.moves.steps = steps;
        self
    }

    /// Sets whether a solution must hold every card.
    #[must_use]
    pub fn with_use(mut self, usage: Use) -> Self {
        self.moves.usage = usage;
        self
    }

    /// Keeps only the hands that meet all of up to 8 conditions, in place of any earlier ones.
    /// `2:25-100` is exactly two cards from 25 to 100, and `1-4:11-13` is one to four from 11 to 13.
    pub fn with_holdings(mut self, holdings: &[impl AsRef<str>]) -> Result<Self> {
        if holdings.len() > MAX_HOLDINGS {
            return Err(refused!(
                "there are {} holdings; give at most {MAX_HOLDINGS}",
                holdings.len()
            ));
        }
        self.holdings = holdings.iter().map(|text| text.as_ref().parse()).try_collect()?;
        Ok(self)
    }

    /// Makes the target one more card from the deck, in place of the game's own targets. Setting a
    /// target or targets afterwards keeps only those draws.
    #[must_use]
    pub fn with_drawn_target(self) -> Self {
        match self.draws_target {
            true => self,
            false => Self { draws_target: true, target: None, targets: Targets::any(), ..self },
        }
    }

    /// The game's name.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The number of cards in a hand.
    pub fn cards(&self) -> usize {
        self.cards
    }

    /// The deck, as [`Self::with_deck`] takes it.
    pub fn deck(&self) -> String {
        self.deck.to_string()
    }

    /// The target, unless the game has no fixed one.
    pub fn target(&self) -> Option<u32> {
        self.target
    }

    /// The targets of a sweep.
    pub fn targets(&self) -> &Targets {
        &self.targets
    }

    /// The operators, as [`Self::with_ops`] takes them.
    pub fn ops(&self) -> String {
        self.moves.ops.to_string()
    }

    /// What a step may give.
    pub fn steps(&self) -> Steps {
        self.moves.steps
    }

    /// Whether a solution must hold every card.
    pub fn usage(&self) -> Use {
        self.moves.usage
    }

    pub(crate) fn required_target(&self) -> Result<u32> {
        self.target.ok_or_else(|| {
            unmet!(
                Problem::NoTarget,
                format!("the game {} has no fixed target; give one with ", quoted(&self.name)),
                Setting::Target.to("N")
            )
        })
    }

    /// Its one target, or else its range of them.
    pub(crate) fn own_targets(&self) -> Targets {
        self.target.map_or_else(|| self.targets.clone(), Targets::only)
    }

    /// Those of these targets that can come up: all, unless the target is drawn from the deck.
    pub(crate) fn in_play(&self, targets: &Targets) -> Result<Targets> {
        if !self.draws_target {
            return Ok(targets.clone());
        }
        targets.among(&self.deck.cards()).ok_or_else(|| {
            unmet!(
                Problem::BadSetting,
                Setting::DrawTarget,
                format!(
                    " takes the target from the deck {}, which has no {targets}; leave out ",
                    self.deck
                ),
                Setting::Target,
                " and ",
                Setting::Targets,
                ", in a game file too, or choose among its cards"
            )
        })
    }

    /// The rules in words, without the target.
    pub(crate) fn describe(&self) -> String {
        let ops = self.moves.ops.iter().format(" ");
        let steps =
            if self.moves.whole_steps() { "whole-number steps" } else { "fractions allowed" };
        let usage = if self.moves.any_cards() { "any of the cards" } else { "every card used" };
        let holdings = self.holdings.iter().map(|held| format!(", holding {}", held.describe()));
        let drawn = if self.draws_target { ", target drawn from the deck" } else { "" };
        let Self { cards, deck, .. } = self;
        format!("{cards} cards from {deck}{}, {ops}, {steps}, {usage}{drawn}", holdings.format(""))
    }
}
