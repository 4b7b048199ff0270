//! Turns a search's probes into forms.
//!
//! The buckets of many probes are read together, since large tables are mostly not in the cache.
//! Each rest in them is then joined to its heads, innermost first. A sum or product is checked for
//! idle groups and costed once, when it has all its parts.

use std::hint::{black_box, select_unpredictable};

use super::form::{FormId, FormKind, FormOutline, Forms, for_outline};
use super::measure::Pricing;
use super::need::{Join, Need, Probe, Stacks};
use super::search::{FormSearch, UNTABLED, Visit};
use crate::engine::fraction::Int;

impl<I: Int, P: Pricing> FormSearch<'_, I, P> {
    /// Finds the rests in each probe's bucket, then builds what they lead to.
    #[inline(never)]
    pub(super) fn follow_up(&self, stacks: &mut Stacks<I>, visit: &mut Visit<'_, I>) {
        let Stacks { needs, probes, rests, last, .. } = stacks;
        let found = self.find_rests(probes, rests);
        for &(probe, rest) in &rests[..found] {
            self.complete(probes[probe as usize].join, rest, needs, *last, visit);
        }
        probes.clear();
    }

    /// Lists the forms that have a probe's value and come after its head. Returns how many there are.
    #[inline(never)]
    fn find_rests(&self, probes: &[Probe<I>], rests: &mut Vec<(u32, FormId)>) -> usize {
        // A bucket that passed the filter has forms. Reading each one's ends first, with no branch
        // on what is there, lets their cache misses overlap.
        let (mut most, mut ends) = (0, 0);
        for probe in probes {
            let forms = self.tables.span(probe.start..probe.end);
            most += forms.len();
            ends ^= forms[0].head ^ forms[forms.len() / 2].head ^ forms[forms.len() - 1].head;
        }
        black_box(ends);
        if rests.len() < most {
            rests.resize(most, (0, 0));
        }
        let (rests, mut count) = (&mut rests[..], 0);
        for (at, &Probe { join, value, start, end }) in (0..).zip(probes) {
            for (id, rest) in (start..).zip(self.tables.span(start..end)) {
                let in_order =
                    join.head <= select_unpredictable(rest.kind == join.kind, rest.head, id);
                rests[count] = (at, id);
                count += usize::from(in_order & rest.value.equals(value));
            }
        }
        count
    }

    /// Joins a rest to its head, that to the head that needed it, and so on up to a solution.
    #[inline(always)]
    fn complete(
        &self,
        mut join: Join,
        mut id: FormId,
        needs: &[Need<I>],
        last: bool,
        visit: &mut Visit<'_, I>,
    ) {
        for (next_id, cell) in (UNTABLED..).zip(&self.memory.untabled) {
            let (head, rest) = (self.tables.get(join.head), self.get(id));
            let next = needs[join.need as usize].purpose;
            let outermost = next.kind == FormKind::Card;
            for_outline!(rest.outline_around(join.kind), |outline, N| {
                let Some(mut form) = self.join(outline, join.way, (join.head, head), (id, &rest))
                else {
                    return;
                };
                if next.kind != outline.kind {
                    let Some(cost) = self.close_as::<N>(&form, outline, last & outermost) else {
                        return;
                    };
                    form.cost = cost;
                }
                cell.set(form);
            });
            if outermost {
                return visit(next_id, &cell.get());
            }
            (id, join) = (next_id, next);
        }
    }
}
