//! Runs a job so that Python stays alive: its other threads, Ctrl-C, warnings, progress and forks.
//!
//! A job gets threads of its own, which end with it. So a fork never finds a pool whose threads are gone.
//! The calling thread only waits, without the GIL, and wakes now and then to speak for the job.

use std::any::Any;
use std::ffi::CString;
use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use make24::{Mention, Observer};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use rayon::{ThreadBuilder, ThreadPoolBuilder};

use crate::error::{Notice, as_keyword, bad, raised, shown};

/// How often a waiting call looks for Ctrl-C and shows progress.
const TICK: Duration = Duration::from_millis(100);
/// How long a cancelled job has to clear up. One that is deep in a search is then left to end by itself.
const PATIENCE: Duration = Duration::from_secs(1);

pub(crate) fn start() {
    // A brief job asks rayon how many threads there are, which would start one for each core.
    _ = ThreadPoolBuilder::new().num_threads(1).use_current_thread().build_global();
    // A panic becomes an exception, and the library catches some in damaged files, so none is printed.
    panic::set_hook(Box::new(|_| {}));
}

/// Turns a panic into an ordinary exception. PyO3's own would pass `except Exception`.
pub(crate) fn guarded<T>(work: impl FnOnce() -> PyResult<T>) -> PyResult<T> {
    panic::catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let text =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        let text = text.unwrap_or("no message");
        Err(PyRuntimeError::new_err(format!("a fault in make24 ({text}); please report it")))
    })
}

#[derive(Clone, Copy)]
struct Stage {
    done: u64,
    total: Option<u64>,
    unit: &'static str,
}

/// What a job has said, until the calling thread passes it on.
#[derive(Default)]
struct Watch {
    notices: Mutex<Vec<String>>,
    stage: Mutex<Option<Stage>>,
    cancelled: AtomicBool,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Observer for Watch {
    fn notice(&self, text: &str) {
        lock(&self.notices).push(text.replace('\0', " "));
    }

    fn begin(&self, total: Option<u64>, unit: &'static str) {
        *lock(&self.stage) = Some(Stage { done: 0, total, unit });
    }

    fn advance(&self, done: u64) {
        lock(&self.stage).iter_mut().for_each(|stage| stage.done += done);
    }

    fn expect(&self, total: u64, _: u64, _: u64) {
        lock(&self.stage).iter_mut().for_each(|stage| stage.total = Some(total));
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    fn spell(&self, mention: &Mention) -> String {
        as_keyword(mention)
    }
}

/// How much a job has to do.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Work {
    /// Milliseconds at most. Giving up the GIL would cost more, so it runs where it is called.
    Brief,
    OneThread,
    Parallel,
}

/// A job of any type, so that its threads and its channel are compiled once.
type AnyJob = Box<dyn FnOnce(&dyn Observer) -> Result<Box<dyn Any + Send>, Failure> + Send>;

pub(crate) struct Runner<'py> {
    py: Python<'py>,
    /// 0 is one for each core.
    threads: usize,
    /// Called with a stage's `done`, `total` and `unit`.
    progress: Option<Bound<'py, PyAny>>,
    /// Whether that is our own line of text.
    draws_line: bool,
    quiet: bool,
}

impl<'py> Runner<'py> {
    pub(crate) fn new(
        py: Python<'py>,
        threads: usize,
        progress: Option<Bound<'py, PyAny>>,
        quiet: bool,
    ) -> PyResult<Self> {
        let (progress, draws_line) = match progress.as_ref().map(|it| (it, it.extract::<bool>())) {
            None | Some((_, Ok(false))) => (None, false),
            Some((_, Ok(true))) => {
                (Some(py.import("make24._progress")?.call_method0("Line")?), true)
            }
            Some((function, _)) if function.is_callable() => (Some(function.clone()), false),
            Some((other, _)) => {
                return Err(bad!(
                    "progress: cannot call {}; give True, or a function of done, total and unit",
                    shown(other)
                ));
            }
        };
        Ok(Self { py, threads, progress, draws_line, quiet })
    }

    pub(crate) fn run<T: Send + 'static>(
        &self,
        work: Work,
        job: impl FnOnce(&dyn Observer) -> Result<T, Failure> + Send + 'static,
    ) -> PyResult<T> {
        let outcome = match work {
            Work::Brief => {
                let watch = Watch::default();
                let outcome = job(&watch).map_err(PyErr::from);
                self.speak(&watch).and(outcome)
            }
            Work::OneThread | Work::Parallel => {
                let threads = if work == Work::Parallel { self.threads } else { 1 };
                let job: AnyJob = Box::new(|observer| Ok(Box::new(job(observer)?)));
                self.run_apart(threads, job).map(|it| *it.downcast().expect("the job made it"))
            }
        };
        if let Some(line) = self.progress.as_ref().filter(|_| self.draws_line) {
            line.call_method0("end")?;
        }
        outcome
    }

    fn run_apart(&self, threads: usize, job: AnyJob) -> PyResult<Box<dyn Any + Send>> {
        let no_threads = |cause: &dyn std::fmt::Display| {
            bad!("cannot start the threads: {cause}; lower threads=")
        };
        let (watch, (sender, mut receiver)) = (Arc::new(Watch::default()), mpsc::channel());
        let watched = Arc::clone(&watch);
        let thread = std::thread::Builder::new().spawn(move || {
            let pool = ThreadPoolBuilder::new().num_threads(threads);
            let outcome = guarded(|| {
                let outcome =
                    pool.build_scoped(ThreadBuilder::run, |pool| pool.install(|| job(&*watched)));
                Ok(outcome.map_err(|cause| no_threads(&cause))??)
            });
            _ = sender.send(outcome);
        });
        let thread = thread.map_err(|cause| no_threads(&cause))?;
        let mut wait = |time: Duration| {
            let receiver = &mut receiver;
            self.py.detach(move || receiver.recv_timeout(time))
        };
        loop {
            match wait(TICK) {
                Ok(outcome) => {
                    _ = thread.join();
                    return self.speak(&watch).and(outcome);
                }
                Err(RecvTimeoutError::Disconnected) => unreachable!("the job always reports"),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if let Err(stop) = self.py.check_signals().and_then(|()| self.speak(&watch)) {
                watch.cancelled.store(true, Relaxed);
                _ = wait(PATIENCE);
                return Err(stop);
            }
        }
    }

    /// Passes on the job's notices and its progress.
    fn speak(&self, watch: &Watch) -> PyResult<()> {
        let (notices, stage) = (std::mem::take(&mut *lock(&watch.notices)), *lock(&watch.stage));
        for notice in notices.into_iter().filter(|_| !self.quiet) {
            // The first frame is the package's own.
            PyErr::warn(self.py, &self.py.get_type::<Notice>(), &CString::new(notice)?, 2)?;
        }
        match self.progress.as_ref().zip(stage) {
            Some((show, Stage { done, total, unit })) => show.call1((done, total, unit)).map(drop),
            None => Ok(()),
        }
    }
}

/// Why a job ended early. It lets `?` take the library's errors and Python's alike.
pub(crate) struct Failure(PyErr);

impl From<make24::Error> for Failure {
    fn from(error: make24::Error) -> Self {
        Self(raised(error))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        failure.0
    }
}

/// For the tests, since no input is known to make the library panic.
#[pyfunction]
#[pyo3(name = "panic")]
pub(crate) fn fault(py: Python<'_>, parallel: bool) -> PyResult<()> {
    let runner = Runner { py, threads: 2, progress: None, draws_line: false, quiet: false };
    let work = if parallel { Work::Parallel } else { Work::Brief };
    guarded(|| runner.run(work, |_| panic!("asked for")))
}
