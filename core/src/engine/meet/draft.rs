//! Tables that hold only some of what a group makes: its integers up to a cap, by integer steps.
//!
//! Nine cards make tens of millions of fractions, and a few hundred thousand such integers. A large hand
//! makes nearly all its targets from those, but a draft proves nothing about the rest, unless the rules
//! allow no other steps and no group can pass the cap.

use std::sync::Arc;

use super::groups::{Group, Groups, len};
use super::laws::{PLUS, Signs};
use super::marks::{Marks, Sink};
use super::plan::{BySize, Sizes};
use super::table::Table;
use super::wholes;
use crate::engine::height::height;
use crate::error::Result;
use crate::game::{Hand, Moves, Targets, Value};

/// The cap is this many times the largest target or card, within these limits.
const CAP_FACTOR: u32 = 2;
const CAPS: (u32, u32) = (500, 1 << 22);
/// It is raised up to so many times, if integer steps then cannot pass it.
const WORTH_COMPLETING: u32 = 16;
/// A group whose table is no larger than this needs no draft.
const SMALL_TABLE: f64 = 100.0;

pub(super) struct Draft {
    /// The most cards of a group that has its whole table instead.
    pub(super) exact: usize,
    pub(super) cap: u32,
    /// Whether its tables hold all that their groups make.
    pub(super) is_complete: bool,
    /// By the size of their larger part: the nanoseconds that a hand's cuts take.
    pub(super) times: BySize,
}

/// With no extras, integer steps take these cards no further from 0. A sum of numbers from 2 on is no
/// more than their product.
fn reach(cards: impl Iterator<Item = u32>) -> u32 {
    cards.fold(1, |product, card| product.saturating_mul(card.max(2)))
}

impl Draft {
    /// For hands up to the `largest`, and targets up to `most`. `unshared` is as in [`Sizes`], for tables of
    /// at most so many bytes.
    pub(super) fn new(
        (sizes, moves): (&Sizes, Moves),
        (largest, most): (&Hand, u32),
        unshared: impl Fn(f64) -> BySize,
    ) -> Self {
        let is_small = |&size: &usize| size == 1 || sizes.values[size] <= SMALL_TABLE;
        let exact = (1..sizes.cards).take_while(is_small).count();
        let cap = (CAP_FACTOR * most.max(largest[largest.len() - 1])).clamp(CAPS.0, CAPS.1);
        let all = reach(largest.iter().copied().skip(1));
        let is_complete = moves.no_fractions()
            && moves.extras().next().is_none()
            && all <= CAPS.1.min(WORTH_COMPLETING * cap);
        let cap = if is_complete { all } else { cap };
        let times = sizes.times_to_draft(exact, cap.into(), &unshared(8.0 * f64::from(cap)));
        Self { exact, cap, is_complete, times }
    }

    pub(super) fn table(&self, groups: Groups<'_>, group: Group) -> Result<Arc<Table>> {
        if len(group) <= self.exact {
            return groups.table(group);
        }
        groups.kept(group, true, || {
            let (laws, numbers) = (groups.laws(), groups.numbers_of(group));
            let cards = numbers.iter().filter_map(|card| card.value.natural()?.try_into().ok());
            let cap = match laws.moves.extras().next() {
                Some(_) => height(&numbers, laws.moves).min(self.cap.into()) as u32,
                None => self.cap.min(reach(cards)),
            };
            let integers = Targets::only(0).widened(cap);
            let mut marks = Marks::new(&integers, 0);
            for (first, second) in groups.cuts(group) {
                let tables = (&*self.table(groups, first)?, &*self.table(groups, second)?);
                wholes::mark(laws, tables, groups.place(), &mut marks);
            }
            if len(group) <= cap.ilog10() as usize + 1 {
                let written = groups.written(group).filter_map(Value::natural);
                written.for_each(|number| marks.mark(number as u64, PLUS));
            }
            let made = |marks: &mut Marks<'_>| {
                let made = (0..).zip(marks.signs()).filter(|&(_, &signs)| signs != 0);
                let made = made.map(|(number, &signs): (u32, _)| {
                    (number, laws.admitted((number.into(), signs)))
                });
                made.filter(|&(_, signs)| signs != 0).collect::<Vec<(u32, Signs)>>()
            };
            // Longer runs of operators on one value are rare, and a draft may leave them out.
            for _ in 0..laws.moves.unary.iter().count() {
                for (number, signs) in made(&mut marks) {
                    laws.unary_results((number.into(), signs), &mut |(size, signs)| {
                        size.natural()
                            .into_iter()
                            .for_each(|number| marks.mark(number as u64, signs));
                    });
                }
            }
            Ok(Table::of_integers(
                made(&mut marks).into_iter().map(|(number, signs)| (number.into(), signs)),
            ))
        })
    }
}
