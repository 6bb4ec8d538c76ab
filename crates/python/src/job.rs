//! Running work without the GIL, while the calling thread listens for Ctrl-C.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use crate::error::{Error, Result};

const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

/// One call from Python. It ends at the first exception, be it `KeyboardInterrupt` or one of the user's code.
#[derive(Clone, Debug, Default)]
pub struct Job(Arc<OnceLock<PyErr>>);

impl Job {
    /// Runs `work` on `threads` threads of its own, which also keeps a process safe to fork between calls.
    ///
    /// After Ctrl-C it returns at once, and the work winds down unseen at its next [`progress`](Self::progress).
    pub fn run<T: Send + 'static>(
        py: Python,
        threads: Option<usize>,
        work: impl FnOnce(&Job) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(threads.unwrap_or(0))
            .build()
            .map_err(Error::value)?;
        let (job, (sender, receiver)) = (Self::default(), mpsc::channel());
        let own = job.clone();
        std::thread::Builder::new().spawn(move || sender.send(pool.install(|| work(&own))).is_ok())?;
        let watched = &job;
        let outcome = py.detach(move || {
            loop {
                match receiver.recv_timeout(SIGNAL_INTERVAL) {
                    Ok(outcome) => return Some(outcome),
                    Err(RecvTimeoutError::Timeout) => watched.call(|py| py.check_signals())?,
                    Err(RecvTimeoutError::Disconnected) => return None,
                }
            }
        });
        match job.0.get() {
            Some(exception) => Err(exception.clone_ref(py).into()),
            None => {
                outcome.unwrap_or_else(|| Err(PyRuntimeError::new_err("a worker thread panicked").into()))
            }
        }
    }

    /// Calls into Python; none if that raises an exception, or if something did before.
    pub fn call<T>(&self, call: impl FnOnce(Python) -> PyResult<T>) -> Option<T> {
        self.progress().continue_value()?;
        Python::attach(call).map_err(|exception| self.0.set(exception)).ok()
    }

    /// Whether to go on.
    pub fn progress(&self) -> ControlFlow<()> {
        if self.0.get().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
