//! One solver or selector against another, with a dot per instance.

use super::canvas::{Anchor, Canvas, Stroke};
use super::frame::{Axis, Frame, MARGIN};
use super::{HALF, MUTED, PALETTE, Scale};
use crate::format::shortened;

const SIDE: f64 = 360.0;
/// How far beyond the end of its axis a failure is drawn, as a share of the side.
const FAILED: f64 = 1.05;
const FRAME: Frame = Frame { corner: (MARGIN.0, 44.0), size: (SIDE, SIDE) };

/// What the two axes of a scatter plot share.
pub struct Scatter {
    pub scale: Scale,
    /// Follows the name on each axis.
    pub unit: String,
    /// Whether infinite values occur, which stand for failures.
    pub has_failures: bool,
}

impl Scatter {
    fn share(&self, value: f64) -> f64 {
        if value.is_finite() { self.scale.share(value) } else { FAILED }
    }

    /// Each value's distance from the origin in whole pixels, from which the page's script draws any pair.
    pub fn offsets(&self, values: &[f64]) -> Vec<u16> {
        values.iter().map(|&value| (self.share(value) * SIDE).round() as u16).collect()
    }

    pub fn label(&self, name: &str) -> String {
        format!("{} ({})", shortened(name, 40), shortened(&self.unit, 20))
    }

    pub fn draw(&self, x: (&str, &[f64]), y: (&str, &[f64])) -> String {
        let mut canvas = Canvas::new(HALF, FRAME.corner.1 + SIDE + MARGIN.1);
        let [x_axis, y_axis] = [x.0, y.0].map(|name| Axis::new(self.label(name), self.scale));
        FRAME.draw_axes(&mut canvas, &x_axis, &y_axis);
        canvas.line([FRAME.at(0.0, 0.0), FRAME.at(1.0, 1.0)], Stroke::solid(MUTED, 1.0));
        if self.has_failures {
            let edge = [FRAME.at(0.0, 1.0), FRAME.at(1.0, 1.0), FRAME.at(1.0, 0.0)];
            canvas.line(edge, Stroke { dashes: "4 3", ..Stroke::solid(MUTED, 1.0) });
            canvas.group(&format!(r#"fill="{MUTED}""#), |canvas| {
                canvas.text(FRAME.at(0.5, FAILED + 0.04), Anchor::Middle, "unsolved");
                canvas.text(FRAME.at(FAILED + 0.04, 0.5), Anchor::Upright, "unsolved");
            });
        }
        let (left, bottom) = FRAME.at(0.0, 0.0);
        let points = self.offsets(x.1).into_iter().zip(self.offsets(y.1)).map(|(x, y)| (x.into(), y.into()));
        let placed = format!(r#"class="dots" opacity=".65" transform="matrix(1 0 0 -1 {left} {bottom})""#);
        canvas.group(&placed, |canvas| canvas.dots(points, PALETTE[0], 4.0));
        canvas.finish()
    }
}
