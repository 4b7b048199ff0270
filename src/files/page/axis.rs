//! The bottom of a picture: where its bars or columns stand, and which of them are labelled.
//!
//! Where numbers are skipped, as in `1-100,144`, the axis has a gap, and what follows it is labelled
//! first. A label names all that its bar stands for, and a tick joins the two.

use itertools::Itertools;

use super::svg::{Svg, width_of};
use crate::text::round_step;

/// The room between two labels.
const SPACE: f64 = 9.0;
/// So few are all labelled, as far as there is room.
const FEW_TICKS: usize = 16;
/// The most of the axis that its gaps take, and the narrowest gap that is marked as one.
const MOST_GAPS: f64 = 0.35;
const LEAST_MARKED_GAP: f64 = 10.0;

/// What one bar or column stands for.
pub(crate) struct AxisTick {
    /// Those whose places are consecutive stand side by side. Round places are labelled.
    pub(crate) place: i64,
    pub(crate) label: String,
}

impl AxisTick {
    /// For the whole numbers from `first` to `last`.
    pub(crate) fn span(
        place: impl TryInto<i64>,
        first: impl Into<u64>,
        last: impl Into<u64>,
    ) -> Self {
        let label = [first.into(), last.into()].iter().dedup().join("\u{2013}");
        Self { place: place.try_into().unwrap_or(i64::MAX), label }
    }
}

pub(super) struct Axis<'a> {
    ticks: Vec<&'a AxisTick>,
    /// Where each one starts, and how wide all are.
    pub(super) starts: Vec<f64>,
    pub(super) slot: f64,
    gap: f64,
}

impl<'a> Axis<'a> {
    pub(super) fn new(ticks: Vec<&'a AxisTick>, left: f64, right: f64) -> Self {
        let mut axis = Self { ticks, starts: Vec::new(), slot: 0.0, gap: 0.0 };
        let (count, gaps) = (axis.ticks.len().max(1) as f64, axis.after_gaps().count() as f64);
        let wanted = axis.widest_label() + SPACE - (right - left) / (count + gaps);
        axis.gap = wanted.max(LEAST_MARKED_GAP).min(MOST_GAPS * (right - left) / gaps.max(1.0));
        axis.slot = (right - left - gaps * axis.gap) / count;
        let mut x = left;
        for at in 0..axis.ticks.len() {
            x += if axis.follows_gap(at) { axis.gap } else { 0.0 };
            axis.starts.push(x);
            x += axis.slot;
        }
        axis
    }

    fn follows_gap(&self, at: usize) -> bool {
        at > 0 && self.ticks[at - 1].place + 1 != self.ticks[at].place
    }

    fn after_gaps(&self) -> impl Iterator<Item = usize> {
        (0..self.ticks.len()).filter(|&at| self.follows_gap(at))
    }

    fn widest_label(&self) -> f64 {
        self.ticks.iter().map(|tick| width_of(&tick.label)).fold(0.0, f64::max)
    }

    /// The axis's title, with a warning if it skips numbers.
    pub(super) fn title(&self, title: &str) -> String {
        let warning = if self.after_gaps().next().is_some() { " (not to scale)" } else { "" };
        format!("{title}{warning}")
    }

    /// Labels as many as fit within a picture so wide. Each points `along` its slot, from 0 to 1.
    pub(super) fn draw(&self, svg: &mut Svg, y: f64, width: f64, along: f64) {
        let every = round_step(((self.widest_label() + SPACE) / self.slot).ceil() as u128) as i64;
        let around_gaps = self.after_gaps().chain(self.after_gaps().next().map(|_| 0));
        let round = self.ticks.iter().positions(|tick| tick.place % every == 0);
        let all = (0..self.ticks.len()).filter(|_| self.ticks.len() <= FEW_TICKS);
        let mut taken: Vec<(f64, f64)> = Vec::new();
        for at in around_gaps.chain(round).chain(all).chain((!self.ticks.is_empty()).then_some(0)) {
            let (x, label) = (self.starts[at] + along * self.slot, &self.ticks[at].label);
            let half = width_of(label) / 2.0;
            let middle = x.min(width - half).max(half);
            if taken
                .iter()
                .all(|&(other, its_half)| (middle - other).abs() >= half + its_half + SPACE / 2.0)
            {
                taken.push((middle, half));
                svg.mark(&format!("M{x:.1} {y}v4"));
                svg.text((middle, y + 17.0), "middle", label);
            }
        }
        for at in self.after_gaps().filter(|_| self.gap >= LEAST_MARKED_GAP) {
            let x = self.starts[at] - self.gap / 2.0;
            svg.mark(&format!("M{:.1} {}l3 -8m1 8l3 -8", x - 3.5, y + 4.0));
        }
    }
}
