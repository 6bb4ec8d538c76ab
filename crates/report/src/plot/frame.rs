//! Two axes with their grid, ticks and labels.

use serde::Serialize;

use super::canvas::{Anchor, Canvas, Position, Stroke};
use super::scale::Scale;
use super::style::{GRID, MUTED};

/// The room that ticks and a label take left of and below a frame.
pub const MARGIN: Position = (64.0, 46.0);

/// A scale, and what it measures.
#[derive(Clone)]
pub struct Axis {
    pub label: String,
    pub scale: Scale,
    /// Whether it counts things, so that only whole numbers get a tick.
    pub counts: bool,
}

impl Axis {
    pub fn new(label: impl Into<String>, scale: Scale) -> Self {
        Self { label: label.into(), scale, counts: false }
    }

    pub fn counting(label: impl Into<String>, from: usize, to: usize) -> Self {
        Self { counts: true, ..Self::new(label, Scale::linear([from as f64, to as f64])) }
    }

    /// For an axis of `length` pixels.
    fn ticks(&self, length: f64) -> Vec<(f64, String)> {
        let ticks = self.scale.ticks((length / 56.0).clamp(2.5, 10.0)).into_iter();
        if !self.counts {
            return ticks.collect();
        }
        let whole = ticks.filter(|(value, _)| (value - value.round()).abs() < 1e-9);
        whole.map(|(value, _)| (value, format!("{value:.0}"))).collect()
    }
}

/// The part of a canvas that data is drawn in.
#[derive(Clone, Copy, Serialize)]
pub struct Frame {
    pub corner: Position,
    pub size: Position,
}

impl Frame {
    /// The point at these shares of the width, from the left, and of the height, from below.
    pub fn at(self, x: f64, y: f64) -> Position {
        (self.corner.0 + x * self.size.0, self.corner.1 + (1.0 - y) * self.size.1)
    }

    pub fn draw_x_axis(self, canvas: &mut Canvas, axis: &Axis) {
        for (value, label) in axis.ticks(self.size.0) {
            let share = axis.scale.share(value);
            let (x, y) = self.at(share, 0.0);
            canvas.line([(x, y + 4.0), self.at(share, 1.0)], Stroke::solid(GRID, 1.0));
            canvas.text((x, y + 14.0), Anchor::Middle, &label);
        }
        canvas.line([self.at(0.0, 0.0), self.at(1.0, 0.0)], Stroke::solid(MUTED, 1.0));
        let (x, y) = self.at(0.5, 0.0);
        canvas.group(r#"class="x-label""#, |canvas| canvas.text((x, y + 35.0), Anchor::Middle, &axis.label));
    }

    pub fn draw_axes(self, canvas: &mut Canvas, x_axis: &Axis, y_axis: &Axis) {
        for (value, label) in y_axis.ticks(self.size.1) {
            let share = y_axis.scale.share(value);
            let (x, y) = self.at(0.0, share);
            canvas.line([(x - 4.0, y), self.at(1.0, share)], Stroke::solid(GRID, 1.0));
            canvas.text((x - 7.0, y), Anchor::End, &label);
        }
        self.draw_x_axis(canvas, x_axis);
        canvas.line([self.at(0.0, 0.0), self.at(0.0, 1.0)], Stroke::solid(MUTED, 1.0));
        let (x, y) = self.at(0.0, 0.5);
        canvas
            .group(r#"class="y-label""#, |canvas| canvas.text((x - 55.0, y), Anchor::Upright, &y_axis.label));
    }
}
