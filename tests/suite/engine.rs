//! Holds the engine to the reference solver.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use itertools::Itertools;
use make24::{Error, Rules, Solved, Solver, Steps, Tag, Use};
use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::reference::{self, CLASSIC, Form, check, whole_values};
use crate::seeded;

pub fn any_rules() -> impl Strategy<Value = reference::Rules> {
    let ops = prop_oneof![Just("+-*/"), select(vec!["+-*", "+*/", "+*", "+-", "*/", "+", "*"])];
    (ops, any::<bool>(), any::<bool>()).prop_map(|(ops, whole, any)| reference::Rules {
        ops,
        whole,
        any,
    })
}

pub fn rules_like(plain: &reference::Rules) -> Rules {
    Rules::default()
        .with_ops(plain.ops)
        .unwrap()
        .with_steps(if plain.whole { Steps::Whole } else { Steps::Rational })
        .with_use(if plain.any { Use::Any } else { Use::All })
}

fn solve(cards: &[u32], target: u32, plain: &reference::Rules) -> Solved {
    Solver::new(rules_like(plain).with_target(target).unwrap()).solve(cards).unwrap()
}

fn assert_matches_reference(solved: &Solved, plain: &reference::Rules) {
    let Solved { hand, target, solutions, tags, .. } = solved;
    let puzzle = format!("{hand:?} = {target} under {plain:?}");
    let expected = reference::solutions(hand, *target, plain);
    assert_eq!(solutions.len(), expected.len(), "{puzzle}");
    assert!(solutions.iter().all_unique(), "{puzzle}");
    let cores =
        solutions.iter().flat_map(|text| check(text, hand, (*target).into(), plain).cores());
    assert_eq!(cores.collect::<BTreeSet<_>>(), expected, "{puzzle}");
    assert_eq!(solved.difficulty.is_some_and(f64::is_finite), !expected.is_empty(), "{puzzle}");
    if expected.is_empty() {
        return assert!(tags.is_empty() && solved.tier.is_none(), "{puzzle}");
    }

    let makes = |allowed: &str, whole: bool| {
        let ops = plain.ops.chars().filter(|&op| allowed.contains(op)).collect::<String>().leak();
        whole_values(hand, &reference::Rules { ops, whole, ..*plain }).contains(&(*target).into())
    };
    let twice = reference::Value::from(2 * i128::from(*target));
    let is_large =
        |form: &Form| form.built_parts().concat().iter().any(|part| part.value() > twice);
    let branches = |form: &Form| form.built_parts().iter().any(|parts| parts.len() > 1);
    for (tag, applies) in [
        (Tag::Unique, expected.len() == 1),
        (Tag::Fraction, !makes("+-*/", true)),
        (Tag::Division, !makes("+-*", plain.whole)),
        (Tag::Additive, makes("+-", plain.whole)),
        (Tag::Large, expected.iter().all(is_large)),
        (Tag::Branching, expected.iter().all(branches)),
    ] {
        assert_eq!(tags.contains(&tag), applies, "{tag} for {puzzle}");
    }
}

/// Mostly a target that the hand makes, since a random one seldom is.
fn check_some_target(cards: &[u32], plain: &reference::Rules, (kind, index): (u8, Index)) {
    // Five cards near 10^6 are refused with a target much past 10^8.
    let largest: u32 = if cards.len() < 5 { 1_000_000_000 } else { 100_000_000 };
    let made =
        whole_values(cards, plain).into_iter().filter(|value| (1..=largest.into()).contains(value));
    let targets = match kind {
        0 => (1..50).collect_vec(),
        1 => cards.iter().map(|&card| card.max(1)).collect(),
        2..=4 => made.map(|value| value as u32).take(12).chain([24]).collect(),
        _ => made.map(|value| value as u32).chain([largest]).collect(),
    };
    assert_matches_reference(&solve(cards, *index.get(&targets), plain), plain);
}

fn small_card() -> impl Strategy<Value = u32> {
    prop_oneof![0..4u32, 1..14u32]
}

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn small_hands(cards in prop::collection::vec(small_card(), 2..=4), plain in any_rules(), pick in (0..8u8, any::<Index>())) {
        check_some_target(&cards, &plain, pick);
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn five_cards(cards in prop::collection::vec(small_card(), 5), plain in any_rules(), pick in (0..8u8, any::<Index>())) {
        check_some_target(&cards, &plain, pick);
    }

    #[test]
    fn cards_near_a_million(
        cards in prop::collection::vec(prop_oneof![3 => 999_996..=1_000_000u32, 1 => 0..4u32], 2..=5),
        plain in any_rules(),
        pick in (0..8u8, any::<Index>()),
    ) {
        check_some_target(&cards, &plain, pick);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn sweep_and_census_agree_with_the_reference(
        deck in prop::collection::btree_map(prop_oneof![4 => 0..13u32, 1 => 13..101u32], 2..4u32, 3),
        finite: bool,
        size in 2..=4usize,
        first in 0..30u32,
        count in select(vec![1, 3, 40u32]),
        plain in any_rules(),
    ) {
        let item = |(card, copies)| if finite { format!("{card}x{copies}") } else { format!("{card}") };
        let rules = rules_like(&plain).with_cards(size)?.with_deck(&deck.iter().map(item).join(","))?;
        let hands = deck.keys().copied().combinations_with_replacement(size);
        let dealt = |hand: &Vec<u32>| hand.iter().counts().iter().all(|(card, &held)| held as u32 <= deck[card]);
        let made = hands.filter(|hand| !finite || dealt(hand)).map(|hand| whole_values(&hand, &plain)).collect_vec();

        let targets = format!("{first}-{}", first + count - 1);
        let sweep = make24::SweepJob::default().run(&Solver::new(rules.clone().with_targets(&targets)?), &())?;
        prop_assert_eq!((sweep.hands as usize, sweep.targets.len()), (made.len(), count as usize));
        let reaches_all = |values: &&BTreeSet<i128>| (first..first + count).all(|target| values.contains(&target.into()));
        prop_assert_eq!(sweep.hands_reaching_all as usize, made.iter().filter(reaches_all).count());
        for swept in sweep.targets {
            let expected = made.iter().map(|values| values.contains(&swept.target.into())).collect_vec();
            prop_assert_eq!(swept.solvable_hands as usize, expected.iter().filter(|&&makes| makes).count());
            let Ok(rules) = rules.clone().with_target(swept.target) else { continue };
            let (mut solvable, mut solvable_deals) = (Vec::new(), 0);
            make24::CensusJob::default().run(&Solver::new(rules), &(), |solved, deals| {
                solvable.push(solved.tier.is_some());
                solvable_deals += deals * u128::from(solved.tier.is_some());
                ControlFlow::Continue(())
            })?;
            prop_assert_eq!((solvable, solvable_deals), (expected, swept.solvable_deals));
        }
    }
}

#[test]
fn every_classic_hand_matches_the_reference() {
    let (mut hands, mut tags) = (0, BTreeSet::new());
    let visit = |solved: Solved, _| {
        assert_matches_reference(&solved, &CLASSIC);
        tags.extend(solved.tags);
        hands += 1;
        ControlFlow::Continue(())
    };
    make24::CensusJob::default().run(&Solver::default(), &(), visit).unwrap();
    assert_eq!(hands, 495);
    assert!(tags.contains(&Tag::Large) && tags.contains(&Tag::Branching));
}

#[test]
fn six_cards_match_the_reference() {
    let countdown = reference::Rules { whole: true, any: true, ..CLASSIC };
    for (cards, target, plain, tags) in [
        ([0, 1, 2, 2, 5, 9], 24, CLASSIC, &[][..]),
        ([3, 6, 25, 50, 75, 100], 952, countdown, &[Tag::Division]),
        ([1, 1, 2, 2, 3, 3], 81, CLASSIC, &[Tag::Branching]),
        ([4, 7, 7, 9, 11, 13], 997, CLASSIC, &[]),
    ] {
        let solved = solve(&cards, target, &plain);
        assert!(!solved.solutions.is_empty() && tags.iter().all(|tag| solved.tags.contains(tag)));
        assert_matches_reference(&solved, &plain);
    }
}

#[test]
fn larger_hands_print_legal_solutions() {
    let countdown = reference::Rules { whole: true, any: true, ..CLASSIC };
    for (cards, target, plain) in [
        (&[1, 2, 3, 4, 5, 6][..], 24, CLASSIC),
        (&[3, 6, 25, 50, 75, 100], 952, countdown),
        (&[995, 996, 997, 998, 999, 1000], 24, CLASSIC),
        (&[0, 1, 1, 2, 7, 7, 7], 49, CLASSIC),
        (&[97, 97, 97, 99, 99, 100, 100, 100], 24, CLASSIC),
    ] {
        let solved = solve(cards, target, &plain);
        assert!(
            solved.difficulty.is_some_and(|difficulty| (-10.0..40.0).contains(&difficulty)),
            "{solved:?}"
        );
        assert!(solved.solutions.iter().all_unique());
        solved.solutions.iter().for_each(|text| drop(check(text, cards, target.into(), &plain)));
    }
    assert_eq!(solve(&[1, 2, 3, 4, 5, 6], 24, &CLASSIC).solutions.len(), 737);
}

#[test]
fn a_near_miss_is_no_solution() {
    // 24 + 1 / 10^18 is 24 as a float.
    let plain = reference::Rules { ops: "+*/", ..CLASSIC };
    assert!(solve(&[24, 1, 999_983, 999_979, 999_961], 24, &plain).solutions.is_empty());
}

#[test]
fn too_large_is_refused_and_not_called_unsolvable() {
    assert!(matches!(make24::is_solvable(&[1_000_000; 8], 24), Err(Error::Refused(_))));
    assert!(matches!(make24::is_solvable(&[1; 101], 24), Err(Error::Refused(_))));
    assert!(matches!(make24::is_solvable(&[24], 24), Err(Error::Invalid(_))));
}
