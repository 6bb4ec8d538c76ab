//! Small neural networks for regression, trained with candle on the CPU.

mod convolutional;
#[cfg(feature = "neural")]
mod descent;
mod mlp;
mod network;
mod training;

pub use convolutional::{ConvNet, IMAGE_SIDE};
pub use mlp::Mlp;
