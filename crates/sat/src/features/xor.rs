//! XOR constraints, and what Gaussian elimination makes of them.

use itertools::Itertools;

use super::statistics::ratio;
use super::{SatStep, StepFindings, StepMethod, feature_names};
use crate::constraints::{Elimination, eliminate, xor_constraints};
use crate::literal::Lit;
use crate::simplify::{Simplification, Simplified};
use crate::work::{Deadline, Work};

pub(super) const STEP: SatStep = SatStep { name: "xor", features, method: StepMethod::Formula(compute) };

fn features() -> Vec<String> {
    feature_names(&[("xor", &["-clauses-fraction", "-vars-fraction", "-length-mean", "-rank-fraction"])])
}

fn compute(Simplified { cnf, .. }: &Simplified, deadline: Deadline) -> StepFindings {
    let xors = xor_constraints(cnf);
    let clauses: usize = xors.iter().map(|xor| 1 << (xor.variables.len() - 1)).sum();
    let share = ratio(clauses as f64, cnf.clauses.len() as f64);
    let members = xors.iter().flat_map(|xor| &xor.variables);
    let length = ratio(members.clone().count() as f64, xors.len() as f64);
    let variables = members.unique().count() as f64;

    // The more of the formula they are, the likelier the XORs decide it.
    let allowance = 200_000 + cnf.literals() + (2e8 * share.powi(8)) as usize;
    let (rank, verdict) = match eliminate(xors, cnf.variables(), &mut Work::new(allowance, deadline)) {
        Elimination::Contradiction => (0, Some(Simplification::Refuted)),
        Elimination::Unfinished => (0, None),
        Elimination::Solved { rank, values } => {
            let is_true = |literal: &Lit| values[literal.variable()] == literal.is_positive();
            let is_model = cnf.clauses.iter().all(|clause| clause.iter().any(is_true));
            (rank, is_model.then_some(Simplification::Model(values)))
        }
    };
    let values = vec![share, ratio(variables, cnf.variables() as f64), length, ratio(rank as f64, variables)];
    StepFindings { values, verdict }
}
