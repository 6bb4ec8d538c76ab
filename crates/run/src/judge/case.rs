//! All that was said of one instance.

use std::path::Path;

use itertools::Itertools;
use solvefolio_scenario::Distrust;

use super::claim::{Claim, Evidence};

/// One answer, with who gave it and on what.
#[derive(Clone, Copy, Debug)]
pub struct Testimony<'a> {
    /// The instance's file.
    pub instance: &'a Path,
    /// The solver or configuration. Its repetitions share one vote.
    pub solver: &'a str,
    /// What it said.
    pub claim: &'a Claim,
}

impl Testimony<'_> {
    /// Stands for the solver where a feature step has decided the instance.
    pub const FEATURES: &'static str = "a feature step";

    pub(super) fn is_trusted(&self, distrust: &Distrust) -> bool {
        self.claim.is_proven()
            || distrust.get(self.solver).is_none_or(|kinds| !kinds.contains(self.claim.kind()))
    }

    pub(super) fn add_to(&self, distrust: &mut Distrust) {
        distrust.entry(self.solver.into()).or_default().insert(self.claim.kind().into());
    }
}

/// Testimonies that agree with the first of them.
pub type Side<'a> = Vec<Testimony<'a>>;

/// One instance, with the evidence weighed.
pub struct Case<'a> {
    pub instance: &'a Path,
    /// The testimonies that no evidence speaks against, each with its place among all.
    pub standing: Vec<(usize, Testimony<'a>)>,
    /// The others, with the reason.
    pub refuted: Vec<(usize, String)>,
    /// Whether a witness shows that the expected answer is false.
    pub overrules_expected: bool,
    tolerance: f64,
}

impl<'a> Case<'a> {
    /// Holds each testimony against the best witness, and then against the `expected` answer.
    pub fn new(mut heard: Vec<(usize, Testimony<'a>)>, expected: Option<&Claim>, tolerance: f64) -> Self {
        // The answer that says most must lead its side, since one that says less agrees with several.
        heard
            .sort_by_key(|(_, Testimony { claim, .. })| (claim.objective.is_none(), claim.verdict.is_none()));
        let witness = best_witness(&heard);
        let overrules_expected =
            witness.zip(expected).is_some_and(|(witness, claim)| witness.claim.disproves(claim, tolerance));
        let expected = expected.filter(|_| !overrules_expected);
        let instance = heard[0].1.instance;
        let mut case =
            Self { instance, standing: Vec::new(), refuted: Vec::new(), overrules_expected, tolerance };
        for (index, testimony) in heard {
            match case.fault(testimony.claim, witness, expected) {
                Some(reason) => case.refuted.push((index, reason)),
                None => case.standing.push((index, testimony)),
            }
        }
        case
    }

    fn fault(&self, claim: &Claim, witness: Option<Testimony>, expected: Option<&Claim>) -> Option<String> {
        if let Evidence::Refuted(reason) = &claim.evidence {
            return Some(reason.clone());
        }
        if let Some(witness) = witness.filter(|witness| witness.claim.disproves(claim, self.tolerance)) {
            let Testimony { solver, claim: shown, .. } = witness;
            return Some(match shown.objective {
                Some(value) => format!("said {claim}, but a solution of {value} from '{solver}' was checked"),
                None => format!("said {claim}, but {shown} from '{solver}' was checked"),
            });
        }
        let expected = expected.filter(|expected| expected.contradicts(claim, self.tolerance))?;
        Some(format!("said {claim}, but {expected} is expected"))
    }

    /// The trusted testimonies that stand, sorted into sides.
    pub fn sides(&self, distrust: &Distrust) -> Vec<Side<'a>> {
        let mut sides: Vec<Side> = Vec::new();
        for &(_, testimony) in self.standing.iter().filter(|(_, testimony)| testimony.is_trusted(distrust)) {
            match sides.iter_mut().find(|side| !side[0].claim.contradicts(testimony.claim, self.tolerance)) {
                Some(side) => side.push(testimony),
                None => sides.push(vec![testimony]),
            }
        }
        sides
    }
}

/// A proven answer, or else the checked solution with the best objective.
fn best_witness<'a>(heard: &[(usize, Testimony<'a>)]) -> Option<Testimony<'a>> {
    let testimonies = heard.iter().map(|&(_, testimony)| testimony);
    let cost = |testimony: &Testimony| testimony.claim.cost().unwrap_or(f64::NEG_INFINITY);
    testimonies
        .filter(|testimony| testimony.claim.is_proven() || testimony.claim.is_reached())
        .min_by(|a, b| cost(a).total_cmp(&cost(b)))
}

/// The solvers on a side, each once.
pub fn solvers<'a>(side: &Side<'a>) -> Vec<&'a str> {
    side.iter().map(|testimony| testimony.solver).unique().collect()
}
