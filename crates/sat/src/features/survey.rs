//! Survey propagation (Braunstein, Mézard and Zecchina): how biased and how free each variable is.

use rand::Rng;

use super::statistics::{WITH_QUANTILES, with_quantiles};
use super::{SatStep, StepFindings, StepMethod, feature_names, fixed_random};
use crate::cnf::Cnf;
use crate::simplify::Simplified;
use crate::work::{Deadline, Work};

pub(super) const STEP: SatStep = SatStep {
    name: "survey",
    features: || feature_names(&[("SP-bias", WITH_QUANTILES), ("SP-unconstraint", WITH_QUANTILES)]),
    method: StepMethod::Formula(compute),
};

const SWEEPS: usize = 100;
const TOLERANCE: f64 = 1e-3;
/// A warning is never quite certain, so that it can be divided out of a product.
const LEAST_SILENCE: f64 = 1e-6;
/// Products stop here, short of underflow.
const LEAST_PRODUCT: f64 = 1e-100;

/// The probability that no clause needs a literal.
#[derive(Clone, Copy)]
struct Unneeded {
    now: f64,
    /// Built afresh during a sweep, so that rounding and clamping do not add up.
    next: f64,
}

struct Surveys<'a> {
    cnf: &'a Cnf,
    /// Per occurrence of a literal: the probability that its clause does not need it.
    silences: Vec<f32>,
    /// Per literal.
    unneeded: Vec<Unneeded>,
}

fn compute(Simplified { cnf, .. }: &Simplified, deadline: Deadline) -> StepFindings {
    let mut work = Work::new(250_000 + 5 * cnf.literals(), deadline);
    let mut surveys = Surveys::new(cnf);
    for _ in 0..SWEEPS {
        work.spend(cnf.literals());
        if surveys.sweep() < TOLERANCE || !work.remains() {
            break;
        }
    }
    let marginals = surveys.unneeded.chunks(2).map(|literals| {
        let (positive, negative) = (literals[0].now, literals[1].now);
        let total = positive + negative - positive * negative;
        let (high, low) = ((1.0 - positive) * negative / total, (1.0 - negative) * positive / total);
        let bias = if high.min(low) < 1e-7 { 1.0 } else { 1.0 - high.min(low) / high.max(low) };
        (bias, positive * negative / total)
    });
    let (biases, freedoms) = marginals.unzip();
    [with_quantiles(biases), with_quantiles(freedoms)].concat().into()
}

impl<'a> Surveys<'a> {
    fn new(cnf: &'a Cnf) -> Self {
        let random = &mut fixed_random();
        let silences: Vec<_> = (0..cnf.literals()).map(|_| 1.0 - 0.5 * random.r#gen::<f32>()).collect();
        let mut unneeded = vec![Unneeded { now: 1.0, next: 1.0 }; 2 * cnf.variables()];
        for (literal, &silence) in cnf.clauses.items.iter().zip(&silences) {
            let product = &mut unneeded[literal.index()].now;
            *product = (*product * f64::from(silence)).max(LEAST_PRODUCT);
        }
        Self { cnf, silences, unneeded }
    }

    /// Updates each clause's messages in turn, and gives the largest change.
    fn sweep(&mut self) -> f64 {
        let mut change = 0.0f64;
        let mut rest = &mut self.silences[..];
        let mut cavities = Vec::new();
        for clause in self.cnf.clauses.iter() {
            let silences = rest.split_off_mut(..clause.len()).expect("one message per literal");
            // A clause needs a literal if all its others are forced false: those before, times those after.
            let mut before = 1.0;
            cavities.clear();
            for (&literal, &silence) in clause.iter().zip(&*silences) {
                let same = (self.unneeded[literal.index()].now / f64::from(silence)).min(1.0);
                let opposite = self.unneeded[(!literal).index()].now;
                let forced_false = (1.0 - opposite) * same / (same + opposite - same * opposite);
                cavities.push((same, forced_false, before));
                before *= forced_false;
            }
            let mut after = 1.0;
            for ((literal, silence), &(same, forced_false, before)) in
                clause.iter().zip(silences).zip(&cavities).rev()
            {
                let old = std::mem::replace(silence, (1.0 - before * after).max(LEAST_SILENCE) as f32);
                let new = f64::from(*silence);
                change = change.max((new - f64::from(old)).abs());
                let Unneeded { now, next } = &mut self.unneeded[literal.index()];
                (*now, *next) = ((same * new).max(LEAST_PRODUCT), (*next * new).max(LEAST_PRODUCT));
                after *= forced_false;
            }
        }
        self.unneeded.iter_mut().for_each(|product| *product = Unneeded { now: product.next, next: 1.0 });
        change
    }
}
