//! One scenario with the statistics that several sections share.

use std::borrow::Cow;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use rayon::prelude::*;
use solvefolio_scenario::{Coverage, Dataset, Plan, Step};
use solvefolio_select::experiment::{
    Baseline, BestSet, Entrant, Experiment, Findings, Standing, best_sets, least_losses,
};

use crate::Error;
use crate::analysis::{self, Contribution, Finishes};
use crate::label::Label;
use crate::reading::ValueReading;
use crate::study::Study;
use crate::terms::Terms;

/// No larger portfolio is looked for.
const LARGEST_PORTFOLIO: usize = 100;
/// On incomplete data, solvers are compared with each other only if so many instances have all their runs.
pub const FEWEST_COMPLETE: usize = 10;

pub struct Survey<'a> {
    pub study: &'a Study,
    pub data: &'a Dataset,
    pub terms: &'a Terms,
    /// Leads the names of its files and anchors.
    pub prefix: String,
    pub evaluated: Option<Evaluated<'a>>,
    pub coverage: Coverage,
    pub solvers: Vec<SurveyedSolver>,
    /// The solvers by the most that their mean loss can be, best first.
    pub ranking: Vec<usize>,
    /// On each instance, the solver with the lowest known loss.
    pub best: Vec<usize>,
    /// That loss.
    pub virtual_best: Vec<f64>,
    /// The least that the mean of those can be.
    pub least_virtual_best: f64,
    /// On each instance, the solver that is sure to be better than every other.
    pub winners: Vec<Option<usize>>,
    /// None if too few instances have all their runs.
    pub together: Option<Together<'a>>,
}

/// What selectors did, and what follows from it. There is at least one.
#[derive(Clone, Copy)]
pub struct Evaluated<'a> {
    pub experiment: &'a Experiment,
    pub findings: &'a Findings,
}

/// One solver by itself.
pub struct SurveyedSolver {
    pub label: Label,
    /// The least and the most that its mean loss can be.
    pub bounds: [f64; 2],
    /// On how many instances its loss is known, and its mean there.
    pub known: usize,
    pub known_mean: f64,
    pub finishes: Finishes,
}

/// Solvers together, on the instances on which all their losses are known.
pub struct Together<'a> {
    pub rows: Vec<usize>,
    pub loss: Cow<'a, Array2<f64>>,
    pub contributions: Vec<Contribution>,
    pub portfolios: Vec<BestSet>,
    /// One per feature.
    pub importances: Vec<f64>,
    /// The mean losses of single best and virtual best.
    gap: [f64; 2],
}

/// The indices of `values` from the largest value down; of equals, the first comes first.
pub fn descending(values: impl IntoIterator<Item = f64>) -> Vec<usize> {
    values.into_iter().enumerate().sorted_by(|a, b| b.1.total_cmp(&a.1)).map(|(index, _)| index).collect()
}

/// NaN if there is none.
pub fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

impl<'a> Survey<'a> {
    pub fn new(
        study: &'a Study,
        evaluated: Option<Evaluated<'a>>,
        prefix: String,
        seed: u64,
    ) -> Result<Self, Error> {
        let data = study.data();
        let least = least_losses(data);
        let virtual_best = data.virtual_best().to_vec();
        let best = (0..data.len()).map(|row| data.single_best([row])).collect_vec();
        let winners = best.iter().enumerate().map(|(row, &best)| {
            let mut rivals = least.row(row).into_iter().enumerate().filter(|&(solver, _)| solver != best);
            let is_ahead = rivals.all(|(_, &loss)| loss > virtual_best[row]);
            (is_ahead && data.is_solvable(row)).then_some(best)
        });
        let labels = Label::distinct(data.algorithms.iter().map(String::as_str)).into_par_iter().enumerate();
        let solvers =
            labels.map(|(index, label)| SurveyedSolver::new(data, &least, &virtual_best, index, label));
        let (solvers, together) =
            rayon::join(|| solvers.collect::<Vec<_>>(), || Together::new(data, &least, evaluated, seed));
        Ok(Self {
            study,
            data,
            terms: &study.terms,
            prefix,
            evaluated,
            coverage: data.coverage(),
            ranking: descending(solvers.iter().map(|solver| -solver.bounds[1])),
            solvers,
            winners: winners.collect(),
            least_virtual_best: mean(least.fold_axis(Axis(1), f64::INFINITY, |a, &b| a.min(b))),
            best,
            virtual_best,
            together: together?,
        })
    }

    pub fn is_complete(&self) -> bool {
        self.coverage.is_complete()
    }

    pub fn name(&self, solver: usize) -> &'a str {
        &self.data.algorithms[solver]
    }

    /// The loss of a failure.
    pub fn penalty(&self) -> f64 {
        self.data.play(0, &Plan::default())
    }

    /// For each instance, the plan of running its best solver.
    pub fn best_plans(&self) -> Vec<Plan> {
        self.best.iter().map(|&solver| Plan::only(solver)).collect()
    }

    /// What each of `plans` comes to on its instance.
    pub fn readings<'p>(&self, plans: impl IntoIterator<Item = &'p Plan>) -> Vec<ValueReading> {
        let rows = (0..self.data.len()).zip(plans);
        rows.map(|(row, plan)| ValueReading::of_plan(self.data, self.terms, row, plan)).collect()
    }

    /// When the best solver of each instance finishes.
    pub fn best_finishes(&self) -> Finishes {
        Finishes::of(self.data, self.best_plans().iter().enumerate(), 1, &self.virtual_best)
    }

    /// A sentence for the caption of what rests on [`Self::together`], if that is not all instances.
    pub fn scope(&self) -> String {
        match &self.together {
            Some(Together { rows, .. }) if rows.len() < self.data.len() => {
                format!(" Only the {} instances with no missing or capped run count.", rows.len())
            }
            _ => String::new(),
        }
    }
}

impl<'a> Evaluated<'a> {
    /// The selector that the answer is about.
    pub fn leading(self) -> (&'a Entrant, &'a Standing) {
        (&self.experiment.entrants[0], &self.findings.selectors[0])
    }

    pub fn baselines(self) -> &'a [Baseline] {
        &self.findings.setup.baselines
    }

    pub fn single_best(self) -> &'a Baseline {
        &self.baselines()[0]
    }

    pub fn seeds(self) -> usize {
        self.experiment.rounds.len()
    }

    /// For each solver, the share of the leading selector's plans whose main choice it is.
    pub fn picks(self) -> Vec<f64> {
        let data = &self.experiment.data;
        let choices =
            all_plans(self.leading().0).filter_map(|(_, plan)| plan.main_choice(data.objective.cutoff()));
        let counts = choices.counts();
        let shares = (0..data.algorithms.len()).map(|solver| counts.get(&solver).copied().unwrap_or(0));
        shares.map(|count| count as f64 / (data.len() * self.seeds()) as f64).collect()
    }

    /// For each feature step, the row of each plan of the leading selector that has it.
    pub fn step_users(self) -> Vec<Vec<usize>> {
        let mut users = vec![Vec::new(); self.experiment.data.instances.schema.steps.len()];
        for (row, plan) in all_plans(self.leading().0) {
            let steps = plan.cores.iter().flatten().filter_map(|step| match step {
                Step::Features(step) => Some(*step),
                Step::Run(_) => None,
            });
            steps.unique().for_each(|step| users[step].push(row));
        }
        users
    }
}

/// The plans of all seeds, each with its row.
pub fn all_plans(entrant: &Entrant) -> impl Iterator<Item = (usize, &Plan)> {
    entrant.evaluations.iter().flat_map(|evaluation| evaluation.plans.iter().enumerate())
}

impl SurveyedSolver {
    fn new(data: &Dataset, least: &Array2<f64>, virtual_best: &[f64], index: usize, label: Label) -> Self {
        let least = least.column(index).to_vec();
        let most = data.loss.column(index).to_vec();
        let known = least
            .iter()
            .zip(&most)
            .filter(|(least, most)| least == most)
            .map(|(&loss, _)| loss)
            .collect_vec();
        let plan = Plan::only(index);
        Self {
            label,
            bounds: [mean(least), mean(most)],
            known: known.len(),
            known_mean: mean(known),
            finishes: Finishes::of(data, (0..data.len()).map(|row| (row, &plan)), 1, virtual_best),
        }
    }
}

impl<'a> Together<'a> {
    fn new(
        data: &'a Dataset,
        least: &Array2<f64>,
        evaluated: Option<Evaluated>,
        seed: u64,
    ) -> Result<Option<Self>, Error> {
        let rows = (0..data.len()).filter(|&row| least.row(row) == data.loss.row(row)).collect_vec();
        if rows.len() < FEWEST_COMPLETE.min(data.len()) {
            return Ok(None);
        }
        let is_all = rows.len() == data.len();
        let known = if is_all { Cow::Borrowed(data) } else { Cow::Owned(data.subset(&rows)) };
        let loss =
            if is_all { Cow::Borrowed(&data.loss) } else { Cow::Owned(data.loss.select(Axis(0), &rows)) };
        let nothing = match data.objective.cutoff() {
            Some(_) => vec![data.objective.unsolved(); rows.len()],
            None => loss.fold_axis(Axis(1), f64::MIN, |a, &b| a.max(b)).to_vec(),
        };
        let (portfolios, importances) =
            rayon::join(|| best_sets(&loss, LARGEST_PORTFOLIO), || analysis::importances(&known, seed));
        // The whole report has one gap: that which the selectors are scored on, if there are any.
        let single_best = evaluated.map_or(portfolios[0].loss, |evaluated| {
            evaluated.single_best().entrant.scores_on(data, &rows).score
        });
        let virtual_best = mean(loss.fold_axis(Axis(1), f64::INFINITY, |a, &b| a.min(b)));
        Ok(Some(Self {
            contributions: analysis::contributions(&loss, &nothing),
            portfolios,
            importances: importances?,
            gap: [single_best, virtual_best],
            rows,
            loss,
        }))
    }

    /// The share of the gap between single best and virtual best that a mean loss closes.
    pub fn gap_closed(&self, loss: f64) -> f64 {
        let [single_best, virtual_best] = self.gap;
        (single_best - loss) / (single_best - virtual_best)
    }
}
