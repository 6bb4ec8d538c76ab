//! Ending a search early on Ctrl-C.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;

use super::output::{self, Terminal};
use crate::jobs::Monitor;

static SIGNALLED: AtomicBool = AtomicBool::new(false);

/// The terminal, with a request to stop after Ctrl-C or SIGTERM. A second signal ends the process at once.
pub struct Stoppable(Terminal);

impl Stoppable {
    pub fn new() -> std::io::Result<Self> {
        let mut signals = Signals::new([SIGINT, SIGTERM])?;
        std::thread::spawn(move || {
            for signal in signals.forever() {
                if SIGNALLED.swap(true, Ordering::SeqCst) {
                    solvefolio_run::clean_up_and(|| {
                        _ = signal_hook::low_level::emulate_default_handler(signal)
                    });
                }
                output::note("stopping, to keep the best so far");
            }
        });
        Ok(Self(Terminal::default()))
    }
}

impl Monitor for Stoppable {
    fn stage(&self, name: &str, steps: Option<usize>) {
        self.0.stage(name, steps);
    }

    fn advance(&self, steps: usize) -> ControlFlow<()> {
        if SIGNALLED.load(Ordering::SeqCst) { ControlFlow::Break(()) } else { self.0.advance(steps) }
    }

    fn note(&self, text: &str) {
        self.0.note(text);
    }
}
