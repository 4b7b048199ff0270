//! Divides whole hands among splits, so that each split gets as near its quota as it can.
//!
//! Hands with the most rows go first, each to the split that is furthest behind and has room. Where
//! many hands have a single row, those finish every quota exactly. Otherwise moves and swaps of
//! hands between splits close what gap they can.
//!
//! Where the scarcest class limits a whole set, a row of it counts for more. [`regroup`] allows for that.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use itertools::{Itertools, iproduct};

use super::request::{Mix, total};

/// How many different mixes from each split are tried in a swap.
const SWAP_CANDIDATES: usize = 300;
/// How often each hand is offered to the other splits, at most.
const SWEEPS: usize = 20;

/// The split of each hand, given each hand's rows in a random order of hands.
pub(super) fn divide(hands: &[Mix], quotas: &[Mix]) -> Vec<usize> {
    let size = |mix: &Mix| mix.iter().sum::<u64>();
    let mut filled: Vec<Mix> = vec![[0; 5]; quotas.len()];
    let mut splits: Vec<usize> = vec![0; hands.len()];
    for hand in (0..hands.len()).sorted_by_key(|&hand| Reverse(size(&hands[hand]))) {
        let rows = &hands[hand];
        let standing = |&split: &usize| {
            let (mut overflow, mut progress): (u64, u64) = (0, 0);
            for (&rows, (&filled, &quota)) in
                rows.iter().zip(filled[split].iter().zip(&quotas[split]))
            {
                overflow += rows.saturating_sub(quota.saturating_sub(filled));
                progress = progress.max(rows.min(1) * ((2 * filled + rows) << 32) / quota.max(1));
            }
            (overflow, progress)
        };
        splits[hand] = (0..quotas.len()).min_by_key(standing).unwrap_or(0);
        filled[splits[hand]] = exchanged(&filled[splits[hand]], &[0; 5], rows);
    }
    while filled != quotas
        && (0..quotas.len())
            .array_combinations()
            .any(|pair| improve(pair, hands, quotas, &mut filled, &mut splits))
    {}
    splits
}

fn exchanged(filled: &Mix, out: &Mix, into: &Mix) -> Mix {
    std::array::from_fn(|class| filled[class] + into[class] - out[class])
}

/// Makes the best move or swap between two splits, if any brings them nearer their quotas.
fn improve(
    [a, b]: [usize; 2],
    hands: &[Mix],
    quotas: &[Mix],
    filled: &mut [Mix],
    splits: &mut [usize],
) -> bool {
    let miss = |split: usize, filled: &Mix| {
        filled
            .iter()
            .zip(&quotas[split])
            .map(|(rows, quota)| rows.abs_diff(*quota).pow(2))
            .sum::<u64>()
    };
    // One hand of each mix, and no hand at all, which makes a swap a move.
    let candidates = |split: usize| {
        let own =
            splits.iter().positions(|&other| other == split).map(|hand| (hands[hand], Some(hand)));
        let mut by_mix: BTreeMap<Mix, Option<usize>> = BTreeMap::new();
        by_mix.extend(own.chain([([0; 5], None)]));
        by_mix.into_iter().take(SWAP_CANDIDATES).collect_vec()
    };
    let after = |from_a: &Mix, from_b: &Mix| {
        (exchanged(&filled[a], from_a, from_b), exchanged(&filled[b], from_b, from_a))
    };
    let total_miss = |(in_a, in_b): (Mix, Mix)| miss(a, &in_a) + miss(b, &in_b);
    let best = iproduct!(candidates(a), candidates(b))
        .min_by_key(|((from_a, _), (from_b, _))| total_miss(after(from_a, from_b)));
    let Some(((from_a, hand_a), (from_b, hand_b))) = best.filter(|((from_a, _), (from_b, _))| {
        total_miss(after(from_a, from_b)) < total_miss((filled[a], filled[b]))
    }) else {
        return false;
    };
    (filled[a], filled[b]) = after(&from_a, &from_b);
    hand_a.into_iter().for_each(|hand| splits[hand] = b);
    hand_b.into_iter().for_each(|hand| splits[hand] = a);
    true
}

/// How badly a split lacks rows. The high power lets the worst lack outweigh all the others.
fn strain(held: &Mix, aim: &Mix) -> f64 {
    let of_class = |(&held, &aim): (&u64, &u64)| {
        // `powi` may round differently on another platform.
        (0..3).fold(aim as f64 / (held as f64 + 0.5), |power, _| power * power)
    };
    held.iter().zip(aim).map(of_class).sum()
}

/// Moves hands between the splits' groups while that eases their strain. Returns what each then holds.
/// `supply` says what a hand would give a split.
pub(super) fn regroup(
    supply: impl Fn(usize, usize) -> Mix,
    aims: &[Mix],
    groups: &mut [usize],
) -> Vec<Mix> {
    let mut held: Vec<Mix> = vec![[0; 5]; aims.len()];
    for (hand, &split) in groups.iter().enumerate() {
        held[split] = total(&[held[split], supply(hand, split)]);
    }
    for _ in 0..SWEEPS {
        let mut has_moved = false;
        for (hand, group) in groups.iter_mut().enumerate() {
            let from = *group;
            held[from] = exchanged(&held[from], &supply(hand, from), &[0; 5]);
            let with = |split: usize| total(&[held[split], supply(hand, split)]);
            let relief = |split: usize| {
                strain(&held[split], &aims[split]) - strain(&with(split), &aims[split])
            };
            *group = (0..aims.len())
                .fold(from, |best, split| if relief(split) > relief(best) { split } else { best });
            held[*group] = with(*group);
            has_moved |= *group != from;
        }
        if !has_moved {
            break;
        }
    }
    held
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_swap_finds_what_the_greedy_pass_misses() {
        let hands = [3, 3, 2, 2, 2].map(|rows| [0, rows, 0, 0, 0]);
        let splits = divide(&hands, &[[0, 6, 0, 0, 0]; 2]);
        assert_eq!(
            splits
                .iter()
                .zip(&hands)
                .filter(|(split, _)| **split == 0)
                .map(|(_, mix)| mix[1])
                .sum::<u64>(),
            6
        );
    }
}
