//! Selectors side by side, on one scenario or many.

use itertools::Itertools;
use serde::Serialize;

use super::analysis::{Analysis, highest};
use super::entrant::Entrant;
use super::findings::{Findings, Setup, Standing};
use super::resampling::{Estimate, Samples};
use super::rounds::Experiment;

/// Selectors on scenarios.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    /// In the order given.
    pub scenarios: Vec<Findings>,
    /// Means over the scenarios that have a gap, of the selectors that have a gap closed on all of those.
    pub mean: Vec<MeanStanding>,
}

/// How one selector does on average over scenarios.
#[derive(Clone, Debug, Serialize)]
pub struct MeanStanding {
    /// Its name.
    pub selector: String,
    /// The share of the gap that it closes.
    pub gap: Option<Estimate>,
    /// Its gap closed less that of the selector with the best mean, on the same instances.
    pub against_best: Option<Estimate>,
}

/// One selector on one scenario.
#[derive(Clone, Debug, Serialize)]
pub struct Summary {
    /// What it was scored on and against.
    #[serde(flatten)]
    pub setup: Setup,
    /// How it does.
    #[serde(flatten)]
    pub standing: Standing,
}

impl Summary {
    /// Of the last entrant, which there must be. The first seed draws the resamples.
    pub fn of_last(experiment: &Experiment) -> Self {
        let Findings { setup, mut selectors, .. } = Analysis::alone(experiment).findings();
        Self { setup, standing: selectors.pop().expect("an entrant") }
    }
}

/// An entrant on one scenario, with the gap that it closes there.
type Placing<'a> = (&'a Analysis<'a>, &'a Entrant, f64);

/// Scores, intervals, tests and verdicts for the entrants of each experiment. `seed` draws the resamples.
pub fn compare<'a>(experiments: impl IntoIterator<Item = &'a Experiment>, seed: u64) -> Comparison {
    let seeded = experiments.into_iter().enumerate();
    let analyses = seeded.map(|(index, experiment)| Analysis::new(experiment, seed, index)).collect_vec();
    let scenarios = analyses.iter().map(Analysis::findings).collect_vec();
    let rows = analyses.iter().zip(&scenarios).map(|(analysis, findings)| {
        let standings = analysis.experiment.entrants.iter().zip(&findings.selectors);
        standings
            .filter_map(|(entrant, standing)| Some((analysis, entrant, standing.scores.gap_closed?)))
            .collect_vec()
    });
    let mean = means(&rows.filter(|row| !row.is_empty()).collect_vec());
    Comparison { scenarios, mean }
}

fn means(rows: &[Vec<Placing>]) -> Vec<MeanStanding> {
    let column = |(_, named, _): &Placing| -> Option<Vec<Placing>> {
        rows.iter()
            .map(|row| row.iter().find(|(_, entrant, _)| entrant.name == named.name).copied())
            .collect()
    };
    let columns = rows.first().into_iter().flatten().filter_map(column).collect_vec();
    let mean = |column: &[Placing]| column.iter().map(|(_, _, gap)| gap).sum::<f64>() / column.len() as f64;
    let Some((best, best_gap)) = highest(&columns.iter().map(|column| Some(mean(column))).collect_vec())
    else {
        return Vec::new();
    };
    let standing = |column: &Vec<Placing>| {
        let mut gaps = Vec::new();
        let mut leads = Vec::new();
        for ((analysis, entrant, _), (_, leader, _)) in column.iter().zip(&columns[best]) {
            gaps.push(analysis.gap_closed(entrant, None));
            leads.push(analysis.gap_closed(entrant, Some(leader)));
        }
        MeanStanding {
            selector: column[0].1.name.clone(),
            gap: Samples::mean(&gaps).estimate(mean(column)),
            against_best: Samples::mean(&leads).estimate(mean(column) - best_gap),
        }
    };
    columns.iter().map(standing).collect()
}
