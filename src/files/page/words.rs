//! The rules in words, for a reader who has never seen the flags.

use std::ops::RangeInclusive;

use itertools::Itertools;

use crate::game::{Deck, Moves, Rules, Steps, runs};
use crate::text::{counted, grouped};

const SMALL_COUNTS: [&str; 9] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine"];

/// With the signs that are taught at school.
pub(super) fn typeset(text: &str) -> String {
    text.replace('*', "×").replace('/', "÷").replace('-', "−").replace("sqrt", "√")
}

pub(super) fn moves_in_words(moves: Moves) -> String {
    let cards =
        if moves.any_cards() { "any of the cards, each at most once" } else { "every card once" };
    let order = if moves.in_order() { ", in the order shown" } else { "" };
    let signs = typeset(&moves.ops.iter().join(" "));
    let unary = moves.unary.iter().map(|unary| unary.noun());
    let written = [
        moves.join.then_some("joined digits"),
        moves.decimals.then_some("decimal points (.4, or .4~ for 0.444…)"),
    ];
    let extras = unary.chain(written.into_iter().flatten()).map(|it| format!(", {it}")).join("");
    let steps = match moves.steps {
        Steps::Whole => " No fractions or negative numbers.",
        Steps::Integer => " No fractions.",
        _ if moves.ops.divide => " Fractions are allowed.",
        _ => "",
    };
    format!("Use {cards}{order}, with {signs}{extras} and brackets.{steps}")
}

/// How a hand is dealt, and what may be done with it.
pub(crate) fn rules_in_words(rules: &Rules) -> String {
    let holdings = rules.holdings.iter().map(|holding| {
        let count = match holding.counts().into_inner() {
            (0, 0) => "no card".to_owned(),
            (least, most) if least == most => format!("exactly {}", counted(most, "card")),
            (least, most) => format!("{least} to {}", counted(most, "card")),
        };
        format!("{count} numbered {}", numbers(holding.cards().runs(), "or"))
    });
    let held = match rules.holdings.is_empty() {
        true => String::new(),
        false => format!(" Only hands with {} are counted.", holdings.format(", and with ")),
    };
    let drawn = if rules.draws_target { " One more card is drawn as the target." } else { "" };
    let (deck, moves) = (deck_in_words(&rules.deck), moves_in_words(rules.moves));
    format!("A hand is {} cards {deck}.{held}{drawn} {moves}", rules.cards)
}

fn deck_in_words(deck: &Deck) -> String {
    let by_copies = deck.iter().chunk_by(|&(_, copies)| copies);
    let groups = by_copies.into_iter().map(|(copies, cards)| {
        let runs = runs(cards.map(|(card, _)| card)).collect_vec();
        let is_one_card = runs[0].start() == runs[runs.len() - 1].end();
        let cards = numbers(runs, "and");
        let Some(copies) = copies else { return cards };
        let count = (copies.try_into().ok()).and_then(|copies: usize| SMALL_COUNTS.get(copies - 1));
        let count = count.map_or_else(|| grouped(copies), |&word| word.to_owned());
        format!("{count} {} {cards}", if is_one_card { "of the number" } else { "each of" })
    });
    let cards = list(groups.collect(), ", and ");
    match (deck.is_finite(), deck.values()) {
        (true, _) => format!("from a deck that has {cards}"),
        (false, 1) => format!("that are all {cards}"),
        (false, _) => format!("from the numbers {cards}, which may repeat"),
    }
}

/// `1 to 10, 25, 26 and 50`
pub(crate) fn numbers(
    runs: impl IntoIterator<Item = RangeInclusive<u32>>,
    conjunction: &str,
) -> String {
    let items = runs.into_iter().flat_map(|run| match run.end() - run.start() {
        0 | 1 => run.map(|number| number.to_string()).collect(),
        _ => vec![format!("{} to {}", run.start(), run.end())],
    });
    list(items.collect(), &format!(" {conjunction} "))
}

fn list(mut items: Vec<String>, before_last: &str) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { items.join(", ") + before_last + &last }
}
