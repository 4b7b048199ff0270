//! How a job reports to whoever runs it, and is stopped by them.

use std::cell::Cell;

use crate::advice::{Advice, Mention};
use crate::error::{Error, Result};

/// Hears about a job while it runs. Every method has a default, and `&()` hears nothing.
///
/// ```
/// use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
///
/// struct StopAfter(u64, AtomicU64);
///
/// impl make24_core::Observer for StopAfter {
///     fn advance(&self, done: u64) {
///         self.1.fetch_add(done, Relaxed);
///     }
///
///     fn is_cancelled(&self) -> bool {
///         self.1.load(Relaxed) >= self.0
///     }
/// }
///
/// let (solver, position) = (make24_core::Solver::default(), "3 3 8 8".parse()?);
/// let stopped = make24_core::MovesJob::default().run(&solver, &position, &StopAfter(5, 0.into()));
/// assert!(matches!(stopped, Err(make24_core::Error::Cancelled)));
/// # Ok::<(), make24_core::Error>(())
/// ```
pub trait Observer: Sync {
    /// Something that the user should know but that is not part of the results, such as which
    /// column was read.
    fn notice(&self, _text: &str) {}

    /// A stage begins, of so many `unit`s (such as "hands") if that is known.
    fn begin(&self, _total: Option<u64>, _unit: &'static str) {}

    /// So many more units of the stage are done.
    fn advance(&self, _done: u64) {}

    /// In a stage that searches, and so began with no total: it has `found` so many of the things that
    /// are `wanted`, and at this pace it will end, filled or given up, after `total` units.
    fn expect(&self, _total: u64, _found: u64, _wanted: u64) {}

    /// Asked between pieces of work, from any thread. Once it is true, the job ends with
    /// [`Error::Cancelled`] and leaves earlier results as they were.
    fn is_cancelled(&self) -> bool {
        false
    }

    /// How notices and the `error` column of rows name a setting.
    fn spell(&self, mention: &Mention) -> String {
        mention.to_string()
    }
}

impl Observer for () {}

#[doc(hidden)]
impl dyn Observer + '_ {
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::Cancelled) } else { Ok(()) }
    }

    /// Reports progress, and fails if the job is cancelled.
    pub fn step(&self, done: u64) -> Result<()> {
        self.advance(done);
        self.check()
    }

    pub fn advise(&self, advice: &Advice) {
        self.notice(&advice.spelled(|mention| self.spell(mention)));
    }

    pub fn describe(&self, error: &Error) -> String {
        error.spelled(|mention| self.spell(mention))
    }
}

/// For work in the middle of a stage, whose progress would take that stage's place.
pub struct Aside<'a>(pub &'a dyn Observer);

impl Observer for Aside<'_> {
    fn notice(&self, text: &str) {
        self.0.notice(text);
    }

    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

/// Hears that so much more of the work is done, and fails if the job is cancelled.
pub(crate) type Tick<'a> = dyn FnMut(f64) -> Result<()> + 'a;

/// Reports a stage whose work does not come in whole units.
pub struct Meter<'a> {
    observer: &'a dyn Observer,
    total: u64,
    done: Cell<f64>,
}

impl<'a> Meter<'a> {
    pub fn begin(observer: &'a dyn Observer, total: u64, unit: &'static str) -> Self {
        observer.begin(Some(total), unit);
        Self { observer, total, done: Cell::new(0.0) }
    }

    /// Reports progress, and fails if the job is cancelled.
    pub fn step(&self, more: f64) -> Result<()> {
        let before = self.done.get() as u64;
        self.done.set((self.done.get() + more).min(self.total as f64));
        self.observer.step(self.done.get() as u64 - before)
    }

    /// Reports whatever rounding has left.
    pub fn finish(self) -> Result<()> {
        self.step(self.total as f64)
    }
}
