//! What a [search](super::search) keeps while it works: needs, then hits, then probes, then rests.

use super::form::{FormId, FormKind, Way};
use crate::engine::fraction::{Fraction, Int};
use crate::game::Ops;

/// How a head joins a rest, to meet a need.
#[derive(Clone, Copy)]
pub(super) struct Join {
    pub(super) need: u32,
    pub(super) head: FormId,
    pub(super) kind: FormKind,
    pub(super) way: Way,
}

/// A value that a group is asked for.
#[derive(Clone, Copy)]
pub(super) struct Need<I> {
    pub(super) value: Fraction<I>,
    /// What it is wanted for. The first need has the kind `Card`, and is wanted for its own sake.
    pub(super) purpose: Join,
}

impl<I: Int> Need<I> {
    /// Whether a form with this head could be the rest that is wanted: in a form of the same kind,
    /// its head must come after the outer one.
    #[inline(always)]
    pub(super) fn admits(&self, kind: FormKind, head: FormId) -> bool {
        (kind != self.purpose.kind) | (head >= self.purpose.head)
    }

    /// For each [`Way`], whether a product with this head could meet it. Joining would turn the
    /// others away too, but only once all their rests had been found.
    #[inline(always)]
    pub(super) fn product_ways(&self, head: Fraction<I>, ops: Ops) -> [bool; 3] {
        let (idle_head, idle_rest) = (head.is_one(), self.value.equals(head));
        // Only a product without divisors is ever turned over.
        let turned =
            (self.purpose.kind == FormKind::Product) & (self.purpose.way == Way::InverseRest);
        let divide = ops.divide & !turned;
        [!idle_head & !idle_rest, divide & !idle_head, divide & !idle_rest]
    }
}

/// A head for which some look-ups passed the filter.
#[derive(Clone, Copy, Default)]
pub(super) struct Hit {
    pub(super) head: FormId,
    /// For each need from the last, a bit for its sum or product with the head, and then one for
    /// its difference or quotient. One look-up does for a quotient either way up.
    pub(super) passed: u32,
}

/// What one bit of a [`Hit`] stands for: the value that the rest must have, and how it would join.
#[derive(Clone, Copy)]
pub(super) struct Probe<I> {
    pub(super) join: Join,
    pub(super) value: Fraction<I>,
    /// The numbers of the forms in that value's bucket.
    pub(super) start: FormId,
    pub(super) end: FormId,
}

#[derive(Default)]
pub(super) struct Stacks<I> {
    pub(super) needs: Vec<Need<I>>,
    pub(super) hits: Vec<Hit>,
    pub(super) probes: Vec<Probe<I>>,
    /// Each rest that was found, after the number of its probe.
    pub(super) rests: Vec<(u32, FormId)>,
    /// Whether the forms that are asked for are whole solutions.
    pub(super) last: bool,
}
