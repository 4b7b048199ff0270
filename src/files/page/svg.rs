//! What every picture is drawn with. It has its own colours, so that it stands alone as a file, and
//! classes by which the page's themes replace them. All its text is ours.

use std::fmt::Write;

/// The width of a digit, roughly.
const DIGIT: f64 = 7.4;

pub(super) fn width_of(text: &str) -> f64 {
    DIGIT * text.chars().count() as f64
}

pub(super) struct Svg(String);

impl Svg {
    pub(super) fn new(title: &str, width: f64, height: f64) -> Self {
        Self(format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{title}\" \
             font-family=\"system-ui,sans-serif\" font-size=\"13\" fill=\"#3d4852\">\n\
             <rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>\n"
        ))
    }

    pub(super) fn text(&mut self, (x, y): (f64, f64), anchor: &str, content: &str) {
        let _ = writeln!(
            self.0,
            "<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{content}</text>"
        );
    }

    /// `paint` is its attributes.
    pub(super) fn rect(&mut self, (x, y): (f64, f64), (width, height): (f64, f64), paint: &str) {
        let _ = write!(
            self.0,
            "<rect x=\"{x:.2}\" y=\"{y:.1}\" width=\"{width:.2}\" height=\"{height:.1}\" {paint}/>"
        );
    }

    pub(super) fn dot(&mut self, (x, y): (f64, f64), radius: f64, paint: &str) {
        let _ = write!(self.0, "<circle cx=\"{x:.2}\" cy=\"{y:.1}\" r=\"{radius:.1}\" {paint}/>");
    }

    /// Makes `url(#hatching)` a fill, for every picture on the page.
    pub(super) fn define_hatching(&mut self) {
        self.0.push_str(
            "<pattern id=\"hatching\" width=\"4\" height=\"4\" patternUnits=\"userSpaceOnUse\" \
             patternTransform=\"rotate(45)\"><rect class=\"paper\" width=\"4\" height=\"4\" fill=\"#fff\"/>",
        );
        self.mark("M2 0v4");
        self.0.push_str("</pattern>");
    }

    /// A line of the grid.
    pub(super) fn rule(&mut self, path: &str) {
        let _ = write!(self.0, "<path class=\"rule\" d=\"{path}\" stroke=\"#dde3e9\"/>");
    }

    /// A line in the colour of the text.
    pub(super) fn mark(&mut self, path: &str) {
        let _ = write!(self.0, "<path class=\"mark\" d=\"{path}\" stroke=\"#3d4852\"/>");
    }

    /// What `draw` adds shows the tip when the pointer rests on it.
    pub(super) fn with_tip(&mut self, tip: &str, draw: impl FnOnce(&mut Self)) {
        let _ =
            write!(self.0, "<g><title>{}</title>", tip.replace('<', "&lt;").replace('>', "&gt;"));
        draw(self);
        self.0.push_str("</g>\n");
    }

    pub(super) fn finish(self) -> String {
        self.0 + "</svg>"
    }
}
