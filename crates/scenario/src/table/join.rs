//! Joining tables of runs and of features into a scenario.

use std::collections::HashMap;
use std::path::Path;

use itertools::Itertools;

use super::features::{self, FeatureSheets};
use super::folder;
use super::forms::suffixed;
use super::loaded::Loaded;
use super::role::{self, IDENTIFIERS, Role};
use super::roster::Roster;
use super::runs::{self, Casting, Goal, Missing};
use super::sheet::Sheet;
use crate::names::{bare, listed};
use crate::{Error, FeatureTable, Problem, Scenario};

/// The tables that make a scenario.
#[derive(Clone, Debug)]
pub struct Tables {
    /// The runs: a column per algorithm, or a row per run.
    pub performance: Sheet,
    /// What the numbers in `performance` are.
    pub goal: Goal,
    /// The column to score, where a table with a row per run has several.
    pub measure: Option<String>,
    /// A row per instance and a column per feature.
    pub features: Option<Sheet>,
    /// The seconds that computing each instance's features took.
    pub feature_costs: Option<Sheet>,
}

/// What else may go into a scenario beside its [`Tables`].
#[derive(Clone, Debug, Default)]
pub struct Extras {
    /// Further tables of runs. One that names no algorithm is of the algorithm that its file is named after.
    pub more_runs: Vec<Sheet>,
    /// A scenario whose features, steps and costs are taken in place of a table's.
    pub features_of: Option<Scenario>,
    /// What a missing run means. Without it such a run is unknown, unless it may as well be a timeout.
    pub missing: Option<Missing>,
}

impl Tables {
    /// Joins the tables on their instances. The scenario is named after the table of runs.
    pub fn join(&self) -> Result<Loaded, Error> {
        self.join_with(Extras::default())
    }

    /// As [`join`](Self::join), with more to go by.
    pub fn join_with(&self, extras: Extras) -> Result<Loaded, Error> {
        if self.goal.cutoff().is_some_and(|cutoff| !(cutoff > 0.0 && cutoff.is_finite())) {
            return Err(Error::Unusable("the cutoff must be a positive number".into()));
        }
        let mut loaded = Loaded::default();
        let described = self.described_instances(extras.features_of.as_ref());
        let casting = Casting {
            goal: self.goal,
            measure: self.measure.as_deref(),
            several: !extras.more_runs.is_empty(),
            has_features: &|name| described.get(name).is_some(),
        };
        let mut sheets = Vec::new();
        for sheet in [self.performance.clone()].into_iter().chain(extras.more_runs) {
            let mut sheet = suffixed::stack(&sheet, &self.goal.measure(None).name).unwrap_or(Ok(sheet))?;
            casting.cast(&mut sheet, &mut loaded.warnings)?;
            loaded.readings.push(sheet.reading());
            sheets.push(sheet);
        }
        let (runs, measure) = runs::read(&sheets, &casting, extras.missing, &mut loaded.warnings)?;
        let features = match extras.features_of {
            Some(other) => borrow_features(other, &runs.instances, &mut loaded.warnings)?,
            None => self.features(&sheets, &runs.instances, &mut loaded)?,
        };
        loaded.scenario = Scenario {
            name: runs::stem(self.performance.path()),
            instances: runs.instances.names,
            algorithms: runs.algorithms.names,
            measures: vec![measure],
            cutoff: self.goal.cutoff(),
            runs: runs.records,
            features,
            ..Scenario::default()
        };
        self.settle_algorithms(&sheets, extras.missing, &mut loaded)?;
        Ok(loaded)
    }

    /// Whatever the features may call their instances.
    fn described_instances(&self, other: Option<&Scenario>) -> Roster {
        let mut names = Roster::of(other.iter().flat_map(|other| &other.instances).map(String::as_str));
        if let Some(sheet) = &self.features {
            let named = [sheet.headed(Role::Instance.headings()), sheet.headed(IDENTIFIERS)].concat();
            let keys = sheet.instance_column().into_iter().chain(named).unique();
            keys.flat_map(|key| sheet.cells(key)).for_each(|name| _ = names.add(name));
        }
        names
    }

    fn features(&self, runs: &[Sheet], roster: &Roster, loaded: &mut Loaded) -> Result<FeatureTable, Error> {
        let combined = match &self.features {
            Some(values) => runs.iter().find(|runs| runs.path() == values.path()),
            None => runs.iter().find(|runs| !runs.assigned(Role::Feature).is_empty()),
        };
        let mut values = match (combined, &self.features, &self.feature_costs) {
            (Some(sheet), ..) => features::among_runs(sheet)?,
            (_, Some(values), _) => values.clone(),
            (.., Some(costs)) => return Err(costs.remark("feature costs need a table of features").into()),
            _ => return Ok(FeatureTable::default()),
        };
        if let Some(sheets) = folder::exported_features(&values, self.feature_costs.as_ref()) {
            return sheets?.read(roster, &mut loaded.warnings);
        }
        roster.claim_key(&mut values)?;
        leave_out_results(&mut values, runs, &mut loaded.warnings)?;
        features::cast(&mut values, &mut loaded.warnings);
        loaded.readings.extend(combined.is_none().then(|| values.reading()));
        FeatureSheets::loose(&values, self.feature_costs.as_ref(), roster)?.read(roster, &mut loaded.warnings)
    }

    /// Leaves out the virtual best and algorithms without a run, and says what becomes of missing runs.
    fn settle_algorithms(
        &self,
        sheets: &[Sheet],
        missing: Option<Missing>,
        loaded: &mut Loaded,
    ) -> Result<(), Error> {
        let Loaded { scenario, warnings, .. } = loaded;
        let mut kept = vec![missing == Some(Missing::Unsolved); scenario.algorithms.len()];
        scenario.runs.iter().for_each(|run| kept[run.algorithm] = true);
        // In a wide table, its column is there only if it was asked for.
        if sheets.iter().all(|sheet| !sheet.assigned(self.goal.role()).is_empty()) {
            let is_real = scenario.algorithms.iter().map(|name| !role::is_virtual_best(&bare(name)));
            kept.iter_mut().zip(is_real).for_each(|(kept, is_real)| *kept &= is_real);
        }
        if !kept.contains(&true) {
            return Err(self.performance.header_fault("no run has a value"));
        }
        if kept.contains(&false) {
            let names =
                kept.iter().positions(|kept| !kept).map(|index| &scenario.algorithms[index]).collect_vec();
            let why = "left out, as the virtual best or for lack of any run";
            warnings.push(self.performance.remark(format!("{why}: {}", listed(&names))));
            scenario.retain_algorithms(&kept);
        }
        let gaps = scenario.unknown_pairs();
        let Some(&(instance, algorithm)) = gaps.first() else { return Ok(()) };
        let counted_as = if missing == Some(Missing::Unsolved) { "unsolved" } else { "unknown" };
        warnings.push(self.performance.remark(format!(
            "{} of {} runs have no value and count as {counted_as}, such as '{}' on '{}'",
            gaps.len(),
            scenario.instances.len() * scenario.algorithms.len(),
            scenario.algorithms[algorithm],
            scenario.instances[instance]
        )));
        if missing == Some(Missing::Unsolved) {
            runs::fill_unsolved(scenario);
        }
        Ok(())
    }
}

/// No column is both a feature and an algorithm's results, or a selector would see what it is to predict.
fn leave_out_results(values: &mut Sheet, runs: &[Sheet], warnings: &mut Vec<Problem>) -> Result<(), Error> {
    values.split_by_prefix();
    let key = values.instance_column()?;
    let open: HashMap<_, _> =
        values.open_columns().into_iter().map(|column| (values.name(column), column)).collect();
    let mut copies = Vec::new();
    for sheet in runs {
        let theirs = [Role::Algorithm, Role::Time, Role::Score].map(|role| sheet.assigned(role)).concat();
        let namesakes =
            theirs.into_iter().filter_map(|column| Some((column, *open.get(sheet.name(column))?)));
        let namesakes = namesakes.collect_vec();
        if namesakes.is_empty() {
            continue;
        }
        let their_key = sheet.instance_column()?;
        let rows: HashMap<_, _> = sheet.rows().map(|row| (row.cell(their_key), row)).collect();
        let pairs = values.rows().filter_map(|own| Some((own, *rows.get(own.cell(key))?))).collect_vec();
        for (their, own) in namesakes {
            let equal = pairs.iter().filter(|(a, b)| a.content(own) == b.content(their)).count();
            copies.extend((2 * equal > pairs.len()).then_some(own));
        }
    }
    if !copies.is_empty() {
        let names = listed(&copies.iter().map(|&column| values.name(column)).collect_vec());
        if copies.len() == open.values().filter(|&&column| values.has_numbers(column)).count() {
            return Err(values.header_fault(features::both_roles(&names)));
        }
        warnings.push(values.remark(format!("results of runs are no features, and are left out: {names}")));
    }
    copies.into_iter().for_each(|column| values.assign(column, Role::Ignore));
    Ok(())
}

/// The features of `other`, for the instances of `roster`.
fn borrow_features(
    other: Scenario,
    roster: &Roster,
    warnings: &mut Vec<Problem>,
) -> Result<FeatureTable, Error> {
    let Scenario { name, instances, mut features, .. } = other;
    let remark = |message| Problem::new(Path::new(&name), None, message);
    let new = instances.iter().map(|name| roster.get(name)).collect_vec();
    features.renumber(&new);
    if features.records.is_empty() {
        return Err(remark(roster.mismatch(instances.first().map_or("", String::as_str))).into());
    }
    let strangers = new.iter().positions(Option::is_none).map(|index| &instances[index]).collect_vec();
    if !strangers.is_empty() {
        warnings.push(remark(format!("left out for lack of runs: {}", listed(&strangers))));
    }
    let absent = roster.absent(features.records.iter().map(|record| record.subject));
    warnings
        .extend(absent.map(|absent| remark(format!("kept with no features for lack of a row: {absent}"))));
    Ok(features)
}

/// Reads instances that are only to be predicted: a row for each, and a column per feature.
pub fn read_features(path: &Path) -> Result<Scenario, Error> {
    features_only(&Sheet::read(path)?)
}

/// Like [`read_features`], for a table that is already read.
pub fn features_only(sheet: &Sheet) -> Result<Scenario, Error> {
    let mut values = sheet.clone();
    let key = features::unique_key(sheet)?;
    values.assign(key, Role::Instance);
    let roster = Roster::of(sheet.cells(key));
    let features = FeatureSheets::uncharged(&values)?.read(&roster, &mut Vec::new())?;
    Ok(Scenario { name: runs::stem(sheet.path()), instances: roster.names, features, ..Scenario::default() })
}
