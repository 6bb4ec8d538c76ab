//! The journal's entries by instance, as they count under the cutoff and after the judge's rulings.

use itertools::Itertools;
use solvefolio_scenario::Status;

use super::entry::{Finding, JournalEntry};
use super::work::PROVER;
use super::{CollectTerms, Collection, FileContent, WorkItem};
use crate::{Claim, Domain, Error, Judgement, Listed, Measured, Outcome, Testimony};

/// All that is known of one instance.
pub struct InstanceFindings<'a> {
    pub listed: &'a Listed,
    pub content: FileContent,
    pub features: Vec<Measured>,
    /// A run that was not made is not among them.
    pub runs: Vec<PlacedRun>,
}

/// A run, with its place in the scenario.
pub struct PlacedRun {
    pub solver: usize,
    pub repetition: u32,
    pub outcome: Outcome,
}

impl InstanceFindings<'_> {
    /// Whether a solver said UNSAT, and either no such answer is `believed` or another said SAT without a model.
    fn has_doubtful_unsat(&self, believed: bool) -> bool {
        let mut outcomes = self.runs.iter().map(|run| &run.outcome);
        let says_unsat =
            outcomes.clone().filter_map(|run| run.claim.as_ref()).any(|claim| claim.kind() == "unsat");
        says_unsat && (!believed || outcomes.any(|run| run.remark.starts_with("said SATISFIABLE")))
    }

    /// How far `quality` falls short of the instance's best, relative to the larger of the two: 0 for the best, and
    /// below 1 unless their signs differ or one is zero.
    pub fn gap(&self, quality: f64, maximize: bool) -> f64 {
        let qualities = self.runs.iter().filter_map(|run| run.outcome.quality);
        let best = qualities.fold(quality, if maximize { f64::max } else { f64::min });
        if quality == best { 0.0 } else { (quality - best).abs() / quality.abs().max(best.abs()) }
    }
}

impl Collection {
    /// The findings on each instance, in which no answer counts that the judge has not let pass.
    pub(super) fn findings(&self) -> Result<(Vec<InstanceFindings<'_>>, Judgement), Error> {
        let mut all = (0..self.bench.instances.len()).map(|instance| self.gather(instance)).collect_vec();
        let judgement = self.rule(&all)?;
        let outcomes = all.iter_mut().flat_map(|findings| &mut findings.runs).map(|run| &mut run.outcome);
        for (outcome, ruling) in outcomes.filter(|outcome| outcome.claim.is_some()).zip(&judgement.rulings) {
            *outcome = std::mem::take(outcome).under(ruling);
        }
        Ok((all, judgement))
    }

    fn gather(&self, instance: usize) -> InstanceFindings<'_> {
        let features = match self.entry(&self.bench.features_of(instance)) {
            Some(JournalEntry { finding: Finding::Features(steps), .. }) => steps.clone(),
            _ => Vec::new(),
        };
        let runs = self.bench.runs_on(instance).filter_map(|item| {
            let outcome = outcome_under(self.entry(&item)?, &self.bench.terms)?;
            Some(PlacedRun { solver: item.solver?, repetition: item.repetition, outcome })
        });
        InstanceFindings {
            listed: &self.bench.instances[instance],
            content: self.bench.files[instance].content,
            features,
            runs: runs.collect(),
        }
    }

    /// The prover's answer, if it was asked and found one.
    fn proven(&self, instance: usize) -> Option<Claim> {
        let Finding::Run(outcome) = &self.entry(&self.bench.proof_of(instance))?.finding else { return None };
        let claim = outcome.claim.as_ref().filter(|_| outcome.status == Status::Ok)?;
        Some(Claim::proven(claim.kind()))
    }

    /// A run of the prover for each formula on which an UNSAT is in doubt, and no model or proof decides.
    pub fn disputes(&self) -> Result<Vec<WorkItem>, Error> {
        if self.bench.portfolio.domain != Domain::Sat {
            return Ok(Vec::new());
        }
        let (all, judgement) = self.findings()?;
        let disputed = all.iter().positions(|findings| {
            let truth = judgement.truths.get(&findings.listed.path);
            !truth.is_some_and(Claim::is_proven) && findings.has_doubtful_unsat(truth.is_some())
        });
        Ok(disputed.map(|instance| self.bench.proof_of(instance)).collect())
    }

    /// The first rulings are on the runs that have a claim, in their order.
    fn rule(&self, all: &[InstanceFindings]) -> Result<Judgement, Error> {
        let mut testimonies = Vec::new();
        let mut others = Vec::new();
        for (instance, InstanceFindings { listed, features, runs, .. }) in all.iter().enumerate() {
            for run in runs {
                let solver = &self.bench.solvers[run.solver].name;
                let claim = run.outcome.claim.as_ref();
                testimonies.extend(claim.map(|claim| Testimony { instance: &listed.path, solver, claim }));
            }
            let decided = features.iter().filter_map(|step| step.satisfiable).map(Claim::satisfiable);
            others.extend(decided.map(|claim| (&listed.path, Testimony::FEATURES, claim)));
            others.extend(self.proven(instance).map(|claim| (&listed.path, PROVER, claim)));
        }
        testimonies.extend(others.iter().map(|(instance, solver, claim)| Testimony {
            instance,
            solver,
            claim,
        }));
        self.judge.rule(&testimonies)
    }
}

/// The run may date from a longer cutoff or have had a lower limit, and a killed one overshoots a little.
fn outcome_under(entry: &JournalEntry, terms: &CollectTerms) -> Option<Outcome> {
    let Finding::Run(outcome) = &entry.finding else { return None };
    let mut outcome = outcome.clone();
    let seconds = terms.clock.pick(&mut outcome.cpu, &mut outcome.wall);
    if !entry.covers(terms.cutoff) {
        *seconds = entry.limit;
        outcome.status = Status::Capped;
    } else if outcome.quality.is_none() && (outcome.status == Status::Timeout || *seconds > terms.cutoff) {
        *seconds = terms.cutoff;
        outcome.status = Status::Timeout;
    }
    Some(outcome)
}
