//! A bar chart as SVG that scales to its container, and also stands alone as a file.

use std::fmt::Write;

use crate::text::{grouped, percent, round_step, share};

const WIDTH: f64 = 440.0;
const HEIGHT: f64 = 250.0;
const TOP: f64 = 28.0;
const BASELINE: f64 = 206.0;
const RIGHT: f64 = 426.0;
/// The width of a digit, roughly.
const DIGIT: f64 = 7.4;

/// Colours that stay apart for colour-blind readers, and get darker in order for print.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Plain,
    Muted,
    /// One of four ordered steps.
    Step(usize),
}

impl Colour {
    fn code(self) -> &'static str {
        match self {
            Self::Plain => "#2b6cb0",
            Self::Muted => "#a0aab4",
            Self::Step(step) => ["#8fd0c0", "#e9a93a", "#d1542f", "#5b2166"][step],
        }
    }
}

pub(crate) struct Bar {
    /// Shown under the bar where there is room.
    pub(crate) label: String,
    /// Stacked from the bottom up.
    pub(crate) pieces: Vec<(f64, Colour)>,
    /// Shown when the pointer rests on the bar.
    pub(crate) tip: String,
}

impl Bar {
    /// A bar as high as the percentage that `part` is of `whole`.
    pub(crate) fn share(label: String, part: u128, whole: u128, what: &str) -> Self {
        let tip =
            format!("{} of {} {what} ({})", grouped(part), grouped(whole), percent(part, whole));
        Self {
            label,
            pieces: vec![(100.0 * share(part, whole).unwrap_or(0.0), Colour::Plain)],
            tip,
        }
    }
}

/// All of a chart's text is ours, and none of it needs escaping but `<` and `>` in a tip.
pub(crate) struct Chart {
    pub(crate) title: &'static str,
    pub(crate) x_title: String,
    pub(crate) y_title: &'static str,
    pub(crate) bars: Vec<Bar>,
    pub(crate) legend: Vec<(&'static str, Colour)>,
}

impl Chart {
    pub(crate) fn svg(&self) -> String {
        let tallest = self
            .bars
            .iter()
            .map(|bar| bar.pieces.iter().map(|piece| piece.0).sum())
            .fold(1.0, f64::max);
        let step = round_step((tallest / 5.0).ceil() as u128);
        let lines = (tallest / step as f64 - 1e-9).ceil() as u128;
        let y = |value: f64| BASELINE - (BASELINE - TOP) * value / (lines * step) as f64;
        let left = 12.0 + DIGIT * grouped(lines * step).len() as f64;
        let mut svg = format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {WIDTH} {HEIGHT}\" role=\"img\" aria-label=\"{}\" \
             font-family=\"system-ui,sans-serif\" font-size=\"13\" fill=\"#3d4852\">\n<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n",
            self.title
        );
        for value in (0..=lines).map(|line| line * step) {
            let at = y(value as f64);
            let _ = write!(svg, "<path d=\"M{left:.1} {at:.1}H{RIGHT}\" stroke=\"#dde3e9\"/>");
            text(&mut svg, (left - 6.0, at + 4.0), "end", &grouped(value));
        }
        text(&mut svg, (2.0, 14.0), "start", self.y_title);
        text(&mut svg, ((left + RIGHT) / 2.0, HEIGHT - 6.0), "middle", &self.x_title);
        self.draw_bars(&mut svg, left, y);
        let mut x = RIGHT;
        for (name, colour) in self.legend.iter().rev() {
            x -= 26.0 + DIGIT * name.len() as f64;
            let _ = write!(
                svg,
                "<rect x=\"{:.1}\" y=\"5\" width=\"10\" height=\"10\" fill=\"{}\"/>",
                x + 6.0,
                colour.code()
            );
            text(&mut svg, (x + 19.0, 14.0), "start", name);
        }
        svg + "</svg>"
    }

    /// One bar in how many is labelled, and the first that is. Words are all shown; of numbers,
    /// as many round ones as fit.
    fn label_spacing(&self, slot: f64) -> (usize, usize) {
        let numbers: Vec<f64> = self.bars.iter().map_while(|bar| bar.label.parse().ok()).collect();
        let [first, second, ..] = numbers[..] else { return (1, 0) };
        let widest = self.bars.iter().map(|bar| bar.label.len()).max().unwrap_or(0) as f64;
        let every = round_step(((widest * DIGIT + 9.0) / slot).ceil() as u128) as usize;
        let is_round = |number: &f64| (number / (second - first)).round() % every as f64 == 0.0;
        (every, numbers.iter().take(every).position(is_round).unwrap_or(0))
    }

    fn draw_bars(&self, svg: &mut String, left: f64, y: impl Fn(f64) -> f64) {
        let slot = (RIGHT - left) / self.bars.len().max(1) as f64;
        let gap = if slot > 3.0 { 0.15 * slot } else { -0.1 };
        let width = (slot - gap).min(60.0);
        let (every, phase) = self.label_spacing(slot);
        for (i, bar) in self.bars.iter().enumerate() {
            let middle = left + slot * (i as f64 + 0.5);
            let _ = write!(
                svg,
                "<g><title>{}</title>",
                bar.tip.replace('<', "&lt;").replace('>', "&gt;")
            );
            let mut below: f64 = 0.0;
            for &(value, colour) in bar.pieces.iter().filter(|piece| piece.0 > 0.0) {
                // A value above zero always shows.
                let height = (y(below) - y(below + value)).max(0.7);
                let (x, top, fill) = (middle - width / 2.0, y(below) - height, colour.code());
                let _ = write!(
                    svg,
                    "<rect x=\"{x:.2}\" y=\"{top:.1}\" width=\"{width:.2}\" height=\"{height:.1}\" fill=\"{fill}\"/>"
                );
                below += value;
            }
            svg.push_str("</g>\n");
            if i % every == phase && middle + bar.label.len() as f64 * DIGIT / 2.0 < WIDTH {
                text(svg, (middle, BASELINE + 17.0), "middle", &bar.label);
            }
        }
    }
}

fn text(svg: &mut String, (x, y): (f64, f64), anchor: &str, content: &str) {
    let _ =
        writeln!(svg, "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{content}</text>");
}
