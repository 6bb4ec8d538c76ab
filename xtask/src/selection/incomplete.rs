//! What the default selector makes of a part of the runs. It learns from that part, and is scored on all.

use anyhow::Result;
use itertools::Itertools;
use rand::Rng as _;
use rand::seq::SliceRandom;
use solvefolio::{Config, Dataset, Error, Losses, Policy, Selector, evaluate};
use solvefolio_select::budget::{buy, full_cost};

use super::{GapTable, gap, mean};

/// Ways to spend a share of the cost of all runs.
#[derive(Clone, Copy)]
enum Spending {
    Chosen(f64),
    RandomInstances(f64),
    LowerCutoff(f64),
}

impl Selector for Spending {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        let bought = match *self {
            Self::Chosen(share) => buy(train, share * full_cost(train), seed)?.data,
            Self::RandomInstances(share) => {
                let mut rows = Vec::from_iter(0..train.len());
                rows.shuffle(&mut solvefolio_learn::rng(seed, 0));
                train.subset(&rows[..(share * rows.len() as f64).ceil() as usize])
            }
            Self::LowerCutoff(share) => {
                let limit = limit_within(train, share * full_cost(train));
                train.with_losses(&train.loss.mapv(|loss| if loss <= limit { loss } else { f64::INFINITY }))
            }
        };
        Config::default().fit(&bought, seed)
    }
}

/// The highest limit at which all runs together cost at most `budget`.
fn limit_within(data: &Dataset, budget: f64) -> f64 {
    let cutoff = data.objective.cutoff().unwrap_or(0.0);
    let limits = (0..=10_000).map(|step| cutoff * f64::from(step) / 1e4).collect_vec();
    let cost = |limit: f64| data.loss.iter().map(|loss| loss.min(limit)).sum::<f64>();
    limits[limits.partition_point(|&limit| cost(limit) <= budget) - 1]
}

pub fn budget(datasets: &[Dataset], percents: &[f64], seeds: u64) -> Result<()> {
    for percent in percents {
        let ways = [Spending::Chosen, Spending::RandomInstances, Spending::LowerCutoff];
        let columns = ["--budget", "random instances", "lower cutoff"];
        let mut table = GapTable::create(&format!("budget-{percent}"), &columns)?;
        for data in datasets {
            let gaps = ways.iter().map(|way| gap(data, &way(percent / 100.0), seeds));
            table.add(&data.name, true, gaps.try_collect()?)?;
        }
        table.print_means();
        println!();
    }
    Ok(())
}

pub fn missing(datasets: &[Dataset], seeds: u64) -> Result<()> {
    let mut table =
        GapTable::create("missing", &["all runs", "runs removed", "share of trials within the bounds"])?;
    for data in datasets {
        let trials: Vec<_> = (1..=seeds).map(|seed| trial(data, seed)).try_collect()?;
        let [removed, held] = [0, 1].map(|column| mean(trials.iter().map(|trial| trial[column])));
        table.add(&data.name, true, vec![gap(data, &Config::default(), seeds)?, removed, held])?;
    }
    table.print_means();
    Ok(())
}

/// The true gap closed after learning from a table with holes, and 1 if the bounds on that table hold the true score.
fn trial(data: &Dataset, seed: u64) -> Result<[f64; 2]> {
    // With one stream for all scenarios, a seed would remove alike from the first algorithms of each.
    let mut rng = solvefolio_learn::rng(seed, data.loss.len());
    let mut loss = data.loss.clone();
    for mut column in loss.columns_mut() {
        let removed = rng.gen_range(0.1..0.9);
        column.mapv_inplace(|loss| if rng.gen_bool(removed) { f64::NAN } else { loss });
    }
    let evaluation = evaluate(&data.with_losses(&loss), &Config::default(), seed)?;
    let truth = Losses::of(data, &solvefolio::Folds::of(data, 1, seed)?, &evaluation.plans).scores(data);
    let [least, most] = evaluation.scores.bounds.map_or([evaluation.scores.score; 2], |bounds| bounds.score);
    Ok([truth.gap_closed.unwrap_or(0.0), f64::from((least..=most).contains(&truth.score))])
}
