//! What is learned from and what is scored, for each seed.

use std::collections::BTreeMap;
use std::sync::Arc;

use itertools::Itertools;
use solvefolio_learn::derive_seed;
use solvefolio_scenario::names::Interner;
use solvefolio_scenario::{Dataset, Folds, Losses, Plan, Split};

use super::entrant::{Chosen, Contender, Entrant};
use super::transfer::Transfer;
use crate::evaluation::{by_row, each_split, plan_unseen};
use crate::{Error, Evaluation, Progress, best_subset, completed, quietly};

/// How often an experiment is repeated, and on which folds.
#[derive(Clone, Debug)]
pub struct Protocol {
    /// The first seed. The others follow it.
    pub seed: u64,
    /// How many seeds; at least one is used.
    pub seeds: usize,
    /// The repetition of cross-validation for all seeds. With none, they take the scenario's in turn.
    pub repetition: Option<usize>,
    /// Draw so many folds for each seed, whatever folds the scenario has.
    pub folds: Option<usize>,
}

impl Protocol {
    /// One seed, on the scenario's own folds.
    pub fn once(seed: u64) -> Self {
        Self { seed, seeds: 1, repetition: None, folds: None }
    }

    fn each_seed(&self) -> impl Iterator<Item = u64> {
        (0..self.seeds.max(1) as u64).map(|index| self.seed.wrapping_add(index))
    }

    fn folds(&self, data: &Dataset, index: usize, seed: u64) -> Result<Folds, Error> {
        Ok(match self.folds {
            Some(count) => Folds::drawn(data, count, seed.wrapping_add(self.repetition.unwrap_or(1) as u64))?,
            None => {
                let in_turn = index % data.given_folds.len().max(1) + 1;
                Folds::of(data, self.repetition.unwrap_or(in_turn), seed)?
            }
        })
    }
}

/// One seed's pass over the scored instances.
#[derive(Clone, Debug)]
pub struct Round {
    /// The seed.
    pub seed: u64,
    /// The fold of each scored instance; 1 for all on a test scenario.
    pub folds: Vec<u32>,
    /// Rows of the training data, and the rows of the scored data that are planned after learning from those.
    pub(super) splits: Vec<Split>,
    /// The seed of training in each split.
    seeds: Vec<u64>,
    /// For a number of cores and each split, the algorithms that do best side by side in training.
    pub(super) static_sets: BTreeMap<usize, Vec<Vec<usize>>>,
}

impl Round {
    fn cross_validation(seed: u64, folds: &Folds) -> Self {
        let splits = folds.splits();
        let seeds = (0..splits.len()).map(|fold| derive_seed(seed, fold)).collect();
        Self { seed, folds: folds.labels().into(), splits, seeds, static_sets: BTreeMap::new() }
    }

    /// Its policy is the very one that training a model with this seed gives.
    fn train_and_test(seed: u64, training: &Dataset, test: &Dataset) -> Self {
        let splits = vec![Split { train: (0..training.len()).collect(), test: (0..test.len()).collect() }];
        Self { seed, folds: vec![1; test.len()], splits, seeds: vec![seed], static_sets: BTreeMap::new() }
    }

    fn choose_static_sets(&self, training: &Dataset, cores: usize) -> Result<Vec<Vec<usize>>, Error> {
        // Otherwise the loss of a failure or of an unknown run depends on the other rows.
        let is_plain = training.objective.cutoff().is_some() && training.coverage().is_complete();
        each_split(training, &self.splits, &quietly, |fold, split| {
            if is_plain && cores == 1 {
                return Ok(vec![training.single_best(split.train.iter().copied())]);
            }
            let recorded = training.subset(&split.train);
            let train = completed(&recorded, self.seeds[fold])?;
            Ok(if cores == 1 { vec![train.single_best(0..train.len())] } else { best_subset(&train, cores) })
        })
    }

    /// For each scored instance, the item of its split.
    pub(super) fn spread<T: Clone>(&self, items: &[T]) -> Vec<T> {
        by_row(&self.splits, items.iter().map(|item| std::iter::repeat(item.clone())))
    }

    /// Plays `plans`, which has one for each row of `data`.
    pub(super) fn score(&self, data: &Dataset, plans: Vec<Plan>) -> Evaluation {
        let losses = Losses::against(data, &plans, &self.spread(&self.static_sets[&1].concat()));
        Evaluation { scores: losses.scores(data), plans, losses }
    }
}

/// Selectors on one scenario, all with the same splits and seeds.
#[derive(Clone, Debug)]
pub struct Experiment {
    /// What is scored.
    pub data: Arc<Dataset>,
    /// What is learned from: `data` itself under cross-validation.
    pub training: Arc<Dataset>,
    /// If `data` is a test scenario, a sentence for each thing that the two do not share.
    pub differences: Option<Vec<String>>,
    /// The family of each scored instance, for results per family. At first, the groups of `data`.
    pub families: Vec<String>,
    /// One for each seed.
    pub rounds: Vec<Round>,
    /// In the order in which they were run.
    pub entrants: Vec<Entrant>,
}

impl Experiment {
    /// Cross-validation on `data`.
    pub fn cross_validation(data: Arc<Dataset>, protocol: &Protocol) -> Result<Self, Error> {
        let seeded = protocol.each_seed().enumerate();
        let folds = seeded.map(|(index, seed)| Ok((seed, protocol.folds(&data, index, seed)?)));
        Self::on_folds(data.clone(), &folds.collect::<Result<Vec<_>, Error>>()?)
    }

    /// Cross-validation with these seeds, each on its folds. There must be at least one.
    pub fn on_folds(data: Arc<Dataset>, folds: &[(u64, Folds)]) -> Result<Self, Error> {
        let rounds = folds.iter().map(|(seed, folds)| Round::cross_validation(*seed, folds)).collect();
        Self::new(data.clone(), data, None, rounds)
    }

    /// Training on one scenario and scoring on another. Of `protocol`, only the seeds count.
    pub fn train_and_test(transfer: Transfer, protocol: &Protocol) -> Result<Self, Error> {
        let Transfer { training, test, differences } = transfer;
        let rounds = protocol.each_seed().map(|seed| Round::train_and_test(seed, &training, &test)).collect();
        Self::new(Arc::new(training), Arc::new(test), Some(differences), rounds)
    }

    fn new(
        training: Arc<Dataset>,
        data: Arc<Dataset>,
        differences: Option<Vec<String>>,
        rounds: Vec<Round>,
    ) -> Result<Self, Error> {
        let families = data.groups.clone();
        let mut experiment = Self { data, training, differences, families, rounds, entrants: Vec::new() };
        experiment.choose_static_sets(1)?;
        Ok(experiment)
    }

    /// Has each round choose its baselines for so many `cores`, unless it has them.
    pub(super) fn choose_static_sets(&mut self, cores: usize) -> Result<(), Error> {
        // The scored data may have more algorithms.
        let scored: Interner = self.data.algorithms.iter().collect();
        let columns = self.training.algorithms.iter().filter_map(|name| scored.get(name)).collect_vec();
        for round in self.rounds.iter_mut().filter(|round| !round.static_sets.contains_key(&cores)) {
            let mut sets = round.choose_static_sets(&self.training, cores)?;
            sets.iter_mut().flatten().for_each(|algorithm| *algorithm = columns[*algorithm]);
            round.static_sets.insert(cores, sets);
        }
        Ok(())
    }

    /// The same splits, with only these ascending `rows` scored, and no entrant.
    pub fn scoring_only(&self, rows: &[usize]) -> Self {
        let is_all = rows.len() == self.data.len();
        let mut rounds = self.rounds.clone();
        for round in &mut rounds {
            round.folds = rows.iter().map(|&row| round.folds[row]).collect();
            for split in &mut round.splits {
                split.test = split.test.iter().filter_map(|row| rows.binary_search(row).ok()).collect();
            }
        }
        Self {
            data: if is_all { self.data.clone() } else { Arc::new(self.data.subset(rows)) },
            training: self.training.clone(),
            differences: self.differences.clone(),
            families: rows.iter().filter_map(|&row| self.families.get(row).cloned()).collect(),
            rounds,
            entrants: Vec::new(),
        }
    }

    /// How often each selector is trained, which is how often it reports progress.
    pub fn fits(&self) -> usize {
        self.rounds.iter().map(|round| round.splits.len()).sum()
    }

    /// Trains and scores `contender`, and adds it to the entrants.
    pub fn run(&mut self, contender: &Contender, progress: Progress) -> Result<(), Error> {
        self.choose_static_sets(contender.selector.cores())?;
        let whole = |rows: &[usize], _| Ok((self.training.subset(rows), ()));
        let (entrant, _) = self.evaluate(contender, whole, progress)?;
        self.entrants.push(entrant);
        Ok(())
    }

    /// Adds plans from elsewhere, one for each scored instance, to the entrants.
    pub fn enter(&mut self, name: &str, plans: &[Plan]) -> Result<(), Error> {
        let entrant = self.entrant_of(name, plans);
        self.choose_static_sets(entrant.cores)?;
        self.entrants.push(entrant);
        Ok(())
    }

    pub(super) fn entrant_of(&self, name: &str, plans: &[Plan]) -> Entrant {
        Entrant {
            name: name.into(),
            config: None,
            cores: plans.iter().map(|plan| plan.cores.len()).fold(1, usize::max),
            kept: Vec::new(),
            evaluations: self.rounds.iter().map(|round| round.score(&self.data, plans.to_vec())).collect(),
        }
    }

    /// Scores `contender` when it learns from what `supply` makes of each split's training rows and seed. All
    /// else that `supply` gives is returned for each round and split.
    pub(super) fn evaluate<T: Send>(
        &self,
        contender: &Contender,
        supply: impl Fn(&[usize], u64) -> Result<(Dataset, T), Error> + Sync,
        progress: Progress,
    ) -> Result<(Entrant, Vec<Vec<T>>), Error> {
        let keep = contender.config.as_ref().and_then(|config| config.keep);
        let mut evaluations = Vec::new();
        let mut all_kept = Vec::new();
        let mut all_extras = Vec::new();
        for round in &self.rounds {
            let results = each_split(&self.training, &round.splits, progress, |fold, split| {
                let seed = round.seeds[fold];
                let (recorded, extra) = supply(&split.train, seed)?;
                let train = completed(&recorded, seed)?;
                let plans = plan_unseen(&*contender.selector, &train, &self.data, &split.test, seed)?;
                Ok((plans, keep.map(|size| best_subset(&train, size)), extra))
            })?;
            let (plans, kept, extras): (Vec<_>, Vec<_>, Vec<_>) = results.into_iter().multiunzip();
            evaluations.push(round.score(&self.data, by_row(&round.splits, plans)));
            all_kept.extend(kept.into_iter().flatten());
            all_extras.push(extras);
        }
        let entrant = Entrant {
            name: contender.name.clone(),
            config: contender.config.clone(),
            cores: contender.selector.cores(),
            kept: Chosen::among(&self.data, all_kept),
            evaluations,
        };
        Ok((entrant, all_extras))
    }
}
