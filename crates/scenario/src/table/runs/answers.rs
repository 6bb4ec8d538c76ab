//! Holding the answers of runs against the expected ones, the checkers' verdicts and each other.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use itertools::Itertools;

use super::outcome::RowStatement;
use crate::names::listed;
use crate::table::status::StatedAnswer;
use crate::{RunRecord, Status};

/// What the runs of all tables answered.
#[derive(Default)]
pub(super) struct AnswerColumns {
    /// By instance, the index of each run that ended well, and its claim.
    claims: BTreeMap<usize, Vec<(usize, StatedAnswer)>>,
    expected: HashMap<usize, StatedAnswer>,
    /// Claims that a checker accepted. They stand in where nothing is expected.
    verified: HashMap<usize, StatedAnswer>,
    rejected: Vec<usize>,
}

impl AnswerColumns {
    /// Takes in what was `said` of the `run` with this `index`.
    pub fn note(&mut self, index: usize, run: &RunRecord, said: &RowStatement) {
        if let Some(expected) = said.expected {
            self.expected.entry(run.instance).or_insert(expected);
        }
        if run.status != Status::Ok {
            return;
        }
        if said.rejected {
            self.rejected.push(index);
        } else if let Some(claim) = said.claim {
            self.claims.entry(run.instance).or_default().push((index, claim));
            if said.verified && !matches!(claim, StatedAnswer::Number(_)) {
                self.verified.entry(run.instance).or_insert(claim);
            }
        }
    }

    /// Makes the runs with a wrong answer unsolved, and says what was found. Where the time to an answer is
    /// scored, a solution that is not shown to be the best is none; where its quality is, numbers are no answers.
    pub fn judge(self, runs: &mut [RunRecord], names: Names, timed: bool) -> Vec<String> {
        let mut wrong = Vec::new();
        let mut unproven = Vec::new();
        let mut disputes = BTreeMap::<_, BTreeSet<_>>::new();
        for (instance, mut claims) in self.claims {
            claims.retain(|(_, claim)| timed || !matches!(claim, StatedAnswer::Number(_)));
            let truth = self.expected.get(&instance).or(self.verified.get(&instance));
            let has_optimum = timed && claims.iter().any(|&(_, claim)| claim == StatedAnswer::Optimal);
            for &(run, claim) in &claims {
                let (first_run, first) = claims[0];
                match truth {
                    Some(truth) if truth.contradicts(claim) => wrong.push(run),
                    None if first.contradicts(claim) => {
                        let pair = [runs[first_run].algorithm, runs[run].algorithm];
                        disputes
                            .entry([pair[0].min(pair[1]), pair[0].max(pair[1])])
                            .or_default()
                            .insert(instance);
                    }
                    _ if has_optimum && claim == StatedAnswer::Yes => unproven.push(run),
                    _ => {}
                }
            }
        }
        let mut findings = Vec::new();
        for (indices, why) in [
            (self.rejected, "the checker rejected the answer"),
            (wrong, "the answer contradicts an expected or checked one"),
            (unproven, "the solution was not shown to be optimal"),
        ] {
            findings.extend(names.unsolved(runs, &indices, why));
            for index in indices {
                runs[index].status = Status::Other;
                if !timed {
                    runs[index].values[0] = f64::NAN;
                }
            }
        }
        findings.extend(
            disputes.iter().take(MOST_DISPUTES).map(|(pair, instances)| names.dispute(*pair, instances)),
        );
        findings
    }
}

const MOST_DISPUTES: usize = 20;

/// The names that the runs' indices stand for.
#[derive(Clone, Copy)]
pub(super) struct Names<'a> {
    pub instances: &'a [String],
    pub algorithms: &'a [String],
}

impl Names<'_> {
    pub fn run(self, instance: usize, algorithm: usize) -> String {
        format!("'{}' on '{}'", self.algorithms[algorithm], self.instances[instance])
    }

    pub fn unsolved(self, runs: &[RunRecord], indices: &[usize], why: &str) -> Option<String> {
        let first = &runs[*indices.first()?];
        let algorithms =
            indices.iter().map(|&index| &self.algorithms[runs[index].algorithm]).unique().collect_vec();
        Some(format!(
            "runs of {} count as unsolved where {why}: {} in all, such as {}",
            listed(&algorithms),
            indices.len(),
            self.run(first.instance, first.algorithm)
        ))
    }

    fn dispute(self, [first, second]: [usize; 2], instances: &BTreeSet<usize>) -> String {
        format!(
            "'{}' and '{}' contradict each other on {}; both count as solved until a column 'expected' or --exclude settles it",
            self.algorithms[first],
            self.algorithms[second],
            listed(&instances.iter().map(|&instance| &self.instances[instance]).collect_vec())
        )
    }
}
