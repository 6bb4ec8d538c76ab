//! How an online learner plans: it fills in the runs that it never made on similar instances, and schedules for those.

use itertools::Itertools;
use ndarray::Array2;
use rand::Rng as _;
use rand_distr::{Exp1, StandardNormal};
use solvefolio_learn::Rng;
use solvefolio_scenario::{Decision, Observation, Policy, Slot};

use super::hazards::{Evidence, Hazards};
use super::{Attempt, Exploration, Online, inheritance};
use crate::schedule::{Belief, Runtimes, Weighted, thin};

/// A belief is made of this many imagined instances.
const IMAGINED: usize = 128;
/// The chance of an epsilon-greedy exploration, and the share of the time that it gets.
const EPSILON: f64 = 0.1;
/// How many standard deviations an upper confidence bound adds. Few are needed, since an untried algorithm
/// already counts as average, and schedules hedge.
const OPTIMISM: f64 = 0.1;
/// The least share of a belief that is about instances of which nothing is known.
const UNKNOWN_SHARE: f32 = 0.01;
/// Imagined runtimes are spread out already, so they need little blur.
const BLUR: f64 = 0.5;
/// The share of well-tried algorithms that have the same luck on an imagined instance. With independent luck, hedging
/// would look far better than it is.
const SHARED_LUCK: f64 = 0.85;

/// For each algorithm, on instances like the present one.
struct Outlook {
    speeds: Vec<f64>,
    /// The chance that it has the same luck as the others. One that was hardly tried might succeed just where they
    /// fail, and must look so, or it would never be tried.
    sharing: Vec<f64>,
}

impl Online {
    /// Past instances like the one with these features, weighted by likeness and freshness to a sum of 1.
    fn similar(&self, features: &[f64]) -> Weighted {
        let mut rows = match &self.forest {
            Some((encoder, forest)) => forest.neighbours(&encoder.encode(features)),
            None => (self.history.len().saturating_sub(1000)..self.history.len())
                .map(|row| (row as u32, 1.0))
                .collect(),
        };
        rows.iter_mut().for_each(|(row, weight)| *weight *= self.freshness(*row as usize) as f32);
        let total: f32 = rows.iter().map(|(_, weight)| weight).sum();
        rows.iter_mut().for_each(|(_, weight)| *weight /= total);
        rows
    }

    /// What to plan with.
    fn outlook(&self, similar: &Weighted, rng: &mut Rng) -> Outlook {
        let effective = 1.0 / similar.iter().map(|(_, weight)| f64::from(weight * weight)).sum::<f64>();
        let evidence: Vec<Evidence> = similar
            .iter()
            .map(|&(row, weight)| (&self.history[row as usize].attempts[..], f64::from(weight) * effective))
            .collect();
        let speeds = self.hazards.speeds(&evidence).into_iter().enumerate().map(|(algorithm, speed)| {
            let deviations = match self.settings.exploration {
                Exploration::Greedy | Exploration::EpsilonGreedy => 0.0,
                Exploration::Ucb => OPTIMISM,
                Exploration::Thompson => 2.0 * OPTIMISM * rng.sample::<f64, _>(StandardNormal),
            };
            let factor = libm::exp(deviations * self.hazards.doubt(algorithm, speed).sqrt());
            (speed.mean() * factor, SHARED_LUCK * Hazards::familiarity(speed))
        });
        let (speeds, sharing) = speeds.unzip();
        Outlook { speeds, sharing }
    }

    /// Imagined instances that stand for the one with these features, and their weights.
    fn belief(&self, features: &[f64], rng: &mut Rng) -> (Runtimes, Weighted) {
        let similar = self.similar(features);
        let outlook = self.outlook(&similar, rng);
        let algorithms = outlook.speeds.len();
        let donors =
            self.likeness.as_ref().map(|own| own.similarity.weights(&own.view.encode(features), IMAGINED));
        // A model's complete runs are worth many partial ones, so trust in them fades slowly.
        let (donors, trust) =
            donors.map_or((Vec::new(), 0.0), |donors| (donors, libm::pow(self.freshness(0), 0.1)));
        let unknown = UNKNOWN_SHARE.max(1.0 / (1.0 + self.history.len() as f32));
        let inherited = (1.0 - unknown) * trust as f32 / 2.0;
        let part = |rows: Weighted, share: f32| {
            rows.into_iter()
                .map(move |(row, weight)| (&self.history[row as usize].attempts[..], weight * share))
        };
        let seen =
            part(thin(similar, IMAGINED), 1.0 - unknown - inherited).chain(part(donors.clone(), inherited));

        let (mut runtimes, mut weights) = (Vec::new(), Vec::new());
        for (attempts, weight) in seen.chain([(&[][..], unknown)]) {
            let copies = (weight * IMAGINED as f32).ceil();
            for _ in 0..copies as usize {
                let borrows = attempts.len() < algorithms && rng.gen_bool(trust);
                let donor =
                    borrows.then(|| inheritance::donor(&self.history, &donors, attempts, self.cutoff(), rng));
                runtimes.extend(self.imagine(attempts, donor.flatten().unwrap_or_default(), &outlook, rng));
                weights.push((weights.len() as u32, weight / copies));
            }
        }
        let runtimes =
            Array2::from_shape_vec((weights.len(), algorithms), runtimes).expect("one per algorithm");
        let runtimes = Runtimes::new(runtimes.view(), self.objective, BLUR);
        // Stretching drawn runtimes, unlike recorded ones, leaves too little time for trying other algorithms.
        (if donors.is_empty() { runtimes } else { runtimes.stretched() }, weights)
    }

    /// Runtimes of all algorithms on an instance like the one that saw `attempts`: as seen, or else
    /// as on the `donor`, or else drawn.
    fn imagine(&self, attempts: &[Attempt], donor: &[Attempt], outlook: &Outlook, rng: &mut Rng) -> Vec<f64> {
        let Outlook { speeds, sharing } = outlook;
        let ease = self.hazards.ease(attempts, speeds).mean();
        let shared: f64 = rng.sample(Exp1);

        let mut outlasted = vec![0.0; speeds.len()];
        attempts.iter().for_each(|run| outlasted[run.algorithm] = self.hazards.expected(run));
        let draw = |algorithm: usize| {
            let luck = if rng.gen_bool(sharing[algorithm]) { shared } else { rng.sample(Exp1) };
            self.hazards.time_of(algorithm, outlasted[algorithm] + luck / (ease * speeds[algorithm]))
        };
        let mut runtimes = (0..speeds.len()).map(draw).collect_vec();
        for run in donor {
            let tried =
                attempts.iter().find(|own| own.algorithm == run.algorithm).map_or(0.0, |own| own.seconds);
            if !run.solved || run.seconds > tried {
                runtimes[run.algorithm] = if run.solved { run.seconds } else { f64::INFINITY };
            }
        }
        attempts.iter().filter(|run| run.solved).for_each(|run| runtimes[run.algorithm] = run.seconds);
        runtimes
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
            let available = seen.available().iter().positions(|&available| available);
            let budget = EPSILON * seen.remaining().unwrap_or(0.0);
            let algorithm = rand::seq::IteratorRandom::choose(available, &mut rng);
            return Decision::Run(vec![
                algorithm.map(|algorithm| Slot::timed(algorithm, budget)).into_iter().collect(),
            ]);
        }
        let (runtimes, weights) = self.belief(seen.features(), &mut rng);
        Decision::Run(Belief::seen(&runtimes, &weights, seen).schedules_for(seen))
    }
}
