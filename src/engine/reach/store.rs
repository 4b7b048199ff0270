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
    pub(super) fn new(deals: &Deals, depth: usize) -> Self {
        let slots = Slots::new(deals, depth);
        let layers =
            (1..=depth).map(|size| (0..slots.count(size)).map(|_| OnceLock::new()).collect());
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
    /// A group's table. `build` may ask for the tables of smaller groups only.
    #[inline(always)]
    pub(super) fn get(&self, cards: Cards, build: impl FnOnce() -> T) -> &'a T {
        match self.layers.get(cards.len() - 1) {
            Some(layer) => layer[self.desk.slots[cards.mask()] as usize].get_or_init(build),
            None => self.desk.own[cards.mask()].get_or_init(build),
        }
    }
}
