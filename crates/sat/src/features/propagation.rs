//! How many variables unit propagation fixes along one greedy path of decisions.

use std::cmp::Reverse;

use super::{SatStep, StepFindings, StepMethod};
use crate::cnf::Cnf;
use crate::literal::Lit;
use crate::propagate::Propagator;
use crate::simplify::{Simplification, Simplified};
use crate::work::{Deadline, Work};

pub(super) const STEP: SatStep = SatStep {
    name: "propagation",
    features: || DEPTHS.map(|depth| format!("vars-reduced-depth-{depth}")).into(),
    method: StepMethod::Formula(compute),
};

const DEPTHS: [usize; 5] = [1, 4, 16, 64, 256];
/// Each decision is the best of so many variables, with both signs.
const CANDIDATES: usize = 10;

fn compute(Simplified { cnf, .. }: &Simplified, deadline: Deadline) -> StepFindings {
    let mut work = Work::new(1_000_000 + 4 * cnf.literals(), deadline);
    let mut propagator = Propagator::new(cnf);
    let mut ranked = ranked_variables(cnf).into_iter();
    let mut candidates = Vec::new();
    let (mut decisions, mut consistent) = (0, true);
    let values = DEPTHS.map(|depth| {
        while decisions < depth && consistent {
            let is_free = |&variable: &usize| propagator.value(Lit::new(variable, true)).is_none();
            candidates.retain(is_free);
            let missing = CANDIDATES - candidates.len();
            candidates.extend(ranked.by_ref().filter(is_free).take(missing));
            let Some(decision) = look_ahead(&mut propagator, &candidates, &mut work) else { break };
            consistent = propagator.assume(decision);
            decisions += 1;
        }
        (propagator.trail().len() - decisions) as f64 / cnf.variables() as f64
    });
    StepFindings {
        values: values.into(),
        verdict: propagator.model().filter(|_| consistent).map(Simplification::Model),
    }
}

/// Variables in most binary clauses first, then those in most clauses.
fn ranked_variables(cnf: &Cnf) -> Vec<usize> {
    let mut binary = vec![0u32; cnf.variables()];
    cnf.clauses.iter().filter(|clause| clause.len() == 2).flatten().for_each(|l| binary[l.variable()] += 1);
    let key =
        |(variable, binary)| (Reverse((binary, cnf.with_variable(variable).len() as u32)), variable as u32);
    let mut keys: Vec<_> = binary.into_iter().enumerate().map(key).collect();
    keys.sort_unstable();
    keys.into_iter().map(|(_, variable)| variable as usize).collect()
}

/// The literal that fixes most variables, preferring any without a conflict. Once the work is spent, the first.
fn look_ahead(propagator: &mut Propagator, candidates: &[usize], work: &mut Work) -> Option<Lit> {
    let level = propagator.trail().len();
    let mut best = ((false, 0), Lit::new(*candidates.first()?, true));
    for literal in candidates.iter().flat_map(|&variable| [true, false].map(|sign| Lit::new(variable, sign)))
    {
        if !work.remains() {
            break;
        }
        let score = (propagator.assume(literal), propagator.trail().len());
        propagator.backtrack(level);
        work.spend(propagator.take_work());
        if score > best.0 {
            best = (score, literal);
        }
    }
    Some(best.1)
}
