//! A selector before and after it has taken part in an experiment.

use itertools::Itertools;
use serde::Serialize;
use solvefolio_scenario::{Dataset, Losses, Scores, Step};

use super::resampling::Gains;
use crate::{BuiltinSelector, Config, Evaluation, Selector};

/// A selector under the name that it has in results.
pub struct Contender<'a> {
    /// Its label.
    pub name: String,
    /// What is trained.
    pub selector: Box<dyn Selector + 'a>,
    /// The built-in selector that it is or starts from, if any. This tells where it applies and what it keeps.
    pub config: Option<Config>,
}

impl<'a> Contender<'a> {
    /// A built-in selector.
    pub fn built_in(name: impl Into<String>, config: Config) -> Self {
        Self { name: name.into(), selector: Box::new(config.clone()), config: Some(config) }
    }

    /// A selector of your own.
    pub fn outside(name: impl Into<String>, selector: impl Selector + 'a) -> Self {
        Self { name: name.into(), selector: Box::new(selector), config: None }
    }

    /// Whether it can be trained on `data`.
    pub fn applies_to(&self, data: &Dataset) -> bool {
        let entry = self.config.as_ref().and_then(|config| BuiltinSelector::named(&config.selector).ok());
        entry.is_none_or(|entry| entry.about.applies_to(data))
    }
}

/// An algorithm, and how often it was chosen.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Chosen {
    /// Its name.
    pub algorithm: String,
    /// The share of the choices that hold it.
    pub share: f64,
}

impl Chosen {
    /// The algorithms of `data` that are in any of `choices`, the most frequent first.
    pub(super) fn among(data: &Dataset, choices: impl IntoIterator<Item = Vec<usize>>) -> Vec<Self> {
        let mut counts = vec![0usize; data.algorithms.len()];
        let mut total = 0;
        for choice in choices {
            choice.into_iter().unique().for_each(|algorithm| counts[algorithm] += 1);
            total += 1;
        }
        let chosen = data.algorithms.iter().zip(counts).filter(|&(_, count)| count > 0);
        chosen
            .sorted_by_key(|&(_, count)| std::cmp::Reverse(count))
            .map(|(name, count)| Self { algorithm: name.clone(), share: count as f64 / total as f64 })
            .collect()
    }
}

/// What a selector or a baseline did in an experiment.
#[derive(Clone, Debug)]
pub struct Entrant {
    /// Its label.
    pub name: String,
    /// As in its [`Contender`].
    pub config: Option<Config>,
    /// How many cores its plans may use.
    pub cores: usize,
    /// The algorithms that it was limited to, by their share of the folds; empty if it had all.
    pub kept: Vec<Chosen>,
    /// One for each seed.
    pub evaluations: Vec<Evaluation>,
}

impl Entrant {
    /// The scores over all instances and seeds.
    pub fn scores(&self, data: &Dataset) -> Scores {
        self.scores_on(data, &Vec::from_iter(0..data.len()))
    }

    /// The scores over `rows`. Losses and counts are means over the seeds, and ratios are those of the means.
    pub fn scores_on(&self, data: &Dataset, rows: &[usize]) -> Scores {
        let parts = self.evaluations.iter().map(|evaluation| evaluation.losses.subset(rows));
        let pooled = parts.reduce(joined).expect("an experiment has a seed");
        let seeds = self.evaluations.len();
        let mut scores = pooled.scores(data);
        scores.instances /= seeds;
        scores.solved = scores.solved.map(|solved| solved / seeds as f64);
        if let Some(bounds) = &mut scores.bounds {
            bounds.known_instances /= seeds;
        }
        scores
    }

    /// The algorithms that its plans run, by their share of the plans.
    pub(super) fn planned(&self, data: &Dataset) -> Vec<Chosen> {
        let plans = self.evaluations.iter().flat_map(|evaluation| &evaluation.plans);
        let runs = plans.map(|plan| plan.cores.iter().flatten().filter_map(Step::slot));
        Chosen::among(data, runs.map(|slots| slots.map(|slot| slot.algorithm).collect()))
    }

    /// How much lower its losses are than those of `other`.
    pub(super) fn gains_over(&self, other: &Self) -> Gains {
        if std::ptr::eq(self, other) {
            return self.gains(|_, _, _| [0.0; 2]);
        }
        self.gains(|seed, own, row| {
            let other = &other.evaluations[seed].losses;
            let least = other.details[row].least_selector - own.selector[row];
            [least, other.selector[row] - own.details[row].least_selector]
        })
    }

    /// How much lower its losses are than those of the single best.
    pub(super) fn gains_over_single_best(&self) -> Gains {
        self.gains(|_, losses, row| losses.gain(row))
    }

    /// How much lower the losses of the virtual best are than those of the single best.
    pub(super) fn gaps(&self) -> Gains {
        self.gains(|_, losses, row| {
            let detail = &losses.details[row];
            let narrowest = (detail.least_single_best - losses.virtual_best[row]).max(0.0);
            [narrowest, losses.single_best[row] - detail.least_virtual_best]
        })
    }

    fn gains(&self, gain: impl Fn(usize, &Losses, usize) -> [f64; 2]) -> Gains {
        let of_seed = |(seed, Evaluation { losses, .. }): (usize, &Evaluation)| {
            (0..losses.selector.len()).map(|row| gain(seed, losses, row)).collect()
        };
        self.evaluations.iter().enumerate().map(of_seed).collect()
    }
}

fn joined(mut first: Losses, second: Losses) -> Losses {
    first.selector.extend(second.selector);
    first.single_best.extend(second.single_best);
    first.virtual_best.extend(second.virtual_best);
    first.details.extend(second.details);
    first
}
