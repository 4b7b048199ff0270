use std::path::PathBuf;

use clap::Args;
use itertools::Itertools;

use super::files::{FacesFlag, TABLE_FORMATS};
use super::rules::{ModelFlag, RuleFlags};
use super::terminal::aligned;
use super::{Status, Terminal, some_word, word};
use crate::engine::Memory;
use crate::error::Result;
use crate::files::format::Format;

use crate::game::Targets;
use crate::jobs::dataset::{Inputs, Layout, Portion, Request, Size, Splits, write};
use crate::rating::{Tag, Tier};
use crate::text::{Word, counted, grouped};

/// Draw a benchmark set, with checked solutions and splits that share no hand
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 dataset --game poker --size 1000 --split train=0.9,test=0.1 --unsolvable 0.1 --out poker-set
  make24 dataset --deck 1-100 --targets 10-100 --size 50000 --without-tag additive --layout verl --format parquet --out rl-set")]
pub(super) struct Arguments {
    /// The number of rows, or all for every puzzle that passes the filters
    #[arg(long, value_name = "N|all")]
    size: Size,

    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    /// The targets to draw from, such as 10-100 [default: the rules' one target]
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    targets: Option<Targets>,

    /// The same seed gives the same set
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Names and shares, such as train=0.9,test=0.1
    #[arg(long, value_name = "SPEC", default_value = "train=1")]
    split: Splits,

    /// The share of each split that is unsolvable
    #[arg(long, value_name = "SHARE", default_value = "0", allow_negative_numbers = true)]
    unsolvable: Portion,

    /// Solvable rows are of one of these tiers
    #[arg(long, value_delimiter = ',', value_parser = word::<Tier>())]
    tier: Vec<Tier>,

    /// Give each tier the same number of rows in each split
    #[arg(long)]
    balance_tiers: bool,

    /// Solvable rows have all these tags
    #[arg(long, value_delimiter = ',', value_parser = word::<Tag>())]
    tag: Vec<Tag>,

    /// Solvable rows have none of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',', value_parser = word::<Tag>())]
    without_tag: Vec<Tag>,

    /// Leave out the puzzles in this file; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,

    #[command(flatten)]
    faces: FacesFlag,

    /// The columns
    #[arg(long, default_value = "plain", value_parser = word::<Layout>())]
    layout: Layout,

    /// Several may be given, with commas
    #[arg(long, value_delimiter = ',', default_value = "jsonl", value_parser = some_word(TABLE_FORMATS))]
    format: Vec<Format>,

    /// A text file with the prompt, where {numbers}, {target} and {rules} are filled in
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    #[command(flatten)]
    model: ModelFlag,

    #[command(flatten)]
    rules: RuleFlags,
}

impl Arguments {
    pub(super) fn run(self, memory: Memory, terminal: &Terminal) -> Result<Status> {
        let mut rules = self.rules.rules()?;
        let targets = match self.targets {
            Some(targets) => targets,
            None => Targets::only(rules.required_target().map_err(|error| {
                error.at_setting(crate::advice::advice!["no ", crate::Setting::Targets])
            })?),
        };
        // An excluded file with no targets means the set's one target, however that was spelled.
        if targets.len() == 1 {
            rules.target = Some(targets.smallest());
        }
        let request = Request {
            targets,
            rules,
            model: self.model.model()?,
            size: self.size,
            seed: self.seed,
            splits: self.split,
            unsolvable: self.unsolvable,
            tiers: self.tier,
            balance_tiers: self.balance_tiers,
            tags: self.tag,
            without_tags: self.without_tag,
            layout: self.layout,
            formats: self.format.into_iter().unique().collect(),
            faces_ten: self.faces.faces_ten,
        };
        let inputs = Inputs {
            exclude: &self.exclude,
            template: self.template.as_deref(),
            model: self.model.file(),
        };
        let splits = write(&request, &inputs, &self.out, memory, terminal)?;
        let lines = splits.iter().map(|(name, tally)| {
            let mix = Tier::ALL
                .iter()
                .map(|tier| tier.as_str())
                .zip(tally.tiers)
                .chain([("unsolvable", tally.unsolvable())]);
            let mix = mix
                .filter(|&(_, rows)| rows > 0)
                .map(|(class, rows)| format!("{} {class}", grouped(rows)))
                .join(", ");
            (name.as_str(), format!("{}: {mix}", counted(tally.rows, "row")))
        });
        terminal.print(format!(
            "{}; targets {}\n\n{}\n\nWrote {}\n",
            request.rules.describe(),
            request.targets,
            aligned(lines),
            self.out.display()
        ))?;
        Ok(Status::Done)
    }
}
