//! What a built-in selector implements.

use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::StoredForm;
use solvefolio_scenario::stored::Sealed;
use solvefolio_scenario::{Plan, Policy};

use crate::about::About;
use crate::shape::Shape;
use crate::training::Training;
use crate::{Error, Explanation};

/// A training instance, for an online learner to start from.
pub(crate) struct Precedent {
    pub name: String,
    /// One value per feature of the schema; NaN where the selector has none.
    pub features: Vec<f64>,
    /// One per algorithm; none for a failure.
    pub runtimes: Vec<Option<f64>>,
}

/// A built-in selector once it is trained.
pub(crate) trait Method: Policy + Sized + 'static {
    const ABOUT: About;
    /// Whether it fits a model for each pair of algorithms.
    const FITS_PAIRS: bool = false;

    /// Its part of the model files that are written.
    type Stored<'a>: StoredForm<'a, Self> + Serialize + Deserialize<'a>;

    fn fit(training: &Training) -> Result<Self, Error>;

    /// Reads its part of a model file. A selector that has had another stored form migrates that here.
    fn restore(content: Sealed) -> Result<Self, Error> {
        Ok(content.decode::<Self::Stored<'_>>()?.restore())
    }

    /// Whether it can plan for `shape`. Asked of a stored one before anything else.
    fn fits(&self, shape: Shape) -> bool;

    /// The feature steps that it may ask for.
    fn steps(&self) -> Vec<usize>;

    /// What speaks for `plan` on an instance with these features, if the selector can say.
    fn explain(&self, _features: &[f64], _plan: &Plan) -> Option<Explanation> {
        None
    }

    /// How far these features lie outside those of training; zero if the selector cannot say.
    fn strangeness(&self, _features: &[f64]) -> f64 {
        0.0
    }

    /// Training instances, if the selector keeps any.
    fn precedents(&self) -> Option<Vec<Precedent>> {
        None
    }
}

/// A [`Method`] of any type.
pub(crate) trait Trained: Policy {
    fn steps(&self) -> Vec<usize>;
    fn explain(&self, features: &[f64], plan: &Plan) -> Option<Explanation>;
    fn strangeness(&self, features: &[f64]) -> f64;
    fn precedents(&self) -> Option<Vec<Precedent>>;
    fn to_bytes(&self) -> postcard::Result<Vec<u8>>;
}

impl<M: Method> Trained for M {
    fn steps(&self) -> Vec<usize> {
        Method::steps(self)
    }

    fn explain(&self, features: &[f64], plan: &Plan) -> Option<Explanation> {
        Method::explain(self, features, plan)
    }

    fn strangeness(&self, features: &[f64]) -> f64 {
        Method::strangeness(self, features)
    }

    fn precedents(&self) -> Option<Vec<Precedent>> {
        Method::precedents(self)
    }

    fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(&M::Stored::of(self))
    }
}
