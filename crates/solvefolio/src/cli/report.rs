//! `report`: one self-contained HTML page.

use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use solvefolio_report::Study;
use solvefolio_scenario::{Error, files};
use solvefolio_select::Entry;

use crate::cli::compare::Contenders;
use crate::cli::evaluate::FoldArgs;
use crate::cli::source::Sources;
use crate::cli::{Global, output};

/// Evaluated unless others are asked for.
const USUAL_SELECTORS: [&str; 3] = ["default", "regression", "knn"];

/// Write one HTML page on whether selection pays, and on solvers, features and instances
#[derive(clap::Args)]
#[command(after_help = "Examples:
  solvefolio report demo -o report.html
  solvefolio report --performance results.csv --cutoff 5000 -o solvers.html --export figures
  solvefolio report SAT11-HAND SAT11-INDU SAT11-RAND --selectors default,sunny,isac -o sat11.html

Without --selectors, it evaluates default, regression and knn; the answer is about the first. Without
features, it evaluates none and analyses the solvers.")]
pub struct Report {
    #[command(flatten)]
    sources: Sources,
    /// The page to write
    #[arg(short, long, value_name = "FILE", default_value = "report.html")]
    output: PathBuf,
    /// Also write each plot as SVG, and each table as CSV, Markdown and LaTeX, into this folder
    #[arg(long, value_name = "DIR")]
    export: Option<PathBuf>,
    #[command(flatten)]
    folds: FoldArgs,
    #[command(flatten)]
    contenders: Contenders,
}

impl Report {
    pub fn run(self, global: &Global) -> Result<()> {
        self.sources.check_output(&self.output)?;
        let selectors = self.contenders.configs(&USUAL_SELECTORS)?;
        let mut studies = Vec::new();
        for scenario in self.sources.scenarios()? {
            let mut study =
                output::busy("studying the runs", || Study::new(&scenario, &self.sources.scoring()))?;
            for (name, config) in &selectors {
                if study.has_features() && Entry::named(&config.selector)?.about.applies_to(study.data()) {
                    let folds = self.folds.folds(study.data(), global)?;
                    let bar = output::progress(format!("{} {name}", scenario.name), folds.splits().len());
                    study.evaluate(name, config, &folds, global.seed, &output::ticking(&bar))?;
                }
            }
            studies.push(study);
        }

        let report = output::busy("analysing", || solvefolio_report::Report::new(&studies, global.seed))?;
        let mut pages = vec![(self.output.clone(), report.html())];
        if let Some(folder) = &self.export {
            pages.extend(report.files().into_iter().map(|(name, text)| (folder.join(name), text)));
            pages.iter().try_for_each(|(path, _)| self.sources.check_output(path))?;
            std::fs::create_dir_all(folder).map_err(Error::io(folder))?;
        }
        for (path, text) in &pages {
            files::write_atomically(path, |out| out.write_all(text.as_bytes()))?;
        }
        let page = self.output.display().to_string();
        if global.json {
            return output::print_json(&json!({"report": page, "verdicts": report.verdicts()}));
        }
        Ok(output::print(format_args!("{}\n\nThe report is in {page}.", report.verdicts().join("\n")))?)
    }
}
