//! The default selector.

use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Decision, Observation, Policy};

use crate::registry::{Job, Method, nothing};
use crate::schedule::{Belief, Runtimes};
use crate::similarity::Similarity;
use crate::view::View;
use crate::{About, Error, knob, targets};

#[derive(Serialize, Deserialize)]
pub struct Adaptive {
    view: View,
    similarity: Similarity,
    runtimes: Runtimes,
    loss: ndarray::Array2<f64>,
}

impl Method for Adaptive {
    const ABOUT: About = About {
        name: "default",
        summary: "A schedule for each instance, from the runs on the instances that a forest finds similar",
        settings: &["steps", "blur", "shrinkage", "trees", "feature-share", "min-leaf"],
        lacks: nothing,
    };

    fn fit(job: &Job) -> Result<Self, Error> {
        let best = job.data.virtual_best();
        let mut rows: Vec<_> = (0..best.len())
            .filter(|&row| knob("drop", 1.0) == 0.0 || job.data.objective.solves(best[row]))
            .collect();
        if rows.is_empty() {
            rows.push(0);
        }
        let data = &job.data.subset(&rows);
        let job = &Job { data, ..*job };
        let (mut view, mut inputs) = View::fit(job)?;
        if let (Some(cutoff), true) = (data.objective.cutoff(), knob("cheap", 0.0) > 0.0) {
            let cost = data.instances.costs.mapv(|c| c.min(cutoff)).mean_axis(ndarray::Axis(0)).unwrap();
            let steps: Vec<_> = (0..cost.len()).filter(|&s| cost[s] < knob("cheap", 0.0) * cutoff).collect();
            if !steps.is_empty() {
                (view, inputs) = View::of_steps(job, data.instances.schema.with_requirements(&steps))?;
            }
        }
        let runtimes =
            Runtimes::new(data.loss.view(), data.objective, job.config.blur.unwrap_or(knob("blur", 0.5)));
        Ok(Self {
            view,
            similarity: Similarity::fit(job, &inputs, knob("trees", 200.0) as usize).0,
            runtimes,
            loss: data.loss.clone(),
        })
    }

    fn steps(&self) -> Vec<usize> {
        self.view.steps.clone()
    }
}

impl Policy for Adaptive {
    fn decide(&self, seen: &Observation) -> Decision {
        self.view.decide(seen, |point| {
            let weights = self.similarity.weights(&point);
            if seen.remaining().is_none() {
                let mut means = ndarray::Array1::zeros(self.loss.ncols());
                weights
                    .iter()
                    .for_each(|&(row, weight)| means.scaled_add(weight.into(), &self.loss.row(row as usize)));
                return seen.run_best(targets::ascending(&means.to_vec()));
            }
            Belief::seen(&self.runtimes, &weights, seen).decide(seen)
        })
    }
}
