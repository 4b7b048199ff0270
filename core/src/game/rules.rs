//! A rule set: the deck, the target, and what a step may do.

use std::path::PathBuf;

use itertools::Itertools;

use super::MAX_HOUSE_CARDS;
use super::changes::Cards;
use super::holding::{Holding, MAX_HOLDINGS};
use super::{
    Deck, MAX_CARDS, MoveChanges, Moves, Order, Position, RuleChanges, Steps, Targets, Tiers, Use,
    checked_target,
};
use crate::advice::{Advice, Mention, Setting};
use crate::error::{Error, Problem, Result, refused, unmet};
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
    /// What was asked for, and so takes the place of a row's own rules.
    #[doc(hidden)]
    pub chosen: MoveChanges,
    /// A row's own target holds all the same.
    #[doc(hidden)]
    pub has_chosen_target: bool,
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
    /// Sets the number of cards in a hand, from 2 to 100. A census takes at most 8, and a sweep 12.
    pub fn with_cards(self, cards: usize) -> Result<Self> {
        Ok(Self { cards: Cards::new(cards)?.0, ..self })
    }

    /// Sets the deck, written like `1-9`, `1-13x4` or `1-10x2,25,50,75,100`.
    pub fn with_deck(mut self, deck: &str) -> Result<Self> {
        self.deck = deck.parse()?;
        Ok(self)
    }

    /// Sets the target, from 0 to 10^9. For 0, as under house rules, a puzzle has one solution and no rating.
    pub fn with_target(mut self, target: u32) -> Result<Self> {
        (self.target, self.has_chosen_target) = (Some(checked_target(target)?), true);
        Ok(self)
    }

    /// Sets the targets of a sweep, written like `0-100,144`.
    pub fn with_targets(mut self, targets: &str) -> Result<Self> {
        self.targets = targets.parse()?;
        Ok(self)
    }

    /// Sets the operators: some of `+-*/^`.
    pub fn with_ops(self, ops: &str) -> Result<Self> {
        Ok(self.with_moves(MoveChanges { ops: Some(ops.parse()?), ..MoveChanges::default() }))
    }

    /// Sets the operators on one value: some of `neg,sqrt,fact`, or `none`.
    pub fn with_unary(self, unary: &str) -> Result<Self> {
        Ok(self.with_moves(MoveChanges { unary: Some(unary.parse()?), ..MoveChanges::default() }))
    }

    /// Sets whether dealt cards from 0 to 9 may be written together as one number.
    #[must_use]
    pub fn with_join(self, join: bool) -> Self {
        self.with_moves(MoveChanges { join: Some(join), ..MoveChanges::default() })
    }

    /// Sets whether dealt cards from 0 to 9 may be written with a point: `.4`, or `.4~` for 4/9.
    #[must_use]
    pub fn with_decimals(self, decimals: bool) -> Self {
        self.with_moves(MoveChanges { decimals: Some(decimals), ..MoveChanges::default() })
    }

    /// Sets whether a solution must keep the cards in the order dealt.
    #[must_use]
    pub fn with_order(self, order: Order) -> Self {
        self.with_moves(MoveChanges { order: Some(order), ..MoveChanges::default() })
    }

    /// Sets what a step may give.
    #[must_use]
    pub fn with_steps(self, steps: Steps) -> Self {
        self.with_moves(MoveChanges { steps: Some(steps), ..MoveChanges::default() })
    }

    /// Sets whether a solution must hold every card.
    #[must_use]
    pub fn with_use(self, usage: Use) -> Self {
        self.with_moves(MoveChanges { usage: Some(usage), ..MoveChanges::default() })
    }

    fn with_moves(self, changes: MoveChanges) -> Self {
        Self { moves: changes.over(self.moves), chosen: changes.or(self.chosen), ..self }
    }

    /// Follows a row's own rules, written like `--ops +-*/ --steps whole --use any`, except in whatever has
    /// been set here.
    pub fn with_row_rules(self, text: &str) -> Result<Self> {
        Ok(Self { moves: self.chosen.over(Moves::from_row_text(text)?), ..self })
    }

    /// Sets all that a step may do as it is now, so that no row's own rules are followed.
    #[must_use]
    pub fn with_moves_fixed(self) -> Self {
        Self { chosen: MoveChanges::all(self.moves), ..self }
    }

    /// Makes every change but that of the game.
    pub fn changed(mut self, changes: &RuleChanges) -> Result<Self> {
        let at =
            |setting: Setting| move |error: Error| error.at_setting(Mention::Place(setting).into());
        if changes.draw_target {
            self = self.with_drawn_target();
        }
        if let Some(holdings) = &changes.holding {
            self = self.holding(holdings.clone()).map_err(at(RuleChanges::HOLDING))?;
        }
        if let Some(target) = changes.target {
            self = self.with_target(target).map_err(at(RuleChanges::TARGET))?;
        }
        self.cards = changes.cards.map_or(self.cards, |Cards(cards)| cards);
        self.deck = changes.deck.clone().unwrap_or(self.deck);
        Ok(self.with_moves(changes.moves))
    }

    /// Keeps only the hands that meet all of up to 8 conditions, in place of any earlier ones.
    /// `2:25-100` is exactly two cards from 25 to 100, and `1-4:11-13` is one to four from 11 to 13.
    pub fn with_holdings(self, holdings: &[impl AsRef<str>]) -> Result<Self> {
        self.holding(holdings.iter().map(|text| text.as_ref().parse()).try_collect()?)
    }

    fn holding(self, holdings: Vec<Holding>) -> Result<Self> {
        match holdings.len() {
            ..=MAX_HOLDINGS => Ok(Self { holdings, ..self }),
            count => Err(refused!("there are {count} holdings; give at most {MAX_HOLDINGS}")),
        }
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

    /// Whether dealt digits may be written with a point.
    pub fn decimals(&self) -> bool {
        self.moves.decimals
    }

    /// Whether a solution must keep the cards in the order dealt.
    pub fn order(&self) -> Order {
        self.moves.order
    }

    /// What a step may do, as [`Self::with_row_rules`] takes it.
    pub fn row_rules(&self) -> String {
        self.moves.to_row_text()
    }
}

#[doc(hidden)]
impl Rules {
    /// The changes that spell them out, so that they give these rules from the `usual` ones.
    pub fn spelling(&self, usual: Moves) -> RuleChanges {
        RuleChanges {
            game: None,
            cards: Some(Cards(self.cards)),
            deck: Some(self.deck.clone()),
            target: self.target,
            moves: MoveChanges::spelling(self.moves, usual),
            holding: Some(self.holdings.clone()),
            draw_target: self.draws_target,
        }
    }

    /// Fails if a hand is [checked](Self::with_hands_checked), and could not have been dealt.
    pub fn check_hand(&self, cards: &[u32]) -> Result<()> {
        let (cause, setting) = if self.checks_cards && cards.len() != self.cards {
            (format!("{} cards are not a hand of ", cards.len()), RuleChanges::CARDS.to(self.cards))
        } else if let Some(card) = self.checks_deck.then(|| self.deck.lacks(cards)).flatten() {
            (
                format!("the hand has a {card} that cannot be dealt from "),
                RuleChanges::DECK.to(&self.deck),
            )
        } else {
            return Ok(());
        };
        Err(unmet!(Problem::BadSetting, cause, setting, "; correct the hand, or leave that out"))
    }

    /// The same for cards that may be from the middle of a game, as they are if there are fewer.
    pub fn check_dealt(&self, cards: &[u32]) -> Result<()> {
        if cards.len() < self.cards { Ok(()) } else { self.check_hand(cards) }
    }

    pub fn check_position(&self, position: &Position) -> Result<()> {
        let cards = (self.checks_cards || self.checks_deck).then(|| position.cards());
        cards.flatten().map_or(Ok(()), |cards| self.check_dealt(&cards))
    }

    /// How a message names what leaves its hands unrated against these targets, if anything does.
    pub fn unrated_by(&self, targets: &Targets) -> Option<Advice> {
        let cards = || Advice::from(RuleChanges::CARDS.to(self.cards));
        (self.cards > self.moves.most_rated())
            .then(|| match self.moves.house_rule().filter(|_| self.cards <= MAX_CARDS) {
                Some(rule) => rule.then(format!(" and more than {MAX_HOUSE_CARDS} cards")),
                None => cards(),
            })
            .or_else(|| (targets.smallest() == 0).then(|| "the target 0".into()))
    }

    pub fn required_target(&self) -> Result<u32> {
        self.target.ok_or_else(|| {
            unmet!(
                Problem::NoTarget,
                format!("the game {} has no fixed target; give one with ", quoted(&self.name)),
                RuleChanges::TARGET.to("N")
            )
        })
    }

    /// Its one target, or else its range of them.
    pub fn own_targets(&self) -> Targets {
        self.target.map_or_else(|| self.targets.clone(), Targets::only)
    }

    /// Those of these targets that can come up: all, unless the target is drawn from the deck.
    pub fn in_play(&self, targets: &Targets) -> Result<Targets> {
        if !self.draws_target {
            return Ok(targets.clone());
        }
        targets.among(&self.deck.cards()).ok_or_else(|| {
            unmet!(
                Problem::BadSetting,
                RuleChanges::DRAW_TARGET,
                format!(
                    " takes the target from the deck {}, which has no {targets}; leave out ",
                    self.deck
                ),
                RuleChanges::TARGET,
                " and ",
                Setting::TARGETS,
                ", in a game file too, or choose among its cards"
            )
        })
    }

    /// The rules in words, without the target.
    pub fn describe(&self) -> String {
        self.describe_with(self.cards)
    }

    /// The same, for hands of these sizes.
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
