//! How many instances are solved within any given time: what a cactus plot shows.

use solvefolio_scenario::{Dataset, Plan};

/// No plot has the pixels for more steps than this.
const MOST_STEPS: usize = 4000;

/// When plans are known to solve their instances. Each repetition counts with its share, at its own runtime.
pub struct Finishes {
    /// Ascending times, each with the number of instances that are solved by then.
    pub steps: Vec<(f64, f64)>,
}

impl Finishes {
    /// Plays `plans`, each on its row, where every row comes once for each of `seeds`. For a quality measure, a
    /// "time" is the distance from the row's loss in `virtual_best`.
    pub fn of<'a>(
        data: &Dataset,
        plans: impl Iterator<Item = (usize, &'a Plan)>,
        seeds: usize,
        virtual_best: &[f64],
    ) -> Self {
        let mut steps = Vec::new();
        for (row, plan) in plans {
            let origin = if data.objective.cutoff().is_some() { 0.0 } else { virtual_best[row] };
            let solved = data.plays(row, plan).filter(|played| played.solved);
            steps.extend(solved.map(|played| ((played.loss - origin).max(0.0), played.weight)));
        }
        steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut total = 0.0;
        for (_, count) in &mut steps {
            total += *count;
            *count = total / seeds as f64;
        }
        let stride = steps.len().div_ceil(MOST_STEPS).max(1);
        Self { steps: steps.chunks(stride).map(|chunk| chunk[chunk.len() - 1]).collect() }
    }

    /// The number of instances that are solved in the end.
    pub fn solved(&self) -> f64 {
        self.solved_before(f64::INFINITY)
    }

    pub fn solved_before(&self, time: f64) -> f64 {
        self.steps[..self.steps.partition_point(|step| step.0 < time)].last().map_or(0.0, |step| step.1)
    }
}

#[cfg(test)]
mod tests {
    use solvefolio_scenario::Observed::{Censored, Solved};
    use solvefolio_scenario::{FeatureTable, Instances, Objective, Observations};

    use super::*;

    #[test]
    fn a_mean_of_penalties_is_no_runtime() {
        let runs =
            [vec![Solved(4.0), Censored(100.0), Solved(2.0), Censored(9.0)], vec![Solved(3.0)], vec![]];
        let data = Dataset::from_runs(
            Instances::new(&["a", "b", "c"].map(String::from), &FeatureTable::default()),
            vec!["solver".into()],
            Objective::Runtime { cutoff: 100.0, penalty: 1.0 },
            Observations::from_fn(3, 1, |row, _| runs[row].clone()),
        );
        let plan = Plan::only(0);
        let finishes = Finishes::of(&data, (0..3).map(|row| (row, &plan)), 1, &[]);
        assert_eq!(finishes.steps, [(2.0, 0.25), (3.0, 1.25), (4.0, 1.5)]);
    }
}
