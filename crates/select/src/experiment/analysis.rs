//! From the losses of an experiment to its findings.

use itertools::Itertools;
use ndarray::Array1;
use rayon::prelude::*;
use solvefolio_learn::derive_seed;
use solvefolio_scenario::{Scores, units};

use super::baselines::Baseline;
use super::entrant::Entrant;
use super::findings::{FamilyScores, Findings, PairedTest, Setup, Spread, Standing};
use super::resampling::{Resampler, Samples, holm};
use super::rounds::Experiment;
use super::verdict::{Margin, Verdict};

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
