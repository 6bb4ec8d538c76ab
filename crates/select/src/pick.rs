//! Selectors that rank the algorithms from the features, and run the best.

use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::StoredForm;
use solvefolio_learn::{Inputs, Point};
use solvefolio_scenario::{Decision, Observation, Policy};

use crate::method::Method;
use crate::shape::Shape;
use crate::stored::PickV1;
use crate::training::Training;
use crate::view::View;
use crate::{About, Error, targets};

/// The part of such a selector that is its own.
pub trait Scorer: Send + Sync + Sized + 'static {
    const ABOUT: About;
    /// See [`Method::FITS_PAIRS`].
    const FITS_PAIRS: bool = false;
    /// Whether it learns from the features' values, and not only from their ranks.
    const READS_VALUES: bool = false;

    /// Its part of a model file.
    type Stored<'a>: StoredForm<'a, Self> + Serialize + Deserialize<'a>;

    fn fit(training: &Training, inputs: &Inputs) -> Result<Self, Error>;

    /// Whether it can score points of this `width` for `shape`. Asked of a stored one.
    fn fits(&self, shape: Shape, width: usize) -> bool;

    /// One score per algorithm; lower is better.
    fn scores(&self, point: &Point) -> Vec<f64>;
}

pub struct Pick<S> {
    view: View,
    scorer: S,
    /// The algorithms by their training loss, which settles ties.
    overall: Vec<usize>,
}

impl<S: Scorer> Method for Pick<S> {
    const ABOUT: About = S::ABOUT;
    const FITS_PAIRS: bool = S::FITS_PAIRS;

    type Stored<'a> = PickV1<'a, S::Stored<'a>>;

    fn fit(training: &Training) -> Result<Self, Error> {
        let reads_values = S::READS_VALUES || training.learner.is_some();
        let (view, inputs) =
            if reads_values { View::fit_with_values(training)? } else { View::fit(training)? };
        Ok(Self {
            view,
            scorer: S::fit(training, &inputs)?,
            overall: targets::ascending(&targets::mean_loss(training.data)),
        })
    }

    fn fits(&self, shape: Shape) -> bool {
        shape.is_ranking(&self.overall)
            && self.view.width_for(shape).is_some_and(|width| self.scorer.fits(shape, width))
    }

    fn steps(&self) -> Vec<usize> {
        self.view.steps.clone()
    }
}

impl<S: Scorer> Policy for Pick<S> {
    fn decide(&self, seen: &Observation) -> Decision {
        self.view.decide(seen, |point| {
            let (scores, mut ranking) = (self.scorer.scores(&point), self.overall.clone());
            ranking.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
            seen.run_best(ranking)
        })
    }
}

impl<'a, S: Scorer> StoredForm<'a, Pick<S>> for PickV1<'a, S::Stored<'a>> {
    fn of(Pick { view, scorer, overall }: &'a Pick<S>) -> Self {
        Self { view: StoredForm::of(view), scorer: StoredForm::of(scorer), overall: StoredForm::of(overall) }
    }

    fn restore(self) -> Pick<S> {
        Pick { view: self.view.restore(), scorer: self.scorer.restore(), overall: self.overall.restore() }
    }
}
