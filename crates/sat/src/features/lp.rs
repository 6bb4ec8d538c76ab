//! The linear relaxation: maximise the true literals, with each clause summing to at least one.

use std::collections::{HashMap, HashSet};

use microlp::{ComparisonOp, OptimizationDirection, Problem};
use rand::Rng;

use super::statistics::{Moments, SPREAD};
use super::{SatStep, StepFindings, StepMethod, feature_names, fixed_random};
use crate::cnf::Cnf;
use crate::literal::Lit;
use crate::simplify::{Simplification, Simplified};
use crate::work::{Deadline, spread};

pub(super) const STEP: SatStep = SatStep {
    name: "lp",
    features: || feature_names(&[("", &["LP_OBJ"]), ("LPSLack", SPREAD), ("", &["lpIntRatio"])]),
    method: StepMethod::Formula(compute),
};

/// The simplex cannot be interrupted, so its work is bounded through the size of the program.
const LITERALS: usize = 1500;
const INTEGRAL: f64 = 1e-6;

fn compute(Simplified { cnf, .. }: &Simplified, _: Deadline) -> StepFindings {
    let clauses = neighbourhood(cnf);
    let sign = |literal: &Lit| if literal.is_positive() { 1.0 } else { -1.0 };
    let (mut columns, mut objective) = (HashMap::new(), Vec::new());
    for literal in clauses.iter().copied().flatten() {
        let column = *columns.entry(literal.variable()).or_insert_with(|| {
            objective.push(0.0);
            objective.len() - 1
        });
        objective[column] += sign(literal);
    }

    let mut problem = Problem::new(OptimizationDirection::Maximize);
    let random = &mut fixed_random();
    // Slightly different costs make the optimum unique and keep the simplex from cycling.
    let mut add = |cost: &f64| problem.add_var(cost + random.gen_range(1e-5..1e-4), (0.0, 1.0));
    let variables: Vec<_> = objective.iter().map(&mut add).collect();
    for clause in &clauses {
        let terms = clause.iter().map(|literal| (variables[columns[&literal.variable()]], sign(literal)));
        let negative = clause.iter().filter(|literal| !literal.is_positive()).count();
        problem.add_constraint(terms, ComparisonOp::Ge, 1.0 - negative as f64);
    }
    // One half everywhere is feasible, so only numerical trouble can leave the values missing.
    let Ok(solution) = problem.solve() else { return Vec::new().into() };

    let point: Vec<f64> = variables.iter().map(|&variable| solution[variable]).collect();
    let slacks = point.iter().map(|x| x.min(1.0 - x)).map(|slack| if slack < INTEGRAL { 0.0 } else { slack });
    let integral = slacks.clone().filter(|&slack| slack == 0.0).count();
    let optimum: f64 = objective.iter().zip(&point).map(|(cost, x)| cost * x).sum();
    let mut values = vec![optimum / clauses.len() as f64];
    values.extend(Moments::from_iter(slacks).spread(1.0));
    values.push(integral as f64 / point.len() as f64);

    let solved = integral == point.len() && cnf.literals() <= LITERALS;
    let model = || (0..cnf.variables()).map(|variable| point[columns[&variable]] > 0.5).collect();
    StepFindings { values, verdict: solved.then(model).map(Simplification::Model) }
}

/// All clauses if they fit, and otherwise those found first by breadth-first search, the last cut to fit.
fn neighbourhood(cnf: &Cnf) -> Vec<&[Lit]> {
    let (mut taken, mut expanded) = (HashSet::new(), HashSet::new());
    let mut sources = spread(cnf.variables());
    let mut queue = std::collections::VecDeque::new();
    let (mut clauses, mut room) = (Vec::new(), LITERALS);
    while let Some(variable) = queue.pop_front().or_else(|| sources.next()) {
        if !expanded.insert(variable) {
            continue;
        }
        for &clause in cnf.with_variable(variable).iter().filter(|&&clause| taken.insert(clause)) {
            if room < 2 {
                return clauses;
            }
            let clause = &cnf.clauses[clause as usize];
            let clause = &clause[..clause.len().min(room)];
            room -= clause.len();
            queue.extend(clause.iter().map(|literal| literal.variable()));
            clauses.push(clause);
        }
    }
    clauses
}
