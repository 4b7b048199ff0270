//! What the [estimates](super::costs) are given, and what they decide.

use super::lists::Sizes;
use super::region::Run;
use super::rows::RowLayout;

/// The hands that miss some target share many cards, and so hold a share of the large groups that
/// is only this many times their own.
const LARGES_PER_OPEN_HAND: f64 = 2.0;
/// Rows are numbered in 32 bits.
const MOST_ROWS: f64 = 1e9;

/// How much a group is asked.
#[derive(Clone, Copy)]
pub(super) struct Load {
    /// The pairs of a value and a bit.
    pub(super) entries: f64,
    pub(super) width: usize,
    /// The memory that is left for answering.
    pub(super) bytes: f64,
    /// Whether the groups are the hands, whose goals are the targets and whose rows go no further.
    pub(super) of_hands: bool,
    /// The share of the groups that still matter to some hand.
    pub(super) wanted: f64,
}

impl Load {
    /// What the large groups are asked, by an index of so many entries and bits.
    pub(super) fn of_larges(self, entries: f64, width: usize, helping: &Helping) -> Self {
        let (bytes, wanted) = (helping.bytes_left, self.larges_wanted());
        Self { entries, width, bytes, of_hands: false, wanted }
    }

    /// The share of the large groups that still matter.
    pub(super) fn larges_wanted(self) -> f64 {
        if self.of_hands { (LARGES_PER_OPEN_HAND * self.wanted).min(1.0) } else { 1.0 }
    }

    /// The most groups whose rows are held at once. The other half of the memory is for their joins.
    pub(super) fn most_rows(self) -> u128 {
        (self.bytes / 2.0 / RowLayout::of(self.width).bytes()).min(MOST_ROWS) as u128
    }
}

/// How a region will be answered.
#[derive(Default)]
pub(super) struct Choice {
    pub(super) forwards: Sizes,
    /// Each product that is joined backwards, with its time.
    pub(super) backwards: Vec<(Run, Run, f64)>,
    /// The time of the last pass, which visits each group and makes the forward cuts.
    pub(super) last_pass: f64,
}

impl Choice {
    pub(super) fn time(&self) -> f64 {
        self.last_pass + self.backwards.iter().map(|(_, _, time)| time).sum::<f64>()
    }

    /// The sizes of cut that it makes.
    pub(super) fn sizes(&self) -> Sizes {
        self.backwards.iter().fold(self.forwards, |sizes, (smalls, ..)| sizes | 1 << smalls.size)
    }

    /// The part that is quickest to make alone: all the forward cuts, or one size of the others.
    pub(super) fn quickest_stage(&self) -> Option<Self> {
        let backwards = self.backwards.chunk_by(|a, b| a.0.size == b.0.size);
        let backwards =
            backwards.map(|joins| Self { backwards: joins.to_vec(), ..Self::default() });
        let forwards = (self.forwards != 0).then_some(Self { backwards: Vec::new(), ..*self });
        backwards.chain(forwards).min_by(|a, b| a.time().total_cmp(&b.time()))
    }
}

/// How much of the small side one index takes. It always takes one group.
pub(super) struct Helping {
    pub(super) operands: f64,
    pub(super) width: f64,
    /// Whether the large groups' values are gathered first, so that no other need is kept.
    pub(super) filters: bool,
    /// The memory for the large groups' own joins.
    pub(super) bytes_left: f64,
}
