//! Sequential prediction: one run at a time, where each failure updates the predicted runtimes that choose the next.

use itertools::Itertools;
use serde::{Deserialize, Serialize};
use solvefolio_scenario::{Decision, Observation, Policy, Slot};

use crate::about::runtimes;
use crate::method::Method;
use crate::schedule::{BELIEF_ROWS, BLUR, Belief, Runtimes, SHARES};
use crate::shape::Shape;
use crate::similarity::{self, Similarity};
use crate::stored::{RuntimesV1, SimilarityV1, ViewV1};
use crate::training::Training;
use crate::view::View;
use crate::{About, Error};

/// After this many runs, the rest of the time is planned at once.
const MOST_RUNS: usize = 8;

pub struct Sequential {
    view: View,
    similarity: Similarity,
    runtimes: Runtimes,
}

impl Method for Sequential {
    const ABOUT: About = About {
        name: "sequential",
        summary: "One run at a time; each failure updates the predicted runtimes that choose the next",
        settings: &["steps", "filter", "pca", "blur", "shrinkage", "trees", "feature-share", "min-leaf"],
        lacks: runtimes,
    };

    type Stored<'a> = SequentialV1<'a>;

    fn fit(training: &Training) -> Result<Self, Error> {
        let (view, inputs) = View::fit(training)?;
        let runtimes = Runtimes::of(training.data, training.config.blur.unwrap_or(BLUR)).stretched();
        Ok(Self {
            view,
            similarity: Similarity::fit(training, &inputs, similarity::targets(training.data).view()).0,
            runtimes,
        })
    }

    fn fits(&self, shape: Shape) -> bool {
        self.view.width_for(shape).is_some()
            && self.similarity.fits(self.similarity.rows())
            && self.runtimes.fits(shape, self.similarity.rows())
    }

    fn steps(&self) -> Vec<usize> {
        self.view.steps.clone()
    }
}

impl Policy for Sequential {
    fn decide(&self, seen: &Observation) -> Decision {
        self.view.decide(seen, |point| {
            let similar = self.similarity.weights(&point);
            let rows = self.runtimes.rows_like(&similar, self.similarity.rows(), BELIEF_ROWS);
            let belief = Belief::seen(&self.runtimes, &rows, seen);
            if seen.cores() > 1 || seen.failed().len() >= MOST_RUNS {
                return Decision::Run(belief.schedules_for(seen));
            }
            Decision::Run(vec![vec![next_run(&belief, seen)]])
        })
    }
}

/// Of the runs that are worth making before the best algorithm gets the rest, the likeliest per second to succeed.
fn next_run(belief: &Belief, seen: &Observation) -> Slot {
    let available = || seen.available().iter().positions(|&available| available);
    let alone = available().map(|algorithm| (algorithm, belief.loss(&[belief.run(algorithm, belief.time)])));
    let (best, loss) = alone.min_by(|a, b| a.1.total_cmp(&b.1)).expect("some algorithm is available");
    let worthwhile = SHARES.iter().flat_map(|share| {
        let rest = belief.run(best, (1.0 - share) * belief.time);
        let runs = available().map(move |algorithm| belief.run(algorithm, share * belief.time));
        runs.filter(move |&run| run.algorithm != best && belief.loss(&[run, rest]) < 0.98 * loss)
    });
    let rated =
        worthwhile.map(|run| (run, belief.prospect(run))).map(|(run, (chance, time))| (run, chance / time));
    rated.max_by(|a, b| a.1.total_cmp(&b.1)).map_or(Slot::rest(best), |(run, _)| belief.schedule(&[run])[0])
}

#[derive(Serialize, Deserialize)]
pub struct SequentialV1<'a> {
    view: ViewV1<'a>,
    #[serde(borrow)]
    similarity: SimilarityV1<'a>,
    runtimes: RuntimesV1<'a>,
}

solvefolio_learn::stored_as!(Sequential => SequentialV1<'a>, view, similarity, runtimes);
