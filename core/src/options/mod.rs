//! Options that are declared once, with [`options!`](crate::options!).
//!
//! The program's flags and help, Python's keywords, the keys of a game file, a row's rules, a set's rebuild
//! command and the settings that a message names all come from the same declaration.

mod declare;
mod value;

use std::ffi::OsString;

pub use self::declare::{Declared, lower_case};
pub use self::value::{Field, Kind, OptionValue};
use crate::advice::{Mention, Setting, advice};
use crate::error::{Error, Problem, Result, unmet};

/// Is shown an option, and the field that holds its value.
pub type Visitor<'a> = dyn FnMut(&'static Declared, &mut dyn Field) + 'a;

/// Something that is made of options. Where two have one name, the first hides the second.
pub trait Options: Default {
    /// Shows each option, hidden or not, in the order declared.
    fn visit(&mut self, visitor: &mut Visitor<'_>);

    /// Each option, with the texts that would set it as it is. One that is unset has none.
    fn texts(mut self) -> Vec<(&'static Declared, Vec<String>)> {
        texts(&mut |visitor| self.visit(visitor))
    }

    /// The defaults, with whatever `texts_of` gives for each option, if those go together.
    fn from_texts<E: From<Error>>(
        mut texts_of: impl FnMut(&'static Declared) -> Result<Option<Vec<OsString>>, E>,
    ) -> Result<(Self, Given), E> {
        let (mut options, mut given, mut outcome) = (Self::default(), Given::default(), Ok(()));
        options.visit(&mut |option, field| {
            if outcome.is_ok() && !given.has(option.setting) {
                match texts_of(option) {
                    Ok(None) => {}
                    Ok(Some(texts)) => outcome = given.set(option, field, &texts).map_err(E::from),
                    Err(error) => outcome = Err(error),
                }
            }
        });
        outcome?;
        given.check()?;
        Ok((options, given))
    }
}

impl<A: Options, B: Options> Options for (A, B) {
    fn visit(&mut self, visitor: &mut Visitor<'_>) {
        self.0.visit(visitor);
        self.1.visit(visitor);
    }
}

fn texts(visit: &mut dyn FnMut(&mut Visitor<'_>)) -> Vec<(&'static Declared, Vec<String>)> {
    let mut all: Vec<(&Declared, Vec<String>)> = Vec::new();
    visit(&mut |option, field| {
        if all.iter().all(|(earlier, _)| earlier.setting != option.setting) {
            all.push((option, if option.is_inverted { Vec::new() } else { field.texts() }));
        }
    });
    all
}

/// Sorts names as they stand in a stored format's `order`. Newer ones come last.
#[doc(hidden)]
pub fn place_in(order: &str, name: &str) -> usize {
    order.split(' ').take_while(|&known| known != name).count()
}

/// The options that were given. A switch that is off, or an empty list, is not among them.
#[derive(Default)]
pub struct Given(Vec<&'static Declared>);

impl Given {
    /// Whether this one was.
    pub fn has(&self, setting: Setting) -> bool {
        self.0.iter().any(|option| option.setting == setting)
    }

    /// Fails if `one` was given without what it needs.
    pub fn require(&self, one: Setting, needed: Setting) -> Result<()> {
        if self.has(one) && !self.has(needed) {
            let remedy = "; give that too, or leave it out";
            return Err(unmet!(Problem::BadSetting, one, " does nothing without ", needed, remedy));
        }
        Ok(())
    }

    fn set(
        &mut self,
        option: &'static Declared,
        field: &mut dyn Field,
        texts: &[OsString],
    ) -> Result<()> {
        let is_off = option.kind == Kind::Switch && texts == ["false"];
        self.0.extend((!is_off && !texts.is_empty()).then_some(option));
        let set = if option.is_inverted {
            field.set(&[is_off.to_string().into()])
        } else {
            field.set(texts)
        };
        set.map_err(|error| error.at_setting(Mention::Place(option.setting).into()))
    }

    fn check(&self) -> Result<()> {
        for option in &self.0 {
            option.needs.map_or(Ok(()), |needed| self.require(option.setting, needed))?;
            let Some(&other) = option.not_with.iter().find(|&&other| self.has(other)) else {
                continue;
            };
            let clash = unmet!(Problem::BadSetting, other, " cannot go with ", option.setting);
            let remedy = "; leave one of them out";
            match option.unless {
                Some(excuse) if self.has(excuse) => {}
                Some(excuse) => {
                    return Err(clash.then(advice![" unless there is ", excuse, remedy]));
                }
                None => return Err(clash.then(remedy.into())),
            }
        }
        Ok(())
    }
}
