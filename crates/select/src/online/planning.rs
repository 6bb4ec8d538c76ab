//! How an online learner plans: it draws the runs that it never made on similar instances, and schedules for those.

use std::ops::RangeInclusive;

use itertools::{Itertools, izip};
use rand::Rng as _;
use rand::seq::IteratorRandom;
use rand_distr::{Exp1, StandardNormal};
use solvefolio_learn::Rng;
use solvefolio_scenario::{Decision, Observation, Observed, Policy, Slot};

use super::learner::Online;
use super::settings::Exploration;
use crate::completion::SHARED_LUCK;
use crate::completion::hazard::finish;
use crate::schedule::{Belief, Runtimes, Weighted, thin};

/// A belief is made of about this many imagined instances. With many algorithms it has fewer, for about so many runs.
const IMAGINED: RangeInclusive<usize> = 32..=128;
const IMAGINED_RUNS: usize = 9000;
/// The chance of an epsilon-greedy exploration, and the share of the time that it gets.
const EPSILON: f64 = 0.1;
/// The logarithm of the factor on the hazard of an untried algorithm: its upper confidence bound, or the spread
/// of its posterior. Little is needed, since such an algorithm already counts as average, and schedules hedge.
const OPTIMISM: f32 = 0.3;
/// The factor on the hazard of every run that was not seen to end, since a plan seeks out the most hopeful estimates.
const TRUST: f32 = 0.6;
/// The least share of a belief that is about an instance of which nothing is known.
const UNKNOWN_SHARE: f32 = 0.003;
/// Imagined runtimes are spread out already, so they need little blur.
const BLUR: f64 = 0.4;
/// A run of this share of the cutoff counts as one trial of its algorithm, and a shorter one as part of one.
const FAIR_TRIAL: f32 = 0.1;

/// What to plan with for one algorithm, on instances like the present one.
struct Outlook {
    /// The factor on its hazards.
    speed: f32,
    /// The chance that it has the same luck as the others. One that was hardly tried might succeed just where they
    /// fail, and must look so, or it would never be tried.
    sharing: f32,
}

impl Online {
    /// What was observed in a row of the knowledge.
    fn observed(&self, row: u32) -> Vec<Observed> {
        match self.knowledge.rows.get(row as usize) {
            Some(&index) => self.history[index as usize].observed(self.algorithms.len(), self.cutoff()),
            None => vec![Observed::UNKNOWN; self.algorithms.len()],
        }
    }

    fn outlooks(&self, similar: &Weighted, observed: &[Vec<Observed>], rng: &mut Rng) -> Vec<Outlook> {
        let effective_rows = 1.0 / similar.iter().map(|(_, weight)| weight * weight).sum::<f32>();
        let trial = |run: Observed| match run {
            Observed::Solved(_) => 1.0,
            _ => ((run.value() / self.cutoff()) as f32 / FAIR_TRIAL).min(1.0),
        };
        let outlook = |algorithm: usize| {
            let share: f32 =
                izip!(similar, observed).map(|((_, weight), runs)| weight * trial(runs[algorithm])).sum();
            let doubt = 1.0 / (1.0 + effective_rows * share);
            let deviations = match self.settings.exploration {
                Exploration::Greedy | Exploration::EpsilonGreedy => 0.0,
                Exploration::Ucb => 1.0,
                Exploration::Thompson => rng.sample(StandardNormal),
            };
            Outlook {
                speed: TRUST * libm::expf(OPTIMISM * deviations * doubt.sqrt()),
                sharing: SHARED_LUCK * (1.0 - doubt),
            }
        };
        (0..self.algorithms.len()).map(outlook).collect()
    }

    /// Imagined instances that stand for the one with these features, and their weights.
    fn imagine(&self, features: &[f64], rng: &mut Rng) -> (Runtimes, Weighted) {
        let unknown = UNKNOWN_SHARE.max(1.0 / (1.0 + self.history.len() as f32));
        let imagined = (IMAGINED_RUNS / self.algorithms.len()).clamp(*IMAGINED.start(), *IMAGINED.end());
        let mut similar = thin(self.knowledge.similar(features), imagined);
        similar.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - unknown);
        similar.push((self.knowledge.rows.len() as u32, unknown));
        let observed = similar.iter().map(|&(row, _)| self.observed(row)).collect_vec();
        let outlooks = self.outlooks(&similar, &observed, rng);

        let mut runtimes = Vec::new();
        let mut weights = Weighted::new();
        for (&(row, weight), observed) in similar.iter().zip(&observed) {
            let copies = (weight * imagined as f32).ceil();
            for _ in 0..copies as usize {
                let shared: f32 = rng.sample(Exp1);
                for (hazard, &known, outlook) in
                    izip!(self.knowledge.hazards_of(row as usize), observed, &outlooks)
                {
                    let resistance =
                        if rng.r#gen::<f32>() < outlook.sharing { shared } else { rng.sample(Exp1) };
                    runtimes
                        .push(finish(hazard, known, self.cutoff(), resistance / outlook.speed).solution());
                }
                weights.push((weights.len() as u32, weight / copies));
            }
        }
        let runtimes = Runtimes::new(runtimes, self.algorithms.len(), self.objective, BLUR);
        (runtimes.stretched(), weights)
    }
}

impl Policy for Online {
    fn decide(&self, seen: &Observation) -> Decision {
        if !seen.has_paid(&self.steps) {
            return Decision::Compute(self.steps.clone());
        }
        let mut rng = solvefolio_learn::rng(self.seed, self.history.len());
        if self.settings.exploration == Exploration::EpsilonGreedy
            && seen.failed().is_empty()
            && rng.gen_bool(EPSILON)
        {
            let algorithm = seen.available().iter().positions(|&available| available).choose(&mut rng);
            let budget = EPSILON * seen.remaining().unwrap_or(0.0);
            return Decision::Run(vec![Vec::from_iter(
                algorithm.map(|algorithm| Slot::timed(algorithm, budget)),
            )]);
        }
        let (runtimes, weights) = self.imagine(seen.features(), &mut rng);
        Decision::Run(Belief::seen(&runtimes, &weights, seen).schedules_for(seen))
    }
}
