//! `train`: fits a selector on all instances and saves it.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use serde_json::json;
use solvefolio_scenario::{files, names};
use solvefolio_select::Model;

use crate::cli::settings::SelectorArgs;
use crate::cli::source::Source;
use crate::cli::{Global, output};

/// Fit a selector on all instances and save the model
#[derive(clap::Args)]
#[command(after_help = "Example:\n  solvefolio train demo -o demo.model")]
pub struct Train {
    #[command(flatten)]
    source: Source,
    /// The model file to write
    #[arg(short, long, value_name = "MODEL")]
    output: PathBuf,
    #[command(flatten)]
    selector: SelectorArgs,
}

impl Train {
    pub fn run(self, global: &Global) -> Result<()> {
        let config = self.selector.config()?;
        self.source.check_output(&self.output)?;
        let data = self.source.dataset()?;
        let model = output::busy("training", || Model::train(&data, &config, global.seed))?;
        let instances = data.len();
        output::busy("writing", || {
            drop(data);
            let bytes = model.to_bytes()?;
            anyhow::Ok(files::write_atomically(&self.output, |out| out.write_all(&bytes))?)
        })?;

        let steps = model.steps().into_iter().map(|step| &model.schema.steps[step].name).collect_vec();
        let (path, selector) = (self.output.to_string_lossy(), &config.selector);
        if global.json {
            let algorithms = &model.algorithms;
            return output::print_json(&json!({
                "model": path, "selector": selector, "instances": instances, "algorithms": algorithms, "steps": steps,
            }));
        }
        let steps = if steps.is_empty() {
            "no features".into()
        } else {
            format!("the feature steps {}", names::listed(&steps))
        };
        Ok(output::print(format_args!(
            "Wrote {path}: '{selector}', trained on {instances} instances. It uses {steps}."
        ))?)
    }
}
