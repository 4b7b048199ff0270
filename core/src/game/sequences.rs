//! Every sequence of cards that a deck can deal and that meets some holdings, in ascending order.
//!
//! Cards are of one *kind* if they have as many copies and count for the same holdings. The ways to
//! finish a sequence depend only on the kinds that it has begun with, and on how often each card has
//! come. From `1-13x4`, `7 2 7` and `1 1 9` both have one card twice and one once, and 13 ways to finish.

use itertools::Itertools;
use rustc_hash::FxHashMap;

use super::holding::{Holding, Membership};
use super::{Deal, Deals, Hand, MAX_SEARCHED, RuleChanges, sort_few_by};
use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};

/// The most beginnings whose ways to finish are kept.
const MAX_BEGINNINGS: usize = 1_000_000;

/// For each different card so far, its kind and how often it has come; in descending order.
type Beginning = [(u16, u8); MAX_SEARCHED];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind {
    membership: Membership,
    most: usize,
}

pub(super) struct Sequences {
    size: usize,
    /// Each kind, with its number of cards.
    kinds: Vec<(Kind, u128)>,
    /// Consecutive places of one kind: where they end, and the kind.
    runs: Vec<(u32, u16)>,
    ways: FxHashMap<Beginning, u128>,
}

impl Sequences {
    pub(super) fn new(deals: &Deals, holdings: &[Holding]) -> Result<Self> {
        let mut all = Self {
            size: deals.size(),
            kinds: Vec::new(),
            runs: Vec::new(),
            ways: FxHashMap::default(),
        };
        let kinds = deals.cards().iter().enumerate().map(|(place, &card)| Kind {
            membership: Holding::membership(holdings, card),
            most: deals.most_of(place),
        });
        for (cards, kind) in kinds.dedup_with_count() {
            let number =
                all.kinds.iter().position(|&(other, _)| other == kind).unwrap_or_else(|| {
                    all.kinds.push((kind, 0));
                    all.kinds.len() - 1
                });
            all.kinds[number].1 += cards as u128;
            all.runs
                .push((all.runs.last().map_or(0, |&(end, _)| end) + cards as u32, number as u16));
        }
        match all.count_from(Beginning::default(), holdings) {
            Some(_) => Ok(all),
            None => Err(unmet!(
                Problem::TooLarge,
                "this deck has too many kinds of card to number its sequences; give fewer of ",
                RuleChanges::HOLDING,
                " or ",
                RuleChanges::CARDS,
                ", or take a ",
                Setting::SAMPLE
            )),
        }
    }

    /// The beginning after one more card, of this kind, that has come so many times before.
    fn extended(&self, mut beginning: Beginning, (kind, times): (u16, u8)) -> Option<Beginning> {
        let is_it = |&(other, count): &(u16, u8)| count == times && (other == kind || times == 0);
        *beginning.iter_mut().find(|card| is_it(card))? = (kind, times + 1);
        sort_few_by(&mut beginning, |a, b| b.cmp(a));
        (usize::from(times) < self.kinds[usize::from(kind)].0.most).then_some(beginning)
    }

    /// Nothing if there are too many beginnings.
    fn count_from(&mut self, beginning: Beginning, holdings: &[Holding]) -> Option<u128> {
        if let Some(&ways) = self.ways.get(&beginning) {
            return Some(ways);
        }
        let held = beginning.into_iter().filter(|&(_, times)| times > 0);
        let mut ways: u128 = 0;
        if held.clone().map(|(_, times)| usize::from(times)).sum::<usize>() == self.size {
            let cards = held.flat_map(|(kind, times)| {
                std::iter::repeat_n(self.kinds[usize::from(kind)].0.membership, times.into())
            });
            ways = Holding::are_met(holdings, cards).into();
        } else {
            let new = (0..).zip(&self.kinds).map(|(kind, &(_, cards))| {
                (
                    (kind, 0),
                    cards - held.clone().filter(|&(other, _)| other == kind).count() as u128,
                )
            });
            let next = held.clone().map(|card| (card, 1)).chain(new);
            for (card, choices) in next.filter(|&(_, choices)| choices > 0).collect_vec() {
                if let Some(longer) = self.extended(beginning, card) {
                    ways += choices * self.count_from(longer, holdings)?;
                }
            }
        }
        self.ways.insert(beginning, ways);
        (self.ways.len() <= MAX_BEGINNINGS).then_some(ways)
    }

    pub(super) fn count(&self) -> u128 {
        self.ways[&Beginning::default()]
    }

    /// Goes through a sequence card by card. `choose` is offered consecutive places in ascending order,
    /// with the ways to finish after any one of them, until it picks a place.
    fn walk(
        &self,
        mut choose: impl FnMut(usize, std::ops::Range<u32>, u128) -> Option<u32>,
    ) -> Option<[u32; MAX_SEARCHED]> {
        let (mut places, mut beginning) = ([0; MAX_SEARCHED], Beginning::default());
        for at in 0..self.size {
            let (held, mut start, mut runs) = (&places[..at], 0, &self.runs[..]);
            (places[at], beginning) = loop {
                let &(end, kind) = runs.first()?;
                let times = held.iter().filter(|&&place| place == start).count() as u8;
                let next_held = held.iter().copied().filter(|&place| place > start).min();
                let stop = if times > 0 { start + 1 } else { next_held.unwrap_or(end).min(end) };
                if let Some(longer) = self.extended(beginning, (kind, times))
                    && let Some(place) = choose(at, start..stop, self.ways[&longer])
                {
                    break (place, longer);
                }
                (start, runs) = (stop, &runs[usize::from(stop == end)..]);
            };
        }
        Some(places)
    }

    pub(super) fn at(&self, deals: &Deals, mut number: u128) -> Deal {
        // Where any card may follow any others, the places are the digits of the number.
        if let ([(Kind { most, .. }, cards)], Ok(mut number)) =
            (&self.kinds[..], u64::try_from(number))
            && *most == self.size
        {
            let mut places = [0; MAX_SEARCHED];
            for place in places[..self.size].iter_mut().rev() {
                (*place, number) = ((number % *cards as u64) as u32, number / *cards as u64);
            }
            return deals.deal_in_order(&places[..self.size]);
        }
        let places = self.walk(|_, places, each| {
            match number.checked_sub(places.len() as u128 * each) {
                Some(later) => number = later,
                None => {
                    let offset = number / each;
                    number -= offset * each;
                    return Some(places.start + offset as u32);
                }
            }
            None
        });
        deals.deal_in_order(&places.expect("the number is below the count")[..self.size])
    }

    /// Moves to the next sequence if only its last card changes, for the next of its kind.
    #[inline]
    pub(super) fn step(&self, deals: &Deals, deal: &mut Deal) -> bool {
        let (last, places) = (self.size - 1, &mut deal.places[..self.size]);
        // The places are in ascending order, so they stay so if the last copy moves on.
        let is_last = |&place: &u32| deals.cards()[place as usize] == deal.hand.cards[last];
        let at = places.iter().rposition(is_last).expect("it is in the hand");
        let next = places[at] + 1;
        let (end, kind) = self.runs[self.runs.partition_point(|&(end, _)| end < next)];
        let held = places.iter().filter(|&&place| place == next).count();
        let moves_on = next < end && held < self.kinds[usize::from(kind)].0.most;
        if moves_on {
            (places[at], deal.hand.cards[last]) = (next, deals.cards()[next as usize]);
        }
        moves_on
    }

    pub(super) fn number_of(&self, deals: &Deals, hand: &Hand) -> Option<u128> {
        let place = |card: &u32| Some(deals.cards().binary_search(card).ok()? as u32);
        let wanted: Vec<u32> = hand.iter().map(place).collect::<Option<_>>()?;
        let mut number: u128 = 0;
        (wanted.len() == self.size).then_some(())?;
        self.walk(|at, places, each| {
            number += u128::from(wanted[at].clamp(places.start, places.end) - places.start) * each;
            (places.contains(&wanted[at]) && each > 0).then_some(wanted[at])
        })?;
        Some(number)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequences_are_numbered_in_ascending_order() {
        for (deck, held) in
            [("0-3", None), ("1-2x2,3-5,6x3,9", None), ("1-5x2,7", Some("1-2:2-3,7"))]
        {
            let deals = Deals::new(&deck.parse().unwrap(), 4).unwrap();
            let holdings: Vec<Holding> = held.iter().map(|text| text.parse().unwrap()).collect();
            let all = Sequences::new(&deals, &holdings).unwrap();
            let mut count = 0;
            for cards in (0..4).map(|_| deals.cards().to_vec()).multi_cartesian_product() {
                let hand = Hand::in_order(&cards).unwrap();
                let counted = cards.iter().filter(|card| [2, 3, 7].contains(card)).count();
                let is_dealt = deals.rank(&hand.sorted()).is_some()
                    && (held.is_none() || (1..=2).contains(&counted));
                assert_eq!(all.number_of(&deals, &hand), is_dealt.then_some(count), "{hand}");
                if is_dealt {
                    let mut deal = all.at(&deals, count);
                    assert_eq!(deal.hand, hand);
                    assert!(!all.step(&deals, &mut deal) || deal == all.at(&deals, count + 1));
                    count += 1;
                }
            }
            assert_eq!(all.count(), count);
        }
    }
}
