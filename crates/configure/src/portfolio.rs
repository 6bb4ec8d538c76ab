//! Finding several configurations that complement each other.

use itertools::Itertools;
use ndarray::ArrayView2;
use solvefolio_learn::search::{Configuration, Measurement, Search, SearchProgress, Target};
use solvefolio_learn::{Clusters, Inputs, derive_seed};

use crate::{Error, Subset};

/// Called after each run, with the members that were found before the search that is under way.
pub type OnRun<'a> = &'a (dyn Fn(&[Configuration], SearchProgress) + Sync);

/// Adds, up to `size` times, the configuration that most improves the best of those before it, as Hydra does.
///
/// The searches share the budget. Beyond it, each member but the last is run once on every instance.
pub fn by_gain(search: &Search, target: &dyn Target, size: usize, report: OnRun) -> Vec<Configuration> {
    let mut members = Vec::new();
    let mut beside = Beside::new(target);
    for part in 0..size {
        let (found, costs) = search_part(search, &beside, part, size, &|progress| report(&members, progress));
        if !members.contains(&found) && (members.is_empty() || beside.gains_by(&costs)) {
            if part + 1 < size {
                beside.add(&found, costs);
            }
            members.push(found);
        }
        // The time of a wrong answer must not stand as the time to beat.
        if !members.iter().all(|member| search.supervisor.trusts(member)) {
            members.retain(|member| search.supervisor.trusts(member));
            beside = Beside::new(target);
            for member in &members {
                beside.add(member, vec![None; target.instances()]);
            }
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
    report: OnRun,
) -> Result<Vec<Configuration>, Error> {
    let inputs = Inputs::new(features)?;
    let points = inputs.standardised();
    // No more than `size` clusters can each be this large.
    let clusters = Clusters::fit(points, inputs.len() / (size + 1) + 1, search.seed)?;
    let labels = points.rows().into_iter().map(|point| clusters.nearest(&point.to_vec()).0).collect_vec();
    let mut members = Vec::new();
    for cluster in 0..clusters.count() {
        let subset = Subset::new(target, labels.iter().positions(|&label| label == cluster));
        let relay = |progress: SearchProgress| report(&members, progress);
        let (found, _) = search_part(search, &subset, cluster, clusters.count(), &relay);
        if !members.contains(&found) {
            members.push(found);
        }
    }
    Ok(members)
}

/// One of several searches that share a budget. It gives the best configuration, and its costs where they are known.
fn search_part(
    search: &Search,
    target: &dyn Target,
    part: usize,
    parts: usize,
    report: &(dyn Fn(SearchProgress) + Sync),
) -> (Configuration, Vec<Option<f64>>) {
    let search =
        Search { budget: search.budget.divided(parts), seed: derive_seed(search.seed, part), ..*search };
    let overall =
        |own: SearchProgress| report(SearchProgress { used: (part as f64 + own.used) / parts as f64, ..own });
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

impl<'a> Beside<'a> {
    fn new(target: &'a dyn Target) -> Self {
        Self { target, best: vec![f64::INFINITY; target.instances()] }
    }

    fn gains_by(&self, costs: &[Option<f64>]) -> bool {
        costs.iter().zip(&self.best).any(|(cost, &best)| cost.is_some_and(|cost| cost < best))
    }

    /// Takes `member` into the portfolio. It is run where its `costs` are not known.
    fn add(&mut self, member: &Configuration, costs: Vec<Option<f64>>) {
        let unknown = Subset::new(self, costs.iter().positions(Option::is_none));
        let Some(rest) = unknown.run_each(|_| member) else { return };
        let mut rest = rest.into_iter();
        self.best = costs.into_iter().filter_map(|cost| cost.or_else(|| rest.next())).collect();
    }
}

impl Target for Beside<'_> {
    fn instances(&self) -> usize {
        self.best.len()
    }

    fn is_timed(&self) -> bool {
        self.target.is_timed()
    }

    fn run(&self, configuration: &Configuration, instance: usize, cap: f64) -> Option<Measurement> {
        let best = self.best[instance];
        let run =
            self.target.run(configuration, instance, if self.is_timed() { cap.min(best) } else { cap })?;
        Some(if run.cost >= best { Measurement { cost: best, capped: false, ..run } } else { run })
    }
}

#[cfg(test)]
mod tests {
    use solvefolio_learn::search::Budget;

    use super::*;
    use crate::testing::TwoFamilies;

    #[test]
    fn both_ways_find_a_configuration_for_each_family() {
        let space = TwoFamilies::space();
        let target = TwoFamilies;
        let search = Search::new(&space, Budget { trials: 160, ..Budget::UNLIMITED }, 1);
        let clustered = by_clusters(&search, &target, target.features().view(), 2, &|_, _| ()).unwrap();
        for members in [by_gain(&search, &target, 3, &|_, _| ()), clustered] {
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
