//! The options of a set of puzzles.

use std::path::PathBuf;

use make24_core::options;
use make24_core::options::Kind;

use super::{
    Bounds, Format, HandSizes, HoldOut, Job, JsonRows, Layout, Portion, Size, Sort, Splits,
};
use crate::{RuleChanges, Tag, Targets, Tier};

const FILTERS: &str = "Filters on solvable rows";
const SPLITS: &str = "Splits, and what to leave out";
const WRITING: &str = "Writing";

options! {
    /// Draws a level pack, a worksheet or a benchmark set, as `make24 dataset` does.
    #[derive(Clone, Debug)]
    #[non_exhaustive]
    pub struct DatasetJob in "Options" {
        /// The number of puzzles, or all for every one that passes the filters.
        pub size: Size = Size::All => SIZE.value("N|all").required().common();
        /// The same seed gives the same set.
        pub seed: u64 => SEED.common();
        /// The share of each split that is unsolvable.
        pub unsolvable: Portion => UNSOLVABLE.value("SHARE").common();
        /// Make unsolvable rows near twins of solvable ones, so that size and parity do not tell them apart.
        pub matched: bool => MATCHED;
        /// The cards in a hand, from 2 to 100, or a mix such as 3-6.
        pub cards: Option<HandSizes> => CARDS.value("N").under("Rules").common();
        /// The targets to draw from, such as 10-100. By default, the game's.
        pub targets: Option<Targets> => TARGETS.value("SPEC").under("Rules").common()
            .not_with(&[RuleChanges::TARGET]).unless(Self::EXCLUDE);

        /// Only these tiers.
        pub tiers: Vec<Tier> => TIER.under(FILTERS).common();
        /// Give each tier the same number of rows in each split.
        pub balance_tiers: bool => BALANCE_TIERS.under(FILTERS).common();
        /// Only puzzles with all these tags.
        pub tags: Vec<Tag> => TAG.under(FILTERS);
        /// Only puzzles with none of these tags.
        pub without_tags: Vec<Tag> => WITHOUT_TAG.value("TAG").under(FILTERS);
        /// Only difficulties in this range. Either end may be left out.
        pub difficulty: Option<Bounds> => DIFFICULTY.value("MIN..MAX").under(FILTERS);
        /// Only puzzles with so many distinct solutions. Either end may be left out.
        pub solutions: Option<Bounds> => SOLUTIONS.value("MIN..MAX").under(FILTERS);
        /// Only puzzles that can be worked with no step above this. Such a solution is the one printed.
        pub largest_step: Option<u64> => LARGEST_STEP.under(FILTERS);
        /// Where any of the cards will do: only puzzles whose shortest solution has so many. It adds the columns fewest_cards and shortest.
        pub fewest_cards: Option<Bounds> => FEWEST_CARDS.value("MIN..MAX").under(FILTERS);

        /// Names and shares, such as train=0.9,test=0.1.
        pub splits: Splits => SPLIT.value("SPEC").under(SPLITS).common();
        /// What no two splits share. With targets, they share no hand either.
        pub hold_out: HoldOut = HoldOut::Hands => HOLD_OUT.value("WHAT").under(SPLITS);
        /// Leave out the puzzles in these files.
        pub exclude: Vec<PathBuf> => EXCLUDE.value("FILE").kind(Kind::Rows).under(SPLITS);
        /// The same, for tables in memory. A folder gets a list of their puzzles, so that it can be rebuilt.
        pub exclude_rows: Vec<JsonRows> => no_option;
        /// Leave out the hands in these files, whatever their targets.
        pub exclude_hands: Vec<PathBuf> => EXCLUDE_HANDS.value("FILE").kind(Kind::Rows).under(SPLITS);
        /// The same, for tables in memory.
        pub exclude_hand_rows: Vec<JsonRows> => no_option;
        /// In those files, J, Q and K are worth 10. To draw so, take the deck 1-9x4,10x16.
        pub faces_ten: bool => FACES_TEN.under(SPLITS);

        /// How the splits are written; html is a worksheet to print.
        pub formats: Vec<Format> = vec![Format::Jsonl]
            => FORMAT.kind(Kind::Word(&["csv", "jsonl", "parquet", "sqlite", "html"])).under(WRITING).common();
        /// The order of each split's rows. With difficulty, the easiest come first.
        pub sort: Sort = Sort::Random => SORT.under(WRITING).common();
        /// The columns. With moves, there is a row for each position along a puzzle's solution. With hints, there is one for every position that can still be won.
        pub layout: Layout = Layout::Plain => LAYOUT.under(WRITING);
        /// A text file with the prompt, where {numbers} or {faces}, {target} and {rules} are filled in.
        pub template: Option<PathBuf> => TEMPLATE.value("FILE").under(WRITING);
        /// The prompt itself, in place of that file. A folder gets a copy.
        pub template_text: Option<String> => no_option;
        /// Delete the folder's earlier results, even if they are another job's.
        pub replace: bool => REPLACE.under(WRITING);
    }
}

impl Job for DatasetJob {
    const DEALS: bool = true;
    const RATES: bool = true;
}

impl DatasetJob {
    /// A set of solvable puzzles with no filters, in one split, as plain JSON Lines.
    pub fn new(size: Size) -> Self {
        Self { size, ..Self::default() }
    }
}
