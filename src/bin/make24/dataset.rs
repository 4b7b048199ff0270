use std::path::PathBuf;

use clap::Args;
use make24::{
    Bounds, DatasetJob, Format, HoldOut, Layout, Portion, Size, Sort, Splits, Tag, Targets, Tier,
};

use crate::files::{ReplaceFlag, TABLE_FORMATS};
use crate::outcome::{Failure, Status};
use crate::rules::{DealFlags, ModelFlags, within};
use crate::terminal::Terminal;
use crate::values::word;

/// Draw a benchmark set, with checked solutions and splits that share no hand
#[derive(Args)]
#[command(after_help = "\
Examples:
  make24 dataset --game poker --size 1000 --split train=0.9,test=0.1 --unsolvable 0.1 --out poker-set
  make24 dataset --deck 1-100 --targets 10-100 --size 50000 --without-tag additive --layout verl --format parquet --out rl-set
  make24 dataset --size 24 --steps whole --sort difficulty --format html --out worksheet")]
pub(super) struct DatasetCommand {
    /// The number of rows, or all for every puzzle that passes the filters
    #[arg(long, value_name = "N|all")]
    size: Size,

    /// The folder to write
    #[arg(long, value_name = "DIR")]
    out: PathBuf,

    #[command(flatten)]
    earlier: ReplaceFlag,

    /// The targets to draw from, such as 10-100 [default: the rules' one target, or else the game's range]
    #[arg(long, value_name = "SPEC", allow_hyphen_values = true)]
    targets: Option<Targets>,

    /// The same seed gives the same set
    #[arg(long, default_value_t = 0)]
    seed: u64,

    /// Names and shares, such as train=0.9,test=0.1
    #[arg(long, value_name = "SPEC", default_value = "train=1")]
    split: Splits,

    /// What no two splits share; with targets, they share no hand either
    #[arg(long, value_name = "WHAT", default_value = "hands", value_parser = word(HoldOut::ALL, HoldOut::as_str))]
    hold_out: HoldOut,

    /// The share of each split that is unsolvable
    #[arg(long, value_name = "SHARE", default_value = "0", allow_negative_numbers = true)]
    unsolvable: Portion,

    /// Solvable rows are of one of these tiers
    #[arg(long, value_delimiter = ',', value_parser = word(Tier::ALL, Tier::as_str))]
    tier: Vec<Tier>,

    /// Give each tier the same number of rows in each split
    #[arg(long)]
    balance_tiers: bool,

    /// Solvable rows have all these tags
    #[arg(long, value_delimiter = ',', value_parser = word(Tag::ALL, Tag::as_str))]
    tag: Vec<Tag>,

    /// Solvable rows have none of these tags
    #[arg(long, value_name = "TAG", value_delimiter = ',', value_parser = word(Tag::ALL, Tag::as_str))]
    without_tag: Vec<Tag>,

    /// Solvable rows have a difficulty in this range; either end may be left out
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    difficulty: Option<Bounds>,

    /// Solvable rows have so many distinct solutions; either end may be left out
    #[arg(long, value_name = "MIN..MAX", allow_hyphen_values = true)]
    solutions: Option<Bounds>,

    /// Leave out the puzzles in this file; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude: Vec<PathBuf>,

    /// Leave out the hands in this file, whatever their targets; may be repeated
    #[arg(long, value_name = "FILE")]
    exclude_hands: Vec<PathBuf>,

    /// In those files, J, Q and K are worth 10; to draw so, use --deck 1-9x4,10x16
    #[arg(long)]
    faces_ten: bool,

    /// The order of each split's rows; difficulty puts the easiest first
    #[arg(long, default_value = "random", value_parser = word(Sort::ALL, Sort::as_str))]
    sort: Sort,

    /// The columns; moves has a row for each position along a puzzle's solution
    #[arg(long, default_value = "plain", value_parser = word(Layout::ALL, Layout::as_str))]
    layout: Layout,

    /// Several may be given, with commas; html is a worksheet to print
    #[arg(long, value_delimiter = ',', default_value = "jsonl", value_parser = word(&[TABLE_FORMATS, &[Format::Html]].concat(), Format::as_str))]
    format: Vec<Format>,

    /// A text file with the prompt, where {numbers}, {target} and {rules} are filled in
    #[arg(long, value_name = "FILE")]
    template: Option<PathBuf>,

    #[command(flatten)]
    model: ModelFlags,

    #[command(flatten)]
    rules: DealFlags,
}

impl DatasetCommand {
    pub(super) fn run(
        mut self,
        memory: Option<u64>,
        terminal: &Terminal,
    ) -> Result<Status, Failure> {
        if self.rules.flags.target.is_some() && self.targets.is_some() && self.exclude.is_empty() {
            let cause = "beside --targets, --target is only for a file of --exclude that has none; leave one of them out";
            return Err(Failure::Message(cause.to_owned()));
        }
        let cards = self.rules.flags.take_sizes()?;
        let solver = within(memory, self.model.solver(self.rules.rules()?)?);
        let mut job = DatasetJob::new(self.size);
        job.cards = cards;
        job.targets = self.targets;
        job.seed = self.seed;
        job.splits = self.split;
        job.hold_out = self.hold_out;
        job.unsolvable = self.unsolvable;
        job.tiers = self.tier;
        job.balance_tiers = self.balance_tiers;
        job.tags = self.tag;
        job.without_tags = self.without_tag;
        job.difficulty = self.difficulty;
        job.solutions = self.solutions;
        job.exclude = self.exclude;
        job.exclude_hands = self.exclude_hands;
        job.faces_ten = self.faces_ten;
        job.sort = self.sort;
        job.layout = self.layout;
        job.formats = self.format;
        job.replace = self.earlier.replace;
        job.template = self.template;
        terminal.report(&job.write(&solver, &self.out, terminal)?, &self.out)
    }
}
