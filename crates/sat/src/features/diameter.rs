//! Eccentricities in the variable graph, by breadth-first search from a sample of variables.

use std::mem::replace;

use super::statistics::{Moments, WITH_ENTROPY};
use super::{SatStep, StepFindings, StepMethod, feature_names};
use crate::simplify::Simplified;
use crate::work::{Deadline, Work};

pub(super) const STEP: SatStep = SatStep {
    name: "diameter",
    features: || feature_names(&[("DIAMETER", WITH_ENTROPY)]),
    method: StepMethod::Formula(compute),
};

fn compute(Simplified { cnf, .. }: &Simplified, deadline: Deadline) -> StepFindings {
    let mut eccentricities = Moments::default();
    let mut reached = vec![false; cnf.variables()];
    let mut expanded = vec![false; cnf.clauses.len()];
    let (mut variables, mut clauses) = (Vec::new(), Vec::new());
    Work::new(500_000 + 4 * cnf.literals(), deadline).sample(cnf.variables(), 1, |source| {
        reached[source] = true;
        variables.push(source as u32);
        let (mut level, mut depth, mut work) = (0..1, 0, 0);
        loop {
            // A level's clauses are gathered first, so that the processor can fetch many at once.
            let known = clauses.len();
            for &variable in &variables[level.clone()] {
                let is_new = |&&clause: &&u32| !replace(&mut expanded[clause as usize], true);
                clauses.extend(cnf.with_variable(variable as usize).iter().filter(is_new).copied());
            }
            for &clause in &clauses[known..] {
                let members = cnf.clauses[clause as usize].iter().map(|literal| literal.variable() as u32);
                work += 2 * members.len();
                variables.extend(members.filter(|&variable| !replace(&mut reached[variable as usize], true)));
            }
            level = level.end..variables.len();
            if level.is_empty() || (level.len() > 1000 && deadline.has_passed()) {
                break;
            }
            depth += 1;
        }
        variables.drain(..).for_each(|variable| reached[variable as usize] = false);
        clauses.drain(..).for_each(|clause| expanded[clause as usize] = false);
        eccentricities.add_count(depth);
        work
    });
    eccentricities.with_entropy(1.0).to_vec().into()
}
