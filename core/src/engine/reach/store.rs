//! Tables that are built when first needed: small groups for the whole deck, larger ones for a hand.

use std::cell::OnceCell;
use std::sync::OnceLock;

use crate::engine::shape::{Cards, MASKS, Shape, Slots};
use crate::game::{Deal, Deals};

/// The tables that all hands and threads share. The default shares nothing.
pub(super) struct Store<T> {
    slots: Option<Slots>,
    layers: Vec<Vec<OnceLock<T>>>,
}

impl<T> Default for Store<T> {
    fn default() -> Self {
        Self { slots: None, layers: Vec::new() }
    }
}

/// One thread's memory for the hand that it is working on.
pub(super) struct Desk<T> {
    slots: [u32; MASKS],
    own: Vec<OnceCell<T>>,
}

impl<T> Default for Desk<T> {
    fn default() -> Self {
        Self { slots: [0; MASKS], own: Vec::new() }
    }
}

/// The tables of one hand's groups.
pub(super) struct Shelf<'a, T> {
    layers: &'a [Vec<OnceLock<T>>],
    desk: &'a Desk<T>,
}

impl<T> Store<T> {
    /// For groups of up to `depth` cards, but at most `most` of those that have that many.
    pub(super) fn new(deals: &Deals, depth: usize, most: usize) -> Self {
        let slots = Slots::new(deals, depth);
        let count = |size: usize| {
            if size == depth { slots.count(size).min(most) } else { slots.count(size) }
        };
        let layers = (1..=depth).map(|size| (0..count(size)).map(|_| OnceLock::new()).collect());
        Self { layers: layers.collect(), slots: Some(slots) }
    }

    #[inline]
    pub(super) fn shelf<'a>(
        &'a self,
        deal: &Deal,
        shape: &Shape,
        desk: &'a mut Desk<T>,
    ) -> Shelf<'a, T> {
        if let Some(slots) = &self.slots {
            slots.locate(deal, shape, self.layers.len(), &mut desk.slots);
        }
        desk.own.clear();
        desk.own.resize_with(shape.all.mask() + 1, OnceCell::new);
        Shelf { layers: &self.layers, desk }
    }
}

impl<'a, T> Shelf<'a, T> {
    #[inline(always)]
    fn shared(&self, cards: Cards) -> Option<&'a OnceLock<T>> {
        self.layers.get(cards.len() - 1)?.get(self.desk.slots[cards.mask()] as usize)
    }

    pub(super) fn is_shared(&self, cards: Cards) -> bool {
        self.shared(cards).is_some()
    }

    /// A group's table. `build` may ask for the tables of smaller groups only.
    #[inline(always)]
    pub(super) fn get(&self, cards: Cards, build: impl FnOnce() -> T) -> &'a T {
        match self.shared(cards) {
            Some(slot) => slot.get_or_init(build),
            None => self.desk.own[cards.mask()].get_or_init(build),
        }
    }
}
