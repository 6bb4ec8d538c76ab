//! A small convolutional network on square grey images.

use itertools::iproduct;
use ndarray::ArrayView2;
use rand::Rng as _;

use super::network::{Network, input};
use super::training::Trainer;
use crate::Error;
use crate::stored::v1::{ConvNetV1, GreyV1};

/// The width and height of an image.
pub const IMAGE_SIDE: usize = 128;
const PIXELS: usize = IMAGE_SIDE * IMAGE_SIDE;
/// The side of each convolution's kernel, which is also its stride, and its channels.
const FIRST: (usize, usize) = (8, 16);
const SECOND: (usize, usize) = (4, 24);
const HIDDEN: usize = 32;
/// The side of the pixels that one unit of the second convolution sees.
const BLOCK: usize = FIRST.0 * SECOND.0;
const BLOCKS: usize = IMAGE_SIDE / BLOCK;
/// A prediction is the mean over so many shifts of the image.
const VIEWS: usize = 8;

/// Two convolutions and two dense layers, for regression with any number of outputs.
#[derive(Clone, Debug)]
pub struct ConvNet {
    network: Network,
    grey: Grey,
}

/// The mean and deviation of the training pixels.
#[derive(Clone, Debug)]
struct Grey {
    mean: f64,
    deviation: f64,
}

impl Grey {
    fn standardise<'a>(&self, image: impl IntoIterator<Item = &'a f64>) -> Vec<f32> {
        let mut pixels: Vec<_> =
            image.into_iter().map(|grey| input((grey - self.mean) / self.deviation)).collect();
        pixels.resize(PIXELS, 0.0);
        pixels
    }
}

impl ConvNet {
    /// Minimises the squared error on `images` (rows, pixels row by row) and `targets` (rows, outputs).
    pub fn fit(
        images: ArrayView2<f64>,
        targets: ArrayView2<f64>,
        epochs: usize,
        seed: u64,
    ) -> Result<Self, Error> {
        let known = || images.iter().filter(|grey| grey.is_finite());
        let count = known().count().max(1) as f64;
        let mean = known().sum::<f64>() / count;
        let deviation = (known().map(|grey| (grey - mean) * (grey - mean)).sum::<f64>() / count).sqrt();
        let grey = Grey { mean, deviation };
        let images: Vec<_> = images.rows().into_iter().map(|image| grey.standardise(image)).collect();
        let shapes = &[
            (FIRST.0 * FIRST.0, FIRST.1),
            (SECOND.0 * SECOND.0 * FIRST.1, SECOND.1),
            (BLOCKS * BLOCKS * SECOND.1, HIDDEN),
            (HIDDEN, targets.ncols()),
        ];
        let targets = targets.view();
        let training =
            Trainer { shapes, targets, weights: None, epochs, batch: 16, learning_rate: 0.003, seed };
        // Where a file's lines break into rows is chance. Shifting keeps the network from learning that by heart.
        let network = training.run(|row, random| patches(&images[row], random.gen_range(0..IMAGE_SIDE)))?;
        Ok(Self { network, grey })
    }

    /// Whether it gives so many `outputs`. A stored one might not.
    pub fn fits(&self, outputs: usize) -> bool {
        self.network.fits(PIXELS, outputs)
    }

    /// The outputs for one image, given row by row.
    pub fn predict(&self, image: &[f64]) -> Vec<f64> {
        let pixels = self.grey.standardise(image);
        let mut means = vec![0.0; self.network.means.len()];
        for view in 0..VIEWS {
            let outputs = self.network.predict(patches(&pixels, view * (IMAGE_SIDE / VIEWS + 1)));
            means.iter_mut().zip(outputs).for_each(|(mean, output)| *mean += output / VIEWS as f64);
        }
        means
    }
}

/// The pixels, moved along their rows by `shift`, in the order in which each kernel's inputs lie together.
fn patches(pixels: &[f32], shift: usize) -> Vec<f32> {
    let shifted = [&pixels[shift..], &pixels[..shift]].concat();
    let mut ordered = Vec::with_capacity(PIXELS);
    for (block_row, block_column, patch_row, patch_column) in
        iproduct!(0..BLOCKS, 0..BLOCKS, 0..SECOND.0, 0..SECOND.0)
    {
        let (top, left) =
            (block_row * BLOCK + patch_row * FIRST.0, block_column * BLOCK + patch_column * FIRST.0);
        (top..top + FIRST.0).for_each(|row| ordered.extend(&shifted[row * IMAGE_SIDE + left..][..FIRST.0]));
    }
    ordered
}

crate::stored_as!(ConvNet => ConvNetV1<'a>, network, grey);
crate::stored_as!(Grey => GreyV1, mean, deviation);

#[cfg(test)]
mod tests {
    use ndarray::{Array2, s};

    use super::*;
    use crate::rng;

    #[test]
    fn it_tells_textures_of_equal_brightness_apart_alike_on_any_number_of_threads() {
        let random = &mut rng(1, 0);
        // Even rows are noisy with vertical stripes, odd ones with horizontal stripes.
        let images = Array2::from_shape_fn((40, PIXELS), |(row, pixel)| {
            let stripe = [pixel, pixel / IMAGE_SIDE][row % 2] % 2;
            40.0 * stripe as f64 + random.gen_range(0.0..60.0)
        });
        let targets = Array2::from_shape_fn((32, 1), |(row, _)| (row % 2) as f64);
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let network =
                pool.install(|| ConvNet::fit(images.slice(s![..32, ..]), targets.view(), 25, 3)).unwrap();
            Vec::from_iter((32..40).map(|row| network.predict(&images.row(row).to_vec())[0]))
        });
        assert_eq!(one, three);
        assert!(one.iter().enumerate().all(|(row, y)| (y - (row % 2) as f64).abs() < 0.25), "{one:?}");
    }
}
