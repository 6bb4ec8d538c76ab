//! The user's own check of a run's output.

use std::io;

use itertools::Itertools;
use solvefolio_scenario::Status;

use super::outcome::Outcome;
use crate::cleanup::Scratch;
use crate::domain::preset::PresetForm;
use crate::portfolio::template::{INSTANCE, OUTPUT, Template};
use crate::process::{ProcessWatch, Tail};
use crate::{Claim, Error, Evidence, Instance, Limits, Portfolio, RunSetup};

/// A checker has the run's time, but at least so many seconds: a short run must not go unchecked.
const LEAST_TIME: f64 = 60.0;
/// How many bytes of its output are kept, to say why it rejects.
const REASON: usize = 200;

impl Portfolio {
    /// Shows the `outcome`'s output to the `checker`. One that does not end by itself rejects nothing.
    pub(super) fn submit(
        &self,
        checker: &Template,
        instance: &Instance,
        attempt: &RunSetup,
        outcome: Outcome,
    ) -> Result<Outcome, Error> {
        let scratch = Scratch::new()?;
        let output = scratch.join("output");
        std::fs::write(&output, &outcome.output).map_err(Error::io(&output))?;
        let file = instance.file(PresetForm::Given)?;
        let values = [(INSTANCE, file.as_os_str()), (OUTPUT, output.as_os_str())];
        let command = checker.command(self.folder.as_deref(), &values)?;
        let wall = attempt.limits.seconds().map(|seconds| seconds.max(LEAST_TIME));
        let limits = Limits { wall, memory: attempt.limits.memory, ..Limits::default() };
        let mut said = Tail::new(REASON);
        let exit = ProcessWatch { limits, stop: attempt.stop, ..ProcessWatch::default() }
            .run(command, &mut |chunk| said.feed(chunk))?;

        let claim = outcome.claim.clone().unwrap_or_default();
        let (status, cause) = exit.failure();
        Ok(match exit.code() {
            Some(0) if claim.evidence == Evidence::Unchecked => {
                outcome.claiming(Claim { evidence: Evidence::Checker, ..claim })
            }
            Some(0) => outcome,
            // A shell's codes for a program that it cannot start.
            Some(126 | 127) => {
                let program = checker.program.display().to_string();
                return Err(Error::Start { program, cause: io::Error::other(cause) });
            }
            // Another core has won, and this answer must not pass for checked.
            None if status == Status::Unknown => {
                Outcome { status, claim: None, ..outcome.overruled(&cause, false) }
            }
            Some(_) if status != Status::Memout => {
                let said = said.into_text().split_whitespace().join(" ");
                outcome
                    .claiming(claim.refuted(format!("the checker rejects it with {cause} {said}").trim_end()))
            }
            _ => outcome,
        })
    }
}
