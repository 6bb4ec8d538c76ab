//! The features of some instances, as a table and as JSON.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};
use solvefolio_scenario::table::as_text;
use solvefolio_scenario::{FeatureRecord, FeatureTable};

/// The result of [`features`](super::features).
#[derive(Clone, Debug, Default)]
pub struct FeaturesResult {
    /// The names of the files that could be read.
    pub instances: Vec<String>,
    /// For each, whether it is a satisfiable formula, if a step found out.
    pub satisfiable: Vec<Option<bool>>,
    /// The features' names, and a record for each instance. A missing value is NaN.
    pub table: FeatureTable,
    /// What is wrong with each of the other files.
    pub errors: Vec<String>,
}

impl FeaturesResult {
    /// Writes a row per instance. The last column names the extractor, so that `predict` can tell whose values
    /// these are.
    pub fn write_csv(&self, costs: bool, out: &mut dyn Write) -> io::Result<()> {
        let schema = &self.table.schema;
        let steps = if costs { &schema.steps[..] } else { &[] };
        let mut header = vec!["instance".to_owned()];
        header.extend(schema.features.iter().map(|feature| as_text(&feature.name).into()));
        header.extend(
            steps.iter().flat_map(|step| ["cost", "status"].map(|kind| format!("{}-{kind}", step.name))),
        );
        header.push("extractor".into());

        let mut table = csv::Writer::from_writer(Vec::new());
        table.write_record(header)?;
        for record in &self.table.records {
            let mut row = vec![as_text(&self.instances[record.subject]).into_owned()];
            row.extend(record.values.iter().map(number));
            for step in 0..steps.len() {
                row.extend([format!("{:.6}", record.costs[step]), record.statuses[step].to_string()]);
            }
            row.push(as_text(schema.extractor.as_deref().unwrap_or_default()).into());
            table.write_record(row)?;
        }
        out.write_all(&table.into_inner().map_err(|failure| failure.into_error())?)
    }

    fn as_json(&self, record: &FeatureRecord) -> Value {
        let schema = &self.table.schema;
        let values = schema.features.iter().zip(&record.values);
        let features: Map<_, _> =
            values.map(|(feature, value)| (feature.name.clone(), json!(value))).collect();
        let mut steps = Map::new();
        for (index, step) in schema.steps.iter().enumerate() {
            steps.insert(
                step.name.clone(),
                json!({"status": record.statuses[index], "seconds": record.costs[index]}),
            );
        }
        json!({
            "instance": self.instances[record.subject],
            "satisfiable": self.satisfiable[record.subject],
            "steps": steps,
            "features": features,
        })
    }
}

impl Serialize for FeaturesResult {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut result = json!({"extractor": self.table.schema.extractor, "errors": self.errors});
        result["instances"] = self.table.records.iter().map(|record| self.as_json(record)).collect();
        result.serialize(serializer)
    }
}

/// The shortest text that reads back as the same value.
fn number(value: &f64) -> String {
    if value.is_normal() && value.abs() < 1e-5 { format!("{value:e}") } else { value.to_string() }
}
