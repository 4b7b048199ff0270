//! What every report page says.

use crate::files::page::{Brief, Figure};
use crate::game::{Hand, Puzzles, Rules, Sampling};
use crate::jobs::Interval;
use crate::text::counted;

pub(super) fn brief(rules: &Rules, puzzles: &Puzzles, figures: &[Figure]) -> Brief {
    let title = title_with(rules, &rules.deck.to_string(), &hands(rules, puzzles), puzzles);
    Brief { heading: [title, rules.describe()], figures: figures.to_vec() }
}

/// It leaves the deck's copies to the line of rules.
pub(super) fn title(rules: &Rules, puzzles: &Puzzles) -> String {
    let hands = only_hand(puzzles).map_or_else(|| hands(rules, puzzles), |hand| hand.to_string());
    title_with(rules, &rules.deck.cards().to_string(), &hands, puzzles)
}

/// The job's hand, if its rules allow no other.
pub(super) fn only_hand(Puzzles { hands, .. }: &Puzzles) -> Option<Hand> {
    (hands.sampling().is_none() && hands.count() == 1).then(|| hands.at(0).hand)
}

fn hands(rules: &Rules, puzzles: &Puzzles) -> String {
    match puzzles.hands.sampling() {
        Some(sampling) => counted(sampling.deals, "random deal"),
        None if rules.holdings.is_empty() => "every hand".to_owned(),
        None => counted(puzzles.hands.count(), "hand"),
    }
}

/// The game, the hands and the targets. A built-in game's name goes only with its own deck and moves.
fn title_with(rules: &Rules, deck: &str, hands: &str, puzzles: &Puzzles) -> String {
    let is_changed = |game: Rules| {
        (game.cards, &game.deck, game.moves) != (rules.cards, &rules.deck, rules.moves)
    };
    let game = match Rules::game(&rules.name).is_ok_and(is_changed) {
        true => format!("{} cards from {deck}", rules.cards),
        false => rules.name.clone(),
    };
    let drawn = if rules.draws_target { "a card from " } else { "" };
    format!("{game}: {hands} against {drawn}{}", puzzles.targets)
}

pub(super) fn cautions(puzzles: &Puzzles) -> Vec<String> {
    puzzles.hands.sampling().map(caution).into_iter().collect()
}

pub(super) fn caution(Sampling { deals, seed }: Sampling) -> String {
    format!(
        "An estimate from {} (seed {seed}), not a complete count.",
        counted(deals, "random deal")
    )
}

pub(super) fn deals_figure(rules: &Rules, solvable: u128, all: u128) -> Figure {
    let mut figure = Figure::out_of("Solvable deals", solvable, all);
    if rules.draws_target {
        figure.detail += ", with the target's card";
    }
    figure
}

pub(super) fn interval_figure(interval: Interval) -> Figure {
    Figure {
        label: "95% interval",
        value: interval.to_string(),
        detail: "(for the share of all deals)".to_owned(),
    }
}

/// What the page says of hands, deals and puzzles.
pub(super) fn deals_note(rules: &Rules) -> String {
    let deal = if rules.deck.is_finite() && !rules.moves.in_order() {
        "a combination of the deck's physical cards"
    } else {
        "an ordered draw"
    };
    let drawn = match rules.draws_target && rules.deck.is_finite() {
        true => {
            " The target is one more card, so a puzzle has its hand's deals once for each copy that is left."
        }
        false => "",
    };
    let hand =
        if rules.moves.in_order() { "a sequence of cards" } else { "a set of cards in any order" };
    format!(
        "A hand is {hand}, and a puzzle is a hand with a target. A deal is {deal}.{drawn} \
         A share of deals is the chance when every card is dealt at random. Where players choose some cards, \
         as Countdown's choose how many large tiles, it is not the chance in play."
    )
}
