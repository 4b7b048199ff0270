//! Standard output for data; standard error for notices and, on a terminal, a progress bar.

use std::fmt;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use indicatif::{HumanCount, HumanDuration, ProgressBar, ProgressState, ProgressStyle};
use make24::{Mention, Observer};

use crate::outcome::{Failure, as_flag};
use crate::signals;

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

    fn stage(&self) -> MutexGuard<'_, Option<(ProgressBar, Instant)>> {
        self.stage.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn end_stage(&self) {
        if let Some((bar, _)) = self.stage().take() {
            bar.finish_and_clear();
        }
    }

    /// Writes to standard output, once the work is over.
    pub(super) fn print(&self, bytes: impl AsRef<[u8]>) -> Result<(), Failure> {
        self.end_stage();
        let mut out = io::stdout().lock();
        let written = out.write_all(bytes.as_ref()).and_then(|()| out.flush());
        written.map_err(|cause| match cause.kind() {
            ErrorKind::BrokenPipe => Failure::ClosedPipe,
            _ => Failure::Message(format!(
                "cannot write standard output: {cause}; send it somewhere else"
            )),
        })
    }

    /// Writes a line to standard error, once the work is over.
    pub(super) fn say(&self, text: &str) {
        self.end_stage();
        self.notice(text);
    }
}

fn style(has_total: bool) -> ProgressStyle {
    let template = match has_total {
        true => "{wide_bar} {human_pos}/{human_len} {prefix}{msg}, {rate}/s{left}",
        false => "{spinner} {human_pos} {prefix}, {rate}/s",
    };
    let rate = |state: &ProgressState, out: &mut dyn fmt::Write| match state.per_sec() {
        slow @ ..100.0 => _ = write!(out, "{slow:.1}"),
        fast => _ = write!(out, "{}", HumanCount(fast as u64)),
    };
    // Until something is done, there is no pace to go by.
    let left = |state: &ProgressState, out: &mut dyn fmt::Write| {
        if state.pos() > 0 {
            _ = write!(out, ", {:#} left", HumanDuration(state.eta()));
        }
    };
    let style = ProgressStyle::with_template(template).expect("the templates are valid");
    style.with_key("rate", rate).with_key("left", left)
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.end_stage();
    }
}

impl Observer for Terminal {
    fn spell(&self, mention: &Mention) -> String {
        as_flag(mention)
    }

    fn is_cancelled(&self) -> bool {
        signals::is_caught()
    }

    fn notice(&self, text: &str) {
        // With standard error closed there is nobody to tell, and the job goes on.
        let write = || _ = writeln!(io::stderr(), "{text}");
        match &*self.stage() {
            Some((bar, _)) => bar.suspend(write),
            None => write(),
        }
    }

    fn begin(&self, total: Option<u64>, unit: &'static str) {
        self.end_stage();
        if !self.shows_progress {
            return;
        }
        let bar = ProgressBar::with_draw_target(total, indicatif::ProgressDrawTarget::hidden())
            .with_style(style(total.is_some()))
            .with_prefix(unit);
        *self.stage() = Some((bar, Instant::now()));
    }

    fn expect(&self, total: u64, found: u64, wanted: u64) {
        if let Some((bar, _)) = &*self.stage() {
            if bar.length().is_none() {
                bar.set_style(style(true));
            }
            bar.set_length(total);
            bar.set_message(format!(", {} of {} found", HumanCount(found), HumanCount(wanted)));
        }
    }

    fn advance(&self, done: u64) {
        if let Some((bar, began)) = &*self.stage() {
            if bar.is_hidden() && began.elapsed() > QUIET_START {
                bar.set_draw_target(indicatif::ProgressDrawTarget::stderr());
            }
            bar.inc(done);
        }
    }
}
