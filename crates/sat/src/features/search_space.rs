//! The size of the backtracking tree, estimated from random dives (Knuth; Lobjois and Lemaître).

use rand::Rng;

use super::{SatStep, StepFindings, StepMethod, feature_names, fixed_random};
use crate::below;
use crate::literal::Lit;
use crate::propagate::Propagator;
use crate::simplify::{Simplification, Simplified};
use crate::work::{Deadline, Work};

pub(super) const STEP: SatStep = SatStep {
    name: "search-space",
    features: || feature_names(&[("lobjois", &["-mean-depth-over-vars", "-log-num-nodes-over-vars"])]),
    method: StepMethod::Formula(compute),
};

const DIVES: usize = 1000;

fn compute(Simplified { cnf, .. }: &Simplified, deadline: Deadline) -> StepFindings {
    let mut work = Work::new(300_000 + 2 * cnf.literals(), deadline);
    let random = &mut fixed_random();
    let mut propagator = Propagator::new(cnf);
    let mut order = Vec::from_iter(0..cnf.variables() as u32);
    let (mut depths, mut model) = (Vec::new(), None);
    while depths.len() < DIVES && model.is_none() && work.remains() {
        let (mut depth, mut consistent, mut place) = (0.0, true, 0);
        while consistent && place < order.len() {
            // Shuffled only as far as the dive goes.
            let drawn = place + below(random, order.len() - place);
            order.swap(place, drawn);
            let literal = Lit::new(order[place] as usize, random.r#gen());
            place += 1;
            if propagator.value(literal).is_none() {
                consistent = propagator.assume(literal);
                depth += 1.0;
            }
        }
        model = propagator.model().filter(|_| consistent);
        propagator.backtrack(0);
        work.spend(place + propagator.take_work());
        depths.push(depth);
    }

    let (dives, variables) = (depths.len() as f64, cnf.variables() as f64);
    let deepest = depths.iter().copied().fold(0.0, f64::max);
    let relative_nodes: f64 = depths.iter().map(|depth| libm::exp2(depth - deepest)).sum();
    let log_nodes = deepest + libm::log2(relative_nodes / dives);
    let values = vec![depths.iter().sum::<f64>() / dives / variables, log_nodes / variables];
    StepFindings { values, verdict: model.map(Simplification::Model) }
}
