//! Statistics of short runs of GSAT and SAPS, which differ only in what they do at a local minimum.

use rand::Rng;

use super::statistics::{Moments, quantile, ratio};
use super::{SatStep, StepFindings, StepMethod, feature_names, fixed_random};
use crate::cnf::Cnf;
use crate::simplify::Simplification;
use crate::walk::{FlipScores, IndexSet, Walk};
use crate::work::{Deadline, Work};
use crate::{Random, below};

pub(super) const GSAT: SatStep = SatStep {
    name: "gsat",
    features: || feature_names(&[("gsat_", STATISTICS)]),
    method: StepMethod::Formula(|simplified, deadline| {
        probe(&simplified.cnf, |search| search.move_sideways(), deadline)
    }),
};

pub(super) const SAPS: SatStep = SatStep {
    name: "saps",
    features: || feature_names(&[("saps_", STATISTICS)]),
    method: StepMethod::Formula(|simplified, deadline| {
        probe(&simplified.cnf, |search| search.reweight(), deadline)
    }),
};

const STATISTICS: &[&str] = &[
    "BestSolution_Mean",
    "BestSolution_CoeffVariance",
    "FirstLocalMinStep_Mean",
    "FirstLocalMinStep_CoeffVariance",
    "FirstLocalMinStep_Median",
    "FirstLocalMinStep_Q.10",
    "FirstLocalMinStep_Q.90",
    "BestAvgImprovement_Mean",
    "BestAvgImprovement_CoeffVariance",
    "FirstLocalMinRatio_Mean",
    "FirstLocalMinRatio_CoeffVariance",
];

const RUNS: usize = 100;
/// A step takes the best of at most this many variables, so that a descent is not quadratic.
const CANDIDATES: usize = 24;
/// Weights are whole numbers, so that sums are exact.
const UNIT_WEIGHT: u32 = 1000;
const MAX_WEIGHT: u32 = 1 << 30;

/// A step of a run, and the clauses falsified after it.
#[derive(Clone, Copy)]
struct SearchPoint {
    step: usize,
    falsified: usize,
}

struct WalkResult {
    start: SearchPoint,
    first_minimum: SearchPoint,
    best: SearchPoint,
}

fn probe(cnf: &Cnf, escape: fn(&mut LocalSearch), deadline: Deadline) -> StepFindings {
    let mut work = Work::new(600_000 + 6 * cnf.literals(), deadline);
    let random = &mut fixed_random();
    let (mut runs, mut verdict) = (Vec::new(), None);
    while runs.len() < RUNS && verdict.is_none() && work.remains() {
        let mut search = LocalSearch::new(cnf, random);
        let run = search.run(escape, &mut work);
        verdict = (run.best.falsified == 0).then(|| Simplification::Model(search.walk.into_values()));
        // A run that was cut off counts only if there is no other.
        if work.remains() || runs.is_empty() {
            runs.push(run);
        }
    }

    let moments = |value: &dyn Fn(&WalkResult) -> f64| {
        let summary: Moments = runs.iter().map(value).collect();
        [summary.mean(), summary.variation()]
    };
    let gain = |run: &WalkResult, point: SearchPoint| run.start.falsified as f64 - point.falsified as f64;
    let mut steps: Vec<_> = runs.iter().map(|run| run.first_minimum.step as f64).collect();
    let values: &[&[f64]] = &[
        &moments(&|run| run.best.falsified as f64),
        &moments(&|run| run.first_minimum.step as f64),
        &[0.5, 0.1, 0.9].map(|fraction| quantile(&mut steps, fraction)),
        &moments(&|run| ratio(gain(run, run.best), run.best.step as f64)),
        &moments(&|run| ratio(gain(run, run.first_minimum), gain(run, run.best))),
    ];
    StepFindings { values: values.concat(), verdict }
}

struct LocalSearch<'a> {
    walk: Walk<'a>,
    gains: FlipGains<'a>,
    random: &'a mut Random,
}

impl<'a> LocalSearch<'a> {
    fn new(cnf: &'a Cnf, random: &'a mut Random) -> Self {
        let mut gains = FlipGains::new(cnf, vec![UNIT_WEIGHT; cnf.clauses.len()]);
        Self { walk: Walk::new(cnf, random, &mut gains), gains, random }
    }

    /// Searches until a model is found, or a tenth as many steps as there are variables bring nothing.
    fn run(&mut self, escape: fn(&mut LocalSearch), work: &mut Work) -> WalkResult {
        let patience = (self.gains.cnf.variables() / 10).max(20);
        let start = SearchPoint { step: 0, falsified: self.walk.falsified().len() };
        let (mut now, mut best, mut first_minimum) = (start, start, None);
        while now.falsified > 0 && now.step - best.step < patience && work.remains() {
            let improving = self.gains.improving.members();
            if improving.is_empty() {
                first_minimum.get_or_insert(now);
                escape(self);
            } else {
                let variable = self.gains.best(improving.len(), |at| improving[at] as usize, self.random);
                self.flip(variable);
            }
            work.spend(CANDIDATES + std::mem::take(&mut self.gains.work));
            now = SearchPoint { step: now.step + 1, falsified: self.walk.falsified().len() };
            if now.falsified < best.falsified {
                best = now;
            }
        }
        WalkResult { start, first_minimum: first_minimum.unwrap_or(now), best }
    }

    fn flip(&mut self, variable: usize) {
        self.gains.work += self.gains.cnf.with_variable(variable).len();
        self.walk.flip(variable, &mut self.gains);
    }

    /// GSAT flips the variable that loses least.
    fn move_sideways(&mut self) {
        let variable = self.gains.best(self.gains.cnf.variables(), |variable| variable, self.random);
        self.flip(variable);
    }

    /// SAPS with its published defaults: a rare random flip, or else scaling and at times smoothing.
    fn reweight(&mut self) {
        const WALK: f64 = 0.01;
        const SCALE: f64 = 1.3;
        const SMOOTH: f64 = 0.05;
        const KEPT: f64 = 0.8;
        let cnf = self.gains.cnf;
        if self.random.gen_bool(WALK) {
            let variable = below(self.random, cnf.variables());
            return self.flip(variable);
        }
        for &clause in self.walk.falsified() {
            let weight = &mut self.gains.weights[clause as usize];
            let added = ((f64::from(*weight) * SCALE) as u32).min(MAX_WEIGHT) - *weight;
            *weight += added;
            self.gains.add_to_all(clause as usize, added.into());
        }
        if self.random.gen_bool(SMOOTH) {
            let weights = self.gains.weights.iter().copied().map(f64::from);
            let mean = weights.clone().sum::<f64>() / cnf.clauses.len() as f64;
            self.gains = FlipGains::new(
                cnf,
                weights.map(|weight| (KEPT * weight + (1.0 - KEPT) * mean) as u32).collect(),
            );
            self.walk.report(&mut self.gains);
        }
    }
}

/// Per variable, the weight that its flip would satisfy, less the weight that it would falsify.
struct FlipGains<'a> {
    cnf: &'a Cnf,
    weights: Vec<u32>,
    gains: Vec<i64>,
    /// The variables with a positive gain.
    improving: IndexSet,
    work: usize,
}

impl<'a> FlipGains<'a> {
    fn new(cnf: &'a Cnf, weights: Vec<u32>) -> Self {
        let variables = cnf.variables();
        Self {
            cnf,
            weights,
            gains: vec![0; variables],
            improving: IndexSet::new(variables),
            work: cnf.literals(),
        }
    }

    /// The variable of most gain among `count`, or among a sample of them. Ties fall at random.
    fn best(&self, count: usize, variable: impl Fn(usize) -> usize, random: &mut Random) -> usize {
        let offset = below(random, count);
        let place = |draw| if count <= CANDIDATES { (offset + draw) % count } else { below(random, count) };
        let candidates = (0..count.min(CANDIDATES)).map(place).map(variable);
        candidates.max_by_key(|&variable| self.gains[variable]).expect("at least one variable")
    }

    #[inline]
    fn add(&mut self, variable: usize, amount: i64) {
        let before = self.gains[variable];
        self.gains[variable] += amount;
        match (before > 0, before + amount > 0) {
            (false, true) => self.improving.insert(variable),
            (true, false) => self.improving.remove(variable),
            _ => {}
        }
    }

    fn add_to_all(&mut self, clause: usize, amount: i64) {
        let clause = &self.cnf.clauses[clause];
        self.work += clause.len();
        clause.iter().for_each(|literal| self.add(literal.variable(), amount));
    }
}

impl FlipScores for FlipGains<'_> {
    #[inline]
    fn critical(&mut self, clause: usize, variable: usize, sign: i32) {
        self.add(variable, -i64::from(sign) * i64::from(self.weights[clause]));
    }

    #[inline]
    fn falsified(&mut self, clause: usize, sign: i32) {
        self.add_to_all(clause, i64::from(sign) * i64::from(self.weights[clause]));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::literal::Lit;
    use crate::simplify::Simplified;
    use crate::testing::three_sat;

    #[test]
    fn kept_gains_equal_recounted_ones_after_flips_and_reweighting() {
        let random = &mut fixed_random();
        let cnf = &Simplified::new(&three_sat(random, 200, 1000)).cnf;
        let mut search = LocalSearch::new(cnf, random);
        for _ in 0..30 {
            search.run(|search| search.reweight(), &mut Work::new(100_000, Deadline::default()));
        }
        let LocalSearch { walk, gains, .. } = search;
        assert!(gains.weights.iter().any(|&weight| weight > 2 * UNIT_WEIGHT));
        let satisfied = |values: &[bool]| -> i64 {
            let is_true = |literal: &Lit| values[literal.variable()] == literal.is_positive();
            let weighted = cnf.clauses.iter().zip(&gains.weights);
            weighted.filter(|(clause, _)| clause.iter().any(is_true)).map(|(_, &w)| i64::from(w)).sum()
        };
        let values = walk.into_values();
        for variable in 0..cnf.variables() {
            let mut flipped = values.clone();
            flipped[variable] ^= true;
            let gain = satisfied(&flipped) - satisfied(&values);
            assert_eq!(gains.gains[variable], gain);
            assert_eq!(gains.improving.members().contains(&(variable as u32)), gain > 0);
        }
    }
}
