//! Running work without the GIL, while the calling thread listens for Ctrl-C and passes on notes.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use solvefolio::jobs::Monitor;

use crate::error::{Error, Result};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// One call from Python. It ends at the first exception, be it `KeyboardInterrupt` or one of the user's code.
#[derive(Clone, Debug, Default)]
pub struct Call {
    exception: Arc<OnceLock<PyErr>>,
    /// They wait for the calling thread, whose filters of warnings apply.
    notes: Arc<Mutex<Vec<String>>>,
}

impl Call {
    /// Runs `work` on `threads` threads of its own, which also keeps a process safe to fork between calls.
    ///
    /// After Ctrl-C it returns at once, and the work winds down unseen.
    pub fn run<T: Send + 'static>(
        py: Python,
        threads: Option<usize>,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        Self::run_patiently(py, threads, Duration::ZERO, work)
    }

    /// As [`Call::run`], but after Ctrl-C the work has up to `patience` to end its solvers and close its files.
    pub fn run_patiently<T: Send + 'static>(
        py: Python,
        threads: Option<usize>,
        patience: Duration,
        work: impl FnOnce(&Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.unwrap_or(0));
        let pool = pool.build().map_err(Error::value)?;
        let (sender, receiver) = mpsc::channel();
        let call = Self::default();
        let own = call.clone();
        std::thread::Builder::new().spawn(move || sender.send(pool.install(|| work(&own))).is_ok())?;
        let watched = &call;
        let outcome = py.detach(move || {
            loop {
                let received = receiver.recv_timeout(SIGNAL_INTERVAL);
                let goes_on = watched.in_python(|py| watched.attend(py)).is_some();
                match received {
                    Err(RecvTimeoutError::Timeout) if goes_on => {}
                    Err(RecvTimeoutError::Timeout) => return receiver.recv_timeout(patience).ok(),
                    received => return received.ok(),
                }
            }
        });
        match call.exception.get() {
            Some(exception) => Err(exception.clone_ref(py).into()),
            None => outcome.ok_or_else(|| PyRuntimeError::new_err("a worker thread panicked"))?,
        }
    }

    /// Calls into Python; none if that raises an exception, or if something did before.
    pub fn in_python<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        self.advance(0).continue_value()?;
        Python::attach(call).map_err(|exception| self.exception.set(exception)).ok()
    }

    fn attend(&self, py: Python) -> PyResult<()> {
        let notes = std::mem::take(&mut *self.notes.lock().unwrap_or_else(PoisonError::into_inner));
        for note in notes {
            py.import("solvefolio._notes")?.call_method1("tell", (note,))?;
        }
        py.check_signals()
    }
}

impl Monitor for Call {
    fn advance(&self, _steps: usize) -> ControlFlow<()> {
        if self.exception.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    fn note(&self, text: &str) {
        self.notes.lock().unwrap_or_else(PoisonError::into_inner).push(text.into());
    }
}
