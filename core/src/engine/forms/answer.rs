//! One puzzle's solutions: the cost of each, what they call for, and the cheapest in order.

use std::ops::Range;

use super::form::traits;
use super::found::{Collector, Found};
use super::measure::{Measure, Pricing};
use super::spell::Plainest;
use crate::engine::fraction::Int;
use crate::game::{Hand, Solution, Symbol};

/// Which solutions to list.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Detail {
    #[default]
    Easiest,
    /// The easiest in which no sum or product has two built parts, if there is one.
    EasiestChain,
    All,
}

/// A listed solution.
#[derive(Clone)]
struct Ranked {
    cost: i32,
    /// How many were found before it.
    found: u32,
    /// How many of its symbols, at the end, use up spare cards.
    spare: u8,
    symbols: Range<usize>,
}

/// The solutions of one puzzle. The default is that of an unsolvable one.
#[derive(Clone, Default)]
pub struct Answer {
    hand: Hand,
    detail: Detail,
    costs: Vec<i32>,
    /// Each trait that some solution has.
    traits: u8,
    fewest_cards: usize,
    easiest: Plainest,
    ranked: Vec<Ranked>,
    symbols: Vec<Symbol>,
}

impl Answer {
    /// The cost of every distinct solution, in no order.
    #[inline]
    pub(crate) fn costs(&self) -> &[i32] {
        &self.costs
    }

    /// The fewest cards that make the target, if there is a solution and any of the cards will do.
    #[inline]
    pub(crate) fn fewest_cards(&self) -> Option<usize> {
        (!self.costs.is_empty()).then_some(self.fewest_cards)
    }

    /// Each of the [`traits`] that some solution has.
    #[inline]
    pub(crate) fn traits(&self) -> u8 {
        self.traits
    }

    /// As many as the [`Detail`] asked for, easiest first.
    #[inline]
    pub fn listed(&self) -> impl Iterator<Item = Solution<'_>> {
        self.ranked.iter().map(|ranked| Solution {
            hand: &self.hand,
            symbols: &self.symbols[ranked.symbols.clone()],
        })
    }

    /// The same without their spare cards, if all are listed.
    pub(crate) fn cores(&self) -> impl Iterator<Item = Solution<'_>> {
        self.listed().zip(&self.ranked).map(|(Solution { hand, symbols }, ranked)| Solution {
            hand,
            symbols: &symbols[..symbols.len() - usize::from(ranked.spare)],
        })
    }

    #[inline]
    pub fn easiest(&self) -> Option<Solution<'_>> {
        self.listed().next()
    }

    pub(super) fn start(&mut self, hand: &Hand, detail: Detail) {
        self.hand = *hand;
        self.detail = detail;
        self.costs.clear();
        self.traits = 0;
        self.fewest_cards = hand.len();
        self.easiest.clear();
        self.ranked.clear();
        self.symbols.clear();
    }

    /// Puts the listed solutions in order.
    pub(super) fn finish(&mut self) {
        let Self { hand, detail, easiest, ranked, symbols, .. } = self;
        if *detail == Detail::All {
            let of = |ranked: &Ranked| &symbols[ranked.symbols.clone()];
            ranked.sort_unstable_by(|a, b| {
                a.cost.cmp(&b.cost).then_with(|| Solution::order(hand, of(a), of(b)))
            });
        } else if !easiest.symbols.is_empty() {
            std::mem::swap(symbols, &mut easiest.symbols);
            ranked.push(Ranked { cost: 0, found: 0, spare: 0, symbols: 0..symbols.len() });
        }
    }
}

impl Collector for Answer {
    #[inline(always)]
    fn add<I: Int, P: Pricing>(&mut self, found: &mut Found<'_, I, P>) {
        let cost = found.cost;
        self.costs.push(cost);
        self.traits |= found.new_traits(self.traits);
        self.fewest_cards = self.fewest_cards.min(found.cards);
        if self.detail == Detail::All {
            let (start, before) = (self.symbols.len(), self.ranked.len() as u32);
            let spare = found.spell(&mut self.symbols) as u8;
            self.ranked.push(Ranked {
                cost,
                found: before,
                spare,
                symbols: start..self.symbols.len(),
            });
        } else if self.easiest.admits(cost.into())
            && (self.detail == Detail::Easiest
                || found.new_traits(!traits::CHAIN) & traits::CHAIN != 0)
        {
            self.easiest.consider(&self.hand, cost.into(), |out| _ = found.spell(out));
        }
    }
}

/// Collects an answer with every solution, and another measure of each.
pub(super) struct Measuring<'a, M: Measure> {
    answer: &'a mut Answer,
    measure: &'a M,
    amounts: Vec<M::Amount>,
}

impl<'a, M: Measure> Measuring<'a, M> {
    pub(super) fn start(answer: &'a mut Answer, hand: &Hand, measure: &'a M) -> Self {
        answer.start(hand, Detail::All);
        Self { answer, measure, amounts: Vec::new() }
    }

    /// The amounts, easiest solution first.
    pub(super) fn finish(mut self) -> Vec<M::Amount> {
        self.answer.finish();
        let amount = |ranked: &Ranked| std::mem::take(&mut self.amounts[ranked.found as usize]);
        self.answer.ranked.iter().map(amount).collect()
    }
}

impl<M: Measure> Collector for Measuring<'_, M> {
    fn add<I: Int, P: Pricing>(&mut self, found: &mut Found<'_, I, P>) {
        self.answer.add(found);
        self.amounts.push(found.measure(self.measure));
    }
}
