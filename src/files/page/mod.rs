//! `index.html`: one file that works offline. Its template escapes every text that it is given.

mod chart;

use askama::Template;

pub(crate) use chart::{Bar, Chart, Colour};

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
    pub(crate) title: &'static str,
    pub(crate) headings: &'static [&'static str],
    pub(crate) rows: Vec<(Vec<String>, Option<String>)>,
}

#[derive(Template)]
#[template(path = "page.html")]
pub(crate) struct Page {
    pub(crate) title: String,
    pub(crate) rules: String,
    /// A warning that the page covers only one shard.
    pub(crate) caution: Option<String>,
    pub(crate) figures: Vec<Figure>,
    pub(crate) charts: Vec<Chart>,
    pub(crate) listings: Vec<Listing>,
    /// Rows of `[hand, solutions, difficulty, tier, tags, expressions]` for the searchable table,
    /// as JSON that holds none of a user's text.
    pub(crate) hands: Option<String>,
    pub(crate) notes: Vec<String>,
}

impl Page {
    pub(crate) fn to_html(&self) -> String {
        self.render().expect("writing to memory cannot fail") + "\n"
    }
}
