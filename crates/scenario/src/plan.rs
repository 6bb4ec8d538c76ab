//! Plans: what to do on one instance.

use crate::FeatureSchema;

/// Run one algorithm from scratch, for a while.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Slot {
    /// The algorithm's index.
    pub algorithm: usize,
    /// Seconds; none for all the time that is left.
    pub budget: Option<f64>,
    /// Whether the policy expects this run, more than any other, to solve the instance.
    pub favourite: bool,
}

impl Slot {
    /// Runs `algorithm` for at most `seconds`.
    pub fn timed(algorithm: usize, seconds: f64) -> Self {
        Self { algorithm, budget: Some(seconds), favourite: false }
    }

    /// Runs `algorithm` for all the time that is left.
    pub fn rest(algorithm: usize) -> Self {
        Self { algorithm, budget: None, favourite: false }
    }
}

/// Runs that follow one another on one core.
pub type Schedule = Vec<Slot>;

/// One step of a plan.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Step {
    /// Compute the feature step with this index.
    Features(usize),
    /// Run an algorithm.
    Run(Slot),
}

impl Step {
    /// Its run, if it is one.
    pub fn slot(&self) -> Option<Slot> {
        if let Self::Run(slot) = self { Some(*slot) } else { None }
    }

    /// Its action, name and budget, as a plans file has them.
    pub fn columns<'a>(
        &self,
        schema: &'a FeatureSchema,
        algorithms: &'a [String],
    ) -> (&'static str, &'a str, Option<f64>) {
        match *self {
            Self::Features(step) => ("features", &schema.steps[step].name, None),
            Self::Run(slot) => ("run", &algorithms[slot.algorithm], slot.budget),
        }
    }
}

/// What to do on one instance, written whole, as if every run failed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plan {
    /// The steps of each core.
    pub cores: Vec<Vec<Step>>,
}

impl Plan {
    /// Gives all the time to one algorithm.
    pub fn only(algorithm: usize) -> Self {
        Self { cores: vec![vec![Step::Run(Slot::rest(algorithm))]] }
    }

    /// The index and steps of each core that runs an algorithm. Any other would only wait.
    pub fn busy_cores(&self) -> impl Iterator<Item = (usize, &[Step])> {
        let cores = self.cores.iter().map(Vec::as_slice).enumerate();
        cores.filter(|(_, steps)| steps.iter().any(|step| step.slot().is_some()))
    }

    /// The algorithm of the run that the policy marked as its favourite. Without one, the algorithm that gets the
    /// most of `cutoff` seconds on the first core that runs anything; short runs before it are only a hedge.
    pub fn main_choice(&self, cutoff: Option<f64>) -> Option<usize> {
        let (_, steps) = self.busy_cores().next()?;
        if let Some(slot) = steps.iter().filter_map(Step::slot).find(|slot| slot.favourite) {
            return Some(slot.algorithm);
        }
        let mut left = cutoff.unwrap_or(f64::MAX);
        let mut longest: Option<(usize, f64)> = None;
        for slot in steps.iter().filter_map(Step::slot) {
            let seconds = slot.budget.unwrap_or(left).min(left);
            left -= seconds;
            if longest.is_none_or(|(_, most)| seconds >= most) {
                longest = Some((slot.algorithm, seconds));
            }
        }
        longest.map(|(algorithm, _)| algorithm)
    }
}
