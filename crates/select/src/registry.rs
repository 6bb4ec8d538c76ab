//! The built-in selectors. A new one is a file in `selectors` and a line in [`SELECTORS`].

use serde::Serialize;
use serde::de::DeserializeOwned;
use solvefolio_learn::{Learner, ModelKind};
use solvefolio_scenario::{Dataset, Plan, Policy, names};

use crate::online::{Experience, Likeness};
use crate::parameters::{Parameter, Scope};
use crate::pick::Pick;
use crate::selectors::*;
use crate::shape::Shape;
use crate::{Config, Error, Explanation};

/// Every built-in selector.
pub const SELECTORS: &[Entry] = &[
    Entry::of::<default::Adaptive>(),
    Entry::of::<single_best::SingleBest>(),
    Entry::of::<Pick<regression::Regression>>(),
    Entry::of::<Pick<pairwise_classification::PairwiseClassification>>(),
    Entry::of::<Pick<pairwise_regression::PairwiseRegression>>(),
    Entry::of::<Pick<multiclass::Multiclass>>(),
    Entry::of::<Pick<multi_output::MultiOutput>>(),
    Entry::of::<Pick<isac::Isac>>(),
    Entry::of::<Pick<knn::Knn>>(),
    Entry::of::<static_schedule::StaticSchedule>(),
    Entry::of::<sunny::Sunny>(),
    Entry::of::<Pick<survival::Survival>>(),
    Entry::of::<sequential::Sequential>(),
    Entry::of::<image::Image>(),
];

/// What a selector is, and where it applies.
#[derive(Clone, Copy, Debug)]
pub struct About {
    /// As given to `--selector`.
    pub name: &'static str,
    /// One line for `--help`.
    pub summary: &'static str,
    /// The settings that it reads, besides those that all selectors or its model read.
    pub settings: &'static [&'static str],
    /// What it needs of a scenario and does not find there, if anything.
    pub lacks: fn(&Dataset) -> Option<&'static str>,
}

/// For [`About::lacks`]: a selector that applies everywhere.
pub(crate) fn nothing(_: &Dataset) -> Option<&'static str> {
    None
}

/// For [`About::lacks`]: a selector that shares out time.
pub(crate) fn runtimes(data: &Dataset) -> Option<&'static str> {
    data.objective.cutoff().is_none().then_some("runtimes, not a quality measure")
}

impl About {
    /// Whether `parameter` has any effect, with this `model` if the selector takes one.
    pub fn reads(&self, parameter: &Parameter, model: ModelKind) -> bool {
        self.settings.contains(&parameter.name)
            || match parameter.scope {
                Scope::All => true,
                Scope::Named => false,
                Scope::Models(models) => self.settings.contains(&"model") && models.contains(&model),
            }
    }

    /// Whether the selector can be trained on `data`.
    pub fn applies_to(&self, data: &Dataset) -> bool {
        (self.lacks)(data).is_none()
    }
}

/// All that a selector gets to learn from.
pub(crate) struct Job<'a> {
    pub data: &'a Dataset,
    pub config: &'a Config,
    /// An outside model that replaces the one in `config`.
    pub learner: Option<&'a dyn Learner>,
    pub seed: u64,
}

/// A built-in selector once it is trained. Its fields are part of the model format.
pub(crate) trait Method: Policy + Serialize + DeserializeOwned + 'static {
    const ABOUT: About;

    fn fit(job: &Job) -> Result<Self, Error>;

    /// Whether it can plan for `shape`. Asked of a stored one before anything else.
    fn fits(&self, shape: Shape) -> bool;

    /// The feature steps that it may ask for.
    fn steps(&self) -> Vec<usize>;

    /// What speaks for `plan` on an instance with these features, if the selector can say.
    fn explain(&self, _features: &[f64], _plan: &Plan) -> Option<Explanation> {
        None
    }

    /// The training runs and how to find similar ones, if the selector keeps them.
    fn experiences(&self) -> Option<(Vec<Experience>, Likeness)> {
        None
    }
}

/// A [`Method`] of any type.
pub(crate) trait Trained: Policy {
    fn steps(&self) -> Vec<usize>;
    fn explain(&self, features: &[f64], plan: &Plan) -> Option<Explanation>;
    fn experiences(&self) -> Option<(Vec<Experience>, Likeness)>;
    fn to_bytes(&self) -> postcard::Result<Vec<u8>>;
}

impl<M: Method> Trained for M {
    fn steps(&self) -> Vec<usize> {
        Method::steps(self)
    }

    fn explain(&self, features: &[f64], plan: &Plan) -> Option<Explanation> {
        Method::explain(self, features, plan)
    }

    fn experiences(&self) -> Option<(Vec<Experience>, Likeness)> {
        Method::experiences(self)
    }

    fn to_bytes(&self) -> postcard::Result<Vec<u8>> {
        postcard::to_stdvec(self)
    }
}

/// Gives none for bytes that are no such selector, or one that does not fit the shape.
type Load = fn(&[u8], Shape) -> Option<Box<dyn Trained>>;

/// A built-in selector.
pub struct Entry {
    /// What it is.
    pub about: About,
    pub(crate) fit: fn(&Job) -> Result<Box<dyn Trained>, Error>,
    pub(crate) load: Load,
}

impl Entry {
    const fn of<M: Method>() -> Self {
        Self {
            about: M::ABOUT,
            fit: |job| Ok(Box::new(M::fit(job)?)),
            load: |bytes, shape| {
                Some(Box::new(postcard::from_bytes(bytes).ok().filter(|own: &M| own.fits(shape))?))
            },
        }
    }

    /// The selector of this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        Ok(&SELECTORS[names::position("selector", name, SELECTORS.iter().map(|entry| entry.about.name))?])
    }
}
