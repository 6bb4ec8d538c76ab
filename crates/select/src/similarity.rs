//! Which training instances are like a new one, as judged by a forest that has learned what separates the algorithms.

use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use solvefolio_learn::{ForestSettings, Inputs, NeighbourForest, OutOfBag, Point, Sampling, Splits};
use solvefolio_scenario::Dataset;

use crate::knob;
use crate::registry::Job;
use crate::schedule::{Weighted, thin};

#[derive(Serialize, Deserialize)]
pub struct Similarity {
    forest: NeighbourForest,
    rows: usize,
    shrinkage: f32,
}

impl Similarity {
    pub fn fit(job: &Job, inputs: &Inputs, trees: usize) -> (Self, OutOfBag) {
        let defaults = ForestSettings {
            trees,
            feature_share: knob("share", 0.33),
            min_leaf: knob("leaf", 1.0) as usize,
            splits: [Splits::Mixed, Splits::Best, Splits::Random][knob("splits", 0.0) as usize],
            sampling: Sampling::Share(knob("bag", 0.7)),
            ..Default::default()
        };
        let settings = job.config.model_settings().forest(defaults);
        let (forest, out_of_bag) =
            NeighbourForest::fit(inputs, targets(job.data).view(), &settings, job.seed);
        let shrinkage = job
            .config
            .shrinkage
            .unwrap_or(knob("shrink", 0.03) + knob("prior", 0.0) / inputs.len() as f64)
            .min(1.0) as f32;
        (Self { forest, rows: inputs.len(), shrinkage }, out_of_bag)
    }

    pub fn neighbours(&self, point: &Point) -> Weighted {
        self.forest.neighbours(point)
    }

    pub fn weights(&self, point: &Point) -> Weighted {
        self.shrunk(self.neighbours(point), None, knob("most", 512.0) as usize)
    }

    pub fn weights_out_of_bag(&self, out_of_bag: &OutOfBag, row: usize) -> Weighted {
        self.shrunk(
            self.forest.neighbours_out_of_bag(out_of_bag, row),
            Some(row),
            knob("mostoob", 96.0) as usize,
        )
    }

    fn shrunk(&self, mut rows: Weighted, own: Option<usize>, most: usize) -> Weighted {
        let power = knob("power", 1.0) as f32;
        if power != 1.0 {
            rows.iter_mut().for_each(|(_, w)| *w = w.powf(power));
            let sum: f32 = rows.iter().map(|r| r.1).sum();
            rows.iter_mut().for_each(|(_, w)| *w /= sum);
        }
        let shrinkage = if rows.is_empty() { 1.0 } else { self.shrinkage };
        rows.iter_mut().for_each(|(_, weight)| *weight *= 1.0 - shrinkage);
        let count = self.rows.min(512);
        let spaced = (0..count)
            .map(|index| index * self.rows / count)
            .filter(|&row| Some(row) != own || self.rows == 1);
        rows.extend(spaced.map(|row| (row as u32, shrinkage / count as f32)));
        thin(rows, most)
    }
}

/// What similar instances should agree in.
fn targets(data: &Dataset) -> Array2<f64> {
    let relative = |values: Array2<f64>, share: f64| {
        let means = values.sum_axis(Axis(1)) * (share / values.ncols() as f64);
        values - means.insert_axis(Axis(1))
    };
    let Some(cutoff) = data.objective.cutoff() else {
        return relative(data.loss.clone(), knob("qcentre", 1.0));
    };
    let floor = knob("floor", 1e-3);
    let logs = data
        .loss
        .mapv(|loss| libm::log(loss.min(cutoff) / cutoff + floor) / -libm::log(floor) * knob("logw", 1.0));
    let timeouts = data.loss.mapv(|loss| f64::from(!data.objective.solves(loss)));
    let c = knob("centre", 0.7);
    let mut all = if knob("joint", 0.0) > 0.0 {
        relative(timeouts + logs, c)
    } else {
        ndarray::concatenate![Axis(1), relative(timeouts, c), relative(logs, c)]
    };
    let focus = knob("focus", 0.0);
    if focus > 0.0 {
        let m = data.algorithms.len();
        let mut use_ = vec![0.0; m];
        for row in data.loss.rows() {
            let best = row.fold(f64::MAX, |a, &b| a.min(b));
            let w: Vec<f64> =
                row.iter().map(|l| ((best + cutoff * 0.01) / (l + cutoff * 0.01)).powi(2)).collect();
            let s: f64 = w.iter().sum();
            use_.iter_mut().zip(w).for_each(|(u, w)| *u += w / s);
        }
        let top = use_.iter().fold(0.0f64, |a, &b| a.max(b));
        for (j, mut col) in all.columns_mut().into_iter().enumerate() {
            col *= (use_[j % m] / top).powf(focus);
        }
    }
    all
}
