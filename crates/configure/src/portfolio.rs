//! Finding several configurations that complement each other.

use itertools::Itertools;
use ndarray::ArrayView2;
use solvefolio_learn::search::{Configuration, Progress, Run, Search, Target};
use solvefolio_learn::{Clusters, Inputs, derive_seed};

use crate::{Error, run_each};

/// Adds, up to `size` times, the configuration that most improves the best of those before it, as Hydra does.
///
/// The searches share the budget. Beyond it, each member but the last is run once on every instance.
pub fn by_gain(
    search: &Search,
    target: &dyn Target,
    size: usize,
    report: &(dyn Fn(Progress) + Sync),
) -> Vec<Configuration> {
    let mut members = Vec::new();
    let mut beside = Beside { target, best: vec![f64::INFINITY; target.instances()] };
    for part in 0..size {
        let (found, costs) = search_part(search, &beside, (part, size), report);
        let gains = |costs: &[Option<f64>]| {
            costs.iter().zip(&beside.best).any(|(cost, best)| cost.is_some_and(|c| c < *best))
        };
        if members.contains(&found) || !members.is_empty() && !gains(&costs) {
            continue;
        }
        members.push(found.clone());
        if part + 1 < size {
            let unknown =
                Part { target: &beside, instances: costs.iter().positions(Option::is_none).collect() };
            let Some(rest) = run_each(&unknown, |_| &found) else { break };
            let mut rest = rest.into_iter();
            beside.best = costs.into_iter().filter_map(|cost| cost.or_else(|| rest.next())).collect();
        }
    }
    members
}

/// Clusters the instances by their `features`, one row each, and finds a configuration for each cluster, as ISAC does.
///
/// There are at most `size` clusters, which share the budget.
pub fn by_clusters(
    search: &Search,
    target: &dyn Target,
    features: ArrayView2<f64>,
    size: usize,
    report: &(dyn Fn(Progress) + Sync),
) -> Result<Vec<Configuration>, Error> {
    let inputs = Inputs::new(features)?;
    let points = inputs.standardised();
    // No more than `size` clusters can each be this large.
    let clusters = Clusters::fit(points, inputs.len() / (size + 1) + 1, search.seed)?;
    let labels = points.rows().into_iter().map(|point| clusters.nearest(&point.to_vec()).0).collect_vec();
    let count = clusters.count();
    let configure = |cluster| {
        let part = Part { target, instances: labels.iter().positions(|&label| label == cluster).collect() };
        search_part(search, &part, (cluster, count), report).0
    };
    Ok((0..count).map(configure).unique().collect())
}

/// One of several searches that share a budget. It gives the best configuration, and its costs where they are known.
fn search_part(
    search: &Search,
    target: &dyn Target,
    (part, parts): (usize, usize),
    report: &(dyn Fn(Progress) + Sync),
) -> (Configuration, Vec<Option<f64>>) {
    let search =
        Search { budget: search.budget.divided(parts), seed: derive_seed(search.seed, part), ..*search };
    let overall = |own: Progress| report(Progress { used: (part as f64 + own.used) / parts as f64, ..own });
    let history = search.run(target, &overall);
    (
        history.best().configuration.clone(),
        history.best().runs.iter().map(|run| run.map(|run| run.cost)).collect(),
    )
}

/// A target in which no instance costs more than it does with the portfolio so far.
struct Beside<'a> {
    target: &'a dyn Target,
    best: Vec<f64>,
}

impl Target for Beside<'_> {
    fn instances(&self) -> usize {
        self.best.len()
    }

    fn is_timed(&self) -> bool {
        self.target.is_timed()
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Run> {
        let best = self.best[instance];
        let run =
            self.target.run(configuration, instance, if self.is_timed() { cap.min(best) } else { cap })?;
        Some(if run.cost >= best { Run { cost: best, capped: false, ..run } } else { run })
    }
}

/// Some of a target's instances.
struct Part<'a> {
    target: &'a dyn Target,
    instances: Vec<usize>,
}

impl Target for Part<'_> {
    fn instances(&self) -> usize {
        self.instances.len()
    }

    fn is_timed(&self) -> bool {
        self.target.is_timed()
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Run> {
        self.target.run(configuration, self.instances[instance], cap)
    }
}

#[cfg(test)]
mod tests {
    use solvefolio_learn::search::Budget;

    use super::*;
    use crate::testing::TwoFamilies;

    #[test]
    fn both_ways_find_a_configuration_for_each_family() {
        let (space, target) = (TwoFamilies::space(), TwoFamilies);
        let search = Search::new(&space, Budget { trials: 160, ..Budget::UNLIMITED }, 1);
        let clustered = by_clusters(&search, &target, target.features().view(), 2, &|_| ()).unwrap();
        for members in [by_gain(&search, &target, 3, &|_| ()), clustered] {
            for instance in [0, 1] {
                let best = members
                    .iter()
                    .map(|member| TwoFamilies::slowdown(member, instance))
                    .fold(f64::MAX, f64::min);
                assert!(best < 1.3, "{members:?}");
            }
        }
    }
}
