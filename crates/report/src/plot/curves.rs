//! Line plots in which a few curves stand out from many.

use itertools::Itertools;

use super::canvas::{self, Anchor, Canvas, Point, Stroke};
use super::frame::{Axis, Frame, MARGIN};
use super::{GREY, INK, MUTED, PALETTE, WIDE};

const HEIGHT: f64 = 400.0;

/// A named line through points in the units of the axes.
pub struct Curve {
    name: String,
    stroke: Stroke,
    /// What the legend says; curves that share it have one entry.
    legend: String,
    pub points: Vec<Point>,
}

impl Curve {
    fn new(name: &str, colour: &'static str, width: f64, dashes: &'static str) -> Self {
        Self {
            name: name.into(),
            stroke: Stroke { colour, width, dashes },
            legend: name.into(),
            points: Vec::new(),
        }
    }

    /// A curve that others are compared with: the first is dotted, the second solid.
    pub fn baseline(name: &str, index: usize) -> Self {
        Self::new(name, INK, 1.6, ["2 3", "none"][index % 2])
    }

    /// The `index`th curve that the plot is about.
    pub fn highlighted(name: &str, index: usize) -> Self {
        const DASHES: [&str; 5] = ["none", "7 3", "9 3 2 3", "3 2", "14 4"];
        Self::new(
            name,
            PALETTE[index % PALETTE.len()],
            if index == 0 { 2.8 } else { 1.8 },
            DASHES[index % DASHES.len()],
        )
    }

    /// One of a few that the plot is not about.
    pub fn beside(name: &str, index: usize) -> Self {
        Self::new(name, MUTED, 1.0, ["6 3", "1 2", "8 2 1 2"][index % 3])
    }

    /// One of many, which the legend calls `crowd`.
    pub fn background(name: &str, crowd: &str) -> Self {
        Self { legend: crowd.into(), ..Self::new(name, GREY, 0.8, "none") }
    }

    pub fn through(self, points: impl IntoIterator<Item = Point>) -> Self {
        Self { points: points.into_iter().collect(), ..self }
    }
}

/// Draws `curves` with the first on top, and a legend in their order.
pub fn curves(x: &Axis, y: &Axis, curves: &[Curve]) -> String {
    let legend = curves.iter().unique_by(|curve| &curve.legend).collect_vec();
    let legend_width = canvas::widest(legend.iter().map(|curve| curve.legend.as_str())) + 64.0;
    let frame =
        Frame { corner: (MARGIN.0, 12.0), size: (WIDE - MARGIN.0 - legend_width, HEIGHT - 12.0 - MARGIN.1) };
    let mut canvas = Canvas::new(WIDE, HEIGHT.max(20.0 * legend.len() as f64 + 20.0));
    frame.draw_axes(&mut canvas, x, y);
    for curve in curves.iter().rev() {
        let places =
            curve.points.iter().map(|point| frame.at(x.scale.share(point.0), y.scale.share(point.1)));
        canvas.hinted(&curve.name, |canvas| canvas.line(thinned(places.collect()), curve.stroke));
    }
    for (curve, row) in legend.into_iter().zip(0..) {
        let (x, y) = (WIDE - legend_width + 18.0, 20.0 + 20.0 * f64::from(row));
        canvas.line([(x, y), (x + 28.0, y)], curve.stroke);
        canvas.name((x + 34.0, y), Anchor::Start, &curve.legend);
    }
    canvas.finish()
}

/// Leaves out points that lie within a pixel of the one before and of the one after.
fn thinned(points: Vec<Point>) -> Vec<Point> {
    let is_near = |a: Point, b: Point| (a.0 - b.0).abs().max((a.1 - b.1).abs()) < 1.0;
    let mut kept: Vec<Point> = Vec::new();
    for (index, &point) in points.iter().enumerate() {
        let neighbours = kept.last().zip(points.get(index + 1));
        if !neighbours.is_some_and(|(&before, &after)| is_near(before, point) && is_near(point, after)) {
            kept.push(point);
        }
    }
    kept
}
