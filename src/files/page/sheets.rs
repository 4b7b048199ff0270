//! Which puzzles go on which page of a worksheet.
//!
//! The key must start on an odd page, and browsers take `break-before: right` for a plain break. So the
//! pages are counted here, and not left to the browser. Lengths are in millimetres, and follow `worksheet.css`.

/// What Letter has below the heading. A4 is longer, and narrower.
const PAGE_HEIGHT: f64 = 224.0;
/// Half of A4's width, inside the padding.
const LINE_WIDTH: f64 = 86.0;
/// So a page has four rows at most.
const LEAST_ROW_HEIGHT: f64 = 56.0;
/// A puzzle's number, its room to work and its line for the answer.
const AROUND_CARDS: f64 = 33.0;

/// A card at full size, with a digit as wide as in the widest of the usual fonts.
const CARD_HEIGHT: f64 = 16.8;
const LEAST_CARD_WIDTH: f64 = 12.4;
const DIGIT_WIDTH: f64 = 3.7;
const CARD_EDGES: f64 = 2.0;
const GAP: f64 = 1.6;

/// Up to two puzzles, side by side.
pub(super) struct Row<'a, P> {
    pub(super) puzzles: &'a [P],
    pub(super) height: f64,
    /// Under 100 only where the cards would not fit a page.
    pub(super) card_percent: u32,
}

pub(super) fn pages<P>(puzzles: &[P], cards: impl Fn(&P) -> &[u32]) -> Vec<Vec<Row<'_, P>>> {
    let mut pages: Vec<Vec<Row<'_, P>>> = Vec::new();
    for puzzles in puzzles.chunks(2) {
        let mut sizes = (1..=10).rev().map(|tenths| {
            let heights = puzzles.iter().map(|it| height(cards(it), f64::from(tenths) / 10.0));
            Row {
                puzzles,
                height: heights.fold(LEAST_ROW_HEIGHT, f64::max),
                card_percent: 10 * tenths,
            }
        });
        let row = sizes
            .find(|row| row.height <= PAGE_HEIGHT)
            .expect("any hand fits at a tenth of its size");
        let has_room = |page: &[Row<'_, P>]| {
            page.iter().map(|row| row.height).sum::<f64>() + row.height <= PAGE_HEIGHT
        };
        match pages.last_mut() {
            Some(page) if has_room(page) => page.push(row),
            _ => pages.push(vec![row]),
        }
    }
    pages
}

/// Of a puzzle whose cards are drawn to this scale.
fn height(cards: &[u32], scale: f64) -> f64 {
    let (mut lines, mut used) = (1.0, 0.0);
    for card in cards {
        let digits = card.to_string().len() as f64;
        let width = scale * (DIGIT_WIDTH * digits + CARD_EDGES).max(LEAST_CARD_WIDTH);
        if used + width > LINE_WIDTH {
            (lines, used) = (lines + 1.0, 0.0);
        }
        used += width + scale * GAP;
    }
    (AROUND_CARDS + lines * scale * (CARD_HEIGHT + GAP)).ceil()
}
