//! Chooses the direction of each join, from estimates in nanoseconds. It never changes a result.

use super::choice::{Choice, Helping, Load};
use super::lists::{ALL_SIZES, Sizes, listed_depth};
use super::region::{Region, Run};
use super::rows::RowLayout;
use super::side::shares_columns;
use super::yields::Yield;
use crate::engine::plan::choose;
use crate::game::{Deals, MAX_CARDS, Moves};

/// To make a value and look for it among whole numbers, or among fractions that fit the cache.
const WHOLE_VALUE: f64 = 2.5;
const VALUE: f64 = 4.5;
/// The same among so many needs that they do not.
const VALUE_AMONG_MANY: f64 = 7.0;
const MANY_NEEDS: f64 = 1e5;
/// To make a value for a list, and to start a list.
const LISTED_VALUE: f64 = 8.0;
const LIST: f64 = 150.0;
/// To start on a group, on one of its cuts, and on a join.
const GROUP: f64 = 60.0;
const CUT: f64 = 25.0;
const JOIN: f64 = 5000.0;
/// To index a need, and to look for one among the values that are known to be made.
const NEED: f64 = 25.0;
const KNOWN_NEED: f64 = 7.0;
/// To set one bit of a row, to copy one word, to mark one word of a hand's row, and to find that row.
const BIT: f64 = 1.0;
const COPY: f64 = 0.3;
const MARK: f64 = 2.5;
const HAND: f64 = 4.0;

/// The share of small groups' values that differ from all the others'.
const DIFFERENT_OPERANDS: f64 = 0.4;
/// How many more values lead to the targets than are targets.
const NEEDED_PER_TARGET: f64 = 2.0;
/// A large group's row stays within the second cache, unless one small group needs more.
const MOST_ROW_BITS: f64 = 4e6;
/// The bits of a row are numbered in 32 bits, however many values a small group makes.
const MOST_NUMBERED_BITS: f64 = 3e9;
const MOST_SMALL_VALUES: f64 = 1000.0;
/// The share of an index's memory that is for the threads' rows.
const ROW_SHARE: f64 = 0.125;
/// What a need takes beside its value: its bit twice, its extent, and its share of a dense row.
const BYTES_PER_ENTRY: f64 = 40.0;

/// How many regions of hands, and of smaller groups, stand for all the others.
const JUDGED_BLOCKS: usize = 6;
const JUDGED_REGIONS: usize = 2;

#[derive(Clone, Copy)]
pub(super) struct JoinCosts<'a> {
    pub(super) deals: &'a Deals,
    pub(super) moves: Moves,
    pub(super) targets: f64,
    /// Whether the targets suit [shifts](super::shifts).
    pub(super) shifts: bool,
    pub(super) yields: [Yield; MAX_CARDS + 1],
    /// The largest group whose list all share.
    pub(super) shared: usize,
    pub(super) bytes_per_need: f64,
    /// How much slower arithmetic is than in floats.
    pub(super) slowness: f64,
}

impl JoinCosts<'_> {
    /// Whether groups of this size answer from their lists, and are not cut.
    pub(super) fn is_listed(&self, size: usize) -> bool {
        size <= self.shared.max(1)
    }

    /// The values that one sum, and one product, gives.
    fn steps(&self) -> (f64, f64) {
        let (ops, quotients) = (self.moves.ops, if self.moves.no_fractions() { 0.4 } else { 2.0 });
        (
            f64::from(ops.add) + f64::from(ops.subtract),
            f64::from(ops.multiply) + f64::from(ops.divide) * quotients,
        )
    }

    /// The values that a small group makes with one value of the other side.
    fn results(&self, small: usize) -> f64 {
        let ((sums, products), made) = (self.steps(), self.yields[small]);
        sums * made.terms
            + products * made.factors
            + f64::from(small == 1 && self.moves.any_cards())
    }

    /// The cuts of an average group that take `small` cards off it.
    fn cuts(&self, size: usize, small: usize) -> f64 {
        let count = |size: usize| self.deals.count_of(size) as f64;
        let cuts = choose(size as f64, small).min(count(small) * count(size - small) / count(size));
        if 2 * small == size { cuts / 2.0 } else { cuts }
    }

    /// The values that those cuts give, with lists to `depth`.
    fn streamed(&self, size: usize, small: usize, depth: usize) -> f64 {
        let (large, made) = (size - small, self.yields[size - small]);
        let pruned = if small == 1 { made.fresh } else { made.terms.midpoint(made.factors) };
        let repeats = if large <= depth { 1.0 } else { self.all_streamed(large, depth) / made.all };
        self.cuts(size, small) * (self.results(small) * pruned * repeats + CUT / VALUE)
    }

    fn all_streamed(&self, size: usize, depth: usize) -> f64 {
        (1..=size / 2).map(|small| self.streamed(size, small, depth)).sum()
    }

    /// The time to list a group, once its parts are listed.
    pub(super) fn listing(&self, size: usize) -> f64 {
        LIST + self.all_streamed(size, size) * LISTED_VALUE * self.slowness
    }

    /// The time to list those parts of a group, up to `depth` cards, that are not shared.
    fn own_lists(&self, size: usize, depth: usize) -> f64 {
        (self.shared + 1..=depth).map(|part| choose(size as f64, part) * self.listing(part)).sum()
    }

    fn look_up(&self, load: Load) -> f64 {
        let time = match load.entries {
            _ if load.of_hands || self.moves.no_fractions() => WHOLE_VALUE,
            entries if entries > MANY_NEEDS => VALUE_AMONG_MANY,
            _ => VALUE,
        };
        self.slowness * time
    }

    /// The time to start a group's row, and to set the bits of the goals that it makes.
    fn row(&self, size: usize, load: Load) -> f64 {
        let copy = RowLayout::of(load.width).words as f64 * COPY;
        let each = (load.entries / self.targets * BIT).min(NEEDED_PER_TARGET * copy);
        GROUP + copy + self.yields[size].targets * each
    }

    /// How to make the cuts of these sizes.
    pub(super) fn choose(&self, region: &Region, sizes: Sizes, load: Load) -> Choice {
        let (size, groups) = (region.run.size, region.run.len() as f64 * load.wanted);
        // The hands need a last pass only for their forward cuts.
        let pass = groups * self.row(size, load);
        let (always, if_forwards) = if load.of_hands { (0.0, pass) } else { (pass, 0.0) };
        let mut choice = Choice { last_pass: JOIN + always, ..Choice::default() };
        if self.is_listed(size) {
            choice.last_pass += groups * self.yields[size].all * self.look_up(load);
            return choice;
        }
        let depth = listed_depth(size, self.shared);
        let own_lists = self.own_lists(size, depth) / (size / 2) as f64;
        let rows = region.run.len() as f64 * RowLayout::of(load.width).bytes();
        for small in (1..=size / 2).filter(|small| sizes >> small & 1 == 1) {
            let forwards = if_forwards
                + groups * (self.streamed(size, small, depth) * self.look_up(load) + own_lists);
            match self.backwards(region, small, Load { bytes: load.bytes - rows, ..load }, forwards)
            {
                Some(joins) => choice.backwards.extend(joins),
                None => {
                    choice.forwards |= 1 << small;
                    choice.last_pass += forwards;
                }
            }
        }
        choice
    }

    /// The backward joins for one size of cut, if they take less than `limit`.
    fn backwards(
        &self,
        region: &Region,
        small: usize,
        load: Load,
        limit: f64,
    ) -> Option<Vec<(Run, Run, f64)>> {
        let mut left = limit;
        if left < JOIN + load.entries * self.results(small) * KNOWN_NEED {
            return None;
        }
        let join = |(smalls, larges): (Run, Run)| {
            let time = self.join(&smalls, &larges, load, left)?;
            left -= time;
            (left > 0.0).then_some((smalls, larges, time))
        };
        region.products(self.deals, small).into_iter().map(join).collect()
    }

    /// The operands of one small group.
    fn operands(&self, small: usize) -> f64 {
        if small == 1 { 1.0 } else { self.yields[small].terms + self.yields[small].factors }
    }

    /// The needs of one small group for one goal, less those that shifts take over.
    fn needs_per_goal(&self, small: usize, load: Load) -> f64 {
        let shifted = load.of_hands && self.shifts && (small == 1 || self.moves.no_fractions());
        let sums = if shifted { self.steps().0 * self.yields[small].terms } else { 0.0 };
        (self.results(small) - sums).max(1.0)
    }

    /// The entries that these small groups give, before any are filtered out.
    fn needs(&self, smalls: &Run, load: Load) -> f64 {
        smalls.len() as f64
            * self.different(smalls, load)
            * self.needs_per_goal(smalls.size, load)
            * load.entries
    }

    /// The share of their operands that remain once columns are shared.
    fn different(&self, smalls: &Run, load: Load) -> f64 {
        let shared = shares_columns(smalls.size, RowLayout::of(load.width));
        if shared { DIFFERENT_OPERANDS.max(1.0 / (smalls.len() as f64).sqrt()) } else { 1.0 }
    }

    pub(super) fn helping(&self, smalls: &Run, larges: &Run, load: Load) -> Helping {
        let listed = self.is_listed(larges.size);
        let bytes = if listed { load.bytes } else { load.bytes / 2.0 };
        let known = larges.len() as f64 * self.yields[larges.size].all;
        let known_bytes = known * DIFFERENT_OPERANDS * 2.0 * self.bytes_per_need;
        let filters = listed && known < self.needs(smalls, load) && known_bytes < bytes / 2.0;
        let threads = rayon::current_num_threads() as f64;
        // Each thread holds a row, and notes which values it has seen.
        let width = MOST_ROW_BITS.min(ROW_SHARE * bytes / threads * f64::from(u8::BITS));
        let left = (1.0 - ROW_SHARE) * bytes;
        let entries = match filters {
            true => (left - known_bytes) / BYTES_PER_ENTRY,
            false => left / (BYTES_PER_ENTRY + self.bytes_per_need + threads),
        };
        let per_operand = load.entries * self.results(smalls.size) / self.operands(smalls.size);
        let operands = entries / per_operand.max(1.0);
        Helping { operands, width, filters, bytes_left: load.bytes - bytes }
    }

    /// The columns that one small group reads.
    fn columns(&self, small: usize, layout: RowLayout) -> f64 {
        if shares_columns(small, layout) { self.operands(small) } else { 1.0 }
    }

    /// Whether an index, and the threads' rows, have room for one small group.
    fn fits(&self, small: usize, load: Load, helping: &Helping) -> bool {
        let (layout, threads) = (RowLayout::of(load.width), rayon::current_num_threads() as f64);
        let most_columns = if shares_columns(small, layout) { MOST_SMALL_VALUES } else { 1.0 };
        self.operands(small) <= helping.operands
            && self.columns(small, layout) * layout.bytes() * threads
                <= 2.0 * ROW_SHARE * load.bytes
            && most_columns * (layout.stride as f64) < MOST_NUMBERED_BITS
    }

    /// The time to spread the large groups' rows over the hands'.
    fn spreading(&self, smalls: &Run, larges: &Run, load: Load) -> f64 {
        let layout = RowLayout::of(load.width);
        let each = if layout.is_packed() {
            let marked =
                self.yields[smalls.size + larges.size].targets * load.entries / self.targets;
            (HAND + MARK) * marked.min(1.0)
        } else {
            HAND + layout.words as f64 * (MARK + self.columns(smalls.size, layout) * COPY)
        };
        let pairs = smalls.len() as f64 * larges.len() as f64;
        each * if smalls.size == larges.size { pairs / 2.0 } else { pairs }
    }

    /// The time of one backward join; nothing if it does not fit, or is sure to pass `limit`.
    fn join(&self, smalls: &Run, larges: &Run, load: Load, limit: f64) -> Option<f64> {
        let (layout, helping) = (RowLayout::of(load.width), self.helping(smalls, larges, load));
        if !self.fits(smalls.size, load, &helping) {
            return None;
        }
        let (count, needs) = (smalls.len() as f64, self.needs(smalls, load));
        let different = count * self.different(smalls, load);
        let operands = different * self.operands(smalls.size);
        let width = different * self.columns(smalls.size, layout) * layout.stride as f64;
        let passes = (operands / helping.operands).max(width / helping.width).ceil().min(count);
        let indexing = needs * self.slowness * if helping.filters { KNOWN_NEED } else { NEED };
        let listing = count * (GROUP + self.own_lists(smalls.size, smalls.size));
        let time = passes * JOIN + listing + indexing + self.spreading(smalls, larges, load);
        let inner = load.of_larges(needs / passes, (width / passes) as usize, &helping);
        (time < limit).then(|| time + passes * self.time(larges, 0, inner))
    }

    /// The time for a run, with this much [slack](Run::regions), judged by its first regions.
    pub(super) fn time(&self, run: &Run, slack: u128, load: Load) -> f64 {
        let judged = if load.of_hands { JUDGED_BLOCKS } else { JUDGED_REGIONS };
        let (mut time, mut groups): (f64, f64) = (0.0, 0.0);
        for region in run.regions(self.deals, self.most_rows(run.size, load), slack).take(judged) {
            time += self.choose(&region, ALL_SIZES, load).time();
            groups += (region.run.ranks.end.min(run.ranks.end)
                - region.run.ranks.start.max(run.ranks.start)) as f64;
        }
        time * run.len() as f64 / groups.max(1.0)
    }

    /// The most groups in a region. Listed groups are not joined, and so hold no rows.
    pub(super) fn most_rows(&self, size: usize, load: Load) -> u128 {
        if self.is_listed(size) { u128::MAX } else { load.most_rows() }
    }
}
