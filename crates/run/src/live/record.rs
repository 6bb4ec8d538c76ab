//! What a play saw, and which of its answers counts.

use std::path::{Path, PathBuf};

use itertools::Itertools;
use solvefolio_sat::Answer;
use solvefolio_scenario::{Distrust, Status};

use crate::cleanup::Scratch;
use crate::{Claim, Error, Judge, Measured, Outcome, Ruling, Testimony};

/// One run of a play.
#[derive(Clone, Debug)]
pub struct Tried {
    /// The algorithm's index.
    pub algorithm: usize,
    /// The core that it ran on.
    pub core: usize,
    /// The seconds that it was given, if they were limited.
    pub budget: Option<f64>,
    /// The index of the earlier run that it went on from. Its times then include that one's.
    pub resumes: Option<usize>,
    /// What came of it.
    pub outcome: Outcome,
}

/// All that a play saw.
#[derive(Debug, Default)]
pub struct Record {
    /// One value per feature of the schema; NaN where it is missing or was not asked for.
    pub features: Vec<f64>,
    /// The feature steps that were computed.
    pub steps: Vec<Measured>,
    /// The runs, in the order in which they began.
    pub runs: Vec<Tried>,
    /// The index in `runs` of the one whose result counts.
    pub winner: Option<usize>,
    /// The checked answer to a SAT instance, from the winner or from the last feature step.
    pub answer: Answer,
    /// Who has been caught at a wrong answer, now or earlier.
    pub distrust: Distrust,
    /// The time taken, on the session's clock.
    pub seconds: f64,
    /// Holds the proofs that runs write.
    pub(super) proofs: Option<Scratch>,
}

impl Record {
    /// The DRAT proof of an UNSAT answer, if one was asked for. The file goes when the record does.
    pub fn proof(&self) -> Option<PathBuf> {
        let winner = self.winner.filter(|_| self.answer == Answer::Unsatisfiable)?;
        self.proof_of(std::iter::successors(Some(winner), |&run| self.runs[run].resumes).last()?)
    }

    /// Where the process that begins with this run writes its proof.
    pub(super) fn proof_of(&self, run: usize) -> Option<PathBuf> {
        Some(self.proofs.as_ref()?.join(format!("{run}.drat")))
    }

    /// The ruling on each run that succeeded, in the light of all answers so far, and who is distrusted then.
    pub(super) fn rulings(
        &self,
        judge: &Judge,
        instance: &Path,
        algorithms: &[String],
    ) -> Result<(Vec<(usize, Ruling)>, Distrust), Error> {
        let mut testimonies = Vec::new();
        let mut succeeded = Vec::new();
        for (index, Tried { algorithm, outcome, .. }) in self.runs.iter().enumerate() {
            let claim = outcome.claim.as_ref().filter(|_| outcome.status == Status::Ok || outcome.wrong);
            if outcome.status == Status::Ok {
                succeeded.push((index, claim.map(|_| testimonies.len())));
            }
            testimonies.extend(claim.map(|claim| Testimony {
                instance,
                solver: &algorithms[*algorithm],
                claim,
            }));
        }
        let found =
            self.steps.iter().filter_map(|step| step.satisfiable).map(Claim::satisfiable).collect_vec();
        testimonies.extend(found.iter().map(|claim| Testimony {
            instance,
            solver: Testimony::FEATURES,
            claim,
        }));
        let judgement = judge.rule(&testimonies)?;
        let ruling =
            |testimony: Option<usize>| testimony.map_or(Ruling::Counts, |at| judgement.rulings[at].clone());
        let rulings = succeeded.into_iter().map(|(index, testimony)| (index, ruling(testimony))).collect();
        Ok((rulings, judgement.distrust))
    }

    /// Applies the final `rulings`. Of the runs that count, the winner has the best quality, or else began first.
    pub(super) fn conclude(&mut self, rulings: &[(usize, Ruling)], maximize: bool) {
        for (index, ruling) in rulings {
            let outcome = &mut self.runs[*index].outcome;
            *outcome = std::mem::take(outcome).under(ruling);
        }
        let sign = if maximize { -1.0 } else { 1.0 };
        let loss = |run: &Tried| sign * run.outcome.quality.unwrap_or(0.0);
        let counting = self.runs.iter().enumerate().filter(|(_, run)| run.outcome.status == Status::Ok);
        self.winner = counting.min_by(|a, b| loss(a.1).total_cmp(&loss(b.1))).map(|(index, _)| index);
        if let Some(winner) = self.winner {
            self.answer = self.runs[winner].outcome.answer.clone();
        }
    }
}
