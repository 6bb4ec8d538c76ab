//! A convolutional network on the instance's file as an image, after Loreggia et al.

use std::borrow::Cow;

use itertools::Itertools;
use ndarray::{Array2, Axis};
use serde::{Deserialize, Serialize};
use solvefolio_learn::stored::v1::ConvNetV1;
use solvefolio_learn::{ConvNet, IMAGE_SIDE};
use solvefolio_scenario::{Dataset, Decision, Observation, Policy};

use crate::method::Method;
use crate::shape::Shape;
use crate::training::Training;
use crate::{About, Error, targets};

/// Training shows the network about so many images, within these bounds on the passes over all.
const SHOWINGS: usize = 20_000;
const EPOCHS: (usize, usize) = (5, 100);

pub struct Image {
    steps: Vec<usize>,
    pixels: Vec<usize>,
    network: ConvNet,
}

/// The features that are pixels. A dataset's are sorted by name, which is row by row.
fn pixels(data: &Dataset) -> Vec<usize> {
    data.instances.schema.features.iter().positions(|feature| feature.name.starts_with("pixel_")).collect()
}

/// Each algorithm's loss against the instance's mean. Runtimes count by their square root: an image says too
/// little to risk a timeout for a few milliseconds, as logarithms would.
fn handicaps(data: &Dataset) -> Array2<f64> {
    let scaled = if data.objective.cutoff().is_some() { data.loss.sqrt() } else { data.loss.clone() };
    &scaled - &(scaled.sum_axis(Axis(1)) / scaled.ncols() as f64).insert_axis(Axis(1))
}

impl Method for Image {
    const ABOUT: About = About {
        name: "image",
        summary: "A convolutional network on the instance's file as a grey image",
        settings: &[],
        lacks: |data| {
            let complete = pixels(data).len() == IMAGE_SIDE * IMAGE_SIDE;
            (!complete).then_some("the feature step 'image', which 'collect --steps image' records")
        },
    };

    type Stored<'a> = ImageV1<'a>;

    fn fit(training: &Training) -> Result<Self, Error> {
        let (instances, pixels) = (&training.data.instances, pixels(training.data));
        let steps = instances.schema.steps.iter();
        let steps = steps
            .positions(|step| step.provides.iter().any(|f| pixels.binary_search(f).is_ok()))
            .collect_vec();
        let images = instances.values.select(Axis(1), &pixels);
        let epochs = (SHOWINGS / instances.len()).clamp(EPOCHS.0, EPOCHS.1);
        let network = ConvNet::fit(images.view(), handicaps(training.data).view(), epochs, training.seed)?;
        Ok(Self { steps: instances.schema.with_requirements(&steps), pixels, network })
    }

    fn fits(&self, shape: Shape) -> bool {
        shape.has_steps(&self.steps)
            && shape.has_features(self.pixels.iter().copied())
            && self.network.fits(shape.algorithms)
    }

    fn steps(&self) -> Vec<usize> {
        self.steps.clone()
    }
}

impl Policy for Image {
    fn decide(&self, seen: &Observation) -> Decision {
        if !seen.has_paid(&self.steps) {
            return Decision::Compute(self.steps.clone());
        }
        let image = self.pixels.iter().map(|&pixel| seen.features()[pixel]).collect_vec();
        seen.run_best(targets::ascending(&self.network.predict(&image)))
    }
}

#[derive(Serialize, Deserialize)]
pub struct ImageV1<'a> {
    steps: Cow<'a, [usize]>,
    pixels: Cow<'a, [usize]>,
    network: ConvNetV1<'a>,
}

solvefolio_learn::stored_as!(Image => ImageV1<'a>, steps, pixels, network);
