//! Instances with their features and feature costs, but no runs: all that planning may look at.

use std::sync::Arc;

use itertools::Itertools;
use ndarray::{Array2, ArrayView1, Axis};

use crate::names::{Interner, Order, listed};
use crate::observations::pick_rows;
use crate::{Error, Feature, FeatureSchema, FeatureTable, Status};

/// Dense feature values and costs, one row per instance.
#[derive(Clone, Debug)]
pub struct Instances {
    /// The rows' names.
    pub names: Vec<String>,
    /// The columns.
    pub schema: Arc<FeatureSchema>,
    /// Shape (instances, features); NaN where a value is missing.
    pub values: Array2<f64>,
    /// Shape (instances, steps), in seconds.
    pub costs: Array2<f64>,
    /// Shape (instances, steps): whether the step solves the instance.
    pub presolved: Array2<bool>,
}

impl Instances {
    /// Lays out `table` for the subjects `names`, with rows, features and steps in the order of their names.
    ///
    /// A play computes features once, so of several repetitions the last stands for all.
    pub fn new(names: &[String], table: &FeatureTable) -> Self {
        let rows = Order::of(names);
        let features = Order::of(table.schema.features.iter().map(|feature| &feature.name));
        let steps = Order::of(table.schema.steps.iter().map(|step| &step.name));
        let mut values = Array2::from_elem((names.len(), features.old.len()), f64::NAN);
        let mut costs = Array2::zeros((names.len(), steps.old.len()));
        let mut presolved = Array2::from_elem(costs.dim(), false);
        let largest_cost =
            |step: usize| table.records.iter().map(|record| record.costs[step]).fold(0.0, f64::max);
        let largest_costs: Vec<_> = (0..steps.old.len()).map(largest_cost).collect();
        let markers = table.schema.missing_markers();
        for record in table.records.iter().sorted_by_key(|record| record.repetition) {
            let row = rows.new[record.subject];
            for (&column, &value) in features.new.iter().zip(&record.values) {
                values[[row, column]] = if markers.contains(&value) { f64::NAN } else { value };
            }
            for (step, &column) in steps.new.iter().enumerate() {
                presolved[[row, column]] = record.statuses[step] == Status::Presolved;
                costs[[row, column]] = match record.costs[step] {
                    cost if !cost.is_nan() => cost,
                    _ if record.statuses[step] == Status::Timeout => largest_costs[step],
                    _ => 0.0,
                };
            }
        }
        Self { names: rows.apply(names), schema: Arc::new(table.schema.sorted()), values, costs, presolved }
    }

    /// The number of instances.
    pub fn len(&self) -> usize {
        self.names.len()
    }

    /// Whether there is no instance.
    pub fn is_empty(&self) -> bool {
        self.names.is_empty()
    }

    /// The rows of those of `names` that are here, in that order.
    pub fn rows_of(&self, names: &[String]) -> Vec<usize> {
        let own: Interner = self.names.iter().collect();
        names.iter().filter_map(|name| own.get(name)).collect()
    }

    /// Tells whether an instance with a name and features is one of these. Names such as `1` recur by chance, so most
    /// of the features that both know must agree too, to the precision that a model keeps.
    pub fn recogniser(&self) -> impl Fn(&str, ArrayView1<f64>) -> bool {
        let rows: Interner = self.names.iter().collect();
        move |name, features| {
            rows.get(name).is_some_and(|row| {
                let pairs = self.values.row(row).into_iter().zip(features);
                let known = pairs.filter(|(a, b)| !a.is_nan() && !b.is_nan());
                let votes: isize = known.map(|(&a, &b)| if a as f32 == b as f32 { 1 } else { -1 }).sum();
                votes >= 0
            })
        }
    }

    /// A copy of these rows.
    pub fn subset(&self, rows: &[usize]) -> Self {
        // `select` would fill the table twice, and take as long as a fold of a simple selector.
        let values = self.values.as_standard_layout();
        let width = values.ncols();
        let values = pick_rows(values.as_slice().expect("stored by row"), width, rows);
        Self {
            names: rows.iter().map(|&row| self.names[row].clone()).collect(),
            schema: self.schema.clone(),
            values: Array2::from_shape_vec((rows.len(), width), values).expect("whole rows"),
            costs: self.costs.select(Axis(0), rows),
            presolved: self.presolved.select(Axis(0), rows),
        }
    }

    /// The same instances in the columns of another `schema`, with features, nominal levels and steps
    /// matched by name. Every feature of the `needed` steps must be there.
    pub fn conform(&self, schema: &Arc<FeatureSchema>, needed: &[usize]) -> Result<Self, Error> {
        let own = &self.schema;
        if let (Some(given), Some(wanted)) = (&own.extractor, &schema.extractor)
            && given != wanted
        {
            return Err(Error::Unusable(format!(
                "these features come from '{given}', but the model was trained on those of '{wanted}'"
            )));
        }
        let columns: Interner = own.features.iter().map(|feature| &feature.name).collect();
        let lower = own.features.iter().map(|feature| feature.name.to_lowercase()).zip(0..).into_group_map();
        let column_of = |name: &str| {
            columns.get(name).or_else(|| lower.get(&name.to_lowercase())?.iter().copied().exactly_one().ok())
        };
        let needed = schema.provided_by(needed).into_iter().map(|feature| &schema.features[feature].name);
        let missing: Vec<_> = needed.filter(|name| column_of(name).is_none()).collect();
        if !missing.is_empty() {
            return Err(Error::Unusable(format!(
                "the model needs features that are missing: {}",
                listed(&missing)
            )));
        }

        let source = |wanted: &Feature| {
            column_of(&wanted.name)
                .map(|column| Ok((column, Recoding::new(&own.features[column], wanted)?)))
                .transpose()
        };
        let sources: Vec<_> = schema.features.iter().map(source).collect::<Result<_, Error>>()?;
        let values = Array2::from_shape_fn((self.len(), sources.len()), |(row, feature)| {
            sources[feature]
                .as_ref()
                .map_or(f64::NAN, |(column, recoding)| recoding.apply(self.values[[row, *column]]))
        });

        let mut costs = Array2::zeros((self.len(), schema.steps.len()));
        let mut presolved = Array2::from_elem(costs.dim(), false);
        for (target, wanted) in schema.steps.iter().enumerate() {
            if let Some(step) = own.steps.iter().position(|step| step.name == wanted.name) {
                costs.column_mut(target).assign(&self.costs.column(step));
                presolved.column_mut(target).assign(&self.presolved.column(step));
            }
        }
        Ok(Self { names: self.names.clone(), schema: schema.clone(), values, costs, presolved })
    }
}

/// How the values of one feature become those of another with its name. A level that the other lacks is missing.
enum Recoding {
    Same,
    /// The new value of each level.
    OfLevels(Vec<f64>),
    /// Numbers stand for the levels that are spelled as they are.
    ToLevels(Interner),
}

impl Recoding {
    fn new(given: &Feature, wanted: &Feature) -> Result<Self, Error> {
        let levels: Interner = wanted.levels.iter().collect();
        let recode = |text: &String| match wanted.levels.is_empty() {
            true => text.parse().map_err(|_| {
                Error::Unusable(format!("feature '{}' must be a number, not '{text}'", wanted.name))
            }),
            false => Ok(Self::level(&levels, text)),
        };
        Ok(match (given.levels.is_empty(), wanted.levels.is_empty()) {
            (true, true) => Self::Same,
            (true, false) => Self::ToLevels(levels),
            (false, _) => Self::OfLevels(given.levels.iter().map(recode).try_collect()?),
        })
    }

    fn level(levels: &Interner, text: &str) -> f64 {
        levels.get(text).map_or(f64::NAN, |level| level as f64)
    }

    fn apply(&self, value: f64) -> f64 {
        match self {
            Self::OfLevels(new) if !value.is_nan() => new.get(value as usize).copied().unwrap_or(f64::NAN),
            Self::ToLevels(levels) if !value.is_nan() => Self::level(levels, &value.to_string()),
            _ => value,
        }
    }
}
