//! The words and units in which a report speaks of losses.

use solvefolio_scenario::Objective;

use crate::format::rounded;

#[derive(Clone, Debug)]
pub struct Terms {
    pub objective: Objective,
    /// The name of a quality measure.
    pub quality: String,
}

impl Terms {
    pub fn is_runtime(&self) -> bool {
        self.objective.cutoff().is_some()
    }

    pub fn is_maximised(&self) -> bool {
        self.objective == Objective::Quality { maximize: true }
    }

    /// What a mean loss is called.
    pub fn measure(&self) -> String {
        match self.objective {
            Objective::Runtime { penalty, .. } => format!("PAR{penalty}"),
            Objective::Quality { .. } => self.quality.clone(),
        }
    }

    /// What the value of one run is in.
    pub fn unit(&self) -> &str {
        if self.is_runtime() { "s" } else { &self.quality }
    }

    /// A loss as the user measured it: a maximised measure gets its sign back.
    pub fn value(&self, loss: f64) -> f64 {
        if self.is_maximised() { -loss } else { loss }
    }

    /// Bounds on a loss as bounds on that value, the lower first.
    pub fn values(&self, [least, most]: [f64; 2]) -> [f64; 2] {
        if self.is_maximised() { [-most, -least] } else { [least, most] }
    }

    /// A loss in a sentence.
    pub fn amount(&self, loss: f64) -> String {
        self.range([loss; 2])
    }

    /// Bounds on a loss in a sentence.
    pub fn range(&self, bounds: [f64; 2]) -> String {
        let [low, high] = self.values(bounds).map(|value| rounded(value, 4));
        let unit = if self.is_runtime() { " s" } else { "" };
        if low == high { low + unit } else { format!("{low} to {high}{unit}") }
    }
}
