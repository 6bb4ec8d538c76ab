//! Replaying a scenario as a stream of instances.

use rand::Rng as _;
use rand::seq::SliceRandom;
use solvefolio_scenario::{Dataset, Losses, Plan, Slot, Step};

use super::experience::{Attempt, Experience};
use super::learner::Online;
use crate::{Error, Progress, completed};

/// What a learner did on a stream. `plans` and `losses` are by row of the dataset.
#[derive(Clone, Debug)]
pub struct Stream {
    /// The rows in the order in which they came.
    pub order: Vec<usize>,
    /// Each was made before its outcome was seen.
    pub plans: Vec<Plan>,
    /// The algorithm that is best in hindsight, over the whole stream.
    pub single_best: usize,
    /// Beside those of that algorithm.
    pub losses: Losses,
}

impl Stream {
    /// The rows of `data` in a seeded order.
    pub fn shuffled(data: &Dataset, seed: u64) -> Vec<usize> {
        let mut order = Vec::from_iter(0..data.len());
        order.shuffle(&mut solvefolio_learn::rng(seed, 0));
        order
    }

    /// The rows of the stream's later half.
    pub fn second_half(&self) -> &[usize] {
        &self.order[self.order.len() / 2..]
    }

    /// After each instance, the total of `losses` beyond those of the single best, where they are known.
    pub fn regret(&self, losses: &[f64]) -> Vec<f64> {
        let add = |total: &mut f64, &row: &usize| {
            if self.losses.is_known(row) {
                *total += losses[row] - self.losses.single_best[row];
            }
            Some(*total)
        };
        self.order.iter().scan(0.0, add).collect()
    }
}

/// Lets `learner` plan every instance of `data` in `order`, and tells it after each what its own runs did.
/// Its algorithms and schema must be those of `data`. `progress` is called after each instance.
pub fn replay(
    data: &Dataset,
    learner: &mut Online,
    order: Vec<usize>,
    progress: Progress,
) -> Result<Stream, Error> {
    let mut plans = vec![Plan::default(); data.len()];
    let mut rng = solvefolio_learn::rng(!learner.seed, 0);
    for &row in &order {
        plans[row] = data.instances.plan(row, learner, data.resources(1));
        learner.update(experience(data, row, &plans[row].cores[0], rng.r#gen()))?;
        if progress().is_break() {
            return Err(Error::Interrupted);
        }
    }
    let single_best = completed(data, learner.seed)?.single_best(0..data.len());
    let losses = Losses::against(data, &plans, &vec![single_best; data.len()]);
    Ok(Stream { order, plans, single_best, losses })
}

/// What following `steps` shows of the instance in `row` under the repetitions at `position`, and nothing more.
fn experience(data: &Dataset, row: usize, steps: &[Step], position: f64) -> Experience {
    let schema = &data.instances.schema;
    let features = vec![f64::NAN; schema.features.len()];
    let costs = vec![0.0; schema.steps.len()];
    let mut seen = Experience { features, costs, attempts: Vec::new() };
    for (step, seconds, solved) in data.trace(row, steps, position) {
        match step {
            Step::Features(step) => {
                seen.costs[step] = seconds;
                schema.steps[step]
                    .provides
                    .iter()
                    .for_each(|&f| seen.features[f] = data.instances.values[[row, f]]);
            }
            Step::Run(Slot { algorithm, .. }) => {
                let recorded = data.runs().at(row, algorithm, position);
                if recorded.is_open(data.objective.cutoff()) && recorded.value() < seconds {
                    // How the run would have gone on is unknown.
                    seen.attempts.push(Attempt { algorithm, seconds: recorded.value(), solved: false });
                } else {
                    seen.attempts.push(Attempt { algorithm, seconds, solved });
                }
            }
        }
    }
    seen
}
