//! What can be had without selecting, and the most that selecting can reach.

use std::borrow::Cow;

use itertools::Itertools;
use ndarray::Array2;
use serde::Serialize;
use solvefolio_scenario::{Dataset, Plan, Scores, Slot, Step};

use super::entrant::{Chosen, Entrant};
use super::portfolio::best_sets;
use super::rounds::{Experiment, Round};

/// How a baseline chooses its algorithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum BaselineKind {
    /// The best on each fold's training instances: the single best, or on several cores the static set.
    Trained,
    /// The best on the scored instances themselves, one for each core. Where runs are unknown, the best that
    /// there could be.
    Hindsight,
    /// Each instance's best. It is a limit, and no rival.
    VirtualBest,
}

/// A way to do without features.
#[derive(Clone, Debug, Serialize)]
pub struct Baseline {
    /// Such as "single best".
    pub name: String,
    /// How it chooses.
    pub kind: BaselineKind,
    /// How many algorithms it runs side by side.
    pub cores: usize,
    /// What it runs, by their share of the folds; empty for the virtual best.
    pub algorithms: Vec<Chosen>,
    /// Its own loss is `score`.
    #[serde(flatten)]
    pub scores: Scores,
    /// Its plans and losses.
    #[serde(skip)]
    pub entrant: Entrant,
}

impl Baseline {
    /// The single best and the best in hindsight, the same for each number of cores that an entrant has, and
    /// last the virtual best.
    pub(super) fn all(experiment: &Experiment) -> Vec<Self> {
        let cores = experiment.entrants.iter().map(|entrant| entrant.cores).chain([1]).sorted().dedup();
        let cores = cores.collect_vec();
        let best = best_sets(&least_losses(&experiment.data), cores[cores.len() - 1]);
        let mut baselines = Vec::new();
        for count in cores {
            baselines.push(Self::trained(experiment, count));
            baselines.push(Self::hindsight(experiment, count, &best[count.min(best.len()) - 1].members));
        }
        baselines.push(Self::virtual_best(experiment));
        baselines
    }

    /// Whether a selector on so many `cores` must beat it.
    pub(super) fn is_rival_on(&self, cores: usize) -> bool {
        self.kind != BaselineKind::VirtualBest && [1, cores].contains(&self.cores)
    }

    /// Whether it is the baseline of all scores.
    pub(super) fn is_single_best(&self) -> bool {
        self.kind == BaselineKind::Trained && self.cores == 1
    }

    fn trained(experiment: &Experiment, cores: usize) -> Self {
        let name = if cores == 1 { "single best".into() } else { format!("static set of {cores}") };
        Self::fixed(experiment, name, BaselineKind::Trained, cores, |round| round.static_sets[&cores].clone())
    }

    fn hindsight(experiment: &Experiment, cores: usize, members: &[usize]) -> Self {
        let name = if cores == 1 { "best in hindsight".into() } else { format!("best {cores} in hindsight") };
        Self::fixed(experiment, name, BaselineKind::Hindsight, cores, |round| {
            vec![members.to_vec(); round.splits.len()]
        })
    }

    /// Runs side by side the algorithms that `choose` gives for each split of a round.
    fn fixed(
        experiment: &Experiment,
        name: String,
        kind: BaselineKind,
        cores: usize,
        choose: impl Fn(&Round) -> Vec<Vec<usize>>,
    ) -> Self {
        let mut all_sets = Vec::new();
        let mut evaluations = Vec::new();
        for round in &experiment.rounds {
            let sets = choose(round);
            let plans = sets.iter().map(|set| side_by_side(set)).collect_vec();
            evaluations.push(round.score(&experiment.data, round.spread(&plans)));
            all_sets.extend(sets);
        }
        let kept = Chosen::among(&experiment.data, all_sets);
        Self::new(&experiment.data, kind, Entrant { name, config: None, cores, kept, evaluations })
    }

    fn virtual_best(experiment: &Experiment) -> Self {
        let data = &experiment.data;
        let plans = (0..data.len()).map(|row| Plan::only(data.single_best([row]))).collect_vec();
        let entrant = experiment.entrant_of("virtual best", &plans);
        let mut baseline = Self::new(data, BaselineKind::VirtualBest, entrant);
        // A run that was not made may be better than the best that was.
        if let Some(bounds) = &mut baseline.scores.bounds {
            bounds.score = bounds.vbs;
        }
        baseline
    }

    fn new(data: &Dataset, kind: BaselineKind, entrant: Entrant) -> Self {
        Self {
            name: entrant.name.clone(),
            kind,
            cores: entrant.cores,
            algorithms: entrant.kept.clone(),
            scores: entrant.scores(data),
            entrant,
        }
    }
}

fn side_by_side(algorithms: &[usize]) -> Plan {
    Plan { cores: algorithms.iter().map(|&algorithm| vec![Step::Run(Slot::rest(algorithm))]).collect() }
}

/// The least that each pair's loss can be.
pub fn least_losses(data: &Dataset) -> Cow<'_, Array2<f64>> {
    if data.coverage().is_complete() {
        return Cow::Borrowed(&data.loss);
    }
    let plans = (0..data.algorithms.len()).map(Plan::only).collect_vec();
    Cow::Owned(Array2::from_shape_fn(data.loss.dim(), |(row, algorithm)| {
        data.bounds(row, &plans[algorithm])[0]
    }))
}
