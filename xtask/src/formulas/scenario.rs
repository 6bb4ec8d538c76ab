//! Measuring the scenario that the binary embeds.

use std::path::{Path, PathBuf};

use anyhow::Result;
use solvefolio_scenario::aslib;

use super::generators::write_suite;
use crate::support::root;
use crate::workbench::Workbench;

const CUTOFF: &str = "2";
const SOLVERS: [&str; 4] = ["builtin-cadical", "builtin-batsat", "builtin-varisat", "builtin-probsat"];
const STEPS: &str = "diameter,propagation,search-space,saps,gsat,learning,survey,lp,bytes";

/// Measure the built-in solvers on generated formulas, and replace the embedded scenario
#[derive(clap::Args)]
pub struct Measure {
    /// Runs at once
    #[arg(long, default_value_t = 1)]
    threads: usize,
}

/// Where the embedded scenario lies.
pub fn folder() -> PathBuf {
    root().join("crates/solvefolio/data/demo")
}

/// Writes the scenario's formulas. Their paths below `folder` are its instance names.
pub fn write_formulas(folder: &Path) -> Result<Vec<PathBuf>> {
    write_suite(folder, 40, 0.0..0.85, 1)
}

impl Measure {
    pub fn run(self) -> Result<()> {
        let bench = Workbench::open("scenario")?;
        write_formulas(&bench.folder.join("formulas"))?;
        let options = format!("--name demo --steps {STEPS} --cutoff {CUTOFF} --threads {}", self.threads);
        Ok(aslib::write(&bench.collect(&SOLVERS, "runs", &options)?, &folder())?)
    }
}

#[cfg(test)]
mod tests {
    use solvefolio::library::DEMO_SCENARIO;
    use solvefolio_sat::Extractor;

    use super::*;

    #[test]
    fn every_file_is_embedded_and_its_features_are_still_those_of_its_formulas() {
        assert_eq!(folder().read_dir().unwrap().count(), DEMO_SCENARIO.len());
        let scenario = aslib::read(&folder()).unwrap();
        let formulas = tempfile::tempdir().unwrap();
        assert_eq!(write_formulas(formulas.path()).unwrap().len(), scenario.instances.len());
        let schema = &scenario.features.schema;
        for stored in scenario.features.records.iter().step_by(13) {
            let name = &scenario.instances[stored.subject];
            let (fresh, _) = Extractor::new(&formulas.path().join(name)).record(schema, 0, None).unwrap();
            assert_eq!(fresh.statuses, stored.statuses, "{name}");
            for ((feature, fresh), stored) in schema.features.iter().zip(fresh.values).zip(&stored.values) {
                let same =
                    (fresh - stored).abs() <= 1e-6 * fresh.abs() || (fresh.is_nan() && stored.is_nan());
                assert!(same, "{} of {name} is now {fresh}, not {stored}", feature.name);
            }
        }
    }
}
