//! Puzzles whose hands are too many to number. Each is dealt at random, from a seed and its number.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::SeedableRng;

use super::dealer::below;
use super::deals::check_deck;
use super::holding::Holding;
use super::{Rules, Targets};
use crate::error::Result;

pub struct LargeHands<'a> {
    rules: &'a Rules,
    targets: &'a Targets,
    /// Each different card, and how many of the deck's cards are no larger.
    cards: Vec<(u32, u64)>,
    random: ChaCha8Rng,
}

impl<'a> LargeHands<'a> {
    pub fn new(rules: &'a Rules, targets: &'a Targets, seed: u64) -> Result<Self> {
        check_deck(&rules.deck, rules.cards + usize::from(rules.draws_target))?;
        let cards = rules.deck.iter().scan(0, |count: &mut u64, (card, copies)| {
            *count += copies.unwrap_or(1);
            Some((card, *count))
        });
        Ok(Self { rules, targets, cards: cards.collect(), random: ChaCha8Rng::seed_from_u64(seed) })
    }

    /// The cards as dealt, and the target; nothing if the deal is outside the holdings or the targets.
    pub fn deal(&self, number: u64) -> Option<(Vec<u32>, u32)> {
        let (Self { rules, targets, cards, .. }, mut random) = (self, self.random.clone());
        random.set_stream(number);
        let mut drawn: Vec<u64> = Vec::new();
        while drawn.len() < rules.cards + usize::from(rules.draws_target) {
            let copy = below(cards[cards.len() - 1].1.into(), &mut random) as u64;
            if !rules.deck.is_finite() || !drawn.contains(&copy) {
                drawn.push(copy);
            }
        }
        let card = |copy: u64| cards[cards.partition_point(|&(_, count)| count <= copy)].0;
        let mut hand: Vec<u32> = drawn.into_iter().map(card).collect();
        let target = match rules.draws_target {
            true => hand.pop()?,
            false => targets.at(below(targets.len() as u128, &mut random) as u32),
        };
        self.allows(&hand, target).then_some((hand, target))
    }

    pub fn allows(&self, hand: &[u32], target: u32) -> bool {
        self.targets.position(target).is_some() && self.allows_hand(hand)
    }

    /// Whether it has the right size and different cards, and meets the holdings.
    pub fn allows_hand(&self, hand: &[u32]) -> bool {
        let holdings = &self.rules.holdings;
        hand.len() == self.rules.cards
            && hand
                .iter()
                .all(|card| self.cards.binary_search_by_key(card, |&(card, _)| card).is_ok())
            && Holding::are_met(
                holdings,
                hand.iter().map(|&card| Holding::membership(holdings, card)),
            )
    }
}
