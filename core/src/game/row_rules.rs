//! The rules that one row carries, as text such as `--ops +-*/ --steps whole --use any`.
//!
//! The text is a stored format, spelled as the program's flags are so that people can paste it.
//! Whatever it leaves out is as in the classic game.

use itertools::Itertools;

use super::moves::{MoveChanges, Moves, Order};
use crate::error::{Result, invalid};
use crate::options::Options;
use crate::text::quoted;

const MARK: &str = "--";
/// A shell needs quotes around the operators, and a CSV file has one in front of the whole text.
const QUOTES: [char; 2] = ['\'', '"'];

impl Moves {
    pub fn to_row_text(self) -> String {
        let options = MoveChanges::spelling(self, Self::CLASSIC).texts().into_iter();
        options.flat_map(|(option, texts)| option.flags(texts)).concat().join(" ")
    }

    /// Whether some text is meant as a row's rules, rightly written or not.
    pub fn is_row_text(text: &str) -> bool {
        let flag = text.trim_start().trim_start_matches(QUOTES).strip_prefix(MARK);
        flag.is_some_and(|flag| flag.starts_with(char::is_alphabetic))
    }

    pub fn from_row_text(text: &str) -> Result<Self> {
        let words = text.split(|c: char| c.is_whitespace() || c == '=');
        let mut words =
            words.map(|word| word.trim_matches(QUOTES)).filter(|word| !word.is_empty()).peekable();
        let mut changes = MoveChanges::default();
        while let Some(flag) = words.next() {
            let value = words.peeking_take_while(|word| !Self::is_row_text(word)).join(" ");
            let name =
                flag.strip_prefix(MARK).unwrap_or_default().to_ascii_lowercase().replace('-', "_");
            let (mut change, mut outcome): (_, Option<Result<()>>) = (MoveChanges::default(), None);
            change.visit(&mut |option, field| {
                if option.setting.as_str() == name && option.setting.is_switch() == value.is_empty()
                {
                    outcome =
                        Some(field.set(&[if value.is_empty() { "true" } else { &value }.into()]));
                }
            });
            outcome.unwrap_or_else(|| {
                let fullest = Self {
                    unary: "neg".parse()?,
                    join: true,
                    decimals: true,
                    order: Order::Fixed,
                    ..Self::CLASSIC
                };
                let written = quoted(format!("{flag} {value}").trim_end());
                Err(invalid!("{written} is no rule; write some of {}", fullest.to_row_text()))
            })?;
            changes = change.or(changes);
        }
        Ok(changes.over(Self::CLASSIC))
    }
}

#[cfg(test)]
mod tests {
    use super::super::moves::{Ops, Steps, Unaries, Use};
    use super::*;

    #[test]
    fn all_rules_read_back() {
        let ops = ["-", "+-*/", "*/^", "-*"].map(|ops| ops.parse::<Ops>().unwrap());
        let unary = ["none", "sqrt", "neg,fact"].map(|unary| unary.parse::<Unaries>().unwrap());
        for (ops, &steps, &usage, unary, join, decimals, &order) in itertools::iproduct!(
            ops,
            Steps::ALL,
            Use::ALL,
            unary,
            [false, true],
            [false, true],
            Order::ALL
        ) {
            let moves = Moves { ops, steps, usage, unary, join, decimals, order };
            assert_eq!(Moves::from_row_text(&moves.to_row_text()).unwrap(), moves);
        }
    }
}
