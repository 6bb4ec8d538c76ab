//! Results to standard output; notes and progress to standard error.

pub mod findings;
mod format;
mod help;

use std::fmt::Display;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

pub use self::format::{figure, percent, sparse_table, table};
pub use self::help::BriefHelp;
use crate::jobs::Monitor;

/// Prints a line of the result. Unlike `println!`, it does not panic on a closed pipe.
pub fn print(text: impl Display) -> io::Result<()> {
    writeln!(io::stdout().lock(), "{text}")
}

/// Prints the result as one line of JSON.
pub fn print_json(value: &impl serde::Serialize) -> anyhow::Result<()> {
    Ok(print(serde_json::to_string(value)?)?)
}

/// Prints a job's result: as JSON if that is asked for, and else as its `text`.
pub fn result(
    json: bool,
    value: &impl serde::Serialize,
    text: impl FnOnce() -> String,
) -> anyhow::Result<()> {
    if json { print_json(value) } else { Ok(print(text())?) }
}

/// Tells the user something that is not part of the result.
pub fn note(text: impl Display) {
    let _ = writeln!(io::stderr().lock(), "{text}");
}

/// Whether the reader of our output has gone, as `head` does. That is no failure.
pub fn is_closed_pipe(error: &anyhow::Error) -> bool {
    error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == io::ErrorKind::BrokenPipe)
}

/// A bar of `length` ticks.
pub fn progress(message: impl Into<String>, length: usize) -> ProgressBar {
    shown(ProgressBar::new(length as u64), "{wide_bar} {pos}/{len}, {eta} left", message.into())
}

/// Draws `bar` only on a terminal, keeps it moving between its ticks, and clears it when it is dropped.
pub fn shown(bar: ProgressBar, template: &str, message: String) -> ProgressBar {
    let style =
        ProgressStyle::with_template(&format!("{{spinner}} {{msg}} {template}")).expect("a valid template");
    let bar = bar.with_style(style).with_message(message).with_finish(ProgressFinish::AndClear);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(200));
    }
    bar
}

/// Shows a sign of life during `work` of unknown length.
pub fn busy<T>(message: impl Into<String>, work: impl FnOnce() -> T) -> T {
    let _spinner = shown(ProgressBar::new_spinner(), "{elapsed}", message.into());
    work()
}

/// Shows a job's stages and notes on standard error. Drop it before printing the result.
#[derive(Default)]
pub struct Terminal(Mutex<Option<ProgressBar>>);

impl Terminal {
    /// Takes the bar away, so that a result can be printed before the job ends.
    pub fn clear(&self) {
        drop(self.0.lock().map(|mut bar| bar.take()));
    }

    fn bar(&self) -> Option<ProgressBar> {
        self.0.lock().ok()?.clone()
    }
}

impl Monitor for Terminal {
    fn stage(&self, name: &str, steps: Option<usize>) {
        let Ok(mut bar) = self.0.lock() else { return };
        // The earlier bar is cleared first, or it would wipe out the new one's line.
        *bar = None;
        *bar = Some(match steps {
            Some(steps) => progress(name, steps),
            None => shown(ProgressBar::new_spinner(), "{elapsed}", name.into()),
        });
    }

    fn advance(&self, steps: usize) -> ControlFlow<()> {
        if let Some(bar) = self.bar() {
            bar.inc(steps as u64);
        }
        ControlFlow::Continue(())
    }

    fn note(&self, text: &str) {
        self.bar().unwrap_or_else(ProgressBar::hidden).suspend(|| note(text));
    }
}
