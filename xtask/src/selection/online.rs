//! Online selection on shuffled streams of the runtime scenarios.

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use solvefolio::{Config, Dataset, Losses, Model, quietly};
use solvefolio_select::best_subset;
use solvefolio_select::online::{Exploration, Online, OnlineSettings, Stream, replay};

use super::{GapTable, mean};

pub fn bench(datasets: &[Dataset], orders: u64) -> Result<()> {
    let columns = [
        "ucb",
        "greedy",
        "epsilon-greedy",
        "thompson",
        "no features",
        "from a model",
        "that model frozen",
        "after a swap",
    ];
    let mut table = GapTable::create("online", &columns)?;
    for data in datasets {
        let orders: Vec<_> =
            (1..=orders).into_par_iter().map(|seed| gaps(data, seed)).collect::<Result<_>>()?;
        table.add(
            &data.name,
            true,
            (0..columns.len()).map(|column| mean(orders.iter().filter_map(|gaps| gaps[column]))).collect(),
        )?;
    }
    table.print_means();
    Ok(())
}

pub fn cold(data: &Dataset, settings: OnlineSettings, seed: u64) -> Result<Stream> {
    let mut learner =
        Online::new(data.algorithms.clone(), data.instances.schema.clone(), data.objective, settings, seed)?;
    Ok(replay(data, &mut learner, Stream::shuffled(data, seed), &quietly)?)
}

fn gaps(data: &Dataset, seed: u64) -> Result<Vec<Option<f64>>> {
    let policies = [Exploration::Ucb, Exploration::Greedy, Exploration::EpsilonGreedy, Exploration::Thompson];
    let settings = policies.map(|exploration| OnlineSettings { exploration, ..Default::default() });
    let mut gaps = Vec::new();
    for settings in settings.into_iter().chain([OnlineSettings { featureless: true, ..Default::default() }]) {
        let stream = cold(data, settings, seed)?;
        gaps.push(stream.losses.scores_on(data, stream.second_half()).gap_closed);
    }

    let order = Stream::shuffled(data, seed);
    let (known, rest) = order.split_at(order.len() / 10);
    let (model, rest) = (Model::train(&data.subset(known), &Config::default(), seed)?, data.subset(rest));
    let mut learner = Online::from_model(&model, OnlineSettings::default(), seed)?;
    let warm = replay(&rest, &mut learner, (0..rest.len()).collect(), &quietly)?;
    let plans = model.plan(&rest.instances, &model.resources())?;
    let frozen = Losses::against(&rest, &plans, &vec![warm.single_best; rest.len()]);
    gaps.extend([warm.losses, frozen].map(|losses| losses.scores(&rest).gap_closed));

    // The best algorithm and the least useful trade runtimes halfway. The last quarter is scored as if they had not.
    let ranking = best_subset(data, usize::MAX);
    let mut swapped = data.loss.clone();
    for &row in &order[order.len() / 2..] {
        swapped.swap([row, ranking[0]], [row, ranking[ranking.len() - 1]]);
    }
    let single_best = data.loss.column(ranking[0]).iter().copied().collect_vec();
    let mut losses = Losses {
        single_best: single_best.clone(),
        ..cold(&data.with_losses(&swapped), OnlineSettings::default(), seed)?.losses
    };
    losses.details.iter_mut().zip(single_best).for_each(|(detail, loss)| detail.least_single_best = loss);
    gaps.push(losses.scores_on(data, &order[order.len() * 3 / 4..]).gap_closed);
    Ok(gaps)
}
