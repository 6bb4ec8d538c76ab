//! The built-in selectors. A new one is a file in `selectors` and a line in [`SELECTORS`].

use solvefolio_scenario::names;
use solvefolio_scenario::stored::Sealed;

use crate::Error;
use crate::about::About;
use crate::method::{Method, Trained};
use crate::pick::Pick;
use crate::selectors::*;
use crate::shape::Shape;
use crate::training::Training;

/// Every built-in selector.
pub const SELECTORS: &[BuiltinSelector] = &[
    BuiltinSelector::of::<default::Adaptive>(),
    BuiltinSelector::of::<single_best::SingleBest>(),
    BuiltinSelector::of::<Pick<regression::Regression>>(),
    BuiltinSelector::of::<Pick<pairwise_classification::PairwiseClassification>>(),
    BuiltinSelector::of::<Pick<pairwise_regression::PairwiseRegression>>(),
    BuiltinSelector::of::<Pick<multiclass::Multiclass>>(),
    BuiltinSelector::of::<Pick<multi_output::MultiOutput>>(),
    BuiltinSelector::of::<Pick<isac::Isac>>(),
    BuiltinSelector::of::<Pick<knn::Knn>>(),
    BuiltinSelector::of::<static_schedule::StaticSchedule>(),
    BuiltinSelector::of::<sunny::Sunny>(),
    BuiltinSelector::of::<Pick<survival::Survival>>(),
    BuiltinSelector::of::<sequential::Sequential>(),
    BuiltinSelector::of::<image::Image>(),
];

/// Gives none for content that is no such selector, or one that does not fit the shape.
type Load = fn(Sealed, Shape) -> Option<Box<dyn Trained>>;

/// A built-in selector.
#[derive(Debug)]
pub struct BuiltinSelector {
    /// What it is.
    pub about: About,
    pub(crate) fits_pairs: bool,
    pub(crate) fit: fn(&Training) -> Result<Box<dyn Trained>, Error>,
    pub(crate) load: Load,
}

impl BuiltinSelector {
    const fn of<M: Method>() -> Self {
        Self {
            about: M::ABOUT,
            fits_pairs: M::FITS_PAIRS,
            fit: |training| Ok(Box::new(M::fit(training)?)),
            load: |content, shape| Some(Box::new(M::restore(content).ok().filter(|own| own.fits(shape))?)),
        }
    }

    /// The selector of this name.
    pub fn named(name: &str) -> Result<&'static Self, Error> {
        Ok(&SELECTORS[names::position("selector", name, SELECTORS.iter().map(|known| known.about.name))?])
    }
}
