//! Cardinality constraints, and whether counting refutes them, as it does the pigeonhole principle.

use super::statistics::{Moments, ratio};
use super::{SatStep, StepFindings, StepMethod, feature_names};
use crate::constraints::{Elimination, cardinality_constraints, eliminate, equations, is_infeasible};
use crate::simplify::{Simplification, Simplified};
use crate::work::{Deadline, Work};

pub(super) const STEP: SatStep = SatStep { name: "counting", features, method: StepMethod::Formula(compute) };

/// Past so many clauses the step gives no values. It takes ten times as long as `base`, and seldom decides such a formula.
const MOST_CLAUSES: usize = 1_000_000;

fn features() -> Vec<String> {
    feature_names(&[("cardinality", &["-per-clause", "-fraction", "-length-mean", "-equations-fraction"])])
}

fn compute(Simplified { cnf, .. }: &Simplified, deadline: Deadline) -> StepFindings {
    if cnf.clauses.len() > MOST_CLAUSES {
        return Vec::new().into();
    }
    let mut work = Work::new(2_000_000 + 8 * cnf.literals(), deadline);
    let constraints = cardinality_constraints(cnf, &mut work);
    let equations = equations(&constraints);
    let proper = constraints.iter().filter(|constraint| constraint.bound > 1);
    let lengths: Moments = proper.map(|constraint| constraint.literals.len() as f64).collect();
    let count = constraints.len() as f64;
    let per_clause = ratio(count, cnf.clauses.len() as f64);
    let values = vec![
        per_clause,
        ratio(lengths.count() as f64, count),
        lengths.mean(),
        ratio(equations.len() as f64, count),
    ];

    // The fewer constraints the clauses come to, the likelier counting decides them.
    let mut work = Work::new(200_000 + (4e7 * (1.0 - per_clause).powi(3)) as usize, deadline);
    let refuted = eliminate(equations, cnf.variables(), &mut work) == Elimination::Contradiction
        || is_infeasible(&constraints, cnf.variables(), &mut work);
    StepFindings { values, verdict: refuted.then_some(Simplification::Refuted) }
}
