//! A grid of shares, shaded from the least of them to the greatest.
//!
//! It is three pictures, so that the key and the rows' labels stay in view while a phone scrolls the cells.

use itertools::Itertools;

use super::axis::{Axis, AxisTick};
use super::svg::{Svg, width_of};
use crate::text::{percent, share};

/// Of the labels and the cells together.
const WIDTH: f64 = 920.0;
const ROW: f64 = 17.0;
const BELOW: f64 = 24.0;
const RIGHT_MARGIN: f64 = 14.0;
/// From light to dark, so that it also reads in grey.
const SHADES: [[f64; 3]; 3] = [[250.0, 240.0, 190.0], [65.0, 170.0, 165.0], [35.0, 60.0, 130.0]];
/// Hatching, for a cell with no puzzles. Any flat colour would pass for a shade in some theme, or in grey.
const NO_DATA: &str = r#"fill="url(#hatching)""#;
const KEY_SIZE: (f64, f64) = (360.0, 20.0);
const KEY_STEPS: usize = 20;
const KEY_STEP: f64 = 5.0;

/// The share of puzzles that are solvable, by a card of the hand and by the target.
pub(crate) struct HeatMap {
    pub(crate) columns: Vec<AxisTick>,
    /// Each row's label, and each of its cells as a part and a whole.
    pub(crate) rows: Vec<(String, Vec<(u128, u128)>)>,
    pub(crate) caption: String,
}

impl HeatMap {
    pub(super) const TITLE: &'static str = "Solvability by card and target";

    /// The widths of the labels and of the cells.
    pub(super) fn widths(&self) -> (f64, f64) {
        let widest = self.rows.iter().map(|(label, _)| width_of(label)).fold(0.0, f64::max);
        (widest.ceil() + 12.0, WIDTH - widest.ceil() - 12.0)
    }

    pub(super) fn column_title(&self) -> String {
        self.axis().title("target")
    }

    pub(super) fn labels(&self) -> String {
        let width = self.widths().0;
        let mut svg = Svg::new("The card of each row", width, self.bottom() + BELOW);
        for (row, (label, _)) in self.rows.iter().enumerate() {
            svg.text((width - 6.0, ROW * row as f64 + 13.0), "end", label);
        }
        svg.finish()
    }

    pub(super) fn cells(&self) -> String {
        let (width, axis, (low, high)) = (self.widths().1, self.axis(), self.percent_range());
        let mut svg = Svg::new(Self::TITLE, width, self.bottom() + BELOW);
        // A slight overlap leaves no seam between cells.
        let size = (axis.slot + 0.5, ROW + 0.5);
        for (row, (label, cells)) in self.rows.iter().enumerate() {
            for ((column, &x), &(part, whole)) in self.columns.iter().zip(&axis.starts).zip(cells) {
                let (value, paint) = match share(part, whole) {
                    Some(share) => {
                        (percent(part, whole), shade((100.0 * share - low) / (high - low)))
                    }
                    None => ("no data".to_owned(), NO_DATA.to_owned()),
                };
                let tip = format!("card {label}, target {}: {value}", column.label);
                svg.with_tip(&tip, |svg| svg.rect((x, ROW * row as f64), size, &paint));
            }
        }
        axis.draw(&mut svg, self.bottom(), width, 0.5);
        svg.finish()
    }

    pub(super) fn key(&self) -> String {
        let (mut svg, (low, high)) =
            (Svg::new("The key to the shades", KEY_SIZE.0, KEY_SIZE.1), self.percent_range());
        let (least, most) = (format!("{low}%"), format!("{high}% solvable"));
        let start = width_of(&least) + 10.0;
        let end = start + KEY_STEP * KEY_STEPS as f64;
        svg.text((0.0, 14.0), "start", &least);
        for step in 0..KEY_STEPS {
            let paint = shade(step as f64 / (KEY_STEPS - 1) as f64);
            svg.rect((start + KEY_STEP * step as f64, 4.0), (KEY_STEP + 0.5, 12.0), &paint);
        }
        svg.text((end + 5.0, 14.0), "start", &most);
        if self.shares().contains(&None) {
            let x = end + width_of(&most) + 20.0;
            svg.define_hatching();
            svg.rect((x, 3.0), (18.0, 14.0), NO_DATA);
            svg.text((x + 23.0, 14.0), "start", "no data");
        }
        svg.finish()
    }

    fn axis(&self) -> Axis<'_> {
        Axis::new(self.columns.iter().collect(), 0.0, self.widths().1 - RIGHT_MARGIN)
    }

    fn bottom(&self) -> f64 {
        ROW * self.rows.len() as f64
    }

    fn shares(&self) -> impl Iterator<Item = Option<f64>> {
        self.rows.iter().flat_map(|(_, cells)| cells).map(|&(part, whole)| share(part, whole))
    }

    /// What the lightest and the darkest shades stand for.
    fn percent_range(&self) -> (f64, f64) {
        let (least, most) = self.shares().flatten().minmax().into_option().unwrap_or((0.0, 1.0));
        let (low, high) = ((100.0 * least).floor(), (100.0 * most).ceil());
        if low < high { (low, high) } else { (0.0, 100.0) }
    }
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
