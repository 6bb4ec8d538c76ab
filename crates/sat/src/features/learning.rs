//! What a short run of a clause-learning solver learns, and at what price.

use std::cell::Cell;

use batsat::{Callbacks, ClauseKind, SolverInterface};

use super::statistics::{WITH_QUANTILES, ratio, with_quantiles};
use super::{SatStep, StepFindings, StepMethod, feature_names};
use crate::simplify::Simplified;
use crate::solvers::batsat::{load, search};
use crate::work::Deadline;

pub(super) const STEP: SatStep = SatStep { name: "learning", features, method: StepMethod::Formula(compute) };

const CONFLICTS: usize = 1000;

fn features() -> Vec<String> {
    feature_names(&[
        ("learnt-size", WITH_QUANTILES),
        ("learnt", &["-clauses", "-size-trend", "-fixed-fraction"]),
        ("", &["decisions-per-conflict", "propagations-per-decision"]),
    ])
}

fn compute(Simplified { cnf, .. }: &Simplified, deadline: Deadline) -> StepFindings {
    // A propagation visits the watches of a literal, which grow with its occurrences.
    let price = 8 + cnf.literals() / cnf.variables() / 4;
    let allowance = (1_500_000 + 2 * cnf.literals()) / price;
    let observer = Observer { sizes: Vec::new(), pause_at: 4, deadline, polls: Cell::new(0) };
    let mut solver = load(cnf.clauses.iter().map(|clause| clause.iter().copied()), cnf.variables(), observer);
    // Propagations can be read only while the solver is paused, so it runs in rounds that at most double
    // its conflicts, and are cut to what the rest of the allowance should buy.
    let verdict = loop {
        let verdict = search(&mut solver);
        let (conflicts, spent) = (solver.cb().sizes.len(), solver.num_propagations() as usize);
        let affordable = (conflicts * allowance / spent.max(1)).min(CONFLICTS);
        if verdict.is_some() || affordable <= conflicts + conflicts / 8 || deadline.has_passed() {
            break verdict;
        }
        solver.cb_mut().pause_at = affordable.min(2 * conflicts);
    };

    let sizes = &solver.cb().sizes;
    let (early, late) = (&sizes[..sizes.len() / 2], &sizes[sizes.len().div_ceil(2)..]);
    let decisions = solver.num_decisions() as f64;
    let mut values = with_quantiles(sizes.clone());
    values.extend([
        sizes.len() as f64,
        ratio(late.iter().sum(), early.iter().sum()),
        solver.proved_at_lvl_0().len() as f64 / cnf.variables() as f64,
        decisions / sizes.len().max(1) as f64,
        ratio(solver.num_propagations() as f64, decisions),
    ]);
    StepFindings { values, verdict }
}

struct Observer {
    /// Of each learnt clause.
    sizes: Vec<f64>,
    pause_at: usize,
    deadline: Deadline,
    polls: Cell<u8>,
}

impl Callbacks for Observer {
    fn on_new_clause(&mut self, clause: &[batsat::Lit], _: ClauseKind) {
        self.sizes.push(clause.len() as f64);
    }

    fn stop(&self) -> bool {
        // Once the deadline has passed the count stands still, so that every later poll stops too.
        let late = self.polls.get() == 0 && self.deadline.has_passed();
        self.polls.update(|polls| polls.wrapping_add(u8::from(!late)));
        late || self.sizes.len() >= self.pause_at
    }
}
