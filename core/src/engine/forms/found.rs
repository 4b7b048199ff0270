//! Visits a puzzle's solutions: each form that makes the target, with its spare cards used up.

use super::form::{Form, FormId, FormKind, Forms, traits};
use super::measure::{Measure, Pricing, Spares, capped};
use super::search::FormSearch;
use super::spare::Known;
use crate::engine::fraction::{Fraction, Int};
use crate::engine::shape::Cards;
use crate::game::{MAX_CARDS, Symbol};

/// Something that keeps what it wants of each solution.
pub(super) trait Collector {
    fn add<I: Int, P: Pricing>(&mut self, found: &mut Found<'_, I, P>);
}

/// One thread's memory for a hand's spare cards.
#[derive(Default)]
pub(super) struct SpareMemory {
    known: Known,
    /// The symbols that use up the current spare cards, once some solution has needed them.
    suffix: Vec<Symbol>,
}

/// One solution, which has not been written out yet.
pub(super) struct Found<'a, I, P> {
    pub(super) cost: i32,
    /// The number of its cards that are not spare.
    pub(super) cards: usize,
    search: &'a FormSearch<'a, I, P>,
    id: FormId,
    form: &'a Form<I>,
    /// The cards that it must use up, if any, and how.
    spare: Option<(Cards, Spares)>,
    /// The traits of any way to use them up.
    spare_traits: u8,
    memory: &'a mut SpareMemory,
}

impl<I: Int, P: Pricing> Found<'_, I, P> {
    /// The traits that it has, with some way of using up its spare cards, and that are not `known`.
    #[inline(always)]
    pub(super) fn new_traits(&self, known: u8) -> u8 {
        self.search.new_traits(self.form, known) & self.spare_traits
    }

    /// Returns how many of the symbols are those of its spare cards.
    pub(super) fn spell(&mut self, out: &mut Vec<Symbol>) -> usize {
        let SpareMemory { known, suffix } = self.memory;
        // This searches inside a search. One side is always tabled, so no untabled form is lost.
        if let Some((cards, _)) = self.spare
            && suffix.is_empty()
        {
            self.search.spell_spares(cards, known, suffix);
        }
        self.search.spell(self.id, out);
        out.extend_from_slice(suffix);
        suffix.len()
    }

    pub(super) fn measure<M: Measure>(&self, measure: &M) -> M::Amount {
        let spares = self.spare.map(|(_, spares)| spares).unwrap_or_default();
        let mut total = measure.spares(spares, self.form.kind == FormKind::Sum);
        let mut pending = vec![(*self.form, true)];
        while let Some((form, last)) = pending.pop() {
            if form.kind != FormKind::Card {
                let len = form.len.into();
                let parts = self.search.parts::<MAX_CARDS>(&form, len);
                total += self.search.measure(&form, (&parts, len), last, measure);
                pending.extend(parts[..len].iter().map(|&(_, part)| (part, false)));
            }
        }
        total
    }
}

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    pub(super) fn collect(&self, memory: &mut SpareMemory, collector: &mut impl Collector) {
        memory.known.forget();
        for &(used, spare) in self.shape.parts(self.shape.all) {
            if self.may_make(used, self.goal.target) {
                self.collect_of(used, spare, memory, collector);
            }
        }
    }

    /// Collects the solutions whose form has exactly the cards `used`.
    #[inline(always)]
    fn collect_of(
        &self,
        used: Cards,
        spare: Cards,
        memory: &mut SpareMemory,
        collector: &mut impl Collector,
    ) {
        let target = Fraction::from(self.goal.target);
        let (mut used_up, mut spare_traits) = (None, traits::ALL);
        if spare.len() > 0 && !self.goal.moves.any_cards() {
            // Ask the smaller side first: it is cheaper, and usually says no.
            let mut possible = used.len() > spare.len();
            if !possible {
                self.forms(used, target, &mut |_, _| possible = true);
            }
            if !possible {
                return;
            }
            let Some(disposal) = self.disposal(spare, &mut memory.known) else { return };
            (used_up, spare_traits) = (Some((spare, disposal.spares)), disposal.traits);
        }
        memory.suffix.clear();
        let extra = used_up.map_or([0; 2], |(_, spares)| {
            [false, true].map(|after_sum| self.goal.pricing.spares(spares, after_sum))
        });
        self.solutions(used, &mut |id, form| {
            let cost =
                capped(i64::from(form.cost) + extra[usize::from(form.kind == FormKind::Sum)]);

            collector.add(&mut Found {
                cost,
                spare_traits,
                cards: used.len(),
                search: self,
                id,
                form,
                spare: used_up,
                memory,
            });
        });
    }
}
