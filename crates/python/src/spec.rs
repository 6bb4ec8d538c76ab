//! Selectors as Python describes them.

use std::collections::HashSet;
use std::sync::Arc;

use pyo3::prelude::*;
use solvefolio::jobs::experiment::{Contender, Experiment};
use solvefolio::jobs::settings::SelectorOptions;
use solvefolio_scenario::{Dataset, Instances, Policy};
use solvefolio_select::{CheckedConfig, Config, Error, Selector, completed};

use crate::call::Call;
use crate::outside::{Answers, OutsideLearner};

/// A selector as Python describes it: a configuration, and perhaps a function that fits something.
pub struct Spec {
    name: String,
    pub config: CheckedConfig,
    /// Fits the models of a built-in selector.
    learner: Option<Arc<Py<PyAny>>>,
    /// Fits a whole selector.
    selector: Option<Arc<Py<PyAny>>>,
}

impl FromPyObject<'_, '_> for Spec {
    type Error = crate::error::Error;

    fn extract(spec: Borrowed<PyAny>) -> crate::error::Result<Self> {
        let settings = serde_json::from_str(&spec.getattr("settings")?.extract::<String>()?)?;
        let function =
            |name| spec.getattr(name).map(|value| (!value.is_none()).then(|| Arc::new(value.unbind())));
        Ok(Self {
            name: spec.getattr("name")?.extract()?,
            config: Config::from_settings(settings)?.check()?,
            learner: function("learner")?,
            selector: function("selector")?,
        })
    }
}

impl Spec {
    /// Learns a policy that will be asked about `upcoming`.
    pub fn fit(
        &self,
        call: &Call,
        train: &Dataset,
        upcoming: &Instances,
        seed: u64,
    ) -> Result<Box<dyn Policy>, Error> {
        match (&self.selector, &self.learner) {
            (Some(fit), _) => {
                let steps = self.config.steps_in(&train.instances.schema)?;
                Ok(Box::new(Answers::new(call, fit, steps, &*completed(train, seed)?, upcoming)?))
            }
            (None, Some(fit)) => {
                let learner = OutsideLearner {
                    call: call.clone(),
                    fit: fit.clone(),
                    upcoming: upcoming.values.clone(),
                };
                Config::clone(&self.config).with_learner(Arc::new(learner)).fit(train, seed)
            }
            (None, None) => self.config.fit(train, seed),
        }
    }

    /// The selector, as it takes part in `experiment`.
    pub fn contender<'a>(&'a self, call: &'a Call, experiment: &Experiment) -> Contender<'a> {
        let config = Config::clone(&self.config);
        if self.is_built_in() {
            return Contender::built_in(&self.name, config);
        }
        let is_test = experiment.differences.is_some();
        let selector = Participant { spec: self, call, scored: experiment.data.clone(), is_test };
        Contender {
            config: self.learner.as_ref().map(|_| config),
            ..Contender::outside(&self.name, selector)
        }
    }

    /// Puts its name and settings into `options`. A file that these name may choose another than the default.
    pub fn apply_to(&self, options: &mut SelectorOptions) {
        let mut settings = self.config.settings();
        settings.remove("selector");
        options.settings.0.extend(settings);
        options.selector =
            Some(self.config.selector.clone()).filter(|name| *name != Config::default().selector);
    }

    pub fn is_built_in(&self) -> bool {
        self.selector.is_none() && self.learner.is_none()
    }

    /// For work in which Python's code can have no part.
    pub fn check_built_in(&self) -> Result<(), Error> {
        if self.is_built_in() {
            return Ok(());
        }
        Err(Error::Setting(format!("'{}' is not made of built-in parts only", self.name)))
    }
}

/// A selector with parts in Python, which knows the instances that it will be asked about.
struct Participant<'a> {
    spec: &'a Spec,
    call: &'a Call,
    scored: Arc<Dataset>,
    /// Whether those are a test scenario's, and so are new even where they have the name of one in training.
    is_test: bool,
}

impl Selector for Participant<'_> {
    fn fit(&self, train: &Dataset, seed: u64) -> Result<Box<dyn Policy>, Error> {
        let instances = &self.scored.instances;
        let seen: HashSet<_> = train.instances.names.iter().collect();
        let unseen =
            (0..instances.len()).filter(|&row| self.is_test || !seen.contains(&instances.names[row]));
        self.spec.fit(self.call, train, &instances.subset(&unseen.collect::<Vec<_>>()), seed)
    }

    fn cores(&self) -> usize {
        self.spec.config.cores()
    }
}
