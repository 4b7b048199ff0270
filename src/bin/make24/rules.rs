//! The flags that choose rules and a model.

use std::path::PathBuf;

use clap::Args;
use make24::{HandSizes, Model, Order, Rules, Solver, Steps, Tiers, Use};

use crate::outcome::Failure;
use crate::values::word;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// classic, poker, make10, countdown, krypto, make10-ordered, four-fours, or a game file; the other flags override it [default: classic]
    #[arg(long, value_name = "NAME|FILE.toml")]
    game: Option<PathBuf>,

    /// Cards in a hand, 2 to 8; a dataset takes up to 100, and a mix such as 3-6
    #[arg(long, value_name = "N")]
    cards: Option<String>,

    /// 1-9 has any number of copies of each card, 1-13x4 has four, and in 1-10x2,25 the 25 is single
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    deck: Option<String>,

    /// The number to make, 0 to 1000000000
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) target: Option<u32>,

    /// Some of '+-*/^'
    #[arg(long, allow_hyphen_values = true)]
    ops: Option<String>,

    /// With whole, every step gives a whole number, zero or more
    #[arg(long, value_parser = word(Steps::ALL, Steps::as_str))]
    steps: Option<Steps>,

    /// Whether a solution holds every card, or any of them
    #[arg(long = "use", value_name = "USE", value_parser = word(Use::ALL, Use::as_str))]
    usage: Option<Use>,

    /// Operators on one value: some of neg,sqrt,fact, or none
    #[arg(long, value_name = "LIST")]
    unary: Vec<String>,

    /// Dealt cards from 0 to 9 may be written together as one number
    #[arg(long, conflicts_with = "no_join")]
    join: bool,

    /// They may not, whatever the game says
    #[arg(long)]
    no_join: bool,

    /// With fixed, a solution keeps the cards in the order dealt
    #[arg(long, value_parser = word(Order::ALL, Order::as_str))]
    order: Option<Order>,
}

impl RuleFlags {
    /// The rules for hands that are given.
    pub(super) fn rules(&self) -> Result<Rules, Failure> {
        let rules = self.applied_to(self.game()?)?;
        Ok(rules.with_hands_checked(self.cards.is_some(), self.deck.is_some()))
    }

    /// Takes `--cards` for a command that can mix several sizes.
    pub(super) fn take_sizes(&mut self) -> Result<Option<HandSizes>, Failure> {
        let sizes = self.cards.take_if(|text| text.parse::<usize>().is_err());
        sizes.map(|text| text.parse()).transpose().map_err(Failure::in_flag("--cards"))
    }

    fn game(&self) -> make24::Result<Rules> {
        self.game.as_ref().map_or_else(|| Ok(Rules::default()), Rules::load)
    }

    fn applied_to(&self, mut rules: Rules) -> Result<Rules, Failure> {
        if let Some(text) = &self.cards {
            let cards = text.parse().map_err(|_| {
                Failure::Message(format!(
                    "--cards: {text:?} is no number; give one, such as 4, since only `make24 dataset` mixes sizes of hand"
                ))
            })?;
            rules = rules.with_cards(cards).map_err(Failure::in_flag("--cards"))?;
        }
        if let Some(deck) = &self.deck {
            rules = rules.with_deck(deck).map_err(Failure::in_flag("--deck"))?;
        }
        if let Some(target) = self.target {
            rules = rules.with_target(target).map_err(Failure::in_flag("--target"))?;
        }
        if let Some(ops) = &self.ops {
            rules = rules.with_ops(ops).map_err(Failure::in_flag("--ops"))?;
        }
        if !self.unary.is_empty() {
            rules = rules.with_unary(&self.unary.join(",")).map_err(Failure::in_flag("--unary"))?;
        }
        // Only what was given is set, since it overrides the rules in a file's rows.
        let join = (self.join || self.no_join).then_some(self.join);
        rules = join.into_iter().fold(rules, Rules::with_join);
        rules = self.order.into_iter().fold(rules, Rules::with_order);
        rules = self.steps.into_iter().fold(rules, Rules::with_steps);
        Ok(self.usage.into_iter().fold(rules, Rules::with_use))
    }

    /// The rules for a typed hand, whose target is the one after its `=` if it has one.
    pub(super) fn rules_for(&self, written: Option<u32>) -> Result<Rules, Failure> {
        match (written, self.target) {
            (Some(a), Some(b)) if a != b => Err(Failure::Message(format!(
                "the hand says = {a}, but --target says {b}; give one target"
            ))),
            (Some(target), _) => Ok(self.rules()?.with_target(target)?),
            (None, _) => self.rules(),
        }
    }
}

/// The rules for a command that deals its own hands.
#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct DealFlags {
    #[command(flatten)]
    pub(super) flags: RuleFlags,

    /// Only hands with N cards from CARDS, such as 2:25-100, or 1-4:11-13 for one to four; may be repeated
    #[arg(long, value_name = "N:CARDS", allow_hyphen_values = true)]
    holding: Vec<String>,

    /// The target is one more card from the same deck
    #[arg(long)]
    draw_target: bool,
}

impl DealFlags {
    pub(super) fn rules(&self) -> Result<Rules, Failure> {
        let mut rules = self.flags.game()?;
        if self.draw_target {
            rules = rules.with_drawn_target();
        }
        if !self.holding.is_empty() {
            rules = rules.with_holdings(&self.holding).map_err(Failure::in_flag("--holding"))?;
        }
        self.flags.applied_to(rules)
    }
}

#[derive(Args)]
pub(super) struct ModelFlags {
    /// The difficulty model: a built-in one's id, or a file from `calibrate` [default: human-1]
    #[arg(long, value_name = "ID|FILE.toml")]
    model: Option<PathBuf>,

    /// The least difficulty of medium, hard and expert; relative splits the game's puzzles 40, 30, 20 and 10% [default: those of --model, or else the game's]
    #[arg(long, value_name = "relative|A,B,C", allow_hyphen_values = true)]
    tiers: Option<Tiers>,
}

impl ModelFlags {
    /// A solver for these rules, with the chosen model and tiers.
    pub(super) fn solver(&self, rules: Rules) -> Result<Solver, Failure> {
        let mut solver = Solver::new(rules);
        if let Some(tiers) = self.tiers {
            solver = solver.with_tiers(tiers);
        }
        Ok(match &self.model {
            Some(model) => solver.with_model(Model::load(model)?),
            None => solver,
        })
    }
}

/// The solver with the budget of `--memory`, if that was given.
pub(super) fn within(memory: Option<u64>, solver: Solver) -> Solver {
    match memory {
        Some(bytes) => solver.with_memory(bytes),
        None => solver,
    }
}
