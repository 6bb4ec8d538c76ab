//! One solver or selector against another, with a dot per instance.

use super::canvas::{Anchor, Canvas, Stroke, Svg};
use super::cloud::{Cloud, FAILED, Mark, Series};
use super::frame::{Axis, Frame, MARGIN};
use super::scale::Scale;
use super::style::{MUTED, PALETTE};

/// The room above and right of the frame, for failures.
const EDGE: f64 = 42.0;

/// What the two axes of a scatter plot share.
pub struct Scatter {
    pub scale: Scale,
    /// What the dots beyond the axes are called, if there can be any.
    pub failure: Option<&'static str>,
}

/// What one axis shows.
pub struct ScatterSide {
    pub label: String,
    pub series: Series,
    /// For each instance: infinite for a failure, and NaN if unknown.
    pub values: Vec<f64>,
}

impl Scatter {
    pub fn draw(&self, x: &ScatterSide, y: &ScatterSide, width: f64) -> Svg {
        let side = width - MARGIN.0 - EDGE;
        let frame = Frame { corner: (MARGIN.0, EDGE), size: (side, side) };
        let mut canvas = Canvas::new(width, EDGE + side + MARGIN.1);
        frame.draw_axes(&mut canvas, &Axis::new(&x.label, self.scale), &Axis::new(&y.label, self.scale));
        canvas.line([frame.at(0.0, 0.0), frame.at(1.0, 1.0)], Stroke::solid(MUTED, 1.0));
        if let Some(failure) = self.failure {
            let edge = [frame.at(0.0, 1.0), frame.at(1.0, 1.0), frame.at(1.0, 0.0)];
            canvas.line(edge, Stroke { dashes: "4 3", ..Stroke::solid(MUTED, 1.0) });
            let beyond = FAILED + 14.0 / side;
            canvas.group(&format!(r#"fill="{MUTED}""#), |canvas| {
                canvas.text(frame.at(0.5, beyond), Anchor::Middle, failure);
                canvas.text(frame.at(beyond, 0.5), Anchor::Upright, failure);
            });
        }
        let mark = Mark::round(PALETTE[0], 5.0);
        let cloud = Cloud { x: x.series, y: y.series, scale: self.scale, frame, mark, winners: None };
        let points = x.values.iter().copied().zip(y.values.iter().copied());
        canvas.group(r#"opacity=".7""#, |canvas| cloud.draw(canvas, points));
        canvas.finish()
    }
}
