//! How a job reports progress and is cancelled.

use std::ops::ControlFlow;

/// Follows a job. Its methods may be called from any thread.
pub trait Monitor: Sync {
    /// A stage begins, of so many `steps` if that is known.
    fn stage(&self, _name: &str, _steps: Option<usize>) {}

    /// So many more steps of the stage are done, perhaps none. `Break` asks the job to stop.
    fn advance(&self, _steps: usize) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    /// Something that the user should know, and that is not part of the result.
    fn note(&self, _text: &str) {}
}

/// Shows nothing, and never cancels.
pub struct Silent;

impl Monitor for Silent {}
