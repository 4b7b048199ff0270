//! Messages that name settings. Each front end spells a setting in its own way.

use std::fmt;

/// Something that the caller chooses, and that a message may ask them to change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Setting {
    /// What [`Rules::load`](crate::Rules::load) is given.
    Game,
    /// [`Rules::with_cards`](crate::Rules::with_cards)
    Cards,
    /// [`Rules::with_deck`](crate::Rules::with_deck)
    Deck,
    /// [`Rules::with_target`](crate::Rules::with_target)
    Target,
    /// [`Rules::with_targets`](crate::Rules::with_targets), or a dataset's `targets`.
    Targets,
    /// What [`Model::load`](crate::Model::load) is given.
    Model,
    /// [`Solver::with_memory`](crate::Solver::with_memory)
    Memory,
    /// The size of the current rayon pool.
    Threads,
    /// A census's or a sweep's `shard`.
    Shard,
    /// The file or folder that a job writes.
    Out,
    /// The format that a job writes.
    Format,
    /// [`FileOptions::input_format`](crate::FileOptions::input_format)
    InputFormat,
    /// [`FileOptions::hand_column`](crate::FileOptions::hand_column)
    HandColumn,
    /// [`FileOptions::target_column`](crate::FileOptions::target_column)
    TargetColumn,
    /// [`FileOptions::target_last`](crate::FileOptions::target_last)
    TargetLast,
    /// [`FileOptions::answer_column`](crate::FileOptions::answer_column)
    AnswerColumn,
    /// [`AnalyzeJob::against`](crate::AnalyzeJob::against)
    Against,
    /// [`CalibrateJob::score_column`](crate::CalibrateJob::score_column)
    ScoreColumn,
    /// [`CalibrateJob::scale`](crate::CalibrateJob::scale)
    Scale,
    /// [`CalibrateJob::id`](crate::CalibrateJob::id)
    Id,
    /// [`DatasetJob::size`](crate::DatasetJob::size)
    Size,
    /// [`DatasetJob::tags`](crate::DatasetJob::tags)
    Tag,
    /// [`DatasetJob::without_tags`](crate::DatasetJob::without_tags)
    WithoutTag,
    /// [`GradeJob::samples`](crate::GradeJob::samples)
    Samples,
    /// [`FileOptions::digits`](crate::FileOptions::digits)
    Digits,
    /// [`FileOptions::rows`](crate::FileOptions::rows)
    Rows,
    /// [`CensusJob::only`](crate::CensusJob::only)
    Only,
    /// Turning [`CensusJob::solutions`](crate::CensusJob::solutions) off.
    NoSolutions,
    /// [`SweepJob::per_hand`](crate::SweepJob::per_hand)
    PerHand,
    /// [`Rules::with_holdings`](crate::Rules::with_holdings)
    Holding,
    /// [`Rules::with_drawn_target`](crate::Rules::with_drawn_target)
    DrawTarget,
    /// A census's or a sweep's `sample`.
    Sample,
    /// [`SweepJob::missed`](crate::SweepJob::missed)
    Missed,
    /// [`Solver::with_tiers`](crate::Solver::with_tiers)
    Tiers,
    /// [`Rules::with_ops`](crate::Rules::with_ops)
    Ops,
    /// [`Rules::with_unary`](crate::Rules::with_unary)
    Unary,
    /// [`Rules::with_join`](crate::Rules::with_join)
    Join,
    /// [`Rules::with_order`](crate::Rules::with_order)
    Order,
    /// [`FileOptions::positions`](crate::FileOptions::positions)
    Positions,
    /// [`DatasetJob::tiers`](crate::DatasetJob::tiers)
    Tier,
    /// [`DatasetJob::balance_tiers`](crate::DatasetJob::balance_tiers)
    BalanceTiers,
    /// [`GradeJob::by`](crate::GradeJob::by)
    By,
    /// [`Rules::with_steps`](crate::Rules::with_steps)
    Steps,
    /// [`DatasetJob::unsolvable`](crate::DatasetJob::unsolvable)
    Unsolvable,
    /// [`DatasetJob::difficulty`](crate::DatasetJob::difficulty)
    Difficulty,
    /// [`DatasetJob::solutions`](crate::DatasetJob::solutions)
    Solutions,
    /// [`DatasetJob::sort`](crate::DatasetJob::sort)
    Sort,
    /// [`DatasetJob::hold_out`](crate::DatasetJob::hold_out)
    HoldOut,
    /// [`DatasetJob::seed`](crate::DatasetJob::seed)
    Seed,
    /// [`DatasetJob::splits`](crate::DatasetJob::splits)
    Split,
    /// [`DatasetJob::layout`](crate::DatasetJob::layout)
    Layout,
    /// [`DatasetJob::template`](crate::DatasetJob::template)
    Template,
    /// [`GradeJob::puzzles`](crate::GradeJob::puzzles)
    Puzzles,
    /// [`GradeJob::key`](crate::GradeJob::key)
    Key,
    /// [`Rules::with_use`](crate::Rules::with_use)
    Use,
    /// The `replace` of a job that writes a folder.
    Replace,
    /// [`FileOptions::faces_ten`](crate::FileOptions::faces_ten)
    FacesTen,
    /// [`DatasetJob::exclude`](crate::DatasetJob::exclude)
    Exclude,
    /// [`SolveJob::limit`](crate::SolveJob::limit)
    Limit,
}

impl Setting {
    /// Its name, such as `hand_column`. The program's flag is the same with dashes.
    pub const fn as_str(self) -> &'static str {
        match self {
            Self::Game => "game",
            Self::Cards => "cards",
            Self::Deck => "deck",
            Self::Target => "target",
            Self::Targets => "targets",
            Self::Model => "model",
            Self::Memory => "memory",
            Self::Threads => "threads",
            Self::Shard => "shard",
            Self::Out => "out",
            Self::Format => "format",
            Self::InputFormat => "input_format",
            Self::HandColumn => "hand_column",
            Self::TargetColumn => "target_column",
            Self::TargetLast => "target_last",
            Self::AnswerColumn => "answer_column",
            Self::Samples => "samples",
            Self::Against => "against",
            Self::ScoreColumn => "score_column",
            Self::Scale => "scale",
            Self::Id => "id",
            Self::Size => "size",
            Self::Tag => "tag",
            Self::WithoutTag => "without_tag",
            Self::Tiers => "tiers",
            Self::Missed => "missed",
            Self::Sample => "sample",
            Self::DrawTarget => "draw_target",
            Self::Holding => "holding",
            Self::PerHand => "per_hand",
            Self::NoSolutions => "no_solutions",
            Self::Only => "only",
            Self::Rows => "rows",
            Self::Digits => "digits",
            Self::Ops => "ops",
            Self::Unary => "unary",
            Self::Join => "join",
            Self::Order => "order",
            Self::Positions => "positions",
            Self::Tier => "tier",
            Self::BalanceTiers => "balance_tiers",
            Self::By => "by",
            Self::Steps => "steps",
            Self::Unsolvable => "unsolvable",
            Self::Difficulty => "difficulty",
            Self::Solutions => "solutions",
            Self::Sort => "sort",
            Self::HoldOut => "hold_out",
            Self::Seed => "seed",
            Self::Split => "split",
            Self::Layout => "layout",
            Self::Template => "template",
            Self::Puzzles => "puzzles",
            Self::Key => "key",
            Self::Use => "use",
            Self::Replace => "replace",
            Self::FacesTen => "faces_ten",
            Self::Exclude => "exclude",
            Self::Limit => "limit",
        }
    }

    /// The setting with a value to try, or with a stand-in for one such as `N`.
    #[doc(hidden)]
    pub fn to(self, value: impl fmt::Display) -> Mention {
        Mention::Value(self, value.to_string())
    }
}

/// A part of a message that depends on how make24 is being used. It prints as the library names it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Mention {
    /// A setting.
    Setting(Setting),
    /// A setting with a value to try, or with a stand-in for one such as `N`.
    Value(Setting, String),
    /// Another job, by the name of its command.
    Job(&'static str),
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(setting) => write!(f, "`{}`", setting.as_str()),
            Self::Value(setting, value) => write!(f, "`{}` = {value}", setting.as_str()),
            Self::Job(name) => write!(f, "the {name} job"),
        }
    }
}

/// A message that gives a cause, and names the settings that would remove it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Advice {
    text: String,
    /// Each mention, and its place in the text.
    mentions: Vec<(usize, Mention)>,
}

impl Advice {
    /// The settings that it names, in order.
    pub fn settings(&self) -> impl Iterator<Item = Setting> {
        self.mentions.iter().filter_map(|(_, mention)| match mention {
            Mention::Setting(setting) | Mention::Value(setting, _) => Some(*setting),
            Mention::Job(_) => None,
        })
    }

    /// The message, with each mention as `spell` writes it.
    pub fn spelled(&self, spell: impl Fn(&Mention) -> String) -> String {
        let mut text = self.text.clone();
        self.mentions.iter().rev().for_each(|(at, mention)| text.insert_str(*at, &spell(mention)));
        text
    }

    #[doc(hidden)]
    pub fn then(mut self, more: impl Into<Self>) -> Self {
        let (more, start): (Self, usize) = (more.into(), self.text.len());
        self.text += &more.text;
        self.mentions.extend(more.mentions.into_iter().map(|(at, mention)| (start + at, mention)));
        self
    }
}

impl fmt::Display for Advice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.spelled(Mention::to_string))
    }
}

impl From<String> for Advice {
    fn from(text: String) -> Self {
        Self { text, mentions: Vec::new() }
    }
}

impl From<&str> for Advice {
    fn from(text: &str) -> Self {
        text.to_owned().into()
    }
}

impl From<Mention> for Advice {
    fn from(mention: Mention) -> Self {
        Self { text: String::new(), mentions: vec![(0, mention)] }
    }
}

impl From<Setting> for Advice {
    fn from(setting: Setting) -> Self {
        Mention::Setting(setting).into()
    }
}

/// An [`Advice`] made of texts, settings and mentions, in order.
#[doc(hidden)]
#[macro_export]
macro_rules! advice_of {
    ($($piece:expr),+ $(,)?) => { $crate::advice::Advice::default()$(.then($piece))+ };
}

pub use advice_of as advice;
