//! What a step may do, in words for people.

use itertools::Itertools;

use super::moves::{Moves, Steps};
use super::operator::{Op, Unary};

impl Moves {
    /// In a few words, such as `+ - * /, fractions allowed, every card used`.
    pub fn describe(self) -> String {
        let ops = self.ops.iter().join(" ");
        let others = [
            self.join.then_some("joined digits"),
            self.decimals.then_some("decimal points"),
            Some(match self.steps {
                Steps::Rational => "fractions allowed",
                Steps::Whole => "whole-number steps",
                Steps::Integer => "integer steps",
            }),
            Some(if self.any_cards() { "any of the cards" } else { "every card used" }),
            self.in_order().then_some("in the order dealt"),
        ];
        let unary = self.unary.iter().map(Unary::noun);
        format!("{ops}, {}", unary.chain(others.into_iter().flatten()).format(", "))
    }

    /// In sentences, for someone who is to solve a puzzle.
    pub fn instructions(self) -> String {
        let banned = [
            (!self.join).then_some("no joined digits"),
            (!self.unary.allows(Unary::Negate)).then_some("no minus sign in front of a number"),
        ];
        let banned = banned.into_iter().flatten().join(" and ");
        let ops = self.ops.iter().join(" ");
        let has_more = self.writes_digits() || !self.unary.is_empty();
        let (allowed, nothing_else) = match (has_more, banned.is_empty()) {
            (false, _) => {
                (format!("You may use {ops} and brackets, and nothing else: {banned}."), None)
            }
            (true, is_empty) => (
                format!("You may use {ops} and brackets."),
                Some(format!(
                    "Nothing else is allowed{}{banned}.",
                    if is_empty { "" } else { ": " }
                )),
            ),
        };
        let opening = [
            Some(if self.any_cards() {
                "Use each number at most once."
            } else {
                "Use every number exactly once."
            }),
            self.in_order().then_some("Keep the numbers in the order given."),
            Some(&allowed),
        ];
        let extras = self.ops.iter().filter_map(Op::rule).chain(self.unary.iter().map(Unary::rule));
        let closing = [
            self.join.then_some(
                "You may write given numbers from 0 to 9 together as one number with no leading zero, but not results.",
            ),
            self.decimals.then_some(match self.join {
                true => "You may write such digits with a decimal point, and let the last digit after it recur: .4, 4.4, or .4~ for 4/9. The 0 of 0.4 does not count as a given number.",
                false => "You may write a given number from 0 to 9 after a decimal point, and let it recur: .4, or .4~ for 4/9.",
            }),
            nothing_else.as_deref(),
            match self.steps {
                Steps::Whole => Some("Every step must give a whole number, zero or more."),
                Steps::Integer => Some("Every step must give an integer, which may be negative."),
                Steps::Rational => (self.ops.divide || self.ops.power).then_some("A step may give a fraction."),
            },
            self.is_bounded().then_some("No numerator or denominator may be larger than 10^18."),
        ];
        let mut sentences: Vec<&str> = opening.into_iter().flatten().collect();
        extras.for_each(|rule| sentences.push(rule));
        sentences.extend(closing.into_iter().flatten());
        sentences.join(" ")
    }
}
