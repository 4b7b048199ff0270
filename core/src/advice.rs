//! Messages that name settings. Each front end spells a setting in its own way.

use std::fmt;

/// An option, as a message names it. The type that declares one has a constant for it, such as
/// [`RuleChanges::DECK`](crate::RuleChanges::DECK).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Setting {
    name: &'static str,
    is_switch: bool,
}

impl Setting {
    /// These two are declared by jobs, which the rules and the engines cannot see.
    pub(crate) const SAMPLE: Self = Self::new(b"sample", false);
    pub(crate) const TARGETS: Self = Self::new(b"targets", false);

    #[doc(hidden)]
    pub const fn new(name: &'static [u8], is_switch: bool) -> Self {
        let Ok(name) = str::from_utf8(name) else { panic!("a name is ASCII") };
        Self { name, is_switch }
    }

    /// Its name, such as `hand_column`. The program's flag is the same with dashes.
    pub const fn as_str(self) -> &'static str {
        self.name
    }

    /// Whether it is only on or off.
    pub const fn is_switch(self) -> bool {
        self.is_switch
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
    /// The setting whose value is wrong, at the start of a message.
    Place(Setting),
    /// Another job, by the name of its command.
    Job(&'static str),
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setting(setting) | Self::Place(setting) => write!(f, "`{}`", setting.as_str()),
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
            Mention::Setting(it) | Mention::Value(it, _) | Mention::Place(it) => Some(*it),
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
