//! The rules that one row carries, as text such as `--ops +-*/ --steps whole --use any`.
//!
//! The text is a stored format, spelled as the program's flags are so that people can paste it.
//! Whatever it leaves out is as in the classic game.

use itertools::Itertools;

use super::moves::{Moves, Ops, Order, Steps, Unaries, Use};
use crate::error::{Result, invalid};
use crate::text::quoted;

const MARK: &str = "--";
/// A shell needs quotes around the operators, and a CSV file has one in front of the whole text.
const QUOTES: [char; 2] = ['\'', '"'];

/// The parts of some rules that were asked for, and so take the place of a row's own. They are no part
/// of the rules' value.
#[derive(Clone, Copy, Debug, Default, Eq)]
pub struct Chosen {
    pub ops: bool,
    pub steps: bool,
    pub usage: bool,
    pub(super) unary: bool,
    pub(super) join: bool,
    pub order: bool,
    /// A row's own target holds all the same.
    pub target: bool,
}

impl PartialEq for Chosen {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Chosen {
    pub(super) const ALL: Self = Self {
        ops: true,
        steps: true,
        usage: true,
        unary: true,
        join: true,
        order: true,
        target: true,
    };

    pub fn is_all(self) -> bool {
        self.ops && self.steps && self.usage && self.unary && self.join && self.order
    }

    pub fn is_any(self) -> bool {
        self.ops || self.steps || self.usage || self.unary || self.join || self.order
    }

    /// The chosen parts of `ours`, and the rest of a `row`'s.
    pub fn over(self, ours: Moves, row: Moves) -> Moves {
        let source = |is_chosen: bool| if is_chosen { ours } else { row };
        Moves {
            ops: source(self.ops).ops,
            steps: source(self.steps).steps,
            usage: source(self.usage).usage,
            unary: source(self.unary).unary,
            join: source(self.join).join,
            order: source(self.order).order,
        }
    }
}

impl Moves {
    pub const CLASSIC: Self = Self {
        ops: Ops { add: true, subtract: true, multiply: true, divide: true, power: false },
        steps: Steps::Rational,
        usage: Use::All,
        unary: Unaries::NONE,
        join: false,
        order: Order::Any,
    };

    pub fn to_row_text(self) -> String {
        let parts = [
            Some(format!("ops {}", self.ops)),
            Some(format!("steps {}", self.steps)),
            Some(format!("use {}", self.usage)),
            (!self.unary.is_empty()).then(|| format!("unary {}", self.unary)),
            self.join.then(|| "join".to_owned()),
            self.in_order().then(|| format!("order {}", self.order)),
        ];
        parts.into_iter().flatten().map(|part| MARK.to_owned() + &part).join(" ")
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
        let mut moves = Self::CLASSIC;
        while let Some(flag) = words.next() {
            let value = words.peeking_take_while(|word| !Self::is_row_text(word)).join(" ");
            let name = flag.strip_prefix(MARK).unwrap_or_default().to_ascii_lowercase();
            match (name.as_str(), value.is_empty()) {
                ("ops", false) => moves.ops = value.parse()?,
                ("steps", false) => moves.steps = value.parse()?,
                ("use", false) => moves.usage = value.parse()?,
                ("unary", false) => moves.unary = value.parse()?,
                ("order", false) => moves.order = value.parse()?,
                ("join" | "no-join", true) => moves.join = name == "join",
                _ => {
                    let unary = "neg".parse()?;
                    let fullest = Self { unary, join: true, order: Order::Fixed, ..Self::CLASSIC };
                    return Err(invalid!(
                        "{} is no rule; write some of {}",
                        quoted(format!("{flag} {value}").trim_end()),
                        fullest.to_row_text()
                    ));
                }
            }
        }
        Ok(moves)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn all_rules_read_back() {
        let ops = ["-", "+-*/", "*/^", "-*"].map(|ops| ops.parse::<Ops>().unwrap());
        let unary = ["none", "sqrt", "neg,fact"].map(|unary| unary.parse::<Unaries>().unwrap());
        for (ops, &steps, &usage, unary, join, &order) in
            itertools::iproduct!(ops, Steps::ALL, Use::ALL, unary, [false, true], Order::ALL)
        {
            let moves = Moves { ops, steps, usage, unary, join, order };
            assert_eq!(Moves::from_row_text(&moves.to_row_text()).unwrap(), moves);
        }
    }
}
