//! The hands that a job takes from a deck: all, those that meet some holdings, or a sample of either.
//!
//! They are numbered from 0 without gaps, so shards and chunks are ranges, whichever it is.

use std::ops::Range;

use itertools::Itertools;

use super::dealer::{Dealer, Sampling};
use super::sequences::Sequences;
use super::ways::{Piles, Ways};
use super::{Deal, Deals, Hand, MAX_SEARCHED, RuleChanges, Rules};
use crate::advice::Setting;
use crate::error::{Problem, Result, unmet};

pub struct Selection {
    pub deals: Deals,
    numbering: Numbering,
    /// Whether a hand is a sequence.
    pub in_order: bool,
    /// The deals of all the deck's hands.
    pub(super) total: u128,
}

enum Numbering {
    /// A hand's number is its rank in the deck.
    Whole,
    /// In ascending order. Each of the deck's different cards is a pile.
    Held(Ways),
    /// In ascending order, where a hand is a sequence.
    Sequences(Sequences),
    /// In the order dealt, perhaps with repeats.
    Dealt(Box<Dealer>),
}

impl Piles for Deals {
    fn ways_to_take(&self, place: usize, taken: usize, _: usize) -> u128 {
        (taken <= self.most_of(place)).into()
    }
}

impl Selection {
    pub(crate) fn new(rules: &Rules, sampling: Option<Sampling>) -> Result<Self> {
        let (deals, holdings) = (Deals::new(&rules.deck, rules.cards)?, &rules.holdings);
        let (cards, in_order) = (deals.cards().iter().copied(), rules.moves.in_order());
        let total = if in_order { deals.all_draws()? } else { deals.total() };
        let numbering = match sampling {
            Some(Sampling { deals: 0, .. }) => {
                return Err(unmet!(
                    Problem::BadSetting,
                    "a sample of 0 deals says nothing; try ",
                    Setting::SAMPLE.to(10_000)
                ));
            }
            Some(sampling) => Numbering::Dealt(Box::new(Dealer::new(&deals, holdings, sampling)?)),
            None if in_order => Numbering::Sequences(Sequences::new(&deals, holdings)?),
            None if holdings.is_empty() => Numbering::Whole,
            None => Numbering::Held(Ways::new(&deals, cards, holdings, rules.cards)?),
        };
        let is_empty = match &numbering {
            Numbering::Whole => false,
            Numbering::Held(ways) => ways.count() == 0,
            Numbering::Sequences(all) => all.count() == 0,
            Numbering::Dealt(dealer) => dealer.ways.count() == 0,
        };
        if is_empty {
            return Err(unmet!(
                Problem::BadSetting,
                format!(
                    "no hand of {} cards from {} holds {}; change ",
                    rules.cards,
                    rules.deck,
                    holdings.iter().map(|holding| holding.describe()).format(" and ")
                ),
                RuleChanges::HOLDING
            ));
        }
        Ok(Self { deals, numbering, in_order, total })
    }

    pub fn count(&self) -> u128 {
        match &self.numbering {
            Numbering::Whole => self.deals.count(),
            Numbering::Held(ways) => ways.count(),
            Numbering::Sequences(all) => all.count(),
            Numbering::Dealt(dealer) => dealer.sampling.deals.into(),
        }
    }

    /// How many different groups of this size the deck has, roughly.
    pub(crate) fn groups_of(&self, size: usize) -> f64 {
        let orders = (self.deals.cards().len() as f64).powi(size as i32);
        if self.in_order { orders } else { self.deals.count_of(size) as f64 }
    }

    /// Whether it is every hand of the deck, so that a hand's number is its rank.
    pub fn is_whole(&self) -> bool {
        matches!(self.numbering, Numbering::Whole)
    }

    #[inline(always)]
    pub fn sampling(&self) -> Option<Sampling> {
        if let Numbering::Dealt(dealer) = &self.numbering { Some(dealer.sampling) } else { None }
    }

    /// The deals that a hand stands for. In a sample, that is one.
    #[inline(always)]
    pub fn weight(&self, deal: &Deal) -> u128 {
        match self.numbering {
            Numbering::Whole | Numbering::Held(_) => self.deals.weight(deal),
            Numbering::Sequences(_) => self.deals.draws(deal),
            Numbering::Dealt(_) => 1,
        }
    }

    pub fn at(&self, number: u128) -> Deal {
        match &self.numbering {
            Numbering::Whole => self.deals.unrank(number),
            Numbering::Dealt(dealer) => dealer.deal(&self.deals, number as u64, self.in_order),
            Numbering::Sequences(all) => all.at(&self.deals, number),
            Numbering::Held(ways) => {
                let (mut places, mut filled) = ([0; MAX_SEARCHED], 0);
                ways.unrank(&self.deals, number, |place, taken| {
                    places[filled..filled + taken].fill(place as u32);
                    filled += taken;
                });
                self.deals.deal_at(&places[..filled])
            }
        }
    }

    /// The number of a hand, if it has exactly one.
    pub fn number_of(&self, hand: &Hand) -> Option<u128> {
        if let Numbering::Sequences(all) = &self.numbering {
            return all.number_of(&self.deals, hand);
        }
        let rank = self.deals.rank(hand)?;
        let numbers = self.numbers_among(rank..rank + 1)?;
        (!numbers.is_empty()).then_some(numbers.start)
    }

    /// The numbers of its hands among these ranks of the deck. A sample's are no range.
    pub(crate) fn numbers_among(&self, ranks: Range<u128>) -> Option<Range<u128>> {
        let Numbering::Held(ways) = &self.numbering else {
            return self.is_whole().then_some(ranks);
        };
        let before = |rank: u128| match rank < self.deals.count() {
            true => ways.rank(&self.deals, &self.deals.unrank(rank).places[..self.deals.size()]),
            false => ways.count(),
        };
        Some(before(ranks.start)..before(ranks.end))
    }

    /// Ranks of the deck that cover the hands with these numbers.
    pub(crate) fn ranks_around(&self, numbers: &Range<u128>) -> Range<u128> {
        let rank = |number: u128| self.rank_of(&self.at(number));
        match self.numbering {
            Numbering::Whole => numbers.clone(),
            _ if numbers.is_empty() => 0..0,
            Numbering::Held(_) => rank(numbers.start)..rank(numbers.end - 1) + 1,
            Numbering::Sequences(_) | Numbering::Dealt(_) => 0..self.deals.count(),
        }
    }

    /// The rank in the deck of one of its hands.
    pub(crate) fn rank_of(&self, deal: &Deal) -> u128 {
        self.deals.rank(&deal.hand).expect("the hand is from this deck")
    }

    /// Visits the hands with these numbers, in order.
    #[inline(always)]
    pub fn visit(&self, numbers: Range<u128>, mut visit: impl FnMut(&Deal)) {
        let mut deal = Deal::default();
        for offset in 0..(numbers.end - numbers.start) as u64 {
            if offset == 0 || !self.step(&mut deal) {
                deal = self.at(numbers.start + u128::from(offset));
            }
            visit(&deal);
        }
    }

    /// Moves to the next hand, if that is quick.
    #[inline(always)]
    fn step(&self, deal: &mut Deal) -> bool {
        let follows_the_deck = match &self.numbering {
            Numbering::Whole => true,
            Numbering::Held(ways) => ways.is_like_next(deal.places[deal.hand.len() - 1] as usize),
            Numbering::Sequences(all) => return all.step(&self.deals, deal),
            Numbering::Dealt(_) => false,
        };
        follows_the_deck && self.deals.step(deal)
    }

    /// Visits the weights of these hands in order, each with a number of hands in a row that have it.
    pub fn visit_weights(&self, numbers: Range<u128>, mut visit: impl FnMut(u128, usize)) {
        match self.numbering {
            Numbering::Whole => self.deals.visit_weights(numbers, visit),
            Numbering::Held(_) | Numbering::Sequences(_) => {
                self.visit(numbers, |deal| visit(self.weight(deal), 1))
            }
            Numbering::Dealt(_) => visit(1, (numbers.end - numbers.start) as usize),
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn rules(deck: &str, size: usize, holdings: &[String]) -> Rules {
        let rules = Rules::default().with_deck(deck).unwrap().with_cards(size).unwrap();
        rules.with_holdings(holdings).unwrap()
    }

    fn hands(selection: &Selection) -> Vec<Deal> {
        let mut found = Vec::new();
        selection.visit(0..selection.count(), |deal| found.push(*deal));
        found
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn held_hands_are_those_that_a_filter_keeps(
            deck in prop::sample::select(vec!["0-7", "1-3x2,4,5x4,7-8x3", "2-9x1"]),
            size in 2..=5usize,
            holdings in prop::collection::vec((0..3usize, 0..3usize, 0..8u32, 0..4u32, 0..12u32), 1..4),
        ) {
            let text = holdings.iter().map(|(least, more, first, wide, other)| {
                format!("{least}-{}:{first}-{},{other}", least + more, first + wide)
            });
            let passes = |deal: &&Deal| holdings.iter().all(|&(least, more, first, wide, other)| {
                let held = deal.hand.iter().filter(|&&card| (first..=first + wide).contains(&card) || card == other);
                (least..=least + more).contains(&held.count())
            });
            let all = hands(&Selection::new(&rules(deck, size, &[]), None).unwrap());
            let expected = all.iter().filter(passes).copied().collect_vec();
            let selection = Selection::new(&rules(deck, size, &text.collect_vec()), None);
            prop_assert_eq!(selection.is_err(), expected.is_empty());
            if let Ok(selection) = selection {
                prop_assert_eq!(&hands(&selection), &expected);
                for deal in &all {
                    let number = expected.iter().position(|other| other == deal).map(|at| at as u128);
                    prop_assert_eq!(selection.number_of(&deal.hand), number);
                    prop_assert!(number.is_none_or(|number| selection.at(number) == *deal));
                }
            }
        }
    }

    #[test]
    fn a_sample_deals_each_hand_as_often_as_the_deck_does() {
        for (deck, holdings) in [
            ("1-5", vec![]),
            ("1-2x3,3,4x2,5-6x4", vec![]),
            ("1-6", vec!["1-2:2-3,6".to_owned()]),
            ("1-4x2,5-7x3", vec!["1-3:5-7".to_owned(), "0-1:1,6".to_owned()]),
        ] {
            let rules = rules(deck, 3, &holdings);
            let sample = Selection::new(&rules, Some(Sampling { deals: 60_000, seed: 1 })).unwrap();
            let (mut seen, all) = (
                hands(&sample).into_iter().map(|deal| deal.hand).counts(),
                Selection::new(&rules, None).unwrap(),
            );
            let deals: u128 = hands(&all).iter().map(|deal| all.weight(deal)).sum();
            let deviation = |deal: &Deal| {
                let expected = 60_000.0 * all.weight(deal) as f64 / deals as f64;
                (seen.remove(&deal.hand).unwrap_or(0) as f64 - expected).powi(2) / expected
            };
            let chi_squared: f64 = hands(&all).iter().map(deviation).sum();
            // Four standard deviations above the mean.
            let freedom = (all.count() - 1) as f64;
            assert!(
                seen.is_empty() && chi_squared < freedom + 4.0 * (2.0 * freedom).sqrt(),
                "{deck}"
            );
        }
    }

    #[test]
    fn rare_hands_of_a_huge_deck_are_reached_at_once() {
        let rules = rules("1-1000", 8, &["7:1-2".to_owned(), "1:999-1000".to_owned()]);
        assert_eq!(hands(&Selection::new(&rules, None).unwrap()).len(), 16);
        let sample = Selection::new(&rules, Some(Sampling { deals: 50, seed: 0 })).unwrap();
        assert!(hands(&sample).iter().all(|deal| deal.hand[6] <= 2 && deal.hand[7] >= 999));
    }

    #[test]
    fn a_seeds_deals_are_pinned() {
        let first = |deck: &str, size: usize, holdings: &[String]| {
            let sampling = Some(Sampling { deals: 2, seed: 7 });
            let sample = Selection::new(&rules(deck, size, holdings), sampling).unwrap();
            hands(&sample).iter().map(|deal| deal.hand).join(", ")
        };
        assert_eq!(
            first("1-1000", 8, &[]),
            "156 206 306 376 551 639 740 905, 241 443 443 473 614 676 851 938"
        );
        assert_eq!(
            first("1-10x2,25,50,75,100", 6, &["2:25-100".to_owned()]),
            "2 4 5 9 75 100, 2 3 5 10 25 75"
        );
    }
}
