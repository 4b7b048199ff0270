//! A sorted list of different sizes, each with its signs and perhaps a label.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::laws::{BOTH, Signed, Signs, split, values};
use crate::game::{Need, Value};

/// Nearly every top and bottom is below this. That includes all within the bound of 10^18.
const NARROW: u128 = 1 << 62;

pub(super) trait Label: Copy + Ord + Hash + Default {}
impl Label for () {}
impl Label for u32 {}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Entry<L = ()> {
    pub(super) top: u64,
    /// Its bottom, and then two bits of signs.
    rest: u64,
    label: L,
}

impl<L: Label> Entry<L> {
    #[inline(always)]
    pub(super) fn bottom(self) -> u64 {
        self.rest >> 2
    }

    #[inline(always)]
    pub(super) fn signs(self) -> Signs {
        self.rest as Signs & BOTH
    }

    #[inline(always)]
    pub(super) fn signed(self) -> Signed {
        (Value::of_parts(self.top.into(), self.bottom().into()), self.signs())
    }

    #[inline(always)]
    fn key(self) -> u128 {
        u128::from(self.bottom()) << u64::BITS | u128::from(self.top)
    }
}

#[derive(Default)]
pub(super) struct Table<L = ()> {
    /// By bottom, and then by top.
    pub(super) narrow: Vec<Entry<L>>,
    /// Where each run of those that share a bottom ends.
    ends: Vec<u32>,
    /// The others, by their parts.
    pub(super) wide: Vec<(Signed, L)>,
}

impl Table {
    /// Of integers in ascending size.
    pub(super) fn of_integers(integers: impl Iterator<Item = (u64, Signs)>) -> Self {
        let entry =
            |(top, signs): (u64, Signs)| Entry { top, rest: 4 | u64::from(signs), label: () };
        Self::new(integers.map(entry).collect(), Vec::new())
    }

    /// With only its first few sizes.
    pub(super) fn shortened(mut self, len: usize) -> Self {
        self.narrow.truncate(len);
        self.wide.truncate(len);
        Self::new(self.narrow, self.wide)
    }

    /// One of its values that meets a need.
    pub(super) fn meeting(&self, need: Need) -> Option<Value> {
        let mut all = match need {
            Need::Exactly(value) => self.find(split(value).0),
            _ => 0..self.len(),
        };
        all.find_map(|at| values(self.get(at).0).find(|&value| need.is_met_by(value)))
    }
}

impl<L: Label> Table<L> {
    fn new(mut narrow: Vec<Entry<L>>, wide: Vec<(Signed, L)>) -> Self {
        narrow.shrink_to_fit();
        let runs = narrow.chunk_by(|a, b| a.bottom() == b.bottom());
        let ends = runs.scan(0, |end: &mut u32, run| {
            *end += run.len() as u32;
            Some(*end)
        });
        Self { ends: ends.collect::<Box<[u32]>>().into(), narrow, wide }
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.narrow[..]) + size_of_val(&self.ends[..]) + size_of_val(&self.wide[..])
    }

    #[inline(always)]
    pub(super) fn get(&self, at: usize) -> (Signed, L) {
        match self.narrow.get(at) {
            Some(entry) => (entry.signed(), entry.label),
            None => self.wide[at - self.narrow.len()],
        }
    }

    #[inline(always)]
    pub(super) fn iter(&self) -> impl Iterator<Item = (Signed, L)> {
        (0..self.len()).map(|at| self.get(at))
    }

    /// Each size, after at most three roundings.
    #[inline(always)]
    pub(super) fn floats(&self) -> impl Iterator<Item = f64> {
        let narrow = self.narrow.iter().map(|it| it.top as i64 as f64 / it.bottom() as i64 as f64);
        narrow.chain(self.wide.iter().map(|((size, _), _)| size.to_f64()))
    }

    /// Each run of narrow entries that share a bottom.
    #[inline(always)]
    pub(super) fn runs(&self) -> impl Iterator<Item = &[Entry<L>]> {
        let mut start: usize = 0;
        self.ends.iter().map(move |&end| {
            &self.narrow[std::mem::replace(&mut start, end as usize)..end as usize]
        })
    }

    /// The narrow entries that have this bottom.
    #[inline(always)]
    pub(super) fn run(&self, bottom: u64) -> &[Entry<L>] {
        let is_before = |&end: &u32| self.narrow[end as usize - 1].bottom() < bottom;
        let at = if bottom == 1 { 0 } else { self.ends.partition_point(is_before) };
        let start = at.checked_sub(1).map_or(0, |before| self.ends[before] as usize);
        match self.narrow.get(start) {
            Some(first) if first.bottom() == bottom => &self.narrow[start..self.ends[at] as usize],
            _ => &[],
        }
    }

    /// Its narrow integers, in ascending size.
    #[inline(always)]
    pub(super) fn integers(&self) -> impl Iterator<Item = (u64, Signs)> + Clone {
        self.run(1).iter().map(|entry| (entry.top, entry.signs()))
    }

    /// The places of the entries of this size.
    pub(super) fn find(&self, size: Value) -> std::ops::Range<usize> {
        let (top, bottom) = size.parts();
        let start = match size.size() < NARROW {
            true => {
                self.narrow.partition_point(|it| it.key() < (bottom << u64::BITS | top) as u128)
            }
            false => {
                self.narrow.len() + self.wide.partition_point(|it| it.0.0.parts() < (top, bottom))
            }
        };
        start..start + (start..self.len()).take_while(|&at| self.get(at).0.0 == size).count()
    }
}

pub(super) struct Builder<L = ()> {
    narrow: FxHashMap<(u64, u64, L), Signs>,
    wide: FxHashMap<(Value, L), Signs>,
}

impl<L: Label> Builder<L> {
    pub(super) fn with_room(values: usize) -> Self {
        let narrow = FxHashMap::with_capacity_and_hasher(values, Default::default());
        Self { narrow, wide: FxHashMap::default() }
    }

    pub(super) fn len(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    /// Returns the signs that are new.
    #[inline(always)]
    pub(super) fn add(&mut self, (size, signs): Signed, label: L) -> Signs {
        if signs == 0 {
            return 0;
        }
        let (top, bottom) = size.parts();
        let known = match ((top | bottom) as u128) < NARROW {
            true => self.narrow.entry((top as u64, bottom as u64, label)).or_default(),
            false => self.wide_signs(size, label),
        };
        let signs = if top == 0 { BOTH } else { signs };
        let new = signs & !*known;
        *known |= signs;
        new
    }

    #[cold]
    fn wide_signs(&mut self, size: Value, label: L) -> &mut Signs {
        self.wide.entry((size, label)).or_default()
    }

    /// Adds all that `step` leads to, however often it is taken. It gives its results to its last argument.
    pub(super) fn close(&mut self, step: impl Fn(Signed, &mut dyn FnMut(Signed))) {
        let narrow = self.narrow.iter().map(|(&(top, bottom, label), &signs)| {
            ((Value::of_parts(top.into(), bottom.into()), signs), label)
        });
        let wide = self.wide.iter().map(|(&(size, label), &signs)| ((size, signs), label));
        let mut open: Vec<(Signed, L)> = Vec::new();
        narrow.chain(wide).for_each(|(from, label)| step(from, &mut |to| open.push((to, label))));
        while let Some((signed, label)) = open.pop() {
            let new = self.add(signed, label);
            if new != 0 {
                step((signed.0, new), &mut |to| open.push((to, label)));
            }
        }
    }

    pub(super) fn finish(self) -> Table<L> {
        let narrow = self.narrow.into_iter().map(|((top, bottom, label), signs)| Entry {
            top,
            rest: bottom << 2 | u64::from(signs),
            label,
        });
        let mut narrow: Vec<Entry<L>> = narrow.collect();
        narrow.sort_unstable_by_key(|entry| (entry.key(), entry.label));
        let wide =
            self.wide.into_iter().map(|((size, label), signs)| ((size.parts(), label), signs));
        let wide = wide.collect::<std::collections::BTreeMap<_, Signs>>().into_iter();
        let wide = wide
            .map(|(((top, bottom), label), signs)| ((Value::of_parts(top, bottom), signs), label));
        Table::new(narrow, wide.collect())
    }
}
