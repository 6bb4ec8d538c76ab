//! SUNNY (Amadini et al., 2014): shares the time among the algorithms that solve the nearest instances.

use std::borrow::Cow;
use std::cmp::Reverse;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Decision, Objective, Observation, Policy, Slot};

use crate::about::runtimes;
use crate::method::Method;
use crate::nearest::Nearest;
use crate::shape::Shape;
use crate::stored::{NearestV1, ScoringV1, ViewV1};
use crate::training::Training;
use crate::view::View;
use crate::{About, Error, targets};

pub struct Sunny {
    view: View,
    nearest: Nearest,
    objective: Objective,
    /// The algorithms by their training loss. The first is the backup.
    overall: Vec<usize>,
}

impl Method for Sunny {
    const ABOUT: About = About {
        name: "sunny",
        summary: "A schedule of the algorithms that solve the nearest training instances",
        settings: &["steps", "filter", "pca", "neighbours"],
        lacks: runtimes,
    };

    type Stored<'a> = SunnyV1<'a>;

    fn fit(training: &Training) -> Result<Self, Error> {
        let (view, inputs) = View::fit(training)?;
        let overall = targets::ascending(&targets::mean_loss(training.data));
        Ok(Self {
            view,
            nearest: Nearest::new(training, &inputs),
            objective: training.data.objective,
            overall,
        })
    }

    fn fits(&self, shape: Shape) -> bool {
        self.objective == shape.objective
            && shape.is_ranking(&self.overall)
            && self.view.width_for(shape).is_some_and(|width| self.nearest.fits(shape, width))
    }

    fn steps(&self) -> Vec<usize> {
        self.view.steps.clone()
    }
}

impl Sunny {
    /// A small set that solves all the neighbours that can be solved, each with as many shares as it solves.
    /// The shares of the unsolved neighbours go to the backup. The fastest comes first.
    fn shares(&self, loss: &Array2<f64>, candidates: &[usize]) -> Vec<(usize, usize)> {
        let totals = loss.sum_axis(Axis(0));
        let by_speed =
            candidates.iter().copied().sorted_by(|&a, &b| totals[a].total_cmp(&totals[b])).collect_vec();
        let solves = |algorithm: usize, row: usize| self.objective.solves(loss[[row, algorithm]]);
        let solved = |algorithm, rows: &[usize]| rows.iter().filter(|&&row| solves(algorithm, row)).count();
        let all = (0..loss.nrows()).collect_vec();
        let (mut open, mut shares) = (all.clone(), vec![0; loss.ncols()]);
        while let Some(&next) =
            by_speed.iter().min_by_key(|&&a| Reverse(solved(a, &open))).filter(|&&a| solved(a, &open) > 0)
        {
            shares[next] = solved(next, &all);
            open.retain(|&row| !solves(next, row));
        }
        candidates.first().into_iter().for_each(|&backup| shares[backup] += open.len());
        by_speed
            .into_iter()
            .map(|algorithm| (algorithm, shares[algorithm]))
            .filter(|(_, share)| *share > 0)
            .collect()
    }
}

impl Policy for Sunny {
    fn decide(&self, seen: &Observation) -> Decision {
        self.view.decide(seen, |point| {
            let mut candidates = self.overall.iter().copied().filter(|&a| seen.available()[a]).collect_vec();
            let loss = self.nearest.losses(&point);
            // Each core schedules among the algorithms that the cores before it have left.
            let schedule = |_| {
                let shares = self.shares(&loss, &candidates);
                candidates.retain(|algorithm| shares.iter().all(|(taken, _)| taken != algorithm));
                let unit = seen.remaining().unwrap_or(0.0)
                    / shares.iter().map(|(_, share)| share).sum::<usize>() as f64;
                crate::schedule::open_ended(
                    shares.iter().map(|&(a, share)| Slot::timed(a, unit * share as f64)).collect(),
                )
            };
            Decision::Run((0..seen.cores()).map(schedule).collect())
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct SunnyV1<'a> {
    view: ViewV1<'a>,
    nearest: NearestV1<'a>,
    objective: ScoringV1,
    overall: Cow<'a, [usize]>,
}

solvefolio_learn::stored_as!(Sunny => SunnyV1<'a>, view, nearest, objective, overall);
