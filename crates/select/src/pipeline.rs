//! What goes around every built-in selector: a subset of the algorithms, and a pre-solving schedule.

use itertools::Itertools;
use ndarray::Array1;
use solvefolio_scenario::{Dataset, Decision, Observation, Policy, Schedule};

use crate::method::Trained;
use crate::registry::BuiltinSelector;
use crate::schedule::presolver;
use crate::training::Training;
use crate::{Error, completed, targets};

pub struct Pipeline {
    /// The algorithms that `presolver` and `selector` know, which they number by their place here.
    pub kept: Vec<usize>,
    pub presolver: Schedule,
    pub selector: Box<dyn Trained>,
}

impl Pipeline {
    pub fn fit(selector: &BuiltinSelector, training: Training) -> Result<Self, Error> {
        let Training { data, config, learner, .. } = training;
        let about = &selector.about;
        if let Some(needs) = (about.lacks)(data) {
            return Err(Error::NotApplicable { selector: about.name, needs });
        }
        if learner.is_some() && !about.settings.contains(&"model") {
            return Err(Error::Setting(format!("the selector '{}' takes no model", about.name)));
        }
        if data.is_empty() || data.algorithms.is_empty() {
            return Err(solvefolio_scenario::Error::Unusable("there is no run to learn from".into()).into());
        }
        let data = &*completed(data, training.seed)?;
        let all = data.algorithms.len();
        let kept = config.keep.map_or_else(
            || (0..all).collect(),
            |size| best_subset(data, size).into_iter().sorted().collect_vec(),
        );
        let subset = (kept.len() < all).then(|| data.with_algorithms(&kept));
        let data = subset.as_ref().unwrap_or(data);
        let presolver = if config.presolve == Some(true) { presolver(data) } else { Schedule::new() };
        Ok(Self { selector: (selector.fit)(&Training { data, ..training })?, kept, presolver })
    }
}

impl Policy for Pipeline {
    fn decide(&self, seen: &Observation) -> Decision {
        let own = seen.restricted(&self.kept);
        let decision = match crate::schedule::before_features(&self.presolver, &own) {
            Some(decision) => decision,
            None if own.available().contains(&true) => self.selector.decide(&own),
            None => return seen.run_best(0..seen.available().len()),
        };
        let Decision::Run(mut schedules) = decision else { return decision };
        schedules.iter_mut().flatten().for_each(|slot| slot.algorithm = self.kept[slot.algorithm]);
        Decision::Run(schedules)
    }
}

/// Up to `size` algorithms, in the order in which each lowers the virtual best loss most; of
/// equals, the one that is better alone.
pub fn best_subset(data: &Dataset, size: usize) -> Vec<usize> {
    let (mut kept, mut best) = (Vec::new(), vec![f64::INFINITY; data.len()]);
    let overall = targets::ascending(&targets::mean_loss(data));
    // An instance on which a kept algorithm is best adds the same to every total.
    let (mut open, lowest) = ((0..data.len()).collect_vec(), data.virtual_best());
    while kept.len() < size.min(data.algorithms.len()) {
        let mut totals = Array1::<f64>::zeros(data.algorithms.len());
        for &row in &open {
            let (losses, best) = (data.loss.row(row), best[row]);
            totals.zip_mut_with(&losses, |total, &loss| *total += if loss < best { loss } else { best });
        }
        kept.iter().for_each(|&algorithm| totals[algorithm] = f64::INFINITY);
        let next = overall.iter().copied().min_by(|&a, &b| totals[a].total_cmp(&totals[b])).unwrap_or(0);
        open.retain(|&row| {
            best[row] = best[row].min(data.loss[[row, next]]);
            best[row] > lowest[row]
        });
        kept.push(next);
    }
    kept
}
