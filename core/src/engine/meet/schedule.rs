//! How a sweep decides the targets that a hand has open, by how many they are.

use super::limits::Room;
use super::plan::{Plan, Sizes};

pub(super) struct Schedule {
    /// By the power of two that the open targets round up to: a search, unless marking is faster.
    pub(super) searches: Vec<Option<Plan>>,
    /// The nanoseconds that marking the last step of whole tables takes.
    pub(super) marking: f64,
}

impl Schedule {
    pub(super) fn new(sizes: &Sizes, targets: usize, room: Room) -> Self {
        let marking = sizes.time_to_mark(room).unwrap_or(f64::INFINITY);
        let searches = (0..=targets.next_power_of_two().ilog2()).map(|power| {
            sizes.best_plan(targets.min(1 << power), room).filter(|plan| plan.time < marking)
        });
        Self { searches: searches.collect(), marking }
    }

    pub(super) fn search(&self, open: usize) -> Option<Plan> {
        self.searches[open.next_power_of_two().ilog2() as usize]
    }

    /// The nanoseconds that so many targets take, if the hand makes none of them.
    pub(super) fn time(&self, open: usize) -> f64 {
        self.search(open).map_or(self.marking, |plan| plan.time)
    }
}
