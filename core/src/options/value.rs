//! The values of options, to text and from it.

use std::borrow::Cow;
use std::ffi::OsString;
use std::path::PathBuf;

use itertools::Itertools;

use crate::error::{Result, invalid};
use crate::text::quoted;

/// What an option's value is like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// On or off, as `true` or `false`.
    Switch,
    /// A whole number, zero or more.
    Whole,
    /// One of these words.
    Word(&'static [&'static str]),
    /// The path of a file or a folder.
    Path,
    /// The path of some rows, for which a front end may take rows in memory.
    Rows,
    /// A name, such as a column's.
    Name,
    /// Two ends with `..` between them.
    Range,
    /// Text that may start with a minus. If it is given in pieces, this goes between them.
    Text(&'static str),
}

impl Kind {
    /// Some pieces as one text.
    pub fn join(self, texts: &[OsString]) -> Cow<'_, str> {
        if let [only] = texts {
            return only.to_string_lossy();
        }
        let separator = match self {
            Self::Text(separator) => separator,
            Self::Range => "..",
            _ => ",",
        };
        texts.iter().map(|text| text.to_string_lossy()).join(separator).into()
    }
}

/// A type that an option can have.
pub trait OptionValue: Sized {
    /// What it is like, or what its items are.
    const KIND: Kind;
    /// Whether it has any number of items.
    const IS_LIST: bool = false;

    /// The value that these texts spell.
    fn read(texts: &[OsString]) -> Result<Self>;

    /// Texts that spell it. A switch that is off has none.
    fn write(&self) -> Vec<String>;
}

/// An [`OptionValue`] of any type.
pub trait Field {
    /// As [`OptionValue::read`].
    fn set(&mut self, texts: &[OsString]) -> Result<()>;

    /// As [`OptionValue::write`].
    fn texts(&self) -> Vec<String>;
}

impl<T: OptionValue> Field for T {
    fn set(&mut self, texts: &[OsString]) -> Result<()> {
        T::read(texts).map(|value| *self = value)
    }

    fn texts(&self) -> Vec<String> {
        self.write()
    }
}

/// Makes an [`OptionValue`] of a type that prints as it is parsed.
#[doc(hidden)]
#[macro_export]
macro_rules! option_value {
    ($type:ty, $kind:ident $($of:expr)?) => {
        $crate::option_value!($type, $kind $($of)?, |text: &str| text.parse());
    };
    ($type:ty, $kind:ident $($of:expr)?, $parse:expr) => {
        impl $crate::options::OptionValue for $type {
            const KIND: $crate::options::Kind = $crate::options::Kind::$kind$(($of))?;

            fn read(texts: &[std::ffi::OsString]) -> $crate::Result<Self> {
                $parse(&Self::KIND.join(texts))
            }

            fn write(&self) -> Vec<String> {
                vec![self.to_string()]
            }
        }
    };
}

fn whole<T: TryFrom<u64>>(text: &str) -> Result<T> {
    let number = text.trim().parse::<u64>().ok().and_then(|number| number.try_into().ok());
    number.ok_or_else(|| {
        let is_word =
            !text.is_empty() && text.len() < 40 && text.bytes().all(|byte| byte.is_ascii_graphic());
        let shown = if is_word { text.to_owned() } else { quoted(text) };
        invalid!("{shown} is no whole number from 0 up, or is too large; correct it")
    })
}

option_value!(u32, Whole, whole);
option_value!(u64, Whole, whole);
option_value!(usize, Whole, whole);
option_value!(String, Name, |text: &str| Ok(text.to_owned()));

impl OptionValue for bool {
    const KIND: Kind = Kind::Switch;

    fn read(texts: &[OsString]) -> Result<Self> {
        let text = Self::KIND.join(texts);
        text.parse().map_err(|_| invalid!("{} is no switch; write true or false", quoted(&text)))
    }

    fn write(&self) -> Vec<String> {
        Vec::from_iter(self.then(|| self.to_string()))
    }
}

impl OptionValue for PathBuf {
    const KIND: Kind = Kind::Path;

    fn read(texts: &[OsString]) -> Result<Self> {
        match texts {
            [path] if !path.is_empty() => Ok(path.into()),
            _ => Err(invalid!(
                "{} is no path; give the name of one file",
                quoted(&Self::KIND.join(texts))
            )),
        }
    }

    fn write(&self) -> Vec<String> {
        vec![self.display().to_string()]
    }
}

impl<T: OptionValue> OptionValue for Option<T> {
    const KIND: Kind = T::KIND;
    const IS_LIST: bool = T::IS_LIST;

    fn read(texts: &[OsString]) -> Result<Self> {
        T::read(texts).map(Some)
    }

    fn write(&self) -> Vec<String> {
        self.as_ref().map(T::write).unwrap_or_default()
    }
}

/// Words share one text, with commas between them. Any other item has a text of its own.
impl<T: OptionValue> OptionValue for Vec<T> {
    const KIND: Kind = T::KIND;
    const IS_LIST: bool = true;

    fn read(texts: &[OsString]) -> Result<Self> {
        let items = match T::KIND {
            Kind::Word(_) if !texts.is_empty() => {
                T::KIND.join(texts).split(',').map(Into::into).collect()
            }
            _ => texts.to_vec(),
        };
        items.chunks(1).map(T::read).collect()
    }

    fn write(&self) -> Vec<String> {
        let mut texts = self.iter().flat_map(T::write);
        match T::KIND {
            Kind::Word(_) if !self.is_empty() => vec![texts.join(",")],
            _ => texts.collect(),
        }
    }
}
