//! A rule set: the deck, the target, and what a step may do.

use std::path::PathBuf;

use itertools::Itertools;

use super::holding::{Holding, MAX_HOLDINGS};
use super::{
    Chosen, Deck, MAX_CARDS, MAX_LARGE_HAND, Moves, Order, Position, Steps, Targets, Tiers, Use,
    checked_target,
};
use crate::advice::{Advice, Setting};
use crate::error::{Problem, Result, invalid, refused, unmet};
use crate::text::quoted;

/// A rule set. Start from the classic game, a built-in game or a game file, then change what differs.
///
/// A file's rows may carry rules of their own. An audit and grading follow those, except in whatever has
/// been set here. A game that was named or loaded sets everything, and [`Rules::default`] nothing.
///
/// ```
/// use make24_core::{Rules, Steps};
///
/// let rules = Rules::game("poker")?.with_target(36)?.with_steps(Steps::Whole);
/// assert!(rules.with_deck("9-1").is_err());
/// # Ok::<(), make24_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rules {
    #[doc(hidden)]
    pub name: String,
    #[doc(hidden)]
    pub cards: usize,
    #[doc(hidden)]
    pub deck: Deck,
    #[doc(hidden)]
    pub target: Option<u32>,
    #[doc(hidden)]
    pub targets: Targets,
    #[doc(hidden)]
    pub moves: Moves,
    #[doc(hidden)]
    pub chosen: Chosen,
    /// Whether a hand that is given must have this many cards.
    #[doc(hidden)]
    pub checks_cards: bool,
    /// Whether it must be from the deck.
    #[doc(hidden)]
    pub checks_deck: bool,
    #[doc(hidden)]
    pub holdings: Vec<Holding>,
    #[doc(hidden)]
    pub draws_target: bool,
    /// On the default model's scale.
    #[doc(hidden)]
    pub tiers: Option<Tiers>,
    /// The file that they were loaded from, which no run may replace.
    #[doc(hidden)]
    pub file: Option<PathBuf>,
}

impl Rules {
    /// Sets the number of cards in a hand, from 2 to 100. A census and a sweep take at most 8.
    pub fn with_cards(mut self, cards: usize) -> Result<Self> {
        if !(2..=MAX_LARGE_HAND).contains(&cards) {
            return Err(invalid!("a hand cannot have {cards} cards; choose 2 to {MAX_LARGE_HAND}"));
        }
        self.cards = cards;
        Ok(self)
    }

    /// Sets the deck, written like `1-9`, `1-13x4` or `1-10x2,25,50,75,100`.
    pub fn with_deck(mut self, deck: &str) -> Result<Self> {
        self.deck = deck.parse()?;
        Ok(self)
    }

    /// Sets the target, from 0 to 10^9. For 0, as under house rules, a puzzle has one solution and no rating.
    pub fn with_target(mut self, target: u32) -> Result<Self> {
        (self.target, self.chosen.target) = (Some(checked_target(target)?), true);
        Ok(self)
    }

    /// Sets the targets of a sweep, written like `0-100,144`.
    pub fn with_targets(mut self, targets: &str) -> Result<Self> {
        self.targets = targets.parse()?;
        Ok(self)
    }

    /// Sets the operators: some of `+-*/^`.
    pub fn with_ops(mut self, ops: &str) -> Result<Self> {
        (self.moves.ops, self.chosen.ops) = (ops.parse()?, true);
        Ok(self)
    }

    /// Sets the operators on one value: some of `neg,sqrt,fact`, or `none`.
    pub fn with_unary(mut self, unary: &str) -> Result<Self> {
        (self.moves.unary, self.chosen.unary) = (unary.parse()?, true);
        Ok(self)
    }

    /// Sets whether dealt cards from 0 to 9 may be written together as one number.
    #[must_use]
    pub fn with_join(mut self, join: bool) -> Self {
        (self.moves.join, self.chosen.join) = (join, true);
        self
    }

    /// Sets whether a solution must keep the cards in the order dealt.
    #[must_use]
    pub fn with_order(mut self, order: Order) -> Self {
        (self.moves.order, self.chosen.order) = (order, true);
        self
    }

    /// Sets what a step may give.
    #[must_use]
    pub fn with_steps(mut self, steps: Steps) -> Self {
        (self.moves.steps, self.chosen.steps) = (steps, true);
        self
    }

    /// Sets whether a solution must hold every card.
    #[must_use]
    pub fn with_use(mut self, usage: Use) -> Self {
        (self.moves.usage, self.chosen.usage) = (usage, true);
        self
    }

    /// Follows a row's own rules, written like `--ops +-*/ --steps whole --use any`, except in whatever has
    /// been set here.
    pub fn with_row_rules(mut self, text: &str) -> Result<Self> {
        self.moves = self.chosen.over(self.moves, Moves::from_row_text(text)?);
        Ok(self)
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

    /// Sets whether a hand that is given must have the rules' number of `cards`, and whether it must be
    /// from their `deck`. By default, any hand is taken as it is.
    #[must_use]
    pub fn with_hands_checked(mut self, cards: bool, deck: bool) -> Self {
        (self.checks_cards, self.checks_deck) = (cards, deck);
        self
    }

    /// Fails if a hand is [checked](Self::with_hands_checked), and could not have been dealt.
    #[doc(hidden)]
    pub fn check_hand(&self, cards: &[u32]) -> Result<()> {
        let (cause, setting) = if self.checks_cards && cards.len() != self.cards {
            (format!("{} cards are not a hand of ", cards.len()), Setting::Cards.to(self.cards))
        } else if let Some(card) = self.checks_deck.then(|| self.deck.lacks(cards)).flatten() {
            (
                format!("the hand has a {card} that cannot be dealt from "),
                Setting::Deck.to(&self.deck),
            )
        } else {
            return Ok(());
        };
        Err(unmet!(Problem::BadSetting, cause, setting, "; correct the hand, or leave that out"))
    }

    /// The same for cards that may be from the middle of a game, as they are if there are fewer.
    #[doc(hidden)]
    pub fn check_dealt(&self, cards: &[u32]) -> Result<()> {
        if cards.len() < self.cards { Ok(()) } else { self.check_hand(cards) }
    }

    #[doc(hidden)]
    pub fn check_position(&self, position: &Position) -> Result<()> {
        let cards = (self.checks_cards || self.checks_deck).then(|| position.cards());
        cards.flatten().map_or(Ok(()), |cards| self.check_dealt(&cards))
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

    /// The operators on one value, as [`Self::with_unary`] takes them.
    pub fn unary(&self) -> String {
        self.moves.unary.to_string()
    }

    /// Whether dealt digits may be written together.
    pub fn join(&self) -> bool {
        self.moves.join
    }

    /// Whether a solution must keep the cards in the order dealt.
    pub fn order(&self) -> Order {
        self.moves.order
    }

    /// What a step may do, as [`Self::with_row_rules`] takes it.
    pub fn row_rules(&self) -> String {
        self.moves.to_row_text()
    }

    /// How a message names what leaves its hands unrated against these targets, if anything does.
    #[doc(hidden)]
    pub fn unrated_by(&self, targets: &Targets) -> Option<Advice> {
        (self.moves.house_rule())
            .or_else(|| (self.cards > MAX_CARDS).then(|| Setting::Cards.to(self.cards).into()))
            .or_else(|| (targets.smallest() == 0).then(|| "the target 0".into()))
    }

    #[doc(hidden)]
    pub fn required_target(&self) -> Result<u32> {
        self.target.ok_or_else(|| {
            unmet!(
                Problem::NoTarget,
                format!("the game {} has no fixed target; give one with ", quoted(&self.name)),
                Setting::Target.to("N")
            )
        })
    }

    /// Its one target, or else its range of them.
    #[doc(hidden)]
    pub fn own_targets(&self) -> Targets {
        self.target.map_or_else(|| self.targets.clone(), Targets::only)
    }

    /// Those of these targets that can come up: all, unless the target is drawn from the deck.
    #[doc(hidden)]
    pub fn in_play(&self, targets: &Targets) -> Result<Targets> {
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
    #[doc(hidden)]
    pub fn describe(&self) -> String {
        self.describe_with(self.cards)
    }

    /// The same, for hands of these sizes.
    #[doc(hidden)]
    pub fn describe_with(&self, cards: impl std::fmt::Display) -> String {
        let holdings = self.holdings.iter().map(|held| format!(", holding {}", held.describe()));
        let drawn = if self.draws_target { ", target drawn from the deck" } else { "" };
        let deck = &self.deck;
        format!(
            "{cards} cards from {deck}{}, {}{drawn}",
            holdings.format(""),
            self.moves.describe()
        )
    }
}
