//! Tuning under outer cross-validation, against the default selector and against random search.

use std::ops::ControlFlow;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_learn::search::{Budget, Strategy};
use solvefolio_scenario::{Dataset, Folds, Scoring, Split, aslib};
use solvefolio_select::tune::Tuner;
use solvefolio_select::{Config, Selector};

use crate::support::{print_header, print_row, shared, shared_scenarios};

const COLUMNS: [&str; 8] = [
    "Scenario",
    "`default`",
    "Tuned",
    "Share of folds that left `default`",
    "Model's leader",
    "Random leader",
    "Model's inner lead",
    "Random inner lead",
];

#[derive(clap::Args)]
pub struct Arguments {
    /// Shared scenarios [default: all]
    scenarios: Vec<String>,
    #[arg(long, default_value_t = 30)]
    trials: usize,
    /// Merge the scenario's folds into this many outer folds
    #[arg(long, default_value_t = 10)]
    folds: u32,
    /// Fix the number of algorithms, for all selectors alike
    #[arg(long)]
    keep: Option<usize>,
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let named = self.scenarios.iter().map(|name| shared().join("aslib").join(name)).collect_vec();
        let folders = if named.is_empty() { shared_scenarios()? } else { named };
        let print = |name: &str, figures: &[f64]| {
            print_row(
                &[name.into()].into_iter().chain(figures.iter().map(|x| format!("{x:.3}"))).collect_vec(),
            );
        };
        print_header(&COLUMNS);
        let mut means = [0.0; 7];
        for folder in &folders {
            let data = Dataset::new(&aslib::read(folder)?, &Scoring::default())?;
            let figures = self.measure(&data)?;
            print(&data.name, &figures);
            means.iter_mut().zip(figures).for_each(|(mean, figure)| *mean += figure / folders.len() as f64);
        }
        print("Mean", &means);
        Ok(())
    }

    /// A row of the table. Scores are gaps closed, and leads are shares of the gap.
    fn measure(&self, data: &Dataset) -> Result<[f64; 7]> {
        let labels = Folds::of(data, 1, self.seed)?.labels().iter().map(|label| label % self.folds).collect();
        let splits = Folds::new(labels)?.splits();
        let measure = |(fold, split)| self.measure_fold(data, split, derive_seed(self.seed, fold));
        let sums: Vec<_> = splits.par_iter().enumerate().map(measure).collect::<Result<_>>()?;
        let [sbs, default, tuned, moved, model, random, model_lead, random_lead] =
            std::array::from_fn(|column| sums.iter().map(|sums| sums[column]).sum::<f64>());
        let gap = sbs - data.virtual_best().sum();
        let [default, tuned, model, random] = [default, tuned, model, random].map(|loss| (sbs - loss) / gap);
        Ok([default, tuned, moved / splits.len() as f64, model, random, model_lead / gap, random_lead / gap])
    }

    /// Totals over one outer fold's test instances.
    fn measure_fold(&self, data: &Dataset, split: &Split, seed: u64) -> Result<[f64; 8]> {
        let train = data.subset(&split.train);
        let base = Config { keep: self.keep, ..Config::default() };
        let tuner = Tuner::new(base.clone(), Budget { trials: self.trials, ..Budget::UNLIMITED });
        let tune =
            |strategy| Tuner { strategy, ..tuner.clone() }.tune(&train, seed, &|_| ControlFlow::Continue(()));
        let model = tune(Strategy::Model)?;
        let random = tune(Strategy::Random)?;
        let loss = |config: &Config| -> Result<f64> {
            let policy = config.fit(&train, seed)?;
            let play = |&row: &usize| data.play(row, &data.instances.plan(row, &*policy, data.resources(1)));
            Ok(split.test.iter().map(play).sum())
        };
        let single_best = data.single_best(split.train.iter().copied());
        Ok([
            split.test.iter().map(|&row| data.loss[[row, single_best]]).sum(),
            loss(&base)?,
            loss(&model.config)?,
            f64::from(model.config != base),
            loss(&model.leader)?,
            loss(&random.leader)?,
            model.lead * split.test.len() as f64,
            random.lead * split.test.len() as f64,
        ])
    }
}
