//! One scenario with the statistics that several sections share, and the terms in which they speak of it.

use itertools::Itertools;
use ndarray::Axis;
use solvefolio_scenario::{Dataset, Losses, Objective, Plan, Scores, Step};
use solvefolio_select::{Evaluation, Row};

use crate::analysis::{self, Contribution, Portfolio};
use crate::format::rounded;
use crate::{Error, Study};

/// How one selector did.
pub struct Outcome<'a> {
    pub name: &'a str,
    pub plans: &'a [Plan],
    pub losses: &'a Losses,
    pub scores: &'a Scores,
    /// The 95% interval of the gap closed.
    pub interval: Option<(f64, f64)>,
}

pub struct Survey<'a> {
    pub study: &'a Study,
    pub data: &'a Dataset,
    /// The first is the leading selector, which the answer is about.
    pub selectors: Vec<Outcome<'a>>,
    /// Each solver's mean loss.
    pub means: Vec<f64>,
    /// The solvers by their mean loss, best first.
    pub ranking: Vec<usize>,
    /// Each instance's lowest loss.
    pub virtual_best: Vec<f64>,
    pub contributions: Vec<Contribution>,
    pub portfolios: Vec<Portfolio>,
    /// One per feature.
    pub importances: Vec<f64>,
}

/// The indices of `values` from the largest value down; of equals, the first comes first.
pub fn descending(values: impl IntoIterator<Item = f64>) -> Vec<usize> {
    values.into_iter().enumerate().sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(index, _)| index).collect()
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

impl<'a> Survey<'a> {
    pub fn new(study: &'a Study, standings: &Row, seed: u64) -> Result<Self, Error> {
        let data = &study.data;
        let means = data.loss.columns().into_iter().map(|column| mean(&column.to_vec())).collect_vec();
        let nothing = match data.objective {
            Objective::Runtime { .. } => vec![data.objective.unsolved(); data.len()],
            Objective::Quality { .. } => data.loss.fold_axis(Axis(1), f64::MIN, |a, &b| a.max(b)).to_vec(),
        };
        let (portfolios, importances) =
            rayon::join(|| analysis::best_portfolios(&data.loss), || analysis::importances(data, seed));
        let selectors =
            study.evaluations.iter().zip(&standings.selectors).map(|((name, evaluation), standing)| {
                let Evaluation { plans, losses, scores } = evaluation;
                Outcome { name, plans, losses, scores, interval: standing.gap.map(|gap| (gap.low, gap.high)) }
            });
        Ok(Self {
            study,
            data,
            selectors: selectors.collect(),
            ranking: descending(means.iter().map(|mean| -mean)),
            means,
            virtual_best: data.virtual_best().to_vec(),
            contributions: analysis::contributions(&data.loss, &nothing),
            portfolios,
            importances: importances?,
        })
    }

    pub fn is_runtime(&self) -> bool {
        self.data.objective.cutoff().is_some()
    }

    pub fn solver(&self, solver: usize) -> &'a str {
        &self.data.algorithms[solver]
    }

    pub fn losses(&self, solver: usize) -> Vec<f64> {
        self.data.loss.column(solver).to_vec()
    }

    pub fn solved(&self, losses: &[f64]) -> usize {
        losses.iter().filter(|&&loss| self.data.objective.solves(loss)).count()
    }

    /// What a mean loss is called.
    pub fn measure(&self) -> String {
        match self.data.objective {
            Objective::Runtime { penalty, .. } => format!("PAR{penalty}"),
            Objective::Quality { .. } => self.study.measure.clone(),
        }
    }

    /// A loss as the user measured it: a maximised measure gets its sign back.
    pub fn value(&self, loss: f64) -> f64 {
        if self.data.objective == (Objective::Quality { maximize: true }) { -loss } else { loss }
    }

    /// A loss in a sentence.
    pub fn amount(&self, loss: f64) -> String {
        rounded(self.value(loss), 4) + if self.is_runtime() { " s" } else { "" }
    }

    /// The share of the gap between the best solver and the virtual best that a mean loss closes.
    pub fn gap_closed(&self, loss: f64) -> f64 {
        let best = self.means[self.ranking[0]];
        (best - loss) / (best - mean(&self.virtual_best))
    }

    pub fn by_shapley_value(&self) -> Vec<usize> {
        descending(self.contributions.iter().map(|contribution| contribution.shapley))
    }

    /// For each solver, on how many instances the leading selector gives it most of the time.
    pub fn picks(&self) -> Vec<usize> {
        let mut picks = vec![0; self.means.len()];
        let plans = self.study.plans().iter();
        plans
            .filter_map(|plan| plan.main_choice(self.data.objective.cutoff()))
            .for_each(|pick| picks[pick] += 1);
        picks
    }

    /// For each feature step, the rows whose plan under the leading selector has it.
    pub fn step_users(&self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.data.instances.schema.steps.len()];
        for (row, plan) in self.study.plans().iter().enumerate() {
            for step in plan.cores.first().into_iter().flatten() {
                if let Step::Features(step) = *step {
                    users[step].push(row);
                }
            }
        }
        users
    }
}
