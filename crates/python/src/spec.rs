//! Selectors as Python describes them.

use std::collections::HashSet;
use std::sync::Arc;

use pyo3::prelude::*;
use solvefolio_scenario::{Dataset, Instances, Policy, names};
use solvefolio_select::{Config, Error, Selector};

use crate::job::Job;
use crate::outside::{Answers, OutsideLearner};

/// A selector as Python describes it: a configuration, and perhaps a function that fits something.
pub struct Spec {
    pub name: String,
    pub config: Config,
    /// Fits the models of a built-in selector.
    learner: Option<Arc<Py<PyAny>>>,
    /// Fits a whole selector.
    selector: Option<Arc<Py<PyAny>>>,
}

impl FromPyObject<'_, '_> for Spec {
    type Error = crate::error::Error;

    fn extract(spec: Borrowed<PyAny>) -> crate::error::Result<Self> {
        let config =
            Config::from_settings(serde_json::from_str(&spec.getattr("settings")?.extract::<String>()?)?)?;
        if let unread @ [_, ..] = &config.unread()?[..] {
            let message =
                format!("the selector '{}' does not read {}", config.selector, names::listed(unread));
            return Err(Error::Setting(message).into());
        }
        let function =
            |name| spec.getattr(name).map(|value| (!value.is_none()).then(|| Arc::new(value.unbind())));
        Ok(Self {
            name: spec.getattr("name")?.extract()?,
            config,
            learner: function("learner")?,
            selector: function("selector")?,
        })
    }
}

impl Spec {
    /// Learns a policy that will be asked about `upcoming`.
    pub fn fit(
        &self,
        job: &Job,
        train: &Dataset,
        upcoming: &Instances,
        seed: u64,
    ) -> Result<Box<dyn Policy>, Error> {
        match (&self.selector, &self.learner) {
            (Some(fit), _) => Ok(Box::new(Answers::new(job, fit, self.steps(train)?, train, upcoming)?)),
            (None, Some(fit)) => {
                let learner =
                    OutsideLearner { job: job.clone(), fit: fit.clone(), upcoming: upcoming.values.clone() };
                self.config.clone().with_learner(Arc::new(learner)).fit(train, seed)
            }
            (None, None) => self.config.fit(train, seed),
        }
    }

    /// The selector, for cross-validation on `data`.
    pub fn on<'a>(&'a self, job: &'a Job, data: &'a Dataset) -> impl Selector + 'a {
        Folded { spec: self, job, instances: &data.instances }
    }

    /// The steps that are named, or else the default ones.
    pub fn steps(&self, data: &Dataset) -> Result<Vec<usize>, Error> {
        let schema = &data.instances.schema;
        let named = self.config.steps.as_ref().map(|names| schema.named_steps(names)).transpose()?;
        Ok(named.unwrap_or_else(|| schema.default_steps()))
    }

    /// The configuration, for work in which Python's code can have no part.
    pub fn built_in(&self) -> Result<Config, Error> {
        match (&self.selector, &self.learner) {
            (None, None) => Ok(self.config.clone()),
            _ => Err(Error::Setting(format!("'{}' is not made of built-in parts only", self.name))),
        }
    }
}

struct Folded<'a> {
    spec: &'a Spec,
    job: &'a Job,
    instances: &'a Instances,
}

impl Selector for Folded<'_> {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        let seen: HashSet<_> = train.instances.names.iter().collect();
        let unseen = (0..self.instances.len()).filter(|&row| !seen.contains(&self.instances.names[row]));
        self.spec.fit(self.job, train, &self.instances.subset(&unseen.collect::<Vec<_>>()), seed)
    }

    fn cores(&self) -> usize {
        self.spec.config.cores()
    }
}
