//! Random rules and positions for property tests.
#![allow(dead_code, reason = "each test uses its own part")]

use proptest::prelude::*;
use proptest::sample::subsequence;

use crate::house::{self, Number, Value};

pub fn any_rules() -> impl Strategy<Value = house::Rules> {
    let ops = prop_oneof![
        Just(vec!['+', '-', '*', '/']),
        subsequence(vec!['+', '-', '*', '/', '^'], 1..=5)
    ];
    let flags = [0.3, 0.2, 0.3, 0.25].map(prop::bool::weighted);
    let steps = prop_oneof![4 => Just("rational"), 1 => Just("whole"), 1 => Just("integer")];
    let unary = subsequence(vec!["neg", "sqrt", "fact"], 0..=3);
    (ops, unary, steps, flags).prop_map(|(ops, unary, steps, flags)| {
        let ([join, decimals, fixed, any], bounded) =
            (flags, ops.contains(&'^') || unary.contains(&"fact"));
        house::Rules {
            ops: String::from_iter(ops),
            unary,
            join,
            decimals,
            fixed,
            steps,
            any,
            bounded,
        }
    })
}

pub fn card() -> impl Strategy<Value = Number> {
    prop_oneof![3 => 0..=4_i128, 2 => 0..=13_i128].prop_map(|card| (card.into(), true))
}

pub fn number() -> impl Strategy<Value = Number> {
    prop_oneof![card(), (-9..=9_i128, 1..=4_i128).prop_map(|(a, b)| (Value::new(a, b), false))]
}

/// Rules, and as many numbers as the reference solver takes quickly under them.
pub fn game() -> impl Strategy<Value = (house::Rules, Vec<Number>)> {
    any_rules().prop_flat_map(|rules| {
        let most = match rules.unary.len()
            + usize::from(rules.decimals)
            + usize::from(rules.ops.len() > 2 && !rules.fixed)
        {
            0 => 6,
            1 if !rules.bounded && !rules.decimals => 5,
            1 | 2 => 4,
            _ => 3,
        };
        let numbers = prop_oneof![
            prop::collection::vec(card(), 2..=most),
            prop::collection::vec(number(), 1..=most)
        ];
        (Just(rules), numbers)
    })
}

/// The rules as the program's flags, or as a row's `rules`.
pub fn flags(rules: &house::Rules) -> String {
    let switch = |is_on: bool, flag: &'static str| if is_on { flag } else { "" };
    format!(
        "--ops={} --steps {} --unary {}{}{}{}{}",
        rules.ops,
        rules.steps,
        if rules.unary.is_empty() { "none".to_owned() } else { rules.unary.join(",") },
        switch(rules.join, " --join"),
        switch(rules.decimals, " --decimals"),
        switch(rules.fixed, " --order fixed"),
        switch(rules.any, " --use any")
    )
}

/// The numbers as a position is written.
pub fn spelled(numbers: &[Number]) -> String {
    let spell = |&(value, is_dealt): &Number| match is_dealt {
        true => value.to_string(),
        false => format!("{}/{}", value.numer(), value.denom()),
    };
    numbers.iter().map(spell).collect::<Vec<String>>().join(" ")
}
