//! Independent random deals, of which any one is worked out directly from the seed and its number.
//!
//! The deck is cut into piles of cards that have as many copies and count for the same holdings. A
//! deal first draws how many cards come from each pile, by the deals that give that, and then the
//! cards. So no draw is thrown away, however rare the holdings. A test pins the stream.

use itertools::Itertools;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};
use serde::{Deserialize, Serialize};

use super::deals::choose;
use super::holding::Holding;
use super::ways::{Piles, Ways};
use super::{Deal, Deals, MAX_SEARCHED};
use crate::error::Result;

/// So many random deals, in place of all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sampling {
    pub deals: u64,
    pub seed: u64,
}

/// Consecutive places of the deck.
struct Pile {
    first: u32,
    places: u64,
    /// Of each card; nothing in an unlimited deck.
    copies: Option<u64>,
}

impl Piles for Vec<Pile> {
    fn ways_to_take(&self, pile: usize, taken: usize, left: usize) -> u128 {
        let Pile { places, copies, .. } = self[pile];
        let ways = match copies {
            Some(copies) => choose(places * copies, taken),
            None => choose(left as u64, taken).map(|at| at * u128::from(places).pow(taken as u32)),
        };
        ways.expect("no more than all the deals")
    }
}

pub(super) struct Dealer {
    pub(super) sampling: Sampling,
    piles: Vec<Pile>,
    pub(super) ways: Ways,
    random: ChaCha8Rng,
}

impl Dealer {
    pub(super) fn new(deals: &Deals, holdings: &[Holding], sampling: Sampling) -> Result<Self> {
        let kinds = (deals.cards().iter().enumerate())
            .map(|(place, &card)| (Holding::membership(holdings, card), deals.copies(place)));
        let mut piles: Vec<Pile> = Vec::new();
        for (places, (_, copies)) in kinds.dedup_with_count() {
            let first = piles.last().map_or(0, |last| last.first + last.places as u32);
            piles.push(Pile { first, places: places as u64, copies });
        }
        let cards = piles.iter().map(|pile| deals.cards()[pile.first as usize]);
        let ways = Ways::new(&piles, cards, holdings, deals.size())?;
        Ok(Self { sampling, piles, ways, random: ChaCha8Rng::seed_from_u64(sampling.seed) })
    }

    /// The deal with this number, counted from 0.
    pub(super) fn deal(&self, deals: &Deals, number: u64, in_order: bool) -> Deal {
        let mut random = self.random.clone();
        random.set_stream(number);
        let (mut places, mut filled) = ([0; MAX_SEARCHED], 0);
        self.ways.unrank(&self.piles, below(self.ways.count(), &mut random), |pile, taken| {
            self.piles[pile].draw(&mut places[filled..filled + taken], &mut random);
            filled += taken;
        });
        if in_order {
            for last in (1..filled).rev() {
                places.swap(last, below(last as u128 + 1, &mut random) as usize);
            }
            return deals.deal_in_order(&places[..filled]);
        }
        places[..filled].sort_unstable();
        deals.deal_at(&places[..filled])
    }
}

impl Pile {
    fn draw(&self, places: &mut [u32], random: &mut ChaCha8Rng) {
        let (copies, mut drawn) = (self.copies.unwrap_or(1), [0; MAX_SEARCHED]);
        for (at, place) in places.iter_mut().enumerate() {
            drawn[at] = loop {
                let card = below((self.places * copies).into(), random) as u64;
                if self.copies.is_none() || !drawn[..at].contains(&card) {
                    break card;
                }
            };
            *place = self.first + (drawn[at] / copies) as u32;
        }
    }
}

/// Each number below the bound is equally likely.
pub(super) fn below(bound: u128, random: &mut ChaCha8Rng) -> u128 {
    let mask = bound.next_power_of_two() - 1;
    loop {
        let high = if mask > u64::MAX.into() { random.next_u64() } else { 0 };
        let number = (u128::from(high) << u64::BITS | u128::from(random.next_u64())) & mask;
        if number < bound {
            return number;
        }
    }
}
