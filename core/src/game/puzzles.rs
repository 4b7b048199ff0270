//! The puzzles that a job takes: each of some hands with each of some targets.
//!
//! A puzzle's number is its hand's number times the number of targets, plus its target's position.
//! Where the target is drawn from a finite deck, a hand that holds every copy leaves a gap.

use itertools::Itertools;

use super::dealer::Sampling;
use super::{Deal, Hand, Puzzle, RuleChanges, Rules, Selection, Targets};
use crate::advice::Setting;
use crate::error::{Error, Problem, Result, unmet};

pub struct Puzzles {
    pub hands: Selection,
    pub targets: Targets,
    /// The deck's copies of each target, if it is drawn from a finite deck. Otherwise empty.
    copies: Vec<u64>,
}

impl Puzzles {
    pub fn new(rules: &Rules, targets: &Targets, sampling: Option<Sampling>) -> Result<Self> {
        let (hands, targets) = (Selection::new(rules, sampling)?, rules.in_play(targets)?);
        let cards = rules.deck.iter().filter(|&(card, _)| targets.position(card).is_some());
        let copies = match rules.draws_target {
            true => cards.filter_map(|(_, copies)| copies).collect(),
            false => Vec::new(),
        };
        if !copies.is_empty() && hands.deals.total() == 1 {
            return Err(unmet!(
                Problem::BadSetting,
                format!("a hand takes the whole deck {}, and leaves no card for ", rules.deck),
                RuleChanges::DRAW_TARGET,
                "; choose a larger ",
                RuleChanges::DECK,
                " or fewer ",
                RuleChanges::CARDS
            ));
        }
        Ok(Self { hands, targets, copies })
    }

    /// How many numbers there are, gaps included.
    pub fn count(&self) -> Result<u128> {
        self.hands.count().checked_mul(self.targets.len() as u128).ok_or_else(too_many)
    }

    /// Refuses puzzles whose deals cannot be added up over all the targets.
    pub fn check_deals(&self) -> Result<()> {
        let deals = self.hands.sampling().map_or(self.hands.total, |some| some.deals.into());
        deals.checked_mul(self.all_copies()).map(drop).ok_or_else(too_many)
    }

    /// A bound on the deals of one puzzle.
    pub fn weight_bound(&self) -> f64 {
        let hand = self.hands.sampling().map_or_else(|| self.hands.deals.weight_bound(), |_| 1.0);
        hand * self.copies.iter().copied().max().unwrap_or(1) as f64
    }

    /// Whether a hand can hold some of a target's copies.
    #[inline(always)]
    pub fn are_limited(&self) -> bool {
        !self.copies.is_empty()
    }

    /// The ways to get the target at this position, before any hand is dealt.
    #[inline(always)]
    pub fn copies(&self, position: u32) -> u64 {
        self.copies.get(position as usize).copied().unwrap_or(1)
    }

    /// The same for all the targets together.
    pub fn all_copies(&self) -> u128 {
        match self.are_limited() {
            true => self.copies.iter().copied().map(u128::from).sum(),
            false => self.targets.len() as u128,
        }
    }

    /// The ways to get it once this hand is dealt. With none, there is no such puzzle.
    #[inline(always)]
    pub fn copies_left(&self, hand: &Hand, position: u32) -> u64 {
        if !self.are_limited() {
            return 1;
        }
        let target = self.targets.at(position);
        self.copies(position) - hand.iter().filter(|&&card| card == target).count() as u64
    }

    /// The position of each target that a hand takes copies of, and how many it takes.
    pub fn taken_by(&self, hand: &Hand) -> impl Iterator<Item = (u32, u64)> {
        let cards = self.are_limited().then(|| hand.iter().copied().sorted_unstable());
        let held = cards.into_iter().flatten().dedup_with_count();
        held.filter_map(|(taken, card)| Some((self.targets.position(card)?, taken as u64)))
    }

    /// The positions of the targets that a hand leaves no copy of.
    pub fn exhausted(&self, hand: &Hand) -> impl Iterator<Item = u32> {
        let all_taken = self.taken_by(hand).filter(|&(at, taken)| taken == self.copies(at));
        all_taken.map(|(position, _)| position)
    }

    pub fn hand_number(&self, number: u128) -> u128 {
        number / self.targets.len() as u128
    }

    /// The hand and the target with this number; nothing for a gap.
    pub fn at(&self, number: u128) -> Option<(Deal, u32)> {
        let hand = self.hand_number(number);
        let (deal, position) =
            (self.hands.at(hand), (number - hand * self.targets.len() as u128) as u32);
        (self.copies_left(&deal.hand, position) > 0).then(|| (deal, self.targets.at(position)))
    }

    pub fn number_of(&self, puzzle: &Puzzle) -> Option<u128> {
        let (hand, position) =
            (self.hands.number_of(&puzzle.hand)?, self.targets.position(puzzle.target)?);
        (self.copies_left(&puzzle.hand, position) > 0)
            .then(|| hand * self.targets.len() as u128 + u128::from(position))
    }
}

fn too_many() -> Error {
    unmet!(
        Problem::TooLarge,
        "these rules have over 2^128 puzzles or deals, too many to count; choose fewer ",
        Setting::TARGETS,
        " or a smaller ",
        RuleChanges::DECK
    )
}
