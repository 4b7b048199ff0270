//! Builds the index of a backward join: what each operand needs beside it, to make each goal.

use itertools::Itertools;

use super::goals::{Goals, Needs};
use super::numbering::Numbering;
use super::rows::{WORD, set};
use super::shifts::Shifts;
use crate::engine::fraction::{Fraction, Int};
use crate::engine::reach::steps::{needs, only_products};
use crate::error::Result;
use crate::game::Moves;
use crate::parallel::in_order;

/// How many needs are looked up together, and how many a thread takes at a time.
const BATCH: usize = 256;
const NEEDS_PER_CHUNK: usize = 1 << 15;

/// A value that will be joined to the groups, and where its bits start in their rows.
#[derive(Clone, Copy)]
pub(super) struct SmallValue<I> {
    pub(super) value: Fraction<I>,
    /// The steps that it may take.
    pub(super) moves: Moves,
    pub(super) offset: u32,
}

/// What is known before an index is built.
pub(super) struct IndexRequest<'a, I> {
    pub(super) goals: &'a Goals<'a, I>,
    pub(super) operands: &'a [SmallValue<I>],
    /// The bits in a row.
    pub(super) width: usize,
    /// All the values that the groups make, if they have been gathered. No other need is then kept.
    pub(super) known: Option<&'a Numbering<I>>,
    pub(super) no_fractions: bool,
}

/// The number of a value, and a bit that it sets.
type Entry = (u32, u32);

impl<I: Int> IndexRequest<'_, I> {
    pub(super) fn build(&self, check: &mut dyn FnMut() -> Result<()>) -> Result<Needs<I>> {
        let (shifts, shifted) = self.shifts();
        let jobs = self.operands.iter().zip(shifted).collect_vec();
        let jobs = jobs.chunks((NEEDS_PER_CHUNK / self.goals.entries().max(1)).max(1));
        let mut entries: Vec<Vec<Entry>> = Vec::new();
        let mut values = match self.known {
            Some(known) => {
                let work = |(): &mut (), job: &[(&SmallValue<I>, bool)]| {
                    self.entries(job, &mut |needs, visit| known.find(needs, visit))
                };
                let keep = |found: Vec<Entry>| {
                    entries.push(found);
                    check().map(|()| true)
                };
                in_order(jobs, || (), work, keep)?;
                known.clone()
            }
            None => {
                let mut values = Numbering::with_room(self.goals.entries());
                for job in jobs {
                    entries.push(self.entries(job, &mut |needs, visit| {
                        (0..).zip(needs).for_each(|(at, &need)| visit(at, values.add(need)))
                    }));
                    check()?;
                }
                values
            }
        };
        if let Some(shifts) = &shifts {
            let entry = |(value, bit): (u32, u32)| (values.add(Fraction::from(value)), bit);
            entries.push(shifts.values().map(entry).collect());
        }
        if self.no_fractions {
            values.list_wholes();
        }
        let width = shifts.as_ref().map_or(self.width, Shifts::width);
        Ok(Needs::new(values, &entries, (self.always(width.div_ceil(WORD)), width), shifts))
    }

    /// The sums that are left to shifts, and whether each operand is among them.
    fn shifts(&self) -> (Option<Shifts>, Vec<bool>) {
        let mut shifts = match self.goals {
            Goals::Targets(targets) => Shifts::new(targets, self.width),
            Goals::Needs(_) => None,
        };
        let shifted = |operand: &SmallValue<I>| {
            let whole = shifts.as_mut().zip(operand.value.whole());
            whole.is_some_and(|(shifts, whole)| {
                shifts.add(whole.capped() as usize, operand.moves, operand.offset)
            })
        };
        let shifted = self.operands.iter().map(shifted).collect();
        (shifts.filter(|shifts| !shifts.is_empty()), shifted)
    }

    /// The row of a group that makes nothing that is needed: 0 times anything is 0.
    ///
    /// A card that is a goal by itself needs no such bit, since another cut has it on the large side.
    fn always(&self, words: usize) -> Vec<u64> {
        let (mut row, mut zero): (Vec<u64>, Option<u32>) = (vec![0; words], None);
        self.goals.for_each(|goal, value| zero = zero.or(value.is_zero().then_some(goal)));
        let absorbs =
            |operand: &&SmallValue<I>| operand.value.is_zero() && operand.moves.ops.multiply;
        for (operand, zero) in self.operands.iter().filter(absorbs).cartesian_product(zero) {
            self.goals.for_each_bit(zero, |bit| set(&mut row, operand.offset + bit));
        }
        row
    }

    /// The entries of some operands. `number` visits the position and number of each need to keep.
    #[inline(always)]
    fn entries(
        &self,
        operands: &[(&SmallValue<I>, bool)],
        number: &mut impl FnMut(&[Fraction<I>], &mut dyn FnMut(usize, u32)),
    ) -> Vec<Entry> {
        let (mut entries, mut batch, mut owners): (Vec<Entry>, Vec<Fraction<I>>, Vec<u32>) =
            Default::default();
        for &(&SmallValue { value: operand, moves, offset }, shifted) in operands {
            let listed = if shifted { only_products(moves) } else { moves };
            let mut flush = |batch: &mut Vec<Fraction<I>>, owners: &mut Vec<u32>| {
                number(batch, &mut |at, number| {
                    self.goals.for_each_bit(owners[at], |bit| entries.push((number, offset + bit)))
                });
                batch.clear();
                owners.clear();
            };
            self.goals.for_each(|owner, goal| {
                // Past the bound, the two come from cards that no hand holds together.
                if !I::within_bound(goal, operand) {
                    return;
                }
                let mut push = |need: Fraction<I>| {
                    batch.push(need);
                    owners.push(owner);
                };
                needs(listed, goal, operand, &mut push);
                if shifted && moves.ops.subtract && operand.minus(goal).is_positive() {
                    push(operand.minus(goal));
                }
                if batch.len() >= BATCH {
                    flush(&mut batch, &mut owners);
                }
            });
            flush(&mut batch, &mut owners);
        }
        entries
    }
}
