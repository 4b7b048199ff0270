//! A byte for each wanted number, with the signs that it has been made with.

use super::laws::{BOTH, Signs};
use crate::game::Targets;

/// Takes whole results.
pub(super) trait Sink {
    /// The least and the most that are wanted.
    fn bounds(&self) -> (u64, u64);

    /// It may be given no signs, and numbers that are not wanted.
    fn mark(&mut self, number: u64, signs: Signs);

    /// Whether no more are wanted.
    fn is_full(&mut self) -> bool;
}

#[derive(Clone)]
pub(super) struct Marks<'a> {
    wanted: &'a Targets,
    /// By position, and then up to a multiple of eight.
    signs: Vec<Signs>,
    /// The signs that count, and how many of the first numbers have one.
    wins: Signs,
    full: usize,
    /// How many of the first numbers could be made at all.
    pub(super) possible: usize,
}

/// The marks of consecutive numbers, which need no search for their positions.
pub(super) struct Window<'a> {
    least: u64,
    signs: &'a mut [Signs],
    wins: Signs,
    full: &'a mut usize,
}

impl<'a> Marks<'a> {
    pub(super) fn new(wanted: &'a Targets, wins: Signs) -> Self {
        Self {
            wanted,
            signs: vec![0; wanted.len().next_multiple_of(8)],
            wins,
            full: 0,
            possible: wanted.len(),
        }
    }

    pub(super) fn give_up_above(&mut self, most: u128) {
        if most < self.wanted.largest().into() {
            let runs = self.wanted.runs().take_while(|run| most >= u128::from(*run.start()));
            self.possible = runs
                .map(|run| (most.min((*run.end()).into()) as u32 - run.start()) as usize + 1)
                .sum();
        }
    }

    #[inline(always)]
    pub(super) fn window(&mut self) -> Option<Window<'_>> {
        let (least, len) = (self.wanted.smallest(), self.wanted.len());
        let Self { wanted, signs, wins, full, possible } = self;
        let signs = ((wanted.largest() - least) as usize + 1 == len)
            .then(|| &mut signs[..(*possible).max(1)])?;
        Some(Window { least: least.into(), signs, wins: *wins, full })
    }

    pub(super) fn add(&mut self, other: &Self) {
        self.signs.iter_mut().zip(&other.signs).for_each(|(signs, more)| *signs |= more);
    }

    /// By position. The first has both signs if it is 0.
    pub(super) fn signs(&mut self) -> &[Signs] {
        if self.wanted.smallest() == 0 && self.signs[0] != 0 {
            self.signs[0] = BOTH;
        }
        &self.signs[..self.possible]
    }

    /// The numbers that are not made yet.
    pub(super) fn open(&mut self) -> impl Iterator<Item = u32> {
        let (wanted, wins, full) = (self.wanted, self.wins, self.full);
        let signs = (full as u32..).zip(&self.signs()[full..]);
        signs.filter(move |&(_, signs)| signs & wins == 0).map(|(at, _)| wanted.at(at))
    }

    pub(super) fn count_open(&mut self) -> usize {
        let (wins, full) = (self.wins, self.full);
        self.signs()[full..].iter().filter(|&signs| signs & wins == 0).count()
    }

    /// Sets the bit of each number that is made.
    pub(super) fn write(mut self, bits: &mut [u64]) {
        const LOW_BITS: u64 = u64::MAX / 0xff;
        /// Takes the lowest bit of each byte into the highest byte.
        const GATHER: u64 = 0x0102_0408_1020_4080;
        self.signs();
        for (at, &eight) in self.signs.as_chunks::<8>().0.iter().enumerate() {
            let won = u64::from_le_bytes(eight) & (LOW_BITS * u64::from(self.wins));
            bits[at / 8] |=
                (((won | won >> 1) & LOW_BITS).wrapping_mul(GATHER) >> 56) << (at % 8 * 8);
        }
    }
}

impl Sink for Marks<'_> {
    fn bounds(&self) -> (u64, u64) {
        (self.wanted.smallest().into(), self.wanted.largest().into())
    }

    #[inline]
    fn mark(&mut self, number: u64, signs: Signs) {
        if let Some(at) = number.try_into().ok().and_then(|it| self.wanted.position(it)) {
            self.signs[at as usize] |= signs;
        }
    }

    fn is_full(&mut self) -> bool {
        let (wins, full) = (self.wins, self.full);
        self.full += self.signs()[full..].iter().take_while(|&signs| signs & wins != 0).count();
        self.full == self.possible
    }
}

impl Sink for Window<'_> {
    #[inline(always)]
    fn bounds(&self) -> (u64, u64) {
        (self.least, self.least + self.signs.len() as u64 - 1)
    }

    #[inline(always)]
    fn mark(&mut self, number: u64, signs: Signs) {
        if let Some(marked) = self.signs.get_mut(number.wrapping_sub(self.least) as usize) {
            *marked |= signs;
        }
    }

    #[inline(always)]
    fn is_full(&mut self) -> bool {
        *self.full +=
            self.signs[*self.full..].iter().take_while(|&signs| signs & self.wins != 0).count();
        *self.full == self.signs.len()
    }
}
