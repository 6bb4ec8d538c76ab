//! What came of one run.

use solvefolio_sat::Answer;
use solvefolio_scenario::Status;

use crate::process::Exit;
use crate::{Claim, Error, Evidence};

/// How many bytes of a solver's output are kept, if any are.
pub const OUTPUT_LIMIT: usize = 64 << 20;

/// What came of a run.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// `Ok`, `Timeout`, `Memout`, `Crash`, `Other` if it gave up or was wrong, or `Unknown` if it was stopped.
    pub status: Status,
    /// Whether it gave an answer that is false.
    pub wrong: bool,
    /// CPU seconds of all its processes.
    pub cpu: f64,
    /// Wall-clock seconds.
    pub wall: f64,
    /// The value that it printed, where the portfolio asks for one.
    pub quality: Option<f64>,
    /// Its answer, for the [`Judge`](crate::Judge). One that was refuted stays here.
    pub claim: Option<Claim>,
    /// Its answer to a SAT instance, with the model.
    pub answer: Answer,
    /// Why it failed; empty if it did not.
    pub remark: String,
    /// Its exit code, if it ended by itself.
    pub exit_code: Option<i32>,
    /// The last [`OUTPUT_LIMIT`] bytes of its standard output and result file, if they were asked for.
    pub output: Vec<u8>,
    /// The end of its standard output, if it crashed, gave up or was wrong.
    pub output_end: String,
}

impl Default for Outcome {
    fn default() -> Self {
        Self {
            status: Status::Unknown,
            wrong: false,
            cpu: 0.0,
            wall: 0.0,
            quality: None,
            claim: None,
            answer: Answer::Unknown,
            remark: String::new(),
            exit_code: None,
            output: Vec::new(),
            output_end: String::new(),
        }
    }
}

impl Outcome {
    pub(super) fn succeeded(exit: &Exit) -> Self {
        Self { status: Status::Ok, cpu: exit.cpu, wall: exit.wall, exit_code: exit.code(), ..Self::default() }
    }

    pub(super) fn failed(exit: &Exit) -> Self {
        let (status, remark) = exit.failure();
        Self { status, remark, ..Self::succeeded(exit) }
    }

    /// The outcome of a solver that could not be started.
    pub(crate) fn unstarted(error: &Error) -> Self {
        Self { status: Status::Crash, remark: error.to_string(), ..Self::default() }
    }

    /// With this claim, which makes it wrong if the claim is refuted.
    pub(super) fn claiming(self, claim: Claim) -> Self {
        let outcome = match &claim.evidence {
            Evidence::Refuted(reason) => self.overruled(reason, true),
            _ => self,
        };
        Self { claim: Some(claim), ..outcome }
    }

    /// As a failure, since its answer does not count.
    pub(crate) fn overruled(self, reason: &str, wrong: bool) -> Self {
        Self {
            status: Status::Other,
            wrong,
            quality: None,
            answer: Answer::Unknown,
            remark: reason.into(),
            ..self
        }
    }
}
