//! Every group of numbers that has been asked about, kept once for all the hands that hold it.
//!
//! A group is a shorter group and one more number, so `3 3 8` is found from `3 3` and `8` in one
//! look-up. Each set of rules has its own empty group, and so its own groups. Nothing that a search
//! visits is in the order of ids, since those depend on the hands that came before.

use std::ops::{Index, IndexMut, Range};

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::sieve::Sieve;
use crate::engine::height::height;
use crate::game::{Moves, Number, Op, Side, Value};

/// What a group takes beside its table and its cuts, with the slack of the collections that hold it.
const GROUP_BYTES: usize = 2 * (size_of::<Group>() + size_of::<(Id, Id, Id)>());

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Id(u32);

/// The different values that a group makes, those with fewer extras mostly first.
pub(super) type Table = IndexSet<Value, FxBuildHasher>;

pub(super) struct Group {
    pub(super) moves: Moves,
    pub(super) len: usize,
    /// The group without its last number, and that number as a group.
    before: Id,
    end: Id,
    pub(super) last: Number,
    /// No value that it makes weighs more.
    pub(super) height: u128,
    /// Whether a step could give all that it makes with none.
    pub(super) is_regular: bool,
    cuts: Option<Range<u32>>,
    pub(super) table: Option<Table>,
    pub(super) sieve: Option<Box<Sieve>>,
    /// The work that searching it has taken, and that at which a table is next considered.
    pub(super) spent: u64,
    pub(super) review: u64,
}

/// One way to cut a group in two.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) small: Id,
    pub(super) large: Id,
    /// Where the small part stands, if the order is fixed.
    side: Option<Side>,
}

impl Cut {
    /// Each step that can join the parts: its operator, and where the small part stands.
    #[inline(always)]
    pub(super) fn steps(self, moves: Moves) -> impl Iterator<Item = (Op, Side)> {
        steps(moves, self.side)
    }
}

/// Each step that can join a part to another: its operator, and where that part stands. That is the
/// given side, if the order is fixed.
#[inline(always)]
pub(super) fn steps(moves: Moves, fixed: Option<Side>) -> impl Iterator<Item = (Op, Side)> {
    // Each operator has two bits: for the right, and for the left. A `flat_map` here would add
    // a tenth to a third to a search.
    let sides = |op: Op| match fixed {
        _ if !moves.ops.allows(op) => 0b00,
        Some(Side::Left) => 0b10,
        None if !op.commutes() => 0b11,
        _ => 0b01,
    };
    let mut bits = Op::ALL.into_iter().rev().fold(0, |bits: u32, op| bits << 2 | sides(op));
    std::iter::from_fn(move || {
        let at = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        Some((*Op::ALL.get(at / 2)?, [Side::Right, Side::Left][at % 2]))
    })
}

#[derive(Default)]
pub(super) struct Groups {
    all: Vec<Group>,
    empty: Vec<Id>,
    singles: FxHashMap<(Id, Number), Id>,
    longer: FxHashMap<(Id, Id), Id>,
    cuts: Vec<Cut>,
    /// Roughly what all this takes.
    pub(super) bytes: usize,
}

impl Index<Id> for Groups {
    type Output = Group;

    #[inline(always)]
    fn index(&self, id: Id) -> &Group {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<Id> for Groups {
    #[inline(always)]
    fn index_mut(&mut self, id: Id) -> &mut Group {
        &mut self.all[id.0 as usize]
    }
}

impl Groups {
    fn add(&mut self, moves: Moves, len: usize, parts: Option<(Id, Id)>, last: Number) -> Id {
        let id = Id(self.all.len() as u32);
        let (before, end) =
            parts.map_or((id, id), |(before, end)| (before, if len == 1 { id } else { end }));
        let (so_far, is_regular) =
            parts.map_or((1, true), |_| (self[before].height, self[before].is_regular));
        self.all.push(Group {
            moves,
            len,
            before,
            end,
            last,
            height: so_far.saturating_mul(height(&[last], moves)),
            is_regular: is_regular
                && moves.admits(last.value)
                && !(moves.decimals && last.is_digit),
            cuts: None,
            table: None,
            sieve: None,
            spent: 0,
            review: 0,
        });
        self.bytes += GROUP_BYTES;
        id
    }

    /// The group of these numbers, which must be ascending unless their order is fixed.
    pub(super) fn of(&mut self, numbers: &[Number], moves: Moves) -> Id {
        let empty = self.empty.iter().copied().find(|&id| self[id].moves == moves);
        let empty = empty.unwrap_or_else(|| {
            let id = self.add(moves, 0, None, Number::result(Value::ZERO));
            self.empty.push(id);
            id
        });
        numbers.iter().fold(empty, |group, &number| {
            let single = self.singles.get(&(empty, number)).copied().unwrap_or_else(|| {
                let id = self.add(moves, 1, Some((empty, empty)), number);
                self.singles.insert((empty, number), id);
                id
            });
            self.extended(group, single)
        })
    }

    fn extended(&mut self, group: Id, single: Id) -> Id {
        let Group { moves, len, .. } = self[group];
        if len == 0 {
            return single;
        }
        self.longer.get(&(group, single)).copied().unwrap_or_else(|| {
            let id = self.add(moves, len + 1, Some((group, single)), self[single].last);
            self.longer.insert((group, single), id);
            id
        })
    }

    pub(super) fn numbers(&self, id: Id) -> Vec<Number> {
        let groups = std::iter::successors(Some(id), |&id| Some(self[id].before));
        let mut numbers: Vec<Number> = groups.take(self[id].len).map(|id| self[id].last).collect();
        numbers.reverse();
        numbers
    }

    /// Each group that has one number fewer, the last number's first.
    pub(super) fn lesser(&mut self, id: Id) -> Vec<Id> {
        let Group { len, before, end, .. } = self[id];
        if len == 1 {
            return vec![before];
        }
        let mut all = vec![before];
        for shorter in self.lesser(before) {
            let group = self.extended(shorter, end);
            all.extend((!all.contains(&group)).then_some(group));
        }
        all
    }

    /// Each way to share a group between two parts, which may be empty. Unless the order is fixed,
    /// the same ways with their parts exchanged are these in reverse.
    fn shares(&mut self, id: Id) -> Vec<(Id, Id)> {
        let Group { moves, len, before, end, .. } = self[id];
        if len == 0 {
            return vec![(id, id)];
        }
        let shorter = self.shares(before);
        let mut shares: Vec<(Id, Id)> = Vec::with_capacity(2 * shorter.len());
        for (first, second) in shorter {
            // Copies of a number go to the first part first, so that no way comes twice.
            if self[second].len == 0 || (!moves.in_order() && self[second].end != end) {
                shares.push((self.extended(first, end), second));
            }
            shares.push((first, self.extended(second, end)));
        }
        shares
    }

    /// The places of a group's cuts, the most even first.
    #[inline]
    pub(super) fn cuts(&mut self, id: Id) -> Range<u32> {
        self[id].cuts.clone().unwrap_or_else(|| self.make_cuts(id))
    }

    fn make_cuts(&mut self, id: Id) -> Range<u32> {
        let (shares, in_order, start) =
            (self.shares(id), self[id].moves.in_order(), self.cuts.len());
        let wanted = if in_order { shares.len() } else { shares.len().div_ceil(2) };
        for &(first, second) in &shares[..wanted] {
            let side = if self[first].len < self[second].len { Side::Left } else { Side::Right };
            let (small, large) = side.arrange(first, second);
            if self[small].len > 0 {
                self.cuts.push(Cut { small, large, side: in_order.then_some(side) });
            }
        }
        let all = &self.all;
        self.cuts[start..].sort_by_key(|cut| all[cut.large.0 as usize].len);
        self.bytes += 2 * size_of_val(&self.cuts[start..]);
        let places = start as u32..self.cuts.len() as u32;
        self[id].cuts.insert(places).clone()
    }

    #[inline(always)]
    pub(super) fn cut(&self, place: u32) -> Cut {
        self.cuts[place as usize]
    }
}
