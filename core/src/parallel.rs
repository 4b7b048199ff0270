//! Parallel work whose results arrive in order, with only a few of them held at a time.
//!
//! No thread of the pool ever waits for the sink. A helper that finds the window full goes back to
//! the pool, and is called again when there is room. So a sink may itself use rayon.

use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::Result;

/// The most jobs, for each thread, that may be started and not yet sunk.
const WINDOW_PER_THREAD: usize = 3;
/// A range is cut into at least this many jobs for each thread, so that all finish together.
const JOBS_PER_THREAD: u128 = 8;

/// Runs `work` on each job, and gives the results to `sink` in the jobs' order until it fails or
/// returns `false`. A worker state meets its jobs in order, and all the states are returned.
///
/// The calling thread runs `sink`, and takes jobs whenever it has nothing to sink. So one thread
/// means exactly one, and `sink` need not be `Send`.
pub fn in_order<Job, Worker: Send, Done: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn() -> Worker + Sync,
    work: impl Fn(&mut Worker, Job) -> Done + Sync,
    mut sink: impl FnMut(Done) -> Result<bool>,
) -> Result<Vec<Worker>> {
    let (queue, jobs) = (Queue::new(), Mutex::new(jobs.fuse().enumerate()));
    let results: Vec<Mutex<Option<Done>>> = (0..queue.slots()).map(|_| Mutex::new(None)).collect();
    let run_one = |worker: &mut Worker| {
        queue.run_one(&mut || {
            let (number, job) = lock(&jobs).next()?;
            let (slot, done) = (number % results.len(), work(worker, job));
            *lock(&results[slot]) = Some(done);
            Some(slot)
        })
    };
    let resting: Mutex<Vec<Worker>> = Mutex::new(Vec::new());
    let help = || {
        let rested = lock(&resting).pop();
        let mut worker = rested.unwrap_or_else(&new_worker);
        while run_one(&mut worker) {}
        lock(&resting).push(worker);
    };
    let mut worker = Apart(new_worker());
    queue.lead(&help, &mut || run_one(&mut worker.0), &mut |slot| {
        let done = lock(&results[slot]).take();
        sink(done.expect("its job is done"))
    })?;
    let mut workers = resting.into_inner().unwrap_or_else(PoisonError::into_inner);
    workers.push(worker.0);
    Ok(workers)
}

/// Cuts a range into jobs of at most `most` numbers, and smaller if threads would otherwise idle.
pub fn chunks(range: Range<u128>, most: usize) -> impl Iterator<Item = Range<u128>> + Send {
    let even = (range.end - range.start) / (JOBS_PER_THREAD * rayon::current_num_threads() as u128);
    let size = even.clamp(1, most.max(1) as u128);
    let end = range.end;
    range.step_by(size as usize).map(move |start| start..end.min(start + size))
}

/// Locks a mutex. Poisoning needs no handling: rayon passes the panic itself on to the caller.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Keeps what one thread writes off the cache lines that other threads read.
#[derive(Default)]
#[repr(align(128))]
pub(crate) struct Apart<T>(pub(crate) T);

/// Decides who works and what is sunk. It knows a job only by the slot that its result goes to, so
/// it is compiled once for all kinds of job.
struct Queue {
    threads: usize,
    window: usize,
    state: Mutex<State>,
    finished_one: Condvar,
}

#[derive(Default)]
struct State {
    /// The jobs that have been started and not yet taken for the sink.
    held: usize,
    /// By slot: whether a result is waiting there.
    done: Vec<bool>,
    /// The helpers that are at work or on their way.
    helpers: usize,
    /// Whether no more jobs may start, because there are none or because they are not wanted.
    stopped: bool,
    panicked: bool,
}

impl Queue {
    fn new() -> Self {
        let threads = rayon::current_num_threads();
        let window = WINDOW_PER_THREAD * threads;
        // A full window may be started while the sink has yet to empty the slot before it.
        let state = State { done: vec![false; window + 1], ..State::default() };
        Self { threads, window, state: Mutex::new(state), finished_one: Condvar::new() }
    }

    /// Jobs take this many slots by turns.
    fn slots(&self) -> usize {
        lock(&self.state).done.len()
    }

    /// The calling thread's part: it sinks each slot in turn, calls helpers, and otherwise works.
    fn lead(
        &self,
        help: &(dyn Fn() + Sync),
        run_one: &mut dyn FnMut() -> bool,
        sink: &mut dyn FnMut(usize) -> Result<bool>,
    ) -> Result<()> {
        rayon::in_place_scope(|scope| {
            let _stop = StopOnPanic(self);
            let (mut next, slots) = (0, self.slots());
            let outcome = loop {
                let is_done = self.take(next);
                for _ in 0..self.call_helpers() {
                    scope.spawn(|_| {
                        let _stop = StopOnPanic(self);
                        help();
                        lock(&self.state).helpers -= 1;
                    });
                }
                if is_done {
                    match sink(next) {
                        Ok(true) => next = (next + 1) % slots,
                        last => break last.map(drop),
                    }
                } else if !run_one() && !self.wait_for(next) {
                    break Ok(());
                }
            };
            lock(&self.state).stopped = true;
            outcome
        })
    }

    /// Runs the next job, if there is one and there is room for its result. `work` gives its slot.
    fn run_one(&self, work: &mut dyn FnMut() -> Option<usize>) -> bool {
        let mut state = lock(&self.state);
        if state.stopped || state.held == self.window {
            return false;
        }
        state.held += 1;
        drop(state);
        let slot = work();
        let mut state = lock(&self.state);
        self.finished_one.notify_one();
        let Some(slot) = slot else {
            state.held -= 1;
            state.stopped = true;
            return false;
        };
        state.done[slot] = true;
        true
    }

    /// Claims a slot's result for the sink, and returns whether there is one.
    fn take(&self, slot: usize) -> bool {
        let mut state = lock(&self.state);
        let is_done = std::mem::take(&mut state.done[slot]);
        state.held -= usize::from(is_done);
        is_done
    }

    /// How many more helpers should start, so that every thread works while there is room.
    fn call_helpers(&self) -> usize {
        let mut state = lock(&self.state);
        let room = if state.stopped { 0 } else { self.window - state.held };
        let called = (self.threads - 1 - state.helpers).min(room);
        state.helpers += called;
        called
    }

    /// Waits until a slot's job is done, and returns `false` if it never will be.
    fn wait_for(&self, slot: usize) -> bool {
        let awaited = |state: &mut State| state.held > 0 && !state.panicked && !state.done[slot];
        let state = self.finished_one.wait_while(lock(&self.state), awaited);
        state.unwrap_or_else(PoisonError::into_inner).done[slot]
    }
}

/// Ends the work if this thread panics, so that the panic is reported and nothing hangs.
struct StopOnPanic<'a>(&'a Queue);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let mut state = lock(&self.0.state);
            (state.stopped, state.panicked) = (true, true);
            self.0.finished_one.notify_one();
        }
    }
}

/// Lets the jobs of [`in_order`] each do one short part of their work in the jobs' order.
#[derive(Default)]
pub struct Turns {
    /// The number of the job whose turn it is.
    current: Mutex<usize>,
    passed: Condvar,
}

/// One job's place in the order. Dropping it waits for the turn, and passes it on.
pub struct Turn<'a> {
    turns: &'a Turns,
    pub number: usize,
}

impl Turns {
    /// Gives each job its turn, as it is started.
    pub fn of<Job>(
        &self,
        jobs: impl Iterator<Item = Job>,
    ) -> impl Iterator<Item = (Turn<'_>, Job)> {
        jobs.enumerate().map(|(number, job)| (Turn { turns: self, number }, job))
    }
}

impl Turn<'_> {
    /// Runs `part` after every earlier job's turn, and before any later one's.
    pub fn take<T>(self, part: impl FnOnce() -> T) -> T {
        drop(self.wait());
        part()
    }

    fn wait(&self) -> MutexGuard<'_, usize> {
        let Turns { current, passed } = self.turns;
        let current = passed.wait_while(lock(current), |current| *current < self.number);
        current.unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Turn<'_> {
    fn drop(&mut self) {
        *self.wait() += 1;
        self.turns.passed.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    use super::*;

    fn on_threads<T: Send>(threads: usize, run: impl FnOnce() -> T + Send) -> T {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(run)
    }

    #[test]
    fn results_arrive_in_order_and_few_are_held() {
        for threads in [1, 2, 7] {
            let started = AtomicUsize::new(0);
            let mut seen = 0;
            let work = |count: &mut usize, job| {
                started.fetch_add(1, SeqCst);
                *count += 1;
                job
            };
            let sink = |done| {
                assert_eq!(done, seen);
                seen += 1;
                assert!(started.load(SeqCst) <= seen + 3 * threads);
                Ok(true)
            };
            let counts = on_threads(threads, || in_order(0..2000, || 0, work, sink)).unwrap();
            assert_eq!((seen, counts.iter().sum()), (2000, 2000));
        }
    }

    #[test]
    fn the_sink_can_end_endless_work() {
        let workers =
            on_threads(3, || in_order(0_u64.., || (), |(), job| job, |done| Ok(done < 50)));
        assert!(workers.is_ok());
    }

    #[test]
    fn a_sink_can_wait_for_every_thread_of_the_pool() {
        // A broadcast runs on each thread, so it would never end if one were waiting for the sink.
        let mut answers = 0;
        let sink = |_| {
            answers += rayon::broadcast(|_| 1).iter().sum::<usize>();
            Ok(true)
        };
        on_threads(3, || in_order(0..200, || (), |(), job| job, sink)).unwrap();
        assert_eq!(answers, 600);
    }

    #[test]
    fn turns_are_taken_in_order_even_if_some_are_not_used() {
        let (turns, seen) = (Turns::default(), Mutex::new(Vec::new()));
        let work = |(): &mut (), (turn, job): (Turn<'_>, u32)| {
            if job % 3 > 0 {
                turn.take(|| lock(&seen).push(job));
            }
        };
        on_threads(5, || in_order(turns.of(0..3000), || (), work, |()| Ok(true))).unwrap();
        itertools::assert_equal(seen.into_inner().unwrap(), (0..3000).filter(|job| job % 3 > 0));
    }

    #[test]
    #[should_panic(expected = "job 9")]
    fn a_panic_is_passed_on() {
        let work = |(): &mut (), job| assert!(job != 9, "job 9");
        let _ = on_threads(3, || in_order(0..100, || (), work, |()| Ok(true)));
    }
}
