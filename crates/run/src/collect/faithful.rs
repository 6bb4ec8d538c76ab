//! Runs whose result may be stored, since it is the solver's doing alone.

use solvefolio_scenario::Status;

use crate::cleanup::ensure_room;
use crate::{Error, Instance, Outcome, Portfolio, RunSetup, Solver, undisturbed};

/// What the system says of a write to a full disk.
const FULL_DISK: [&str; 2] = ["No space left on device", "Disk quota exceeded"];

impl Portfolio {
    /// As [`run`](Self::run), but a run is repeated if we were suspended during it, and a full disk is an error.
    pub fn run_undisturbed(
        &self,
        solver: &Solver,
        instance: &Instance,
        attempt: &RunSetup,
    ) -> Result<Outcome, Error> {
        let outcome = undisturbed(|| self.run(solver, instance, attempt))?;
        rule_out_full_disk(outcome.status, &outcome.remark)?;
        Ok(outcome)
    }
}

/// Fails if a program that ended with `status` may have lacked disk space.
pub fn rule_out_full_disk(status: Status, remark: &str) -> Result<(), Error> {
    if !matches!(status, Status::Crash | Status::Other) {
        return Ok(());
    }
    // A program that removes its files as it fails leaves room behind, but has likely named the cause.
    if FULL_DISK.iter().any(|words| remark.contains(words)) {
        return Err(Error::NoRoom(remark.into()));
    }
    ensure_room()
}
