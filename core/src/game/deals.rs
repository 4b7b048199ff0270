//! Every hand of a deck, numbered in ascending order, so that any range of them is reached directly.
//!
//! `ways[k][p]` counts the hands of `k` cards that use only the deck's places from `p` on. Of the
//! 495 classic hands, `ways[4][0] - ways[4][2]` = 495 - 210 = 285 start with a 1 or a 2, so hand
//! number 285 is the first that starts with a 3: `3 3 3 3`. Each further card is found the same way.

use std::ops::Range;

use itertools::Itertools;

use super::{Deck, Hand, MAX_SEARCHED, RuleChanges};
use crate::advice::Mention;
use crate::error::{Problem, Result, unmet};
use crate::text::{counted, grouped};

/// The most different cards in a deck whose hands are numbered.
const MAX_VALUES: u64 = 2_000_000;
const MAX_DEALS: u128 = 1 << 120;

/// A hand, and the place of each of its cards among the deck's different cards.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Deal {
    pub hand: Hand,
    pub places: [u32; MAX_SEARCHED],
}

impl From<Hand> for Deal {
    /// A hand from no deck. Only engines that share no tables may be given it.
    fn from(hand: Hand) -> Self {
        Self { hand, places: [0; MAX_SEARCHED] }
    }
}

/// All the hands of one size from one deck.
#[derive(Debug)]
pub struct Deals {
    size: usize,
    cards: Vec<u32>,
    /// The copies of each card; empty for an unlimited deck.
    copies: Vec<u64>,
    ways: Vec<Vec<u128>>,
    /// A hand's orders by its pattern of repeats. In an unlimited deck, that is its weight.
    orderings: Vec<u32>,
    /// The deals of all the hands.
    total: u128,
}

impl Deals {
    pub(crate) fn new(deck: &Deck, size: usize) -> Result<Self> {
        if size > MAX_SEARCHED {
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "hands of {size} cards are too large to search completely; choose 2 to {MAX_SEARCHED} "
                ),
                RuleChanges::CARDS,
                ", or draw larger hands with ",
                Mention::Job("dataset")
            ));
        }
        check_deck(deck, size)?;
        let mut deals = Self {
            size,
            cards: deck.iter().map(|(card, _)| card).collect(),
            copies: deck.iter().filter_map(|(_, copies)| copies).collect(),
            ways: Vec::new(),
            orderings: (0..1 << size >> 1).map(|repeats| orderings(size, repeats)).collect(),
            total: 0,
        };
        let physical: u64 = deals.copies.iter().sum();
        // No count of hands exceeds the count of deals, so this one check covers every sum of them.
        let all_deals = match deck.is_finite() {
            true => choose(physical, size),
            false => (deals.cards.len() as u128).checked_pow(size as u32),
        };
        let Some(total) = all_deals.filter(|&count| count <= MAX_DEALS) else {
            return Err(unmet!(
                Problem::TooLarge,
                format!(
                    "hands of {size} from the deck {deck} have too many deals to count exactly; choose a smaller "
                ),
                RuleChanges::DECK,
                " or ",
                RuleChanges::CARDS
            ));
        };
        deals.total = total;
        deals.count_ways();
        Ok(deals)
    }

    fn count_ways(&mut self) {
        let places = self.cards.len();
        self.ways = vec![vec![1; places + 1]];
        for k in 1..=self.size {
            let mut row: Vec<u128> = vec![0; places + 1];
            for place in (0..places).rev() {
                let taken = 1..=self.most_of(place).min(k);
                let starting_here: u128 = taken.map(|m| self.ways[k - m][place + 1]).sum();
                row[place] = row[place + 1] + starting_here;
            }
            self.ways.push(row);
        }
    }

    /// The most copies of a card that a hand can hold.
    pub(super) fn most_of(&self, place: usize) -> usize {
        self.copies.get(place).map_or(self.size, |&copies| copies.min(self.size as u64) as usize)
    }

    /// The copies of a card; nothing in an unlimited deck.
    pub(super) fn copies(&self, place: usize) -> Option<u64> {
        self.copies.get(place).copied()
    }

    /// The deals of all the hands.
    pub(super) fn total(&self) -> u128 {
        self.total
    }

    /// The hand with these places, in ascending order.
    pub(super) fn deal_at(&self, places: &[u32]) -> Deal {
        let mut deal = Deal::default();
        deal.hand.len = places.len() as u8;
        for (at, &place) in places.iter().enumerate() {
            (deal.places[at], deal.hand.cards[at]) = (place, self.cards[place as usize]);
        }
        deal
    }

    /// The hand with these places, in this order. The deal's own places are still ascending.
    pub(super) fn deal_in_order(&self, places: &[u32]) -> Deal {
        let mut deal = self.deal_at(places);
        deal.places[..places.len()].sort_unstable();
        deal
    }

    /// The ordered draws that give a hand in one order.
    pub(super) fn draws(&self, deal: &Deal) -> u128 {
        let runs = deal.places[..self.size].iter().dedup_with_count();
        let choices =
            runs.filter_map(|(taken, &place)| Some((taken, self.copies(place as usize)?)));
        choices
            .flat_map(|(taken, copies)| {
                (0..taken).map(move |gone| u128::from(copies) - gone as u128)
            })
            .product()
    }

    /// The ordered draws of all the hands.
    pub(super) fn all_draws(&self) -> Result<u128> {
        let orders: u128 =
            if self.copies.is_empty() { 1 } else { (1..=self.size as u128).product() };
        self.total.checked_mul(orders).filter(|&draws| draws <= MAX_DEALS).ok_or_else(|| {
            unmet!(
                Problem::TooLarge,
                "the deck has too many ordered draws to count exactly; choose a smaller ",
                RuleChanges::DECK,
                " or ",
                RuleChanges::CARDS
            )
        })
    }

    /// The number of cards in a hand.
    pub fn size(&self) -> usize {
        self.size
    }

    /// The deck's different cards, in ascending order.
    pub fn cards(&self) -> &[u32] {
        &self.cards
    }

    /// The number of hands.
    pub fn count(&self) -> u128 {
        self.count_of(self.size)
    }

    /// The number of smaller hands, of `size` cards, from the same deck.
    pub(crate) fn count_of(&self, size: usize) -> u128 {
        self.ways[size][0]
    }

    /// The last hand that holds the most copies of the largest cards: it bounds every value.
    pub(crate) fn largest(&self) -> Hand {
        self.unrank(self.count() - 1).hand
    }

    /// How often a hand is dealt: in ordered draws, or in combinations of a finite deck's cards.
    #[inline(always)]
    pub(crate) fn weight(&self, deal: &Deal) -> u128 {
        if self.copies.is_empty() {
            return self.orders(deal).into();
        }
        self.combinations(deal)
    }

    /// The number of different orders of a hand's cards.
    #[inline(always)]
    pub(crate) fn orders(&self, deal: &Deal) -> u32 {
        self.orderings[deal.hand.repeats()]
    }

    fn combinations(&self, deal: &Deal) -> u128 {
        let runs = deal.places[..self.size].iter().dedup_with_count();
        runs.map(|(taken, &place)| match (taken, self.copies[place as usize]) {
            (1, copies) => copies.into(),
            (_, copies) => choose(copies, taken).expect("no more than all the deals"),
        })
        .product()
    }

    /// A bound on [`Self::weight`].
    pub(crate) fn weight_bound(&self) -> f64 {
        let orders = orderings(self.size, 0).into();
        self.copies.iter().max().map_or(orders, |&most| (most as f64).powi(self.size as i32))
    }

    pub(crate) fn unrank(&self, rank: u128) -> Deal {
        self.unrank_of(self.size, rank)
    }

    /// The hand of `size` cards with this number, counted from 0.
    pub(crate) fn unrank_of(&self, size: usize, mut rank: u128) -> Deal {
        let mut deal = Deal::default();
        deal.hand.len = size as u8;
        let (mut filled, mut from) = (0, 0);
        while filled < size {
            let left = size - filled;
            let ways = &self.ways[left];
            let place =
                from + ways[from + 1..].partition_point(|&later| ways[from] - later <= rank);
            rank -= ways[from] - ways[place];
            // More copies of the smallest card sort first.
            let mut taken = self.most_of(place).min(left);
            while rank >= self.ways[left - taken][place + 1] {
                rank -= self.ways[left - taken][place + 1];
                taken -= 1;
            }
            deal.places[filled..filled + taken].fill(place as u32);
            deal.hand.cards[filled..filled + taken].fill(self.cards[place]);
            (filled, from) = (filled + taken, place + 1);
        }
        deal
    }

    /// The number of a hand, if the deck can deal it.
    pub(crate) fn rank(&self, hand: &Hand) -> Option<u128> {
        if hand.len() != self.size {
            return None;
        }
        let (mut rank, mut left, mut from) = (0, self.size, 0);
        for (taken, card) in hand.iter().dedup_with_count() {
            let place = self.cards.binary_search(card).ok()?;
            let most = self.most_of(place).min(left);
            if taken > most {
                return None;
            }
            rank += self.ways[left][from] - self.ways[left][place];
            rank += (taken + 1..=most).map(|more| self.ways[left - more][place + 1]).sum::<u128>();
            (left, from) = (left - taken, place + 1);
        }
        Some(rank)
    }

    /// The number of groups of `size` cards that use only the places after this one.
    pub(crate) fn count_after(&self, size: usize, place: usize) -> u128 {
        self.ways[size][place + 1]
    }

    /// How many groups of `size` cards come before those that start with the places `first`, and go
    /// on with `next` or a later one.
    pub(crate) fn rank_before(&self, size: usize, first: &[u32], next: u32) -> u128 {
        let greater = first
            .iter()
            .enumerate()
            .map(|(at, &place)| self.count_after(size - at, place as usize));
        let mut later: u128 = greater.sum();
        if (next as usize) < self.cards.len() {
            let (left, held) =
                (size - first.len(), first.iter().filter(|&&place| place == next).count());
            let taken = 0..=left.min(self.most_of(next as usize) - held);
            later += taken.map(|taken| self.count_after(left - taken, next as usize)).sum::<u128>();
        }
        self.count_of(size) - later
    }

    /// Whether the deck has the cards for two groups at once, each given by its places.
    #[inline(always)]
    pub(crate) fn holds_both(&self, a: &[u32], b: &[u32]) -> bool {
        let held = |group: &[u32], place: u32| {
            group.iter().filter(|&&other| other == place).count() as u64
        };
        self.copies.is_empty()
            || a.iter().all(|&place| held(a, place) + held(b, place) <= self.copies[place as usize])
    }

    /// Visits the hands of `size` cards that have these numbers, in order.
    #[inline(always)]
    pub(crate) fn visit_of(&self, size: usize, ranks: Range<u128>, mut visit: impl FnMut(&Deal)) {
        let mut deal = Deal::default();
        for offset in 0..(ranks.end - ranks.start) as u64 {
            if offset == 0 || !self.step(&mut deal) {
                deal = self.unrank_of(size, ranks.start + u128::from(offset));
            }
            visit(&deal);
        }
    }

    /// Visits the weights of these hands in order, each with a number of hands in a row that have it.
    pub(crate) fn visit_weights(&self, ranks: Range<u128>, mut visit: impl FnMut(u128, usize)) {
        let (last, mut rank, mut deal) = (self.size - 1, ranks.start, Deal::default());
        while rank < ranks.end {
            if rank == ranks.start || !self.step(&mut deal) {
                deal = self.unrank(rank);
            }
            // The last card moves on alone, and changes no weight while it repeats none.
            let place = deal.places[last] as usize;
            let most = (ranks.end - rank).min((self.cards.len() - place) as u128) as usize;
            let hands = match self.copies.get(place..place + most) {
                _ if deal.places[last - 1] == deal.places[last] => 1,
                Some(copies) => copies.iter().take_while(|&&other| other == copies[0]).count(),
                None => most,
            };
            visit(self.weight(&deal), hands);
            deal.places[last] += hands as u32 - 1;
            rank += hands as u128;
        }
    }

    /// Moves to the next hand if only the last card or two change, which is nearly always so.
    #[inline(always)]
    pub(super) fn step(&self, deal: &mut Deal) -> bool {
        let last = deal.hand.len() - 1;
        let next = |position: usize| {
            let place = deal.places[position] + 1;
            self.cards.get(place as usize).map(|&card| (place, card))
        };
        if let Some((place, card)) = next(last) {
            (deal.places[last], deal.hand.cards[last]) = (place, card);
        } else if let Some((place, card)) =
            next(last - 1).filter(|&(place, _)| self.most_of(place as usize) > 1)
        {
            deal.places[last - 1..=last].fill(place);
            deal.hand.cards[last - 1..=last].fill(card);
        } else {
            return false;
        }
        true
    }
}

/// Refuses a deck with too many different cards, or with too few for a hand.
pub(super) fn check_deck(deck: &Deck, size: usize) -> Result<()> {
    if deck.values() > MAX_VALUES {
        return Err(unmet!(
            Problem::TooLarge,
            format!(
                "the deck {deck} has {} different cards, and the limit is {}; choose a smaller ",
                grouped(deck.values()),
                grouped(MAX_VALUES)
            ),
            RuleChanges::DECK
        ));
    }
    let physical: u64 = deck.iter().take(size).filter_map(|(_, copies)| copies).sum();
    if deck.is_finite() && physical < size as u64 {
        return Err(unmet!(
            Problem::BadSetting,
            format!(
                "the deck {deck} has {}, too few for a hand of {size}; add cards to ",
                counted(physical, "card")
            ),
            RuleChanges::DECK,
            " or lower ",
            RuleChanges::CARDS
        ));
    }
    Ok(())
}

/// The number of orders in which a hand with this pattern of repeats can be drawn.
fn orderings(size: usize, repeats: usize) -> u32 {
    let (mut count, mut run): (u32, u32) = (1, 1);
    for i in 1..size {
        run = if repeats >> (i - 1) & 1 == 1 { run + 1 } else { 1 };
        count = count * (i as u32 + 1) / run;
    }
    count
}

pub(super) fn choose(from: u64, taken: usize) -> Option<u128> {
    (0..taken as u64).try_fold(1_u128, |ways, i| {
        Some(ways.checked_mul(from.saturating_sub(i).into())? / u128::from(i + 1))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deals(deck: &str, size: usize) -> Deals {
        Deals::new(&deck.parse().unwrap(), size).unwrap()
    }

    #[test]
    fn the_worked_example_holds() {
        assert_eq!(*deals("1-9", 4).unrank(285).hand, [3, 3, 3, 3]);
    }

    #[test]
    fn numbering_and_weights_match_dealing_every_hand() {
        for (text, size) in [("0-4", 4), ("1-3x2,5,7x4", 5), ("1-6x1", 6), ("7", 8), ("1x3,2-4", 2)]
        {
            let deck: Deck = text.parse().unwrap();
            let cards = deck
                .iter()
                .flat_map(|(card, copies)| vec![card; copies.unwrap_or(1) as usize])
                .collect_vec();
            let draws = match deck.is_finite() {
                true => cards.into_iter().combinations(size).collect_vec(),
                false => vec![cards; size].into_iter().multi_cartesian_product().collect(),
            };
            let expected =
                draws.iter().map(|draw| Hand::new(draw).unwrap()).sorted().dedup_with_count();
            let deals = deals(text, size);
            let mut found = Vec::new();
            deals.visit_of(size, 0..deals.count(), |deal| found.push(*deal));
            itertools::assert_equal(
                found.iter().map(|deal| (deals.weight(deal) as usize, deal.hand)),
                expected,
            );
            let mut weights = Vec::new();
            deals.visit_weights(1.min(deals.count() - 1)..deals.count(), |weight, hands| {
                weights.extend(vec![weight; hands])
            });
            itertools::assert_equal(
                weights,
                found[1.min(found.len() - 1)..].iter().map(|deal| deals.weight(deal)),
            );
            for (rank, deal) in (0..).zip(found) {
                assert_eq!((deals.unrank(rank), deals.rank(&deal.hand)), (deal, Some(rank)));
            }
        }
    }

    #[test]
    fn a_hand_that_the_deck_cannot_deal_has_no_number() {
        for cards in [&[1, 1, 1][..], &[1, 2, 9], &[1, 2]] {
            assert_eq!(deals("1-4x2", 3).rank(&Hand::new(cards).unwrap()), None);
        }
    }

    #[test]
    fn counts_pass_64_bits() {
        let deals = deals("1-2000", 8);
        assert_eq!(deals.count(), choose(2007, 8).unwrap());
        assert!(deals.count() > u64::MAX.into());
        assert_eq!(*deals.largest(), [2000; 8]);
    }
}
