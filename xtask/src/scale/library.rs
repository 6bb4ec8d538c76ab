//! The counterparts of `train`, `predict`, `evaluate` and `features` in Rust and Python, on the same files.

use std::path::Path;

use anyhow::{Result, bail};
use solvefolio::{Config, Dataset, Instances, Model, Scoring, table};
use solvefolio_sat::{Extractor, feature_schema};

/// `frames` and `predict` take data frames, as Python's users would give them.
pub const IN_PYTHON: &str = "import sys, pandas, solvefolio as sf
match sys.argv[1]:
    case 'train': sf.Selector().fit(sf.Scenario.load('aslib')).save('out-model')
    case 'frames': sf.Scenario(*(pandas.read_csv(name, index_col=0) for name in ['runs.csv', 'features.csv']), cutoff=100)
    case 'predict': sf.Selector.load('model').plan(pandas.read_csv('features.csv', index_col=0))
    case 'evaluate': sf.evaluate('aslib')
    case 'features': sf.sat_features(['formula.cnf'], ['base'])
    case other: sys.exit(other)";

pub fn in_rust(job: &str) -> Result<()> {
    let data = || anyhow::Ok(Dataset::new(&solvefolio::load("aslib")?.scenario, &Scoring::default())?);
    match job {
        "train" => std::fs::write("out-model", Model::train(&data()?, &Config::default(), 1)?.to_bytes()?)?,
        "predict" => {
            let new = table::read_features(Path::new("features.csv"))?;
            let instances = Instances::new(&new.instances, &new.features);
            drop(new);
            let model = Model::from_bytes(&std::fs::read("model")?)?;
            model.plan(&instances, &model.resources())?;
        }
        "evaluate" => _ = solvefolio::evaluate(&data()?, &Config::default(), 1)?,
        "features" => {
            Extractor::new(Path::new("formula.cnf")).record(&feature_schema(&["base"])?, 0, None)?;
        }
        _ => bail!("no job '{job}'"),
    }
    Ok(())
}
