//! Selection from raw files beside selection from SAT features, on the embedded scenario.

use anyhow::Result;
use itertools::Itertools;
use solvefolio_sat::{Extractor, feature_schema};
use solvefolio_scenario::{Dataset, FeatureStep, Folds, Scenario, Scoring, aslib};
use solvefolio_select::{Config, cross_validate, quietly};

use super::scenario;
use crate::support::{print_header, print_row};

/// What is looked at, the selector, and its steps.
const ROWS: &[(&str, &str, &[&str])] = &[
    ("Nothing", "single-best", &[]),
    ("Nothing", "schedule", &[]),
    ("Pixels", "image", &[]),
    ("Bytes and tokens", "regression", &["bytes"]),
    ("Bytes and tokens", "default", &["bytes"]),
    ("SAT counts", "regression", &["base"]),
    ("SAT counts", "default", &["base"]),
    ("SAT counts and probes", "regression", &[]),
    ("SAT counts and probes", "default", &[]),
];

/// Cross-validate selection from pixels, bytes and SAT features
#[derive(clap::Args)]
pub struct BenchRaw {
    /// Means are over the seeds from 1 to this
    #[arg(long, default_value_t = 3)]
    seeds: u64,
}

impl BenchRaw {
    pub fn run(self) -> Result<()> {
        let mut scenario = aslib::read(&scenario::folder())?;
        add_images(&mut scenario)?;
        let data = Dataset::new(&scenario, &Scoring::default())?;
        let folds = Folds::of(&data, 1, 1)?;
        print_header(&["Features", "Selector", "PAR10 (s)", "Solved", "Gap closed", "Range over seeds"]);
        for &(features, selector, steps) in ROWS {
            let steps = (!steps.is_empty()).then(|| steps.iter().map(|&step| step.into()).collect());
            let config = Config { steps, ..Config::named(selector) };
            let evaluate =
                |seed| cross_validate(&data, &config, &folds, seed, &quietly).map(|run| run.scores);
            let runs: Vec<_> = (1..=self.seeds).map(evaluate).try_collect()?;
            let mean = |values: Vec<f64>| values.iter().sum::<f64>() / values.len() as f64;
            let gaps = runs.iter().filter_map(|run| run.gap_closed).collect_vec();
            let (low, high) = gaps.iter().copied().minmax().into_option().unwrap_or_default();
            print_row(&[
                features.into(),
                format!("`{selector}`"),
                format!("{:.3}", mean(runs.iter().map(|run| run.score).collect())),
                format!("{:.1}", mean(runs.iter().filter_map(|run| run.solved).collect())),
                format!("{:.2}", mean(gaps)),
                format!("{low:.2} to {high:.2}"),
            ]);
        }
        Ok(())
    }
}

/// The pixels are too many to store, so they are computed from the formulas, written again from their seeds.
fn add_images(scenario: &mut Scenario) -> Result<()> {
    let folder = tempfile::tempdir()?;
    scenario::write_formulas(folder.path())?;
    let image = feature_schema(&["image"])?;
    for record in &mut scenario.features.records {
        let path = folder.path().join(&scenario.instances[record.subject]);
        let computed = Extractor::new(&path).compute(&image, 0, None)?;
        record.values.extend(computed.values);
        record.statuses.push(computed.status);
        record.costs.push(computed.seconds);
    }
    let schema = &mut scenario.features.schema;
    let start = schema.features.len();
    schema.features.extend(image.features);
    let provides = (start..schema.features.len()).collect();
    schema.steps.push(FeatureStep { name: "image".into(), provides, requires: Vec::new(), default: false });
    Ok(())
}
