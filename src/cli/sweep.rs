use clap::Args;

use super::census::FolderFlags;
use super::rules::{RuleFlags, default_folder};
use super::{Status, Terminal};
use crate::engine::Memory;
use crate::error::Result;
use crate::game::Targets;
use crate::jobs::Enumeration;
use crate::jobs::sweep::Sweep;

/// Find how many hands of a deck make each of many targets
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 sweep --targets 0-100
  make24 sweep --game countdown --per-hand")]
pub(super) struct Arguments {
    /// Such as 0-100,144 [default: --target, or else the game's]
    #[arg(long, value_name = "SPEC", conflicts_with = "target", allow_hyphen_values = true)]
    targets: Option<Targets>,

    /// Also write reach.csv, with a row for each hand
    #[arg(long)]
    per_hand: bool,

    #[command(flatten)]
    place: FolderFlags,

    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub(super) fn run(mut self, memory: Memory, terminal: &Terminal) -> Result<Status> {
        // Only a sweep takes the target 0, so the rules must not see it.
        let target =
            self.rules.target.take().map(|target| target.to_string().parse()).transpose()?;
        let mut rules = self.rules.rules()?;
        rules.targets = self.targets.or(target).unwrap_or(rules.targets);
        let out = self.place.out.unwrap_or_else(|| default_folder(&rules, None));
        terminal.report(&Sweep::new(rules, self.per_hand)?.write(
            &out,
            self.place.shard,
            memory,
            terminal,
        )?)
    }
}
