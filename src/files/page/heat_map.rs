//! A grid of shares, shaded from the least of them to the greatest.

use itertools::Itertools;

use super::axis::{Axis, AxisTick};
use super::svg::{Svg, width_of};
use crate::text::{percent, share};

const WIDTH: f64 = 920.0;
const TOP: f64 = 30.0;
const ROW: f64 = 17.0;
const BELOW: f64 = 44.0;
const RIGHT: f64 = 906.0;
/// From light to dark, so that it also reads in grey.
const SHADES: [[f64; 3]; 3] = [[250.0, 240.0, 190.0], [65.0, 170.0, 165.0], [35.0, 60.0, 130.0]];
const ROW_TITLE: &str = "a card that the hand holds";
const LEGEND_STEPS: usize = 20;
const LEGEND_STEP: f64 = 5.0;

/// The share of puzzles that are solvable, by a card of the hand and by the target.
pub(crate) struct HeatMap {
    pub(crate) columns: Vec<AxisTick>,
    /// Each row's label, and each of its cells as a part and a whole.
    pub(crate) rows: Vec<(String, Vec<(u128, u128)>)>,
    pub(crate) caption: String,
}

impl HeatMap {
    pub(super) const TITLE: &'static str = "Solvability by card and target";

    pub(super) fn svg(&self) -> String {
        let shares = self
            .rows
            .iter()
            .flat_map(|(_, cells)| cells)
            .filter_map(|&(part, whole)| share(part, whole));
        let (least, most) = shares.minmax().into_option().unwrap_or((0.0, 1.0));
        let (low, high) = ((100.0 * least).floor(), (100.0 * most).ceil());
        let (low, high) = if low < high { (low, high) } else { (0.0, 100.0) };
        let left = 12.0 + self.rows.iter().map(|(label, _)| width_of(label)).fold(0.0, f64::max);
        let bottom = TOP + ROW * self.rows.len() as f64;
        let axis = Axis::new(self.columns.iter().collect(), left, RIGHT);
        let mut svg = Svg::new(Self::TITLE, WIDTH, bottom + BELOW);
        svg.text((2.0, 14.0), "start", ROW_TITLE);
        for (row, (label, cells)) in self.rows.iter().enumerate() {
            let y = TOP + ROW * row as f64;
            svg.text((left - 6.0, y + 13.0), "end", label);
            for ((column, &x), &(part, whole)) in self.columns.iter().zip(&axis.starts).zip(cells) {
                let Some(share) = share(part, whole) else { continue };
                let tip =
                    format!("card {label}, target {}: {}", column.label, percent(part, whole));
                // A slight overlap leaves no seam between cells.
                let (size, paint) =
                    ((axis.slot + 0.5, ROW + 0.5), shade((100.0 * share - low) / (high - low)));
                svg.with_tip(&tip, |svg| svg.rect((x, y), size, &paint));
            }
        }
        axis.draw(&mut svg, bottom, WIDTH, 0.5);
        svg.text(((left + RIGHT) / 2.0, bottom + BELOW - 6.0), "middle", &axis.title("target"));
        legend(&mut svg, low, high);
        svg.finish()
    }
}

fn legend(svg: &mut Svg, low: f64, high: f64) {
    // On the left, where a phone shows it without scrolling.
    let start = width_of(ROW_TITLE) + width_of("100%");
    let end = start + LEGEND_STEP * LEGEND_STEPS as f64;
    for step in 0..LEGEND_STEPS {
        let paint = shade(step as f64 / (LEGEND_STEPS - 1) as f64);
        svg.rect((start + LEGEND_STEP * step as f64, 4.0), (LEGEND_STEP + 0.5, 12.0), &paint);
    }
    svg.text((start - 5.0, 14.0), "end", &format!("{low}%"));
    svg.text((end + 5.0, 14.0), "start", &format!("{high}% solvable"));
}

/// The paint for a level from 0 to 1.
fn shade(level: f64) -> String {
    let (from, to, along) = match level < 0.5 {
        true => (SHADES[0], SHADES[1], 2.0 * level),
        false => (SHADES[1], SHADES[2], 2.0 * level - 1.0),
    };
    let [red, green, blue] = [0, 1, 2].map(|i| (from[i] + along * (to[i] - from[i])).round() as u8);
    format!("fill=\"#{red:02x}{green:02x}{blue:02x}\"")
}
