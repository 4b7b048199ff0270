//! A small hand's distinct solutions under any rules, the easiest first.
//!
//! A solution costs what its core and its spare cards cost, whichever expression has it and whatever
//! the rules. So more extras, or a free order, can only add solutions, and only make a puzzle easier.

use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

use super::General;
use super::every::Lists;
use super::printed::{Line, Printed};
use super::tables::Spent;
use super::turns::Turn;
use crate::engine::cores::{FormId, Spare};
use crate::engine::forms::{
    Detail, ExtraStep, Measure, Pricing, SpareFinder, Spares, capped, traits,
};
use crate::error::Result;
use crate::game::{Moves, Ops, Position, Steps, Use, Value};

pub(crate) struct Listing<Amount> {
    /// Of every distinct solution.
    pub(crate) costs: Vec<i32>,
    /// Each of the [`traits`] that some solution has.
    pub(crate) traits: u8,
    /// As many as were asked for.
    pub(crate) printed: Printed,
    /// Another measure of the easiest.
    pub(crate) easiest: Amount,
}

/// An expression that has a core. The better to print sorts first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Witness {
    core: FormId,
    has_others: bool,
    cost: u64,
    step: u32,
}

/// What serves one puzzle after another.
#[derive(Default)]
pub(super) struct Memory {
    lists: Lists,
    finder: SpareFinder,
    /// For the last hand: the plainest way to use up each set of spare cards with no extra, if there is one.
    spares: FxHashMap<u8, Option<Spares>>,
}

impl General<'_> {
    /// For a hand that makes its target, which is above 0. The easiest solution also gets `another` measure.
    pub(crate) fn list<M: Measure>(
        &mut self,
        (hand, target): (&Position, u32),
        (pricing, another): (&impl Pricing, &M),
        detail: Detail,
    ) -> Result<Listing<M::Amount>> {
        let (game, mut has) = (self.exact.game, self.traits_by_rules(hand, target.into())?);
        let turn = Turn::take(game, hand.0.len(), self.exact.budget);
        let mut memory = self.memory.take().unwrap_or_default();
        let mut witnesses = self.witnesses((hand, target.into()), &mut memory)?;
        witnesses.sort_unstable();
        let cards = hand.cards().into_iter().flatten().sorted_unstable().collect_vec();
        let mut solutions: Vec<(i32, &[Witness])> = Vec::new();
        for of_core in witnesses.chunk_by(|a, b| a.core == b.core) {
            let (cost, shape) = memory.measure(of_core[0].core, (&cards, target), game, pricing);
            has |= shape & (traits::SMALL | traits::CHAIN);
            solutions.push((capped(cost), of_core));
        }
        let costs = solutions.iter().map(|&(cost, _)| cost).collect_vec();
        if detail != Detail::All {
            let least = costs.iter().min();
            solutions.retain(|(cost, _)| Some(cost) == least);
        }
        let (easiest, all) = memory.print(solutions);
        let printed = if detail == Detail::All { all } else { all.only_first() };
        let (easiest, _) = memory.measure(easiest, (&cards, target), game, another);
        self.memory = turn.is_none().then_some(memory);
        Ok(Listing { costs, traits: has, printed, easiest })
    }

    /// The traits that a solution has if there is one under narrower rules.
    fn traits_by_rules(&mut self, hand: &Position, target: Value) -> Result<u8> {
        let game = self.exact.game;
        let (steps, ops) =
            (if game.no_fractions() { game.steps } else { Steps::Integer }, game.ops);
        let sums = Ops { multiply: false, divide: false, ..ops };
        let narrower = [
            (traits::WHOLE, Moves { steps, ..game }),
            (traits::NO_DIVISION, Moves { ops: Ops { divide: false, ..ops }, ..game }),
            (traits::ADDITIVE, Moves { ops: sums, ..game }.with_only([])),
        ];
        narrower.into_iter().try_fold(0, |has, (kind, moves)| {
            let mut makes = |moves: Moves| self.exact.maker(&hand.0, moves, target);
            let is_made =
                moves == game || makes(moves.with_only([]))?.is_some() || makes(moves)?.is_some();
            Ok(has | (kind * u8::from(is_made)))
        })
    }

    fn witnesses(
        &mut self,
        (hand, target): (&Position, Value),
        memory: &mut Memory,
    ) -> Result<Vec<Witness>> {
        let (game, Memory { lists, spares, .. }) = (self.exact.game, memory);
        let (moves, mut all) = (Moves { usage: Use::All, ..game }, Vec::new());
        lists.clear();
        spares.clear();
        self.exact.start(&hand.0, moves)?;
        let least = if game.any_cards() { 1 } else { hand.0.len() };
        let choices =
            (least..=hand.0.len()).flat_map(|len| hand.0.iter().copied().combinations(len));
        for numbers in choices.unique() {
            let id = self.exact.search().tables.groups.of(&numbers, moves);
            let places = lists.every(&mut self.exact.ways, id, target);
            for at in places.map_err(|Spent| self.exact.gave_up(&hand.0))? {
                let (operand, step) = lists.made[at];
                let (cost, cores) =
                    (lists.steps.all[step as usize].cost, lists.forms.cores(operand.form));
                let has_others = cores.len() > 1;
                all.extend(cores.iter().map(|&core| Witness { core, has_others, cost, step }));
            }
        }
        Ok(all)
    }
}

impl Memory {
    /// A core's measure with that of its spare cards, and its traits.
    fn measure<M: Measure>(
        &mut self,
        core: FormId,
        (cards, target): (&[u32], u32),
        game: Moves,
        measure: &M,
    ) -> (M::Amount, u8) {
        let measured = self.lists.forms.measure(core, (cards, target), measure);
        let (mut amount, spare @ Spare { mask, .. }) = (measured.amount, measured.spare);
        if mask != 0 && !game.any_cards() {
            let find = || self.finder.find(&spare.cards().collect_vec(), game);
            amount += match *self.spares.entry(mask).or_insert_with(find) {
                Some(spares) => measure.spares(spares, self.lists.forms.is_sum(core)),
                None => measure.extra(ExtraStep::Spares(mask.count_ones() as u8)),
            };
        }
        (amount, measured.traits)
    }

    /// The solutions by cost and then by text, each in an expression that no earlier one has, and the
    /// first one's core.
    fn print(&mut self, solutions: Vec<(i32, &[Witness])>) -> (FormId, Printed) {
        let mut printed = Printed::default();
        printed.steps = std::mem::take(&mut self.lists.steps);
        let line = |(cost, witnesses): &(i32, &[Witness])| (*cost, printed.line(witnesses[0].step));
        let mut all = solutions.iter().map(line).enumerate().collect_vec();
        all.sort_unstable_by(|(a, (a_cost, a_line)), (b, (b_cost, b_line))| {
            let by_text = || printed.text(a_line).cmp(printed.text(b_line)).then(a.cmp(b));
            a_cost.cmp(b_cost).then_with(by_text)
        });
        let (easiest, mut taken) = (solutions[all[0].0].1[0].core, FxHashSet::default());
        let own = |(at, (_, first)): (usize, (i32, Line))| {
            let witnesses = solutions[at].1;
            if !witnesses[0].has_others {
                return first;
            }
            let free = witnesses.iter().find_map(|witness| {
                let line = printed.line(witness.step);
                taken.insert(printed.text(&line).to_owned()).then_some(line)
            });
            let mut line = free.unwrap_or(first);
            line.core = Some(self.lists.forms.name(witnesses[0].core).into());
            line
        };
        printed.lines = all.into_iter().map(own).collect();
        (easiest, printed)
    }
}
