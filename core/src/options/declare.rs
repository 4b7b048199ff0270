//! The declaration of an option.

use super::value::{Kind, OptionValue};
use crate::advice::Setting;

/// All that a front end needs to offer an option.
#[derive(Debug)]
#[non_exhaustive]
pub struct Declared {
    /// Its name.
    pub setting: Setting,
    /// The type that declares it.
    pub owner: &'static str,
    /// The doc comment of its field, on one line.
    pub help: &'static str,
    /// The group of a long page of help that it stands in.
    pub heading: &'static str,
    /// What its value is like.
    pub kind: Kind,
    /// What stands for its value in the help, such as `N` or `FILE`.
    pub placeholder: &'static str,
    /// Whether it takes several values.
    pub is_list: bool,
    /// Whether the short help shows it.
    pub is_common: bool,
    /// Whether it must be given.
    pub is_required: bool,
    /// Whether the program takes it with no flag.
    pub is_positional: bool,
    pub(super) is_inverted: bool,
    pub(super) needs: Option<Setting>,
    pub(super) not_with: &'static [Setting],
    pub(super) unless: Option<Setting>,
}

impl Declared {
    /// The program's flag for it, without the two dashes in front.
    pub fn flag(&self) -> String {
        self.setting.as_str().replace('_', "-")
    }

    /// The program's arguments that give it these texts: for each, the flag and any value.
    pub fn flags(&self, texts: Vec<String>) -> impl Iterator<Item = Vec<String>> {
        let value = |text: String| (self.kind != Kind::Switch).then_some(text);
        texts.into_iter().map(move |text| {
            [format!("--{}", self.flag())].into_iter().chain(value(text)).collect()
        })
    }
}

/// Defines the methods that a declaration chains, each of which sets one field.
macro_rules! setters {
    ($($name:ident($($argument:ident: $type:ty)?) => $field:ident = $value:expr;)+) => {$(
        pub const fn $name(self $(, $argument: $type)?) -> Self {
            Self { $field: $value, ..self }
        }
    )+};
}

#[doc(hidden)]
impl Declared {
    pub const fn new<T: OptionValue>(
        setting: Setting,
        [owner, heading, help]: [&'static str; 3],
    ) -> Self {
        Self {
            setting,
            owner,
            help: help.trim_ascii(),
            heading,
            kind: T::KIND,
            placeholder: if matches!(T::KIND, Kind::Whole) { "N" } else { "" },
            is_list: T::IS_LIST,
            is_common: false,
            is_required: false,
            is_positional: false,
            is_inverted: false,
            needs: None,
            not_with: &[],
            unless: None,
        }
    }

    pub const fn inverted(self, help: &'static str) -> Self {
        Self { is_inverted: true, help, ..self }
    }

    setters! {
        value(text: &'static str) => placeholder = text;
        under(text: &'static str) => heading = text;
        kind(kind: Kind) => kind = kind;
        common() => is_common = true;
        required() => is_required = true;
        positional() => is_positional = true;
        needs(other: Setting) => needs = Some(other);
        not_with(others: &'static [Setting]) => not_with = others;
        unless(other: Setting) => unless = Some(other);
    }
}

#[doc(hidden)]
pub const fn lower_case<const LEN: usize>(name: &str) -> [u8; LEN] {
    let mut bytes = *name.as_bytes().first_chunk().expect("that is its length");
    bytes.make_ascii_lowercase();
    bytes
}

/// Declares a struct of options. It gets `Default`, [`Options`](crate::options::Options), and a
/// [`Setting`] for each option.
///
/// ```
/// make24_core::options! {
///     pub struct Game in "Playing" {
///         /// How many may play.
///         pub players: u32 = 2 => SEATS.common();
///         /// Each turn has a minute.
///         pub timed: bool => TIMED.needs(Self::SEATS);
///     }
/// }
/// assert_eq!((Game::SEATS.as_str(), Game::default().players), ("seats", 2));
/// ```
///
/// A field's doc comment is the option's help. After `=>` comes the option's name, and then any of these:
///
/// | method | meaning |
/// |---|---|
/// | `value("FILE")`, `under("Filters")` | its placeholder, and its heading if that is not the struct's |
/// | `kind(..)` | a narrower [`Kind`] than its type has |
/// | `common()` | the short help shows it |
/// | `required()`, `positional()` | it must be given; it has no flag |
/// | `inverted("help")` | the switch turns its field off, and so has help of its own |
/// | `needs(A)`, `not_with(&[A, B])`, `unless(C)` | what must be given with it; what may not; and what excuses that |
///
/// In place of a name, `flatten(A, B)` takes in the field's own options but for those, and `no_option` leaves
/// the field to programs.
#[macro_export]
macro_rules! options {
    ($(#[$outer:meta])* $visibility:vis struct $name:ident in $heading:literal {$(
        $(#[doc = $help:literal])*
        $reach:vis $field:ident: $type:ty $(= $default:expr)?
            => $setting:ident $(($($except:expr),*))? $(.$method:ident($($argument:expr)?))*;
    )*}) => {
        $(#[$outer])*
        $visibility struct $name {
            $($(#[doc = $help])* $reach $field: $type,)*
        }

        impl Default for $name {
            fn default() -> Self {
                Self { $($field: $crate::options!(@default $($default)?),)* }
            }
        }

        #[allow(dead_code, reason = "not every option is named in a message")]
        impl $name {
            $($crate::options!(@setting $setting $field $type);)*
        }

        impl $crate::options::Options for $name {
            fn visit(&mut self, visitor: &mut $crate::options::Visitor<'_>) {
                $($crate::options!(
                    @visit $setting [$($($except),*)?] visitor, &mut self.$field, $type,
                    [stringify!($name), $heading, concat!($($help),*)], $(.$method($($argument)?))*
                );)*
            }
        }
    };
    (@default) => { Default::default() };
    (@default $default:expr) => { $default };
    (@setting flatten $($rest:tt)*) => {};
    (@setting no_option $($rest:tt)*) => {};
    (@setting $setting:ident $field:ident $type:ty) => {
        #[doc = concat!("The option that sets `", stringify!($field), "`.")]
        pub const $setting: $crate::Setting = {
            const NAME: &str = stringify!($setting);
            let kind = <$type as $crate::options::OptionValue>::KIND;
            let name = &const { $crate::options::lower_case::<{ NAME.len() }>(NAME) };
            $crate::Setting::new(name, matches!(kind, $crate::options::Kind::Switch))
        };
    };
    (@visit no_option $($rest:tt)*) => {};
    (@visit flatten [] $visitor:ident, $field:expr, $($rest:tt)*) => {
        $crate::options::Options::visit($field, $visitor)
    };
    (@visit flatten [$($except:expr),+] $visitor:ident, $field:expr, $($rest:tt)*) => {
        $crate::options::Options::visit($field, &mut |option, field| {
            if ![$($except),+].contains(&option.setting) {
                $visitor(option, field);
            }
        })
    };
    (@visit $setting:ident [] $visitor:ident, $field:expr, $type:ty, $texts:expr, $($how:tt)*) => {
        $visitor(&const { $crate::options::Declared::new::<$type>(Self::$setting, $texts)$($how)* }, $field)
    };
}
