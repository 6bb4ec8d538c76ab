//! Bringing a training scenario and a test scenario into the same terms.

use std::collections::HashMap;
use std::sync::Arc;

use itertools::Itertools;
use solvefolio_scenario::names::{Interner, listed};
use solvefolio_scenario::{Dataset, Error, FeatureSchema, Objective};

/// Two scenarios with the same algorithms and features, under the names that the test scenario has for them.
///
/// The test scenario keeps its feature steps, costs and cutoff, so plans are scored by its rules.
#[derive(Clone, Debug)]
pub struct Transfer {
    /// What is learned from.
    pub training: Dataset,
    /// What is scored.
    pub test: Dataset,
    /// A sentence for each thing that they do not share.
    pub differences: Vec<String>,
}

impl Transfer {
    /// Matches algorithms, features and steps by name, or by a pair of `aliases` in either order. An instance
    /// of the test scenario is left out of training.
    pub fn new(training: &Dataset, test: &Dataset, aliases: &[[String; 2]]) -> Result<Self, Error> {
        let (training, mut differences) = match_algorithms(training, test, aliases, "are left out")?;
        let trained: Interner = training.algorithms.iter().collect();
        let shared = test.algorithms.iter().positions(|name| trained.get(name).is_some()).collect_vec();
        differences.extend(one_sided_extractor(&training, test));
        let mut transfer = Self { training, test: test.with_algorithms(&shared), differences };
        transfer.match_features(aliases)?;
        transfer.leave_out_test_instances()?;
        Ok(transfer)
    }

    /// For plans from elsewhere, where training only chooses the baselines. The test scenario stays whole, and
    /// may have more algorithms.
    pub fn for_baselines(training: &Dataset, test: &Dataset, aliases: &[[String; 2]]) -> Result<Self, Error> {
        let (training, differences) = match_algorithms(training, test, aliases, "cannot be the single best")?;
        Ok(Self { training, test: test.clone(), differences })
    }

    fn match_features(&mut self, aliases: &[[String; 2]]) -> Result<(), Error> {
        let mut own = FeatureSchema::clone(&self.training.instances.schema);
        let mut shared = FeatureSchema::clone(&self.test.instances.schema);
        let [own_features, test_features] = [&own, &shared]
            .map(|schema| schema.features.iter().map(|feature| feature.name.clone()).collect_vec());
        let [own_steps, test_steps] =
            [&own, &shared].map(|schema| schema.steps.iter().map(|step| step.name.clone()).collect_vec());
        let own_features = renamed(&own_features, &test_features, aliases)?;
        let own_steps = renamed(&own_steps, &test_steps, aliases)?;
        own.features.iter_mut().zip(&own_features).for_each(|(feature, name)| feature.name = name.clone());
        own.steps.iter_mut().zip(&own_steps).for_each(|(step, name)| step.name = name.clone());

        let columns: Interner = own_features.iter().collect();
        if !own_features.is_empty() && test_features.iter().all(|name| columns.get(name).is_none()) {
            return Err(Error::Unusable(format!(
                "{} and {} share no feature; give those of the test scenario, or pair their names with --aliases",
                self.training.name, self.test.name
            )));
        }
        // Nominal levels are numbered as in training, and only the extractor of training will do.
        for feature in &mut shared.features {
            if let Some(column) = columns.get(&feature.name) {
                feature.levels = own.features[column].levels.clone();
            }
        }
        shared.extractor = own.extractor.clone();
        let shared = Arc::new(shared);
        self.training.instances.schema = Arc::new(own);
        self.training.instances = self.training.instances.conform(&shared, &[])?;
        self.test.instances = self.test.instances.conform(&shared, &[])?;
        self.differences.extend(unshared("features", "are not used", &own_features, &test_features));
        self.differences.extend(unshared(
            "feature steps",
            "count as free in training",
            &own_steps,
            &test_steps,
        ));
        Ok(())
    }

    fn leave_out_test_instances(&mut self) -> Result<(), Error> {
        let training = &self.training.instances;
        let is_in_test = self.test.instances.recogniser();
        let is_tested = |&row: &usize| is_in_test(&training.names[row], training.values.row(row));
        let (tested, others): (Vec<_>, Vec<_>) = (0..training.len()).partition(is_tested);
        if others.is_empty() {
            return Err(Error::Unusable(format!(
                "every instance of {} is also in the test scenario, so none is left to learn from; without --test, it is cross-validated",
                self.training.name
            )));
        }
        if !tested.is_empty() {
            let names = tested.iter().map(|&row| &training.names[row]).collect_vec();
            self.differences.push(format!("instances in both are left out of training: {}", listed(&names)));
            self.training = self.training.subset(&others);
        }
        Ok(())
    }
}

/// `training` with only the algorithms of `test`, under their names and in their order there, and the differences.
/// `consequence` says what becomes of the others.
fn match_algorithms(
    training: &Dataset,
    test: &Dataset,
    aliases: &[[String; 2]],
    consequence: &str,
) -> Result<(Dataset, Vec<String>), Error> {
    let mut differences = objective_differences(training, test)?;
    let own = renamed(&training.algorithms, &test.algorithms, aliases)?;
    let known: Interner = own.iter().collect();
    let columns = test.algorithms.iter().filter_map(|name| known.get(name)).collect_vec();
    if columns.is_empty() {
        return Err(Error::Unusable(format!(
            "{} and {} share no algorithm: the one has {}, and the other {}; pair their names with --aliases",
            training.name,
            test.name,
            listed(&training.algorithms),
            listed(&test.algorithms)
        )));
    }
    differences.extend(unshared("algorithms", consequence, &own, &test.algorithms));
    let mut shared = training.with_algorithms(&columns);
    shared.algorithms = columns.iter().map(|&column| own[column].clone()).collect();
    Ok((shared, differences))
}

/// Two extractors that are both named, and differ, are refused when the features are matched.
fn one_sided_extractor(training: &Dataset, test: &Dataset) -> Option<String> {
    let extractor =
        training.instances.schema.extractor.as_ref().xor(test.instances.schema.extractor.as_ref())?;
    Some(format!(
        "only one of the two says that its features come from '{extractor}'; the other's are taken to"
    ))
}

fn objective_differences(training: &Dataset, test: &Dataset) -> Result<Vec<String>, Error> {
    match (training.objective, test.objective) {
        (own, other) if own == other => Ok(Vec::new()),
        (Objective::Runtime { cutoff: own, .. }, Objective::Runtime { cutoff, .. }) => {
            Ok(vec![format!("the cutoff is {own} s in training, and {cutoff} s in the test")])
        }
        _ => Err(Error::Unusable(format!(
            "{} and {} must both hold runtimes, or both a measure to maximise, or both one to minimise",
            training.name, test.name
        ))),
    }
}

/// Each of `names`, or its alias among `wanted` if it has one.
fn renamed(names: &[String], wanted: &[String], aliases: &[[String; 2]]) -> Result<Vec<String>, Error> {
    let wanted: Interner = wanted.iter().collect();
    // The order as given comes last, and so wins where both orders fit.
    let pairs = aliases.iter().map(|[a, b]| (b, a)).chain(aliases.iter().map(|[a, b]| (a, b)));
    let others: HashMap<_, _> = pairs.filter(|(_, other)| wanted.get(other).is_some()).collect();
    let renamed = names.iter().map(|name| others.get(name).copied().unwrap_or(name).clone()).collect_vec();
    match renamed.iter().duplicates().next() {
        Some(name) => Err(Error::Unusable(format!("the aliases pair '{name}' with two names"))),
        None => Ok(renamed),
    }
}

/// A sentence for the things of a `kind` that only training has, and one for those that only the test has.
fn unshared(kind: &str, consequence: &str, training: &[String], test: &[String]) -> Vec<String> {
    let sides = [("training", training, test), ("the test", test, training)];
    let sentence = |(side, names, others): (&str, &[String], &[String])| {
        let others: Interner = others.iter().collect();
        let only = names.iter().filter(|name| others.get(name).is_none()).collect_vec();
        (!only.is_empty()).then(|| format!("{kind} only in {side} {consequence}: {}", listed(&only)))
    };
    sides.into_iter().filter_map(sentence).collect()
}
