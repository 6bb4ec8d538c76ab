//! Scenarios from CSV tables and back, and plans as JSON schedules.

mod cell;
mod column;
mod description;
mod features;
mod folder;
mod folds;
mod layout;
mod lines;
mod role;
mod roster;
mod runs;
mod schedules;
mod sheet;
mod status;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use self::column::Column;
use self::features::FeatureSheets;
pub use self::folder::{folder_files, is_folder, read_folder, write_folder};
pub use self::folds::assign_folds;
pub use self::runs::Goal;
use self::runs::Runs;
pub use self::schedules::{read_schedules, write_schedules};
pub use self::sheet::Sheet;
use crate::{Error, FeatureTable, Problem, Scenario};

/// A scenario, and what its user should know about how it was read.
#[derive(Clone, Debug)]
pub struct Loaded {
    /// What was read.
    pub scenario: Scenario,
    /// Such as instances that one table has and another lacks.
    pub warnings: Vec<Problem>,
}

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

impl Tables {
    /// Joins the tables on their instances. The scenario is named after the table of runs.
    pub fn join(&self) -> Result<Loaded, Error> {
        if self.goal.cutoff().is_some_and(|cutoff| !(cutoff > 0.0 && cutoff.is_finite())) {
            return Err(Error::Unusable("the cutoff must be a positive number".into()));
        }
        let mut warnings = Vec::new();
        let runs = Runs::read(&self.performance, self.goal, self.measure.as_deref(), &mut warnings)?;
        let features = match (&self.features, &self.feature_costs) {
            (Some(values), costs) => {
                let accounts = features::split_accounts(values)?;
                let sheets = match (&accounts, costs) {
                    (Some([values, costs, statuses]), None) => FeatureSheets {
                        statuses: Some(statuses),
                        ..FeatureSheets::of_instances(values, Some(costs))
                    },
                    (Some(_), Some(costs)) => {
                        return Err(costs.remark("the table of features has their costs already").into());
                    }
                    (None, costs) => FeatureSheets::of_instances(values, costs.as_ref()),
                };
                let schema = sheets.schema(sheets.informative_features(&mut warnings)?)?;
                sheets.read(schema, &runs.instances, &mut warnings)?
            }
            (None, Some(costs)) => return Err(costs.remark("feature costs need a table of features").into()),
            (None, None) => FeatureTable::default(),
        };
        let scenario = Scenario {
            name: stem(&self.performance),
            instances: runs.instances.names,
            algorithms: runs.algorithms.names,
            measures: runs.measures,
            cutoff: self.goal.cutoff(),
            runs: runs.records,
            features,
            ..Scenario::default()
        };
        Ok(Loaded { scenario, warnings })
    }
}

/// Reads instances that are only to be predicted: a row for each, and a column per feature.
pub fn read_features(path: &Path) -> Result<Scenario, Error> {
    features_only(&Sheet::read(path)?)
}

/// Like [`read_features`], for a table that is already read.
pub fn features_only(sheet: &Sheet) -> Result<Scenario, Error> {
    let sheets = FeatureSheets::of_instances(sheet, None);
    let roster = sheets.roster()?;
    let features = sheets.read(sheets.schema(sheets.features()?)?, &roster, &mut Vec::new())?;
    Ok(Scenario { name: stem(sheet), instances: roster.names, features, ..Scenario::default() })
}

fn stem(sheet: &Sheet) -> String {
    sheet.path().file_stem().unwrap_or_default().to_string_lossy().into()
}

fn parse_json<'a, T: serde::Deserialize<'a>>(path: &Path, text: &'a str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| Problem::new(path, error.line(), error.to_string()).into())
}
