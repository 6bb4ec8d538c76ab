//! What one experiment shows.

use serde::Serialize;
use solvefolio_scenario::{Objective, Scores};

use super::baselines::Baseline;
use super::entrant::Chosen;
use super::resampling::Estimate;
use super::verdict::{Margin, Verdict};

/// How an experiment was made, and its baselines.
#[derive(Clone, Debug, Serialize)]
pub struct Setup {
    /// The name of the scenario that was learned from.
    pub scenario: String,
    /// The name of the one that was scored, if that is another.
    pub test: Option<String>,
    /// A sentence for each thing that those two do not share.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub differences: Vec<String>,
    /// What the losses mean.
    #[serde(skip)]
    pub objective: Objective,
    /// How many algorithms there are.
    pub algorithms: usize,
    /// How many of the scored instances some algorithm is known to solve; speedups count only these.
    pub solvable: usize,
    /// How many folds the first seed has; 1 with a test scenario.
    pub folds: usize,
    /// The seeds.
    pub seeds: Vec<u64>,
    /// How many families the scored instances come in, if they were given.
    pub groups: Option<usize>,
    /// The single best comes first, and the virtual best last.
    pub baselines: Vec<Baseline>,
}

/// How one selector does on one scenario.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    /// Its name.
    pub selector: String,
    /// Over all seeds.
    #[serde(flatten)]
    pub scores: Scores,
    /// The share of the gap that it closes; none if `gap_closed` is none.
    pub gap: Option<Estimate>,
    /// Its gap closed less that of the best selector here, on the same instances.
    pub against_best: Option<Estimate>,
    /// The corrected p-value of that difference; none for the best itself.
    pub p_against_best: Option<f64>,
    /// Its gains over the baselines that it must beat.
    pub margins: Vec<Margin>,
    /// The largest of their p-values, with Holm's correction for the number of selectors.
    pub p_value: f64,
    /// Whether it pays.
    pub verdict: Verdict,
    /// The index among the [baselines](Setup::baselines) of the one that decides the verdict.
    #[serde(skip)]
    pub rival: usize,
    /// The verdict in a sentence.
    pub conclusion: String,
    /// How many cores its plans may use.
    pub cores: usize,
    /// The algorithms that it was limited to, by their share of the folds; empty if it had all.
    pub kept: Vec<Chosen>,
    /// The algorithms that it runs, by their share of its plans.
    pub planned: Vec<Chosen>,
    /// How much the seeds differ; none if there is one.
    pub spread: Option<Spread>,
    /// The scores of each seed.
    pub by_seed: Vec<Scores>,
    /// The scores in each family, in the order of their names; empty if there are no families.
    pub by_family: Vec<FamilyScores>,
}

/// Standard deviations over the seeds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    /// Of the mean loss.
    pub score: f64,
    /// Of the gap closed; none unless every seed has one.
    pub gap_closed: Option<f64>,
}

/// A selector's scores on the instances of one family.
#[derive(Clone, Debug, Serialize)]
pub struct FamilyScores {
    /// The family's name.
    pub family: String,
    /// Against the single best of all families.
    #[serde(flatten)]
    pub scores: Scores,
}

/// The test of whether two selectors do equally well.
#[derive(Clone, Debug, Serialize)]
pub struct PairedTest {
    /// The first of them.
    pub selector: String,
    /// Its gain over the second.
    #[serde(flatten)]
    pub margin: Margin,
    /// The p-value after Holm's correction for all pairs.
    pub corrected_p_value: f64,
}

/// The selectors on one scenario.
#[derive(Clone, Debug, Serialize)]
pub struct Findings {
    /// What they were scored on and against.
    #[serde(flatten)]
    pub setup: Setup,
    /// In the order of the entrants.
    pub selectors: Vec<Standing>,
    /// One for each pair of selectors.
    pub tests: Vec<PairedTest>,
}
