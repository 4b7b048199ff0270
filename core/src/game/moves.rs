//! What a step may do: the rules that decide one puzzle, whatever deck it came from.

use std::fmt;
use std::str::FromStr;

use itertools::Itertools;

use super::hand::{MAX_CARDS, MAX_HOUSE_CARDS};
use super::operator::{BOUND, Op, Unary};
use super::value::Value;
use crate::advice::Advice;
use crate::error::{Error, Result, invalid};
use crate::text::{quoted, word_enum};
use crate::{option_value, options};

word_enum! {
    /// What a step may give.
    pub enum Steps {
        /// Any exact fraction.
        Rational = "rational",
        /// A whole number, zero or more.
        Whole = "whole",
        /// An integer, which may be negative.
        Integer = "integer",
    }
}

impl Steps {
    /// Whether a step may give such a value.
    #[inline]
    pub(crate) fn admit(self, is_integer: bool, is_negative: bool) -> bool {
        self == Self::Rational || (is_integer && (self == Self::Integer || !is_negative))
    }
}

word_enum! {
    /// Which cards a solution holds.
    pub enum Use {
        /// Every card, once each.
        All = "all",
        /// Any of the cards, once each.
        Any = "any",
    }
}

word_enum! {
    /// The order of the cards in a solution.
    pub enum Order {
        /// Any order, so a hand is a multiset.
        Any = "any",
        /// The order dealt, so a hand is a sequence.
        Fixed = "fixed",
    }
}

/// The allowed operators on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Ops {
    pub add: bool,
    pub subtract: bool,
    pub multiply: bool,
    pub divide: bool,
    pub power: bool,
}

impl Ops {
    #[inline]
    pub(crate) fn allows(self, op: Op) -> bool {
        match op {
            Op::Add => self.add,
            Op::Subtract => self.subtract,
            Op::Multiply => self.multiply,
            Op::Divide => self.divide,
            Op::Power => self.power,
        }
    }

    /// The operators that either allows.
    pub(crate) fn or(self, other: Self) -> Self {
        Self {
            add: self.add | other.add,
            subtract: self.subtract | other.subtract,
            multiply: self.multiply | other.multiply,
            divide: self.divide | other.divide,
            power: self.power | other.power,
        }
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Op> {
        Op::ALL.into_iter().filter(move |&op| self.allows(op))
    }
}

impl FromStr for Ops {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        if ["!", "√", "sqrt", "fact"].iter().any(|unary| text.contains(unary)) {
            return Err(invalid!(
                "roots and factorials take one value; choose from +-*/^ here, and give sqrt or fact as the unary operators"
            ));
        }
        if let Some(stray) = text.chars().find(|&c| !"+-*/^ ,".contains(c)) {
            return Err(invalid!(
                "{} is no operator; choose from +-*/^ and put them in quotes",
                quoted(&stray.to_string())
            ));
        }
        if text.contains("**") || text.contains("//") {
            return Err(invalid!(
                "a power is written ^, and there is no floor division; choose from +-*/^"
            ));
        }
        let [add, subtract, multiply, divide, power] = Op::ALL.map(|op| text.contains(op.sign()));
        let ops = Self { add, subtract, multiply, divide, power };
        match ops.iter().next() {
            Some(_) => Ok(ops),
            None => Err(invalid!("no operator is allowed; choose some of +-*/^")),
        }
    }
}

impl fmt::Display for Ops {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.iter().format(""))
    }
}

/// The allowed operators on one value. It is parsed from, and prints as, `neg,sqrt` or `none`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Unaries(u8);

impl Unaries {
    pub(crate) const NONE: Self = Self(0);

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub(crate) fn allows(self, unary: Unary) -> bool {
        self.0 >> unary as u8 & 1 == 1
    }

    pub(crate) fn with(self, unary: Unary) -> Self {
        Self(self.0 | 1 << unary as u8)
    }

    fn without(self, unary: Unary) -> Self {
        Self(self.0 & !(1 << unary as u8))
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Unary> {
        Unary::ALL.iter().copied().filter(move |&unary| self.allows(unary))
    }
}

impl FromStr for Unaries {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut words = text.split([',', ' ']).filter(|word| !word.is_empty());
        match text.trim().eq_ignore_ascii_case("none") {
            true => Ok(Self::default()),
            false => words.try_fold(Self::default(), |all, word| Ok(all.with(word.parse()?))),
        }
    }
}

impl fmt::Display for Unaries {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() { f.write_str("none") } else { write!(f, "{}", self.iter().format(",")) }
    }
}

/// Something that house rules allow beyond `+ - * /`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extra {
    Power,
    Join,
    Unary(Unary),
    Decimal,
}

impl Extra {
    /// How a message names it.
    pub(crate) fn setting(self) -> Advice {
        match self {
            Self::Power => Advice::from("^ in ").then(MoveChanges::OPS),
            Self::Join => MoveChanges::JOIN.into(),
            Self::Decimal => MoveChanges::DECIMALS.into(),
            Self::Unary(unary) => MoveChanges::UNARY.to(unary).into(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Moves {
    pub ops: Ops,
    pub steps: Steps,
    pub usage: Use,
    pub unary: Unaries,
    /// Whether dealt digits may be written together.
    pub join: bool,
    /// Whether they may be written with a point.
    pub decimals: bool,
    pub order: Order,
}

option_value!(Ops, Text "");
option_value!(Unaries, Text ",");

options! {
    /// The part of some [`RuleChanges`](crate::RuleChanges) that says what a step may do.
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct MoveChanges in "Rules" {
        /// The operators: some of +-*/^.
        pub ops: Option<Ops> => OPS;
        /// With whole, every step gives a whole number, zero or more. With integer, it may be negative too.
        pub steps: Option<Steps> => STEPS.common();
        /// Whether a solution holds every card, or any of them.
        pub usage: Option<Use> => USE;
        /// Operators on one value: some of neg,sqrt,fact, or none.
        pub(super) unary: Option<Unaries> => UNARY.value("LIST").under("House rules");
        /// Dealt cards from 0 to 9 may be written together as one number.
        pub(super) join: Option<bool> => JOIN.not_with(&[Self::NO_JOIN]).under("House rules");
        /// Digits may not be joined, whatever the game says.
        pub(super) no_join: bool => NO_JOIN.under("House rules");
        /// Dealt cards from 0 to 9 may be written with a point: .4, or .4~ for 4/9.
        pub(super) decimals: Option<bool> => DECIMALS.not_with(&[Self::NO_DECIMALS]).under("House rules");
        /// Digits may have no point, whatever the game says.
        pub(super) no_decimals: bool => NO_DECIMALS.under("House rules");
        /// With fixed, a solution keeps the cards in the order dealt.
        pub order: Option<Order> => ORDER.under("House rules");
    }
}

#[doc(hidden)]
impl MoveChanges {
    /// They leave nothing open.
    pub(super) fn all(Moves { ops, steps, usage, unary, join, decimals, order }: Moves) -> Self {
        let (unary, join, decimals, order) = (Some(unary), Some(join), Some(decimals), Some(order));
        Self { unary, join, decimals, order, ..Self::plain(ops, steps, usage) }
    }

    /// They spell out the plain rules, and any house rule that either these moves or the `usual` ones have.
    pub(super) fn spelling(moves: Moves, usual: Moves) -> Self {
        Self {
            unary: (!moves.unary.is_empty() || !usual.unary.is_empty()).then_some(moves.unary),
            join: moves.join.then_some(true),
            no_join: usual.join && !moves.join,
            decimals: moves.decimals.then_some(true),
            no_decimals: usual.decimals && !moves.decimals,
            order: (moves.in_order() || usual.in_order()).then_some(moves.order),
            ..Self::plain(moves.ops, moves.steps, moves.usage)
        }
    }

    fn plain(ops: Ops, steps: Steps, usage: Use) -> Self {
        Self { ops: Some(ops), steps: Some(steps), usage: Some(usage), ..Self::default() }
    }

    /// These, and the `earlier` ones wherever these say nothing.
    pub(super) fn or(self, earlier: Self) -> Self {
        Self {
            ops: self.ops.or(earlier.ops),
            steps: self.steps.or(earlier.steps),
            usage: self.usage.or(earlier.usage),
            unary: self.unary.or(earlier.unary),
            join: self.no_join.then_some(false).or(self.join).or(earlier.join),
            no_join: false,
            decimals: self.no_decimals.then_some(false).or(self.decimals).or(earlier.decimals),
            no_decimals: false,
            order: self.order.or(earlier.order),
        }
    }

    /// Those moves, changed so.
    pub fn over(self, moves: Moves) -> Moves {
        Moves {
            ops: self.ops.unwrap_or(moves.ops),
            steps: self.steps.unwrap_or(moves.steps),
            usage: self.usage.unwrap_or(moves.usage),
            unary: self.unary.unwrap_or(moves.unary),
            join: !self.no_join && self.join.unwrap_or(moves.join),
            decimals: !self.no_decimals && self.decimals.unwrap_or(moves.decimals),
            order: self.order.unwrap_or(moves.order),
        }
    }

    pub fn is_all(self) -> bool {
        self == Self::all(self.over(Moves::CLASSIC))
    }

    pub fn is_any(self) -> bool {
        self != Self::default()
    }
}

impl Moves {
    pub const CLASSIC: Self = Self {
        ops: Ops { add: true, subtract: true, multiply: true, divide: true, power: false },
        steps: Steps::Rational,
        usage: Use::All,
        unary: Unaries::NONE,
        join: false,
        decimals: false,
        order: Order::Any,
    };

    /// Without house rules, whole steps make all that integer steps do: a solution stays one if each
    /// difference is taken the positive way round. So the fast engines ask only this.
    #[inline]
    pub fn no_fractions(self) -> bool {
        self.steps != Steps::Rational
    }

    #[inline]
    pub fn any_cards(self) -> bool {
        self.usage == Use::Any
    }

    #[inline]
    pub fn in_order(self) -> bool {
        self.order == Order::Fixed
    }

    /// Whether a dealt digit can do more than a result of the same value.
    #[inline]
    pub fn writes_digits(self) -> bool {
        self.join || self.decimals
    }

    /// Whether it has no house rule. The fast engines take only such rules, under
    /// which `a - (b - c)` may be written as `a - b + c`, and likewise for division.
    #[inline]
    pub fn is_plain(self) -> bool {
        let Ops { add, subtract, multiply, divide, power } = self.ops;
        (add || !subtract)
            && (multiply || !divide)
            && !(power || self.writes_digits() || self.in_order())
            && self.unary.is_empty()
    }

    /// The most cards whose solutions are counted and rated.
    pub fn most_rated(self) -> usize {
        if self.is_plain() { MAX_CARDS } else { MAX_HOUSE_CARDS }
    }

    /// Roughly how many times as many solutions its extras give a hand of so many digits.
    pub fn more_solutions(self, cards: usize) -> f64 {
        let for_each_card = |extra: Extra| match extra {
            Extra::Unary(Unary::Root) => 2.0,
            Extra::Unary(Unary::Factorial) => 1.7,
            Extra::Decimal => 1.5,
            Extra::Power => 1.3,
            Extra::Join | Extra::Unary(Unary::Negate) => 1.1,
        };
        self.extras().map(for_each_card).product::<f64>().powi(cards as i32)
    }

    /// Whether each difference can be taken the positive way round, so that only an exponent gains from
    /// being negative.
    #[inline]
    pub(crate) fn signs_cancel(self) -> bool {
        self.ops.add && self.ops.subtract && !self.in_order()
    }

    /// The plainest rules that give the same verdicts, on hands whose cards are no less than this.
    pub(crate) fn for_verdicts(mut self, least_card: u32) -> Self {
        let has_digits = least_card <= 9;
        (self.join, self.decimals) = (self.join && has_digits, self.decimals && has_digits);
        if (self.signs_cancel() && !self.ops.power) || self.steps == Steps::Whole {
            self.unary = self.unary.without(Unary::Negate);
        }
        self
    }

    /// How a message names one of its house rules, if it has any.
    pub fn house_rule(self) -> Option<Advice> {
        let other = || match self.in_order() {
            true => MoveChanges::ORDER.to(self.order).into(),
            false => MoveChanges::OPS.to(format!("'{}'", self.ops)).into(),
        };
        (!self.is_plain()).then(|| self.extras().next().map_or_else(other, Extra::setting))
    }

    /// Whether values can grow without end, and so are held to the [`BOUND`].
    #[inline]
    pub(crate) fn is_bounded(self) -> bool {
        self.ops.power || self.unary.allows(Unary::Factorial)
    }

    /// Whether a step may give this value.
    #[inline]
    pub(crate) fn admits(self, value: Value) -> bool {
        self.steps.admit(value.integer().is_some(), value.is_negative())
            && (!self.is_bounded() || value.size() <= BOUND)
    }

    pub fn extras(self) -> impl Iterator<Item = Extra> {
        let others = [(self.ops.power, Extra::Power), (self.join, Extra::Join)];
        let others = others.into_iter().filter_map(|(is_on, extra)| is_on.then_some(extra));
        others
            .chain(self.unary.iter().map(Extra::Unary))
            .chain(self.decimals.then_some(Extra::Decimal))
    }

    /// The same rules with these extras, and no others.
    pub fn with_only(self, extras: impl IntoIterator<Item = Extra>) -> Self {
        let ops = Ops { power: false, ..self.ops };
        let mut moves =
            Self { ops, unary: Unaries::default(), join: false, decimals: false, ..self };
        for extra in extras {
            match extra {
                Extra::Power => moves.ops.power = true,
                Extra::Join => moves.join = true,
                Extra::Decimal => moves.decimals = true,
                Extra::Unary(unary) => moves.unary = moves.unary.with(unary),
            }
        }
        moves
    }
}

#[cfg(test)]
impl Moves {
    /// With no operator on one value, no joined digits, and the cards in any order.
    pub(crate) fn new(ops: Ops, steps: Steps, usage: Use) -> Self {
        Self { ops, steps, usage, ..Self::CLASSIC }
    }
}
