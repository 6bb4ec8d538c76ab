//! The former interface, until the fuzz target has moved.
#![allow(missing_docs)]

use std::path::Path;

pub use super::ScenarioLayout as Layout;
use super::{Collection, Terms};
use crate::{Error, Listed, Portfolio};

pub struct Former(std::cell::RefCell<Collection>, std::path::PathBuf);

impl Collection {
    pub fn open(
        portfolio: Portfolio,
        instances: Vec<Listed>,
        terms: Terms,
        folder: &Path,
    ) -> Result<Former, Error> {
        std::fs::create_dir_all(folder.join("journal")).map_err(Error::io(folder))?;
        Ok(Former(Self::new(portfolio, instances, terms, folder)?.into(), folder.into()))
    }
}

impl Former {
    pub fn pending(&self, retry: bool) -> Result<(), Error> {
        self.0.borrow_mut().read_journal(retry)
    }

    pub fn finish(&self, layout: &Layout) -> Result<(), Error> {
        let collection = self.0.borrow();
        if !collection.lacking(&[collection.all_features(), collection.all_runs()].concat()).is_empty() {
            return Err(Error::Unusable("jobs are still to be done".into()));
        }
        Ok(solvefolio_scenario::aslib::write(&collection.assemble(layout)?.0, &self.1)?)
    }
}
