//! A hazard for every pair of instance and algorithm, learned from runs that are censored or missing.

use std::array::from_fn;

use itertools::{Either, Itertools};
use rand::Rng as _;
use rayon::prelude::*;
use solvefolio_learn::{Inputs, NeighbourForest, Rng};
use solvefolio_scenario::{Objective, Observations};

use super::hazard::{PerSpan, SPANS, finish, product, spans_at, survival};
use super::record::Tallies;
use super::regression::{self, Worth, ease};
use super::signals::{Signals, USUAL_WORTH};
use super::smoothing;
use crate::schedule::Weighted;
use crate::similarity;

/// The chance that an algorithm has the luck of the instance, and not one of its own. With independent luck,
/// hedging would look far better than it is.
pub const SHARED_LUCK: f32 = 0.7;
/// The forest learns from so many draws of each run.
const FOREST_DRAWS: usize = 4;

/// Where runs come from.
#[derive(Clone, Copy)]
pub enum Origin<'a> {
    /// A table, in which all rows count alike.
    Table,
    /// The playing of plans, with how much each row counts. There a run is made only after the others have failed,
    /// so a regression would learn that their failure brings success. The signals keep their usual worth.
    Plans(&'a [f32]),
}

pub struct RuntimeModel {
    /// By row, then algorithm. Each is for a run of which only the other runs are known.
    pub hazards: Vec<PerSpan>,
    /// For each row, others like it.
    pub similar: Vec<Weighted>,
    /// What found those; none without features.
    pub forest: Option<NeighbourForest>,
    pub cutoff: f64,
}

impl RuntimeModel {
    /// Learns from `runs` with a runtime `objective`, where `inputs` are the rows' features.
    pub fn fit(
        runs: &Observations,
        objective: Objective,
        inputs: &Inputs,
        source: Origin,
        seed: u64,
    ) -> Self {
        let cutoff = objective.cutoff().expect("a model of runtimes is fitted to runtimes");
        let even = vec![1.0; inputs.len()];
        let (weights, smoothing) = match source {
            Origin::Table => (&even[..], smoothing::OF_TABLES),
            Origin::Plans(weights) => (weights, smoothing::OF_PLANS),
        };
        let record = Tallies::new(runs, cutoff, weights, smoothing);
        let signals = Signals::new(&record);
        let mut model =
            Self { hazards: Vec::new(), similar: vec![Vec::new(); inputs.len()], forest: None, cutoff };
        if inputs.width() > 0 {
            // The forest needs whole rows, so it learns from a first guess that takes no features.
            model.predict(&record, &signals, &USUAL_WORTH);
            let guess = model.draw(runs, FOREST_DRAWS, 0.0, &mut solvefolio_learn::rng(seed, 0));
            let targets = similarity::runtime_targets(&guess, objective);
            let (forest, similar) = similarity::among_rows(inputs, &targets, weights, seed);
            model.forest = Some(forest);
            model.similar = similar;
        }
        let worth = match source {
            Origin::Table => regression::fit(&record, &signals, &model.similar),
            Origin::Plans(_) => USUAL_WORTH,
        };
        model.predict(&record, &signals, &worth);
        model
    }

    fn predict(&mut self, record: &Tallies, signals: &Signals, worth: &Worth) {
        let algorithms = record.algorithms();
        self.hazards.resize(self.similar.len() * algorithms, PerSpan::default());
        self.hazards.par_chunks_mut(algorithms).enumerate().for_each(|(row, eases)| {
            for (eases, signals) in eases.iter_mut().zip(signals.of_row(row, &self.similar[row])) {
                *eases = from_fn(|span| ease(worth, |index| signals[index][span]));
            }
        });
        let baselines =
            record.baselines(&record.totals(|row, algorithm| self.hazards[row * algorithms + algorithm]));
        for (hazard, baseline) in self.hazards.iter_mut().zip(baselines.iter().cycle()) {
            *hazard = product(hazard, baseline);
        }
    }

    /// The `runs`, with so many `draws` for each pair that is unknown or has a capped run. The hazard of a
    /// capped run is multiplied by its chance of success to the power of `caution`.
    pub fn draw(&self, runs: &Observations, draws: usize, caution: f32, rng: &mut Rng) -> Observations {
        let cutoff = self.cutoff;
        let (rows, algorithms) = runs.dim();
        let start_ups = (0..algorithms).map(|algorithm| start_up(runs, algorithm)).collect_vec();
        let turns = (0..rows).map(|_| rng.gen_range(0..draws)).collect_vec();
        Observations::from_fn(rows, algorithms, |row, algorithm| {
            if runs.is_settled(row, algorithm, Some(cutoff)) {
                return Either::Left(runs.of(row, algorithm));
            }
            // The draws take one quantile from each of as many equal parts, so that a few stand well for all.
            let turn = if rng.r#gen::<f32>() < SHARED_LUCK { turns[row] } else { rng.gen_range(0..draws) };
            let within: f32 = rng.r#gen();
            let hazard = &self.hazards[row * algorithms + algorithm];
            let cap = runs.at(row, algorithm, 0.0).value();
            let chance = 1.0 - survival(hazard, spans_at(cap / cutoff), SPANS as f32);
            let trust = if cap > start_ups[algorithm] { libm::powf(chance, caution) } else { 1.0 };
            Either::Right((0..draws).map(move |draw| {
                let known = runs.at(row, algorithm, (draw as f64 + 0.5) / draws as f64);
                let quantile = (((draw + turn) % draws) as f32 + within) / draws as f32;
                finish(hazard, known, cutoff, -libm::log1pf(-quantile) / trust)
            }))
        })
    }
}

/// The time of an algorithm's fastest success. A run that was stopped before that tells no more than one not made.
fn start_up(runs: &Observations, algorithm: usize) -> f64 {
    let successes =
        (0..runs.dim().0).flat_map(|row| runs.of(row, algorithm)).filter_map(|run| run.solution());
    successes.reduce(f64::min).unwrap_or(0.0)
}
