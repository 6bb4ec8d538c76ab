//! Noticing that we were suspended, as by Ctrl-Z, and repeating what was timed meanwhile.
//!
//! Solvers stop with us. Their times are spoilt all the same, since their own timers and sleeps go on.

use std::cell::Cell;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use signal_hook::consts::SIGCONT;

/// Set when we are continued. SIGSTOP cannot be caught, but every kind of stop ends with SIGCONT.
static CONTINUED: LazyLock<Arc<AtomicBool>> = LazyLock::new(|| {
    let flag = Arc::default();
    // Without the handler, the keepers still tell of any suspension during a run.
    let _ = signal_hook::flag::register(SIGCONT, Arc::clone(&flag));
    flag
});

thread_local! {
    /// The count of suspensions when this thread began the work of [`undisturbed`].
    static BEGAN: Cell<Option<u64>> = const { Cell::new(None) };
}

/// A count that rises whenever this process has been suspended, from the first call on.
pub fn suspensions() -> u64 {
    static COUNT: Mutex<u64> = Mutex::new(0);
    let mut count = COUNT.lock().unwrap_or_else(PoisonError::into_inner);
    *count += u64::from(CONTINUED.swap(false, Ordering::SeqCst));
    *count
}

/// Counts a suspension that a keeper saw, whose signal may not have been handled yet.
pub(super) fn note() {
    CONTINUED.store(true, Ordering::SeqCst);
}

/// Repeats `work` until no suspension falls within it. A run that it is making ends at once when one does.
pub fn undisturbed<T>(mut work: impl FnMut() -> T) -> T {
    loop {
        let outer = BEGAN.replace(Some(suspensions()));
        let result = work();
        let spoilt = is_spoilt();
        BEGAN.set(outer);
        if !spoilt {
            return result;
        }
    }
}

/// Whether this thread's work will be repeated.
pub(super) fn is_spoilt() -> bool {
    BEGAN.get().is_some_and(|began| began != suspensions())
}
