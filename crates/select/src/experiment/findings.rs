//! What one experiment shows.

use itertools::Itertools;
use ndarray::Array1;
use rayon::prelude::*;
use serde::Serialize;
use solvefolio_learn::derive_seed;
use solvefolio_scenario::{Objective, Scores, units};

use super::baselines::Baseline;
use super::entrant::{Chosen, Entrant};
use super::resampling::{Estimate, Resampler, Samples, holm};
use super::rounds::Experiment;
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

/// Resamples the entrants of one experiment.
pub(super) struct Analysis<'a> {
    pub experiment: &'a Experiment,
    pub resampler: Resampler,
    baselines: Vec<Baseline>,
    /// Between the single best and the virtual best.
    gap: Samples,
}

impl<'a> Analysis<'a> {
    /// With the draws that it has as the first of a comparison under its own first seed.
    pub fn alone(experiment: &'a Experiment) -> Self {
        Self::new(experiment, experiment.rounds[0].seed, 0)
    }

    /// For the experiment with this `index` in a comparison.
    pub fn new(experiment: &'a Experiment, seed: u64, index: usize) -> Self {
        let seed = derive_seed(seed, index);
        let resampler = Resampler::new(&units(&experiment.data), experiment.rounds.len(), seed);
        let baselines = Baseline::all(experiment);
        let gap = resampler.bootstrap(&baselines[0].entrant.gaps());
        Self { experiment, resampler, baselines, gap }
    }

    /// The share of the gap that `entrant` closes beyond `other`, or beyond the single best.
    pub fn gap_closed(&self, entrant: &Entrant, other: Option<&Entrant>) -> Samples {
        let gains = other.map_or_else(|| entrant.gains_over_single_best(), |other| entrant.gains_over(other));
        self.resampler.bootstrap(&gains).share_of(&self.gap)
    }

    pub fn findings(&self) -> Findings {
        let entrants = &self.experiment.entrants;
        let margins = entrants.iter().map(|entrant| self.margins(entrant)).collect_vec();
        // To beat all baselines is one claim, whose p-value is the largest of theirs.
        let largest = |margins: &Vec<Margin>| margins.iter().map(|margin| margin.p_value).fold(0.0, f64::max);
        let p_values = holm(&margins.iter().map(largest).collect_vec());
        let mut selectors = itertools::izip!(entrants, margins, p_values)
            .map(|(entrant, margins, p_value)| self.standing(entrant, margins, p_value))
            .collect_vec();
        let tests = self.tests();
        self.compare_with_best(&mut selectors, &tests);
        Findings { setup: self.setup(), selectors, tests }
    }

    fn setup(&self) -> Setup {
        let Experiment { data, training, differences, rounds, .. } = self.experiment;
        Setup {
            scenario: training.name.clone(),
            test: differences.as_ref().map(|_| data.name.clone()),
            differences: differences.clone().unwrap_or_default(),
            objective: data.objective,
            algorithms: data.algorithms.len(),
            solvable: (0..data.len()).filter(|&row| data.is_solvable(row)).count(),
            folds: rounds[0].splits.len(),
            seeds: rounds.iter().map(|round| round.seed).collect(),
            groups: Some(data.groups.iter().unique().count()).filter(|&count| count > 0),
            baselines: self.baselines.clone(),
        }
    }

    /// The baselines that `entrant` must beat, each with its index.
    fn rivals(&self, entrant: &Entrant) -> Vec<(usize, &Baseline)> {
        self.baselines
            .iter()
            .enumerate()
            .filter(|(_, baseline)| baseline.is_rival_on(entrant.cores))
            .collect()
    }

    fn margins(&self, entrant: &Entrant) -> Vec<Margin> {
        let margin = |(_, baseline): (usize, &Baseline)| {
            let gains = match baseline.is_single_best() {
                true => entrant.gains_over_single_best(),
                false => entrant.gains_over(&baseline.entrant),
            };
            Margin::new(&baseline.name, &gains, &self.resampler)
        };
        self.rivals(entrant).into_iter().map(margin).collect()
    }

    fn standing(&self, entrant: &Entrant, margins: Vec<Margin>, p_value: f64) -> Standing {
        let data = &self.experiment.data;
        let rivals = self.rivals(entrant);
        let perfect = rivals.iter().position(|(_, baseline)| is_perfect(&baseline.entrant));
        let (verdict, deciding) = Verdict::of(&margins, p_value, perfect);
        let (rival, baseline) = rivals[deciding];
        let rival_name = match baseline.algorithms.iter().all(|chosen| chosen.share == 1.0) {
            true => {
                format!("{} ({})", baseline.name, baseline.algorithms.iter().map(|c| &c.algorithm).join(", "))
            }
            false => baseline.name.clone(),
        };
        let scores = entrant.scores(data);
        let by_seed = entrant.evaluations.iter().map(|evaluation| evaluation.scores.clone()).collect_vec();
        Standing {
            selector: entrant.name.clone(),
            gap: scores.gap_closed.and_then(|value| self.gap_closed(entrant, None).estimate(value)),
            scores,
            against_best: None,
            p_against_best: None,
            margins,
            p_value,
            verdict,
            rival,
            conclusion: verdict.sentence(&entrant.name, &rival_name),
            cores: entrant.cores,
            kept: entrant.kept.clone(),
            planned: entrant.planned(data),
            spread: Spread::of(&by_seed),
            by_seed,
            by_family: self.by_family(entrant),
        }
    }

    fn by_family(&self, entrant: &Entrant) -> Vec<FamilyScores> {
        let members = self.experiment.families.iter().zip(0..).into_group_map();
        let scores = members.into_iter().sorted().map(|(family, rows)| FamilyScores {
            family: family.clone(),
            scores: entrant.scores_on(&self.experiment.data, &rows),
        });
        scores.collect()
    }

    fn tests(&self) -> Vec<PairedTest> {
        let pairs = self.experiment.entrants.iter().tuple_combinations().collect_vec();
        let margin = |(first, second): &(&Entrant, &Entrant)| {
            Margin::new(&second.name, &first.gains_over(second), &self.resampler)
        };
        let margins: Vec<_> = pairs.par_iter().map(margin).collect();
        let corrected = holm(&margins.iter().map(|margin| margin.p_value).collect_vec());
        itertools::izip!(pairs, margins, corrected)
            .map(|((first, _), margin, corrected_p_value)| PairedTest {
                selector: first.name.clone(),
                margin,
                corrected_p_value,
            })
            .collect()
    }

    /// The best is known only afterwards, so the tests against it are corrected for all pairs.
    fn compare_with_best(&self, selectors: &mut [Standing], tests: &[PairedTest]) {
        let entrants = &self.experiment.entrants;
        let gaps = selectors.iter().map(|standing| standing.scores.gap_closed).collect_vec();
        let Some((best, best_gap)) = highest(&gaps) else { return };
        for (index, standing) in selectors.iter_mut().enumerate() {
            let Some(gap) = gaps[index] else { continue };
            let samples = self.gap_closed(&entrants[index], Some(&entrants[best]));
            standing.against_best = samples.estimate(gap - best_gap);
        }
        for ((first, second), test) in (0..entrants.len()).tuple_combinations().zip(tests) {
            if first == best || second == best {
                selectors[first + second - best].p_against_best = Some(test.corrected_p_value);
            }
        }
    }
}

impl Spread {
    fn of(by_seed: &[Scores]) -> Option<Self> {
        let gaps: Option<Array1<f64>> = by_seed.iter().map(|scores| scores.gap_closed).collect();
        (by_seed.len() > 1).then(|| Self {
            score: Array1::from_iter(by_seed.iter().map(|scores| scores.score)).std(1.0),
            gap_closed: gaps.map(|gaps| gaps.std(1.0)),
        })
    }
}

/// Whether no algorithm is better on any instance, whatever the unknown runs would do.
fn is_perfect(entrant: &Entrant) -> bool {
    entrant.evaluations.iter().all(|evaluation| {
        let mut losses = evaluation.losses.selector.iter().zip(&evaluation.losses.details);
        losses.all(|(&loss, detail)| loss <= detail.least_virtual_best)
    })
}

/// The index and value of the highest of `values`; of equals, the first.
pub(super) fn highest(values: &[Option<f64>]) -> Option<(usize, f64)> {
    let known = values.iter().enumerate().filter_map(|(index, value)| Some((index, (*value)?)));
    known.min_by(|a, b| b.1.total_cmp(&a.1))
}
