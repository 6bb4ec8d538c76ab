//! Plots as SVG, which stand in the page as they do in a file.

mod bars;
mod canvas;
mod curves;
mod frame;
mod heat;
mod map;
mod ranks;
mod scale;
mod scatter;

pub use bars::{Bars, Layer};
pub use curves::{Curve, curves};
pub use frame::Axis;
pub use heat::heat_map;
pub use map::{Region, instance_map, map_per_region};
pub use ranks::critical_difference;
pub use scale::Scale;
pub use scatter::Scatter;

/// Okabe and Ito's colours for colour-blind readers. What is further down a list than this is grey.
pub const PALETTE: [&str; 6] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9"];
pub const INK: &str = "#1b1f24";
pub const MUTED: &str = "#59636e";
pub const GREY: &str = "#b4bbc3";
const GRID: &str = "#e6e9ed";

/// The width of a plot that has a row to itself, and of one that shares it.
pub const WIDE: f64 = 960.0;
pub const HALF: f64 = 470.0;
