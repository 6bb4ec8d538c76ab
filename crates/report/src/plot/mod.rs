//! Plots as SVG, which stand in the page as they do in a file.

mod bars;
mod canvas;
mod cloud;
mod curves;
mod frame;
mod heat;
mod legend;
mod map;
mod ranks;
mod scale;
mod scatter;
pub mod style;

pub use bars::{Bars, Layer};
pub use canvas::Svg;
pub use cloud::{FAILED, Series};
pub use curves::{Curve, curves};
pub use frame::Axis;
pub use heat::heat_map;
pub use map::{Map, Region};
pub use ranks::critical_difference;
pub use scale::Scale;
pub use scatter::{Scatter, ScatterSide};

/// A plot, laid out for a desk and for a phone, so that its text keeps its size on both.
#[derive(Debug)]
pub struct Plot {
    pub wide: Svg,
    /// None if it cannot be made narrower, and must be scrolled.
    pub narrow: Option<Svg>,
    /// Whether it shares its row with another.
    pub is_half: bool,
}

impl Plot {
    /// `draw` takes the width.
    pub fn full(draw: impl Fn(f64) -> Svg) -> Self {
        Self { wide: draw(style::WIDE), narrow: Some(draw(style::NARROW)), is_half: false }
    }

    pub fn half(draw: impl Fn(f64) -> Svg) -> Self {
        Self { wide: draw(style::HALF), narrow: Some(draw(style::NARROW)), is_half: true }
    }

    pub fn rigid(wide: Svg) -> Self {
        Self { wide, narrow: None, is_half: false }
    }
}
