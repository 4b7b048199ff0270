//! Standard output for data; standard error for notices and, on a terminal, a progress bar.

use std::io::{self, IsTerminal, Write};
use std::path::Path;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use indicatif::{HumanCount, ProgressBar, ProgressState, ProgressStyle};
use itertools::Itertools;

use super::Status;
use crate::advice::{Mention, Setting};
use crate::error::{Error, Result};
use crate::jobs::Outcome;
use crate::observer::Observer;
use crate::parallel::lock;

/// A stage that ends sooner than this shows no bar.
const QUIET_START: Duration = Duration::from_millis(300);

pub(super) struct Terminal {
    shows_progress: bool,
    stage: Mutex<Option<(ProgressBar, Instant)>>,
}

impl Terminal {
    pub(super) fn new(quiet: bool) -> Self {
        Self { shows_progress: !quiet && io::stderr().is_terminal(), stage: Mutex::new(None) }
    }

    /// A bar would garble rows that go to the same terminal.
    pub(super) fn beside_rows(&self, rows_to_standard_output: bool) -> Self {
        Self::new(!self.shows_progress || (rows_to_standard_output && io::stdout().is_terminal()))
    }

    fn end_stage(&self) {
        if let Some((bar, _)) = lock(&self.stage).take() {
            bar.finish_and_clear();
        }
    }

    /// Writes to standard output, once the work is over.
    pub(super) fn print(&self, bytes: impl AsRef<[u8]>) -> Result<()> {
        self.end_stage();
        let mut out = io::stdout().lock();
        let written = out.write_all(bytes.as_ref()).and_then(|()| out.flush());
        written.map_err(|cause| Error::writing(Path::new("standard output"), &cause))
    }

    /// Writes a line to standard error, once the work is over.
    pub(super) fn say(&self, text: &str) {
        self.end_stage();
        self.notice(text);
    }

    /// Prints the summary of a census, sweep or merge.
    pub(super) fn report(&self, outcome: &Outcome) -> Result<Status> {
        let figures = outcome
            .figures
            .iter()
            .map(|figure| (figure.label, format!("{} {}", figure.value, figure.detail)));
        let heading = [&outcome.title, &outcome.rules]
            .into_iter()
            .chain(&outcome.caution)
            .map(|line| line.replace(char::is_control, " "))
            .join("\n");
        self.print(format!(
            "{heading}\n\n{}\n\nWrote {}\n",
            aligned(figures),
            outcome.folder.display()
        ))?;
        Ok(Status::Done)
    }
}

/// Labels and values as two columns.
pub(super) fn aligned<'a>(rows: impl IntoIterator<Item = (&'a str, String)>) -> String {
    rows.into_iter().map(|(label, value)| format!("  {label:<20}{}", value.trim_end())).join("\n")
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.end_stage();
    }
}

/// Hears nothing, but names settings as flags.
pub(super) struct Silent;

impl Observer for Silent {
    fn spell(&self, mention: &Mention) -> String {
        as_flag(mention)
    }
}

/// A setting or a job as it is typed on the command line.
pub(super) fn as_flag(mention: &Mention) -> String {
    let flag = |setting: &Setting| format!("--{}", setting.as_str().replace('_', "-"));
    match mention {
        Mention::Setting(setting) => flag(setting),
        Mention::Value(setting, value) => format!("{} {value}", flag(setting)),
        Mention::Job(command) => format!("`make24 {command}`"),
    }
}

impl Observer for Terminal {
    fn spell(&self, mention: &Mention) -> String {
        as_flag(mention)
    }

    fn notice(&self, text: &str) {
        // With standard error closed there is nobody to tell, and the job goes on.
        let write = || _ = writeln!(io::stderr(), "{text}");
        match &*lock(&self.stage) {
            Some((bar, _)) => bar.suspend(write),
            None => write(),
        }
    }

    fn begin(&self, total: Option<u64>, unit: &'static str) {
        self.end_stage();
        if !self.shows_progress {
            return;
        }
        let template = match total {
            Some(_) => "{wide_bar} {human_pos}/{human_len} {msg}, {rate}/s, {eta} left",
            None => "{spinner} {human_pos} {msg}, {rate}/s",
        };
        let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| match state.per_sec() {
            slow @ ..100.0 => _ = write!(out, "{slow:.1}"),
            fast => _ = write!(out, "{}", HumanCount(fast as u64)),
        };
        let style = ProgressStyle::with_template(template)
            .expect("the templates are valid")
            .with_key("rate", rate);
        let bar = ProgressBar::with_draw_target(total, indicatif::ProgressDrawTarget::hidden())
            .with_style(style)
            .with_message(unit);
        *lock(&self.stage) = Some((bar, Instant::now()));
    }

    fn advance(&self, done: u64) {
        if let Some((bar, began)) = &*lock(&self.stage) {
            if bar.is_hidden() && began.elapsed() > QUIET_START {
                bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
            }
            bar.inc(done);
        }
    }
}
