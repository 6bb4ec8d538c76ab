//! Where the entries of a legend go: in a column beside a wide plot, and in rows below a narrow one.

use super::canvas::{Position, text_width};
use super::style::WIDE;
use crate::label::Label;

const LINE: f64 = 21.0;

/// The places of a legend's entries, and the room that they take.
pub struct Legend {
    /// Where each entry's sample starts.
    pub places: Vec<Position>,
    /// The width that is left for the plot.
    pub plot_width: f64,
    /// Of plot and legend together.
    pub height: f64,
}

impl Legend {
    /// For a picture of this `width` with a plot of this `height`. A sample of `sample` pixels leads each label.
    pub fn new<'a>(labels: impl Iterator<Item = &'a Label>, sample: f64, width: f64, height: f64) -> Self {
        let widths: Vec<_> = labels.map(|label| sample + text_width(&label.short) + 18.0).collect();
        if width < WIDE {
            return Self::below(&widths, width, height);
        }
        let plot_width = width - widths.iter().copied().fold(0.0, f64::max) - 4.0;
        let places = (0..widths.len()).map(|row| (plot_width + 12.0, 28.0 + LINE * row as f64)).collect();
        Self { places, plot_width, height: height.max(LINE * (widths.len() + 1) as f64) }
    }

    /// Entries of these `widths` in rows, from `top` down.
    pub fn below(widths: &[f64], width: f64, top: f64) -> Self {
        let mut places = Vec::new();
        let mut x = 0.0;
        let mut y = top + LINE / 2.0;
        for entry in widths {
            if x > 0.0 && x + entry > width + 14.0 {
                x = 0.0;
                y += LINE;
            }
            places.push((x + 2.0, y));
            x += entry;
        }
        Self { places, plot_width: width, height: y + LINE / 2.0 }
    }
}
