//! Estimating what a selector gains, by playing its plans and the single best on instances that it has not seen.

use itertools::Itertools;
use rand::seq::SliceRandom;
use serde::Serialize;
use solvefolio_run::{FileContent, Listed, WorkItem};
use solvefolio_scenario::{Dataset, Observed, Plan};
use solvefolio_select::experiment::Estimate;
use solvefolio_select::{Config, Model};

use crate::jobs::JobError;

/// One in so many groups of instances is held out.
const ONE_IN: usize = 5;
/// An interval needs two groups, and training should have as many.
const LEAST_GROUPS: usize = 2;

/// The gain of the default selector over the single best solver, in mean PAR10 on held-out instances.
#[derive(Clone, Debug, Serialize)]
pub struct GainEstimate {
    /// The instances on which both were played.
    pub instances: Vec<String>,
    /// The solver that seemed best on the training instances.
    pub single_best: String,
    /// Its mean loss.
    pub sbs: f64,
    /// That of the selector, feature costs included.
    pub score: f64,
    /// sbs − score, with a 95% interval.
    pub gain: Estimate,
}

/// A split of the instances. A group is a family, or else the copies of one instance, and is never split.
pub struct Holdout {
    /// In rising order.
    pub training: Vec<usize>,
    /// Each held-out instance with its group, in a random order.
    tests: Vec<(usize, usize)>,
}

impl Holdout {
    /// Goes by checksums, so that few instances change sides when others are added.
    pub fn draw<'a>(
        instances: impl Iterator<Item = (&'a Listed, FileContent)>,
        families: bool,
        seed: u64,
    ) -> Self {
        let instances = instances.collect_vec();
        let by_content = (0..instances.len()).sorted_by_key(|&row| instances[row].1);
        let groups = by_content.into_group_map_by(|&row| match instances[row] {
            (listed, _) if families => (listed.family(), None),
            (_, content) => ("", Some(content)),
        });
        let groups = groups.into_values().sorted_by_key(|rows| (instances[rows[0]].1, rows[0])).collect_vec();
        let count =
            if groups.len() < 2 * LEAST_GROUPS { 0 } else { (groups.len() / ONE_IN).max(LEAST_GROUPS) };
        let (held_out, training) = groups.split_at(count);
        let mut tests = Vec::new();
        for (group, rows) in held_out.iter().enumerate() {
            tests.extend(rows.iter().map(|&row| (row, group)));
        }
        if families {
            tests.shuffle(&mut solvefolio_learn::rng(seed, 0));
        }
        Self { training: training.concat().into_iter().sorted().collect(), tests }
    }
}

/// The selector's plan for each held-out instance, and the single best solver.
pub struct Rivals {
    tests: Vec<HeldOutPlan>,
    single_best: usize,
}

struct HeldOutPlan {
    row: usize,
    group: usize,
    plan: Plan,
}

impl Rivals {
    /// Learns both from the training instances alone, of which `likely` has the open runs estimated. Of `all` it sees
    /// features.
    pub fn train(likely: &Dataset, all: &Dataset, holdout: &Holdout, seed: u64) -> Result<Self, JobError> {
        let mut tests = Vec::new();
        if !holdout.tests.is_empty() {
            let model = Model::train(likely, &Config::default(), seed)?;
            let rows = holdout.tests.iter().map(|&(row, _)| row).collect_vec();
            let plans = model.plan(&all.instances.subset(&rows), &model.resources())?;
            tests.extend(holdout.tests.iter().zip(plans).map(|(&(row, group), plan)| HeldOutPlan {
                row,
                group,
                plan,
            }));
        }
        Ok(Self { tests, single_best: likely.single_best(0..likely.len()) })
    }

    /// The runs that take the tests a step further, for as many as `seconds` are sure to see to their end.
    ///
    /// Tests are taken in order and none is left half done, since that would favour the easy instances.
    pub fn next_runs(&self, data: &Dataset, mut seconds: f64) -> Vec<WorkItem> {
        let mut runs = Vec::new();
        for test in &self.tests {
            let open = self.open_runs(data, test);
            seconds -= open.iter().map(|(_, most)| most).sum::<f64>();
            if seconds < 0.0 {
                break;
            }
            runs.extend(open.into_iter().map(|(run, _)| run));
        }
        runs
    }

    fn open_runs(&self, data: &Dataset, test: &HeldOutPlan) -> Vec<(WorkItem, f64)> {
        let plans = [&test.plan, &Plan::only(self.single_best)];
        plans.into_iter().filter_map(|plan| first_open_run(data, test.row, plan)).collect()
    }

    /// From the tests that are done, up to the first that is not.
    pub fn estimate(&self, data: &Dataset) -> Option<GainEstimate> {
        let done = self.tests.iter().take_while(|test| self.open_runs(data, test).is_empty()).collect_vec();
        let sbs = done.iter().map(|test| data.play(test.row, &Plan::only(self.single_best))).collect_vec();
        let score = done.iter().map(|test| data.play(test.row, &test.plan)).collect_vec();
        let gains = (0..done.len()).map(|index| (done[index].group, sbs[index] - score[index])).collect_vec();
        Some(GainEstimate {
            gain: interval(&gains, largest_loss(data))?,
            instances: done.iter().map(|test| data.instances.names[test.row].clone()).collect(),
            single_best: data.algorithms[self.single_best].clone(),
            sbs: sbs.iter().sum::<f64>() / done.len() as f64,
            score: score.iter().sum::<f64>() / done.len() as f64,
        })
    }
}

/// The first run of `plan` whose end is not known, and the most seconds that the plan can take from there.
fn first_open_run(data: &Dataset, row: usize, plan: &Plan) -> Option<(WorkItem, f64)> {
    let mut left = data.objective.cutoff()?;
    for (step, limit, _) in data.trace(row, plan.cores.first()?, 0.0) {
        let slot = step.slot().filter(|slot| data.runs().at(row, slot.algorithm, 0.0).is_open(Some(limit)));
        if let Some(slot) = slot {
            return Some((
                WorkItem { instance: row, solver: Some(slot.algorithm), repetition: 1, limit },
                left,
            ));
        }
        left -= limit;
    }
    None
}

/// The largest loss that any run is known to reach.
fn largest_loss(data: &Dataset) -> f64 {
    let loss = |observed: Observed| match observed {
        Observed::Solved(seconds) => seconds,
        open if open.is_open(data.objective.cutoff()) => open.value(),
        _ => data.objective.unsolved(),
    };
    data.runs().iter().map(loss).fold(0.0, f64::max)
}

/// The mean of `gains`, each with its group, and a 95% interval by Student's t with the groups as units.
///
/// Under PAR10 most of the variance comes from the few instances that only one side solves, and a small sample may
/// have none. So half an instance is added at `largest` and half at its negative, as Agresti and Min do for paired
/// proportions.
fn interval(gains: &[(usize, f64)], largest: f64) -> Option<Estimate> {
    let count = gains.len() as f64;
    let value = gains.iter().map(|(_, gain)| gain).sum::<f64>() / count;
    let by_group = gains.iter().map(|&(group, gain)| (group, gain - value)).into_grouping_map().sum();
    if by_group.len() < LEAST_GROUPS {
        return None;
    }
    let freedom = by_group.len() as f64 - 1.0;
    let squares: f64 =
        by_group.into_values().map(|residual| residual * residual).sorted_by(f64::total_cmp).sum();
    let error = (squares * (freedom + 1.0) / freedom + largest * largest).sqrt() / count;
    // The first terms of the quantile's expansion in 1 / freedom.
    let reach = (1.96 + 2.372 / freedom + 2.823 / freedom.powi(2) + 2.556 / freedom.powi(3)) * error;
    Some(Estimate { value, low: value - reach, high: value + reach })
}

#[cfg(test)]
mod tests {
    use rand::Rng;

    use super::*;

    #[test]
    fn the_interval_matches_a_worked_example() {
        // Residuals by group are -3, -1 and 4; t for two degrees of freedom is 4.30, of which the expansion has 4.17.
        let gain = interval(&[(0, 0.0), (0, 1.0), (1, 1.0), (2, 6.0)], 5.0).unwrap();
        assert_eq!(gain.value, 2.0);
        assert!((gain.high - 2.0 - 4.171 * (26.0 * 1.5 + 25.0_f64).sqrt() / 4.0).abs() < 0.01);
        assert!(interval(&[(0, 1.0), (0, 2.0)], 5.0).is_none());
    }

    #[test]
    fn the_interval_holds_a_gain_that_comes_from_rare_timeouts() {
        let mut rng = solvefolio_learn::rng(1, 0);
        for (instances, chance) in [5, 15, 40].into_iter().cartesian_product([0.02, 0.1, 0.3]) {
            let holds = (0..500).filter(|_| {
                let gains =
                    (0..instances).map(|group| (group, if rng.gen_bool(chance) { 100.0 } else { 0.0 }));
                let gain = interval(&gains.collect_vec(), 100.0).unwrap();
                (gain.low..=gain.high).contains(&(100.0 * chance))
            });
            assert!(holds.count() >= 450, "{instances} instances, {chance}");
        }
    }
}
