//! Which answers count. One judge serves collecting, configuring and live play.
//!
//! A run's own checks come first, in [`Portfolio::run`]: its witness, the answer that the instance states, and the
//! user's checker. The judge adds what one run cannot show: the table of expected answers, and the other solvers.

mod case;
mod claim;
mod expected;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use solvefolio_scenario::Distrust;
use solvefolio_scenario::names::listed;

use crate::{Error, Outcome, Portfolio};
pub use case::Testimony;
use case::{Case, Side, solvers};
pub use claim::{Claim, Evidence};
use expected::Expected;

/// Rules on the answers of a portfolio's solvers.
#[derive(Clone, Debug, Default)]
pub struct Judge {
    expected: Expected,
    tolerance: f64,
    /// Whether verdicts are only what `pattern` happened to capture.
    guessing: bool,
    distrust: Distrust,
    reference: Option<String>,
}

/// What becomes of one answer. The text says why it does not count.
#[derive(Clone, Debug, PartialEq)]
pub enum Ruling {
    /// It solves the instance.
    Counts,
    /// It is false.
    Wrong(String),
    /// Its solver gave a false answer of this kind, and nothing proves this one.
    Distrusted(String),
    /// Solvers disagree, and nothing tells who is right.
    Disputed(String),
}

/// What the judge found.
#[derive(Clone, Debug, Default)]
pub struct Judgement {
    /// One per testimony.
    pub rulings: Vec<Ruling>,
    /// The answers that live play must not take on trust. Without a reference, that includes both sides of each
    /// open dispute, since one of them is false.
    pub distrust: Distrust,
    /// The answer of each instance that has one.
    pub truths: BTreeMap<PathBuf, Claim>,
    /// The solvers that were wrong, and the disputes.
    pub warnings: Vec<String>,
}

impl Portfolio {
    /// The judge of its answers. This reads the table of expected ones.
    pub fn judge(&self) -> Result<Judge, Error> {
        let expected = self.expected_file().map(|table| Expected::read(&table, self.reads_objectives()));
        Ok(Judge {
            expected: expected.transpose()?.unwrap_or_default(),
            tolerance: self.tolerance(),
            guessing: !self.reads_answers(),
            ..Judge::default()
        })
    }
}

impl Outcome {
    /// The run as it counts under `ruling`: unchanged, or a failure.
    pub fn under(self, ruling: &Ruling) -> Self {
        match ruling {
            Ruling::Counts => self,
            Ruling::Wrong(reason) => self.overruled(reason, true),
            Ruling::Distrusted(reason) | Ruling::Disputed(reason) => self.overruled(reason, false),
        }
    }
}

impl Judge {
    /// Starts from what is known against the solvers.
    pub fn distrusting(self, distrust: Distrust) -> Self {
        Self { distrust, ..self }
    }

    /// Lets `solver` decide in place of a majority. The configurations of one program share its faults, so
    /// their number says nothing.
    pub fn with_reference(self, solver: &str) -> Self {
        Self { reference: Some(solver.into()), ..self }
    }

    /// Rules on all `testimonies` together. Fails if they differ, and the portfolio does not say that they are answers.
    pub fn rule(&self, testimonies: &[Testimony]) -> Result<Judgement, Error> {
        let mut by_instance: BTreeMap<&Path, Vec<_>> = BTreeMap::new();
        for (index, &testimony) in testimonies.iter().enumerate() {
            by_instance.entry(testimony.instance).or_default().push((index, testimony));
        }
        let cases = by_instance
            .into_iter()
            .map(|(instance, heard)| Case::new(heard, self.expected.of(instance), self.tolerance))
            .collect_vec();

        let mut rulings = vec![Ruling::Counts; testimonies.len()];
        let mut distrust = self.distrust.clone();
        for (index, reason) in cases.iter().flat_map(|case| &case.refuted) {
            rulings[*index] = Ruling::Wrong(reason.clone());
            testimonies[*index].add_to(&mut distrust);
        }
        let contested = cases.iter().filter(|case| case.sides(&distrust).len() > 1).collect_vec();
        if let Some(case) = contested.first().filter(|_| self.guessing) {
            return Err(Error::Unusable(format!(
                "`pattern` captures different words on {}: {}. If they are answers, set `answer` in [success] to \
                 that pattern, or `objective` for an optimal value; if not, write its group as (?:...)",
                case.instance.display(),
                describe(&case.sides(&distrust))
            )));
        }
        while self.distrust_most_outvoted(&contested, &mut distrust) {}

        let mut judgement = Judgement { rulings, distrust: distrust.clone(), ..Judgement::default() };
        for case in &cases {
            self.close(case, &distrust, &mut judgement);
        }
        judgement.warnings = warnings(testimonies, &judgement.rulings);
        judgement.warnings.extend(self.table_warning(&cases));
        Ok(judgement)
    }

    /// The side that has the reference, or else more solvers than any other.
    fn winner<'s, 'a>(&self, sides: &'s [Side<'a>]) -> Option<&'s Side<'a>> {
        let votes = |side: &&Side| match &self.reference {
            Some(reference) => usize::from(solvers(side).contains(&reference.as_str())),
            None => solvers(side).len(),
        };
        sides.iter().max_set_by_key(votes).into_iter().exactly_one().ok()
    }

    /// Distrusts whoever loses most votes, and tells whether anyone loses one. The worst go first, since liars
    /// who agree can outvote an honest solver on the instances that few solve.
    fn distrust_most_outvoted(&self, cases: &[&Case], distrust: &mut Distrust) -> bool {
        let mut losers = Vec::new();
        for case in cases {
            let sides = case.sides(distrust);
            let Some(winner) = self.winner(&sides) else { continue };
            let others = sides.iter().filter(|&side| !std::ptr::eq(side, winner)).flatten();
            losers.extend(others.filter(|loser| !loser.claim.is_proven()).copied());
        }
        let losses = losers.into_iter().into_group_map_by(|loser| (loser.solver, loser.claim.kind()));
        let worst = losses.values().max_set_by_key(|losses| losses.len());
        for losses in &worst {
            losses[0].add_to(distrust);
        }
        !worst.is_empty()
    }

    /// Rules on the testimonies that the evidence left standing.
    fn close(&self, case: &Case, distrust: &Distrust, judgement: &mut Judgement) {
        let sides = case.sides(distrust);
        let winner = self.winner(&sides);
        for (index, testimony) in &case.standing {
            let claim = testimony.claim;
            judgement.rulings[*index] = match winner {
                Some(side) if side[0].claim.contradicts(claim, self.tolerance) => {
                    Ruling::Wrong(format!("said {claim}, against {}", describe(std::slice::from_ref(side))))
                }
                _ if !testimony.is_trusted(distrust) => {
                    Ruling::Distrusted(format!("said {claim}, and is not trusted with such answers"))
                }
                Some(_) => Ruling::Counts,
                None => {
                    if self.reference.is_none() {
                        testimony.add_to(&mut judgement.distrust);
                    }
                    Ruling::Disputed(describe(&sides))
                }
            };
        }
        if let Some(truth) = winner.map(|side| side[0].claim).filter(|claim| claim.verdict.is_some()) {
            judgement.truths.insert(case.instance.into(), truth.clone());
        }
    }

    fn table_warning(&self, cases: &[Case]) -> Option<String> {
        if !self.expected.is_empty() && cases.iter().all(|case| self.expected.of(case.instance).is_none()) {
            return Some("the table of expected answers names none of the instances that were solved".into());
        }
        let overruled =
            file_names(cases.iter().filter(|case| case.overrules_expected).map(|case| case.instance));
        (!overruled.is_empty()).then(|| format!("a checked answer refutes the expected one on {overruled}"))
    }
}

/// Such as `sat from 'a', 'b' against unsat from 'c'`.
fn describe(sides: &[Side]) -> String {
    sides.iter().map(|side| format!("{} from {}", side[0].claim, listed(&solvers(side)))).join(" against ")
}

fn file_names<'a>(instances: impl Iterator<Item = &'a Path>) -> String {
    listed(
        &instances.unique().map(|path| path.file_name().unwrap_or_default().to_string_lossy()).collect_vec(),
    )
}

fn warnings(testimonies: &[Testimony], rulings: &[Ruling]) -> Vec<String> {
    let mut wrong: BTreeMap<_, Vec<_>> = BTreeMap::new();
    let mut disputed: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (Testimony { instance, solver, claim }, ruling) in testimonies.iter().zip(rulings) {
        match ruling {
            Ruling::Wrong(_) => wrong.entry((solver, claim.kind())).or_default().push(*instance),
            Ruling::Disputed(sides) => disputed.entry(sides).or_default().push(*instance),
            Ruling::Counts | Ruling::Distrusted(_) => {}
        }
    }
    let wrong = wrong.into_iter().map(|((solver, kind), instances)| {
        let instances = file_names(instances.into_iter());
        format!("'{solver}' is wrong on {instances}; none of its '{kind}' answers counts without proof")
    });
    let disputed = disputed.into_iter().map(|(sides, instances)| {
        format!(
            "solvers disagree on {}, so no answer counts there: {sides}; settle it with `expected` in [check], \
             or with another solver",
            file_names(instances.into_iter())
        )
    });
    wrong.chain(disputed).collect()
}
