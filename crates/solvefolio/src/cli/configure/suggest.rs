//! `configure suggest`: a configuration for each new instance.

use std::path::PathBuf;

use anyhow::Result;
use itertools::Itertools;
use rayon::prelude::*;
use solvefolio_configure::Suggester;
use solvefolio_run::{Portfolio, find_instances};

use super::findings::Spelled;
use crate::cli::{Global, output};

#[derive(clap::Args)]
pub struct Arguments {
    /// A model from `configure per-instance`
    model: PathBuf,
    /// Instance files, or folders of them. With several, each line starts with the file and a tab
    #[arg(required = true)]
    instances: Vec<PathBuf>,
    /// The portfolio file with the feature command, if the model was trained with one
    #[arg(long, value_name = "FILE")]
    portfolio: Option<PathBuf>,
}

impl Arguments {
    pub fn run(&self, global: &Global) -> Result<()> {
        let suggester = Suggester::read(&self.model)?;
        let setting =
            self.portfolio.as_deref().map_or_else(|| Ok(suggester.plain_setting()), Portfolio::read)?;
        let files =
            find_instances(&self.instances, &setting.domain)?.into_iter().map(|file| file.path).collect_vec();
        let features = output::busy("features", || suggester.measure(&setting, &files))?;
        let suggest = |(row, file): (usize, &PathBuf)| {
            Spelled::new(
                &file.to_string_lossy(),
                suggester.parameters(),
                &suggester.suggest(&features, row, global.seed),
            )
        };
        let suggestions: Vec<_> =
            output::busy("choosing", || files.par_iter().enumerate().map(suggest).collect());
        Ok(match &suggestions[..] {
            all if global.json => return output::print_json(&all),
            [only] => output::print(only.line()),
            all => all.iter().try_for_each(|one| output::print(format_args!("{}\t{}", one.name, one.line()))),
        }?)
    }
}
