//! The flags that choose rules and a model.

use std::path::PathBuf;

use clap::Args;
use make24::{Model, Rules, Solver, Steps, Tiers, Use, WrittenHand};

use crate::outcome::Failure;
use crate::values::word;

#[derive(Args)]
#[command(next_help_heading = "Rules")]
pub(super) struct RuleFlags {
    /// classic, poker, make10, countdown, krypto, or a game file; the other flags override it
    #[arg(long, value_name = "NAME|FILE.toml", default_value = "classic")]
    game: PathBuf,

    /// Cards in a hand, 2 to 8
    #[arg(long, value_name = "N")]
    cards: Option<usize>,

    /// 1-9 has any number of copies of each card, 1-13x4 has four, and in 1-10x2,25 the 25 is single
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    deck: Option<String>,

    /// The number to make, 1 to 1000000000
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    pub(super) target: Option<u32>,

    /// Some of '+-*/'; - needs +, and / needs *
    #[arg(long, allow_hyphen_values = true)]
    ops: Option<String>,

    /// With whole, every step gives a whole number, zero or more
    #[arg(long, value_parser = word(Steps::ALL, Steps::as_str))]
    steps: Option<Steps>,

    /// Whether a solution holds every card, or any of them
    #[arg(long = "use", value_name = "USE", value_parser = word(Use::ALL, Use::as_str))]
    usage: Option<Use>,
}

impl RuleFlags {
    pub(super) fn rules(&self) -> Result<Rules, Failure> {
        self.applied_to(Rules::load(&self.game)?)
    }

    fn applied_to(&self, mut rules: Rules) -> Result<Rules, Failure> {
        if let Some(cards) = self.cards {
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
        let (steps, usage) =
            (self.steps.unwrap_or(rules.steps()), self.usage.unwrap_or(rules.usage()));
        Ok(rules.with_steps(steps).with_use(usage))
    }

    /// The rules for a typed hand, whose target is the one after its `=` if it has one.
    pub(super) fn rules_for(&self, hand: &WrittenHand) -> Result<Rules, Failure> {
        match (hand.target, self.target) {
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
        let mut rules = Rules::load(&self.flags.game)?;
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
