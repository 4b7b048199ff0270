//! A bar chart that scales to its container.

use super::axis::{Axis, AxisTick};
use super::svg::{Svg, width_of};
use crate::jobs::Interval;
use crate::text::{grouped, percent, round_step, share};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 250.0;
const TOP: f64 = 28.0;
const BASELINE: f64 = 206.0;
const RIGHT: f64 = 426.0;
/// A value above zero always shows.
const LEAST_HEIGHT: f64 = 0.7;

/// Colours that stay apart for colour-blind readers, and get darker in order for print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Plain,
    Muted,
    /// Behind an estimate, and much fainter than it.
    Band,
    /// One of four ordered steps.
    Step(usize),
}

impl Colour {
    fn paint(self) -> &'static str {
        match self {
            Self::Plain => r##"class="plain" fill="#2b6cb0""##,
            Self::Muted => r##"fill="#a0aab4""##,
            Self::Band => r##"class="band" fill="#c9d3dd""##,
            Self::Step(step) => [
                r##"fill="#8fd0c0""##,
                r##"fill="#e9a93a""##,
                r##"fill="#d1542f""##,
                r##"class="deep" fill="#5b2166""##,
            ][step],
        }
    }
}

pub(crate) struct Bar {
    pub(crate) tick: AxisTick,
    /// Stacked from the bottom up.
    pub(crate) pieces: Vec<(f64, Colour)>,
    /// Shown when the pointer rests on the bar.
    pub(crate) tip: String,
    /// For a share that is an estimate. It is then drawn as a dot in a band, and not as a bar.
    pub(crate) interval: Option<Interval>,
}

impl Bar {
    pub(crate) fn count(tick: AxisTick, count: u128, colour: Colour, tip: String) -> Self {
        Self { tick, pieces: vec![(count as f64, colour)], tip, interval: None }
    }

    /// A bar as high as the percentage that `part` is of `whole`.
    pub(crate) fn share(
        tick: AxisTick,
        (part, whole): (u128, u128),
        what: &str,
        interval: Option<Interval>,
    ) -> Self {
        let within =
            interval.map(|interval| format!("; 95% interval {interval}")).unwrap_or_default();
        let tip = format!(
            "{} of {} {what} ({}{within})",
            grouped(part),
            grouped(whole),
            percent(part, whole)
        );
        let height = 100.0 * share(part, whole).unwrap_or(0.0);
        Self { tick, pieces: vec![(height, Colour::Plain)], tip, interval }
    }

    fn height(&self) -> f64 {
        self.pieces.iter().map(|piece| piece.0).sum()
    }

    fn top(&self) -> f64 {
        self.interval.map_or(self.height(), |interval| 100.0 * interval.high)
    }
}

#[derive(Default)]
pub(crate) struct Chart {
    pub(crate) title: String,
    pub(crate) x_title: String,
    pub(crate) y_title: String,
    pub(crate) bars: Vec<Bar>,
    pub(crate) legend: Vec<(&'static str, Colour)>,
    /// Whether a label is where its bar starts, on a scale that has values between the labels.
    pub(crate) is_continuous: bool,
    pub(crate) caption: Option<String>,
}

impl Chart {
    pub(super) fn captions(&self) -> impl Iterator<Item = &str> {
        let has_intervals = self.bars.iter().any(|bar| bar.interval.is_some());
        let key = "Each dot is an estimate, and the grey band behind it is its 95% interval.";
        self.caption.as_deref().into_iter().chain(has_intervals.then_some(key))
    }

    pub(super) fn svg(&self) -> String {
        let tallest = self.bars.iter().map(Bar::top).fold(1.0, f64::max);
        let step = round_step((tallest / 5.0).ceil() as u128);
        let lines = (tallest / step as f64 - 1e-9).ceil() as u128;
        let y = |value: f64| BASELINE - (BASELINE - TOP) * value / (lines * step) as f64;
        let left = 12.0 + width_of(&grouped(lines * step));
        let mut svg = Svg::new(&self.title, WIDTH, HEIGHT);
        for value in (0..=lines).map(|line| line * step) {
            let at = y(value as f64);
            svg.rule(&format!("M{left:.1} {at:.1}H{RIGHT}"));
            svg.text((left - 6.0, at + 4.0), "end", &grouped(value));
        }
        let axis = Axis::new(self.bars.iter().map(|bar| &bar.tick).collect(), left, RIGHT);
        svg.text((2.0, 14.0), "start", &self.y_title);
        svg.text(((left + RIGHT) / 2.0, HEIGHT - 6.0), "middle", &axis.title(&self.x_title));
        self.draw_bars(&mut svg, &axis, y);
        axis.draw(&mut svg, BASELINE, WIDTH, if self.is_continuous { 0.0 } else { 0.5 });
        let mut x = RIGHT;
        for (name, colour) in self.legend.iter().rev() {
            x -= 30.0 + width_of(name);
            svg.rect((x + 6.0, 5.0), (10.0, 10.0), colour.paint());
            svg.text((x + 19.0, 14.0), "start", name);
        }
        svg.finish()
    }

    fn draw_bars(&self, svg: &mut Svg, axis: &Axis<'_>, y: impl Fn(f64) -> f64) {
        let gap = if axis.slot > 3.0 { 0.15 * axis.slot } else { -0.1 };
        let width = (axis.slot - gap).min(60.0);
        let block = |svg: &mut Svg, middle: f64, (from, to): (f64, f64), paint: &str| {
            let height = (y(from) - y(to)).max(LEAST_HEIGHT);
            svg.rect((middle - width / 2.0, y(from) - height), (width, height), paint);
        };
        let bars = self.bars.iter().zip(axis.starts.iter().map(|start| start + axis.slot / 2.0));
        // The bands come first, since a dot can be wider than its own.
        for (bar, middle) in bars.clone() {
            if let Some(Interval { low, high }) = bar.interval {
                block(svg, middle, (100.0 * low, 100.0 * high), Colour::Band.paint());
            }
        }
        for (bar, middle) in bars {
            svg.with_tip(&bar.tip, |svg| {
                if bar.interval.is_some() {
                    block(svg, middle, (0.0, bar.top()), r#"fill="none" pointer-events="all""#);
                    let radius = (width / 2.0).clamp(1.3, 3.5);
                    return svg.dot((middle, y(bar.height())), radius, Colour::Plain.paint());
                }
                let mut below: f64 = 0.0;
                for &(value, colour) in bar.pieces.iter().filter(|piece| piece.0 > 0.0) {
                    block(svg, middle, (below, below + value), colour.paint());
                    below += value;
                }
            });
        }
    }
}
