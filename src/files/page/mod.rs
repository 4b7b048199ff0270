//! A report's `index.html`, and a set's worksheet. Each is one file that works offline, and its template
//! escapes every text that it is given.

mod axis;
mod chart;
mod heat_map;
mod sheets;
mod svg;
mod words;
mod worksheet;

use askama::Template;

pub(crate) use axis::AxisTick;
pub(crate) use chart::{Bar, Chart, Colour};
pub(crate) use heat_map::HeatMap;
pub(crate) use words::{numbers, rules_in_words};
pub(crate) use worksheet::{check_worksheet_size, worksheet};

use super::write::jsonl::write_json;
use crate::game::Deck;
use crate::jobs::table::Cell;
use crate::text::{grouped, percent};

pub(crate) const PAGE: &str = "index.html";

/// A headline figure, on the page and in the terminal's summary.
#[derive(Clone, Debug)]
pub(crate) struct Figure {
    pub(crate) label: &'static str,
    pub(crate) value: String,
    pub(crate) detail: String,
}

impl Figure {
    pub(crate) fn out_of(label: &'static str, part: u128, whole: u128) -> Self {
        Self {
            label,
            value: grouped(part),
            detail: format!("of {} ({})", grouped(whole), percent(part, whole)),
        }
    }
}

/// A short table. Each row may have a solution, which is hidden until asked for.
pub(crate) struct Listing {
    pub(crate) title: String,
    pub(crate) headings: Vec<&'static str>,
    pub(crate) rows: Vec<(Vec<String>, Option<String>)>,
    pub(crate) caption: Option<String>,
}

/// The long table, which a reader can search, sort and page through. `page.js` knows each kind's rows.
pub(crate) struct LongTable {
    /// `hands`, `puzzles`, `targets`, `estimates` or `verdicts`.
    pub(crate) kind: &'static str,
    pub(crate) title: &'static str,
    /// What one row is.
    pub(crate) noun: &'static str,
    /// Whether its hands have a number of solutions and a difficulty.
    pub(crate) is_rated: bool,
    /// What its hands are dealt from, if its rows have hands.
    pub(crate) deck: Option<Deck>,
    /// As JSON, or else why they are left out.
    pub(crate) rows: Result<String, String>,
}

impl LongTable {
    /// The JSON of `rows`, to each of which `cells` applies the function that it is given.
    pub(crate) fn json<T>(
        rows: impl IntoIterator<Item = T>,
        cells: impl Fn(T, &mut dyn FnMut(&[Cell<'_>])),
    ) -> String {
        let mut out: Vec<u8> = b"[".to_vec();
        for (i, row) in rows.into_iter().enumerate() {
            out.extend_from_slice(if i == 0 { b"\n" } else { b",\n" });
            cells(row, &mut |cells| write_json(&Cell::List(cells), &mut out));
        }
        // A shard's statistics come from a file, so make sure that nothing can end the script element.
        String::from_utf8_lossy(&out).replace('<', "\\u003c") + "]"
    }
}

/// What the terminal says of a result. Its heading spells the rules as the flags do.
pub(crate) struct Brief {
    pub(crate) heading: [String; 2],
    pub(crate) figures: Vec<Figure>,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    pub(crate) brief: Brief,
    pub(crate) title: String,
    pub(crate) rules: String,
    /// That the figures are of only a shard or a sample. The terminal's summary says these too.
    pub(crate) cautions: Vec<String>,
    /// What a reader should know before relying on some of the figures.
    pub(crate) caveat: Option<String>,
    pub(crate) figures: Vec<Figure>,
    /// Each has a title and a paragraph.
    pub(crate) passages: Vec<(&'static str, String)>,
    pub(crate) charts: Vec<Chart>,
    pub(crate) listings: Vec<Listing>,
    /// Or else why there is none; nothing if the job has no use for one.
    pub(crate) heat_map: Option<Result<HeatMap, &'static str>>,
    pub(crate) index: LongTable,
    /// The files beside it, each with its size if that is large.
    pub(crate) files: Vec<(String, Option<String>)>,
    pub(crate) notes: Vec<String>,
}

impl Page {
    pub(crate) fn to_html(&self) -> String {
        self.render().expect("writing to memory cannot fail") + "\n"
    }
}
