//! Runs of a deck's groups that come apart into whole products of smaller groups.
//!
//! Take the four-card hands that start with a 2 or a 3, and cut one card off each. Either the other
//! three still start with a 2 or a 3, and the card is any from 2 up; or they start with 4 or more, and
//! the card is a 2 or a 3. Every such pair is one of the hands, so a block of hands, or a shard,
//! costs only the groups that it holds.

use std::ops::Range;

use itertools::Itertools;

use crate::engine::shape::{Cards, Shape};
use crate::game::{Deal, Deals};

/// The numbers of some consecutive groups of one size.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub(super) size: usize,
    pub(super) ranks: Range<u128>,
}

impl Run {
    pub(super) fn len(&self) -> u128 {
        self.ranks.end - self.ranks.start
    }

    /// Cuts it into regions of at most `most` groups. The first may start, and the last may end, up
    /// to `slack` groups outside it.
    pub(super) fn regions<'a>(
        &self,
        deals: &'a Deals,
        most: u128,
        slack: u128,
    ) -> impl Iterator<Item = Region> + use<'a> {
        let (size, Range { start, end }) = (self.size, self.ranks.clone());
        let at = move |rank: u128, before: u128| {
            let limits = rank.saturating_sub(before)..end + slack;
            (rank < end).then(|| Region::around(deals, size, rank, &limits, most.max(1)))
        };
        std::iter::successors(at(start, slack), move |last| at(last.run.ranks.end, 0))
    }
}

/// The groups that start with some fixed cards, and whose next card is at one of some places.
#[derive(Clone, Debug)]
pub(super) struct Region {
    pub(super) run: Run,
    /// The first `fixed` of these cards start every group.
    model: Deal,
    fixed: usize,
    next: Range<u32>,
}

impl Region {
    /// The largest region that holds the group `rank`, within the limits.
    fn around(deals: &Deals, size: usize, rank: u128, limits: &Range<u128>, most: u128) -> Self {
        let model = deals.unrank_of(size, rank);
        let widest = |fixed: usize| {
            let before = |place: u32| deals.rank_before(size, &model.places[..fixed], place);
            let first = model.places[fixed];
            let start = before(first);
            let (mut fits, mut fails) = (first, deals.cards().len() as u32 + 1);
            while fits + 1 < fails {
                let middle = fits.midpoint(fails);
                if before(middle) <= limits.end.min(start.saturating_add(most)) {
                    fits = middle;
                } else {
                    fails = middle;
                }
            }
            let run = Run { size, ranks: start..before(fits) };
            (fits > first && start >= limits.start).then_some(Self {
                run,
                model,
                fixed,
                next: first..fits,
            })
        };
        (0..size).find_map(widest).expect("one group is always a region")
    }

    /// Pairs of runs, of `small` cards and of the others, that between them give every way to cut
    /// every group in two. A finite deck may lack the cards for some of the pairs.
    pub(super) fn products(&self, deals: &Deals, small: usize) -> Vec<(Run, Run)> {
        let (large, places) = (self.run.size - small, deals.cards().len() as u32);
        let run = |size: usize, fixed: Cards, next: Range<u32>| {
            let fixed = fixed.positions().map(|at| self.model.places[at]).collect_vec();
            let (fixed, next) = match fixed.split_last() {
                Some((&last, first)) if fixed.len() == size => (first, last..last + 1),
                _ => (&fixed[..], next),
            };
            let before = |place: u32| deals.rank_before(size, fixed, place);
            Run { size, ranks: before(next.start)..before(next.end) }
        };
        let (inside, any, later) = (&self.next, self.next.start..places, self.next.end..places);
        let mut products: Vec<(Run, Run)> = Vec::new();
        for (left, right) in self.fixed_parts() {
            if left.len() > small || right.len() > large {
                continue;
            }
            if left.len() == small || right.len() == large {
                products
                    .push((run(small, left, inside.clone()), run(large, right, inside.clone())));
            } else {
                products.push((run(small, left, any.clone()), run(large, right, inside.clone())));
                products.push((run(small, left, inside.clone()), run(large, right, later.clone())));
            }
        }
        if small == large && small > 1 {
            // Halves can swap, so only those whose small side sorts first are needed.
            for (smalls, larges) in &mut products {
                larges.ranks.start =
                    larges.ranks.start.max(smalls.ranks.start).min(larges.ranks.end);
                smalls.ranks.end = smalls.ranks.end.min(larges.ranks.end).max(smalls.ranks.start);
            }
        }
        products.retain(|(smalls, larges)| smalls.len() > 0 && larges.len() > 0);
        products
    }

    /// Every way to share the fixed cards between two sides.
    fn fixed_parts(&self) -> Vec<(Cards, Cards)> {
        let none = Cards::default();
        if self.fixed == 0 {
            return vec![(none, none)];
        }
        let shape = Shape::of(&self.model.hand.first(self.fixed));
        shape.parts(shape.all).iter().copied().chain([(none, shape.all)]).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::Hand;

    #[test]
    fn regions_cover_a_run_and_their_products_give_every_cut() {
        for (deck, size) in [("1-5", 4), ("1-3x2,4-6x1,7x3", 5), ("1-3", 6), ("1-9", 2)] {
            let deals = Deals::new(&deck.parse().unwrap(), size).unwrap();
            let groups = |run: &Run| {
                run.ranks.clone().map(|rank| deals.unrank_of(run.size, rank).hand).collect_vec()
            };
            for (most, start) in [(1, 0), (7, 3), (40, 11), (1000, 0)] {
                let mut next = start;
                for region in
                    (Run { size, ranks: start..deals.count() - 2 }).regions(&deals, most, 0)
                {
                    assert_eq!(region.run.ranks.start, next);
                    assert!(region.run.len() <= most);
                    next = region.run.ranks.end;
                    for small in 1..=size / 2 {
                        let in_order =
                            |a: &[u32], b: &[u32]| small == 1 || 2 * small < size || a <= b;
                        let whole = |a: &[u32], b: &[u32]| Hand::new(&[a, b].concat()).unwrap();
                        let products = region.products(&deals, small);
                        let pairs = products
                            .iter()
                            .flat_map(|(a, b)| groups(a).into_iter().cartesian_product(groups(b)));
                        let found = pairs
                            .filter(|(a, b)| in_order(a, b) && deals.rank(&whole(a, b)).is_some())
                            .map(|(a, b)| (whole(&a, &b), a.to_vec()));
                        let mut expected = Vec::new();
                        for hand in groups(&region.run) {
                            for taken in (0..size).combinations(small) {
                                let (a, b): (Vec<u32>, Vec<u32>) =
                                    (0..size).partition_map(|at| match taken.contains(&at) {
                                        true => itertools::Either::Left(hand[at]),
                                        false => itertools::Either::Right(hand[at]),
                                    });
                                expected.extend(in_order(&a, &b).then_some((hand, a)));
                            }
                        }
                        itertools::assert_equal(
                            found.sorted().dedup(),
                            expected.into_iter().sorted().dedup(),
                        );
                    }
                }
                assert_eq!(next, deals.count() - 2);
            }
        }
    }
}
