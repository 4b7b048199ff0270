//! Ctrl-C and `kill` cancel the job, so that it removes its unfinished files before the program ends.

use std::io::{self, Write};
use std::sync::OnceLock;

static CAUGHT: OnceLock<i32> = OnceLock::new();

pub(super) fn is_caught() -> bool {
    CAUGHT.get().is_some()
}

/// Until this is called, a signal ends the program at once.
pub(super) fn catch() {
    /// How long a job has to notice. One that waits for input never does.
    #[cfg(unix)]
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);
    #[cfg(unix)]
    if let Ok(mut signals) = signal_hook::iterator::Signals::new([
        signal_hook::consts::SIGINT,
        signal_hook::consts::SIGTERM,
    ]) {
        std::thread::spawn(move || {
            let Some(signal) = signals.forever().next() else { return };
            CAUGHT.get_or_init(|| signal);
            std::thread::sleep(PATIENCE);
            end(
                "stopped, but hidden files with .make24- in their names may be left where the output goes; delete them, or the next run will",
            );
        });
    }
}

/// If a signal was caught, says so and ends the program by it, as the shell expects.
pub(super) fn end(message: &str) {
    if let Some(&_signal) = CAUGHT.get() {
        let _ = writeln!(io::stderr(), "{message}");
        #[cfg(unix)]
        let _ = signal_hook::low_level::emulate_default_handler(_signal);
    }
}
