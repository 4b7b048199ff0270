//! Ctrl-C, `kill` and a closed terminal cancel the job, so that it removes its unfinished files
//! before the program ends.

use std::io::{self, Write};
use std::sync::OnceLock;

static CAUGHT: OnceLock<i32> = OnceLock::new();

pub(super) fn is_caught() -> bool {
    CAUGHT.get().is_some()
}

/// Until this is called, a signal ends the program at once.
#[cfg(unix)]
pub(super) fn catch() {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXCPU, SIGXFSZ};
    /// How long a job has to notice. One that waits for input never does.
    const PATIENCE: std::time::Duration = std::time::Duration::from_secs(2);

    let wanted = [SIGINT, SIGTERM, SIGHUP, SIGXCPU, SIGXFSZ].into_iter();
    let Ok(mut signals) = signal_hook::iterator::Signals::new(wanted.filter(|&it| !is_ignored(it)))
    else {
        return;
    };
    std::thread::spawn(move || {
        // Once that one is caught, the write that passed the limit fails, and its error names the file.
        let Some(signal) = signals.forever().find(|&signal| signal != SIGXFSZ) else { return };
        CAUGHT.get_or_init(|| signal);
        std::thread::sleep(PATIENCE);
        end(
            "stopped, but hidden files with .make24- in their names may be left where the output goes; delete them, or the next run will",
        );
    });
}

#[cfg(not(unix))]
pub(super) fn catch() {}

/// Whether the program was started to outlive this signal, as by `nohup` or a script's `&`.
#[cfg(unix)]
#[allow(unsafe_code, reason = "there is no safe way to ask")]
fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0
            && action.sa_sigaction == libc::SIG_IGN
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
