//! Parallel work whose results arrive in order, with only a few of them held at a time.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

use crate::error::Result;

/// Runs `work` on each job, and gives the results to `sink` in the jobs' order until it fails or
/// returns `false`. Each thread has its own worker state; all the states are returned.
///
/// The calling thread runs `sink`, and takes jobs whenever it has nothing to sink. So one thread
/// means exactly one, and `sink` need not be `Send`.
pub(crate) fn in_order<Job, Worker: Send, Done: Send>(
    jobs: impl Iterator<Item = Job> + Send,
    new_worker: impl Fn() -> Worker + Sync,
    work: impl Fn(&mut Worker, Job) -> Done + Sync,
    mut sink: impl FnMut(Done) -> Result<bool>,
) -> Result<Vec<Worker>> {
    let threads = rayon::current_num_threads();
    let queue = Queue {
        window: 3 * threads,
        state: Mutex::new(State {
            held: 0,
            done: BTreeMap::new(),
            exhausted: false,
            stopped: false,
        }),
        changed: Condvar::new(),
    };
    let jobs = Mutex::new(jobs.fuse().enumerate());
    let workers: Mutex<Vec<Worker>> = Mutex::new(Vec::new());
    let take_job = |mut state: MutexGuard<'_, State<Done>>, worker: &mut Worker| {
        state.held += 1;
        drop(state);
        let job = lock(&jobs).next();
        let done = job.map(|(number, job)| (number, work(worker, job)));
        let mut state = lock(&queue.state);
        match done {
            Some((number, done)) => drop(state.done.insert(number, done)),
            None => (state.exhausted, state.held) = (true, state.held - 1),
        }
        queue.changed.notify_all();
    };
    let help = || {
        let _stop = StopOnPanic(&queue);
        let mut worker = new_worker();
        loop {
            let state = queue.wait(|state| state.exhausted || state.held < queue.window);
            if state.stopped || state.exhausted {
                break;
            }
            take_job(state, &mut worker);
        }
        lock(&workers).push(worker);
    };
    let mut lead = || -> Result<()> {
        let _stop = StopOnPanic(&queue);
        let mut worker = new_worker();
        let mut next: usize = 0;
        loop {
            let mut state = queue.wait(|state| {
                state.done.contains_key(&next)
                    || if state.exhausted { state.held == 0 } else { state.held < queue.window }
            });
            if let Some(done) = state.done.remove(&next) {
                state.held -= 1;
                queue.changed.notify_all();
                drop(state);
                next += 1;
                if !sink(done)? {
                    break;
                }
            } else if state.stopped || state.exhausted {
                break;
            } else {
                take_job(state, &mut worker);
            }
        }
        lock(&workers).push(worker);
        Ok(())
    };
    rayon::in_place_scope(|scope| {
        (1..threads).for_each(|_| scope.spawn(|_| help()));
        let outcome = lead();
        queue.stop();
        outcome
    })?;
    Ok(workers.into_inner().unwrap_or_else(PoisonError::into_inner))
}

/// Cuts a range into jobs of at most `most` numbers, and smaller if threads would otherwise idle.
pub(crate) fn chunks(range: Range<u128>, most: usize) -> impl Iterator<Item = Range<u128>> + Send {
    let even = (range.end - range.start) / (8 * rayon::current_num_threads() as u128);
    let size = even.clamp(1, most.max(1) as u128);
    let end = range.end;
    range.step_by(size as usize).map(move |start| start..end.min(start + size))
}

/// Locks a mutex. Poisoning needs no handling: rayon passes the panic itself on to the caller.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Queue<Done> {
    /// The most jobs that may be started and not yet sunk.
    window: usize,
    state: Mutex<State<Done>>,
    changed: Condvar,
}

struct State<Done> {
    held: usize,
    done: BTreeMap<usize, Done>,
    exhausted: bool,
    stopped: bool,
}

impl<Done> Queue<Done> {
    fn wait(&self, ready: impl Fn(&State<Done>) -> bool) -> MutexGuard<'_, State<Done>> {
        let waiting = |state: &mut State<Done>| !state.stopped && !ready(state);
        self.changed.wait_while(lock(&self.state), waiting).unwrap_or_else(PoisonError::into_inner)
    }

    fn stop(&self) {
        lock(&self.state).stopped = true;
        self.changed.notify_all();
    }
}

/// Wakes the other threads if this one panics, so that the panic is reported and nothing hangs.
struct StopOnPanic<'a, Done>(&'a Queue<Done>);

impl<Done> Drop for StopOnPanic<'_, Done> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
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
    #[should_panic(expected = "job 9")]
    fn a_panic_is_passed_on() {
        let work = |(): &mut (), job| assert!(job != 9, "job 9");
        let _ = on_threads(3, || in_order(0..100, || (), work, |()| Ok(true)));
    }
}
